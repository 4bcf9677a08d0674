//! What vertex code knows of the fragment stage: nothing, unless the two are linked. The stages between
//! them never know their neighbours.

use runtime::CacheScope;
use shader::{Slots, Stage, slot};

use crate::layout::Varyings;

/// All ways give the same bits.
pub enum Linking<'a> {
    /// Vertex code writes just what the fragment stage reads, in its order.
    Optimised,
    /// The same code, for stages that meet only when they are bound. Each stage's is found by that stage alone, so
    /// it serves all its neighbours that have the same interface.
    Late,
    /// Vertex code serves any fragment stage. Each stage before rasterization keeps its code in a scope of its own.
    Unlinked(&'a dyn Fn(&Stage) -> CacheScope),
}

/// What vertex code that projects its vertices writes after their positions. Other vertex code is never linked.
pub struct VertexOutputs {
    pub slots: Vec<u32>,
    /// Those whose bits may reach the fragment stage as they are.
    pub flat: Slots,
    /// For each word of the varyings' groups, the word that it is taken from. Absent where they are the same.
    pub map: Option<Vec<Option<usize>>>,
}

impl VertexOutputs {
    pub fn linked(varyings: &Varyings, flat: Slots) -> Self {
        Self { slots: varyings.slots.clone(), flat, map: None }
    }

    /// Only the map depends on the `varyings`.
    pub fn unlinked(written: Slots, varyings: &Varyings) -> Self {
        let slots: Vec<u32> = written.iter().take_while(|&slot| slot < slot::USER_COUNT).collect();
        let source = |word: usize| slots.binary_search(varyings.slots.get(word)?).ok();
        let map = (slots != varyings.slots).then(|| (0..4 * varyings.groups()).map(source).collect());
        let mut flat = Slots::default();
        slots.iter().for_each(|&slot| flat.insert(slot));
        Self { slots, flat, map }
    }
}
