//! Binding shader objects. The graphics stages are bound one by one, so only a draw tells that a set is whole.

use super::CommandBuffer;
use crate::pipeline::{PipelineKind, ShaderSet};
use crate::prelude::*;

#[derive(Clone, Default)]
pub struct BoundShaders {
    pub set: ShaderSet,
    /// The graphics pipeline that is bound is not yet theirs.
    has_changed: bool,
}

impl CommandBuffer {
    /// Binds the pipeline of the shader objects, if any have been bound since the last draw.
    #[inline]
    pub(super) fn bind_shaders(&mut self) {
        if self.state.shaders.has_changed {
            self.bind_changed_shaders();
        }
    }

    fn bind_changed_shaders(&mut self) {
        self.state.shaders.has_changed = false;
        match self.state.shaders.set.pipeline() {
            Ok(pipeline) => {
                if let PipelineKind::Graphics(graphics) = &pipeline.kind {
                    self.state.graphics.bind(pipeline, graphics);
                }
            }
            Err(error) => self.fail(error),
        }
    }
}

/// With no array of shaders, the stages are unbound.
pub fn cmd_bind_shaders_ext(
    cmd: &mut CommandBuffer,
    stages: &[vk::ShaderStageFlags],
    shaders: &[Valid<vk::ShaderEXT>],
) {
    for (index, &stage) in stages.iter().enumerate() {
        let shader = shaders.get(index).and_then(|shader| shader.try_get());
        if stage == vk::ShaderStageFlags::COMPUTE {
            cmd.state.compute_pipeline = shader.and_then(|shader| shader.compute_pipeline());
        } else {
            let bound = cmd.state.shaders.set.bind(stage, shader);
            cmd.state.shaders.has_changed = true;
            cmd.check(bound);
        }
    }
}
