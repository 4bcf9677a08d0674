//! Readies a draw or dispatch for checked mode, and passes on what its shaders have to say.

use shader::diagnose::{Monitor, Origin, ReportKind};
use shader::{Resources, Stage};
use vk::Handle as _;

use super::label_path;
use crate::debug_utils::describe;
use crate::logger;
use crate::pipeline::{Pipeline, PipelineKind};
use crate::prelude::*;
use crate::settings::SETTINGS;

fn for_each_stage(pipeline: &Pipeline, mut visit: impl FnMut(&Stage)) {
    match &pipeline.kind {
        PipelineKind::Graphics(graphics) => graphics.stages.iter().for_each(|(_, stage)| visit(stage)),
        PipelineKind::Compute(program) => visit(program.stage()),
    }
}

/// In checked mode, empties the descriptors whose resources are gone.
#[inline]
pub fn prepare(monitor: &Monitor, resources: &Resources) {
    if monitor.diagnostics().checks.is_some() {
        for_each_stage(&vk::Pipeline::from_raw(resources.origin.pipeline).get(), |stage| {
            // SAFETY: tables are memory of the driver's, which lives as long as the work that uses it.
            unsafe { monitor.sweep_descriptors(stage, resources) }
        });
    }
}

fn subject(origin: Origin) -> String {
    let pipeline = match origin.pipeline {
        0 => "a render pass".into(),
        handle => format!("pipeline {}", describe(vk::Pipeline::from_raw(handle))),
    };
    // SAFETY: reports are taken while the command buffer of their origin executes.
    match unsafe { label_path(origin.label) }.join(" / ").as_str() {
        "" => pipeline,
        path => format!("{pipeline} in {path:?}"),
    }
}

/// Prints the reports so far, and fails if the device must be lost. `last` is the latest draw or dispatch.
#[inline]
pub fn deliver(monitor: &Monitor, last: Origin) -> Result {
    if monitor.has_reports() { deliver_each(monitor, last) } else { Ok(()) }
}

#[cold]
fn deliver_each(monitor: &Monitor, last: Origin) -> Result {
    let lose = |message: String| Err(Error::new(vk::Result::ERROR_DEVICE_LOST, message));
    for report in monitor.take_reports(last)? {
        let message = || format!("{}: {}", subject(report.origin), report.text);
        match report.kind {
            ReportKind::Print => logger::print(&report.text),
            ReportKind::Notice => log::warn!("{}", message()),
            ReportKind::Fault if SETTINGS.faults_are_fatal => return lose(message()),
            ReportKind::Fault => log::error!("{}", message()),
            ReportKind::Timeout => return lose(format!("{}; SCORIA_TIMEOUT raises the limit", message())),
        }
    }
    Ok(())
}
