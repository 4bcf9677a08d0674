//! Pictures, and their PNG files.

use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use png::ColorType;

pub const MAX_SIDE: u32 = 16384;

/// Red, green, blue and alpha, from the top row down.
#[derive(Clone)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    pub fn read(path: &Path) -> Result<Picture> {
        Picture::decode(path).with_context(|| format!("cannot read {} as a PNG file", path.display()))
    }

    fn decode(path: &Path) -> Result<Picture> {
        let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let (width, height) = reader.info().size();
        ensure!(
            width.max(height) <= MAX_SIDE,
            "it is {width}x{height}, and a side may be {MAX_SIDE} at most"
        );
        let mut bytes = vec![0; reader.output_buffer_size().context("it is too large")?];
        let channels = reader.next_frame(&mut bytes)?.color_type.samples();
        let widen = |pixel: &[u8]| match *pixel {
            [grey] => [grey, grey, grey, u8::MAX],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => std::array::from_fn(|channel| pixel.get(channel).copied().unwrap_or(u8::MAX)),
        };
        Ok(Picture { width, height, pixels: bytes.chunks_exact(channels).map(widen).collect() })
    }

    /// The file has alpha only if the picture needs it.
    pub fn write(&self, path: &Path) -> Result<()> {
        self.encode(path).with_context(|| format!("cannot write {}", path.display()))
    }

    fn encode(&self, path: &Path) -> Result<()> {
        let is_opaque = self.pixels.iter().all(|pixel| pixel[3] == u8::MAX);
        let kind = if is_opaque { ColorType::Rgb } else { ColorType::Rgba };
        let bytes: Vec<u8> = self.pixels.iter().flat_map(|pixel| &pixel[..kind.samples()]).copied().collect();
        let mut encoder = png::Encoder::new(BufWriter::new(File::create(path)?), self.width, self.height);
        encoder.set_color(kind);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes)?;
        Ok(writer.finish()?)
    }

    pub fn flipped(&self) -> Picture {
        Picture { pixels: self.pixels.rchunks(self.width as usize).flatten().copied().collect(), ..*self }
    }

    /// The next mip level, unless this is the last.
    pub fn halved(&self) -> Option<Picture> {
        let [width, height] = [self.width, self.height].map(|side| (side / 2).max(1));
        let at = |x: u32, y: u32| {
            self.pixels[(y.min(self.height - 1) * self.width + x.min(self.width - 1)) as usize]
        };
        let mean = |index: u32| {
            let (x, y) = (index % width * 2, index / width * 2);
            let square = [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)];
            let sum = |channel: usize| square.iter().map(|pixel| u32::from(pixel[channel])).sum::<u32>();
            std::array::from_fn(|channel| ((sum(channel) + 2) / 4) as u8)
        };
        (self.pixels.len() > 1).then(|| Picture {
            width,
            height,
            pixels: (0..width * height).map(mean).collect(),
        })
    }
}
