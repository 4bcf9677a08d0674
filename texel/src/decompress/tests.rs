//! Our decoders against other people's, on random blocks. Exact values are tested through the API.

use bytemuck::cast_slice;
use fastrand::Rng;

use super::*;

fn decode(format: Format, block: u128) -> Vec<u64> {
    let decoder = BlockDecoder::new(format).unwrap();
    let mut texels = vec![0; decoder.words()];
    decoder.decode(block, &mut texels);
    texels
}

#[test]
fn bc7_agrees_with_bcdec() {
    let mut rng = Rng::with_seed(7);
    for round in 0..9000 {
        let block = (rng.u128(..) | 1) << (round % 9);
        let mut expected = [0u8; 64];
        bcdec_rs::bc7(&block.to_le_bytes(), &mut expected, 16);
        assert_eq!(cast_slice::<_, u8>(&decode(Format::BC7_UNORM_BLOCK, block)), expected, "{block:#x}");
    }
}

#[test]
fn etc2_agrees_with_texture2ddecoder() {
    let mut rng = Rng::with_seed(9);
    for (format, decode_bgra) in [
        (Format::ETC2_R8G8B8_UNORM_BLOCK, texture2ddecoder::decode_etc2_rgb_block as fn(&[u8], &mut [u32])),
        (Format::ETC2_R8G8B8A1_UNORM_BLOCK, texture2ddecoder::decode_etc2_rgba1_block),
        (Format::ETC2_R8G8B8A8_UNORM_BLOCK, texture2ddecoder::decode_etc2_rgba8_block),
    ] {
        for _ in 0..3000 {
            let (block, mut theirs) = (rng.u128(..), [0; 16]);
            decode_bgra(&block.to_le_bytes(), &mut theirs);
            // That decoder leaves a colour where it punches through.
            let expected = theirs.map(u32::to_le_bytes).map(|[b, g, r, a]| match format {
                Format::ETC2_R8G8B8A1_UNORM_BLOCK if a == 0 => [0; 4],
                _ => [r, g, b, a],
            });
            assert_eq!(cast_slice::<_, [u8; 4]>(&decode(format, block)), expected, "{format:?} {block:#x}");
        }
    }
}

/// A half float that is not negative, in 255ths up to one.
fn level(half: u16) -> u8 {
    (255.0 * f32::from_bits(u32::from(half) << 13) * 2f32.powi(112)).round() as u8
}

/// That decoder rounds in its own way to 8 bits, and knows no illegal blocks.
#[test]
fn astc_is_within_a_level_of_texture2ddecoder() {
    const MAGENTA: [u8; 4] = [255, 0, 255, 255];
    let mut rng = Rng::with_seed(8);
    let is_ldr =
        |format: &&Format| format.name().starts_with("ASTC") && format.info().numeric != Numeric::Sfloat;
    for &format in Format::ALL.iter().filter(is_ldr) {
        let [width, height] = format.info().block.map(|size| size as usize);
        let mut legal = 0;
        for _ in 0..2000 {
            let block = rng.u128(..);
            let words = decode(format, block);
            let ours: Vec<u8> = match format.info().numeric {
                Numeric::Srgb => cast_slice(&words)[..4 * width * height].to_vec(),
                _ => cast_slice(&words).iter().copied().map(level).collect(),
            };
            if ours.chunks(4).all(|texel| texel == MAGENTA) {
                continue;
            }
            legal += 1;
            let mut theirs = vec![0; width * height];
            texture2ddecoder::decode_astc_block(&block.to_le_bytes(), width, height, &mut theirs);
            for (ours, theirs) in ours.chunks(4).zip(theirs).filter(|(ours, _)| *ours != MAGENTA) {
                let [b, g, r, a] = theirs.to_le_bytes();
                let close = ours.iter().zip([r, g, b, a]).all(|(ours, theirs)| ours.abs_diff(theirs) <= 1);
                assert!(close, "{format:?} {block:#x}: {ours:?}, not {:?}", [r, g, b, a]);
            }
        }
        assert!(legal > 50, "only {legal} blocks of {format:?} were compared");
    }
}

/// The blocks have one partition, whose values take 8 bits each. That decoder takes the negative differences of modes
/// 11, 14 and 15 for large ones, so those are left to the tests through the API.
#[test]
fn hdr_astc_is_within_a_level_of_texture2ddecoder() {
    let mut rng = Rng::with_seed(10);
    for mode in [2, 3, 7, 11, 14, 15] {
        let mut telling = 0;
        for _ in 0..4000 {
            let block = rng.u128(..) << 17 | mode << 13 | 0x42;
            let v = (block >> 17).to_le_bytes();
            let sign = [6, 5, 6, 5, 4, 5, 4, 5][usize::from(v[1] >> 7 | v[2] >> 7 << 1 | v[3] >> 7 << 2)];
            if mode >= 11 && (v[4] | v[5]) >> sign & 1 == 1 {
                continue;
            }
            let mut theirs = [0; 16];
            texture2ddecoder::decode_astc_block(&block.to_le_bytes(), 4, 4, &mut theirs);
            let expected = theirs.map(u32::to_le_bytes).map(|[b, g, r, a]| [r, g, b, a]);
            let ours = decode(Format::ASTC_4x4_SFLOAT_BLOCK, block);
            for (&ours, &theirs) in cast_slice(&ours).iter().zip(expected.as_flattened()) {
                assert!(level(ours).abs_diff(theirs) <= 1, "{block:#x}: {}, not {theirs}", level(ours));
                telling += usize::from((16..255).contains(&theirs));
            }
        }
        assert!(telling > 2000, "only {telling} channels of mode {mode} were neither dark nor saturated");
    }
}
