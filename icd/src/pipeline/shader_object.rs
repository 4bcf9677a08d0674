//! `VK_EXT_shader_object`. A shader is a stage, and those that are bound together become a pipeline of the driver's
//! own, all of whose state is dynamic. So execution knows only pipelines.
//!
//! Machine code is made at the first draw, when all stages are known. Shaders that were not created linked
//! therefore get the same code as those that were.

use std::sync::{Arc, Mutex, Weak};

use rustc_hash::FxHashMap;
use shader::{BinaryError, Module, PortableSource, Stage, StageSource};
use smallvec::SmallVec;
use vk::{Handle as _, ShaderStageFlags as Stages};

use super::graphics::shader_pipeline;
use super::module::{check_words, required_subgroup_size, specialisation, stage_kind, subgroup_size};
use super::{Pipeline, compute_pipeline};
use crate::descriptor::{LayoutSize, mappings, pipeline_layout};
use crate::device::Device;
use crate::handle::{Object, Owned, lock};
use crate::prelude::*;

pub struct Shader {
    source: PortableSource,
    code: Code,
}

enum Code {
    Graphics { stage: Arc<Stage>, layout_size: LayoutSize, links: Links },
    Compute(Owned<Pipeline>),
}

object!(Shader, vk::ShaderEXT, destroy_shader_ext);

/// Creation stops at the first failure, which is how the application finds it.
pub fn create_shaders_ext(
    device: &Device,
    infos: &[Valid<vk::ShaderCreateInfoEXT>],
    allocator: Allocator,
    out: &mut [vk::ShaderEXT],
) -> Result {
    out.fill(vk::ShaderEXT::null());
    for (info, out) in infos.iter().zip(out) {
        *out = allocator.create(Shader::new(device, info)?)?;
        // SAFETY: the handle is new, so nothing else uses its object.
        unsafe {
            let handle = *Valid::new(&*out);
            handle.get().change(|shader| {
                if let Code::Compute(pipeline) = &mut shader.code {
                    pipeline.get_mut().shaders.push(handle);
                }
            });
        }
    }
    Ok(())
}

fn source(info: &Valid<vk::ShaderCreateInfoEXT>) -> Result<PortableSource> {
    if info.code_type == vk::ShaderCodeTypeEXT::BINARY {
        let incompatible = |reason| Error::refusal(vk::Result::INCOMPATIBLE_SHADER_BINARY_EXT, reason);
        return PortableSource::from_bytes(info.code()).map_err(|error| match error {
            BinaryError::OtherFormat => incompatible("a shader binary is not in this driver's format"),
            BinaryError::Damaged => incompatible("a shader binary is damaged"),
            BinaryError::OutOfMemory => os::memory::OutOfMemory.into(),
        });
    }
    check_words(info.p_code.cast(), info.code_size)?;
    let mut words = Vec::new();
    os::memory::reserve(&mut words, info.code_size / 4)?;
    words.extend(info.code().as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)));
    Ok(PortableSource {
        entry: info.name().unwrap_or_default().to_string_lossy().into(),
        specialisation: info.specialization_info().map(specialisation).unwrap_or_default(),
        required_subgroup_size: required_subgroup_size(info),
        mappings: info
            .flags
            .contains(vk::SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT)
            .then(|| mappings(info))
            .transpose()?,
        wide_indices: info.flags.contains(vk::SHADER_CREATE_64_BIT_INDEXING_BIT_EXT),
        words,
    })
}

impl Shader {
    fn new(device: &Device, info: &Valid<vk::ShaderCreateInfoEXT>) -> Result<Self> {
        let (kind, mut source) = (stage_kind(info.stage)?, source(info)?);
        let mut layout = match &source.mappings {
            Some(mappings) => Arc::new(shader::Layout::of_heaps(mappings.clone())),
            None => pipeline_layout(info.set_layouts(), info.push_constant_ranges())?.for_shaders,
        };
        Arc::make_mut(&mut layout).wide_indices = source.wide_indices;
        let (compiler, entry) = (&device.host.compiler, &*source.entry);
        let mut essential = None;
        let mut narrow = |stage: &Stage| {
            essential = source.mappings.as_ref().map(|all| stage.declarations().essential_mappings(all));
        };
        let mut compile = || -> Result<Code> {
            let module = &Module::parse(&source.words)?;
            super::module::note_use(module)?;
            let stage = StageSource {
                module,
                kind,
                entry,
                specialisation: &source.specialisation,
                layout: layout.clone(),
                robustness: device.robustness,
                subgroup_size: subgroup_size(source.required_subgroup_size)?,
            };
            if info.stage == Stages::COMPUTE {
                let stage = Stage::new(compiler, stage)?;
                narrow(&stage);
                return Owned::new(compute_pipeline(device, None, stage, &layout)?).map(Code::Compute);
            }
            let stage = device.stages.get(compiler, stage)?;
            narrow(&stage);
            Ok(Code::Graphics { stage, layout_size: LayoutSize::of(&layout), links: Links::default() })
        };
        let code = compile().map_err(|error| error.about(format_args!("{kind:?} shader {entry:?}")))?;
        // A binary must not change with the mappings that the shader has no use for.
        source.mappings = essential;
        Ok(Self { source, code })
    }

    /// What a dispatch runs, if this is a compute shader.
    pub fn compute_pipeline(&self) -> Option<Ref<Pipeline>> {
        match &self.code {
            Code::Compute(pipeline) => Some(pipeline.get()),
            Code::Graphics { .. } => None,
        }
    }
}

/// Part of a binary is of no use, so nothing is written where room is short.
pub fn get_shader_binary_data_ext(shader: &Shader, out: Enumeration<u8, usize>) -> Result {
    let binary = shader.source.to_bytes()?;
    if out.capacity().is_some_and(|room| room < binary.len()) {
        out.fill([])?;
        return Err(vk::Result::INCOMPLETE.into());
    }
    Ok(out.fill(binary)?)
}

/// The graphics stages have the low bits of `VkShaderStageFlags`, up to the mesh stage's.
const SLOTS: usize = slot(Stages::MESH_EXT) + 1;

const fn slot(stage: Stages) -> usize {
    stage.as_raw().trailing_zeros() as usize
}

/// The graphics shaders that are bound.
#[derive(Clone, Copy, Default)]
pub struct ShaderSet([Option<Ref<Shader>>; SLOTS]);

impl ShaderSet {
    pub fn bind(&mut self, stage: Stages, shader: Option<Ref<Shader>>) -> Result {
        let place = self.0.get_mut(slot(stage));
        *place.ok_or_else(|| invalid!("no shader object can be bound to the stage {stage:?}"))? = shader;
        Ok(())
    }

    /// Without those that are left over from the other way of making primitives.
    fn in_use(mut self) -> Self {
        let unused: &[Stages] = match self.0[slot(Stages::MESH_EXT)] {
            Some(_) => &[Stages::TESSELLATION_CONTROL, Stages::TESSELLATION_EVALUATION, Stages::GEOMETRY],
            None => &[Stages::TASK_EXT],
        };
        unused.iter().for_each(|&stage| self.0[slot(stage)] = None);
        self
    }

    /// The pipeline of these shaders, which lives until one of them is destroyed.
    pub fn pipeline(&self) -> Result<Ref<Pipeline>> {
        let Self(shaders) = self.in_use();
        // SAFETY: a shader is bound by its handle.
        let handles = shaders.map(|shader| shader.map(|shader| unsafe { shader.handle() }));
        let key = handles.map(|handle| handle.map_or(0, |handle| handle.as_raw()));
        let members = shaders.iter().flatten().filter_map(|shader| match &shader.code {
            Code::Graphics { stage, layout_size, links } => Some((stage, *layout_size, &links.0)),
            Code::Compute(_) => None,
        });
        let (.., first) = members.clone().next().ok_or_else(|| invalid!("a draw has no shaders bound"))?;
        // Every thread that wants this set asks the same shader, and takes further locks in the order of stages.
        let mut known = lock(first);
        if let Some(link) = known.get(&key) {
            return Ok(link.pipeline.get());
        }
        let mut pipeline = shader_pipeline(members.clone().map(|(stage, size, _)| (stage.clone(), size)))?;
        pipeline.shaders.extend(handles.into_iter().flatten());
        let tables = members.clone().map(|(.., table)| Arc::downgrade(table)).collect();
        let link = Arc::new(Link { pipeline: Owned::new(pipeline)?, tables });
        for (.., table) in members.skip(1) {
            enter(&mut lock(table), key, &link)?;
        }
        enter(&mut known, key, &link)?;
        Ok(link.pipeline.get())
    }
}

/// The handles of a set of shaders.
type Key = [u64; SLOTS];
type Table = FxHashMap<Key, Arc<Link>>;

/// A pipeline, which is in the table of each of its shaders.
struct Link {
    pipeline: Owned<Pipeline>,
    tables: SmallVec<[Weak<Mutex<Table>>; 2]>,
}

fn enter(table: &mut Table, key: Key, link: &Arc<Link>) -> Result {
    os::memory::grow(|| table.try_reserve(1))?;
    table.insert(key, link.clone());
    Ok(())
}

/// The pipelines that a shader is part of. They end with it, so that no key outlives a handle that it holds.
#[derive(Default)]
struct Links(Arc<Mutex<Table>>);

impl Drop for Links {
    fn drop(&mut self) {
        let links = std::mem::take(&mut *lock(&self.0));
        for (key, link) in links {
            link.tables.iter().filter_map(Weak::upgrade).for_each(|table| _ = lock(&table).remove(&key));
        }
    }
}
