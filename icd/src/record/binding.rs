//! Binding pipelines, descriptors and push constants.

use shader::diagnose::Origin;
use shader::{MAX_SETS, Resources, TABLE_COUNT, Table};
use vk::{Handle as _, PipelineBindPoint};

use super::CommandBuffer;
use crate::descriptor::{
    DynamicBuffer, PipelineLayout, Target, UpdateTemplate, dynamic_table, set_table, template_data,
};
use crate::handle::Object;
use crate::pipeline::{Pipeline, PipelineKind};
use crate::prelude::*;

pub(super) struct BindPoint {
    tables: [Table; TABLE_COUNT],
    /// The last copy of the tables in the list, or nothing if they have changed since.
    stored_tables: Span,
    /// What has been pushed to each set.
    pushed: [Span; MAX_SETS],
}

impl Default for BindPoint {
    fn default() -> Self {
        Self { tables: [Table::default(); _], stored_tables: Span::default(), pushed: Default::default() }
    }
}

impl BindPoint {
    fn set_table(&mut self, index: usize, table: Span) {
        if std::mem::replace(&mut self.tables[index], table.into()) != table.into() {
            self.stored_tables = Span::default();
        }
    }
}

fn index(point: PipelineBindPoint) -> usize {
    (point == PipelineBindPoint::COMPUTE).into()
}

fn bind_points(stages: vk::ShaderStageFlags) -> impl Iterator<Item = PipelineBindPoint> {
    let graphics =
        stages.intersects(vk::ShaderStageFlags::ALL_GRAPHICS).then_some(PipelineBindPoint::GRAPHICS);
    graphics
        .into_iter()
        .chain(stages.contains(vk::ShaderStageFlags::COMPUTE).then_some(PipelineBindPoint::COMPUTE))
}

impl CommandBuffer {
    /// What is bound now, stored in the list if it has changed.
    #[inline]
    pub(super) fn resources(&mut self, point: PipelineBindPoint, pipeline: &Pipeline) -> Resources {
        let (state, arena) = (&mut self.state, &mut self.list.arena);
        let point = &mut state.bind_points[index(point)];
        let mut keep = |stored: &mut Span, needed: &[u8]| {
            if stored.size() < needed.len() as u64 {
                *stored = arena.store(needed);
            }
        };
        keep(&mut point.stored_tables, bytemuck::cast_slice(&point.tables[..pipeline.reach.tables]));
        keep(&mut state.stored_push_constants, &state.push_constants[..pipeline.reach.push_constant_bytes]);
        Resources {
            tables: point.stored_tables.address(),
            push_constants: state.stored_push_constants.address(),
            engine: self.engine,
            origin: Origin { pipeline: pipeline.handle().as_raw(), label: state.labels.current() },
        }
    }

    /// Earlier commands keep the descriptors that they saw, so each push writes to a new copy.
    fn push_descriptors(
        &mut self,
        point: PipelineBindPoint,
        layout: &PipelineLayout,
        set: u32,
        write: impl FnOnce(Target),
    ) {
        let Some(Some(layout)) = layout.sets.get(set as usize) else {
            return self.fail(Error::invalid(format_args!(
                "descriptors are pushed to set {set}, which the layout lacks"
            )));
        };
        let point = &mut self.state.bind_points[index(point)];
        let memory = self.list.arena.take(layout.size);
        memory.clear();
        memory.copy_from(std::mem::replace(&mut point.pushed[set as usize], memory));
        layout.initialise(memory);
        write(Target { layout, memory });
        point.set_table(set_table(set as usize), memory);
    }
}

pub fn cmd_bind_pipeline(cmd: &mut CommandBuffer, _: PipelineBindPoint, pipeline: Ref<Pipeline>) {
    match &pipeline.kind {
        PipelineKind::Graphics(graphics) => cmd.state.graphics.bind(pipeline, graphics),
        PipelineKind::Compute(_) => cmd.state.compute_pipeline = Some(pipeline),
    }
}

pub fn cmd_bind_descriptor_sets(
    cmd: &mut CommandBuffer,
    point: PipelineBindPoint,
    _: vk::PipelineLayout,
    first: u32,
    sets: &[vk::DescriptorSet],
    dynamic_offsets: &[u32],
) {
    let point = &mut cmd.state.bind_points[index(point)];
    let mut offsets = dynamic_offsets.iter();
    for (number, set) in (first as usize..MAX_SETS).zip(sets) {
        let Some(set) = set.try_get() else { continue };
        let Target { layout, memory } = set.target();
        point.set_table(set_table(number), memory.skip(layout.dynamic_bytes));
        if layout.dynamic_bytes > 0 {
            let table = cmd.list.arena.take(layout.dynamic_bytes);
            for place in (0..layout.dynamic_bytes).step_by(size_of::<DynamicBuffer>()) {
                let offset = offsets.next().copied().unwrap_or(0);
                table.write(place, memory.read::<DynamicBuffer>(place).offset_by(offset));
            }
            point.set_table(dynamic_table(number), table);
        }
    }
}

pub fn cmd_bind_descriptor_sets2(cmd: &mut CommandBuffer, info: &Valid<vk::BindDescriptorSetsInfo>) {
    for point in bind_points(info.stage_flags) {
        cmd_bind_descriptor_sets(
            cmd,
            point,
            info.layout,
            info.first_set,
            info.descriptor_sets(),
            info.dynamic_offsets(),
        );
    }
}

pub fn cmd_push_constants(
    cmd: &mut CommandBuffer,
    _: vk::PipelineLayout,
    _: vk::ShaderStageFlags,
    offset: u32,
    values: &[u8],
) {
    let Some(place) = cmd.state.push_constants.get_mut(offset as usize..offset as usize + values.len())
    else {
        let message = format_args!(
            "{} bytes of push constants at offset {offset} are past maxPushConstantsSize",
            values.len()
        );
        return cmd.fail(Error::invalid(message));
    };
    place.copy_from_slice(values);
    cmd.state.stored_push_constants = Span::default();
}

pub fn cmd_push_constants2(cmd: &mut CommandBuffer, info: &Valid<vk::PushConstantsInfo>) {
    cmd_push_constants(cmd, info.layout, info.stage_flags, info.offset, info.values());
}

pub fn cmd_push_descriptor_set(
    cmd: &mut CommandBuffer,
    point: PipelineBindPoint,
    layout: &PipelineLayout,
    set: u32,
    writes: &[Valid<vk::WriteDescriptorSet>],
) {
    cmd.push_descriptors(point, layout, set, |target| writes.iter().for_each(|write| target.write(write)));
}

pub fn cmd_push_descriptor_set2(cmd: &mut CommandBuffer, info: &Valid<vk::PushDescriptorSetInfo>) {
    for point in bind_points(info.stage_flags) {
        cmd_push_descriptor_set(cmd, point, &info.layout.get(), info.set, info.descriptor_writes());
    }
}

pub fn cmd_push_descriptor_set_with_template(
    cmd: &mut CommandBuffer,
    template: &UpdateTemplate,
    layout: &PipelineLayout,
    set: u32,
    data: *const u8,
) {
    cmd.push_descriptors(template.bind_point, layout, set, |target| {
        template.apply(target, template_data(data))
    });
}

pub fn cmd_push_descriptor_set_with_template2(
    cmd: &mut CommandBuffer,
    info: &Valid<vk::PushDescriptorSetWithTemplateInfo>,
) {
    let template = info.descriptor_update_template.get();
    cmd_push_descriptor_set_with_template(cmd, &template, &info.layout.get(), info.set, info.p_data.cast());
}
