//! Cooperative matrices. Their shaders run one subgroup at a time, or two that share a vector and take turns here.
//!
//! A product follows Goto and van de Geijn's "Anatomy of High-Performance Matrix Multiplication": its factors are
//! packed into *panels* on the stack, and a micro-kernel keeps a block of sums in registers while it runs through them.
//! A factor that comes straight from a load is packed there and then, once for all its products, and its words are dead
//! code unless something else reads them.

mod deal;
mod kernel;
mod lines;
mod panel;
mod plan;

use jit::{Int, LANES, Ptr, Scalar};
use rustc_hash::FxHashMap;

use super::Vectoriser;
use super::address::Bounds;
use super::lanes::join_words;
use super::uniformity::Shape;
use crate::ir::{Function, Inst, MATRIX_SIDES, MatrixAccess, MatrixOp, Product, Space, Value};
use deal::Deal;
use lines::{Lines, Place};
use panel::{Panel, Role};
use plan::Plan;

/// The largest matrix, with a word for each element.
const SLOT_BYTES: usize = 4 * MATRIX_SIDES[MATRIX_SIDES.len() - 1].pow(2) as usize;

pub(super) struct Matrices<'a> {
    plan: Plan,
    /// The panels that loads have packed, by their first results and their subgroups.
    packed: FxHashMap<(Value, usize), Panel<'a>>,
    /// Stack memory that nothing needs any more. Taking it again keeps a long shader's panels in the cache.
    free_slots: Vec<Ptr<'a>>,
}

impl Matrices<'_> {
    pub fn new(function: &Function) -> Self {
        Matrices { plan: Plan::of(function), packed: FxHashMap::default(), free_slots: Vec::new() }
    }
}

impl<'a> Vectoriser<'a, '_> {
    pub(super) fn matrix(&mut self, op: MatrixOp, inst: &Inst) {
        let deal = match op {
            MatrixOp::Load(access) | MatrixOp::Store(access) => Deal::new(access.lanes, access.rows),
            MatrixOp::MulAdd(product) => Deal::new(product.lanes, product.rows),
        };
        assert_eq!(self.width, deal.width(), "matrices have the least width that holds a subgroup");
        let subgroups = 0..deal.subgroups();
        let matrices: Vec<_> = match op {
            MatrixOp::Load(access) => {
                subgroups.map(|subgroup| self.load_matrix(access, inst, subgroup)).collect()
            }
            MatrixOp::Store(access) => {
                return subgroups.for_each(|subgroup| self.store_matrix(access, inst, subgroup));
            }
            MatrixOp::MulAdd(product) => self.multiply(product, inst),
        };
        for (index, result) in inst.results.iter().enumerate() {
            self.define_vector(result, deal.word(&matrices, index));
        }
    }

    fn take_slot(&mut self) -> Ptr<'a> {
        self.matrices.free_slots.pop().unwrap_or_else(|| self.b.stack_slot(SLOT_BYTES))
    }

    fn vectors(&self, access: MatrixAccess, words: &[Value], subgroup: usize) -> Vec<Int<'a>> {
        let deal = Deal::new(access.lanes, access.rows);
        (0..access.vectors())
            .map(|index| deal.vector(|word| self.vector(words[word]), subgroup, index))
            .collect()
    }

    /// The active lanes of one of two subgroups, or nothing if there is just one.
    fn active_half(&self, access: MatrixAccess, subgroup: usize) -> Option<Scalar<'a>> {
        (usize::from(access.lanes) < LANES).then(|| self.mask.bits() & (0xf << (4 * subgroup)))
    }

    /// A subgroup with no active lane takes its neighbour's operands, since its own may lead anywhere.
    fn first_active(&self, value: Value, half: Option<Scalar<'a>>) -> Scalar<'a> {
        if self.shape(value) == Shape::Uniform {
            return self.scalar(value);
        }
        let lane =
            half.map_or(self.mask.first(), |half| half.select(half, self.mask.bits()).trailing_zeros());
        match self.width {
            1 => self.vector(value).permute(lane.splat()).extract(0),
            _ => self.staged(value, 0).lane(lane),
        }
    }

    fn matrix_place(&self, access: MatrixAccess, operands: &[Value], subgroup: usize) -> Place<'a> {
        let word = |index: usize| self.first_active(operands[index], self.active_half(access, subgroup));
        let (base, size) = match (self.region(access.space, &operands[..operands.len() - 1]), access.space) {
            (Some(region), _) => match region.bounds {
                Bounds::Checked(size) => (region.base, Some(size)),
                Bounds::Clamped(size) => (region.base, Some(self.b.u32(size))),
                Bounds::Unchecked => (region.base, None),
            },
            (None, Space::Workgroup) => {
                let (base, size) = self.workgroup().variable(word(0), word(1));
                (base, Some(size))
            }
            (None, space) => (join_words(word(0), word(1)).as_ptr(), space.has_descriptor().then(|| word(2))),
        };
        Place { access, base, size, offset: word(operands.len() - 2), stride: word(operands.len() - 1) }
    }

    fn load_matrix(&mut self, access: MatrixAccess, inst: &Inst, subgroup: usize) -> Vec<Int<'a>> {
        let (first, spare) = (inst.results.get(0), self.take_slot());
        let lines = self.matrix_place(access, &inst.args, subgroup).read(spare);
        if let Some(role) = self.matrices.plan.role(first) {
            let panel = Panel::pack(lines, role, self.take_slot());
            self.matrices.packed.insert((first, subgroup), panel);
        }
        self.matrices.free_slots.push(spare);
        lines.load()
    }

    fn store_matrix(&mut self, access: MatrixAccess, inst: &Inst, subgroup: usize) {
        let ((address, words), spare) = (inst.args.split_at(access.place_words()), self.take_slot());
        let store = || {
            let place = self.matrix_place(access, address, subgroup);
            place.write(spare, |lines| lines.store(&self.vectors(access, words, subgroup)));
        };
        match self.active_half(access, subgroup) {
            Some(half) => self.b.if_(half, store),
            None => store(),
        }
        self.matrices.free_slots.push(spare);
    }

    /// The vectors of each subgroup's result.
    fn multiply(&mut self, product: Product, inst: &Inst) -> Vec<Vec<Int<'a>>> {
        let factors = plan::factors(product, &inst.args)
            .map(|(role, words)| (role, words, self.matrices.plan.count_use(self.function, role, words)));
        let deal = Deal::new(product.lanes, product.rows);
        let addend = &inst.args[inst.args.len() - inst.results.len()..];
        let multiply = |subgroup| {
            let mut spent = Vec::new();
            let [left, right] = factors.map(|(role, words, is_last_use)| {
                let panel = match is_last_use {
                    Some(_) => self.matrices.packed[&(words[0], subgroup)],
                    None => self.pack_words(role, product.lanes, words, subgroup),
                };
                spent.extend(is_last_use.unwrap_or(true).then_some(panel.start));
                panel
            });
            let addend = |index| deal.vector(|word| self.vector(addend[word]), subgroup, index);
            let sums = kernel::multiply_add(product, left, right, &addend);
            self.matrices.free_slots.extend(spent);
            sums
        };
        (0..deal.subgroups()).map(multiply).collect()
    }

    fn pack_words(&mut self, role: Role, lanes: u8, words: &[Value], subgroup: usize) -> Panel<'a> {
        let Role { factor, rows, columns, .. } = role;
        let access = MatrixAccess {
            space: Space::Storage,
            bytes: factor.bytes(),
            rows,
            columns,
            row_major: false,
            lanes,
        };
        let spare = self.take_slot();
        let lines = Lines::dense(access, spare);
        lines.store(&self.vectors(access, words, subgroup));
        let panel = Panel::pack(lines, role, self.take_slot());
        self.matrices.free_slots.push(spare);
        panel
    }
}
