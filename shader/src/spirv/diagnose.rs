//! The sites of loops and accesses, the checks that need types, and `debugPrintfEXT`.

use rspirv::spirv::{Decoration, Dim, Op, Scope};

use super::binary::{Id, Inst};
use super::code::Num;
use super::integer::Sign;
use super::pointer::Base;
use super::types::{Scalar, Shape};
use super::{Result, Translator, invalid};
use crate::diagnose::emit_probe;
use crate::ir::{self, Label, Probe, ProbeKind};
use crate::sites::{Argument, Site};
use crate::{Binding, Error, StageKind, slot};

const MAX_FORMAT_BYTES: usize = 1 << 16;
const MAX_PRINTED_WORDS: usize = 1024;
/// How many instructions are followed back from an access to its variable.
const MAX_LINKS: usize = 32;
/// What a site adds to a shader, in the units of the limit on its size.
const SITE_STEPS: usize = 4;
/// The memory semantics that acquire or release.
const ORDERS: u32 = 0x1e;

/// What is learnt on the way from a variable to the part of it that is accessed.
struct Path {
    name: String,
    /// Of an array of descriptors.
    element: Num,
    /// The index into the array that only its buffer bounds, or else into the last, with the length.
    index: Option<(Num, Num)>,
    is_unbounded: bool,
    /// An index has been found to be out of bounds.
    is_reported: Num,
}

impl<'m> Translator<'m> {
    fn stage_name(&self) -> String {
        let stage = self.declarations.kind;
        let name = &self.entry_name[..self.entry_name.len().min(256)];
        format!("{stage} shader {:?}", String::from_utf8_lossy(name))
    }

    pub(super) fn site(&mut self, inst: Inst, site: Site) -> Result<u32> {
        self.spend(SITE_STEPS + site.subject.len() / 64)?;
        let (place, location) = self.debug_info.place(inst);
        let place = format!("{} at {place}", self.stage_name());
        Ok(self.declarations.sites.add(Site { place, location: Some(location), ..site }))
    }

    fn report_if(&self, condition: Num, probe: (ProbeKind, u32), operands: &[Num]) {
        let operands: Vec<_> = operands.iter().map(|operand| operand.value()).collect();
        emit_probe(&mut self.b.builder(), &self.declarations, probe, Some(condition.value()), &operands);
    }

    pub(super) fn watch_stage(&mut self) {
        if self.declarations.sites.diagnostics.timeout.is_some() {
            let site = Site { place: self.stage_name(), ..Site::default() };
            self.declarations.sites.whole = Some(self.declarations.sites.add(site));
        }
    }

    pub(super) fn watch_loop(&mut self, label: Label, header: Inst) -> Result<()> {
        if self.declarations.sites.diagnostics.timeout.is_some() {
            let site = self.site(header, Site::default())?;
            self.b.builder().set_loop_site(label, site);
        }
        Ok(())
    }

    pub(super) fn printf(&mut self, inst: Inst) -> Result<()> {
        const DEBUG_PRINTF: u32 = 1;
        if inst.arg(1) != DEBUG_PRINTF {
            return Ok(());
        }
        let Some(subject) = self.debug_info.string(inst.arg(2), MAX_FORMAT_BYTES) else {
            return invalid("its format is no string");
        };
        let (mut arguments, mut words) = (Vec::new(), Vec::new());
        for &id in inst.args_from(3) {
            let scalar = self.stored(id)?.0;
            let sign =
                if let Scalar::Int { signed: true, .. } = scalar { Sign::Signed } else { Sign::Unsigned };
            let numbers = self.widened(id, sign)?;
            let shown = |&x: &Num| if scalar == Scalar::Bool { self.b.and(x, self.b.word(1)) } else { x };
            let start = words.len();
            words.extend(numbers.iter().take(16).map(shown).flat_map(Num::words));
            let each = 1 + u8::from(numbers.first().is_some_and(|x| x.is_pair()));
            arguments.push(Argument { words: each, components: (words.len() - start) as u8 / each });
            if words.len() > MAX_PRINTED_WORDS {
                return Err(Error::Limit(format!("it prints more than {MAX_PRINTED_WORDS} words")));
            }
        }
        self.spend(words.len())?;
        let site = self.site(inst, Site { subject, arguments, ..Site::default() })?;
        self.declarations.sites.prints = true;
        emit_probe(&mut self.b.builder(), &self.declarations, (ProbeKind::Print, site), None, &words);
        Ok(())
    }

    /// Checks the indices of what an instruction accesses, and marks the access for the checks that follow.
    pub(super) fn add_checks(&mut self, inst: Inst<'m>) -> Result<()> {
        use Op::*;
        let is_ordering =
            |this: &Self, operand| this.constant(inst.arg(operand)).is_ok_and(|bits| bits & ORDERS != 0);
        let is_among = |first: Op, last: Op| (first as u32..=last as u32).contains(&(inst.op as u32));
        match inst.op {
            Load => self.check_access(inst, inst.arg(0), false),
            Store => self.check_nan(inst).and_then(|()| self.check_access(inst, inst.arg(0), true)),
            CooperativeMatrixLoadKHR | CooperativeMatrixStoreKHR => {
                let reach = self.b.reach(&self.matrix_place(inst)?);
                self.check_reach(inst, inst.arg(0), inst.op == CooperativeMatrixStoreKHR, Some(reach))
            }
            CooperativeMatrixLoadTensorNV | CooperativeMatrixStoreTensorNV => {
                self.check_access(inst, inst.arg(0), inst.op == CooperativeMatrixStoreTensorNV)
            }
            CopyMemory => {
                self.check_access(inst, inst.arg(1), false)?;
                self.check_access(inst, inst.arg(0), true)
            }
            ControlBarrier => {
                self.declarations.sites.has_subgroup_barriers |=
                    self.constant(inst.arg(0))? == Scope::Subgroup as u32;
                let site = self.site(inst, Site::default())?;
                self.mark(site, None);
                Ok(())
            }
            MemoryBarrier => {
                self.declarations.sites.has_subgroup_barriers |=
                    self.constant(inst.arg(0))? == Scope::Subgroup as u32;
                self.declarations.sites.orders_memory |= is_ordering(self, 1);
                Ok(())
            }
            op if is_among(AtomicLoad, AtomicXor)
                || matches!(op, AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT) =>
            {
                self.declarations.sites.orders_memory |= is_ordering(self, 2);
                match self.module.definition(inst.arg(0))?.op {
                    ImageTexelPointer | UntypedImageTexelPointerEXT => {
                        self.mark_image(inst, inst.op != AtomicLoad)
                    }
                    _ => self.check_access(inst, inst.arg(0), inst.op != AtomicLoad),
                }
            }
            Image => Ok(()),
            op if super::image::without_residency(op).is_some() => self.mark_image(inst, false),
            _ if is_among(ImageSampleImplicitLod, ImageQuerySamples) => {
                self.mark_image(inst, inst.op == ImageWrite)
            }
            _ => Ok(()),
        }
    }

    fn mark(&self, site: u32, path: Option<&Path>) {
        let zero = self.b.word(0);
        let operands = path.map_or([zero; 4], |path| {
            let (index, length) = path.index.unwrap_or((zero, zero));
            [path.element, index, length, path.is_reported]
        });
        self.b.emit(ir::Op::Probe(Probe { kind: ProbeKind::Marker, site, operands: 4 }), &operands);
    }

    /// The instructions that derive `id` from its first operand, last first, and then the one that does not.
    fn lineage(&self, id: Id, derives: impl Fn(Op) -> bool) -> Result<Vec<Inst<'m>>> {
        let mut links = vec![self.module.definition(id)?];
        while let Some(link) = links.last().filter(|link| derives(link.op) && links.len() < MAX_LINKS) {
            links.push(self.module.definition(link.arg(0))?);
        }
        Ok(links)
    }

    /// The variable that a pointer or an image comes from, as far as that can be told.
    fn root(&self, id: Id) -> Result<Inst<'m>> {
        use Op::*;
        let derives = |op| {
            matches!(op, AccessChain | InBoundsAccessChain | PtrAccessChain | CopyObject | Load)
                || matches!(op, SampledImage | Image | ImageTexelPointer)
        };
        self.lineage(id, derives).map(|links| links[links.len() - 1])
    }

    fn mark_image(&mut self, inst: Inst, writes: bool) -> Result<()> {
        let variable = self.root(inst.arg(0))?.id;
        let subject = self.debug_info.name(variable, None).unwrap_or_else(|| format!("%{variable}"));
        let shape = self.span(inst.arg(0)).map(|image| self.types[image.ty].shape);
        let is_filled = matches!(shape, Ok(Shape::Image(image)) if image.dim == Dim::DimSubpassData);
        let site = self.site(inst, Site { subject, writes, is_filled, ..Site::default() })?;
        self.mark(site, None);
        Ok(())
    }

    /// The address of the structure that the current instruction traces, or null if checked mode finds it unfit.
    pub(super) fn check_structure(&mut self, id: Id, address: Num) -> Result<Num> {
        if self.declarations.sites.diagnostics.checks.is_none() {
            return Ok(address);
        }
        let name = self.debug_info.name(self.root(id)?.id, None);
        let subject = name.unwrap_or_else(|| "an acceleration structure".into());
        let probe = (ProbeKind::Structure, self.site(self.current, Site { subject, ..Site::default() })?);
        let words: Vec<_> = address.words().collect();
        let is_fit = emit_probe(&mut self.b.builder(), &self.declarations, probe, None, &words)[0];
        Ok(self.b.select(Num::Word(is_fit), address, self.b.long(0)))
    }

    fn check_access(&mut self, inst: Inst, pointer: Id, writes: bool) -> Result<()> {
        self.check_reach(inst, pointer, writes, None)
    }

    /// With a `reach`, the access goes on for that many more elements of its array.
    fn check_reach(&mut self, inst: Inst, pointer: Id, writes: bool, reach: Option<Num>) -> Result<()> {
        let links = self.lineage(pointer, |op| {
            matches!(op, Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject)
        })?;
        let start = links[links.len() - 1];
        let decorated = self.module.decorations.of(start.id);
        let named = decorated.get(Decoration::DescriptorSet).zip(decorated.get(Decoration::Binding));
        let binding = named.map(|(set, binding)| Binding { set, binding });
        let site = Site { binding, writes, ..Site::default() };
        let mut path = self.follow_path(inst, &links, &site)?;
        if let Some((reach, (first, length))) = reach.zip(path.index).filter(|_| !path.is_unbounded) {
            let (last, name) = (self.b.add(first, reach), path.name.clone());
            self.check_index(inst, Site { subject: name, ..site.clone() }, &mut path, [last, length])?;
        }
        if let Base::Memory { .. } = self.pointer(pointer)?.base {
            let is_filled = start.op != Op::Variable || start.args.len() > 1;
            let is_indexed = path.index.is_some();
            let site = self.site(inst, Site { subject: path.name.clone(), is_indexed, is_filled, ..site })?;
            self.mark(site, Some(&path));
        }
        Ok(())
    }

    /// The name of the struct member that a pointer was loaded from.
    fn member_holding(&self, pointer: Id) -> Option<String> {
        let defined = |id, op| self.module.definition(id).ok().filter(|inst| inst.op == op);
        let chain = defined(defined(pointer, Op::Load)?.arg(0), Op::AccessChain)?;
        let block = defined(self.module.definition(chain.arg(0)).ok()?.ty, Op::TypePointer)?.arg(1);
        self.debug_info.name(block, Some(self.constant(chain.arg(1)).ok()?))
    }

    fn follow_path(&mut self, inst: Inst, links: &[Inst], site: &Site) -> Result<Path> {
        let (b, start) = (self.b, links[links.len() - 1].id);
        let root = self.root(start)?.id;
        let name =
            self.member_holding(start).or_else(|| self.debug_info.name(root, None)).unwrap_or_default();
        let mut path =
            Path { name, element: b.word(0), index: None, is_unbounded: false, is_reported: b.word(0) };
        let named = |name: &str| if name.is_empty() { format!("%{root}") } else { name.to_owned() };
        let mut pointer = self.pointer(start)?;
        for &id in links.iter().rev().skip(1).flat_map(|link| link.args_from(1)) {
            let whole = self.types[pointer.ty];
            if let Shape::Struct { .. } = whole.shape {
                let member = self.constant(id)?;
                if let Some(name) = self.debug_info.name(whole.id, Some(member)) {
                    path.name = if path.name.is_empty() { name } else { format!("{}.{name}", path.name) };
                }
                pointer = self.part_of(pointer, member)?;
                continue;
            }
            let Some(&wide) = self.widened(id, Sign::Signed)?.first() else {
                return invalid("an index is empty");
            };
            let index = wide.low();
            match pointer.base {
                Base::Descriptors(_) => path.element = index,
                Base::Memory { space, address: [_, _, size] } if whole.count == 0 => {
                    let length = b.saturated(b.elements_left(pointer, Num::Word(size), whole.stride));
                    let index = if b.is_wide(pointer) { b.saturated(wide) } else { index };
                    path.is_unbounded = space != ir::Space::Physical;
                    path.index = Some((index, length)).filter(|_| path.is_unbounded);
                }
                _ if whole.count == 0 => {}
                _ => {
                    let length = b.word(whole.count);
                    let site = Site { subject: named(&path.name), ..site.clone() };
                    self.check_index(inst, site, &mut path, [index, length])?;
                    if matches!(whole.shape, Shape::Array) && !path.is_unbounded {
                        path.index = Some((index, length));
                    }
                }
            }
            pointer = self.element_of(pointer, wide)?;
        }
        Ok(Path { name: named(&path.name), ..path })
    }

    fn check_index(
        &mut self,
        inst: Inst,
        site: Site,
        path: &mut Path,
        [index, length]: [Num; 2],
    ) -> Result<()> {
        let b = self.b;
        let outside = b.not(b.or(b.less(Sign::Unsigned, index, length), path.is_reported));
        if b.known(outside) != Some(0) {
            let site = self.site(inst, site)?;
            self.report_if(outside, (ProbeKind::Index, site), &[index, length]);
            path.is_reported = b.or(path.is_reported, outside);
        }
        Ok(())
    }

    fn check_nan(&mut self, store: Inst) -> Result<()> {
        let (b, pointer) = (self.b, self.pointer(store.arg(0))?);
        let is_asked = self.declarations.sites.diagnostics.checks.is_some_and(|checks| checks.nan);
        let Base::Interface(place) = pointer.base else { return Ok(()) };
        let ty = self.types[pointer.ty];
        if !is_asked || !ty.is_numeric() || !ty.scalar.is_float() {
            return Ok(());
        }
        let subject = match place.built_in {
            Some(slot::POSITION) => "the position".into(),
            None if self.declarations.kind == StageKind::Fragment => {
                let name = self.debug_info.name(self.root(store.arg(0))?.id, None);
                format!("{} (location {})", name.as_deref().unwrap_or("a colour"), pointer.offset / 4)
            }
            _ => return Ok(()),
        };
        let has_nan = b.any(self.floats(store.arg(1))?.into_iter().map(|x| b.is_nan(x)));
        let site = self.site(store, Site { subject, writes: true, ..Site::default() })?;
        self.report_if(has_nan, (ProbeKind::Nan, site), &[]);
        Ok(())
    }
}
