//! Loads, from the cheapest form to the dearest: one address, lanes in a known pattern, a gather, lane by lane.

use jit::{Int, LANES, Ptr, Scalar};

use super::Vectoriser;
use super::address::{Bounds, Region, STRAY_BYTES, Strided, fits, stride_of};
use super::lanes::Lanes;
use super::transfer::{self, Words, words_of};
use super::uniformity::Shape;
use super::windows::Window;
use crate::ir::{Access, Op, Results, Space, Value};
use crate::resources::UNIFORM_BUFFER_ALIGNMENT;

fn splat(place: Ptr<'_>, bytes: usize) -> Int<'_> {
    if bytes == 4 { place.load_splat() } else { place.load_scalar(bytes).splat() }
}

fn load_strided<'a>(
    bytes: usize,
    strided: &Strided<'a>,
    width: usize,
    is_dense: bool,
    has_gaps: bool,
) -> Words<'a> {
    let (starts, steps) = (&strided.starts[..width], strided.steps);
    if is_dense {
        return transfer::load_dense(bytes, steps[1] as usize, starts);
    }
    let shuffled = if has_gaps { None } else { transfer::load_shuffled(bytes, steps, starts) };
    shuffled
        .or_else(|| transfer::load_repeating(bytes, steps, starts))
        .or_else(|| transfer::load_two_in_each_quad(bytes, steps, starts))
        .unwrap_or_else(|| transfer::load_each(bytes, width, &|lane| strided.lane(lane)))
}

impl<'a> Vectoriser<'a, '_> {
    pub(super) fn load(&mut self, access: Access, address: &[Value], results: Results) {
        let (first, region) = (results.get(0), self.region(access.space, address));
        // Whatever form this load takes, it lets later ones leave their branches and loops.
        region.and_then(|region| region.witness());
        if let Some(region) = region.filter(|_| self.shape(first) != Shape::Varying) {
            return self.load_shared(access, region, address[address.len() - 1], results);
        }
        if !self.loaded_ahead.contains_key(&first) {
            let window = self.windows.remove(&first).unwrap_or_else(|| Window::of_one(first, access));
            let words = self.load_window(&window, region, address);
            let place = |&(member, distance, _)| (member, (words, (distance - window.start) as usize));
            self.loaded_ahead.extend(window.members.iter().map(place));
        }
        let (words, start) = self.loaded_ahead.remove(&first).expect("the load's window has been read");
        for (result, at) in results.iter().zip((start..).step_by(access.bytes.into())) {
            self.define_vector(result, transfer::unpack(&words, at, access.bytes.into()));
        }
    }

    fn load_window(&self, window: &Window, region: Option<Region<'a>>, address: &[Value]) -> Words<'a> {
        let by_lane = || self.load_by_lane(window, address);
        let (Some(region), offset) = (region, address[address.len() - 1]) else {
            return match self.likely_region(window.members[0].2.space, address) {
                Some((region, is_shared)) => {
                    self.likely(is_shared, || self.load_window(window, Some(region), address), by_lane)
                }
                None => by_lane(),
            };
        };
        let stride = self.steps_of(offset).and_then(stride_of).unwrap_or(0);
        // What lies between the lanes of a device address may not exist.
        let has_gaps = matches!(region.bounds, Bounds::Unchecked);
        let is_dense =
            transfer::is_dense(stride, window.bytes) && (window.bytes >= stride as usize || !has_gaps);
        let reach = if is_dense { window.bytes.max(stride as usize) } else { window.bytes };
        let gather = |tests_lanes| self.gather(window, region, offset, tests_lanes, by_lane);
        let is_guess = self.doubts.contains_key(&offset);
        let strided = self.strided(region, offset, window.start, reach);
        let Some(strided) =
            strided.filter(|_| (stride != 0 || !has_gaps) && (!is_guess || self.tests_addresses()))
        else {
            return gather(self.tests_addresses());
        };
        let load = || load_strided(window.bytes, &strided, self.width, is_dense, has_gaps);
        if self.shape(offset) != Shape::Varying {
            self.likely(strided.is_safe, load, by_lane)
        } else if is_guess && (is_dense || strided.stride() == Some(0)) {
            // Such lanes are often contiguous or equal even where they are not aligned.
            self.b.if_else(strided.is_safe, load, || gather(true))
        } else {
            self.likely(strided.is_safe, load, || gather(false))
        }
    }

    fn likely(
        &self,
        condition: Scalar<'a>,
        usual: impl FnOnce() -> Words<'a>,
        rare: impl FnOnce() -> Words<'a>,
    ) -> Words<'a> {
        if condition.constant() == Some(1) { usual() } else { self.b.if_likely_else(condition, usual, rare) }
    }

    /// All lanes of a subgroup read one address.
    fn load_shared(&mut self, access: Access, region: Region<'a>, offset: Value, results: Results) {
        let bytes = usize::from(access.bytes);
        let parts = if self.shape(offset) == Shape::Uniform { 1 } else { self.width };
        let places: Vec<_> = match region.bounds {
            Bounds::Checked(size) => {
                (0..parts).map(|part| self.checked_places(access, region, size, offset, part)).collect()
            }
            _ => {
                let strided = self
                    .strided(region, offset, 0, access.span())
                    .expect("a stride of zero is never too long");
                strided.starts[..parts].iter().map(|&start| [start; 4]).collect()
            }
        };
        for (index, result) in results.iter().enumerate() {
            let place = |part: usize| places[part][index] + index * bytes;
            let vector = Some(Int::from_fn(parts, |part| splat(place(part), bytes)));
            let scalars = self
                .uniformity
                .is_used_as_scalar(result)
                .then(|| Lanes::of_bases(parts, |part| place(part).load_scalar(bytes)));
            self.define(result, Lanes { vector, ..scalars.unwrap_or_default() });
        }
    }

    /// For each element, the start of memory that holds it, or zero in its place.
    fn checked_places(
        &self,
        access: Access,
        region: Region<'a>,
        size: Scalar<'a>,
        offset: Value,
        part: usize,
    ) -> [Ptr<'a>; 4] {
        let (bytes, start) = (usize::from(access.bytes), self.base(offset, part));
        // Choosing without a branch lets a load leave loops.
        let choose = |end: usize| match fits(start, end, size) {
            within if within.constant() == Some(1) && !access.space.has_descriptor() => {
                region.pointer(region.base.address(), self.zeros()) + start
            }
            within => region.pointer(
                within.select((region.base + start).address(), self.zeros().address()),
                self.zeros(),
            ),
        };
        let alignment =
            1 << self.uniformity.fact(offset).low_zeros.min(UNIFORM_BUFFER_ALIGNMENT.ilog2() as u8);
        // No bound falls inside an aligned part of a uniform buffer.
        if access.count == 1 || (access.space == Space::Uniform && access.span() <= alignment) {
            return [choose(access.span()); 4];
        }
        if start.constant().is_some() {
            return std::array::from_fn(|index| choose(access.span().min((index + 1) * bytes)));
        }
        let padded_copy = || {
            for at in (0..access.span()).step_by(bytes) {
                (self.row(part) + at).store_scalar((choose(at + bytes) + at).load_scalar(bytes), bytes);
            }
            self.row(part).address()
        };
        let whole = || (region.base + start).address();
        [self.b.if_likely_else(fits(start, access.span(), size), whole, padded_copy).as_ptr(); 4]
    }

    fn gather(
        &self,
        window: &Window,
        region: Region<'a>,
        offset: Value,
        tests_lanes: bool,
        by_lane: impl FnOnce() -> Words<'a>,
    ) -> Words<'a> {
        let offsets = self.vector(offset).broadcast(self.width) + window.start;
        let gather = |base, offsets| self.gather_safe(window, base, offsets, tests_lanes.then_some(offset));
        match region.bounds {
            // A window may start before the memory, and still hold loads that lie within it.
            Bounds::Clamped(size) if window.members.len() > 1 => {
                gather(region.base + -STRAY_BYTES, (offsets + STRAY_BYTES).umin(size + STRAY_BYTES as u32))
            }
            Bounds::Clamped(_) => gather(region.base, region.confine(offsets)),
            Bounds::Unchecked => {
                self.row(0).store(offsets);
                let first = self.row(0).index(self.mask.first(), 4).load_splat::<jit::kind::I32>();
                gather(region.base, self.mask.select(offsets, first))
            }
            Bounds::Checked(size) => {
                let inside = region.contains(offsets, window.bytes);
                let base = size.ult(window.bytes).select(self.zeros().address(), region.base.address());
                let gather = || gather(base.as_ptr(), offsets & inside.as_int());
                if window.bytes == window.members[0].2.bytes.into() && window.members.len() == 1 {
                    return gather().map(|word| word & inside.as_int());
                }
                self.likely(self.mask.and_not(inside).none(), gather, by_lane)
            }
        }
    }

    /// Every lane's offset may be read. The lanes of `tested` often turn out to be equal or contiguous.
    fn gather_safe(
        &self,
        window: &Window,
        base: Ptr<'a>,
        offsets: Int<'a>,
        tested: Option<Value>,
    ) -> Words<'a> {
        let (b, bytes, base) = (self.b, window.bytes, base.address().as_ptr());
        let gather = || transfer::load_each(bytes, self.width, &|lane| base + offsets.extract(lane));
        let Some(offset) = tested.filter(|_| bytes % 4 != 3) else { return gather() };
        let steps = offsets - offsets.permute(b.int(0));
        let start = |part: usize| base + offsets.extract(part * LANES);
        let word = |word: usize| {
            Int::from_fn(self.width, |part| splat(start(part) + 4 * word, (bytes - 4 * word).min(4)))
        };
        let not_contiguous = || b.if_else(steps.eq(0).all(), || words_of(bytes, word), gather);
        let stride = self.element_stride(offset).unwrap_or(bytes as i32);
        if !transfer::is_dense(stride, bytes) || bytes < stride as usize {
            return not_contiguous();
        }
        let contiguous =
            || transfer::load_dense(bytes, stride as usize, &(0..self.width).map(start).collect::<Vec<_>>());
        b.if_else(steps.eq(self.steps(stride)).all(), contiguous, not_contiguous)
    }

    /// How far apart the elements are, if the offset is that of one in an array.
    pub(super) fn element_stride(&self, offset: Value) -> Option<i32> {
        let product = self
            .function
            .producer(self.function.split_constant(offset).0?)
            .filter(|inst| inst.op == Op::IMul)?;
        self.function.constant(product.args[1]).map(|stride| stride as i32)
    }

    /// Checks each element on its own.
    fn load_by_lane(&self, window: &Window, address: &[Value]) -> Words<'a> {
        let lanes = self.lane_address(window.members[0].2.space, address);
        let loaded = self.lane_by_lane(self.mask, address.len(), window.bytes.div_ceil(4), |lane| {
            let mut words = vec![self.b.i32(0); window.bytes.div_ceil(4)];
            for &(_, distance, access) in &window.members {
                let ((place, within), bytes) = (lanes.at(lane, distance), usize::from(access.bytes));
                for at in (0..access.span()).step_by(bytes) {
                    let source =
                        within(at + bytes).select(place.address(), self.zeros().address()).as_ptr() + at;
                    let byte = (distance - window.start) as usize + at;
                    words[byte / 4] = words[byte / 4] | source.load_scalar(bytes) << (byte % 4 * 8);
                }
            }
            words
        });
        words_of(window.bytes, |word| loaded[word])
    }
}
