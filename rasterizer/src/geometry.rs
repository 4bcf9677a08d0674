//! What a geometry shader may emit, and the primitives that its vertices form ("Geometry Shading").

use os::memory::reserve;
use shader::{Error, OutputPrimitive, Stage};

use crate::commands::MAX_STREAMS;
use crate::scratch::Fallible;
use crate::state::ProvokingVertex;
use crate::varyings::VertexLayout;

pub const MAX_GEOMETRY_INVOCATIONS: u32 = 128;
pub const MAX_GEOMETRY_VERTICES: u32 = 1024;

/// The mark of an emitted vertex is its stream, with this flag.
pub const STARTS_STRIP: u32 = 0x80;

/// What a geometry shader declares.
pub struct Amplifier {
    pub invocations: u32,
    pub max_vertices: u32,
    /// The vertices of each primitive that it emits.
    pub size: usize,
    pub layout: VertexLayout,
}

impl Amplifier {
    pub fn new(stage: &Stage) -> Result<Self, Error> {
        let declared = stage.declarations();
        let (Some(max_vertices), Some(primitive)) = (declared.output_vertices, declared.output_primitive)
        else {
            return Err(Error::Invalid(
                "a geometry shader must declare its output and OutputVertices".into(),
            ));
        };
        let invocations = declared.invocations.max(1);
        if invocations > MAX_GEOMETRY_INVOCATIONS || max_vertices > MAX_GEOMETRY_VERTICES {
            return Err(Error::Limit(format!(
                "{invocations} geometry invocations of {max_vertices} vertices, \
                 where {MAX_GEOMETRY_INVOCATIONS} of {MAX_GEOMETRY_VERTICES} are allowed"
            )));
        }
        let size = match primitive {
            OutputPrimitive::Points => 1,
            OutputPrimitive::LineStrip => 2,
            OutputPrimitive::TriangleStrip => 3,
        };
        Ok(Self { invocations, max_vertices, size, layout: VertexLayout::new(stage.usage().outputs) })
    }

    /// The places for vertices that each invocation has. The last takes any past its limit.
    pub fn places(&self) -> usize {
        self.max_vertices as usize + 1
    }

    /// The most primitives that one can become.
    pub fn amplification(&self) -> u32 {
        self.invocations * (self.max_vertices + 1).saturating_sub(self.size as u32).max(1)
    }
}

/// The primitives of one vertex stream.
#[derive(Default)]
pub struct Stream {
    pub corners: Vec<u32>,
    /// The lines that start a strip.
    pub strip_starts: Vec<u32>,
    /// The length of the open strip, and its last two vertices.
    length: u32,
    recent: [u32; 2],
}

/// Replaces the streams' primitives with those of the vertices that invocations emitted.
pub fn assemble(
    amplifier: &Amplifier,
    provoking: ProvokingVertex,
    marks: &[u8],
    counts: &[u32],
    streams: &mut [Stream; MAX_STREAMS],
) -> Fallible {
    for stream in streams.iter_mut() {
        stream.corners.clear();
        stream.strip_starts.clear();
    }
    for (first, &count) in (0..).step_by(amplifier.places()).zip(counts) {
        for vertex in first..first + count {
            let mark = u32::from(marks[vertex as usize]);
            let Stream { corners, strip_starts, length, recent } = &mut streams[mark as usize % MAX_STREAMS];
            *length = if mark & STARTS_STRIP == 0 { *length + 1 } else { 1 };
            reserve(corners, 3)?;
            let [older, newer] = std::mem::replace(recent, [recent[1], vertex]);
            match amplifier.size {
                size if (*length as usize) < size => {}
                1 => corners.push(vertex),
                2 => {
                    reserve(strip_starts, 1)?;
                    strip_starts.extend((*length == 2).then_some(corners.len() as u32 / 2));
                    corners.extend([newer, vertex]);
                }
                _ if *length % 2 == 1 => corners.extend([older, newer, vertex]),
                _ if provoking == ProvokingVertex::Last => corners.extend([newer, older, vertex]),
                _ => corners.extend([older, vertex, newer]),
            }
        }
    }
    Ok(())
}
