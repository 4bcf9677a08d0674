//! The attachments of a pass, and how far each tile has come.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use os::memory::grow;
use runtime::{Compiler, Kernel};
use sampling::transfer;
use shader::Error;
use texel::Surface;

use super::transient;
use crate::api::{Attachment, ClearRecord, LoadOp, PassInfo, ShadingRateAttachment, StoreOp};
use crate::codegen::{self, compile_resolve};
use crate::layout::{
    ATTACHMENTS, Bounds, TILE_SHIFT, TileId, TileLayout, by_attachment, sample_count, standard_locations,
};
use crate::scratch::Fallible;

#[derive(Clone)]
pub struct TargetAttachment {
    /// A clear's value is the texel's words here.
    pub info: Attachment,
    /// The word of the tile at which its planes start.
    pub start: usize,
    pub resolver: Option<Kernel<codegen::ResolveFn>>,
    /// What the resolver makes of the load operation's clear, once a tile has found out.
    pub resolved_clear: OnceLock<[u32; 4]>,
    /// The image of one sample behind transient samples. A tile's first load is from there. Shaders read it as an input
    /// attachment, so each store of the samples is resolved to it.
    pub original: Option<Surface>,
    /// Nothing needs that image after the pass.
    pub discards_original: bool,
}

impl TargetAttachment {
    pub fn texels(&self) -> (&Surface, ClearRecord) {
        (&self.info.surface, self.info.cleared)
    }

    /// Whether a resolve must reach the tiles that nothing has touched too.
    pub fn resolves_untouched(&self) -> bool {
        self.original.is_none() || matches!(self.info.load, LoadOp::Clear(_))
    }

    fn prepare_resolve(&mut self, compiler: &Compiler, samples: usize) -> Result<(), Error> {
        if let (Some(resolve), None) = (self.info.resolve, &self.resolver) {
            self.resolver = Some(compile_resolve(compiler, self.info.surface.format, samples, resolve.mode)?);
        }
        Ok(())
    }
}

pub struct Target {
    pub attachments: [Option<TargetAttachment>; ATTACHMENTS],
    pub shading_rates: Option<ShadingRateAttachment>,
    pub layout: TileLayout,
    /// That of the layout, which each draw asks for.
    pub stencil_start: usize,
    pub area: Bounds,
    pub tiles: Bounds,
    /// Under multiview, layers are views, and these are all up to the last.
    pub layers: u32,
    pub view_mask: u32,
    /// For each tile of each layer, whether its load operations have reached memory.
    /// Only a pass that runs in several steps needs it.
    started: OnceLock<Vec<AtomicBool>>,
    /// Whether some tile may not have started.
    pub has_pending_clears: bool,
    _transients: Vec<Vec<u8>>,
}

impl Target {
    /// An attachment that cannot be prepared is left out, with the reason in `error`.
    pub fn new(compiler: &Compiler, info: &PassInfo, error: &OnceLock<Error>) -> Self {
        let mut attachments = by_attachment(info.colors, info.depth, info.stencil);
        let (mut transients, mut originals) = (Vec::new(), [None; ATTACHMENTS]);
        for (entry, original) in attachments.iter_mut().zip(&mut originals).filter(|_| info.samples > 1) {
            let Some(attachment) = entry.as_mut().filter(|used| used.surface.samples == 1) else { continue };
            *original = Some((attachment.surface, attachment.store));
            match transient::replace(attachment, info) {
                Ok(memory) => transients.push(memory),
                Err(cause) => (_, *entry) = (error.set(cause), None),
            }
        }
        let samples =
            sample_count(attachments.iter().flatten().map(|used| used.surface.samples).max().unwrap_or(1));
        let layout = TileLayout {
            formats: attachments.map(|attachment| Some(attachment?.surface.format)),
            samples,
            locations: standard_locations(samples),
            tests_have_holes: info.tests_have_holes,
        };
        let prepared = std::array::from_fn(|index| {
            let mut attachment = attachments[index]?;
            if let LoadOp::Clear(value) = &mut attachment.load {
                *value = transfer::pack_texel(compiler, attachment.surface.format, *value)
                    .map_err(|cause| error.set(cause))
                    .ok()?;
            }
            let mut prepared = TargetAttachment {
                info: attachment,
                start: layout.start(index),
                resolver: None,
                resolved_clear: OnceLock::new(),
                original: originals[index].map(|(surface, _)| surface),
                discards_original: originals[index].is_some_and(|(_, store)| store != StoreOp::Store),
            };
            if prepared.original.is_some() {
                prepared.prepare_resolve(compiler, samples).map_err(|cause| error.set(cause)).ok()?;
            }
            Some(prepared)
        });
        let layers = info.view_mask.checked_ilog2().map_or(info.layers, |last| last + 1);
        let area = Bounds::from(info.area);
        let tiles = area.cells(TILE_SHIFT);
        let clears =
            attachments.iter().flatten().any(|attachment| matches!(attachment.load, LoadOp::Clear(_)));
        Self {
            attachments: prepared,
            shading_rates: info.shading_rates,
            layout,
            stencil_start: layout.stencil_start(),
            area,
            tiles,
            layers,
            view_mask: info.view_mask,
            started: OnceLock::new(),
            has_pending_clears: clears,
            _transients: transients,
        }
    }

    /// A copy to bind draws with, which must not be rendered to.
    pub fn outline(&self) -> Self {
        Self {
            attachments: self.attachments.clone(),
            started: OnceLock::new(),
            _transients: Vec::new(),
            ..*self
        }
    }

    pub fn has_attachments(&self) -> bool {
        self.attachments.iter().any(Option::is_some)
    }

    #[inline]
    pub fn renders(&self, layer: u32) -> bool {
        layer < self.layers && (self.view_mask == 0 || self.view_mask >> layer & 1 != 0)
    }

    /// The tiles of all the layers that are rendered.
    pub fn tile_count(&self) -> usize {
        let layers = if self.view_mask == 0 { self.layers } else { self.view_mask.count_ones() };
        self.tiles.size().iter().product::<usize>() * layers as usize
    }

    pub fn tile(&self, number: usize) -> TileId {
        let [columns, rows] = self.tiles.size();
        let (layer, within) = (number / (columns * rows), [number % columns, number / columns % rows]);
        let layer = match self.view_mask {
            0 => layer as u32,
            mask => (0..layer).fold(mask, |later, _| later & (later - 1)).trailing_zeros(),
        };
        TileId { layer, position: [0, 1].map(|axis| self.tiles.low[axis] + within[axis] as i32) }
    }

    /// Starts to keep track of the tiles whose load operations have reached memory.
    pub fn track_starts(&self) -> Fallible {
        let loads_all = self
            .attachments
            .iter()
            .flatten()
            .all(|attachment| attachment.info.load == LoadOp::Load && attachment.original.is_none());
        if !loads_all && self.started.get().is_none() {
            let (mut flags, count) =
                (Vec::new(), self.tiles.size().iter().product::<usize>() * self.layers as usize);
            grow(|| flags.try_reserve_exact(count))?;
            flags.resize_with(count, AtomicBool::default);
            self.started.get_or_init(|| flags);
        }
        Ok(())
    }

    pub fn started(&self, tile: TileId) -> Option<&AtomicBool> {
        let [columns, rows] = self.tiles.size();
        let [column, row] = [0, 1].map(|axis| (tile.position[axis] - self.tiles.low[axis]) as usize);
        self.started.get()?.get((tile.layer as usize * rows + row) * columns + column)
    }

    /// Whether the end of the pass has work in tiles that the last batch does not touch.
    pub fn ends_everywhere(&self) -> bool {
        self.attachments.iter().flatten().any(|attachment @ TargetAttachment { info, .. }| {
            let stores_clear = matches!(info.load, LoadOp::Clear(_)) && info.store == StoreOp::Store;
            let resolves = attachment.resolver.is_some() && !attachment.discards_original;
            stores_clear && self.has_pending_clears
                || resolves && (attachment.resolves_untouched() || self.started.get().is_some())
        })
    }

    pub fn resolves(&self) -> bool {
        self.attachments.iter().flatten().any(|attachment| attachment.resolver.is_some())
    }

    pub fn prepare_resolves(&mut self, compiler: &Compiler) -> Result<(), Error> {
        let samples = self.layout.samples;
        self.attachments
            .iter_mut()
            .flatten()
            .try_for_each(|attachment| attachment.prepare_resolve(compiler, samples))
    }
}
