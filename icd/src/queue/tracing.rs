//! How executed commands appear in the trace that `SCORIA_TRACE` asks for.

use shader::diagnose::Origin;
use shader::trace::{self, Slice, Track};
use vk::Handle as _;

use crate::debug_utils::describe;
use crate::prelude::*;
use crate::record::list::{Command, CommandList};
use crate::resource::transfer::Transfer;
use crate::settings::SETTINGS;

/// The name of a debug label that begins, or nothing for one that ends.
pub struct Label(pub Option<Box<str>>);

impl Label {
    /// Nothing unless there is a trace.
    pub fn traced(begun: Option<&Valid<vk::DebugUtilsLabelEXT>>) -> Option<Self> {
        let name = |label: &Valid<vk::DebugUtilsLabelEXT>| {
            label.label_name().unwrap_or_default().to_string_lossy().into()
        };
        trace::is_on().then(|| Self(begun.map(name)))
    }

    pub fn record(&self, track: Track) {
        match &self.0 {
            Some(name) => track.begin("label", name),
            None => track.end(),
        }
    }
}

/// `%p` in the file's name keeps the processes of a test runner apart.
pub fn start_trace() {
    let Some(path) = &SETTINGS.trace else { return };
    let path = match path.to_str() {
        Some(text) => text.replace("%p", &std::process::id().to_string()).into(),
        None => path.clone(),
    };
    if let Err(cause) = trace::start(&path) {
        log::warn!("ignoring SCORIA_TRACE: cannot write {}: {cause}", path.display());
    }
}

/// The slice of a command, if it is one that takes time.
#[inline]
pub fn command_slice(track: Track, list: &CommandList, command: &Command) -> Option<Slice> {
    let (category, name) = trace::is_on().then(|| name(list, command))??;
    track.slice(category, || name)
}

#[cold]
fn name(list: &CommandList, command: &Command) -> Option<(&'static str, String)> {
    let pipeline = |origin: Origin| describe(vk::Pipeline::from_raw(origin.pipeline));
    Some(match command {
        Command::Transfer(index) => ("transfer", transfer_name(&list.transfers[*index]).into()),
        Command::Dispatch { resources, groups, .. } => {
            let [x, y, z] = groups.count();
            ("dispatch", format!("dispatch {x}x{y}x{z} of {}", pipeline(resources.origin)))
        }
        Command::BeginPass(index) => {
            let area = list.passes[*index].area;
            ("pass", format!("pass {}x{}", area.width, area.height))
        }
        Command::Draw(state, _) | Command::DrawIndirect(state, _) => {
            ("draw", format!("draw of {}", pipeline(state.resources.origin)))
        }
        Command::Barrier => ("pass", "barrier".into()),
        _ => return None,
    })
}

fn transfer_name(transfer: &Transfer) -> &'static str {
    match transfer {
        Transfer::Bytes { .. } => "buffer copy",
        Transfer::Fill { .. } => "fill",
        Transfer::Copy { .. } => "image copy",
        Transfer::Resolve { .. } => "resolve",
        Transfer::Clear { .. } => "clear",
        Transfer::Blit(_) => "blit",
    }
}
