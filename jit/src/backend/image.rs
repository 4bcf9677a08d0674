//! Compiled functions that hold no address, so that they can be stored and loaded anywhere.

use std::sync::Arc;

use super::{Backend, Code, Error, Module, Symbol, avx2, cranelift};
use crate::ir::{Function, Import, Signature};

/// Figures that tell how well a function compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub code_bytes: usize,
    pub instructions: usize,
    /// Instructions outside cold blocks that store a register to the stack.
    pub spills: usize,
    /// Instructions outside cold blocks that read a spilled value.
    pub reloads: usize,
    pub frame_bytes: usize,
}

/// Position-independent machine code: instructions, then constants, then a word for each import's address.
#[derive(Clone)]
pub(super) struct Machine {
    pub bytes: Vec<u8>,
    pub imports: Vec<&'static Import>,
    pub statistics: Statistics,
}

#[derive(Clone)]
pub(super) enum Body {
    Machine(Machine),
    Interpreted(Arc<Function>),
}

#[derive(Clone)]
pub(super) struct Definition {
    pub name: String,
    pub signature: Signature,
    pub body: Body,
}

impl Definition {
    pub fn imports(&self) -> Vec<&'static Import> {
        match &self.body {
            Body::Machine(machine) => machine.imports.clone(),
            Body::Interpreted(function) => function.calls.iter().map(|call| call.import).collect(),
        }
    }
}

/// The functions of a finalised [`Module`].
#[derive(Clone)]
pub struct Image {
    pub(super) backend: Backend,
    pub(super) definitions: Vec<Definition>,
    /// Each import once.
    pub(super) imports: Vec<&'static Import>,
}

impl Image {
    pub(super) fn new(backend: Backend, definitions: Vec<Definition>) -> Result<Image, Error> {
        let mut imports: Vec<&'static Import> = Vec::new();
        for import in definitions.iter().flat_map(Definition::imports) {
            match imports.iter().find(|known| known.name == import.name) {
                Some(known) if known.address == import.address => {}
                Some(_) => return Err(Error::new(format!("two imports are named `{}`", import.name))),
                None => imports.push(import),
            }
        }
        Ok(Image { backend, definitions, imports })
    }

    /// An image of one function.
    pub fn compile(backend: Backend, function: Function) -> Result<Image, Error> {
        let mut module = Module::new(backend);
        let symbol = module.declare(function.name(), function.signature())?;
        module.define(symbol, function)?;
        module.finalise()
    }

    pub fn backend(&self) -> Backend {
        self.backend
    }

    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.definitions.iter().position(|definition| definition.name == name).map(Symbol)
    }

    pub fn calls(&self, import: &Import) -> bool {
        self.imports.iter().any(|own| own.name == import.name)
    }

    /// Makes the functions callable.
    pub fn load(&self) -> Result<Code, Error> {
        Code::load(self)
    }

    /// The sums over all functions. They are zero for the interpreter.
    pub fn statistics(&self) -> Statistics {
        let mut sum = Statistics::default();
        for definition in &self.definitions {
            if let Body::Machine(Machine { statistics, .. }) = &definition.body {
                sum.code_bytes += statistics.code_bytes;
                sum.instructions += statistics.instructions;
                sum.spills += statistics.spills;
                sum.reloads += statistics.reloads;
                sum.frame_bytes += statistics.frame_bytes;
            }
        }
        sum
    }

    /// What will run: machine instructions, or the lane IR for the interpreter.
    pub fn disassembly(&self) -> String {
        let listing = |definition: &Definition| match &definition.body {
            Body::Machine(Machine { bytes, statistics, .. }) => {
                let list =
                    if self.backend == Backend::Avx2 { avx2::disassemble } else { cranelift::disassemble };
                format!("{}: {statistics:?}\n{}", definition.name, list(&bytes[..statistics.code_bytes]))
            }
            Body::Interpreted(function) => function.to_string(),
        };
        self.definitions.iter().map(listing).collect()
    }
}
