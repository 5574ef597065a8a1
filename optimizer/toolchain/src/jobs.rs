//! Shares the cores with the rest of a parallel build, through the jobserver of Make or Cargo.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use jobserver::{Client, FromEnvErrorKind};
use llathe_ir::Executor;

/// How many threads the build that started this process lets it have.
pub struct Jobserver(Access);

enum Access {
    /// No build has said anything, so all cores are ours.
    Absent,
    /// Each thread but the first needs a token.
    Open(Client),
    /// The build runs jobs side by side, but has not handed its tokens down, as Make before 4.4 does not to a compiler.
    Withheld,
}

impl Jobserver {
    /// Reads the environment. Call it before the process opens any file.
    pub fn inherit() -> Self {
        // The library has no safe way, as it takes the environment's word for which descriptors are the jobserver's. It
        // checks that they are open pipes, and this process has opened none of its own that it could take for them.
        #[expect(unsafe_code)]
        let found = unsafe { Client::from_env_ext(true) };
        Self(match found.client.map_err(|error| error.kind()) {
            Ok(client) => Access::Open(client),
            Err(FromEnvErrorKind::NoEnvVar | FromEnvErrorKind::NoJobserver) => Access::Absent,
            Err(_) => Access::Withheld,
        })
    }

    pub(crate) fn share<'a>(&'a self, threads: &'a dyn Executor) -> impl Executor {
        Shared { access: &self.0, threads }
    }
}

struct Shared<'a> {
    access: &'a Access,
    threads: &'a dyn Executor,
}

impl Executor for Shared<'_> {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let client = match self.access {
            Access::Absent => return self.threads.run(count, job),
            Access::Withheld => return (0..count).for_each(job),
            Access::Open(client) => client,
        };
        // Waiting for a token would be slower than doing without. They go back when these jobs are done.
        let wanted = count.min(cores()).saturating_sub(1);
        let tokens: Vec<_> = (0..wanted).map_while(|_| client.try_acquire().ok().flatten()).collect();
        let next = AtomicUsize::new(0);
        let indices = || std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        self.threads.run(1 + tokens.len(), &|_| indices().take_while(|&index| index < count).for_each(job));
    }
}

pub(crate) fn cores() -> usize {
    static CORES: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
    *CORES
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    /// Notes how many threads it is asked for.
    struct Counting(Mutex<Vec<usize>>);

    impl Executor for Counting {
        fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
            self.0.lock().unwrap().push(count);
            (0..count).for_each(job);
        }
    }

    #[test]
    fn a_second_thread_needs_a_token_and_gives_it_back() {
        let client = Client::new(1).unwrap();
        let (jobserver, threads) = (Jobserver(Access::Open(client.clone())), Counting(Mutex::default()));
        let shared: &dyn Executor = &jobserver.share(&threads);
        let held = client.acquire().unwrap();
        assert_eq!(shared.map(0..4, |n| n * 2), [0, 2, 4, 6]);
        drop(held);
        assert_eq!(shared.map(0..4, |n| n * 2), [0, 2, 4, 6]);
        assert_eq!(*threads.0.lock().unwrap(), [1, cores().min(2)]);
        assert_eq!(client.available().unwrap(), 1);
    }
}
