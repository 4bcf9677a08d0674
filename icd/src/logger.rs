//! Prints messages on standard error, and passes them to the application's debug messengers.

use std::io::Write;
use std::sync::Once;

use log::{Level, Log, Metadata, Record};

use crate::settings::SETTINGS;
use crate::{findings, messengers};

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.level() <= SETTINGS.log
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let label = match record.level() {
            Level::Error => "error",
            Level::Warn => "warning",
            Level::Info => "info",
            Level::Debug | Level::Trace => "debug",
        };
        let message = record.args().to_string();
        // One write keeps the lines of several threads apart. There is nowhere to report its failure.
        let _ = std::io::stderr().write_all(format!("scoria: {label}: {message}\n").as_bytes());
        messengers::forward(record.level(), &message);
    }

    fn flush(&self) {}
}

/// Passes on a line that a shader printed, whatever the level of logging is.
pub fn print(line: &str) {
    let _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
    messengers::forward(Level::Info, line);
}

/// Starts the trace, and logging unless a program that links the driver statically has a logger of its own.
pub fn start() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        if log::set_logger(&Logger).is_ok() {
            log::set_max_level(SETTINGS.log);
        }
        SETTINGS.complaints.iter().for_each(|complaint| log::warn!("{complaint}"));
        start_trace();
        findings::announce_process();
    });
}

/// `%p` in the file's name keeps the processes of a test runner apart.
fn start_trace() {
    let Some(path) = &SETTINGS.trace else { return };
    let path = match path.to_str() {
        Some(text) => text.replace("%p", &std::process::id().to_string()).into(),
        None => path.clone(),
    };
    if let Err(cause) = runtime::trace::start(&path) {
        log::warn!("ignoring SCORIA_TRACE: cannot write {}: {cause}", path.display());
    }
}
