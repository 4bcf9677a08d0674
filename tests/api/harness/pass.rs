//! Render pass instances, by dynamic rendering.

use ash::vk::{self, AttachmentLoadOp, ImageAspectFlags};

use super::{Cmd, Gpu, Image, Pipeline};

/// The attachments of a pass. Unless changed, colours clear to zero, depth to one and stencil to zero.
#[derive(Clone)]
pub struct Pass<'g> {
    pub(super) gpu: &'g Gpu,
    pub colours: Vec<vk::RenderingAttachmentInfo<'static>>,
    pub depth: vk::RenderingAttachmentInfo<'static>,
    pub stencil: vk::RenderingAttachmentInfo<'static>,
    pub shading_rates: Option<vk::RenderingFragmentShadingRateAttachmentInfoKHR<'static>>,
    pub area: vk::Rect2D,
    pub layers: u32,
    pub view_mask: u32,
    pub flags: vk::RenderingFlags,
    pub samples: vk::SampleCountFlags,
    pub colour_formats: Vec<vk::Format>,
    pub depth_format: vk::Format,
    pub stencil_format: vk::Format,
}

impl Gpu {
    /// A pass over these images, each attached by its aspects; colours keep their order.
    pub fn pass<'g>(&'g self, images: &[Image]) -> Pass<'g> {
        let vk::Extent3D { width, height, .. } = images[0].extent();
        let mut pass = Pass {
            gpu: self,
            colours: Vec::new(),
            depth: Default::default(),
            stencil: Default::default(),
            shading_rates: None,
            area: vk::Extent2D { width, height }.into(),
            layers: images[0].range.layer_count,
            view_mask: 0,
            flags: Default::default(),
            samples: images[0].info.samples,
            colour_formats: Vec::new(),
            depth_format: Default::default(),
            stencil_format: Default::default(),
        };
        images.iter().for_each(|image| pass.attach(image));
        pass
    }
}

impl Pass<'_> {
    fn attach(&mut self, image: &Image) {
        let attachment = vk::RenderingAttachmentInfo::default()
            .image_view(image.view().0)
            .image_layout(vk::ImageLayout::GENERAL)
            .resolve_image_layout(vk::ImageLayout::GENERAL)
            .load_op(AttachmentLoadOp::CLEAR);
        let far = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };
        let aspects = image.range.aspect_mask;
        if aspects.contains(ImageAspectFlags::COLOR) {
            self.colours.push(attachment);
            self.colour_formats.push(image.info.format);
        }
        if aspects.contains(ImageAspectFlags::DEPTH) {
            (self.depth, self.depth_format) = (attachment.clear_value(far), image.info.format);
        }
        if aspects.contains(ImageAspectFlags::STENCIL) {
            (self.stencil, self.stencil_format) = (attachment.clear_value(far), image.info.format);
        }
    }

    /// Keeps what the attachments hold, instead of clearing them.
    pub fn load(mut self) -> Self {
        for attachment in self.colours.iter_mut().chain([&mut self.depth, &mut self.stencil]) {
            attachment.load_op = AttachmentLoadOp::LOAD;
        }
        self
    }

    pub fn clear_colour(mut self, float32: [f32; 4]) -> Self {
        for attachment in &mut self.colours {
            attachment.clear_value = vk::ClearValue { color: vk::ClearColorValue { float32 } };
        }
        self
    }

    pub fn clear_depth_stencil(mut self, depth: f32, stencil: u32) -> Self {
        let value = vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil } };
        (self.depth.clear_value, self.stencil.clear_value) = (value, value);
        self
    }

    /// Resolves the first colour attachment, or depth and stencil, as the aspects of `target` say.
    pub fn resolve(mut self, target: Image, mode: vk::ResolveModeFlags) -> Self {
        let view = target.view().0;
        let sources = [
            (ImageAspectFlags::COLOR, self.colours.first_mut()),
            (ImageAspectFlags::DEPTH, Some(&mut self.depth)),
            (ImageAspectFlags::STENCIL, Some(&mut self.stencil)),
        ];
        for (aspect, source) in sources {
            if let Some(source) = source.filter(|_| target.range.aspect_mask.contains(aspect)) {
                *source = source.resolve_image_view(view).resolve_mode(mode);
            }
        }
        self
    }

    /// Runs the pass with these commands, and waits.
    #[track_caller]
    pub fn run(&self, record: impl FnOnce(Cmd)) {
        self.gpu.run(|cmd| cmd.render(self, record));
    }

    /// Runs the pass with one draw, and waits.
    #[track_caller]
    pub fn draw(&self, pipeline: &Pipeline, vertices: u32) {
        self.run(|cmd| cmd.bind(pipeline).draw(0..vertices));
    }
}

impl Cmd<'_> {
    pub fn render(self, pass: &Pass, record: impl FnOnce(Cmd)) {
        let info = vk::RenderingInfo::default()
            .flags(pass.flags)
            .render_area(pass.area)
            .layer_count(pass.layers)
            .view_mask(pass.view_mask)
            .color_attachments(&pass.colours)
            .depth_attachment(&pass.depth)
            .stencil_attachment(&pass.stencil);
        let mut rates = pass.shading_rates;
        let info = rates.as_mut().map_or(info, |rates| info.push_next(rates));
        raw!(self.gpu.cmd_begin_rendering(*self, &info));
        record(self);
        raw!(self.gpu.cmd_end_rendering(*self));
    }
}
