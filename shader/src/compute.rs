//! Compute programs, and their dispatch on the workers.

use std::mem::offset_of;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jit::{Builder, LANES, Type};
use os::memory::OutOfMemory;
use rustc_hash::FxHashMap;

use crate::ir::{Function, Node};
use crate::vectorise::{self, Workgroup, WorkgroupMemory};
use crate::{Engine, Error, Kernel, MAX_TEXTURE_VARIANTS, Resources, Shelf, Stage, TextureKeys, passes};

pub const MAX_WORKGROUP_INVOCATIONS: u32 = 1024;
pub const MAX_WORKGROUP_MEMORY_BYTES: u32 = 64 << 10;

/// Work of about this many operations on one invocation is not worth waking a thread for.
const INLINE_COST: u64 = 400_000;
/// Each worker takes about this many runs of workgroups, which evens out their loads.
const RUNS_PER_WORKER: u64 = 32;

pub struct Dispatch {
    pub resources: Resources,
    pub base: [u32; 3],
    pub count: [u32; 3],
}

pub struct ComputeProgram {
    stage: Stage,
    /// The stage's function, split into phases.
    function: Function,
    width: usize,
    has_loops: bool,
    memory: WorkgroupMemory,
    /// The kernel without keys serves any.
    variants: Mutex<FxHashMap<Option<TextureKeys>, Arc<Kernel>>>,
    shelf: Shelf,
}

/// All that starting a program's kernel takes. The library stores it with the code, as 64-bit numbers.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Launch {
    scratch_bytes: u64,
    /// Of one workgroup.
    cost: u64,
}

/// What a kernel is told of its dispatch.
#[repr(C)]
struct Arguments {
    resources: Resources,
    count: [u32; 3],
}

#[repr(C, align(64))]
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct CacheLine([u8; 64]);

/// Workgroup memory and private arrays, for each worker.
pub(crate) struct Scratch(Box<[Mutex<Vec<CacheLine>>]>);

impl Scratch {
    /// More than this is freed after its dispatch.
    const KEPT_BYTES: usize = 4 << 20;

    pub(crate) fn new(threads: usize) -> Scratch {
        Scratch(std::iter::repeat_with(Mutex::default).take(threads).collect())
    }

    fn lock(&self, worker: usize) -> MutexGuard<'_, Vec<CacheLine>> {
        self.0[worker].lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self, worker: usize, bytes: usize) -> Result<MutexGuard<'_, Vec<CacheLine>>, OutOfMemory> {
        let (mut lines, count) = (self.lock(worker), bytes.div_ceil(size_of::<CacheLine>()));
        if lines.len() < count {
            *lines = Vec::new();
            *lines = os::memory::grow(|| bytemuck::allocation::try_zeroed_vec(count))?;
        }
        Ok(lines)
    }

    fn release(&self) {
        (0..self.0.len()).for_each(|worker| *self.lock(worker) = Vec::new());
    }
}

impl ComputeProgram {
    pub const PARAMETERS: [Type; 6] = [Type::I64, Type::I64, Type::I32, Type::I32, Type::I32, Type::I32];

    /// Code is made when a dispatch first needs it.
    pub fn new(engine: &Engine, stage: Stage) -> Result<ComputeProgram, Error> {
        let widest = stage.usage().width;
        ComputeProgram::with_width(engine, stage, widest)
    }

    /// Runs as many subgroups at a time, up to `widest`, as divide the workgroup evenly.
    pub(crate) fn with_width(engine: &Engine, stage: Stage, widest: usize) -> Result<ComputeProgram, Error> {
        let declared = stage.declarations();
        let (size, bytes) = (declared.workgroup_size, declared.workgroup_memory_bytes);
        let invocations = declared.workgroup_invocations();
        if !(1..=MAX_WORKGROUP_INVOCATIONS).contains(&invocations) {
            let limit = MAX_WORKGROUP_INVOCATIONS;
            return Err(Error::Limit(format!(
                "a workgroup of {size:?}, where 1 to {limit} invocations are allowed"
            )));
        }

        let subgroups = (invocations as usize).div_ceil(LANES);
        let width =
            [4, 2].into_iter().find(|&width| width <= widest && subgroups.is_multiple_of(width)).unwrap_or(1);
        let batches = subgroups / width;
        let split = batches > 1 && stage.usage().has_barriers;
        let (function, bytes) = os::memory::attempt(|| {
            passes::into_phases(&stage.function, split, bytes, engine.options().dump)
        })?;
        let memory = WorkgroupMemory::new(&stage, &function, bytes, width, if split { batches } else { 1 });
        let mut has_loops = false;
        stage.function.body.walk(&mut |node| has_loops |= matches!(node, Node::Loop(_)));
        Ok(ComputeProgram {
            has_loops,
            stage,
            function,
            width,
            memory,
            variants: Mutex::default(),
            shelf: Shelf::default(),
        })
    }

    /// Looks for its code on the shelf, and leaves there what it compiles.
    pub fn with_shelf(self, shelf: Shelf) -> ComputeProgram {
        ComputeProgram { shelf, ..self }
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// Runs the workgroups and waits for them.
    ///
    /// # Safety
    /// The resources must match the stage's layout, and all memory that they name must be valid.
    pub unsafe fn dispatch(&self, engine: &Engine, dispatch: &Dispatch) -> Result<(), Error> {
        if !dispatch.count.contains(&0) {
            // SAFETY: the caller vouches for the tables.
            let kernel = self.kernel(engine, unsafe { self.stage.texture_keys(&dispatch.resources) })?;
            // SAFETY: the kernel is this program's, for the keys that are bound.
            unsafe { self.launch().run(engine, &kernel, dispatch) };
        }
        Ok(())
    }

    pub fn launch(&self) -> Launch {
        let invocations = self.stage.declarations().workgroup_invocations();
        let cost = u64::from(invocations).max(LANES as u64) * u64::from(self.stage.usage().cost.max(1));
        // A loop may run for any time, so even two such workgroups are worth sharing out.
        let cost = if self.has_loops { cost.max(INLINE_COST) } else { cost };
        Launch { scratch_bytes: self.memory.bytes() as u64, cost }
    }

    fn kernel(&self, engine: &Engine, keys: TextureKeys) -> Result<Arc<Kernel>, Error> {
        let mut variants = self.variants.lock().unwrap_or_else(PoisonError::into_inner);
        let mut keys = Some(keys);
        if variants.len() >= MAX_TEXTURE_VARIANTS && !variants.contains_key(&keys) {
            keys = None;
        }
        if let Some(kernel) = variants.get(&keys) {
            return Ok(kernel.clone());
        }
        let kernel = Arc::new(self.compile(engine, keys.as_ref())?);
        variants.insert(keys, kernel.clone());
        Ok(kernel)
    }

    fn compile(&self, engine: &Engine, keys: Option<&TextureKeys>) -> Result<Kernel, Error> {
        self.shelf.compile(engine, ("compute", keys), &Self::PARAMETERS, None, |b| self.build(b, keys))
    }

    /// The code that serves any textures.
    pub fn listing(&self, engine: &Engine) -> Result<crate::Listing, Error> {
        engine.listing(|engine| self.compile(engine, None))
    }

    /// Writes `kernel(arguments, scratch, first x, end x, y, z)`, which runs part of a row of workgroups.
    pub fn build(&self, b: &Builder, keys: Option<&TextureKeys>) {
        let arguments = b.argument(0).as_ptr().readonly();
        let count =
            std::array::from_fn(|axis| (arguments + offset_of!(Arguments, count) + 4 * axis).load_i32());
        b.for_range(b.argument(2), b.argument(3), 1, |x, _| {
            let workgroup = Workgroup {
                size: self.stage.declarations().workgroup_size,
                id: [x, b.argument(4), b.argument(5)],
                count,
                run: [b.argument(2), b.argument(3)],
                memory: self.memory,
                scratch: b.argument(1).as_ptr(),
            };
            let invocations = vectorise::Invocations {
                width: self.width,
                active: b.mask(true),
                live: b.mask(true),
                resources: arguments + offset_of!(Arguments, resources),
                keys,
            };
            vectorise::emit_workgroup(b, &self.stage, &self.function, &invocations, workgroup);
        });
    }
}

impl Launch {
    /// Runs the workgroups and waits for them.
    ///
    /// # Safety
    /// As for [`ComputeProgram::dispatch`], with a kernel that the program of this launch built.
    #[inline]
    pub unsafe fn run(&self, engine: &Engine, kernel: &Kernel, dispatch: &Dispatch) {
        let Dispatch { resources, base, count } = *dispatch;
        let [columns, rows, layers] = count.map(u64::from);
        let total = (columns * rows).saturating_mul(layers);
        let arguments = Arguments { resources, count };
        let run_length = self.run_length(total, engine.pool().threads());
        let scratch_bytes = self.scratch_bytes as usize;
        let take_scratch = |worker| {
            engine.scratch.take(worker, scratch_bytes).map_err(|cause| engine.monitor().fail(cause.into()))
        };
        engine.pool().for_each_with(total.div_ceil(run_length) as usize, take_scratch, |scratch, run| {
            let Ok(scratch) = scratch else { return };
            let (mut next, end) =
                (run as u64 * run_length, total.min((run as u64 + 1).saturating_mul(run_length)));
            while next < end && !engine.monitor().is_stopped() {
                let (column, row) = (next % columns, next / columns);
                let length = (columns - column).min(end - next);
                let place = [column, row % rows, row / rows];
                let [x, y, z] = std::array::from_fn(|axis| u64::from(base[axis]) + place[axis]);
                let (arguments, scratch) = (&raw const arguments as u64, scratch.as_mut_ptr() as u64);
                // SAFETY: these are the arguments that `build` reads, the scratch memory is as large
                // as it assumes and belongs to this thread, and the caller vouches for the resources.
                unsafe { kernel.call(&[arguments, scratch, x, x + length, y, z]) };
                next += length;
            }
        });
        if scratch_bytes > Scratch::KEPT_BYTES {
            engine.scratch.release();
        }
    }

    /// How many consecutive workgroups a worker takes at once.
    fn run_length(&self, total: u64, threads: usize) -> u64 {
        total.div_ceil(threads as u64 * RUNS_PER_WORKER).max(INLINE_COST / self.cost).max(1)
    }
}
