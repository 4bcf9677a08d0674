//! One entry point, specialised and optimised, ready to be fused into a kernel.

use std::sync::Arc;

use jit::{Builder, Mask};
use os::memory::{Headroom, attempt};
use rustc_hash::FxHashSet;

use crate::diagnose::{Robustness, Sites};
use crate::ir::{Function, Inst, Op};
use crate::passes::{Rewriter, copy_body};
use crate::variants::KeyPlaces;
use crate::vectorise::{self, Invocations, StageIo};
use crate::{
    Declarations, Digest, Engine, Error, Layout, Module, Resources, StageKind, SystemValue, TextureKeys,
    Usage, digest, passes, spirv,
};

/// The most private memory that stays addressable in one invocation, in words.
const MAX_PRIVATE_WORDS: u64 = 1 << 18;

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
}

impl StageSource<'_> {
    /// Leaves out the constants that the module lacks, as programs often give one list to all stages.
    pub(crate) fn digest(&self) -> Digest {
        let StageSource { module, kind, entry, specialisation, layout, robustness } = self;
        let declared: FxHashSet<u32> = module.constant_ids().collect();
        let constants: Vec<_> = specialisation.iter().filter(|(id, _)| declared.contains(id)).collect();
        digest((module, kind, entry, constants, layout, robustness))
    }
}

pub struct Stage {
    pub(crate) function: Function,
    pub(crate) layout: Arc<Layout>,
    pub(crate) key_places: KeyPlaces,
    declarations: Declarations,
    usage: Usage,
    digest: Digest,
}

impl Stage {
    pub fn new(engine: &Engine, source: StageSource) -> Result<Stage, Error> {
        let _room = Headroom::new(BYTES_PER_WORD * source.module.words().len())?;
        attempt(|| Stage::translate(engine, source))?
    }

    fn translate(engine: &Engine, source: StageSource) -> Result<Stage, Error> {
        let _mode = jit::FloatMode::standard();
        let digest = source.digest();
        let StageSource { module, kind, entry, specialisation, layout, robustness } = source;
        let _slice = crate::trace::compiling(|| format!("{kind:?} {entry} from SPIR-V"));
        let sites = Sites::new(engine.monitor().diagnostics(), robustness);
        let (mut function, mut declarations) = spirv::translate(module, kind, entry, specialisation, &sites)?;
        if sites.diagnostics.checks.is_some() {
            function = passes::instrument(&function, &mut declarations);
        }
        let function = match sites.diagnostics.unoptimised {
            true => passes::finish_unoptimised(function, &declarations),
            false => {
                passes::optimise(function, &declarations, &format!("{kind:?} {entry}"), engine.options().dump)
            }
        };
        Ok(Stage { digest, ..Stage::of_function(function, declarations, layout)? })
    }

    pub(crate) fn of_function(
        function: Function,
        declarations: Declarations,
        layout: Arc<Layout>,
    ) -> Result<Stage, Error> {
        check_bindings(&function, &layout)?;
        let private_words: u64 = function.locals.iter().map(|&words| u64::from(words)).sum();
        if private_words > MAX_PRIVATE_WORDS {
            let (bytes, limit) = (4 * private_words, 4 * MAX_PRIVATE_WORDS);
            return Err(Error::Limit(format!("{bytes} bytes of private arrays, where {limit} are allowed")));
        }
        let mut usage = passes::usage(&function);
        declarations.sites.restrict(&mut usage, declarations.kind);
        Ok(Stage {
            key_places: KeyPlaces::of(&function, &layout),
            function,
            layout,
            declarations,
            usage,
            digest: 0,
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
        Ok(Stage {
            digest: digest(self.digest),
            ..Stage::of_function(function, self.declarations, self.layout)?
        })
    }

    pub fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    /// Stands for its source.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    pub fn usage(&self) -> &Usage {
        &self.usage
    }

    /// Whether its code depends on [`Self::texture_keys`].
    pub fn has_texture_keys(&self) -> bool {
        !self.key_places.is_empty()
    }

    /// The formats and samplers that are bound now.
    ///
    /// # Safety
    /// The tables of `resources` must be readable.
    #[inline]
    pub unsafe fn texture_keys(&self, resources: &Resources) -> TextureKeys {
        // SAFETY: the caller's promise.
        unsafe { self.key_places.read(resources) }
    }

    /// Writes the stage's code at the builder's position, and returns the lanes that are live after it:
    /// those of `invocations.live` that were not discarded.
    ///
    /// Barriers cost nothing here, since all lanes run in step: a patch must fit in one set of invocations.
    pub fn emit<'a>(
        &self,
        b: &'a Builder,
        invocations: &Invocations<'a, '_>,
        io: &mut dyn StageIo<'a>,
    ) -> Mask<'a> {
        vectorise::emit_stage(b, self, invocations, io)
    }
}

/// The shader IR.
impl std::fmt::Display for Stage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.function.fmt(formatter)
    }
}

fn check_bindings(function: &Function, layout: &Layout) -> Result<(), Error> {
    let mut missing = None;
    function.for_each_inst(&function.body, &mut |inst| {
        let bindings = match inst.op {
            Op::Buffer(binding) => [Some(binding), None],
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
