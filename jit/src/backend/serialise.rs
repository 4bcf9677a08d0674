//! Images as bytes: little-endian 32-bit numbers, and byte strings after their lengths.

use super::image::{Body, Definition, Machine};
use super::{Backend, Error, Image, Statistics, cranelift};
use crate::ir::{Function, Import, Signature, Type};

const MAGIC: &str = concat!("lane image ", env!("CARGO_PKG_VERSION"));

impl Image {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Writer(Vec::new());
        out.bytes(MAGIC.as_bytes());
        out.bytes(self.backend.target().as_bytes());
        out.number(self.imports.len());
        for import in &self.imports {
            out.header(import.name, import.params, import.result);
        }
        out.number(self.definitions.len());
        for Definition { name, signature, body } in &self.definitions {
            out.header(name, &signature.params, signature.result);
            match body {
                Body::Machine(machine) => out.machine(machine),
                Body::Interpreted(function) => out.bytes(function.to_string().as_bytes()),
            }
        }
        out.0
    }

    /// Reads what [`Self::to_bytes`] wrote, and finds its imports by name among `imports`. Machine code is
    /// taken on trust: whoever stores images must detect damage to them.
    pub fn from_bytes(bytes: &[u8], imports: &[&'static Import]) -> Result<Image, Error> {
        let mut reader = Reader(bytes);
        if reader.text()? != MAGIC {
            return Err(Error::new("the image was written by another version"));
        }
        let target = reader.text()?;
        let backend = Backend::ALL.into_iter().find(|backend| backend.target() == target);
        let backend = backend.ok_or_else(|| Error::new("the image was made for another CPU"))?;
        let provided = [imports, &[&cranelift::FUSED_DOUBLES]].concat();
        let imports: Vec<_> =
            (0..reader.number()?).map(|_| reader.import(&provided)).collect::<Result<_, _>>()?;
        let definitions = (0..reader.number()?).map(|_| reader.definition(backend, &imports));
        Image::new(backend, definitions.collect::<Result<_, _>>()?)
    }
}

struct Writer(Vec<u8>);

impl Writer {
    fn number(&mut self, number: usize) {
        self.0.extend((number as u32).to_le_bytes());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len());
        self.0.extend_from_slice(bytes);
    }

    fn header(&mut self, name: &str, params: &[Type], result: Option<Type>) {
        self.bytes(name.as_bytes());
        for types in [params, result.as_slice()] {
            self.bytes(&types.iter().map(|&ty| ty as u8).collect::<Vec<_>>());
        }
    }

    fn machine(&mut self, Machine { bytes, imports, statistics }: &Machine) {
        self.bytes(bytes);
        self.number(imports.len());
        imports.iter().for_each(|import| self.bytes(import.name.as_bytes()));
        let Statistics { code_bytes, instructions, spills, reloads, frame_bytes } = *statistics;
        [code_bytes, instructions, spills, reloads, frame_bytes]
            .into_iter()
            .for_each(|figure| self.number(figure));
    }
}

fn damaged() -> Error {
    Error::new("the image is damaged")
}

fn find(imports: &[&'static Import], name: &str) -> Result<&'static Import, Error> {
    let found = imports.iter().copied().find(|import| import.name == name);
    found.ok_or_else(|| Error::new(format!("the image imports `{name}`, which is not provided")))
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn number(&mut self) -> Result<usize, Error> {
        let (number, rest) = self.0.split_first_chunk().ok_or_else(damaged)?;
        self.0 = rest;
        Ok(u32::from_le_bytes(*number) as usize)
    }

    fn bytes(&mut self) -> Result<&'a [u8], Error> {
        let length = self.number()?;
        self.0.split_off(..length).ok_or_else(damaged)
    }

    fn text(&mut self) -> Result<&'a str, Error> {
        str::from_utf8(self.bytes()?).map_err(|_| damaged())
    }

    fn types(&mut self) -> Result<Vec<Type>, Error> {
        self.bytes()?.iter().map(|&ty| Type::ALL.get(usize::from(ty)).copied().ok_or_else(damaged)).collect()
    }

    fn signature(&mut self) -> Result<Signature, Error> {
        Ok(Signature { params: self.types()?, result: self.types()?.pop() })
    }

    fn import(&mut self, provided: &[&'static Import]) -> Result<&'static Import, Error> {
        let (import, expected) = (find(provided, self.text()?)?, self.signature()?);
        if expected.params != import.params || expected.result != import.result {
            return Err(Error::new(format!("the image imports `{}` with other types", import.name)));
        }
        Ok(import)
    }

    fn definition(&mut self, backend: Backend, imports: &[&'static Import]) -> Result<Definition, Error> {
        let (name, signature) = (self.text()?.to_owned(), self.signature()?);
        let body = match backend {
            Backend::Avx2 | Backend::Cranelift => Body::Machine(self.machine(imports)?),
            Backend::Interpreter => {
                let function = Function::parse(self.text()?, imports)?;
                function.verify().map_err(|_| damaged())?;
                Body::Interpreted(function.into())
            }
        };
        Ok(Definition { name, signature, body })
    }

    fn machine(&mut self, provided: &[&'static Import]) -> Result<Machine, Error> {
        let bytes = self.bytes()?.to_vec();
        let imports: Vec<_> =
            (0..self.number()?).map(|_| find(provided, self.text()?)).collect::<Result<_, _>>()?;
        let statistics = Statistics {
            code_bytes: self.number()?,
            instructions: self.number()?,
            spills: self.number()?,
            reloads: self.number()?,
            frame_bytes: self.number()?,
        };
        if statistics.code_bytes + 8 * imports.len() > bytes.len() {
            return Err(damaged());
        }
        Ok(Machine { bytes, imports, statistics })
    }
}
