//! Makes stages from SPIR-V.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use os::memory::{Headroom, attempt};
use runtime::{Compiler, Digest, Options, Owner, digest, trace};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Function, Inst, MAX_PRIVATE_WORDS, Op};
use crate::passes::{Rewriter, copy_body};
use crate::sites::{Robustness, Sites};
use crate::texture_keys::KeyPlaces;
use crate::{
    Declarations, DescriptorSource, Error, Layout, MeshRows, Module, Stage, StageKind, SubgroupSize,
    SystemValue, passes, spirv,
};

/// The most memory that the tables of types, constants and variables take for each word of a module.
const BYTES_PER_WORD: usize = 64;

pub struct StageSource<'a> {
    pub module: &'a Module,
    pub kind: StageKind,
    pub entry: &'a str,
    /// Each constant's id, and its bytes as a little-endian number.
    pub specialisation: &'a [(u32, u64)],
    pub layout: Arc<Layout>,
    pub robustness: Robustness,
    pub subgroup_size: SubgroupSize,
}

impl StageSource<'_> {
    /// Leaves out the constants that the module lacks, as programs often give one list to all stages.
    fn digest(&self) -> Digest {
        let StageSource { module, kind, entry, specialisation, layout, robustness, subgroup_size } = self;
        let declared: FxHashSet<u32> = module.constant_ids().collect();
        let constants: Vec<_> = specialisation.iter().filter(|(id, _)| declared.contains(id)).collect();
        digest((module, kind, entry, constants, layout, robustness, subgroup_size))
    }
}

impl Stage {
    pub fn new(compiler: &Compiler, source: StageSource) -> Result<Stage, Error> {
        let (_room, digest) = (Headroom::new(BYTES_PER_WORD * source.module.words().len())?, source.digest());
        attempt(|| {
            let _mode = jit::FloatMode::standard();
            let translate = || Stage::translate(compiler.options, &source);
            let (function, declarations) = compiler.intermediate(("stage", digest), translate)?;
            let mut stage = Stage::of_function(function, declarations, source.layout, digest)?;
            let native_parts = compiler.options.backend.native_parts();
            if native_parts > 1 {
                stage.usage.width = passes::width(&stage.function, native_parts);
                stage.usage.pairs_subgroups = true;
            }
            Ok(stage)
        })?
    }

    fn translate(options: Options, source: &StageSource) -> Result<(Function, Declarations), Error> {
        let Options { dump, diagnostics, .. } = options;
        let StageSource { module, kind, entry, specialisation, robustness, subgroup_size, .. } = *source;
        let _slice = trace::compiling(|| format!("{kind:?} {entry} [{}] from SPIR-V", module.id()));
        let mut sites = Sites::new(diagnostics, robustness);
        sites.module = module.id();
        sites.vets_descriptors = source.layout.source != DescriptorSource::Sets;
        let (mut function, mut declarations) =
            spirv::translate(module, kind, entry, specialisation, &source.layout, &sites, subgroup_size)?;
        if sites.checks().undefined {
            function = passes::track_definedness(&function, &mut declarations);
        }
        if diagnostics.checks.is_some() {
            function = passes::instrument(&function, &mut declarations);
        }
        let function = match diagnostics.unoptimised {
            true => passes::finish_unoptimised(function, &declarations),
            false => passes::optimise(function, &declarations, &format!("{kind:?} {entry}"), dump),
        };
        Ok((function, declarations))
    }

    /// The digest must stand for all the rest, since code is found by it.
    pub(crate) fn of_function(
        function: Function,
        declarations: Declarations,
        layout: Arc<Layout>,
        digest: Digest,
    ) -> Result<Stage, Error> {
        check_bindings(&function, &layout)?;
        let private_words: u64 = function.locals.iter().map(|&words| u64::from(words)).sum();
        if private_words > MAX_PRIVATE_WORDS {
            let (bytes, limit) = (4 * private_words, 4 * MAX_PRIVATE_WORDS);
            return Err(Error::Limit(format!("{bytes} bytes of private arrays, where {limit} are allowed")));
        }
        let mut usage = passes::usage(&function);
        if declarations.kind == StageKind::Mesh {
            usage.outputs = MeshRows::new(&declarations).outputs();
        }
        declarations.sites.restrict(&mut usage, declarations.kind);
        Ok(Stage {
            owner: Arc::new(Owner { module: declarations.sites.module, name: Default::default() }),
            key_places: KeyPlaces::of(&function, &layout),
            footprint: Default::default(),
            function,
            layout,
            declarations,
            usage,
            digest,
        })
    }

    /// The same stage, with `ViewIndex` as the index of the one device.
    pub fn with_device_index_as_view(self) -> Result<Stage, Error> {
        let mut rewriter = Rewriter::new(&self.function);
        let mut rewrite = |rewriter: &mut Rewriter, inst: &Inst| match inst.op {
            Op::System(SystemValue::ViewIndex) => {
                let zero = rewriter.new.constant(0);
                rewriter.define(inst.results.get(0), zero);
            }
            _ => rewriter.copy(inst),
        };
        copy_body(&mut rewriter, &self.function.body, &mut rewrite);
        let function = rewriter.finish();
        Stage::of_function(function, self.declarations, self.layout, digest(self.digest))
    }
}

fn check_bindings(function: &Function, layout: &Layout) -> Result<(), Error> {
    let mut missing = None;
    function.for_each_inst(&function.body, &mut |inst| {
        let bindings = match inst.op {
            Op::Buffer(binding) | Op::BufferSize(binding) => [Some(binding), None],
            Op::Image { image, sampler, .. } => [Some(image), sampler],
            _ => return,
        };
        missing =
            missing.or(bindings.into_iter().flatten().find(|named| !layout.bindings.contains_key(named)));
    });
    missing.map_or(Ok(()), |named| {
        let (set, binding) = (named.set, named.binding);
        Err(Error::Invalid(format!("it uses set {set}, binding {binding}, which the pipeline layout lacks")))
    })
}

/// Lets the pipelines of one compiler share their stages, and keeps none alive. Programs often pair one vertex
/// shader with hundreds of materials.
#[derive(Default)]
pub struct StageCache(Mutex<FxHashMap<Digest, Weak<Stage>>>);

impl StageCache {
    /// The stage that [`Stage::new`] would make.
    pub fn get(&self, compiler: &Compiler, source: StageSource) -> Result<Arc<Stage>, Error> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let digest = source.digest();
        if let Some(stage) = lock().get(&digest).and_then(Weak::upgrade) {
            return Ok(stage);
        }
        let stage = Arc::new(Stage::new(compiler, source)?);
        let mut stages = lock();
        // The room that is reserved makes sweeps rare enough to cost a constant for each stage.
        if stages.len() == stages.capacity() {
            stages.retain(|_, stage| stage.strong_count() > 0);
            let living = stages.len();
            os::memory::grow(|| stages.try_reserve(living + 1))?;
        }
        stages.insert(digest, Arc::downgrade(&stage));
        Ok(stage)
    }
}
