//! Takes the rays of a wave through their structures, and has shaders decide on the candidates that they stop at.

use bytemuck::Zeroable;
use os::memory::reserve;
use rays::{HitKind, Query, Ray, Traversal, ray_flags};
use smallvec::SmallVec;

use super::job::{Caller, Job, Queue, enqueue};
use super::tables::{Entry, RecentEntries};
use crate::StageKind;
use crate::wave::{Hit, Primitive, RecordRef, Stopped, WAVE_SIZE, verdict};

/// So many rays start together. Most finish at once, and the next take their queries, which stay in cache.
const BATCH: usize = 32;

/// SPIR-V's hit kinds.
const FRONT_FACING_TRIANGLE: u32 = 0xfe;
const BACK_FACING_TRIANGLE: u32 = 0xff;

type Indices = SmallVec<[u32; WAVE_SIZE]>;

#[derive(Default)]
pub(super) struct Searches {
    slots: Slots,
    hit_groups: RecentEntries,
    miss_groups: RecentEntries,
}

#[derive(Default)]
struct Slots {
    queries: Vec<Query>,
    /// Whose ray each query has.
    owners: Vec<RecordRef>,
}

/// The trace that the rays belong to.
#[derive(Clone, Copy)]
struct Trace<'t> {
    job: &'t Job<'t>,
    caller: &'t Caller,
    hit_groups: &'t RecentEntries,
    miss_groups: &'t RecentEntries,
}

impl Searches {
    /// Finds each ray's closest hit, and queues the shader that follows. `decide` runs those for candidates.
    pub fn traverse(
        &mut self,
        (job, caller): (&Job, &Caller),
        records: &[RecordRef],
        results: &mut Queue,
        decide: impl Fn(&mut Queue) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        let Searches { slots, hit_groups, miss_groups } = self;
        let trace = Trace { job, caller, hit_groups, miss_groups };
        let traversal = Traversal::new(job.host).map_err(|error| job.fail(error))?;
        let (mut free, mut waiting, mut unused) = (Indices::new(), Indices::new(), 0);
        let mut batch = Indices::new();
        for records in records.chunks(BATCH) {
            batch.clear();
            for &record in records {
                let index = free.pop().unwrap_or_else(|| {
                    unused += 1;
                    unused - 1
                });
                if index as usize == slots.queries.len() {
                    reserve(&mut slots.queries, 1).map_err(|cause| job.fail(cause))?;
                    slots.queries.push(Query::zeroed());
                    slots.owners.push(record);
                }
                let ray = record.ray.get();
                slots.queries[index as usize].start(Ray { flags: ray.flags | job.program.ray_flags, ..ray });
                slots.owners[index as usize] = record;
                batch.push(index);
            }
            slots.advance(traversal, &batch, &mut waiting, |index, query, record| {
                trace.conclude(query, record, results);
                free.push(index);
            });
        }

        let mut candidates = Queue::new();
        while !waiting.is_empty() {
            for &index in &waiting {
                trace.consider(&slots.queries[index as usize], slots.owners[index as usize], &mut candidates);
            }
            decide(&mut candidates)?;
            batch.clear();
            for index in waiting.drain(..) {
                apply_verdict(&mut slots.queries[index as usize], slots.owners[index as usize]);
                batch.push(index);
            }
            slots.advance(traversal, &batch, &mut waiting, |_, query, record| {
                trace.conclude(query, record, results)
            });
        }
        Ok(())
    }
}

impl Slots {
    /// Each of the `chosen` queries either is added to `waiting`, with a candidate, or has finished.
    #[inline]
    fn advance(
        &mut self,
        traversal: Traversal,
        chosen: &[u32],
        waiting: &mut Indices,
        mut finished: impl FnMut(u32, &Query, RecordRef),
    ) {
        let mut next = waiting.len();
        // SAFETY: each query was started and is chosen once, and the job's maker vouches for the structures.
        unsafe { traversal.proceed(&mut self.queries, chosen, |index| waiting.push(index)) };
        for &index in chosen {
            if waiting.get(next) == Some(&index) {
                next += 1;
            } else {
                finished(index, &self.queries[index as usize], self.owners[index as usize]);
            }
        }
    }
}

impl Trace<'_> {
    #[inline]
    fn hit_group(self, hit: &rays::Hit, record: RecordRef) -> Entry {
        // SAFETY: it is a hit, in a structure that the job's maker vouches for.
        let first = unsafe { hit.instance() }.record_offset_and_flags & 0xff_ffff;
        let index = first + record.hit_index(hit.geometry());
        self.hit_groups.get(index, || self.job.entry(StageKind::ClosestHit, index, self.caller, record))
    }

    /// Queues the group's shader of a kind, if it has one, and tells it of the hit.
    #[inline]
    fn show(self, hit: &rays::Hit, (entry, kind): (&Entry, StageKind), record: RecordRef, queue: &mut Queue) {
        let Some(shader) = enqueue(queue, entry, kind, record) else { return };
        record.primitive.set(Primitive {
            index: hit.primitive,
            geometry: hit.geometry(),
            instance: hit.instance,
        });
        let is_triangle = hit.kind() == HitKind::Triangle;
        if is_triangle {
            let kind = if hit.is_front_facing() { FRONT_FACING_TRIANGLE } else { BACK_FACING_TRIANGLE };
            let [u, v] = hit.barycentrics.map(f32::to_bits);
            record.hit.set(Hit { t: hit.t, kind, attributes: [u, v, 0, 0, 0, 0, 0, 0] });
        } else if kind == StageKind::ClosestHit {
            record.hit.set(record.generated.get());
        }
        // An intersection shader may call an any-hit shader that reads them.
        if self.job.shader(shader).reads_vertices || kind == StageKind::Intersection {
            // SAFETY: it is a hit of a triangle, in a structure that the job's maker vouches for.
            record.vertices.set(if is_triangle { unsafe { hit.vertices() } } else { Zeroable::zeroed() });
        }
    }

    /// Queues the shader that decides on a candidate. With none, a triangle is hit and a box is not.
    #[inline]
    fn consider(self, query: &Query, record: RecordRef, queue: &mut Queue) {
        let (hit, entry) = (&query.candidate, self.hit_group(&query.candidate, record));
        if hit.kind() == HitKind::Triangle {
            record.verdict.set(verdict::ACCEPT);
            return self.show(hit, (&entry, StageKind::AnyHit), record, queue);
        }
        let any_hit = entry.shaders.get(StageKind::AnyHit).filter(|_| !hit.is_opaque());
        record.any_hit.set(any_hit.map_or(0, |shader| shader + 1));
        record.generated_verdict.set(verdict::IGNORE);
        record.ray.set(Ray { t_max: query.ray.t_max, ..record.ray.get() });
        self.show(hit, (&entry, StageKind::Intersection), record, queue);
    }

    /// Queues the closest-hit or miss shader of a ray that has finished.
    #[inline]
    fn conclude(self, query: &Query, record: RecordRef, queue: &mut Queue) {
        let hit = &query.committed;
        if hit.kind() == HitKind::None {
            let index = record.miss_index();
            let entry =
                self.miss_groups.get(index, || self.job.entry(StageKind::Miss, index, self.caller, record));
            enqueue(queue, &entry, StageKind::Miss, record);
        } else if query.ray.flags & ray_flags::SKIP_CLOSEST_HIT == 0 {
            self.show(hit, (&self.hit_group(hit, record), StageKind::ClosestHit), record, queue);
        }
    }
}

#[inline]
fn apply_verdict(query: &mut Query, record: RecordRef) {
    let (given, t) = match query.candidate.kind() {
        HitKind::Triangle => (record.verdict.get(), query.candidate.t),
        _ => (record.generated_verdict.get(), record.generated.get().t),
    };
    if given != verdict::IGNORE {
        query.commit(t);
    }
    if given == verdict::TERMINATE {
        query.terminate();
    }
}

/// Gives a verdict on the hits that an intersection shader has reported. `decide` runs any-hit shaders.
pub(super) fn judge_reports(
    records: &[RecordRef],
    decide: impl Fn(&mut Queue) -> Result<(), Stopped>,
) -> Result<(), Stopped> {
    let mut queue = Queue::new();
    for &record in records {
        let (ray, t) = (record.ray.get(), record.hit.get().t);
        let is_in_range = (ray.t_min..=ray.t_max).contains(&t);
        record.verdict.set(if is_in_range { verdict::ACCEPT } else { verdict::IGNORE });
        queue.extend(
            record.any_hit.get().checked_sub(1).filter(|_| is_in_range).map(|shader| (shader, record)),
        );
    }
    decide(&mut queue)?;
    for record in records.iter().filter(|record| record.verdict.get() != verdict::IGNORE) {
        let (ray, hit) = (record.ray.get(), record.hit.get());
        if ray.flags & ray_flags::TERMINATE_ON_FIRST_HIT != 0 {
            record.verdict.set(verdict::TERMINATE);
        }
        record.ray.set(Ray { t_max: hit.t, ..ray });
        record.generated.set(hit);
        record.generated_verdict.set(record.verdict.get());
    }
    Ok(())
}
