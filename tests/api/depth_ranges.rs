//! The extensions that change where depth may lie: bias units, clamp ranges and unrestricted depth.

use std::ffi::c_void;

use crate::harness::reference::screen;
use crate::harness::*;

#[test]
fn depth_bias_has_the_unit_that_is_asked_for() {
    use vk::DepthBiasRepresentationEXT as Unit;
    let gpu = Gpu::new();
    let target = gpu.image(Format::D32_SFLOAT, 8, 8);
    let pass = gpu.pass(&[target]);
    let graphics = pass.coloured(&screen(0.125, [0.0; 4])).depth_test(vk::CompareOp::ALWAYS).with(|state| {
        state.raster.depth_bias_enable = vk::TRUE;
        state.dynamic = vec![vk::DynamicState::DEPTH_BIAS];
    });
    let pipeline = graphics.build();
    let set = gpu.extension(ash::ext::depth_bias_control::Device::new).fp().cmd_set_depth_bias2_ext;
    let cases = [
        (Unit::LEAST_REPRESENTABLE_VALUE_FORMAT, 26),
        (Unit::LEAST_REPRESENTABLE_VALUE_FORCE_UNORM, 24),
        (Unit::FLOAT, 0),
    ];
    for (unit, bits) in cases {
        let mut unit = vk::DepthBiasRepresentationInfoEXT::default()
            .depth_bias_representation(unit)
            .depth_bias_exact(true);
        let info = vk::DepthBiasInfoEXT::default()
            .depth_bias_constant_factor((1 << bits) as f32 / 4.0)
            .push_next(&mut unit);
        pass.run(|cmd| {
            raw!(set(*cmd, &info));
            cmd.bind(&pipeline).draw(0..3);
        });
        target.read::<f32>().assert_eq(|_, _| 0.375);
    }
}

#[test]
fn depth_is_clamped_to_a_range_of_its_own() {
    /// `VkPipelineViewportDepthClampControlCreateInfoEXT`, which is newer than ash.
    #[repr(C)]
    struct ClampControl(i32, *const c_void, i32, *const [f32; 2]);
    const USER_DEFINED_RANGE: i32 = 1;

    let gpu = Gpu::new();
    let target = gpu.image(Format::D32_SFLOAT, 8, 8);
    let pass = gpu.pass(&[target]);
    let control = ClampControl(1_000_582_001, std::ptr::null(), USER_DEFINED_RANGE, &[0.25, 0.5]);
    for (depth, expected) in [(-3.0, 0.25), (0.375, 0.375), (0.75, 0.5)] {
        let graphics =
            pass.coloured(&screen(depth, [0.0; 4])).depth_test(vk::CompareOp::ALWAYS).with(|state| {
                state.raster.depth_clamp_enable = vk::TRUE;
                state.viewport.p_next = (&raw const control).cast();
            });
        pass.draw(&graphics.build(), 3);
        target.read::<f32>().assert_eq(|_, _| expected);
    }
}

#[test]
fn float_depths_are_ordered_outside_zero_to_one_and_fixed_ones_are_clamped() {
    let gpu = Gpu::new();
    let exporting = "void main() { gl_FragDepth = gl_FragCoord.z; }";
    for shader in ["void main() {}", exporting] {
        let draw = |target: Image, clear: f32, depths: [f32; 3]| {
            let pass = gpu.pass(&[target]).clear_depth_stencil(clear, 0);
            let vertices = depths.map(|depth| screen((depth + 8.0) / 16.0, [0.0; 4]));
            let graphics =
                pass.coloured(vertices.as_flattened()).stage(Stage::FRAGMENT, shader).with(|state| {
                    state.viewports[0] = state.viewports[0].min_depth(-8.0).max_depth(8.0);
                });
            pass.draw(&graphics.depth_test(vk::CompareOp::GREATER).build(), 9);
        };
        let (float, fixed) = (gpu.image(Format::D32_SFLOAT, 8, 8), gpu.image(Format::D16_UNORM, 8, 8));
        for (depths, expected) in
            [([-6.0, -2.0, -3.0], -2.0), ([-7.0, -6.0, -5.5], -5.0), ([-1.0, 3.0, 2.0], 3.0)]
        {
            draw(float, -5.0, depths);
            float.read::<f32>().assert_eq(|_, _| expected);
        }
        draw(fixed, 0.5, [-1.0, 3.0, 0.75]);
        fixed.read::<u16>().assert_eq(|_, _| u16::MAX);
    }
}
