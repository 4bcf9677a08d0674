//! All that a build is told, and the memory that it needs.

use super::input::{Geometry, Shape};
use super::scratch::Scratch;
use crate::error::Error;
use crate::layout::{Child, Header, Kind, WIDTH};

pub const MAX_GEOMETRIES: u64 = (1 << 24) - 1;
pub const MAX_INSTANCES: u64 = (1 << 24) - 1;
pub const MAX_PRIMITIVES: u64 = (1 << 29) - 1;

#[derive(Clone)]
pub struct Description {
    pub is_top_level: bool,
    pub allows_update: bool,
    pub prefers_fast_build: bool,
    /// All of one shape.
    pub geometries: Vec<Geometry>,
}

#[derive(Clone, Copy, Default)]
pub struct Sizes {
    pub structure: u64,
    /// An update needs none.
    pub scratch: u64,
}

impl Description {
    pub fn primitives(&self) -> u64 {
        self.geometries.iter().map(|geometry| u64::from(geometry.range.count)).sum()
    }

    pub(super) fn leaf_kind(&self) -> Kind {
        match self.geometries.first().map(|geometry| geometry.shape) {
            _ if self.is_top_level => Kind::Instance,
            Some(Shape::Boxes { .. }) => Kind::Boxes,
            _ => Kind::Triangles,
        }
    }

    /// What each instance names, if this is a top level.
    pub fn instance_references(&self) -> impl Iterator<Item = u64> {
        let geometries = self.geometries.iter().filter(|_| self.is_top_level);
        geometries
            .flat_map(|geometry| (0..geometry.range.count).map(|index| geometry.placement(index).reference))
    }

    /// They suffice for any build with no more primitives.
    pub fn sizes(&self) -> Result<Sizes, Error> {
        let limit = |name, count, most| {
            if count > most { Err(Error::Limit { name, count, most }) } else { Ok(count as usize) }
        };
        limit(
            "maxGeometryCount",
            self.geometries.len() as u64,
            if self.is_top_level { 1 } else { MAX_GEOMETRIES },
        )?;
        let (name, most) = if self.is_top_level {
            ("maxInstanceCount", MAX_INSTANCES)
        } else {
            ("maxPrimitiveCount", MAX_PRIMITIVES)
        };
        let count = limit(name, self.primitives(), most)?;
        // There are fewer nodes than leaves. Leaves are mostly four fifths full, and a tree that is too sparse for this
        // room is built again with full ones.
        let full = if self.is_top_level { count } else { count.div_ceil(WIDTH) };
        let leaves = if full > 1 { count.min(2 * full + WIDTH) } else { full };
        let largest = Header::new(self.leaf_kind(), count, full.saturating_sub(1), leaves);
        Ok(Sizes { structure: largest.size().min(Child::REACH) as u64, scratch: Scratch::size(count) as u64 })
    }
}
