//! Vulkan's enumerations and small structures as the rasterizer's. A value that is out of range, as ignored
//! state may be, becomes the default.

use generated::ffi::Valid;
use generated::vk;
use rasterizer::*;

pub fn topology(topology: vk::PrimitiveTopology) -> Topology {
    Topology::from_vk(topology.as_raw()).unwrap_or_default()
}

pub fn polygon_mode(mode: vk::PolygonMode) -> PolygonMode {
    PolygonMode::from_vk(mode.as_raw()).unwrap_or_default()
}

pub fn conservative_mode(mode: vk::ConservativeRasterizationModeEXT) -> ConservativeMode {
    ConservativeMode::from_vk(mode.as_raw()).unwrap_or_default()
}

pub fn shading_rate(size: vk::Extent2D, ops: [vk::FragmentShadingRateCombinerOpKHR; 2]) -> ShadingRate {
    ShadingRate {
        rate: Rate([size.width, size.height].map(|pixels| pixels.max(1).ilog2() as u8)),
        combiners: ops.map(|op| CombinerOp::from_vk(op.as_raw()).unwrap_or_default()),
    }
}

pub fn provoking_vertex(mode: vk::ProvokingVertexModeEXT) -> ProvokingVertex {
    ProvokingVertex::from_vk(mode.as_raw()).unwrap_or_default()
}

pub fn line_mode(mode: vk::LineRasterizationMode) -> LineMode {
    let modes = [LineMode::default(), LineMode::Rectangular, LineMode::Bresenham, LineMode::Smooth];
    modes.get(mode.as_raw() as usize).copied().unwrap_or_default()
}

pub fn depth_bias(
    [constant, clamp, slope]: [f32; 3],
    unit: Option<&Valid<vk::DepthBiasRepresentationInfoEXT>>,
) -> DepthBias {
    let number = unit.map_or(0, |unit| unit.depth_bias_representation.as_raw());
    let exact = unit.is_some_and(|unit| unit.depth_bias_exact != 0);
    DepthBias {
        constant,
        clamp,
        slope,
        representation: DepthBiasRepresentation::from_vk(number).unwrap_or_default(),
        exact,
    }
}

/// The range is looked at only if the mode has one.
pub fn depth_clamp_range<'a>(
    mode: vk::DepthClampModeEXT,
    range: impl FnOnce() -> Option<&'a vk::DepthClampRangeEXT>,
) -> Option<[f32; 2]> {
    let range = (mode == vk::DEPTH_CLAMP_MODE_USER_DEFINED_RANGE_EXT).then(range)??;
    Some([range.min_depth_clamp, range.max_depth_clamp])
}

/// Whether front and back faces are culled.
pub fn culled_faces(mode: vk::CullModeFlags) -> (bool, bool) {
    (mode.contains(vk::CullModeFlags::FRONT), mode.contains(vk::CullModeFlags::BACK))
}

pub fn compare_op(op: vk::CompareOp) -> CompareOp {
    CompareOp::from_vk(op.as_raw()).unwrap_or_default()
}

pub fn stencil_ops(ops: [vk::StencilOp; 3], compare: vk::CompareOp) -> StencilOps {
    let [fail, pass, depth_fail] = ops.map(|op| StencilOp::from_vk(op.as_raw()).unwrap_or_default());
    StencilOps { fail, pass, depth_fail, compare: compare_op(compare) }
}

pub fn stencil_face(face: vk::StencilOpState) -> StencilFace {
    StencilFace {
        ops: stencil_ops([face.fail_op, face.pass_op, face.depth_fail_op], face.compare_op),
        compare_mask: face.compare_mask as u8,
        write_mask: face.write_mask as u8,
        reference: face.reference as u8,
    }
}

pub fn logic_op(op: vk::LogicOp) -> LogicOp {
    LogicOp::from_vk(op.as_raw()).unwrap_or_default()
}

fn blend_equation(source: vk::BlendFactor, destination: vk::BlendFactor, op: vk::BlendOp) -> BlendEquation {
    BlendEquation {
        source: BlendFactor::from_vk(source.as_raw()).unwrap_or_default(),
        destination: BlendFactor::from_vk(destination.as_raw()).unwrap_or_default(),
        op: BlendOp::from_vk(op.as_raw()).unwrap_or_default(),
    }
}

pub fn blend(equation: &vk::ColorBlendEquationEXT) -> Blend {
    Blend {
        color: blend_equation(
            equation.src_color_blend_factor,
            equation.dst_color_blend_factor,
            equation.color_blend_op,
        ),
        alpha: blend_equation(
            equation.src_alpha_blend_factor,
            equation.dst_alpha_blend_factor,
            equation.alpha_blend_op,
        ),
    }
}

/// Nothing, unless the operation is an advanced one.
pub fn advanced_blend(state: &vk::ColorBlendAdvancedEXT) -> Option<AdvancedBlend> {
    let number = state.advanced_blend_op.as_raw().wrapping_sub(vk::BlendOp::ZERO_EXT.as_raw());
    Some(AdvancedBlend {
        op: *AdvancedOp::ALL.get(number as usize)?,
        source_premultiplied: state.src_premultiplied != 0,
        destination_premultiplied: state.dst_premultiplied != 0,
        overlap: Overlap::from_vk(state.blend_overlap.as_raw()).unwrap_or_default(),
        clamp: state.clamp_results != 0,
    })
}

/// The grid is one pixel, so the first locations are all there are.
pub fn sample_locations(locations: &[vk::SampleLocationEXT]) -> SampleLocations {
    let sixteenths = |coordinate: f32| ((coordinate * 16.0 + 0.5) as i8).clamp(0, 15) - 8;
    std::array::from_fn(|sample| locations.get(sample).map_or([0; 2], |at| [at.x, at.y].map(sixteenths)))
}

pub fn color_target(
    state: &vk::PipelineColorBlendAttachmentState,
    advanced: Option<&vk::PipelineColorBlendAdvancedStateCreateInfoEXT>,
) -> ColorTarget {
    let equation = vk::ColorBlendEquationEXT {
        src_color_blend_factor: state.src_color_blend_factor,
        dst_color_blend_factor: state.dst_color_blend_factor,
        color_blend_op: state.color_blend_op,
        src_alpha_blend_factor: state.src_alpha_blend_factor,
        dst_alpha_blend_factor: state.dst_alpha_blend_factor,
        alpha_blend_op: state.alpha_blend_op,
    };
    ColorTarget {
        advanced: advanced_blend(&vk::ColorBlendAdvancedEXT {
            advanced_blend_op: state.color_blend_op,
            src_premultiplied: advanced.map_or(vk::TRUE, |info| info.src_premultiplied),
            dst_premultiplied: advanced.map_or(vk::TRUE, |info| info.dst_premultiplied),
            blend_overlap: advanced.map(|info| info.blend_overlap).unwrap_or_default(),
            clamp_results: vk::FALSE,
        }),
        write_enable: true,
        write_mask: state.color_write_mask.as_raw() as u8,
        blend_enable: state.blend_enable != 0,
        blend: blend(&equation),
    }
}

pub fn input_rate(rate: vk::VertexInputRate, divisor: u32) -> InputRate {
    if rate == vk::VertexInputRate::INSTANCE { InputRate::Instance { divisor } } else { InputRate::Vertex }
}

pub fn rect(rect: vk::Rect2D) -> Rect {
    Rect { x: rect.offset.x, y: rect.offset.y, width: rect.extent.width, height: rect.extent.height }
}

pub fn viewport(viewport: vk::Viewport, scissor: vk::Rect2D) -> Viewport {
    let vk::Viewport { x, y, width, height, min_depth, max_depth } = viewport;
    Viewport { x, y, width, height, min_depth, max_depth, scissor: rect(scissor) }
}

pub fn resolve_mode(mode: vk::ResolveModeFlags) -> Option<ResolveMode> {
    match mode {
        vk::ResolveModeFlags::SAMPLE_ZERO => Some(ResolveMode::SampleZero),
        vk::ResolveModeFlags::AVERAGE => Some(ResolveMode::Average),
        vk::ResolveModeFlags::MIN => Some(ResolveMode::Min),
        vk::ResolveModeFlags::MAX => Some(ResolveMode::Max),
        _ => None,
    }
}
