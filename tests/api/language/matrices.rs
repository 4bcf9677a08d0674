//! Cooperative matrices.

use std::marker::PhantomData;

use half::{bf16, f16};
use vk::ComponentTypeKHR as Component;

use super::*;

pub const HEAD: &str = "
    #extension GL_EXT_bfloat16 : require
    #extension GL_KHR_cooperative_matrix : require
    #extension GL_KHR_memory_scope_semantics : require
    #pragma use_vulkan_memory_model
    #define A(T, M, K) coopmat<T, gl_ScopeSubgroup, M, K, gl_MatrixUseA>
    #define B(T, K, N) coopmat<T, gl_ScopeSubgroup, K, N, gl_MatrixUseB>
    #define C(T, M, N) coopmat<T, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>
    #define ROWS gl_CooperativeMatrixLayoutRowMajor
    #define COLUMNS gl_CooperativeMatrixLayoutColumnMajor\n";

const BFLOAT16: Component = Component::from_raw(1_000_141_000);

/// In elements. It is longer than any line.
const STRIDE: usize = 48;

/// Matrices need full subgroups, which SPIR-V 1.6 implies.
pub fn with_full_subgroups(shader: &str) -> Vec<u32> {
    glsl_for(6, Stage::COMPUTE, shader)
}

fn offered(gpu: &Gpu) -> Vec<vk::CooperativeMatrixPropertiesKHR<'static>> {
    let list = ash::khr::cooperative_matrix::Instance::new(entry(), &gpu.instance);
    let found = raw!(list.get_physical_device_cooperative_matrix_properties(gpu.instance.physical)).unwrap();
    found
        .iter()
        .map(|product| vk::CooperativeMatrixPropertiesKHR { _marker: PhantomData, ..*product })
        .collect()
}

fn glsl_type(component: Component) -> &'static str {
    match component {
        Component::FLOAT16 => "float16_t",
        BFLOAT16 => "bfloat16_t",
        Component::FLOAT32 => "float",
        Component::SINT8 => "int8_t",
        Component::UINT8 => "uint8_t",
        Component::SINT32 => "int",
        Component::UINT32 => "uint",
        _ => panic!("no test knows {component:?}"),
    }
}

/// The bytes of a number, rounded or wrapped to its type, and the value that they have.
fn encode(component: Component, x: f64) -> (Vec<u8>, f64) {
    match component {
        Component::FLOAT16 => (f16::from_f64(x).to_le_bytes().into(), f16::from_f64(x).into()),
        BFLOAT16 => (bf16::from_f64(x).to_le_bytes().into(), bf16::from_f64(x).into()),
        Component::FLOAT32 => ((x as f32).to_le_bytes().into(), (x as f32).into()),
        Component::SINT8 => (vec![x as i64 as u8], (x as i64 as i8).into()),
        Component::UINT8 => (vec![x as i64 as u8], (x as i64 as u8).into()),
        Component::SINT32 => ((x as i64 as i32).to_le_bytes().into(), (x as i64 as i32).into()),
        _ => ((x as i64 as u32).to_le_bytes().into(), (x as i64 as u32).into()),
    }
}

fn is_float(component: Component) -> bool {
    !glsl_type(component).contains("int")
}

/// Random bytes for 32 lines, and their values. Words of integers are near where a sum overflows.
fn random_lines(component: Component, rng: &mut fastrand::Rng) -> (Vec<u8>, Vec<f64>) {
    let mut number = || match component {
        _ if is_float(component) => rng.f64() * 8.0 - 4.0,
        Component::SINT32 => f64::from(i32::MAX) + f64::from(rng.i32(-50_000..50_000)),
        _ => rng.i32(-1_000_000..50_000).into(),
    };
    let (bytes, values): (Vec<_>, _) = (0..32 * STRIDE).map(|_| encode(component, number())).unzip();
    (bytes.concat(), values)
}

/// `by_rows` has the layouts of A, B and C. With `detour`, the factors pass through arithmetic on their way.
fn check_product(gpu: &Gpu, product: &vk::CooperativeMatrixPropertiesKHR, by_rows: [bool; 3], detour: bool) {
    let [m, n, k] = [product.m_size, product.n_size, product.k_size].map(|size| size as usize);
    let (types, saturates) =
        ([product.a_type, product.b_type, product.c_type], product.saturating_accumulation != 0);
    let [ta, tb, tc] = types.map(glsl_type);
    let [la, lb, lc] = by_rows.map(|by_rows| if by_rows { "ROWS" } else { "COLUMNS" });
    let flags = if saturates { "gl_MatrixOperandsSaturatingAccumulation" } else { "0" };
    let detour_code = match detour {
        // It has no arithmetic.
        true if types[0] == BFLOAT16 => "if (gl_NumWorkGroups.x > 1) { a[0] = a[1]; b[0] = b[1]; }".into(),
        true => format!("a = a * {ta}(gl_NumWorkGroups.x); b = b * {tb}(gl_NumWorkGroups.x);"),
        false => String::new(),
    };
    let shader = format!(
        "{HEAD} layout(local_size_x = 8) in;
        layout(binding = 0) readonly buffer Left {{ {ta} left[]; }};
        layout(binding = 1) readonly buffer Right {{ {tb} right[]; }};
        layout(binding = 2) buffer Sums {{ {tc} sums[]; }};
        void main() {{
            A({ta}, {m}, {k}) a; B({tb}, {k}, {n}) b; C({tc}, {m}, {n}) c;
            coopMatLoad(a, left, 0, {STRIDE}, {la});
            coopMatLoad(b, right, 0, {STRIDE}, {lb});
            coopMatLoad(c, sums, 0, {STRIDE}, {lc});
            {detour_code}
            coopMatStore(coopMatMulAdd(a, b, c, {flags}), sums, 0, {STRIDE}, {lc});
        }}"
    );
    let mut rng = fastrand::Rng::with_seed(7);
    let [(left, a), (right, b), (sums, mut c)] = types.map(|component| random_lines(component, &mut rng));
    let buffers = [left, right, sums].map(|bytes| gpu.buffer(&bytes));
    gpu.dispatch(with_full_subgroups(&shader), &buffers.each_ref().map(Buffer::storage), [1; 3]);

    let at = |matrix: usize, row, column| {
        if by_rows[matrix] { row * STRIDE + column } else { column * STRIDE + row }
    };
    for (row, column) in (0..m * n).map(|index| (index / n, index % n)) {
        let terms = (0..k).map(|step| (a[at(0, row, step)], b[at(1, step, column)]));
        let sum = &mut c[at(2, row, column)];
        *sum = if is_float(types[2]) {
            terms.fold(*sum as f32, |sum, (x, y)| (x as f32).mul_add(y as f32, sum)).into()
        } else {
            terms.fold(*sum, |sum, (x, y)| sum + x * y)
        };
        if saturates {
            *sum = if types[2] == Component::SINT32 { (*sum as i32).into() } else { (*sum as u32).into() };
        }
    }
    let expected: Vec<u8> = c.into_iter().flat_map(|sum| encode(types[2], sum).0).collect();
    assert!(buffers[2].read::<u8>() == expected, "{product:?} with {by_rows:?}, and detour {detour}");
}

#[test]
fn every_product_sums_in_the_documented_order() {
    let gpu = Gpu::new();
    let products = offered(&gpu);
    assert!(products.iter().any(|product| product.saturating_accumulation != 0));
    for (index, product) in products.iter().enumerate() {
        let by_rows = [1, 2, 4].map(|bit| index & bit != 0);
        check_product(&gpu, product, by_rows, false);
        check_product(&gpu, product, by_rows.map(|by_rows| !by_rows), index % 3 == 0);
    }
}

#[test]
fn products_have_the_same_bits_under_every_setting() {
    let settings = [
        ("SCORIA_BACKEND", "interpreter"),
        ("SCORIA_BACKEND", "cranelift"),
        ("SCORIA_OPTIMISE", "0"),
        ("SCORIA_CHECK", "1"),
    ];
    for setting in settings {
        let child = in_child(&[setting], || {
            let gpu = Gpu::new();
            let mut products = offered(&gpu);
            products.retain(|product| product.k_size == 16 && product.saturating_accumulation == 0);
            products.dedup_by_key(|product| product.c_type);
            for (index, product) in products.iter().enumerate() {
                check_product(&gpu, product, [true, false, index % 2 == 0], false);
            }
            products.len() > 3
        });
        assert_eq!((child.result.as_str(), child.stderr.as_str()), ("true", ""), "{setting:?}");
    }
}

/// Runs a workgroup of four subgroups on the floats `data`.
fn run(gpu: &Gpu, declarations: &str, body: &str, data: &[f32]) -> Vec<f32> {
    let buffer = gpu.buffer(data);
    let shader = format!(
        "{HEAD} #extension GL_KHR_shader_subgroup_basic : require
        layout(local_size_x = 32) in;
        layout(binding = 0) buffer Data {{ float data[]; }};
        {declarations}
        void main() {{ uint own = 256 * gl_SubgroupID; {body} }}"
    );
    gpu.dispatch(with_full_subgroups(&shader), &[buffer.storage()], [1; 3]);
    buffer.read()
}

/// Four matrices of 16 by 16 small whole numbers.
fn small_numbers() -> Vec<f32> {
    each(&noise::<u8>(1024), |byte| f32::from(byte % 7) - 3.0)
}

#[test]
fn matrices_pass_through_structures_arrays_calls_and_conversions() {
    let declarations = "layout(constant_id = 0) const int SIDE = 16;
        #define M C(float, SIDE, SIDE)
        struct Pair { float scale; M parts[2]; };
        M scaled(Pair pair, uint index) { return pair.parts[index] * pair.scale; }";
    let body = "M m;
        coopMatLoad(m, data, own, 16, ROWS);
        Pair pair;
        pair.scale = 2.0, pair.parts[0] = m * m + M(1.0), pair.parts[1] = -m / M(0.5);
        C(int, SIDE, SIDE) whole = C(int, SIDE, SIDE)(C(float16_t, SIDE, SIDE)(scaled(pair, gl_SubgroupID % 2)));
        for (int i = 0; i < whole.length(); i++)
            if (whole[i] > 0) whole[i] += 100 * whole.length();
        coopMatStore(M(whole) - m, data, own, 16, ROWS);";
    let data = small_numbers();
    let expected = |index: usize| {
        let x = data[index];
        let whole = 2.0 * if (index / 256).is_multiple_of(2) { x * x + 1.0 } else { -2.0 * x };
        whole + if whole > 0.0 { 3200.0 } else { 0.0 } - x
    };
    assert_close(
        &run(&Gpu::new(), declarations, body, &data),
        &(0..1024).map(expected).collect::<Vec<_>>(),
        0.0,
    );
}

#[test]
fn elements_are_dealt_out_by_columns() {
    let body = "C(float, 16, 16) m;
        for (int i = 0; i < m.length(); i++) m[i] = 8 * i + gl_SubgroupInvocationID + own;
        coopMatStore(m, data, own, 16, COLUMNS);";
    let expected: Vec<f32> = (0..1024u16).map(f32::from).collect();
    assert_eq!(run(&Gpu::new(), "", body, &[0.0; 1024]), expected);
}

/// One factor outlives loops and other products, and the sums cross barriers.
#[test]
fn tiles_in_workgroup_memory_are_read_as_another_type() {
    let declarations = "shared f16vec4 tile[256];";
    let body = "C(float, 16, 16) sum = C(float, 16, 16)(0.0);
        for (uint round = 1; round <= 2 * gl_NumWorkGroups.x; round++) {
            for (uint i = gl_LocalInvocationIndex; i < 256; i += 32)
                tile[i] = f16vec4(round * vec4(data[4 * i], data[4 * i + 1], data[4 * i + 2], data[4 * i + 3]));
            barrier();
            A(float16_t, 16, 16) a; B(float16_t, 16, 16) b;
            coopMatLoad(a, tile, own / 4, 4, ROWS);
            for (uint other = 0; other < 4 * gl_NumWorkGroups.x; other++) {
                coopMatLoad(b, tile, 64 * other, 4, COLUMNS);
                sum = coopMatMulAdd(a, b, sum);
                coopMatLoad(b, tile, 64 * other, 0, COLUMNS);
                sum = coopMatMulAdd(a, b, sum);
            }
            barrier();
        }
        coopMatStore(sum, data, own, 16, ROWS);";
    let data = small_numbers();
    let expected = |index: usize| {
        let term = |other: usize, k: usize| {
            data[index / 16 * 16 + k] * (data[256 * other + index % 16 * 16 + k] + data[256 * other + k])
        };
        5.0 * (0..64).map(|step| term(step / 16, step % 16)).sum::<f32>()
    };
    assert_close(
        &run(&Gpu::new(), declarations, body, &data),
        &(0..1024).map(expected).collect::<Vec<_>>(),
        0.0,
    );
}

#[test]
fn each_subgroup_follows_its_own_device_address() {
    let (gpu, data) = (Gpu::new(), small_numbers());
    let tiles: Vec<_> = data.chunks(256).map(|tile| gpu.buffer(tile)).collect();
    let addresses: Vec<u64> = tiles.iter().map(Buffer::address).collect();
    let declarations = "layout(buffer_reference) buffer Tile { vec2 pairs[]; };
        layout(binding = 0) buffer Addresses { Tile tiles[]; };";
    // The index differs by lane for all that the compiler knows.
    let body = "Tile tile = tiles[(gl_LocalInvocationIndex * gl_NumWorkGroups.x) / 8];
        C(float, 16, 16) m;
        coopMatLoad(m, tile.pairs, 0, 8, ROWS);
        coopMatStore(m, tile.pairs, 0, 8, COLUMNS);";
    run(&gpu, declarations, body, bytemuck::cast_slice(&addresses));
    for (tile, before) in tiles.iter().zip(data.chunks(256)) {
        assert_eq!(tile.read::<f32>(), (0..256).map(|i| before[i % 16 * 16 + i / 16]).collect::<Vec<_>>());
    }
}

#[test]
fn elements_out_of_bounds_are_zero_and_stay_unwritten() {
    let gpu = Gpu::new();
    let (input, output) = (gpu.buffer(&[1.0f32; 1024]), gpu.buffer(&[9.0f32; 1024]));
    let shader = format!(
        "{HEAD} layout(local_size_x = 8) in;
        layout(binding = 0) buffer Input {{ float ones[]; }};
        layout(binding = 1) buffer Output {{ float results[]; }};
        void main() {{
            A(float, 16, 16) a; C(float, 16, 16) c;
            coopMatLoad(a, ones, 0, 16, ROWS);
            coopMatLoad(c, ones, 0, 0x1000000, COLUMNS);
            c = coopMatMulAdd(a, B(float, 16, 16)(2.0), c);
            coopMatStore(c, results, 0, 16, ROWS);
            coopMatStore(c, results, 0x3000000, 16, ROWS);
        }}"
    );
    let first =
        |buffer: &Buffer, floats: u64| buffer.range(vk::DescriptorType::STORAGE_BUFFER, 0, 4 * floats);
    gpu.dispatch(with_full_subgroups(&shader), &[first(&input, 101), first(&output, 203)], [1; 3]);
    let expected = |index: usize| match index {
        ..203 => {
            (2 * 101usize.saturating_sub(index / 16 * 16).min(16) + usize::from(index.is_multiple_of(16)))
                as f32
        }
        _ => 9.0,
    };
    assert_eq!(output.read::<f32>(), (0..1024).map(expected).collect::<Vec<_>>());
}

#[test]
fn computed_nans_have_one_pattern() {
    let body = "A(float, 16, 16) a;
        coopMatLoad(a, data, own, 16, ROWS);
        coopMatStore(coopMatMulAdd(a, B(float, 16, 16)(0.0), C(float, 16, 16)(1.0)), data, own, 16, ROWS);";
    assert_eq!(each(&run(&Gpu::new(), "", body, &[f32::INFINITY; 1024]), f32::to_bits), [0x7fc0_0000; 1024]);
}

#[test]
fn checked_mode_sees_the_whole_of_a_matrix() {
    let child = in_child(&[("SCORIA_CHECK", "1,robust")], || {
        let (gpu, store) = (Gpu::new(), "coopMatStore(C(float, 16, 16)(float(own))");
        run(&gpu, "", &format!("{store}, data, own, 16, ROWS);"), &[0.0; 1023]);
        run(&gpu, "shared float tile[1020];", &format!("{store}, tile, own, 16, ROWS);"), &[0.0]);
        run(&gpu, "shared float tile[256];", &format!("{store}, tile, 0, 16, ROWS);"), &[0.0]);
    });
    let expected =
        ["writes data (set 0, binding 0) out of bounds", "writes tile out of bounds: index 1023", "race"];
    let lines: Vec<_> = child.stderr.lines().collect();
    assert!(
        lines.len() == 3 && lines.iter().zip(expected).all(|(line, text)| line.contains(text)),
        "{lines:#?}"
    );
}
