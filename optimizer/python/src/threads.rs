//! One pool of threads for all calls.

use std::process;
use std::sync::{Mutex, PoisonError};

use llathe::Executor;
use llathe::native::Threads;

pub(crate) struct SharedThreads;

impl Executor for SharedThreads {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        if count > 1 { pool().run(count, job) } else { (0..count).for_each(job) }
    }
}

/// The child of a `fork`, as under `multiprocessing`, has none of the threads of its parent, and would wait for them.
fn pool() -> &'static Threads {
    static POOL: Mutex<Option<(u32, &'static Threads)>> = Mutex::new(None);
    let (mut pool, process) = (POOL.lock().unwrap_or_else(PoisonError::into_inner), process::id());
    pool.take_if(|pool| pool.0 != process);
    pool.get_or_insert_with(|| (process, Box::leak(Box::new(Threads::new(None))))).1
}
