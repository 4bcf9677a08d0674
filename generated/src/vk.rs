// Written by scoria-generator from vk.xml and support.txt. Do not edit.

//! The Vulkan types: those of `ash`, under their present names too, and those newer than it.

pub use ash::vk::*;

use super::vk;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct AccelerationStructureCreateInfo2KHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub create_flags: vk::AccelerationStructureCreateFlagsKHR,
    pub address_range: vk::DeviceAddressRangeKHR,
    pub address_flags: vk::AddressCommandFlagsKHR,
    pub ty: vk::AccelerationStructureTypeKHR,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for AccelerationStructureCreateInfo2KHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000318015);
}

impl Default for AccelerationStructureCreateInfo2KHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type AccessFlags3KHR = u64;
pub const ACCESS_3_NONE_KHR: AccessFlags3KHR = 0;

pub type AddressCommandFlagsKHR = u32;
pub const ADDRESS_COMMAND_PROTECTED_BIT_KHR: AddressCommandFlagsKHR = 0x1;
pub const ADDRESS_COMMAND_FULLY_BOUND_BIT_KHR: AddressCommandFlagsKHR = 0x2;
pub const ADDRESS_COMMAND_STORAGE_BUFFER_USAGE_BIT_KHR: AddressCommandFlagsKHR = 0x4;
pub const ADDRESS_COMMAND_UNKNOWN_STORAGE_BUFFER_USAGE_BIT_KHR: AddressCommandFlagsKHR = 0x8;

pub type AddressCopyFlagsKHR = u32;
pub const ADDRESS_COPY_DEVICE_LOCAL_BIT_KHR: AddressCopyFlagsKHR = 0x1;
pub const ADDRESS_COPY_SPARSE_BIT_KHR: AddressCopyFlagsKHR = 0x2;
pub const ADDRESS_COPY_PROTECTED_BIT_KHR: AddressCopyFlagsKHR = 0x4;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct AttachmentFeedbackLoopInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub feedback_loop_enable: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for AttachmentFeedbackLoopInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000527001);
}

impl Default for AttachmentFeedbackLoopInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type BindDescriptorSetsInfo<'a> = BindDescriptorSetsInfoKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct BindHeapInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub heap_range: vk::DeviceAddressRangeKHR,
    pub reserved_range_offset: vk::DeviceSize,
    pub reserved_range_size: vk::DeviceSize,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for BindHeapInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000135003);
}

impl Default for BindHeapInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct BindIndexBuffer3InfoKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub address_range: vk::DeviceAddressRangeKHR,
    pub address_flags: vk::AddressCommandFlagsKHR,
    pub index_type: vk::IndexType,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for BindIndexBuffer3InfoKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000318007);
}

impl Default for BindIndexBuffer3InfoKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct BindIndexBufferIndirectCommandEXT {
    pub buffer_address: vk::DeviceAddress,
    pub size: u32,
    pub index_type: vk::IndexType,
}

impl Default for BindIndexBufferIndirectCommandEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

pub type BindMemoryStatus<'a> = BindMemoryStatusKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct BindTransformFeedbackBuffer2InfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub address_range: vk::DeviceAddressRangeKHR,
    pub address_flags: vk::AddressCommandFlagsKHR,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for BindTransformFeedbackBuffer2InfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000318013);
}

impl Default for BindTransformFeedbackBuffer2InfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct BindVertexBuffer3InfoKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub set_stride: vk::Bool32,
    pub address_range: vk::StridedDeviceAddressRangeKHR,
    pub address_flags: vk::AddressCommandFlagsKHR,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for BindVertexBuffer3InfoKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000318008);
}

impl Default for BindVertexBuffer3InfoKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct BindVertexBufferIndirectCommandEXT {
    pub buffer_address: vk::DeviceAddress,
    pub size: u32,
    pub stride: u32,
}

impl Default for BindVertexBufferIndirectCommandEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

pub type BufferUsageFlags2 = BufferUsageFlags2KHR;
pub type BufferUsageFlags2CreateInfo<'a> = BufferUsageFlags2CreateInfoKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct CommandBufferInheritanceDescriptorHeapInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub p_sampler_heap_bind_info: *const vk::BindHeapInfoEXT,
    pub p_resource_heap_bind_info: *const vk::BindHeapInfoEXT,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for CommandBufferInheritanceDescriptorHeapInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000135010);
}

impl Default for CommandBufferInheritanceDescriptorHeapInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct ConditionalRenderingBeginInfo2EXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub address_range: vk::DeviceAddressRangeKHR,
    pub address_flags: vk::AddressCommandFlagsKHR,
    pub flags: vk::ConditionalRenderingFlagsEXT,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for ConditionalRenderingBeginInfo2EXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000318012);
}

impl Default for ConditionalRenderingBeginInfo2EXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct CooperativeMatrixFlexibleDimensionsPropertiesNV {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub m_granularity: u32,
    pub n_granularity: u32,
    pub k_granularity: u32,
    pub a_type: vk::ComponentTypeKHR,
    pub b_type: vk::ComponentTypeKHR,
    pub c_type: vk::ComponentTypeKHR,
    pub result_type: vk::ComponentTypeKHR,
    pub saturating_accumulation: vk::Bool32,
    pub scope: vk::ScopeKHR,
    pub workgroup_invocations: u32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for CooperativeMatrixFlexibleDimensionsPropertiesNV {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000593001);
}

impl Default for CooperativeMatrixFlexibleDimensionsPropertiesNV {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct CopyDeviceMemoryImageInfoKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub image: vk::Image,
    pub region_count: u32,
    pub p_regions: *const vk::DeviceMemoryImageCopyKHR,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for CopyDeviceMemoryImageInfoKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000318003);
}

impl Default for CopyDeviceMemoryImageInfoKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct CopyDeviceMemoryInfoKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub region_count: u32,
    pub p_regions: *const vk::DeviceMemoryCopyKHR,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for CopyDeviceMemoryInfoKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000318001);
}

impl Default for CopyDeviceMemoryInfoKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type CopyImageToImageInfo<'a> = CopyImageToImageInfoEXT<'a>;
pub type CopyImageToMemoryInfo<'a> = CopyImageToMemoryInfoEXT<'a>;
pub type CopyMemoryIndirectCommandKHR = CopyMemoryIndirectCommandNV;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct CopyMemoryIndirectInfoKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub src_copy_flags: vk::AddressCopyFlagsKHR,
    pub dst_copy_flags: vk::AddressCopyFlagsKHR,
    pub copy_count: u32,
    pub copy_address_range: vk::StridedDeviceAddressRangeKHR,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for CopyMemoryIndirectInfoKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000549002);
}

impl Default for CopyMemoryIndirectInfoKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type CopyMemoryToImageIndirectCommandKHR = CopyMemoryToImageIndirectCommandNV;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct CopyMemoryToImageIndirectInfoKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub src_copy_flags: vk::AddressCopyFlagsKHR,
    pub copy_count: u32,
    pub copy_address_range: vk::StridedDeviceAddressRangeKHR,
    pub dst_image: vk::Image,
    pub dst_image_layout: vk::ImageLayout,
    pub p_image_subresources: *const vk::ImageSubresourceLayers,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for CopyMemoryToImageIndirectInfoKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000549003);
}

impl Default for CopyMemoryToImageIndirectInfoKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type CopyMemoryToImageInfo<'a> = CopyMemoryToImageInfoEXT<'a>;

pub type DefaultVertexAttributeValueKHR = i32;
pub const DEFAULT_VERTEX_ATTRIBUTE_VALUE_ZERO_ZERO_ZERO_ZERO_KHR: DefaultVertexAttributeValueKHR = 0;
pub const DEFAULT_VERTEX_ATTRIBUTE_VALUE_ZERO_ZERO_ZERO_ONE_KHR: DefaultVertexAttributeValueKHR = 1;

pub type DepthClampModeEXT = i32;
pub const DEPTH_CLAMP_MODE_VIEWPORT_RANGE_EXT: DepthClampModeEXT = 0;
pub const DEPTH_CLAMP_MODE_USER_DEFINED_RANGE_EXT: DepthClampModeEXT = 1;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DepthClampRangeEXT {
    pub min_depth_clamp: f32,
    pub max_depth_clamp: f32,
}

impl Default for DepthClampRangeEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DescriptorMappingSourceConstantOffsetEXT {
    pub heap_offset: u32,
    pub heap_array_stride: u32,
    pub p_embedded_sampler: *const vk::SamplerCreateInfo<'static>,
    pub sampler_heap_offset: u32,
    pub sampler_heap_array_stride: u32,
}

impl Default for DescriptorMappingSourceConstantOffsetEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union DescriptorMappingSourceDataEXT {
    pub constant_offset: vk::DescriptorMappingSourceConstantOffsetEXT,
    pub push_index: vk::DescriptorMappingSourcePushIndexEXT,
    pub indirect_index: vk::DescriptorMappingSourceIndirectIndexEXT,
    pub indirect_index_array: vk::DescriptorMappingSourceIndirectIndexArrayEXT,
    pub heap_data: vk::DescriptorMappingSourceHeapDataEXT,
    pub push_data_offset: u32,
    pub push_address_offset: u32,
    pub indirect_address: vk::DescriptorMappingSourceIndirectAddressEXT,
    pub shader_record_index: vk::DescriptorMappingSourceShaderRecordIndexEXT,
    pub shader_record_data_offset: u32,
    pub shader_record_address_offset: u32,
}

impl Default for DescriptorMappingSourceDataEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

pub type DescriptorMappingSourceEXT = i32;
pub const DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_CONSTANT_OFFSET_EXT: DescriptorMappingSourceEXT = 0;
pub const DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_PUSH_INDEX_EXT: DescriptorMappingSourceEXT = 1;
pub const DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_INDIRECT_INDEX_EXT: DescriptorMappingSourceEXT = 2;
pub const DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_INDIRECT_INDEX_ARRAY_EXT: DescriptorMappingSourceEXT = 3;
pub const DESCRIPTOR_MAPPING_SOURCE_RESOURCE_HEAP_DATA_EXT: DescriptorMappingSourceEXT = 4;
pub const DESCRIPTOR_MAPPING_SOURCE_PUSH_DATA_EXT: DescriptorMappingSourceEXT = 5;
pub const DESCRIPTOR_MAPPING_SOURCE_PUSH_ADDRESS_EXT: DescriptorMappingSourceEXT = 6;
pub const DESCRIPTOR_MAPPING_SOURCE_INDIRECT_ADDRESS_EXT: DescriptorMappingSourceEXT = 7;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DescriptorMappingSourceHeapDataEXT {
    pub heap_offset: u32,
    pub push_offset: u32,
}

impl Default for DescriptorMappingSourceHeapDataEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DescriptorMappingSourceIndirectAddressEXT {
    pub push_offset: u32,
    pub address_offset: u32,
}

impl Default for DescriptorMappingSourceIndirectAddressEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DescriptorMappingSourceIndirectIndexArrayEXT {
    pub heap_offset: u32,
    pub push_offset: u32,
    pub address_offset: u32,
    pub heap_index_stride: u32,
    pub p_embedded_sampler: *const vk::SamplerCreateInfo<'static>,
    pub use_combined_image_sampler_index: vk::Bool32,
    pub sampler_heap_offset: u32,
    pub sampler_push_offset: u32,
    pub sampler_address_offset: u32,
    pub sampler_heap_index_stride: u32,
}

impl Default for DescriptorMappingSourceIndirectIndexArrayEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DescriptorMappingSourceIndirectIndexEXT {
    pub heap_offset: u32,
    pub push_offset: u32,
    pub address_offset: u32,
    pub heap_index_stride: u32,
    pub heap_array_stride: u32,
    pub p_embedded_sampler: *const vk::SamplerCreateInfo<'static>,
    pub use_combined_image_sampler_index: vk::Bool32,
    pub sampler_heap_offset: u32,
    pub sampler_push_offset: u32,
    pub sampler_address_offset: u32,
    pub sampler_heap_index_stride: u32,
    pub sampler_heap_array_stride: u32,
}

impl Default for DescriptorMappingSourceIndirectIndexEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DescriptorMappingSourcePushIndexEXT {
    pub heap_offset: u32,
    pub push_offset: u32,
    pub heap_index_stride: u32,
    pub heap_array_stride: u32,
    pub p_embedded_sampler: *const vk::SamplerCreateInfo<'static>,
    pub use_combined_image_sampler_index: vk::Bool32,
    pub sampler_heap_offset: u32,
    pub sampler_push_offset: u32,
    pub sampler_heap_index_stride: u32,
    pub sampler_heap_array_stride: u32,
}

impl Default for DescriptorMappingSourcePushIndexEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DescriptorMappingSourceShaderRecordIndexEXT {
    pub heap_offset: u32,
    pub shader_record_offset: u32,
    pub heap_index_stride: u32,
    pub heap_array_stride: u32,
    pub p_embedded_sampler: *const vk::SamplerCreateInfo<'static>,
    pub use_combined_image_sampler_index: vk::Bool32,
    pub sampler_heap_offset: u32,
    pub sampler_shader_record_offset: u32,
    pub sampler_heap_index_stride: u32,
    pub sampler_heap_array_stride: u32,
}

impl Default for DescriptorMappingSourceShaderRecordIndexEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DescriptorSetAndBindingMappingEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub descriptor_set: u32,
    pub first_binding: u32,
    pub binding_count: u32,
    pub resource_mask: vk::SpirvResourceTypeFlagsEXT,
    pub source: vk::DescriptorMappingSourceEXT,
    pub source_data: vk::DescriptorMappingSourceDataEXT,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for DescriptorSetAndBindingMappingEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000135005);
}

impl Default for DescriptorSetAndBindingMappingEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DeviceAddressRangeKHR {
    pub address: vk::DeviceAddress,
    pub size: vk::DeviceSize,
}

impl Default for DeviceAddressRangeKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

pub type DeviceFaultAddressInfoKHR = DeviceFaultAddressInfoEXT;
pub type DeviceFaultAddressTypeKHR = DeviceFaultAddressTypeEXT;
pub type DeviceFaultVendorBinaryHeaderVersionKHR = DeviceFaultVendorBinaryHeaderVersionEXT;
pub type DeviceFaultVendorBinaryHeaderVersionOneKHR = DeviceFaultVendorBinaryHeaderVersionOneEXT;
pub type DeviceFaultVendorInfoKHR = DeviceFaultVendorInfoEXT;
pub type DeviceImageSubresourceInfo<'a> = DeviceImageSubresourceInfoKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DeviceMemoryCopyKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub src_range: vk::DeviceAddressRangeKHR,
    pub src_flags: vk::AddressCommandFlagsKHR,
    pub dst_range: vk::DeviceAddressRangeKHR,
    pub dst_flags: vk::AddressCommandFlagsKHR,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for DeviceMemoryCopyKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000318000);
}

impl Default for DeviceMemoryCopyKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DeviceMemoryImageCopyKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub address_range: vk::DeviceAddressRangeKHR,
    pub address_flags: vk::AddressCommandFlagsKHR,
    pub address_row_length: u32,
    pub address_image_height: u32,
    pub image_subresource: vk::ImageSubresourceLayers,
    pub image_layout: vk::ImageLayout,
    pub image_offset: vk::Offset3D,
    pub image_extent: vk::Extent3D,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for DeviceMemoryImageCopyKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000318002);
}

impl Default for DeviceMemoryImageCopyKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type DeviceQueueGlobalPriorityCreateInfo<'a> = DeviceQueueGlobalPriorityCreateInfoKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DispatchIndirect2InfoKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub address_range: vk::DeviceAddressRangeKHR,
    pub address_flags: vk::AddressCommandFlagsKHR,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for DispatchIndirect2InfoKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000318011);
}

impl Default for DispatchIndirect2InfoKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DrawIndirect2InfoKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub address_range: vk::StridedDeviceAddressRangeKHR,
    pub address_flags: vk::AddressCommandFlagsKHR,
    pub draw_count: u32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for DrawIndirect2InfoKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000318009);
}

impl Default for DrawIndirect2InfoKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DrawIndirectCount2InfoKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub address_range: vk::StridedDeviceAddressRangeKHR,
    pub address_flags: vk::AddressCommandFlagsKHR,
    pub count_address_range: vk::DeviceAddressRangeKHR,
    pub count_address_flags: vk::AddressCommandFlagsKHR,
    pub max_draw_count: u32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for DrawIndirectCount2InfoKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000318010);
}

impl Default for DrawIndirectCount2InfoKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct DrawIndirectCountIndirectCommandEXT {
    pub buffer_address: vk::DeviceAddress,
    pub stride: u32,
    pub command_count: u32,
}

impl Default for DrawIndirectCountIndirectCommandEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct GeneratedCommandsInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub shader_stages: vk::ShaderStageFlags,
    pub indirect_execution_set: vk::IndirectExecutionSetEXT,
    pub indirect_commands_layout: vk::IndirectCommandsLayoutEXT,
    pub indirect_address: vk::DeviceAddress,
    pub indirect_address_size: vk::DeviceSize,
    pub preprocess_address: vk::DeviceAddress,
    pub preprocess_size: vk::DeviceSize,
    pub max_sequence_count: u32,
    pub sequence_count_address: vk::DeviceAddress,
    pub max_draw_count: u32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for GeneratedCommandsInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000572004);
}

impl Default for GeneratedCommandsInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct GeneratedCommandsMemoryRequirementsInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub indirect_execution_set: vk::IndirectExecutionSetEXT,
    pub indirect_commands_layout: vk::IndirectCommandsLayoutEXT,
    pub max_sequence_count: u32,
    pub max_draw_count: u32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for GeneratedCommandsMemoryRequirementsInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000572002);
}

impl Default for GeneratedCommandsMemoryRequirementsInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct GeneratedCommandsPipelineInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub pipeline: vk::Pipeline,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for GeneratedCommandsPipelineInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000572013);
}

impl Default for GeneratedCommandsPipelineInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct GeneratedCommandsShaderInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub shader_count: u32,
    pub p_shaders: *const vk::ShaderEXT,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for GeneratedCommandsShaderInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000572014);
}

impl Default for GeneratedCommandsShaderInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct HostAddressRangeConstEXT {
    pub address: *const std::ffi::c_void,
    pub size: usize,
}

impl Default for HostAddressRangeConstEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct HostAddressRangeEXT {
    pub address: *mut std::ffi::c_void,
    pub size: usize,
}

impl Default for HostAddressRangeEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

pub type HostImageCopyDevicePerformanceQuery<'a> = HostImageCopyDevicePerformanceQueryEXT<'a>;
pub type HostImageCopyFlags = HostImageCopyFlagsEXT;
pub type HostImageLayoutTransitionInfo<'a> = HostImageLayoutTransitionInfoEXT<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct ImageDescriptorInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub p_view: *const vk::ImageViewCreateInfo<'static>,
    pub layout: vk::ImageLayout,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for ImageDescriptorInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000135001);
}

impl Default for ImageDescriptorInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type ImageSubresource2<'a> = ImageSubresource2KHR<'a>;
pub type ImageToMemoryCopy<'a> = ImageToMemoryCopyEXT<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct IndirectCommandsExecutionSetTokenEXT {
    pub ty: vk::IndirectExecutionSetInfoTypeEXT,
    pub shader_stages: vk::ShaderStageFlags,
}

impl Default for IndirectCommandsExecutionSetTokenEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct IndirectCommandsIndexBufferTokenEXT {
    pub mode: vk::IndirectCommandsInputModeFlagsEXT,
}

impl Default for IndirectCommandsIndexBufferTokenEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

pub type IndirectCommandsInputModeFlagsEXT = u32;
pub const INDIRECT_COMMANDS_INPUT_MODE_VULKAN_INDEX_BUFFER_EXT: IndirectCommandsInputModeFlagsEXT = 0x1;
pub const INDIRECT_COMMANDS_INPUT_MODE_DXGI_INDEX_BUFFER_EXT: IndirectCommandsInputModeFlagsEXT = 0x2;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct IndirectCommandsLayoutCreateInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub flags: vk::IndirectCommandsLayoutUsageFlagsEXT,
    pub shader_stages: vk::ShaderStageFlags,
    pub indirect_stride: u32,
    pub pipeline_layout: vk::PipelineLayout,
    pub token_count: u32,
    pub p_tokens: *const vk::IndirectCommandsLayoutTokenEXT,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for IndirectCommandsLayoutCreateInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000572006);
}

impl Default for IndirectCommandsLayoutCreateInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IndirectCommandsLayoutEXT(u64);

impl Handle for IndirectCommandsLayoutEXT {
    const TYPE: ObjectType = ObjectType::from_raw(1000572000);

    fn as_raw(self) -> u64 {
        self.0
    }

    fn from_raw(raw: u64) -> Self {
        Self(raw)
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct IndirectCommandsLayoutTokenEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub ty: vk::IndirectCommandsTokenTypeEXT,
    pub data: vk::IndirectCommandsTokenDataEXT,
    pub offset: u32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for IndirectCommandsLayoutTokenEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000572007);
}

impl Default for IndirectCommandsLayoutTokenEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type IndirectCommandsLayoutUsageFlagsEXT = u32;
pub const INDIRECT_COMMANDS_LAYOUT_USAGE_EXPLICIT_PREPROCESS_BIT_EXT: IndirectCommandsLayoutUsageFlagsEXT =
    0x1;
pub const INDIRECT_COMMANDS_LAYOUT_USAGE_UNORDERED_SEQUENCES_BIT_EXT: IndirectCommandsLayoutUsageFlagsEXT =
    0x2;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct IndirectCommandsPushConstantTokenEXT {
    pub update_range: vk::PushConstantRange,
}

impl Default for IndirectCommandsPushConstantTokenEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union IndirectCommandsTokenDataEXT {
    pub p_push_constant: *const vk::IndirectCommandsPushConstantTokenEXT,
    pub p_vertex_buffer: *const vk::IndirectCommandsVertexBufferTokenEXT,
    pub p_index_buffer: *const vk::IndirectCommandsIndexBufferTokenEXT,
    pub p_execution_set: *const vk::IndirectCommandsExecutionSetTokenEXT,
}

impl Default for IndirectCommandsTokenDataEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

pub type IndirectCommandsTokenTypeEXT = i32;
pub const INDIRECT_COMMANDS_TOKEN_TYPE_EXECUTION_SET_EXT: IndirectCommandsTokenTypeEXT = 0;
pub const INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_CONSTANT_EXT: IndirectCommandsTokenTypeEXT = 1;
pub const INDIRECT_COMMANDS_TOKEN_TYPE_SEQUENCE_INDEX_EXT: IndirectCommandsTokenTypeEXT = 2;
pub const INDIRECT_COMMANDS_TOKEN_TYPE_INDEX_BUFFER_EXT: IndirectCommandsTokenTypeEXT = 3;
pub const INDIRECT_COMMANDS_TOKEN_TYPE_VERTEX_BUFFER_EXT: IndirectCommandsTokenTypeEXT = 4;
pub const INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_INDEXED_EXT: IndirectCommandsTokenTypeEXT = 5;
pub const INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_EXT: IndirectCommandsTokenTypeEXT = 6;
pub const INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_INDEXED_COUNT_EXT: IndirectCommandsTokenTypeEXT = 7;
pub const INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_COUNT_EXT: IndirectCommandsTokenTypeEXT = 8;
pub const INDIRECT_COMMANDS_TOKEN_TYPE_DISPATCH_EXT: IndirectCommandsTokenTypeEXT = 9;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct IndirectCommandsVertexBufferTokenEXT {
    pub vertex_binding_unit: u32,
}

impl Default for IndirectCommandsVertexBufferTokenEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct IndirectExecutionSetCreateInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub ty: vk::IndirectExecutionSetInfoTypeEXT,
    pub info: vk::IndirectExecutionSetInfoEXT,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for IndirectExecutionSetCreateInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000572003);
}

impl Default for IndirectExecutionSetCreateInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IndirectExecutionSetEXT(u64);

impl Handle for IndirectExecutionSetEXT {
    const TYPE: ObjectType = ObjectType::from_raw(1000572001);

    fn as_raw(self) -> u64 {
        self.0
    }

    fn from_raw(raw: u64) -> Self {
        Self(raw)
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union IndirectExecutionSetInfoEXT {
    pub p_pipeline_info: *const vk::IndirectExecutionSetPipelineInfoEXT,
    pub p_shader_info: *const vk::IndirectExecutionSetShaderInfoEXT,
}

impl Default for IndirectExecutionSetInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

pub type IndirectExecutionSetInfoTypeEXT = i32;
pub const INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT: IndirectExecutionSetInfoTypeEXT = 0;
pub const INDIRECT_EXECUTION_SET_INFO_TYPE_SHADER_OBJECTS_EXT: IndirectExecutionSetInfoTypeEXT = 1;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct IndirectExecutionSetPipelineInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub initial_pipeline: vk::Pipeline,
    pub max_pipeline_count: u32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for IndirectExecutionSetPipelineInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000572010);
}

impl Default for IndirectExecutionSetPipelineInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct IndirectExecutionSetShaderInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub shader_count: u32,
    pub p_initial_shaders: *const vk::ShaderEXT,
    pub p_set_layout_infos: *const vk::IndirectExecutionSetShaderLayoutInfoEXT,
    pub max_shader_count: u32,
    pub push_constant_range_count: u32,
    pub p_push_constant_ranges: *const vk::PushConstantRange,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for IndirectExecutionSetShaderInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000572011);
}

impl Default for IndirectExecutionSetShaderInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct IndirectExecutionSetShaderLayoutInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub set_layout_count: u32,
    pub p_set_layouts: *const vk::DescriptorSetLayout,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for IndirectExecutionSetShaderLayoutInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000572012);
}

impl Default for IndirectExecutionSetShaderLayoutInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type LineRasterizationMode = LineRasterizationModeKHR;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MemoryBarrierAccessFlags3KHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub src_access_mask3: vk::AccessFlags3KHR,
    pub dst_access_mask3: vk::AccessFlags3KHR,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for MemoryBarrierAccessFlags3KHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000574002);
}

impl Default for MemoryBarrierAccessFlags3KHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type MemoryMapInfo<'a> = MemoryMapInfoKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MemoryMarkerInfoAMD {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub stage: vk::PipelineStageFlags2,
    pub dst_range: vk::DeviceAddressRangeKHR,
    pub dst_flags: vk::AddressCommandFlagsKHR,
    pub marker: u32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for MemoryMarkerInfoAMD {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000318014);
}

impl Default for MemoryMarkerInfoAMD {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MemoryRangeBarrierKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub src_stage_mask: vk::PipelineStageFlags2,
    pub src_access_mask: vk::AccessFlags2,
    pub dst_stage_mask: vk::PipelineStageFlags2,
    pub dst_access_mask: vk::AccessFlags2,
    pub src_queue_family_index: u32,
    pub dst_queue_family_index: u32,
    pub address_range: vk::DeviceAddressRangeKHR,
    pub address_flags: vk::AddressCommandFlagsKHR,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for MemoryRangeBarrierKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000318005);
}

impl Default for MemoryRangeBarrierKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MemoryRangeBarriersInfoKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub memory_range_barrier_count: u32,
    pub p_memory_range_barriers: *const vk::MemoryRangeBarrierKHR,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for MemoryRangeBarriersInfoKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000318004);
}

impl Default for MemoryRangeBarriersInfoKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type MemoryToImageCopy<'a> = MemoryToImageCopyEXT<'a>;
pub type MemoryUnmapFlags = MemoryUnmapFlagsKHR;
pub type MemoryUnmapInfo<'a> = MemoryUnmapInfoKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct OpaqueCaptureDataCreateInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub p_data: *const vk::HostAddressRangeConstEXT,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for OpaqueCaptureDataCreateInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000135007);
}

impl Default for OpaqueCaptureDataCreateInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PhysicalDeviceComputeShaderDerivativesFeaturesKHR<'a> =
    PhysicalDeviceComputeShaderDerivativesFeaturesNV<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceComputeShaderDerivativesPropertiesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub mesh_and_task_shader_derivatives: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceComputeShaderDerivativesPropertiesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000511000);
}

impl Default for PhysicalDeviceComputeShaderDerivativesPropertiesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceCooperativeMatrix2FeaturesNV {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub cooperative_matrix_workgroup_scope: vk::Bool32,
    pub cooperative_matrix_flexible_dimensions: vk::Bool32,
    pub cooperative_matrix_reductions: vk::Bool32,
    pub cooperative_matrix_conversions: vk::Bool32,
    pub cooperative_matrix_per_element_operations: vk::Bool32,
    pub cooperative_matrix_tensor_addressing: vk::Bool32,
    pub cooperative_matrix_block_loads: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceCooperativeMatrix2FeaturesNV {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000593000);
}

impl Default for PhysicalDeviceCooperativeMatrix2FeaturesNV {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceCooperativeMatrix2PropertiesNV {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub cooperative_matrix_workgroup_scope_max_workgroup_size: u32,
    pub cooperative_matrix_flexible_dimensions_max_dimension: u32,
    pub cooperative_matrix_workgroup_scope_reserved_shared_memory: u32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceCooperativeMatrix2PropertiesNV {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000593002);
}

impl Default for PhysicalDeviceCooperativeMatrix2PropertiesNV {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceCopyMemoryIndirectFeaturesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub indirect_memory_copy: vk::Bool32,
    pub indirect_memory_to_image_copy: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceCopyMemoryIndirectFeaturesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000549000);
}

impl Default for PhysicalDeviceCopyMemoryIndirectFeaturesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PhysicalDeviceCopyMemoryIndirectPropertiesKHR<'a> = PhysicalDeviceCopyMemoryIndirectPropertiesNV<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceDepthClampControlFeaturesEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub depth_clamp_control: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceDepthClampControlFeaturesEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000582000);
}

impl Default for PhysicalDeviceDepthClampControlFeaturesEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PhysicalDeviceDepthClampZeroOneFeaturesKHR<'a> = PhysicalDeviceDepthClampZeroOneFeaturesEXT<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceDescriptorHeapFeaturesEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub descriptor_heap: vk::Bool32,
    pub descriptor_heap_capture_replay: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceDescriptorHeapFeaturesEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000135009);
}

impl Default for PhysicalDeviceDescriptorHeapFeaturesEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceDescriptorHeapPropertiesEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub sampler_heap_alignment: vk::DeviceSize,
    pub resource_heap_alignment: vk::DeviceSize,
    pub max_sampler_heap_size: vk::DeviceSize,
    pub max_resource_heap_size: vk::DeviceSize,
    pub min_sampler_heap_reserved_range: vk::DeviceSize,
    pub min_sampler_heap_reserved_range_with_embedded: vk::DeviceSize,
    pub min_resource_heap_reserved_range: vk::DeviceSize,
    pub sampler_descriptor_size: vk::DeviceSize,
    pub image_descriptor_size: vk::DeviceSize,
    pub buffer_descriptor_size: vk::DeviceSize,
    pub sampler_descriptor_alignment: vk::DeviceSize,
    pub image_descriptor_alignment: vk::DeviceSize,
    pub buffer_descriptor_alignment: vk::DeviceSize,
    pub max_push_data_size: vk::DeviceSize,
    pub image_capture_replay_opaque_data_size: usize,
    pub max_descriptor_heap_embedded_samplers: u32,
    pub sampler_ycbcr_conversion_count: u32,
    pub sparse_descriptor_heaps: vk::Bool32,
    pub protected_descriptor_heaps: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceDescriptorHeapPropertiesEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000135008);
}

impl Default for PhysicalDeviceDescriptorHeapPropertiesEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceDeviceAddressCommandsFeaturesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub device_address_commands: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceDeviceAddressCommandsFeaturesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000318006);
}

impl Default for PhysicalDeviceDeviceAddressCommandsFeaturesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceDeviceGeneratedCommandsFeaturesEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub device_generated_commands: vk::Bool32,
    pub dynamic_generated_pipeline_layout: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceDeviceGeneratedCommandsFeaturesEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000572000);
}

impl Default for PhysicalDeviceDeviceGeneratedCommandsFeaturesEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceDeviceGeneratedCommandsPropertiesEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub max_indirect_pipeline_count: u32,
    pub max_indirect_shader_object_count: u32,
    pub max_indirect_sequence_count: u32,
    pub max_indirect_commands_token_count: u32,
    pub max_indirect_commands_token_offset: u32,
    pub max_indirect_commands_indirect_stride: u32,
    pub supported_indirect_commands_input_modes: vk::IndirectCommandsInputModeFlagsEXT,
    pub supported_indirect_commands_shader_stages: vk::ShaderStageFlags,
    pub supported_indirect_commands_shader_stages_pipeline_binding: vk::ShaderStageFlags,
    pub supported_indirect_commands_shader_stages_shader_binding: vk::ShaderStageFlags,
    pub device_generated_commands_transform_feedback: vk::Bool32,
    pub device_generated_commands_multi_draw_indirect_count: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceDeviceGeneratedCommandsPropertiesEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000572001);
}

impl Default for PhysicalDeviceDeviceGeneratedCommandsPropertiesEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PhysicalDeviceDynamicRenderingLocalReadFeatures<'a> =
    PhysicalDeviceDynamicRenderingLocalReadFeaturesKHR<'a>;
pub type PhysicalDeviceGlobalPriorityQueryFeatures<'a> = PhysicalDeviceGlobalPriorityQueryFeaturesKHR<'a>;
pub type PhysicalDeviceHostImageCopyFeatures<'a> = PhysicalDeviceHostImageCopyFeaturesEXT<'a>;
pub type PhysicalDeviceHostImageCopyProperties<'a> = PhysicalDeviceHostImageCopyPropertiesEXT<'a>;
pub type PhysicalDeviceIndexTypeUint8Features<'a> = PhysicalDeviceIndexTypeUint8FeaturesKHR<'a>;

pub type PhysicalDeviceLayeredApiKHR = i32;
pub const PHYSICAL_DEVICE_LAYERED_API_VULKAN_KHR: PhysicalDeviceLayeredApiKHR = 0;
pub const PHYSICAL_DEVICE_LAYERED_API_D3D12_KHR: PhysicalDeviceLayeredApiKHR = 1;
pub const PHYSICAL_DEVICE_LAYERED_API_METAL_KHR: PhysicalDeviceLayeredApiKHR = 2;
pub const PHYSICAL_DEVICE_LAYERED_API_OPENGL_KHR: PhysicalDeviceLayeredApiKHR = 3;
pub const PHYSICAL_DEVICE_LAYERED_API_OPENGLES_KHR: PhysicalDeviceLayeredApiKHR = 4;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceLayeredApiPropertiesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub vendor_id: u32,
    pub device_id: u32,
    pub layered_api: vk::PhysicalDeviceLayeredApiKHR,
    pub device_name: [std::ffi::c_char; vk::MAX_PHYSICAL_DEVICE_NAME_SIZE],
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceLayeredApiPropertiesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000562003);
}

impl Default for PhysicalDeviceLayeredApiPropertiesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceLayeredApiPropertiesListKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub layered_api_count: u32,
    pub p_layered_apis: *mut vk::PhysicalDeviceLayeredApiPropertiesKHR,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceLayeredApiPropertiesListKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000562002);
}

impl Default for PhysicalDeviceLayeredApiPropertiesListKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceLayeredApiVulkanPropertiesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub properties: vk::PhysicalDeviceProperties2<'static>,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceLayeredApiVulkanPropertiesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000562004);
}

impl Default for PhysicalDeviceLayeredApiVulkanPropertiesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceLegacyVertexAttributesFeaturesEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub legacy_vertex_attributes: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceLegacyVertexAttributesFeaturesEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000495000);
}

impl Default for PhysicalDeviceLegacyVertexAttributesFeaturesEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceLegacyVertexAttributesPropertiesEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub native_unaligned_performance: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceLegacyVertexAttributesPropertiesEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000495001);
}

impl Default for PhysicalDeviceLegacyVertexAttributesPropertiesEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PhysicalDeviceLineRasterizationFeatures<'a> = PhysicalDeviceLineRasterizationFeaturesKHR<'a>;
pub type PhysicalDeviceLineRasterizationProperties<'a> = PhysicalDeviceLineRasterizationPropertiesKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceMaintenance10FeaturesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub maintenance10: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceMaintenance10FeaturesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000630000);
}

impl Default for PhysicalDeviceMaintenance10FeaturesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceMaintenance10PropertiesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub rgba4_opaque_black_swizzled: vk::Bool32,
    pub resolve_srgb_format_applies_transfer_function: vk::Bool32,
    pub resolve_srgb_format_supports_transfer_function_control: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceMaintenance10PropertiesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000630001);
}

impl Default for PhysicalDeviceMaintenance10PropertiesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceMaintenance11FeaturesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub maintenance11: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceMaintenance11FeaturesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000657000);
}

impl Default for PhysicalDeviceMaintenance11FeaturesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PhysicalDeviceMaintenance5Features<'a> = PhysicalDeviceMaintenance5FeaturesKHR<'a>;
pub type PhysicalDeviceMaintenance5Properties<'a> = PhysicalDeviceMaintenance5PropertiesKHR<'a>;
pub type PhysicalDeviceMaintenance6Features<'a> = PhysicalDeviceMaintenance6FeaturesKHR<'a>;
pub type PhysicalDeviceMaintenance6Properties<'a> = PhysicalDeviceMaintenance6PropertiesKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceMaintenance7FeaturesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub maintenance7: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceMaintenance7FeaturesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000562000);
}

impl Default for PhysicalDeviceMaintenance7FeaturesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceMaintenance7PropertiesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub robust_fragment_shading_rate_attachment_access: vk::Bool32,
    pub separate_depth_stencil_attachment_access: vk::Bool32,
    pub max_descriptor_set_total_uniform_buffers_dynamic: u32,
    pub max_descriptor_set_total_storage_buffers_dynamic: u32,
    pub max_descriptor_set_total_buffers_dynamic: u32,
    pub max_descriptor_set_update_after_bind_total_uniform_buffers_dynamic: u32,
    pub max_descriptor_set_update_after_bind_total_storage_buffers_dynamic: u32,
    pub max_descriptor_set_update_after_bind_total_buffers_dynamic: u32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceMaintenance7PropertiesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000562001);
}

impl Default for PhysicalDeviceMaintenance7PropertiesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceMaintenance8FeaturesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub maintenance8: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceMaintenance8FeaturesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000574000);
}

impl Default for PhysicalDeviceMaintenance8FeaturesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceMaintenance9FeaturesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub maintenance9: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceMaintenance9FeaturesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000584000);
}

impl Default for PhysicalDeviceMaintenance9FeaturesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceMaintenance9PropertiesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub image2_d_view_of3_d_sparse: vk::Bool32,
    pub default_vertex_attribute_value: vk::DefaultVertexAttributeValueKHR,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceMaintenance9PropertiesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000584001);
}

impl Default for PhysicalDeviceMaintenance9PropertiesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceMultisampledRenderToSwapchainFeaturesEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub multisampled_render_to_swapchain: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceMultisampledRenderToSwapchainFeaturesEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000616000);
}

impl Default for PhysicalDeviceMultisampledRenderToSwapchainFeaturesEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PhysicalDevicePipelineProtectedAccessFeatures<'a> =
    PhysicalDevicePipelineProtectedAccessFeaturesEXT<'a>;
pub type PhysicalDevicePipelineRobustnessFeatures<'a> = PhysicalDevicePipelineRobustnessFeaturesEXT<'a>;
pub type PhysicalDevicePipelineRobustnessProperties<'a> = PhysicalDevicePipelineRobustnessPropertiesEXT<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDevicePresentId2FeaturesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub present_id2: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDevicePresentId2FeaturesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000479002);
}

impl Default for PhysicalDevicePresentId2FeaturesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDevicePresentWait2FeaturesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub present_wait2: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDevicePresentWait2FeaturesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000480001);
}

impl Default for PhysicalDevicePresentWait2FeaturesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDevicePrimitiveRestartIndexFeaturesEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub primitive_restart_index: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDevicePrimitiveRestartIndexFeaturesEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000678000);
}

impl Default for PhysicalDevicePrimitiveRestartIndexFeaturesEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PhysicalDevicePushDescriptorProperties<'a> = PhysicalDevicePushDescriptorPropertiesKHR<'a>;
pub type PhysicalDeviceRobustness2FeaturesKHR<'a> = PhysicalDeviceRobustness2FeaturesEXT<'a>;
pub type PhysicalDeviceRobustness2PropertiesKHR<'a> = PhysicalDeviceRobustness2PropertiesEXT<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceShader64BitIndexingFeaturesEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub shader64_bit_indexing: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceShader64BitIndexingFeaturesEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000627000);
}

impl Default for PhysicalDeviceShader64BitIndexingFeaturesEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceShaderBfloat16FeaturesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub shader_b_float16_type: vk::Bool32,
    pub shader_b_float16_dot_product: vk::Bool32,
    pub shader_b_float16_cooperative_matrix: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceShaderBfloat16FeaturesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000141000);
}

impl Default for PhysicalDeviceShaderBfloat16FeaturesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PhysicalDeviceShaderExpectAssumeFeatures<'a> = PhysicalDeviceShaderExpectAssumeFeaturesKHR<'a>;
pub type PhysicalDeviceShaderFloatControls2Features<'a> = PhysicalDeviceShaderFloatControls2FeaturesKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceShaderFmaFeaturesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub shader_fma_float16: vk::Bool32,
    pub shader_fma_float32: vk::Bool32,
    pub shader_fma_float64: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceShaderFmaFeaturesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000579000);
}

impl Default for PhysicalDeviceShaderFmaFeaturesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceShaderRelaxedExtendedInstructionFeaturesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub shader_relaxed_extended_instruction: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceShaderRelaxedExtendedInstructionFeaturesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000558000);
}

impl Default for PhysicalDeviceShaderRelaxedExtendedInstructionFeaturesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceShaderReplicatedCompositesFeaturesEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub shader_replicated_composites: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceShaderReplicatedCompositesFeaturesEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000564000);
}

impl Default for PhysicalDeviceShaderReplicatedCompositesFeaturesEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceShaderSubgroupPartitionedFeaturesEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub shader_subgroup_partitioned: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceShaderSubgroupPartitionedFeaturesEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000662000);
}

impl Default for PhysicalDeviceShaderSubgroupPartitionedFeaturesEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PhysicalDeviceShaderSubgroupRotateFeatures<'a> = PhysicalDeviceShaderSubgroupRotateFeaturesKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceShaderUniformBufferUnsizedArrayFeaturesEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub shader_uniform_buffer_unsized_array: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceShaderUniformBufferUnsizedArrayFeaturesEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000642000);
}

impl Default for PhysicalDeviceShaderUniformBufferUnsizedArrayFeaturesEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceShaderUntypedPointersFeaturesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub shader_untyped_pointers: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceShaderUntypedPointersFeaturesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000387000);
}

impl Default for PhysicalDeviceShaderUntypedPointersFeaturesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PhysicalDeviceSwapchainMaintenance1FeaturesKHR<'a> =
    PhysicalDeviceSwapchainMaintenance1FeaturesEXT<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceUnifiedImageLayoutsFeaturesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub unified_image_layouts: vk::Bool32,
    pub unified_image_layouts_video: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceUnifiedImageLayoutsFeaturesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000527000);
}

impl Default for PhysicalDeviceUnifiedImageLayoutsFeaturesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PhysicalDeviceVertexAttributeDivisorFeatures<'a> =
    PhysicalDeviceVertexAttributeDivisorFeaturesKHR<'a>;
pub type PhysicalDeviceVertexAttributeDivisorProperties<'a> =
    PhysicalDeviceVertexAttributeDivisorPropertiesKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceVulkan14Features {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub global_priority_query: vk::Bool32,
    pub shader_subgroup_rotate: vk::Bool32,
    pub shader_subgroup_rotate_clustered: vk::Bool32,
    pub shader_float_controls2: vk::Bool32,
    pub shader_expect_assume: vk::Bool32,
    pub rectangular_lines: vk::Bool32,
    pub bresenham_lines: vk::Bool32,
    pub smooth_lines: vk::Bool32,
    pub stippled_rectangular_lines: vk::Bool32,
    pub stippled_bresenham_lines: vk::Bool32,
    pub stippled_smooth_lines: vk::Bool32,
    pub vertex_attribute_instance_rate_divisor: vk::Bool32,
    pub vertex_attribute_instance_rate_zero_divisor: vk::Bool32,
    pub index_type_uint8: vk::Bool32,
    pub dynamic_rendering_local_read: vk::Bool32,
    pub maintenance5: vk::Bool32,
    pub maintenance6: vk::Bool32,
    pub pipeline_protected_access: vk::Bool32,
    pub pipeline_robustness: vk::Bool32,
    pub host_image_copy: vk::Bool32,
    pub push_descriptor: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceVulkan14Features {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(55);
}

impl Default for PhysicalDeviceVulkan14Features {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceVulkan14Properties {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub line_sub_pixel_precision_bits: u32,
    pub max_vertex_attrib_divisor: u32,
    pub supports_non_zero_first_instance: vk::Bool32,
    pub max_push_descriptors: u32,
    pub dynamic_rendering_local_read_depth_stencil_attachments: vk::Bool32,
    pub dynamic_rendering_local_read_multisampled_attachments: vk::Bool32,
    pub early_fragment_multisample_coverage_after_sample_counting: vk::Bool32,
    pub early_fragment_sample_mask_test_before_sample_counting: vk::Bool32,
    pub depth_stencil_swizzle_one_support: vk::Bool32,
    pub polygon_mode_point_size: vk::Bool32,
    pub non_strict_single_pixel_wide_lines_use_parallelogram: vk::Bool32,
    pub non_strict_wide_lines_use_parallelogram: vk::Bool32,
    pub block_texel_view_compatible_multiple_layers: vk::Bool32,
    pub max_combined_image_sampler_descriptor_count: u32,
    pub fragment_shading_rate_clamp_combiner_inputs: vk::Bool32,
    pub default_robustness_storage_buffers: vk::PipelineRobustnessBufferBehavior,
    pub default_robustness_uniform_buffers: vk::PipelineRobustnessBufferBehavior,
    pub default_robustness_vertex_inputs: vk::PipelineRobustnessBufferBehavior,
    pub default_robustness_images: vk::PipelineRobustnessImageBehavior,
    pub copy_src_layout_count: u32,
    pub p_copy_src_layouts: *mut vk::ImageLayout,
    pub copy_dst_layout_count: u32,
    pub p_copy_dst_layouts: *mut vk::ImageLayout,
    pub optimal_tiling_layout_uuid: [u8; vk::UUID_SIZE],
    pub identical_memory_type_requirements: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceVulkan14Properties {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(56);
}

impl Default for PhysicalDeviceVulkan14Properties {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PhysicalDeviceZeroInitializeDeviceMemoryFeaturesEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub zero_initialize_device_memory: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PhysicalDeviceZeroInitializeDeviceMemoryFeaturesEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000620000);
}

impl Default for PhysicalDeviceZeroInitializeDeviceMemoryFeaturesEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PipelineCreateFlags2 = PipelineCreateFlags2KHR;
pub type PipelineCreateFlags2CreateInfo<'a> = PipelineCreateFlags2CreateInfoKHR<'a>;
pub type PipelineRasterizationLineStateCreateInfo<'a> = PipelineRasterizationLineStateCreateInfoKHR<'a>;
pub type PipelineRobustnessBufferBehavior = PipelineRobustnessBufferBehaviorEXT;
pub type PipelineRobustnessCreateInfo<'a> = PipelineRobustnessCreateInfoEXT<'a>;
pub type PipelineRobustnessImageBehavior = PipelineRobustnessImageBehaviorEXT;
pub type PipelineVertexInputDivisorStateCreateInfo<'a> = PipelineVertexInputDivisorStateCreateInfoKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PipelineViewportDepthClampControlCreateInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub depth_clamp_mode: vk::DepthClampModeEXT,
    pub p_depth_clamp_range: *const vk::DepthClampRangeEXT,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PipelineViewportDepthClampControlCreateInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000582001);
}

impl Default for PipelineViewportDepthClampControlCreateInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PresentGravityFlagsKHR = PresentGravityFlagsEXT;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PresentId2KHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub swapchain_count: u32,
    pub p_present_ids: *const u64,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PresentId2KHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000479001);
}

impl Default for PresentId2KHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PresentScalingFlagsKHR = PresentScalingFlagsEXT;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PresentWait2InfoKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub present_id: u64,
    pub timeout: u64,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PresentWait2InfoKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000480002);
}

impl Default for PresentWait2InfoKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PushConstantsInfo<'a> = PushConstantsInfoKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct PushDataInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub offset: u32,
    pub data: vk::HostAddressRangeConstEXT,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for PushDataInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000135004);
}

impl Default for PushDataInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type PushDescriptorSetInfo<'a> = PushDescriptorSetInfoKHR<'a>;
pub type PushDescriptorSetWithTemplateInfo<'a> = PushDescriptorSetWithTemplateInfoKHR<'a>;
pub type QueueFamilyGlobalPriorityProperties<'a> = QueueFamilyGlobalPriorityPropertiesKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct QueueFamilyOptimalImageTransferGranularityPropertiesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub optimal_image_transfer_granularity: vk::Extent3D,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for QueueFamilyOptimalImageTransferGranularityPropertiesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000657001);
}

impl Default for QueueFamilyOptimalImageTransferGranularityPropertiesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct QueueFamilyOwnershipTransferPropertiesKHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub optimal_image_transfer_to_queue_families: u32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for QueueFamilyOwnershipTransferPropertiesKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000584002);
}

impl Default for QueueFamilyOwnershipTransferPropertiesKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type QueueGlobalPriority = QueueGlobalPriorityKHR;
pub type ReleaseSwapchainImagesInfoKHR<'a> = ReleaseSwapchainImagesInfoEXT<'a>;
pub type RenderingAreaInfo<'a> = RenderingAreaInfoKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct RenderingAttachmentFlagsInfoKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub flags: vk::RenderingAttachmentFlagsKHR,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for RenderingAttachmentFlagsInfoKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000630002);
}

impl Default for RenderingAttachmentFlagsInfoKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type RenderingAttachmentFlagsKHR = u32;
pub type RenderingAttachmentLocationInfo<'a> = RenderingAttachmentLocationInfoKHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct RenderingEndInfoKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for RenderingEndInfoKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000619003);
}

impl Default for RenderingEndInfoKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type RenderingInputAttachmentIndexInfo<'a> = RenderingInputAttachmentIndexInfoKHR<'a>;

pub type ResolveImageFlagsKHR = u32;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct ResolveImageModeInfoKHR {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub flags: vk::ResolveImageFlagsKHR,
    pub resolve_mode: vk::ResolveModeFlags,
    pub stencil_resolve_mode: vk::ResolveModeFlags,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for ResolveImageModeInfoKHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000630004);
}

impl Default for ResolveImageModeInfoKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union ResourceDescriptorDataEXT {
    pub p_image: *const vk::ImageDescriptorInfoEXT,
    pub p_texel_buffer: *const vk::TexelBufferDescriptorInfoEXT,
    pub p_address_range: *const vk::DeviceAddressRangeKHR,
    pub p_tensor_arm: *const vk::TensorViewCreateInfoARM,
}

impl Default for ResourceDescriptorDataEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct ResourceDescriptorInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub ty: vk::DescriptorType,
    pub data: vk::ResourceDescriptorDataEXT,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for ResourceDescriptorInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000135002);
}

impl Default for ResourceDescriptorInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamplerCustomBorderColorIndexCreateInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub index: u32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for SamplerCustomBorderColorIndexCreateInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000135011);
}

impl Default for SamplerCustomBorderColorIndexCreateInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct ShaderDescriptorSetAndBindingMappingInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub mapping_count: u32,
    pub p_mappings: *const vk::DescriptorSetAndBindingMappingEXT,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for ShaderDescriptorSetAndBindingMappingInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000135006);
}

impl Default for ShaderDescriptorSetAndBindingMappingInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type SpirvResourceTypeFlagsEXT = u32;
pub const SPIRV_RESOURCE_TYPE_ALL_EXT: SpirvResourceTypeFlagsEXT = 0x7FFFFFFF;
pub const SPIRV_RESOURCE_TYPE_SAMPLER_BIT_EXT: SpirvResourceTypeFlagsEXT = 0x1;
pub const SPIRV_RESOURCE_TYPE_SAMPLED_IMAGE_BIT_EXT: SpirvResourceTypeFlagsEXT = 0x2;
pub const SPIRV_RESOURCE_TYPE_READ_ONLY_IMAGE_BIT_EXT: SpirvResourceTypeFlagsEXT = 0x4;
pub const SPIRV_RESOURCE_TYPE_READ_WRITE_IMAGE_BIT_EXT: SpirvResourceTypeFlagsEXT = 0x8;
pub const SPIRV_RESOURCE_TYPE_COMBINED_SAMPLED_IMAGE_BIT_EXT: SpirvResourceTypeFlagsEXT = 0x10;
pub const SPIRV_RESOURCE_TYPE_UNIFORM_BUFFER_BIT_EXT: SpirvResourceTypeFlagsEXT = 0x20;
pub const SPIRV_RESOURCE_TYPE_READ_ONLY_STORAGE_BUFFER_BIT_EXT: SpirvResourceTypeFlagsEXT = 0x40;
pub const SPIRV_RESOURCE_TYPE_READ_WRITE_STORAGE_BUFFER_BIT_EXT: SpirvResourceTypeFlagsEXT = 0x80;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct StridedDeviceAddressRangeKHR {
    pub address: vk::DeviceAddress,
    pub size: vk::DeviceSize,
    pub stride: vk::DeviceSize,
}

impl Default for StridedDeviceAddressRangeKHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        unsafe { std::mem::zeroed() }
    }
}

pub type SubresourceHostMemcpySize<'a> = SubresourceHostMemcpySizeEXT<'a>;
pub type SubresourceLayout2<'a> = SubresourceLayout2KHR<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct SurfaceCapabilitiesPresentId2KHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub present_id2_supported: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for SurfaceCapabilitiesPresentId2KHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000479000);
}

impl Default for SurfaceCapabilitiesPresentId2KHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct SurfaceCapabilitiesPresentWait2KHR {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub present_wait2_supported: vk::Bool32,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for SurfaceCapabilitiesPresentWait2KHR {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000480000);
}

impl Default for SurfaceCapabilitiesPresentWait2KHR {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type SurfacePresentModeCompatibilityKHR<'a> = SurfacePresentModeCompatibilityEXT<'a>;
pub type SurfacePresentModeKHR<'a> = SurfacePresentModeEXT<'a>;
pub type SurfacePresentScalingCapabilitiesKHR<'a> = SurfacePresentScalingCapabilitiesEXT<'a>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct SwapchainFlagsSurfaceCapabilitiesEXT {
    pub s_type: vk::StructureType,
    pub p_next: *mut std::ffi::c_void,
    pub swapchain_supported_flags: vk::SwapchainCreateFlagsKHR,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for SwapchainFlagsSurfaceCapabilitiesEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000616001);
}

impl Default for SwapchainFlagsSurfaceCapabilitiesEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type SwapchainPresentFenceInfoKHR<'a> = SwapchainPresentFenceInfoEXT<'a>;
pub type SwapchainPresentModeInfoKHR<'a> = SwapchainPresentModeInfoEXT<'a>;
pub type SwapchainPresentModesCreateInfoKHR<'a> = SwapchainPresentModesCreateInfoEXT<'a>;
pub type SwapchainPresentScalingCreateInfoKHR<'a> = SwapchainPresentScalingCreateInfoEXT<'a>;

#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TensorARM(u64);

impl Handle for TensorARM {
    const TYPE: ObjectType = ObjectType::from_raw(1000460000);

    fn as_raw(self) -> u64 {
        self.0
    }

    fn from_raw(raw: u64) -> Self {
        Self(raw)
    }
}

pub type TensorViewCreateFlagsARM = u64;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct TensorViewCreateInfoARM {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub flags: vk::TensorViewCreateFlagsARM,
    pub tensor: vk::TensorARM,
    pub format: vk::Format,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for TensorViewCreateInfoARM {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000460001);
}

impl Default for TensorViewCreateInfoARM {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct TexelBufferDescriptorInfoEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub format: vk::Format,
    pub address_range: vk::DeviceAddressRangeKHR,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for TexelBufferDescriptorInfoEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000135000);
}

impl Default for TexelBufferDescriptorInfoEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub type VertexInputBindingDivisorDescription = VertexInputBindingDivisorDescriptionKHR;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct WriteIndirectExecutionSetPipelineEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub index: u32,
    pub pipeline: vk::Pipeline,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for WriteIndirectExecutionSetPipelineEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000572008);
}

impl Default for WriteIndirectExecutionSetPipelineEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct WriteIndirectExecutionSetShaderEXT {
    pub s_type: vk::StructureType,
    pub p_next: *const std::ffi::c_void,
    pub index: u32,
    pub shader: vk::ShaderEXT,
}

// SAFETY: the structure begins with `sType` and `pNext`, and this is its tag.
unsafe impl TaggedStructure for WriteIndirectExecutionSetShaderEXT {
    const STRUCTURE_TYPE: StructureType = StructureType::from_raw(1000572009);
}

impl Default for WriteIndirectExecutionSetShaderEXT {
    fn default() -> Self {
        // SAFETY: every member is made of numbers and raw pointers.
        Self { s_type: Self::STRUCTURE_TYPE, ..unsafe { std::mem::zeroed() } }
    }
}

pub const ACCESS_2_RESOURCE_HEAP_READ_BIT_EXT: AccessFlags2 = AccessFlags2::from_raw(288230376151711744);
pub const ACCESS_2_SAMPLER_HEAP_READ_BIT_EXT: AccessFlags2 = AccessFlags2::from_raw(144115188075855872);
pub const ACCESS_COMMAND_PREPROCESS_READ_BIT_EXT: AccessFlags = AccessFlags::from_raw(131072);
pub const ACCESS_COMMAND_PREPROCESS_WRITE_BIT_EXT: AccessFlags = AccessFlags::from_raw(262144);
pub const ADDRESS_COMMAND_TRANSFORM_FEEDBACK_BUFFER_USAGE_BIT_KHR: AddressCommandFlagsKHR = 16;
pub const ADDRESS_COMMAND_UNKNOWN_TRANSFORM_FEEDBACK_BUFFER_USAGE_BIT_KHR: AddressCommandFlagsKHR = 32;
pub const ATTACHMENT_DESCRIPTION_RESOLVE_ENABLE_TRANSFER_FUNCTION_BIT_KHR: AttachmentDescriptionFlags =
    AttachmentDescriptionFlags::from_raw(4);
pub const ATTACHMENT_DESCRIPTION_RESOLVE_SKIP_TRANSFER_FUNCTION_BIT_KHR: AttachmentDescriptionFlags =
    AttachmentDescriptionFlags::from_raw(2);
pub const BUFFER_USAGE_2_DESCRIPTOR_HEAP_BIT_EXT: BufferUsageFlags2KHR =
    BufferUsageFlags2KHR::from_raw(268435456);
pub const BUFFER_USAGE_2_PREPROCESS_BUFFER_BIT_EXT: BufferUsageFlags2KHR =
    BufferUsageFlags2KHR::from_raw(2147483648);
pub const BUFFER_USAGE_DESCRIPTOR_HEAP_BIT_EXT: BufferUsageFlags = BufferUsageFlags::from_raw(268435456);
pub const COMPONENT_TYPE_BFLOAT16_KHR: ComponentTypeKHR = ComponentTypeKHR::from_raw(1000141000);
pub const DEPENDENCY_ASYMMETRIC_EVENT_BIT_KHR: DependencyFlags = DependencyFlags::from_raw(64);
pub const DEPENDENCY_QUEUE_FAMILY_OWNERSHIP_TRANSFER_USE_ALL_STAGES_BIT_KHR: DependencyFlags =
    DependencyFlags::from_raw(32);
pub const DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_SHADER_RECORD_INDEX_EXT: DescriptorMappingSourceEXT = 8;
pub const DESCRIPTOR_MAPPING_SOURCE_SHADER_RECORD_ADDRESS_EXT: DescriptorMappingSourceEXT = 10;
pub const DESCRIPTOR_MAPPING_SOURCE_SHADER_RECORD_DATA_EXT: DescriptorMappingSourceEXT = 9;
pub const DYNAMIC_STATE_DEPTH_CLAMP_RANGE_EXT: DynamicState = DynamicState::from_raw(1000582000);
pub const FORMAT_FEATURE_2_COPY_IMAGE_INDIRECT_DST_BIT_KHR: FormatFeatureFlags2 =
    FormatFeatureFlags2::from_raw(576460752303423488);
pub const FORMAT_FEATURE_2_DEPTH_COPY_ON_COMPUTE_QUEUE_BIT_KHR: FormatFeatureFlags2 =
    FormatFeatureFlags2::from_raw(4503599627370496);
pub const FORMAT_FEATURE_2_DEPTH_COPY_ON_TRANSFER_QUEUE_BIT_KHR: FormatFeatureFlags2 =
    FormatFeatureFlags2::from_raw(9007199254740992);
pub const FORMAT_FEATURE_2_STENCIL_COPY_ON_COMPUTE_QUEUE_BIT_KHR: FormatFeatureFlags2 =
    FormatFeatureFlags2::from_raw(18014398509481984);
pub const FORMAT_FEATURE_2_STENCIL_COPY_ON_TRANSFER_QUEUE_BIT_KHR: FormatFeatureFlags2 =
    FormatFeatureFlags2::from_raw(36028797018963968);
pub const IMAGE_CREATE_ALIAS_SINGLE_LAYER_DESCRIPTOR_BIT_KHR: ImageCreateFlags =
    ImageCreateFlags::from_raw(4194304);
pub const IMAGE_CREATE_DESCRIPTOR_HEAP_CAPTURE_REPLAY_BIT_EXT: ImageCreateFlags =
    ImageCreateFlags::from_raw(65536);
pub const IMAGE_LAYOUT_ZERO_INITIALIZED_EXT: ImageLayout = ImageLayout::from_raw(1000620000);
pub const INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_MESH_TASKS_COUNT_EXT: IndirectCommandsTokenTypeEXT = 1000328001;
pub const INDIRECT_COMMANDS_TOKEN_TYPE_DRAW_MESH_TASKS_EXT: IndirectCommandsTokenTypeEXT = 1000328000;
pub const INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_DATA_EXT: IndirectCommandsTokenTypeEXT = 1000135000;
pub const INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_DATA_NV: IndirectCommandsTokenTypeNV =
    IndirectCommandsTokenTypeNV::from_raw(1000135000);
pub const INDIRECT_COMMANDS_TOKEN_TYPE_PUSH_DATA_SEQUENCE_INDEX_EXT: IndirectCommandsTokenTypeEXT =
    1000135001;
pub const INDIRECT_COMMANDS_TOKEN_TYPE_TRACE_RAYS2_EXT: IndirectCommandsTokenTypeEXT = 1000386004;
pub const MEMORY_ALLOCATE_ZERO_INITIALIZE_BIT_EXT: MemoryAllocateFlags = MemoryAllocateFlags::from_raw(8);
pub const OBJECT_TYPE_INDIRECT_COMMANDS_LAYOUT_EXT: ObjectType = ObjectType::from_raw(1000572000);
pub const OBJECT_TYPE_INDIRECT_EXECUTION_SET_EXT: ObjectType = ObjectType::from_raw(1000572001);
pub const PIPELINE_CACHE_CREATE_INTERNALLY_SYNCHRONIZED_MERGE_BIT_KHR: PipelineCacheCreateFlags =
    PipelineCacheCreateFlags::from_raw(8);
pub const PIPELINE_CREATE_2_64_BIT_INDEXING_BIT_EXT: PipelineCreateFlags2KHR =
    PipelineCreateFlags2KHR::from_raw(8796093022208);
pub const PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT: PipelineCreateFlags2KHR =
    PipelineCreateFlags2KHR::from_raw(68719476736);
pub const PIPELINE_CREATE_2_INDIRECT_BINDABLE_BIT_EXT: PipelineCreateFlags2KHR =
    PipelineCreateFlags2KHR::from_raw(274877906944);
pub const PIPELINE_LAYOUT_CREATE_INDEPENDENT_SETS_BIT_EXT: PipelineLayoutCreateFlags =
    PipelineLayoutCreateFlags::from_raw(2);
pub const PIPELINE_LAYOUT_CREATE_NO_TASK_SHADER_BIT_KHR: PipelineLayoutCreateFlags =
    PipelineLayoutCreateFlags::from_raw(4);
pub const PIPELINE_STAGE_2_COPY_INDIRECT_BIT_KHR: PipelineStageFlags2 =
    PipelineStageFlags2::from_raw(70368744177664);
pub const PIPELINE_STAGE_COMMAND_PREPROCESS_BIT_EXT: PipelineStageFlags =
    PipelineStageFlags::from_raw(131072);
pub const QUERY_POOL_CREATE_RESET_BIT_KHR: QueryPoolCreateFlags = QueryPoolCreateFlags::from_raw(1);
pub const RENDERING_ATTACHMENT_INPUT_ATTACHMENT_FEEDBACK_BIT_KHR: RenderingAttachmentFlagsKHR = 1;
pub const RENDERING_ATTACHMENT_RESOLVE_ENABLE_TRANSFER_FUNCTION_BIT_KHR: RenderingAttachmentFlagsKHR = 4;
pub const RENDERING_ATTACHMENT_RESOLVE_SKIP_TRANSFER_FUNCTION_BIT_KHR: RenderingAttachmentFlagsKHR = 2;
pub const RENDERING_CONTENTS_INLINE_BIT_KHR: RenderingFlags = RenderingFlags::from_raw(16);
pub const RENDERING_LOCAL_READ_CONCURRENT_ACCESS_CONTROL_BIT_KHR: RenderingFlags =
    RenderingFlags::from_raw(256);
pub const RESOLVE_IMAGE_ENABLE_TRANSFER_FUNCTION_BIT_KHR: ResolveImageFlagsKHR = 2;
pub const RESOLVE_IMAGE_SKIP_TRANSFER_FUNCTION_BIT_KHR: ResolveImageFlagsKHR = 1;
pub const SHADER_CREATE_64_BIT_INDEXING_BIT_EXT: ShaderCreateFlagsEXT = ShaderCreateFlagsEXT::from_raw(32768);
pub const SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT: ShaderCreateFlagsEXT = ShaderCreateFlagsEXT::from_raw(1024);
pub const SHADER_CREATE_INDEPENDENT_SETS_BIT_KHR: ShaderCreateFlagsEXT =
    ShaderCreateFlagsEXT::from_raw(262144);
pub const SHADER_CREATE_INDIRECT_BINDABLE_BIT_EXT: ShaderCreateFlagsEXT = ShaderCreateFlagsEXT::from_raw(128);
pub const SPIRV_RESOURCE_TYPE_ACCELERATION_STRUCTURE_BIT_EXT: SpirvResourceTypeFlagsEXT = 256;
pub const SPIRV_RESOURCE_TYPE_TENSOR_BIT_ARM: SpirvResourceTypeFlagsEXT = 512;
pub const SUBGROUP_FEATURE_PARTITIONED_BIT_EXT: SubgroupFeatureFlags = SubgroupFeatureFlags::from_raw(256);
pub const SUBPASS_CONTENTS_INLINE_AND_SECONDARY_COMMAND_BUFFERS_KHR: SubpassContents =
    SubpassContents::from_raw(1000451000);
pub const SWAPCHAIN_CREATE_DEFERRED_MEMORY_ALLOCATION_BIT_KHR: SwapchainCreateFlagsKHR =
    SwapchainCreateFlagsKHR::from_raw(8);
pub const SWAPCHAIN_CREATE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_BIT_EXT: SwapchainCreateFlagsKHR =
    SwapchainCreateFlagsKHR::from_raw(256);
pub const SWAPCHAIN_CREATE_PRESENT_ID_2_BIT_KHR: SwapchainCreateFlagsKHR =
    SwapchainCreateFlagsKHR::from_raw(64);
pub const SWAPCHAIN_CREATE_PRESENT_WAIT_2_BIT_KHR: SwapchainCreateFlagsKHR =
    SwapchainCreateFlagsKHR::from_raw(128);
