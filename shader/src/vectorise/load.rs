//! Loads, from the cheapest form to the dearest: one address, strided lanes, a gather, lane by lane.

use jit::{Int, LANES, Ptr, Scalar};

use super::Vectoriser;
use super::address::{Bounds, Region, Strided, fits, span};
use super::lanes::Lanes;
use super::uniformity::Shape;
use crate::ir::{Access, Results, Space, Value};
use crate::resources::UNIFORM_BUFFER_ALIGNMENT;

/// An access's elements, the last repeated to fill the array.
type Elements<'a> = [Int<'a>; 4];

/// Larger functions do without run-time tests of their addresses, to compile faster.
const MAX_TESTED_INSTS: usize = 4000;

fn elements<'a>(access: Access, element: impl Fn(usize) -> Int<'a>) -> Elements<'a> {
    let mut elements = [element(0); 4];
    (1..access.count.into()).for_each(|index| elements[index] = element(index));
    elements
}

/// Loads each lane's elements from its own address, by whole words where they fill them.
fn load_each<'a>(access: Access, width: usize, address: &dyn Fn(usize) -> Ptr<'a>) -> Elements<'a> {
    let bytes = usize::from(access.bytes);
    let low_bits = u32::MAX >> (32 - 8 * bytes);
    let words = match span(access) {
        4 => Int::load_lanes::<1>(width, address).to_vec(),
        8 => Int::load_lanes::<2>(width, address).to_vec(),
        12 => [
            &Int::load_lanes::<2>(width, address)[..],
            &Int::load_lanes::<1>(width, &|lane| address(lane) + 8),
        ]
        .concat(),
        16 => Int::load_lanes::<4>(width, address).to_vec(),
        _ => {
            let part = |first: usize, at: usize| {
                let lane = |lane| (address(first + lane) + at).load_repeated::<jit::kind::I32>(bytes);
                (1..LANES).fold(lane(0), |lanes, index| lanes.blend(lane(index), 1 << index))
            };
            return elements(access, |index| {
                Int::from_fn(width, |first| part(first * LANES, index * bytes)) & low_bits
            });
        }
    };
    elements(access, |index| words[index * bytes / 4] >> (index * bytes % 4 * 8) & low_bits)
}

fn splat(place: Ptr<'_>, bytes: usize) -> Int<'_> {
    if bytes == 4 { place.load_splat() } else { place.load_scalar(bytes).splat() }
}

impl<'a> Vectoriser<'a, '_> {
    pub(super) fn load(&mut self, access: Access, address: &[Value], results: Results) {
        let offset = address[address.len() - 1];
        let loaded = match self.region(access.space, address) {
            Some(region) if self.shape(results.get(0)) != Shape::Varying => {
                return self.load_shared(access, region, offset, results);
            }
            Some(region) => match self.strided(region, offset, span(access)) {
                Some(strided) if strided.stride != 0 => {
                    let fallback = || self.load_by_lane(access, address);
                    self.likely(strided.is_safe, || self.load_strided(access, &strided), fallback)
                }
                _ => self.gather(access, region, address),
            },
            None => self.load_by_lane(access, address),
        };
        results.iter().zip(loaded).for_each(|(result, vector)| self.define_vector(result, vector));
    }

    fn likely(
        &self,
        condition: Scalar<'a>,
        usual: impl FnOnce() -> Elements<'a>,
        rare: impl FnOnce() -> Elements<'a>,
    ) -> Elements<'a> {
        if condition.constant() == Some(1) { usual() } else { self.b.if_likely_else(condition, usual, rare) }
    }

    /// All lanes of a subgroup read one address. Choosing it without a branch lets the load leave loops.
    fn load_shared(&mut self, access: Access, region: Region<'a>, offset: Value, results: Results) {
        let bytes = usize::from(access.bytes);
        let parts = if self.shape(offset) == Shape::Uniform { 1 } else { self.width };
        let alignment =
            1usize << self.uniformity.fact(offset).low_zeros.min(UNIFORM_BUFFER_ALIGNMENT.ilog2() as u8);
        // No bound falls inside an aligned part of a uniform buffer.
        let one_check = access.space == Space::Uniform && span(access) <= alignment;
        let unchecked = match region.bounds {
            Bounds::Checked(_) => None,
            _ => self.strided(region, offset, span(access)),
        };
        for (index, result) in results.iter().enumerate() {
            let place = |part: usize| match (region.bounds, &unchecked) {
                (Bounds::Checked(size), _) => {
                    let (offset, end) =
                        (self.base(offset, part), if one_check { span(access) } else { (index + 1) * bytes });
                    let within = fits(offset, end, size);
                    match within.constant() {
                        Some(1) => region.pointer(region.base.address()) + offset,
                        _ => region
                            .pointer(within.select((region.base + offset).address(), self.zeros().address())),
                    }
                }
                (_, strided) => strided.as_ref().expect("a stride of zero is never too long").starts[part],
            };
            let places: Vec<_> = (0..parts).map(|part| place(part) + index * bytes).collect();
            let vector = Some(Int::from_fn(parts, |part| splat(places[part], bytes)));
            let scalars = self
                .uniformity
                .is_used_as_scalar(result)
                .then(|| Lanes::of_bases(parts, |part| places[part].load_scalar(bytes)));
            self.define(result, Lanes { vector, ..scalars.unwrap_or_default() });
        }
    }

    fn load_strided(&self, access: Access, strided: &Strided<'a>) -> Elements<'a> {
        if access.count == 1 && strided.stride == access.bytes.into() {
            return [Int::from_fn(self.width, |part| {
                strided.starts[part].load_widened(access.bytes.into(), false)
            }); 4];
        }
        load_each(access, self.width, &|lane| strided.lane(lane))
    }

    fn gather(&self, access: Access, region: Region<'a>, address: &[Value]) -> Elements<'a> {
        let offsets = self.vector(address[address.len() - 1]).broadcast(self.width);
        match region.bounds {
            Bounds::Clamped(_) => self.gather_safe(access, region.base, region.confine(offsets)),
            Bounds::Unchecked => {
                self.row(0).store(offsets);
                let first =
                    self.row(0).index(self.mask.bits().trailing_zeros(), 4).load_splat::<jit::kind::I32>();
                self.gather_safe(access, region.base, self.mask.select(offsets, first))
            }
            Bounds::Checked(size) => {
                let inside = region.contains(offsets, span(access));
                let base = size.ult(span(access)).select(self.zeros().address(), region.base.address());
                let gather = || self.gather_safe(access, base.as_ptr(), offsets & inside.as_int());
                if access.count == 1 {
                    return gather().map(|element| element & inside.as_int());
                }
                self.likely(self.mask.and_not(inside).none(), gather, || self.load_by_lane(access, address))
            }
        }
    }

    /// Every lane's offset may be read. Lanes often turn out to be equal or contiguous.
    fn gather_safe(&self, access: Access, base: Ptr<'a>, offsets: Int<'a>) -> Elements<'a> {
        let (b, bytes, base) = (self.b, usize::from(access.bytes), base.address().as_ptr());
        let gather = || load_each(access, self.width, &|lane| base + offsets.extract(lane));
        if self.function.insts.len() > MAX_TESTED_INSTS {
            return gather();
        }
        let steps = offsets - offsets.permute(b.int(0));
        let start = |part: usize| base + offsets.extract(part * LANES);
        let equal = || {
            elements(access, |index| {
                Int::from_fn(self.width, |part| splat(start(part) + index * bytes, bytes))
            })
        };
        let not_contiguous = || b.if_else(steps.eq(0).all(), equal, gather);
        if access.count > 1 {
            return not_contiguous();
        }
        let contiguous = || [Int::from_fn(self.width, |part| start(part).load_widened(bytes, false)); 4];
        b.if_else(steps.eq(self.steps(bytes as i32)).all(), contiguous, not_contiguous)
    }

    fn load_by_lane(&self, access: Access, address: &[Value]) -> Elements<'a> {
        let (bytes, lanes) = (usize::from(access.bytes), self.lane_address(access.space, address));
        let loaded = self.lane_by_lane(self.mask, address.len(), access.count.into(), |lane| {
            let (place, within) = lanes.at(lane);
            let element = |at: usize| {
                (within(at + bytes).select(place.address(), self.zeros().address()).as_ptr() + at)
                    .load_scalar(bytes)
            };
            (0..span(access)).step_by(bytes).map(element).collect()
        });
        elements(access, |index| loaded[index])
    }
}
