//! Pipelines and draws with task and mesh shaders. Their GLSL gets `GL_EXT_mesh_shader`.

use ash::ext::mesh_shader;
use ash::vk::ShaderStageFlags as Stage;

use super::{Cmd, FULL_SCREEN, Gpu, Graphics, Pass};

pub fn with_mesh_extension(source: &str) -> String {
    format!("#extension GL_EXT_mesh_shader : require\n{source}")
}

impl Pass<'_> {
    pub fn meshes(&self, task: Option<&str>, mesh: &str, fragment: &str) -> Graphics<'_> {
        let graphics = self
            .graphics(FULL_SCREEN, with_mesh_extension(fragment))
            .with(|state| state.stages.retain(|present| present.stage != Stage::VERTEX))
            .stage(Stage::MESH_EXT, with_mesh_extension(mesh));
        task.into_iter()
            .fold(graphics, |graphics, task| graphics.stage(Stage::TASK_EXT, with_mesh_extension(task)))
    }
}

impl Gpu {
    pub fn mesh_commands(&self) -> mesh_shader::Device {
        self.extension(mesh_shader::Device::new)
    }
}

impl Cmd<'_> {
    pub fn draw_mesh_tasks(self, [x, y, z]: [u32; 3]) {
        raw!(self.gpu.mesh_commands().cmd_draw_mesh_tasks(*self, x, y, z));
    }
}
