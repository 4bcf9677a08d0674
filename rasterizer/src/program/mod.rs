//! Graphics stages, and the code that has been made from them for each state.

mod fragment_key;
mod geometry;
mod linking;
mod shaders;
mod variants;
mod vertex_key;

use std::sync::Arc;

pub(crate) use fragment_key::{Color, Combine, DepthTest, FragmentKey, SampleShading, Timing};
pub(crate) use geometry::{GeometryInfo, STARTS_STRIP};
pub use geometry::{MAX_GEOMETRY_INVOCATIONS, MAX_GEOMETRY_VERTICES};
pub use linking::Linking;
pub(crate) use linking::VertexOutputs;
use runtime::CacheScope;
use shader::{Error, Resources, Stage};
pub use shaders::Stages;
pub(crate) use shaders::{Shaders, no_such_stage};
pub(crate) use variants::Variant;
pub(crate) use vertex_key::{Projection, VertexKey, is_64_bit};

use crate::layout::{ControlFn, EvaluationFn, GeometryFn};
use variants::{Stateless, Variants};

/// The code of the stages between the vertex shader and rasterization. No state affects it.
pub(crate) type PrimitiveVariants =
    (PrimitiveVariant<ControlFn>, PrimitiveVariant<EvaluationFn>, PrimitiveVariant<GeometryFn>);
pub(crate) type PrimitiveVariant<S> = Option<Arc<Variant<Stateless<S>>>>;

/// The stages of a pipeline, with their code.
pub struct Program {
    pub(crate) shaders: Arc<Shaders>,
    pub(crate) vertex_variants: Variants<VertexKey>,
    pub(crate) fragment_variants: Variants<FragmentKey>,
    control_variants: Variants<Stateless<ControlFn>>,
    evaluation_variants: Variants<Stateless<EvaluationFn>>,
    geometry_variants: Variants<Stateless<GeometryFn>>,
}

impl Program {
    /// Code is made when a draw first needs it, unless it is in the cache.
    pub fn new(stages: Stages, scope: CacheScope, linking: Linking) -> Result<Self, Error> {
        Ok(Self {
            shaders: Arc::new(Shaders::new(stages, scope, linking)?),
            vertex_variants: Variants::default(),
            fragment_variants: Variants::default(),
            control_variants: Variants::default(),
            evaluation_variants: Variants::default(),
            geometry_variants: Variants::default(),
        })
    }

    /// # Safety
    /// The tables of `resources` must be readable.
    pub(crate) unsafe fn primitive_variants(&self, resources: &Resources) -> PrimitiveVariants {
        let stages = &self.shaders.stages;
        // SAFETY: the caller's promise.
        let keys = |stage: &Option<Arc<Stage>>| Some(unsafe { stage.as_ref()?.texture_keys(resources) });
        (
            keys(&stages.control).map(|keys| self.control_variants.get(&Stateless::default(), Some(&keys))),
            keys(&stages.evaluation)
                .map(|keys| self.evaluation_variants.get(&Stateless::default(), Some(&keys))),
            keys(&stages.geometry).map(|keys| self.geometry_variants.get(&Stateless::default(), Some(&keys))),
        )
    }
}
