//! Parsed SPIR-V.

use std::sync::Arc;

use crate::error::{absent, invalid};
use crate::json::{Json, object};
use crate::{EntryPoint, Error, ErrorKind, Result, Stage};

/// A SPIR-V module. It never changes, so clones are cheap and any thread may use it.
///
/// ```
/// let module = scoria_shader::Module::new(&std::fs::read("examples/scan.comp.spv")?)?;
/// let main = &module.entry_points()[0];
/// assert!(main.uses_barriers);
/// assert_eq!(main.workgroup_size, [32, 1, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Module {
    pub(crate) parsed: Arc<shader::Module>,
    entry_points: Arc<[EntryPoint]>,
}

impl Module {
    /// Parses SPIR-V of either byte order, and checks its declarations. Code is checked by each
    /// [`Runtime`](crate::Runtime) that uses it.
    pub fn new(spirv: &[u8]) -> Result<Module> {
        if !spirv.len().is_multiple_of(4) {
            let text = format!("SPIR-V is made of 4-byte words, but this is {} bytes long", spirv.len());
            return Err(ErrorKind::InvalidShader.because(text));
        }
        let parsed =
            shader::Module::parse(&bytemuck::pod_collect_to_vec(spirv)).map_err(Error::of_compiler)?;
        let reflect = |(stage, name): (Stage, String)| {
            shader::reflect(&parsed, stage, &name, &[]).map_err(Error::of_compiler)
        };
        let entry_points = shader::entry_points(&parsed).into_iter().map(reflect).collect::<Result<_>>()?;
        Ok(Module { parsed: Arc::new(parsed), entry_points })
    }

    /// Its entry points, with the default values of the specialization constants.
    pub fn entry_points(&self) -> &[EntryPoint] {
        &self.entry_points
    }

    /// `{"entry_points": […]}`, whose members are named as the fields of [`EntryPoint`].
    pub fn to_json(&self) -> String {
        object!(entry_points: self.entry_points())
    }

    pub(crate) fn find(&self, name: &str, stage: Option<Stage>) -> Result<&EntryPoint> {
        let is_meant = |entry: &&EntryPoint| entry.name == name && stage.is_none_or(|is| is == entry.stage);
        let mut meant = self.entry_points.iter().filter(is_meant);
        match (meant.next(), meant.next()) {
            (Some(entry), None) => Ok(entry),
            (Some(first), Some(second)) => Err(invalid(format!(
                "{name:?} is both a {} and a {} shader: choose the stage",
                first.stage, second.stage
            ))),
            _ => Err(absent(
                format!("{} {name:?}", stage.map_or("entry point".into(), |stage| format!("{stage} shader"))),
                self.entry_points.iter().map(|entry| format!("the {} shader {:?}", entry.stage, entry.name)),
            )),
        }
    }
}
