//! Reads a format's layout from its name ("Identification of Formats" in the specification).

use crate::{Channel, Compression, Format, FormatInfo, Kind, Numeric, Plane};

pub(super) fn describe(format: Format) -> FormatInfo {
    let name = format.name();
    let mut info = FormatInfo {
        kind: Kind::Color,
        numeric: name.split('_').find_map(numeric).expect("every format's name has a numeric type"),
        channels: [None; 4],
        bytes: 0,
        block: [1, 1],
        planes: [Some(whole_plane(format)), None, None],
    };
    if name.ends_with("_BLOCK") {
        describe_compressed(name, &mut info);
    } else if name.contains("PLANE_") {
        describe_planar(name, &mut info);
    } else if let Some(depth) = depth_of_combined(format) {
        info.kind = Kind::DepthStencil;
        info.channels = describe(depth).channels;
        info.planes = [Some(whole_plane(depth)), Some(whole_plane(Format::S8_UINT)), None];
    } else {
        describe_fields(name, &mut info);
    }
    info
}

fn whole_plane(format: Format) -> Plane {
    Plane { format, subsampling: [1, 1] }
}

fn numeric(word: &str) -> Option<Numeric> {
    Some(match word {
        "UNORM" => Numeric::Unorm,
        "SNORM" => Numeric::Snorm,
        "USCALED" => Numeric::Uscaled,
        "SSCALED" => Numeric::Sscaled,
        "UINT" => Numeric::Uint,
        "SINT" => Numeric::Sint,
        "SRGB" => Numeric::Srgb,
        "UFLOAT" => Numeric::Ufloat,
        "SFLOAT" => Numeric::Sfloat,
        _ => return None,
    })
}

fn depth_of_combined(format: Format) -> Option<Format> {
    match format {
        Format::D16_UNORM_S8_UINT => Some(Format::D16_UNORM),
        Format::D24_UNORM_S8_UINT => Some(Format::X8_D24_UNORM_PACK32),
        Format::D32_SFLOAT_S8_UINT => Some(Format::D32_SFLOAT),
        _ => None,
    }
}

/// The letter and width of each field that a name starts with: `R5G6B5_UNORM` has three.
fn fields(name: &str) -> impl Iterator<Item = (u8, u32)> + Clone {
    let mut rest = name.as_bytes();
    std::iter::from_fn(move || {
        let (&letter, after) = rest.strip_prefix(b"_").unwrap_or(rest).split_first()?;
        let digits = after.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if digits == 0 || !letter.is_ascii_uppercase() {
            return None;
        }
        rest = &after[digits..];
        Some((letter, after[..digits].iter().fold(0, |bits, digit| bits * 10 + u32::from(digit - b'0'))))
    })
}

fn describe_fields(name: &str, info: &mut FormatInfo) {
    let total: u32 = fields(name).map(|(_, bits)| bits).sum();
    // Within a packed word, fields are named from the most significant down.
    let word = name.rsplit_once("PACK").and_then(|(_, bits)| bits.parse::<u32>().ok());
    let mut position = 0;
    for (letter, bits) in fields(name) {
        let shift = word.map_or(position, |word| position / word * word + word - position % word - bits);
        position += bits;
        let index = match letter {
            b'R' | b'D' | b'S' => Some(0),
            b'G' if info.channels[1].is_none() => Some(1),
            b'B' => Some(2),
            b'A' | b'G' => Some(3),
            _ => None,
        };
        if let Some(index) = index {
            info.channels[index] = Some(Channel { shift: shift as u8, bits: bits as u8 });
        }
        info.kind = match letter {
            b'D' => Kind::Depth,
            b'S' => Kind::Stencil,
            b'E' => Kind::SharedExponent,
            _ => info.kind,
        };
    }
    info.bytes = total / 8;
    if name.contains("_422_") {
        info.kind = Kind::Interleaved422;
        info.block = [2, 1];
    }
}

fn describe_planar(name: &str, info: &mut FormatInfo) {
    let bits = fields(name).next().map_or(8, |(_, bits)| bits);
    let (single, pair) = match bits {
        8 => (Format::R8_UNORM, Format::R8G8_UNORM),
        10 => (Format::R10X6_UNORM_PACK16, Format::R10X6G10X6_UNORM_2PACK16),
        12 => (Format::R12X4_UNORM_PACK16, Format::R12X4G12X4_UNORM_2PACK16),
        _ => (Format::R16_UNORM, Format::R16G16_UNORM),
    };
    let subsampling =
        [if name.contains("_444_") { 1 } else { 2 }, if name.contains("_420_") { 2 } else { 1 }];
    let chroma = |format| Some(Plane { format, subsampling });
    let channel = Some(Channel { shift: 0, bits: bits as u8 });
    info.kind = Kind::MultiPlanar;
    info.channels = [channel, channel, channel, None];
    info.planes = if name.contains("2PLANE") {
        [Some(whole_plane(single)), chroma(pair), None]
    } else {
        [Some(whole_plane(single)), chroma(single), chroma(single)]
    };
}

fn describe_compressed(name: &str, info: &mut FormatInfo) {
    let mut words = name.split('_');
    let (family, detail) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let (scheme, bytes, channels) = match (family, detail) {
        ("BC1", "RGB") => (Compression::Bc1, 8, 3),
        ("BC1", _) => (Compression::Bc1, 8, 4),
        ("BC2", _) => (Compression::Bc2, 16, 4),
        ("BC3", _) => (Compression::Bc3, 16, 4),
        ("BC4", _) => (Compression::Bc4, 8, 1),
        ("BC5", _) => (Compression::Bc5, 16, 2),
        ("BC6H", _) => (Compression::Bc6, 16, 3),
        ("BC7", _) => (Compression::Bc7, 16, 4),
        ("ETC2", "R8G8B8") => (Compression::Etc2, 8, 3),
        ("ETC2", "R8G8B8A1") => (Compression::Etc2PunchThrough, 8, 4),
        ("ETC2", _) => (Compression::Etc2Alpha, 16, 4),
        ("EAC", "R11") => (Compression::EacR, 8, 1),
        ("EAC", _) => (Compression::EacRg, 16, 2),
        _ => (Compression::Astc, 16, 4),
    };
    let footprint = detail.split_once('x').and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
    info.kind = Kind::Compressed(scheme);
    info.bytes = bytes;
    info.block = footprint.unwrap_or([4, 4]);
    info.channels[..channels].fill(Some(Channel { shift: 0, bits: 0 }));
}
