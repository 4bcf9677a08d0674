//! `scoria render`: a fragment shader over a whole picture.

mod painter;
mod progress;
mod uniforms;
mod window;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use crate::picture::{MAX_SIDE, Picture};
use crate::source::{Assignment, Constants, Input};
use painter::Painter;
use progress::Progress;
use uniforms::Frame;

pub const EXAMPLES: &str = "\
Examples:
  scoria render sea.glsl --time 4.5 --output sea.png
  scoria render sea.glsl --frames 0-119 --output sea.png    Write sea-0000.png and so on
  scoria render warp.frag --texture photo.png --uniform strength=0.3
  scoria render sea.glsl --window --size 640x360";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Where to write the picture
    #[arg(long, short, value_name = "FILE", default_value = "render.png")]
    output: PathBuf,
    /// Show it in an X11 window instead, and compile it again whenever it is saved
    #[arg(long, conflicts_with_all = ["output", "frames"])]
    window: bool,
    /// The size in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "800x450", value_parser = size)]
    size: [u32; 2],
    /// The time of frame 0
    #[arg(long, value_name = "SECONDS", default_value = "0", allow_negative_numbers = true, value_parser = finite)]
    time: f64,
    /// Which frame to draw. A range adds each frame's number to the name of its file
    #[arg(long, value_name = "FIRST[-LAST]", default_value = "0", value_parser = frames)]
    frames: Frames,
    /// How many frames there are in a second
    #[arg(long, value_name = "RATE", default_value = "60", value_parser = positive)]
    fps: f64,
    /// A PNG file for iChannel0, or for the first texture by binding. Repeat it for the next ones
    #[arg(long = "texture", value_name = "FILE")]
    textures: Vec<PathBuf>,
    /// Give a value to a uniform, such as iMouse=320,200,0,0
    #[arg(long = "uniform", value_name = "NAME=NUMBERS")]
    uniforms: Vec<Assignment>,
    #[command(flatten)]
    constants: Constants,
    /// Which fragment shader, if the file has several
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// How long the shader may take for one band of the picture
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = timeout)]
    timeout: Duration,
}

#[derive(Clone)]
struct Frames {
    numbers: RangeInclusive<u32>,
    is_range: bool,
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("write it as 1280x720, with sides from 1 to {MAX_SIDE}"))
}

fn frames(text: &str) -> Result<Frames, &'static str> {
    let range = text.split_once('-');
    let (first, last) = range.unwrap_or((text, text));
    match [first, last].map(|number| number.trim().parse()) {
        [Ok(first), Ok(last)] if first <= last => {
            Ok(Frames { numbers: first..=last, is_range: range.is_some() })
        }
        _ => Err("write one number, or the first and the last as 0-119"),
    }
}

fn finite(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or("write a number such as 2.5")
}

fn positive(text: &str) -> Result<f64, &'static str> {
    Some(finite(text)?).filter(|number| (1e-3..=1e9).contains(number)).ok_or("it must be from 0.001 to 1e9")
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    positive(text).map(Duration::from_secs_f64)
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let pictures: Vec<_> =
        arguments.textures.iter().map(|path| Picture::read(path)).collect::<Result<_>>()?;
    if arguments.window {
        return window::run(arguments, &pictures);
    }
    let Arguments { input, output, size, time, frames, fps, .. } = arguments;
    input.protect_from(output)?;
    let mut painter = Painter::new(arguments, &input.read()?, &pictures)?;
    let count = u64::from(frames.numbers.end() - frames.numbers.start()) + 1;
    let mut progress = Progress::on_terminal(count * u64::from(size[1]));
    for number in frames.numbers.clone() {
        let frame =
            Frame { size: *size, number, time: time + f64::from(number) / fps, rate: *fps, mouse: [0.0; 4] };
        let picture = painter.paint(&frame, |rows| progress.advance(rows.into()))?;
        picture.write(&if frames.is_range {
            numbered(output, number, *frames.numbers.end())
        } else {
            output.clone()
        })?;
    }
    Ok(())
}

/// All of a range have as many digits, so that they sort.
fn numbered(path: &Path, number: u32, last: u32) -> PathBuf {
    let (mut name, digits) = (path.file_stem().unwrap_or_default().to_owned(), last.to_string().len().max(4));
    name.push(format!("-{number:0digits$}."));
    name.push(path.extension().unwrap_or("png".as_ref()));
    path.with_file_name(name)
}
