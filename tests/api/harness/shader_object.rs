//! Shader objects, and the commands that give them the state of a pipeline.

use std::cell::RefCell;
use std::ops::Deref;

use ash::vk::{self, ShaderStageFlags as Stage};
use ash::{ext, khr};

use super::{Cmd, Gpu, Graphics, Source};

#[derive(Clone, Copy)]
pub struct Shader {
    pub stage: Stage,
    pub raw: vk::ShaderEXT,
}

/// The commands of `VK_EXT_shader_object`. It owns the shaders that it makes.
pub struct ShaderObjects<'g> {
    gpu: &'g Gpu,
    api: ext::shader_object::Device,
    made: RefCell<Vec<vk::ShaderEXT>>,
    /// Those of [`Gpu::pipeline_layout`].
    constants: [vk::PushConstantRange; 1],
}

impl Gpu {
    pub fn shader_objects(&self) -> ShaderObjects<'_> {
        let size = self.limits().max_push_constants_size;
        ShaderObjects {
            gpu: self,
            api: self.extension(ext::shader_object::Device::new),
            made: RefCell::default(),
            constants: [vk::PushConstantRange::default().stage_flags(Stage::ALL).size(size)],
        }
    }
}

impl ShaderObjects<'_> {
    /// An unlinked shader from SPIR-V, which any stage may follow.
    pub fn info<'a>(&'a self, stage: Stage, words: &'a [u32]) -> vk::ShaderCreateInfoEXT<'a> {
        let next = match stage {
            Stage::VERTEX => Stage::TESSELLATION_CONTROL | Stage::GEOMETRY | Stage::FRAGMENT,
            Stage::TESSELLATION_CONTROL => Stage::TESSELLATION_EVALUATION,
            Stage::TESSELLATION_EVALUATION => Stage::GEOMETRY | Stage::FRAGMENT,
            Stage::GEOMETRY | Stage::MESH_EXT => Stage::FRAGMENT,
            Stage::TASK_EXT => Stage::MESH_EXT,
            _ => Stage::empty(),
        };
        vk::ShaderCreateInfoEXT::default()
            .stage(stage)
            .next_stage(next)
            .code_type(vk::ShaderCodeTypeEXT::SPIRV)
            .code(bytemuck::cast_slice(words))
            .name(c"main")
            .push_constant_ranges(&self.constants)
    }

    pub fn try_create(&self, infos: &[vk::ShaderCreateInfoEXT]) -> (Vec<Shader>, vk::Result) {
        let (handles, result) = match raw!(self.api.create_shaders(infos, None)) {
            Ok(handles) => (handles, vk::Result::SUCCESS),
            Err(failure) => failure,
        };
        self.made.borrow_mut().extend(&handles);
        (infos.iter().zip(handles).map(|(info, raw)| Shader { stage: info.stage, raw }).collect(), result)
    }

    #[track_caller]
    pub fn create(&self, info: vk::ShaderCreateInfoEXT) -> Shader {
        let (shaders, result) = self.try_create(&[info]);
        assert_eq!(result, vk::Result::SUCCESS);
        shaders[0]
    }

    #[track_caller]
    pub fn shader(&self, stage: Stage, source: impl Source, sets: &[vk::DescriptorSetLayout]) -> Shader {
        self.create(self.info(stage, &source.words(stage)).set_layouts(sets))
    }

    pub fn destroy(&self, shader: Shader) {
        self.made.borrow_mut().retain(|&made| made != shader.raw);
        raw!(self.api.destroy_shader(shader.raw, None));
    }

    pub fn bind(&self, cmd: Cmd, shaders: &[Shader]) {
        shaders
            .iter()
            .for_each(|shader| raw!(self.api.cmd_bind_shaders(*cmd, &[shader.stage], &[shader.raw])));
    }

    /// Unbinds every graphics stage, and sets all that a draw needs as `state` has it.
    pub fn start(&self, cmd: Cmd, state: &Graphics) {
        let offers = |name| self.gpu.instance.offers(name);
        let mut stages: Vec<_> = (0..5).map(|bit| Stage::from_raw(1 << bit)).collect();
        if offers(ext::mesh_shader::NAME) {
            stages.extend([Stage::TASK_EXT, Stage::MESH_EXT]);
        }
        let unbind = self.api.fp().cmd_bind_shaders_ext;
        raw!(unbind(*cmd, stages.len() as u32, stages.as_ptr(), std::ptr::null()));
        self.set_geometry(cmd, state);
        self.set_rasterization(*cmd, state);
        self.set_fragment_operations(*cmd, state);
        if offers(ext::conservative_rasterization::NAME) {
            raw!(self.api.cmd_set_conservative_rasterization_mode(*cmd, Default::default()));
        }
        if offers(khr::fragment_shading_rate::NAME) {
            let api = self.gpu.extension(khr::fragment_shading_rate::Device::new);
            let (size, keep) = (vk::Extent2D { width: 1, height: 1 }, [Default::default(); 2]);
            raw!((api.fp().cmd_set_fragment_shading_rate_khr)(*cmd, &size, &keep));
        }
    }

    fn set_geometry(&self, cmd: Cmd, state: &Graphics) {
        let binding = |binding: &vk::VertexInputBindingDescription| {
            vk::VertexInputBindingDescription2EXT::default()
                .binding(binding.binding)
                .stride(binding.stride)
                .input_rate(binding.input_rate)
                .divisor(1)
        };
        let attribute = |attribute: &vk::VertexInputAttributeDescription| {
            vk::VertexInputAttributeDescription2EXT::default()
                .location(attribute.location)
                .binding(attribute.binding)
                .format(attribute.format)
                .offset(attribute.offset)
        };
        let bindings: Vec<_> = state.vertex_bindings.iter().map(binding).collect();
        let attributes: Vec<_> = state.attributes.iter().map(attribute).collect();
        raw!({
            self.api.cmd_set_vertex_input(*cmd, &bindings, &attributes);
            if let Some(vertices) = state.vertices {
                self.gpu.cmd_bind_vertex_buffers(*cmd, 0, &[vertices], &[0]);
            }
            self.api.cmd_set_primitive_topology(*cmd, state.assembly.topology);
            self.api.cmd_set_primitive_restart_enable(*cmd, state.assembly.primitive_restart_enable != 0);
            self.api.cmd_set_patch_control_points(*cmd, state.tessellation.patch_control_points.max(1));
            self.api.cmd_set_tessellation_domain_origin(*cmd, vk::TessellationDomainOrigin::UPPER_LEFT);
            self.api.cmd_set_provoking_vertex_mode(*cmd, vk::ProvokingVertexModeEXT::FIRST_VERTEX);
            self.api.cmd_set_viewport_with_count(*cmd, &state.viewports);
            self.api.cmd_set_scissor_with_count(*cmd, &state.scissors);
        });
    }

    fn set_rasterization(&self, cmd: vk::CommandBuffer, Graphics { raster, multisample, .. }: &Graphics) {
        type SetClampRange = unsafe extern "system" fn(vk::CommandBuffer, i32, *const [f32; 2]);
        // This command is newer than ash.
        let name = c"vkCmdSetDepthClampRangeEXT".as_ptr();
        raw!({
            if let Some(set) = self.gpu.instance.get_device_proc_addr(self.gpu.handle(), name) {
                std::mem::transmute::<unsafe extern "system" fn(), SetClampRange>(set)(
                    cmd,
                    0,
                    std::ptr::null(),
                );
            }
            self.api.cmd_set_rasterizer_discard_enable(cmd, raster.rasterizer_discard_enable != 0);
            self.api.cmd_set_polygon_mode(cmd, raster.polygon_mode);
            self.api.cmd_set_cull_mode(cmd, raster.cull_mode);
            self.api.cmd_set_front_face(cmd, raster.front_face);
            self.api.cmd_set_depth_bias_enable(cmd, false);
            self.api.cmd_set_depth_clamp_enable(cmd, raster.depth_clamp_enable != 0);
            self.api.cmd_set_depth_clip_enable(cmd, raster.depth_clamp_enable == 0);
            self.api.cmd_set_depth_clip_negative_one_to_one(cmd, false);
            self.gpu.cmd_set_line_width(cmd, raster.line_width);
            self.api.cmd_set_line_rasterization_mode(cmd, Default::default());
            self.api.cmd_set_line_stipple_enable(cmd, false);
            self.api.cmd_set_rasterization_samples(cmd, multisample.rasterization_samples);
            self.api.cmd_set_sample_mask(cmd, multisample.rasterization_samples, &[u32::MAX]);
            self.api.cmd_set_sample_locations_enable(cmd, false);
            self.api.cmd_set_alpha_to_coverage_enable(cmd, multisample.alpha_to_coverage_enable != 0);
            self.api.cmd_set_alpha_to_one_enable(cmd, multisample.alpha_to_one_enable != 0);
        });
    }

    fn set_fragment_operations(
        &self,
        cmd: vk::CommandBuffer,
        Graphics { depth_stencil, blends, .. }: &Graphics,
    ) {
        let writes = self.gpu.extension(ext::color_write_enable::Device::new);
        raw!({
            self.api.cmd_set_depth_test_enable(cmd, depth_stencil.depth_test_enable != 0);
            self.api.cmd_set_depth_write_enable(cmd, depth_stencil.depth_write_enable != 0);
            self.api.cmd_set_depth_compare_op(cmd, depth_stencil.depth_compare_op);
            self.api.cmd_set_depth_bounds_test_enable(cmd, false);
            self.api.cmd_set_stencil_test_enable(cmd, false);
            self.api.cmd_set_logic_op_enable(cmd, false);
            (writes.fp().cmd_set_color_write_enable_ext)(cmd, 8, [vk::TRUE; 8].as_ptr());
        });
        for (index, blend) in (0..).zip(blends) {
            let equation = vk::ColorBlendEquationEXT {
                src_color_blend_factor: blend.src_color_blend_factor,
                dst_color_blend_factor: blend.dst_color_blend_factor,
                color_blend_op: blend.color_blend_op,
                src_alpha_blend_factor: blend.src_alpha_blend_factor,
                dst_alpha_blend_factor: blend.dst_alpha_blend_factor,
                alpha_blend_op: blend.alpha_blend_op,
            };
            raw!({
                self.api.cmd_set_color_blend_enable(cmd, index, &[blend.blend_enable]);
                self.api.cmd_set_color_blend_equation(cmd, index, &[equation]);
                self.api.cmd_set_color_write_mask(cmd, index, &[blend.color_write_mask]);
            });
        }
    }
}

impl Deref for ShaderObjects<'_> {
    type Target = ext::shader_object::Device;

    fn deref(&self) -> &Self::Target {
        &self.api
    }
}

impl Drop for ShaderObjects<'_> {
    fn drop(&mut self) {
        self.made.take().into_iter().for_each(|shader| raw!(self.api.destroy_shader(shader, None)));
    }
}
