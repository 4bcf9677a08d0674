//! Rectangles of pixels or tiles.

use crate::api::{MAX_FRAMEBUFFER_SIZE, Rect};

/// A rectangle that includes `low` and excludes `high`, both as x and y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub low: [i32; 2],
    pub high: [i32; 2],
}

impl From<Rect> for Bounds {
    fn from(rect: Rect) -> Self {
        let cut = |edge: i64| edge.clamp(0, MAX_FRAMEBUFFER_SIZE.into()) as i32;
        let (x, y) = (i64::from(rect.x), i64::from(rect.y));
        Self { low: [x, y].map(cut), high: [x + i64::from(rect.width), y + i64::from(rect.height)].map(cut) }
    }
}

impl Bounds {
    #[inline]
    pub fn is_empty(self) -> bool {
        self.low[0] >= self.high[0] || self.low[1] >= self.high[1]
    }

    #[inline]
    pub fn size(self) -> [usize; 2] {
        [0, 1].map(|axis| (self.high[axis] - self.low[axis]).max(0) as usize)
    }

    #[inline]
    pub fn intersect(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].max(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].min(other.high[axis])),
        }
    }

    pub fn union(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        Self {
            low: [0, 1].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    #[inline]
    pub fn relative_to(self, [x, y]: [i32; 2]) -> Self {
        Self { low: [self.low[0] - x, self.low[1] - y], high: [self.high[0] - x, self.high[1] - y] }
    }

    /// The cells of a grid, `1 << shift` wide, that the rectangle touches.
    #[inline]
    pub fn cells(self, shift: u32) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        Self { low: self.low.map(|low| low >> shift), high: self.high.map(|high| ((high - 1) >> shift) + 1) }
    }
}
