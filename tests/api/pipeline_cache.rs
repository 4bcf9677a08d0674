//! Pipeline caches hold machine code.

use std::path::Path;
use std::{env, fs};

use crate::blending::noise;
use crate::harness::*;

fn use_cache(gpu: &mut Gpu, data: &[u8]) {
    let info = vk::PipelineCacheCreateInfo::default().initial_data(data);
    gpu.cache = gpu.own(raw!(gpu.create_pipeline_cache(&info, None)), ash::Device::destroy_pipeline_cache);
}

fn saved(gpu: &Gpu) -> Vec<u8> {
    raw!(gpu.get_pipeline_cache_data(gpu.cache)).unwrap()
}

const SCALE: &str = "layout(constant_id = 0) const uint factor = 3;
    layout(binding = 0) buffer Data { uint value; };
    void main() { value *= factor; }";

/// Runs a compute shader, and one textured pipeline with two formats, which takes two variants.
pub fn work(gpu: &Gpu) {
    let data = gpu.buffer(&[5u32]);
    gpu.dispatch(SCALE, &[data.storage()], [1; 3]);
    assert_eq!(data.read::<u32>(), [15]);

    let (texels, resolved) = (noise(8, 8, 4), gpu.image(RGBA8, 8, 8));
    let pass = gpu.pass(&[gpu.multisampled(RGBA8, 8, 8, 4)]).resolve(resolved, vk::ResolveModeFlags::AVERAGE);
    let texture = |format| gpu.image(format, 8, 8).write(&texels.values).view().texture();
    let pipeline =
        pass.graphics(FULL_SCREEN, crate::blending::COPY_TEXTURE).bindings(&[texture(RGBA8)]).build();
    pass.draw(&pipeline, 3);
    resolved.read().assert_eq(|x, y| texels[(x, y)]);
    gpu.update(pipeline.set.unwrap(), 0, 0, &texture(Format::B8G8R8A8_UNORM));
    pass.draw(&pipeline, 3);
    resolved.read().assert_eq(|x, y| [2, 1, 0, 3].map(|channel| texels[(x, y)][channel]));
}

/// Does the work in a process of its own, with a cache that starts from a file and is saved to it. Gives the
/// number of kernels that were compiled.
fn compilations(file: &Path, backend: &str) -> usize {
    compilations_with(file, ("SCORIA_BACKEND", backend))
}

fn compilations_with(file: &Path, setting: (&str, &str)) -> usize {
    let variables = [("CACHE_FILE", file.to_str().unwrap()), ("SCORIA_DUMP", "lanes"), setting];
    let child = in_child(&variables, || {
        let (mut gpu, file) = (Gpu::new(), env::var_os("CACHE_FILE").unwrap());
        use_cache(&mut gpu, &fs::read(&file).unwrap_or_default());
        work(&gpu);
        fs::write(file, saved(&gpu)).unwrap();
    });
    child.stderr.matches(": lane IR").count()
}

#[test]
fn a_second_process_compiles_nothing() {
    for backend in ["", "cranelift", "interpreter", "interpreter512"] {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert!(compilations(file.path(), backend) >= 4);
        assert_eq!(compilations(file.path(), backend), 0, "on `{backend}`");
    }
}

#[test]
fn code_from_another_build_or_back_end_is_ignored_and_so_is_damaged_code() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let all = compilations(file.path(), "");
    let whole = fs::read(&file).unwrap();
    let after = |change: fn(&mut Vec<u8>), backend| {
        let mut data = whole.clone();
        change(&mut data);
        fs::write(&file, data).unwrap();
        compilations(file.path(), backend)
    };
    assert_eq!(after(|data| data[20] ^= 1, ""), all, "with another UUID");
    assert_eq!(after(|_| {}, "interpreter"), all);
    assert_eq!(compilations(file.path(), "interpreter512"), all, "with wider vectors");
    assert_eq!(after(|data| data.truncate(20), ""), all);
    assert_eq!(after(|data| data[32..].fill(0xff), ""), all);
    assert_eq!(after(|data| _ = data.pop(), ""), 1);
    assert_eq!(after(|data| *data.iter_mut().nth_back(200).unwrap() ^= 4, ""), 1);
}

#[test]
fn pipelines_share_a_stage_unless_its_own_constants_differ() {
    let child = in_child(&[("SCORIA_DUMP", "shader")], || {
        let (gpu, entries) = (Gpu::new(), [vk::SpecializationMapEntry::default().size(4)]);
        let image = gpu.image(Format::R32_UINT, 2, 2);
        let pass = gpu.pass(&[image]);
        let shader = "layout(constant_id = 0) const uint value = 0;
            layout(location = 0) out uint word; void main() { word = value; }";
        for value in [3u32, 4, 3] {
            let bytes = value.to_ne_bytes();
            let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&bytes);
            let mut graphics = pass.graphics(FULL_SCREEN, shader);
            graphics.stages.iter_mut().for_each(|stage| stage.p_specialization_info = &constants);
            pass.draw(&graphics.build(), 3);
            image.read().assert_eq(|_, _| value);
        }
    });
    let translations = |stage| child.stderr.matches(&format!("{stage} main: shader IR")).count();
    assert_eq!(["Vertex", "Fragment"].map(translations), [1, 2]);
}

/// Scales a number by `factor`, and says whether the cache had the code.
fn hits(gpu: &Gpu, stage: vk::PipelineShaderStageCreateInfo, factor: u32) -> ash::prelude::VkResult<bool> {
    let (entries, bytes) = ([vk::SpecializationMapEntry::default().size(4)], factor.to_ne_bytes());
    let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&bytes);
    let data = gpu.buffer(&[5u32]);
    let (set, set_layout) = gpu.set(&[data.storage()]);
    let mut feedback = vk::PipelineCreationFeedback::default();
    let mut chained =
        vk::PipelineCreationFeedbackCreateInfo::default().pipeline_creation_feedback(&mut feedback);
    let mut info = vk::ComputePipelineCreateInfo::default().stage(stage.specialization_info(&constants));
    if stage.module == vk::ShaderModule::null() {
        info.flags = vk::PipelineCreateFlags::FAIL_ON_PIPELINE_COMPILE_REQUIRED;
    }
    let pipeline =
        gpu.create_compute(info.layout(gpu.pipeline_layout(&[set_layout])).push_next(&mut chained))?;
    gpu.run(|cmd| cmd.bind(&Pipeline { set: Some(set), ..pipeline }).dispatch([1; 3]));
    assert_eq!(data.read::<u32>(), [5 * factor]);
    Ok(feedback.flags.contains(vk::PipelineCreationFeedbackFlags::APPLICATION_PIPELINE_CACHE_HIT))
}

#[test]
fn merged_caches_keep_specialisations_apart() {
    let mut gpu = Gpu::new();
    let stage = gpu.stage(Stage::COMPUTE, SCALE);
    let sources = [2, 7].map(|factor| {
        use_cache(&mut gpu, &[]);
        assert_eq!(hits(&gpu, stage, factor), Ok(false));
        gpu.cache
    });
    use_cache(&mut gpu, &[]);
    raw!(gpu.merge_pipeline_caches(gpu.cache, &sources)).unwrap();
    assert_eq!([2, 7, 9].map(|factor| hits(&gpu, stage, factor).unwrap()), [true, true, false]);
}

#[test]
fn data_that_does_not_fit_ends_with_a_whole_kernel() {
    let mut gpu = Gpu::new();
    use_cache(&mut gpu, &[]);
    let stage = gpu.stage(Stage::COMPUTE, SCALE);
    [2, 7].into_iter().for_each(|factor| _ = hits(&gpu, stage, factor).unwrap());
    let mut data = saved(&gpu);
    let mut size = data.len() - 1;
    let get = gpu.fp_v1_0().get_pipeline_cache_data;
    assert_eq!(
        raw!(get(gpu.handle(), gpu.cache, &mut size, data.as_mut_ptr().cast())),
        vk::Result::INCOMPLETE
    );
    use_cache(&mut gpu, &data[..size]);
    assert_eq!(saved(&gpu).len(), size);
    assert_ne!(hits(&gpu, stage, 2), hits(&gpu, stage, 7));
}

#[test]
fn an_identifier_stands_for_a_module_that_the_cache_has_seen() {
    let mut gpu = Gpu::new();
    use_cache(&mut gpu, &[]);
    let stage = gpu.stage(Stage::COMPUTE, SCALE);
    let mut name = vk::ShaderModuleIdentifierEXT::default();
    let extension = gpu.extension(ash::ext::shader_module_identifier::Device::new);
    raw!((extension.fp().get_shader_module_identifier_ext)(gpu.handle(), stage.module, &mut name));
    let mut named = vk::PipelineShaderStageModuleIdentifierCreateInfoEXT::default()
        .identifier(name.identifier_as_slice());
    let by_name = stage.module(vk::ShaderModule::null()).push_next(&mut named);
    assert_eq!(hits(&gpu, by_name, 2), Err(vk::Result::PIPELINE_COMPILE_REQUIRED));
    hits(&gpu, stage, 2).unwrap();
    let data = saved(&gpu);
    use_cache(&mut gpu, &data);
    assert_eq!(hits(&gpu, by_name, 2), Ok(true));
}

#[test]
fn the_size_that_was_told_still_does_after_a_draw_has_made_more_code() {
    let mut gpu = Gpu::new();
    use_cache(&mut gpu, &[]);
    let pass = gpu.pass(&[gpu.image(RGBA8, 8, 8)]);
    let fragment = "layout(location = 0) out vec4 colour; void main() { colour = gl_FragCoord / 9; }";
    let pipeline = pass.graphics(FULL_SCREEN, fragment).build();
    let (get, mut size) = (gpu.fp_v1_0().get_pipeline_cache_data, 0);
    assert_eq!(raw!(get(gpu.handle(), gpu.cache, &mut size, std::ptr::null_mut())), vk::Result::SUCCESS);
    pass.draw(&pipeline, 3);
    let mut data = vec![0u8; size];
    assert_eq!(raw!(get(gpu.handle(), gpu.cache, &mut size, data.as_mut_ptr().cast())), vk::Result::SUCCESS);
    assert!(saved(&gpu).len() > data.len());
}

#[test]
fn code_that_was_checked_without_poison_does_not_serve_with_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let compiled = |checks| compilations_with(file.path(), ("SCORIA_CHECK", checks));
    let all = compiled("1");
    assert_eq!([compiled("1"), compiled("poison").min(all)], [0, all]);
}
