//! The products of cooperative matrices that the device offers.

use vk::ComponentTypeKHR as Component;

use crate::prelude::*;

/// The types of the two factors and of the sum.
type Types = [Component; 3];

/// `VK_COMPONENT_TYPE_BFLOAT16_KHR`, which is newer than ash.
pub(super) const BFLOAT16: Component = Component::from_raw(1_000_141_000);

const BFLOATS_TO_FLOATS: Types = [BFLOAT16, BFLOAT16, Component::FLOAT32];
const HALVES_TO_FLOATS: Types = [Component::FLOAT16, Component::FLOAT16, Component::FLOAT32];
const HALVES: Types = [Component::FLOAT16; 3];
const FLOATS: Types = [Component::FLOAT32; 3];
const SIGNED: Types = [Component::SINT8, Component::SINT8, Component::SINT32];
const UNSIGNED: Types = [Component::UINT8, Component::UINT8, Component::UINT32];
const SIGNED_BY_UNSIGNED: Types = [Component::SINT8, Component::UINT8, Component::SINT32];
const UNSIGNED_BY_SIGNED: Types = [Component::UINT8, Component::SINT8, Component::SINT32];

/// M, N and K, with their types. Programs take the first that suits them, so the fastest come first, and the size
/// that GPUs have in common comes last.
///
/// Programs fit the first size for floats into tiles that were made for GPUs, unchecked. ggml gives each lane a row,
/// and some of its tiles are 16 terms deep, so M and K are no larger. That size has no sums in half floats, which
/// cost two conversions in every product.
const SIZES: &[([u32; 3], &[Types])] = &[
    ([8, 32, 16], &[HALVES_TO_FLOATS, BFLOATS_TO_FLOATS]),
    ([16, 32, 32], &[SIGNED, UNSIGNED]),
    ([16, 16, 16], &[SIGNED, UNSIGNED, SIGNED_BY_UNSIGNED, UNSIGNED_BY_SIGNED]),
    ([16, 16, 16], &[FLOATS, BFLOATS_TO_FLOATS, HALVES_TO_FLOATS, HALVES]),
];

#[derive(Clone, Copy)]
pub(super) struct Product {
    pub size: [u32; 3],
    pub types: Types,
    pub saturates: bool,
}

fn is_integer(types: Types) -> bool {
    matches!(types[2], Component::SINT32 | Component::UINT32)
}

/// A product that saturates follows its twin that wraps. None is last, as VK-GL-CTS 1.4.6 crashes on such a list.
pub(super) fn products() -> impl Iterator<Item = Product> {
    let twins = |size, types: Types| {
        let products = [false, true].map(|saturates| Product { size, types, saturates });
        products.into_iter().filter(move |product| is_integer(types) || !product.saturates)
    };
    SIZES.iter().flat_map(move |&(size, types)| types.iter().flat_map(move |&types| twins(size, types)))
}

pub fn get_physical_device_cooperative_matrix_properties_khr(
    out: Enumeration<Valid<vk::CooperativeMatrixPropertiesKHR>>,
) -> Result {
    let write = |out: &mut Valid<vk::CooperativeMatrixPropertiesKHR>, product: Product| {
        [out.m_size, out.n_size, out.k_size] = product.size;
        [out.a_type, out.b_type, out.c_type] = product.types;
        out.result_type = out.c_type;
        out.saturating_accumulation = product.saturates.into();
        out.scope = vk::ScopeKHR::SUBGROUP;
    };
    Ok(out.fill_with(products(), write)?)
}

/// Every set of types has the size 16, and may have any multiple of what a vector holds: eight rows or columns, or
/// sixteen terms of a sum of bytes.
pub fn get_physical_device_cooperative_matrix_flexible_dimensions_properties_nv(
    out: Enumeration<Valid<vk::CooperativeMatrixFlexibleDimensionsPropertiesNV>>,
) -> Result {
    let write = |out: &mut Valid<vk::CooperativeMatrixFlexibleDimensionsPropertiesNV>, product: Product| {
        (out.m_granularity, out.n_granularity) = (8, 8);
        out.k_granularity = if is_integer(product.types) { 16 } else { 8 };
        [out.a_type, out.b_type, out.c_type] = product.types;
        out.result_type = out.c_type;
        out.saturating_accumulation = product.saturates.into();
        (out.scope, out.workgroup_invocations) = (vk::ScopeKHR::SUBGROUP, 0);
    };
    Ok(out.fill_with(products().filter(|product| product.size == [16; 3]), write)?)
}
