//! The words that a job sets aside for transform feedback.

use os::memory::reserve;
use shader::Capture;

use super::primitives::Primitives;
use crate::scratch::{Fallible, capacity_bytes};

#[derive(Default)]
pub struct Captured {
    pub lists: Vec<CapturedList>,
    /// For each vertex of each primitive, the words of its stream's captures.
    pub words: Vec<u32>,
}

/// Primitives of one draw and stream.
pub struct CapturedList {
    pub pipeline: u32,
    pub stream: u8,
    pub size: usize,
    pub count: usize,
}

impl Captured {
    pub fn clear(&mut self) {
        self.lists.clear();
        self.words.clear();
    }

    pub fn bytes(&self) -> usize {
        capacity_bytes(&self.lists) + capacity_bytes(&self.words)
    }

    pub fn add(&mut self, pipeline: u32, captures: &[Capture], primitives: &Primitives) -> Fallible {
        reserve(&mut self.lists, 1)?;
        reserve(&mut self.words, primitives.corners.len() * captures.len())?;
        for &corner in primitives.corners {
            let vertex = primitives.vertex(corner);
            self.words.extend(captures.iter().map(|capture| primitives.layout.read(vertex, capture.slot)));
        }
        self.lists.push(CapturedList {
            pipeline,
            stream: primitives.stream,
            size: primitives.size,
            count: primitives.len(),
        });
        Ok(())
    }
}
