//! A parsed SPIR-V module, from which any number of stages can be made.

use std::hash::{Hash, Hasher};
use std::ops::Deref;

use rspirv::spirv::{Decoration, Op};
use runtime::{Digest, ModuleId, digest};

use super::binary::{Binary, Id, Inst};
use super::decorations::Decorations;
use super::survey::Survey;
use super::{Result, invalid, limits};

pub struct Module {
    binary: Binary,
    digest: Digest,
    pub(super) decorations: Decorations,
    pub(super) survey: Survey,
}

impl Hash for Module {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

impl Deref for Module {
    type Target = Binary;

    fn deref(&self) -> &Binary {
        &self.binary
    }
}

#[derive(Clone, Copy)]
pub struct Block<'m> {
    pub label: Id,
    /// The positions of the instructions between the label and the merge instruction or terminator.
    pub start: usize,
    pub end: usize,
    pub merge: Option<Inst<'m>>,
    pub terminator: Inst<'m>,
    pub predecessors: u32,
}

impl Module {
    pub fn parse(words: &[u32]) -> Result<Module> {
        /// The most memory that a module takes for each of its words.
        const BYTES_PER_WORD: usize = 48;
        let id_bytes = 4 * words.get(3).map_or(0, |&bound| bound.min(limits::ID_BOUND)) as usize;
        let _room =
            os::memory::Headroom::new(BYTES_PER_WORD * words.len().min(limits::MODULE_WORDS) + id_bytes)?;
        let binary = Binary::parse(words)?;
        let decorations = Decorations::collect(&binary)?;
        Ok(Module {
            digest: digest(binary.words()),
            survey: Survey::of(&binary, &decorations)?,
            decorations,
            binary,
        })
    }

    /// The `SpecId` of each specialisation constant.
    pub(crate) fn constant_ids(&self) -> impl Iterator<Item = u32> {
        self.decorations.all(Decoration::SpecId).map(|(_, id)| id)
    }

    pub fn digest(&self) -> Digest {
        self.digest
    }

    pub fn id(&self) -> ModuleId {
        ModuleId(self.digest as u64)
    }

    pub(super) fn block(&self, label: Id) -> Result<Block<'_>> {
        let position = self.position(label)?;
        let last = self.survey.ends[position] as usize;
        if self.inst(position).op != Op::Label || last == 0 {
            return invalid(format!("%{label} is not a block with a terminator that is supported"));
        }
        let merge =
            Some(self.inst(last - 1)).filter(|inst| matches!(inst.op, Op::SelectionMerge | Op::LoopMerge));
        Ok(Block {
            label,
            start: position + 1,
            end: last - usize::from(merge.is_some()),
            merge,
            terminator: self.inst(last),
            predecessors: self.survey.predecessors[position],
        })
    }

    /// The positions of a function's parameters and blocks.
    pub(super) fn function(&self, id: Id) -> Result<std::ops::Range<usize>> {
        let position = self.position(id)?;
        match self.survey.ends[position] {
            end @ 1.. if self.inst(position).op == Op::Function => Ok(position + 1..end as usize),
            _ => invalid(format!("%{id} is not a function")),
        }
    }
}
