//! Multi-planar and interleaved Y′CbCr images, and their conversion to RGB.

use crate::harness::reference::Colour;
use crate::harness::*;
use vk::{ChromaLocation, ImageAspectFlags as Aspect, SamplerYcbcrModelConversion as Model};

use crate::sampling::evaluate;

const WIDTH: u32 = 4;

/// The colour at the centre of each texel in the first row.
fn first_row(gpu: &Gpu, image: Image, info: vk::SamplerYcbcrConversionCreateInfo) -> Vec<Colour> {
    let created = raw!(gpu.create_sampler_ycbcr_conversion(&info.format(image.info.format), None));
    let conversion = gpu.own(created, ash::Device::destroy_sampler_ycbcr_conversion);
    let [mut for_view, mut for_sampler] =
        [vk::SamplerYcbcrConversionInfo::default().conversion(conversion); 2];
    let edge = vk::SamplerAddressMode::CLAMP_TO_EDGE;
    let sampler = gpu.sampler(|s| {
        let s = s.mag_filter(info.chroma_filter).min_filter(info.chroma_filter);
        s.address_mode_u(edge).address_mode_v(edge).address_mode_w(edge).push_next(&mut for_sampler)
    });
    let binding = image.view_with(|view| view.push_next(&mut for_view)).sampled(sampler).immutable();
    let centres: Vec<_> = (0..WIDTH).map(|x| [(x as f32 + 0.5) / WIDTH as f32, 0.25, 0.0, 0.0]).collect();
    evaluate(gpu, "sampler2D", binding, "textureLod(t, p.xy, 0)", &centres)
}

/// An image of two rows, with the width, height and bytes of each plane.
fn planar<'g>(gpu: &'g Gpu, format: Format, planes: &[(u32, u32, &[u8])]) -> Image<'g> {
    let image = gpu.image(format, WIDTH, 2);
    for (&(width, height, bytes), aspect) in
        planes.iter().zip([Aspect::PLANE_0, Aspect::PLANE_1, Aspect::PLANE_2])
    {
        let mut plane = image.aspect(aspect);
        plane.info.extent = vk::Extent3D { width, height, depth: 1 };
        plane.write(bytes);
    }
    image
}

#[test]
fn every_arrangement_of_planes_converts_by_bt_709() {
    let gpu = Gpu::new();
    let (luma, cb, cr) = ([16, 235, 63, 173], [128, 102], [128, 240]);
    let rows = [luma, luma].concat();
    let expected = [0, 1, 2, 3].map(|x| {
        let y = (f32::from(luma[x]) - 16.0) / 219.0;
        let [cb, cr] = [cb, cr].map(|chroma: [u8; 2]| (f32::from(chroma[x / 2]) - 128.0) / 224.0);
        [y + 1.5748 * cr, y - 0.187_324 * cb - 0.468_124 * cr, y + 1.8556 * cb, 1.0]
    });
    let interleaved = [luma[0], cb[0], luma[1], cr[0], luma[2], cb[1], luma[3], cr[1]];
    for image in [
        planar(&gpu, Format::G8_B8_R8_3PLANE_420_UNORM, &[(4, 2, &rows), (2, 1, &cb), (2, 1, &cr)]),
        planar(
            &gpu,
            Format::G8_B8R8_2PLANE_420_UNORM,
            &[(4, 2, &rows), (2, 1, &[cb[0], cr[0], cb[1], cr[1]])],
        ),
        gpu.image(Format::G8B8G8R8_422_UNORM, WIDTH, 2).write(&[interleaved; 2]),
    ] {
        let info = vk::SamplerYcbcrConversionCreateInfo::default()
            .ycbcr_model(Model::YCBCR_709)
            .ycbcr_range(vk::SamplerYcbcrRange::ITU_NARROW);
        assert_close(&first_row(&gpu, image, info), &expected, 1e-4);
    }
}

#[test]
fn chroma_is_interpolated_from_where_it_is_sited() {
    let gpu = Gpu::new();
    let image = planar(
        &gpu,
        Format::G8_B8_R8_3PLANE_420_UNORM,
        &[(4, 2, &[0; 8]), (2, 1, &[0, 255]), (2, 1, &[0; 2])],
    );
    for (location, blues) in [
        (ChromaLocation::COSITED_EVEN, [0.0, 0.5, 1.0, 1.0]),
        (ChromaLocation::MIDPOINT, [0.0, 0.25, 0.75, 1.0]),
    ] {
        let info = vk::SamplerYcbcrConversionCreateInfo::default()
            .chroma_filter(vk::Filter::LINEAR)
            .x_chroma_offset(location);
        assert_close(&first_row(&gpu, image, info), &blues.map(|blue| [0.0, 0.0, blue, 1.0]), 1e-6);
    }
}
