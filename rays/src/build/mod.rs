//! Builds and updates structures.
//!
//! A build gathers a box for each primitive (`references`), and divides them (`split`) by the surface area heuristic
//! (`bins`) or along a curve (`morton`) into a tree (`binary`). It collapses that to wide nodes (`collapse`), and writes
//! the leaves and boxes (`fit`). An update is the last step alone. Jobs have sizes that follow from the input, so the bytes
//! never depend on the threads. Each level of the tree takes linear time, and there are at most 48, so no build needs the
//! watchdog.

mod address;
mod binary;
mod bins;
mod bounds;
mod collapse;
mod description;
mod fit;
mod input;
mod instances;
mod job;
mod leaves;
mod morton;
mod parallel;
mod quad;
mod references;
mod scratch;
mod split;
#[cfg(test)]
mod tests;
mod vertex;

pub use address::Address;
pub use description::{Description, MAX_GEOMETRIES, MAX_INSTANCES, MAX_PRIMITIVES, Sizes};
pub use input::{Geometry, Indices, Range, Shape, Triangles};
pub use instances::is_bottom_level;
pub use job::{Job, run};
pub use vertex::VertexFormat;
