//! Splits a binary into instructions and indexes them. Nothing here depends on specialisation.

use std::sync::LazyLock;

use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind, OperandQuantifier};
use rspirv::spirv::{MAGIC_NUMBER, Op};

use super::{Result, invalid, limits};
use crate::Error;

pub const PRINTF_SET: &[u8] = b"NonSemantic.DebugPrintf";
const HEADER_WORDS: usize = 5;
const NEWEST_VERSION: u32 = 0x0001_0600;

pub type Id = u32;

pub struct Binary {
    words: Vec<u32>,
    records: Vec<Record>,
    /// One more than the position of the instruction that defines each id, or zero.
    definitions: Vec<u32>,
    /// The position of the first function, before which everything is global.
    pub(super) first_function: usize,
}

/// An instruction, with its operands as a range of the module's words.
struct Record {
    op: Op,
    ty: Id,
    id: Id,
    start: u32,
    end: u32,
}

/// An instruction. An absent result type or result is id 0, which nothing defines.
#[derive(Clone, Copy)]
pub struct Inst<'m> {
    pub op: Op,
    pub ty: Id,
    pub id: Id,
    pub args: &'m [u32],
}

/// What the grammar says of an opcode.
#[derive(Clone, Copy)]
struct Form {
    op: Op,
    has_type: bool,
    has_result: bool,
    required_words: u8,
}

static FORMS: LazyLock<Vec<Option<Form>>> = LazyLock::new(|| {
    let mut forms = Vec::new();
    for grammar in INSTRUCTION_TABLE.iter() {
        let has = |kind| grammar.operands.iter().take(2).any(|operand| operand.kind == kind);
        let required = grammar.operands.iter().filter(|operand| operand.quantifier == OperandQuantifier::One);
        forms.resize(forms.len().max(grammar.opcode as usize + 1), None);
        forms[grammar.opcode as usize] = Some(Form {
            op: grammar.opcode,
            has_type: has(OperandKind::IdResultType),
            has_result: has(OperandKind::IdResult),
            required_words: required.count() as u8,
        });
    }
    forms
});

impl<'m> Inst<'m> {
    /// An operand, or zero if it is absent.
    pub fn arg(self, index: usize) -> u32 {
        self.args.get(index).copied().unwrap_or(0)
    }

    pub fn args_from(self, index: usize) -> &'m [u32] {
        self.args.get(index..).unwrap_or_default()
    }

    /// The string that starts at an operand, and the operands after it.
    pub fn string(self, index: usize) -> (&'m [u8], &'m [u32]) {
        let bytes: &[u8] = bytemuck::cast_slice(self.args_from(index));
        let length = bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len());
        (&bytes[..length], self.args_from(index + length / 4 + 1))
    }

    /// Says which instruction an error is about.
    pub fn blame(self, mut error: Error) -> Error {
        let (Error::Invalid(text) | Error::Unsupported(text) | Error::Limit(text) | Error::OutOfMemory(text)) =
            &mut error;
        *text = match self.id {
            0 => format!("Op{:?}: {text}", self.op),
            id => format!("%{id} = Op{:?}: {text}", self.op),
        };
        error
    }
}

impl Binary {
    pub fn parse(words: &[u32]) -> Result<Binary> {
        let words = native_words(words)?;
        let mut binary = Binary {
            definitions: vec![0; check_header(&words)? as usize],
            records: Vec::with_capacity(words.len() / 4),
            words,
            first_function: 0,
        };
        let mut start = HEADER_WORDS;
        while start < binary.words.len() {
            let record = decode(&binary.words, start)?;
            start = record.end as usize;
            binary.add(record)?;
        }
        let is_function = |record: &Record| record.op == Op::Function;
        binary.first_function = binary.records.iter().position(is_function).unwrap_or(binary.len());
        Ok(binary)
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    fn add(&mut self, record: Record) -> Result<()> {
        if self.is_commentary(&record) {
            return Ok(());
        }
        if record.id != 0 {
            let Record { op, id, .. } = record;
            match self.definitions.get_mut(id as usize) {
                Some(definition @ 0) => *definition = self.records.len() as u32 + 1,
                Some(_) => return invalid(format!("%{id} = Op{op:?}: the id is defined twice")),
                None => return invalid(format!("%{id} = Op{op:?}: the id is past the module's bound")),
            }
        }
        self.records.push(record);
        Ok(())
    }

    /// Whether an instruction has no effect on what the module does.
    fn is_commentary(&self, record: &Record) -> bool {
        use Op::*;
        match record.op {
            Nop | Source | SourceContinued | SourceExtension | Name | MemberName | String | Line | NoLine
            | ModuleProcessed | Capability | Extension | MemoryModel | DecorateString
            | MemberDecorateString => true,
            ExtInst | ExtInstWithForwardRefsKHR => {
                self.definition(self.words[record.start as usize]).is_ok_and(|set| {
                    let name = set.string(0).0;
                    name.starts_with(b"NonSemantic.") && name != PRINTF_SET || name == b"OpenCL.DebugInfo.100"
                })
            }
            _ => false,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.records.len()
    }

    pub(super) fn inst(&self, position: usize) -> Inst<'_> {
        let Record { op, ty, id, start, end } = self.records[position];
        Inst { op, ty, id, args: &self.words[start as usize..end as usize] }
    }

    pub(super) fn insts(&self, positions: std::ops::Range<usize>) -> impl Iterator<Item = Inst<'_>> {
        positions.map(|position| self.inst(position))
    }

    pub(super) fn globals(&self) -> impl Iterator<Item = Inst<'_>> {
        self.insts(0..self.first_function)
    }

    /// The position of the instruction that defines an id. Tables about ids are indexed by it.
    pub(super) fn position(&self, id: Id) -> Result<usize> {
        match self.definitions.get(id as usize) {
            Some(&definition @ 1..) => Ok(definition as usize - 1),
            _ => invalid(format!("nothing defines %{id}")),
        }
    }

    pub(super) fn definition(&self, id: Id) -> Result<Inst<'_>> {
        Ok(self.inst(self.position(id)?))
    }
}

fn native_words(words: &[u32]) -> Result<Vec<u32>> {
    if words.len() > limits::MODULE_WORDS {
        return Err(Error::Limit(format!("a SPIR-V module has more than {} words", limits::MODULE_WORDS)));
    }
    match words.first() {
        Some(&MAGIC_NUMBER) => Ok(words.to_vec()),
        Some(word) if word.swap_bytes() == MAGIC_NUMBER => {
            Ok(words.iter().map(|word| word.swap_bytes()).collect())
        }
        _ => invalid("the code does not start with SPIR-V's magic number"),
    }
}

/// Returns the id bound.
fn check_header(words: &[u32]) -> Result<u32> {
    let &[_, version, _, bound, _, ..] = words else { return invalid("the SPIR-V header is cut short") };
    if version > NEWEST_VERSION {
        return Err(Error::Unsupported(format!("SPIR-V version {}.{}", version >> 16, version >> 8 & 0xff)));
    }
    if bound > limits::ID_BOUND {
        return Err(Error::Limit(format!("the SPIR-V id bound {bound} is above {}", limits::ID_BOUND)));
    }
    Ok(bound)
}

fn decode(words: &[u32], start: usize) -> Result<Record> {
    let (opcode, end) = (words[start] & 0xffff, start + (words[start] >> 16) as usize);
    let Some(&Some(form)) = FORMS.get(opcode as usize) else {
        return Err(Error::Unsupported(format!("SPIR-V opcode {opcode} at word {start}")));
    };
    if end > words.len() || end <= start + usize::from(form.required_words) {
        return invalid(format!("Op{:?} at word {start} is cut short", form.op));
    }
    let mut next = start + 1;
    let mut take = |present: bool| {
        next += usize::from(present);
        if present { words[next - 1] } else { 0 }
    };
    let (ty, id) = (take(form.has_type), take(form.has_result));
    if form.has_result && id == 0 {
        return invalid(format!("Op{:?} at word {start} defines id 0", form.op));
    }
    Ok(Record { op: form.op, ty, id, start: next as u32, end: end as u32 })
}
