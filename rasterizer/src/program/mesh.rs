//! Task and mesh shaders, and what they may emit ("Mesh Shading").

use std::sync::Arc;

use shader::{Error, MeshProgram, MeshRows, OutputPrimitive, Port, Stage, slot};

use crate::api::Topology;

pub struct MeshInfo {
    pub task: Option<MeshProgram>,
    pub mesh: MeshProgram,
    pub rows: MeshRows,
    pub rows_bytes: usize,
    /// Where the row of `CullPrimitiveEXT` starts, in words.
    pub cull_row: Option<usize>,
    pub max_vertices: u32,
    pub max_primitives: u32,
    pub primitive: OutputPrimitive,
}

impl MeshInfo {
    pub fn new(task: Option<&Arc<Stage>>, mesh: &Arc<Stage>) -> Result<Self, Error> {
        let (declared, rows) = (mesh.declarations(), MeshRows::new(mesh.declarations()));
        Ok(Self {
            task: task.cloned().map(MeshProgram::new).transpose()?,
            mesh: MeshProgram::new(mesh.clone())?,
            rows,
            rows_bytes: rows.bytes(),
            cull_row: rows.offset(Port::PrimitiveOutput, slot::CULL_PRIMITIVE).map(|bytes| bytes / 4),
            max_vertices: declared.output_vertices.unwrap_or(0),
            max_primitives: declared.output_primitives.unwrap_or(0),
            primitive: declared.output_primitive.unwrap_or(OutputPrimitive::Points),
        })
    }

    pub fn topology(&self) -> Topology {
        match self.primitive {
            OutputPrimitive::Points => Topology::PointList,
            OutputPrimitive::Lines => Topology::LineList,
            OutputPrimitive::Triangles => Topology::TriangleList,
        }
    }

    /// Whether any of these slots belongs to primitives. Each primitive then gets a copy of its provoking vertex
    /// that carries them, so that set-up and fragment code see them as flat outputs.
    pub fn copies_vertices(&self, slots: &[u32]) -> bool {
        slots.iter().any(|&slot| self.rows.has(Port::PrimitiveOutput, slot))
    }
}
