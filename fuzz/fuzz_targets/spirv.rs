//! Compiles any bytes as a SPIR-V module, for each stage. A panic, a crash or a hang is a finding.

#![no_main]

use std::sync::{Arc, LazyLock};

use shader::{
    Binding, BindingLayout, ComputeProgram, Engine, Layout, Module, Options, Stage, StageKind, StageSource,
};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    Engine::new(Options { backend: jit::Backend::best(), threads: 1, dump: Default::default() })
});

/// Has the bindings that most modules use.
static LAYOUT: LazyLock<Arc<Layout>> = LazyLock::new(|| {
    let stride = size_of::<shader::TextureDescriptor>() as u32;
    let place = |(set, binding)| {
        let layout =
            BindingLayout { table: set, offset: 4 * stride * binding, stride, count: 4, inline_block: false };
        (Binding { set, binding }, layout)
    };
    let bindings = (0..64).map(|index| (index / 16, index % 16)).map(place).collect();
    Arc::new(Layout { bindings, push_constant_bytes: shader::PUSH_CONSTANT_BYTES as u32 })
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    use StageKind::*;
    let Ok(module) = Module::parse(&bytemuck::pod_collect_to_vec(bytes)) else { return };
    for kind in [Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment, Compute] {
        let source = StageSource {
            module: &module,
            kind,
            entry: "main",
            specialisation: &[],
            layout: LAYOUT.clone(),
            robustness: Default::default(),
        };
        if let (Ok(stage), Compute) = (Stage::new(&ENGINE, source), kind)
            && let Ok(program) = ComputeProgram::new(&ENGINE, stage)
        {
            _ = ENGINE.compile("compute", &ComputeProgram::PARAMETERS, None, |b| program.build(b, None));
        }
    }
});
