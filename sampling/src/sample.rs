//! Image instructions that use a sampler: from coordinates through levels and probes to a colour.

use jit::{Float, Int, Mask, Ptr, Scalar};
use texel::Format;

use super::cube::Face;
use super::filter::{Color, Kernel};
use super::footprint::{Footprint, Pair, Rows};
use super::key::{ImageState, SamplerState};
use super::lod::{Detail, Probes, Vector};
use super::operation::Operands;
use super::view::{Level, Sampler, View};
use super::wrap::{self, Axis, WHOLE};
use super::{
    AddressMode, Dim, Filter, Grid, ImageOp, ImageOpKind, Offsets, Reduction, Swizzle, TexelClass, access,
    float_filter, ycbcr,
};

/// A place in an image, for each lane.
#[derive(Clone)]
pub(super) struct Point<'a, 'v> {
    pub view: &'v View<'a>,
    pub sampler: &'v Sampler<'a>,
    /// Within the layer or face.
    pub coordinates: Vector<'a>,
    offsets: &'v [Int<'a>],
    slice: Option<Int<'a>>,
    face: Option<Int<'a>>,
    reference: Option<Float<'a>>,
    mask: Mask<'a>,
    grid: Option<Grid>,
}

pub(super) fn emit<'a>(
    op: ImageOp,
    view: &View<'a>,
    sampler: &Sampler<'a>,
    operands: &Operands<'_, Int<'a>>,
    mask: Mask<'a>,
    grid: Option<Grid>,
) -> Vec<Int<'a>> {
    if op.residency {
        // The greatest of the texels that have any weight is zero if they all have memory.
        let sampler =
            Sampler { state: SamplerState { reduction: Reduction::Max, ..sampler.state }, ..*sampler };
        let op = ImageOp { residency: false, compare: false, class: TexelClass::Float, ..op };
        let missing = emit(op, view, &sampler, &Operands { reference: None, ..*operands }, mask, grid);
        return vec![missing[0] | missing[1] | missing[2] | missing[3]];
    }
    if op.class == TexelClass::Integer64 && matches!(op.kind, ImageOpKind::Sample(_)) && !op.compare {
        let words = View { state: ImageState { swizzle: [Swizzle::Identity; 4], ..view.state }, ..*view };
        let op = ImageOp { class: TexelClass::Unsigned, ..op };
        return view.widen(&emit(op, &words, sampler, operands, mask, grid));
    }
    let coordinate = |axis: usize| operands.coordinates[axis].as_float();
    let face = (op.dim == Dim::Cube).then(|| Face::new([0, 1, 2].map(coordinate)));
    let detail = || Detail::new(op, view, sampler, operands, face.as_ref());
    let point = Point { grid, ..Point::new(op, view, sampler, operands, face.as_ref(), mask) };
    let mut results = match op.kind {
        ImageOpKind::QueryLod => {
            let detail = detail();
            vec![detail.level(view, sampler.state.mipmap_filter).as_int(), detail.unclamped.as_int()]
        }
        ImageOpKind::Gather { .. } if view.layout.bytes == 0 => Vec::new(),
        ImageOpKind::Gather { component } => point.gather(component.into(), op.offsets).to_vec(),
        _ => point.sample(&detail()).to_vec(),
    };
    results.resize(op.result_count(), view.builder().int(0));
    results
}

impl<'a, 'v> Point<'a, 'v> {
    fn new(
        op: ImageOp,
        view: &'v View<'a>,
        sampler: &'v Sampler<'a>,
        operands: &Operands<'v, Int<'a>>,
        face: Option<&Face<'a>>,
        mask: Mask<'a>,
    ) -> Self {
        let slices = view.first_level().size[2];
        let layers = if face.is_some() { access::cubes(slices) } else { slices };
        let layer = operands.coordinates.get(op.dim.axes());
        let layer =
            layer.map(|layer| layer.as_float().clamp(0.0, (layers - 1).max(0).to_float()).round_to_int());
        let (coordinates, slice) = match face {
            Some(face) => {
                let slice = layer.map_or(face.index(), |cube| cube * 6 + face.index());
                (Vector::from_slice(&face.coordinates()), Some(slice))
            }
            None => {
                (operands.coordinates[..view.axes()].iter().map(|value| value.as_float()).collect(), layer)
            }
        };
        Point {
            view,
            sampler,
            coordinates,
            offsets: operands.offsets,
            slice,
            face: face.filter(|_| sampler.state.seamless).map(Face::index),
            reference: operands.reference.map(Int::as_float),
            mask,
            grid: None,
        }
    }

    fn kernel(&self) -> Kernel<'a, 'v> {
        let compare = self.reference.map(|reference| (self.sampler.state.compare, reference));
        Kernel { view: self.view, reduction: self.sampler.state.reduction, compare }
    }

    fn mode(&self, axis: usize) -> AddressMode {
        if self.face.is_some() { AddressMode::ClampToEdge } else { self.sampler.state.address[axis] }
    }

    /// The same place, with coordinates in the first period of the modes that repeat.
    pub fn reduced(&self) -> Self {
        let reduce = |(axis, &coordinate)| wrap::reduce(coordinate, self.mode(axis));
        Point { coordinates: self.coordinates.iter().enumerate().map(reduce).collect(), ..self.clone() }
    }

    /// The point must be reduced.
    fn footprint(&self, level: Level<'a>) -> Footprint<'a, 'v> {
        let axis = |(axis, &coordinate): (usize, &Float<'a>)| {
            let offset = self.offsets.get(axis).copied().filter(|_| self.face.is_none());
            Axis::new(coordinate, self.sampler.state.unnormalized, self.mode(axis), level.size[axis], offset)
        };
        Footprint {
            view: self.view,
            sampler: self.sampler,
            level,
            axes: self.coordinates.iter().enumerate().map(axis).collect(),
            slice: self.slice,
            seamless_face: self.face,
            mask: self.mask,
            approach: None,
        }
    }

    /// "Texel Gathering".
    fn gather(&self, component: usize, offsets: Offsets) -> [Int<'a>; 4] {
        let (point, level) = (self.reduced(), self.view.first_level());
        let texels = if offsets == Offsets::Four {
            [0, 2, 4, 6].map(|start| {
                let point = Point { offsets: &self.offsets[start..start + 2], ..point.clone() };
                point.footprint(level).texel(|axis| axis.wrap(axis.first()))
            })
        } else {
            let rows = point.footprint(level).rows();
            let ([top_left, top_right], [bottom_left, bottom_right]) =
                (rows[0].texels(), rows[rows.len() - 1].texels());
            [bottom_left, bottom_right, top_right, top_left]
        };
        let visible = self.view.min_lod().map_or(self.view.builder().mask(true), |min_lod| min_lod.lt(1.0));
        texels.map(|words| {
            let color = self.kernel().texel(&words).map(Float::as_int);
            self.view.swizzle(color)[component & 3] & visible.as_int()
        })
    }

    fn sample(&self, detail: &Detail<'a>) -> [Int<'a>; 4] {
        let state = self.sampler.state;
        let color = if self.view.layout.numeric.is_integer() {
            self.filtered(detail, Filter::Nearest, Filter::Nearest)
        } else if state.mag_filter == state.min_filter {
            self.filtered(detail, state.min_filter, state.mipmap_filter)
        } else {
            let minified = detail.is_minified();
            let [mag, min] =
                [(!minified, state.mag_filter), (minified, state.min_filter)].map(|(lanes, filter)| {
                    let (b, mask) = (self.view.builder(), self.mask & lanes);
                    let color = b.var([b.float(0.0).broadcast(mask.width()); 4]);
                    b.if_(mask.any(), || {
                        color.set(Point { mask, ..self.clone() }.filtered(
                            detail,
                            filter,
                            state.mipmap_filter,
                        ))
                    });
                    color.get()
                });
            std::array::from_fn(|channel| minified.select(min[channel], mag[channel]))
        };
        let color = self.view.swizzle(color.map(Float::as_int));
        self.view
            .state
            .ycbcr
            .filter(|_| !self.view.residency)
            .map_or(color, |conversion| ycbcr::to_rgb(conversion, &self.view.layout, color))
    }

    fn filtered(&self, detail: &Detail<'a>, filter: Filter, mipmap_filter: Filter) -> Color<'a> {
        let view = self.view;
        if ycbcr::has_planes(&view.layout) {
            return ycbcr::sample_planes(view, &self.coordinates, filter, |view, coordinates, filter| {
                Point { view, coordinates, ..self.clone() }.reduced().in_level(view.first_level(), filter)
            });
        }
        let one_level = !view.state.mipmapped || (self.sampler.state.first_level_only && !view.state.min_lod);
        let blends_levels = !one_level && mipmap_filter == Filter::Linear;
        let probes = detail.probes.as_ref();
        let point = if probes.is_some() { self.clone() } else { self.reduced() };
        let finest = view.builder().mask(false);
        let probe = |level, coarser| match probes {
            Some(probes) => point.anisotropic(level, filter, probes, coarser),
            None => point.in_level(level, filter),
        };
        let color = if blends_levels && probes.is_none() && self.has_room_for_two_levels() {
            point.in_two_levels(detail, filter)
        } else if blends_levels {
            point.between_levels(detail, &probe)
        } else if one_level {
            probe(view.first_level(), finest)
        } else {
            probe(view.level(detail.level(view, Filter::Nearest).to_int()), finest)
        };
        if filter == Filter::Linear { self.kernel().normalise(color) } else { color }
    }

    /// The point must be reduced. A linear filter's result still has to be normalised.
    pub fn in_level(&self, level: Level<'a>, filter: Filter) -> Color<'a> {
        match filter {
            Filter::Nearest => self.kernel().texel(&self.footprint(level).texel(Axis::nearest)),
            Filter::Linear => self.linear(&self.linear_footprint(level), self.grid),
        }
    }

    fn linear_footprint(&self, level: Level<'a>) -> Footprint<'a, 'v> {
        let mut footprint = self.footprint(level);
        for axis in &mut footprint.axes {
            *axis = if self.face.is_some() { axis.weighted() } else { axis.folded() };
        }
        footprint
    }

    fn linear(&self, footprint: &Footprint<'a, 'v>, grid: Option<Grid>) -> Color<'a> {
        if float_filter::applies(footprint, &self.kernel()) {
            return float_filter::linear(footprint, grid);
        }
        let positions: Vec<_> = footprint.axes.iter().map(Axis::position).collect();
        self.kernel().linear(&footprint.rows(), &positions)
    }

    /// One subgroup mostly waits for its own results, and a second level fills the gaps. A cube's
    /// edges leave none.
    fn has_room_for_two_levels(&self) -> bool {
        self.mask.width() == 1 && self.face.is_none() && self.grid == Some(Grid::Quads)
    }

    /// Samples both levels at once, as if they were two subgroups.
    fn in_two_levels(&self, detail: &Detail<'a>, filter: Filter) -> Color<'a> {
        let (finer, weight) = detail.blend(self.view);
        let level = self.view.level(Int::from_parts(&[finer, finer - weight.gt(0).as_int()]));
        let both = Point { mask: self.mask.broadcast(2), ..self.clone() }.in_level(level, filter);
        let [fine, coarse] = [0, 1].map(|part| both.map(|channel| channel.part(part)));
        self.kernel().mix(fine, coarse, weight)
    }

    /// One copy of the code serves both levels. It starts with the coarser one, which is also the finer
    /// one for lanes that do not blend, and stops there if none does. `probe` is told which lanes
    /// are on their coarser level.
    fn between_levels(
        &self,
        detail: &Detail<'a>,
        probe: &dyn Fn(Level<'a>, Mask<'a>) -> Color<'a>,
    ) -> Color<'a> {
        let (b, width) = (self.view.builder(), self.mask.width());
        let (finer, weight) = detail.blend(self.view);
        let blends = weight.gt(0);
        let (remaining, coarser) = (b.var((self.mask & blends).any()), b.var(blends.broadcast(width)));
        let [coarse, fine] = [(); 2].map(|()| b.var([b.float(0.0).broadcast(width); 4]));
        b.loop_(|levels| {
            fine.set(probe(self.view.level(finer - coarser.get().as_int()), coarser.get()));
            b.break_if(levels, remaining.get().eq(0));
            coarse.set(fine.get());
            remaining.set(b.i32(0));
            coarser.set(b.mask(false).broadcast(width));
        });
        self.kernel().mix(fine.get(), coarse.get(), weight)
    }

    /// "Texel Anisotropic Filtering": equal probes along the longer axis of the pixel's footprint.
    /// The coarser of two levels has half as many texels along it, and gets half as many probes.
    fn anisotropic(
        &self,
        level: Level<'a>,
        filter: Filter,
        probes: &Probes<'a>,
        coarser: Mask<'a>,
    ) -> Color<'a> {
        let count: Float = coarser.select((probes.count * 0.5).ceil(), probes.count);
        let step: Vector = probes.span.iter().map(|&span| span * (1.0 / count)).collect();
        let (b, width) = (self.view.builder(), self.mask.width());
        let reduction = self.sampler.state.reduction;
        let identity = match reduction {
            Reduction::WeightedAverage => 0.0,
            Reduction::Min => f32::INFINITY,
            Reduction::Max => f32::NEG_INFINITY,
        };
        let total = b.var([b.float(identity).broadcast(width); 4]);
        let end = count.mul_add(0.5, -0.5);
        let probe = |here: Float<'a>| {
            let along = |(axis, &centre): (usize, &Float<'a>)| {
                let coordinate = here.mul_add(step[axis], centre);
                if self.face.is_some() { coordinate.clamp(0.0, 1.0) } else { coordinate }
            };
            let coordinates = self.coordinates.iter().enumerate().map(along).collect();
            Point { coordinates, mask: self.mask & here.le(end), ..self.clone() }.reduced()
        };
        let footprint = |here| probe(here).linear_footprint(level);
        let position = b.var((-end).broadcast(width));
        let looks_ahead = filter == Filter::Linear && self.view.has_rows();
        let approach = looks_ahead.then(|| b.var(footprint(-end).approach()));
        b.loop_(|repeat| {
            let (here, sum) = (position.get(), total.get());
            let (counts, is_last) = (here.le(end), (self.mask & here.lt(end)).none());
            let color = match &approach {
                Some(approach) => {
                    let mut current = footprint(here);
                    current.resume(approach.get());
                    // The next probe's addresses are worked out while this one's texels arrive.
                    approach.set(footprint(here + 1.0).approach());
                    self.linear(&current, None)
                }
                None => probe(here).in_level(level, filter),
            };
            total.set(std::array::from_fn(|channel| match reduction {
                Reduction::WeightedAverage => sum[channel] + (color[channel] & counts.as_float()),
                Reduction::Min => counts.select(color[channel].min(sum[channel]), sum[channel]),
                Reduction::Max => counts.select(color[channel].max(sum[channel]), sum[channel]),
            }));
            position.set(here + 1.0);
            b.break_if(repeat, is_last);
        });
        total.get().map(|sum| if reduction == Reduction::WeightedAverage { sum / count } else { sum })
    }
}

/// What a linear filter gives exactly between the texels of each 2×2 block, for the eight blocks
/// that start at `top_left`.
pub(crate) fn halve<'a>(format: Format, top_left: Ptr<'a>, row_pitch: Scalar<'a>) -> [Int<'a>; 4] {
    let op = ImageOp::new(ImageOpKind::Fetch, Dim::D2, TexelClass::Float);
    let view = View::new(top_left, ImageState::plain(format), op);
    let kernel = Kernel { view: &view, reduction: Reduction::WeightedAverage, compare: None };
    // The processor does not look past the end of a row.
    [2, 3].into_iter().for_each(|row| (top_left + row_pitch * row).prefetch());
    let rows: Rows =
        [top_left, top_left + row_pitch].into_iter().map(|row| Pair::load(row, view.texel_bytes())).collect();
    let color = kernel.normalise(kernel.linear(&rows, &[view.builder().int(WHOLE / 2); 2]));
    color.map(Float::as_int)
}
