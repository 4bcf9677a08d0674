//! What the host and the queues tell each other through: fences, semaphores, events and queries.

mod clock;
mod event;
mod fence;
mod query_pool;
mod semaphore;
mod timeline;

pub use clock::*;
pub use event::*;
pub use fence::*;
pub use query_pool::*;
pub use semaphore::*;
pub use timeline::*;
