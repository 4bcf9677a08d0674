//! The formats that positions may have.

use half::f16;
use texel::{Channel, Format, Numeric};

use super::address::Address;
use super::quad::Quad;

#[derive(Clone, Copy)]
pub struct VertexFormat(Encoding);

#[derive(Clone, Copy)]
enum Encoding {
    Floats,
    Doubles {
        has_z: bool,
    },
    /// A missing z is zero.
    Other {
        numeric: Numeric,
        bytes: u8,
        channels: [Option<Channel>; 3],
    },
}

impl VertexFormat {
    /// Floats and normalised integers, of two or more components.
    pub fn new(format: Format) -> Option<Self> {
        let (info, numeric) = (format.info(), format.info().numeric);
        let [x, y, z, _] = info.channels;
        let is_number = matches!(numeric, Numeric::Sfloat | Numeric::Snorm | Numeric::Unorm);
        let is_vertex = (format.capabilities().vertex || x?.bits == 64) && !format.needs_ycbcr_conversion();
        y.filter(|_| is_number && is_vertex)?;
        Some(Self(match x?.bits {
            ..8 => return None,
            32 if z.is_some() => Encoding::Floats,
            64 => Encoding::Doubles { has_z: z.is_some() },
            _ => Encoding::Other { numeric, bytes: info.bytes as u8, channels: [x, y, z] },
        }))
    }

    /// How many are read of each vertex.
    pub(super) fn bytes(&self) -> u64 {
        match self.0 {
            Encoding::Floats => 12,
            Encoding::Doubles { has_z } => 16 + 8 * u64::from(has_z),
            Encoding::Other { bytes, .. } => bytes.into(),
        }
    }

    #[inline(always)]
    pub(super) fn read(&self, [a, b, c]: [Address; 3]) -> [Quad; 3] {
        let floats = |vertex: Address| Quad::from_bits(vertex.read(), vertex.offset(8).read());
        let other = |vertex: Address| Quad::point(self.convert(vertex));
        if let Encoding::Floats = self.0 {
            [floats(a), floats(b), floats(c)]
        } else {
            [other(a), other(b), other(c)]
        }
    }

    #[cold]
    #[inline(never)]
    fn convert(&self, vertex: Address) -> [f32; 3] {
        match self.0 {
            Encoding::Floats => vertex.read(),
            Encoding::Doubles { has_z } => [0, 1, 2].map(|axis| {
                if axis < 2 || has_z { vertex.offset(8 * axis).read::<f64>() as f32 } else { 0.0 }
            }),
            Encoding::Other { numeric, bytes, channels } => {
                let byte = |index: u8| u64::from(vertex.offset(index.into()).read::<u8>()) << (8 * index);
                let bits = (0..bytes).map(byte).sum();
                channels.map(|channel| channel.map_or(0.0, |channel| component(bits, channel, numeric)))
            }
        }
    }
}

fn component(vertex: u64, Channel { shift, bits }: Channel, numeric: Numeric) -> f32 {
    let (top, unused) = (vertex << (64 - shift - bits), 64 - bits);
    let (unsigned, signed) = (top >> unused, top as i64 >> unused);
    match numeric {
        Numeric::Unorm => unsigned as f32 / (u64::MAX >> unused) as f32,
        Numeric::Snorm => (signed as f32 / (i64::MAX >> unused) as f32).max(-1.0),
        _ if bits == 16 => f16::from_bits(unsigned as u16).to_f32(),
        _ => f32::from_bits(unsigned as u32),
    }
}
