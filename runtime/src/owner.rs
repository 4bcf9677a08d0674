//! What leads from a kernel in a profile or a trace back to its shader.

use std::fmt;
use std::sync::OnceLock;

/// A hash of a module's words, which is the same in every process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct ModuleId(pub u64);

impl ModuleId {
    /// What the module is saved as.
    pub fn file_name(self) -> String {
        format!("{self}.spv")
    }
}

impl fmt::Display for ModuleId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// The stage that a kernel is made for.
pub struct Owner {
    pub module: ModuleId,
    /// That of the first named pipeline to run it. Programs name pipelines only after they have made them.
    pub name: OnceLock<String>,
}

impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(name) = self.name.get() {
            write!(f, "{name:?} ")?;
        }
        write!(f, "[{}]", self.module)
    }
}
