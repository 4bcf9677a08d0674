//! Cooperative matrices. Their shaders run one subgroup at a time, so each word of a matrix is one vector.
//!
//! A product follows Goto and van de Geijn's "Anatomy of High-Performance Matrix Multiplication": its factors are
//! packed into *panels* on the stack, and a micro-kernel keeps a block of sums in registers while it runs through them.
//! A factor that comes straight from a load is packed there and then, once for all its products, and its words are dead
//! code unless something else reads them.

mod kernel;
mod lines;
mod panel;
mod plan;

use jit::{Int, Ptr, Scalar};
use rustc_hash::FxHashMap;

use super::Vectoriser;
use super::address::Bounds;
use super::lanes::join_words;
use super::uniformity::Shape;
use crate::ir::{Function, Inst, MATRIX_SIDES, MatrixAccess, MatrixOp, Product, Space, Value};
use lines::{Lines, Place};
use panel::{Panel, Role};
use plan::Plan;

/// The largest matrix, with a word for each element.
const SLOT_BYTES: usize = 4 * MATRIX_SIDES[MATRIX_SIDES.len() - 1].pow(2) as usize;

pub(super) struct Matrices<'a> {
    plan: Plan,
    /// The panels that loads have packed, by their first results.
    packed: FxHashMap<Value, Panel<'a>>,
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
        assert_eq!(self.width, 1, "matrices have one subgroup at a time");
        match op {
            MatrixOp::Load(access) => self.load_matrix(access, inst),
            MatrixOp::Store(access) => {
                let (address, words) = inst.args.split_at(access.place_words());
                let (place, spare) = (self.matrix_place(access, address), self.take_slot());
                place.write(spare, |lines| lines.store(&self.vectors(words)));
                self.matrices.free_slots.push(spare);
            }
            MatrixOp::MulAdd(product) => self.multiply(product, inst),
        }
    }

    fn take_slot(&mut self) -> Ptr<'a> {
        self.matrices.free_slots.pop().unwrap_or_else(|| self.b.stack_slot(SLOT_BYTES))
    }

    fn vectors(&self, words: &[Value]) -> Vec<Int<'a>> {
        words.iter().map(|&word| self.vector(word)).collect()
    }

    fn first_active(&self, value: Value) -> Scalar<'a> {
        if self.shape(value) == Shape::Uniform {
            return self.scalar(value);
        }
        self.vector(value).permute(self.mask.bits().trailing_zeros().splat()).extract(0)
    }

    fn matrix_place(&self, access: MatrixAccess, operands: &[Value]) -> Place<'a> {
        let word = |index: usize| self.first_active(operands[index]);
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

    fn load_matrix(&mut self, access: MatrixAccess, inst: &Inst) {
        let (first, spare) = (inst.results.get(0), self.take_slot());
        let lines = self.matrix_place(access, &inst.args).read(spare);
        if let Some(role) = self.matrices.plan.role(first) {
            let panel = Panel::pack(lines, role, self.take_slot());
            self.matrices.packed.insert(first, panel);
        }
        inst.results.iter().zip(lines.load()).for_each(|(result, word)| self.define_vector(result, word));
        self.matrices.free_slots.push(spare);
    }

    fn multiply(&mut self, product: Product, inst: &Inst) {
        let mut spent = Vec::new();
        let [left, right] = plan::factors(product, &inst.args).map(|(role, words)| {
            let (panel, is_last_use) = match self.matrices.plan.count_use(self.function, role, words) {
                Some(is_last_use) => (self.matrices.packed[&words[0]], is_last_use),
                None => (self.pack_words(role, words), true),
            };
            spent.extend(is_last_use.then_some(panel.start));
            panel
        });
        let addend = &inst.args[inst.args.len() - inst.results.len()..];
        let sums = kernel::multiply_add(product, left, right, &|word| self.vector(addend[word]));
        inst.results.iter().zip(sums).for_each(|(result, sum)| self.define_vector(result, sum));
        self.matrices.free_slots.extend(spent);
    }

    fn pack_words(&mut self, role: Role, words: &[Value]) -> Panel<'a> {
        let Role { factor, rows, columns, .. } = role;
        let access =
            MatrixAccess { space: Space::Storage, bytes: factor.bytes(), rows, columns, row_major: false };
        let spare = self.take_slot();
        let lines = Lines::dense(access, spare);
        lines.store(&self.vectors(words));
        let panel = Panel::pack(lines, role, self.take_slot());
        self.matrices.free_slots.push(spare);
        panel
    }
}
