//! Lets pipelines share their stages. Programs often pair one vertex shader with hundreds of materials.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use rustc_hash::FxHashMap;

use crate::{Digest, Engine, Error, Stage, StageSource};

/// The living stages of one engine. It keeps none alive.
#[derive(Default)]
pub struct StagePool(Mutex<FxHashMap<Digest, Weak<Stage>>>);

impl StagePool {
    /// The stage that [`Stage::new`] would make.
    pub fn get(&self, engine: &Engine, source: StageSource) -> Result<Arc<Stage>, Error> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let digest = source.digest();
        if let Some(stage) = lock().get(&digest).and_then(Weak::upgrade) {
            return Ok(stage);
        }
        let stage = Arc::new(Stage::new(engine, source)?);
        let mut stages = lock();
        // The room that is reserved makes sweeps rare enough to cost a constant for each stage.
        if stages.len() == stages.capacity() {
            stages.retain(|_, stage| stage.strong_count() > 0);
            let living = stages.len();
            os::memory::grow(|| stages.try_reserve(living + 1))?;
        }
        stages.insert(digest, Arc::downgrade(&stage));
        Ok(stage)
    }
}
