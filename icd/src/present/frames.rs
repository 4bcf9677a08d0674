//! Saves presented frames as PNG files, for `SCORIA_FRAMES`.

use std::error::Error;
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::picture::Picture;
use crate::settings::SETTINGS;

/// Which frames to save: ranges of their numbers, each with a step.
#[derive(Debug, PartialEq)]
pub struct FrameChoice(Vec<(RangeInclusive<u64>, u64)>);

impl FrameChoice {
    fn includes(&self, frame: u64) -> bool {
        self.0
            .iter()
            .any(|(range, step)| range.contains(&frame) && (frame - range.start()).is_multiple_of(*step))
    }
}

impl FromStr for FrameChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse().ok().filter(|&number: &u64| number > 0);
        let item = |text: &str| {
            let (range, step) = text.split_once('/').unwrap_or((text, "1"));
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let last = if last.trim().is_empty() { u64::MAX } else { number(last)? };
            Some((number(first).filter(|&first| first <= last)?..=last, number(step)?))
        };
        let items = text.split(',').filter(|text| !text.trim().is_empty()).map(item).collect::<Option<_>>();
        items.map(Self).ok_or_else(|| "frame numbers from 1 on, such as 30 or 1,5-9 or 100-/10".into())
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_has_numbers_ranges_and_steps() {
        let chosen = |text: &str| {
            let choice: FrameChoice = text.parse().unwrap();
            (1..=12).filter(|&frame| choice.includes(frame)).collect::<Vec<_>>()
        };
        assert_eq!(chosen("3"), [3]);
        assert_eq!(chosen("1, 4 - 6,11-,"), [1, 4, 5, 6, 11, 12]);
        assert_eq!(chosen("2-/4"), [2, 6, 10]);
        for bad in ["0", "5-2", "-3", "1-/0", "last"] {
            assert!(bad.parse::<FrameChoice>().is_err(), "{bad}");
        }
    }
}
