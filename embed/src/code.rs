//! The kernels of one entry point: compiled when a run needs them, or loaded from an image.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use jit::{Builder, Type};
use shader::{Binding, ComputeProgram, Engine, Kernel, Launch, Stage, StageKind, TextureKeys};

use crate::tables::Tables;
use crate::{EntryPoint, Error, Result, batch};

/// A readable form of a shader, from the first step of compiling to the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// What one invocation does, after optimisation.
    ShaderIr,
    /// Vector code for any CPU.
    LaneIr,
    /// The back end's machine code.
    Assembly,
}

pub struct Code {
    /// Stored code has none, and its one kernel serves any textures.
    generator: Option<Generator>,
    kernels: HashMap<Option<TextureKeys>, Kernel>,
    pub shape: Shape,
    /// The bindings that it may write.
    pub written: Vec<Binding>,
}

/// What the caller of a kernel must know of it.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct Shape {
    pub launch: Launch,
    /// Nonzero if each fragment needs its neighbours.
    pub needs_quads: u64,
}

#[expect(clippy::large_enum_variant, reason = "both are large, and a runtime has at most two")]
enum Generator {
    Batch(Stage),
    Compute(ComputeProgram),
}

impl Generator {
    fn parameters(&self) -> &'static [Type] {
        match self {
            Generator::Batch(_) => &batch::PARAMETERS,
            Generator::Compute(_) => &ComputeProgram::PARAMETERS,
        }
    }

    fn build(&self, b: &Builder, entry: &EntryPoint, keys: Option<&TextureKeys>) {
        match self {
            Generator::Batch(stage) => batch::build(b, stage, entry, keys),
            Generator::Compute(program) => program.build(b, keys),
        }
    }

    fn stage(&self) -> &Stage {
        match self {
            Generator::Batch(stage) => stage,
            Generator::Compute(program) => program.stage(),
        }
    }

    fn image(
        &self,
        engine: &Engine,
        entry: &EntryPoint,
        keys: Option<&TextureKeys>,
    ) -> std::result::Result<jit::Image, shader::Error> {
        engine.image(&entry.stage.to_string(), self.parameters(), None, |b| self.build(b, entry, keys))
    }
}

impl Code {
    pub fn new(engine: &Engine, stage: Stage) -> Result<Code> {
        let (written, usage, kind) = (stage.written_bindings(), stage.usage(), stage.declarations().kind);
        let needs_quads = kind == StageKind::Fragment && (usage.needs_quads || usage.interpolates);
        let mut shape = Shape { needs_quads: needs_quads.into(), ..Shape::default() };
        let generator = if kind == StageKind::Compute {
            let program = ComputeProgram::new(engine, stage).map_err(Error::of_compiler)?;
            shape.launch = program.launch();
            Generator::Compute(program)
        } else {
            Generator::Batch(stage)
        };
        Ok(Code { generator: Some(generator), kernels: HashMap::new(), shape, written })
    }

    pub fn is_stored(&self) -> bool {
        self.generator.is_none()
    }

    fn generator(&self) -> &Generator {
        self.generator.as_ref().expect("stored code is never generated again")
    }

    /// Stored code has none.
    pub fn stage(&self) -> &Stage {
        self.generator().stage()
    }

    /// The kernel for the formats and samplers in `tables`.
    pub fn kernel(&mut self, engine: &Engine, entry: &EntryPoint, tables: &Tables) -> Result<&Kernel> {
        let stage = self.generator.as_ref().map(Generator::stage);
        let has_room = self.kernels.len() < shader::MAX_TEXTURE_VARIANTS;
        let keys = stage.and_then(|stage| tables.texture_keys(engine, stage));
        let keys = if has_room || self.kernels.contains_key(&keys) { keys } else { None };
        if !self.kernels.contains_key(&keys) {
            let image = self.generator().image(engine, entry, keys.as_ref());
            let kernel = image.and_then(|image| engine.load(&entry.name, &image));
            self.kernels.insert(keys.clone(), kernel.map_err(Error::of_compiler)?);
        }
        Ok(&self.kernels[&keys])
    }

    pub fn listing(&self, engine: &Engine, entry: &EntryPoint, form: Form) -> Result<String> {
        let compile =
            |engine: &Engine| engine.load(&entry.name, &self.generator().image(engine, entry, None)?);
        let listing = || engine.listing(compile).map_err(Error::of_compiler);
        Ok(match form {
            Form::ShaderIr => self.stage().to_string(),
            Form::LaneIr => listing()?.lanes,
            Form::Assembly => listing()?.assembly,
        })
    }

    /// The shape, the count of written bindings, their sets and numbers, and the kernel that serves any textures.
    pub fn to_bytes(&self, engine: &Engine, entry: &EntryPoint) -> Result<Vec<u8>> {
        let image = self.generator().image(engine, entry, None).map_err(Error::of_compiler)?;
        let written = self.written.iter().flat_map(|named| [named.set, named.binding]);
        let written: Vec<u32> = [self.written.len() as u32].into_iter().chain(written).collect();
        Ok([bytemuck::bytes_of(&self.shape), bytemuck::cast_slice(&written), &image.to_bytes()].concat())
    }

    /// # Safety
    /// [`Self::to_bytes`] of this very code generator must have written them, for the same kind of engine.
    pub unsafe fn from_bytes(engine: &Engine, name: &str, mut bytes: &[u8]) -> Option<Code> {
        let shape = bytemuck::pod_read_unaligned(bytes.split_off(..size_of::<Shape>())?);
        let mut number = || bytes.split_off(..4).map(bytemuck::pod_read_unaligned::<u32>);
        let written = (0..number()?)
            .map(|_| Some(Binding { set: number()?, binding: number()? }))
            .collect::<Option<_>>()?;
        let image = jit::Image::from_bytes(bytes, &shader::standalone::imports()).ok()?;
        let kernels = HashMap::from([(None, engine.load(name, &image).ok()?)]);
        Some(Code { generator: None, kernels, shape, written })
    }
}
