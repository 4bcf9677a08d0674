//! What `VK_NV_cooperative_matrix2` adds to matrices: any size, functions of their elements, and tensor layouts.

use super::matrices::{HEAD, with_full_subgroups};
use super::*;

/// Runs one subgroup on `data`, with room for `count` results, which start as -1.
fn run(gpu: &Gpu, declarations: &str, body: &str, data: &[f32], count: usize) -> Vec<f32> {
    run_among(gpu, 8, declarations, body, data, count)
}

fn run_among(gpu: &Gpu, size: usize, declarations: &str, body: &str, data: &[f32], count: usize) -> Vec<f32> {
    let buffers = [gpu.buffer(data), gpu.buffer(&vec![-1.0f32; count])];
    let shader = format!(
        "{HEAD} #extension GL_NV_cooperative_matrix2 : require
        layout(local_size_x = {size}) in;
        layout(binding = 0) buffer Data {{ float data[]; }};
        layout(binding = 1) buffer Results {{ float results[]; }};
        {declarations}
        void main() {{ {body} }}"
    );
    gpu.dispatch_in_subgroups(size, with_full_subgroups(&shader), &buffers.each_ref().map(Buffer::storage));
    buffers[1].read()
}

fn by_rows(rows: usize, columns: usize, element: impl Fn(usize, usize) -> f32) -> Vec<f32> {
    (0..rows * columns).map(|index| element(index / columns, index % columns)).collect()
}

fn counting(count: u16) -> Vec<f32> {
    (0..count).map(f32::from).collect()
}

fn check_product(gpu: &Gpu, [m, n, k]: [usize; 3]) {
    let data = each(&noise::<u16>(256 * 256), |bits| f32::from(bits) / 7001.0 - 4.0);
    let body = format!(
        "A(float, {m}, {k}) a; B(float, {k}, {n}) b;
        coopMatLoad(a, data, 0, 256, ROWS);
        coopMatLoad(b, data, 0, 256, COLUMNS);
        C(float, {m}, {n}) c = coopMatMulAdd(-a, b * 2.0, C(float, {m}, {n})(0.5));
        c[c.length() - 1] = 7.0;
        coopMatStore(c + C(float, {m}, {n})(C(int, {m}, {n})(c)), results, 0, {n}, ROWS);"
    );
    let element = |row: usize, column: usize| {
        let term = |sum, step: usize| (-data[256 * row + step]).mul_add(2.0 * data[256 * column + step], sum);
        let sum = if column == n - 1 && row >= m - 8 { 7.0 } else { (0..k).fold(0.5, term) };
        sum + sum.trunc()
    };
    assert!(run(gpu, "", &body, &data, m * n) == by_rows(m, n, element), "{m}×{n}×{k}");
}

#[test]
fn products_of_any_size_sum_in_the_documented_order() {
    let gpu = Gpu::new();
    [[8, 8, 8], [24, 16, 40], [16, 64, 8], [256, 24, 256]]
        .into_iter()
        .for_each(|size| check_product(&gpu, size));
}

#[test]
fn checked_mode_gives_the_same_bits_and_sees_through_a_layout() {
    let child = in_child(&[("SCORIA_CHECK", "1,robust")], || {
        let gpu = Gpu::new();
        check_product(&gpu, [24, 16, 40]);
        let body = "tensorLayoutNV<2> tensor = setTensorLayoutDimensionNV(createTensorLayoutNV(2), 8, 8);
            coopMatStoreTensorNV(C(float, 8, 8)(3.0), results, 0, tensor);";
        assert_eq!(run(&gpu, "", body, &[0.0], 63), [3.0; 63]);
    });
    let lines: Vec<_> = child.stderr.lines().collect();
    assert!(
        lines.len() == 1 && lines[0].contains("writes results (set 0, binding 1) out of bounds"),
        "{lines:#?}"
    );
}

#[test]
fn reductions_combine_rows_columns_squares_and_all() {
    let (gpu, data) = (Gpu::new(), each(&noise::<u8>(48 * 16), f32::from));
    let sum = |rows: std::ops::Range<usize>, columns: std::ops::Range<usize>| {
        rows.map(|row| data[16 * row..][columns.clone()].iter().sum::<f32>()).sum::<f32>()
    };
    let check = |mode: &str, rows: usize, columns: usize, element: &dyn Fn(usize, usize) -> f32| {
        let body = format!(
            "C(float, 48, 16) whole; C(float, {rows}, {columns}) sums;
            coopMatLoad(whole, data, 0, 16, ROWS);
            coopMatReduceNV(sums, whole, gl_CooperativeMatrixReduce{mode}NV, add);
            coopMatStore(sums, results, 0, {columns}, ROWS);"
        );
        let add = "float add(const in float x, const in float y) { if (x == 0) return y; return x + y; }";
        for size in [4, 8, 32] {
            let sums = run_among(&gpu, size, add, &body, &data, rows * columns);
            assert_eq!(sums, by_rows(rows, columns, element), "{mode} among {size}");
        }
    };
    check("Row", 48, 8, &|row, _| sum(row..row + 1, 0..16));
    check("Column", 16, 16, &|_, column| sum(0..48, column..column + 1));
    check("RowAndColumn", 8, 24, &|_, _| sum(0..48, 0..16));
    check("2x2", 24, 8, &|row, column| sum(2 * row..2 * row + 2, 2 * column..2 * column + 2));
}

#[test]
fn elements_are_mapped_with_their_places_and_then_transposed() {
    let function = "float mark(const in uint row, const in uint column, const in float x, const in float y, const in int k) {
        return x * y + k * row - float(column);
    }";
    let body = "C(float, 24, 16) m, marked; B(float16_t, 16, 24) turned;
        coopMatLoad(m, data, 0, 16, ROWS);
        coopMatPerElementNV(marked, m, mark, m + C(float, 24, 16)(1.0), 30);
        coopMatTransposeNV(turned, marked);
        coopMatStore(B(float, 16, 24)(turned), results, 0, 24, ROWS);
        coopMatStore(A(float, 24, 16)(m), results, 384, 16, ROWS);";
    let data = each(&noise::<u8>(384), |byte| f32::from(byte % 32));
    let marked = |column: usize, row: usize| {
        let x = data[16 * row + column];
        x * (x + 1.0) + (30 * row) as f32 - column as f32
    };
    let (gpu, expected) = (Gpu::new(), [by_rows(16, 24, marked), data.clone()].concat());
    for size in SUBGROUP_SIZES {
        assert_eq!(run_among(&gpu, size, function, body, &data, 768), expected, "among {size}");
    }
}

/// A tensor of 20 by 30, from which the same code takes plain rectangles and those that cross its edges.
#[test]
fn slices_outside_a_tensor_follow_its_clamp_mode() {
    const CORNERS: [[i32; 2]; 4] = [[3, 5], [12, 14], [13, 14], [-3, -40]];
    type Wrap = fn(i32, i32) -> Option<i32>;
    let modes: [(&str, Wrap); 4] = [
        ("Constant", |at, size| (0..size).contains(&at).then_some(at)),
        ("ClampToEdge", |at, size| Some(at.clamp(0, size - 1))),
        ("Repeat", |at, size| Some(at.rem_euclid(size))),
        ("MirrorRepeat", |at, size| Some(size - 1 - (at.rem_euclid(2 * size - 2) - (size - 1)).abs())),
    ];
    let (gpu, mut data) = (Gpu::new(), counting(600));
    data.extend(CORNERS.as_flattened().iter().map(|&offset| offset as f32));
    for (mode, wrap) in modes {
        let body = format!(
            "#define MODE gl_CooperativeMatrixClampMode{mode}NV
            tensorLayoutNV<2, MODE> tensor = setTensorLayoutDimensionNV(createTensorLayoutNV(2, MODE), 20, 30);
            tensor = setTensorLayoutClampValueNV(tensor, floatBitsToUint(0.5));
            for (uint i = 0; i < 4 * gl_NumWorkGroups.x; i++) {{
                C(float, 8, 16) m; C(float, 16, 8) turned;
                tensorLayoutNV<2, MODE> slice = sliceTensorLayoutNV(tensor, int(data[600 + 2 * i]), 8, int(data[601 + 2 * i]), 16);
                coopMatLoadTensorNV(m, data, 0, slice);
                coopMatLoadTensorNV(turned, data, 0, slice, createTensorViewNV(2, false, 1, 0));
                coopMatStore(m, results, 256 * i, 16, ROWS);
                coopMatStore(turned, results, 256 * i + 128, 16, COLUMNS);
            }}"
        );
        let expected = CORNERS.map(|[top, left]| {
            let place =
                |row, column| Some(30 * wrap(top + row as i32, 20)? + wrap(left + column as i32, 30)?);
            by_rows(8, 16, |row: usize, column: usize| place(row, column).map_or(0.5, |index| index as f32))
                .repeat(2)
        });
        assert_eq!(run(&gpu, "", &format!("\n{body}"), &data, 1024), expected.concat(), "{mode}");
    }
}

#[test]
fn a_view_reorders_and_clips_and_a_store_stops_at_the_edge() {
    let body = "tensorLayoutNV<1> line = setTensorLayoutDimensionNV(createTensorLayoutNV(1), 48);
        tensorViewNV<3, true, 2, 0, 1> view = setTensorViewDimensionsNV(createTensorViewNV(3, true, 2, 0, 1), 2, 4, 6);
        C(float, 8, 16) m = C(float, 8, 16)(0.5);
        coopMatLoadTensorNV(m, data, 0, line, setTensorViewClipNV(view, 1, 6, 2, 8));
        #define MODE gl_CooperativeMatrixClampModeRepeatNV
        tensorLayoutNV<2, MODE> target = setTensorLayoutDimensionNV(createTensorLayoutNV(2, MODE), 8, 12);
        coopMatStoreTensorNV(m, results, 0, sliceTensorLayoutNV(setTensorLayoutStrideNV(target, 16, 1), 0, 8, 0, 16));";
    let element = |row: usize, column: usize| match (row, column) {
        (_, 12..) => -1.0,
        (1..7, 2..10) => (6 * (column - 2) + row - 1) as f32,
        _ => 0.5,
    };
    assert_eq!(run(&Gpu::new(), "", body, &counting(48), 128), by_rows(8, 16, element));
}

/// The buffer ends before the last row of blocks.
#[test]
fn blocks_are_decoded_as_far_as_their_buffer_goes() {
    let declarations =
        "layout(buffer_reference, buffer_reference_align = 4) buffer Block { float scale, bias; };
        layout(buffer_reference, buffer_reference_align = 4) buffer Pair { float words[2]; };
        float decode(const in Block block, const in uint which[2], const in uint within[2]) {
            return block.scale * (4 * within[0] + within[1]) + Pair(block).words[1] + 1000 * which[1];
        }";
    let body = "tensorLayoutNV<2> tensor = setTensorLayoutBlockSizeNV(createTensorLayoutNV(2), 2, 4);
        A(float, 8, 8) m;
        coopMatLoadTensorNV(m, data, 0, sliceTensorLayoutNV(setTensorLayoutDimensionNV(tensor, 8, 10), 0, 8, 2, 8), decode);
        coopMatStore(m, results, 0, 8, ROWS);";
    let element = |row: usize, column: usize| {
        let (block, within) = (row / 2 * 3 + (column + 2) / 4, row % 2 * 4 + (column + 2) % 4);
        if row < 6 { (2 * block * within + 2 * block + 1 + (column + 2) / 4 * 1000) as f32 } else { 0.0 }
    };
    assert_eq!(run(&Gpu::new(), declarations, body, &counting(18), 64), by_rows(8, 8, element));
}
