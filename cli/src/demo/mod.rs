//! `scoria demo`: renders a scene through the driver's Vulkan entry points.

mod gpu;
mod pipelines;
mod scene;

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::delivery::Driver;
use crate::launch::quoted;
use gpu::Gpu;
use scene::{SIZE, Scene};

/// Frames are repeated for this long, so that the time is not that of the first, which compiles the shaders.
const MEASURING: Duration = Duration::from_secs(1);

pub fn run(driver: &Driver, output: &Path) -> Result<()> {
    let cannot_write = || format!("cannot write {}", output.display());
    let gpu = Gpu::new(&driver.library)?;
    let scene = Scene::new(&gpu)?;
    let (start, mut times) = (Instant::now(), Vec::new());
    while start.elapsed() < MEASURING {
        let frame_start = Instant::now();
        gpu.submit(scene.frame)?;
        times.push(frame_start.elapsed());
    }
    times.sort();
    write_png(output, &scene.pixels(&gpu)?).with_context(cannot_write)?;

    let milliseconds = 1e3 * times[times.len() / 2].as_secs_f64();
    println!(
        "Wrote {}: {}x{} with 4x MSAA, {milliseconds:.1} ms a frame.",
        output.display(),
        SIZE.width,
        SIZE.height
    );
    println!("To run any Vulkan program on Scoria, set:\n");
    println!("VK_ICD_FILENAMES={}", quoted(driver.manifest.as_os_str()));
    Ok(())
}

fn write_png(path: &Path, rgba: &[u8]) -> Result<()> {
    let mut encoder = png::Encoder::new(BufWriter::new(File::create(path)?), SIZE.width, SIZE.height);
    encoder.set_color(png::ColorType::Rgb);
    let rgb: Vec<u8> = rgba.chunks_exact(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    Ok(writer.finish()?)
}
