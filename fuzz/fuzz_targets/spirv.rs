//! Compiles any bytes as a SPIR-V module, for each stage. A panic, a crash or a hang is a finding.

#![no_main]

use std::sync::{Arc, LazyLock};

use runtime::{Host, Options};
use shader::{Binding, BindingLayout, ComputeProgram, Layout, Module, Stage, StageKind, StageSource};

static HOST: LazyLock<Host> =
    LazyLock::new(|| Host::new(Options::new(jit::Backend::best()), &shader::IMPORTS));

/// Has the bindings that most modules use.
static LAYOUT: LazyLock<Arc<Layout>> = LazyLock::new(|| {
    let stride = size_of::<shader::TextureDescriptor>() as u32;
    let place = |(set, binding)| {
        let layout =
            BindingLayout { table: set, offset: 4 * stride * binding, stride, count: 4, inline_block: false };
        (Binding { set, binding }, layout)
    };
    let bindings = (0..64).map(|index| (index / 16, index % 16)).map(place).collect();
    Arc::new(Layout {
        bindings,
        push_constant_bytes: shader::PUSH_CONSTANT_BYTES as u32,
        ..Layout::default()
    })
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    use StageKind::*;
    let Ok(module) = Module::parse(&bytemuck::pod_collect_to_vec(bytes)) else { return };
    for kind in [Vertex, TessellationControl, TessellationEvaluation, Geometry, Task, Mesh, Fragment, Compute]
    {
        let source = StageSource {
            module: &module,
            kind,
            entry: "main",
            specialisation: &[],
            layout: LAYOUT.clone(),
            robustness: Default::default(),
            // The last byte of the generator's number, which nothing else reads.
            subgroup_size: shader::SubgroupSize::new(bytes[11].into()).unwrap_or_default(),
        };
        if let (Ok(stage), Compute) = (Stage::new(&HOST.compiler, source), kind)
            && let Ok(program) = ComputeProgram::new(&HOST.compiler, stage)
        {
            _ = program.kernel(&HOST.compiler, None);
        }
    }
});
