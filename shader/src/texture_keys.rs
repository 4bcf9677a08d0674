//! The bound formats and samplers that a stage's code is specialised on.

use std::mem::offset_of;

use sampling::{ImageKey, SamplerKey};
use smallvec::SmallVec;

use crate::ir::{self, Function, Op, Space, Value};
use crate::resources::{Layout, Resources, TextureDescriptor};
use crate::{Binding, HEAP_IMAGE_BYTES, HEAP_SAMPLER_BYTES};

/// Stages that name more descriptors than this call shared routines for the rest.
const MAX_KEYS: usize = 64;
/// How deeply the operations of a [`Formula`] may nest.
const MAX_DEPTH: u32 = 5;

/// The key of each image and sampler that a stage names by an index that is known before it runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TextureKeys(SmallVec<[u32; 12]>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TexturePart {
    Image,
    Sampler,
}

impl TexturePart {
    /// Where the part, which starts with its key, lies in a descriptor of a binding, and how long that is.
    pub fn place(self, binding: Binding) -> (usize, usize) {
        match (self, binding.is_of_heaps()) {
            (TexturePart::Image, true) => (0, HEAP_IMAGE_BYTES),
            (TexturePart::Sampler, true) => (0, HEAP_SAMPLER_BYTES),
            (TexturePart::Image, false) => {
                (offset_of!(TextureDescriptor, image), size_of::<TextureDescriptor>())
            }
            (TexturePart::Sampler, false) => {
                (offset_of!(TextureDescriptor, sampler), size_of::<TextureDescriptor>())
            }
        }
    }
}

/// A value that follows from the push constants alone, as a material's place in a heap does.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Formula {
    Constant(u32),
    /// The word at this offset.
    Pushed(u32),
    Apply(Op, Box<[Formula; 2]>),
}

impl Formula {
    fn of(function: &Function, layout: &Layout, value: Value, depth: u32) -> Option<Formula> {
        if let Some(bits) = function.constant(value) {
            return Some(Formula::Constant(bits));
        }
        let inst = function.producer(value).filter(|_| depth > 0)?;
        let operand = |value| Formula::of(function, layout, value, depth - 1);
        match (inst.op, &inst.args[..]) {
            (Op::Load(access), &[start]) if access.space == Space::PushConstant && access.bytes == 4 => {
                let word = inst.results.iter().position(|result| result == value)? as u32;
                let end = function.constant(start)?.checked_add(4 * word + 4)?;
                (end <= layout.push_constant_bytes).then_some(Formula::Pushed(end - 4))
            }
            (op, &[a, b]) if op.is_integer() => {
                Some(Formula::Apply(op, Box::new([operand(a)?, operand(b)?])))
            }
            _ => None,
        }
    }

    /// # Safety
    /// The push constants must be those of the layout that the formula was made for.
    unsafe fn value(&self, resources: &Resources) -> u32 {
        // SAFETY: the caller's promise, and the words lie within that layout's push constants.
        unsafe {
            match self {
                Formula::Constant(bits) => *bits,
                Formula::Pushed(offset) => {
                    ((resources.push_constants + u64::from(*offset)) as *const u32).read_unaligned()
                }
                Formula::Apply(op, operands) => {
                    ir::evaluate(*op, &operands.each_ref().map(|operand| operand.value(resources)))
                        .unwrap_or(0)
                }
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct KeyPlace {
    table: u32,
    /// Of the descriptor.
    offset: Formula,
    /// As [`TexturePart::place`] gives them.
    within: usize,
    bytes: usize,
}

/// Where a stage's keys are read from, in the order of [`TextureKeys`].
#[derive(Debug, Default)]
pub(crate) struct KeyPlaces(Vec<KeyPlace>);

impl KeyPlace {
    fn new(
        function: &Function,
        layout: &Layout,
        binding: Binding,
        element: Value,
        part: TexturePart,
    ) -> Option<KeyPlace> {
        let (descriptors, (within, bytes)) = (layout.bindings.get(&binding)?, part.place(binding));
        let offset = match function.constant(element) {
            Some(element) => Formula::Constant(descriptors.element_offset(element)?.try_into().ok()?),
            None if binding.is_of_heaps() => Formula::of(function, layout, element, MAX_DEPTH)?,
            None => return None,
        };
        Some(KeyPlace { table: descriptors.table, offset, within, bytes })
    }

    /// # Safety
    /// As for [`KeyPlaces::read`].
    #[inline]
    unsafe fn read(&self, resources: &Resources) -> u32 {
        // SAFETY: the caller's promise, and the key lies within its table.
        unsafe {
            let table = resources.table(self.table);
            let offset = u64::from(match &self.offset {
                Formula::Constant(offset) => *offset,
                formula => formula.value(resources),
            });
            // Code finds a null descriptor in place of one that the table cuts short.
            if offset + self.bytes as u64 > table.size {
                return 0;
            }
            ((table.address + offset + self.within as u64) as *const u32).read_unaligned()
        }
    }
}

impl KeyPlaces {
    pub fn of(function: &Function, layout: &Layout) -> KeyPlaces {
        let mut places = Vec::new();
        function.for_each_inst(&function.body, &mut |inst| {
            let Op::Image { image, sampler, .. } = inst.op else { return };
            let parts = [(Some(image), TexturePart::Image), (sampler, TexturePart::Sampler)];
            for ((binding, part), &element) in parts.into_iter().zip(&inst.args) {
                let place =
                    binding.and_then(|binding| KeyPlace::new(function, layout, binding, element, part));
                places.extend(place.filter(|place| places.len() < MAX_KEYS && !places.contains(place)));
            }
        });
        KeyPlaces(places)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// # Safety
    /// The tables and the push constants of `resources` must be readable.
    #[inline]
    pub unsafe fn read(&self, resources: &Resources) -> TextureKeys {
        // SAFETY: the caller's promise.
        TextureKeys(self.0.iter().map(|place| unsafe { place.read(resources) }).collect())
    }

    /// The keys of the given array elements, where they are known.
    pub fn look_up(
        &self,
        keys: Option<&TextureKeys>,
        function: &Function,
        layout: &Layout,
        (image, sampler): (Binding, Option<Binding>),
        elements: [Value; 2],
    ) -> (Option<ImageKey>, Option<SamplerKey>) {
        let key = |binding, element, part| {
            let place = KeyPlace::new(function, layout, binding, element, part)?;
            keys?.0.get(self.0.iter().position(|known| *known == place)?).copied()
        };
        // Whatever garbage a heap holds, code reads no further than its descriptors are long.
        let in_heaps = image.is_of_heaps();
        let image = key(image, elements[0], TexturePart::Image).map(bytemuck::cast::<_, ImageKey>);
        let bound = sampler.and_then(|sampler| key(sampler, elements[1], TexturePart::Sampler));
        let bound = bound.map(bytemuck::cast::<_, SamplerKey>);
        let embedded =
            sampler.and_then(|sampler| layout.embedded_sampler(sampler)).map(|sampler| sampler.key);
        (
            image.map(|key| if in_heaps { key.compact() } else { key }),
            embedded.or(bound.map(|key| if in_heaps { key.compact() } else { key })),
        )
    }
}
