//! Parallel work, on threads that the host hands in.

use std::sync::Mutex;

/// Runs independent jobs, possibly at the same time.
pub trait Executor: Sync {
    /// Calls `job` once for each index below `count`, and returns when all calls have.
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync));
}

/// Runs every job on the calling thread, in order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Serial;

impl Executor for Serial {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
    }
}

impl dyn Executor + '_ {
    /// Applies `job` to every item. The results are in the order of the items, whatever order they ran in.
    pub fn map<T: Send, R: Send>(&self, items: impl IntoIterator<Item = T>, job: impl Fn(T) -> R + Sync) -> Vec<R> {
        let slots: Vec<Mutex<(Option<T>, Option<R>)>> =
            items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
        let run_one = |index: usize| {
            let mut slot = slots[index].lock().expect("one job per slot");
            slot.1 = slot.0.take().map(&job);
        };
        match slots.len() {
            0 => {}
            1 => run_one(0),
            count => self.run(count, &run_one),
        }
        slots.into_iter().map(|slot| slot.into_inner().ok().and_then(|slot| slot.1).expect("every job ran")).collect()
    }
}
