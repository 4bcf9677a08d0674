//! How many invocations a stage's subgroups have.

use jit::{LANES, MAX_PARTS};

use crate::interface::StageKind;

/// A power of two, from half a vector to the widest value. By default it is one vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct SubgroupSize(u8);

impl Default for SubgroupSize {
    fn default() -> Self {
        SubgroupSize(LANES as u8)
    }
}

impl SubgroupSize {
    pub const MIN: u32 = LANES as u32 / 2;
    pub const MAX: u32 = (LANES * MAX_PARTS) as u32;

    pub fn new(size: u32) -> Option<Self> {
        (size.is_power_of_two() && (Self::MIN..=Self::MAX).contains(&size)).then_some(Self(size as u8))
    }

    pub fn get(self) -> u32 {
        self.0.into()
    }

    /// The lanes of a subgroup that can hold invocations. Vulkan asks only workgroups to fill their subgroups, so in
    /// other stages all lanes after the first vector are inactive, and need no code.
    pub(crate) fn span(self, kind: StageKind) -> u32 {
        if kind.has_workgroups() { self.get() } else { self.get().min(LANES as u32) }
    }

    /// The vectors that must run in step in a workgroup.
    pub(crate) fn vectors(self) -> usize {
        usize::from(self.0).div_ceil(LANES)
    }
}
