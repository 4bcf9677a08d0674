//! Mutable variables of the embedded language.

use std::marker::PhantomData;

use super::wide::Parts;
use super::{Builder, Kind, Ptr, Scalar, Wide};
use crate::ir::Value;

/// What a [`Var`] can hold: a scalar, an address, a wide value, or an array or pair of those.
pub trait Variable<'a>: Copy {
    /// Replaces each IR value, in a fixed order. Wide values first take the width of those in `shape`.
    #[doc(hidden)]
    fn map_values(self, shape: Self, replace: &mut dyn FnMut(Value) -> Value) -> Self;
}

impl Variable<'_> for () {
    fn map_values(self, (): Self, _: &mut dyn FnMut(Value) -> Value) {}
}

impl<'a> Variable<'a> for Scalar<'a> {
    fn map_values(self, _: Self, replace: &mut dyn FnMut(Value) -> Value) -> Self {
        Scalar { value: replace(self.value), ..self }
    }
}

/// The variable keeps the `readonly` or `unchanging` promise of its first value.
impl<'a> Variable<'a> for Ptr<'a> {
    fn map_values(self, _: Self, replace: &mut dyn FnMut(Value) -> Value) -> Self {
        let address = self.address();
        self.moved_to(address.map_values(address, replace))
    }
}

impl<'a, K: Kind> Variable<'a> for Wide<'a, K> {
    fn map_values(self, shape: Self, replace: &mut dyn FnMut(Value) -> Value) -> Self {
        assert!(self.width() == 1 || self.width() == shape.width(), "a variable keeps its first width");
        Wide::new(self.builder, Parts::from_fn(shape.width(), &mut |part| replace(self.parts.values[part])))
    }
}

impl<'a, T: Variable<'a>, const N: usize> Variable<'a> for [T; N] {
    fn map_values(self, shape: Self, replace: &mut dyn FnMut(Value) -> Value) -> Self {
        std::array::from_fn(|index| self[index].map_values(shape[index], replace))
    }
}

impl<'a, A: Variable<'a>, B: Variable<'a>> Variable<'a> for (A, B) {
    fn map_values(self, shape: Self, replace: &mut dyn FnMut(Value) -> Value) -> Self {
        (self.0.map_values(shape.0, replace), self.1.map_values(shape.1, replace))
    }
}

/// A mutable variable. It has the types and widths of its first value, and is zero where that never ran.
#[derive(Clone, Copy)]
pub struct Var<'a, T> {
    builder: &'a Builder,
    first_cell: u32,
    shape: T,
    invariant: PhantomData<fn(T)>,
}

impl Builder {
    pub fn var<'a, T: Variable<'a>>(&'a self, initial: T) -> Var<'a, T> {
        let first_cell = self.draft.borrow().variables.count();
        let shape = initial.map_values(initial, &mut |value| {
            self.draft.borrow_mut().declare(value);
            value
        });
        Var { builder: self, first_cell, shape, invariant: PhantomData }
    }
}

impl<'a, T: Variable<'a>> Var<'a, T> {
    pub fn get(self) -> T {
        let mut cell = self.first_cell;
        self.shape.map_values(self.shape, &mut |_| {
            cell += 1;
            self.builder.draft.borrow_mut().read(cell - 1)
        })
    }

    /// A wide value of one part broadcasts.
    pub fn set(self, value: T) {
        let mut cell = self.first_cell;
        value.map_values(self.shape, &mut |value| {
            self.builder.draft.borrow_mut().write(cell, value);
            cell += 1;
            value
        });
    }

    pub fn update(self, change: impl FnOnce(T) -> T) {
        self.set(change(self.get()));
    }
}
