//! Stores: whole vectors where every lane writes next to its neighbour, and otherwise each lane in turn.
//! Where lanes collide, the highest wins.

use jit::{Int, LANES, Mask, Ptr, Scalar};

use super::Vectoriser;
use super::address::{Bounds, Region, Strided};
use super::transfer::{self, Words};
use super::uniformity::Shape;
use crate::ir::{Access, Value};

fn is_dense(stride: i32, bytes: usize) -> bool {
    matches!(bytes, 1 | 2 | 4 | 8) && stride == bytes as i32
}

impl<'a> Vectoriser<'a, '_> {
    pub(super) fn store(&mut self, access: Access, args: &[Value]) {
        let (b, mask) = (self.b, self.effect_mask());
        let (address, values) = args.split_at(access.space.address_words());
        if args.iter().all(|&arg| self.shape(arg) == Shape::Uniform) {
            return b.if_(mask.any(), || self.store_lane(access, address, values)(b.i32(0)));
        }
        let by_lane = || {
            let store = self.store_lane(access, address, values);
            b.for_each_bit(mask.bits(), store);
        };
        let store = |region| self.store_in(region, access, args, mask, &by_lane);
        if let Some(region) = self.region(access.space, address) {
            store(region);
        } else if let Some((region, is_shared)) = self.likely_region(access.space, address) {
            b.if_likely_else(is_shared, || store(region), by_lane);
        } else {
            by_lane();
        }
    }

    fn store_in(
        &self,
        region: Region<'a>,
        access: Access,
        args: &[Value],
        mask: Mask<'a>,
        by_lane: &dyn Fn(),
    ) {
        let (address, values) = args.split_at(access.space.address_words());
        let (b, offset, bytes) = (self.b, address[address.len() - 1], access.span());
        let elements: Vec<_> = values.iter().map(|&value| self.vector(value).broadcast(self.width)).collect();
        let words = transfer::pack(access, &elements);
        let strided = self
            .strided(region, offset, 0, bytes)
            .filter(|strided| strided.stride() != Some(0) && !self.doubts.contains_key(&offset));
        match (strided, region.bounds) {
            (Some(strided), _) if strided.stride() == Some(4) && bytes == 4 => {
                self.store_contiguous(region, &strided, words[0], mask, by_lane);
            }
            (Some(strided), Bounds::Clamped(_)) => {
                let some = || {
                    self.scatter(region.base, region.confine_active(self.vector(offset), mask), bytes, &words)
                };
                b.if_else(mask.all(), || self.store_strided(&strided, bytes, &words), some);
            }
            (Some(strided), _) => {
                b.if_likely_else(
                    mask.all() & strided.is_safe,
                    || self.store_strided(&strided, bytes, &words),
                    by_lane,
                );
            }
            (None, _) if self.tests_addresses() => {
                self.store_varying(region, offset, bytes, &words, mask, by_lane)
            }
            (None, _) => by_lane(),
        }
    }

    fn store_contiguous(
        &self,
        region: Region<'a>,
        strided: &Strided<'a>,
        word: Int<'a>,
        mask: Mask<'a>,
        by_lane: impl FnOnce(),
    ) {
        let each = |store: fn(Ptr<'a>, Int<'a>, Mask<'a>)| {
            (0..self.width).for_each(|part| store(strided.starts[part], word.part(part), mask.part(part)));
        };
        let whole_or_masked = || {
            self.b.if_likely_else(
                mask.all(),
                || each(|start, word, _| start.store(word)),
                || each(Ptr::store_masked),
            )
        };
        match region.bounds {
            // No other thread sees workgroup memory, so inactive lanes can write back what is there.
            Bounds::Clamped(_) => {
                each(|start, word, mask| start.store(mask.select(word, start.load::<jit::kind::I32>())))
            }
            // Where the offset of an inactive first lane has wrapped, the others lie 4 GiB before their places.
            Bounds::Unchecked => {
                let offsets = strided.starts.iter().map(|start| start.address() - region.base.address());
                let highest = offsets.reduce(Scalar::umax).expect("there is a subgroup");
                let last_start = self.b.i64((1 << 32) - 4 * LANES as i64);
                self.b.if_likely_else(highest.ule(last_start), whole_or_masked, by_lane)
            }
            Bounds::Checked(_) => self.b.if_likely_else(strided.is_safe, whole_or_masked, by_lane),
        }
    }

    /// Every lane writes.
    fn store_strided(&self, strided: &Strided<'a>, bytes: usize, words: &Words<'a>) {
        for part in 0..self.width {
            if strided.stride().is_some_and(|stride| is_dense(stride, bytes)) {
                transfer::store_dense(bytes, words, part, strided.starts[part]);
            } else {
                transfer::store_each(bytes, words, part, &|lane| strided.lane(lane));
            }
        }
    }

    fn store_varying(
        &self,
        region: Region<'a>,
        offset: Value,
        bytes: usize,
        words: &Words<'a>,
        mask: Mask<'a>,
        by_lane: impl FnOnce(),
    ) {
        let b = self.b;
        let offsets = region.confine_active(self.vector(offset).broadcast(self.width), mask);
        let whole = || {
            let scatter = || self.scatter(region.base, offsets, bytes, words);
            if !is_dense(self.element_stride(offset).unwrap_or(bytes as i32), bytes) {
                return scatter();
            }
            let start = |part: usize| region.base + offsets.extract(part * LANES);
            let dense =
                || (0..self.width).for_each(|part| transfer::store_dense(bytes, words, part, start(part)));
            b.if_else(
                (offsets - offsets.permute(b.int(0))).eq(self.steps(bytes as i32)).all(),
                dense,
                scatter,
            );
        };
        match region.bounds {
            Bounds::Clamped(_) => whole(),
            _ => b.if_else((mask & region.contains(offsets, bytes)).all(), whole, by_lane),
        }
    }

    fn scatter(&self, base: Ptr<'a>, offsets: Int<'a>, bytes: usize, words: &Words<'a>) {
        (0..self.width)
            .for_each(|part| transfer::store_each(bytes, words, part, &|lane| base + offsets.extract(lane)));
    }

    /// Stages a store's operands, and returns what writes one lane of it, checking each element.
    fn store_lane(
        &self,
        access: Access,
        address: &[Value],
        values: &[Value],
    ) -> impl FnOnce(Scalar<'a>) + use<'a> {
        let (bytes, lanes) = (usize::from(access.bytes), self.lane_address(access.space, address));
        let staged: Vec<_> =
            values.iter().zip(address.len()..).map(|(&value, row)| self.staged(value, row)).collect();
        let sink = self.row(address.len() + values.len()).address();
        move |lane| {
            let (place, within) = lanes.at(lane, 0);
            for (index, value) in staged.iter().enumerate() {
                let start = within((index + 1) * bytes).select(place.address(), sink).as_ptr();
                (start + index * bytes).store_scalar(value.lane(lane), bytes);
            }
        }
    }
}
