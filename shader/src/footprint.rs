//! The memory that a stage may touch, as far as its code and its descriptors tell before it runs.

use std::ops::Range;

use sampling::ImageDescriptor;

use crate::ir::{Function, MatrixOp, Op, Space, Value, WaveOp};
use crate::{Binding, BufferDescriptor, DescriptorSource, Layout, Resources, UNIFORM_BUFFER_ALIGNMENT};

/// Past this many elements, an array that is indexed at run time takes longer to look through than overlap saves.
const MAX_ELEMENTS: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Touch {
    /// It may read, too.
    Write,
    Read,
    /// Descriptors in the application's memory are read as soon as a command is bound, whichever stage uses them.
    ReadDescriptors,
}

/// An element of a binding, or any of them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Named {
    binding: Binding,
    element: Option<u32>,
    is_image: bool,
}

/// What a function's instructions say.
#[derive(Default)]
pub(crate) struct Uses {
    named: Vec<(Named, Touch)>,
    /// Through device addresses and acceleration structures.
    unnamed: Vec<Touch>,
}

impl Uses {
    pub fn of(function: &Function) -> Uses {
        let name = |binding, element: Value, is_image| Named {
            binding,
            element: function.constant(element),
            is_image,
        };
        let (mut uses, mut writes_any_buffer) = (Uses::default(), false);
        function.for_each_inst(&function.body, &mut |inst| {
            let (space, touch) = match inst.op {
                Op::Buffer(binding) | Op::BufferSize(binding) => {
                    return uses.named.push((name(binding, inst.args[0], false), Touch::Read));
                }
                Op::Image { op, image, .. } => {
                    let touch = if op.writes_memory() { Touch::Write } else { Touch::Read };
                    return uses.named.push((name(image, inst.args[0], true), touch));
                }
                Op::RayQuery(_) | Op::Wave(WaveOp::Call(_)) => (Space::Physical, Touch::Read),
                Op::Load(access) => (access.space, Touch::Read),
                Op::Matrix(MatrixOp::Load(access)) => (access.space, Touch::Read),
                Op::Store(access) => (access.space, Touch::Write),
                Op::Matrix(MatrixOp::Store(access)) => (access.space, Touch::Write),
                Op::Atomic { space, .. } => (space, Touch::Write),
                _ => return,
            };
            if space == Space::Physical {
                uses.unnamed.push(touch);
            } else if space.has_descriptor() && touch == Touch::Write {
                match function.producer(inst.args[0]).map(|source| (source.op, &source.args)) {
                    Some((Op::Buffer(binding), args)) => {
                        uses.named.push((name(binding, args[0], false), touch))
                    }
                    _ => writes_any_buffer = true,
                }
            }
        });
        if writes_any_buffer {
            uses.named
                .iter_mut()
                .filter(|(named, _)| !named.is_image)
                .for_each(|entry| entry.1 = Touch::Write);
        }
        uses.named.sort_unstable();
        uses.named.dedup_by_key(|&mut (named, _)| named);
        uses
    }

    /// In order, and each once.
    pub fn written_bindings(&self) -> Vec<Binding> {
        let written = self.named.iter().filter(|(_, touch)| *touch == Touch::Write);
        let mut bindings: Vec<_> = written.map(|(named, _)| named.binding).collect();
        bindings.dedup();
        bindings
    }
}

struct Descriptor {
    table: u32,
    offset: u64,
    is_image: bool,
    touch: Touch,
}

/// The descriptors that lead to all that a stage touches.
pub struct Footprint {
    descriptors: Vec<Descriptor>,
    /// What it does to memory that none of those bound.
    anywhere: Vec<Touch>,
}

impl Footprint {
    pub(crate) fn new(uses: Uses, layout: &Layout) -> Footprint {
        let (mut descriptors, mut anywhere) = (Vec::new(), uses.unnamed);
        for (Named { binding, element, is_image }, touch) in uses.named {
            let place = layout.bindings[&binding];
            let elements = match element {
                // Earlier commands may be writing these descriptors, so they cannot be read ahead.
                _ if layout.source != DescriptorSource::Sets => {
                    anywhere.extend([touch, Touch::ReadDescriptors]);
                    continue;
                }
                _ if place.inline_block => continue,
                Some(element) => element..element.saturating_add(1),
                None if place.count <= MAX_ELEMENTS => 0..place.count,
                None => {
                    anywhere.push(touch);
                    continue;
                }
            };
            let offsets = elements.filter_map(|element| place.element_offset(element));
            descriptors.extend(offsets.map(|offset| Descriptor {
                table: place.table,
                offset,
                is_image,
                touch,
            }));
        }
        anywhere.sort_unstable();
        anywhere.dedup();
        Footprint { descriptors, anywhere }
    }

    /// Visits the addresses that the stage may touch with these resources. Where there are none, it may be any.
    ///
    /// # Safety
    /// The tables of `resources` must be readable.
    #[inline]
    pub unsafe fn visit(&self, resources: &Resources, mut visit: impl FnMut(Option<Range<u64>>, Touch)) {
        self.anywhere.iter().for_each(|&touch| visit(None, touch));
        for &Descriptor { table, offset, is_image, touch } in &self.descriptors {
            // SAFETY: the caller's promise. A descriptor that is stale or of another type only gives a needless range.
            let bytes = unsafe {
                match is_image {
                    true => resources.read::<ImageDescriptor>(table, offset).bytes(),
                    false => Some(buffer_bytes(resources.read(table, offset), touch)),
                }
            };
            visit(bytes, touch);
        }
    }
}

fn buffer_bytes(BufferDescriptor { address, size }: BufferDescriptor, touch: Touch) -> Range<u64> {
    let unit = if touch == Touch::Read { UNIFORM_BUFFER_ALIGNMENT.into() } else { 1 };
    address..address.saturating_add(size.checked_next_multiple_of(unit).unwrap_or(size))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::Builder;

    #[test]
    fn asking_for_a_size_uses_the_descriptor() {
        let (mut b, binding) = (Builder::default(), Binding { set: 0, binding: 3 });
        let element = b.constant(0);
        b.emit(Op::BufferSize(binding), &[element]);
        assert!(Uses::of(&b.finish()).named.iter().map(|(named, _)| named.binding).eq([binding]));
    }
}
