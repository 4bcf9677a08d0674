//! Shares out the tiles that have work, among the threads that have the memory for one.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};
use os::memory::grow;

use super::index::Index;
use super::layout::{ATTACHMENTS, BLOCK_PIXELS, TILE_SIZE, plane_words};
use super::{Context, Goal, Records, Room, Scratch, Window, render};
use crate::scratch::Fallible;
use crate::target::Target;

/// Less work than this, in operations on pixels, is not worth waking another thread.
const INLINE_WORK: usize = 1 << 19;
/// The memory that the index keeps after a pass.
const KEPT_INDEX_BYTES: usize = 4 << 20;

/// The back end's working memory.
pub struct Tiles {
    workers: Vec<Mutex<Worker>>,
    index: Index,
}

impl Tiles {
    pub fn new(threads: usize) -> Self {
        Self {
            workers: std::iter::repeat_with(Mutex::default).take(threads).collect(),
            index: Index::default(),
        }
    }

    /// Takes the memory that one thread needs to bring the target to a goal.
    pub fn prepare(&mut self, target: &Target, goal: Goal) -> Fallible {
        if goal != Goal::End {
            target.track_starts()?;
        }
        self.workers[0].get_mut().unwrap_or_else(PoisonError::into_inner).room(target).map(drop)
    }

    pub fn run(&mut self, context: &Context) -> Fallible {
        let Context { target, goal, .. } = *context;
        self.prepare(target, goal)?;
        self.index.build(context.chunks)?;
        let all = match goal {
            Goal::Progress => false,
            Goal::Current => target.has_pending_clears,
            Goal::End => target.ends_everywhere(),
        };
        let (index, next) = (&self.index, AtomicUsize::new(0));
        let count = if all { target.tile_count() } else { index.touched_count() };
        let triangles: usize = context.chunks.iter().map(|chunk| chunk.triangles.len()).sum();
        let pixel_work =
            target.layout.samples * 4 + context.batch.greatest_cost as usize * triangles.div_ceil(2).min(4);
        let is_small = count * TILE_SIZE * TILE_SIZE * pixel_work + 1000 * triangles < INLINE_WORK;
        context.host.pool.run(if is_small { 1 } else { count }, &|number| {
            let mut worker = self.workers[number].lock().unwrap_or_else(PoisonError::into_inner);
            // The first worker has its memory, and takes the tiles that others leave for want of any.
            while next.load(Ordering::Relaxed) < count && !context.is_stopped() {
                let Ok(room) = worker.room(target) else { break };
                let item = next.fetch_add(1, Ordering::Relaxed);
                if item < count {
                    render(
                        context,
                        index,
                        if all { target.tile(item) } else { index.touched(item) },
                        all,
                        room,
                    );
                }
            }
        });
        if goal == Goal::End && self.index.bytes() > KEPT_INDEX_BYTES {
            self.index = Index::default();
        }
        Ok(())
    }
}

#[repr(C, align(64))]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CacheLine([u32; BLOCK_PIXELS]);

/// The working memory of one thread.
#[derive(Default)]
struct Worker {
    planes: Vec<CacheLine>,
    records: Option<Box<Records>>,
    window: Option<Box<Window>>,
    scratch: Scratch,
}

impl Worker {
    fn room(&mut self, target: &Target) -> Fallible<Room<'_>> {
        let words = target.layout.start(ATTACHMENTS) + if target.resolves() { 4 * plane_words(1) } else { 0 };
        if self.planes.len() * BLOCK_PIXELS < words {
            self.planes = Vec::new();
            self.planes = grow(|| bytemuck::try_zeroed_vec(words / BLOCK_PIXELS))?;
        }
        self.scratch.reserve(target.layout.samples)?;
        Ok(Room {
            planes: bytemuck::cast_slice_mut(&mut self.planes),
            records: get_or_zeroed(&mut self.records)?,
            window: get_or_zeroed(&mut self.window)?,
            scratch: &mut self.scratch,
        })
    }
}

fn get_or_zeroed<T: Zeroable>(place: &mut Option<Box<T>>) -> Fallible<&mut T> {
    match place {
        Some(present) => Ok(present),
        None => Ok(place.insert(grow(bytemuck::try_zeroed_box)?)),
    }
}
