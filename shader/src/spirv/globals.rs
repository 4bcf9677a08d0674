//! Constants and variables.

use rspirv::spirv::{Decoration, Op, StorageClass};
use rustc_hash::FxHashSet;

use super::binary::{Id, Inst};
use super::code::Num;
use super::decorations::Decorated;
use super::integer::Sign;
use super::memory::LARGE_VALUE_WORDS;
use super::pointer::{Base, Pointer};
use super::types::{Shape, TypeId};
use super::values::Entry;
use super::{Result, Translator, invalid, limits, unsupported};
use crate::ir::{Local, Space};
use crate::{Binding, Error};

/// A variable that descriptors back.
#[derive(Clone, Copy)]
pub struct Resource {
    pub binding: Binding,
    /// Where a buffer's contents lie.
    pub space: Option<Space>,
    /// An index of `Translator::mappings`.
    pub mapping: Option<u32>,
}

/// Whether an instruction only computes, so that `OpSpecConstantOp` may name it.
fn makes_constants(op: Op) -> bool {
    use Op::*;
    matches!(op, VectorShuffle | CompositeExtract | CompositeInsert | CooperativeMatrixLengthKHR)
        || (ConvertFToU..=Not).contains(&op)
}

impl<'m> Translator<'m> {
    pub(super) fn declare_globals(&mut self, specialisation: &[(u32, u64)]) -> Result<()> {
        let module = self.module;
        let mut specialisation = specialisation.to_vec();
        specialisation.sort_by_key(|&(id, _)| id);
        for inst in module.globals() {
            self.current = inst;
            if let Err(error) = self.declare_global(inst, &specialisation) {
                if inst.id == 0 || self.steps > limits::STEPS {
                    return Err(error);
                }
                // Other entry points may be the only ones to need it.
                let passed_on = self.refusals.last() == Some(&error);
                if !passed_on {
                    self.refusals.push(inst.blame(error));
                }
                self.set(inst.id, Entry::Refused(self.refusals.len() as u32 - 1))?;
            }
        }
        self.distrust_aliased_buffers();
        self.fill_tables()
    }

    fn declare_global(&mut self, inst: Inst<'m>, specialisation: &[(u32, u64)]) -> Result<()> {
        use Op::*;
        let b = self.b;
        let specialised = || {
            let spec_id = self.module.decorations.of(inst.id).get(Decoration::SpecId)?;
            Some(specialisation[specialisation.binary_search_by_key(&spec_id, |&(id, _)| id).ok()?].1)
        };
        match inst.op {
            TypeForwardPointer => {
                let pointer = self.module.definition(inst.arg(0))?;
                if matches!(pointer.op, TypePointer | TypeUntypedPointerKHR) {
                    self.declare_type(pointer)
                } else {
                    unsupported("this kind of pointer")
                }
            }
            TypePointer | TypeUntypedPointerKHR if self.entry(inst.id).is_ok() => Ok(()),
            TypeVoid
            | TypeBool
            | TypeInt
            | TypeFloat
            | TypeVector
            | TypeMatrix
            | TypeCooperativeMatrixKHR
            | TypeTensorLayoutNV
            | TypeTensorViewNV
            | TypeImage
            | TypeSampler
            | TypeBufferEXT
            | TypeSampledImage
            | TypeAccelerationStructureKHR
            | TypeRayQueryKHR
            | TypeArray
            | TypeRuntimeArray
            | TypeStruct
            | TypePointer
            | TypeUntypedPointerKHR
            | TypeFunction => self.declare_type(inst),
            ConstantTrue | ConstantFalse => self.define(inst, [b.boolean(inst.op == ConstantTrue)]),
            SpecConstantTrue | SpecConstantFalse => {
                let value = specialised().map_or(inst.op == SpecConstantTrue, |bits| bits != 0);
                self.define(inst, [b.boolean(value)])
            }
            Constant | SpecConstant => {
                let literal = u64::from(inst.arg(1)) << 32 | u64::from(inst.arg(0));
                let bits = (inst.op == SpecConstant).then(specialised).flatten().unwrap_or(literal);
                let number = match self.ty(inst.ty)?.scalar.bits() {
                    64 => b.long(bits),
                    width => b.word(bits as u32 & u32::MAX >> (32 - width)),
                };
                self.define(inst, [number])
            }
            ConstantComposite | SpecConstantComposite => self.construct(inst),
            ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT => self.replicate(inst),
            ConstantNull => self.define_zero(inst),
            Undef => self.define_undefined(inst),
            ConstantSizeOfEXT => self.descriptor_size(inst),
            SpecConstantOp => self.specialised_operation(inst),
            Variable | UntypedVariableKHR => self.declare_variable(inst),
            ExtInstImport | DecorationGroup => Ok(()),
            _ if inst.id == 0 => Ok(()),
            _ => unsupported("this instruction"),
        }
    }

    fn specialised_operation(&mut self, inst: Inst<'m>) -> Result<()> {
        match Op::from_u32(inst.arg(0)) {
            Some(op) if makes_constants(op) => self.instruction(Inst { op, args: inst.args_from(1), ..inst }),
            _ => invalid(format!("opcode {} cannot make a constant", inst.arg(0))),
        }
    }

    pub(super) fn define_zero(&mut self, inst: Inst) -> Result<()> {
        let ty = self.type_id(inst.ty)?;
        let entry = self.snapshot(Pointer::new(Base::Zero, ty))?;
        self.set(inst.id, entry)
    }

    /// The storage class and pointee of a pointer type. An untyped pointer stands in for its own pointee.
    pub(super) fn pointee(&self, pointer_type: TypeId) -> Result<(StorageClass, TypeId)> {
        match self.types[pointer_type].shape {
            Shape::Pointer { class, pointee } => {
                Ok((class, pointee.map_or(Ok(pointer_type), |id| self.type_id(id))?))
            }
            _ => invalid(format!("%{} is not a pointer type", self.types[pointer_type].id)),
        }
    }

    pub(super) fn declare_variable(&mut self, inst: Inst) -> Result<()> {
        use StorageClass::*;
        let (class, mut ty) = self.pointee(self.type_id(inst.ty)?)?;
        if let Some(heap) = self.declare_heap(inst.id)? {
            return self.define_pointer(inst.id, Pointer::new(heap, ty));
        }
        if inst.op == Op::UntypedVariableKHR {
            ty = self.type_id(inst.arg(1))?;
        }
        let base = match class {
            Function | Private if inst.op != Op::Variable => {
                return invalid("its storage class needs a type");
            }
            Function | Private => return self.declare_private(inst, class, ty),
            // The entry point declares its own.
            Input | Output | ShaderRecordBufferKHR => return Ok(()),
            RayPayloadKHR
            | IncomingRayPayloadKHR
            | CallableDataKHR
            | IncomingCallableDataKHR
            | HitAttributeKHR => Base::Local(self.new_local(ty)?),
            Workgroup => self.declare_workgroup_variable(inst.id, ty)?,
            TaskPayloadWorkgroupEXT => self.declare_payload(ty)?,
            PushConstant => self.memory(Space::PushConstant, &[]),
            UniformConstant | Uniform | StorageBuffer => self.declare_resource(inst.id, class, ty)?,
            _ => return unsupported(format!("storage class {class:?}")),
        };
        self.define_pointer(inst.id, Pointer::new(base, ty))
    }

    pub(super) fn is_block(&self, ty: TypeId) -> bool {
        self.module.decorations.of(self.types[ty].id).has(Decoration::Block)
    }

    pub(super) fn new_local(&mut self, ty: TypeId) -> Result<Local> {
        match self.types[ty].words {
            words @ ..=limits::VARIABLE_WORDS => Ok(self.b.local(words)),
            _ => Err(Error::Limit(format!("a variable has more than {} words", limits::VARIABLE_WORDS))),
        }
    }

    fn declare_private(&mut self, inst: Inst, class: StorageClass, ty: TypeId) -> Result<()> {
        if let Some(&constant) = self.module.survey.constant_variables.get(&inst.id)
            && let Ok(Entry::Value(span)) = self.entry(constant)
            && span.ty == ty
        {
            let local = self.shared_local(constant, ty)?;
            return self.define_pointer(inst.id, Pointer::new(Base::Table { span, local }, ty));
        }
        // Small variables are new in each call, where constant indices may turn them into values.
        let is_large = self.types[ty].words > LARGE_VALUE_WORDS;
        let local = if is_large { self.shared_local(inst.id, ty)? } else { self.new_local(ty)? };
        let pointer = Pointer::new(Base::Local(local), ty);
        self.define_pointer(inst.id, pointer)?;
        if self.module.survey.has_ray_queries {
            self.number_queries(pointer)?;
        }
        match inst.args.get(1) {
            Some(&null)
                if class == StorageClass::Private && self.module.definition(null)?.op == Op::ConstantNull =>
            {
                Ok(())
            }
            Some(&initialiser) => self.store_id(pointer, initialiser),
            None if self.tracks_definedness() => self.unset_variable(inst.id, local, ty),
            None => Ok(()),
        }
    }

    /// The one local that an id has, however often its function is inlined.
    pub(super) fn shared_local(&mut self, id: Id, ty: TypeId) -> Result<Local> {
        self.local_for((id, None), ty)
    }

    /// Subroutines share no such local, or it could not be promoted.
    pub(super) fn local_of_phi(&mut self, id: Id, ty: TypeId) -> Result<Local> {
        let subroutine = self.b.builder().subroutine();
        self.local_for((id, subroutine), ty)
    }

    fn local_for(&mut self, key: (Id, Option<u32>), ty: TypeId) -> Result<Local> {
        if let Some(&local) = self.shared_locals.get(&key) {
            return Ok(local);
        }
        let local = self.new_local(ty)?;
        self.shared_locals.insert(key, local);
        Ok(local)
    }

    /// Fills each table once, ahead of all control flow.
    fn fill_tables(&mut self) -> Result<()> {
        let mut constants: Vec<Id> = self.module.survey.constant_variables.values().copied().collect();
        constants.sort_unstable();
        constants.dedup();
        for constant in constants {
            if let Ok(Entry::Value(span)) = self.entry(constant) {
                let local = self.shared_local(constant, span.ty)?;
                self.b.fill_local(local, self.words_of(span));
            }
        }
        Ok(())
    }

    fn declare_resource(&mut self, variable: Id, class: StorageClass, ty: TypeId) -> Result<Base> {
        let decorated = self.module.decorations.of(variable);
        let (Some(set), Some(binding)) =
            (decorated.get(Decoration::DescriptorSet), decorated.get(Decoration::Binding))
        else {
            return invalid("a resource needs a descriptor set and a binding");
        };
        let block = self.types.innermost(ty);
        let space = match class {
            StorageClass::UniformConstant => None,
            StorageClass::Uniform if self.is_block(block) => Some(Space::Uniform),
            _ => Some(self.storage_space(decorated, block)),
        };
        let binding = Binding { set, binding };
        let mapping = self.find_mapping(variable, binding, block, space)?;
        self.resources.push(Resource { binding, space, mapping });
        Ok(Base::Descriptors(self.resources.len() as u32 - 1))
    }

    pub(super) fn storage_space(&self, variable: Decorated, block: TypeId) -> Space {
        use Decoration::*;
        let block = &self.types[block];
        let members = || (0..block.count).map(|member| self.module.decorations.of_member(block.id, member));
        let changes =
            |decorated: Decorated| [Coherent, Volatile, Aliased].into_iter().any(|kind| decorated.has(kind));
        let is_read_only = variable.has(NonWritable) || members().all(|member| member.has(NonWritable));
        if is_read_only && !changes(variable) && !members().any(changes) {
            Space::ReadOnly
        } else {
            Space::Storage
        }
    }

    /// A buffer is not read-only if another variable can write to its binding.
    fn distrust_aliased_buffers(&mut self) {
        let writable = self.resources.iter().filter(|resource| resource.space == Some(Space::Storage));
        let written: FxHashSet<Binding> = writable.map(|resource| resource.binding).collect();
        for resource in &mut self.resources {
            if resource.space == Some(Space::ReadOnly) && written.contains(&resource.binding) {
                resource.space = Some(Space::Storage);
            }
        }
    }

    /// `OpArrayLength`.
    pub(super) fn array_length(&mut self, inst: Inst, block: Pointer, member: u32) -> Result<()> {
        let (b, array) = (self.b, self.part_of(block, member)?);
        let Base::Memory { address: [_, _, size], .. } = array.base else {
            return invalid("the array is not in a buffer");
        };
        let length = b.elements_left(array, Num::Word(size), self.types[array.ty].stride);
        self.define_widened(inst, Sign::Unsigned, &[length])
    }
}
