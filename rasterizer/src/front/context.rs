//! What a job of the front end can see.

use runtime::{Compiler, Host, Kernel};
use shader::{Error, TextureKeys};

use crate::batch::{Batch, DrawRecord, Target};
use crate::layout::{Chunk, PrimitiveArguments, Primitives};
use crate::pipeline::Pipeline;
use crate::program::{PrimitiveVariant, PrimitiveVariants, Shaders};
use crate::scratch::Fallible;
use crate::simd::Group;

/// Draws what a chunk holds so far, after all that comes before it.
type Spill<'a> = &'a (dyn Fn(&Chunk) -> Fallible + Sync);

pub struct Context<'a> {
    pub host: &'a Host,
    pub batch: &'a Batch,
    pub target: &'a Target,
    /// Only a job that runs alone has it.
    pub spill: Option<Spill<'a>>,
}

impl Context<'_> {
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.host.monitor.is_stopped()
    }

    /// Draws and empties a chunk in the middle of its job, where that is possible.
    #[cold]
    pub fn spill(&self, chunk: &mut Chunk) -> Fallible {
        let Some(draw) = self.spill else { return Ok(()) };
        chunk.bin(|| self.is_stopped())?;
        draw(chunk)?;
        chunk.clear();
        Ok(())
    }
}

/// One instance of a draw, in one view.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub context: &'a Context<'a>,
    pub record: &'a DrawRecord,
    pub pipeline: &'a Pipeline,
    pub draw: u32,
    pub view: u32,
    /// Counted from the draw's first.
    pub number: u32,
}

impl<'a> Instance<'a> {
    #[inline(always)]
    pub fn new(context: &'a Context<'a>, draw: u32, view: u32, number: u32) -> Self {
        let record = &context.batch.draws[draw as usize];
        Self { context, record, pipeline: context.batch.pipeline(record), draw, view, number }
    }

    /// The code of one of the stages before rasterization, other than the vertex shader.
    pub fn kernel<S>(
        &self,
        pick: fn(&PrimitiveVariants) -> &PrimitiveVariant<S>,
        compile: impl FnOnce(&Compiler, &Shaders, Option<&TextureKeys>) -> Result<Kernel<S>, Error>,
    ) -> Option<&'a Kernel<S>> {
        let (Context { host, batch, .. }, shaders) = (self.context, &self.pipeline.shaders);
        let variant =
            pick(&batch.primitive_variants[self.record.ids.primitive_variants as usize]).as_ref()?;
        batch.check(variant.code.kernel(0, || compile(&host.compiler, shaders, variant.textures.as_ref())))
    }

    pub fn arguments(&self, input: &Primitives) -> PrimitiveArguments {
        PrimitiveArguments {
            resources: self.record.resources,
            vertices: input.vertices.as_ptr(),
            corners: input.corners.as_ptr(),
            offsets: &input.layout.offsets,
            stride: (input.layout.groups() * size_of::<Group>()) as u32,
            size: input.size as u32,
            count: input.len() as u32,
            first_id: input.first_id,
            id_step: input.id_step,
            view: self.view,
        }
    }
}
