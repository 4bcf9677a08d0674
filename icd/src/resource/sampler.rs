//! Samplers and their Y′CbCr conversions.

use generated::ffi::color_bits;
use sampling::{
    AddressMode, CompareOp, Filter, Reduction, SamplerDescription, SamplerDescriptor, Swizzle,
    YcbcrConversion, YcbcrModel,
};

use super::swizzle;
use crate::prelude::*;

pub struct Sampler(pub SamplerDescriptor);

object!(Sampler, vk::Sampler, destroy_sampler);

pub fn filter(filter: vk::Filter) -> Result<Filter> {
    Filter::from_vk(filter.as_raw()).ok_or_else(|| invalid!("the filter {filter:?} is not supported"))
}

/// A border is converted to the view's format and swizzled like a texel, so it needs no hint of either.
fn border(info: &Valid<vk::SamplerCreateInfo>) -> [u32; 4] {
    let one = 1f32.to_bits();
    match info.border_color {
        vk::BorderColor::FLOAT_CUSTOM_EXT | vk::BorderColor::INT_CUSTOM_EXT => info
            .next::<vk::SamplerCustomBorderColorCreateInfoEXT>()
            .map_or([0; 4], |custom| color_bits(&custom.custom_border_color)),
        vk::BorderColor::FLOAT_OPAQUE_BLACK => [0, 0, 0, one],
        vk::BorderColor::FLOAT_OPAQUE_WHITE => [one; 4],
        vk::BorderColor::INT_OPAQUE_BLACK => [0, 0, 0, 1],
        vk::BorderColor::INT_OPAQUE_WHITE => [1; 4],
        _ => [0; 4],
    }
}

pub fn create_sampler(info: &Valid<vk::SamplerCreateInfo>, allocator: Allocator) -> Result<vk::Sampler> {
    allocator.create(Sampler(sampler_descriptor(info)?))
}

pub fn sampler_descriptor(info: &Valid<vk::SamplerCreateInfo>) -> Result<SamplerDescriptor> {
    let address = [info.address_mode_u, info.address_mode_v, info.address_mode_w];
    let reduction = info.next::<vk::SamplerReductionModeCreateInfo>();
    Ok(SamplerDescriptor::new(&SamplerDescription {
        mag_filter: filter(info.mag_filter)?,
        min_filter: filter(info.min_filter)?,
        mipmap_filter: Filter::from_vk(info.mipmap_mode.as_raw()).unwrap_or_default(),
        address: address.map(|mode| AddressMode::from_vk(mode.as_raw()).unwrap_or_default()),
        lod_bias: info.mip_lod_bias,
        min_lod: info.min_lod,
        max_lod: info.max_lod,
        max_anisotropy: (info.anisotropy_enable != 0).then_some(info.max_anisotropy),
        compare: CompareOp::from_vk(info.compare_op.as_raw()).filter(|_| info.compare_enable != 0),
        border: border(info),
        unnormalized: info.unnormalized_coordinates != 0,
        reduction: reduction
            .and_then(|mode| Reduction::from_vk(mode.reduction_mode.as_raw()))
            .unwrap_or_default(),
        non_seamless_cube: info.flags.contains(vk::SamplerCreateFlags::NON_SEAMLESS_CUBE_MAP_EXT),
    }))
}

/// A view and its sampler name identical conversions, so only the view's descriptor carries one.
pub struct SamplerYcbcrConversion {
    pub conversion: YcbcrConversion,
    pub swizzle: [Swizzle; 4],
}

object!(SamplerYcbcrConversion, vk::SamplerYcbcrConversion, destroy_sampler_ycbcr_conversion);

pub fn create_sampler_ycbcr_conversion(
    info: &Valid<vk::SamplerYcbcrConversionCreateInfo>,
    allocator: Allocator,
) -> Result<vk::SamplerYcbcrConversion> {
    let conversion = YcbcrConversion {
        model: YcbcrModel::from_vk(info.ycbcr_model.as_raw()).unwrap_or_default(),
        narrow_range: info.ycbcr_range == vk::SamplerYcbcrRange::ITU_NARROW,
        midpoint: [info.x_chroma_offset, info.y_chroma_offset].map(|at| at == vk::ChromaLocation::MIDPOINT),
        chroma_filter: filter(info.chroma_filter)?,
    };
    allocator.create(SamplerYcbcrConversion { conversion, swizzle: swizzle(info.components) })
}
