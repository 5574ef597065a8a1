//! Parallel work, on threads that the host hands in.

use std::cmp::Reverse;
use std::sync::Mutex;

use crate::Sort;

/// Runs independent jobs, possibly at the same time.
pub trait Executor: Sync {
    /// Calls `job` once for each index below `count`, and returns when all calls have.
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync));

    /// The least work that is worth handing out, counted in instructions that one pass looks at.
    fn least_work(&self) -> usize {
        0
    }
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
    /// This executor, or the calling thread if there is less than the [least work](Executor::least_work).
    pub fn for_work(&self, work: usize) -> &dyn Executor {
        if work < self.least_work() { &Serial } else { self }
    }

    /// Applies `job` to every item. The results are in the order of the items, whatever order they ran in.
    pub fn map<T: Send, R: Send>(&self, items: impl IntoIterator<Item = T>, job: impl Fn(T) -> R + Sync) -> Vec<R> {
        self.map_largest_first(items, |_| 0, job)
    }

    /// Like [`map`](Self::map), but starts the items in order of falling `size`, which keeps every thread busy to the
    /// end.
    pub fn map_largest_first<T: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = T>,
        size: impl Fn(&T) -> usize,
        job: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        let (mut slots, mut order) = (Vec::new(), Vec::new());
        for item in items {
            order.push((Reverse(size(&item)), slots.len()));
            slots.push(Mutex::new((Some(item), None)));
        }
        self.run_sorted(order, &|index| {
            let mut slot = slots[index].lock().expect("one job per slot");
            slot.1 = slot.0.take().map(&job);
        });
        slots.into_iter().map(|slot| slot.into_inner().ok().and_then(|slot| slot.1).expect("every job ran")).collect()
    }

    fn run_sorted(&self, mut order: Vec<(Reverse<usize>, usize)>, job: &(dyn Fn(usize) + Sync)) {
        order.sort_values();
        if !order.is_empty() {
            self.run(order.len(), &|position| job(order[position].1));
        }
    }
}
