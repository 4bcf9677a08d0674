//! A device with everything enabled, which owns the objects of one test.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::{ptr, thread};

use ash::prelude::VkResult;
use ash::vk::{self, TaggedStructure};
use ash::{ext, khr};

use super::instance::{Instance, name_pointers};

const CORE_FEATURES: [vk::StructureType; 4] = [
    vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
    vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
    vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
    // Vulkan 1.4's, which is newer than ash.
    vk::StructureType::from_raw(55),
];

const EXTENSION_FEATURES: &[(&CStr, vk::StructureType)] = &[
    (
        ext::attachment_feedback_loop_layout::NAME,
        vk::PhysicalDeviceAttachmentFeedbackLoopLayoutFeaturesEXT::STRUCTURE_TYPE,
    ),
    (
        ext::blend_operation_advanced::NAME,
        vk::PhysicalDeviceBlendOperationAdvancedFeaturesEXT::STRUCTURE_TYPE,
    ),
    (ext::border_color_swizzle::NAME, vk::PhysicalDeviceBorderColorSwizzleFeaturesEXT::STRUCTURE_TYPE),
    (ext::color_write_enable::NAME, vk::PhysicalDeviceColorWriteEnableFeaturesEXT::STRUCTURE_TYPE),
    (ext::conditional_rendering::NAME, vk::PhysicalDeviceConditionalRenderingFeaturesEXT::STRUCTURE_TYPE),
    (ext::custom_border_color::NAME, vk::PhysicalDeviceCustomBorderColorFeaturesEXT::STRUCTURE_TYPE),
    (ext::depth_bias_control::NAME, vk::PhysicalDeviceDepthBiasControlFeaturesEXT::STRUCTURE_TYPE),
    (c"VK_EXT_depth_clamp_control", vk::StructureType::from_raw(1_000_582_000)),
    (ext::depth_clamp_zero_one::NAME, vk::PhysicalDeviceDepthClampZeroOneFeaturesEXT::STRUCTURE_TYPE),
    (ext::depth_clip_control::NAME, vk::PhysicalDeviceDepthClipControlFeaturesEXT::STRUCTURE_TYPE),
    (ext::depth_clip_enable::NAME, vk::PhysicalDeviceDepthClipEnableFeaturesEXT::STRUCTURE_TYPE),
    (ext::descriptor_buffer::NAME, vk::PhysicalDeviceDescriptorBufferFeaturesEXT::STRUCTURE_TYPE),
    (c"VK_EXT_descriptor_heap", vk::StructureType::from_raw(1_000_135_009)),
    (
        c"VK_EXT_device_generated_commands",
        super::vk::PhysicalDeviceDeviceGeneratedCommandsFeaturesEXT::STRUCTURE_TYPE,
    ),
    (ext::extended_dynamic_state2::NAME, vk::PhysicalDeviceExtendedDynamicState2FeaturesEXT::STRUCTURE_TYPE),
    (ext::extended_dynamic_state3::NAME, vk::PhysicalDeviceExtendedDynamicState3FeaturesEXT::STRUCTURE_TYPE),
    (
        ext::fragment_shader_interlock::NAME,
        vk::PhysicalDeviceFragmentShaderInterlockFeaturesEXT::STRUCTURE_TYPE,
    ),
    (
        khr::fragment_shader_barycentric::NAME,
        vk::PhysicalDeviceFragmentShaderBarycentricFeaturesKHR::STRUCTURE_TYPE,
    ),
    (khr::fragment_shading_rate::NAME, vk::PhysicalDeviceFragmentShadingRateFeaturesKHR::STRUCTURE_TYPE),
    (
        ext::graphics_pipeline_library::NAME,
        vk::PhysicalDeviceGraphicsPipelineLibraryFeaturesEXT::STRUCTURE_TYPE,
    ),
    (ext::image_2d_view_of_3d::NAME, vk::PhysicalDeviceImage2DViewOf3DFeaturesEXT::STRUCTURE_TYPE),
    (ext::image_sliced_view_of_3d::NAME, vk::PhysicalDeviceImageSlicedViewOf3DFeaturesEXT::STRUCTURE_TYPE),
    (ext::image_view_min_lod::NAME, vk::PhysicalDeviceImageViewMinLodFeaturesEXT::STRUCTURE_TYPE),
    (ext::mesh_shader::NAME, vk::PhysicalDeviceMeshShaderFeaturesEXT::STRUCTURE_TYPE),
    (ext::multi_draw::NAME, vk::PhysicalDeviceMultiDrawFeaturesEXT::STRUCTURE_TYPE),
    (
        ext::multisampled_render_to_single_sampled::NAME,
        vk::PhysicalDeviceMultisampledRenderToSingleSampledFeaturesEXT::STRUCTURE_TYPE,
    ),
    // Newer than ash.
    (c"VK_EXT_legacy_vertex_attributes", vk::StructureType::from_raw(1_000_495_000)),
    (ext::mutable_descriptor_type::NAME, vk::PhysicalDeviceMutableDescriptorTypeFeaturesEXT::STRUCTURE_TYPE),
    (ext::non_seamless_cube_map::NAME, vk::PhysicalDeviceNonSeamlessCubeMapFeaturesEXT::STRUCTURE_TYPE),
    (
        ext::primitive_topology_list_restart::NAME,
        vk::PhysicalDevicePrimitiveTopologyListRestartFeaturesEXT::STRUCTURE_TYPE,
    ),
    (
        ext::primitives_generated_query::NAME,
        vk::PhysicalDevicePrimitivesGeneratedQueryFeaturesEXT::STRUCTURE_TYPE,
    ),
    (ext::provoking_vertex::NAME, vk::PhysicalDeviceProvokingVertexFeaturesEXT::STRUCTURE_TYPE),
    (
        ext::rasterization_order_attachment_access::NAME,
        vk::PhysicalDeviceRasterizationOrderAttachmentAccessFeaturesEXT::STRUCTURE_TYPE,
    ),
    (c"VK_KHR_shader_bfloat16", vk::StructureType::from_raw(1_000_141_000)),
    (khr::cooperative_matrix::NAME, vk::PhysicalDeviceCooperativeMatrixFeaturesKHR::STRUCTURE_TYPE),
    (c"VK_NV_cooperative_matrix2", vk::StructureType::from_raw(1_000_593_000)),
    (ext::robustness2::NAME, vk::PhysicalDeviceRobustness2FeaturesEXT::STRUCTURE_TYPE),
    (c"VK_EXT_shader_64bit_indexing", vk::StructureType::from_raw(1_000_627_000)),
    (ext::shader_atomic_float::NAME, vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT::STRUCTURE_TYPE),
    (ext::shader_atomic_float2::NAME, vk::PhysicalDeviceShaderAtomicFloat2FeaturesEXT::STRUCTURE_TYPE),
    (
        ext::shader_image_atomic_int64::NAME,
        vk::PhysicalDeviceShaderImageAtomicInt64FeaturesEXT::STRUCTURE_TYPE,
    ),
    (
        ext::shader_module_identifier::NAME,
        vk::PhysicalDeviceShaderModuleIdentifierFeaturesEXT::STRUCTURE_TYPE,
    ),
    (ext::shader_object::NAME, vk::PhysicalDeviceShaderObjectFeaturesEXT::STRUCTURE_TYPE),
    (ext::swapchain_maintenance1::NAME, vk::PhysicalDeviceSwapchainMaintenance1FeaturesEXT::STRUCTURE_TYPE),
    (ext::transform_feedback::NAME, vk::PhysicalDeviceTransformFeedbackFeaturesEXT::STRUCTURE_TYPE),
    (
        ext::vertex_input_dynamic_state::NAME,
        vk::PhysicalDeviceVertexInputDynamicStateFeaturesEXT::STRUCTURE_TYPE,
    ),
    (
        ext::dynamic_rendering_unused_attachments::NAME,
        vk::PhysicalDeviceDynamicRenderingUnusedAttachmentsFeaturesEXT::STRUCTURE_TYPE,
    ),
    (
        khr::pipeline_executable_properties::NAME,
        vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::STRUCTURE_TYPE,
    ),
    (c"VK_KHR_maintenance8", vk::StructureType::from_raw(1_000_574_000)),
    (c"VK_KHR_maintenance9", super::vk::PhysicalDeviceMaintenance9FeaturesKHR::STRUCTURE_TYPE),
    (c"VK_KHR_copy_memory_indirect", super::vk::PhysicalDeviceCopyMemoryIndirectFeaturesKHR::STRUCTURE_TYPE),
    (khr::acceleration_structure::NAME, vk::PhysicalDeviceAccelerationStructureFeaturesKHR::STRUCTURE_TYPE),
    (
        khr::ray_tracing_maintenance1::NAME,
        vk::PhysicalDeviceRayTracingMaintenance1FeaturesKHR::STRUCTURE_TYPE,
    ),
    (khr::ray_query::NAME, vk::PhysicalDeviceRayQueryFeaturesKHR::STRUCTURE_TYPE),
    (khr::ray_tracing_pipeline::NAME, vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::STRUCTURE_TYPE),
    (
        khr::ray_tracing_position_fetch::NAME,
        vk::PhysicalDeviceRayTracingPositionFetchFeaturesKHR::STRUCTURE_TYPE,
    ),
    (
        ext::pipeline_library_group_handles::NAME,
        vk::PhysicalDevicePipelineLibraryGroupHandlesFeaturesEXT::STRUCTURE_TYPE,
    ),
    (khr::present_id::NAME, vk::PhysicalDevicePresentIdFeaturesKHR::STRUCTURE_TYPE),
    (khr::present_wait::NAME, vk::PhysicalDevicePresentWaitFeaturesKHR::STRUCTURE_TYPE),
    (khr::shader_clock::NAME, vk::PhysicalDeviceShaderClockFeaturesKHR::STRUCTURE_TYPE),
    (
        khr::shader_maximal_reconvergence::NAME,
        vk::PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR::STRUCTURE_TYPE,
    ),
    (c"VK_KHR_compute_shader_derivatives", vk::StructureType::from_raw(1_000_201_000)),
    (c"VK_KHR_shader_fma", vk::StructureType::from_raw(1_000_579_000)),
    (c"VK_KHR_shader_relaxed_extended_instruction", vk::StructureType::from_raw(1_000_558_000)),
    (c"VK_KHR_shader_subgroup_uniform_control_flow", vk::StructureType::from_raw(1_000_323_000)),
    (c"VK_KHR_shader_untyped_pointers", vk::StructureType::from_raw(1_000_387_000)),
    (c"VK_EXT_shader_replicated_composites", vk::StructureType::from_raw(1_000_564_000)),
    (c"VK_EXT_shader_subgroup_partitioned", vk::StructureType::from_raw(1_000_662_000)),
    (c"VK_EXT_shader_uniform_buffer_unsized_array", vk::StructureType::from_raw(1_000_642_000)),
    (c"VK_NV_raw_access_chains", vk::StructureType::from_raw(1_000_555_000)),
    (khr::shader_quad_control::NAME, vk::PhysicalDeviceShaderQuadControlFeaturesKHR::STRUCTURE_TYPE),
    (
        khr::workgroup_memory_explicit_layout::NAME,
        vk::PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR::STRUCTURE_TYPE,
    ),
];

/// The validation layer refuses structures that it does not know, so tests of these go without it.
const NEWER_THAN_THE_LAYER: &[(&CStr, vk::StructureType)] = &[
    (
        c"VK_EXT_multisampled_render_to_swapchain",
        super::vk::PhysicalDeviceMultisampledRenderToSwapchainFeaturesEXT::STRUCTURE_TYPE,
    ),
    (
        c"VK_EXT_primitive_restart_index",
        super::vk::PhysicalDevicePrimitiveRestartIndexFeaturesEXT::STRUCTURE_TYPE,
    ),
    (
        c"VK_KHR_device_address_commands",
        super::vk::PhysicalDeviceDeviceAddressCommandsFeaturesKHR::STRUCTURE_TYPE,
    ),
    (c"VK_KHR_maintenance11", super::vk::PhysicalDeviceMaintenance11FeaturesKHR::STRUCTURE_TYPE),
];

/// Room for any feature structure. The driver fills it, and gets it back unchanged.
#[repr(C)]
struct Features {
    kind: vk::StructureType,
    next: *mut c_void,
    flags: [vk::Bool32; 64],
}

type Destructor = Box<dyn FnOnce(&ash::Device)>;

/// A device with every feature, extension and queue of the first family. It dereferences to `ash`'s.
pub struct Gpu {
    device: ash::Device,
    pub instance: ManuallyDrop<Instance>,
    pub queue: vk::Queue,
    pub queues: Vec<vk::Queue>,
    pub pool: vk::CommandPool,
    /// What pipelines are created with.
    pub cache: vk::PipelineCache,
    destructors: RefCell<Vec<Destructor>>,
}

impl Default for Gpu {
    fn default() -> Self {
        Self::new()
    }
}

impl Gpu {
    pub fn new() -> Self {
        Self::create(true)
    }

    /// As most programs run. On some drivers the robustness features cost time.
    #[allow(dead_code, reason = "only the benchmark uses it")]
    pub fn without_robustness() -> Self {
        Self::create(false)
    }

    fn create(robust: bool) -> Self {
        let instance = ManuallyDrop::new(Instance::default());
        let families = raw!(instance.get_physical_device_queue_family_properties(instance.physical));
        let device = create_device(&instance, families[0].queue_count, robust);
        let queues: Vec<_> =
            (0..families[0].queue_count).map(|i| raw!(device.get_device_queue(0, i))).collect();
        let info =
            vk::CommandPoolCreateInfo::default().flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
        let pool = raw!(device.create_command_pool(&info, None)).unwrap();
        Self {
            device,
            instance,
            queue: queues[0],
            queues,
            pool,
            cache: Default::default(),
            destructors: RefCell::default(),
        }
    }

    /// Unwraps a new object, and destroys it with the device:
    /// `gpu.own(raw!(gpu.create_event(&info, None)), ash::Device::destroy_event)`.
    #[track_caller]
    pub fn own<T: Copy + 'static>(
        &self,
        created: VkResult<T>,
        destroy: unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>),
    ) -> T {
        let handle = created.unwrap();
        self.destructors.borrow_mut().push(Box::new(move |device| raw!(destroy(device, handle, None))));
        handle
    }

    /// As [`Self::own`], for an object of an extension.
    pub fn on_drop(&self, destroy: impl FnOnce() + 'static) {
        self.destructors.borrow_mut().push(Box::new(|_| destroy()));
    }

    /// Destroys the objects that `work` makes as soon as it returns.
    pub fn briefly<T>(&self, work: impl FnOnce() -> T) -> T {
        let older = self.destructors.take();
        let result = work();
        self.destructors.replace(older).into_iter().rev().for_each(|destroy| destroy(&self.device));
        result
    }

    /// The commands of a device extension: `gpu.extension(ash::khr::push_descriptor::Device::new)`.
    pub fn extension<T>(&self, load: fn(&ash::Instance, &ash::Device) -> T) -> T {
        load(&self.instance, &self.device)
    }

    pub fn limits(&self) -> vk::PhysicalDeviceLimits {
        self.instance.properties().limits
    }

    /// Coherent memory that the host can map and shaders can address.
    pub fn allocate(&self, needs: vk::MemoryRequirements) -> vk::DeviceMemory {
        let memory = raw!(self.instance.get_physical_device_memory_properties(self.instance.physical));
        let suits = |&index: &u32| {
            let flags = memory.memory_types[index as usize].property_flags;
            needs.memory_type_bits >> index & 1 == 1 && flags.contains(vk::MemoryPropertyFlags::HOST_COHERENT)
        };
        let mut flags = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index((0..memory.memory_type_count).find(suits).unwrap())
            .push_next(&mut flags);
        self.own(raw!(self.allocate_memory(&info, None)), ash::Device::free_memory)
    }

    pub fn fence(&self) -> vk::Fence {
        self.own(raw!(self.create_fence(&Default::default(), None)), ash::Device::destroy_fence)
    }

    pub fn event(&self) -> vk::Event {
        self.own(raw!(self.create_event(&Default::default(), None)), ash::Device::destroy_event)
    }

    pub fn semaphore(&self) -> vk::Semaphore {
        self.own(raw!(self.create_semaphore(&Default::default(), None)), ash::Device::destroy_semaphore)
    }

    pub fn timeline(&self, value: u64) -> vk::Semaphore {
        let mut kind = vk::SemaphoreTypeCreateInfo::default()
            .semaphore_type(vk::SemaphoreType::TIMELINE)
            .initial_value(value);
        let info = vk::SemaphoreCreateInfo::default().push_next(&mut kind);
        self.own(raw!(self.create_semaphore(&info, None)), ash::Device::destroy_semaphore)
    }

    /// A query pool, already reset.
    pub fn query_pool(&self, info: vk::QueryPoolCreateInfo) -> vk::QueryPool {
        let pool = self.own(raw!(self.create_query_pool(&info, None)), ash::Device::destroy_query_pool);
        raw!(self.reset_query_pool(pool, 0, info.query_count));
        pool
    }

    /// Waits for the first `count` queries of a pool; `T` is `u64` or an array of them.
    pub fn query_results<T: bytemuck::Pod>(&self, pool: vk::QueryPool, count: usize) -> Vec<T> {
        let mut results = vec![T::zeroed(); count];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        raw!(self.get_query_pool_results(pool, 0, &mut results, flags)).unwrap();
        results
    }
}

fn create_device(instance: &Instance, queue_count: u32, robust: bool) -> ash::Device {
    let known = EXTENSION_FEATURES.iter().chain(if super::validation::is_wanted() {
        &[]
    } else {
        NEWER_THAN_THE_LAYER
    });
    let offered = known.filter(|(name, _)| instance.offers(name)).map(|&(_, kind)| kind);
    let blank = |kind| Features { kind, next: ptr::null_mut(), flags: [0; 64] };
    let offered =
        offered.filter(|&kind| robust || kind != vk::PhysicalDeviceRobustness2FeaturesEXT::STRUCTURE_TYPE);
    let versions = vk::api_version_minor(instance.properties().api_version) as usize;
    let mut chain: Vec<_> = CORE_FEATURES.into_iter().take(versions).chain(offered).map(blank).collect();
    let mut features = vk::PhysicalDeviceFeatures2::default();
    for link in &mut chain {
        link.next = features.p_next;
        features.p_next = ptr::from_mut(link).cast();
    }
    raw!(instance.get_physical_device_features2(instance.physical, &mut features));
    if !robust {
        features.features.robust_buffer_access = vk::FALSE;
        // The first feature of Vulkan 1.3 is `robustImageAccess`.
        chain[2].flags[0] = vk::FALSE;
    }

    let names = name_pointers(instance.device_extensions());
    let priorities = vec![1.0; queue_count as usize];
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&priorities)];
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&names)
        .push_next(&mut features);
    raw!(instance.create_device(instance.physical, &info, None)).unwrap()
}

impl Deref for Gpu {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.device
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // A failed test may have left the queue waiting for ever.
        if thread::panicking() {
            return;
        }
        let idle = raw!(self.device_wait_idle());
        assert!(matches!(idle, Ok(()) | Err(vk::Result::ERROR_DEVICE_LOST)));
        raw!(self.destroy_command_pool(self.pool, None));
        for destroy in self.destructors.take().into_iter().rev() {
            destroy(&self.device);
        }
        raw!(self.destroy_device(None));
        // SAFETY: this is the field's last use.
        unsafe { ManuallyDrop::drop(&mut self.instance) };
    }
}
