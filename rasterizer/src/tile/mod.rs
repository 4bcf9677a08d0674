//! The back end: each tile stays in one thread's cache from its load or clear to its store.

mod blocks;
mod coarse;
mod collect;
mod compact;
mod coverage;
mod edges;
mod fragments;
mod hierarchy;
mod index;
mod memory;
mod ordered_reads;
mod packing;
mod rasterize;
mod scissor;
mod shade;
mod triangles;
mod workers;

use std::ops::Range;
use std::sync::atomic::Ordering;

use runtime::Host;
use texel::Surface;
pub use workers::Tiles;

use crate::api::{ClearRecord, CompareOp, LoadOp, StoreOp};
use crate::batch::{Batch, ClearRect, Job, Target, TargetAttachment};
use crate::layout::{
    ATTACHMENTS, Bounds, Chunk, DEPTH, Records, STENCIL, TILE_SHIFT, TILE_SIZE, TileId, plane_words,
};
use crate::simd::{Isa, Vectorised, dispatch};
use index::Index;
use memory::Region;
use rasterize::Window;
use triangles::Triangles;

/// A pass that stores this much would push its own results out of the caches, so it writes past them.
const STREAMED_BYTES: usize = 16 << 20;

/// Why a batch runs, which says how far it takes the attachments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flush {
    /// The pass goes on. Tiles that nothing touches may keep their clears for later.
    Partial,
    /// All of the attachments' memory is current.
    Barrier,
    /// The pass ends, with its resolves and store operations.
    EndOfPass,
}

pub struct Context<'a> {
    pub host: &'a Host,
    pub batch: &'a Batch,
    pub target: &'a Target,
    /// Those that have filled the chunks.
    pub jobs: &'a [Job],
    pub chunks: &'a [Chunk],
    pub flush: Flush,
}

impl Context<'_> {
    #[inline]
    fn is_stopped(&self) -> bool {
        self.host.monitor.is_stopped()
    }
}

/// The memory that a tile is rendered in.
struct TileMemory<'a> {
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
    /// The pixels that are rendered.
    bounds: Bounds,
    layer: u32,
    /// The attachments' planes, the stencil bytes, and then room for a resolved one.
    planes: &'a mut [u32],
    triangles: Triangles<'a>,
    window: &'a mut Window,
    scratch: &'a mut Scratch,
    /// Whether clears have reached memory in an earlier run.
    started: bool,
    /// The attachments that are in `planes`, and those that differ from memory: a bit for each.
    loaded: u32,
    changed: u32,
    /// For those that a command has cleared whole, the texel. It reaches `planes` only when they are loaded.
    clears: [Option<[u32; 4]>; ATTACHMENTS],
    /// Those that triangles have come near. Colours are only loaded when fragments are left to shade.
    touched: u32,
    /// For ordered reads, the pixels that may differ from memory.
    unstored: Bounds,
    /// Whether waiting fragments have depth or stencil tests to do.
    tests_wait: bool,
    /// If so, the comparison of their trials, unless some had none.
    waiting_trial: Option<CompareOp>,
}

/// Renders some rows of a tile. With `always`, they are finished even if no command touches it.
fn render(context: &Context, index: &Index, id: TileId, rows: Range<i32>, always: bool, memory: TileMemory) {
    let started = context.target.started(id);
    let origin = id.position.map(|position| position << TILE_SHIFT);
    let [left, top] = origin;
    let band = Bounds { low: [left, top + rows.start], high: [left + TILE_SIZE as i32, top + rows.end] };
    memory.window.hierarchy.reset();
    let mut tile = Tile {
        context,
        origin,
        bounds: band.intersect(context.target.area),
        layer: id.layer,
        planes: memory.planes,
        triangles: Triangles::new(memory.records),
        window: memory.window,
        scratch: memory.scratch,
        started: started.is_some_and(|started| started.load(Ordering::Relaxed)),
        loaded: 0,
        changed: 0,
        clears: [None; _],
        touched: 0,
        unstored: Bounds::default(),
        tests_wait: false,
        waiting_trial: None,
    };
    tile.collect(index, id);
    tile.complete();
    if always || tile.loaded | tile.changed | tile.touched != 0 {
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

    /// What all of an attachment's samples are, if it is not loaded and does not come from memory.
    #[inline]
    fn uniform_texel(&self, index: usize) -> Option<[u32; 4]> {
        match self.context.target.attachments[index].as_ref()?.info.load {
            _ if self.loaded >> index & 1 != 0 => None,
            _ if self.clears[index].is_some() => self.clears[index],
            LoadOp::Clear(texel) if !self.started => Some(texel),
            LoadOp::DontCare if !self.started => Some([0; 4]),
            _ => None,
        }
    }

    fn load_missing(&mut self, wanted: u32) {
        let (target, missing) = (self.context.target, wanted & !self.loaded);
        for (index, attachment) in attachments(target).filter(|(index, _)| missing >> index & 1 != 0) {
            let texel = self.uniform_texel(index);
            self.loaded |= 1 << index;
            let original = attachment.original.as_ref().filter(|_| !self.started);
            let (surface, samples) = (original.unwrap_or(&attachment.info.surface), target.layout.samples);
            let (region, planes) =
                (self.region((surface, ClearRecord::default())), &mut self.planes[attachment.start..]);
            if let Some(texel) = &texel {
                self.changed |= 1 << index;
                if index == STENCIL {
                    self.stencil().1.fill(texel[0] as u8);
                } else {
                    dispatch(TileOp::Fill { planes, samples, texel: &texel[..surface.format.words()] });
                }
            } else {
                let keep = target
                    .layout
                    .depth_scale()
                    .filter(|_| index == DEPTH)
                    .map_or(u32::MAX, |scale| scale as u32);
                dispatch(TileOp::Load { region, planes, samples, keep });
                if original.is_some() {
                    self.changed |= 1 << index;
                    memory::repeat_first_sample(
                        &mut self.planes[attachment.start..],
                        samples,
                        surface.format.words(),
                    );
                }
                if index == STENCIL {
                    let (words, bytes) = self.stencil();
                    dispatch(TileOp::Narrow { words, bytes });
                }
            }
        }
    }

    /// The stencil attachment's plane, and its bytes.
    fn stencil(&mut self) -> (&mut [u32], &mut [u8]) {
        let layout = &self.context.target.layout;
        let (planes, bytes) = self.planes[..layout.words()].split_at_mut(layout.stencil_start());
        (&mut planes[layout.start(STENCIL)..], bytemuck::cast_slice_mut(bytes))
    }

    /// Makes an attachment's planes current, for a store or a resolve.
    fn update_planes(&mut self, index: usize) {
        if index == STENCIL {
            let (words, bytes) = self.stencil();
            dispatch(TileOp::Widen { words, bytes });
        }
    }

    fn region<'s>(&self, texels: (&'s Surface, ClearRecord)) -> Region<'s> {
        self.region_within(texels, self.bounds)
    }

    fn region_within<'s>(&self, texels: (&'s Surface, ClearRecord), bounds: Bounds) -> Region<'s> {
        // SAFETY: `Rasterizer::begin` was promised the render area, and one thread has each tile.
        unsafe { Region::new(texels, bounds.intersect(self.bounds), self.origin, self.layer) }
    }

    fn fill(&mut self, fill: &ClearRect) {
        let target = self.context.target;
        let Some(attachment) = &target.attachments[fill.attachment] else { return };
        self.complete();
        self.changed |= 1 << fill.attachment;
        self.unstored = self.bounds;
        if fill.attachment == DEPTH {
            self.window.hierarchy.invalidate();
        }
        if fill.bounds.intersect(self.bounds) == self.bounds {
            self.loaded &= !(1 << fill.attachment);
            self.clears[fill.attachment] = Some(fill.texel);
            return;
        }
        self.load(1 << fill.attachment);
        self.scratch.scissor.set(fill.bounds.relative_to(self.origin));
        let (samples, scissor) = (target.layout.samples, &self.scratch.scissor);
        if fill.attachment == STENCIL {
            let bytes = bytemuck::cast_slice_mut(&mut self.planes[target.stencil_start..]);
            return memory::fill_within(bytes, samples, fill.texel[0] as u8, scissor);
        }
        let planes = self.planes[attachment.start..].chunks_mut(plane_words(samples));
        for (plane, &word) in planes.zip(&fill.texel[..attachment.info.surface.format.words()]) {
            memory::fill_within(plane, samples, word, scissor);
        }
    }

    /// Resolves and stores.
    fn finish(&mut self) {
        let (target, ends) = (self.context.target, self.context.flush == Flush::EndOfPass);
        let (samples, is_large) = (target.layout.samples, stored_bytes(target) >= STREAMED_BYTES);
        for (index, attachment) in attachments(target) {
            let stores = !ends || attachment.info.store == StoreOp::Store;
            let is_touched = (self.changed | self.touched) >> index & 1 != 0;
            // What has been loaded from memory is in the cache already.
            let streams = is_large && ends && !self.started && attachment.info.load != LoadOp::Load;
            let is_pending = match attachment.info.load {
                _ if self.clears[index].is_some() => true,
                LoadOp::Load if attachment.original.is_none() => false,
                LoadOp::Clear(_) => !self.started,
                // A later run will load it, and must find the same samples.
                LoadOp::Load | LoadOp::DontCare => !self.started && (!ends || is_touched),
            };
            let resolves = attachment.resolver.is_some()
                && !(ends && attachment.discards_original)
                && (self.started || is_touched || attachment.resolves_untouched());
            let uniform = self.uniform_texel(index);
            let is_as_loaded = uniform.is_some_and(|texel| attachment.info.load == LoadOp::Clear(texel));
            let resolve = attachment.info.resolve.as_ref().filter(|_| resolves);
            let resolved_clear = attachment.resolved_clear.get().filter(|_| is_as_loaded);
            if let Some(texel) = uniform.filter(|_| !resolves || resolved_clear.is_some()) {
                if stores && is_pending {
                    self.region(attachment.texels()).streaming(streams).fill(texel);
                }
                if let Some((resolve, &texel)) = resolve.zip(resolved_clear) {
                    self.region((&resolve.surface, resolve.cleared)).fill(texel);
                }
                continue;
            }
            if stores && is_pending || resolves {
                self.load(1 << index);
            }
            let stores = stores && self.changed >> index & 1 != 0;
            if stores || resolves {
                self.update_planes(index);
            }
            if stores {
                dispatch(TileOp::Store {
                    region: self.region(attachment.texels()).streaming(streams),
                    planes: &self.planes[attachment.start..],
                    samples,
                });
            }
            if resolves {
                let first = self.resolve(attachment, self.bounds);
                _ = is_as_loaded.then(|| attachment.resolved_clear.set(first));
            }
        }
    }

    /// Resolves current planes within some bounds, and gives the tile's first texel.
    fn resolve(&mut self, attachment: &TargetAttachment, bounds: Bounds) -> [u32; 4] {
        let (Some(kernel), Some(resolve)) = (&attachment.resolver, &attachment.info.resolve) else {
            return [0; 4];
        };
        let region = self.region_within((&resolve.surface, resolve.cleared), bounds);
        let (planes, resolved) = self.planes.split_at_mut(self.context.target.layout.words());
        // SAFETY: the kernel reads this attachment's planes, and writes as many of one sample.
        unsafe { kernel.call(planes[attachment.start..].as_ptr().cast(), resolved.as_mut_ptr().cast()) };
        dispatch(TileOp::Store { region, planes: resolved, samples: 1 });
        let words = resolve.surface.format.words();
        std::array::from_fn(|word| if word < words { resolved[word * plane_words(1)] } else { 0 })
    }
}

fn attachments(target: &Target) -> impl Iterator<Item = (usize, &TargetAttachment)> {
    target
        .attachments
        .iter()
        .enumerate()
        .filter_map(|(index, attachment)| Some((index, attachment.as_ref()?)))
}

/// What the end of the pass writes, but for its resolves.
fn stored_bytes(target: &Target) -> usize {
    let stored = attachments(target).filter(|(_, attachment)| attachment.info.store == StoreOp::Store);
    let texel_bytes: u32 = stored.map(|(_, attachment)| attachment.info.surface.format.bytes()).sum();
    target.tile_count() * TILE_SIZE * TILE_SIZE * target.layout.samples * texel_bytes as usize
}

enum TileOp<'a> {
    Fill { planes: &'a mut [u32], samples: usize, texel: &'a [u32] },
    Load { region: Region<'a>, planes: &'a mut [u32], samples: usize, keep: u32 },
    Store { region: Region<'a>, planes: &'a [u32], samples: usize },
    Narrow { words: &'a [u32], bytes: &'a mut [u8] },
    Widen { words: &'a mut [u32], bytes: &'a [u8] },
}

impl Vectorised for TileOp<'_> {
    #[inline(always)]
    fn run<I: Isa>(self) {
        match self {
            TileOp::Fill { planes, samples, texel } => memory::fill(planes, samples, texel),
            TileOp::Load { region, planes, samples, keep } => region.load::<I>(planes, samples, keep),
            TileOp::Store { region, planes, samples } => region.store::<I>(planes, samples),
            TileOp::Narrow { words, bytes } => {
                bytes.iter_mut().zip(words).for_each(|(byte, &word)| *byte = word as u8)
            }
            TileOp::Widen { words, bytes } => {
                words.iter_mut().zip(bytes).for_each(|(word, &byte)| *word = byte.into())
            }
        }
    }
}
