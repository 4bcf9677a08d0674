//! Jobs that own their items.

use std::sync::{Mutex, PoisonError};

use runtime::Pool;

/// The results are in the order of the items. Jobs may share out work of their own.
pub fn map<T: Send, R: Send>(
    pool: &Pool,
    items: impl IntoIterator<Item = T>,
    job: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let cells: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    pool.for_each(cells.len(), |index| {
        let cell = &mut *cells[index].lock().unwrap_or_else(PoisonError::into_inner);
        cell.1 = cell.0.take().map(&job);
    });
    cells.into_iter().filter_map(|cell| cell.into_inner().ok()?.1).collect()
}
