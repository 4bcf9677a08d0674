//! Counts the work that a test's thread does, so that growth is measured without a clock.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// Looks at the IR, and turns of the loops that need none.
    pub steps: usize,
    /// In bytes, whether freed again or not.
    pub allocated: usize,
    /// The most bytes that were held at once.
    pub peak: usize,
}

thread_local! {
    static STEPS: Cell<usize> = const { Cell::new(0) };
    static ALLOCATED: Cell<usize> = const { Cell::new(0) };
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: the system's allocator does the work, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get() + layout.size());
        HELD.set(HELD.get() + layout.size() as isize);
        PEAK.set(PEAK.get().max(HELD.get()));
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(memory, layout) }
    }
}

pub fn count_step() {
    STEPS.set(STEPS.get() + 1);
}

/// The cost of each pass, in the order in which they ran.
#[derive(Default)]
pub struct Meter(pub Vec<(&'static str, Cost)>);

impl Meter {
    pub fn run<R>(&mut self, pass: &'static str, work: impl FnOnce() -> R) -> R {
        let (steps, allocated, held) = (STEPS.get(), ALLOCATED.get(), HELD.get());
        let outer_peak = PEAK.replace(held);
        let result = work();
        let peak = (PEAK.replace(PEAK.get().max(outer_peak)) - held) as usize;
        self.0
            .push((pass, Cost { steps: STEPS.get() - steps, allocated: ALLOCATED.get() - allocated, peak }));
        result
    }
}

/// Compiles an input of `size`, and one eight times as large. No pass may then cost much over eight times as much.
pub fn assert_linear(shape: &str, size: usize, compile: impl Fn(usize, &mut Meter)) {
    /// Leaves room for tables that double, and for logarithms. A square gives 64.
    const MOST_GROWTH: usize = 18;
    /// What is smaller than this many steps or bytes for each unit of size is lost in the rest.
    const SLIGHT: [usize; 3] = [4, 64, 64];
    let [small, large] = [size, 8 * size].map(|size| {
        let mut meter = Meter::default();
        compile(size, &mut meter);
        meter.0
    });
    assert_eq!(small.len(), large.len());
    for ((pass, small), (_, large)) in small.into_iter().zip(large) {
        let counts = |cost: Cost| [cost.steps, cost.allocated, cost.peak];
        let mut all = counts(small).into_iter().zip(counts(large)).zip(SLIGHT);
        assert!(
            all.all(|((small, large), slight)| large <= MOST_GROWTH * small.max(slight * size)),
            "{shape}: {pass} grows from {small:?} to {large:?}"
        );
    }
}
