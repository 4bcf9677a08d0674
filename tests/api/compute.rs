//! Compute shaders: invocation ids, divergence, barriers and atomics.

use crate::harness::*;

/// Runs `body` over `values`, which it knows as `data`, with `i` as the invocation's index.
fn transform(declarations: &str, body: &str, local_size: usize, values: &[u32]) -> Vec<u32> {
    let gpu = Gpu::new();
    let data = gpu.buffer(values);
    let shader = format!(
        "layout(local_size_x = {local_size}) in;
        layout(binding = 0) buffer Data {{ uint data[]; }};
        {declarations}
        void main() {{ uint i = gl_GlobalInvocationID.x, local = gl_LocalInvocationID.x; {body} }}"
    );
    gpu.dispatch(shader, &[data.storage()], [(values.len() / local_size) as u32, 1, 1]);
    data.read()
}

fn random(count: usize, below: u32) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(count as u64);
    (0..count).map(|_| rng.u32(..below)).collect()
}

#[test]
fn reads_buffers_and_push_constants() {
    let gpu = Gpu::new();
    let x: Vec<f32> = (0..1000).map(|i| i as f32).collect();
    let (input, offset, output) = (gpu.buffer(&x), gpu.buffer(&[7f32]), gpu.zeros::<f32>(1000));
    let pipeline = gpu.compute(
        "layout(local_size_x = 64) in;
        layout(binding = 0) readonly buffer X { float x[]; };
        layout(binding = 1) uniform Offset { float offset; };
        layout(binding = 2) buffer Y { float y[]; };
        layout(push_constant) uniform Scale { float scale; };
        void main() {
            uint i = gl_GlobalInvocationID.x;
            if (i < y.length()) y[i] = scale * x[i] + offset;
        }",
        &[input.storage(), offset.uniform(), output.storage()],
    );
    gpu.run(|cmd| cmd.bind(&pipeline).push(&pipeline, &[0.5f32]).dispatch([16, 1, 1]));
    assert_eq!(output.read::<f32>(), x.iter().map(|x| 0.5 * x + 7.0).collect::<Vec<_>>());
}

#[test]
fn ids_cover_an_uneven_grid() {
    let gpu = Gpu::new();
    let ids = gpu.zeros::<[u32; 4]>(6 * 15 * 8);
    let shader = "layout(local_size_x = 3, local_size_y = 5, local_size_z = 2) in;
        layout(binding = 0) buffer Ids { uvec4 ids[]; };
        void main() {
            uvec3 size = gl_NumWorkGroups * gl_WorkGroupSize, p = gl_GlobalInvocationID;
            ids[(p.z * size.y + p.y) * size.x + p.x] = uvec4(gl_WorkGroupID, gl_LocalInvocationIndex);
        }";
    gpu.dispatch(shader, &[ids.storage()], [2, 3, 4]);
    let id = |(x, y, z): (u32, u32, u32)| [x / 3, y / 5, z / 2, (z % 2 * 5 + y % 5) * 3 + x % 3];
    let expected: Vec<_> = (0..720).map(|i| id((i % 6, i / 6 % 15, i / 90))).collect();
    assert_close(&ids.read::<[u32; 4]>(), &expected, 0.0);
}

#[test]
fn divergent_loops_run_to_their_end() {
    let values: Vec<u32> = (1..=500).collect();
    let body = "uint steps = 0;
        for (uint n = data[i]; n != 1; steps++) {
            if (n % 2 == 0) { n /= 2; continue; }
            n = 3 * n + 1;
        }
        data[i] = steps;";
    let next =
        |&n: &u32| -> Option<u32> { (n != 1).then_some(if n.is_multiple_of(2) { n / 2 } else { 3 * n + 1 }) };
    let expected: Vec<_> =
        values.iter().map(|&n| std::iter::successors(Some(n), next).count() as u32 - 1).collect();
    assert_close(&transform("", body, 20, &values), &expected, 0.0);
}

#[test]
fn switches_calls_and_early_returns_diverge() {
    let values = random(256, 1000);
    let smallest_factor = "uint factor(uint n) {
            for (uint d = 2; d * d <= n; d++) if (n % d == 0) return d;
            return n;
        }";
    let body = "uint n = data[i];
        switch (n % 5) {
            case 0: return;
            case 1: n += 100;
            case 2: n *= 2; break;
            default: n = factor(n);
        }
        data[i] = n + 1;";
    let expected = values.iter().map(|&n| match n % 5 {
        0 => n,
        1 => 2 * (n + 100) + 1,
        2 => 2 * n + 1,
        _ => (2..n).find(|d| n % d == 0).unwrap_or(n) + 1,
    });
    assert_close(&transform(smallest_factor, body, 64, &values), &expected.collect::<Vec<_>>(), 0.0);
}

#[test]
fn private_arrays_take_varying_indices() {
    let values = random(96, 40);
    let body = "uint squares[40];
        for (uint k = 0; k < 40; k++) squares[(k + i) % 40] = k * k;
        data[i] = squares[data[i]];";
    let expected: Vec<_> = (0..).zip(&values).map(|(i, v)| ((v + 120 - i) % 40).pow(2)).collect();
    assert_close(&transform("", body, 32, &values), &expected, 0.0);
}

#[test]
fn barriers_in_a_loop_make_a_prefix_sum() {
    for size in [5, 8, 100, 1024] {
        let values = random(3 * size, 1000);
        let body = "sums[local] = data[i];
            for (uint step = 1; step < gl_WorkGroupSize.x; step *= 2) {
                barrier();
                uint before = local >= step ? sums[local - step] : 0;
                barrier();
                sums[local] += before;
            }
            data[i] = sums[local];";
        let expected: Vec<u32> = (0..3 * size).map(|i| values[i - i % size..=i].iter().sum()).collect();
        assert_close(
            &transform("shared uint sums[gl_WorkGroupSize.x];", body, size, &values),
            &expected,
            0.0,
        );
    }
}

#[test]
fn a_loop_may_make_its_next_values_before_a_barrier_and_read_the_old_ones_after_it() {
    let body = "uint a = data[i], b = a * 3, c = 1, d = 2;
        for (uint turn = 0; turn < gl_NumWorkGroups.x + 4; turn++) {
            uint next_a = a + tile[(i + 1) % 64], next_b = b ^ next_a, next_d = d + c;
            barrier();
            tile[i % 64] = b + next_a;
            barrier();
            c = a == 0 ? d : d + 1; a = next_a; b = next_b; d = next_d;
        }
        data[i] = a + 3 * b + 5 * c + 7 * d;";
    let values = random(64, 1000);
    let mut states: Vec<_> = values.iter().map(|&a| [a, a * 3, 1, 2]).collect();
    let mut tile = [0; 64];
    for _ in 0..5 {
        let seen = tile;
        for (i, state) in states.iter_mut().enumerate() {
            let [a, b, c, d] = *state;
            let next_a = a + seen[(i + 1) % 64];
            (tile[i], *state) = (b + next_a, [next_a, b ^ next_a, d + u32::from(a != 0), d + c]);
        }
    }
    let expected: Vec<_> = states.iter().map(|[a, b, c, d]| a + 3 * b + 5 * c + 7 * d).collect();
    let body = format!("tile[i] = 0; barrier(); {body}");
    assert_eq!(transform("shared uint tile[64];", &body, 64, &values), expected);
}

#[test]
fn barriers_may_depend_on_shared_memory() {
    let values = random(4 * 24, 9);
    let body = "uint mine = data[i];
        if (local == 0) turns = mine;
        barrier();
        for (uint turn = 0; turn < turns; turn++) {
            ring[local] = mine;
            barrier();
            mine = ring[(local + 1) % 24];
            barrier();
        }
        data[i] = mine;";
    let mut expected = values.clone();
    expected.chunks_mut(24).for_each(|group| group.rotate_left(group[0] as usize));
    assert_close(&transform("shared uint ring[24], turns;", body, 24, &values), &expected, 0.0);
}

#[test]
fn atomics_count_every_invocation() {
    let gpu = Gpu::new();
    let values = random(64 * 300, 1 << 20);
    let (input, totals) = (gpu.buffer(&values), gpu.buffer(&[[0, u32::MAX, 0, 0]; 16]));
    let shader = "layout(local_size_x = 64) in;
        layout(binding = 0) buffer In { uint values[]; };
        layout(binding = 1) buffer Totals { uvec4 totals[16]; };
        shared uint counts[16];
        void main() {
            uint local = gl_LocalInvocationID.x, value = values[gl_GlobalInvocationID.x], bin = value % 16;
            if (local < 16) counts[local] = 0;
            barrier();
            atomicAdd(counts[bin], 1);
            atomicMin(totals[bin].y, value);
            atomicMax(totals[bin].z, value);
            atomicXor(totals[bin].w, value);
            barrier();
            if (local < 16) atomicAdd(totals[local].x, counts[local]);
        }";
    gpu.dispatch(shader, &[input.storage(), totals.storage()], [300, 1, 1]);
    let mut expected = [[0, u32::MAX, 0, 0]; 16];
    for value in values {
        let [count, min, max, xor] = expected[value as usize % 16];
        expected[value as usize % 16] = [count + 1, min.min(value), max.max(value), xor ^ value];
    }
    assert_close(&totals.read(), &expected, 0.0);
}

#[test]
fn atomics_return_distinct_tickets() {
    let mut tickets = transform("", "if (i > 0) data[i] = atomicAdd(data[0], 1);", 64, &[0; 6400]);
    tickets.sort();
    assert_close(&tickets, &(0..6400).collect::<Vec<_>>(), 0.0);
}

#[test]
fn compare_and_swap_loops_finish() {
    let body = "uint seen = 0;
        for (uint found; (found = atomicCompSwap(data[0], seen, seen + i)) != seen;) seen = found;";
    assert_eq!(transform("", body, 32, &[0; 640])[0], (0..640).sum());
}

#[test]
fn indirect_dispatch_reads_what_the_last_one_wrote() {
    let gpu = Gpu::new();
    let data = gpu.zeros::<u32>(4);
    let head = "layout(binding = 0) buffer Data { uvec3 groups; uint count; };";
    let plan = gpu.compute(format!("{head} void main() {{ groups = uvec3(2, 3, 5); }}"), &[data.storage()]);
    let count = gpu.compute(format!("{head} void main() {{ atomicAdd(count, 1); }}"), &[data.storage()]);
    gpu.run(|cmd| {
        cmd.bind(&plan).dispatch([1, 1, 1]);
        cmd.barrier();
        raw!(gpu.cmd_dispatch_indirect(*cmd.bind(&count), data.raw, 0));
    });
    assert_eq!(data.read::<u32>(), [2, 3, 5, 30]);
}

#[test]
fn specialization_sets_constants_and_the_workgroup_size() {
    let gpu = Gpu::new();
    let data = gpu.zeros::<u32>(6);
    let shader = "layout(local_size_x_id = 0) in;
        layout(constant_id = 1) const uint SCALE = 1;
        layout(constant_id = 2) const uint UNTOUCHED = 100;
        layout(binding = 0) buffer Data { uint data[]; };
        void main() { data[gl_LocalInvocationIndex] = gl_LocalInvocationIndex * (SCALE + 1) + UNTOUCHED; }";
    let entries = [0, 1].map(|id| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 });
    let constants =
        vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::bytes_of(&[5u32, 6]));
    let stage = gpu.stage(Stage::COMPUTE, shader).specialization_info(&constants);
    let pipeline = gpu.try_compute(stage, &[data.storage()]).unwrap();
    gpu.run(|cmd| cmd.bind(&pipeline).dispatch([1, 1, 1]));
    assert_eq!(data.read::<u32>(), [100, 107, 114, 121, 128, 0]);
}

#[test]
fn local_ids_compare_with_bounds_around_the_workgroup_size() {
    let gpu = Gpu::new();
    let data = gpu.zeros::<u32>(16);
    let shader = "layout(local_size_x = 8, local_size_y = 2) in;
        layout(binding = 0) buffer Data { uint data[]; };
        void main() {
            uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y, i = gl_LocalInvocationIndex;
            data[i] = uint(x < 7) + uint(y < 1) + uint(i < 15) + 8 * (uint(x < 8) + uint(y < 2) + uint(i < 16));
        }";
    gpu.dispatch(shader, &[data.storage()], [1; 3]);
    let expected = (0..16).map(|i| u32::from(i % 8 < 7) + u32::from(i < 8) + u32::from(i < 15) + 24);
    assert_eq!(data.read::<u32>(), expected.collect::<Vec<_>>());
}

#[test]
fn phis_of_one_block_are_assigned_together() {
    let gpu = Gpu::new();
    let data = gpu.buffer(&[5u32]);
    // Swaps 1 and 2 as many times as the buffer says, then stores 10 a + b.
    let shader = assemble(
        r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %data
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %Data Block
        OpMemberDecorate %Data 0 Offset 0
        OpDecorate %data DescriptorSet 0
        OpDecorate %data Binding 0
        %void = OpTypeVoid
        %bool = OpTypeBool
        %uint = OpTypeInt 32 0
        %Main = OpTypeFunction %void
        %Data = OpTypeStruct %uint
        %DataPointer = OpTypePointer StorageBuffer %Data
        %UintPointer = OpTypePointer StorageBuffer %uint
        %data = OpVariable %DataPointer StorageBuffer
        %0 = OpConstant %uint 0
        %1 = OpConstant %uint 1
        %2 = OpConstant %uint 2
        %10 = OpConstant %uint 10
        %main = OpFunction %void None %Main
        %entry = OpLabel
        %place = OpAccessChain %UintPointer %data %0
        %count = OpLoad %uint %place
        OpBranch %loop
        %loop = OpLabel
        %a = OpPhi %uint %1 %entry %b %loop
        %b = OpPhi %uint %2 %entry %a %loop
        %i = OpPhi %uint %0 %entry %next %loop
        %next = OpIAdd %uint %i %1
        %again = OpULessThan %bool %i %count
        OpLoopMerge %end %loop None
        OpBranchConditional %again %loop %end
        %end = OpLabel
        %tens = OpIMul %uint %a %10
        %result = OpIAdd %uint %tens %b
        OpStore %place %result
        OpReturn
        OpFunctionEnd"#,
    );
    gpu.dispatch(shader, &[data.storage()], [1, 1, 1]);
    assert_eq!(data.read::<u32>(), [21]);
}

#[test]
fn additions_whose_results_go_unread_all_arrive() {
    const BINS: usize = 6000;
    let gpu = Gpu::new();
    type Bin = fn(usize) -> usize;
    let bins: [(&str, Bin); 4] =
        [("7", |_| 7), ("i % 100", |i| i % 100), ("i", |i| i), ("i * 37 % 6100", |i| i * 37 % 6100)];
    for (bin, expected_bin) in bins {
        let counts = gpu.buffer(&vec![5u32; BINS]);
        let source = format!(
            "layout(local_size_x = 32) in;
            layout(binding = 0) buffer Counts {{ uint counts[]; }};
            void main() {{ uint i = gl_GlobalInvocationID.x; if (i % 3 != 0) atomicAdd(counts[{bin}], i); }}"
        );
        gpu.dispatch(source, &[counts.storage()], [200, 3, 1]);
        let mut expected = vec![5; BINS];
        for i in (0..6400).filter(|i| i % 3 != 0 && expected_bin(*i) < BINS) {
            expected[expected_bin(i)] += 3 * i as u32;
        }
        assert_eq!(counts.read::<u32>(), expected, "{bin}");
    }
}

#[test]
fn an_addition_stays_before_what_its_invocation_does_next() {
    let gpu = Gpu::new();
    for (body, expected) in [
        ("atomicAdd(data[0], 3); data[n] = 10;", [10, 0]),
        ("atomicAdd(data[0], 3); data[1] = data[n];", [3, 3]),
        ("for (uint k = 0; k < 2 + n; k++) { data[n] = 10; atomicAdd(data[0], 3); }", [13, 0]),
    ] {
        let data = gpu.zeros::<u32>(2);
        let source = format!(
            "layout(binding = 0) buffer Data {{ uint data[]; }};
            void main() {{ uint n = gl_WorkGroupID.y; {body} }}"
        );
        gpu.dispatch(source, &[data.storage()], [1; 3]);
        assert_eq!(data.read::<u32>(), expected, "{body}");
    }
}

#[test]
fn tiny_workgroups_of_a_large_grid_keep_their_ids_and_their_arrays() {
    const GRID: [u32; 3] = [77, 3, 2];
    const BASE: u32 = 5;
    let gpu = Gpu::new();
    for [width, height] in [[1, 1], [2, 1], [1, 2], [2, 2], [4, 1]] {
        let count = GRID.iter().product::<u32>() * width * height;
        let out = gpu.zeros::<[u32; 4]>(count as usize + 64);
        let shader = format!(
            "layout(local_size_x = {width}, local_size_y = {height}) in;
            layout(binding = 0) buffer Out {{ uvec4 words[]; }};
            void main() {{
                uvec3 group = gl_WorkGroupID - uvec3({BASE}, 0, 0);
                uint number = (group.z * gl_NumWorkGroups.y + group.y) * gl_NumWorkGroups.x + group.x;
                uint i = number * {width} * {height} + gl_LocalInvocationIndex, sums[3] = {{ 0, 0, 0 }};
                for (uint step = 0; step < i % 11; step++) sums[step % 3] += step + i;
                words[i] += uvec4(gl_GlobalInvocationID.xy, sums[i % 3], 1);
            }}"
        );
        let (set, set_layout) = gpu.set(&[out.storage()]);
        let info = vk::ComputePipelineCreateInfo::default()
            .flags(vk::PipelineCreateFlags::DISPATCH_BASE)
            .stage(gpu.stage(Stage::COMPUTE, &*shader))
            .layout(gpu.pipeline_layout(&[set_layout]));
        let pipeline = Pipeline { set: Some(set), ..gpu.create_compute(info).unwrap() };
        gpu.run(|cmd| {
            cmd.bind(&pipeline);
            raw!(gpu.cmd_dispatch_base(*cmd, BASE, 0, 0, GRID[0], GRID[1], GRID[2]));
        });
        let expected = (0..count).map(|i| {
            let (number, local) = (i / (width * height), i % (width * height));
            let x = (BASE + number % GRID[0]) * width + local % width;
            let y = number / GRID[0] % GRID[1] * height + local / width;
            [x, y, (0..i % 11).filter(|step| step % 3 == i % 3).map(|step| step + i).sum(), 1]
        });
        assert_eq!(
            out.read::<[u32; 4]>(),
            expected.chain([[0; 4]; 64]).collect::<Vec<_>>(),
            "{width}x{height}"
        );
    }
}

#[test]
fn a_tiny_workgroup_may_wait_for_the_one_before_it() {
    let declarations = "layout(binding = 0) coherent volatile buffer Flags { uint flags[]; };";
    let body = "uint sum = 0; while (i > 0 && (sum = flags[i - 1]) == 0) {} flags[i] = sum + 1;";
    assert_eq!(transform(declarations, body, 1, &[0; 64]), (1..=64).collect::<Vec<_>>());
}

#[test]
fn sums_that_a_loop_keeps_in_a_buffer_are_seen_under_other_names_and_end_at_its_bounds() {
    const COUNT: u32 = 100;
    let gpu = Gpu::new();
    let (sums, seen) = (gpu.buffer(&[[3u32, 4]; COUNT as usize]), gpu.zeros::<[u32; 2]>(128));
    let shader = "layout(local_size_x = 32) in;
        layout(binding = 0) buffer Sums { uint sums[]; };
        layout(binding = 1) buffer Same { uint same[]; };
        layout(binding = 2) buffer Seen { uvec2 seen[]; };
        void main() {
            uint i = gl_GlobalInvocationID.x;
            uvec2 total = uvec2(0);
            for (uint turn = 0; turn < 2 + i / 1000; turn++) {
                for (uint k = 0; k < i % 9; k++) {
                    total.x += sums[2 * i];
                    sums[2 * i] += k;
                    sums[2 * i + 1] *= 3;
                    total.y += same[2 * i + 1];
                }
                same[2 * i] += 100;
            }
            seen[i] = total;
        }";
    gpu.dispatch(shader, &[sums.storage(), sums.storage(), seen.storage()], [4, 1, 1]);
    let (mut expected, mut totals) = (vec![[3u32, 4]; COUNT as usize], vec![[0u32; 2]; 128]);
    for ((i, sum), total) in (0..).zip(&mut expected).zip(&mut totals) {
        for _ in 0..2 {
            for k in 0..i % 9 {
                *total = [total[0] + sum[0], total[1] + 3 * sum[1]];
                *sum = [sum[0] + k, 3 * sum[1]];
            }
            sum[0] += 100;
        }
    }
    assert_eq!((sums.read(), seen.read()), (expected, totals));
}

#[test]
fn a_nan_that_a_loop_makes_in_a_buffer_has_one_pattern() {
    let declarations = "layout(binding = 0) buffer Floats { float floats[]; };";
    let body = "for (uint k = 0; k <= i % 5; k++) floats[i] -= floats[i] * float(k + 1);";
    let values: Vec<u32> = (0..32).map(|i| [f32::INFINITY.to_bits(), 0xffc1_2345][i % 2]).collect();
    assert_eq!(transform(declarations, body, 16, &values), [0x7fc0_0000; 32]);
}

#[test]
fn an_invocations_own_shared_words_last_through_barriers_loops_and_branches() {
    let values = random(128, 1000);
    let body = "
        uint rounds = gl_NumWorkGroups.x + 3u;
        scratch[local] = 1u;
        pairs[local] = uvec2(data[i], 0u);
        for (uint round = 1u; round <= rounds; round++) {
            barrier();
            uint neighbour = pairs[(local + round) % 64u].x;
            barrier();
            if (neighbour % 3u != 0u) pairs[local].x += neighbour;
            else scratch[local] *= 5u;
            pairs[local].y += pairs[local].x;
        }
        data[i] = pairs[local].y + scratch[local];";
    let mut expected = Vec::new();
    for group in values.chunks(64) {
        let (mut x, mut y, mut scratch) = (group.to_vec(), [0; 64], [1; 64]);
        for round in 1..=5 {
            let before = x.clone();
            for local in 0..64 {
                match before[(local + round) % 64] {
                    neighbour if neighbour % 3 != 0 => x[local] += neighbour,
                    _ => scratch[local] *= 5,
                }
                y[local] += x[local];
            }
        }
        expected.extend((0..64).map(|local| y[local] + scratch[local]));
    }
    assert_eq!(transform("shared uvec2 pairs[64]; shared uint scratch[64];", body, 64, &values), expected);
}

#[test]
fn all_invocations_see_one_winner_of_a_shared_word() {
    let body = "winner = local; barrier(); data[i] = winner;";
    let winners = transform("shared uint winner;", body, 64, &[64; 64]);
    assert!(winners[0] < 64 && winners.iter().all(|&winner| winner == winners[0]), "{winners:?}");
}
