//! A program's code in readable form, without a draw to ask for it.

use runtime::{Compiler, Listing};
use shader::{Error, StageKind, TextureKeys};
use texel::Format;

use crate::codegen;
use crate::pipeline::{Pipeline, Queries};
use crate::program::Program;
use crate::state::{MAX_COLOR_ATTACHMENTS, State};
use crate::target::sample_count;
use crate::tile::layout::standard_locations;
use crate::tile::{DEPTH, Packing, STENCIL, TileLayout};
use crate::variants::Variant;

/// The formats of a pass's attachments.
#[derive(Clone, Copy, Default)]
pub struct AttachmentFormats {
    pub colors: [Option<Format>; MAX_COLOR_ATTACHMENTS],
    pub depth: Option<Format>,
    pub stencil: Option<Format>,
}

impl Program {
    /// The code of one stage for a state, in the form that serves any textures and any triangles.
    pub fn listing(
        &self,
        compiler: &Compiler,
        kind: StageKind,
        state: &State,
        attachments: &AttachmentFormats,
    ) -> Result<Listing, Error> {
        let formats = std::array::from_fn(|index| match index {
            DEPTH => attachments.depth,
            STENCIL => attachments.stencil,
            _ => attachments.colors[index],
        });
        let samples = sample_count(state.multisample.samples);
        let layout = TileLayout { formats, samples, locations: standard_locations(samples) };
        let (linked, any_textures) = (&self.linked, None::<&TextureKeys>);
        let (_, vertex_key, fragment_key) = Pipeline::new(linked, state, layout, &Queries::new(), false);
        let [control, evaluation, geometry] = linked.stages.primitive_stages();
        let (vertices, evaluated) = (&linked.vertex_layout, &linked.evaluation_layout);
        let compile = |compiler: &Compiler| {
            Some(match kind {
                StageKind::Vertex => {
                    codegen::compile_vertex(compiler, linked, &Variant::new(vertex_key, None), false)
                        .map(drop)
                }
                StageKind::TessellationControl => {
                    let patch = &linked.tessellator.as_ref()?.patch;
                    codegen::compile_control(compiler, &linked.scope, control?, any_textures, vertices, patch)
                        .map(drop)
                }
                StageKind::TessellationEvaluation => {
                    let tessellator = linked.tessellator.as_ref()?;
                    codegen::compile_evaluation(
                        compiler,
                        &linked.scope,
                        evaluation?,
                        any_textures,
                        tessellator,
                        evaluated,
                    )
                    .map(drop)
                }
                StageKind::Geometry => {
                    let inputs = if evaluation.is_some() { evaluated } else { vertices };
                    codegen::compile_geometry(
                        compiler,
                        &linked.scope,
                        geometry?,
                        any_textures,
                        inputs,
                        linked.amplifier.as_ref()?,
                    )
                    .map(drop)
                }
                StageKind::Fragment => codegen::compile_fragment(
                    compiler,
                    linked,
                    &Variant::new(fragment_key, None),
                    Packing::Quads,
                )
                .map(drop),
                StageKind::Compute => return None,
            })
        };
        let missing = || Err(Error::Invalid(format!("the pipeline has no {kind:?} stage")));
        compiler.listing(|compiler| compile(compiler).unwrap_or_else(missing))
    }
}
