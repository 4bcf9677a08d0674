//! "Transform Feedback". Workers set the captured words aside, and they are then written in order.

use os::memory::reserve;
use shader::Capture;

use crate::batch::Batch;
use crate::commands::{Counter, FeedbackBuffer, MAX_STREAMS};
use crate::front::Primitives;
use crate::scratch::{Fallible, capacity_bytes};

/// The words that one job has captured.
#[derive(Default)]
pub struct Captured {
    lists: Vec<List>,
    /// For each vertex of each primitive, the words of its stream's captures.
    words: Vec<u32>,
}

/// Primitives of one draw and stream.
struct List {
    pipeline: u32,
    stream: u8,
    size: usize,
    count: usize,
}

/// Sorts a shader's captures by stream.
pub fn captures_by_stream(captures: &[Capture]) -> [Vec<Capture>; MAX_STREAMS] {
    std::array::from_fn(|stream| {
        let belongs =
            |capture: &&Capture| capture.stream as usize == stream && (capture.buffer as usize) < MAX_STREAMS;
        captures.iter().filter(belongs).copied().collect()
    })
}

impl Captured {
    pub fn clear(&mut self) {
        self.lists.clear();
        self.words.clear();
    }

    pub fn bytes(&self) -> usize {
        capacity_bytes(&self.lists) + capacity_bytes(&self.words)
    }

    pub fn add(&mut self, batch: &Batch, pipeline: u32, stream: u8, primitives: &Primitives) -> Fallible {
        let captures = &batch.pipelines[pipeline as usize].linked.captures[usize::from(stream)];
        reserve(&mut self.lists, 1)?;
        reserve(&mut self.words, primitives.corners.len() * captures.len())?;
        for &corner in primitives.corners {
            let vertex = primitives.vertex(corner);
            self.words.extend(captures.iter().map(|capture| primitives.layout.read(vertex, capture.slot)));
        }
        self.lists.push(List { pipeline, stream, size: primitives.size, count: primitives.len() });
        Ok(())
    }

    /// Appends to the buffers each primitive for which all of its stream's buffers have room.
    pub fn write(&self, batch: &Batch, buffers: &mut [FeedbackBuffer; MAX_STREAMS]) {
        let mut words = &self.words[..];
        for &List { pipeline, stream, size, count } in &self.lists {
            let pipeline = &batch.pipelines[pipeline as usize];
            let captures = &pipeline.linked.captures[usize::from(stream)];
            let mut strides = [0; MAX_STREAMS];
            captures.iter().for_each(|capture| strides[capture.buffer as usize] = capture.stride as usize);
            let room = |(buffer, stride): (&FeedbackBuffer, usize)| {
                let is_bound = buffer.memory.address != 0;
                buffer
                    .memory
                    .size
                    .saturating_sub(buffer.offset)
                    .checked_div(stride * size)
                    .filter(|_| is_bound)
            };
            let written = buffers.iter().zip(strides).filter_map(room).fold(count, usize::min);
            for (vertex, words) in words.chunks(captures.len().max(1)).take(written * size).enumerate() {
                for (capture, &word) in captures.iter().zip(words) {
                    let FeedbackBuffer { memory, offset } = buffers[capture.buffer as usize];
                    memory.write(offset + vertex * capture.stride as usize + capture.offset as usize, word);
                }
            }
            buffers
                .iter_mut()
                .zip(strides)
                .for_each(|(buffer, stride)| buffer.offset += written * size * stride);
            words = &words[count * size * captures.len()..];
            pipeline.count(Counter::FeedbackWritten(stream), written as u64);
            pipeline.count(Counter::FeedbackNeeded(stream), count as u64);
        }
    }
}
