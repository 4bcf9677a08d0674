//! Sums of products that keep their precision when terms cancel. See Shewchuk, "Adaptive Precision
//! Floating-Point Arithmetic and Fast Robust Geometric Predicates".

/// The rounded sum, and what rounding took from it.
#[inline]
pub fn two_sum(a: f64, b: f64) -> [f64; 2] {
    let sum = a + b;
    let b_part = sum - a;
    [sum, (a - (sum - b_part)) + (b - b_part)]
}

/// The rounded product, and what rounding took from it.
#[inline]
fn two_product(a: f64, b: f64) -> [f64; 2] {
    let product = a * b;
    [product, a.mul_add(b, -product)]
}

/// `a * b - c * d`, within a few units in the last place. Exchanging the products changes only the sign.
#[inline]
pub fn cross(a: f64, b: f64, c: f64, d: f64) -> f64 {
    let ([left, left_rest], [right, right_rest]) = (two_product(a, b), two_product(c, d));
    (left - right) + (left_rest - right_rest)
}

/// The sum of `factors[i] * (pairs[i][0] - pairs[i][1])`, which is rounded only at the end.
pub fn dot_of_differences(factors: [f64; 3], pairs: &[[f64; 2]; 3]) -> f64 {
    // The sum so far, as parts of growing size whose bits do not overlap ("Grow-Expansion").
    let (mut parts, mut len) = ([0.0; 12], 0);
    for (factor, &[plus, minus]) in factors.into_iter().zip(pairs) {
        for mut term in [two_product(factor, plus), two_product(factor, -minus)].into_iter().flatten() {
            let mut kept = 0;
            for index in 0..len {
                [term, parts[kept]] = two_sum(term, parts[index]);
                kept += usize::from(parts[kept] != 0.0);
            }
            (parts[kept], len) = (term, kept + 1);
        }
    }
    parts[..len].iter().sum()
}
