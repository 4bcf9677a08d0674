//! Stores: whole vectors where every lane writes next to its neighbour, and otherwise lane by lane.
//! Where lanes collide, the highest wins.

use jit::{Int, LANES, Mask, Ptr};

use super::Vectoriser;
use super::address::{Bounds, Strided, span};
use super::uniformity::Shape;
use crate::ir::{Access, Value};

impl<'a> Vectoriser<'a, '_> {
    pub(super) fn store(&mut self, access: Access, args: &[Value]) {
        let (b, mask) = (self.b, self.effect_mask());
        let (address, values) = args.split_at(access.space.address_words());
        let by_lane = |mask| self.store_by_lane(access, address, values, mask);
        if args.iter().all(|&arg| self.shape(arg) == Shape::Uniform) {
            return b.if_(mask.any(), || self.store_lane(access, address, values)(b.i32(0)));
        }
        let Some(region) = self.region(access.space, address).filter(|_| access.bytes == 4) else {
            return by_lane(mask);
        };
        let (offset, words): (Value, Vec<Int<'a>>) = (
            address[address.len() - 1],
            values.iter().map(|&value| self.vector(value).broadcast(self.width)).collect(),
        );
        let is_contiguous = |strided: &Strided| strided.stride == 4 && words.len() == 1;
        match self.strided(region, offset, span(access)) {
            // No other thread sees workgroup memory, so inactive lanes can write back what is there.
            Some(strided) if is_contiguous(&strided) && matches!(region.bounds, Bounds::Clamped(_)) => {
                for (part, start) in strided.starts[..self.width].iter().enumerate() {
                    start.store(mask.part(part).select(words[0].part(part), start.load::<jit::kind::I32>()));
                }
            }
            Some(strided) if strided.stride.unsigned_abs() as usize >= span(access) => {
                let whole = || self.store_strided(&strided, &words);
                self.whole_or_by_lane(mask, strided.is_safe, whole, by_lane);
            }
            None if words.len() == 1 => {
                let offsets = region.confine(self.vector(offset).broadcast(self.width));
                let contiguous =
                    (offsets - offsets.permute(b.int(0))).eq(self.steps(4)) & region.contains(offsets, 4);
                let start = |part: usize| region.base + offsets.extract(part * LANES);
                let whole = || words[0].parts().enumerate().for_each(|(part, word)| start(part).store(word));
                b.if_else((mask & contiguous).all(), whole, || by_lane(mask));
            }
            _ => by_lane(mask),
        }
    }

    fn whole_or_by_lane(
        &self,
        mask: Mask<'a>,
        is_safe: jit::Scalar<'a>,
        whole: impl FnOnce(),
        by_lane: impl FnOnce(Mask<'a>),
    ) {
        self.b.if_likely_else(mask.all() & is_safe, whole, || by_lane(mask));
    }

    /// Every lane writes, and no two overlap.
    fn store_strided(&self, strided: &Strided<'a>, words: &[Int<'a>]) {
        for part in 0..self.width {
            let word = |index: usize| words[index].part(part);
            let lane = |lane: usize| -> Ptr<'a> { strided.lane(part * LANES + lane) };
            match words.len() {
                1 if strided.stride == 4 => lane(0).store(word(0)),
                2 if strided.stride == 8 => {
                    lane(0).store_halves(lane(4), word(0).zip_low(word(1)));
                    lane(2).store_halves(lane(6), word(0).zip_high(word(1)));
                }
                4 => {
                    for (row, vector) in Int::transpose(std::array::from_fn(word)).into_iter().enumerate() {
                        lane(row).store_halves(lane(row + 4), vector);
                    }
                }
                count => {
                    for index in 0..LANES {
                        (0..count).for_each(|at| (lane(index) + 4 * at).store_i32(word(at).extract(index)));
                    }
                }
            }
        }
    }

    /// Stages a store's operands, and returns what writes one lane of it.
    fn store_lane(
        &self,
        access: Access,
        address: &[Value],
        values: &[Value],
    ) -> impl FnOnce(jit::Scalar<'a>) + use<'a> {
        let (bytes, lanes) = (usize::from(access.bytes), self.lane_address(access.space, address));
        let staged: Vec<_> = values
            .iter()
            .enumerate()
            .map(|(index, &value)| self.staged(value, address.len() + index))
            .collect();
        let sink = self.row(address.len() + values.len()).address();
        move |lane| {
            let (place, within) = lanes.at(lane);
            for (index, value) in staged.iter().enumerate() {
                let start = within((index + 1) * bytes).select(place.address(), sink).as_ptr();
                (start + index * bytes).store_scalar(value.lane(lane), bytes);
            }
        }
    }

    fn store_by_lane(&self, access: Access, address: &[Value], values: &[Value], mask: Mask<'a>) {
        let store = self.store_lane(access, address, values);
        self.b.for_each_bit(mask.bits(), store);
    }
}
