//! SPIR-V to shader IR.
//!
//! [`Module::parse`] indexes a binary once. [`translate`] then walks one entry point in program order:
//! it folds specialisation constants, inlines most calls, splits composites into words and resolves
//! pointers, so that only scalar operations in structured regions remain.

mod arithmetic;
mod atomic;
mod bfloat;
mod binary;
mod built_ins;
mod calls;
mod code;
mod composite;
mod control;
mod conversion;
mod cooperative;
mod coverage;
mod debug_info;
mod decorations;
mod diagnose;
mod elements;
mod float;
mod globals;
mod glsl;
mod heaps;
mod image;
mod inlining;
mod instruction;
mod integer;
mod interface;
mod lanes;
mod limits;
mod matrix;
mod memory;
mod mesh;
mod modes;
mod module;
mod pointer;
mod ray_query;
mod ray_stages;
mod reflect;
mod rewrite;
mod stages;
mod subgroup;
mod subroutines;
mod survey;
mod switch;
mod tensor;
mod tensor_access;
mod tiles;
mod types;
mod undefined;
mod untyped;
mod values;
mod wide;
mod workgroup;

use rustc_hash::{FxHashMap, FxHashSet};

pub use module::Module;
pub use reflect::{entry_points, reflect};

use crate::interface::{Slots, StageKind};
use crate::ir::{self, Label, Local, Value};
use crate::sites::Sites;
use crate::{Declarations, Error, Layout, Mapping, SubgroupSize};
use binary::{Id, Inst};
use code::Code;

type Result<T> = std::result::Result<T, Error>;

#[cold]
fn invalid<T>(cause: impl Into<String>) -> Result<T> {
    Err(Error::Invalid(cause.into()))
}

#[cold]
fn unsupported<T>(what: impl Into<String>) -> Result<T> {
    Err(Error::Unsupported(what.into()))
}

struct Translator<'m> {
    module: &'m Module,
    b: &'m Code,
    declarations: Declarations,
    modes: modes::Modes,
    types: types::Types,

    /// What each id stands for, by the position of its definition. Each inlined call overwrites its own.
    entries: Vec<values::Entry>,
    words: Vec<Value>,
    pointers: Vec<pointer::Pointer>,
    refusals: Vec<Error>,
    resources: Vec<globals::Resource>,
    /// Present if descriptors come from heaps.
    mappings: Option<&'m [Mapping]>,
    /// The locals of large variables and of constants that are indexed at run time, and those of each subroutine's phis.
    shared_locals: FxHashMap<(Id, Option<u32>), Local>,
    /// For phis with many predecessors, the value from each.
    large_phis: FxHashMap<Id, FxHashMap<Id, Id>>,
    /// How often the functions have each word among their operands. It is filled when first needed.
    mentions: FxHashMap<u32, u32>,
    outputs: interface::Outputs,
    decisive_stores: undefined::DecisiveStores<'m>,
    rays: ray_stages::RayInterface,
    workgroup: workgroup::Placement,
    /// The ray queries of the globals, and of the calls that are being inlined.
    live_queries: u32,

    /// The blocks that are reached by leaving an open region.
    exits: FxHashMap<Id, Label>,
    /// The blocks on the way to the current one, in order and as a set.
    path: Vec<Id>,
    on_path: FxHashSet<Id>,
    frames: Vec<calls::Frame>,
    subroutines: subroutines::Subroutines,
    /// Where an invocation that ends early goes.
    termination: Option<Label>,

    entry_name: &'m [u8],
    entry_interface: &'m [Id],
    debug_info: debug_info::DebugInfo<'m>,
    /// The instruction that an error is about.
    current: Inst<'m>,
    nesting: u32,
    steps: usize,
}

/// Translates an entry point. `specialisation` pairs each `SpecId` with its value's bits.
pub fn translate(
    module: &Module,
    kind: StageKind,
    entry: &str,
    specialisation: &[(u32, u64)],
    layout: &Layout,
    sites: &Sites,
    subgroup_size: SubgroupSize,
) -> Result<(ir::Function, Declarations)> {
    let entry = modes::find_entry_point(module, kind, entry)?;
    let mut stored_built_ins = Slots::default();
    // A geometry shader's loop can emit a vertex ahead of its first store to a built-in output. That is
    // only seen afterwards, and takes a second round. So does finding that a function must be inlined.
    let mut inlining = inlining::Inlining::new(module, entry.arg(1), sites.diagnostics);
    loop {
        let code = Code::new(kind, subgroup_size);
        let mut translator = Translator::new(module, &code, kind, entry, stored_built_ins);
        translator.declarations.sites = sites.clone();
        translator.declarations.subgroup_size = subgroup_size;
        translator.declarations.wide_indices = layout.wide_indices;
        translator.mappings = layout.mappings();
        translator.subroutines.called = inlining.called();
        translator.entry_point(entry, specialisation).map_err(|error| translator.current.blame(error))?;
        let Translator { declarations, outputs, subroutines, .. } = translator;
        let function = code.into_builder().finish();
        let must_inline_more = inlining.insist_on(subroutines.unfit(&function, kind));
        match outputs.late_built_ins() {
            Some(all) => stored_built_ins = all,
            None if must_inline_more => {}
            None => return Ok((function, declarations)),
        }
    }
}

impl<'m> Translator<'m> {
    fn new(
        module: &'m Module,
        b: &'m Code,
        kind: StageKind,
        entry: Inst<'m>,
        stored_built_ins: Slots,
    ) -> Self {
        Translator {
            module,
            b,
            declarations: Declarations {
                kind,
                workgroup_size: [1; 3],
                invocations: 1,
                ..Declarations::default()
            },
            modes: modes::Modes::default(),
            types: types::Types::new(kind == StageKind::Compute && module.survey.has_cooperative_matrices),
            entries: vec![values::Entry::Undefined; module.len()],
            words: Vec::with_capacity(2 * module.len()),
            pointers: Vec::with_capacity(module.len() / 4),
            refusals: Vec::new(),
            resources: Vec::new(),
            mappings: None,
            shared_locals: FxHashMap::default(),
            large_phis: FxHashMap::default(),
            mentions: FxHashMap::default(),
            outputs: interface::Outputs::new(stored_built_ins),
            decisive_stores: Default::default(),
            rays: Default::default(),
            workgroup: workgroup::Placement::default(),
            exits: FxHashMap::default(),
            path: Vec::new(),
            on_path: FxHashSet::default(),
            frames: Vec::new(),
            subroutines: Default::default(),
            termination: None,
            entry_name: entry.string(2).0,
            entry_interface: entry.string(2).1,
            debug_info: debug_info::DebugInfo::new(module),
            current: entry,
            live_queries: 0,
            nesting: 0,
            steps: 0,
        }
    }

    fn entry_point(&mut self, entry: Inst<'m>, specialisation: &[(u32, u64)]) -> Result<()> {
        let function = entry.arg(1);
        self.watch_stage();
        self.read_indexing_mode(function);
        self.start_counting();
        self.declare_globals(specialisation)?;
        self.read_modes(function)?;
        self.declare_interface(entry.string(2).1)?;
        if self.declarations.kind.traces_rays() {
            self.enter_ray_stage(entry.string(2).1)?;
        }
        self.current = entry;
        self.termination = self.module.survey.terminates.then(|| self.b.builder().begin_block());
        self.inline(function, &[])?;
        if self.termination.is_some() {
            self.b.builder().end(&[]);
        }
        if self.declarations.kind == StageKind::Mesh {
            self.finish_mesh()?;
        }
        self.leave_ray_stage()?;
        if self.declarations.kind != StageKind::Geometry {
            self.mark_decisive_outputs()?;
            self.write_outputs(0);
        }
        if self.declarations.sites.diagnostics.lists_variables {
            self.declarations.workgroup_variables = self.workgroup_variables()?;
        }
        self.b.check()
    }
}
