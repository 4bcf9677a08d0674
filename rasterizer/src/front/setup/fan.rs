//! Divides a polygon in fixed point into triangles.

/// Positive for a clockwise winding.
#[inline]
pub fn twice_area(outline: &[[i32; 2]]) -> i64 {
    let (mut sum, mut from) = (0, outline.last().copied().unwrap_or_default());
    for &to in outline {
        sum += i64::from(from[0]) * i64::from(to[1]) - i64::from(from[1]) * i64::from(to[0]);
        from = to;
    }
    sum
}

/// Triangles around one corner of a polygon.
#[derive(Clone, Copy)]
pub struct Fan<'a> {
    outline: &'a [[i32; 2]],
    clockwise: bool,
    pub apex: usize,
}

impl<'a> Fan<'a> {
    /// Snapping can dent a convex polygon. Around the wrong corner, triangles then fold over and cover samples
    /// twice, so the apex is the first with the least folded area.
    pub fn new(outline: &'a [[i32; 2]], clockwise: bool) -> Self {
        let around = |apex| Self { outline, clockwise, apex };
        let folded = |fan: &Self| fan.all().map(|(_, area)| (-area).max(0)).sum::<i64>();
        match around(0) {
            first if folded(&first) == 0 => first,
            first => (0..outline.len()).map(around).min_by_key(folded).unwrap_or(first),
        }
    }

    /// Each triangle and twice its area, which is negative if it is folded over.
    fn all(self) -> impl Iterator<Item = ([usize; 3], i64)> {
        (2..self.outline.len()).map(move |last| {
            let (len, outline) = (self.outline.len(), self.outline);
            let after_apex = |steps: usize| self.apex + steps - if self.apex + steps < len { 0 } else { len };
            let triangle @ [a, b, c] = [self.apex, after_apex(last - 1), after_apex(last)];
            let area = twice_area(&[outline[a], outline[b], outline[c]]);
            (triangle, if self.clockwise { area } else { -area })
        })
    }

    /// The corners of each triangle, from the apex on.
    pub fn triangles(self) -> impl Iterator<Item = [usize; 3]> {
        self.all().filter(|&(_, area)| area > 0).map(|(triangle, _)| triangle)
    }
}
