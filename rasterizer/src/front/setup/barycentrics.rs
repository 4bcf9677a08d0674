//! The varyings of "Barycentric Interpolation". As varyings, they are clipped and interpolated like any others.

use shader::slot;

use crate::layout::{Varyings, VertexLayout, vertex_and_slot};

/// Adds them to the `words` of one of a primitive's `vertices`, which are in the order of its topology.
pub fn add(words: &mut [u32], varyings: &Varyings, layout: &VertexLayout, vertices: &[&[u32]], own: usize) {
    for (word, &slot) in words.iter_mut().zip(&varyings.slots) {
        if slot::BARYCENTRICS.contains(&slot) {
            *word = f32::from((slot - slot::BARY_COORD) as usize % 3 == own).to_bits();
        } else if let Some((vertex, slot)) = vertex_and_slot(slot) {
            *word = layout.read(vertices[vertex.min(vertices.len() - 1)], slot);
        }
    }
}
