//! The limits of Vulkan 1.0, and the constants that other modules enforce.

use generated::vk;
use rasterizer::{
    MAX_COLOR_ATTACHMENTS, MAX_FRAMEBUFFER_SIZE, MAX_POINT_SIZE, MAX_VERTEX_INPUTS, MAX_VIEWPORTS,
};
use sampling::{FILTER_PRECISION_BITS, MAX_ANISOTROPY, MAX_LOD_BIAS, MAX_TEXEL_BUFFER_ELEMENTS};
pub use shader::MAX_BUFFER_RANGE;

pub const MAX_SAMPLERS: u32 = 1 << 20;
pub const MAX_IMAGE_SIZE: u32 = 16384;
pub const MAX_VOLUME_SIZE: u32 = 4096;
pub const MAX_LAYERS: u32 = 2048;
pub const MAX_BUFFER_SIZE: u64 = 1 << 38;
/// Of each type, and in one set.
pub const MAX_DESCRIPTORS: u32 = 1 << 20;
/// Of descriptors in the application's memory.
pub const DESCRIPTOR_ALIGNMENT: u64 = 4;
pub const MAX_INLINE_BLOCK_SIZE: u32 = 1 << 20;
pub const MAX_INLINE_BLOCKS: u32 = 64;
/// Of generated commands: the members of an execution set, the sequences of a command and the tokens of a sequence.
pub const MAX_EXECUTION_SET_SIZE: u32 = 1 << 16;
pub const MAX_SEQUENCES: u32 = 1 << 20;
pub const MAX_TOKENS: u32 = 128;
/// A cache line. Resources and mappings start on one.
pub const MEMORY_ALIGNMENT: u64 = 64;
/// The second is for sparse resources.
pub const MEMORY_TYPES: usize = 2;
/// Of a descriptor's offset into a buffer.
pub const OFFSET_ALIGNMENT: u64 = shader::UNIFORM_BUFFER_ALIGNMENT as u64;
pub const SAMPLE_COUNTS: vk::SampleCountFlags = vk::SampleCountFlags::from_raw(1 | 2 | 4 | 8);
const STAGE_COMPONENTS: u32 = 128;

pub const LIMITS: vk::PhysicalDeviceLimits = vk::PhysicalDeviceLimits {
    max_image_dimension1_d: MAX_IMAGE_SIZE,
    max_image_dimension2_d: MAX_IMAGE_SIZE,
    max_image_dimension3_d: MAX_VOLUME_SIZE,
    max_image_dimension_cube: MAX_IMAGE_SIZE,
    max_image_array_layers: MAX_LAYERS,
    max_texel_buffer_elements: MAX_TEXEL_BUFFER_ELEMENTS,
    max_uniform_buffer_range: 1 << 16,
    max_storage_buffer_range: MAX_BUFFER_RANGE,
    max_push_constants_size: shader::PUSH_CONSTANT_BYTES as u32,
    max_memory_allocation_count: u32::MAX,
    max_sampler_allocation_count: MAX_SAMPLERS,
    buffer_image_granularity: 1,
    sparse_address_space_size: texel::MAX_PAGED_IMAGE_BYTES,
    max_bound_descriptor_sets: shader::MAX_SETS as u32,
    max_per_stage_descriptor_samplers: MAX_DESCRIPTORS,
    max_per_stage_descriptor_uniform_buffers: MAX_DESCRIPTORS,
    max_per_stage_descriptor_storage_buffers: MAX_DESCRIPTORS,
    max_per_stage_descriptor_sampled_images: MAX_DESCRIPTORS,
    max_per_stage_descriptor_storage_images: MAX_DESCRIPTORS,
    max_per_stage_descriptor_input_attachments: MAX_DESCRIPTORS,
    max_per_stage_resources: MAX_DESCRIPTORS,
    max_descriptor_set_samplers: MAX_DESCRIPTORS,
    max_descriptor_set_uniform_buffers: MAX_DESCRIPTORS,
    max_descriptor_set_uniform_buffers_dynamic: MAX_DESCRIPTORS,
    max_descriptor_set_storage_buffers: MAX_DESCRIPTORS,
    max_descriptor_set_storage_buffers_dynamic: MAX_DESCRIPTORS,
    max_descriptor_set_sampled_images: MAX_DESCRIPTORS,
    max_descriptor_set_storage_images: MAX_DESCRIPTORS,
    max_descriptor_set_input_attachments: MAX_DESCRIPTORS,
    max_vertex_input_attributes: MAX_VERTEX_INPUTS as u32,
    max_vertex_input_bindings: MAX_VERTEX_INPUTS as u32,
    max_vertex_input_attribute_offset: 2047,
    max_vertex_input_binding_stride: 2048,
    max_tessellation_generation_level: rasterizer::MAX_TESSELLATION_LEVEL,
    max_tessellation_patch_size: rasterizer::MAX_PATCH_SIZE,
    max_tessellation_control_total_output_components: 4096,
    max_geometry_shader_invocations: rasterizer::MAX_GEOMETRY_INVOCATIONS,
    max_geometry_output_vertices: rasterizer::MAX_GEOMETRY_VERTICES,
    max_geometry_total_output_components: 1024,
    max_vertex_output_components: STAGE_COMPONENTS,
    max_tessellation_control_per_vertex_input_components: STAGE_COMPONENTS,
    max_tessellation_control_per_vertex_output_components: STAGE_COMPONENTS,
    max_tessellation_control_per_patch_output_components: STAGE_COMPONENTS,
    max_tessellation_evaluation_input_components: STAGE_COMPONENTS,
    max_tessellation_evaluation_output_components: STAGE_COMPONENTS,
    max_geometry_input_components: STAGE_COMPONENTS,
    max_geometry_output_components: STAGE_COMPONENTS,
    max_fragment_input_components: STAGE_COMPONENTS,
    max_fragment_output_attachments: MAX_COLOR_ATTACHMENTS as u32,
    max_fragment_dual_src_attachments: 1,
    max_fragment_combined_output_resources: MAX_DESCRIPTORS,
    max_compute_shared_memory_size: shader::MAX_WORKGROUP_MEMORY_BYTES,
    max_compute_work_group_count: [65535; 3],
    max_compute_work_group_invocations: shader::MAX_WORKGROUP_INVOCATIONS,
    max_compute_work_group_size: [shader::MAX_WORKGROUP_INVOCATIONS; 3],
    sub_pixel_precision_bits: rasterizer::SUBPIXEL_BITS,
    sub_texel_precision_bits: FILTER_PRECISION_BITS,
    mipmap_precision_bits: FILTER_PRECISION_BITS,
    max_draw_indexed_index_value: u32::MAX,
    max_draw_indirect_count: u32::MAX,
    max_sampler_lod_bias: MAX_LOD_BIAS,
    max_sampler_anisotropy: MAX_ANISOTROPY,
    max_viewports: MAX_VIEWPORTS as u32,
    max_viewport_dimensions: [MAX_FRAMEBUFFER_SIZE; 2],
    viewport_bounds_range: [-2.0 * MAX_FRAMEBUFFER_SIZE as f32, 2.0 * MAX_FRAMEBUFFER_SIZE as f32],
    viewport_sub_pixel_bits: rasterizer::SUBPIXEL_BITS,
    min_memory_map_alignment: MEMORY_ALIGNMENT as usize,
    min_texel_buffer_offset_alignment: OFFSET_ALIGNMENT,
    min_uniform_buffer_offset_alignment: OFFSET_ALIGNMENT,
    min_storage_buffer_offset_alignment: OFFSET_ALIGNMENT,
    min_texel_offset: -32,
    max_texel_offset: 31,
    min_texel_gather_offset: -32,
    max_texel_gather_offset: 31,
    min_interpolation_offset: -2.0,
    max_interpolation_offset: 2.0,
    sub_pixel_interpolation_offset_bits: 8,
    max_framebuffer_width: MAX_FRAMEBUFFER_SIZE,
    max_framebuffer_height: MAX_FRAMEBUFFER_SIZE,
    max_framebuffer_layers: MAX_LAYERS,
    max_color_attachments: MAX_COLOR_ATTACHMENTS as u32,
    framebuffer_color_sample_counts: SAMPLE_COUNTS,
    framebuffer_depth_sample_counts: SAMPLE_COUNTS,
    framebuffer_stencil_sample_counts: SAMPLE_COUNTS,
    framebuffer_no_attachments_sample_counts: SAMPLE_COUNTS,
    sampled_image_color_sample_counts: SAMPLE_COUNTS,
    sampled_image_integer_sample_counts: SAMPLE_COUNTS,
    sampled_image_depth_sample_counts: SAMPLE_COUNTS,
    sampled_image_stencil_sample_counts: SAMPLE_COUNTS,
    storage_image_sample_counts: SAMPLE_COUNTS,
    max_sample_mask_words: 1,
    timestamp_compute_and_graphics: vk::TRUE,
    timestamp_period: 1.0,
    max_clip_distances: 8,
    max_cull_distances: 8,
    max_combined_clip_and_cull_distances: 8,
    discrete_queue_priorities: 2,
    point_size_range: [1.0, MAX_POINT_SIZE],
    line_width_range: [1.0, MAX_POINT_SIZE],
    point_size_granularity: 1.0 / 128.0,
    line_width_granularity: 1.0 / 128.0,
    strict_lines: vk::TRUE,
    standard_sample_locations: vk::TRUE,
    optimal_buffer_copy_offset_alignment: 1,
    optimal_buffer_copy_row_pitch_alignment: 1,
    non_coherent_atom_size: MEMORY_ALIGNMENT,
};
