//! One entry point, and the ways to run it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use runtime::{Host, Origin, ReportKind};
use shader::diagnose::with_pauses;
use shader::{Dispatch, StepRange};

use crate::batch::{Batch, Inputs, Outputs, Packing};
use crate::code::Code;
use crate::error::{invalid, require};
use crate::source::Source;
use crate::tables::Tables;
use crate::{
    Bindings, EntryPoint, Error, ErrorKind, Form, Module, Number, Options, Result, Selector, Stage,
    WorkgroupMemory,
};

/// A vertex, fragment or compute shader, specialised and ready to run. Runtimes share nothing but their
/// module, so any number can run at once on different threads.
pub struct Runtime {
    host: Host,
    source: Source,
    code: Code,
    /// The form of a compute shader that runs part of one workgroup, and pauses at barriers.
    steppable: Option<Code>,
    inputs: Inputs,
    outputs: Option<Outputs>,
    printed: Vec<String>,
}

impl Runtime {
    /// Compiles the entry point with this name.
    pub fn new(module: &Module, entry_point: &str, options: &Options) -> Result<Runtime> {
        Runtime::with_code(options.host()?, Source::new(module, entry_point, options)?, None)
    }

    pub(crate) fn with_code(host: Host, source: Source, stored: Option<Code>) -> Result<Runtime> {
        let code = stored.map_or_else(|| Code::new(&host.compiler, source.translate(&host.compiler)?), Ok)?;
        let inputs = Inputs::new(&source.entry);
        Ok(Runtime { host, source, code, steppable: None, inputs, outputs: None, printed: Vec::new() })
    }

    /// Its interface, with the constants that were chosen.
    pub fn entry_point(&self) -> &EntryPoint {
        &self.source.entry
    }

    /// Whether its machine code came from a [`CodeImage`](crate::CodeImage), and was not compiled again.
    pub fn is_precompiled(&self) -> bool {
        self.code.is_stored()
    }

    /// The shader in a form for people to read. The text may change with any release.
    pub fn listing(&self, form: Form) -> Result<String> {
        let Runtime { host, source, .. } = self;
        Code::new(&host.compiler, source.translate(&host.compiler)?)?.listing(
            &host.compiler,
            &source.entry,
            form,
        )
    }

    /// The lines that `debugPrintfEXT` printed in the last run, in the order of the invocations.
    pub fn printed(&self) -> &[String] {
        &self.printed
    }

    fn require_stage(&self, stages: &[Stage], action: &str) -> Result<()> {
        let EntryPoint { name, stage, .. } = &self.source.entry;
        require!(stages.contains(stage), "{name:?} is a {stage} shader, which cannot {action}");
        Ok(())
    }

    /// Collects what the shader had to say. It must follow every run, so that the next one starts afresh.
    fn finish(&mut self, tables: Tables) -> Result<()> {
        let (monitor, mut failure, mut lines) = (&self.host.monitor, None, Vec::new());
        // SAFETY: only this runtime runs work on its host, and that has ended.
        unsafe { self.host.routines.trim() };
        self.printed.clear();
        for report in monitor.take_reports(Origin::default()).map_err(Error::of_compiler)? {
            let kind = match report.kind {
                ReportKind::Print | ReportKind::Notice => {
                    self.printed.push(report.text);
                    continue;
                }
                ReportKind::Fault => ErrorKind::Fault,
                ReportKind::Timeout => ErrorKind::Timeout,
            };
            failure = Some(kind);
            lines.push(report.text);
        }
        monitor.forget_findings();
        tables.finish()?;
        failure.map_or(Ok(()), |kind| Err(kind.because(lines.join("\n"))))
    }
}

/// Vertex and fragment shaders.
impl Runtime {
    /// Gives an input its value until it is set again: the numbers for one invocation, which then all have,
    /// or those for each in turn. A matrix goes column by column.
    ///
    /// Built-ins have defaults. Vertices count from zero, and fragments face the front and lie side by side
    /// from the top left pixel on.
    pub fn set_input<'s, T: Number>(&mut self, input: impl Into<Selector<'s>>, values: &[T]) -> Result<()> {
        self.inputs.set(&self.source.entry, input.into(), values)
    }

    /// Says how much a fragment input grows to the next pixel across and down, for [`Self::run`]. The shader
    /// sees differences between rounded sums, as in a real quad. Other inputs have derivatives of zero, except
    /// `FragCoord`.
    pub fn set_derivatives<'s>(
        &mut self,
        input: impl Into<Selector<'s>>,
        dx: &[f32],
        dy: &[f32],
    ) -> Result<()> {
        self.require_stage(&[Stage::Fragment], "take derivatives")?;
        self.inputs.set_derivatives(&self.source.entry, input.into(), [dx, dy])
    }

    /// Runs so many independent invocations.
    ///
    /// ```
    /// # use scoria_shader::{Bindings, Module, Options, Runtime};
    /// # let module = Module::new(&std::fs::read("examples/tone.frag.spv")?)?;
    /// let mut shader = Runtime::new(&module, "main", &Options::new())?;
    /// shader.set_input("radiance", [[1.0f32; 3], [-1.0; 3]].as_flattened())?;
    /// shader.run(2, &mut Bindings::new().push_constants(&[3.0f32]))?;
    /// assert_eq!(shader.output::<f32>(0)?[..4], [0.75, 0.75, 0.75, 1.0]);
    /// assert_eq!(shader.discarded()?, [false, true]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run(&mut self, invocations: usize, bindings: &mut Bindings) -> Result<()> {
        self.require_stage(&[Stage::Vertex, Stage::Fragment], "run as a batch: dispatch it")?;
        let packing = if self.code.shape.needs_quads { Packing::Helped } else { Packing::Lone };
        self.run_batch(invocations, packing, bindings)
    }

    /// Runs four fragments for each quad: top left, top right, bottom left and bottom right. Derivatives are
    /// the differences between them.
    pub fn run_quads(&mut self, quads: usize, bindings: &mut Bindings) -> Result<()> {
        self.require_stage(&[Stage::Fragment], "run in quads")?;
        self.run_batch(quads.saturating_mul(4), Packing::Quads, bindings)
    }

    /// The numbers of an output for each invocation of the last run in turn. What was not written is zero.
    pub fn output<'s, T: Number>(&self, output: impl Into<Selector<'s>>) -> Result<Vec<T>> {
        self.outputs()?.get(&self.source.entry, output.into())
    }

    /// Whether each invocation of the last run was discarded. Its outputs then mean nothing.
    pub fn discarded(&self) -> Result<Vec<bool>> {
        Ok(self.outputs()?.discarded())
    }

    fn outputs(&self) -> Result<&Outputs> {
        self.outputs.as_ref().ok_or_else(|| invalid("there are no outputs until a run has succeeded"))
    }

    fn run_batch(&mut self, count: usize, packing: Packing, bindings: &mut Bindings) -> Result<()> {
        self.outputs = None;
        let Runtime { host, source: Source { entry, .. }, code, inputs, .. } = self;
        let batch = Batch::new(entry, inputs, count, packing)?;
        let tables = Tables::new(entry, &code.shape.written, bindings, &[])?;
        let kernel = code.batch_kernel(host, entry, &tables)?;
        // SAFETY: the kernel is this vertex or fragment shader's, and the tables were checked against it.
        let outputs = unsafe { batch.run(host, &kernel, &tables.resources(host)) };
        self.finish(tables)?;
        self.outputs = Some(outputs);
        Ok(())
    }
}

/// Compute shaders.
impl Runtime {
    /// Runs so many workgroups on the runtime's threads, and waits for them.
    ///
    /// ```
    /// # use scoria_shader::{Bindings, Module, Options, Runtime};
    /// # let module = Module::new(&std::fs::read("examples/scan.comp.spv")?)?;
    /// let mut scan = Runtime::new(&module, "main", &Options::new())?;
    /// let mut numbers = [1.0f32; 64];
    /// scan.dispatch([2, 1, 1], &mut Bindings::new().buffer_mut((0, 0), &mut numbers))?;
    /// assert_eq!(numbers[30..34], [31.0, 32.0, 1.0, 2.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn dispatch(&mut self, workgroups: [u32; 3], bindings: &mut Bindings) -> Result<()> {
        self.require_stage(&[Stage::Compute], "be dispatched")?;
        let Runtime { host, source: Source { entry, .. }, code, .. } = self;
        let (tables, launch) = (Tables::new(entry, &code.shape.written, bindings, &[])?, code.shape.launch);
        let kernel = code.compute_kernel(host, &tables)?;
        let dispatch = Dispatch { resources: tables.resources(host), base: [0; 3], count: workgroups };
        // SAFETY: the kernel and the launch are this shader's, and the tables were checked against it.
        unsafe { launch.run(host, &kernel, &dispatch) };
        self.finish(tables)
    }

    /// Runs only the invocation with this `GlobalInvocationId`, of a dispatch of so many workgroups. All other
    /// built-ins follow from those two. It passes barriers alone.
    pub fn invoke(&mut self, id: [u32; 3], workgroups: [u32; 3], bindings: &mut Bindings) -> Result<()> {
        self.require_stage(&[Stage::Compute], "be invoked by id")?;
        let size = self.source.entry.workgroup_size;
        let first = local_index(&self.source.entry, [0, 1, 2].map(|axis| id[axis] % size[axis]));
        let workgroup = [0, 1, 2].map(|axis| id[axis] / size[axis]);
        self.run_range(workgroup, StepRange { workgroups, first, count: 1 }, bindings, &mut |_| {})
    }

    /// Runs one workgroup of such a dispatch on this thread, and calls `look` at each barrier and at the end.
    /// The watchdog times each step on its own.
    ///
    /// ```
    /// # use scoria_shader::{Bindings, Module, Options, Runtime};
    /// # let module = Module::new(&std::fs::read("examples/scan.comp.spv")?)?;
    /// let mut scan = Runtime::new(&module, "main", &Options::new())?;
    /// let (mut numbers, mut last) = ([1.0f32; 32], Vec::new());
    /// let mut bindings = Bindings::new().buffer_mut((0, 0), &mut numbers);
    /// scan.step([0; 3], [1; 3], &mut bindings, |memory| last.push(memory.read::<f32>("sums").unwrap()[31]))?;
    /// last.dedup();
    /// assert_eq!(last, [1.0, 2.0, 4.0, 8.0, 16.0, 32.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn step(
        &mut self,
        workgroup: [u32; 3],
        workgroups: [u32; 3],
        bindings: &mut Bindings,
        mut look: impl FnMut(&WorkgroupMemory),
    ) -> Result<()> {
        self.require_stage(&[Stage::Compute], "be stepped")?;
        let count = self.source.entry.workgroup_size.iter().product();
        self.run_range(workgroup, StepRange { workgroups, first: 0, count }, bindings, &mut look)
    }

    fn run_range(
        &mut self,
        workgroup: [u32; 3],
        range: StepRange,
        bindings: &mut Bindings,
        look: &mut dyn FnMut(&WorkgroupMemory),
    ) -> Result<()> {
        let (Runtime { host, source, steppable, .. }, all) = (&mut *self, range.workgroups);
        let exists = (0..3).all(|axis| workgroup[axis] < all[axis]);
        require!(exists, "a dispatch of {all:?} workgroups has no workgroup {workgroup:?}");
        let code = match steppable {
            Some(code) => code,
            None => {
                let stage = source.translate(&host.compiler)?.steppable().map_err(Error::of_compiler)?;
                steppable.insert(Code::new(&host.compiler, stage)?)
            }
        };
        let tables = Tables::new(&source.entry, &code.shape.written, bindings, bytemuck::bytes_of(&range))?;
        let (launch, declared) = (code.shape.launch, code.stage().declarations());
        let (size, variables) =
            (declared.workgroup_memory_bytes as usize, declared.workgroup_variables.clone());
        let kernel = code.compute_kernel(host, &tables)?;
        let dispatch = Dispatch { resources: tables.resources(host), base: workgroup, count: [1; 3] };

        let mut outcome = Ok(());
        let mut pause = |start: *const u8| {
            // SAFETY: this is the workgroup's memory, which no invocation touches during a pause.
            let contents = unsafe { std::slice::from_raw_parts(start, size) };
            if outcome.is_ok() {
                let memory = WorkgroupMemory { contents, variables: &variables };
                outcome = catch_unwind(AssertUnwindSafe(|| look(&memory)));
            }
        };
        // SAFETY: as in `dispatch`, and the range follows the push constants.
        with_pauses(&mut pause, || unsafe { launch.run(host, &kernel, &dispatch) });
        let result = self.finish(tables);
        outcome.unwrap_or_else(|payload| resume_unwind(payload));
        result
    }
}

/// The place of an invocation in the order in which its workgroup fills subgroups.
fn local_index(entry: &EntryPoint, [x, y, z]: [u32; 3]) -> u32 {
    let [width, height, _] = entry.workgroup_size;
    if entry.execution_modes.iter().any(|mode| mode.starts_with("DerivativeGroupQuads")) {
        return 4 * ((z * (height / 2) + y / 2) * (width / 2) + x / 2) + y % 2 * 2 + x % 2;
    }
    (z * height + y) * width + x
}
