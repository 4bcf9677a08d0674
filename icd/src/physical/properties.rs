//! The device's identity, and its properties beyond Vulkan 1.0.

use std::cell::Cell;

use generated::Properties;
use generated::ffi::padded;
use rasterizer::Rate;
use vk::{ImageLayout as Layout, ResolveModeFlags as Resolve, ShaderStageFlags as Stages};

use super::heap;
use super::limits::*;
use crate::prelude::*;
use crate::settings::SETTINGS;

const NAME: &[u8] = b"Scoria";
const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Every location, for the most vertices.
const MESH_OUTPUT_BYTES: u32 = 4 * shader::slot::USER_COUNT * shader::MAX_MESH_VERTICES;
/// The six bits from ray generation to callable shaders.
const RAY_STAGES: Stages = Stages::from_raw(0x3f * Stages::RAYGEN_KHR.as_raw());

/// Khronos has assigned the driver no vendor id, and it borrows nobody's.
pub const VENDOR_ID: u32 = 0;
pub const DEVICE_ID: u32 = 0;

/// Images are laid out alike in every layout, so the host can copy in any of them.
const HOST_COPY_LAYOUTS: &[Layout] = &[
    Layout::GENERAL,
    Layout::COLOR_ATTACHMENT_OPTIMAL,
    Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    Layout::DEPTH_STENCIL_READ_ONLY_OPTIMAL,
    Layout::SHADER_READ_ONLY_OPTIMAL,
    Layout::TRANSFER_SRC_OPTIMAL,
    Layout::TRANSFER_DST_OPTIMAL,
    Layout::DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL,
    Layout::DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL,
    Layout::DEPTH_ATTACHMENT_OPTIMAL,
    Layout::DEPTH_READ_ONLY_OPTIMAL,
    Layout::STENCIL_ATTACHMENT_OPTIMAL,
    Layout::STENCIL_READ_ONLY_OPTIMAL,
    Layout::READ_ONLY_OPTIMAL,
    Layout::ATTACHMENT_OPTIMAL,
    Layout::RENDERING_LOCAL_READ_KHR,
    Layout::ATTACHMENT_FEEDBACK_LOOP_OPTIMAL_EXT,
    Layout::FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL_KHR,
    Layout::PREINITIALIZED,
    Layout::PRESENT_SRC_KHR,
];

/// A single sample stays at the pixel's centre.
const MOVABLE_SAMPLE_COUNTS: vk::SampleCountFlags =
    vk::SampleCountFlags::from_raw(SAMPLE_COUNTS.as_raw() & !1);
/// One step of framebuffer coordinates, in pixels.
const SUBPIXEL: f32 = 1.0 / (1 << rasterizer::SUBPIXEL_BITS) as f32;
const SAMPLE_GRID: vk::Extent2D = vk::Extent2D { width: 1, height: 1 };

/// Changes with whatever could change generated code.
pub const CACHE_UUID: [u8; vk::UUID_SIZE] =
    match u128::from_str_radix(concat!(env!("SCORIA_BUILD"), env!("SCORIA_TOOLCHAIN")), 16) {
        Ok(number) => number.to_be_bytes(),
        Err(_) => panic!("the build script writes hexadecimal"),
    };

/// Changes with each release, as the layout of images may.
pub fn release_uuid() -> [u8; vk::UUID_SIZE] {
    padded(&[NAME, b" ", VERSION.as_bytes()].concat()).map(|character| character as u8)
}

pub fn get_physical_device_properties() -> vk::PhysicalDeviceProperties {
    let mut numbers = VERSION.split(['.', '-']).map(|number| number.parse().unwrap_or(0));
    let [major, minor, patch] = std::array::from_fn(|_| numbers.next().unwrap_or(0));
    vk::PhysicalDeviceProperties {
        api_version: generated::API_VERSION,
        driver_version: vk::make_api_version(0, major, minor, patch),
        vendor_id: VENDOR_ID,
        device_id: DEVICE_ID,
        device_type: vk::PhysicalDeviceType::CPU,
        device_name: padded(NAME),
        pipeline_cache_uuid: CACHE_UUID,
        limits: LIMITS,
        sparse_properties: vk::PhysicalDeviceSparseProperties::default()
            .residency_standard2_d_block_shape(true)
            .residency_standard2_d_multisample_block_shape(true)
            .residency_standard3_d_block_shape(true),
    }
}

pub fn get_physical_device_properties2(out: &mut Valid<vk::PhysicalDeviceProperties2>) {
    out.properties = get_physical_device_properties();
    properties().fill(out);
    if let Some(out) = out.next_mut::<vk::PhysicalDeviceHostImageCopyProperties>() {
        out.copy_src_layout_count = list_layouts(out.p_copy_src_layouts.is_null(), out.copy_src_layouts());
        out.copy_dst_layout_count = list_layouts(out.p_copy_dst_layouts.is_null(), out.copy_dst_layouts());
    }
    if let Some(out) = out.next_mut::<vk::PhysicalDeviceVulkan14Properties>() {
        out.copy_src_layout_count = list_layouts(out.p_copy_src_layouts.is_null(), out.copy_src_layouts());
        out.copy_dst_layout_count = list_layouts(out.p_copy_dst_layouts.is_null(), out.copy_dst_layouts());
    }
    if let Some(out) = out.next_mut::<vk::PhysicalDeviceLayeredApiPropertiesListKHR>() {
        out.layered_api_count = 0;
    }
}

pub fn get_physical_device_multisample_properties_ext(
    samples: vk::SampleCountFlags,
    out: &mut Valid<vk::MultisamplePropertiesEXT>,
) {
    let movable = MOVABLE_SAMPLE_COUNTS.contains(samples);
    out.max_sample_location_grid_size = if movable { SAMPLE_GRID } else { Default::default() };
}

pub fn get_physical_device_fragment_shading_rates_khr(
    out: Enumeration<Valid<vk::PhysicalDeviceFragmentShadingRateKHR>>,
) -> Result {
    let write = |out: &mut Valid<vk::PhysicalDeviceFragmentShadingRateKHR>, rate: Rate| {
        let [width, height] = rate.size().map(|pixels| pixels as u32);
        let counts =
            (0..u32::BITS).map(|bit| 1u32 << bit).filter(|&samples| rate.works_with(samples as usize));
        out.sample_counts = vk::SampleCountFlags::from_raw(counts.sum());
        out.fragment_size = vk::Extent2D { width, height };
    };
    Ok(out.fill_with(Rate::COARSE.into_iter().chain([Rate::FINE]), write)?)
}

fn square(side: u32) -> vk::Extent2D {
    vk::Extent2D { width: side, height: side }
}

fn list_layouts(count_only: bool, out: &[Cell<Layout>]) -> u32 {
    let written = out.iter().zip(HOST_COPY_LAYOUTS).map(|(out, &layout)| out.set(layout)).count();
    (if count_only { HOST_COPY_LAYOUTS.len() } else { written }) as u32
}

/// What `vulkaninfo` and `scoria doctor` show of the settings in force.
fn driver_info() -> String {
    let runtime::Options { backend, threads, .. } = SETTINGS.runtime_options();
    format!("{VERSION} ({}, {threads} thread{})", backend.name(), if threads == 1 { "" } else { "s" })
}

/// Whatever is not named here is zero or false, the driver id included.
fn properties() -> Properties {
    use vk::SubgroupFeatureFlags as Op;
    let stages = Stages::ALL_GRAPHICS | Stages::TASK_EXT | Stages::MESH_EXT | Stages::COMPUTE | RAY_STAGES;
    let operations = Op::BASIC
        | Op::VOTE
        | Op::ARITHMETIC
        | Op::BALLOT
        | Op::SHUFFLE
        | Op::SHUFFLE_RELATIVE
        | Op::CLUSTERED
        | Op::QUAD
        | Op::PARTITIONED_NV
        | Op::ROTATE_KHR
        | Op::ROTATE_CLUSTERED_KHR;
    let robust_buffers = vk::PipelineRobustnessBufferBehavior::ROBUST_BUFFER_ACCESS_2;
    let (buffer, texture) = (size_of::<shader::BufferDescriptor>(), size_of::<shader::TextureDescriptor>());
    Properties {
        driver_name: padded(NAME),
        driver_info: padded(driver_info().as_bytes()),
        conformance_version: SETTINGS.conformance,
        driver_uuid: release_uuid(),
        device_uuid: *b"Scoria processor",

        // Memory and images
        max_memory_allocation_size: heap::size().max(1 << 30),
        max_buffer_size: MAX_BUFFER_SIZE,
        image2_d_view_of3_d_sparse: true,
        min_imported_host_pointer_alignment: MEMORY_ALIGNMENT,
        storage_texel_buffer_offset_alignment_bytes: OFFSET_ALIGNMENT,
        storage_texel_buffer_offset_single_texel_alignment: true,
        uniform_texel_buffer_offset_alignment_bytes: OFFSET_ALIGNMENT,
        uniform_texel_buffer_offset_single_texel_alignment: true,
        optimal_tiling_layout_uuid: release_uuid(),
        identical_memory_type_requirements: true,
        block_texel_view_compatible_multiple_layers: true,
        depth_stencil_swizzle_one_support: true,
        rgba4_opaque_black_swizzled: true,
        filter_minmax_image_component_mapping: true,
        filter_minmax_single_component_formats: true,

        // Descriptors
        max_per_set_descriptors: MAX_DESCRIPTORS,
        max_push_descriptors: 32,
        max_combined_image_sampler_descriptor_count: 1,
        max_custom_border_color_samplers: MAX_SAMPLERS,
        max_update_after_bind_descriptors_in_all_pools: u32::MAX,
        max_per_stage_update_after_bind_resources: MAX_DESCRIPTORS,
        max_per_stage_descriptor_update_after_bind_samplers: MAX_DESCRIPTORS,
        max_per_stage_descriptor_update_after_bind_uniform_buffers: MAX_DESCRIPTORS,
        max_per_stage_descriptor_update_after_bind_storage_buffers: MAX_DESCRIPTORS,
        max_per_stage_descriptor_update_after_bind_sampled_images: MAX_DESCRIPTORS,
        max_per_stage_descriptor_update_after_bind_storage_images: MAX_DESCRIPTORS,
        max_per_stage_descriptor_update_after_bind_input_attachments: MAX_DESCRIPTORS,
        max_descriptor_set_update_after_bind_samplers: MAX_DESCRIPTORS,
        max_descriptor_set_update_after_bind_uniform_buffers: MAX_DESCRIPTORS,
        max_descriptor_set_update_after_bind_uniform_buffers_dynamic: MAX_DESCRIPTORS,
        max_descriptor_set_update_after_bind_storage_buffers: MAX_DESCRIPTORS,
        max_descriptor_set_update_after_bind_storage_buffers_dynamic: MAX_DESCRIPTORS,
        max_descriptor_set_update_after_bind_sampled_images: MAX_DESCRIPTORS,
        max_descriptor_set_update_after_bind_storage_images: MAX_DESCRIPTORS,
        max_descriptor_set_update_after_bind_input_attachments: MAX_DESCRIPTORS,
        max_descriptor_set_update_after_bind_total_buffers_dynamic: 2 * MAX_DESCRIPTORS,
        max_descriptor_set_update_after_bind_total_storage_buffers_dynamic: MAX_DESCRIPTORS,
        max_descriptor_set_update_after_bind_total_uniform_buffers_dynamic: MAX_DESCRIPTORS,
        max_descriptor_set_total_buffers_dynamic: 2 * MAX_DESCRIPTORS,
        max_descriptor_set_total_storage_buffers_dynamic: MAX_DESCRIPTORS,
        max_descriptor_set_total_uniform_buffers_dynamic: MAX_DESCRIPTORS,
        max_per_stage_descriptor_inline_uniform_blocks: MAX_INLINE_BLOCKS,
        max_per_stage_descriptor_update_after_bind_inline_uniform_blocks: MAX_INLINE_BLOCKS,
        max_descriptor_set_inline_uniform_blocks: MAX_INLINE_BLOCKS,
        max_descriptor_set_update_after_bind_inline_uniform_blocks: MAX_INLINE_BLOCKS,
        max_inline_uniform_block_size: MAX_INLINE_BLOCK_SIZE,
        max_inline_uniform_total_size: MAX_INLINE_BLOCKS * MAX_INLINE_BLOCK_SIZE,

        // Descriptor buffers
        combined_image_sampler_descriptor_single_array: true,
        bufferless_push_descriptors: true,
        descriptor_buffer_offset_alignment: DESCRIPTOR_ALIGNMENT,
        max_descriptor_buffer_bindings: LIMITS.max_bound_descriptor_sets,
        max_resource_descriptor_buffer_bindings: LIMITS.max_bound_descriptor_sets,
        max_sampler_descriptor_buffer_bindings: LIMITS.max_bound_descriptor_sets,
        max_embedded_immutable_sampler_bindings: LIMITS.max_bound_descriptor_sets,
        max_embedded_immutable_samplers: MAX_SAMPLERS,
        sampler_descriptor_size: texture,
        combined_image_sampler_descriptor_size: texture,
        sampled_image_descriptor_size: texture,
        storage_image_descriptor_size: texture,
        input_attachment_descriptor_size: texture,
        uniform_texel_buffer_descriptor_size: texture,
        robust_uniform_texel_buffer_descriptor_size: texture,
        storage_texel_buffer_descriptor_size: texture,
        robust_storage_texel_buffer_descriptor_size: texture,
        uniform_buffer_descriptor_size: buffer,
        robust_uniform_buffer_descriptor_size: buffer,
        storage_buffer_descriptor_size: buffer,
        robust_storage_buffer_descriptor_size: buffer,
        acceleration_structure_descriptor_size: buffer,
        acceleration_structure_capture_replay_descriptor_data_size: size_of::<u64>(),
        max_sampler_descriptor_buffer_range: MAX_BUFFER_SIZE,
        max_resource_descriptor_buffer_range: MAX_BUFFER_SIZE,
        sampler_descriptor_buffer_address_space_size: MAX_BUFFER_SIZE,
        resource_descriptor_buffer_address_space_size: MAX_BUFFER_SIZE,
        descriptor_buffer_address_space_size: MAX_BUFFER_SIZE,

        // Descriptor heaps, of which the driver reserves no part
        sampler_heap_alignment: DESCRIPTOR_ALIGNMENT,
        resource_heap_alignment: DESCRIPTOR_ALIGNMENT,
        max_sampler_heap_size: MAX_BUFFER_RANGE.into(),
        max_resource_heap_size: MAX_BUFFER_RANGE.into(),
        descriptor_heap_sampler_descriptor_size: shader::HEAP_SAMPLER_BYTES as u64,
        image_descriptor_size: shader::HEAP_IMAGE_BYTES as u64,
        buffer_descriptor_size: shader::HEAP_BUFFER_BYTES as u64,
        sampler_descriptor_alignment: DESCRIPTOR_ALIGNMENT,
        image_descriptor_alignment: DESCRIPTOR_ALIGNMENT,
        // Some programs size their heaps by this.
        buffer_descriptor_alignment: shader::HEAP_BUFFER_BYTES as u64,
        max_push_data_size: LIMITS.max_push_constants_size.into(),
        max_descriptor_heap_embedded_samplers: MAX_SAMPLERS,
        sampler_ycbcr_conversion_count: 1,
        sparse_descriptor_heaps: true,
        buffer_capture_replay_descriptor_data_size: size_of::<u64>(),
        image_capture_replay_descriptor_data_size: size_of::<u64>(),
        image_capture_replay_opaque_data_size: size_of::<u64>(),

        // Acceleration structures
        max_geometry_count: rays::build::MAX_GEOMETRIES,
        max_instance_count: rays::build::MAX_INSTANCES,
        max_primitive_count: rays::build::MAX_PRIMITIVES,
        max_per_stage_descriptor_acceleration_structures: MAX_DESCRIPTORS,
        max_per_stage_descriptor_update_after_bind_acceleration_structures: MAX_DESCRIPTORS,
        max_descriptor_set_acceleration_structures: MAX_DESCRIPTORS,
        max_descriptor_set_update_after_bind_acceleration_structures: MAX_DESCRIPTORS,
        min_acceleration_structure_scratch_offset_alignment: 1,

        // Robustness, which is always on
        robust_buffer_access_update_after_bind: true,
        robust_storage_buffer_access_size_alignment: 1,
        robust_uniform_buffer_access_size_alignment: OFFSET_ALIGNMENT,
        default_robustness_storage_buffers: robust_buffers,
        default_robustness_uniform_buffers: robust_buffers,
        default_robustness_vertex_inputs: robust_buffers,
        default_robustness_images: vk::PipelineRobustnessImageBehavior::ROBUST_IMAGE_ACCESS_2,

        // Shaders
        shader_module_identifier_algorithm_uuid: CACHE_UUID,
        shader_binary_uuid: shader::PortableSource::FORMAT,
        shader_binary_version: 1,
        subgroup_size: SETTINGS.subgroup_size.get(),
        min_subgroup_size: shader::SubgroupSize::MIN,
        max_subgroup_size: shader::SubgroupSize::MAX,
        max_compute_workgroup_subgroups: LIMITS.max_compute_work_group_invocations
            / shader::SubgroupSize::MIN,
        required_subgroup_size_stages: stages,
        subgroup_supported_stages: stages,
        supported_stages: stages,
        subgroup_supported_operations: operations,
        supported_operations: operations,
        subgroup_quad_operations_in_all_stages: true,
        quad_operations_in_all_stages: true,
        quad_divergent_implicit_lod: true,
        denorm_behavior_independence: vk::ShaderFloatControlsIndependence::ALL,
        rounding_mode_independence: vk::ShaderFloatControlsIndependence::ALL,
        shader_signed_zero_inf_nan_preserve_float16: true,
        shader_signed_zero_inf_nan_preserve_float32: true,
        shader_signed_zero_inf_nan_preserve_float64: true,
        shader_denorm_preserve_float16: true,
        shader_denorm_preserve_float32: true,
        shader_denorm_preserve_float64: true,
        shader_rounding_mode_rte_float16: true,
        shader_rounding_mode_rte_float32: true,
        shader_rounding_mode_rte_float64: true,
        integer_dot_product4x8_bit_packed_signed_accelerated: true,
        integer_dot_product4x8_bit_packed_unsigned_accelerated: true,
        integer_dot_product4x8_bit_packed_mixed_signedness_accelerated: true,
        integer_dot_product_accumulating_saturating4x8_bit_packed_signed_accelerated: true,
        integer_dot_product_accumulating_saturating4x8_bit_packed_unsigned_accelerated: true,
        integer_dot_product_accumulating_saturating4x8_bit_packed_mixed_signedness_accelerated: true,

        // Ray-tracing pipelines
        shader_group_handle_size: shader::GROUP_HANDLE_BYTES as u32,
        shader_group_handle_capture_replay_size: shader::GROUP_HANDLE_BYTES as u32,
        shader_group_handle_alignment: 4,
        shader_group_base_alignment: 32,
        max_shader_group_stride: 1 << 20,
        max_ray_recursion_depth: shader::MAX_RAY_RECURSION,
        max_ray_dispatch_invocation_count: 1 << 30,
        max_ray_hit_attribute_size: shader::MAX_HIT_ATTRIBUTE_BYTES as u32,

        // Drawing
        point_clipping_behavior: vk::PointClippingBehavior::ALL_CLIP_PLANES,
        line_sub_pixel_precision_bits: rasterizer::SUBPIXEL_BITS,
        max_multiview_view_count: 32,
        max_multiview_instance_index: u32::MAX,
        max_vertex_attrib_divisor: u32::MAX,
        max_multi_draw_count: u32::MAX,
        max_task_work_group_total_count: rasterizer::MAX_MESH_WORKGROUPS,
        max_task_work_group_count: [1 << 16; 3],
        max_task_work_group_invocations: shader::MAX_WORKGROUP_INVOCATIONS,
        max_task_work_group_size: [shader::MAX_WORKGROUP_INVOCATIONS; 3],
        max_task_payload_size: shader::MAX_PAYLOAD_BYTES,
        max_task_shared_memory_size: shader::MAX_WORKGROUP_MEMORY_BYTES,
        max_task_payload_and_shared_memory_size: shader::MAX_PAYLOAD_BYTES
            + shader::MAX_WORKGROUP_MEMORY_BYTES,
        max_mesh_work_group_total_count: rasterizer::MAX_MESH_WORKGROUPS,
        max_mesh_work_group_count: [1 << 16; 3],
        max_mesh_work_group_invocations: shader::MAX_WORKGROUP_INVOCATIONS,
        max_mesh_work_group_size: [shader::MAX_WORKGROUP_INVOCATIONS; 3],
        max_mesh_shared_memory_size: shader::MAX_WORKGROUP_MEMORY_BYTES,
        max_mesh_payload_and_shared_memory_size: shader::MAX_PAYLOAD_BYTES
            + shader::MAX_WORKGROUP_MEMORY_BYTES,
        max_mesh_output_memory_size: MESH_OUTPUT_BYTES,
        max_mesh_payload_and_output_memory_size: shader::MAX_PAYLOAD_BYTES + MESH_OUTPUT_BYTES,
        max_mesh_output_components: shader::slot::USER_COUNT,
        max_mesh_output_vertices: shader::MAX_MESH_VERTICES,
        max_mesh_output_primitives: shader::MAX_MESH_PRIMITIVES,
        max_mesh_output_layers: LIMITS.max_framebuffer_layers,
        // Programs make the mask of all views as `(1 << count) - 1`.
        max_mesh_multiview_view_count: 31,
        mesh_output_per_vertex_granularity: 1,
        mesh_output_per_primitive_granularity: 1,
        max_preferred_task_work_group_invocations: 64,
        max_preferred_mesh_work_group_invocations: 128,
        prefers_local_invocation_vertex_output: true,
        prefers_local_invocation_primitive_output: true,
        prefers_compact_vertex_output: true,
        prefers_compact_primitive_output: true,
        mesh_and_task_shader_derivatives: true,
        cooperative_matrix_supported_stages: Stages::COMPUTE,
        cooperative_matrix_flexible_dimensions_max_dimension: shader::MAX_MATRIX_SIDE,
        framebuffer_integer_color_sample_counts: SAMPLE_COUNTS,
        supported_depth_resolve_modes: Resolve::SAMPLE_ZERO | Resolve::AVERAGE | Resolve::MIN | Resolve::MAX,
        supported_stencil_resolve_modes: Resolve::SAMPLE_ZERO | Resolve::MIN | Resolve::MAX,
        resolve_srgb_format_applies_transfer_function: true,
        independent_resolve: true,
        independent_resolve_none: true,
        supports_non_zero_first_instance: true,
        polygon_mode_point_size: true,
        provoking_vertex_mode_per_pipeline: true,
        dynamic_primitive_topology_unrestricted: true,
        dynamic_rendering_local_read_depth_stencil_attachments: true,
        dynamic_rendering_local_read_multisampled_attachments: true,
        separate_depth_stencil_attachment_access: true,
        early_fragment_multisample_coverage_after_sample_counting: true,
        early_fragment_sample_mask_test_before_sample_counting: true,
        native_unaligned_performance: true,
        advanced_blend_max_color_attachments: rasterizer::MAX_COLOR_ATTACHMENTS as u32,
        advanced_blend_all_operations: true,
        advanced_blend_independent_blend: true,
        advanced_blend_correlated_overlap: true,
        advanced_blend_non_premultiplied_src_color: true,
        advanced_blend_non_premultiplied_dst_color: true,
        sample_location_sample_counts: MOVABLE_SAMPLE_COUNTS,
        max_sample_location_grid_size: SAMPLE_GRID,
        sample_location_coordinate_range: [0.0, 15.0 / 16.0],
        sample_location_sub_pixel_bits: 4,
        variable_sample_locations: true,
        primitive_overestimation_size: SUBPIXEL,
        max_extra_primitive_overestimation_size: rasterizer::MAX_EXTRA_OVERESTIMATION,
        extra_primitive_overestimation_size_granularity: SUBPIXEL,
        primitive_underestimation: true,
        conservative_point_and_line_rasterization: true,
        degenerate_triangles_rasterized: true,
        degenerate_lines_rasterized: true,
        fully_covered_fragment_shader_input_variable: true,
        conservative_rasterization_post_depth_coverage: true,
        min_fragment_shading_rate_attachment_texel_size: square(rasterizer::MIN_RATE_TEXEL_SIZE),
        max_fragment_shading_rate_attachment_texel_size: square(32),
        max_fragment_shading_rate_attachment_texel_size_aspect_ratio: 1,
        max_fragment_size: square(4),
        max_fragment_size_aspect_ratio: 2,
        max_fragment_shading_rate_coverage_samples: rasterizer::MAX_COARSE_COVERAGE as u32,
        max_fragment_shading_rate_rasterization_samples: vk::SampleCountFlags::from_raw(
            rasterizer::MAX_COARSE_SAMPLES as u32,
        ),
        primitive_fragment_shading_rate_with_multiple_viewports: true,
        layered_shading_rate_attachments: true,
        robust_fragment_shading_rate_attachment_access: true,
        fragment_shading_rate_non_trivial_combiner_ops: true,
        fragment_shading_rate_strict_multiply_combiner: true,
        fragment_shading_rate_clamp_combiner_inputs: true,
        fragment_shading_rate_with_shader_depth_stencil_writes: true,
        fragment_shading_rate_with_sample_mask: true,
        fragment_shading_rate_with_shader_sample_mask: true,
        fragment_shading_rate_with_conservative_rasterization: true,
        fragment_shading_rate_with_fragment_shader_interlock: true,
        fragment_shading_rate_with_custom_sample_locations: true,
        graphics_pipeline_library_fast_linking: true,
        graphics_pipeline_library_independent_interpolation_decoration: true,

        // Transform feedback
        max_transform_feedback_streams: rasterizer::MAX_STREAMS as u32,
        max_transform_feedback_buffers: rasterizer::MAX_STREAMS as u32,
        max_transform_feedback_buffer_size: u32::MAX.into(),
        max_transform_feedback_stream_data_size: 2048,
        max_transform_feedback_buffer_data_size: 2048,
        max_transform_feedback_buffer_data_stride: 2048,
        transform_feedback_queries: true,
        transform_feedback_streams_lines_triangles: true,
        transform_feedback_draw: true,
        transform_feedback_rasterization_stream_select: true,
        transform_feedback_preserves_triangle_fan_provoking_vertex: true,

        // Generated commands
        max_indirect_pipeline_count: MAX_EXECUTION_SET_SIZE,
        max_indirect_shader_object_count: MAX_EXECUTION_SET_SIZE,
        max_indirect_sequence_count: MAX_SEQUENCES,
        max_indirect_commands_token_count: MAX_TOKENS,
        max_indirect_commands_token_offset: (1 << 16) - 1,
        max_indirect_commands_indirect_stride: 1 << 16,
        supported_indirect_commands_input_modes: vk::INDIRECT_COMMANDS_INPUT_MODE_VULKAN_INDEX_BUFFER_EXT
            | vk::INDIRECT_COMMANDS_INPUT_MODE_DXGI_INDEX_BUFFER_EXT,
        supported_indirect_commands_shader_stages: stages,
        supported_indirect_commands_shader_stages_pipeline_binding: stages,
        supported_indirect_commands_shader_stages_shader_binding: stages & !RAY_STAGES,
        device_generated_commands_transform_feedback: true,
        device_generated_commands_multi_draw_indirect_count: true,

        // Queues
        max_timeline_semaphore_value_difference: u64::MAX,
        supported_queues: vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE | vk::QueueFlags::TRANSFER,
        max_command_buffer_nesting_level: u32::MAX,
        ..Properties::ZERO
    }
}
