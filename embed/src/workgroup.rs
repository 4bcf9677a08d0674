//! Looking into a workgroup that waits at a barrier.

use bytemuck::Pod;

use crate::error::{absent, require};
use crate::{Member, Result};

/// The `shared` variables of a workgroup, between two steps of [`Runtime::step`](crate::Runtime::step).
pub struct WorkgroupMemory<'a> {
    pub(crate) contents: &'a [u8],
    pub(crate) variables: &'a [Member],
}

impl WorkgroupMemory<'_> {
    /// The variables that the shader uses.
    pub fn variables(&self) -> &[Member] {
        self.variables
    }

    /// The bytes of one. Unless the shader gives it a layout, that is the compiler's choice: an array of
    /// scalars has no gaps.
    pub fn bytes(&self, name: &str) -> Result<&[u8]> {
        let variable = self.variables.iter().find(|variable| variable.name == name).ok_or_else(|| {
            let present = self.variables.iter().map(|variable| format!("{:?}", variable.name));
            absent(format!("workgroup variable {name:?}"), present)
        })?;
        Ok(&self.contents[variable.offset as usize..][..variable.size as usize])
    }

    /// A copy of those bytes as numbers.
    pub fn read<T: Pod>(&self, name: &str) -> Result<Vec<T>> {
        let (bytes, unit) = (self.bytes(name)?, size_of::<T>());
        let size = bytes.len();
        require!(
            size.is_multiple_of(unit),
            "the {size} bytes of {name:?} are no whole number of {unit}-byte values"
        );
        Ok(bytemuck::pod_collect_to_vec(bytes))
    }
}
