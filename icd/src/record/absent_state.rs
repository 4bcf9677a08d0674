//! The commands of `VK_EXT_shader_object` that set the state of extensions which the device lacks.
//!
//! Programs that set all state look for them whatever the device has, and so does VK-GL-CTS. Valid usage leaves them
//! only the values that turn their features off, so there is nothing to record.

use super::CommandBuffer;
use crate::prelude::*;

macro_rules! absent {
    ($($command:ident($($ty:ty),*);)*) => {$(
        pub fn $command(_: &CommandBuffer, $(_: $ty),*) {}
    )*};
}

absent! {
    cmd_set_coverage_modulation_mode_nv(vk::CoverageModulationModeNV);
    cmd_set_coverage_modulation_table_enable_nv(bool);
    cmd_set_coverage_modulation_table_nv(&[f32]);
    cmd_set_coverage_reduction_mode_nv(vk::CoverageReductionModeNV);
    cmd_set_coverage_to_color_enable_nv(bool);
    cmd_set_coverage_to_color_location_nv(u32);
    cmd_set_representative_fragment_test_enable_nv(bool);
    cmd_set_shading_rate_image_enable_nv(bool);
    cmd_set_viewport_swizzle_nv(u32, &[vk::ViewportSwizzleNV]);
    cmd_set_viewport_w_scaling_enable_nv(bool);
}
