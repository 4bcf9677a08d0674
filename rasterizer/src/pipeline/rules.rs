//! Which short cuts a draw may take. Every rule that switches one off stands here.

use shader::{SystemValue, slot};

use crate::api::{CombinerOp, CompareOp, ConservativeMode, PolygonMode, Rate, State, Topology};
use crate::program::{DepthTest, FragmentKey, SampleShading, Shaders, Timing};

/// Whether vertex code may project its own vertices, so that triangles are culled eight at a time
/// and no primitive is looked at alone unless it needs clipping.
pub fn projects_in_vertex_code(shaders: &Shaders, state: &State, feedback: bool) -> bool {
    use Topology::*;
    let triangles = matches!(
        shaders.topology(state),
        TriangleList | TriangleStrip | TriangleFan | TriangleListWithAdjacency | TriangleStripWithAdjacency
    );
    // A mesh shader gives its primitives their ids, like any other output.
    let counts_ids = shaders.mesh.is_none();
    let steers_primitives =
        |slot: u32| (slot::LAYER..slot::SHADOWS.start).contains(&slot) && slot != slot::PRIMITIVE_ID;
    triangles
        && state.rasterization.polygon_mode == PolygonMode::Fill
        && !feedback
        && keeps_outlines(state)
        && shares_vertices(shaders)
        && !shaders.has_primitive_stages()
        && !shaders.stages.vertex.usage().outputs.iter().any(steers_primitives)
        && !(counts_ids && shaders.fragment_usage.inputs.contains(slot::PRIMITIVE_ID))
}

/// Whether a primitive's own corners can say what it covers.
pub fn keeps_outlines(state: &State) -> bool {
    state.rasterization.conservative == ConservativeMode::Disabled
}

/// Whether an overestimate can be drawn without telling apart the pixels that are fully covered.
pub fn ignores_full_coverage(shaders: &Shaders) -> bool {
    !shaders.fragment_usage.system_values.contains(&SystemValue::FullyCovered)
}

/// Whether triangles that meet at a vertex may use one copy of it.
pub fn shares_vertices(shaders: &Shaders) -> bool {
    !shaders.varyings(false).has_barycentrics
}

/// Whether shading a vertex that no primitive uses could be noticed.
pub fn needs_exact_vertices(shaders: &Shaders, counting: bool) -> bool {
    let usage = shaders.stages.vertex.usage();
    counting || usage.writes_memory || usage.uses_subgroups
}

/// Whether a vertex that no index names may be shaded along with its neighbours. Its data may be anything.
pub fn shades_gaps(shaders: &Shaders) -> bool {
    !shaders.stages.vertex.usage().needs_exact_lanes
}

/// Whether vertex code may run two subgroups side by side, where that pays. Its stores would come in another order.
pub fn widens_vertices(shaders: &Shaders) -> bool {
    let usage = shaders.stages.vertex.usage();
    usage.width > 1 && !usage.writes_memory && !usage.uses_subgroups
}

/// Whether some of a draw's fragments may have several pixels.
pub fn shades_coarsely(shaders: &Shaders, state: &State, samples: usize, has_rate_attachment: bool) -> bool {
    let [primitive, attachment] = state.shading_rate.combiners.map(|op| op != CombinerOp::Keep);
    (state.shading_rate.rate != Rate::FINE
        || primitive && shaders.chooses_shading_rate
        || attachment && has_rate_attachment)
        && Rate::COARSE.iter().any(|rate| rate.works_with(samples))
        && shaders.stages.fragment.is_some()
        && state.multisample.min_sample_shading.is_none()
        && !shaders.fragment_declarations.sample_shading
}

/// Whether fragment code takes so long to compile that another thread should start on it while vertices are
/// shaded, before anyone knows which packing would suit its fragments.
pub fn compiles_early(shaders: &Shaders, plan: &FragmentPlan, discard: bool, coarse: bool) -> bool {
    let is_long = shaders.stages.fragment.as_ref().is_some_and(|stage| stage.is_slow_to_compile());
    plan.shades && !discard && !coarse && is_long
}

/// Whether a draw's jobs may not run side by side. Each dash of a stippled line is a primitive, so nothing
/// bounds their chunks, which must be drawn whenever they are full.
pub fn runs_alone(state: &State, draws_lines: bool) -> bool {
    draws_lines && state.lines.stipple_enable
}

/// Whether nobody could tell if a draw's vertices were shaded twice.
pub fn is_repeatable(shaders: &Shaders, counting: bool) -> bool {
    !counting && !shaders.front_writes_memory
}

/// A costlier shader has enough to do side by side, and would only spill more.
const COSTLIEST_WIDENED: u32 = 3000;

/// What becomes of a draw's fragments.
#[derive(Clone, Copy, Debug)]
pub struct FragmentPlan {
    /// The depth test that runs with coverage, long before fragment code.
    pub early_depth: Option<DepthTest>,
    /// Whether the stencil test does, too.
    pub early_stencil: bool,
    /// The early depth test is a trial, which writes nothing and which fragment code repeats. Writes under this
    /// comparison only make it harder to pass, so the trial need not wait for those that are still to come.
    pub trial: Option<CompareOp>,
    /// The comparison of the early depth test, if samples that fail it have no effect, and if it accepts none that lie
    /// behind what is stored. Hidden blocks and triangles can then be rejected whole.
    pub occlusion: Option<CompareOp>,
    /// Whether fragment code has anything to do.
    pub shades: bool,
    /// Fragment code uses depth or stencil, so it must have run before a later early depth test.
    pub tests_in_code: bool,
    /// Fragment code computes depths.
    pub code_needs_depth: bool,
    /// Fragments that later opaque ones cover need no shading.
    pub may_hide: bool,
    pub opaque: bool,
    /// Fragment code reads the tile, so two fragments of one sample must not share a vector.
    pub ordered: bool,
    /// Nor may two of one pixel, whichever samples they cover.
    pub interlocked: bool,
    pub packs_blocks: bool,
    pub packs_pixels: bool,
    pub widens_quads: bool,
    /// Different threads may shade the rows of one tile.
    pub splits_tiles: bool,
}

/// Decides when the tests of `key` run, and takes out of it those that can leave fragment code.
pub fn plan(shaders: &Shaders, key: &mut FragmentKey, coarse: bool) -> FragmentPlan {
    let (declarations, usage) = (&shaders.fragment_declarations, &shaders.fragment_usage);
    let drops_samples = usage.discards || usage.outputs.contains(slot::SAMPLE_MASK) || key.alpha_to_coverage;
    let exports = usage.outputs.contains(slot::FRAG_DEPTH) || usage.outputs.contains(slot::STENCIL_REFERENCE);
    let sees_coverage = (key.layout.samples > 1 || coarse)
        && (usage.system_values.contains(&SystemValue::SampleMask)
            || coarse && !ignores_full_coverage(shaders)
            || usage.interpolates
            || usage.inputs.iter().any(|slot| declarations.centroid.contains(slot)));

    // Subgroup operations can tell which fragments were left to share a vector, so that must not change.
    let thins_freely = !usage.uses_subgroups;
    // A sample that fails and changes its stencil by that must first have survived the shader.
    let failures_count = key.tests.failures_write_stencil();
    let stencil_follows_shader = failures_count || key.tests.stencil.is_some() && !thins_freely;

    key.tests.timing = if declarations.early_fragment_tests {
        Timing::Early
    } else if exports || usage.writes_memory || drops_samples && stencil_follows_shader {
        Timing::Late
    } else if drops_samples && key.tests.writes() {
        Timing::LateAfterTrial
    } else {
        Timing::Early
    };
    // Only fragment code keeps the shadows of attachments.
    let [depth_has_holes, stencil_has_holes] = key.layout.tests_have_holes;
    let meets_holes =
        depth_has_holes && key.tests.depth.is_some() || stencil_has_holes && key.tests.stencil.is_some();
    let leaves_code = key.tests.timing == Timing::Early
        && !key.tests.depth_bounds
        && !meets_holes
        && !sees_coverage
        && (key.tests.stencil.is_none() || thins_freely);
    let early_stencil = key.tests.stencil.take_if(|_| leaves_code).is_some();
    let tries_early =
        key.tests.timing == Timing::LateAfterTrial && !meets_holes && !sees_coverage && thins_freely;
    let is_ordering = |compare: CompareOp| {
        use CompareOp::*;
        matches!(compare, Less | LessOrEqual | Greater | GreaterOrEqual)
    };
    let trial =
        key.tests.depth.map(|test| test.compare).filter(|&compare| tries_early && is_ordering(compare));
    let early_depth =
        key.tests.depth.take_if(|_| leaves_code).or(trial.map(|compare| DepthTest { compare, write: false }));
    let occlusion = early_depth.map(|test| test.compare).filter(|_| !failures_count);
    let occlusion = occlusion.filter(|&compare| is_ordering(compare) || compare == CompareOp::Equal);
    let tests_in_code = key.tests.any();

    let has_effects = usage.writes_memory || key.counting || key.tests.writes();
    let mut attachments = key.layout.formats.iter().zip(&key.colors).filter(|(format, _)| format.is_some());
    let replaces_all = attachments.all(|(_, color)| color.is_some_and(|color| !color.reads_destination()));
    let reads_colors = key.colors.iter().flatten().any(|color| color.reads_destination());
    let each_sample = key.sample_shading != SampleShading::Off;
    let ordered = reads_colors || tests_in_code || each_sample || usage.writes_memory;
    // Subgroup operations can tell which fragments share a vector, so that must not vary.
    let any_packing = !usage.uses_subgroups && !each_sample;
    FragmentPlan {
        early_depth,
        early_stencil,
        trial,
        occlusion,
        shades: has_effects || key.colors.iter().any(Option::is_some),
        tests_in_code,
        code_needs_depth: tests_in_code || usage.system_values.contains(&SystemValue::FragCoord(2)),
        may_hide: !has_effects && !sees_coverage,
        opaque: replaces_all && !drops_samples && !tests_in_code,
        ordered,
        interlocked: declarations.interlock,
        packs_blocks: any_packing,
        widens_quads: usage.width > 1 || usage.cost < COSTLIEST_WIDENED,
        splits_tiles: thins_freely && !usage.writes_memory,
        packs_pixels: any_packing
            && !ordered
            && !usage.needs_quads
            && !key.counting
            && key.layout.samples == 1,
    }
}
