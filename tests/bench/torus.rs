//! The mesh and the rays that the drivers and Embree are both given.

use std::f32::consts::TAU;

use crate::measure::noise;

const COLUMNS: u32 = 1024;
const ROWS: u32 = 512;
pub const SCATTERED_RAYS: usize = 1 << 19;
/// The side of the path tracer's picture.
pub const SIDE: u32 = 512;
pub const BOUNCES: u32 = 4;

pub struct Mesh {
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

/// A closed ring of 2²⁰ triangles, with folds that catch light.
pub fn torus() -> Mesh {
    let cells = || (0..COLUMNS).flat_map(|column| (0..ROWS).map(move |row| (column, row)));
    let vertex = |(column, row): (u32, u32)| {
        let (u, v) = (TAU * column as f32 / COLUMNS as f32, TAU * row as f32 / ROWS as f32);
        let radius = 0.3 + 0.08 * (13.0 * u).sin() * (5.0 * v).sin() + 0.015 * (61.0 * u + 29.0 * v).sin();
        let reach = 0.6 + radius * v.cos();
        [reach * u.cos(), reach * u.sin(), radius * v.sin()]
    };
    let quad = |(column, row): (u32, u32)| {
        let [a, b, c, d] =
            [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| (column + x) % COLUMNS * ROWS + (row + y) % ROWS);
        [[a, b, c], [a, c, d]]
    };
    Mesh { vertices: cells().map(vertex).collect(), triangles: cells().flat_map(quad).collect() }
}

/// The origin and the direction of rays that start anywhere in the ring's box, and go anywhere.
pub fn scattered_rays(count: usize) -> Vec<[[f32; 3]; 2]> {
    let numbers: Vec<f32> = noise(6 * SCATTERED_RAYS).into_iter().map(|number| 2.0 * number - 1.0).collect();
    numbers
        .chunks(6)
        .take(count)
        .map(|ray| [[ray[0], ray[1], 0.4 * ray[2]], [ray[3], ray[4], ray[5]]])
        .collect()
}
