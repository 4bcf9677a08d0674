//! A program's code in readable form, without a draw to ask for it.

use runtime::{Compiler, Listing};
use shader::{Error, StageKind};
use texel::Format;

use crate::api::{MAX_COLOR_ATTACHMENTS, Rate, State};
use crate::codegen::{
    compile_control, compile_evaluation, compile_fragment, compile_geometry, compile_mesh, compile_task,
    compile_vertex,
};
use crate::layout::{Packing, TileLayout, by_attachment, sample_count, standard_locations};
use crate::pipeline::{Pipeline, Queries};
use crate::program::{Program, Variant, no_such_stage};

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
        let formats = by_attachment(attachments.colors, attachments.depth, attachments.stencil);
        let samples = sample_count(state.multisample.samples);
        let layout = TileLayout { formats, samples, locations: standard_locations(samples) };
        let shaders = &self.shaders;
        let (_, vertex_key, fragment_key) =
            Pipeline::new(shaders, state, layout, false, &Queries::new(), false);
        let (vertex, fragment) = (Variant::new(vertex_key, None), Variant::new(fragment_key, None));
        compiler.listing(|compiler| match kind {
            StageKind::Vertex => compile_vertex(compiler, shaders, &vertex, false).map(drop),
            StageKind::TessellationControl => compile_control(compiler, shaders, None).map(drop),
            StageKind::TessellationEvaluation => compile_evaluation(compiler, shaders, None).map(drop),
            StageKind::Geometry => compile_geometry(compiler, shaders, None).map(drop),
            StageKind::Task => compile_task(compiler, shaders, None).map(drop),
            StageKind::Mesh => compile_mesh(compiler, shaders, None).map(drop),
            StageKind::Fragment => {
                compile_fragment(compiler, shaders, &fragment, Packing::Quads, Rate::FINE).map(drop)
            }
            _ => Err(no_such_stage()),
        })
    }
}
