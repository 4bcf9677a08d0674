//! Reads any bytes as a file of suppressions, and as the file name in a finding. A panic or a hang is a finding, and so is
//! a suggested line that does not suppress what it was suggested for.

#![no_main]

use std::sync::LazyLock;

use runtime::{Finding, FindingKind, Location, Position};
use tempfile::NamedTempFile;

// The command is no library.
#[path = "../../cli/src/check/suppressions.rs"]
#[expect(dead_code)]
mod suppressions;
#[path = "../../cli/src/source"]
mod source {
    #[expect(dead_code)]
    pub mod text;
}

static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());

fn covers(contents: &[u8], finding: &Finding) -> anyhow::Result<bool> {
    std::fs::write(FILE.path(), contents).unwrap();
    Ok(suppressions::read(FILE.path())?.iter().any(|suppression| suppression.covers(finding)))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let location = Location { file: String::from_utf8_lossy(bytes).into(), position: Position::Line(7) };
    let kind = FindingKind::ALL[bytes.len() % FindingKind::ALL.len()];
    let finding = Finding { kind, location: Some(location) };
    _ = covers(bytes, &finding);
    _ = covers(&[b"* ", bytes].concat(), &finding);
    let line = suppressions::line_for(&finding);
    assert!(covers(line.as_bytes(), &finding).unwrap(), "{line:?} misses {finding:?}");
});
