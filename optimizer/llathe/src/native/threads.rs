//! An executor on a rayon pool.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use llathe_ir::Executor;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The stack that a thread needs for the bounded recursion over nested types and constants. Only the part that is used costs memory.
pub const STACK_SIZE: usize = 16 << 20;

/// More threads than this only cost time, whatever was asked for.
const MOST_THREADS: usize = 256;

/// About half a millisecond. Waking a helper and putting it to sleep again takes a tenth of that.
const LEAST_WORK: usize = 4000;
/// Starting one takes ten times as long as waking it.
const LEAST_FIRST_WORK: usize = 10 * LEAST_WORK;

/// The calling thread and a pool of helpers, which starts when there is first work to share.
pub struct Threads {
    helpers: usize,
    /// Holds `None` if no helper is wanted or the system gives none; the caller then does all the work.
    pool: OnceLock<Option<ThreadPool>>,
}

impl Threads {
    /// So many threads, or one for each core.
    pub fn new(count: Option<NonZeroUsize>) -> Self {
        let count = count.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        Self { helpers: count.min(MOST_THREADS) - 1, pool: OnceLock::new() }
    }

    fn pool(&self) -> Option<&ThreadPool> {
        let start = || ThreadPoolBuilder::new().num_threads(self.helpers).stack_size(STACK_SIZE).build().ok();
        self.pool.get_or_init(|| (self.helpers > 0).then(start).flatten()).as_ref()
    }
}

impl Executor for Threads {
    fn least_work(&self) -> usize {
        if self.pool.get().is_some() { LEAST_WORK } else { LEAST_FIRST_WORK }
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        // Jobs differ in size a thousandfold, so each thread takes one at a time instead of a share up front.
        let next = AtomicUsize::new(0);
        let work = || {
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&index| index < count)
                .for_each(job)
        };
        let helpers = self.helpers.min(count.saturating_sub(1));
        match (count > 1).then(|| self.pool()).flatten() {
            Some(pool) => pool.in_place_scope(|scope| {
                (0..helpers).for_each(|_| scope.spawn(|_| work()));
                work();
            }),
            None => work(),
        }
    }
}
