//! The bound formats and samplers that a stage's code is specialised on.

use sampling::{ImageKey, SamplerKey};
use smallvec::SmallVec;

use crate::Binding;
use crate::ir::{Function, Op};
use crate::resources::{Layout, Resources, TextureDescriptor};

/// Stages that name more descriptors than this call shared routines for the rest.
const MAX_KEYS: usize = 64;

/// The key of each image and sampler that a stage names by a constant index.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TextureKeys(SmallVec<[u32; 12]>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TexturePart {
    Image,
    Sampler,
}

impl TexturePart {
    /// Where the part, which starts with its key, lies in a descriptor.
    pub fn offset(self) -> usize {
        match self {
            TexturePart::Image => std::mem::offset_of!(TextureDescriptor, image),
            TexturePart::Sampler => std::mem::offset_of!(TextureDescriptor, sampler),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct KeyPlace {
    table: u32,
    offset: u64,
}

/// Where a stage's keys are read from, in the order of [`TextureKeys`].
#[derive(Debug, Default)]
pub(crate) struct KeyPlaces(Vec<KeyPlace>);

impl KeyPlace {
    fn new(layout: &Layout, binding: Binding, element: u32, part: TexturePart) -> Option<KeyPlace> {
        let binding = layout.bindings.get(&binding)?;
        Some(KeyPlace {
            table: binding.table,
            offset: binding.element_offset(element)? + part.offset() as u64,
        })
    }
}

impl KeyPlaces {
    pub fn of(function: &Function, layout: &Layout) -> KeyPlaces {
        let mut places = Vec::new();
        function.for_each_inst(&function.body, &mut |inst| {
            let Op::Image { image, sampler, .. } = inst.op else { return };
            let parts = [(Some(image), TexturePart::Image), (sampler, TexturePart::Sampler)];
            for ((binding, part), &element) in parts.into_iter().zip(&inst.args) {
                let named = binding.zip(function.constant(element));
                let place =
                    named.and_then(|(binding, element)| KeyPlace::new(layout, binding, element, part));
                places.extend(place.filter(|place| places.len() < MAX_KEYS && !places.contains(place)));
            }
        });
        KeyPlaces(places)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// # Safety
    /// The tables of `resources` must be readable.
    #[inline]
    pub unsafe fn read(&self, resources: &Resources) -> TextureKeys {
        // SAFETY: the caller's promise.
        TextureKeys(self.0.iter().map(|place| unsafe { resources.read(place.table, place.offset) }).collect())
    }

    /// The keys of the given array elements, where they are known.
    pub fn look_up(
        &self,
        keys: Option<&TextureKeys>,
        layout: &Layout,
        [image, sampler]: [Option<(Binding, u32)>; 2],
    ) -> (Option<ImageKey>, Option<SamplerKey>) {
        let key = |named: Option<(Binding, u32)>, part| {
            let (binding, element) = named?;
            let place = KeyPlace::new(layout, binding, element, part)?;
            keys?.0.get(self.0.iter().position(|&known| known == place)?).copied()
        };
        (
            key(image, TexturePart::Image).map(bytemuck::cast),
            key(sampler, TexturePart::Sampler).map(bytemuck::cast),
        )
    }
}
