//! What else follows from a subgroup's size: ids, the order of sums, matrices, and all that counts lanes.

use super::matrices::{HEAD, with_full_subgroups};
use super::*;

/// What `body` leaves in `data`. `i` is the invocation's index.
fn run<T: Pod>(gpu: &Gpu, size: usize, invocations: usize, head: &str, body: &str, data: &[T]) -> Vec<T> {
    let buffer = gpu.buffer(data);
    let shader = format!(
        "{head} layout(local_size_x = {invocations}) in;
        void main() {{ uint i = gl_LocalInvocationIndex; {body} }}"
    );
    gpu.dispatch_in_subgroups(size, with_full_subgroups(&shader), &[buffer.storage()]);
    buffer.read()
}

const WORDS: &str = "layout(binding = 0) buffer Data { uint data[]; };";
const FLOATS: &str = "layout(binding = 0) buffer Data { float data[]; };";

/// A workgroup of 150 ends in a partial subgroup of every size.
fn check_barriers(gpu: &Gpu, size: usize) {
    let head = format!("{WORDS} shared uint near[150], totals[38];");
    let body = "near[i] = data[i];
        subgroupBarrier();
        uint last = subgroupMax(i), total = subgroupAdd(near[last - gl_SubgroupInvocationID]);
        if (subgroupElect()) totals[gl_SubgroupID] = total;
        barrier();
        data[i] = totals[(gl_SubgroupID + 1) % gl_NumSubgroups] + 1000 * near[last] + gl_SubgroupSize;";
    let data = each(&noise::<u8>(150), u32::from);
    let groups: Vec<_> = data.chunks(size).collect();
    let expected = |i: usize| {
        let (own, next) = (groups[i / size], groups[(i / size + 1) % groups.len()]);
        next.iter().sum::<u32>() + 1000 * own[own.len() - 1] + size as u32
    };
    assert_eq!(run(gpu, size, 150, &head, body, &data), (0..150).map(expected).collect::<Vec<_>>(), "{size}");
}

#[test]
fn subgroups_fill_in_order_and_meet_at_barriers() {
    let gpu = Gpu::new();
    SUBGROUP_SIZES.into_iter().for_each(|size| check_barriers(&gpu, size));
}

#[test]
fn floats_are_summed_in_the_documented_order() {
    fn by_halves(terms: &[f32]) -> f32 {
        match terms.split_at(terms.len() / 2) {
            ([], &[only]) => only,
            (low, high) => by_halves(low) + by_halves(high),
        }
    }
    let (gpu, data) = (Gpu::new(), each(&noise::<u16>(128), |bits| f32::from(bits) / 7001.0 - 4.0));
    let body = "data[64 + i] = subgroupInclusiveAdd(data[i]); data[i] = subgroupAdd(data[i]);";
    for size in SUBGROUP_SIZES {
        let subgroup = |i: usize| &data[i - i % size..][..size];
        let padded = |i: usize| [&vec![0.0; size - 1 - i % size], &subgroup(i)[..=i % size]].concat();
        let expected = (0..64).map(|i| by_halves(subgroup(i))).chain((0..64).map(|i| by_halves(&padded(i))));
        assert_eq!(run(&gpu, size, 64, FLOATS, body, &data), expected.collect::<Vec<_>>(), "{size}");
    }
}

/// Of three subgroups, the second sits out. The left factor is changed element by element on its way.
fn check_product(gpu: &Gpu, size: usize, [m, n, k]: [usize; 3]) {
    const ROOM: usize = 1024;
    let head = format!("{HEAD} #extension GL_NV_cooperative_matrix2 : require\n{FLOATS}");
    let body = format!(
        "if (gl_SubgroupID == 1) return;
        uint own = {ROOM} * gl_SubgroupID;
        A(float, {m}, {k}) a; B(float, {k}, {n}) b;
        coopMatLoad(a, data, own, {k}, ROWS);
        coopMatLoad(b, data, own, {k}, COLUMNS);
        for (int word = 0; word < a.length(); word++) a[word] += float(gl_SubgroupInvocationID);
        C(float, {m}, {n}) c = coopMatMulAdd(a, b, C(float, {m}, {n})(a.length()));
        coopMatStore(c, data, 3 * {ROOM} + own, {n}, ROWS);"
    );
    let data = each(&noise::<u16>(6 * ROOM), |bits| f32::from(bits) / 7001.0 - 4.0);
    let mut expected = data.clone();
    for (own, index) in [0, 2 * ROOM].into_iter().flat_map(|own| (0..m * n).map(move |index| (own, index))) {
        let (row, column) = (index / n, index % n);
        let term = |sum, step: usize| {
            let lane = (row % 8 + 8 * step) % size;
            (data[own + k * row + step] + lane as f32).mul_add(data[own + k * column + step], sum)
        };
        expected[3 * ROOM + own + index] = (0..k).fold((m * k / size) as f32, term);
    }
    assert!(run(gpu, size, 3 * size, &head, &body, &data) == expected, "{m}×{n}×{k} among {size}");
}

#[test]
fn matrices_are_dealt_out_as_documented_and_sum_in_one_order() {
    let gpu = Gpu::new();
    for size in SUBGROUP_SIZES {
        [[16, 16, 16], [24, 16, 40]].into_iter().for_each(|sides| check_product(&gpu, size, sides));
    }
}

#[test]
fn all_64_lanes_reach_atomics_images_and_host_routines() {
    let gpu = Gpu::new();
    let (data, image) = (gpu.zeros::<u32>(129), gpu.image(Format::R32_UINT, 8, 8).fill(|x, y| x + 8 * y));
    let shader = format!(
        "{WORDS} layout(binding = 1, r32ui) uniform uimage2D image;
        layout(local_size_x = 64) in;
        void main() {{
            uint i = gl_LocalInvocationIndex;
            if (i % 3 == 1) return;
            data[(i * 5) % 64] = atomicAdd(data[128], 1);
            data[64 + i] = uint((uint64_t(i) << 40) / ((uint64_t(gl_NumWorkGroups.x) << 33) + i));
            imageStore(image, ivec2(i / 8, i % 8), imageLoad(image, ivec2(i / 8, i % 8)) + 100);
        }}"
    );
    gpu.dispatch_in_subgroups(64, shader, &[data.storage(), image.storage()]);
    let mut expected = [0; 129];
    for i in (0..64).filter(|i| i % 3 != 1) {
        expected[i * 5 % 64] = expected[128];
        expected[64 + i] = (((i as u64) << 40) / ((1 << 33) + i as u64)) as u32;
        expected[128] += 1;
    }
    assert_eq!(data.read::<u32>(), expected);
    image.read::<u32>().assert_eq(|x, y| x + 8 * y + if (8 * x + y) % 3 == 1 { 0 } else { 100 });
}

#[test]
fn results_are_the_same_under_every_setting() {
    let settings = [
        ("SCORIA_BACKEND", "interpreter"),
        ("SCORIA_BACKEND", "cranelift"),
        ("SCORIA_OPTIMISE", "0"),
        ("SCORIA_CHECK", "1"),
    ];
    for setting in settings {
        let child = in_child(&[setting], || {
            let gpu = Gpu::new();
            for size in [4, 64] {
                check_barriers(&gpu, size);
                check_product(&gpu, size, [8, 8, 8]);
            }
        });
        assert_eq!(child.stderr, "", "{setting:?}");
    }
}

#[test]
fn checked_mode_names_a_lane_in_the_upper_half() {
    let child = in_child(&[("SCORIA_CHECK", "1,robust")], || {
        run(&Gpu::new(), 64, 64, WORDS, "data[i] = subgroupAdd(1);", &[0u32; 50])
    });
    assert_eq!(child.result, format!("{:?}", [64; 50]));
    let lines: Vec<_> = child.stderr.lines().collect();
    assert!(lines.len() == 1 && lines[0].contains("(50, 0, 0)"), "{lines:#?}");
}

#[test]
fn the_setting_gives_every_stage_its_size_but_only_workgroups_fill_more_than_eight() {
    let fragment = "layout(location = 0) out uvec4 colour;
        void main() {
            uint count = subgroupBallotBitCount(subgroupBallot(true));
            colour = uvec4(gl_SubgroupSize, subgroupAdd(1) == count && count <= min(gl_SubgroupSize, 8),
                subgroupBallotBitCount(gl_SubgroupGeMask) + gl_SubgroupInvocationID, dFdx(gl_FragCoord.x));
        }";
    let body = || {
        let gpu = Gpu::new();
        let mut reported = vk::PhysicalDeviceSubgroupProperties::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut reported);
        raw!(gpu.instance.get_physical_device_properties2(gpu.instance.physical, &mut all));
        let size = reported.subgroup_size;

        let sums: Vec<u32> = map(&gpu, "", ["uint"; 2], "y = subgroupAdd(x)", &[1u32; 32]);
        assert_eq!(sums, [size.min(32); 32]);
        let image = gpu.image(Format::R32G32B32A32_UINT, 16, 16);
        let pass = gpu.pass(&[image]);
        pass.draw(&pass.graphics(FULL_SCREEN, fragment).build(), 3);
        image.read::<[u32; 4]>().assert_eq(|_, _| [size, 1, size, 1]);
        size
    };
    for size in ["4", "32", "64"] {
        let child = in_child(&[("SCORIA_SUBGROUP_SIZE", size)], body);
        assert_eq!((child.result.as_str(), child.stderr.as_str()), (size, ""));
    }
}

#[test]
fn a_size_that_the_device_lacks_is_refused() {
    without_validation("it requires such a size");
    let child = in_child(&[], || {
        let gpu = Gpu::new();
        let mut size =
            vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default().required_subgroup_size(128);
        gpu.try_compute(gpu.stage(Stage::COMPUTE, "void main() {}").push_next(&mut size), &[]).is_err()
    });
    assert_eq!(child.result, "true");
    assert!(child.stderr.contains("subgroups of 128, where powers of two from 4 to 64"), "{}", child.stderr);
}
