//! The commands that set dynamic state.

use rasterizer::{ColorTarget, Locations, MAX_VIEWPORTS, State, StencilFace};

use super::CommandBuffer;
use crate::pipeline::state::overwrite;
use crate::pipeline::{translate, vertex_attribute};
use crate::prelude::*;

impl CommandBuffer {
    pub(super) fn set(&mut self) -> &mut State {
        &mut self.state.graphics.change_state().draw
    }

    fn set_stencil(&mut self, faces: vk::StencilFaceFlags, set: impl Fn(&mut StencilFace)) {
        let state = &mut self.set().depth_stencil;
        if faces.contains(vk::StencilFaceFlags::FRONT) {
            set(&mut state.front);
        }
        if faces.contains(vk::StencilFaceFlags::BACK) {
            set(&mut state.back);
        }
    }

    fn set_targets<T>(&mut self, first: u32, values: &[T], set: impl Fn(&mut ColorTarget, &T)) {
        let targets = self.set().color.targets.iter_mut().skip(first as usize);
        targets.zip(values).for_each(|(target, value)| set(target, value));
    }
}

/// Defines the commands that set one field of the state.
macro_rules! setters {
    ($($command:ident($($name:tt: $ty:ty),*): $($field:ident).+ = $value:expr;)*) => {$(
        pub fn $command(cmd: &mut CommandBuffer, $($name: $ty),*) {
            cmd.set().$($field).+ = $value;
        }
    )*};
}

setters! {
    cmd_set_primitive_topology(topology: vk::PrimitiveTopology):
        assembly.topology = translate::topology(topology);
    cmd_set_primitive_restart_enable(enable: bool): assembly.primitive_restart = enable;
    cmd_set_provoking_vertex_mode_ext(mode: vk::ProvokingVertexModeEXT):
        assembly.provoking_vertex = translate::provoking_vertex(mode);
    cmd_set_patch_control_points_ext(count: u32): tessellation.patch_control_points = count;
    cmd_set_tessellation_domain_origin_ext(origin: vk::TessellationDomainOrigin):
        tessellation.lower_left_origin = origin == vk::TessellationDomainOrigin::LOWER_LEFT;
    cmd_set_rasterizer_discard_enable(enable: bool): rasterization.discard = enable;
    cmd_set_polygon_mode_ext(mode: vk::PolygonMode):
        rasterization.polygon_mode = translate::polygon_mode(mode);
    cmd_set_conservative_rasterization_mode_ext(mode: vk::ConservativeRasterizationModeEXT):
        rasterization.conservative = translate::conservative_mode(mode);
    cmd_set_extra_primitive_overestimation_size_ext(size: f32): rasterization.extra_overestimation = size;
    cmd_set_front_face(face: vk::FrontFace):
        rasterization.front_is_clockwise = face == vk::FrontFace::CLOCKWISE;
    cmd_set_depth_clamp_enable_ext(enable: bool): rasterization.depth_clamp = enable;
    cmd_set_depth_clip_negative_one_to_one_ext(enable: bool): rasterization.negative_one_to_one = enable;
    cmd_set_depth_bias_enable(enable: bool): rasterization.depth_bias_enable = enable;
    cmd_set_depth_bias(constant: f32, clamp: f32, slope: f32):
        rasterization.depth_bias = translate::depth_bias([constant, clamp, slope], None);
    cmd_set_line_width(width: f32): lines.width = width;
    cmd_set_line_rasterization_mode_ext(mode: vk::LineRasterizationMode):
        lines.mode = translate::line_mode(mode);
    cmd_set_line_stipple_enable_ext(enable: bool): lines.stipple_enable = enable;
    cmd_set_rasterization_samples_ext(samples: vk::SampleCountFlags): multisample.samples = samples.as_raw();
    cmd_set_sample_mask_ext(_: vk::SampleCountFlags, mask: Option<&u32>):
        multisample.sample_mask = mask.copied().unwrap_or(u32::MAX);
    cmd_set_sample_locations_enable_ext(enable: bool): multisample.custom_locations = enable;
    cmd_set_sample_locations_ext(info: &Valid<vk::SampleLocationsInfoEXT>):
        multisample.locations = translate::sample_locations(info.sample_locations());
    cmd_set_fragment_shading_rate_khr(size: &vk::Extent2D, ops: [vk::FragmentShadingRateCombinerOpKHR; 2]):
        shading_rate = translate::shading_rate(*size, ops);
    cmd_set_alpha_to_coverage_enable_ext(enable: bool): multisample.alpha_to_coverage = enable;
    cmd_set_alpha_to_one_enable_ext(enable: bool): multisample.alpha_to_one = enable;
    cmd_set_depth_test_enable(enable: bool): depth_stencil.depth_test = enable;
    cmd_set_depth_write_enable(enable: bool): depth_stencil.depth_write = enable;
    cmd_set_depth_compare_op(op: vk::CompareOp): depth_stencil.depth_compare = translate::compare_op(op);
    cmd_set_depth_bounds_test_enable(enable: bool): depth_stencil.depth_bounds_test = enable;
    cmd_set_depth_bounds(min: f32, max: f32): depth_stencil.depth_bounds = [min, max];
    cmd_set_stencil_test_enable(enable: bool): depth_stencil.stencil_test = enable;
    cmd_set_logic_op_enable_ext(enable: bool): color.logic_op_enable = enable;
    cmd_set_logic_op_ext(op: vk::LogicOp): color.logic_op = translate::logic_op(op);
    cmd_set_blend_constants(constants: [f32; 4]): color.blend_constants = constants;
}

pub fn cmd_set_depth_bias2_ext(cmd: &mut CommandBuffer, info: &Valid<vk::DepthBiasInfoEXT>) {
    let terms = [info.depth_bias_constant_factor, info.depth_bias_clamp, info.depth_bias_slope_factor];
    cmd.set().rasterization.depth_bias = translate::depth_bias(terms, info.next());
}

pub fn cmd_set_depth_clamp_range_ext(
    cmd: &mut CommandBuffer,
    mode: vk::DepthClampModeEXT,
    range: Option<&vk::DepthClampRangeEXT>,
) {
    cmd.set().rasterization.depth_clamp_range = translate::depth_clamp_range(mode, || range);
}

pub fn cmd_set_depth_clip_enable_ext(cmd: &mut CommandBuffer, enable: bool) {
    cmd.state.graphics.change_state().depth_clip = Some(enable);
}

pub fn cmd_set_cull_mode(cmd: &mut CommandBuffer, mode: vk::CullModeFlags) {
    let state = &mut cmd.set().rasterization;
    (state.cull_front, state.cull_back) = translate::culled_faces(mode);
}

pub fn cmd_set_line_stipple(cmd: &mut CommandBuffer, factor: u32, pattern: u16) {
    let lines = &mut cmd.set().lines;
    (lines.stipple_factor, lines.stipple_pattern) = (factor, pattern);
}

pub fn cmd_set_stencil_op(
    cmd: &mut CommandBuffer,
    faces: vk::StencilFaceFlags,
    fail: vk::StencilOp,
    pass: vk::StencilOp,
    depth_fail: vk::StencilOp,
    compare: vk::CompareOp,
) {
    cmd.set_stencil(faces, |face| face.ops = translate::stencil_ops([fail, pass, depth_fail], compare));
}

pub fn cmd_set_stencil_compare_mask(cmd: &mut CommandBuffer, faces: vk::StencilFaceFlags, value: u32) {
    cmd.set_stencil(faces, |face| face.compare_mask = value as u8);
}

pub fn cmd_set_stencil_write_mask(cmd: &mut CommandBuffer, faces: vk::StencilFaceFlags, value: u32) {
    cmd.set_stencil(faces, |face| face.write_mask = value as u8);
}

pub fn cmd_set_stencil_reference(cmd: &mut CommandBuffer, faces: vk::StencilFaceFlags, value: u32) {
    cmd.set_stencil(faces, |face| face.reference = value as u8);
}

pub fn cmd_set_color_write_enable_ext(cmd: &mut CommandBuffer, enables: &[vk::Bool32]) {
    cmd.set_targets(0, enables, |target, &enable| target.write_enable = enable != 0);
}

pub fn cmd_set_color_write_mask_ext(cmd: &mut CommandBuffer, first: u32, masks: &[vk::ColorComponentFlags]) {
    cmd.set_targets(first, masks, |target, mask| target.write_mask = mask.as_raw() as u8);
}

pub fn cmd_set_color_blend_enable_ext(cmd: &mut CommandBuffer, first: u32, enables: &[vk::Bool32]) {
    cmd.set_targets(first, enables, |target, &enable| target.blend_enable = enable != 0);
}

pub fn cmd_set_color_blend_equation_ext(
    cmd: &mut CommandBuffer,
    first: u32,
    equations: &[vk::ColorBlendEquationEXT],
) {
    cmd.set_targets(first, equations, |target, equation| {
        (target.blend, target.advanced) = (translate::blend(equation), None)
    });
}

pub fn cmd_set_color_blend_advanced_ext(
    cmd: &mut CommandBuffer,
    first: u32,
    states: &[vk::ColorBlendAdvancedEXT],
) {
    cmd.set_targets(first, states, |target, state| target.advanced = translate::advanced_blend(state));
}

pub fn cmd_set_viewport(cmd: &mut CommandBuffer, first: u32, viewports: &[vk::Viewport]) {
    overwrite(
        &mut cmd.state.graphics.change_viewports().viewports,
        first as usize,
        viewports.iter().copied(),
    );
}

pub fn cmd_set_scissor(cmd: &mut CommandBuffer, first: u32, scissors: &[vk::Rect2D]) {
    overwrite(&mut cmd.state.graphics.change_viewports().scissors, first as usize, scissors.iter().copied());
}

pub fn cmd_set_viewport_with_count(cmd: &mut CommandBuffer, viewports: &[vk::Viewport]) {
    cmd.state.graphics.change_viewports().viewport_count = viewports.len().min(MAX_VIEWPORTS);
    cmd_set_viewport(cmd, 0, viewports);
}

/// A draw has as many scissors as viewports.
pub fn cmd_set_scissor_with_count(cmd: &mut CommandBuffer, scissors: &[vk::Rect2D]) {
    cmd_set_scissor(cmd, 0, scissors);
}

pub fn cmd_set_vertex_input_ext(
    cmd: &mut CommandBuffer,
    bindings: &[Valid<vk::VertexInputBindingDescription2EXT>],
    attributes: &[Valid<vk::VertexInputAttributeDescription2EXT>],
) {
    cmd.set().vertex_input.attributes.clear();
    for binding in bindings {
        let rate = translate::input_rate(binding.input_rate, binding.divisor);
        for a in attributes.iter().filter(|attribute| attribute.binding == binding.binding) {
            match vertex_attribute(a.location, a.binding, a.format, a.offset, rate) {
                Ok(attribute) => cmd.set().vertex_input.attributes.push(attribute),
                Err(error) => cmd.fail(error),
            }
        }
        if let Some(stride) = cmd.state.graphics.change_strides().get_mut(binding.binding as usize) {
            *stride = binding.stride;
        }
    }
}

pub fn cmd_set_rendering_attachment_locations(
    cmd: &mut CommandBuffer,
    info: &Valid<vk::RenderingAttachmentLocationInfo>,
) {
    let mut locations = Locations::default();
    for (out, &location) in locations.0.iter_mut().zip(info.color_attachment_locations()) {
        *out = u8::try_from(location).ok();
    }
    cmd.set().color.locations = locations;
}

/// Input attachments are read through their descriptors, so their indices decide nothing.
pub fn cmd_set_rendering_input_attachment_indices(
    _: &CommandBuffer,
    _: &Valid<vk::RenderingInputAttachmentIndexInfo>,
) {
}

/// Shaders read an attachment from its memory, which a barrier makes current whether or not this is set.
pub fn cmd_set_attachment_feedback_loop_enable_ext(_: &CommandBuffer, _: vk::ImageAspectFlags) {}

pub fn cmd_set_rasterization_stream_ext(cmd: &mut CommandBuffer, stream: u32) {
    let values = cmd.state.graphics.change_state();
    (values.draw.rasterization.stream, values.is_stream_set) = (stream, true);
}
