//! The stored form of an image, which `docs/embedding.md` specifies. Every later release must read version 1.

use xxhash_rust::xxh3::xxh3_128;

use super::Symbol;
use crate::source::Source;
use crate::{Error, ErrorKind, Module, Result, Stage};

pub const MAGIC: &[u8] = b"\x89Scoria\n";
const VERSION: u32 = 1;
/// By the numbers of SPIR-V's execution models.
const STAGES: [(u32, Stage); 3] = [(0, Stage::Vertex), (4, Stage::Fragment), (5, Stage::Compute)];

pub fn write(symbols: &[Symbol]) -> Vec<u8> {
    let mut modules: Vec<&[u32]> = Vec::new();
    let mut table = Writer(Vec::new());
    table.number(symbols.len() as u32);
    for Symbol { name, source: Source { module, entry, constants }, target, code } in symbols {
        let words = module.parsed.words();
        let index = modules.iter().position(|&known| known == words).unwrap_or_else(|| {
            modules.push(words);
            modules.len() - 1
        });
        let stage = STAGES.iter().find(|&&(_, stage)| stage == entry.stage).expect("no other stage compiles");
        table.bytes(name.as_bytes());
        table.number(index as u32);
        table.number(stage.0);
        table.bytes(entry.name.as_bytes());
        table.number(constants.len() as u32);
        for (&id, &bits) in constants {
            table.number(id);
            table.0.extend(bits.to_le_bytes());
        }
        table.bytes(target.as_bytes());
        table.bytes(code);
    }
    let mut file = Writer(MAGIC.to_vec());
    file.number(VERSION);
    file.number(modules.len() as u32);
    modules
        .iter()
        .for_each(|words| file.bytes(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>()));
    file.0.extend(table.0);
    file.0.extend(xxh3_128(&file.0).to_le_bytes());
    file.0
}

pub fn read(file: &[u8]) -> Result<Vec<Symbol>> {
    if !file.starts_with(MAGIC) {
        return Err(ErrorKind::InvalidImage.because("this is not a Scoria image"));
    }
    let (contents, &checksum) = file.split_last_chunk().ok_or_else(damaged)?;
    if xxh3_128(contents) != u128::from_le_bytes(checksum) {
        return Err(damaged());
    }
    let mut reader = Reader(contents.strip_prefix(MAGIC).ok_or_else(damaged)?);
    let version = reader.number()?;
    if version != VERSION {
        let text = format!("the image has format version {version}, which needs a later release of Scoria");
        return Err(ErrorKind::Unsupported.because(text));
    }
    let modules = reader.list(|reader| Module::new(reader.bytes()?))?;
    reader.list(|reader| reader.symbol(&modules))
}

fn damaged() -> Error {
    ErrorKind::InvalidImage.because("the image is damaged or cut short")
}

struct Writer(Vec<u8>);

impl Writer {
    fn number(&mut self, number: u32) {
        self.0.extend(number.to_le_bytes());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u32);
        self.0.extend(bytes);
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.0.split_off(..N).map(bytemuck::pod_read_unaligned).ok_or_else(damaged)
    }

    fn number(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.number()? as usize;
        self.0.split_off(..length).ok_or_else(damaged)
    }

    fn text(&mut self) -> Result<&'a str> {
        str::from_utf8(self.bytes()?).map_err(|_| damaged())
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }

    fn symbol(&mut self, modules: &[Module]) -> Result<Symbol> {
        let name = self.text()?.to_owned();
        let module = modules.get(self.number()? as usize).ok_or_else(damaged)?;
        let model = self.number()?;
        let &(_, stage) = STAGES.iter().find(|&&(number, _)| number == model).ok_or_else(damaged)?;
        let entry = module.find(self.text()?, Some(stage)).map_err(|_| damaged())?;
        let constants = self.list(|reader| Ok((reader.number()?, u64::from_le_bytes(reader.array()?))))?;
        let source = Source::specialised(module, entry, constants.into_iter().collect())?;
        Ok(Symbol { name, source, target: self.text()?.to_owned(), code: self.bytes()?.to_vec() })
    }
}
