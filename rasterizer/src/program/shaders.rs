//! The stages of a graphics pipeline, and how words pass between them.

use std::sync::Arc;

use runtime::CacheScope;
use shader::{Capture, Declarations, Error, Stage, Usage};

use super::geometry::GeometryInfo;
use crate::api::MAX_STREAMS;
use crate::layout::{Varyings, VertexLayout};
use crate::tessellation::Tessellator;

#[derive(Clone)]
pub struct Stages {
    pub vertex: Arc<Stage>,
    pub control: Option<Arc<Stage>>,
    pub evaluation: Option<Arc<Stage>>,
    pub geometry: Option<Arc<Stage>>,
    pub fragment: Option<Arc<Stage>>,
}

impl Stages {
    pub(crate) fn primitive_stages(&self) -> [Option<&Stage>; 3] {
        [&self.control, &self.evaluation, &self.geometry].map(Option::as_deref)
    }
}

pub(crate) struct Shaders {
    pub stages: Stages,
    pub scope: CacheScope,
    /// What the vertex shader writes.
    pub vertex_layout: VertexLayout,
    pub tessellator: Option<Tessellator>,
    pub evaluation_layout: VertexLayout,
    pub geometry: Option<GeometryInfo>,
    /// What transform feedback takes from each stream.
    pub captures: [Vec<Capture>; MAX_STREAMS],
    /// What the last stage before rasterization writes.
    pub last_layout: VertexLayout,
    /// Without and with the words of smooth lines.
    varyings: [Varyings; 2],
    /// A missing fragment shader declares and does nothing.
    pub fragment_declarations: Declarations,
    pub fragment_usage: Usage,
}

impl Shaders {
    pub fn new(stages: Stages, scope: CacheScope) -> Result<Self, Error> {
        let [control, evaluation, geometry] = stages.primitive_stages();
        let tessellator = match [control, evaluation].map(|stage| stage.map(Stage::declarations)) {
            [Some(control), Some(evaluation)] => Some(Tessellator::new(control, evaluation)?),
            [None, None] => None,
            _ => return Err(Error::Invalid("a pipeline needs both tessellation stages, or neither".into())),
        };
        let fragment = stages.fragment.as_deref();
        let fragment_declarations = fragment.map(Stage::declarations).cloned().unwrap_or_default();
        let fragment_usage = fragment.map(Stage::usage).cloned().unwrap_or_default();
        let last = stages.geometry.as_ref().or(stages.evaluation.as_ref()).unwrap_or(&stages.vertex);
        Ok(Self {
            vertex_layout: VertexLayout::new(stages.vertex.usage().outputs),
            tessellator,
            evaluation_layout: VertexLayout::new(
                evaluation.map(|stage| stage.usage().outputs).unwrap_or_default(),
            ),
            geometry: geometry.map(GeometryInfo::new).transpose()?,
            captures: captures_by_stream(&last.declarations().captures),
            last_layout: VertexLayout::new(last.usage().outputs),
            varyings: [false, true]
                .map(|smooth| Varyings::new(&fragment_declarations, &fragment_usage, smooth)),
            fragment_declarations,
            fragment_usage,
            stages,
            scope,
        })
    }

    #[inline]
    pub fn varyings(&self, smooth_lines: bool) -> &Varyings {
        &self.varyings[usize::from(smooth_lines)]
    }

    /// Whether any stage stands between the vertex shader and rasterization.
    pub fn has_primitive_stages(&self) -> bool {
        self.stages.evaluation.is_some() || self.stages.geometry.is_some()
    }

    /// The vertices of the primitives that the last of those stages makes.
    pub fn primitive_size(&self) -> Option<usize> {
        let tessellated = self.tessellator.as_ref().map(|tessellator| tessellator.mode.primitive_size());
        self.geometry.as_ref().map(|geometry| geometry.size).or(tessellated)
    }

    /// Whether a stage before rasterization stores to memory.
    pub fn front_writes_memory(&self) -> bool {
        let later = self.stages.primitive_stages().into_iter().flatten();
        later.chain([&*self.stages.vertex]).any(|stage| stage.usage().writes_memory)
    }
}

/// Sorts a shader's captures by stream.
fn captures_by_stream(captures: &[Capture]) -> [Vec<Capture>; MAX_STREAMS] {
    std::array::from_fn(|stream| {
        let belongs =
            |capture: &&Capture| capture.stream as usize == stream && (capture.buffer as usize) < MAX_STREAMS;
        captures.iter().filter(belongs).copied().collect()
    })
}

pub fn no_such_stage() -> Error {
    Error::Invalid("the pipeline has no such stage".into())
}
