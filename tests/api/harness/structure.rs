//! Acceleration structures: `gpu.structure(&[gpu.triangles(..)])`, and then `gpu.scene(&[bottom.placed()])`.

use ash::khr::acceleration_structure::Device as Commands;
use ash::vk::{self, BuildAccelerationStructureFlagsKHR as Flags, GeometryTypeKHR as Type};
use bytemuck::{Pod, Zeroable};

use super::{Binding, Buffer, Cmd, Descriptor, Gpu};

pub type Triangle = [[f32; 3]; 3];

/// The most that a driver may ask of scratch memory.
const SCRATCH_ALIGNMENT: u64 = 256;

/// `VkAccelerationStructureInstanceKHR`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Placement {
    pub transform: [[f32; 4]; 3],
    /// The mask is the highest byte.
    pub custom_index_and_mask: u32,
    /// The flags are the highest byte.
    pub record_offset_and_flags: u32,
    pub reference: u64,
}

impl Placement {
    pub fn moved(mut self, by: [f32; 3]) -> Self {
        self.transform.iter_mut().zip(by).for_each(|(row, by)| row[3] += by);
        self
    }
}

/// Opaque unless it is told otherwise.
#[derive(Clone, Copy)]
pub struct Geometry {
    pub raw: vk::AccelerationStructureGeometryKHR<'static>,
    pub range: vk::AccelerationStructureBuildRangeInfoKHR,
}

impl Geometry {
    fn new(ty: Type, data: vk::AccelerationStructureGeometryDataKHR<'static>, count: usize) -> Self {
        let raw = vk::AccelerationStructureGeometryKHR::default().geometry_type(ty).geometry(data);
        let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count as u32);
        Self { raw: raw.flags(vk::GeometryFlagsKHR::OPAQUE), range }
    }

    pub fn of_triangles(
        triangles: vk::AccelerationStructureGeometryTrianglesDataKHR<'static>,
        count: usize,
    ) -> Self {
        Self::new(Type::TRIANGLES, vk::AccelerationStructureGeometryDataKHR { triangles }, count)
    }

    /// [`Triangle`]s at an address of the device or the host.
    pub fn triangles_at(device_address: u64, count: usize) -> Self {
        let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
            .vertex_format(vk::Format::R32G32B32_SFLOAT)
            .vertex_data(vk::DeviceOrHostAddressConstKHR { device_address })
            .vertex_stride(12)
            .max_vertex((3 * count as u32).saturating_sub(1))
            .index_type(vk::IndexType::NONE_KHR);
        Self::of_triangles(triangles, count)
    }

    pub fn instances_at(device_address: u64, count: usize, by_pointer: bool) -> Self {
        let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default()
            .array_of_pointers(by_pointer)
            .data(vk::DeviceOrHostAddressConstKHR { device_address });
        Self::new(Type::INSTANCES, vk::AccelerationStructureGeometryDataKHR { instances }, count)
    }

    pub fn flags(self, flags: vk::GeometryFlagsKHR) -> Self {
        Self { raw: self.raw.flags(flags), ..self }
    }
}

#[derive(Clone, Copy)]
pub struct Structure<'g> {
    gpu: &'g Gpu,
    pub raw: vk::AccelerationStructureKHR,
    pub buffer: Buffer<'g>,
}

impl Structure<'_> {
    pub fn address(&self) -> u64 {
        self.gpu.structure_address(self.raw)
    }

    pub fn binding(&self) -> Binding {
        Binding::new(vk::DescriptorType::ACCELERATION_STRUCTURE_KHR, Descriptor::Structure(self.raw))
    }

    /// An instance of it with no transform, that all rays see.
    pub fn placed(&self) -> Placement {
        let transform = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];
        Placement {
            transform,
            custom_index_and_mask: 0xff << 24,
            record_offset_and_flags: 0,
            reference: self.address(),
        }
    }
}

/// A build that has its structure and its scratch memory, and has not been run.
#[derive(Clone)]
pub struct Build<'g> {
    pub structure: Structure<'g>,
    pub geometries: Vec<vk::AccelerationStructureGeometryKHR<'static>>,
    pub ranges: Vec<vk::AccelerationStructureBuildRangeInfoKHR>,
    /// Lacks the geometries and the destination.
    pub base: vk::AccelerationStructureBuildGeometryInfoKHR<'static>,
    pub sizes: vk::AccelerationStructureBuildSizesInfoKHR<'static>,
}

impl<'g> Build<'g> {
    pub fn info(&self) -> vk::AccelerationStructureBuildGeometryInfoKHR<'_> {
        self.base.geometries(&self.geometries).dst_acceleration_structure(self.structure.raw)
    }

    /// The update of what this has built, in place.
    pub fn update(&self) -> Self {
        let base = self.base.mode(vk::BuildAccelerationStructureModeKHR::UPDATE);
        Self { base: base.src_acceleration_structure(self.structure.raw), ..self.clone() }
    }

    pub fn record(&self, cmd: Cmd) {
        raw!(cmd.gpu.structures().cmd_build_acceleration_structures(*cmd, &[self.info()], &[&self.ranges]));
    }

    pub fn run(&self) -> Structure<'g> {
        self.structure.gpu.run(|cmd| self.record(cmd));
        self.structure
    }
}

impl Gpu {
    pub fn structures(&self) -> Commands {
        self.extension(Commands::new)
    }

    pub fn structure_address(&self, structure: vk::AccelerationStructureKHR) -> u64 {
        let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(structure);
        raw!(self.structures().get_acceleration_structure_device_address(&info))
    }

    /// The address of a copy of the items, of which there may be none.
    pub fn input<T: Pod>(&self, items: &[T]) -> u64 {
        if items.is_empty() { self.zeros::<T>(1) } else { self.buffer(items) }.address()
    }

    pub fn triangles(&self, triangles: &[Triangle]) -> Geometry {
        Geometry::triangles_at(self.input(triangles), triangles.len())
    }

    /// Each is its lowest corner and its highest.
    pub fn boxes(&self, boxes: &[[[f32; 3]; 2]]) -> Geometry {
        let data = vk::DeviceOrHostAddressConstKHR { device_address: self.input(boxes) };
        let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default().data(data).stride(24);
        Geometry::new(Type::AABBS, vk::AccelerationStructureGeometryDataKHR { aabbs }, boxes.len())
    }

    pub fn instances(&self, placements: &[Placement]) -> Geometry {
        Geometry::instances_at(self.input(placements), placements.len(), false)
    }

    /// A structure that has not been built.
    pub fn blank_structure(&self, ty: vk::AccelerationStructureTypeKHR, size: u64) -> Structure<'_> {
        let (commands, buffer) = (self.structures(), self.zeros::<u8>(size as usize));
        let info = vk::AccelerationStructureCreateInfoKHR::default().buffer(buffer.raw).size(size).ty(ty);
        let raw = raw!(commands.create_acceleration_structure(&info, None)).unwrap();
        self.on_drop(move || raw!(commands.destroy_acceleration_structure(raw, None)));
        Structure { gpu: self, raw, buffer }
    }

    pub fn prepare_build(&self, geometries: &[Geometry], flags: Flags) -> Build<'_> {
        let (geometries, ranges): (Vec<_>, Vec<_>) =
            geometries.iter().map(|one| (one.raw, one.range)).unzip();
        let ty = match geometries.first().map(|first| first.geometry_type) {
            Some(Type::INSTANCES) => vk::AccelerationStructureTypeKHR::TOP_LEVEL,
            _ => vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL,
        };
        let base = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(ty).flags(flags);
        let counts: Vec<_> = ranges.iter().map(|range| range.primitive_count).collect();
        let (anywhere, mut sizes) =
            (vk::AccelerationStructureBuildTypeKHR::HOST_OR_DEVICE, Default::default());
        let info = base.geometries(&geometries);
        raw!(self.structures().get_acceleration_structure_build_sizes(anywhere, &info, &counts, &mut sizes));
        let scratch = sizes.build_scratch_size.max(sizes.update_scratch_size) + SCRATCH_ALIGNMENT;
        let device_address = self.zeros::<u8>(scratch as usize).address().next_multiple_of(SCRATCH_ALIGNMENT);
        let base = base.scratch_data(vk::DeviceOrHostAddressKHR { device_address });
        Build {
            structure: self.blank_structure(ty, sizes.acceleration_structure_size),
            geometries,
            ranges,
            base,
            sizes,
        }
    }

    /// Builds a structure, and waits.
    pub fn structure(&self, geometries: &[Geometry]) -> Structure<'_> {
        self.prepare_build(geometries, Flags::PREFER_FAST_TRACE).run()
    }

    /// Builds a top level, and waits.
    pub fn scene(&self, placements: &[Placement]) -> Structure<'_> {
        self.structure(&[self.instances(placements)])
    }
}
