//! The names and source lines of a module. Nothing reads them until a message needs one.

use std::cell::OnceCell;

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::binary::{Id, Inst};
use super::module::Module;

const HEADER_WORDS: usize = 5;
/// Longer names are cut, since each message holds a copy.
const MAX_NAME_BYTES: usize = 256;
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

/// A name as part of one line.
fn name(words: &[u32]) -> Option<String> {
    Some(text(words, MAX_NAME_BYTES).replace(char::is_control, " ")).filter(|name| !name.is_empty())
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

    /// An instruction's file and line, or else where it is in the binary.
    pub fn place(&self, inst: Inst) -> String {
        let operands = inst.args.as_ptr().addr().wrapping_sub(self.module.words().as_ptr().addr()) / 4;
        let position = operands.wrapping_sub(1 + usize::from(inst.ty != 0) + usize::from(inst.id != 0));
        let Lines { strings, changes } = self.lines();
        let before = &changes[..changes.partition_point(|&(start, _)| start < position)];
        match before.last().and_then(|&(_, line)| line) {
            Some((file, line)) => match strings.get(&file).and_then(|words| name(words)) {
                Some(file) => format!("{file}:{line}"),
                None => format!("line {line}"),
            },
            None => format!("byte {:#x} of its SPIR-V", position.wrapping_mul(4)),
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
        name(names.get(&(id, member))?)
    }
}
