//! One entry point, and the ways to run it.

use std::ffi::{CString, c_char, c_void};

use scoria_shader::{Bindings, Number, Runtime, Selector, WorkgroupMemory};

use crate::bindings::{ScoriaBindings, borrow};
use crate::boundary::{
    Outcome, ScoriaResult, ScoriaType, c_string, create, deliver, given, guard, items, text, with_type,
};
use crate::module::ScoriaModule;
use crate::options::{ScoriaOptions, or_default};

/// A vertex, fragment or compute shader, specialised and ready to run.
pub struct ScoriaRuntime {
    inner: Runtime,
    printed: CString,
}

impl From<Runtime> for ScoriaRuntime {
    fn from(inner: Runtime) -> ScoriaRuntime {
        ScoriaRuntime { inner, printed: CString::default() }
    }
}

/// Which input or output is meant: by `name`, or else by `built_in`, or else by `location` and `component`.
#[repr(C)]
pub struct ScoriaSelector {
    pub name: *const c_char,
    /// As SPIR-V spells it: "FragCoord".
    pub built_in: *const c_char,
    pub location: u32,
    pub component: u32,
}

impl ScoriaSelector {
    /// # Safety
    /// The header's contract.
    unsafe fn read(&self) -> Outcome<Selector<'_>> {
        // SAFETY: the caller's promise.
        unsafe {
            match (self.name.is_null(), self.built_in.is_null()) {
                (false, _) => text("name", self.name).map(Selector::Name),
                (_, false) => text("built_in", self.built_in).map(Selector::BuiltIn),
                _ => Ok(Selector::Location(self.location, self.component)),
            }
        }
    }
}

/// A number for each axis of a dispatch.
#[repr(C)]
pub struct ScoriaAxes {
    pub x: u32,
    pub y: u32,
    pub z: u32,
}

impl From<ScoriaAxes> for [u32; 3] {
    fn from(ScoriaAxes { x, y, z }: ScoriaAxes) -> [u32; 3] {
        [x, y, z]
    }
}

/// The `shared` variables of a workgroup that waits at a barrier.
pub struct ScoriaWorkgroup<'a>(&'a WorkgroupMemory<'a>);

/// # Safety
/// The rules of [`ScoriaBindings`] must hold.
unsafe fn run_with(
    runtime: Option<&mut ScoriaRuntime>,
    bindings: Option<&ScoriaBindings>,
    run: impl FnOnce(&mut Runtime, &mut Bindings) -> scoria_shader::Result<()>,
) -> ScoriaResult {
    guard(|| {
        let ScoriaRuntime { inner, printed } = given("runtime", runtime)?;
        // SAFETY: the caller's promise.
        let result = run(inner, &mut unsafe { borrow(bindings) });
        *printed = c_string(&inner.printed().iter().flat_map(|line| [line, "\n"]).collect::<String>());
        Ok(result?)
    })
}

/// Compiles the entry point with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_runtime_create(
    module: Option<&ScoriaModule>,
    entry_point: *const c_char,
    options: Option<&ScoriaOptions>,
    runtime: Option<&mut *mut ScoriaRuntime>,
) -> ScoriaResult {
    create(runtime, || {
        // SAFETY: the header's contract.
        let name = unsafe { text("entry_point", entry_point) }?;
        Ok(Runtime::new(&given("module", module)?.inner, name, &or_default(options))?.into())
    })
}

/// Gives an input its value until it is set again: `count` numbers, for one invocation, which then all have,
/// or for each in turn. Built-ins have defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_runtime_set_input(
    runtime: Option<&mut ScoriaRuntime>,
    input: ScoriaSelector,
    r#type: ScoriaType,
    values: *const c_void,
    count: usize,
) -> ScoriaResult {
    unsafe fn set<T: Number>(
        runtime: &mut Runtime,
        input: Selector,
        values: *const c_void,
        count: usize,
    ) -> Outcome {
        // SAFETY: the caller's promise.
        Ok(runtime.set_input(input, unsafe { items::<T>("values", values.cast(), count) }?)?)
    }
    // SAFETY: the header's contract.
    guard(|| unsafe {
        let (runtime, input) = (&mut given("runtime", runtime)?.inner, input.read()?);
        with_type!(r#type, set(runtime, input, values, count))
    })
}

/// Says how much a fragment input grows to the next pixel across and down, with `count` numbers each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_runtime_set_derivatives(
    runtime: Option<&mut ScoriaRuntime>,
    input: ScoriaSelector,
    dx: *const f32,
    dy: *const f32,
    count: usize,
) -> ScoriaResult {
    guard(|| {
        // SAFETY: the header's contract.
        let (input, dx, dy) = unsafe { (input.read()?, items("dx", dx, count)?, items("dy", dy, count)?) };
        Ok(given("runtime", runtime)?.inner.set_derivatives(input, dx, dy)?)
    })
}

/// Runs so many independent vertex or fragment invocations.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_runtime_run(
    runtime: Option<&mut ScoriaRuntime>,
    invocations: usize,
    bindings: Option<&ScoriaBindings>,
) -> ScoriaResult {
    // SAFETY: the header's contract.
    unsafe { run_with(runtime, bindings, |runtime, bindings| runtime.run(invocations, bindings)) }
}

/// Runs four fragments for each quad: top left, top right, bottom left and bottom right.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_runtime_run_quads(
    runtime: Option<&mut ScoriaRuntime>,
    quads: usize,
    bindings: Option<&ScoriaBindings>,
) -> ScoriaResult {
    // SAFETY: the header's contract.
    unsafe { run_with(runtime, bindings, |runtime, bindings| runtime.run_quads(quads, bindings)) }
}

/// Copies out all `count` numbers of an output, for each invocation of the last run in turn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_runtime_get_output(
    runtime: Option<&ScoriaRuntime>,
    output: ScoriaSelector,
    r#type: ScoriaType,
    values: *mut c_void,
    count: usize,
) -> ScoriaResult {
    unsafe fn get<T: Number>(
        runtime: &Runtime,
        output: Selector,
        values: *mut c_void,
        count: usize,
    ) -> Outcome {
        // SAFETY: the caller's promise.
        unsafe { deliver(&runtime.output::<T>(output)?, values.cast(), count) }
    }
    // SAFETY: the header's contract.
    guard(|| unsafe {
        let (runtime, output) = (&given("runtime", runtime)?.inner, output.read()?);
        with_type!(r#type, get(runtime, output, values, count))
    })
}

/// Says of all `count` invocations of the last run whether they were discarded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_runtime_get_discarded(
    runtime: Option<&ScoriaRuntime>,
    discarded: *mut bool,
    count: usize,
) -> ScoriaResult {
    // SAFETY: the header's contract.
    guard(|| unsafe { deliver(&given("runtime", runtime)?.inner.discarded()?, discarded, count) })
}

/// Runs so many workgroups on the runtime's threads, and waits for them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_runtime_dispatch(
    runtime: Option<&mut ScoriaRuntime>,
    workgroups: ScoriaAxes,
    bindings: Option<&ScoriaBindings>,
) -> ScoriaResult {
    // SAFETY: the header's contract.
    unsafe { run_with(runtime, bindings, |runtime, bindings| runtime.dispatch(workgroups.into(), bindings)) }
}

/// Runs only the invocation with this `GlobalInvocationId`, of a dispatch of so many workgroups.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_runtime_invoke(
    runtime: Option<&mut ScoriaRuntime>,
    id: ScoriaAxes,
    workgroups: ScoriaAxes,
    bindings: Option<&ScoriaBindings>,
) -> ScoriaResult {
    // SAFETY: the header's contract.
    unsafe {
        run_with(runtime, bindings, |runtime, bindings| {
            runtime.invoke(id.into(), workgroups.into(), bindings)
        })
    }
}

/// Runs one workgroup of such a dispatch on this thread, and calls `look`, unless it is null, at each barrier
/// and at the end. That must not use this runtime.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_runtime_step(
    runtime: Option<&mut ScoriaRuntime>,
    workgroup: ScoriaAxes,
    workgroups: ScoriaAxes,
    bindings: Option<&ScoriaBindings>,
    look: Option<extern "C" fn(context: *mut c_void, workgroup: &ScoriaWorkgroup)>,
    context: *mut c_void,
) -> ScoriaResult {
    let look = |memory: &WorkgroupMemory| look.map_or((), |look| look(context, &ScoriaWorkgroup(memory)));
    let step = |runtime: &mut Runtime, bindings: &mut Bindings| {
        runtime.step(workgroup.into(), workgroups.into(), bindings, look)
    };
    // SAFETY: the header's contract.
    unsafe { run_with(runtime, bindings, step) }
}

/// Copies out all `size` bytes of a `shared` variable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_workgroup_get_variable(
    workgroup: Option<&ScoriaWorkgroup>,
    name: *const c_char,
    contents: *mut c_void,
    size: usize,
) -> ScoriaResult {
    // SAFETY: the header's contract.
    guard(|| unsafe {
        deliver(given("workgroup", workgroup)?.0.bytes(text("name", name)?)?, contents.cast(), size)
    })
}

/// The lines that `debugPrintfEXT` printed in the last run. They last until the next. Null gives null.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_runtime_printed(runtime: Option<&ScoriaRuntime>) -> *const c_char {
    runtime.map_or(std::ptr::null(), |runtime| runtime.printed.as_ptr())
}

/// Whether its machine code came from an image, and was not compiled again.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_runtime_is_precompiled(runtime: Option<&ScoriaRuntime>) -> bool {
    runtime.is_some_and(|runtime| runtime.inner.is_precompiled())
}

/// Frees a runtime, and ends its threads.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_runtime_destroy(runtime: Option<Box<ScoriaRuntime>>) {
    drop(runtime);
}
