//! An entry point with its constants chosen: all that code is made from.

use std::collections::BTreeMap;
use std::sync::Arc;

use runtime::Compiler;
use shader::{Robustness, StageSource};

use crate::error::{absent, require};
use crate::number::carrier;
use crate::{EntryPoint, Error, ErrorKind, Module, Options, Result, Scalar, Stage, tables};

/// The bits of each specialization constant, by its id.
pub type Constants = BTreeMap<u32, u64>;

#[derive(Clone)]
pub struct Source {
    pub module: Module,
    pub entry: EntryPoint,
    pub constants: Constants,
}

impl Source {
    pub fn new(module: &Module, name: &str, options: &Options) -> Result<Source> {
        Source::specialised(module, module.find(name, options.stage)?, Constants::new())?.with(options)
    }

    pub fn specialised(module: &Module, entry: &EntryPoint, constants: Constants) -> Result<Source> {
        if !matches!(entry.stage, Stage::Vertex | Stage::Fragment | Stage::Compute) {
            let text = format!("a {} shader runs only in a Vulkan pipeline", entry.stage);
            return Err(ErrorKind::Unsupported.because(text));
        }
        let entry = match constants.is_empty() {
            true => entry.clone(),
            false => shader::reflect(&module.parsed, entry.stage, &entry.name, &pairs(&constants))
                .map_err(Error::of_compiler)?,
        };
        Ok(Source { module: module.clone(), entry, constants })
    }

    /// With the constants of `options` in place of its own.
    pub fn with(&self, options: &Options) -> Result<Source> {
        if options.constants.is_empty() {
            return Ok(self.clone());
        }
        let mut constants = self.constants.clone();
        for (&id, &(scalar, bits)) in &options.constants {
            constants.insert(id, self.constant_bits(id, scalar, bits)?);
        }
        Source::specialised(&self.module, &self.entry, constants)
    }

    fn constant_bits(&self, id: u32, given: Scalar, bits: u64) -> Result<u64> {
        let declared = &self.entry.constants;
        let constant = declared.iter().find(|constant| constant.id == id).ok_or_else(|| {
            let present = declared.iter().map(|constant| format!("{} {:?}", constant.id, constant.name));
            absent(format!("specialization constant {id}"), present)
        })?;
        let expected = carrier(constant.scalar);
        require!(given == expected, "specialization constant {id} takes {expected}, not {given}");
        Ok(match constant.scalar {
            Scalar::Float(16) => half::f16::from_f32(f32::from_bits(bits as u32)).to_bits().into(),
            Scalar::BFloat16 => half::bf16::from_f32(f32::from_bits(bits as u32)).to_bits().into(),
            Scalar::Bool => bits & 1,
            _ => bits,
        })
    }

    pub fn translate(&self, compiler: &Compiler) -> Result<shader::Stage> {
        let source = StageSource {
            module: &self.module.parsed,
            kind: self.entry.stage.into(),
            entry: &self.entry.name,
            specialisation: &pairs(&self.constants),
            layout: Arc::new(tables::layout(&self.entry)),
            robustness: Robustness::default(),
            subgroup_size: Default::default(),
        };
        let stage = shader::Stage::new(compiler, source).map_err(Error::of_compiler)?;
        if stage.follows_device_addresses() {
            let text = "the shader follows buffer device addresses, which nothing could keep in bounds";
            return Err(ErrorKind::Unsupported.because(text));
        }
        Ok(stage)
    }
}

fn pairs(constants: &Constants) -> Vec<(u32, u64)> {
    constants.iter().map(|(&id, &bits)| (id, bits)).collect()
}
