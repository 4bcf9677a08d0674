// Written by scoria-generator from vk.xml and support.txt. Do not edit.

//! The device's properties beyond Vulkan 1.0, each named once however many structures hold it.

use crate::ffi::Valid;
use crate::vk;

pub struct Properties {
    pub acceleration_structure_capture_replay_descriptor_data_size: usize,
    pub acceleration_structure_descriptor_size: usize,
    pub advanced_blend_all_operations: bool,
    pub advanced_blend_correlated_overlap: bool,
    pub advanced_blend_independent_blend: bool,
    pub advanced_blend_max_color_attachments: u32,
    pub advanced_blend_non_premultiplied_dst_color: bool,
    pub advanced_blend_non_premultiplied_src_color: bool,
    pub allow_sampler_image_view_post_submit_creation: bool,
    pub block_texel_view_compatible_multiple_layers: bool,
    pub buffer_capture_replay_descriptor_data_size: usize,
    pub buffer_descriptor_alignment: vk::DeviceSize,
    pub buffer_descriptor_size: vk::DeviceSize,
    pub bufferless_push_descriptors: bool,
    pub combined_image_sampler_descriptor_single_array: bool,
    pub combined_image_sampler_descriptor_size: usize,
    pub conformance_version: vk::ConformanceVersion,
    pub conservative_point_and_line_rasterization: bool,
    pub conservative_rasterization_post_depth_coverage: bool,
    pub cooperative_matrix_flexible_dimensions_max_dimension: u32,
    pub cooperative_matrix_supported_stages: vk::ShaderStageFlags,
    pub cooperative_matrix_workgroup_scope_max_workgroup_size: u32,
    pub cooperative_matrix_workgroup_scope_reserved_shared_memory: u32,
    pub default_robustness_images: vk::PipelineRobustnessImageBehavior,
    pub default_robustness_storage_buffers: vk::PipelineRobustnessBufferBehavior,
    pub default_robustness_uniform_buffers: vk::PipelineRobustnessBufferBehavior,
    pub default_robustness_vertex_inputs: vk::PipelineRobustnessBufferBehavior,
    pub default_vertex_attribute_value: vk::DefaultVertexAttributeValueKHR,
    pub degenerate_lines_rasterized: bool,
    pub degenerate_triangles_rasterized: bool,
    pub denorm_behavior_independence: vk::ShaderFloatControlsIndependence,
    pub depth_stencil_swizzle_one_support: bool,
    pub descriptor_buffer_address_space_size: vk::DeviceSize,
    pub descriptor_buffer_offset_alignment: vk::DeviceSize,
    pub descriptor_heap_sampler_descriptor_size: vk::DeviceSize,
    pub device_generated_commands_multi_draw_indirect_count: bool,
    pub device_generated_commands_transform_feedback: bool,
    pub device_luid: [u8; vk::LUID_SIZE],
    pub device_luid_valid: bool,
    pub device_node_mask: u32,
    pub device_uuid: [u8; vk::UUID_SIZE],
    pub driver_id: vk::DriverId,
    pub driver_info: [std::ffi::c_char; vk::MAX_DRIVER_INFO_SIZE],
    pub driver_name: [std::ffi::c_char; vk::MAX_DRIVER_NAME_SIZE],
    pub driver_uuid: [u8; vk::UUID_SIZE],
    pub dynamic_primitive_topology_unrestricted: bool,
    pub dynamic_rendering_local_read_depth_stencil_attachments: bool,
    pub dynamic_rendering_local_read_multisampled_attachments: bool,
    pub early_fragment_multisample_coverage_after_sample_counting: bool,
    pub early_fragment_sample_mask_test_before_sample_counting: bool,
    pub extra_primitive_overestimation_size_granularity: f32,
    pub filter_minmax_image_component_mapping: bool,
    pub filter_minmax_single_component_formats: bool,
    pub fragment_shading_rate_clamp_combiner_inputs: bool,
    pub fragment_shading_rate_non_trivial_combiner_ops: bool,
    pub fragment_shading_rate_strict_multiply_combiner: bool,
    pub fragment_shading_rate_with_conservative_rasterization: bool,
    pub fragment_shading_rate_with_custom_sample_locations: bool,
    pub fragment_shading_rate_with_fragment_shader_interlock: bool,
    pub fragment_shading_rate_with_sample_mask: bool,
    pub fragment_shading_rate_with_shader_depth_stencil_writes: bool,
    pub fragment_shading_rate_with_shader_sample_mask: bool,
    pub framebuffer_integer_color_sample_counts: vk::SampleCountFlags,
    pub fully_covered_fragment_shader_input_variable: bool,
    pub graphics_pipeline_library_fast_linking: bool,
    pub graphics_pipeline_library_independent_interpolation_decoration: bool,
    pub identical_memory_type_requirements: bool,
    pub image2_d_view_of3_d_sparse: bool,
    pub image_capture_replay_descriptor_data_size: usize,
    pub image_capture_replay_opaque_data_size: usize,
    pub image_descriptor_alignment: vk::DeviceSize,
    pub image_descriptor_size: vk::DeviceSize,
    pub image_view_capture_replay_descriptor_data_size: usize,
    pub independent_resolve: bool,
    pub independent_resolve_none: bool,
    pub input_attachment_descriptor_size: usize,
    pub integer_dot_product16_bit_mixed_signedness_accelerated: bool,
    pub integer_dot_product16_bit_signed_accelerated: bool,
    pub integer_dot_product16_bit_unsigned_accelerated: bool,
    pub integer_dot_product32_bit_mixed_signedness_accelerated: bool,
    pub integer_dot_product32_bit_signed_accelerated: bool,
    pub integer_dot_product32_bit_unsigned_accelerated: bool,
    pub integer_dot_product4x8_bit_packed_mixed_signedness_accelerated: bool,
    pub integer_dot_product4x8_bit_packed_signed_accelerated: bool,
    pub integer_dot_product4x8_bit_packed_unsigned_accelerated: bool,
    pub integer_dot_product64_bit_mixed_signedness_accelerated: bool,
    pub integer_dot_product64_bit_signed_accelerated: bool,
    pub integer_dot_product64_bit_unsigned_accelerated: bool,
    pub integer_dot_product8_bit_mixed_signedness_accelerated: bool,
    pub integer_dot_product8_bit_signed_accelerated: bool,
    pub integer_dot_product8_bit_unsigned_accelerated: bool,
    pub integer_dot_product_accumulating_saturating16_bit_mixed_signedness_accelerated: bool,
    pub integer_dot_product_accumulating_saturating16_bit_signed_accelerated: bool,
    pub integer_dot_product_accumulating_saturating16_bit_unsigned_accelerated: bool,
    pub integer_dot_product_accumulating_saturating32_bit_mixed_signedness_accelerated: bool,
    pub integer_dot_product_accumulating_saturating32_bit_signed_accelerated: bool,
    pub integer_dot_product_accumulating_saturating32_bit_unsigned_accelerated: bool,
    pub integer_dot_product_accumulating_saturating4x8_bit_packed_mixed_signedness_accelerated: bool,
    pub integer_dot_product_accumulating_saturating4x8_bit_packed_signed_accelerated: bool,
    pub integer_dot_product_accumulating_saturating4x8_bit_packed_unsigned_accelerated: bool,
    pub integer_dot_product_accumulating_saturating64_bit_mixed_signedness_accelerated: bool,
    pub integer_dot_product_accumulating_saturating64_bit_signed_accelerated: bool,
    pub integer_dot_product_accumulating_saturating64_bit_unsigned_accelerated: bool,
    pub integer_dot_product_accumulating_saturating8_bit_mixed_signedness_accelerated: bool,
    pub integer_dot_product_accumulating_saturating8_bit_signed_accelerated: bool,
    pub integer_dot_product_accumulating_saturating8_bit_unsigned_accelerated: bool,
    pub layered_shading_rate_attachments: bool,
    pub line_sub_pixel_precision_bits: u32,
    pub max_buffer_size: vk::DeviceSize,
    pub max_combined_image_sampler_descriptor_count: u32,
    pub max_command_buffer_nesting_level: u32,
    pub max_compute_workgroup_subgroups: u32,
    pub max_custom_border_color_samplers: u32,
    pub max_descriptor_buffer_bindings: u32,
    pub max_descriptor_heap_embedded_samplers: u32,
    pub max_descriptor_set_acceleration_structures: u32,
    pub max_descriptor_set_inline_uniform_blocks: u32,
    pub max_descriptor_set_total_buffers_dynamic: u32,
    pub max_descriptor_set_total_storage_buffers_dynamic: u32,
    pub max_descriptor_set_total_uniform_buffers_dynamic: u32,
    pub max_descriptor_set_update_after_bind_acceleration_structures: u32,
    pub max_descriptor_set_update_after_bind_inline_uniform_blocks: u32,
    pub max_descriptor_set_update_after_bind_input_attachments: u32,
    pub max_descriptor_set_update_after_bind_sampled_images: u32,
    pub max_descriptor_set_update_after_bind_samplers: u32,
    pub max_descriptor_set_update_after_bind_storage_buffers: u32,
    pub max_descriptor_set_update_after_bind_storage_buffers_dynamic: u32,
    pub max_descriptor_set_update_after_bind_storage_images: u32,
    pub max_descriptor_set_update_after_bind_total_buffers_dynamic: u32,
    pub max_descriptor_set_update_after_bind_total_storage_buffers_dynamic: u32,
    pub max_descriptor_set_update_after_bind_total_uniform_buffers_dynamic: u32,
    pub max_descriptor_set_update_after_bind_uniform_buffers: u32,
    pub max_descriptor_set_update_after_bind_uniform_buffers_dynamic: u32,
    pub max_embedded_immutable_sampler_bindings: u32,
    pub max_embedded_immutable_samplers: u32,
    pub max_extra_primitive_overestimation_size: f32,
    pub max_fragment_shading_rate_attachment_texel_size: vk::Extent2D,
    pub max_fragment_shading_rate_attachment_texel_size_aspect_ratio: u32,
    pub max_fragment_shading_rate_coverage_samples: u32,
    pub max_fragment_shading_rate_rasterization_samples: vk::SampleCountFlags,
    pub max_fragment_size: vk::Extent2D,
    pub max_fragment_size_aspect_ratio: u32,
    pub max_geometry_count: u64,
    pub max_indirect_commands_indirect_stride: u32,
    pub max_indirect_commands_token_count: u32,
    pub max_indirect_commands_token_offset: u32,
    pub max_indirect_pipeline_count: u32,
    pub max_indirect_sequence_count: u32,
    pub max_indirect_shader_object_count: u32,
    pub max_inline_uniform_block_size: u32,
    pub max_inline_uniform_total_size: u32,
    pub max_instance_count: u64,
    pub max_memory_allocation_size: vk::DeviceSize,
    pub max_mesh_multiview_view_count: u32,
    pub max_mesh_output_components: u32,
    pub max_mesh_output_layers: u32,
    pub max_mesh_output_memory_size: u32,
    pub max_mesh_output_primitives: u32,
    pub max_mesh_output_vertices: u32,
    pub max_mesh_payload_and_output_memory_size: u32,
    pub max_mesh_payload_and_shared_memory_size: u32,
    pub max_mesh_shared_memory_size: u32,
    pub max_mesh_work_group_count: [u32; 3],
    pub max_mesh_work_group_invocations: u32,
    pub max_mesh_work_group_size: [u32; 3],
    pub max_mesh_work_group_total_count: u32,
    pub max_multi_draw_count: u32,
    pub max_multiview_instance_index: u32,
    pub max_multiview_view_count: u32,
    pub max_per_set_descriptors: u32,
    pub max_per_stage_descriptor_acceleration_structures: u32,
    pub max_per_stage_descriptor_inline_uniform_blocks: u32,
    pub max_per_stage_descriptor_update_after_bind_acceleration_structures: u32,
    pub max_per_stage_descriptor_update_after_bind_inline_uniform_blocks: u32,
    pub max_per_stage_descriptor_update_after_bind_input_attachments: u32,
    pub max_per_stage_descriptor_update_after_bind_sampled_images: u32,
    pub max_per_stage_descriptor_update_after_bind_samplers: u32,
    pub max_per_stage_descriptor_update_after_bind_storage_buffers: u32,
    pub max_per_stage_descriptor_update_after_bind_storage_images: u32,
    pub max_per_stage_descriptor_update_after_bind_uniform_buffers: u32,
    pub max_per_stage_update_after_bind_resources: u32,
    pub max_preferred_mesh_work_group_invocations: u32,
    pub max_preferred_task_work_group_invocations: u32,
    pub max_primitive_count: u64,
    pub max_push_data_size: vk::DeviceSize,
    pub max_push_descriptors: u32,
    pub max_ray_dispatch_invocation_count: u32,
    pub max_ray_hit_attribute_size: u32,
    pub max_ray_recursion_depth: u32,
    pub max_resource_descriptor_buffer_bindings: u32,
    pub max_resource_descriptor_buffer_range: vk::DeviceSize,
    pub max_resource_heap_size: vk::DeviceSize,
    pub max_sample_location_grid_size: vk::Extent2D,
    pub max_sampler_descriptor_buffer_bindings: u32,
    pub max_sampler_descriptor_buffer_range: vk::DeviceSize,
    pub max_sampler_heap_size: vk::DeviceSize,
    pub max_shader_group_stride: u32,
    pub max_subgroup_size: u32,
    pub max_task_payload_and_shared_memory_size: u32,
    pub max_task_payload_size: u32,
    pub max_task_shared_memory_size: u32,
    pub max_task_work_group_count: [u32; 3],
    pub max_task_work_group_invocations: u32,
    pub max_task_work_group_size: [u32; 3],
    pub max_task_work_group_total_count: u32,
    pub max_timeline_semaphore_value_difference: u64,
    pub max_transform_feedback_buffer_data_size: u32,
    pub max_transform_feedback_buffer_data_stride: u32,
    pub max_transform_feedback_buffer_size: vk::DeviceSize,
    pub max_transform_feedback_buffers: u32,
    pub max_transform_feedback_stream_data_size: u32,
    pub max_transform_feedback_streams: u32,
    pub max_update_after_bind_descriptors_in_all_pools: u32,
    pub max_vertex_attrib_divisor: u32,
    pub mesh_and_task_shader_derivatives: bool,
    pub mesh_output_per_primitive_granularity: u32,
    pub mesh_output_per_vertex_granularity: u32,
    pub min_acceleration_structure_scratch_offset_alignment: u32,
    pub min_fragment_shading_rate_attachment_texel_size: vk::Extent2D,
    pub min_imported_host_pointer_alignment: vk::DeviceSize,
    pub min_resource_heap_reserved_range: vk::DeviceSize,
    pub min_sampler_heap_reserved_range: vk::DeviceSize,
    pub min_sampler_heap_reserved_range_with_embedded: vk::DeviceSize,
    pub min_subgroup_size: u32,
    pub native_unaligned_performance: bool,
    pub non_strict_single_pixel_wide_lines_use_parallelogram: bool,
    pub non_strict_wide_lines_use_parallelogram: bool,
    pub optimal_tiling_layout_uuid: [u8; vk::UUID_SIZE],
    pub point_clipping_behavior: vk::PointClippingBehavior,
    pub polygon_mode_point_size: bool,
    pub prefers_compact_primitive_output: bool,
    pub prefers_compact_vertex_output: bool,
    pub prefers_local_invocation_primitive_output: bool,
    pub prefers_local_invocation_vertex_output: bool,
    pub primitive_fragment_shading_rate_with_multiple_viewports: bool,
    pub primitive_overestimation_size: f32,
    pub primitive_underestimation: bool,
    pub protected_descriptor_heaps: bool,
    pub protected_no_fault: bool,
    pub provoking_vertex_mode_per_pipeline: bool,
    pub quad_divergent_implicit_lod: bool,
    pub quad_operations_in_all_stages: bool,
    pub required_subgroup_size_stages: vk::ShaderStageFlags,
    pub resolve_srgb_format_applies_transfer_function: bool,
    pub resolve_srgb_format_supports_transfer_function_control: bool,
    pub resource_descriptor_buffer_address_space_size: vk::DeviceSize,
    pub resource_heap_alignment: vk::DeviceSize,
    pub rgba4_opaque_black_swizzled: bool,
    pub robust_buffer_access_update_after_bind: bool,
    pub robust_fragment_shading_rate_attachment_access: bool,
    pub robust_storage_buffer_access_size_alignment: vk::DeviceSize,
    pub robust_storage_buffer_descriptor_size: usize,
    pub robust_storage_texel_buffer_descriptor_size: usize,
    pub robust_uniform_buffer_access_size_alignment: vk::DeviceSize,
    pub robust_uniform_buffer_descriptor_size: usize,
    pub robust_uniform_texel_buffer_descriptor_size: usize,
    pub rounding_mode_independence: vk::ShaderFloatControlsIndependence,
    pub sample_location_coordinate_range: [f32; 2],
    pub sample_location_sample_counts: vk::SampleCountFlags,
    pub sample_location_sub_pixel_bits: u32,
    pub sampled_image_descriptor_size: usize,
    pub sampler_capture_replay_descriptor_data_size: usize,
    pub sampler_descriptor_alignment: vk::DeviceSize,
    pub sampler_descriptor_buffer_address_space_size: vk::DeviceSize,
    pub sampler_descriptor_size: usize,
    pub sampler_heap_alignment: vk::DeviceSize,
    pub sampler_ycbcr_conversion_count: u32,
    pub separate_depth_stencil_attachment_access: bool,
    pub shader_binary_uuid: [u8; vk::UUID_SIZE],
    pub shader_binary_version: u32,
    pub shader_denorm_flush_to_zero_float16: bool,
    pub shader_denorm_flush_to_zero_float32: bool,
    pub shader_denorm_flush_to_zero_float64: bool,
    pub shader_denorm_preserve_float16: bool,
    pub shader_denorm_preserve_float32: bool,
    pub shader_denorm_preserve_float64: bool,
    pub shader_group_base_alignment: u32,
    pub shader_group_handle_alignment: u32,
    pub shader_group_handle_capture_replay_size: u32,
    pub shader_group_handle_size: u32,
    pub shader_input_attachment_array_non_uniform_indexing_native: bool,
    pub shader_module_identifier_algorithm_uuid: [u8; vk::UUID_SIZE],
    pub shader_rounding_mode_rte_float16: bool,
    pub shader_rounding_mode_rte_float32: bool,
    pub shader_rounding_mode_rte_float64: bool,
    pub shader_rounding_mode_rtz_float16: bool,
    pub shader_rounding_mode_rtz_float32: bool,
    pub shader_rounding_mode_rtz_float64: bool,
    pub shader_sampled_image_array_non_uniform_indexing_native: bool,
    pub shader_signed_zero_inf_nan_preserve_float16: bool,
    pub shader_signed_zero_inf_nan_preserve_float32: bool,
    pub shader_signed_zero_inf_nan_preserve_float64: bool,
    pub shader_storage_buffer_array_non_uniform_indexing_native: bool,
    pub shader_storage_image_array_non_uniform_indexing_native: bool,
    pub shader_uniform_buffer_array_non_uniform_indexing_native: bool,
    pub sparse_descriptor_heaps: bool,
    pub storage_buffer_descriptor_size: usize,
    pub storage_image_descriptor_size: usize,
    pub storage_texel_buffer_descriptor_size: usize,
    pub storage_texel_buffer_offset_alignment_bytes: vk::DeviceSize,
    pub storage_texel_buffer_offset_single_texel_alignment: bool,
    pub subgroup_quad_operations_in_all_stages: bool,
    pub subgroup_size: u32,
    pub subgroup_supported_operations: vk::SubgroupFeatureFlags,
    pub subgroup_supported_stages: vk::ShaderStageFlags,
    pub supported_depth_resolve_modes: vk::ResolveModeFlags,
    pub supported_indirect_commands_input_modes: vk::IndirectCommandsInputModeFlagsEXT,
    pub supported_indirect_commands_shader_stages: vk::ShaderStageFlags,
    pub supported_indirect_commands_shader_stages_pipeline_binding: vk::ShaderStageFlags,
    pub supported_indirect_commands_shader_stages_shader_binding: vk::ShaderStageFlags,
    pub supported_operations: vk::SubgroupFeatureFlags,
    pub supported_queues: vk::QueueFlags,
    pub supported_stages: vk::ShaderStageFlags,
    pub supported_stencil_resolve_modes: vk::ResolveModeFlags,
    pub supports_non_zero_first_instance: bool,
    pub transform_feedback_draw: bool,
    pub transform_feedback_preserves_triangle_fan_provoking_vertex: bool,
    pub transform_feedback_queries: bool,
    pub transform_feedback_rasterization_stream_select: bool,
    pub transform_feedback_streams_lines_triangles: bool,
    pub tri_strip_vertex_order_independent_of_provoking_vertex: bool,
    pub uniform_buffer_descriptor_size: usize,
    pub uniform_texel_buffer_descriptor_size: usize,
    pub uniform_texel_buffer_offset_alignment_bytes: vk::DeviceSize,
    pub uniform_texel_buffer_offset_single_texel_alignment: bool,
    pub variable_sample_locations: bool,
}

impl Properties {
    // SAFETY: every field is a number, a flag or an array of numbers.
    pub const ZERO: Self = unsafe { std::mem::zeroed() };

    /// Fills every structure of the chain, except for its arrays behind pointers.
    pub fn fill(&self, chain: &mut Valid<vk::PhysicalDeviceProperties2>) {
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceAccelerationStructurePropertiesKHR>() {
            out.max_geometry_count = self.max_geometry_count;
            out.max_instance_count = self.max_instance_count;
            out.max_primitive_count = self.max_primitive_count;
            out.max_per_stage_descriptor_acceleration_structures =
                self.max_per_stage_descriptor_acceleration_structures;
            out.max_per_stage_descriptor_update_after_bind_acceleration_structures =
                self.max_per_stage_descriptor_update_after_bind_acceleration_structures;
            out.max_descriptor_set_acceleration_structures = self.max_descriptor_set_acceleration_structures;
            out.max_descriptor_set_update_after_bind_acceleration_structures =
                self.max_descriptor_set_update_after_bind_acceleration_structures;
            out.min_acceleration_structure_scratch_offset_alignment =
                self.min_acceleration_structure_scratch_offset_alignment;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceBlendOperationAdvancedPropertiesEXT>() {
            out.advanced_blend_max_color_attachments = self.advanced_blend_max_color_attachments;
            out.advanced_blend_independent_blend = self.advanced_blend_independent_blend.into();
            out.advanced_blend_non_premultiplied_src_color =
                self.advanced_blend_non_premultiplied_src_color.into();
            out.advanced_blend_non_premultiplied_dst_color =
                self.advanced_blend_non_premultiplied_dst_color.into();
            out.advanced_blend_correlated_overlap = self.advanced_blend_correlated_overlap.into();
            out.advanced_blend_all_operations = self.advanced_blend_all_operations.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceComputeShaderDerivativesPropertiesKHR>() {
            out.mesh_and_task_shader_derivatives = self.mesh_and_task_shader_derivatives.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceConservativeRasterizationPropertiesEXT>() {
            out.primitive_overestimation_size = self.primitive_overestimation_size;
            out.max_extra_primitive_overestimation_size = self.max_extra_primitive_overestimation_size;
            out.extra_primitive_overestimation_size_granularity =
                self.extra_primitive_overestimation_size_granularity;
            out.primitive_underestimation = self.primitive_underestimation.into();
            out.conservative_point_and_line_rasterization =
                self.conservative_point_and_line_rasterization.into();
            out.degenerate_triangles_rasterized = self.degenerate_triangles_rasterized.into();
            out.degenerate_lines_rasterized = self.degenerate_lines_rasterized.into();
            out.fully_covered_fragment_shader_input_variable =
                self.fully_covered_fragment_shader_input_variable.into();
            out.conservative_rasterization_post_depth_coverage =
                self.conservative_rasterization_post_depth_coverage.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceCooperativeMatrix2PropertiesNV>() {
            out.cooperative_matrix_workgroup_scope_max_workgroup_size =
                self.cooperative_matrix_workgroup_scope_max_workgroup_size;
            out.cooperative_matrix_flexible_dimensions_max_dimension =
                self.cooperative_matrix_flexible_dimensions_max_dimension;
            out.cooperative_matrix_workgroup_scope_reserved_shared_memory =
                self.cooperative_matrix_workgroup_scope_reserved_shared_memory;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceCooperativeMatrixPropertiesKHR>() {
            out.cooperative_matrix_supported_stages = self.cooperative_matrix_supported_stages;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceCopyMemoryIndirectPropertiesKHR>() {
            out.supported_queues = self.supported_queues;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceCustomBorderColorPropertiesEXT>() {
            out.max_custom_border_color_samplers = self.max_custom_border_color_samplers;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceDepthStencilResolveProperties>() {
            out.supported_depth_resolve_modes = self.supported_depth_resolve_modes;
            out.supported_stencil_resolve_modes = self.supported_stencil_resolve_modes;
            out.independent_resolve_none = self.independent_resolve_none.into();
            out.independent_resolve = self.independent_resolve.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceDescriptorBufferPropertiesEXT>() {
            out.combined_image_sampler_descriptor_single_array =
                self.combined_image_sampler_descriptor_single_array.into();
            out.bufferless_push_descriptors = self.bufferless_push_descriptors.into();
            out.allow_sampler_image_view_post_submit_creation =
                self.allow_sampler_image_view_post_submit_creation.into();
            out.descriptor_buffer_offset_alignment = self.descriptor_buffer_offset_alignment;
            out.max_descriptor_buffer_bindings = self.max_descriptor_buffer_bindings;
            out.max_resource_descriptor_buffer_bindings = self.max_resource_descriptor_buffer_bindings;
            out.max_sampler_descriptor_buffer_bindings = self.max_sampler_descriptor_buffer_bindings;
            out.max_embedded_immutable_sampler_bindings = self.max_embedded_immutable_sampler_bindings;
            out.max_embedded_immutable_samplers = self.max_embedded_immutable_samplers;
            out.buffer_capture_replay_descriptor_data_size = self.buffer_capture_replay_descriptor_data_size;
            out.image_capture_replay_descriptor_data_size = self.image_capture_replay_descriptor_data_size;
            out.image_view_capture_replay_descriptor_data_size =
                self.image_view_capture_replay_descriptor_data_size;
            out.sampler_capture_replay_descriptor_data_size =
                self.sampler_capture_replay_descriptor_data_size;
            out.acceleration_structure_capture_replay_descriptor_data_size =
                self.acceleration_structure_capture_replay_descriptor_data_size;
            out.sampler_descriptor_size = self.sampler_descriptor_size;
            out.combined_image_sampler_descriptor_size = self.combined_image_sampler_descriptor_size;
            out.sampled_image_descriptor_size = self.sampled_image_descriptor_size;
            out.storage_image_descriptor_size = self.storage_image_descriptor_size;
            out.uniform_texel_buffer_descriptor_size = self.uniform_texel_buffer_descriptor_size;
            out.robust_uniform_texel_buffer_descriptor_size =
                self.robust_uniform_texel_buffer_descriptor_size;
            out.storage_texel_buffer_descriptor_size = self.storage_texel_buffer_descriptor_size;
            out.robust_storage_texel_buffer_descriptor_size =
                self.robust_storage_texel_buffer_descriptor_size;
            out.uniform_buffer_descriptor_size = self.uniform_buffer_descriptor_size;
            out.robust_uniform_buffer_descriptor_size = self.robust_uniform_buffer_descriptor_size;
            out.storage_buffer_descriptor_size = self.storage_buffer_descriptor_size;
            out.robust_storage_buffer_descriptor_size = self.robust_storage_buffer_descriptor_size;
            out.input_attachment_descriptor_size = self.input_attachment_descriptor_size;
            out.acceleration_structure_descriptor_size = self.acceleration_structure_descriptor_size;
            out.max_sampler_descriptor_buffer_range = self.max_sampler_descriptor_buffer_range;
            out.max_resource_descriptor_buffer_range = self.max_resource_descriptor_buffer_range;
            out.sampler_descriptor_buffer_address_space_size =
                self.sampler_descriptor_buffer_address_space_size;
            out.resource_descriptor_buffer_address_space_size =
                self.resource_descriptor_buffer_address_space_size;
            out.descriptor_buffer_address_space_size = self.descriptor_buffer_address_space_size;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceDescriptorHeapPropertiesEXT>() {
            out.sampler_heap_alignment = self.sampler_heap_alignment;
            out.resource_heap_alignment = self.resource_heap_alignment;
            out.max_sampler_heap_size = self.max_sampler_heap_size;
            out.max_resource_heap_size = self.max_resource_heap_size;
            out.min_sampler_heap_reserved_range = self.min_sampler_heap_reserved_range;
            out.min_sampler_heap_reserved_range_with_embedded =
                self.min_sampler_heap_reserved_range_with_embedded;
            out.min_resource_heap_reserved_range = self.min_resource_heap_reserved_range;
            out.sampler_descriptor_size = self.descriptor_heap_sampler_descriptor_size;
            out.image_descriptor_size = self.image_descriptor_size;
            out.buffer_descriptor_size = self.buffer_descriptor_size;
            out.sampler_descriptor_alignment = self.sampler_descriptor_alignment;
            out.image_descriptor_alignment = self.image_descriptor_alignment;
            out.buffer_descriptor_alignment = self.buffer_descriptor_alignment;
            out.max_push_data_size = self.max_push_data_size;
            out.image_capture_replay_opaque_data_size = self.image_capture_replay_opaque_data_size;
            out.max_descriptor_heap_embedded_samplers = self.max_descriptor_heap_embedded_samplers;
            out.sampler_ycbcr_conversion_count = self.sampler_ycbcr_conversion_count;
            out.sparse_descriptor_heaps = self.sparse_descriptor_heaps.into();
            out.protected_descriptor_heaps = self.protected_descriptor_heaps.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceDescriptorIndexingProperties>() {
            out.max_update_after_bind_descriptors_in_all_pools =
                self.max_update_after_bind_descriptors_in_all_pools;
            out.shader_uniform_buffer_array_non_uniform_indexing_native =
                self.shader_uniform_buffer_array_non_uniform_indexing_native.into();
            out.shader_sampled_image_array_non_uniform_indexing_native =
                self.shader_sampled_image_array_non_uniform_indexing_native.into();
            out.shader_storage_buffer_array_non_uniform_indexing_native =
                self.shader_storage_buffer_array_non_uniform_indexing_native.into();
            out.shader_storage_image_array_non_uniform_indexing_native =
                self.shader_storage_image_array_non_uniform_indexing_native.into();
            out.shader_input_attachment_array_non_uniform_indexing_native =
                self.shader_input_attachment_array_non_uniform_indexing_native.into();
            out.robust_buffer_access_update_after_bind = self.robust_buffer_access_update_after_bind.into();
            out.quad_divergent_implicit_lod = self.quad_divergent_implicit_lod.into();
            out.max_per_stage_descriptor_update_after_bind_samplers =
                self.max_per_stage_descriptor_update_after_bind_samplers;
            out.max_per_stage_descriptor_update_after_bind_uniform_buffers =
                self.max_per_stage_descriptor_update_after_bind_uniform_buffers;
            out.max_per_stage_descriptor_update_after_bind_storage_buffers =
                self.max_per_stage_descriptor_update_after_bind_storage_buffers;
            out.max_per_stage_descriptor_update_after_bind_sampled_images =
                self.max_per_stage_descriptor_update_after_bind_sampled_images;
            out.max_per_stage_descriptor_update_after_bind_storage_images =
                self.max_per_stage_descriptor_update_after_bind_storage_images;
            out.max_per_stage_descriptor_update_after_bind_input_attachments =
                self.max_per_stage_descriptor_update_after_bind_input_attachments;
            out.max_per_stage_update_after_bind_resources = self.max_per_stage_update_after_bind_resources;
            out.max_descriptor_set_update_after_bind_samplers =
                self.max_descriptor_set_update_after_bind_samplers;
            out.max_descriptor_set_update_after_bind_uniform_buffers =
                self.max_descriptor_set_update_after_bind_uniform_buffers;
            out.max_descriptor_set_update_after_bind_uniform_buffers_dynamic =
                self.max_descriptor_set_update_after_bind_uniform_buffers_dynamic;
            out.max_descriptor_set_update_after_bind_storage_buffers =
                self.max_descriptor_set_update_after_bind_storage_buffers;
            out.max_descriptor_set_update_after_bind_storage_buffers_dynamic =
                self.max_descriptor_set_update_after_bind_storage_buffers_dynamic;
            out.max_descriptor_set_update_after_bind_sampled_images =
                self.max_descriptor_set_update_after_bind_sampled_images;
            out.max_descriptor_set_update_after_bind_storage_images =
                self.max_descriptor_set_update_after_bind_storage_images;
            out.max_descriptor_set_update_after_bind_input_attachments =
                self.max_descriptor_set_update_after_bind_input_attachments;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceDeviceGeneratedCommandsPropertiesEXT>() {
            out.max_indirect_pipeline_count = self.max_indirect_pipeline_count;
            out.max_indirect_shader_object_count = self.max_indirect_shader_object_count;
            out.max_indirect_sequence_count = self.max_indirect_sequence_count;
            out.max_indirect_commands_token_count = self.max_indirect_commands_token_count;
            out.max_indirect_commands_token_offset = self.max_indirect_commands_token_offset;
            out.max_indirect_commands_indirect_stride = self.max_indirect_commands_indirect_stride;
            out.supported_indirect_commands_input_modes = self.supported_indirect_commands_input_modes;
            out.supported_indirect_commands_shader_stages = self.supported_indirect_commands_shader_stages;
            out.supported_indirect_commands_shader_stages_pipeline_binding =
                self.supported_indirect_commands_shader_stages_pipeline_binding;
            out.supported_indirect_commands_shader_stages_shader_binding =
                self.supported_indirect_commands_shader_stages_shader_binding;
            out.device_generated_commands_transform_feedback =
                self.device_generated_commands_transform_feedback.into();
            out.device_generated_commands_multi_draw_indirect_count =
                self.device_generated_commands_multi_draw_indirect_count.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceDriverProperties>() {
            out.driver_id = self.driver_id;
            out.driver_name = self.driver_name;
            out.driver_info = self.driver_info;
            out.conformance_version = self.conformance_version;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceExtendedDynamicState3PropertiesEXT>() {
            out.dynamic_primitive_topology_unrestricted = self.dynamic_primitive_topology_unrestricted.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceExternalMemoryHostPropertiesEXT>() {
            out.min_imported_host_pointer_alignment = self.min_imported_host_pointer_alignment;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceFloatControlsProperties>() {
            out.denorm_behavior_independence = self.denorm_behavior_independence;
            out.rounding_mode_independence = self.rounding_mode_independence;
            out.shader_signed_zero_inf_nan_preserve_float16 =
                self.shader_signed_zero_inf_nan_preserve_float16.into();
            out.shader_signed_zero_inf_nan_preserve_float32 =
                self.shader_signed_zero_inf_nan_preserve_float32.into();
            out.shader_signed_zero_inf_nan_preserve_float64 =
                self.shader_signed_zero_inf_nan_preserve_float64.into();
            out.shader_denorm_preserve_float16 = self.shader_denorm_preserve_float16.into();
            out.shader_denorm_preserve_float32 = self.shader_denorm_preserve_float32.into();
            out.shader_denorm_preserve_float64 = self.shader_denorm_preserve_float64.into();
            out.shader_denorm_flush_to_zero_float16 = self.shader_denorm_flush_to_zero_float16.into();
            out.shader_denorm_flush_to_zero_float32 = self.shader_denorm_flush_to_zero_float32.into();
            out.shader_denorm_flush_to_zero_float64 = self.shader_denorm_flush_to_zero_float64.into();
            out.shader_rounding_mode_rte_float16 = self.shader_rounding_mode_rte_float16.into();
            out.shader_rounding_mode_rte_float32 = self.shader_rounding_mode_rte_float32.into();
            out.shader_rounding_mode_rte_float64 = self.shader_rounding_mode_rte_float64.into();
            out.shader_rounding_mode_rtz_float16 = self.shader_rounding_mode_rtz_float16.into();
            out.shader_rounding_mode_rtz_float32 = self.shader_rounding_mode_rtz_float32.into();
            out.shader_rounding_mode_rtz_float64 = self.shader_rounding_mode_rtz_float64.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceFragmentShaderBarycentricPropertiesKHR>() {
            out.tri_strip_vertex_order_independent_of_provoking_vertex =
                self.tri_strip_vertex_order_independent_of_provoking_vertex.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceFragmentShadingRatePropertiesKHR>() {
            out.min_fragment_shading_rate_attachment_texel_size =
                self.min_fragment_shading_rate_attachment_texel_size;
            out.max_fragment_shading_rate_attachment_texel_size =
                self.max_fragment_shading_rate_attachment_texel_size;
            out.max_fragment_shading_rate_attachment_texel_size_aspect_ratio =
                self.max_fragment_shading_rate_attachment_texel_size_aspect_ratio;
            out.primitive_fragment_shading_rate_with_multiple_viewports =
                self.primitive_fragment_shading_rate_with_multiple_viewports.into();
            out.layered_shading_rate_attachments = self.layered_shading_rate_attachments.into();
            out.fragment_shading_rate_non_trivial_combiner_ops =
                self.fragment_shading_rate_non_trivial_combiner_ops.into();
            out.max_fragment_size = self.max_fragment_size;
            out.max_fragment_size_aspect_ratio = self.max_fragment_size_aspect_ratio;
            out.max_fragment_shading_rate_coverage_samples = self.max_fragment_shading_rate_coverage_samples;
            out.max_fragment_shading_rate_rasterization_samples =
                self.max_fragment_shading_rate_rasterization_samples;
            out.fragment_shading_rate_with_shader_depth_stencil_writes =
                self.fragment_shading_rate_with_shader_depth_stencil_writes.into();
            out.fragment_shading_rate_with_sample_mask = self.fragment_shading_rate_with_sample_mask.into();
            out.fragment_shading_rate_with_shader_sample_mask =
                self.fragment_shading_rate_with_shader_sample_mask.into();
            out.fragment_shading_rate_with_conservative_rasterization =
                self.fragment_shading_rate_with_conservative_rasterization.into();
            out.fragment_shading_rate_with_fragment_shader_interlock =
                self.fragment_shading_rate_with_fragment_shader_interlock.into();
            out.fragment_shading_rate_with_custom_sample_locations =
                self.fragment_shading_rate_with_custom_sample_locations.into();
            out.fragment_shading_rate_strict_multiply_combiner =
                self.fragment_shading_rate_strict_multiply_combiner.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceGraphicsPipelineLibraryPropertiesEXT>() {
            out.graphics_pipeline_library_fast_linking = self.graphics_pipeline_library_fast_linking.into();
            out.graphics_pipeline_library_independent_interpolation_decoration =
                self.graphics_pipeline_library_independent_interpolation_decoration.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceHostImageCopyProperties>() {
            out.optimal_tiling_layout_uuid = self.optimal_tiling_layout_uuid;
            out.identical_memory_type_requirements = self.identical_memory_type_requirements.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceIDProperties>() {
            out.device_uuid = self.device_uuid;
            out.driver_uuid = self.driver_uuid;
            out.device_luid = self.device_luid;
            out.device_node_mask = self.device_node_mask;
            out.device_luid_valid = self.device_luid_valid.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceInlineUniformBlockProperties>() {
            out.max_inline_uniform_block_size = self.max_inline_uniform_block_size;
            out.max_per_stage_descriptor_inline_uniform_blocks =
                self.max_per_stage_descriptor_inline_uniform_blocks;
            out.max_per_stage_descriptor_update_after_bind_inline_uniform_blocks =
                self.max_per_stage_descriptor_update_after_bind_inline_uniform_blocks;
            out.max_descriptor_set_inline_uniform_blocks = self.max_descriptor_set_inline_uniform_blocks;
            out.max_descriptor_set_update_after_bind_inline_uniform_blocks =
                self.max_descriptor_set_update_after_bind_inline_uniform_blocks;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceLegacyVertexAttributesPropertiesEXT>() {
            out.native_unaligned_performance = self.native_unaligned_performance.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceLineRasterizationProperties>() {
            out.line_sub_pixel_precision_bits = self.line_sub_pixel_precision_bits;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceMaintenance10PropertiesKHR>() {
            out.rgba4_opaque_black_swizzled = self.rgba4_opaque_black_swizzled.into();
            out.resolve_srgb_format_applies_transfer_function =
                self.resolve_srgb_format_applies_transfer_function.into();
            out.resolve_srgb_format_supports_transfer_function_control =
                self.resolve_srgb_format_supports_transfer_function_control.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceMaintenance3Properties>() {
            out.max_per_set_descriptors = self.max_per_set_descriptors;
            out.max_memory_allocation_size = self.max_memory_allocation_size;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceMaintenance4Properties>() {
            out.max_buffer_size = self.max_buffer_size;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceMaintenance5Properties>() {
            out.early_fragment_multisample_coverage_after_sample_counting =
                self.early_fragment_multisample_coverage_after_sample_counting.into();
            out.early_fragment_sample_mask_test_before_sample_counting =
                self.early_fragment_sample_mask_test_before_sample_counting.into();
            out.depth_stencil_swizzle_one_support = self.depth_stencil_swizzle_one_support.into();
            out.polygon_mode_point_size = self.polygon_mode_point_size.into();
            out.non_strict_single_pixel_wide_lines_use_parallelogram =
                self.non_strict_single_pixel_wide_lines_use_parallelogram.into();
            out.non_strict_wide_lines_use_parallelogram = self.non_strict_wide_lines_use_parallelogram.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceMaintenance6Properties>() {
            out.block_texel_view_compatible_multiple_layers =
                self.block_texel_view_compatible_multiple_layers.into();
            out.max_combined_image_sampler_descriptor_count =
                self.max_combined_image_sampler_descriptor_count;
            out.fragment_shading_rate_clamp_combiner_inputs =
                self.fragment_shading_rate_clamp_combiner_inputs.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceMaintenance7PropertiesKHR>() {
            out.robust_fragment_shading_rate_attachment_access =
                self.robust_fragment_shading_rate_attachment_access.into();
            out.separate_depth_stencil_attachment_access =
                self.separate_depth_stencil_attachment_access.into();
            out.max_descriptor_set_total_uniform_buffers_dynamic =
                self.max_descriptor_set_total_uniform_buffers_dynamic;
            out.max_descriptor_set_total_storage_buffers_dynamic =
                self.max_descriptor_set_total_storage_buffers_dynamic;
            out.max_descriptor_set_total_buffers_dynamic = self.max_descriptor_set_total_buffers_dynamic;
            out.max_descriptor_set_update_after_bind_total_uniform_buffers_dynamic =
                self.max_descriptor_set_update_after_bind_total_uniform_buffers_dynamic;
            out.max_descriptor_set_update_after_bind_total_storage_buffers_dynamic =
                self.max_descriptor_set_update_after_bind_total_storage_buffers_dynamic;
            out.max_descriptor_set_update_after_bind_total_buffers_dynamic =
                self.max_descriptor_set_update_after_bind_total_buffers_dynamic;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceMaintenance9PropertiesKHR>() {
            out.image2_d_view_of3_d_sparse = self.image2_d_view_of3_d_sparse.into();
            out.default_vertex_attribute_value = self.default_vertex_attribute_value;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceMeshShaderPropertiesEXT>() {
            out.max_task_work_group_total_count = self.max_task_work_group_total_count;
            out.max_task_work_group_count = self.max_task_work_group_count;
            out.max_task_work_group_invocations = self.max_task_work_group_invocations;
            out.max_task_work_group_size = self.max_task_work_group_size;
            out.max_task_payload_size = self.max_task_payload_size;
            out.max_task_shared_memory_size = self.max_task_shared_memory_size;
            out.max_task_payload_and_shared_memory_size = self.max_task_payload_and_shared_memory_size;
            out.max_mesh_work_group_total_count = self.max_mesh_work_group_total_count;
            out.max_mesh_work_group_count = self.max_mesh_work_group_count;
            out.max_mesh_work_group_invocations = self.max_mesh_work_group_invocations;
            out.max_mesh_work_group_size = self.max_mesh_work_group_size;
            out.max_mesh_shared_memory_size = self.max_mesh_shared_memory_size;
            out.max_mesh_payload_and_shared_memory_size = self.max_mesh_payload_and_shared_memory_size;
            out.max_mesh_output_memory_size = self.max_mesh_output_memory_size;
            out.max_mesh_payload_and_output_memory_size = self.max_mesh_payload_and_output_memory_size;
            out.max_mesh_output_components = self.max_mesh_output_components;
            out.max_mesh_output_vertices = self.max_mesh_output_vertices;
            out.max_mesh_output_primitives = self.max_mesh_output_primitives;
            out.max_mesh_output_layers = self.max_mesh_output_layers;
            out.max_mesh_multiview_view_count = self.max_mesh_multiview_view_count;
            out.mesh_output_per_vertex_granularity = self.mesh_output_per_vertex_granularity;
            out.mesh_output_per_primitive_granularity = self.mesh_output_per_primitive_granularity;
            out.max_preferred_task_work_group_invocations = self.max_preferred_task_work_group_invocations;
            out.max_preferred_mesh_work_group_invocations = self.max_preferred_mesh_work_group_invocations;
            out.prefers_local_invocation_vertex_output = self.prefers_local_invocation_vertex_output.into();
            out.prefers_local_invocation_primitive_output =
                self.prefers_local_invocation_primitive_output.into();
            out.prefers_compact_vertex_output = self.prefers_compact_vertex_output.into();
            out.prefers_compact_primitive_output = self.prefers_compact_primitive_output.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceMultiDrawPropertiesEXT>() {
            out.max_multi_draw_count = self.max_multi_draw_count;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceMultiviewProperties>() {
            out.max_multiview_view_count = self.max_multiview_view_count;
            out.max_multiview_instance_index = self.max_multiview_instance_index;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceNestedCommandBufferPropertiesEXT>() {
            out.max_command_buffer_nesting_level = self.max_command_buffer_nesting_level;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDevicePipelineRobustnessProperties>() {
            out.default_robustness_storage_buffers = self.default_robustness_storage_buffers;
            out.default_robustness_uniform_buffers = self.default_robustness_uniform_buffers;
            out.default_robustness_vertex_inputs = self.default_robustness_vertex_inputs;
            out.default_robustness_images = self.default_robustness_images;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDevicePointClippingProperties>() {
            out.point_clipping_behavior = self.point_clipping_behavior;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceProtectedMemoryProperties>() {
            out.protected_no_fault = self.protected_no_fault.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceProvokingVertexPropertiesEXT>() {
            out.provoking_vertex_mode_per_pipeline = self.provoking_vertex_mode_per_pipeline.into();
            out.transform_feedback_preserves_triangle_fan_provoking_vertex =
                self.transform_feedback_preserves_triangle_fan_provoking_vertex.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDevicePushDescriptorProperties>() {
            out.max_push_descriptors = self.max_push_descriptors;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceRayTracingPipelinePropertiesKHR>() {
            out.shader_group_handle_size = self.shader_group_handle_size;
            out.max_ray_recursion_depth = self.max_ray_recursion_depth;
            out.max_shader_group_stride = self.max_shader_group_stride;
            out.shader_group_base_alignment = self.shader_group_base_alignment;
            out.shader_group_handle_capture_replay_size = self.shader_group_handle_capture_replay_size;
            out.max_ray_dispatch_invocation_count = self.max_ray_dispatch_invocation_count;
            out.shader_group_handle_alignment = self.shader_group_handle_alignment;
            out.max_ray_hit_attribute_size = self.max_ray_hit_attribute_size;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceRobustness2PropertiesKHR>() {
            out.robust_storage_buffer_access_size_alignment =
                self.robust_storage_buffer_access_size_alignment;
            out.robust_uniform_buffer_access_size_alignment =
                self.robust_uniform_buffer_access_size_alignment;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceSampleLocationsPropertiesEXT>() {
            out.sample_location_sample_counts = self.sample_location_sample_counts;
            out.max_sample_location_grid_size = self.max_sample_location_grid_size;
            out.sample_location_coordinate_range = self.sample_location_coordinate_range;
            out.sample_location_sub_pixel_bits = self.sample_location_sub_pixel_bits;
            out.variable_sample_locations = self.variable_sample_locations.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceSamplerFilterMinmaxProperties>() {
            out.filter_minmax_single_component_formats = self.filter_minmax_single_component_formats.into();
            out.filter_minmax_image_component_mapping = self.filter_minmax_image_component_mapping.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceShaderIntegerDotProductProperties>() {
            out.integer_dot_product8_bit_unsigned_accelerated =
                self.integer_dot_product8_bit_unsigned_accelerated.into();
            out.integer_dot_product8_bit_signed_accelerated =
                self.integer_dot_product8_bit_signed_accelerated.into();
            out.integer_dot_product8_bit_mixed_signedness_accelerated =
                self.integer_dot_product8_bit_mixed_signedness_accelerated.into();
            out.integer_dot_product4x8_bit_packed_unsigned_accelerated =
                self.integer_dot_product4x8_bit_packed_unsigned_accelerated.into();
            out.integer_dot_product4x8_bit_packed_signed_accelerated =
                self.integer_dot_product4x8_bit_packed_signed_accelerated.into();
            out.integer_dot_product4x8_bit_packed_mixed_signedness_accelerated =
                self.integer_dot_product4x8_bit_packed_mixed_signedness_accelerated.into();
            out.integer_dot_product16_bit_unsigned_accelerated =
                self.integer_dot_product16_bit_unsigned_accelerated.into();
            out.integer_dot_product16_bit_signed_accelerated =
                self.integer_dot_product16_bit_signed_accelerated.into();
            out.integer_dot_product16_bit_mixed_signedness_accelerated =
                self.integer_dot_product16_bit_mixed_signedness_accelerated.into();
            out.integer_dot_product32_bit_unsigned_accelerated =
                self.integer_dot_product32_bit_unsigned_accelerated.into();
            out.integer_dot_product32_bit_signed_accelerated =
                self.integer_dot_product32_bit_signed_accelerated.into();
            out.integer_dot_product32_bit_mixed_signedness_accelerated =
                self.integer_dot_product32_bit_mixed_signedness_accelerated.into();
            out.integer_dot_product64_bit_unsigned_accelerated =
                self.integer_dot_product64_bit_unsigned_accelerated.into();
            out.integer_dot_product64_bit_signed_accelerated =
                self.integer_dot_product64_bit_signed_accelerated.into();
            out.integer_dot_product64_bit_mixed_signedness_accelerated =
                self.integer_dot_product64_bit_mixed_signedness_accelerated.into();
            out.integer_dot_product_accumulating_saturating8_bit_unsigned_accelerated =
                self.integer_dot_product_accumulating_saturating8_bit_unsigned_accelerated.into();
            out.integer_dot_product_accumulating_saturating8_bit_signed_accelerated =
                self.integer_dot_product_accumulating_saturating8_bit_signed_accelerated.into();
            out.integer_dot_product_accumulating_saturating8_bit_mixed_signedness_accelerated =
                self.integer_dot_product_accumulating_saturating8_bit_mixed_signedness_accelerated.into();
            out.integer_dot_product_accumulating_saturating4x8_bit_packed_unsigned_accelerated =
                self.integer_dot_product_accumulating_saturating4x8_bit_packed_unsigned_accelerated.into();
            out.integer_dot_product_accumulating_saturating4x8_bit_packed_signed_accelerated =
                self.integer_dot_product_accumulating_saturating4x8_bit_packed_signed_accelerated.into();
            out.integer_dot_product_accumulating_saturating4x8_bit_packed_mixed_signedness_accelerated = self
                .integer_dot_product_accumulating_saturating4x8_bit_packed_mixed_signedness_accelerated
                .into();
            out.integer_dot_product_accumulating_saturating16_bit_unsigned_accelerated =
                self.integer_dot_product_accumulating_saturating16_bit_unsigned_accelerated.into();
            out.integer_dot_product_accumulating_saturating16_bit_signed_accelerated =
                self.integer_dot_product_accumulating_saturating16_bit_signed_accelerated.into();
            out.integer_dot_product_accumulating_saturating16_bit_mixed_signedness_accelerated =
                self.integer_dot_product_accumulating_saturating16_bit_mixed_signedness_accelerated.into();
            out.integer_dot_product_accumulating_saturating32_bit_unsigned_accelerated =
                self.integer_dot_product_accumulating_saturating32_bit_unsigned_accelerated.into();
            out.integer_dot_product_accumulating_saturating32_bit_signed_accelerated =
                self.integer_dot_product_accumulating_saturating32_bit_signed_accelerated.into();
            out.integer_dot_product_accumulating_saturating32_bit_mixed_signedness_accelerated =
                self.integer_dot_product_accumulating_saturating32_bit_mixed_signedness_accelerated.into();
            out.integer_dot_product_accumulating_saturating64_bit_unsigned_accelerated =
                self.integer_dot_product_accumulating_saturating64_bit_unsigned_accelerated.into();
            out.integer_dot_product_accumulating_saturating64_bit_signed_accelerated =
                self.integer_dot_product_accumulating_saturating64_bit_signed_accelerated.into();
            out.integer_dot_product_accumulating_saturating64_bit_mixed_signedness_accelerated =
                self.integer_dot_product_accumulating_saturating64_bit_mixed_signedness_accelerated.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceShaderModuleIdentifierPropertiesEXT>() {
            out.shader_module_identifier_algorithm_uuid = self.shader_module_identifier_algorithm_uuid;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceShaderObjectPropertiesEXT>() {
            out.shader_binary_uuid = self.shader_binary_uuid;
            out.shader_binary_version = self.shader_binary_version;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceSubgroupProperties>() {
            out.subgroup_size = self.subgroup_size;
            out.supported_stages = self.supported_stages;
            out.supported_operations = self.supported_operations;
            out.quad_operations_in_all_stages = self.quad_operations_in_all_stages.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceSubgroupSizeControlProperties>() {
            out.min_subgroup_size = self.min_subgroup_size;
            out.max_subgroup_size = self.max_subgroup_size;
            out.max_compute_workgroup_subgroups = self.max_compute_workgroup_subgroups;
            out.required_subgroup_size_stages = self.required_subgroup_size_stages;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceTexelBufferAlignmentProperties>() {
            out.storage_texel_buffer_offset_alignment_bytes =
                self.storage_texel_buffer_offset_alignment_bytes;
            out.storage_texel_buffer_offset_single_texel_alignment =
                self.storage_texel_buffer_offset_single_texel_alignment.into();
            out.uniform_texel_buffer_offset_alignment_bytes =
                self.uniform_texel_buffer_offset_alignment_bytes;
            out.uniform_texel_buffer_offset_single_texel_alignment =
                self.uniform_texel_buffer_offset_single_texel_alignment.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceTimelineSemaphoreProperties>() {
            out.max_timeline_semaphore_value_difference = self.max_timeline_semaphore_value_difference;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceTransformFeedbackPropertiesEXT>() {
            out.max_transform_feedback_streams = self.max_transform_feedback_streams;
            out.max_transform_feedback_buffers = self.max_transform_feedback_buffers;
            out.max_transform_feedback_buffer_size = self.max_transform_feedback_buffer_size;
            out.max_transform_feedback_stream_data_size = self.max_transform_feedback_stream_data_size;
            out.max_transform_feedback_buffer_data_size = self.max_transform_feedback_buffer_data_size;
            out.max_transform_feedback_buffer_data_stride = self.max_transform_feedback_buffer_data_stride;
            out.transform_feedback_queries = self.transform_feedback_queries.into();
            out.transform_feedback_streams_lines_triangles =
                self.transform_feedback_streams_lines_triangles.into();
            out.transform_feedback_rasterization_stream_select =
                self.transform_feedback_rasterization_stream_select.into();
            out.transform_feedback_draw = self.transform_feedback_draw.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceVertexAttributeDivisorProperties>() {
            out.max_vertex_attrib_divisor = self.max_vertex_attrib_divisor;
            out.supports_non_zero_first_instance = self.supports_non_zero_first_instance.into();
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceVertexAttributeDivisorPropertiesEXT>() {
            out.max_vertex_attrib_divisor = self.max_vertex_attrib_divisor;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceVulkan11Properties>() {
            out.device_uuid = self.device_uuid;
            out.driver_uuid = self.driver_uuid;
            out.device_luid = self.device_luid;
            out.device_node_mask = self.device_node_mask;
            out.device_luid_valid = self.device_luid_valid.into();
            out.subgroup_size = self.subgroup_size;
            out.subgroup_supported_stages = self.subgroup_supported_stages;
            out.subgroup_supported_operations = self.subgroup_supported_operations;
            out.subgroup_quad_operations_in_all_stages = self.subgroup_quad_operations_in_all_stages.into();
            out.point_clipping_behavior = self.point_clipping_behavior;
            out.max_multiview_view_count = self.max_multiview_view_count;
            out.max_multiview_instance_index = self.max_multiview_instance_index;
            out.protected_no_fault = self.protected_no_fault.into();
            out.max_per_set_descriptors = self.max_per_set_descriptors;
            out.max_memory_allocation_size = self.max_memory_allocation_size;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceVulkan12Properties>() {
            out.driver_id = self.driver_id;
            out.driver_name = self.driver_name;
            out.driver_info = self.driver_info;
            out.conformance_version = self.conformance_version;
            out.denorm_behavior_independence = self.denorm_behavior_independence;
            out.rounding_mode_independence = self.rounding_mode_independence;
            out.shader_signed_zero_inf_nan_preserve_float16 =
                self.shader_signed_zero_inf_nan_preserve_float16.into();
            out.shader_signed_zero_inf_nan_preserve_float32 =
                self.shader_signed_zero_inf_nan_preserve_float32.into();
            out.shader_signed_zero_inf_nan_preserve_float64 =
                self.shader_signed_zero_inf_nan_preserve_float64.into();
            out.shader_denorm_preserve_float16 = self.shader_denorm_preserve_float16.into();
            out.shader_denorm_preserve_float32 = self.shader_denorm_preserve_float32.into();
            out.shader_denorm_preserve_float64 = self.shader_denorm_preserve_float64.into();
            out.shader_denorm_flush_to_zero_float16 = self.shader_denorm_flush_to_zero_float16.into();
            out.shader_denorm_flush_to_zero_float32 = self.shader_denorm_flush_to_zero_float32.into();
            out.shader_denorm_flush_to_zero_float64 = self.shader_denorm_flush_to_zero_float64.into();
            out.shader_rounding_mode_rte_float16 = self.shader_rounding_mode_rte_float16.into();
            out.shader_rounding_mode_rte_float32 = self.shader_rounding_mode_rte_float32.into();
            out.shader_rounding_mode_rte_float64 = self.shader_rounding_mode_rte_float64.into();
            out.shader_rounding_mode_rtz_float16 = self.shader_rounding_mode_rtz_float16.into();
            out.shader_rounding_mode_rtz_float32 = self.shader_rounding_mode_rtz_float32.into();
            out.shader_rounding_mode_rtz_float64 = self.shader_rounding_mode_rtz_float64.into();
            out.max_update_after_bind_descriptors_in_all_pools =
                self.max_update_after_bind_descriptors_in_all_pools;
            out.shader_uniform_buffer_array_non_uniform_indexing_native =
                self.shader_uniform_buffer_array_non_uniform_indexing_native.into();
            out.shader_sampled_image_array_non_uniform_indexing_native =
                self.shader_sampled_image_array_non_uniform_indexing_native.into();
            out.shader_storage_buffer_array_non_uniform_indexing_native =
                self.shader_storage_buffer_array_non_uniform_indexing_native.into();
            out.shader_storage_image_array_non_uniform_indexing_native =
                self.shader_storage_image_array_non_uniform_indexing_native.into();
            out.shader_input_attachment_array_non_uniform_indexing_native =
                self.shader_input_attachment_array_non_uniform_indexing_native.into();
            out.robust_buffer_access_update_after_bind = self.robust_buffer_access_update_after_bind.into();
            out.quad_divergent_implicit_lod = self.quad_divergent_implicit_lod.into();
            out.max_per_stage_descriptor_update_after_bind_samplers =
                self.max_per_stage_descriptor_update_after_bind_samplers;
            out.max_per_stage_descriptor_update_after_bind_uniform_buffers =
                self.max_per_stage_descriptor_update_after_bind_uniform_buffers;
            out.max_per_stage_descriptor_update_after_bind_storage_buffers =
                self.max_per_stage_descriptor_update_after_bind_storage_buffers;
            out.max_per_stage_descriptor_update_after_bind_sampled_images =
                self.max_per_stage_descriptor_update_after_bind_sampled_images;
            out.max_per_stage_descriptor_update_after_bind_storage_images =
                self.max_per_stage_descriptor_update_after_bind_storage_images;
            out.max_per_stage_descriptor_update_after_bind_input_attachments =
                self.max_per_stage_descriptor_update_after_bind_input_attachments;
            out.max_per_stage_update_after_bind_resources = self.max_per_stage_update_after_bind_resources;
            out.max_descriptor_set_update_after_bind_samplers =
                self.max_descriptor_set_update_after_bind_samplers;
            out.max_descriptor_set_update_after_bind_uniform_buffers =
                self.max_descriptor_set_update_after_bind_uniform_buffers;
            out.max_descriptor_set_update_after_bind_uniform_buffers_dynamic =
                self.max_descriptor_set_update_after_bind_uniform_buffers_dynamic;
            out.max_descriptor_set_update_after_bind_storage_buffers =
                self.max_descriptor_set_update_after_bind_storage_buffers;
            out.max_descriptor_set_update_after_bind_storage_buffers_dynamic =
                self.max_descriptor_set_update_after_bind_storage_buffers_dynamic;
            out.max_descriptor_set_update_after_bind_sampled_images =
                self.max_descriptor_set_update_after_bind_sampled_images;
            out.max_descriptor_set_update_after_bind_storage_images =
                self.max_descriptor_set_update_after_bind_storage_images;
            out.max_descriptor_set_update_after_bind_input_attachments =
                self.max_descriptor_set_update_after_bind_input_attachments;
            out.supported_depth_resolve_modes = self.supported_depth_resolve_modes;
            out.supported_stencil_resolve_modes = self.supported_stencil_resolve_modes;
            out.independent_resolve_none = self.independent_resolve_none.into();
            out.independent_resolve = self.independent_resolve.into();
            out.filter_minmax_single_component_formats = self.filter_minmax_single_component_formats.into();
            out.filter_minmax_image_component_mapping = self.filter_minmax_image_component_mapping.into();
            out.max_timeline_semaphore_value_difference = self.max_timeline_semaphore_value_difference;
            out.framebuffer_integer_color_sample_counts = self.framebuffer_integer_color_sample_counts;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceVulkan13Properties>() {
            out.min_subgroup_size = self.min_subgroup_size;
            out.max_subgroup_size = self.max_subgroup_size;
            out.max_compute_workgroup_subgroups = self.max_compute_workgroup_subgroups;
            out.required_subgroup_size_stages = self.required_subgroup_size_stages;
            out.max_inline_uniform_block_size = self.max_inline_uniform_block_size;
            out.max_per_stage_descriptor_inline_uniform_blocks =
                self.max_per_stage_descriptor_inline_uniform_blocks;
            out.max_per_stage_descriptor_update_after_bind_inline_uniform_blocks =
                self.max_per_stage_descriptor_update_after_bind_inline_uniform_blocks;
            out.max_descriptor_set_inline_uniform_blocks = self.max_descriptor_set_inline_uniform_blocks;
            out.max_descriptor_set_update_after_bind_inline_uniform_blocks =
                self.max_descriptor_set_update_after_bind_inline_uniform_blocks;
            out.max_inline_uniform_total_size = self.max_inline_uniform_total_size;
            out.integer_dot_product8_bit_unsigned_accelerated =
                self.integer_dot_product8_bit_unsigned_accelerated.into();
            out.integer_dot_product8_bit_signed_accelerated =
                self.integer_dot_product8_bit_signed_accelerated.into();
            out.integer_dot_product8_bit_mixed_signedness_accelerated =
                self.integer_dot_product8_bit_mixed_signedness_accelerated.into();
            out.integer_dot_product4x8_bit_packed_unsigned_accelerated =
                self.integer_dot_product4x8_bit_packed_unsigned_accelerated.into();
            out.integer_dot_product4x8_bit_packed_signed_accelerated =
                self.integer_dot_product4x8_bit_packed_signed_accelerated.into();
            out.integer_dot_product4x8_bit_packed_mixed_signedness_accelerated =
                self.integer_dot_product4x8_bit_packed_mixed_signedness_accelerated.into();
            out.integer_dot_product16_bit_unsigned_accelerated =
                self.integer_dot_product16_bit_unsigned_accelerated.into();
            out.integer_dot_product16_bit_signed_accelerated =
                self.integer_dot_product16_bit_signed_accelerated.into();
            out.integer_dot_product16_bit_mixed_signedness_accelerated =
                self.integer_dot_product16_bit_mixed_signedness_accelerated.into();
            out.integer_dot_product32_bit_unsigned_accelerated =
                self.integer_dot_product32_bit_unsigned_accelerated.into();
            out.integer_dot_product32_bit_signed_accelerated =
                self.integer_dot_product32_bit_signed_accelerated.into();
            out.integer_dot_product32_bit_mixed_signedness_accelerated =
                self.integer_dot_product32_bit_mixed_signedness_accelerated.into();
            out.integer_dot_product64_bit_unsigned_accelerated =
                self.integer_dot_product64_bit_unsigned_accelerated.into();
            out.integer_dot_product64_bit_signed_accelerated =
                self.integer_dot_product64_bit_signed_accelerated.into();
            out.integer_dot_product64_bit_mixed_signedness_accelerated =
                self.integer_dot_product64_bit_mixed_signedness_accelerated.into();
            out.integer_dot_product_accumulating_saturating8_bit_unsigned_accelerated =
                self.integer_dot_product_accumulating_saturating8_bit_unsigned_accelerated.into();
            out.integer_dot_product_accumulating_saturating8_bit_signed_accelerated =
                self.integer_dot_product_accumulating_saturating8_bit_signed_accelerated.into();
            out.integer_dot_product_accumulating_saturating8_bit_mixed_signedness_accelerated =
                self.integer_dot_product_accumulating_saturating8_bit_mixed_signedness_accelerated.into();
            out.integer_dot_product_accumulating_saturating4x8_bit_packed_unsigned_accelerated =
                self.integer_dot_product_accumulating_saturating4x8_bit_packed_unsigned_accelerated.into();
            out.integer_dot_product_accumulating_saturating4x8_bit_packed_signed_accelerated =
                self.integer_dot_product_accumulating_saturating4x8_bit_packed_signed_accelerated.into();
            out.integer_dot_product_accumulating_saturating4x8_bit_packed_mixed_signedness_accelerated = self
                .integer_dot_product_accumulating_saturating4x8_bit_packed_mixed_signedness_accelerated
                .into();
            out.integer_dot_product_accumulating_saturating16_bit_unsigned_accelerated =
                self.integer_dot_product_accumulating_saturating16_bit_unsigned_accelerated.into();
            out.integer_dot_product_accumulating_saturating16_bit_signed_accelerated =
                self.integer_dot_product_accumulating_saturating16_bit_signed_accelerated.into();
            out.integer_dot_product_accumulating_saturating16_bit_mixed_signedness_accelerated =
                self.integer_dot_product_accumulating_saturating16_bit_mixed_signedness_accelerated.into();
            out.integer_dot_product_accumulating_saturating32_bit_unsigned_accelerated =
                self.integer_dot_product_accumulating_saturating32_bit_unsigned_accelerated.into();
            out.integer_dot_product_accumulating_saturating32_bit_signed_accelerated =
                self.integer_dot_product_accumulating_saturating32_bit_signed_accelerated.into();
            out.integer_dot_product_accumulating_saturating32_bit_mixed_signedness_accelerated =
                self.integer_dot_product_accumulating_saturating32_bit_mixed_signedness_accelerated.into();
            out.integer_dot_product_accumulating_saturating64_bit_unsigned_accelerated =
                self.integer_dot_product_accumulating_saturating64_bit_unsigned_accelerated.into();
            out.integer_dot_product_accumulating_saturating64_bit_signed_accelerated =
                self.integer_dot_product_accumulating_saturating64_bit_signed_accelerated.into();
            out.integer_dot_product_accumulating_saturating64_bit_mixed_signedness_accelerated =
                self.integer_dot_product_accumulating_saturating64_bit_mixed_signedness_accelerated.into();
            out.storage_texel_buffer_offset_alignment_bytes =
                self.storage_texel_buffer_offset_alignment_bytes;
            out.storage_texel_buffer_offset_single_texel_alignment =
                self.storage_texel_buffer_offset_single_texel_alignment.into();
            out.uniform_texel_buffer_offset_alignment_bytes =
                self.uniform_texel_buffer_offset_alignment_bytes;
            out.uniform_texel_buffer_offset_single_texel_alignment =
                self.uniform_texel_buffer_offset_single_texel_alignment.into();
            out.max_buffer_size = self.max_buffer_size;
        }
        if let Some(out) = chain.next_mut::<vk::PhysicalDeviceVulkan14Properties>() {
            out.line_sub_pixel_precision_bits = self.line_sub_pixel_precision_bits;
            out.max_vertex_attrib_divisor = self.max_vertex_attrib_divisor;
            out.supports_non_zero_first_instance = self.supports_non_zero_first_instance.into();
            out.max_push_descriptors = self.max_push_descriptors;
            out.dynamic_rendering_local_read_depth_stencil_attachments =
                self.dynamic_rendering_local_read_depth_stencil_attachments.into();
            out.dynamic_rendering_local_read_multisampled_attachments =
                self.dynamic_rendering_local_read_multisampled_attachments.into();
            out.early_fragment_multisample_coverage_after_sample_counting =
                self.early_fragment_multisample_coverage_after_sample_counting.into();
            out.early_fragment_sample_mask_test_before_sample_counting =
                self.early_fragment_sample_mask_test_before_sample_counting.into();
            out.depth_stencil_swizzle_one_support = self.depth_stencil_swizzle_one_support.into();
            out.polygon_mode_point_size = self.polygon_mode_point_size.into();
            out.non_strict_single_pixel_wide_lines_use_parallelogram =
                self.non_strict_single_pixel_wide_lines_use_parallelogram.into();
            out.non_strict_wide_lines_use_parallelogram = self.non_strict_wide_lines_use_parallelogram.into();
            out.block_texel_view_compatible_multiple_layers =
                self.block_texel_view_compatible_multiple_layers.into();
            out.max_combined_image_sampler_descriptor_count =
                self.max_combined_image_sampler_descriptor_count;
            out.fragment_shading_rate_clamp_combiner_inputs =
                self.fragment_shading_rate_clamp_combiner_inputs.into();
            out.default_robustness_storage_buffers = self.default_robustness_storage_buffers;
            out.default_robustness_uniform_buffers = self.default_robustness_uniform_buffers;
            out.default_robustness_vertex_inputs = self.default_robustness_vertex_inputs;
            out.default_robustness_images = self.default_robustness_images;
            out.optimal_tiling_layout_uuid = self.optimal_tiling_layout_uuid;
            out.identical_memory_type_requirements = self.identical_memory_type_requirements.into();
        }
    }
}
