//! Findings in the Static Analysis Results Interchange Format. Section numbers are those of OASIS's version 2.1.0.

use std::cell::LazyCell;
use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use runtime::json::quoted;
use runtime::{FindingKind, Location, Position};

use super::Group;
use super::suppressions::normalise;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// Paths are relative to the current directory, which a code host takes for the root of the repository.
pub fn log(groups: &[Group], program_succeeded: bool) -> Result<String> {
    let root = env::current_dir().context("cannot find the current directory")?;
    let root = format!("{}/", root.to_string_lossy().trim_end_matches('/'));
    let tracked = LazyCell::new(tracked_files);
    let locate = |at: &Location| {
        let path = normalise(&at.file);
        let path = path.strip_prefix(&root).unwrap_or(&path);
        let is_here = Path::new(path).is_relative() && !path.starts_with("../") && Path::new(path).exists();
        location(if is_here { path } else { find_tracked(path, &tracked).unwrap_or(path) }, at.position)
    };
    let results = groups.iter().map(|group| result(group, group.finding.location.as_ref().map(locate)));
    let rules = FindingKind::ALL.iter().map(|kind| {
        format!(r#"{{"id":"{}","shortDescription":{}}}"#, kind.id(), message(kind.description()))
    });
    let (version, root) = (env!("CARGO_PKG_VERSION"), encoded(&root));
    let (rules, results) = (rules.collect::<Vec<_>>().join(",\n"), results.collect::<Vec<_>>().join(",\n"));
    Ok(format!(
        r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{
"tool":{{"driver":{{"name":"Scoria","version":"{version}","rules":[
{rules}
]}}}},
"invocations":[{{"executionSuccessful":{program_succeeded}}}],
"originalUriBaseIds":{{"SRCROOT":{{"uri":"file://{root}"}}}},
"results":[
{results}
]}}]}}
"#
    ))
}

fn result(group: &Group, location: Option<String>) -> String {
    // Either all results have this array, or none (3.27.23).
    let suppression = group.suppression.map(|suppression| {
        let reason = if suppression.comment.is_empty() { &suppression.origin } else { &suppression.comment };
        format!(r#"{{"kind":"external","status":"accepted","justification":{}}}"#, quoted(reason))
    });
    format!(
        r#"{{"ruleId":"{}","level":"{}","message":{},"locations":[{}],"occurrenceCount":{},"suppressions":[{}]}}"#,
        group.finding.kind.id(),
        if group.is_warning { "warning" } else { "error" },
        message(&group.message),
        location.unwrap_or_default(),
        group.reports,
        suppression.unwrap_or_default(),
    )
}

/// Single braces would be placeholders (3.11.5).
fn message(text: &str) -> String {
    format!(r#"{{"text":{}}}"#, quoted(&text.replace('{', "{{").replace('}', "}}")))
}

fn location(path: &str, position: Position) -> String {
    // Only a relative reference has a base (3.4.4).
    let artifact = match path.starts_with('/') {
        true => format!(r#"{{"uri":"file://{}"}}"#, encoded(path)),
        false => format!(r#"{{"uri":"{}","uriBaseId":"SRCROOT"}}"#, encoded(path)),
    };
    let region = match position {
        Position::Line(line) => format!(r#"{{"startLine":{line}}}"#),
        Position::Byte(offset) => format!(r#"{{"byteOffset":{offset}}}"#),
    };
    format!(r#"{{"physicalLocation":{{"artifactLocation":{artifact},"region":{region}}}}}"#)
}

/// A path as part of a URI.
fn encoded(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte);
    path.bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect()
}

/// None outside a repository.
fn tracked_files() -> Vec<String> {
    let listing = Command::new("git").args(["ls-files", "-z"]).output().map(|output| output.stdout);
    String::from_utf8_lossy(&listing.unwrap_or_default()).split_terminator('\0').map(Into::into).collect()
}

/// A shader names its source as seen from wherever it was compiled. This is the one file whose path ends in that
/// name, or that the name ends in.
fn find_tracked<'t>(path: &str, tracked: &'t [String]) -> Option<&'t str> {
    let path = Path::new(path.trim_start_matches("../"));
    let mut found = tracked.iter().filter(|file| Path::new(file).ends_with(path) || path.ends_with(file));
    found.next().filter(|_| found.next().is_none()).map(String::as_str)
}
