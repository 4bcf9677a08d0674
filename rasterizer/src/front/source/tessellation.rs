//! Tessellation, in two steps. Control shaders run as a draw is recorded. Their levels tell how much each
//! patch will grow, so the batch's jobs, which evaluate the patches, can be even and bounded.

use os::memory::grow;

use super::GeometrySource;
use super::vertices::{VertexScratch, VertexSource};
use crate::api::Counter;
use crate::batch::{PatchRange, Patches};
use crate::codegen::{compile_control, compile_evaluation};
use crate::front::context::{Context, Instance};
use crate::layout::{EvaluationArguments, Primitives};
use crate::scratch::{Fallible, PaddedVec};
use crate::simd::{Group, LANES};
use crate::tessellation::Pattern;

/// Runs the vertex and control shaders of the batch's last draw.
pub fn run_control(context: &Context, patches: &mut Patches, scratch: &mut VertexScratch) -> Fallible {
    let instance =
        Instance::new(context, context.batch.draws.len() as u32 - 1, patches.view, patches.instance);
    let Some(tessellator) = &instance.pipeline.shaders.tessellator else { return Ok(()) };
    let (patch, strip_ranges) = (&tessellator.patch, std::slice::from_ref(&patches.strip_range));
    VertexSource::assemble(instance, 1, strip_ranges, patches.first_id, scratch)?.produce(
        |instance, input| {
            let Some(kernel) = instance.kernel(|all| &all.control, compile_control) else { return Ok(()) };
            let words = input.len().div_ceil(patch.patches_per_set()) * patch.set_words();
            patches.words = grow(|| bytemuck::try_zeroed_vec(words))?;
            grow(|| patches.primitives.try_reserve_exact(input.len()))?;
            let arguments = instance.arguments(input);
            // SAFETY: there are enough sets, the kernel keeps every index in range, and `Rasterizer::begin`
            // was promised that resources are valid.
            unsafe { kernel.call(&arguments, patches.words.as_mut_ptr()) };
            instance.pipeline.count(Counter::ControlPatches, input.len() as u64);
            let levels =
                (0..input.len()).map(|number| tessellator.levels(&patches.words[patch.start(number)..]));
            patches.primitives.extend(levels.map(|levels| levels.map_or(0, |levels| levels.primitives())));
            Ok(())
        },
    )
}

/// Patches whose control shader has run, which are tessellated and evaluated one at a time.
pub struct TessellationSource<'a> {
    pub instance: Instance<'a>,
    pub patches: &'a PatchRange,
    /// For a whole patch, and for some primitives of it.
    pub patterns: &'a mut [Pattern; 2],
    pub shaded: &'a mut PaddedVec<Group>,
}

impl GeometrySource for TessellationSource<'_> {
    #[inline(never)]
    fn produce(self, mut sink: impl FnMut(Instance, &Primitives) -> Fallible) -> Fallible {
        let Self { instance, patches: PatchRange { patches, range, part }, patterns, shaded } = self;
        let (Instance { context, record, pipeline, view, .. }, [whole, partial]) = (instance, patterns);
        let Some(tessellator) = &pipeline.shaders.tessellator else { return Ok(()) };
        let Some(kernel) = instance.kernel(|all| &all.evaluation, compile_evaluation) else { return Ok(()) };
        let (layout, size) = (&pipeline.shaders.evaluation_layout, tessellator.mode.primitive_size());
        whole.reserve()?;
        for number in range.clone() {
            let words = &patches.words[tessellator.patch.start(number)..];
            let Some(levels) = tessellator.levels(words) else { continue };
            whole.make(levels, tessellator.clockwise == pipeline.lower_left_origin);
            let mut pattern = &*whole;
            if let Some(part) = part {
                partial.reserve()?;
                partial.make_part(pattern, size * part.start as usize..size * part.end as usize);
                pattern = &*partial;
            }
            let count = pattern.coordinates.len();
            shaded.truncate(0);
            let arguments = EvaluationArguments {
                resources: record.resources,
                patch: words.as_ptr(),
                offsets: &tessellator.offsets,
                size: tessellator.patch.size,
                coordinates: pattern.coordinates.as_ptr(),
                out: shaded.room(count.next_multiple_of(LANES) * layout.groups())?.as_mut_ptr(),
                count: count as u32,
                id: patches.first_id + number as u32,
                view,
            };
            // SAFETY: there is room for whole vectors, the kernel keeps every index within the patch, and
            // `Rasterizer::begin` was promised that resources are valid.
            unsafe { kernel.call(&arguments) };
            if context.is_stopped() {
                break;
            }
            shaded.advance(count * layout.groups());
            pipeline.count(Counter::EvaluationInvocations, count as u64);
            let list = Primitives::new(layout, shaded, size, &pattern.corners);
            sink(instance, &Primitives { first_id: arguments.id, ..list })?;
        }
        Ok(())
    }
}
