//! Describes an entry point from its declarations, with the translator's own types, slots and offsets.

use rspirv::spirv::{BuiltIn, Decoration, Dim, ExecutionMode, Op, StorageClass};
use rustc_hash::FxHashSet;

use super::binary::{Id, Inst};
use super::code::Code;
use super::decorations::Decorated;
use super::module::Module;
use super::pointer::{Base, Pointer};
use super::pointer::{Channel, Place};
use super::types::{self, Shape, TypeId};
use super::values::Entry;
use super::{Result, Translator, modes};
use crate::ir::{Space, descend};
use crate::reflection::*;
use crate::{Slots, StageKind};

/// The decorations of inputs and outputs that have no operand, and then those that have one.
const MARKS: [Decoration; 7] = {
    use Decoration::*;
    [Flat, NoPerspective, Centroid, Sample, Patch, Invariant, RelaxedPrecision]
};
const SETTINGS: [Decoration; 5] = {
    use Decoration::*;
    [Index, Stream, XfbBuffer, XfbStride, Offset]
};

/// The entry points of the stages that can be reflected.
pub fn entry_points(module: &Module) -> Vec<(Stage, String)> {
    let declared = module.globals().filter(|inst| inst.op == Op::EntryPoint);
    let named = |inst: Inst| {
        let stage = Stage::of(modes::kind_of(inst.arg(0))?)?;
        Some((stage, String::from_utf8_lossy(inst.string(2).0).into_owned()))
    };
    declared.filter_map(named).collect()
}

/// Translates the declarations only, so it takes no longer for a large shader.
pub fn reflect(
    module: &Module,
    stage: Stage,
    name: &str,
    specialisation: &[(u32, u64)],
) -> Result<EntryPoint> {
    let kind = StageKind::from(stage);
    let (entry, code, _mode) = (
        modes::find_entry_point(module, kind, name)?,
        Code::new(kind, Default::default()),
        jit::FloatMode::standard(),
    );
    let mut translator = Translator::new(module, &code, kind, entry, Slots::default());
    translator.describe(entry, (stage, name), specialisation).map_err(|error| translator.current.blame(error))
}

/// The operations of a function and of those that it calls, and the ids that they may use as pointers.
fn mentions(module: &Module, function: Id) -> Result<(FxHashSet<Op>, FxHashSet<Id>)> {
    let (mut ops, mut ids, mut waiting) = (FxHashSet::default(), FxHashSet::default(), vec![function]);
    let mut called = FxHashSet::default();
    while let Some(function) = waiting.pop() {
        for inst in module.insts(module.function(function)?) {
            ops.insert(inst.op);
            ids.extend(match inst.op {
                Op::FunctionCall | Op::Select | Op::Phi | Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => {
                    inst.args
                }
                Op::ExtInst => inst.args_from(2),
                Op::Variable => inst.args_from(1),
                Op::Load | Op::CompositeExtract | Op::ArrayLength | Op::SelectionMerge => &inst.args[..1],
                _ => &inst.args[..inst.args.len().min(2)],
            });
            waiting.extend(
                Some(inst.arg(0)).filter(|&callee| inst.op == Op::FunctionCall && called.insert(callee)),
            );
        }
    }
    Ok((ops, ids))
}

fn scalar(scalar: types::Scalar) -> Scalar {
    match scalar {
        types::Scalar::Bool => Scalar::Bool,
        types::Scalar::Int { bits, signed: true } => Scalar::Int(bits),
        types::Scalar::Int { bits, signed: false } => Scalar::Uint(bits),
        types::Scalar::Float { bits } => Scalar::Float(bits),
        types::Scalar::BFloat => Scalar::BFloat16,
    }
}

fn decorations(decorated: Decorated) -> impl Iterator<Item = String> {
    let marks = MARKS.into_iter().filter(move |&kind| decorated.has(kind)).map(|kind| format!("{kind:?}"));
    marks.chain(
        SETTINGS.into_iter().filter_map(move |kind| Some(format!("{kind:?} {}", decorated.get(kind)?))),
    )
}

impl<'m> Translator<'m> {
    fn describe(
        &mut self,
        entry: Inst<'m>,
        (stage, name): (Stage, &str),
        specialisation: &[(u32, u64)],
    ) -> Result<EntryPoint> {
        use Op::*;
        let (module, function, interface) = (self.module, entry.arg(1), entry.string(2).1);
        self.declare_globals(specialisation)?;
        self.read_modes(function)?;
        self.declare_interface(interface)?;
        let (ops, used) = mentions(module, function)?;
        let has = |wanted: &[Op]| wanted.iter().any(|op| ops.contains(op));
        let mut described = crate::reflection::EntryPoint {
            name: name.to_owned(),
            stage,
            execution_modes: module
                .globals()
                .filter_map(|inst| self.execution_mode(inst, function))
                .collect(),
            workgroup_size: self.declarations.workgroup_size,
            inputs: Vec::new(),
            outputs: Vec::new(),
            descriptors: Vec::new(),
            push_constants: None,
            constants: module
                .decorations
                .all(Decoration::SpecId)
                .filter_map(|pair| self.spec_constant(pair))
                .collect(),
            uses_barriers: has(&[ControlBarrier]),
            uses_derivatives: has(&[
                DPdx,
                DPdy,
                Fwidth,
                DPdxFine,
                DPdyFine,
                FwidthFine,
                DPdxCoarse,
                DPdyCoarse,
                FwidthCoarse,
            ]) || has(&[
                ImageSampleImplicitLod,
                ImageSampleDrefImplicitLod,
                ImageSampleProjImplicitLod,
                ImageSparseSampleImplicitLod,
                ImageSparseSampleDrefImplicitLod,
            ]) || has(&[
                ImageSampleProjDrefImplicitLod,
                ImageQueryLod,
                GroupNonUniformQuadBroadcast,
                GroupNonUniformQuadSwap,
            ]),
            uses_discard: has(&[Kill, TerminateInvocation, DemoteToHelperInvocation]),
        };
        let listed: FxHashSet<Id> = interface.iter().copied().collect();
        for inst in module.globals().filter(|inst| matches!(inst.op, Variable | UntypedVariableKHR)) {
            let (class, is_used) = (StorageClass::from_u32(inst.arg(0)), used.contains(&inst.id));
            self.current = inst;
            match class {
                Some(StorageClass::Input) if listed.contains(&inst.id) => {
                    self.interface_of(inst.id, is_used, &mut described.inputs)?
                }
                Some(StorageClass::Output) if listed.contains(&inst.id) => {
                    self.interface_of(inst.id, is_used, &mut described.outputs)?
                }
                Some(StorageClass::PushConstant) if is_used => {
                    let ty = self.declared(inst.id)?.ty;
                    described.push_constants = Some(self.block_layout(ty)?);
                }
                _ if is_used => described.descriptors.extend(self.descriptor_of(inst.id)?),
                _ => {}
            }
        }
        described.descriptors.sort_by_key(|descriptor| (descriptor.set, descriptor.binding));
        described.constants.sort_by_key(|constant| constant.id);
        Ok(described)
    }

    fn name_of(&self, id: Id) -> String {
        self.debug_info.name(id, None).unwrap_or_default()
    }

    /// A variable's pointer as it was declared, with no effect on what is placed or entered.
    fn declared(&self, variable: Id) -> Result<Pointer> {
        match self.entry(variable)? {
            Entry::Pointer(index) => Ok(self.pointers[index as usize]),
            _ => super::invalid(format!("%{variable} is not a pointer")),
        }
    }

    fn execution_mode(&self, inst: Inst, function: Id) -> Option<String> {
        let is_own = matches!(inst.op, Op::ExecutionMode | Op::ExecutionModeId) && inst.arg(0) == function;
        let mode = ExecutionMode::from_u32(inst.arg(1)).filter(|_| is_own)?;
        let operands = inst.args_from(2).iter().map(|&word| match inst.op {
            Op::ExecutionModeId => {
                self.constant(word).map_or_else(|_| format!(" %{word}"), |value| format!(" {value}"))
            }
            _ => format!(" {word}"),
        });
        Some(format!("{mode:?}{}", operands.collect::<String>()))
    }

    fn spec_constant(&self, (result, id): (Id, u32)) -> Option<Constant> {
        let (kind, numbers) = self.stored(result).ok()?;
        let bits = self.b.known(*numbers.first()?)?;
        let bits = if kind == types::Scalar::Bool { bits & 1 } else { bits };
        Some(Constant { name: self.name_of(result), id, scalar: scalar(kind), bits })
    }

    fn type_name(&self, ty: TypeId) -> String {
        let whole = &self.types[ty];
        let (count, number) = (whole.count, scalar(whole.scalar));
        let image = |prefix, image: types::ImageType| {
            let dim = format!("{:?}", image.dim).replace("Dim", "");
            let [samples, layers] = [(image.multisampled, "MS"), (image.arrayed, "Array")]
                .map(|(is, word)| if is { word } else { "" });
            format!("{prefix}{dim}{samples}{layers}<{number}>")
        };
        match whole.shape {
            Shape::Empty => "void".into(),
            Shape::Scalar => number.to_string(),
            Shape::Cooperative { rows, columns } => format!("coopmat{rows}x{columns}<{number}>"),
            Shape::TensorLayout { rank, .. } => format!("tensorLayout<{rank}>"),
            Shape::TensorView { rank, .. } => format!("tensorView<{rank}>"),
            Shape::Vector => format!("vec{count}<{number}>"),
            Shape::Matrix => format!("mat{count}x{}<{number}>", self.types[whole.element].count),
            Shape::Array if count == 0 => format!("array<{}>", descend(|| self.type_name(whole.element))),
            Shape::Array => format!("array<{}, {count}>", descend(|| self.type_name(whole.element))),
            Shape::Struct { .. } => self.debug_info.name(whole.id, None).unwrap_or_else(|| "struct".into()),
            Shape::Pointer { .. } => "pointer".into(),
            Shape::Image(shape) => image("image", shape),
            Shape::Sampler => "sampler".into(),
            Shape::AccelerationStructure => "acceleration_structure".into(),
            Shape::RayQuery => "ray_query".into(),
            Shape::SampledImage(shape) => image("sampler", shape),
        }
    }

    fn interface_of(&mut self, id: Id, is_used: bool, out: &mut Vec<Variable>) -> Result<()> {
        let mut pointer = self.declared(id)?;
        if let Base::Interface(Place { channel: Channel::Port(_, None), .. }) = pointer.base {
            pointer = self.part_of(pointer, 0)?;
        }
        let (decorated, first) = (self.module.decorations.of(id), out.len());
        self.leaves(pointer, self.name_of(id), &[decorated], out)?;
        out[first..].iter_mut().for_each(|variable| variable.is_used = is_used);
        Ok(())
    }

    /// `decorated` has the decorations of the variable and of each member on the way.
    fn leaves(
        &mut self,
        pointer: Pointer,
        name: String,
        decorated: &[Decorated],
        out: &mut Vec<Variable>,
    ) -> Result<()> {
        self.spend(1 + name.len() / 16)?;
        let (whole, innermost) = (self.types[pointer.ty], self.types[self.types.innermost(pointer.ty)]);
        if let Shape::Struct { .. } = innermost.shape {
            return (0..whole.count).try_for_each(|index| {
                let member = self.debug_info.name(whole.id, Some(index)).unwrap_or_default();
                let name = match whole.shape {
                    Shape::Array => format!("{name}[{index}]"),
                    _ if name.is_empty() || member.is_empty() => member,
                    _ => format!("{name}.{member}"),
                };
                let decorated = [decorated, &[self.module.decorations.of_member(whole.id, index)]].concat();
                descend(|| self.leaves(self.part_of(pointer, index)?, name, &decorated, out))
            });
        }
        let mut slots = Vec::new();
        if let Base::Interface(_) = pointer.base {
            self.list_slots(pointer, &mut slots)?;
        }
        let built_in =
            decorated.iter().find_map(|own| own.get(Decoration::BuiltIn)).and_then(BuiltIn::from_u32);
        let second_source =
            if decorated[0].get(Decoration::Index) > Some(0) { crate::slot::SECOND_SOURCE } else { 0 };
        let first =
            slots.first().filter(|_| built_in.is_none()).map(|slot| slot.saturating_sub(second_source));
        let length = whole.words / innermost.scalar.words();
        out.push(Variable {
            name,
            location: first.map(|slot| slot / 4),
            component: first.map_or(0, |slot| slot % 4),
            built_in: built_in.map(|built_in| format!("{built_in:?}")),
            type_name: self.type_name(pointer.ty),
            scalar: scalar(innermost.scalar),
            length,
            size: length.saturating_mul(innermost.scalar.bits() / 8),
            decorations: decorated.iter().copied().flat_map(decorations).collect(),
            is_used: false,
            slots,
        });
        Ok(())
    }

    fn list_slots(&mut self, pointer: Pointer, slots: &mut Vec<u32>) -> Result<()> {
        self.spend(1)?;
        let ty = self.types[pointer.ty];
        if !ty.is_composite() {
            slots.extend((0..ty.words).map(|word| pointer.offset.wrapping_add(word)));
            return Ok(());
        }
        (0..ty.count).try_for_each(|index| descend(|| self.list_slots(self.part_of(pointer, index)?, slots)))
    }

    fn block_layout(&mut self, ty: TypeId) -> Result<Block> {
        let mut members = Vec::new();
        self.list_members(ty, ("", 0), &mut members)?;
        let size = members.iter().map(|member| member.offset.saturating_add(member.size)).max();
        Ok(Block { size: size.unwrap_or(0), members })
    }

    /// Lists what a struct holds, given its own name and offset.
    fn list_members(&mut self, ty: TypeId, (outer, start): (&str, u32), out: &mut Vec<Member>) -> Result<()> {
        for (member, index) in self.types.members(ty).to_vec().into_iter().zip(0..) {
            self.spend(1 + outer.len() / 16)?;
            let own = self.debug_info.name(self.types[ty].id, Some(index)).unwrap_or_default();
            let name = if outer.is_empty() || own.is_empty() { own } else { format!("{outer}.{own}") };
            let offset = start.saturating_add(member.offset);
            let size = match self.types[member.ty] {
                types::Type { shape: Shape::Struct { .. }, .. } => {
                    descend(|| self.list_members(member.ty, (&name, offset), out))?;
                    continue;
                }
                types::Type { shape: Shape::Array, count: 0, .. } => 0,
                _ => self.explicit_size(member.ty, member.matrix)?,
            };
            out.push(Member { name, type_name: self.type_name(member.ty), offset, size });
        }
        Ok(())
    }

    fn descriptor_of(&mut self, variable: Id) -> Result<Option<Descriptor>> {
        let Pointer { base: Base::Descriptors(index), ty, .. } = self.declared(variable)? else {
            return Ok(None);
        };
        let (resource, element) = (self.resources[index as usize], self.types.innermost(ty));
        let arrays = std::iter::successors(Some(self.types[ty]), |ty| Some(self.types[ty.element]));
        let arrays = arrays.take_while(|ty| matches!(ty.shape, Shape::Array));
        let count = arrays.fold(1u32, |count, ty| count.saturating_mul(ty.count));
        let whole = self.types[element];
        let is_storage = |image: types::ImageType| {
            image.dim != Dim::DimSubpassData
                && self.module.definition(whole.id).is_ok_and(|ty| ty.arg(5) == 2)
        };
        let (kind, image) = match (resource.space, whole.shape) {
            (Some(Space::Uniform), _) => (DescriptorKind::UniformBuffer, None),
            (Some(_), _) => (DescriptorKind::StorageBuffer, None),
            (_, Shape::Image(image)) if is_storage(image) => (DescriptorKind::StorageImage, Some(image)),
            (_, Shape::Image(image)) => (DescriptorKind::SampledImage, Some(image)),
            (_, Shape::SampledImage(image)) => (DescriptorKind::CombinedImageSampler, Some(image)),
            (_, Shape::AccelerationStructure) => {
                return super::unsupported("an acceleration structure outside Vulkan");
            }
            _ => (DescriptorKind::Sampler, None),
        };
        let image = image.map(|image| {
            let dim = match image.dim {
                Dim::Dim1D => sampling::Dim::D1,
                Dim::Dim3D => sampling::Dim::D3,
                Dim::DimCube => sampling::Dim::Cube,
                Dim::DimBuffer => sampling::Dim::Buffer,
                _ => sampling::Dim::D2,
            };
            ImageType { dim, multisampled: image.multisampled, scalar: scalar(whole.scalar) }
        });
        Ok(Some(Descriptor {
            name: self.debug_info.name(variable, None).unwrap_or_else(|| self.name_of(whole.id)),
            set: resource.binding.set,
            binding: resource.binding.binding,
            kind,
            count: Some(count).filter(|&count| count > 0),
            type_name: self.type_name(element),
            block: resource.space.map(|_| self.block_layout(element)).transpose()?,
            image,
        }))
    }

    /// Where the translated code has put each workgroup variable.
    pub(super) fn workgroup_variables(&mut self) -> Result<Vec<Member>> {
        let mut variables = Vec::new();
        for inst in self.module.globals().filter(|inst| inst.op == Op::Variable) {
            if let Ok(Pointer { base: Base::Memory { space: Space::Workgroup, address }, ty, .. }) =
                self.declared(inst.id)
                && let Some(offset) = self.b.known(super::code::Num::Word(address[0]))
            {
                let is_explicit = self.is_explicit(Space::Workgroup);
                let size = if is_explicit {
                    self.explicit_size(ty, Default::default())?
                } else {
                    self.types[ty].bytes
                };
                variables.push(Member {
                    name: self.name_of(inst.id),
                    type_name: self.type_name(ty),
                    offset: offset as u32,
                    size,
                });
            }
        }
        Ok(variables)
    }
}
