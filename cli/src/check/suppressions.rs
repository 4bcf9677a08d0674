//! Files that list known findings, one `KIND [FILE[:LINE]]` to a line.

use std::path::Path;

use anyhow::{Context, Result};
use runtime::{Finding, FindingKind, Location, Position};

use crate::source::text::{self, Text};

pub struct Suppression {
    /// Its own file and line.
    pub origin: String,
    pub comment: String,
    /// Each part that is absent matches anything.
    kind: Option<FindingKind>,
    file: Option<String>,
    position: Option<Position>,
}

pub fn read(path: &Path) -> Result<Vec<Suppression>> {
    let text = Text::decode(path, &text::read(path)?)?;
    let lines = text.contents.lines().map(str::trim).zip(1..);
    let entries = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
    entries.map(|(line, number)| Suppression::parse(line, format!("{}:{number}", path.display()))).collect()
}

/// The narrowest line that suppresses a finding.
pub fn line_for(Finding { kind, location }: &Finding) -> String {
    match location {
        // The next run may save its modules elsewhere, or not at all.
        Some(Location { file, position: Position::Byte(offset) }) => {
            format!("{} {}:{offset:#x}", kind.id(), file.rsplit('/').next().unwrap_or(file))
        }
        Some(Location { file, position }) => {
            let place = Location { file: pattern_for(file), position: *position };
            let quote = if file.contains('#') { "\"" } else { "" };
            format!("{} {quote}{place}{quote}", kind.id())
        }
        None => kind.id().into(),
    }
}

/// Has a wildcard for each character that would not be read back from a line.
fn pattern_for(file: &str) -> String {
    let is_lost = |index: usize, character: char| match character {
        ' ' => index == 0 || index + 1 == file.len(),
        _ => character.is_whitespace() || character.is_control() || matches!(character, '"' | '\u{feff}'),
    };
    file.char_indices()
        .map(|(index, character)| if is_lost(index, character) { '*' } else { character })
        .collect()
}

/// A path with forward slashes, and with no steps that lead nowhere.
pub fn normalise(path: &str) -> String {
    let mut steps = Vec::new();
    for step in path.split(['/', '\\']).filter(|&step| !matches!(step, "" | ".")) {
        match steps.last() {
            Some(&last) if step == ".." && last != ".." => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, steps.join("/"))
}

/// A comment starts with a `#` that follows a space, outside quotes.
fn split_comment(line: &str) -> (&str, &str) {
    let mut is_quoted = false;
    let start = line.char_indices().find(|&(index, character)| {
        is_quoted ^= character == '"';
        character == '#' && !is_quoted && line[..index].ends_with(char::is_whitespace)
    });
    start.map_or((line, ""), |(index, _)| (line[..index].trim(), line[index + 1..].trim()))
}

fn position(text: &str) -> Option<Position> {
    match text.trim().strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(Position::Byte),
        None => text.trim().parse().ok().map(Position::Line),
    }
}

/// Whether a pattern, in which `*` is any text, matches all of a path or its last steps.
fn matches(pattern: &str, path: &str) -> bool {
    let (pattern, path) = (format!("/{}", pattern.trim_start_matches('/')), format!("/{path}"));
    let mut pieces = pattern.rsplit('*');
    let before_last = pieces.next().and_then(|last| path.strip_suffix(last));
    before_last
        .and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(&rest[..rest.rfind(piece)?])))
        .is_some()
}

impl Suppression {
    fn parse(line: &str, origin: String) -> Result<Suppression> {
        let (entry, comment) = split_comment(line);
        let (word, place) = entry.split_once(char::is_whitespace).unwrap_or((entry, ""));
        let unknown = || {
            let kinds: Vec<_> = FindingKind::ALL.iter().map(|kind| kind.id()).collect();
            format!("{origin}: {word:?} is no kind of finding: use * or one of {}", kinds.join(", "))
        };
        let kind = (word != "*").then(|| FindingKind::from_id(&word.to_lowercase()).with_context(unknown));
        let place = place.replace('"', "");
        let (file, position) = place
            .rsplit_once(':')
            .and_then(|(file, number)| Some((file, Some(position(number)?))))
            .unwrap_or((&place, None));
        let file = Some(file.trim()).filter(|&file| !matches!(file, "" | "*")).map(normalise);
        Ok(Suppression { kind: kind.transpose()?, origin, comment: comment.into(), file, position })
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        let at = finding.location.as_ref();
        self.kind.is_none_or(|kind| kind == finding.kind)
            && self.position.is_none_or(|position| at.is_some_and(|at| at.position == position))
            && self.file.as_ref().is_none_or(|file| at.is_some_and(|at| matches(file, &normalise(&at.file))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggested_line_covers_its_finding_whatever_the_file_is_called() {
        for file in ["a.comp", "my #1/a b.comp", " \"quoted\".comp ", "tab\t.comp"] {
            let location = Some(Location { file: file.into(), position: Position::Line(3) });
            let finding = Finding { kind: FindingKind::ALL[0], location };
            assert!(
                Suppression::parse(&line_for(&finding), String::new()).unwrap().covers(&finding),
                "{file}"
            );
        }
    }
}
