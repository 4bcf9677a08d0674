//! Where workgroup variables lie. Each gets its place when it is first used.

use rspirv::spirv::Decoration;

use super::binary::Id;
use super::pointer::{Base, Pointer};
use super::types::TypeId;
use super::{Result, Translator, invalid};
use crate::ir::Space;
use crate::{Error, Extent, MAX_WORKGROUP_MEMORY_BYTES};

#[derive(Default)]
pub struct Placement {
    /// The variables are blocks, with their own offsets and strides.
    pub is_explicit: bool,
    /// Blocks that are decorated `Aliased` all start at one offset, and take the room of the largest.
    aliased_bytes: u32,
    aliased_extent: Option<Extent>,
    /// What counts against the limit. More is used, for speed.
    packed_bytes: u32,
}

impl Translator<'_> {
    pub(super) fn declare_workgroup_variable(&mut self, id: Id, ty: TypeId) -> Result<Base> {
        if !self.is_block(self.types.innermost(ty)) {
            return Ok(Base::Unplaced { is_aliased: false });
        }
        if !self.is_block(ty) && self.types[ty].stride == 0 {
            return invalid("an array of blocks in workgroup memory has no ArrayStride");
        }
        // The variables of other entry points may be laid out otherwise.
        self.spend(self.entry_interface.len() / 64)?;
        let is_own = self.entry_interface.contains(&id);
        let is_aliased = is_own && self.module.decorations.of(id).has(Decoration::Aliased);
        self.workgroup.is_explicit |= is_own;
        if is_aliased {
            let bytes = self.explicit_size(ty, Default::default())?;
            self.workgroup.aliased_bytes = self.workgroup.aliased_bytes.max(bytes);
        }
        Ok(Base::Unplaced { is_aliased })
    }

    pub(super) fn place_in_workgroup(&mut self, ty: TypeId, is_aliased: bool) -> Result<Pointer> {
        let Placement { is_explicit, aliased_bytes, aliased_extent, .. } = self.workgroup;
        let Extent { start, size } = if is_aliased {
            let extent = aliased_extent.map_or_else(|| self.reserve(aliased_bytes, aliased_bytes), Ok)?;
            *self.workgroup.aliased_extent.insert(extent)
        } else if is_explicit {
            let bytes = self.explicit_size(ty, Default::default())?;
            self.reserve(bytes, bytes)?
        } else {
            self.reserve(self.types[ty].bytes, self.types[ty].packed_bytes)?
        };
        Ok(Pointer::new(
            self.memory(Space::Workgroup, &[start, size].map(|bits| self.b.word(bits).value())),
            ty,
        ))
    }

    fn reserve(&mut self, bytes: u32, packed_bytes: u32) -> Result<Extent> {
        let (total, limit) =
            (self.workgroup.packed_bytes.saturating_add(packed_bytes.max(1)), MAX_WORKGROUP_MEMORY_BYTES);
        if total > limit {
            return Err(Error::Limit(format!(
                "{total} bytes of workgroup memory, where {limit} are allowed"
            )));
        }
        self.workgroup.packed_bytes = total;
        Ok(self.declarations.add_workgroup_memory(bytes))
    }
}
