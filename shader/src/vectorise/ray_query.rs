//! Ray queries. Each invocation's lie in memory of their own, which is never cleared. They work in helpers too.

use std::mem::offset_of;

use jit::{Int, LANES, Long, Ptr};
use rays::{Query, QueryLanes};

use super::Vectoriser;
use super::lanes::split_words;
use crate::ir::{Inst, QUERY_WORDS, QueryOp, Value};
use crate::{Declarations, Resources};

/// What the queries of `width` subgroups take.
pub(super) fn bytes(declared: &Declarations, width: usize) -> usize {
    declared.ray_queries as usize * width * LANES * size_of::<Query>()
}

impl<'a> Vectoriser<'a, '_> {
    pub(super) fn place_queries_on_stack(&mut self) {
        const SLACK: usize = align_of::<Query>() - 1;
        if let bytes @ 1.. = bytes(self.stage.declarations(), self.width) {
            self.queries = ((self.b.stack_slot(bytes + SLACK).address() + SLACK) & !SLACK).as_ptr();
        }
    }

    pub(super) fn ray_query(&mut self, op: QueryOp, inst: &Inst) {
        let operand = |index: usize| self.vector(inst.args[QUERY_WORDS + index]);
        let mut results = Vec::new();
        match op {
            QueryOp::Start => self.query(&inst.args).start(std::array::from_fn(operand)),
            QueryOp::Proceed => {
                let host = (self.resources + offset_of!(Resources, host)).load_i64();
                results.push(self.query(&inst.args).proceed(host).as_int());
            }
            QueryOp::Confirm => self.query(&inst.args).commit(None),
            QueryOp::Generate => self.query(&inst.args).commit(Some(operand(0).as_float())),
            QueryOp::Terminate => self.query(&inst.args).terminate(),
            QueryOp::Read { offset, count } => match (self.query(&inst.args), usize::from(offset)) {
                (query, offset) if count == 1 => results.extend(query.read::<1>(offset)),
                (query, offset) if count == 2 => results.extend(query.read::<2>(offset)),
                (query, offset) => results.extend(query.read::<4>(offset)),
            },
            QueryOp::Follow { offset, count } => {
                let addresses = self.addresses_or_zeros([inst.args[0], inst.args[1]]);
                let address = |lane: usize| (addresses + 8 * lane).load_ptr() + usize::from(offset);
                match count {
                    1 => results.extend(Int::load_lanes::<1>(self.width, &address)),
                    2 => results.extend(Int::load_lanes::<2>(self.width, &address)),
                    _ => results.extend(Int::load_lanes::<4>(self.width, &address)),
                }
            }
        }
        inst.results.iter().zip(results).for_each(|(result, vector)| self.define_vector(result, vector));
    }

    fn query(&self, args: &[Value]) -> QueryLanes<'a> {
        let number = self.vector(args[0]).umin(self.stage.declarations().ray_queries.saturating_sub(1));
        let index = number * (self.width * LANES) as u32 + self.b.lane_indices(self.width);
        let mask = (self.mask & self.boolean(args[1])).broadcast(self.width);
        QueryLanes { base: self.queries, offsets: index * size_of::<Query>() as u32, mask }
    }

    /// Stages an address for each lane, with that of zeros in place of null and in inactive lanes.
    fn addresses_or_zeros(&self, words: [Value; 2]) -> Ptr<'a> {
        let words = words.map(|word| self.vector(word));
        let exists = self.mask & (words[0] | words[1]).ne(0);
        let zeros = split_words(self.b.data(&[0; size_of::<rays::layout::Triangles>()]).address());
        let words = [0, 1].map(|half| exists.select(words[half], zeros[half].splat()));
        for part in 0..self.width {
            let longs = Int::join_longs(words.map(|word| word.part(part)));
            (self.row(0) + 8 * LANES * part).store(Long::from_parts(&longs));
        }
        self.row(0)
    }
}
