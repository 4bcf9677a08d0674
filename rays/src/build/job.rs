//! One build or update, from its input to its bytes.

use std::borrow::Cow;

use bytemuck::cast_slice_mut;
use os::memory::Headroom;
use runtime::Pool;

use super::binary::{Branch, Tree};
use super::bounds::{Id, Reference};
use super::collapse::{MAX_HEIGHT, Topology};
use super::description::{Description, SCRATCH_ALIGNMENT, SCRATCH_PER_PRIMITIVE};
use super::fit::{arrange, fit};
use super::leaves::{Input, Leaf};
use super::split::{Method, Run, Splitter};
use super::{parallel, references};
use crate::copies::copy;
use crate::error::Error;
use crate::layout::{Boxes, Child, Header, Instance, Kind, Node, Triangles, WIDTH};
use crate::memory::Memory;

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
        let Description { ref geometries, allows_update, .. } = *self.description;
        let input = Input { geometries, keeps_degenerate: allows_update, locate: self.locate };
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
        let (references, spare, branches, ids) = unsafe { divide_scratch(self.scratch, count) }?;
        let mut grow = |method| -> Result<_, Error> {
            let (kept, extent) = references::gather::<N, L>(pool, input, references)?;
            let (references, spare) = (&mut references[..kept], &mut spare[..kept]);
            let all = Run { start: 0, references, spare, extent, levels: MAX_HEIGHT as u32 };
            let root = Tree { start: 0, branches, ids }.grow(Splitter::<N> { pool, method }, all);
            let topology = Topology::new(branches, root, kept)?;
            Ok((Header::new(L::KIND, count, topology.nodes.len(), topology.leaves.len()), topology))
        };
        let (mut header, mut topology) =
            grow(if self.description.prefers_fast_build { Method::Sampled } else { Method::Exact })?;
        if header.size() > sizes.structure as usize {
            (header, topology) = grow(Method::Median)?;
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

type Scratch<'a> = (&'a mut [Reference], &'a mut [Reference], &'a mut [Branch], &'a mut [Id]);

/// # Safety
/// Nothing else uses the memory meanwhile.
unsafe fn divide_scratch<'a>(scratch: Memory, count: usize) -> Result<Scratch<'a>, Error> {
    if count == 0 {
        return Ok(Default::default());
    }
    let size = count * SCRATCH_PER_PRIMITIVE;
    let aligned = scratch.cut(scratch.start().addr().wrapping_neg() % SCRATCH_ALIGNMENT, size);
    if aligned.size() < size {
        return Err(Error::NoScratch);
    }
    // SAFETY: the caller's promise.
    let bytes = unsafe { std::slice::from_raw_parts_mut(aligned.start(), size) };
    let (references, rest) = bytes.split_at_mut(2 * count * size_of::<Reference>());
    let ((references, spare), (branches, ids)) =
        (cast_slice_mut(references).split_at_mut(count), rest.split_at_mut(count * size_of::<Branch>()));
    Ok((references, spare, cast_slice_mut(branches), cast_slice_mut(ids)))
}
