//! The private worker threads. Whoever starts a job works on it too.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::JoinHandle;

use jit::FloatMode;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

pub struct Pool {
    threads: usize,
    /// Started by the first job that can use them. `None` if the system refused.
    workers: OnceLock<Option<Workers>>,
}

struct Workers {
    pool: ThreadPool,
    handles: Vec<JoinHandle<()>>,
}

impl Pool {
    pub fn new(threads: usize) -> Pool {
        Pool { threads: threads.max(1), workers: OnceLock::new() }
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Calls `job` once with each worker number below `min(workers, threads)`, in parallel, and waits.
    /// Number 0 runs on this thread. The calls must not wait for one another.
    pub fn run(&self, workers: usize, job: &(dyn Fn(usize) + Sync)) {
        let count = workers.min(self.threads);
        let work = |worker| {
            let _mode = FloatMode::standard();
            job(worker);
        };
        match (count > 1).then(|| self.workers()).flatten() {
            None => (0..count).for_each(work),
            Some(workers) => workers.pool.in_place_scope(|scope| {
                for worker in 1..count {
                    scope.spawn(move |_| work(worker));
                }
                work(0);
            }),
        }
    }

    /// Calls `job` for each item below `count`, handing them out in order. One item runs inline.
    pub fn for_each(&self, count: usize, job: impl Fn(usize) + Sync) {
        self.for_each_with(count, |_| (), |(), item| job(item));
    }

    /// As [`Self::for_each`], with state that each worker makes from its number before its first item.
    pub fn for_each_with<S>(
        &self,
        count: usize,
        start: impl Fn(usize) -> S + Sync,
        job: impl Fn(&mut S, usize) + Sync,
    ) {
        let next = AtomicUsize::new(0);
        self.run(count, &|worker| {
            let mut state = None;
            loop {
                let item = next.fetch_add(1, Ordering::Relaxed);
                if item >= count {
                    break;
                }
                job(state.get_or_insert_with(|| start(worker)), item);
            }
        });
    }

    fn workers(&self) -> Option<&Workers> {
        let start = || {
            Workers::start(self.threads - 1)
                .inspect_err(|error| {
                    log::warn!("running on one thread, as no others could be started: {error}")
                })
                .ok()
        };
        self.workers.get_or_init(start).as_ref()
    }
}

impl Workers {
    fn start(count: usize) -> Result<Workers, rayon_core::ThreadPoolBuildError> {
        let mut handles = Vec::new();
        let pool = ThreadPoolBuilder::new()
            .num_threads(count)
            .spawn_handler(|worker| {
                handles.push(crate::spawn_thread("scoria-worker", || worker.run())?);
                Ok(())
            })
            .build()?;
        Ok(Workers { pool, handles })
    }
}

impl Drop for Pool {
    /// Dropping a rayon pool only asks its threads to end, and the library may be unloaded next.
    fn drop(&mut self) {
        if let Some(Workers { pool, handles }) = self.workers.take().flatten() {
            drop(pool);
            for handle in handles {
                // A job's panic has already reached the thread that started it.
                let _ = handle.join();
            }
        }
    }
}
