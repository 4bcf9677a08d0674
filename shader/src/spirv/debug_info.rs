//! The names and source lines of a module. Nothing reads them until a message needs one.

use std::cell::OnceCell;

use rspirv::spirv::Op;
use runtime::{Location, Position};
use rustc_hash::FxHashMap;

use super::binary::{Id, Inst};
use super::module::Module;

const HEADER_WORDS: usize = 5;
/// Longer names are cut, since each message holds a copy.
const MAX_NAME_BYTES: usize = 256;
const MAX_PATH_BYTES: usize = 1024;
/// Instructions of `NonSemantic.Shader.DebugInfo.100`.
const DEBUG_SOURCE: u32 = 35;
const DEBUG_LINE: u32 = 103;
const DEBUG_NO_LINE: u32 = 104;

/// By the id, and the member of a struct.
type Names<'m> = FxHashMap<(Id, Option<u32>), &'m [u32]>;

pub struct DebugInfo<'m> {
    module: &'m Module,
    lines: OnceCell<Lines<'m>>,
    names: OnceCell<Names<'m>>,
}

#[derive(Default)]
struct Lines<'m> {
    strings: FxHashMap<Id, &'m [u32]>,
    /// The word from which on each file and line holds.
    changes: Vec<(usize, Option<(Id, u32)>)>,
}

/// Every instruction as it stands in the binary, with its position in words.
fn raw_instructions(module: &Module) -> impl Iterator<Item = (usize, Option<Op>, &[u32])> {
    let (words, mut next) = (module.words(), HEADER_WORDS);
    std::iter::from_fn(move || {
        let (start, first) = (next, *words.get(next)?);
        next += (first >> 16).max(1) as usize;
        Some((start, Op::from_u32(first & 0xffff), words.get(start + 1..next)?))
    })
}

fn text(words: &[u32], limit: usize) -> String {
    let bytes: &[u8] = bytemuck::cast_slice(words);
    let length = bytes.iter().take(limit).take_while(|&&byte| byte != 0).count();
    String::from_utf8_lossy(&bytes[..length]).into_owned()
}

fn one_line(words: &[u32], limit: usize) -> Option<String> {
    Some(text(words, limit).replace(char::is_control, " ")).filter(|name| !name.is_empty())
}

impl<'m> Lines<'m> {
    fn of(module: &'m Module) -> Lines<'m> {
        let (mut lines, mut files, mut debug_set) = (Lines::default(), FxHashMap::default(), None);
        for (position, op, operands) in raw_instructions(module) {
            let line = match (op, operands) {
                (Some(Op::String), &[id, ref words @ ..]) => {
                    lines.strings.insert(id, words);
                    continue;
                }
                (Some(Op::ExtInstImport), &[id, ref words @ ..]) => {
                    debug_set = debug_set
                        .or(text(words, 64).starts_with("NonSemantic.Shader.DebugInfo.").then_some(id));
                    continue;
                }
                (Some(Op::ExtInst), &[_, id, set, number, ref args @ ..]) if debug_set == Some(set) => {
                    match (number, args) {
                        (DEBUG_SOURCE, &[file, ..]) => {
                            files.insert(id, file);
                            continue;
                        }
                        (DEBUG_LINE, &[source, line, ..]) => files
                            .get(&source)
                            .copied()
                            .zip(module.definition(line).ok().map(|line| line.arg(0))),
                        (DEBUG_NO_LINE, _) => None,
                        _ => continue,
                    }
                }
                (Some(Op::Line), &[file, line, ..]) => Some((file, line)),
                (Some(Op::NoLine | Op::FunctionEnd), _) => None,
                _ => continue,
            };
            lines.changes.push((position, line));
        }
        lines
    }
}

impl<'m> DebugInfo<'m> {
    pub fn new(module: &'m Module) -> Self {
        DebugInfo { module, lines: OnceCell::new(), names: OnceCell::new() }
    }

    fn lines(&self) -> &Lines<'m> {
        self.lines.get_or_init(|| Lines::of(self.module))
    }

    /// The first `limit` bytes of an `OpString`.
    pub fn string(&self, id: Id, limit: usize) -> Option<String> {
        self.lines().strings.get(&id).map(|words| text(words, limit))
    }

    /// A file's name, as part of one line.
    pub fn path(&self, id: Id) -> Option<String> {
        one_line(self.lines().strings.get(&id)?, MAX_PATH_BYTES)
    }

    pub fn has_lines(&self) -> bool {
        self.lines().changes.iter().any(|(_, line)| line.is_some())
    }

    /// Where an instruction of the module starts.
    pub fn word(&self, inst: Inst) -> usize {
        let operands = inst.args.as_ptr().addr().wrapping_sub(self.module.words().as_ptr().addr()) / 4;
        operands.wrapping_sub(1 + usize::from(inst.ty != 0) + usize::from(inst.id != 0))
    }

    /// The file and line that were last given before a word, and the word that gave them.
    pub fn line(&self, word: usize) -> Option<(usize, (Id, u32))> {
        let changes = &self.lines().changes;
        let &(since, line) = changes[..changes.partition_point(|&(start, _)| start < word)].last()?;
        Some((since, line?))
    }

    /// An instruction's file and line, or else where it is in the binary: in words, and for tools.
    pub fn place(&self, inst: Inst) -> (String, Location) {
        let word = self.word(inst);
        let byte = word.wrapping_mul(4) as u32;
        let in_binary = || Location { file: self.module.id().file_name(), position: Position::Byte(byte) };
        match self.line(word) {
            Some((_, (file, line @ 1..))) => match self.path(file) {
                Some(file) => (format!("{file}:{line}"), Location { file, position: Position::Line(line) }),
                None => (format!("line {line}"), in_binary()),
            },
            _ => (format!("byte {byte:#x} of its SPIR-V"), in_binary()),
        }
    }

    pub fn name(&self, id: Id, member: Option<u32>) -> Option<String> {
        let names = self.names.get_or_init(|| {
            let named = raw_instructions(self.module).filter_map(|(_, op, operands)| match (op?, operands) {
                (Op::Name, &[id, ref words @ ..]) => Some(((id, None), words)),
                (Op::MemberName, &[id, member, ref words @ ..]) => Some(((id, Some(member)), words)),
                _ => None,
            });
            named.collect()
        });
        one_line(names.get(&(id, member))?, MAX_NAME_BYTES)
    }
}
