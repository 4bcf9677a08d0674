//! The code of one stage for one state and set of bound formats.

use std::marker::PhantomData;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use runtime::{Error, Kernel};

use crate::api::Rate;

/// A variant has up to this many kernels, which give the same results at different speeds.
const FORMS: usize = 3;

/// The state that a stage's code depends on.
pub trait Key {
    /// The type of its kernels.
    type Signature;
}

/// The key of a stage that no state affects.
pub type Stateless<S> = PhantomData<S>;

impl<S> Key for Stateless<S> {
    type Signature = S;
}

pub type Variant<K> = shader::Variant<K, Forms<<K as Key>::Signature>>;
pub type Variants<K> = shader::Variants<K, Forms<<K as Key>::Signature>>;

type Slot<S> = OnceLock<Result<Kernel<S>, Error>>;

pub struct Forms<S> {
    kernels: [Slot<S>; FORMS],
    /// Fragment code has one more for each coarse rate. Few variants ever need room for those.
    coarse: OnceLock<Box<[Slot<S>; Rate::COARSE.len()]>>,
    /// For each form that has no code yet, the work that it would have saved so far.
    pub missed_savings: [AtomicU64; FORMS],
    was_bound: AtomicBool,
}

impl<S> Default for Forms<S> {
    fn default() -> Self {
        Self {
            kernels: Default::default(),
            coarse: OnceLock::new(),
            missed_savings: Default::default(),
            was_bound: false.into(),
        }
    }
}

impl<S> Forms<S> {
    /// Says yes once.
    #[inline]
    pub fn is_new(&self) -> bool {
        !self.was_bound.load(Ordering::Relaxed) && !self.was_bound.swap(true, Ordering::Relaxed)
    }

    #[inline]
    pub fn kernel(
        &self,
        form: usize,
        compile: impl FnOnce() -> Result<Kernel<S>, Error>,
    ) -> &Result<Kernel<S>, Error> {
        self.kernels[form].get_or_init(compile)
    }

    /// For the rate at `index` among [`Rate::COARSE`].
    pub fn coarse_kernel(
        &self,
        index: usize,
        compile: impl FnOnce() -> Result<Kernel<S>, Error>,
    ) -> &Result<Kernel<S>, Error> {
        self.coarse.get_or_init(Box::default)[index].get_or_init(compile)
    }

    #[inline]
    pub fn is_compiled(&self, form: usize) -> bool {
        self.kernels[form].get().is_some()
    }
}
