//! Comparing results with expected values, and saying where they differ.

use std::fmt::Debug;
use std::ops::Index;

/// A value that can be some distance from another.
pub trait Close: Copy + Debug {
    fn distance(self, other: Self) -> f64;
}

macro_rules! close_integers {
    ($($type:ty)*) => {$(
        impl Close for $type {
            fn distance(self, other: Self) -> f64 {
                self.abs_diff(other) as f64
            }
        }
    )*};
}
close_integers!(u8 i8 u16 i16 u32 i32 u64 i64);

impl Close for f64 {
    fn distance(self, other: Self) -> f64 {
        match (self - other).abs() {
            _ if self == other || (self.is_nan() && other.is_nan()) => 0.0,
            distance if distance.is_nan() => f64::INFINITY,
            distance => distance,
        }
    }
}

impl Close for f32 {
    fn distance(self, other: Self) -> f64 {
        f64::from(self).distance(other.into())
    }
}

impl<T: Close, const N: usize> Close for [T; N] {
    fn distance(self, other: Self) -> f64 {
        self.into_iter().zip(other).map(|(a, b)| a.distance(b)).fold(0.0, f64::max)
    }
}

#[track_caller]
pub fn assert_close<T: Close>(actual: &[T], expected: &[T], tolerance: f64) {
    assert_eq!(actual.len(), expected.len(), "the lengths differ");
    for (index, (&actual, &expected)) in actual.iter().zip(expected).enumerate() {
        assert!(actual.distance(expected) <= tolerance, "[{index}] is {actual:?}, not {expected:?}");
    }
}

/// A grid of values, indexed by `(x, y)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Pixels<T> {
    pub width: u32,
    pub values: Vec<T>,
}

impl<T> Pixels<T> {
    pub fn from_fn(width: u32, height: u32, mut value: impl FnMut(u32, u32) -> T) -> Self {
        Self { width, values: (0..width * height).map(|i| value(i % width, i / width)).collect() }
    }
}

impl<T: Close> Pixels<T> {
    #[track_caller]
    pub fn assert_eq(&self, expected: impl Fn(u32, u32) -> T) {
        self.assert_close(0.0, expected);
    }

    #[track_caller]
    pub fn assert_close(&self, tolerance: f64, expected: impl Fn(u32, u32) -> T) {
        self.assert_where(tolerance, |x, y| Some(expected(x, y)));
    }

    /// Checks the pixels for which `expected` gives a value, which must be most of them.
    #[track_caller]
    pub fn assert_where(&self, tolerance: f64, expected: impl Fn(u32, u32) -> Option<T>) {
        let (mut checked, mut wrong) = (0, Vec::new());
        for (i, &actual) in (0..).zip(&self.values) {
            let (x, y) = (i % self.width, i / self.width);
            let Some(expected) = expected(x, y) else { continue };
            checked += 1;
            if actual.distance(expected) > tolerance {
                wrong.push(format!("({x}, {y}) is {actual:?}, not {expected:?}"));
            }
        }
        assert!(2 * checked > self.values.len(), "only {checked} pixels were checked");
        let first = wrong[..wrong.len().min(6)].join("\n");
        assert!(wrong.is_empty(), "{} of {checked} pixels are wrong:\n{first}", wrong.len());
    }
}

impl<T> Index<(u32, u32)> for Pixels<T> {
    type Output = T;

    fn index(&self, (x, y): (u32, u32)) -> &T {
        &self.values[(y * self.width + x) as usize]
    }
}
