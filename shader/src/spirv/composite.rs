//! Instructions that move the words of values about.

use smallvec::SmallVec;

use super::binary::Inst;
use super::code::{Num, Nums};
use super::memory::LARGE_VALUE_WORDS;
use super::pointer::Pointer;
use super::types::Shape;
use super::values::{Entry, Span};
use super::{Result, Translator, invalid};

impl Translator<'_> {
    /// The value at a place that will not change while the value is in use.
    pub(super) fn snapshot(&mut self, pointer: Pointer) -> Result<Entry> {
        if self.types[pointer.ty].words > LARGE_VALUE_WORDS {
            Ok(Entry::Stored(self.keep(pointer)))
        } else {
            self.load(pointer).map(Entry::Value)
        }
    }

    fn concatenate(&mut self, inst: Inst, parts: &[Span]) -> Result<()> {
        let start = self.words.len();
        for &part in parts {
            self.spend(1 + self.range(part).len() / 4)?;
            self.words.extend_from_within(self.range(part));
        }
        self.define_from(inst, start)
    }

    pub(super) fn construct(&mut self, inst: Inst) -> Result<()> {
        if let Shape::Cooperative { .. } = self.ty(inst.ty)?.shape {
            return self.replicate(inst);
        }
        let parts = inst.args.iter().map(|&id| self.span(id)).collect::<Result<SmallVec<[Span; 4]>>>()?;
        self.concatenate(inst, &parts)
    }

    pub(super) fn replicate(&mut self, inst: Inst) -> Result<()> {
        let (part, count) = (self.span(inst.arg(0))?, self.ty(inst.ty)?.count as usize);
        self.spend(count)?;
        self.concatenate(inst, &vec![part; count])
    }

    /// `OpCopyLogical`. Types that match logically have the same words.
    pub(super) fn retype(&mut self, inst: Inst) -> Result<()> {
        if let entry @ Entry::Stored(_) = self.entry(inst.arg(0))? {
            return self.set(inst.id, entry);
        }
        let value = self.span(inst.arg(0))?;
        self.concatenate(inst, &[value])
    }

    fn locate(&self, whole: Span, indices: &[u32]) -> Result<Span> {
        indices.iter().try_fold(whole, |span, &index| {
            let (ty, first_word) = self.types.part(span.ty, index)?;
            Ok(Span { ty, start: span.start + first_word })
        })
    }

    pub(super) fn extract(&mut self, inst: Inst) -> Result<()> {
        let indices = inst.args_from(1);
        let entry = if let Entry::Stored(whole) = self.entry(inst.arg(0))? {
            let whole = self.pointers[whole as usize];
            self.snapshot(indices.iter().try_fold(whole, |pointer, &index| self.part_of(pointer, index))?)?
        } else {
            let whole = self.span(inst.arg(0))?;
            Entry::Value(self.locate(whole, indices)?)
        };
        self.set(inst.id, entry)
    }

    pub(super) fn insert(&mut self, inst: Inst) -> Result<()> {
        let (part, whole) = (self.span(inst.arg(0))?, self.span(inst.arg(1))?);
        let (replaced, start) = (self.range(self.locate(whole, inst.args_from(2))?), self.words.len());
        let (part, whole) = (self.range(part), self.range(whole));
        for range in [whole.start..replaced.start, part, replaced.end..whole.end] {
            self.words.extend_from_within(range);
        }
        self.define_from(inst, start)
    }

    pub(super) fn shuffle(&mut self, inst: Inst) -> Result<()> {
        let ((_, first), (_, second)) = (self.stored(inst.arg(0))?, self.stored(inst.arg(1))?);
        let b = self.b;
        let component = |&index: &u32| {
            first.iter().chain(&second).nth(index as usize).copied().unwrap_or_else(|| b.int(first[0], 0))
        };
        self.define(inst, inst.args_from(2).iter().map(component))
    }

    pub(super) fn extract_dynamic(&mut self, inst: Inst) -> Result<()> {
        let component = self.b.choose(self.scalar(inst.arg(1))?, &self.stored(inst.arg(0))?.1);
        self.define(inst, [component])
    }

    pub(super) fn insert_dynamic(&mut self, inst: Inst) -> Result<()> {
        let (b, new, index) = (self.b, self.stored(inst.arg(1))?.1[0], self.scalar(inst.arg(2))?);
        let old = self.stored(inst.arg(0))?.1.into_iter().zip(0..);
        self.define(
            inst,
            old.map(|(old, position)| b.select(b.equal(index, b.int(index, position)), new, old)),
        )
    }

    pub(super) fn select(&mut self, inst: Inst) -> Result<()> {
        let (b, conditions) = (self.b, self.conditions(inst.arg(0))?);
        if let [condition] = conditions[..]
            && let Some(bits) = b.known(condition)
        {
            let chosen = self.argument(inst.arg(if bits != 0 { 1 } else { 2 }))?;
            return self.set(inst.id, chosen);
        }
        let (if_true, if_false) = (self.span(inst.arg(1))?, self.span(inst.arg(2))?);
        let words_per_condition = self.range(if_true).len().div_ceil(conditions.len());
        let pairs = self.words_of(if_true).iter().zip(self.words_of(if_false)).enumerate();
        let words: Nums = pairs
            .map(|(index, (&x, &y))| {
                b.select(conditions[index / words_per_condition], Num::Word(x), Num::Word(y))
            })
            .collect();
        self.define(inst, words)
    }

    /// `OpImage`: the first half of a sampled image.
    pub(super) fn image_of(&mut self, inst: Inst) -> Result<()> {
        let (whole, ty) = (self.span(inst.arg(0))?, self.type_id(inst.ty)?);
        if !matches!(
            (self.types[whole.ty].shape, self.types[ty].shape),
            (Shape::SampledImage(_), Shape::Image(_))
        ) {
            return invalid("it takes a sampled image and gives an image");
        }
        self.set(inst.id, Entry::Value(Span { ty, ..whole }))
    }
}
