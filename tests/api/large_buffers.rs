//! Buffers over 4 GiB, of which each test touches a few pages.

use vk::{BufferUsageFlags as Usage, DescriptorType as Type};

use crate::harness::*;

const GIB: u64 = 1 << 30;
const SIZE: u64 = 5 * GIB;

struct Large<'g> {
    gpu: &'g Gpu,
    raw: vk::Buffer,
    mapped: *mut u32,
}

impl<'g> Large<'g> {
    fn new(gpu: &'g Gpu) -> Option<Self> {
        let memory = raw!(gpu.instance.get_physical_device_memory_properties(gpu.instance.physical));
        if memory.memory_heaps[0].size < 2 * SIZE {
            skip("the heap is too small");
            return None;
        }
        let info = vk::BufferCreateInfo::default()
            .size(SIZE)
            .usage(Usage::from_raw(0x1ff) | Usage::SHADER_DEVICE_ADDRESS);
        let raw = gpu.own(raw!(gpu.create_buffer(&info, None)), ash::Device::destroy_buffer);
        let memory = gpu.allocate(raw!(gpu.get_buffer_memory_requirements(raw)));
        raw!(gpu.bind_buffer_memory(raw, memory, 0)).unwrap();
        Some(Self {
            gpu,
            raw,
            mapped: raw!(gpu.map_memory(memory, 0, SIZE, Default::default())).unwrap().cast(),
        })
    }

    fn words(&self, offset: u64, count: usize) -> *mut [u32] {
        assert!(offset + 4 * count as u64 <= SIZE);
        std::ptr::slice_from_raw_parts_mut(self.mapped.wrapping_add(offset as usize / 4), count)
    }

    fn read(&self, offset: u64, count: usize) -> Vec<u32> {
        // SAFETY: the words are mapped, and no work is running.
        unsafe { (*self.words(offset, count)).to_vec() }
    }

    fn write(&self, offset: u64, words: &[u32]) {
        // SAFETY: as in `read`.
        unsafe { (*self.words(offset, words.len())).copy_from_slice(words) }
    }

    fn storage(&self, range: u64) -> Binding {
        Binding::new(
            Type::STORAGE_BUFFER,
            Descriptor::Buffer(vk::DescriptorBufferInfo { buffer: self.raw, offset: 0, range }),
        )
    }

    /// Runs one workgroup with 64-bit indexing.
    fn dispatch(&self, source: impl Source, bindings: &[Binding], constants: &[u64]) {
        let (gpu, (set, layout)) = (self.gpu, self.gpu.set(bindings));
        let mut flags = vk::PipelineCreateFlags2CreateInfoKHR::default()
            .flags(vk::PIPELINE_CREATE_2_64_BIT_INDEXING_BIT_EXT);
        let info = vk::ComputePipelineCreateInfo::default().stage(gpu.stage(Stage::COMPUTE, source));
        let pipeline =
            gpu.create_compute(info.layout(gpu.pipeline_layout(&[layout])).push_next(&mut flags)).unwrap();
        gpu.run(|cmd| {
            cmd.bind(&Pipeline { set: Some(set), ..pipeline }).push(&pipeline, constants).dispatch([1; 3])
        });
    }
}

/// Elements of twelve bytes straddle each multiple of 2 GiB.
fn index_across_each_boundary() {
    let gpu = Gpu::new();
    let Some(large) = Large::new(&gpu) else { return };
    let address =
        raw!(gpu.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(large.raw)));
    let source = "layout(local_size_x = 64) in;
        layout(binding = 0, scalar) buffer Large { uint header; uvec3 bound[]; };
        layout(buffer_reference, scalar, buffer_reference_align = 4) buffer Far { uint header; uvec3 at[]; };
        layout(push_constant) uniform Constants { Far far; int first; };
        void main() {
            int i = first + int(gl_LocalInvocationIndex);
            bound[i] = bound[i].yzx + uvec3(bound.length(), 0, 0);
            far.at[i + 64] = far.at[i + 64].zxy;
        }";
    let length = ((SIZE - 4) / 12) as u32;
    for boundary in [2 * GIB, 4 * GIB] {
        for before in [20, 84] {
            let first = boundary / 12 - before;
            large.write(4 + 12 * first, &Vec::from_iter(0..3 * 128));
            large.dispatch(source, &[large.storage(SIZE)], &[address, first]);
            let expected = (0..128)
                .map(|n| 3 * n)
                .flat_map(|n| if n < 3 * 64 { [n + 1 + length, n + 2, n] } else { [n + 2, n, n + 1] });
            assert_eq!(large.read(4 + 12 * first, 3 * 128), Vec::from_iter(expected));
        }
    }
    assert_eq!(large.read(0, 512), [0; 512]);
}

#[test]
fn indices_have_64_bits_of_range() {
    index_across_each_boundary();
}

#[test]
fn checked_mode_follows_64_bit_indices() {
    assert!(!in_child(&[("SCORIA_CHECK", "robust")], index_across_each_boundary).stderr.contains("scoria:"));
}

#[test]
fn a_64_bit_index_stays_in_bounds() {
    let gpu = Gpu::new();
    let Some(large) = Large::new(&gpu) else { return };
    let (range, out) = (4 * GIB + 64, gpu.zeros::<u32>(32));
    large.write(range - 32, &[7; 16]);
    large.write(0, &[9; 32]);
    let source = "layout(local_size_x = 16) in;
        layout(binding = 0) buffer Large { uint words[]; };
        layout(binding = 1) buffer Small { uint results[]; };
        layout(push_constant) uniform Constants { int first; };
        void main() {
            int i = int(gl_LocalInvocationIndex);
            results[i] = words[first + i];
            results[16 + i] = words[-1 - i] + results[(1 << 30) + i];
            words[first + i] = 8;
        }";
    large.dispatch(source, &[large.storage(range), out.storage()], &[range / 4 - 8]);
    assert_eq!(out.read::<[u32; 8]>(), [[7; 8], [0; 8], [0; 8], [0; 8]]);
    assert_eq!(large.read(range - 32, 16), [[8; 8], [7; 8]].concat());
}

#[test]
fn other_pipelines_reach_nearly_4_gibibytes() {
    let gpu = Gpu::new();
    let Some(large) = Large::new(&gpu) else { return };
    let range = u64::from(gpu.limits().max_storage_buffer_range);
    large.write(range - 32, &[1, 2, 3, 4, 5, 6, 7, 8, 9]);
    let source = "layout(local_size_x = 8) in;
        layout(binding = 0) buffer Large { uint words[]; };
        void main() {
            uint i = gl_LocalInvocationIndex, end = words.length();
            words[i] = words[end - 8 + i] + 16 * words[end - 1 - i * i % 8] + words[end];
        }";
    gpu.dispatch(source, &[large.storage(range)], [1; 3]);
    assert!(range > 4 * GIB - 256);
    assert_eq!(large.read(0, 8), Vec::from_iter((0..8).map(|i| i + 1 + 16 * (8 - i * i % 8))));
}

#[test]
fn transfers_and_texel_buffers_take_large_offsets() {
    let gpu = Gpu::new();
    let Some(large) = Large::new(&gpu) else { return };
    let (buffer, far, image) = (large.raw, 4 * GIB + 4096, gpu.image(Format::R32_UINT, 2, 2));
    let layout = vk::ImageLayout::GENERAL;
    gpu.run(|cmd| {
        raw!(gpu.cmd_fill_buffer(*cmd, buffer, 4 * GIB - 4, 8, 5));
        raw!(gpu.cmd_update_buffer(*cmd, buffer, 4 * GIB + 4, bytemuck::cast_slice(&[6u32, 7])));
        raw!(gpu.cmd_fill_buffer(*cmd, buffer, SIZE - 8, vk::WHOLE_SIZE, 1));
        cmd.barrier();
        raw!(gpu.cmd_copy_buffer(
            *cmd,
            buffer,
            buffer,
            &[vk::BufferCopy { src_offset: 4 * GIB - 4, dst_offset: far, size: 16 }]
        ));
        cmd.barrier();
        raw!(gpu.cmd_copy_buffer_to_image(
            *cmd,
            buffer,
            image.raw,
            layout,
            &[image.whole_copy().buffer_offset(far)]
        ));
        cmd.barrier();
        // The second row is a gibibyte after the first.
        let apart = image.whole_copy().buffer_offset(3 * GIB + 8192).buffer_row_length(1 << 28);
        raw!(gpu.cmd_copy_image_to_buffer(*cmd, image.raw, layout, buffer, &[apart]));
    });
    assert_eq!(large.read(SIZE - 12, 3), [0, 1, 1]);
    assert_eq!([3, 4].map(|n| large.read(n * GIB + 8192, 2)), [[5, 5], [6, 7]]);
    let info =
        vk::BufferViewCreateInfo::default().buffer(buffer).format(Format::R32_UINT).offset(far).range(16);
    let view = gpu.own(raw!(gpu.create_buffer_view(&info, None)), ash::Device::destroy_buffer_view);
    let source = "layout(binding = 0, r32ui) uniform uimageBuffer texels;
        void main() { imageStore(texels, 0, imageLoad(texels, 3) + 1); }";
    gpu.dispatch(source, &[Binding::new(Type::STORAGE_TEXEL_BUFFER, Descriptor::Texels(view))], [1; 3]);
    assert_eq!(large.read(far, 4), [8, 5, 6, 7]);
}

#[test]
fn vertices_indices_and_draws_lie_past_4_gibibytes() {
    let gpu = Gpu::new();
    let Some(large) = Large::new(&gpu) else { return };
    let corners: [Vertex; 3] =
        [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(|[x, y]| [[x, y, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]]);
    let (vertices, indices, command) = (4 * GIB - 32, 4 * GIB + 4096, 4 * GIB + 8192);
    let first = (vertices / size_of::<Vertex>() as u64) as u32;
    large.write(vertices, bytemuck::cast_slice(&corners));
    large.write(indices, &[first, first + 1, first + 2]);
    large.write(command, &[3, 1, (indices / 4) as u32, 0, 0]);
    let target = gpu.image(RGBA8, 4, 4);
    let pass = gpu.pass(&[target]);
    let pipeline = Pipeline { vertices: Some(large.raw), ..pass.coloured(&corners).build() };
    pass.run(|cmd| {
        raw!(gpu.cmd_bind_index_buffer(*cmd.bind(&pipeline), large.raw, 0, vk::IndexType::UINT32));
        raw!(gpu.cmd_draw_indexed_indirect(*cmd, large.raw, command, 1, 0));
    });
    target.read::<[u8; 4]>().assert_eq(|_, _| [0, 255, 0, 255]);
}

#[test]
fn the_rows_of_a_cooperative_matrix_span_more_than_4_gibibytes() {
    let gpu = Gpu::new();
    let Some(large) = Large::new(&gpu) else { return };
    const STRIDE: u64 = 80 << 20;
    let words =
        |row: u64, factor: u32| Vec::from_iter((0..16).map(|column| factor * (16 * row as u32 + column)));
    (0..16).for_each(|row| large.write(4 * STRIDE * row, &words(row, 1)));
    let source = "#extension GL_KHR_cooperative_matrix : require
        #extension GL_KHR_memory_scope_semantics : require
        #pragma use_vulkan_memory_model
        layout(local_size_x = 8) in;
        layout(binding = 0) buffer Large { uint words[]; };
        layout(push_constant) uniform Constants { uint stride; };
        void main() {
            coopmat<uint, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> matrix;
            coopMatLoad(matrix, words, 0, stride, gl_CooperativeMatrixLayoutRowMajor);
            coopMatStore(matrix + matrix, words, 16, stride, gl_CooperativeMatrixLayoutRowMajor);
        }";
    let source = glsl_for(6, Stage::COMPUTE, source);
    large.dispatch(source, &[large.storage(SIZE)], &[STRIDE]);
    (0..16).for_each(|row| assert_eq!(large.read(4 * STRIDE * row + 64, 16), words(row, 2)));
}

#[test]
fn a_constant_index_may_change_only_the_high_word_of_an_address() {
    let gpu = Gpu::new();
    let Some(large) = Large::new(&gpu) else { return };
    large.write(4 * GIB, &[5, 0, 100]);
    let shader = "layout(local_size_x = 8) in;
        layout(binding = 0) buffer Words { uint words[]; };
        void main() { words[(1 << 30) + 1] = words[1 << 30] + 1; }";
    large.dispatch(shader, &[large.storage(vk::WHOLE_SIZE)], &[0]);
    let shader = "layout(local_size_x = 8) in;
        layout(binding = 0) buffer Words { uint words[]; };
        void main() { atomicAdd(words[(1 << 30) + 2], 1); }";
    large.dispatch(shader, &[large.storage(vk::WHOLE_SIZE)], &[0]);
    assert_eq!([large.read(0, 3), large.read(4 * GIB, 3)], [[0, 0, 0], [5, 6, 108]]);
}
