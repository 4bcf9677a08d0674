//! The demo's shaders, descriptors and pipelines.

use std::ffi::CStr;

use anyhow::{Result, anyhow};
use ash::vk::{self, DescriptorType};
use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

use super::gpu::{Gpu, Image, LAYOUT};

const SOURCE: &str = concat!(include_str!("geometry.wgsl"), include_str!("shading.wgsl"));

/// The attachments that a pipeline draws to.
pub struct Target {
    pub colour: &'static [vk::Format],
    pub depth: vk::Format,
    pub samples: vk::SampleCountFlags,
    pub size: vk::Extent2D,
}

/// The one shader module and the one descriptor set, which all pipelines share.
pub struct Shaders {
    module: vk::ShaderModule,
    pub layout: vk::PipelineLayout,
    pub set: vk::DescriptorSet,
}

impl Shaders {
    pub fn new(gpu: &Gpu, rock: Image, shadow: Image) -> Result<Self> {
        let linear =
            vk::SamplerCreateInfo::default().mag_filter(vk::Filter::LINEAR).min_filter(vk::Filter::LINEAR);
        let anisotropic = linear.anisotropy_enable(true).max_anisotropy(4.0);
        let anisotropic = anisotropic.mipmap_mode(vk::SamplerMipmapMode::LINEAR).max_lod(vk::LOD_CLAMP_NONE);
        let edge = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let comparing = linear.compare_enable(true).compare_op(vk::CompareOp::LESS_OR_EQUAL);
        let comparing = comparing.address_mode_u(edge).address_mode_v(edge);
        let image =
            |image: Image| vk::DescriptorImageInfo::default().image_view(image.view).image_layout(LAYOUT);
        // SAFETY: the create infos are complete, and naga has validated the shaders.
        unsafe {
            let sampler =
                |info| gpu.create_sampler(info, None).map(|s| vk::DescriptorImageInfo::default().sampler(s));
            let (set_layout, set) = descriptor_set(
                gpu,
                [
                    (DescriptorType::SAMPLED_IMAGE, image(rock)),
                    (DescriptorType::SAMPLER, sampler(&anisotropic)?),
                    (DescriptorType::SAMPLED_IMAGE, image(shadow)),
                    (DescriptorType::SAMPLER, sampler(&comparing)?),
                ],
            )?;
            let layout = gpu.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default().set_layouts(&[set_layout]),
                None,
            )?;
            let module =
                gpu.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&compile()?), None)?;
            Ok(Self { module, layout, set })
        }
    }

    /// A pipeline from the entry points of its vertex stage and, if there are two, its fragment stage.
    pub fn pipeline(&self, gpu: &Gpu, target: &Target, entry_points: &[&CStr]) -> Result<vk::Pipeline> {
        let stage = |(name, stage): (&&'_ CStr, _)| vk::PipelineShaderStageCreateInfo {
            p_name: name.as_ptr(),
            stage,
            module: self.module,
            ..Default::default()
        };
        let kinds = [vk::ShaderStageFlags::VERTEX, vk::ShaderStageFlags::FRAGMENT];
        let stages: Vec<_> = entry_points.iter().zip(kinds).map(stage).collect();
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let vk::Extent2D { width, height } = target.size;
        let viewports = [vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0)];
        let scissors = [target.size.into()];
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(vk::CullModeFlags::BACK)
            .line_width(1.0);
        let multisample =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(target.samples);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::LESS_OR_EQUAL);
        let opaque =
            [vk::PipelineColorBlendAttachmentState::default()
                .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend =
            vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque[..target.colour.len()]);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(target.colour)
            .depth_attachment_format(target.depth);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(self.layout)
            .push_next(&mut formats);
        // SAFETY: the state is complete, and the layout has every binding of the shaders.
        let created = unsafe { gpu.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
        Ok(created.map_err(|(_, error)| anyhow!("cannot create the pipeline {entry_points:?}: {error}"))?[0])
    }
}

fn descriptor_set(
    gpu: &Gpu,
    contents: [(DescriptorType, vk::DescriptorImageInfo); 4],
) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
    let binding =
        vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(vk::ShaderStageFlags::ALL);
    let bindings: Vec<_> =
        (0..).zip(contents).map(|(n, (kind, _))| binding.binding(n).descriptor_type(kind)).collect();
    let sizes = contents.map(|(ty, _)| vk::DescriptorPoolSize { ty, descriptor_count: 1 });
    // SAFETY: the layout, the pool and the writes are all made from one list.
    unsafe {
        let layout = gpu.create_descriptor_set_layout(
            &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
            None,
        )?;
        let pool = gpu.create_descriptor_pool(
            &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
            None,
        )?;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
        let set = gpu.allocate_descriptor_sets(&info.set_layouts(&[layout]))?[0];
        for (n, (kind, info)) in (0..).zip(contents) {
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(n).descriptor_type(kind);
            gpu.update_descriptor_sets(&[write.image_info(&[info])], &[]);
        }
        Ok((layout, set))
    }
}

fn compile() -> Result<Vec<u32>> {
    let module =
        naga::front::wgsl::parse_str(SOURCE).map_err(|error| anyhow!(error.emit_to_string(SOURCE)))?;
    let validated = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
    let info = validated.map_err(|error| anyhow!(error.emit_to_string(SOURCE)))?;
    Ok(spv::write_vec(
        &module,
        &info,
        &spv::Options { force_loop_bounding: false, ..Default::default() },
        None,
    )?)
}
