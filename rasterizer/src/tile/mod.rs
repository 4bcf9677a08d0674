//! The back end: each tile stays in one thread's cache from its load or clear to its store.

mod blocks;
mod collect;
mod coverage;
mod edges;
mod fragments;
mod index;
pub mod layout;
mod memory;
mod ordered_reads;
mod packing;
mod pricing;
mod rasterize;
mod scissor;
mod shade;
mod triangles;
mod workers;

use std::sync::atomic::Ordering;

pub use layout::{ATTACHMENTS, DEPTH, STENCIL, TileLayout};
pub use packing::Packing;
pub use pricing::Prices;
use runtime::Host;
use texel::Surface;
pub use triangles::{Binned, Gradients, Records};
pub use workers::Tiles;

use crate::batch::{Batch, Fill, Job};
use crate::bins::{TILE_SHIFT, TileId};
use crate::bounds::Bounds;
use crate::chunk::Chunk;
use crate::commands::{LoadOp, StoreOp};
use crate::simd::{Isa, Vectorised, dispatch};
use crate::target::{Slot, Target};
use index::Index;
use layout::TILE_SIZE;
use memory::Patch;
use rasterize::Window;
use triangles::Triangles;

/// How far a run of the batch takes the attachments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Tiles that nothing touches may keep their clears for later.
    Progress,
    /// All of the attachments' memory is current.
    Current,
    /// The pass ends, with its resolves and store operations.
    End,
}

pub struct Context<'a> {
    pub host: &'a Host,
    pub batch: &'a Batch,
    pub target: &'a Target,
    /// Those that have filled the chunks.
    pub jobs: &'a [Job],
    pub chunks: &'a [Chunk],
    pub goal: Goal,
}

impl Context<'_> {
    #[inline]
    fn is_stopped(&self) -> bool {
        self.host.monitor.is_stopped()
    }
}

/// The memory that a tile is rendered in.
struct Room<'a> {
    planes: &'a mut [u32],
    records: &'a mut Records,
    window: &'a mut Window,
    scratch: &'a mut Scratch,
}

#[derive(Default)]
struct Scratch {
    scissor: scissor::Scissor,
    fragments: fragments::Fragments,
    packed: packing::Packed,
}

/// A tile that is being rendered.
struct Tile<'a> {
    context: &'a Context<'a>,
    /// In pixels.
    origin: [i32; 2],
    layer: u32,
    /// The attachments' planes, and then room for a resolved one.
    planes: &'a mut [u32],
    triangles: Triangles<'a>,
    window: &'a mut Window,
    scratch: &'a mut Scratch,
    /// Whether clears have reached memory in an earlier run.
    started: bool,
    /// The attachments that are in `planes`, and those that differ from memory: a bit for each.
    loaded: u32,
    changed: u32,
    /// For ordered reads, the pixels that may differ from memory.
    unstored: Bounds,
    /// Whether waiting fragments have depth or stencil tests to do.
    tests_wait: bool,
}

/// With `always`, the tile is finished even if no command touches it.
fn render(context: &Context, index: &Index, id: TileId, always: bool, room: Room) {
    let started = context.target.started(id);
    let mut tile = Tile {
        context,
        origin: id.position.map(|position| position << TILE_SHIFT),
        layer: id.layer,
        planes: room.planes,
        triangles: Triangles::new(room.records),
        window: room.window,
        scratch: room.scratch,
        started: started.is_some_and(|started| started.load(Ordering::Relaxed)),
        loaded: 0,
        changed: 0,
        unstored: Bounds::default(),
        tests_wait: false,
    };
    tile.collect(index, id);
    tile.complete();
    if always || tile.loaded != 0 {
        tile.finish();
        started.inspect(|started| started.store(true, Ordering::Relaxed));
    }
}

impl Tile<'_> {
    /// Brings attachments into the tile, unless they are there.
    #[inline]
    fn load(&mut self, attachments: u32) {
        if attachments & !self.loaded != 0 {
            self.load_missing(attachments);
        }
    }

    fn load_missing(&mut self, attachments: u32) {
        let (target, missing) = (self.context.target, attachments & !self.loaded);
        self.loaded |= missing;
        for (index, slot) in slots(target).filter(|(index, _)| missing >> index & 1 != 0) {
            let original = slot.original.as_ref().filter(|_| !self.started);
            let (surface, samples) = (original.unwrap_or(&slot.attachment.surface), target.layout.samples);
            let (patch, planes) = (self.patch(surface), &mut self.planes[slot.start..]);
            let texel = match slot.attachment.load {
                LoadOp::Clear(texel) if !self.started => Some(texel),
                LoadOp::DontCare if !self.started => Some([0; 4]),
                _ => None,
            };
            if let Some(texel) = &texel {
                self.changed |= 1 << index;
                dispatch(Move::Fill { planes, samples, texel: &texel[..surface.format.words()] });
            } else {
                let keep = target
                    .layout
                    .depth_scale()
                    .filter(|_| index == DEPTH)
                    .map_or(u32::MAX, |scale| scale as u32);
                dispatch(Move::Load { patch, planes, samples, keep });
                if original.is_some() {
                    self.changed |= 1 << index;
                    memory::repeat_first_sample(
                        &mut self.planes[slot.start..],
                        samples,
                        surface.format.words(),
                    );
                }
            }
        }
    }

    /// Its pixels in the render area.
    fn bounds(&self) -> Bounds {
        Bounds { low: self.origin, high: self.origin.map(|low| low + TILE_SIZE as i32) }
            .intersect(self.context.target.area)
    }

    fn patch<'s>(&self, surface: &'s Surface) -> Patch<'s> {
        self.patch_within(surface, self.bounds())
    }

    fn patch_within<'s>(&self, surface: &'s Surface, bounds: Bounds) -> Patch<'s> {
        // SAFETY: `Rasterizer::begin` was promised the render area, and one thread has each tile.
        unsafe { Patch::new(surface, bounds.intersect(self.bounds()), self.origin, self.layer) }
    }

    fn fill(&mut self, fill: &Fill) {
        let target = self.context.target;
        let Some(slot) = &target.slots[fill.attachment] else { return };
        self.complete();
        self.load(1 << fill.attachment);
        self.changed |= 1 << fill.attachment;
        self.unstored = self.bounds();
        self.scratch.scissor.set(fill.bounds.relative_to(self.origin));
        let texel = &fill.texel[..slot.attachment.surface.format.words()];
        memory::fill_within(
            &mut self.planes[slot.start..],
            target.layout.samples,
            texel,
            &self.scratch.scissor,
        );
    }

    /// Resolves and stores.
    fn finish(&mut self) {
        let (target, ends) = (self.context.target, self.context.goal == Goal::End);
        let samples = target.layout.samples;
        for (index, slot) in slots(target) {
            let stores = !ends || slot.attachment.store == StoreOp::Store;
            let is_pending = match slot.attachment.load {
                LoadOp::Load if slot.original.is_none() => false,
                LoadOp::Clear(_) => !self.started,
                // A later run will load it, and must find the same samples.
                LoadOp::Load | LoadOp::DontCare => !self.started && !ends,
            };
            let is_touched = self.started || self.changed >> index & 1 != 0;
            let resolver = slot.resolver.as_ref().filter(|_| is_touched || slot.resolves_untouched());
            if stores && is_pending || resolver.is_some() {
                self.load(1 << index);
            }
            if stores && self.changed >> index & 1 != 0 {
                dispatch(Move::Store {
                    patch: self.patch(&slot.attachment.surface),
                    planes: &self.planes[slot.start..],
                    samples,
                });
            }
            if let (Some(kernel), Some(resolve)) = (resolver, &slot.attachment.resolve) {
                let patch = self.patch(&resolve.surface);
                let (planes, resolved) = self.planes.split_at_mut(target.layout.start(ATTACHMENTS));
                // SAFETY: the kernel reads this attachment's planes, and writes as many of one sample.
                unsafe { kernel.call(planes[slot.start..].as_ptr().cast(), resolved.as_mut_ptr().cast()) };
                dispatch(Move::Store { patch, planes: resolved, samples: 1 });
            }
        }
    }
}

fn slots(target: &Target) -> impl Iterator<Item = (usize, &Slot)> {
    target.slots.iter().enumerate().filter_map(|(index, slot)| Some((index, slot.as_ref()?)))
}

enum Move<'a> {
    Fill { planes: &'a mut [u32], samples: usize, texel: &'a [u32] },
    Load { patch: Patch<'a>, planes: &'a mut [u32], samples: usize, keep: u32 },
    Store { patch: Patch<'a>, planes: &'a [u32], samples: usize },
}

impl Vectorised for Move<'_> {
    #[inline(always)]
    fn run<I: Isa>(self) {
        match self {
            Move::Fill { planes, samples, texel } => memory::fill(planes, samples, texel),
            Move::Load { patch, planes, samples, keep } => patch.load::<I>(planes, samples, keep),
            Move::Store { patch, planes, samples } => patch.store::<I>(planes, samples),
        }
    }
}
