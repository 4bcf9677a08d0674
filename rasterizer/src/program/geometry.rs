//! What a geometry shader may emit ("Geometry Shading").

use shader::{Error, Stage};

use crate::layout::VertexLayout;

pub const MAX_GEOMETRY_INVOCATIONS: u32 = 128;
pub const MAX_GEOMETRY_VERTICES: u32 = 1024;

/// The mark of an emitted vertex is its stream, with this flag.
pub const STARTS_STRIP: u32 = 0x80;

/// What a geometry shader declares.
pub struct GeometryInfo {
    pub invocations: u32,
    pub max_vertices: u32,
    /// The vertices of each primitive that it emits.
    pub size: usize,
    pub layout: VertexLayout,
}

impl GeometryInfo {
    pub fn new(stage: &Stage) -> Result<Self, Error> {
        let declared = stage.declarations();
        let (Some(max_vertices), Some(primitive)) = (declared.output_vertices, declared.output_primitive)
        else {
            return Err(Error::Invalid(
                "a geometry shader must declare its output and OutputVertices".into(),
            ));
        };
        let invocations = declared.invocations.max(1);
        if invocations > MAX_GEOMETRY_INVOCATIONS || max_vertices > MAX_GEOMETRY_VERTICES {
            return Err(Error::Limit(format!(
                "{invocations} geometry invocations of {max_vertices} vertices, \
                 where {MAX_GEOMETRY_INVOCATIONS} of {MAX_GEOMETRY_VERTICES} are allowed"
            )));
        }
        let size = primitive.vertices();
        Ok(Self { invocations, max_vertices, size, layout: VertexLayout::new(stage.usage().outputs) })
    }

    /// The vertices that each invocation has room for. The last takes any past its limit.
    pub fn capacity(&self) -> usize {
        self.max_vertices as usize + 1
    }

    /// The most primitives that one can become.
    pub fn amplification(&self) -> u32 {
        self.invocations * (self.max_vertices + 1).saturating_sub(self.size as u32).max(1)
    }
}
