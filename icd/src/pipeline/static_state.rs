//! Reads a graphics pipeline's fixed-function state.
//!
//! A pointer to state that the pipeline does not need may dangle, so each is followed only under the
//! conditions of the specification's "Graphics Pipelines" section.

use rasterizer::{DepthStencil, MAX_VERTEX_INPUTS, MAX_VIEWPORTS, VertexAttribute};
use vk::{DynamicState as Dynamic, GraphicsPipelineLibraryFlagsEXT as Part};

use super::state::{GraphicsState, NewerStates, Source, StaticState, overwrite};
use super::translate;
use crate::physical::required_format;
use crate::prelude::*;

type Info<'a> = Valid<vk::GraphicsPipelineCreateInfo<'a>>;

/// Reads the state of some parts. `discards` is whether a library has turned rasterization off for good.
pub fn read(info: &Info, parts: Part, discards: bool) -> Result<StaticState> {
    let dynamic = info.dynamic_state().map_or(&[][..], |state| state.dynamic_states());
    let mut reader =
        Reader { info, dynamic, state: GraphicsState::default(), sources: vec![Source::Pipeline] };
    let mut rasterizes = !discards;
    if parts.contains(Part::VERTEX_INPUT_INTERFACE) {
        reader.vertex_input()?;
    }
    if parts.contains(Part::PRE_RASTERIZATION_SHADERS) {
        rasterizes = reader.pre_rasterization();
    }
    if rasterizes && parts.contains(Part::FRAGMENT_SHADER) {
        reader.depth_stencil(parts);
    }
    if rasterizes && parts.intersects(Part::FRAGMENT_SHADER | Part::FRAGMENT_OUTPUT_INTERFACE) {
        reader.multisample();
    }
    if rasterizes && parts.contains(Part::FRAGMENT_OUTPUT_INTERFACE) {
        reader.color();
    }
    Ok(StaticState::new(reader.state, parts, dynamic, &reader.sources))
}

struct Reader<'a> {
    info: &'a Info<'a>,
    dynamic: &'a [Dynamic],
    state: GraphicsState,
    /// Those that it has followed.
    sources: Vec<Source>,
}

/// Checks the numbers of a vertex attribute, whichever way it was given.
pub fn vertex_attribute(
    location: u32,
    binding: u32,
    format: vk::Format,
    offset: u32,
    rate: rasterizer::InputRate,
) -> Result<VertexAttribute> {
    if location.max(binding) as usize >= MAX_VERTEX_INPUTS {
        return Err(invalid!(
            "vertex location {location} and binding {binding} must be below {MAX_VERTEX_INPUTS}"
        ));
    }
    Ok(VertexAttribute { location, binding, format: required_format(format)?, offset, rate })
}

impl Reader<'_> {
    fn is_static(&self, states: &[Dynamic]) -> bool {
        !states.iter().any(|state| self.dynamic.contains(state))
    }

    fn vertex_input(&mut self) -> Result {
        self.sources.push(Source::VertexInput);
        if let Some(assembly) = self.info.input_assembly_state() {
            self.state.draw.assembly.topology = translate::topology(assembly.topology);
            self.state.draw.assembly.primitive_restart = assembly.primitive_restart_enable != 0;
        }
        let input = self.is_static(&[Dynamic::VERTEX_INPUT_EXT]).then(|| self.info.vertex_input_state());
        let Some(input) = input.flatten() else { return Ok(()) };
        let divisors = input.next::<vk::PipelineVertexInputDivisorStateCreateInfo>();
        let divisors = divisors.map_or(&[][..], |divisors| divisors.vertex_binding_divisors());
        for binding in input.vertex_binding_descriptions() {
            let divisor = divisors.iter().find(|d| d.binding == binding.binding).map_or(1, |d| d.divisor);
            let rate = translate::input_rate(binding.input_rate, divisor);
            for a in input.vertex_attribute_descriptions().iter().filter(|a| a.binding == binding.binding) {
                self.state
                    .draw
                    .vertex_input
                    .attributes
                    .push(vertex_attribute(a.location, a.binding, a.format, a.offset, rate)?);
            }
            if let Some(stride) = self.state.strides.get_mut(binding.binding as usize) {
                *stride = binding.stride;
            }
        }
        Ok(())
    }

    /// Returns whether rasterization may be on.
    fn pre_rasterization(&mut self) -> bool {
        let tessellates =
            self.info.stages().iter().any(|stage| stage.stage == vk::ShaderStageFlags::TESSELLATION_CONTROL);
        if let Some(info) = tessellates.then(|| self.info.tessellation_state()).flatten() {
            self.sources.push(Source::Tessellation);
            let origin = info.next::<vk::PipelineTessellationDomainOriginStateCreateInfo>();
            self.state.draw.tessellation = rasterizer::Tessellation {
                patch_control_points: info.patch_control_points,
                lower_left_origin: origin
                    .is_some_and(|o| o.domain_origin == vk::TessellationDomainOrigin::LOWER_LEFT),
            };
        }
        if let Some(info) = self.info.rasterization_state() {
            self.sources.push(Source::Rasterization);
            self.rasterization(info);
            self.lines(info);
        }
        if let Some(info) = self.info.next::<vk::PipelineFragmentShadingRateStateCreateInfoKHR>() {
            self.state.draw.shading_rate = translate::shading_rate(info.fragment_size, info.combiner_ops);
        }
        let rasterizes =
            !self.state.draw.rasterization.discard || !self.is_static(&[Dynamic::RASTERIZER_DISCARD_ENABLE]);
        if let Some(info) = rasterizes.then(|| self.info.viewport_state()).flatten() {
            self.viewports(info);
        }
        rasterizes
    }

    fn rasterization(&mut self, info: &Valid<vk::PipelineRasterizationStateCreateInfo>) {
        let out = &mut self.state.draw.rasterization;
        out.discard = info.rasterizer_discard_enable != 0;
        out.polygon_mode = translate::polygon_mode(info.polygon_mode);
        (out.cull_front, out.cull_back) = translate::culled_faces(info.cull_mode);
        out.front_is_clockwise = info.front_face == vk::FrontFace::CLOCKWISE;
        out.depth_clamp = info.depth_clamp_enable != 0;
        out.depth_bias_enable = info.depth_bias_enable != 0;
        out.depth_bias = translate::depth_bias(
            [info.depth_bias_constant_factor, info.depth_bias_clamp, info.depth_bias_slope_factor],
            info.next(),
        );
        out.stream = info
            .next::<vk::PipelineRasterizationStateStreamCreateInfoEXT>()
            .map_or(0, |s| s.rasterization_stream);
        if let Some(conservative) = info.next::<vk::PipelineRasterizationConservativeStateCreateInfoEXT>() {
            out.conservative = translate::conservative_mode(conservative.conservative_rasterization_mode);
            out.extra_overestimation = conservative.extra_primitive_overestimation_size;
        }
        let clip = info.next::<vk::PipelineRasterizationDepthClipStateCreateInfoEXT>();
        self.state.depth_clip = clip.map(|clip| clip.depth_clip_enable != 0);
        if let Some(provoking) = info.next::<vk::PipelineRasterizationProvokingVertexStateCreateInfoEXT>() {
            self.state.draw.assembly.provoking_vertex =
                translate::provoking_vertex(provoking.provoking_vertex_mode);
        }
    }

    fn lines(&mut self, info: &Valid<vk::PipelineRasterizationStateCreateInfo>) {
        let out = &mut self.state.draw.lines;
        out.width = info.line_width;
        if let Some(lines) = info.next::<vk::PipelineRasterizationLineStateCreateInfo>() {
            out.mode = translate::line_mode(lines.line_rasterization_mode);
            out.stipple_enable = lines.stippled_line_enable != 0;
            (out.stipple_factor, out.stipple_pattern) =
                (lines.line_stipple_factor, lines.line_stipple_pattern);
        }
    }

    fn viewports(&mut self, info: &Valid<vk::PipelineViewportStateCreateInfo>) {
        self.sources.extend([Source::Viewports, Source::DepthRange]);
        self.state.viewport_count = MAX_VIEWPORTS.min(info.viewport_count as usize);
        if self.is_static(&[Dynamic::VIEWPORT, Dynamic::VIEWPORT_WITH_COUNT]) {
            overwrite(&mut self.state.viewports, 0, info.viewports().iter().copied());
        }
        if self.is_static(&[Dynamic::SCISSOR, Dynamic::SCISSOR_WITH_COUNT]) {
            overwrite(&mut self.state.scissors, 0, info.scissors().iter().copied());
        }
        if let Some(clamp) = info.next::<vk::PipelineViewportDepthClampControlCreateInfoEXT>()
            && self.is_static(&[Dynamic::DEPTH_CLAMP_RANGE_EXT])
        {
            self.state.draw.rasterization.depth_clamp_range =
                translate::depth_clamp_range(clamp.depth_clamp_mode, || clamp.depth_clamp_range());
        }
        let control = info.next::<vk::PipelineViewportDepthClipControlCreateInfoEXT>();
        self.state.draw.rasterization.negative_one_to_one =
            control.is_some_and(|c| c.negative_one_to_one != 0);
    }

    fn subpass(&self) -> Option<&crate::render_pass::Subpass> {
        self.info.render_pass().try_borrow()?.subpasses.get(self.info.subpass as usize)
    }

    fn depth_stencil(&mut self, parts: Part) {
        let used = match (self.subpass(), self.info.next::<vk::PipelineRenderingCreateInfo>()) {
            (Some(subpass), _) => subpass.depth_stencil.is_some(),
            // A library without the output interface does not know the formats.
            _ if !parts.contains(Part::FRAGMENT_OUTPUT_INTERFACE) => true,
            (None, Some(formats)) => {
                [formats.depth_attachment_format, formats.stencil_attachment_format]
                    != [vk::Format::UNDEFINED; 2]
            }
            (None, None) => false,
        };
        let Some(info) = used.then(|| self.info.depth_stencil_state()).flatten() else { return };
        self.sources.push(Source::DepthStencil);
        self.state.draw.depth_stencil = DepthStencil {
            depth_test: info.depth_test_enable != 0,
            depth_write: info.depth_write_enable != 0,
            depth_compare: translate::compare_op(info.depth_compare_op),
            depth_bounds_test: info.depth_bounds_test_enable != 0,
            depth_bounds: [info.min_depth_bounds, info.max_depth_bounds],
            stencil_test: info.stencil_test_enable != 0,
            front: translate::stencil_face(info.front),
            back: translate::stencil_face(info.back),
            // Both flags are about the order of reads.
            ordered_reads: !info.flags.is_empty(),
        };
    }

    fn multisample(&mut self) {
        let Some(info) = self.info.multisample_state() else { return };
        self.sources.push(Source::Multisample);
        let mask = self.is_static(&[Dynamic::SAMPLE_MASK_EXT]).then(|| info.sample_mask()).flatten();
        if let Some(custom) = info.next::<vk::PipelineSampleLocationsStateCreateInfoEXT>() {
            let enabled = custom.sample_locations_enable != 0;
            self.state.draw.multisample.custom_locations = enabled;
            let may_be_enabled = enabled || !self.is_static(&[Dynamic::SAMPLE_LOCATIONS_ENABLE_EXT]);
            if may_be_enabled && self.is_static(&[Dynamic::SAMPLE_LOCATIONS_EXT]) {
                self.state.draw.multisample.locations =
                    translate::sample_locations(custom.sample_locations_info().sample_locations());
            }
        }
        let out = &mut self.state.draw.multisample;
        out.samples = info.rasterization_samples.as_raw();
        out.sample_mask = mask.copied().unwrap_or(u32::MAX);
        out.min_sample_shading = (info.sample_shading_enable != 0).then_some(info.min_sample_shading);
        out.alpha_to_coverage = info.alpha_to_coverage_enable != 0;
        out.alpha_to_one = info.alpha_to_one_enable != 0;
    }

    fn color(&mut self) {
        let named = self.info.next::<vk::PipelineRenderingCreateInfo>().filter(|_| self.subpass().is_none());
        let formats = named.map_or(&[][..], |named| named.color_attachment_formats());
        let has_format = |index| formats.get(index).is_some_and(|&format| format != vk::Format::UNDEFINED);
        let has_subpass = self.subpass().is_some();
        let used = match self.subpass() {
            Some(subpass) => subpass.colors.iter().any(Option::is_some),
            None => (0..rasterizer::MAX_COLOR_ATTACHMENTS).any(has_format),
        };
        // The pass may have attachments that the pipeline does not know of.
        self.state.draw.color.targets.iter_mut().for_each(|target| target.write_mask = 0);
        let Some(info) = used.then(|| self.info.color_blend_state()).flatten() else { return };
        self.sources.push(Source::Color);
        let per_target = [
            Dynamic::COLOR_BLEND_ENABLE_EXT,
            Dynamic::COLOR_BLEND_EQUATION_EXT,
            Dynamic::COLOR_WRITE_MASK_EXT,
        ];
        let has_targets = per_target.iter().any(|&state| self.is_static(&[state]));
        let enables = self
            .is_static(&[Dynamic::COLOR_WRITE_ENABLE_EXT])
            .then(|| info.next::<vk::PipelineColorWriteCreateInfoEXT>());
        let out = &mut self.state.draw.color;
        out.logic_op_enable = info.logic_op_enable != 0;
        out.logic_op = translate::logic_op(info.logic_op);
        out.ordered_reads = info
            .flags
            .contains(vk::PipelineColorBlendStateCreateFlags::RASTERIZATION_ORDER_ATTACHMENT_ACCESS_EXT);
        out.blend_constants = info.blend_constants;
        if has_targets {
            let advanced =
                info.next::<vk::PipelineColorBlendAdvancedStateCreateInfoEXT>().map(|info| &**info);
            for (index, (out, state)) in out.targets.iter_mut().zip(info.attachments()).enumerate() {
                if has_subpass || has_format(index) {
                    *out = translate::color_target(state, advanced);
                }
            }
        }
        if let Some(enables) = enables.flatten() {
            out.targets
                .iter_mut()
                .zip(enables.color_write_enables())
                .for_each(|(out, &on)| out.write_enable = on != 0);
        }
    }
}
