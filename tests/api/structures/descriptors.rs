//! The ways in which a structure reaches a descriptor.

use vk::DescriptorType as Type;

use super::*;

#[test]
fn templates_pushes_and_mutable_descriptors_hold_structures() {
    let (gpu, points) = (Gpu::new(), shuffled_grid(5, 1));
    let scene = gpu.scene(&[gpu.structure(&[gpu.triangles(&tiles(&points))]).placed()]);
    let (places, hits) = (gpu.buffer(&points), gpu.zeros::<[u32; 4]>(5));
    let bindings = [gpu.scene(&[]).binding(), places.storage(), hits.storage()];
    let data = [
        vk::Handle::as_raw(scene.raw),
        vk::Handle::as_raw(places.raw),
        0,
        places.size,
        vk::Handle::as_raw(hits.raw),
        0,
        hits.size,
    ];
    let template = |info: vk::DescriptorUpdateTemplateCreateInfo| {
        let entries = [(0, 0), (1, 8), (2, 32)].map(|(binding, offset)| {
            let entry = vk::DescriptorUpdateTemplateEntry::default().dst_binding(binding).descriptor_count(1);
            entry.descriptor_type(bindings[binding as usize].kind).offset(offset)
        });
        let created =
            raw!(gpu.create_descriptor_update_template(&info.descriptor_update_entries(&entries), None));
        gpu.own(created, ash::Device::destroy_descriptor_update_template)
    };
    let run = |pipeline: &Pipeline, bind: &dyn Fn(Cmd)| {
        hits.write(&[[0u32; 4]; 5]);
        gpu.run(|cmd| {
            bind(cmd.bind(pipeline));
            cmd.dispatch([5, 1, 1]);
        });
        read_hits(hits)
    };
    let compute = vk::PipelineBindPoint::COMPUTE;

    let mut entries = gpu.layout_entries(&bindings);
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries);
    let pushed = gpu.set_layout(info.flags(vk::DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR_KHR));
    let pipeline = gpu.compute_with_sets(PROBE, &[pushed]);
    let info = vk::DescriptorUpdateTemplateCreateInfo::default()
        .template_type(vk::DescriptorUpdateTemplateType::PUSH_DESCRIPTORS_KHR);
    let pushing = template(info.pipeline_bind_point(compute).pipeline_layout(pipeline.layout));
    let push = gpu.extension(ash::khr::push_descriptor::Device::new);
    let bind = |cmd: Cmd| {
        raw!(push.cmd_push_descriptor_set_with_template(
            *cmd,
            pushing,
            pipeline.layout,
            0,
            data.as_ptr().cast()
        ))
    };
    assert_eq!(run(&pipeline, &bind), each_primitive(5));

    let (set, layout) = gpu.set(&bindings);
    let updating = template(vk::DescriptorUpdateTemplateCreateInfo::default().descriptor_set_layout(layout));
    raw!(gpu.update_descriptor_set_with_template(set, updating, data.as_ptr().cast()));
    let pipeline = gpu.compute_with_sets(PROBE, &[layout]);
    let bind = |cmd: Cmd| raw!(gpu.cmd_bind_descriptor_sets(*cmd, compute, pipeline.layout, 0, &[set], &[]));
    assert_eq!(run(&pipeline, &bind), each_primitive(5));

    entries[0].descriptor_type = Type::MUTABLE_EXT;
    let types = [Type::ACCELERATION_STRUCTURE_KHR, Type::SAMPLED_IMAGE];
    let lists = [vk::MutableDescriptorTypeListEXT::default().descriptor_types(&types)];
    let mut mutable = vk::MutableDescriptorTypeCreateInfoEXT::default().mutable_descriptor_type_lists(&lists);
    let layouts = [gpu
        .set_layout(vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries).push_next(&mut mutable))];
    let sizes = [Type::MUTABLE_EXT, Type::STORAGE_BUFFER]
        .map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 2 });
    let pool = gpu.descriptor_pool(vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes));
    let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
    let set = raw!(gpu.allocate_descriptor_sets(&info)).unwrap()[0];
    for (binding, value) in (0..).zip([scene.binding(), places.storage(), hits.storage()]) {
        gpu.update(set, binding, 0, &value);
    }
    let pipeline = gpu.compute_with_sets(PROBE, &layouts);
    let bind = |cmd: Cmd| raw!(gpu.cmd_bind_descriptor_sets(*cmd, compute, pipeline.layout, 0, &[set], &[]));
    assert_eq!(run(&pipeline, &bind), each_primitive(5));

    gpu.update(
        set,
        0,
        0,
        &Binding::new(Type::ACCELERATION_STRUCTURE_KHR, Descriptor::Structure(Default::default())),
    );
    assert_eq!(run(&pipeline, &bind), [None; 5]);
}

#[test]
fn a_descriptor_buffer_holds_a_structure() {
    let (gpu, points) = (Gpu::new(), shuffled_grid(5, 2));
    let scene = gpu.scene(&[gpu.structure(&[gpu.triangles(&tiles(&points))]).placed()]);
    let (buffers, hits) = (DescriptorBuffers::new(&gpu), gpu.zeros::<[u32; 4]>(1));
    let bindings = [scene.binding(), gpu.buffer(&points[3..]).storage(), hits.storage()];
    let layout = buffers.layout_of(&bindings);
    let set = buffers.set(layout, bindings.iter().map(|binding| buffers.descriptors(binding)));
    buffers.dispatch(&buffers.compute(PROBE, &[layout]), buffers.buffer(&set));
    assert_eq!(read_hits(hits), [Some([0, 0, 3])]);
}
