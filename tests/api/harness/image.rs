//! Images, views and samplers.

use ash::vk::{self, DescriptorType, Format, FormatFeatureFlags, ImageAspectFlags, ImageUsageFlags as Usage};
use bytemuck::Pod;

use super::{Binding, Descriptor, Gpu, Pixels};

const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// An image in the `GENERAL` layout, or the part of it that [`Image::level`], [`Image::layer`] and
/// [`Image::aspect`] select. Reads and writes cover the first selected level of every selected layer.
#[derive(Clone, Copy)]
pub struct Image<'g> {
    pub(super) gpu: &'g Gpu,
    pub raw: vk::Image,
    pub info: vk::ImageCreateInfo<'static>,
    pub range: vk::ImageSubresourceRange,
}

#[derive(Clone, Copy)]
pub struct View(pub vk::ImageView);

impl Gpu {
    /// A 2D image with every usage that its format allows.
    pub fn image(&self, format: Format, width: u32, height: u32) -> Image<'_> {
        self.image_with(format, width, height, |info| info)
    }

    pub fn multisampled(&self, format: Format, width: u32, height: u32, samples: u32) -> Image<'_> {
        self.image_with(format, width, height, |info| {
            info.samples(vk::SampleCountFlags::from_raw(samples)).usage(info.usage & !Usage::STORAGE)
        })
    }

    pub fn image_with<'a>(
        &self,
        format: Format,
        width: u32,
        height: u32,
        adjust: impl FnOnce(vk::ImageCreateInfo<'a>) -> vk::ImageCreateInfo<'a>,
    ) -> Image<'_> {
        let plain = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage(self.instance.format(format).optimal_tiling_features));
        self.create_bound_image(&adjust(plain))
    }

    fn create_bound_image(&self, info: &vk::ImageCreateInfo) -> Image<'_> {
        let raw = self.own(raw!(self.create_image(info, None)), ash::Device::destroy_image);
        let memory = self.allocate(raw!(self.get_image_memory_requirements(raw)));
        raw!(self.bind_image_memory(raw, memory, 0)).unwrap();
        let image = self.adopt_image(raw, info);
        self.run(|cmd| cmd.transition(image, vk::ImageLayout::UNDEFINED, GENERAL));
        image
    }

    /// Wraps an image that was made elsewhere, by a swapchain say.
    pub fn adopt_image(&self, raw: vk::Image, info: &vk::ImageCreateInfo) -> Image<'_> {
        let vk::ImageCreateInfo {
            flags,
            image_type,
            format,
            extent,
            mip_levels,
            array_layers,
            samples,
            usage,
            ..
        } = *info;
        let info = vk::ImageCreateInfo {
            flags,
            image_type,
            format,
            extent,
            mip_levels,
            array_layers,
            samples,
            usage,
            ..Default::default()
        };
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(aspects(format))
            .level_count(mip_levels)
            .layer_count(array_layers);
        Image { gpu: self, raw, info, range }
    }

    /// A sampler that, unless adjusted, takes the nearest texel of the nearest level and repeats.
    pub fn sampler<'a>(
        &self,
        adjust: impl FnOnce(vk::SamplerCreateInfo<'a>) -> vk::SamplerCreateInfo<'a>,
    ) -> vk::Sampler {
        let info = adjust(vk::SamplerCreateInfo::default().max_lod(vk::LOD_CLAMP_NONE));
        self.own(raw!(self.create_sampler(&info, None)), ash::Device::destroy_sampler)
    }
}

fn usage(features: FormatFeatureFlags) -> Usage {
    [
        (FormatFeatureFlags::SAMPLED_IMAGE, Usage::SAMPLED),
        (FormatFeatureFlags::STORAGE_IMAGE, Usage::STORAGE),
        (FormatFeatureFlags::COLOR_ATTACHMENT, Usage::COLOR_ATTACHMENT | Usage::INPUT_ATTACHMENT),
        (
            FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT,
            Usage::DEPTH_STENCIL_ATTACHMENT | Usage::INPUT_ATTACHMENT,
        ),
    ]
    .into_iter()
    .filter(|&(feature, _)| features.contains(feature))
    .fold(Usage::TRANSFER_SRC | Usage::TRANSFER_DST, |all, (_, usage)| all | usage)
}

fn aspects(format: Format) -> ImageAspectFlags {
    match format {
        Format::D16_UNORM | Format::X8_D24_UNORM_PACK32 | Format::D32_SFLOAT => ImageAspectFlags::DEPTH,
        Format::S8_UINT => ImageAspectFlags::STENCIL,
        Format::D16_UNORM_S8_UINT | Format::D24_UNORM_S8_UINT | Format::D32_SFLOAT_S8_UINT => {
            ImageAspectFlags::DEPTH | ImageAspectFlags::STENCIL
        }
        _ => ImageAspectFlags::COLOR,
    }
}

impl Image<'_> {
    pub fn level(self, level: u32) -> Self {
        Self { range: self.range.base_mip_level(level).level_count(1), ..self }
    }

    pub fn layer(self, layer: u32) -> Self {
        Self { range: self.range.base_array_layer(layer).layer_count(1), ..self }
    }

    pub fn aspect(self, aspect: ImageAspectFlags) -> Self {
        Self { range: self.range.aspect_mask(aspect), ..self }
    }

    pub fn depth(self) -> Self {
        self.aspect(ImageAspectFlags::DEPTH)
    }

    pub fn stencil(self) -> Self {
        self.aspect(ImageAspectFlags::STENCIL)
    }

    pub fn extent(&self) -> vk::Extent3D {
        let vk::Extent3D { width, height, depth } = self.info.extent;
        let [width, height, depth] =
            [width, height, depth].map(|size| (size >> self.range.base_mip_level).max(1));
        vk::Extent3D { width, height, depth }
    }

    pub fn layers(&self) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers {
            aspect_mask: self.range.aspect_mask,
            mip_level: self.range.base_mip_level,
            base_array_layer: self.range.base_array_layer,
            layer_count: self.range.layer_count,
        }
    }

    /// A copy of the selected part to or from a tightly packed buffer.
    pub fn whole_copy(&self) -> vk::BufferImageCopy {
        vk::BufferImageCopy::default().image_subresource(self.layers()).image_extent(self.extent())
    }

    pub fn write<T: Pod>(self, texels: &[T]) -> Self {
        let (gpu, staging) = (self.gpu, self.gpu.buffer(texels).raw);
        gpu.run(|cmd| {
            raw!(gpu.cmd_copy_buffer_to_image(*cmd, staging, self.raw, GENERAL, &[self.whole_copy()]))
        });
        self
    }

    /// Writes `texel(x, y)` everywhere. Slices and layers follow one another downwards.
    pub fn fill<T: Pod>(self, texel: impl FnMut(u32, u32) -> T) -> Self {
        self.write(&Pixels::from_fn(self.extent().width, self.rows(), texel).values)
    }

    /// The texels, each as one `T`. Slices and layers follow one another downwards.
    pub fn read<T: Pod>(&self) -> Pixels<T> {
        let (gpu, width) = (self.gpu, self.extent().width);
        let staging = gpu.zeros::<T>((width * self.rows()) as usize);
        gpu.run(|cmd| {
            raw!(gpu.cmd_copy_image_to_buffer(*cmd, self.raw, GENERAL, staging.raw, &[self.whole_copy()]))
        });
        Pixels { width, values: staging.read() }
    }

    /// One sample of each texel of a multisampled image that samples as floats.
    pub fn read_sample(&self, sample: u32) -> Pixels<[f32; 4]> {
        let vk::Extent3D { width, height, .. } = self.extent();
        let out = self.gpu.zeros::<[f32; 4]>((width * height) as usize);
        let shader = format!(
            "layout(binding = 0) uniform texture2DMS image;
            layout(binding = 1) buffer Out {{ vec4 texels[]; }};
            void main() {{
                ivec2 p = ivec2(gl_GlobalInvocationID);
                texels[p.y * {width} + p.x] = texelFetch(image, p, {sample});
            }}"
        );
        self.gpu.dispatch(&shader, &[self.view().texture(), out.storage()], [width, height, 1]);
        Pixels { width, values: out.read() }
    }

    fn rows(&self) -> u32 {
        self.extent().height * self.extent().depth * self.range.layer_count
    }

    /// A view of the selected part, of the type that the image suggests.
    pub fn view(&self) -> View {
        self.view_with(|info| info)
    }

    pub fn view_with<'a>(
        &self,
        adjust: impl FnOnce(vk::ImageViewCreateInfo<'a>) -> vk::ImageViewCreateInfo<'a>,
    ) -> View {
        let cube = self.info.flags.contains(vk::ImageCreateFlags::CUBE_COMPATIBLE);
        let view_type = match (self.info.image_type, self.range.layer_count) {
            (vk::ImageType::TYPE_3D, _) => vk::ImageViewType::TYPE_3D,
            (vk::ImageType::TYPE_1D, 1) => vk::ImageViewType::TYPE_1D,
            (vk::ImageType::TYPE_1D, _) => vk::ImageViewType::TYPE_1D_ARRAY,
            (_, 1) => vk::ImageViewType::TYPE_2D,
            (_, 6) if cube => vk::ImageViewType::CUBE,
            _ if cube => vk::ImageViewType::CUBE_ARRAY,
            _ => vk::ImageViewType::TYPE_2D_ARRAY,
        };
        let info = vk::ImageViewCreateInfo::default().image(self.raw).view_type(view_type);
        let info = adjust(info.format(self.info.format).subresource_range(self.range));
        View(self.gpu.own(raw!(self.gpu.create_image_view(&info, None)), ash::Device::destroy_image_view))
    }

    pub fn sampled(&self, sampler: vk::Sampler) -> Binding {
        self.view().sampled(sampler)
    }

    pub fn storage(&self) -> Binding {
        self.view().storage()
    }
}

impl View {
    pub fn sampled(self, sampler: vk::Sampler) -> Binding {
        self.binding(DescriptorType::COMBINED_IMAGE_SAMPLER, sampler)
    }

    pub fn texture(self) -> Binding {
        self.binding(DescriptorType::SAMPLED_IMAGE, vk::Sampler::null())
    }

    pub fn storage(self) -> Binding {
        self.binding(DescriptorType::STORAGE_IMAGE, vk::Sampler::null())
    }

    pub fn input(self) -> Binding {
        self.binding(DescriptorType::INPUT_ATTACHMENT, vk::Sampler::null())
    }

    fn binding(self, kind: DescriptorType, sampler: vk::Sampler) -> Binding {
        let info = vk::DescriptorImageInfo { sampler, image_view: self.0, image_layout: GENERAL };
        Binding::new(kind, Descriptor::Image(info))
    }
}
