//! Mutable variables, which become SSA values as they are read.
//!
//! This is the algorithm of Braun et al., "Simple and Efficient Construction of Static Single Assignment Form",
//! without recursion. Writing a variable gives it a parameter in each open loop, so a finished loop without
//! one is known to leave it alone and look-ups never go round a cycle.
//!
//! A look-up leaps over the blocks since the last write, and leaves nothing in them. Otherwise its cost would be
//! the number of variables times the number of blocks.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Draft;
use crate::ir::{BlockId, Type, Value};

/// One IR value of a variable.
struct Cell {
    ty: Type,
    declared: BlockId,
    /// The blocks that write it, and the headers that have a parameter for it, in order.
    definitions: SmallVec<[BlockId; 4]>,
}

impl Cell {
    fn define_in(&mut self, block: BlockId) {
        if let Err(place) = self.definitions.binary_search(&block) {
            self.definitions.insert(place, block);
        }
    }

    fn last_definition_before(&self, block: BlockId) -> BlockId {
        let earlier = &self.definitions[..self.definitions.partition_point(|&defined| defined < block)];
        earlier.last().copied().unwrap_or(self.declared)
    }
}

/// A loop whose end has not been reached.
pub struct OpenLoop {
    pub header: BlockId,
    /// The cell behind each parameter of the header.
    pub cells: Vec<u32>,
}

#[derive(Default)]
pub struct Variables {
    cells: Vec<Cell>,
    /// The value of a cell at the end of a block, or so far in the current one.
    known: FxHashMap<(u32, BlockId), Value>,
    pub open_loops: Vec<OpenLoop>,
    /// The blocks that a look-up still has to answer for.
    pending: Vec<BlockId>,
}

impl Variables {
    pub fn count(&self) -> u32 {
        self.cells.len() as u32
    }
}

impl Draft {
    pub fn declare(&mut self, initial: Value) {
        let (ty, declared) = (self.function[initial].ty, self.last_block());
        self.variables.cells.push(Cell { ty, declared, definitions: SmallVec::new() });
        self.write(self.variables.count() - 1, initial);
    }

    pub fn write(&mut self, cell: u32, value: Value) {
        let Some(block) = self.current else { return };
        let state = &mut self.variables.cells[cell as usize];
        assert!(state.ty == self.function[value].ty, "a variable keeps its first type");
        state.define_in(block);
        let declared = state.declared;
        if let Some(header) = self.variables.open_loops.last().map(|open| open.header)
            && header > declared
        {
            self.read_at(cell, header);
        }
        self.variables.known.insert((cell, block), value);
    }

    pub fn read(&mut self, cell: u32) -> Value {
        match self.current {
            Some(block) => self.read_at(cell, block),
            None => self.zero(self.variables.cells[cell as usize].ty),
        }
    }

    pub fn read_at(&mut self, cell: u32, block: BlockId) -> Value {
        if let Some(&value) = self.variables.known.get(&(cell, block)) {
            return value;
        }
        self.variables.pending.push(block);
        while let Some(&top) = self.variables.pending.last() {
            crate::count_step();
            if self.variables.known.contains_key(&(cell, top)) {
                self.variables.pending.pop();
            } else if let Some(value) = self.value_on_entry(cell, top) {
                self.variables.known.insert((cell, top), value);
                self.variables.pending.pop();
            }
        }
        self.variables.known[&(cell, block)]
    }

    /// Gives the cell's value at the start of `block`, or else adds the blocks it depends on to `pending`.
    fn value_on_entry(&mut self, cell: u32, block: BlockId) -> Option<Value> {
        let Variables { cells, open_loops, .. } = &mut self.variables;
        let state = &mut cells[cell as usize];
        let ty = state.ty;
        if block <= state.declared {
            return Some(self.zero(ty));
        }
        let mut floor = state.last_definition_before(block);
        let around = open_loops.partition_point(|open| open.header <= block);
        if let Some(open) = open_loops[..around].last_mut() {
            if open.header == block {
                open.cells.push(cell);
                state.define_in(block);
                return Some(self.add_param(block, ty));
            }
            // The rest of that loop may yet write the cell.
            floor = floor.max(open.header);
        }
        let (dominator, predecessors) =
            (self.tree.earliest_from(block, floor), &self.predecessors[block.index()]);
        let sources = if dominator < block {
            std::slice::from_ref(&dominator)
        } else {
            &predecessors[..predecessors.partition_point(|&predecessor| predecessor < block)]
        };
        let mut values = SmallVec::<[Value; 4]>::new();
        for &source in sources {
            match self.variables.known.get(&(cell, source)) {
                Some(&value) => values.push(value),
                None => self.variables.pending.push(source),
            }
        }
        if values.len() < sources.len() {
            return None;
        }
        if values.iter().all(|&value| value == values[0]) {
            return Some(values[0]);
        }
        for (source, value) in sources.iter().zip(values) {
            self.function.blocks[source.index()].end.push_argument(value);
        }
        Some(self.add_param(block, ty))
    }
}
