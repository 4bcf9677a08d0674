//! One build or update, from its input to its bytes.

use std::borrow::Cow;

use bytemuck::cast_slice_mut;
use os::memory::Headroom;
use runtime::Pool;

use super::binary::Tree;
use super::collapse::{MAX_HEIGHT, Topology};
use super::description::Description;
use super::fit::{arrange, fit};
use super::leaves::{Input, Leaf};
use super::scratch::Scratch;
use super::split::{Guide, Run, Splitter};
use super::{morton, parallel, references};
use crate::copies::copy;
use crate::error::Error;
use crate::layout::{Boxes, Child, Header, Instance, Kind, Node, Triangles, WIDTH};
use crate::memory::Memory;

/// For fewer primitives, sorting takes longer to start than the heuristic to finish.
const FEWEST_SORTED: usize = 64;

pub struct Job<'a> {
    pub description: Cow<'a, Description>,
    /// What an update starts from.
    pub source: Option<Memory>,
    pub destination: Memory,
    pub scratch: Memory,
    /// The address of the structure that an instance names, or zero.
    pub locate: fn(u64) -> u64,
}

/// The results are those of running the jobs in order.
///
/// # Safety
/// Each `locate` gives zero or the address of a structure. A job's scratch memory holds nothing else that it uses.
pub unsafe fn run(pool: &Pool, jobs: &[Job]) -> Result<(), Error> {
    let _mode = jit::FloatMode::standard();
    let _room = Headroom::new(jobs.len() * 4 * size_of::<Job>())?;
    if jobs.len() > 1 && are_independent(jobs)? {
        parallel::map(pool, jobs, |job| job.run(pool)).into_iter().collect()
    } else {
        jobs.iter().try_for_each(|job| job.run(pool))
    }
}

/// Vulkan says that they are, but a program that shares its scratch memory gets by on some drivers.
fn are_independent(jobs: &[Job]) -> Result<bool, Error> {
    let mut used = Vec::new();
    for job in jobs {
        used.push(job.destination);
        used.extend(match job.source {
            Some(source) => (source.start() != job.destination.start()).then_some(source),
            None => Some(job.scratch.cut(0, job.description.sizes()?.scratch as usize)),
        });
    }
    used.sort_unstable_by_key(|memory| memory.start());
    let are_apart =
        used.windows(2).all(|pair| pair[0].start().wrapping_add(pair[0].size()) <= pair[1].start());
    Ok(are_apart && !jobs.iter().any(|job| job.description.is_top_level))
}

impl Job<'_> {
    fn run(&self, pool: &Pool) -> Result<(), Error> {
        match self.description.leaf_kind() {
            Kind::Instance => self.run_with::<1, Instance>(pool),
            Kind::Boxes => self.run_with::<WIDTH, Boxes>(pool),
            _ => self.run_with::<WIDTH, Triangles>(pool),
        }
    }

    fn run_with<const N: usize, L: Leaf<N>>(&self, pool: &Pool) -> Result<(), Error> {
        let Description { ref geometries, allows_update, prefers_fast_build, .. } = *self.description;
        let input =
            Input { geometries, keeps_degenerate: allows_update || prefers_fast_build, locate: self.locate };
        match self.source {
            Some(source) => self.update::<N, L>(pool, &input, source),
            None => self.build::<N, L>(pool, &input),
        }
    }

    fn update<const N: usize, L: Leaf<N>>(
        &self,
        pool: &Pool,
        input: &Input,
        source: Memory,
    ) -> Result<(), Error> {
        let (header, structure) = (source.header()?, self.destination);
        if header.leaf_kind() != Some(L::KIND) {
            return Err(Error::OtherKind);
        }
        if source.start() != structure.start() {
            copy(source, structure)?;
        }
        let children =
            |index| structure.read(Header::node_offset(index) + std::mem::offset_of!(Node, children));
        fit(pool, structure, header, children, |offset| {
            let (leaf, bounds) = L::new(input, &structure.read::<L>(offset).ids());
            structure.write(offset, &leaf);
            bounds
        });
        Ok(())
    }

    fn build<const N: usize, L: Leaf<N>>(&self, pool: &Pool, input: &Input) -> Result<(), Error> {
        let (sizes, count) = (self.description.sizes()?, self.description.primitives() as usize);
        // For the lists of jobs, which have an entry for some thousands of primitives.
        let _room = Headroom::new(count / 8)?;
        // SAFETY: the promise made to `run`.
        let Scratch { references, spare, branches, ids, codes } =
            unsafe { Scratch::new(self.scratch, count) }?;
        let mut grow = |evenly: bool| -> Result<_, Error> {
            let (kept, extent) = references::gather::<N, L>(pool, input, references)?;
            let (references, spare, levels) =
                (&mut references[..kept], &mut spare[..kept], MAX_HEIGHT as u32);
            let all = if self.description.prefers_fast_build && kept >= FEWEST_SORTED && !evenly {
                morton::sort(pool, references, extent.centres, cast_slice_mut(branches), spare, codes);
                Run {
                    start: 0,
                    references: spare,
                    spare: references,
                    guide: Guide::Codes(&codes[..kept]),
                    levels,
                }
            } else {
                Run { start: 0, references, spare, guide: Guide::Extent(extent), levels }
            };
            let root = Tree { start: 0, branches, ids }.grow(Splitter::<N> { pool, evenly }, all);
            let topology = Topology::new(branches, root, kept)?;
            Ok((Header::new(L::KIND, count, topology.nodes.len(), topology.leaves.len()), topology))
        };
        let (mut header, mut topology) = grow(false)?;
        if header.size() > sizes.structure as usize {
            (header, topology) = grow(true)?;
        }
        let structure = self.destination.with_room(header.size())?;
        let children = |index: usize| {
            let own = topology.nodes[index].clone();
            let (nodes, leaves) = (
                own.nodes.map(|node| header.node(node as usize)),
                own.leaves.map(|leaf| header.leaf(leaf as usize)),
            );
            let mut children = nodes.chain(leaves);
            std::array::from_fn(|_| children.next().unwrap_or(Child::NONE))
        };
        fit(pool, structure, header, children, |offset| {
            let places = &topology.leaves[(offset - header.first_leaf()) / size_of::<L>()];
            let (leaf, bounds) = L::new(input, &ids[places.start as usize..places.end as usize]);
            structure.write(offset, &leaf);
            bounds
        });
        arrange(pool, structure, &header);
        Ok(())
    }
}
