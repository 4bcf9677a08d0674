//! Format and image format queries, answered from the table in `texel`.

use texel::{Capabilities, Format};
use vk::{FormatFeatureFlags2 as Feature, ImageCreateFlags as Create, ImageUsageFlags as Usage};

use super::external_memory;
use super::limits::{MAX_IMAGE_SIZE, MAX_LAYERS, MAX_VOLUME_SIZE, SAMPLE_COUNTS};
use crate::prelude::*;

/// `DRM_FORMAT_MOD_LINEAR`, the only modifier. Every format that has linear tiling has it, with the same features.
pub const LINEAR_MODIFIER: u64 = 0;

pub fn known_format(format: vk::Format) -> Option<Format> {
    Format::from_vk(format.as_raw() as u32)
}

/// The format of an object that is being made.
pub fn required_format(format: vk::Format) -> Result<Format> {
    let unsupported = || format!("the format {format:?} is not supported");
    known_format(format).ok_or_else(|| Error::new(vk::Result::ERROR_FORMAT_NOT_SUPPORTED, unsupported()))
}

fn capabilities(format: vk::Format) -> Capabilities {
    known_format(format).map(Format::capabilities).unwrap_or_default()
}

fn features_where<const N: usize>(rows: [(bool, Feature); N]) -> Feature {
    rows.into_iter().filter(|(holds, _)| *holds).fold(Feature::empty(), |all, (_, features)| all | features)
}

const WITHOUT_FORMAT: Feature = Feature::from_raw(
    Feature::STORAGE_READ_WITHOUT_FORMAT.as_raw() | Feature::STORAGE_WRITE_WITHOUT_FORMAT.as_raw(),
);

fn image_features(can: Capabilities, tiling: vk::ImageTiling) -> Feature {
    let is_linear = [vk::ImageTiling::LINEAR, vk::ImageTiling::DRM_FORMAT_MODIFIER_EXT].contains(&tiling);
    let tiles = tiling == vk::ImageTiling::OPTIMAL || (is_linear && can.linear_tiling);
    if !can.image || !tiles {
        return Feature::empty();
    }
    let copies = Feature::TRANSFER_SRC | Feature::TRANSFER_DST | Feature::HOST_IMAGE_TRANSFER_EXT;
    let copies = copies | vk::FORMAT_FEATURE_2_COPY_IMAGE_INDIRECT_DST_BIT_KHR;
    let ycbcr = Feature::MIDPOINT_CHROMA_SAMPLES
        | Feature::COSITED_CHROMA_SAMPLES
        | Feature::SAMPLED_IMAGE_YCBCR_CONVERSION_LINEAR_FILTER
        | Feature::SAMPLED_IMAGE_YCBCR_CONVERSION_SEPARATE_RECONSTRUCTION_FILTER;
    features_where([
        (true, copies),
        (can.sampled, Feature::SAMPLED_IMAGE),
        (can.filter, Feature::SAMPLED_IMAGE_FILTER_LINEAR),
        (can.filter && !can.ycbcr, Feature::SAMPLED_IMAGE_FILTER_MINMAX),
        (can.depth_compare, Feature::SAMPLED_IMAGE_DEPTH_COMPARISON),
        (can.storage, Feature::STORAGE_IMAGE | WITHOUT_FORMAT),
        (can.atomic, Feature::STORAGE_IMAGE_ATOMIC),
        (can.color_attachment, Feature::COLOR_ATTACHMENT),
        (can.blend, Feature::COLOR_ATTACHMENT_BLEND),
        (can.depth_stencil_attachment, Feature::DEPTH_STENCIL_ATTACHMENT),
        (can.shading_rates, Feature::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR),
        (can.blit_source, Feature::BLIT_SRC),
        (can.blit_destination, Feature::BLIT_DST),
        (can.ycbcr, ycbcr),
        (can.disjoint, Feature::DISJOINT),
    ])
}

fn buffer_features(can: Capabilities) -> Feature {
    features_where([
        (can.uniform_texel_buffer, Feature::UNIFORM_TEXEL_BUFFER),
        (can.storage, Feature::STORAGE_TEXEL_BUFFER | WITHOUT_FORMAT),
        (can.atomic, Feature::STORAGE_TEXEL_BUFFER_ATOMIC),
        (can.vertex, Feature::VERTEX_BUFFER),
    ])
}

fn structure_features(format: vk::Format) -> Feature {
    let is_read = known_format(format).and_then(rays::build::VertexFormat::new).is_some();
    features_where([(is_read, Feature::ACCELERATION_STRUCTURE_VERTEX_BUFFER_KHR)])
}

/// Of linear images, optimal images and buffers.
fn all_features(format: vk::Format) -> [Feature; 3] {
    let can = capabilities(format);
    [
        image_features(can, vk::ImageTiling::LINEAR),
        image_features(can, vk::ImageTiling::OPTIMAL),
        buffer_features(can) | structure_features(format),
    ]
}

pub fn get_physical_device_format_properties(format: vk::Format) -> vk::FormatProperties {
    let narrow = |features: Feature| vk::FormatFeatureFlags::from_raw(features.as_raw() as u32 & 0x7fff_ffff);
    let [linear_tiling_features, optimal_tiling_features, buffer_features] = all_features(format).map(narrow);
    if (optimal_tiling_features | buffer_features).is_empty() && format != vk::Format::UNDEFINED {
        log::info!("the format {format:?} is not supported");
    }
    vk::FormatProperties { linear_tiling_features, optimal_tiling_features, buffer_features }
}

pub fn get_physical_device_format_properties2(format: vk::Format, out: &mut Valid<vk::FormatProperties2>) {
    out.format_properties = get_physical_device_format_properties(format);
    if let Some(out) = out.next_mut::<vk::SubpassResolvePerformanceQueryEXT>() {
        out.optimal = vk::TRUE;
    }
    if let Some(out) = out.next_mut::<vk::FormatProperties3>() {
        let [linear, optimal, buffer] = all_features(format);
        [out.linear_tiling_features, out.optimal_tiling_features] =
            [linear, optimal].map(|features| with_aspect_copies(format, features));
        out.buffer_features = buffer;
    }
    write_modifiers(format, out);
}

fn write_modifiers(format: vk::Format, out: &mut Valid<vk::FormatProperties2>) {
    let narrow = out.format_properties.linear_tiling_features;
    let planes =
        known_format(format).filter(|_| !narrow.is_empty()).map(|format| format.planes().count() as u32);
    macro_rules! fill {
        ($list:ident, $item:ident, $features:expr) => {
            if let Some(list) = out.next_mut::<vk::$list>() {
                let is_counting = list.p_drm_format_modifier_properties.is_null();
                let written =
                    planes.zip(list.drm_format_modifier_properties().first()).map(|(planes, place)| {
                        let modifier = vk::$item::default().drm_format_modifier(LINEAR_MODIFIER);
                        place.set(
                            modifier
                                .drm_format_modifier_plane_count(planes)
                                .drm_format_modifier_tiling_features($features),
                        )
                    });
                list.drm_format_modifier_count =
                    u32::from(if is_counting { planes.is_some() } else { written.is_some() });
            }
        };
    }
    fill!(DrmFormatModifierPropertiesListEXT, DrmFormatModifierPropertiesEXT, narrow);
    fill!(DrmFormatModifierPropertiesList2EXT, DrmFormatModifierProperties2EXT, all_features(format)[0]);
}

/// Depth and stencil are copied on queues of every family.
fn with_aspect_copies(format: vk::Format, features: Feature) -> Feature {
    let format = known_format(format).filter(|_| !features.is_empty());
    let depth = vk::FORMAT_FEATURE_2_DEPTH_COPY_ON_COMPUTE_QUEUE_BIT_KHR
        | vk::FORMAT_FEATURE_2_DEPTH_COPY_ON_TRANSFER_QUEUE_BIT_KHR;
    let stencil = vk::FORMAT_FEATURE_2_STENCIL_COPY_ON_COMPUTE_QUEUE_BIT_KHR
        | vk::FORMAT_FEATURE_2_STENCIL_COPY_ON_TRANSFER_QUEUE_BIT_KHR;
    let [has_depth, has_stencil] =
        [Format::has_depth, Format::has_stencil].map(|has| format.is_some_and(has));
    features | features_where([(has_depth, depth), (has_stencil, stencil)])
}

fn supports_usage(features: Feature, usage: Usage) -> bool {
    let attachment = Feature::COLOR_ATTACHMENT | Feature::DEPTH_STENCIL_ATTACHMENT;
    let needs = [
        (Usage::SAMPLED, Feature::SAMPLED_IMAGE),
        (Usage::STORAGE, Feature::STORAGE_IMAGE),
        (Usage::COLOR_ATTACHMENT, Feature::COLOR_ATTACHMENT),
        (Usage::DEPTH_STENCIL_ATTACHMENT, Feature::DEPTH_STENCIL_ATTACHMENT),
        (Usage::INPUT_ATTACHMENT, attachment),
        (Usage::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR, Feature::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR),
    ];
    needs.into_iter().all(|(used, needed)| !usage.contains(used) || features.intersects(needed))
}

/// The features of all the formats that views of an image may have.
fn view_features(format: Format, flags: Create, tiling: vk::ImageTiling) -> Feature {
    let info = format.info();
    let viewable = |view: &&Format| {
        let plain = view.info().block == [1, 1] && !view.has_depth() && !view.has_stencil();
        let same_texels = !format.is_compressed() || flags.contains(Create::BLOCK_TEXEL_VIEW_COMPATIBLE);
        let colour = !format.has_depth() && !format.has_stencil() && info.kind != texel::Kind::Interleaved422;
        **view == format
            || (plain
                && colour
                && same_texels
                && format.planes().any(|plane| plane.format.bytes() == view.bytes()))
    };
    Format::ALL
        .iter()
        .filter(viewable)
        .fold(Feature::empty(), |all, view| all | image_features(view.capabilities(), tiling))
}

pub fn get_physical_device_image_format_properties(
    format: vk::Format,
    shape: vk::ImageType,
    tiling: vk::ImageTiling,
    usage: Usage,
    flags: Create,
    out: &mut vk::ImageFormatProperties,
) -> Result {
    *out = Default::default();
    *out = image_limits(format, shape, tiling, usage, flags)?;
    Ok(())
}

/// Whether an image can be partly resident, and larger than 32-bit offsets reach.
pub fn may_be_paged(format: Format, shape: vk::ImageType, tiling: vk::ImageTiling, flags: Create) -> bool {
    format.fills_tiles()
        && shape != vk::ImageType::TYPE_1D
        && tiling == vk::ImageTiling::OPTIMAL
        && !flags.contains(Create::DISJOINT)
}

pub(super) fn image_limits(
    requested: vk::Format,
    shape: vk::ImageType,
    tiling: vk::ImageTiling,
    usage: Usage,
    flags: Create,
) -> Result<vk::ImageFormatProperties> {
    let refuse = |why: &str| {
        let reason = format_args!(
            "a {shape:?} {tiling:?} image of {requested:?} for {usage:?} is not supported: {why}"
        );
        Error::refusal(vk::Result::ERROR_FORMAT_NOT_SUPPORTED, reason)
    };
    let features = image_features(capabilities(requested), tiling);
    let format =
        known_format(requested).filter(|_| !features.is_empty()).ok_or_else(|| refuse("no such format"))?;
    let usable =
        if flags.contains(Create::EXTENDED_USAGE) { view_features(format, flags, tiling) } else { features };
    if !supports_usage(usable, usage) {
        return Err(refuse("the format does not allow that usage"));
    }
    if flags.contains(Create::PROTECTED) {
        return Err(refuse("there are no protected images"));
    }
    let may_page = may_be_paged(format, shape, tiling, flags);
    if flags.contains(Create::SPARSE_BINDING | Create::DISJOINT)
        || (flags.contains(Create::SPARSE_RESIDENCY) && !may_page)
    {
        return Err(refuse("it cannot be sparse in that way"));
    }
    let is_padded = format.info().kind == texel::Kind::Color
        && !format.needs_ycbcr_conversion()
        && format.info().channels.iter().flatten().map(|channel| u32::from(channel.bits)).sum::<u32>()
            < 8 * format.bytes();
    if is_padded && flags.contains(Create::SPARSE_RESIDENCY) && usage.contains(Usage::SAMPLED) {
        // docs/conformance.md says why.
        return Err(refuse("with padding in its texels, it cannot be both sampled and partly resident"));
    }
    let ycbcr = format.needs_ycbcr_conversion();
    let has_modifier = tiling == vk::ImageTiling::DRM_FORMAT_MODIFIER_EXT;
    let (size, layers) = match shape {
        _ if has_modifier
            && (shape != vk::ImageType::TYPE_2D
                || flags.intersects(Create::CUBE_COMPATIBLE | Create::SPARSE_BINDING)) =>
        {
            return Err(refuse("an image with a modifier is one plain picture"));
        }
        _ if has_modifier => ([MAX_IMAGE_SIZE, MAX_IMAGE_SIZE, 1], 1),
        vk::ImageType::TYPE_2D => ([MAX_IMAGE_SIZE, MAX_IMAGE_SIZE, 1], MAX_LAYERS),
        _ if ycbcr => return Err(refuse("Y'CbCr images have two dimensions")),
        vk::ImageType::TYPE_1D => ([MAX_IMAGE_SIZE, 1, 1], MAX_LAYERS),
        _ => ([MAX_VOLUME_SIZE; 3], 1),
    };
    let multisampled = shape == vk::ImageType::TYPE_2D
        && tiling == vk::ImageTiling::OPTIMAL
        && !flags.contains(Create::CUBE_COMPATIBLE)
        && features.intersects(Feature::COLOR_ATTACHMENT | Feature::DEPTH_STENCIL_ATTACHMENT);
    Ok(vk::ImageFormatProperties {
        max_extent: vk::Extent3D { width: size[0], height: size[1], depth: size[2] },
        max_mip_levels: if ycbcr || has_modifier { 1 } else { size[0].ilog2() + 1 },
        max_array_layers: layers,
        sample_counts: if multisampled { SAMPLE_COUNTS } else { vk::SampleCountFlags::TYPE_1 },
        max_resource_size: if may_page { texel::MAX_PAGED_IMAGE_BYTES } else { texel::MAX_IMAGE_BYTES },
    })
}

pub fn get_physical_device_image_format_properties2(
    info: &Valid<vk::PhysicalDeviceImageFormatInfo2>,
    out: &mut Valid<vk::ImageFormatProperties2>,
) -> Result {
    out.image_format_properties = Default::default();
    if let Some(out) = out.next_mut::<vk::HostImageCopyDevicePerformanceQuery>() {
        (out.optimal_device_access, out.identical_memory_layout) = (vk::TRUE, vk::TRUE);
    }
    if let Some(out) = out.next_mut::<vk::SamplerYcbcrConversionImageFormatProperties>() {
        out.combined_image_sampler_descriptor_count = 1;
    }
    let kind = info.next::<vk::PhysicalDeviceExternalImageFormatInfo>().map(|external| external.handle_type);
    if let Some(kind) = kind.filter(|kind| !kind.is_empty()) {
        let refusal = || {
            Error::refusal(
                vk::Result::ERROR_FORMAT_NOT_SUPPORTED,
                format_args!("images cannot be shared as {kind:?}"),
            )
        };
        let properties = external_memory(kind)
            .filter(|_| !info.flags.contains(Create::SPARSE_BINDING))
            .ok_or_else(refusal)?;
        if let Some(out) = out.next_mut::<vk::ExternalImageFormatProperties>() {
            out.external_memory_properties = properties;
        }
    }
    let modifier =
        info.next::<vk::PhysicalDeviceImageDrmFormatModifierInfoEXT>().map(|info| info.drm_format_modifier);
    if let Some(modifier) = modifier.filter(|&modifier| modifier != LINEAR_MODIFIER) {
        let reason = format_args!("the modifier {modifier:#x} is not the linear one");
        return Err(Error::refusal(vk::Result::ERROR_FORMAT_NOT_SUPPORTED, reason));
    }
    let stencil = info.next::<vk::ImageStencilUsageCreateInfo>().map(|stencil| stencil.stencil_usage);
    let usage = info.usage | stencil.unwrap_or_default();
    out.image_format_properties = image_limits(info.format, info.ty, info.tiling, usage, info.flags)?;
    Ok(())
}
