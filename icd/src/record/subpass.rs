//! Render pass instances, recorded as one pass of dynamic rendering for each subpass.
//!
//! An attachment's load operation belongs to the first subpass that uses each of its views, and its store
//! operation to the last ("Render Pass Load Operations"). In between it is stored and loaded.

use generated::ffi::clear_bits;
use rasterizer::{Attachment, LoadOp, PassInfo, Rect, Resolve, ResolveMode, ShadingRateAttachment, StoreOp};
use runtime::contents::Cause;
use sampling::transfer::Region;
use smallvec::SmallVec;
use texel::{Aspect, Surface};

use super::list::Command;
use super::note::Note;
use super::{CommandBuffer, load_op, pass_notes, store_op};
use crate::checking::is_checking;
use crate::pipeline::translate;
use crate::prelude::*;
use crate::render_pass::{Operations, Reference, RenderPass, Subpass};
use crate::resource::ImageView;
use crate::resource::transfer::Transfer;

#[derive(Clone)]
pub(super) struct RenderPassInstance {
    pass: Ref<RenderPass>,
    subpass: usize,
    area: Rect,
    layers: u32,
    attachments: SmallVec<[AttachmentState; 4]>,
}

#[derive(Clone)]
struct AttachmentState {
    view: Ref<ImageView>,
    clear_bits: [u32; 4],
    /// The views that earlier subpasses have used. Without multiview, bit 0 stands for all layers.
    loaded_views: u32,
}

impl RenderPassInstance {
    fn subpass(&self) -> &Subpass {
        &self.pass.subpasses[self.subpass]
    }

    fn views(&self) -> u32 {
        self.subpass().view_mask.max(1)
    }

    fn operations(&self, index: usize, aspect: Aspect) -> Operations {
        let description = &self.pass.attachments[index];
        if aspect == Aspect::Stencil { description.stencil } else { description.color_or_depth }
    }

    fn first_load(&self, index: usize, aspect: Aspect) -> LoadOp {
        load_op(self.operations(index, aspect).load, self.attachments[index].clear_bits, aspect)
    }

    /// Whether the pass itself can perform the load operation. It cannot for only some of its views.
    fn loads_in_pass(&self, index: usize) -> bool {
        self.subpass().renders_to(index) && self.attachments[index].loaded_views & self.views() == 0
    }

    fn surface(&self, reference: Reference, aspect: Aspect) -> Option<Surface> {
        self.attachments[reference?].view.attachment(aspect)
    }

    fn attachment(
        &self,
        reference: Reference,
        aspect: Aspect,
        resolve: Option<Resolve>,
    ) -> Option<Attachment> {
        let (index, surface) = (reference?, self.surface(reference, aspect)?);
        let last = self.pass.attachments[index].last_use == self.subpass;
        Some(Attachment {
            surface,
            cleared: self.attachments[index].view.clear_record(aspect),
            load: if self.loads_in_pass(index) { self.first_load(index, aspect) } else { LoadOp::Load },
            store: if last { store_op(self.operations(index, aspect).store) } else { StoreOp::Store },
            resolve,
        })
    }

    fn resolve(&self, reference: Reference, aspect: Aspect, mode: ResolveMode) -> Option<Resolve> {
        let view = &self.attachments[reference?].view;
        Some(Resolve { surface: view.attachment(aspect)?, cleared: view.clear_record(aspect), mode })
    }

    fn color(&self, index: usize) -> Option<Attachment> {
        let subpass = self.subpass();
        let target = subpass.resolves.get(index).copied().flatten();
        let mut resolve = self.resolve(target, Aspect::Color, ResolveMode::Average);
        if let Some(own) = resolve.as_mut().filter(|own| own.surface.format.info().numeric.is_integer()) {
            own.mode = ResolveMode::SampleZero;
        }
        self.attachment(*subpass.colors.get(index)?, Aspect::Color, resolve)
    }

    fn depth_or_stencil(&self, aspect: Aspect, mode: vk::ResolveModeFlags) -> Option<Attachment> {
        let subpass = self.subpass();
        let in_place =
            self.surface(subpass.depth_stencil, aspect).is_some_and(|own| own.samples < subpass.samples);
        let target = if in_place { subpass.depth_stencil } else { subpass.depth_stencil_resolve };
        let resolve = translate::resolve_mode(mode).and_then(|mode| self.resolve(target, aspect, mode));
        self.attachment(subpass.depth_stencil, aspect, resolve)
    }

    fn pass_info(&self) -> PassInfo {
        let subpass = self.subpass();
        PassInfo {
            area: self.area,
            layers: self.layers,
            view_mask: subpass.view_mask,
            samples: subpass.samples,
            colors: std::array::from_fn(|index| self.color(index)),
            depth: self.depth_or_stencil(Aspect::Depth, subpass.depth_resolve_mode),
            stencil: self.depth_or_stencil(Aspect::Stencil, subpass.stencil_resolve_mode),
            tests_have_holes: [false; 2],
            shading_rates: self.surface(subpass.shading_rates, Aspect::Color).map(|surface| {
                let vk::Extent2D { width, height } = subpass.rate_texel_size;
                ShadingRateAttachment { surface, texel_size: [width, height] }
            }),
        }
    }

    /// Clears the views of an attachment that this subpass is the first to use, ahead of the pass.
    fn clear_before(&self, index: usize, cmd: &mut CommandBuffer) {
        let fresh = self.views() & !self.attachments[index].loaded_views;
        let layers = if self.subpass().view_mask == 0 { self.layers } else { 1 };
        let Rect { x, y, width, height } = self.area;
        for aspect in [Aspect::Color, Aspect::Depth, Aspect::Stencil] {
            let (Some(surface), LoadOp::Clear(value)) =
                (self.surface(Some(index), aspect), self.first_load(index, aspect))
            else {
                continue;
            };
            for view in (0..u32::BITS).filter(|view| fresh >> view & 1 != 0) {
                let region = Region { origin: [x as u32, y as u32, view], extent: [width, height, layers] };
                self.attachments[index].view.abandon_cleared_tiles();
                cmd.list.transfer(Transfer::Clear { surface, region, value });
            }
        }
    }

    /// In checked mode, makes `area` undefined in those aspects and views of attachments that `views` gives.
    fn discard(
        &self,
        cmd: &mut CommandBuffer,
        cause: Cause,
        area: Region,
        views: impl Fn(usize, Operations) -> u32,
    ) {
        let layers = if self.subpass().view_mask == 0 { self.layers } else { 1 };
        for index in (0..self.attachments.len()).take_while(|_| is_checking()) {
            for aspect in [Aspect::Color, Aspect::Depth, Aspect::Stencil] {
                let Some(surface) = self.surface(Some(index), aspect) else { continue };
                let views = views(index, self.operations(index, aspect));
                for view in (0..u32::BITS).filter(|view| views >> view & 1 != 0) {
                    let Region { origin: [x, y, _], extent: [width, height, _] } = area;
                    let region = Region { origin: [x, y, view], extent: [width, height, layers] };
                    cmd.list.transfer(Transfer::Discard { surface, region, cause });
                }
            }
        }
    }

    fn render_area(&self) -> Region {
        Region {
            origin: [self.area.x as u32, self.area.y as u32, 0],
            extent: [self.area.width, self.area.height, 0],
        }
    }

    /// "Automatic layout transitions apply to the entire image subresource", in the views that any subpass has.
    fn discard_by_layout(&self, cmd: &mut CommandBuffer) {
        let views = || self.pass.subpasses.iter().fold(0, |views, subpass| views | subpass.view_mask.max(1));
        let is_undefined = |operations: Operations| operations.initial_layout == vk::ImageLayout::UNDEFINED;
        self.discard(
            cmd,
            Cause::TRANSITION,
            Region::WHOLE,
            |_, own| if is_undefined(own) { views() } else { 0 },
        );
    }

    /// Ends the subpass, with the store operations of the attachments that it uses last and does not render to.
    fn end_subpass(&self, cmd: &mut CommandBuffer) {
        cmd.end_pass();
        self.discard(cmd, Cause::STORE_OP, self.render_area(), |index, operations| {
            let is_last =
                self.pass.attachments[index].last_use == self.subpass && !self.subpass().renders_to(index);
            let is_dropped = is_last && store_op(operations.store) == StoreOp::DontCare;
            if is_dropped { self.attachments[index].loaded_views } else { 0 }
        });
    }

    fn begin_subpass(mut self, cmd: &mut CommandBuffer) {
        let pass = self.pass;
        let Some(subpass) = pass.subpasses.get(self.subpass) else {
            return cmd.fail(invalid!("the render pass has no subpass {}", self.subpass));
        };
        if let Some(order) = &pass.order {
            let views: Vec<_> = self.attachments.iter().map(|attachment| attachment.view).collect();
            cmd.note(|| {
                Note::Subpass(pass_notes::of_subpass((&pass, order), self.subpass, &views, &self.pass_info()))
            });
        }
        if self.subpass == 0 {
            self.discard_by_layout(cmd);
        }
        self.discard(cmd, Cause::LOAD_OP, self.render_area(), |index, operations| {
            let is_used = !self.loads_in_pass(index) && subpass.attachments().any(|used| used == index);
            let is_dropped = is_used && operations.load == vk::AttachmentLoadOp::DONT_CARE;
            if is_dropped { self.views() & !self.attachments[index].loaded_views } else { 0 }
        });
        subpass
            .attachments()
            .filter(|&index| !self.loads_in_pass(index))
            .for_each(|index| self.clear_before(index, cmd));
        cmd.begin_pass(self.pass_info());
        // Shaders read input attachments from memory, which a load operation must therefore reach.
        if subpass.inputs.iter().flatten().any(|&index| self.loads_in_pass(index)) {
            cmd.push(Command::Barrier);
        }
        let views = self.views();
        subpass.attachments().for_each(|index| self.attachments[index].loaded_views |= views);
        cmd.state.render_pass = Some(self);
    }
}

pub fn cmd_begin_render_pass(
    cmd: &mut CommandBuffer,
    info: &Valid<vk::RenderPassBeginInfo>,
    _: vk::SubpassContents,
) {
    let (pass, framebuffer) = (info.render_pass().get(), info.framebuffer().get());
    let views = match info.next::<vk::RenderPassAttachmentBeginInfo>() {
        Some(imageless) if framebuffer.views.is_empty() => imageless.attachments(),
        _ => &framebuffer.views,
    };
    if views.len() != pass.attachments.len() {
        let (given, needed) = (views.len(), pass.attachments.len());
        return cmd.fail(invalid!("the framebuffer has {given} attachments, and the render pass {needed}"));
    }
    let bound = views.iter().zip(&pass.attachments).enumerate().map(|(index, (view, description))| {
        let cleared = [description.color_or_depth.load, description.stencil.load]
            .contains(&vk::AttachmentLoadOp::CLEAR);
        let value = cleared.then(|| info.clear_values().get(index)).flatten();
        AttachmentState {
            view: view.get(),
            clear_bits: value.map(clear_bits).unwrap_or_default(),
            loaded_views: 0,
        }
    });
    cmd.list.ends_frame |= pass.ends_frame;
    let (area, layers) = (translate::rect(info.render_area), framebuffer.layers);
    RenderPassInstance { pass, subpass: 0, area, layers, attachments: bound.collect() }.begin_subpass(cmd);
}

pub fn cmd_next_subpass(cmd: &mut CommandBuffer, _: vk::SubpassContents) {
    if let Some(instance) = cmd.state.render_pass.take() {
        instance.end_subpass(cmd);
        RenderPassInstance { subpass: instance.subpass + 1, ..instance }.begin_subpass(cmd);
    }
}

pub fn cmd_end_render_pass(cmd: &mut CommandBuffer) {
    match cmd.state.render_pass.take() {
        Some(instance) => instance.end_subpass(cmd),
        None => cmd.end_pass(),
    }
}

pub fn cmd_begin_render_pass2(
    cmd: &mut CommandBuffer,
    info: &Valid<vk::RenderPassBeginInfo>,
    begin: &Valid<vk::SubpassBeginInfo>,
) {
    cmd_begin_render_pass(cmd, info, begin.contents);
}

pub fn cmd_next_subpass2(
    cmd: &mut CommandBuffer,
    begin: &Valid<vk::SubpassBeginInfo>,
    _: &Valid<vk::SubpassEndInfo>,
) {
    cmd_next_subpass(cmd, begin.contents);
}

pub fn cmd_end_render_pass2(cmd: &mut CommandBuffer, _: &Valid<vk::SubpassEndInfo>) {
    cmd_end_render_pass(cmd);
}
