//! The commands that set dynamic state.

use rasterizer::{ColorTarget, Locations, MAX_VIEWPORTS, State, StencilFace};

use super::CommandBuffer;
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

pub fn cmd_set_primitive_topology(cmd: &mut CommandBuffer, topology: vk::PrimitiveTopology) {
    cmd.set().assembly.topology = translate::topology(topology);
}

pub fn cmd_set_primitive_restart_enable(cmd: &mut CommandBuffer, enable: bool) {
    cmd.set().assembly.primitive_restart = enable;
}

pub fn cmd_set_provoking_vertex_mode_ext(cmd: &mut CommandBuffer, mode: vk::ProvokingVertexModeEXT) {
    cmd.set().assembly.provoking_vertex = translate::provoking_vertex(mode);
}

pub fn cmd_set_patch_control_points_ext(cmd: &mut CommandBuffer, count: u32) {
    cmd.set().tessellation.patch_control_points = count;
}

pub fn cmd_set_tessellation_domain_origin_ext(cmd: &mut CommandBuffer, origin: vk::TessellationDomainOrigin) {
    cmd.set().tessellation.lower_left_origin = origin == vk::TessellationDomainOrigin::LOWER_LEFT;
}

pub fn cmd_set_rasterizer_discard_enable(cmd: &mut CommandBuffer, enable: bool) {
    cmd.set().rasterization.discard = enable;
}

pub fn cmd_set_rasterization_stream_ext(cmd: &mut CommandBuffer, stream: u32) {
    cmd.set().rasterization.stream = stream;
}

pub fn cmd_set_polygon_mode_ext(cmd: &mut CommandBuffer, mode: vk::PolygonMode) {
    cmd.set().rasterization.polygon_mode = translate::polygon_mode(mode);
}

pub fn cmd_set_front_face(cmd: &mut CommandBuffer, face: vk::FrontFace) {
    cmd.set().rasterization.front_is_clockwise = face == vk::FrontFace::CLOCKWISE;
}

pub fn cmd_set_depth_clamp_enable_ext(cmd: &mut CommandBuffer, enable: bool) {
    cmd.set().rasterization.depth_clamp = enable;
}

pub fn cmd_set_depth_clip_negative_one_to_one_ext(cmd: &mut CommandBuffer, enable: bool) {
    cmd.set().rasterization.negative_one_to_one = enable;
}

pub fn cmd_set_depth_bias_enable(cmd: &mut CommandBuffer, enable: bool) {
    cmd.set().rasterization.depth_bias_enable = enable;
}

pub fn cmd_set_depth_bias(cmd: &mut CommandBuffer, constant: f32, clamp: f32, slope: f32) {
    cmd.set().rasterization.depth_bias = translate::depth_bias([constant, clamp, slope], None);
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

pub fn cmd_set_line_width(cmd: &mut CommandBuffer, width: f32) {
    cmd.set().lines.width = width;
}

pub fn cmd_set_line_rasterization_mode_ext(cmd: &mut CommandBuffer, mode: vk::LineRasterizationMode) {
    cmd.set().lines.mode = translate::line_mode(mode);
}

pub fn cmd_set_line_stipple_enable_ext(cmd: &mut CommandBuffer, enable: bool) {
    cmd.set().lines.stipple_enable = enable;
}

pub fn cmd_set_rasterization_samples_ext(cmd: &mut CommandBuffer, samples: vk::SampleCountFlags) {
    cmd.set().multisample.samples = samples.as_raw();
}

pub fn cmd_set_sample_mask_ext(cmd: &mut CommandBuffer, _: vk::SampleCountFlags, mask: Option<&u32>) {
    cmd.set().multisample.sample_mask = mask.copied().unwrap_or(u32::MAX);
}

pub fn cmd_set_sample_locations_enable_ext(cmd: &mut CommandBuffer, enable: bool) {
    cmd.set().multisample.custom_locations = enable;
}

pub fn cmd_set_sample_locations_ext(cmd: &mut CommandBuffer, info: &Valid<vk::SampleLocationsInfoEXT>) {
    cmd.set().multisample.locations = translate::sample_locations(info.sample_locations());
}

pub fn cmd_set_alpha_to_coverage_enable_ext(cmd: &mut CommandBuffer, enable: bool) {
    cmd.set().multisample.alpha_to_coverage = enable;
}

pub fn cmd_set_alpha_to_one_enable_ext(cmd: &mut CommandBuffer, enable: bool) {
    cmd.set().multisample.alpha_to_one = enable;
}

pub fn cmd_set_depth_test_enable(cmd: &mut CommandBuffer, enable: bool) {
    cmd.set().depth_stencil.depth_test = enable;
}

pub fn cmd_set_depth_write_enable(cmd: &mut CommandBuffer, enable: bool) {
    cmd.set().depth_stencil.depth_write = enable;
}

pub fn cmd_set_depth_compare_op(cmd: &mut CommandBuffer, op: vk::CompareOp) {
    cmd.set().depth_stencil.depth_compare = translate::compare_op(op);
}

pub fn cmd_set_depth_bounds_test_enable(cmd: &mut CommandBuffer, enable: bool) {
    cmd.set().depth_stencil.depth_bounds_test = enable;
}

pub fn cmd_set_depth_bounds(cmd: &mut CommandBuffer, min: f32, max: f32) {
    cmd.set().depth_stencil.depth_bounds = [min, max];
}

pub fn cmd_set_stencil_test_enable(cmd: &mut CommandBuffer, enable: bool) {
    cmd.set().depth_stencil.stencil_test = enable;
}

pub fn cmd_set_logic_op_enable_ext(cmd: &mut CommandBuffer, enable: bool) {
    cmd.set().color.logic_op_enable = enable;
}

pub fn cmd_set_logic_op_ext(cmd: &mut CommandBuffer, op: vk::LogicOp) {
    cmd.set().color.logic_op = translate::logic_op(op);
}

pub fn cmd_set_blend_constants(cmd: &mut CommandBuffer, constants: [f32; 4]) {
    cmd.set().color.blend_constants = constants;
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
    let bound = cmd.state.graphics.change_viewports().viewports.iter_mut().skip(first as usize);
    bound.zip(viewports).for_each(|(out, viewport)| *out = *viewport);
}

pub fn cmd_set_scissor(cmd: &mut CommandBuffer, first: u32, scissors: &[vk::Rect2D]) {
    let bound = cmd.state.graphics.change_viewports().scissors.iter_mut().skip(first as usize);
    bound.zip(scissors).for_each(|(out, scissor)| *out = *scissor);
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
