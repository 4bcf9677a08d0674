//! Saves presented frames as PNG files, for `SCORIA_FRAMES`.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::picture::Picture;
use crate::settings::SETTINGS;

/// Counts a frame, and saves it if it is wanted. The program goes on even if that fails.
pub fn record(picture: Picture) {
    static PRESENTED: AtomicU64 = AtomicU64::new(0);
    static COMPLAINED: AtomicBool = AtomicBool::new(false);

    let Some(directory) = &SETTINGS.frames else { return };
    let number = PRESENTED.fetch_add(1, Ordering::Relaxed) + 1;
    if SETTINGS.frame_choice.as_ref().is_some_and(|choice| !choice.includes(number)) {
        return;
    }
    let path = directory.join(format!("frame-{number:06}.png"));
    if let Err(cause) = save(picture, directory, &path)
        && !COMPLAINED.swap(true, Ordering::Relaxed)
    {
        log::error!("SCORIA_FRAMES: cannot write {}: {cause}", path.display());
    }
}

/// The file appears whole, since a test may be watching for it or may kill the program.
fn save(picture: Picture, directory: &Path, path: &Path) -> Result<(), Box<dyn Error>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.extent.width, picture.extent.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header()?.write_image_data(&picture.to_rgb8())?;
    let draft = path.with_extension("part");
    fs::create_dir_all(directory)?;
    fs::write(&draft, bytes)?;
    Ok(fs::rename(draft, path)?)
}
