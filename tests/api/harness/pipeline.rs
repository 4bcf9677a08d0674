//! Compute and graphics pipelines.

use ash::prelude::VkResult;
use ash::vk::{self, ShaderStageFlags as Stage};
use bytemuck::Pod;

use super::{Binding, COLOURED, Gpu, Pass, RGBA32F, Source, VERTEX_COLOUR, Vertex};

/// A pipeline, with the descriptor set and vertex buffer that [`super::Cmd::bind`] binds along with it.
pub const SUBGROUP_SIZES: [usize; 5] = [4, 8, 16, 32, 64];

#[derive(Clone, Copy)]
pub struct Pipeline {
    pub raw: vk::Pipeline,
    pub point: vk::PipelineBindPoint,
    pub layout: vk::PipelineLayout,
    pub set: Option<vk::DescriptorSet>,
    pub vertices: Option<vk::Buffer>,
}

impl Gpu {
    /// Compiles a compute shader, runs it on `groups` workgroups, and waits.
    #[track_caller]
    pub fn dispatch(&self, source: impl Source, bindings: &[Binding], groups: [u32; 3]) {
        let pipeline = self.compute(source, bindings);
        self.run(|cmd| cmd.bind(&pipeline).dispatch(groups));
    }

    /// Runs one workgroup in subgroups of a size, which are full if the shader is in SPIR-V 1.6.
    #[track_caller]
    pub fn dispatch_in_subgroups(&self, size: usize, source: impl Source, bindings: &[Binding]) {
        let mut required = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default()
            .required_subgroup_size(size as u32);
        let stage = self.stage(Stage::COMPUTE, source).push_next(&mut required);
        let pipeline = self.try_compute(stage, bindings).unwrap();
        self.run(|cmd| cmd.bind(&pipeline).dispatch([1; 3]));
    }

    #[track_caller]
    pub fn compute(&self, source: impl Source, bindings: &[Binding]) -> Pipeline {
        self.try_compute(self.stage(Stage::COMPUTE, source), bindings).unwrap()
    }

    pub fn try_compute(
        &self,
        stage: vk::PipelineShaderStageCreateInfo,
        bindings: &[Binding],
    ) -> VkResult<Pipeline> {
        let (set, set_layout) = self.set(bindings);
        let layout = self.pipeline_layout(&[set_layout]);
        let pipeline =
            self.create_compute(vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout))?;
        Ok(Pipeline { set: Some(set), ..pipeline })
    }

    /// A compute pipeline whose descriptors the test binds itself.
    #[track_caller]
    pub fn compute_with_sets(&self, source: impl Source, sets: &[vk::DescriptorSetLayout]) -> Pipeline {
        let info = vk::ComputePipelineCreateInfo::default().stage(self.stage(Stage::COMPUTE, source));
        self.create_compute(info.layout(self.pipeline_layout(sets))).unwrap()
    }

    pub fn create_compute(&self, info: vk::ComputePipelineCreateInfo) -> VkResult<Pipeline> {
        let created = raw!(self.create_compute_pipelines(self.cache, &[info], None));
        let raw = self.own(Ok(created.map_err(|(_, error)| error)?[0]), ash::Device::destroy_pipeline);
        Ok(Pipeline {
            raw,
            point: vk::PipelineBindPoint::COMPUTE,
            layout: info.layout,
            set: None,
            vertices: None,
        })
    }
}

/// The state of a graphics pipeline: filled triangle lists over the whole pass, with every test off. Change
/// it through [`Graphics::with`]; to chain a structure, set a `p_next` to one that outlives the build.
#[derive(Clone)]
pub struct Graphics<'p> {
    pass: &'p Pass<'p>,
    pub stages: Vec<vk::PipelineShaderStageCreateInfo<'p>>,
    pub vertex_bindings: Vec<vk::VertexInputBindingDescription>,
    pub attributes: Vec<vk::VertexInputAttributeDescription>,
    pub vertex_input: vk::PipelineVertexInputStateCreateInfo<'p>,
    pub assembly: vk::PipelineInputAssemblyStateCreateInfo<'p>,
    pub tessellation: vk::PipelineTessellationStateCreateInfo<'p>,
    pub viewports: Vec<vk::Viewport>,
    pub scissors: Vec<vk::Rect2D>,
    pub viewport: vk::PipelineViewportStateCreateInfo<'p>,
    pub raster: vk::PipelineRasterizationStateCreateInfo<'p>,
    pub multisample: vk::PipelineMultisampleStateCreateInfo<'p>,
    pub depth_stencil: vk::PipelineDepthStencilStateCreateInfo<'p>,
    pub blends: Vec<vk::PipelineColorBlendAttachmentState>,
    pub blend: vk::PipelineColorBlendStateCreateInfo<'p>,
    pub dynamic: Vec<vk::DynamicState>,
    /// For flags, a render pass object or a chain. The states above are added to it.
    pub info: vk::GraphicsPipelineCreateInfo<'p>,
    pub set: Option<vk::DescriptorSet>,
    pub vertices: Option<vk::Buffer>,
}

impl Pass<'_> {
    pub fn graphics(&self, vertex: impl Source, fragment: impl Source) -> Graphics<'_> {
        let vk::Extent2D { width, height } = self.area.extent;
        let write_all =
            vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
        Graphics {
            pass: self,
            stages: vec![self.gpu.stage(Stage::VERTEX, vertex), self.gpu.stage(Stage::FRAGMENT, fragment)],
            vertex_bindings: Vec::new(),
            attributes: Vec::new(),
            vertex_input: Default::default(),
            assembly: vk::PipelineInputAssemblyStateCreateInfo::default()
                .topology(vk::PrimitiveTopology::TRIANGLE_LIST),
            tessellation: Default::default(),
            viewports: vec![vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0)],
            scissors: vec![self.area],
            viewport: Default::default(),
            raster: vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0),
            multisample: vk::PipelineMultisampleStateCreateInfo::default()
                .rasterization_samples(self.samples),
            depth_stencil: Default::default(),
            blends: vec![write_all; self.colours.len()],
            blend: Default::default(),
            dynamic: Vec::new(),
            info: vk::GraphicsPipelineCreateInfo::default().layout(self.gpu.pipeline_layout(&[])),
            set: None,
            vertices: None,
        }
    }

    /// A pipeline that draws these vertices with their colours.
    pub fn coloured(&self, vertices: &[Vertex]) -> Graphics<'_> {
        self.graphics(COLOURED, VERTEX_COLOUR).vertices(vertices, &[(RGBA32F, 0), (RGBA32F, 16)])
    }
}

impl Graphics<'_> {
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// Adds a stage, or replaces it.
    pub fn stage(mut self, stage: Stage, source: impl Source) -> Self {
        self.stages.retain(|present| present.stage != stage);
        self.stages.push(self.pass.gpu.stage(stage, source));
        self
    }

    pub fn bindings(mut self, bindings: &[Binding]) -> Self {
        let (set, set_layout) = self.pass.gpu.set(bindings);
        (self.set, self.info.layout) = (Some(set), self.pass.gpu.pipeline_layout(&[set_layout]));
        self
    }

    /// One vertex for each `T`, with the attributes' formats and offsets in the order of their locations.
    pub fn vertices<T: Pod>(mut self, vertices: &[T], attributes: &[(vk::Format, u32)]) -> Self {
        self.vertices = Some(self.pass.gpu.buffer(vertices).raw);
        self.vertex_bindings =
            vec![vk::VertexInputBindingDescription::default().stride(size_of::<T>() as u32)];
        let describe = |(location, &(format, offset))| vk::VertexInputAttributeDescription {
            location,
            binding: 0,
            format,
            offset,
        };
        self.attributes = (0..).zip(attributes).map(describe).collect();
        self
    }

    pub fn topology(self, topology: vk::PrimitiveTopology) -> Self {
        self.with(|state| state.assembly.topology = topology)
    }

    /// Tests and writes depth.
    pub fn depth_test(mut self, compare: vk::CompareOp) -> Self {
        self.depth_stencil =
            self.depth_stencil.depth_test_enable(true).depth_write_enable(true).depth_compare_op(compare);
        self
    }

    /// Blends colour and alpha alike, on every attachment.
    pub fn blending(
        mut self,
        source: vk::BlendFactor,
        op: vk::BlendOp,
        destination: vk::BlendFactor,
    ) -> Self {
        for blend in &mut self.blends {
            *blend = blend.blend_enable(true).color_blend_op(op).alpha_blend_op(op);
            *blend = blend.src_color_blend_factor(source).dst_color_blend_factor(destination);
            *blend = blend.src_alpha_blend_factor(source).dst_alpha_blend_factor(destination);
        }
        self
    }

    #[track_caller]
    pub fn build(&self) -> Pipeline {
        self.try_build().unwrap()
    }

    pub fn try_build(&self) -> VkResult<Pipeline> {
        let Pass { gpu, view_mask, depth_format, stencil_format, .. } = *self.pass;
        let vertex_input = self.vertex_input.vertex_binding_descriptions(&self.vertex_bindings);
        let vertex_input = vertex_input.vertex_attribute_descriptions(&self.attributes);
        let viewport = self.viewport.viewports(&self.viewports).scissors(&self.scissors);
        let blend = self.blend.attachments(&self.blends);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&self.dynamic);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .view_mask(view_mask)
            .color_attachment_formats(&self.pass.colour_formats)
            .depth_attachment_format(depth_format)
            .stencil_attachment_format(stencil_format);
        let mut info = self
            .info
            .stages(&self.stages)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&self.assembly)
            .viewport_state(&viewport)
            .multisample_state(&self.multisample)
            .depth_stencil_state(&self.depth_stencil)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .push_next(&mut rendering);
        // A structure whose one needed field is zero is left out.
        if self.tessellation.patch_control_points != 0 {
            info = info.tessellation_state(&self.tessellation);
        }
        if self.raster.line_width != 0.0 {
            info = info.rasterization_state(&self.raster);
        }
        let created = raw!(gpu.create_graphics_pipelines(gpu.cache, &[info], None));
        let raw = gpu.own(Ok(created.map_err(|(_, error)| error)?[0]), ash::Device::destroy_pipeline);
        let point = vk::PipelineBindPoint::GRAPHICS;
        Ok(Pipeline { raw, point, layout: info.layout, set: self.set, vertices: self.vertices })
    }
}
