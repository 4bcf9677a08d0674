//! The values that the caller has given to a shader's inputs, and the defaults of built-ins.

use shader::SystemValue;

use super::{Packing, Row};
use crate::error::require;
use crate::selector::describe;
use crate::{EntryPoint, Number, Result, Selector, Stage, Variable, number};

/// What the code asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Word {
    Slot(u32),
    System(SystemValue),
}

/// Those of the entry point, in its order. Last comes the built-in that names invocations in messages, if the
/// shader does not declare it.
pub struct Inputs(Vec<Input>);

#[derive(Default)]
struct Input {
    words: Vec<Word>,
    values: Option<Values>,
    /// Across and down.
    derivatives: Option<[Values; 2]>,
}

struct Values {
    words: Vec<u32>,
    /// From one invocation to the next: zero if all have the same.
    stride: usize,
}

impl Values {
    fn new<T: Number>(variable: &Variable, numbers: &[T]) -> Result<Values> {
        let (length, given) = (variable.length as usize, numbers.len());
        require!(
            given.is_multiple_of(length),
            "input {} takes {length} numbers for each invocation, and {given} were given",
            describe(variable)
        );
        let stride = if given == length { 0 } else { length * number::words::<T>() };
        Ok(Values { words: number::into_words(numbers), stride })
    }

    fn get(&self, invocation: usize, word: usize) -> u32 {
        self.words[invocation * self.stride + word]
    }
}

fn system_words(built_in: &str) -> Vec<Word> {
    use SystemValue::*;
    let values: &[SystemValue] = match built_in {
        "VertexIndex" => &[VertexIndex],
        "InstanceIndex" => &[InstanceIndex],
        "BaseVertex" => &[BaseVertex],
        "BaseInstance" => &[BaseInstance],
        "DrawIndex" => &[DrawIndex],
        "ViewIndex" => &[ViewIndex],
        "FragCoord" => &[FragCoord(0), FragCoord(1), FragCoord(2), FragCoord(3)],
        "FrontFacing" => &[FrontFacing],
        "PointCoord" => &[PointCoord(0), PointCoord(1)],
        "SampleId" => &[SampleId],
        "SamplePosition" => &[SamplePosition(0), SamplePosition(1)],
        "SampleMask" => &[SampleMask],
        _ => &[],
    };
    values.iter().copied().map(Word::System).collect()
}

/// Invocations are consecutive vertices, or front-facing fragments or quads from left to right.
fn default(word: Word, invocation: usize, packing: Packing) -> u32 {
    let pixel = match packing {
        Packing::Quads => [invocation / 4 * 2 + invocation % 2, invocation / 2 % 2],
        _ => [invocation, 0],
    };
    match word {
        Word::System(SystemValue::VertexIndex) => invocation as u32,
        Word::System(SystemValue::FragCoord(axis @ (0 | 1))) => {
            (pixel[usize::from(axis)] as f32 + 0.5).to_bits()
        }
        Word::System(SystemValue::FragCoord(3)) => 1f32.to_bits(),
        Word::System(SystemValue::SamplePosition(_)) => 0.5f32.to_bits(),
        Word::System(SystemValue::FrontFacing) => u32::MAX,
        Word::System(SystemValue::SampleMask) => 1,
        _ => 0,
    }
}

impl Inputs {
    pub fn new(entry: &EntryPoint) -> Inputs {
        let words = |variable: &Variable| match &variable.built_in {
            Some(built_in) if variable.slots.is_empty() => system_words(built_in),
            _ => variable.slots.iter().copied().map(Word::Slot).collect(),
        };
        let mut all: Vec<_> = entry.inputs.iter().map(words).collect();
        let identity = system_words(if entry.stage == Stage::Vertex { "VertexIndex" } else { "FragCoord" });
        if !all.contains(&identity) {
            all.push(identity);
        }
        Inputs(all.into_iter().map(|words| Input { words, ..Input::default() }).collect())
    }

    /// In the order of their rows.
    pub fn words(&self) -> impl Iterator<Item = Word> {
        self.0.iter().flat_map(|input| input.words.iter().copied())
    }

    fn find<'e, T: Number>(
        &mut self,
        entry: &'e EntryPoint,
        input: Selector,
    ) -> Result<(&mut Input, &'e Variable)> {
        let index = input.find::<T>("input", &entry.inputs)?;
        let (input, variable) = (&mut self.0[index], &entry.inputs[index]);
        require!(
            input.words.len() == variable.length as usize * number::words::<T>(),
            "input {} follows from how the shader is run, and cannot be set",
            describe(variable)
        );
        Ok((input, variable))
    }

    pub fn set<T: Number>(&mut self, entry: &EntryPoint, input: Selector, numbers: &[T]) -> Result<()> {
        let (input, variable) = self.find::<T>(entry, input)?;
        input.values = Some(Values::new(variable, numbers)?);
        Ok(())
    }

    pub fn set_derivatives(
        &mut self,
        entry: &EntryPoint,
        input: Selector,
        [dx, dy]: [&[f32]; 2],
    ) -> Result<()> {
        let (input, variable) = self.find::<f32>(entry, input)?;
        let is_flat = variable.decorations.iter().any(|decoration| decoration == "Flat");
        require!(!is_flat, "input {} is flat, so it has no derivatives", describe(variable));
        input.derivatives = Some([Values::new(variable, dx)?, Values::new(variable, dy)?]);
        Ok(())
    }

    pub(super) fn check(&self, entry: &EntryPoint, count: usize) -> Result<()> {
        for (input, variable) in self.0.iter().zip(&entry.inputs) {
            let is_needed = variable.is_used && variable.built_in.is_none();
            require!(input.values.is_some() || !is_needed, "input {} has no value", describe(variable));
            for values in input.values.iter().chain(input.derivatives.iter().flatten()) {
                let given = values.words.len().checked_div(values.stride).unwrap_or(count);
                require!(
                    given == count,
                    "input {} has values for {given} invocations, not for one or for all {count}",
                    describe(variable)
                );
            }
        }
        Ok(())
    }

    /// Writes so many lanes of each row, for the invocations from `first` on.
    pub(super) fn fill(&self, rows: &mut [Row], first: usize, lanes: usize, packing: Packing) {
        let words = self.0.iter().flat_map(|input| (0..input.words.len()).map(move |index| (input, index)));
        for ((input, index), row) in words.zip(rows) {
            let (row, word, spread) = (&mut row[..lanes], input.words[index], packing.spread());
            let places = row.iter_mut().enumerate().map(|(lane, place)| (first + (lane >> spread), place));
            match &input.values {
                Some(values) => places.for_each(|(invocation, place)| *place = values.get(invocation, index)),
                None => places.for_each(|(invocation, place)| *place = default(word, invocation, packing)),
            }
            if packing == Packing::Helped {
                row.chunks_exact_mut(4)
                    .zip(first..)
                    .for_each(|(quad, at)| input.step_helpers(quad, at, index));
            }
        }
    }
}

impl Input {
    /// Moves one word of the three helpers to the right, down, and both.
    fn step_helpers(&self, quad: &mut [u32], invocation: usize, index: usize) {
        let [dx, dy] = match (&self.derivatives, self.words[index]) {
            (Some(given), _) => given.each_ref().map(|values| f32::from_bits(values.get(invocation, index))),
            (None, Word::System(SystemValue::FragCoord(0))) => [1.0, 0.0],
            (None, Word::System(SystemValue::FragCoord(1))) => [0.0, 1.0],
            (None, _) => return,
        };
        let own = f32::from_bits(quad[0]);
        quad[1..].copy_from_slice(&[own + dx, own + dy, own + dx + dy].map(f32::to_bits));
    }
}
