//! GLSL: the text that glslang gets, its headers, and its errors as messages about the user's files.

mod glslang;
mod main_image;

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use scoria_shader::Stage;

use super::text::{self, Text};

const DEFAULT_VERSION: &str = "#version 450";
const MAX_INCLUDE_DEPTH: usize = 100;

/// The stage that a file's extensions name.
pub fn stage_of(extensions: &[String]) -> Option<Stage> {
    extensions.iter().find_map(|extension| match extension.as_str() {
        "vert" | "vs" => Some(Stage::Vertex),
        "tesc" => Some(Stage::TessellationControl),
        "tese" => Some(Stage::TessellationEvaluation),
        "geom" => Some(Stage::Geometry),
        "frag" | "fs" => Some(Stage::Fragment),
        "comp" => Some(Stage::Compute),
        _ => None,
    })
}

pub struct Glsl {
    text: Text,
    /// The text, with blanks for its comments.
    code: String,
}

impl Glsl {
    pub fn new(text: Text) -> Glsl {
        Glsl { code: without_comments(&text.contents), text }
    }

    pub fn is_main_image(&self) -> bool {
        main_image::is_form_of(&self.code)
    }

    pub fn compile(self, stage: Stage) -> Result<Vec<u8>> {
        let (name, has_headers) = (quotable(&self.text.file_name()), self.code.contains("include"));
        let source = self.whole(&name);
        let mut files = Files { main: name.clone(), texts: HashMap::from([(name.clone(), self.text)]) };
        let mut include = |header: &str, parent: &str, depth| {
            files.include(header, parent, depth).map_err(|error| format!("{error:#},"))
        };
        let words = glslang::compile(&source, &name, stage, has_headers.then_some(&mut include))
            .map_err(|log| anyhow!(files.explain(&log)))?;
        Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
    }

    /// The version has to come first, so it moves ahead of our additions. The user's text keeps its lines and columns.
    fn whole(&self, name: &str) -> String {
        let (directive, mut body) = (version_directive(&self.code), self.text.contents.clone());
        let (version, declarations, main) = match &directive {
            _ if self.is_main_image() => (DEFAULT_VERSION, main_image::DECLARATIONS, main_image::MAIN),
            Some(place) => (&self.code[place.clone()], "", ""),
            None => (DEFAULT_VERSION, "", ""),
        };
        if let Some(place) = directive {
            body.replace_range(place.clone(), &" ".repeat(place.len()));
        }
        // Early versions take the number for that of the directive's own line.
        let is_early =
            version.split_whitespace().any(|word| word.parse().is_ok_and(|number: u32| number < 300));
        let first_line = u32::from(!is_early);
        format!(
            "{version}\n#extension GL_GOOGLE_include_directive : enable\n{declarations}#line {first_line} \"{name}\"\n{body}{main}"
        )
    }
}

/// The files of a shader, by the names that glslang knows: their paths from the main file's folder.
struct Files {
    main: String,
    texts: HashMap<String, Text>,
}

impl Files {
    /// Looks beside the file that has the directive, and then beside the main file.
    fn include(&mut self, header: &str, parent: &str, depth: usize) -> Result<(String, String)> {
        ensure!(depth <= MAX_INCLUDE_DEPTH, "headers nest more than {MAX_INCLUDE_DEPTH} deep");
        let folder = self.texts[&self.main].path.parent().unwrap_or(Path::new(""));
        let beside_parent = Path::new(parent).with_file_name(header);
        let relative = if folder.join(&beside_parent).exists() { &beside_parent } else { Path::new(header) };
        let (name, path) = (quotable(&relative.to_string_lossy()), folder.join(relative));
        let text = Text::decode(&path, &text::read(&path)?)?;
        let contents = text.contents.clone();
        self.texts.insert(name.clone(), text);
        Ok((name, contents))
    }

    /// Gives the first error. The others mostly follow from it.
    fn explain(&self, log: &str) -> String {
        let main = &self.texts[&self.main];
        let error = log.lines().find_map(|line| line.strip_prefix("ERROR: ")).unwrap_or(log);
        let Some(Located { file, line, column, message }) = Located::parse(error) else {
            return main.blame(None, error.trim().trim_end_matches(':'));
        };
        let (token, cause) =
            message.strip_prefix('\'').and_then(|rest| rest.split_once("' :")).unwrap_or(("", message));
        let message = if token.is_empty() { cause.trim() } else { message.trim() };
        match self.texts.get(file) {
            Some(text) => match find_near(text, line, column, token) {
                // The parser has run on into the `main` that we add.
                None if message.starts_with("syntax error") => text.blame(None, "the text ends too soon"),
                place => text.blame(place, message),
            },
            // A `#line` directive of the user's has named it, or it is our own part.
            None if file == "0" => main.blame(None, message),
            None => format!("{file}:{line}: {message}"),
        }
    }
}

/// An error of the form `FILE:LINE:COLUMN: message`.
struct Located<'e> {
    file: &'e str,
    line: usize,
    column: usize,
    message: &'e str,
}

impl Located<'_> {
    fn parse(error: &str) -> Option<Located<'_>> {
        error.match_indices(": ").find_map(|(at, separator)| {
            let (rest, column) = error[..at].rsplit_once(':')?;
            let (file, line) = rest.rsplit_once(':')?;
            let message = &error[at + separator.len()..];
            Some(Located { file, line: line.parse().ok()?, column: column.parse().ok()?, message })
        })
    }
}

/// A name that can stand between quotes in a directive.
fn quotable(name: &str) -> String {
    name.replace(|character: char| character.is_control() || "\"\\".contains(character), "_")
}

fn version_directive(code: &str) -> Option<Range<usize>> {
    let start = code.len() - code.trim_start().len();
    let line = code[start..].lines().next()?.trim_end();
    line.strip_prefix('#')?.trim_start().starts_with("version").then_some(start..start + line.len())
}

/// Each byte of a comment becomes a space, except for line ends.
fn without_comments(mut rest: &str) -> String {
    let mut code = String::with_capacity(rest.len());
    while let Some(next) = rest.chars().next() {
        let comment = match rest.get(..2) {
            Some("//") => rest.find('\n').unwrap_or(rest.len()),
            Some("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            _ => 0,
        };
        match comment {
            0 => code.push(next),
            _ => code.extend(rest.bytes().take(comment).map(|byte| if byte == b'\n' { '\n' } else { ' ' })),
        }
        rest = &rest[comment.max(next.len_utf8())..];
    }
    code
}

/// The bytes of `token` that are nearest to a column, or else the column itself. Lines and columns count from 1.
fn find_near(text: &Text, line: usize, column: usize, token: &str) -> Option<Range<usize>> {
    let mut lines = text.contents.split_inclusive('\n');
    let start: usize = lines.by_ref().take(line.checked_sub(1)?).map(str::len).sum();
    let line = lines.next()?.trim_end();
    let column = line.floor_char_boundary(column.saturating_sub(1));
    let found = line.match_indices(token).map(|(at, _)| at).min_by_key(|at| at.abs_diff(column));
    Some(found.map_or(start + column..start + column, |at| start + at..start + at + token.len()))
}
