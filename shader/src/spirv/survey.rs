//! What one pass over the functions learns: their blocks, and the variables that only hold a constant.

use rspirv::spirv::{Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::Result;
use super::binary::{Binary, Id, Inst};
use super::decorations::Decorations;

pub struct Survey {
    /// By the position of a label, the position of its block's terminator; by that of a function, of its end.
    pub ends: Vec<u32>,
    /// By the position of a label, the number of blocks that branch to it.
    pub predecessors: Vec<u32>,
    /// Variables that are written once, with a constant. Compilers make one for each look-up in a table.
    pub constant_variables: FxHashMap<Id, Id>,
    /// Some instruction ends an invocation from wherever it is.
    pub terminates: bool,
    /// Some instruction has its own floating-point rules.
    pub decorates_arithmetic: bool,
    pub has_cooperative_matrices: bool,
    pub has_ray_queries: bool,
}

pub(super) fn is_terminator(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Branch | BranchConditional | Switch | Return | ReturnValue | Kill | TerminateInvocation | Unreachable
    ) || matches!(op, EmitMeshTasksEXT | IgnoreIntersectionKHR | TerminateRayKHR)
}

impl Survey {
    pub fn of(module: &Binary, decorations: &Decorations) -> Result<Survey> {
        let decorated = |kind| decorations.all(kind).next().is_some();
        let mut survey = Survey {
            ends: vec![0; module.len()],
            predecessors: vec![0; module.len()],
            constant_variables: constant_variables(module),
            terminates: false,
            has_cooperative_matrices: module.globals().any(|inst| inst.op == Op::TypeCooperativeMatrixKHR),
            has_ray_queries: module.globals().any(|inst| inst.op == Op::TypeRayQueryKHR),
            decorates_arithmetic: decorated(Decoration::NoContraction)
                || decorated(Decoration::FPFastMathMode),
        };
        let (mut function, mut label) = (None, None);
        let mut last_predecessor = vec![0; module.len()];
        for position in module.first_function..module.len() {
            let inst = module.inst(position);
            survey.terminates |= match inst.op {
                Op::Unreachable => label.is_some_and(|label: usize| survey.predecessors[label] > 0),
                Op::IgnoreIntersectionKHR | Op::TerminateRayKHR | Op::ReportIntersectionKHR => true,
                op => matches!(op, Op::Kill | Op::TerminateInvocation | Op::EmitMeshTasksEXT),
            };
            let ended = match inst.op {
                Op::Function => {
                    function = Some(position);
                    None
                }
                Op::Label => {
                    label = Some(position);
                    None
                }
                Op::FunctionEnd => function.take(),
                op if is_terminator(op) => label.take(),
                _ => None,
            };
            let Some(start) = ended else { continue };
            survey.ends[start] = position as u32;
            for target in module.successors(inst) {
                let target = module.position(target).map_err(|error| inst.blame(error))?;
                let is_new = std::mem::replace(&mut last_predecessor[target], position) != position;
                survey.predecessors[target] += u32::from(is_new);
            }
        }
        Ok(survey)
    }
}

impl Binary {
    /// The literals and labels of a switch, without its default.
    pub(super) fn cases<'m>(&self, switch: Inst<'m>) -> impl Iterator<Item = (u64, Id)> + use<'m> {
        let ty = self.definition(switch.arg(0)).and_then(|selector| self.definition(selector.ty));
        let literal_words = if ty.is_ok_and(|ty| ty.arg(0) == 64) { 2 } else { 1 };
        switch.args_from(2).chunks_exact(literal_words + 1).map(move |case| {
            let high = if literal_words == 2 { case[1] } else { 0 };
            (u64::from(high) << 32 | u64::from(case[0]), case[literal_words])
        })
    }

    pub(super) fn successors<'m>(&self, terminator: Inst<'m>) -> impl Iterator<Item = Id> + use<'m> {
        let named = match terminator.op {
            Op::Branch => 0..1,
            Op::BranchConditional => 1..3,
            Op::Switch => 1..2,
            _ => 0..0,
        };
        let cases = (terminator.op == Op::Switch).then(|| self.cases(terminator));
        terminator.args[named].iter().copied().chain(cases.into_iter().flatten().map(|(_, label)| label))
    }
}

/// What has been written to a variable.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Nothing,
    Constant(Id),
    Unknown,
}

/// Reading a variable before its only store is undefined, so it may hold the constant from the start.
fn constant_variables(module: &Binary) -> FxHashMap<Id, Id> {
    let mut contents: FxHashMap<Id, Content> = FxHashMap::default();
    let mut roots: FxHashMap<Id, Id> = FxHashMap::default();
    let content_of = |value| match module.definition(value).map(|inst| inst.op) {
        Ok(Op::ConstantComposite | Op::SpecConstantComposite) => Content::Constant(value),
        _ => Content::Unknown,
    };
    let is_array = |pointer_type| {
        let pointee = module.definition(pointer_type).and_then(|ty| module.definition(ty.arg(1)));
        pointee.is_ok_and(|ty| ty.op == Op::TypeArray)
    };
    for inst in module.insts(0..module.len()) {
        let (pointers, written) = match inst.op {
            Op::Variable => {
                let class = StorageClass::from_u32(inst.arg(0));
                if matches!(class, Some(StorageClass::Function | StorageClass::Private)) && is_array(inst.ty)
                {
                    roots.insert(inst.id, inst.id);
                    contents.insert(inst.id, inst.args.get(1).map_or(Content::Nothing, |&id| content_of(id)));
                }
                continue;
            }
            _ if roots.is_empty() => continue,
            Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject => {
                if let Some(&root) = roots.get(&inst.arg(0)) {
                    roots.insert(inst.id, root);
                }
                continue;
            }
            Op::Store => (&inst.args[..1], content_of(inst.arg(1))),
            Op::CopyMemory => (&inst.args[..1], Content::Unknown),
            Op::FunctionCall | Op::Select | Op::Phi | Op::PtrAccessChain => (inst.args, Content::Unknown),
            Op::ExtInst | Op::CooperativeMatrixPerElementOpNV => (inst.args_from(2), Content::Unknown),
            _ => continue,
        };
        for pointer in pointers {
            if let Some(root) = roots.get(pointer) {
                let is_first = root == pointer && contents.get(root) == Some(&Content::Nothing);
                contents.insert(*root, if is_first { written } else { Content::Unknown });
            }
        }
    }
    let constant =
        |(variable, content)| if let Content::Constant(id) = content { Some((variable, id)) } else { None };
    contents.into_iter().filter_map(constant).collect()
}
