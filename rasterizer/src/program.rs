//! Linked graphics stages.

use std::sync::Arc;

use runtime::CacheScope;
use shader::{Capture, Declarations, Error, Resources, Stage, Usage};

use crate::codegen::{ControlFn, EvaluationFn, FragmentKey, GeometryFn, VertexKey};
use crate::commands::MAX_STREAMS;
use crate::feedback;
use crate::geometry::Amplifier;
use crate::tessellation::Tessellator;
use crate::variants::{Stateless, Variant, Variants};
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

/// The positions of the stages between the vertex shader and rasterization, in lists of them.
pub(crate) const CONTROL: usize = 0;
pub(crate) const EVALUATION: usize = 1;
pub(crate) const GEOMETRY: usize = 2;

/// The code of those stages. No state affects it.
pub(crate) type PrimitiveVariants =
    (PrimitiveVariant<ControlFn>, PrimitiveVariant<EvaluationFn>, PrimitiveVariant<GeometryFn>);
pub(crate) type PrimitiveVariant<S> = Option<Arc<Variant<Stateless<S>>>>;

impl Stages {
    pub(crate) fn primitive_stages(&self) -> [Option<&Stage>; 3] {
        [&self.control, &self.evaluation, &self.geometry].map(Option::as_deref)
    }
}

/// Linked stages and the code that has been made from them.
pub struct Program {
    pub(crate) linked: Arc<Linked>,
    pub(crate) vertex_variants: Variants<VertexKey>,
    pub(crate) fragment_variants: Variants<FragmentKey>,
    primitive_variants:
        (Variants<Stateless<ControlFn>>, Variants<Stateless<EvaluationFn>>, Variants<Stateless<GeometryFn>>),
}

/// Stages, and how words pass between them.
pub(crate) struct Linked {
    pub stages: Stages,
    pub scope: CacheScope,
    /// What the vertex shader writes.
    pub vertex_layout: VertexLayout,
    pub tessellator: Option<Tessellator>,
    pub evaluation_layout: VertexLayout,
    pub amplifier: Option<Amplifier>,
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

impl Program {
    /// Links the stages. Code is made when a draw first needs it, unless it is in the cache.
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
        let linked = Linked {
            vertex_layout: VertexLayout::new(stages.vertex.usage().outputs),
            tessellator,
            evaluation_layout: VertexLayout::new(
                evaluation.map(|stage| stage.usage().outputs).unwrap_or_default(),
            ),
            amplifier: geometry.map(Amplifier::new).transpose()?,
            captures: feedback::captures_by_stream(&last.declarations().captures),
            last_layout: VertexLayout::new(last.usage().outputs),
            varyings: [false, true]
                .map(|smooth| Varyings::new(&fragment_declarations, &fragment_usage, smooth)),
            fragment_declarations,
            fragment_usage,
            stages,
            scope,
        };
        Ok(Self {
            linked: Arc::new(linked),
            vertex_variants: Variants::default(),
            fragment_variants: Variants::default(),
            primitive_variants: Default::default(),
        })
    }

    /// # Safety
    /// The tables of `resources` must be readable.
    pub(crate) unsafe fn primitive_variants(&self, resources: &Resources) -> PrimitiveVariants {
        // SAFETY: the caller's promise.
        let keys = self
            .linked
            .stages
            .primitive_stages()
            .map(|stage| Some(unsafe { stage?.texture_keys(resources) }));
        let (control, evaluation, geometry) = &self.primitive_variants;
        (
            keys[CONTROL].as_ref().map(|keys| control.get(&Stateless::default(), Some(keys))),
            keys[EVALUATION].as_ref().map(|keys| evaluation.get(&Stateless::default(), Some(keys))),
            keys[GEOMETRY].as_ref().map(|keys| geometry.get(&Stateless::default(), Some(keys))),
        )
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

    /// The vertices of the primitives that the last of those stages makes.
    pub fn primitive_size(&self) -> Option<usize> {
        let tessellated = self.tessellator.as_ref().map(|tessellator| tessellator.mode.primitive_size());
        self.amplifier.as_ref().map(|amplifier| amplifier.size).or(tessellated)
    }

    /// Whether a stage before rasterization stores to memory.
    pub fn front_writes_memory(&self) -> bool {
        let later = self.stages.primitive_stages().into_iter().flatten();
        later.chain([&*self.stages.vertex]).any(|stage| stage.usage().writes_memory)
    }
}
