//! Images that take more memory than 32-bit offsets reach. Only a few of their pages are touched.

use vk::ImageLayout as Layout;

use crate::harness::*;
use crate::sampling::{evaluate, linear};

#[test]
fn the_far_end_of_a_large_image_is_drawn_to_sampled_written_and_copied() {
    let gpu = Gpu::new();
    let heap =
        raw!(gpu.instance.get_physical_device_memory_properties(gpu.instance.physical)).memory_heaps[0];
    if heap.size < 6 << 30 {
        return skip("the machine has too little memory");
    }
    // Each layer takes 1 GiB, so 32-bit offsets would take the last for the first.
    let image = gpu.image_with(RGBA8, 16384, 16384, |info| info.array_layers(5));
    let mut pass = gpu.pass(&[image.layer(4)]).clear_colour([1.0, 0.0, 0.0, 1.0]);
    pass.area = vk::Rect2D {
        offset: vk::Offset2D { x: 16256, y: 16380 },
        extent: vk::Extent2D { width: 128, height: 4 },
    };
    pass.run(|_| {});
    let shader = "layout(binding = 0, rgba8) uniform image2DArray image;
        void main() { imageStore(image, ivec3(16255, 16383, 4), vec4(0, 1, 0, 1)); }";
    gpu.dispatch(shader, &[image.storage()], [1, 1, 1]);

    let (texels, places) =
        (image.sampled(gpu.sampler(linear)), [0.0, 4.0].map(|layer| [16256.0, 16383.5, layer, 0.0]));
    let sampled =
        evaluate(&gpu, "sampler2DArray", texels, "textureLod(t, vec3(p.xy / 16384, p.z), 0)", &places);
    assert_close(&sampled, &[[0.0; 4], [0.5, 0.5, 0.0, 1.0]], 1e-6);
    let copy = gpu.zeros::<[u8; 4]>(3);
    let region = image.layer(4).whole_copy().image_offset(vk::Offset3D { x: 16254, y: 16383, z: 0 });
    let region = region.image_extent(vk::Extent3D { width: 3, height: 1, depth: 1 });
    gpu.run(|cmd| raw!(gpu.cmd_copy_image_to_buffer(*cmd, image.raw, Layout::GENERAL, copy.raw, &[region])));
    assert_eq!(copy.read::<[u8; 4]>(), [[0; 4], [0, 255, 0, 255], [255, 0, 0, 255]]);
}
