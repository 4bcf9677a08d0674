//! Runs a fragment shader for every pixel, in bands of quads.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use scoria_shader::{
    Bindings, Descriptor, DescriptorKind, EntryPoint, Extent, Runtime, Sampler, Selector, Slot, Stage,
    Texture,
};

use super::Arguments;
use super::uniforms::{Frame, Uniforms};
use crate::picture::Picture;

/// Enough to keep many threads busy, and few enough that the progress bar moves.
const BAND_PIXELS: u32 = 1 << 16;

pub struct Painter {
    name: String,
    runtime: Runtime,
    uniforms: Uniforms,
    textures: Vec<(Slot, Texture)>,
    /// Rows count from the bottom, in the picture and in textures.
    is_bottom_up: bool,
}

impl Painter {
    pub fn new(arguments: &Arguments, source: &[u8], pictures: &[Picture]) -> Result<Painter> {
        let shader = arguments.input.compile(source, Some(Stage::Fragment), &arguments.constants)?;
        let (name, is_bottom_up) = (arguments.input.path.display().to_string(), shader.is_main_image);
        let prepare = || {
            let entry = match shader.entry_points(arguments.entry.as_deref(), Some(Stage::Fragment))?[..] {
                [entry] => entry,
                ref several => {
                    let names: Vec<_> = several.iter().map(|entry| &entry.name).collect();
                    bail!("there are several fragment shaders: choose one of {names:?} with --entry")
                }
            };
            let options = shader.options(entry)?.timeout(Some(arguments.timeout));
            let runtime = Runtime::new(&shader.module, &entry.name, &options)?;
            let textures = textures(runtime.entry_point(), pictures, is_bottom_up)?;
            let uniforms = Uniforms::new(runtime.entry_point(), &arguments.uniforms, pictures)?;
            Ok(Painter { name: name.clone(), runtime, uniforms, textures, is_bottom_up })
        };
        prepare().with_context(|| name.clone())
    }

    /// Tells `progress` how many rows each band has.
    pub fn paint(&mut self, frame: &Frame, mut progress: impl FnMut(u32)) -> Result<Picture> {
        let Painter { name, runtime, uniforms, textures, is_bottom_up } = self;
        let (blocks, mut bindings) = (uniforms.contents(frame), Bindings::new());
        for (slot, contents) in &blocks {
            bindings = match slot {
                Some(slot) => bindings.buffer(*slot, contents),
                None => bindings.push_constants(contents),
            };
        }
        bindings =
            textures.iter().fold(bindings, |bindings, (slot, texture)| bindings.texture(*slot, texture));
        for descriptor in &runtime.entry_point().descriptors {
            bindings = bindings.sampler((descriptor.set, descriptor.binding), Sampler::LINEAR);
        }

        let [width, height] = frame.size;
        let mut picture = Picture { width, height, pixels: vec![[0; 4]; (width * height) as usize] };
        let band = (BAND_PIXELS / width).next_multiple_of(2);
        for top in (0..height).step_by(band as usize) {
            let rows = top..height.min(top + band);
            paint_band(runtime, &mut bindings, &mut picture, rows.clone()).with_context(|| name.clone())?;
            progress(rows.end - rows.start);
        }
        Ok(if *is_bottom_up { picture.flipped() } else { picture })
    }
}

fn paint_band(
    runtime: &mut Runtime,
    bindings: &mut Bindings,
    picture: &mut Picture,
    rows: Range<u32>,
) -> Result<()> {
    let Picture { width, height, .. } = *picture;
    let corners = rows.step_by(2).flat_map(|y| (0..width).step_by(2).map(move |x| (x, y)));
    let quads: Vec<_> = corners.map(|(x, y)| [[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]]).collect();
    let centres = || quads.as_flattened().iter().map(|pixel| pixel.map(|at| at as f32 + 0.5));
    let inputs = runtime.entry_point().inputs.clone();
    if inputs.iter().any(|input| input.built_in.as_deref() == Some("FragCoord")) {
        let coordinates: Vec<_> = centres().map(|[x, y]| [x, y, 0.0, 1.0]).collect();
        runtime.set_input(Selector::BuiltIn("FragCoord"), coordinates.as_flattened())?;
    }
    if inputs.iter().any(|input| input.location == Some(0) && input.type_name == "vec2<f32>") {
        let coordinates: Vec<_> = centres().map(|[x, y]| [x / width as f32, y / height as f32]).collect();
        runtime.set_input(0, coordinates.as_flattened())?;
    }
    let outcome = runtime.run_quads(quads.len(), bindings);
    runtime.printed().iter().for_each(|line| eprintln!("{line}"));
    outcome?;

    let (colours, discarded) = (runtime.output::<f32>(0)?, runtime.discarded()?);
    let colours = colours.chunks_exact(colours.len() / discarded.len());
    for ((&[x, y], colour), is_discarded) in quads.as_flattened().iter().zip(colours).zip(discarded) {
        if x < width && y < height && !is_discarded {
            let mut pixel = [0, 0, 0, u8::MAX];
            pixel.iter_mut().zip(colour).for_each(|(byte, value)| *byte = (value * 255.0 + 0.5) as u8);
            picture.pixels[(y * width + x) as usize] = pixel;
        }
    }
    Ok(())
}

/// `iChannel2` gets the third picture, and a texture of any other name the one at its place by binding.
fn textures(entry: &EntryPoint, pictures: &[Picture], is_bottom_up: bool) -> Result<Vec<(Slot, Texture)>> {
    let is_sampled = |descriptor: &&Descriptor| {
        matches!(descriptor.kind, DescriptorKind::SampledImage | DescriptorKind::CombinedImageSampler)
    };
    let texture = |(place, descriptor): (usize, &Descriptor)| {
        let Descriptor { name, set, binding, .. } = descriptor;
        let index = name.strip_prefix("iChannel").and_then(|number| number.parse().ok()).unwrap_or(place);
        ensure!(
            index < pictures.len(),
            "it samples {name:?}, which takes --texture number {}, but there are {}",
            index.saturating_add(1),
            pictures.len()
        );
        let first = if is_bottom_up { pictures[index].flipped() } else { pictures[index].clone() };
        let levels: Vec<_> = std::iter::successors(Some(first), Picture::halved).collect();
        let extent = Extent { levels: levels.len() as u32, ..Extent::new(levels[0].width, levels[0].height) };
        let pixels: Vec<_> = levels.into_iter().flat_map(|level| level.pixels).collect();
        Ok(((*set, *binding).into(), Texture::new("R8G8B8A8_UNORM", extent, &pixels)?))
    };
    entry.descriptors.iter().filter(is_sampled).enumerate().map(texture).collect()
}
