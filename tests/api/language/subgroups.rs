//! Subgroup operations, and the reconvergence that they can see, in subgroups of every size.

use super::*;

/// One invocation's view of its subgroup.
struct Lanes<'v> {
    values: &'v [u32],
    lane: usize,
    active: Vec<usize>,
}

impl Lanes<'_> {
    /// The values of the active lanes that `counts` picks.
    fn among(&self, counts: impl Fn(usize) -> bool) -> impl Iterator<Item = u32> {
        self.active.iter().filter(move |&&lane| counts(lane)).map(|&lane| self.values[lane])
    }

    fn all(&self) -> impl Iterator<Item = u32> {
        self.among(|_| true)
    }

    fn ballot(&self, condition: impl Fn(u32) -> bool) -> u64 {
        self.active.iter().filter(|&&lane| condition(self.values[lane])).map(|lane| 1 << lane).sum()
    }

    fn size(&self) -> usize {
        self.values.len()
    }

    fn everyone(&self) -> u64 {
        u64::MAX >> (64 - self.size())
    }

    fn own(&self) -> u32 {
        self.values[self.lane]
    }
}

/// As the shaders' `mix_words`.
fn mix_words(ballot: u64) -> u32 {
    (ballot as u32).wrapping_add(((ballot >> 32) as u32).wrapping_mul(77))
}

type Case = (&'static str, fn(&Lanes) -> u32);

/// Evaluates each expression of `x` and `lane` in the invocations whose `x` is no multiple of `skipped`.
#[track_caller]
fn check(head: &str, skipped: u32, cases: &[Case]) {
    let (gpu, inputs) = (Gpu::new(), each(&noise::<u32>(128), |x| x % 200 + 1));
    let head = format!(
        "#extension GL_EXT_shader_subgroup_extended_types_int8 : require
        #extension GL_EXT_shader_subgroup_extended_types_int64 : require
        #extension GL_EXT_shader_subgroup_extended_types_float16 : require
        #define mix_words(ballot) ((ballot).x + 77 * (ballot).y + (ballot).z + (ballot).w)
        {head}
        layout(local_size_x = 128) in;
        layout(binding = 0) buffer Data {{ uint data[]; }};"
    );
    for (expression, expected) in cases {
        let shader = format!(
            "{head} void main() {{
                uint x = data[gl_LocalInvocationIndex], lane = gl_SubgroupInvocationID, size = gl_SubgroupSize, y = 0;
                if (x % {skipped} != 0) y = uint({expression});
                data[gl_LocalInvocationIndex] = y;
            }}"
        );
        let words = glsl(Stage::COMPUTE, &shader);
        for size in SUBGROUP_SIZES {
            let data = gpu.buffer(&inputs);
            gpu.dispatch_in_subgroups(size, words.clone(), &[data.storage()]);
            let expected = inputs.chunks(size).flat_map(|values| {
                let active: Vec<_> = (0..size).filter(|&lane| values[lane] % skipped != 0).collect();
                let lanes = move |lane| Lanes { values, lane, active: active.clone() };
                (0..size).map(lanes).map(|s| if s.active.contains(&s.lane) { expected(&s) } else { 0 })
            });
            assert_eq!(data.read::<u32>(), expected.collect::<Vec<_>>(), "{expression} among {size}");
        }
    }
}

#[test]
fn votes_and_ballots_count_active_invocations() {
    check(
        "#extension GL_ARB_shader_ballot : require\n#extension GL_ARB_shader_group_vote : require",
        3,
        &[
            ("subgroupElect()", |s| (s.active[0] == s.lane).into()),
            ("subgroupAll(x > 30)", |s| s.all().all(|x| x > 30).into()),
            ("anyInvocationARB(x < 20)", |s| s.all().any(|x| x < 20).into()),
            ("subgroupAllEqual(x > 30)", |s| s.all().all(|x| (x > 30) == (s.own() > 30)).into()),
            ("mix_words(subgroupBallot(x > 99))", |s| mix_words(s.ballot(|x| x > 99))),
            ("(ballotARB(true) & gl_SubGroupLtMaskARB) % 65521", |s| {
                ((s.ballot(|_| true) & ((1 << s.lane) - 1)) % 65521) as u32
            }),
            ("mix_words(gl_SubgroupGeMask) ^ mix_words(gl_SubgroupEqMask) * 3", |s| {
                mix_words(s.everyone() & u64::MAX << s.lane) ^ mix_words(1 << s.lane).wrapping_mul(3)
            }),
            ("subgroupBallotBitCount(uvec4(~0))", |s| s.size() as u32),
            ("subgroupBallotExclusiveBitCount(subgroupBallot(true))", |s| {
                s.among(|l| l < s.lane).count() as u32
            }),
            ("subgroupBallotFindMSB(subgroupBallot(true))", |s| s.ballot(|_| true).ilog2()),
            ("subgroupInverseBallot(uvec4(0x10203035, 0x80000007, 1, 1))", |s| {
                (0x8000_0007_1020_3035u64 >> s.lane & 1) as u32
            }),
            ("subgroupBroadcastFirst(x)", |s| s.values[s.active[0]]),
        ],
    );
}

#[test]
fn arithmetic_leaves_out_inactive_invocations() {
    check(
        "",
        3,
        &[
            ("subgroupAdd(x)", |s| s.all().sum()),
            ("subgroupInclusiveMul(x)", |s| s.among(|l| l <= s.lane).fold(1, u32::wrapping_mul)),
            ("subgroupExclusiveAdd(float(x))", |s| s.among(|l| l < s.lane).sum()),
            ("subgroupExclusiveMin(int8_t(x))", |s| {
                s.among(|l| l < s.lane).fold(i8::MAX, |a, b| a.min(b as i8)) as u32
            }),
            ("subgroupAdd(uint64_t(x) << 28) >> 28", |s| s.all().sum()),
            ("subgroupMax(float16_t(x))", |s| s.all().max().unwrap()),
            ("subgroupMin(dvec2(x)).y", |s| s.all().min().unwrap()),
            ("subgroupAnd(x | 0x77)", |s| s.all().fold(!0, |a, b| a & (b | 0x77))),
            ("subgroupClusteredXor(x, 4)", |s| s.among(|l| l / 4 == s.lane / 4).fold(0, |a, b| a ^ b)),
            ("size < 16 ? 1 : subgroupClusteredAdd(x, 16)", |s| {
                if s.size() < 16 { 1 } else { s.among(|l| l / 16 == s.lane / 16).sum() }
            }),
        ],
    );
}

#[test]
fn values_move_between_invocations() {
    check(
        "#extension GL_KHR_shader_subgroup_rotate : require",
        1000,
        &[
            ("subgroupShuffle(x, x % size)", |s| s.values[s.own() as usize % s.size()]),
            ("subgroupShuffleXor(uint64_t(x) << 32, 45 % size) >> 32", |s| {
                s.values[s.lane ^ (45 % s.size())]
            }),
            ("subgroupShuffleUp(x, 2) * uint(lane >= 2)", |s| {
                s.lane.checked_sub(2).map_or(0, |l| s.values[l])
            }),
            ("subgroupShuffleDown(x, 1) * uint(lane < size - 1)", |s| {
                s.values.get(s.lane + 1).map_or(0, |&x| x)
            }),
            ("subgroupBroadcast(x, size - 2)", |s| s.values[s.size() - 2]),
            ("subgroupRotate(x, 27)", |s| s.values[(s.lane + 27) % s.size()]),
            ("subgroupRotate(x, 10 + gl_NumWorkGroups.x)", |s| s.values[(s.lane + 11) % s.size()]),
            ("subgroupClusteredRotate(x, 1, 4)", |s| s.values[s.lane & !3 | (s.lane + 1) & 3]),
            ("subgroupQuadBroadcast(x, 2)", |s| s.values[s.lane & !3 | 2]),
            ("subgroupQuadSwapVertical(x)", |s| s.values[s.lane ^ 2]),
        ],
    );
}

#[test]
fn quads_vote() {
    check(
        "#extension GL_EXT_shader_quad_control : require",
        1000,
        &[
            ("subgroupQuadAll(x > 40)", |s| s.among(|l| l / 4 == s.lane / 4).all(|x| x > 40).into()),
            ("subgroupQuadAny(x < 40)", |s| s.among(|l| l / 4 == s.lane / 4).any(|x| x < 40).into()),
        ],
    );
}

#[test]
fn partitions_group_equal_values() {
    check(
        "#extension GL_NV_shader_subgroup_partitioned : require",
        5,
        &[
            ("mix_words(subgroupPartitionNV(x % 3))", |s| mix_words(s.ballot(|x| x % 3 == s.own() % 3))),
            ("subgroupPartitionedAddNV(x, subgroupPartitionNV(x % 2))", |s| {
                s.all().filter(|x| x % 2 == s.own() % 2).sum()
            }),
            ("subgroupPartitionedExclusiveMaxNV(x, subgroupPartitionNV(lane % 2))", |s| {
                s.among(|l| l < s.lane && l % 2 == s.lane % 2).max().unwrap_or(0)
            }),
        ],
    );
}

#[test]
fn invocations_reconverge_after_each_construct_and_iteration() {
    let head = "#extension GL_EXT_maximal_reconvergence : require
        #extension GL_EXT_subgroup_uniform_control_flow : require
        uint at_exit(uint x) { for (uint k = 0;; k++) if (k == x % 3) return mix_words(subgroupBallot(true)); }
        uint at_continue(uint x) {
            uint seen;
            for (uint k = 0; k < 2; k++, seen = mix_words(subgroupBallot(true))) if (x % 2 == k) continue;
            return seen;
        }
        uint after(uint x) { at_exit(x); while (x > 9) x /= 2; return mix_words(subgroupBallot(x > 0)); }
        #define main() main() [[maximally_reconverges, subgroup_uniform_control_flow]]";
    check(
        head,
        5,
        &[
            ("at_exit(x)", |s| mix_words(s.ballot(|x| x % 3 == s.own() % 3))),
            ("at_continue(x)", |s| mix_words(s.ballot(|_| true))),
            ("after(x)", |s| mix_words(s.ballot(|_| true))),
        ],
    );
}

#[test]
fn a_required_size_and_full_subgroups_are_kept() {
    let gpu = Gpu::new();
    let data = gpu.zeros::<[u32; 4]>(24);
    let shader = "layout(local_size_x = 24) in;
        layout(binding = 0) buffer Data { uvec4 data[]; };
        void main() {
            data[gl_LocalInvocationIndex] = uvec4(gl_SubgroupSize, gl_NumSubgroups, gl_SubgroupID, subgroupAdd(1));
        }";
    let mut size = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default().required_subgroup_size(8);
    let flags = vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS;
    let stage = gpu.stage(Stage::COMPUTE, shader).flags(flags).push_next(&mut size);
    let pipeline = gpu.try_compute(stage, &[data.storage()]).unwrap();
    gpu.run(|cmd| cmd.bind(&pipeline).dispatch([1, 1, 1]));
    assert_close(&data.read(), &(0..24).map(|i| [8, 3, i / 8, 8]).collect::<Vec<[u32; 4]>>(), 0.0);
}

#[test]
fn compute_shaders_take_derivatives() {
    without_validation("glslang names the extension's NV form, which has the same capabilities");
    let gpu = Gpu::new();
    for (grouping, across, down) in [("quads", 1, 8), ("linear", 1, 2)] {
        let data = gpu.zeros::<[f32; 2]>(32);
        let shader = format!(
            "#extension GL_NV_compute_shader_derivatives : require
            layout(local_size_x = 8, local_size_y = 4, derivative_group_{grouping}NV) in;
            layout(binding = 0) buffer Data {{ vec2 data[]; }};
            void main() {{
                float f = gl_LocalInvocationIndex * gl_LocalInvocationIndex;
                data[gl_LocalInvocationID.y * 8 + gl_LocalInvocationID.x] = vec2(dFdxFine(f), dFdyFine(f));
            }}"
        );
        gpu.dispatch(shader, &[data.storage()], [1, 1, 1]);
        let slopes = |i: i32| [across, down].map(|step| ((i | step).pow(2) - (i & !step).pow(2)) as f32);
        assert_close(&data.read(), &(0..32).map(slopes).collect::<Vec<_>>(), 0.0);
    }
}
