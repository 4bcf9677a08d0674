//! The files that let others act on a report: the journal of findings, and the modules that it points into.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Once;
use std::sync::atomic::{AtomicU32, Ordering};

use runtime::{Finding, FindingKind, JournalEntry, Location, Position};
use shader::Module;

use crate::settings::SETTINGS;

/// One write to a file that is open for appending keeps the lines of several processes apart.
fn append(entry: &JournalEntry) {
    let Some(path) = &SETTINGS.findings else { return };
    let file = File::options().create(true).append(true).open(path);
    if let Err(cause) = file.and_then(|mut file| file.write_all(format!("{entry}\n").as_bytes())) {
        log::error!("SCORIA_FINDINGS: cannot write {}: {cause}", path.display());
    }
}

/// Tells a run with no findings from one that never reached the driver.
pub fn announce_process() {
    if SETTINGS.findings.is_some() {
        append(&JournalEntry::Process(std::process::id()));
    }
}

/// Enters a finding in the journal, and returns its message, which names the module's file if it needs one.
#[cold]
pub fn record(mut finding: Finding, is_warning: bool, mut message: String) -> String {
    if let Some(Location { file, position: Position::Byte(_) }) = &mut finding.location
        && let Some(saved) = SETTINGS.shaders.as_ref().map(|folder| folder.join(&file))
        && saved.is_file()
    {
        *file = saved.display().to_string();
        message += &format!("; the SPIR-V is in {file}");
    }
    append(&JournalEntry::Finding { finding, is_warning, message: message.clone() });
    message
}

/// As [`record`], for a fault of a command, which has no place in a shader.
pub fn record_fault(kind: FindingKind, message: String) -> String {
    record(Finding { kind, location: None }, false, message)
}

/// Saves a module, if `SCORIA_SHADERS` asks for that.
pub fn save(module: &Module) {
    static WARNED: Once = Once::new();
    let Some(folder) = &SETTINGS.shaders else { return };
    let path = folder.join(module.id().file_name());
    if !path.is_file()
        && let Err(cause) = fs::create_dir_all(folder).and_then(|()| write(&path, module.words()))
    {
        WARNED.call_once(|| log::warn!("SCORIA_SHADERS: cannot write {}: {cause}", path.display()));
    }
}

/// The file appears whole, since others may be saving the same one.
fn write(path: &Path, words: &[u32]) -> io::Result<()> {
    static DRAFTS: AtomicU32 = AtomicU32::new(0);
    let draft =
        path.with_extension(format!("{}-{}", std::process::id(), DRAFTS.fetch_add(1, Ordering::Relaxed)));
    os::file::write_at(&File::create(&draft)?, bytemuck::cast_slice(words), 0)
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}
