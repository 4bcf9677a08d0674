//! Shaders from GLSL source, and the few that many tests share.

use std::path::Path;
use std::{env, fs};

use ash::vk::{self, ShaderStageFlags as Stage};

use super::Gpu;

/// One triangle over the whole viewport at depth 0.5. `uv` runs from 0 to 1 across the viewport.
pub const FULL_SCREEN: &str = "
    layout(location = 0) out vec2 uv;
    void main() {
        uv = vec2(gl_VertexIndex & 2, gl_VertexIndex << 1 & 2);
        gl_Position = vec4(uv * 2 - 1, 0.5, 1);
    }";

/// A clip-space position and a colour, as [`COLOURED`] takes them.
pub type Vertex = [[f32; 4]; 2];

pub const COLOURED: &str = "
    layout(location = 0) in vec4 position;
    layout(location = 1) in vec4 colour;
    layout(location = 0) out vec4 varying_colour;
    void main() { gl_Position = position; gl_PointSize = 1; varying_colour = colour; }";

pub const VERTEX_COLOUR: &str = "
    layout(location = 0) in vec4 varying_colour;
    layout(location = 0) out vec4 colour;
    void main() { colour = varying_colour; }";

pub const PUSHED_COLOUR: &str = "
    layout(push_constant) uniform Constants { vec4 pushed; };
    layout(location = 0) out vec4 colour;
    void main() { colour = pushed; }";

const PRELUDE: &str = "#version 460
#extension GL_EXT_buffer_reference : enable
#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_EXT_samplerless_texture_functions : enable
#extension GL_EXT_scalar_block_layout : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
#extension GL_KHR_shader_subgroup_arithmetic : enable
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_KHR_shader_subgroup_clustered : enable
#extension GL_KHR_shader_subgroup_quad : enable
#extension GL_KHR_shader_subgroup_shuffle : enable
#extension GL_KHR_shader_subgroup_shuffle_relative : enable
#extension GL_KHR_shader_subgroup_vote : enable
#line 1
";

/// Compiles to SPIR-V 1.5. Source with no `#version` line gets one, and the common extensions.
#[track_caller]
pub fn glsl(stage: Stage, source: &str) -> Vec<u32> {
    glsl_for(5, stage, source)
}

/// Compiles to SPIR-V 1.`minor`. The directory `SCORIA_TEST_SPIRV`, if there is one, keeps the results.
#[track_caller]
pub fn glsl_for(minor: usize, stage: Stage, source: &str) -> Vec<u32> {
    let prelude = if source.trim_start().starts_with("#version") { "" } else { PRELUDE };
    let text = format!("{prelude}{}", source.trim_start());
    let Some(directory) = env::var_os("SCORIA_TEST_SPIRV") else { return compile(minor, stage, &text) };
    let name = xxhash_rust::xxh3::xxh3_128(format!("{minor} {stage:?} {text}").as_bytes());
    let file = Path::new(&directory).join(format!("{name:032x}.spv"));
    if !file.exists() {
        let draft = tempfile::NamedTempFile::new_in(&directory).unwrap();
        fs::write(&draft, bytemuck::cast_slice(&compile(minor, stage, &text))).unwrap();
        draft.persist(&file).unwrap();
    }
    bytemuck::pod_collect_to_vec(&fs::read(file).unwrap())
}

#[cfg(prebuilt)]
fn compile(_: usize, _: Stage, text: &str) -> Vec<u32> {
    panic!("this build has no GLSL compiler, and SCORIA_TEST_SPIRV lacks this shader:\n{text}")
}

#[cfg(not(prebuilt))]
#[track_caller]
fn compile(minor: usize, stage: Stage, text: &str) -> Vec<u32> {
    use glslang::{
        Compiler, CompilerOptions, ShaderInput, ShaderSource, ShaderStage, SpirvVersion::*, Target,
    };

    let stage = match stage {
        Stage::VERTEX => ShaderStage::Vertex,
        Stage::TESSELLATION_CONTROL => ShaderStage::TesselationControl,
        Stage::TESSELLATION_EVALUATION => ShaderStage::TesselationEvaluation,
        Stage::GEOMETRY => ShaderStage::Geometry,
        Stage::TASK_EXT => ShaderStage::Task,
        Stage::MESH_EXT => ShaderStage::Mesh,
        Stage::FRAGMENT => ShaderStage::Fragment,
        Stage::COMPUTE => ShaderStage::Compute,
        Stage::RAYGEN_KHR => ShaderStage::RayGeneration,
        Stage::INTERSECTION_KHR => ShaderStage::Intersect,
        Stage::ANY_HIT_KHR => ShaderStage::AnyHit,
        Stage::CLOSEST_HIT_KHR => ShaderStage::ClosestHit,
        Stage::MISS_KHR => ShaderStage::Miss,
        Stage::CALLABLE_KHR => ShaderStage::Callable,
        other => panic!("{other:?} is not one stage"),
    };
    let spirv_version = [SPIRV1_0, SPIRV1_1, SPIRV1_2, SPIRV1_3, SPIRV1_4, SPIRV1_5, SPIRV1_6][minor];
    let target = Target::Vulkan { version: glslang::VulkanVersion::Vulkan1_3, spirv_version };
    let (source, options) = (ShaderSource::from(text), CompilerOptions { target, ..Default::default() });
    let compiled = ShaderInput::new(&source, stage, &options, None::<&[(&str, Option<&str>)]>, None)
        .and_then(|input| Compiler::acquire().unwrap().create_shader(input)?.compile());
    match compiled {
        Ok(words) => words,
        Err(error) => panic!("{error}\n{text}"),
    }
}

/// GLSL text or SPIR-V words.
pub trait Source {
    fn words(&self, stage: Stage) -> Vec<u32>;
}

impl Source for str {
    fn words(&self, stage: Stage) -> Vec<u32> {
        glsl(stage, self)
    }
}

impl Source for String {
    fn words(&self, stage: Stage) -> Vec<u32> {
        glsl(stage, self)
    }
}

impl Source for Vec<u32> {
    fn words(&self, _: Stage) -> Vec<u32> {
        self.clone()
    }
}

impl<T: Source + ?Sized> Source for &T {
    fn words(&self, stage: Stage) -> Vec<u32> {
        T::words(self, stage)
    }
}

impl Gpu {
    /// A shader stage whose entry point is `main`.
    pub fn stage(&self, stage: Stage, source: impl Source) -> vk::PipelineShaderStageCreateInfo<'static> {
        let words = source.words(stage);
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        let module =
            self.own(raw!(self.create_shader_module(&info, None)), ash::Device::destroy_shader_module);
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main")
    }
}
