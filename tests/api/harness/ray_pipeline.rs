//! Ray-tracing pipelines with their binding tables: `gpu.ray_groups(bindings).group(..).group(..).build()`.

use ash::khr::ray_tracing_pipeline::Device as Commands;
use ash::vk::{self, RayTracingShaderGroupTypeKHR as Type, ShaderStageFlags as Stage};

use super::{Binding, Cmd, Gpu, Pipeline};

const HANDLE_BYTES: usize = 32;
/// A handle, and eight words for the shader.
const STRIDE: usize = 64;

const EXTENSIONS: &str = "#extension GL_EXT_ray_tracing : require
#extension GL_EXT_ray_query : enable
#extension GL_EXT_ray_cull_mask : enable
#extension GL_EXT_ray_tracing_position_fetch : enable
";

#[derive(Clone)]
pub struct RayGroups<'g> {
    gpu: &'g Gpu,
    set: vk::DescriptorSet,
    pub stages: Vec<vk::PipelineShaderStageCreateInfo<'static>>,
    pub groups: Vec<vk::RayTracingShaderGroupCreateInfoKHR<'static>>,
    /// For each group, its table and its shader record.
    records: Vec<(usize, [u32; 8])>,
    pub libraries: Vec<RayPipeline>,
    /// For flags and the recursion depth, which is 1. The rest is added to it.
    pub info: vk::RayTracingPipelineCreateInfoKHR<'static>,
}

#[derive(Clone)]
pub struct RayPipeline {
    pub pipeline: Pipeline,
    records: Vec<(usize, [u32; 8])>,
    /// Of ray generation, miss, hit and callable groups, each in the order in which they were added.
    pub tables: [vk::StridedDeviceAddressRegionKHR; 4],
}

impl Gpu {
    pub fn ray_commands(&self) -> Commands {
        self.extension(Commands::new)
    }

    pub fn ray_groups(&self, bindings: &[Binding]) -> RayGroups<'_> {
        let (set, set_layout) = self.set(bindings);
        let info = vk::RayTracingPipelineCreateInfoKHR::default()
            .layout(self.pipeline_layout(&[set_layout]))
            .max_pipeline_ray_recursion_depth(1);
        let (stages, groups, records, libraries) = Default::default();
        RayGroups { gpu: self, set, stages, groups, records, libraries, info }
    }

    pub fn group_handles(&self, rays: &RayPipeline) -> Vec<u8> {
        let (raw, count) = (rays.pipeline.raw, rays.records.len());
        let commands = self.ray_commands();
        raw!(commands.get_ray_tracing_shader_group_handles(raw, 0, count as u32, count * HANDLE_BYTES))
            .unwrap()
    }
}

impl RayGroups<'_> {
    #[track_caller]
    pub fn general(self, stage: Stage, source: &str) -> Self {
        self.group(&[(stage, source)])
    }

    #[track_caller]
    pub fn group(mut self, shaders: &[(Stage, &str)]) -> Self {
        let unused = vk::SHADER_UNUSED_KHR;
        let mut group = vk::RayTracingShaderGroupCreateInfoKHR::default()
            .ty(Type::TRIANGLES_HIT_GROUP)
            .general_shader(unused)
            .closest_hit_shader(unused)
            .any_hit_shader(unused)
            .intersection_shader(unused);
        let mut table = 2;
        for &(stage, source) in shaders {
            let index = self.stages.len() as u32;
            self.stages.push(self.gpu.stage(stage, format!("{EXTENSIONS}{source}")));
            group = match stage {
                Stage::CLOSEST_HIT_KHR => group.closest_hit_shader(index),
                Stage::ANY_HIT_KHR => group.any_hit_shader(index),
                Stage::INTERSECTION_KHR => group.intersection_shader(index).ty(Type::PROCEDURAL_HIT_GROUP),
                _ => {
                    table = [Stage::RAYGEN_KHR, Stage::MISS_KHR]
                        .iter()
                        .position(|&own| own == stage)
                        .unwrap_or(3);
                    group.general_shader(index).ty(Type::GENERAL)
                }
            };
        }
        self.groups.push(group);
        self.records.push((table, [0; 8]));
        self
    }

    /// Another group with the last one's shaders.
    pub fn again(mut self) -> Self {
        self.groups.extend_from_within(self.groups.len() - 1..);
        self.records.extend_from_within(self.records.len() - 1..);
        self
    }

    /// The first words of the last group's shader record.
    pub fn record(mut self, words: &[u32]) -> Self {
        self.records.last_mut().unwrap().1[..words.len()].copy_from_slice(words);
        self
    }

    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    #[track_caller]
    pub fn build(&self) -> RayPipeline {
        let gpu = self.gpu;
        let libraries: Vec<_> = self.libraries.iter().map(|library| library.pipeline.raw).collect();
        let linked = vk::PipelineLibraryCreateInfoKHR::default().libraries(&libraries);
        let interface = vk::RayTracingPipelineInterfaceCreateInfoKHR::default()
            .max_pipeline_ray_payload_size(4096)
            .max_pipeline_ray_hit_attribute_size(32);
        let info = self
            .info
            .stages(&self.stages)
            .groups(&self.groups)
            .library_info(&linked)
            .library_interface(&interface);
        let created = raw!(gpu.ray_commands().create_ray_tracing_pipelines(
            Default::default(),
            gpu.cache,
            &[info],
            None
        ));
        let raw = gpu.own(Ok(created.unwrap()[0]), ash::Device::destroy_pipeline);
        let point = vk::PipelineBindPoint::RAY_TRACING_KHR;
        let pipeline = Pipeline { raw, point, layout: info.layout, set: Some(self.set), vertices: None };
        let records = self.records.iter().chain(self.libraries.iter().flat_map(|library| &library.records));
        let mut rays =
            RayPipeline { pipeline, records: records.copied().collect(), tables: Default::default() };

        let handles = gpu.group_handles(&rays);
        for (number, table) in rays.tables.iter_mut().enumerate() {
            let own = rays
                .records
                .iter()
                .zip(handles.chunks(HANDLE_BYTES))
                .filter(|(record, _)| record.0 == number);
            let bytes: Vec<u8> =
                own.flat_map(|(record, handle)| [handle, bytemuck::bytes_of(&record.1)].concat()).collect();
            if !bytes.is_empty() {
                let (device_address, size) = (gpu.buffer(&bytes).address(), bytes.len() as u64);
                *table = vk::StridedDeviceAddressRegionKHR { device_address, size, stride: STRIDE as u64 };
            }
        }
        rays
    }
}

impl Cmd<'_> {
    pub fn trace_rays(self, rays: &RayPipeline, [x, y, z]: [u32; 3]) {
        let [generation, miss, hit, callable] = &rays.tables;
        self.bind(&rays.pipeline);
        raw!(self.gpu.ray_commands().cmd_trace_rays(*self, generation, miss, hit, callable, x, y, z));
    }
}
