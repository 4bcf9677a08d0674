//! Dynamic rendering. A suspended pass simply ends with its attachments stored, and resuming loads them.

use generated::ffi::clear_bits;
use rasterizer::{
    Attachment, AttachmentIndex, Clear, LoadOp, Locations, PassInfo, Resolve, ShadingRateAttachment, StoreOp,
};
use texel::Aspect;

use super::deferred_clear::is_only_attached;
use super::list::Command;
use super::note::Note;
use super::{CommandBuffer, pass_notes};
use crate::checking::is_checking;
use crate::pipeline::translate;
use crate::prelude::*;
use crate::render_pass::rendered_samples;
use crate::resource::aspects;
use crate::resource::transfer::aspect_value;

impl CommandBuffer {
    pub(super) fn begin_pass(&mut self, pass: PassInfo) {
        let index = self.list.passes.push(pass);
        self.push(Command::BeginPass(index));
        self.state.in_pass = true;
        self.set().color.locations = Locations::default();
    }

    pub(super) fn end_pass(&mut self) {
        self.push(Command::EndPass);
        self.state.in_pass = false;
    }
}

pub(super) fn load_op(op: vk::AttachmentLoadOp, clear_bits: [u32; 4], aspect: Aspect) -> LoadOp {
    match op {
        vk::AttachmentLoadOp::CLEAR => LoadOp::Clear(aspect_value(clear_bits, aspect)),
        vk::AttachmentLoadOp::DONT_CARE => LoadOp::DontCare,
        _ => LoadOp::Load,
    }
}

pub(super) fn store_op(op: vk::AttachmentStoreOp) -> StoreOp {
    if op == vk::AttachmentStoreOp::DONT_CARE { StoreOp::DontCare } else { StoreOp::Store }
}

fn attachment(
    info: &Valid<vk::RenderingAttachmentInfo>,
    aspect: Aspect,
    flags: vk::RenderingFlags,
) -> Option<Attachment> {
    let view = info.image_view().try_get()?;
    let surface = view.attachment(aspect)?;
    let (resuming, suspending) =
        (flags.contains(vk::RenderingFlags::RESUMING), flags.contains(vk::RenderingFlags::SUSPENDING));
    let resolve = |mode| {
        let in_place = surface.samples == 1;
        let view = if in_place { view } else { info.resolve_image_view().try_get()? };
        let (surface, cleared) = (view.attachment(aspect)?, view.clear_record(aspect));
        (in_place || !suspending).then_some(Resolve { surface, cleared, mode })
    };
    Some(Attachment {
        surface,
        cleared: view.clear_record(aspect),
        load: if resuming {
            LoadOp::Load
        } else {
            load_op(info.load_op, clear_bits(&info.clear_value), aspect)
        },
        store: if suspending { StoreOp::Store } else { store_op(info.store_op) },
        resolve: translate::resolve_mode(info.resolve_mode).and_then(resolve),
    })
}

fn shading_rates(
    info: &Valid<vk::RenderingFragmentShadingRateAttachmentInfoKHR>,
) -> Option<ShadingRateAttachment> {
    let surface = info.image_view().try_get()?.attachment(Aspect::Color)?;
    let vk::Extent2D { width, height } = info.shading_rate_attachment_texel_size;
    Some(ShadingRateAttachment { surface, texel_size: [width, height] })
}

pub fn cmd_begin_rendering(cmd: &mut CommandBuffer, info: &Valid<vk::RenderingInfo>) {
    let pass = PassInfo {
        area: translate::rect(info.render_area),
        layers: info.layer_count,
        view_mask: info.view_mask,
        samples: rendered_samples(info.next()),
        shading_rates: info.next().and_then(shading_rates),
        ..PassInfo::default()
    };
    let mut attach = |own: Option<&Valid<vk::RenderingAttachmentInfo>>, aspect| {
        let mut attachment = attachment(own?, aspect, info.flags)?;
        // Checks need the commands as they were written.
        if is_only_attached(own?.image_layout) && !is_checking() {
            cmd.list.defer_clear(&pass, &mut attachment);
        }
        Some(attachment)
    };
    let colors = std::array::from_fn(|index| attach(info.color_attachments().get(index), Aspect::Color));
    let depth = attach(info.depth_attachment(), Aspect::Depth);
    let stencil = attach(info.stencil_attachment(), Aspect::Stencil);
    let pass = PassInfo { colors, depth, stencil, ..pass };
    cmd.note(|| Note::Subpass(pass_notes::of_rendering(info, &pass)));
    cmd.begin_pass(pass);
}

pub fn cmd_end_rendering(cmd: &mut CommandBuffer) {
    cmd.end_pass();
}

pub fn cmd_end_rendering2_khr(cmd: &mut CommandBuffer, _: Option<&Valid<vk::RenderingEndInfoKHR>>) {
    cmd.end_pass();
}

pub fn cmd_clear_attachments(
    cmd: &mut CommandBuffer,
    clears: &[vk::ClearAttachment],
    rects: &[vk::ClearRect],
) {
    for clear in clears {
        for aspect in aspects(clear.aspect_mask) {
            let attachment = match aspect {
                Aspect::Depth => AttachmentIndex::Depth,
                Aspect::Stencil => AttachmentIndex::Stencil,
                _ if clear.color_attachment == vk::ATTACHMENT_UNUSED => continue,
                _ => AttachmentIndex::Color(clear.color_attachment),
            };
            let value = aspect_value(clear_bits(&clear.clear_value), aspect);
            for &vk::ClearRect { rect, base_array_layer: first_layer, layer_count } in rects {
                cmd.push(Command::ClearAttachment(Clear {
                    attachment,
                    value,
                    rect: translate::rect(rect),
                    first_layer,
                    layer_count,
                }));
            }
        }
    }
}
