//! Places a function's data and the words for its imports after its code, and points the code at them.

use cranelift_codegen::CompiledCode;
use cranelift_codegen::binemit::Reloc;

/// Code names one symbol, the start of its data. Imports follow the data, which is a multiple of 32 bytes.
pub fn link(compiled: &CompiledCode, data: &[u8], imports: usize) -> Vec<u8> {
    let mut bytes = compiled.code_buffer().to_vec();
    let data_start = bytes.len().next_multiple_of(32);
    for relocation in compiled.buffer.relocs() {
        let (place, target) = (i64::from(relocation.offset), data_start as i64 + relocation.addend);
        let word = bytes[place as usize..].first_chunk_mut().expect("relocations lie within the code");
        *word = (u32::from_le_bytes(*word) | field(relocation.kind, place, target)).to_le_bytes();
    }
    bytes.resize(data_start, 0);
    bytes.extend_from_slice(data);
    bytes.resize(bytes.len() + 8 * imports, 0);
    bytes
}

/// The bits that make the word at `place` refer to `target`. AArch64 relies on code starting a page.
fn field(kind: Reloc, place: i64, target: i64) -> u32 {
    match kind {
        Reloc::X86CallPCRel4 | Reloc::X86PCRel4 => (target - place) as u32,
        Reloc::Aarch64AdrPrelPgHi21 => {
            let pages = ((target >> 12) - (place >> 12)) as u32;
            (pages & 3) << 29 | (pages >> 2 & 0x7_ffff) << 5
        }
        Reloc::Aarch64AddAbsLo12Nc => (target as u32 & 0xfff) << 10,
        other => unreachable!("nothing is translated to code that needs {other}"),
    }
}
