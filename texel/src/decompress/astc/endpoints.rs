//! "Endpoint Interpretation": from the values of a partition to its two colours.

type Color = [i32; 4];

/// How many values a colour endpoint mode takes.
pub(super) fn value_count(mode: u32) -> usize {
    2 * (mode as usize / 4 + 1)
}

/// "LDR Endpoint Decoding". `None` for the HDR modes.
pub(super) fn ldr(mode: u32, v: [i32; 8]) -> Option<[u64; 2]> {
    let grey = |luminance, alpha| [luminance, luminance, luminance, alpha];
    let scaled = |alpha| [(v[0] * v[3]) >> 8, (v[1] * v[3]) >> 8, (v[2] * v[3]) >> 8, alpha];
    let ends = match mode {
        0 => [grey(v[0], 255), grey(v[1], 255)],
        1 => {
            let base = v[0] >> 2 | v[1] & 0xc0;
            [grey(base, 255), grey(base + (v[1] & 0x3f), 255)]
        }
        4 => [grey(v[0], v[2]), grey(v[1], v[3])],
        5 => {
            let v = with_offsets_added(v);
            [grey(v[0], v[2]), grey(v[1], v[3])]
        }
        6 => [scaled(255), [v[0], v[1], v[2], 255]],
        10 => [scaled(v[4]), [v[0], v[1], v[2], v[5]]],
        8 | 12 => direct(v, mode == 12),
        9 | 13 => direct(with_offsets_added(v), mode == 13),
        _ => return None,
    };
    Some(ends.map(|color| color.iter().rev().fold(0, |all, &value| all << 16 | value.clamp(0, 255) as u64)))
}

/// Turns each pair of a base and an offset into its two ends (`bit_transfer_signed`).
fn with_offsets_added(mut values: [i32; 8]) -> [i32; 8] {
    for [first, second] in values.as_chunks_mut().0 {
        let (base, offset) = (*first >> 1 | *second & 0x80, *second << 25 >> 26);
        (*first, *second) = (base, base + offset);
    }
    values
}

/// Ends that are stored in falling order are swapped and drawn toward their blue (`blue_contract`).
fn direct(v: [i32; 8], has_alpha: bool) -> [Color; 2] {
    let end = |side: usize| [v[side], v[2 + side], v[4 + side], if has_alpha { v[6 + side] } else { 255 }];
    let contracted = |[r, g, b, a]: Color| [(r + b) >> 1, (g + b) >> 1, b, a];
    if v[1] + v[3] + v[5] >= v[0] + v[2] + v[4] {
        [end(0), end(1)]
    } else {
        [contracted(end(1)), contracted(end(0))]
    }
}
