//! Fills uniform blocks and push constants by the names of their members. Others stay zero.

use anyhow::{Context, Result, ensure};
use scoria_shader::{DescriptorKind, EntryPoint, Slot};

use crate::picture::Picture;
use crate::source::{Assignment, only};

pub struct Frame {
    pub size: [u32; 2],
    pub number: u32,
    pub time: f64,
    /// Frames in a second.
    pub rate: f64,
    /// Where the pointer was last dragged, and where it was pressed, from the bottom left.
    pub mouse: [f64; 4],
}

pub struct Uniforms {
    /// The slot and the words of each. Push constants have no slot.
    blocks: Vec<(Option<Slot>, usize)>,
    members: Vec<Uniform>,
    texture_sizes: Vec<[u32; 2]>,
}

/// A scalar or a vector of 32-bit numbers.
struct Uniform {
    name: String,
    block: usize,
    words: std::ops::Range<usize>,
    encode: fn(f64) -> u32,
    given: Option<Vec<f64>>,
}

impl Uniforms {
    pub fn new(entry: &EntryPoint, given: &[Assignment], pictures: &[Picture]) -> Result<Uniforms> {
        let buffers =
            entry.descriptors.iter().filter(|descriptor| descriptor.kind == DescriptorKind::UniformBuffer);
        let buffers = buffers.filter_map(|buffer| {
            Some((
                Some(Slot::from((buffer.set, buffer.binding))),
                buffer.name.as_str(),
                buffer.block.as_ref()?,
            ))
        });
        let texture_sizes = pictures.iter().map(|picture| [picture.width, picture.height]).collect();
        let mut uniforms = Uniforms { blocks: Vec::new(), members: Vec::new(), texture_sizes };
        for (slot, outer, block) in buffers.chain(entry.push_constants.iter().map(|block| (None, "", block)))
        {
            for member in &block.members {
                let is_vector = member.type_name.starts_with("vec");
                let encode: fn(f64) -> u32 =
                    match if is_vector { &member.type_name[5..8] } else { &member.type_name } {
                        "f32" => |number| (number as f32).to_bits(),
                        "i32" => |number| (number as i32).cast_unsigned(),
                        "u32" => |number| number as u32,
                        _ => continue,
                    };
                let name = member.name.rsplit('.').find(|name| !name.is_empty()).unwrap_or(outer).to_owned();
                let (block, start) = (uniforms.blocks.len(), member.offset as usize / 4);
                let words = start..start + member.size as usize / 4;
                uniforms.members.push(Uniform { name, block, words, encode, given: None });
            }
            uniforms.blocks.push((slot, (block.size as usize).div_ceil(4)));
        }
        given.iter().try_for_each(|given| uniforms.set(given))?;
        Ok(uniforms)
    }

    fn set(&mut self, Assignment { name, value }: &Assignment) -> Result<()> {
        let present = only(self.members.iter().map(|uniform| format!("{:?}", uniform.name)));
        let uniform = self.members.iter_mut().find(|uniform| uniform.name == *name);
        let uniform =
            uniform.with_context(|| format!("there is no scalar or vector uniform {name:?}{present}"))?;
        let numbers = value.split([',', ' ']).filter(|number| !number.is_empty()).map(str::parse);
        let (numbers, count) =
            (numbers.collect::<Result<Vec<f64>, _>>().unwrap_or_default(), uniform.words.len());
        let expected =
            if count == 1 { "one number".into() } else { format!("{count} numbers with commas between") };
        ensure!(numbers.len() == count, "{name} takes {expected}, not {value:?}");
        uniform.given = Some(numbers);
        Ok(())
    }

    pub fn contents(&self, frame: &Frame) -> Vec<(Option<Slot>, Vec<u32>)> {
        let mut blocks: Vec<_> = self.blocks.iter().map(|&(slot, words)| (slot, vec![0; words])).collect();
        for Uniform { name, block, words, encode, given } in &self.members {
            let numbers = given.clone().or_else(|| self.usual(name, frame)).unwrap_or_default();
            blocks[*block].1[words.clone()]
                .iter_mut()
                .zip(numbers)
                .for_each(|(word, number)| *word = encode(number));
        }
        blocks
    }

    /// `iTime`, `u_time` and `time` are all the same.
    fn usual(&self, name: &str, frame: &Frame) -> Option<Vec<f64>> {
        let name = name.to_lowercase().replace('_', "");
        let resolution = |[width, height]: [u32; 2]| vec![width.into(), height.into(), 1.0];
        Some(match name.strip_prefix(['i', 'u']).unwrap_or(&name) {
            "resolution" => resolution(frame.size),
            "time" => vec![frame.time],
            "timedelta" => vec![1.0 / frame.rate],
            "frame" => vec![frame.number.into()],
            "framerate" => vec![frame.rate],
            "mouse" => frame.mouse.to_vec(),
            // The real date would make each run differ.
            "date" => vec![2000.0, 0.0, 1.0, frame.time],
            other => {
                let channel: usize =
                    other.strip_prefix("channel")?.strip_suffix("resolution")?.parse().ok()?;
                resolution(*self.texture_sizes.get(channel)?)
            }
        })
    }
}
