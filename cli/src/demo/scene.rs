//! The demo's passes: a rock texture made once, then for each frame a shadow map and the lit scene.

use std::slice;

use anyhow::Result;
use ash::vk::{self, Format, ImageUsageFlags as Usage, SampleCountFlags as Samples};

use super::gpu::{Gpu, Image, LAYOUT};
use super::pipelines::{Shaders, Target};

pub const SIZE: vk::Extent2D = vk::Extent2D { width: 1280, height: 720 };

const ROCK_LEVELS: u32 = 10;
const ROCK: Target = Target {
    colour: &[Format::R8G8B8A8_UNORM],
    depth: Format::UNDEFINED,
    samples: Samples::TYPE_1,
    size: square(512),
};
const SHADOW: Target =
    Target { colour: &[], depth: Format::D32_SFLOAT, samples: Samples::TYPE_1, size: square(2048) };
const VIEW: Target = Target {
    colour: &[Format::R8G8B8A8_SRGB],
    depth: Format::D32_SFLOAT,
    samples: Samples::TYPE_4,
    size: SIZE,
};

/// The vertex and instance counts that `geometry.wgsl` expects for each shape.
const COLUMNS: [u32; 2] = [6 * 15, 56 * 56];
const KNOT: [u32; 2] = [6 * 24, 320];
const ONE_TRIANGLE: [u32; 2] = [3, 1];

type Draw = (vk::Pipeline, [u32; 2]);

const fn square(side: u32) -> vk::Extent2D {
    vk::Extent2D { width: side, height: side }
}

pub struct Scene {
    pub frame: vk::CommandBuffer,
    picture: Image,
}

impl Scene {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let rock_usage = Usage::COLOR_ATTACHMENT | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let rock = gpu.image(ROCK.colour[0], ROCK.size, ROCK_LEVELS, ROCK.samples, rock_usage)?;
        let shadow = gpu.image(
            SHADOW.depth,
            SHADOW.size,
            1,
            SHADOW.samples,
            Usage::DEPTH_STENCIL_ATTACHMENT | Usage::SAMPLED,
        )?;
        let colour = gpu.image(VIEW.colour[0], SIZE, 1, VIEW.samples, Usage::COLOR_ATTACHMENT)?;
        let depth = gpu.image(VIEW.depth, SIZE, 1, VIEW.samples, Usage::DEPTH_STENCIL_ATTACHMENT)?;
        let picture = gpu.image(
            VIEW.colour[0],
            SIZE,
            1,
            Samples::TYPE_1,
            Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC,
        )?;
        let shaders = Shaders::new(gpu, rock, shadow)?;
        paint_rock(gpu, &shaders, rock)?;

        let casters = [
            (shaders.pipeline(gpu, &SHADOW, &[c"knot_from_sun"])?, KNOT),
            (shaders.pipeline(gpu, &SHADOW, &[c"column_from_sun"])?, COLUMNS),
        ];
        let shapes = [
            (shaders.pipeline(gpu, &VIEW, &[c"knot_from_eye", c"gold"])?, KNOT),
            (shaders.pipeline(gpu, &VIEW, &[c"column_from_eye", c"basalt"])?, COLUMNS),
            (shaders.pipeline(gpu, &VIEW, &[c"lake_from_eye", c"lava"])?, ONE_TRIANGLE),
            (shaders.pipeline(gpu, &VIEW, &[c"backdrop", c"evening"])?, ONE_TRIANGLE),
        ];
        let resolved = attachment(colour).store_op(vk::AttachmentStoreOp::DONT_CARE);
        let resolved = resolved.resolve_mode(vk::ResolveModeFlags::AVERAGE).resolve_image_view(picture.view);
        let depth = attachment(depth).store_op(vk::AttachmentStoreOp::DONT_CARE);
        let frame = gpu.record(|commands| {
            render(gpu, commands, &shaders, pass(&SHADOW).depth_attachment(&attachment(shadow)), &casters);
            render(
                gpu,
                commands,
                &shaders,
                pass(&VIEW).color_attachments(&[resolved]).depth_attachment(&depth),
                &shapes,
            );
        })?;
        Ok(Self { frame, picture })
    }

    /// The last frame, as rows of RGBA bytes.
    pub fn pixels(&self, gpu: &Gpu) -> Result<Vec<u8>> {
        let bytes = 4 * SIZE.width * SIZE.height;
        let info =
            vk::BufferCreateInfo::default().size(bytes.into()).usage(vk::BufferUsageFlags::TRANSFER_DST);
        let region = vk::BufferImageCopy::default().image_subresource(level(0)).image_extent(SIZE.into());
        // SAFETY: the buffer holds the whole picture, and is read after the copy has finished.
        unsafe {
            let buffer = gpu.create_buffer(&info, None)?;
            let memory = gpu.allocate(gpu.get_buffer_memory_requirements(buffer))?;
            gpu.bind_buffer_memory(buffer, memory, 0)?;
            gpu.submit(gpu.record(|commands| {
                gpu.cmd_copy_image_to_buffer(commands, self.picture.raw, LAYOUT, buffer, &[region])
            })?)?;
            let mapped = gpu.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            Ok(slice::from_raw_parts(mapped.cast(), bytes as usize).to_vec())
        }
    }
}

/// Draws the texture, and fills each level from the one before.
fn paint_rock(gpu: &Gpu, shaders: &Shaders, rock: Image) -> Result<()> {
    let painted =
        gpu.image(ROCK.colour[0], ROCK.size, 1, ROCK.samples, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC)?;
    let draw = (shaders.pipeline(gpu, &ROCK, &[c"backdrop", c"paint_rock"])?, ONE_TRIANGLE);
    let corners = |level: u32| {
        let side = (rock.size.width >> level) as i32;
        [vk::Offset3D::default(), vk::Offset3D { x: side, y: side, z: 1 }]
    };
    gpu.submit(gpu.record(|commands| {
        render(gpu, commands, shaders, pass(&ROCK).color_attachments(&[attachment(painted)]), &[draw]);
        for to in 0..ROCK_LEVELS {
            let (source, from) = to.checked_sub(1).map_or((painted, 0), |from| (rock, from));
            let blit = vk::ImageBlit::default().src_subresource(level(from)).src_offsets(corners(from));
            let blit = blit.dst_subresource(level(to)).dst_offsets(corners(to));
            // SAFETY: both regions are whole levels of images with transfer usage.
            unsafe {
                gpu.cmd_blit_image(
                    commands,
                    source.raw,
                    LAYOUT,
                    rock.raw,
                    LAYOUT,
                    &[blit],
                    vk::Filter::LINEAR,
                )
            };
            gpu.barrier(commands);
        }
    })?)
}

fn level(level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .mip_level(level)
        .layer_count(1)
}

/// An attachment that is cleared to the far plane. The sky covers whatever that means for a colour.
fn attachment(image: Image) -> vk::RenderingAttachmentInfo<'static> {
    vk::RenderingAttachmentInfo::default()
        .image_view(image.view)
        .image_layout(LAYOUT)
        .resolve_image_layout(LAYOUT)
        .load_op(vk::AttachmentLoadOp::CLEAR)
        .clear_value(vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } })
}

fn pass<'a>(target: &Target) -> vk::RenderingInfo<'a> {
    vk::RenderingInfo::default().render_area(target.size.into()).layer_count(1)
}

fn render(
    gpu: &Gpu,
    commands: vk::CommandBuffer,
    shaders: &Shaders,
    pass: vk::RenderingInfo,
    draws: &[Draw],
) {
    let graphics = vk::PipelineBindPoint::GRAPHICS;
    // SAFETY: the pipelines were made for the pass's target, and take no vertex input.
    unsafe {
        gpu.cmd_begin_rendering(commands, &pass);
        gpu.cmd_bind_descriptor_sets(commands, graphics, shaders.layout, 0, &[shaders.set], &[]);
        for &(pipeline, [vertices, instances]) in draws {
            gpu.cmd_bind_pipeline(commands, graphics, pipeline);
            gpu.cmd_draw(commands, vertices, instances, 0, 0);
        }
        gpu.cmd_end_rendering(commands);
    }
    gpu.barrier(commands);
}
