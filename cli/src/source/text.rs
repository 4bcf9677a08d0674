//! Source text as editors save it, and messages that point into it.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

const MAX_FILE_BYTES: u64 = 64 << 20;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let (mut bytes, name) = (Vec::new(), path.display());
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "{name} is larger than {} MiB", MAX_FILE_BYTES >> 20);
    Ok(bytes)
}

pub struct Text {
    pub path: PathBuf,
    /// As the user wrote it, with plain line ends.
    pub contents: String,
}

impl Text {
    /// UTF-8, or UTF-16 with its mark. Other encodings can only matter in comments.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Text> {
        let utf16 = |order: fn([u8; 2]) -> u16| {
            String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(order).collect::<Vec<_>>())
        };
        let decoded = match bytes {
            [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
            _ => String::from_utf8_lossy(bytes).into_owned(),
        };
        ensure!(!decoded.contains('\0'), "{} is neither SPIR-V nor text in UTF-8", path.display());
        let contents = decoded.replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n");
        // Text that is copied from a web page is often indented with these.
        Ok(Text { path: path.into(), contents: contents.replace('\u{a0}', " ") + "\n" })
    }

    /// The name that goes into the code, which must not depend on where the file lies.
    pub fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// `FILE:LINE:COLUMN: message`, and that line with a mark under the bytes that are meant.
    pub fn blame(&self, bytes: Option<Range<usize>>, message: &str) -> String {
        let own = bytes.and_then(|bytes| {
            let (before, rest) = self.contents.split_at_checked(bytes.start)?;
            Some((before, rest.lines().next()?, bytes.len()))
        });
        let Some((before, after, length)) = own else { return format!("{}: {message}", self.path.display()) };
        let (line, before) =
            (before.matches('\n').count() + 1, before.rsplit('\n').next().unwrap_or_default());
        let place = format!("{}:{line}:{}", self.path.display(), before.chars().count() + 1);
        let indent = before.replace(|character| character != '\t', " ");
        let marks = "^".repeat(after.char_indices().take_while(|&(at, _)| at < length).count().max(1));
        format!("{place}: {message}\n  {before}{after}\n  {indent}{marks}")
    }
}
