//! Linked graphics stages.

use std::sync::Arc;

use shader::{Declarations, Error, Stage, Usage};

use crate::codegen::{FragmentKey, VertexKey};
use crate::variants::Variants;
use crate::varyings::{Varyings, VertexLayout};

/// The stages of a graphics pipeline.
#[derive(Clone)]
pub struct Stages {
    pub vertex: Arc<Stage>,
    pub control: Option<Arc<Stage>>,
    pub evaluation: Option<Arc<Stage>>,
    pub geometry: Option<Arc<Stage>>,
    pub fragment: Option<Arc<Stage>>,
}

/// Linked stages and the code that has been made from them.
pub struct Program {
    pub(crate) linked: Arc<Linked>,
    pub(crate) vertex_variants: Variants<VertexKey>,
    pub(crate) fragment_variants: Variants<FragmentKey>,
}

/// Stages, and how words pass between them.
pub(crate) struct Linked {
    pub stages: Stages,
    /// What the vertex shader writes.
    pub vertex_layout: VertexLayout,
    /// What the last stage before rasterization writes.
    pub last_layout: VertexLayout,
    /// Without and with the words of smooth lines.
    varyings: [Varyings; 2],
    /// A missing fragment shader declares and does nothing.
    pub fragment_declarations: Declarations,
    pub fragment_usage: Usage,
}

impl Program {
    /// Links the stages. Code is made when a draw first needs it.
    pub fn new(stages: Stages) -> Result<Self, Error> {
        if stages.control.is_some() || stages.evaluation.is_some() || stages.geometry.is_some() {
            return Err(Error::Unsupported("tessellation and geometry shaders".into()));
        }
        let fragment = stages.fragment.as_deref();
        let fragment_declarations = fragment.map(Stage::declarations).cloned().unwrap_or_default();
        let fragment_usage = fragment.map(Stage::usage).cloned().unwrap_or_default();
        let last = stages.geometry.as_ref().or(stages.evaluation.as_ref()).unwrap_or(&stages.vertex);
        let linked = Linked {
            vertex_layout: VertexLayout::new(stages.vertex.usage().outputs),
            last_layout: VertexLayout::new(last.usage().outputs),
            varyings: [false, true]
                .map(|smooth| Varyings::new(&fragment_declarations, &fragment_usage, smooth)),
            fragment_declarations,
            fragment_usage,
            stages,
        };
        Ok(Self {
            linked: Arc::new(linked),
            vertex_variants: Variants::new(),
            fragment_variants: Variants::new(),
        })
    }
}

impl Linked {
    #[inline]
    pub fn varyings(&self, smooth_lines: bool) -> &Varyings {
        &self.varyings[usize::from(smooth_lines)]
    }

    /// Whether any stage stands between the vertex shader and rasterization.
    pub fn has_primitive_stages(&self) -> bool {
        self.stages.evaluation.is_some() || self.stages.geometry.is_some()
    }

    /// Whether a stage before rasterization stores to memory.
    pub fn front_writes_memory(&self) -> bool {
        let Stages { vertex, control, evaluation, geometry, .. } = &self.stages;
        [control, evaluation, geometry]
            .into_iter()
            .flatten()
            .chain([vertex])
            .any(|stage| stage.usage().writes_memory)
    }
}
