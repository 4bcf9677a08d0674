//! Places in a shader's source, and the instruction that tells the host about one.

use super::{Argument, Diagnostics, INVOCATION_WORDS, Robustness};
use crate::ir::{Binding, Builder, Op, Value, Values};
use crate::{Declarations, StageKind, SystemValue, Usage};

/// What a probe says. Its operands are those listed here, after the invocation's ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum ProbeKind {
    /// `(array element of the descriptor, index, length, whether an index was reported)`, with no ids. It
    /// gives the accesses and barriers after it their site, and is gone once they have their checks.
    Marker,
    /// The watchdog's flag was seen. The vectoriser makes these by itself.
    Stop,
    /// A directed workgroup is at a barrier. It has no operands, not even ids.
    Pause,
    /// `(words of the arguments…)`.
    Print,
    /// `(index, length)`.
    Index,
    /// `(index, length, offset, bytes, size of the range)`.
    Range,
    /// `(array element)`, whose descriptor is empty.
    Descriptor,
    /// `(axis, coordinate, size)`, where axis 3 is the layer, 4 the level and 5 the sample.
    Texel,
    /// `(address low, address high, offset, bytes)` to whether they lie in a buffer.
    Address,
    /// `(index)`.
    Uninitialised,
    /// `(index, the other's index in the workgroup or more than any, whether the other only read)`.
    Race,
    /// `(the missing invocation's index in the workgroup)`.
    Barrier,
    Nan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Probe {
    pub kind: ProbeKind,
    pub site: u32,
    pub operands: u16,
}

impl Probe {
    /// The numbers of operands and of results.
    pub fn signature(self) -> (usize, usize) {
        (self.operands.into(), (self.kind == ProbeKind::Address).into())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Site {
    /// The stage, the entry point and the line.
    pub place: String,
    /// The variable's name, or a format.
    pub subject: String,
    pub arguments: Vec<Argument>,
    pub binding: Option<Binding>,
    pub writes: bool,
    /// The access names an element of an array.
    pub is_indexed: bool,
    /// The variable has an initialiser, or is an input attachment: what is read there always exists.
    pub is_filled: bool,
    /// Robustness defines this access when it is out of bounds.
    pub is_robust: bool,
}

/// What a stage's code can report.
#[derive(Clone, Debug, Default)]
pub struct Sites {
    pub(crate) diagnostics: Diagnostics,
    pub(crate) robustness: Robustness,
    pub(crate) list: Vec<Site>,
    /// The site that stands for the whole stage, if the watchdog is on.
    pub(crate) whole: Option<u32>,
    pub(crate) prints: bool,
    /// Invocations of a subgroup order their accesses by barriers of their own.
    pub(crate) has_subgroup_barriers: bool,
    /// There are memory barriers or atomics that acquire or release.
    pub(crate) orders_memory: bool,
    /// The bindings that checked code uses, and whether each is a buffer.
    pub(crate) bindings: Vec<(Binding, bool)>,
}

impl Sites {
    pub(crate) fn new(diagnostics: Diagnostics, robustness: Robustness) -> Sites {
        Sites { diagnostics, robustness, ..Sites::default() }
    }

    /// Whether the stage calls `debugPrintfEXT`.
    pub fn prints(&self) -> bool {
        self.prints
    }

    pub(crate) fn add(&mut self, site: Site) -> u32 {
        self.list.push(site);
        self.list.len() as u32 - 1
    }

    /// Nothing may be said for an invocation that does not exist, and no printing one may be left out.
    pub(crate) fn restrict(&self, usage: &mut Usage, kind: StageKind) {
        let checks = self.diagnostics.checks.is_some();
        usage.needs_exact_lanes |= self.prints || checks;
        usage.writes_memory |= self.prints || checks && kind != StageKind::Fragment;
    }
}

/// The ids that name an invocation, least significant first.
fn invocation(b: &mut Builder, declared: &Declarations) -> [Value; INVOCATION_WORDS] {
    use SystemValue::*;
    let ids: &[SystemValue] = match declared.kind {
        StageKind::Vertex => &[VertexIndex, InstanceIndex, DrawIndex],
        StageKind::TessellationControl | StageKind::Geometry => &[InvocationId, PrimitiveId],
        StageKind::TessellationEvaluation => &[TessCoord(0), TessCoord(1), PrimitiveId],
        StageKind::Fragment => &[FragCoord(0), FragCoord(1)],
        StageKind::Compute => {
            return [0, 1, 2].map(|axis| {
                let [group, local] =
                    [WorkgroupId(axis), LocalInvocationId(axis)].map(|id| b.op(Op::System(id), &[]));
                let size = b.constant(declared.workgroup_size[usize::from(axis)]);
                let corner = b.op(Op::IMul, &[group, size]);
                b.op(Op::IAdd, &[corner, local])
            });
        }
    };
    std::array::from_fn(|index| match ids.get(index) {
        Some(&id) => b.op(Op::System(id), &[]),
        None => b.constant(0),
    })
}

/// Adds a probe for the invocations in which `condition` holds, or else for all. Only then it has results.
pub fn emit_probe(
    b: &mut Builder,
    declared: &Declarations,
    (kind, site): (ProbeKind, u32),
    condition: Option<Value>,
    operands: &[Value],
) -> Values {
    match condition {
        Some(condition) if b.function().constant(condition) == Some(0) => Values::new(),
        Some(condition) => {
            b.begin_if(condition);
            emit_probe(b, declared, (kind, site), None, operands);
            b.end(&[])
        }
        None => {
            let args = [&invocation(b, declared), operands].concat();
            b.emit(Op::Probe(Probe { kind, site, operands: args.len() as u16 }), &args)
        }
    }
}
