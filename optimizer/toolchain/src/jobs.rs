//! Shares the cores with the rest of a parallel build, through the jobserver of Make or Cargo.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use jobserver::{Acquired, Client, FromEnvErrorKind, HelperThread};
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

    /// The tokens that the result takes go back when it is dropped.
    pub(crate) fn share<'a>(&'a self, threads: &'a dyn Executor) -> Shared<'a> {
        Shared { access: &self.0, threads, waiter: OnceLock::new(), tokens: Arc::default() }
    }
}

pub(crate) struct Shared<'a> {
    access: &'a Access,
    threads: &'a dyn Executor,
    /// Waits for tokens from the first work that could use them, while that work goes on with those that have come.
    waiter: OnceLock<Option<HelperThread>>,
    tokens: Arc<Mutex<Vec<Acquired>>>,
}

impl Shared<'_> {
    fn ask(&self, client: &Client) -> Option<HelperThread> {
        let tokens = Arc::clone(&self.tokens);
        let waiter =
            client.clone().into_helper_thread(move |token| tokens.lock().expect("no holder panics").extend(token));
        waiter.ok().inspect(|waiter| (1..cores()).for_each(|_| waiter.request_token()))
    }

    fn token_count(&self) -> usize {
        self.tokens.lock().expect("no holder panics").len()
    }
}

impl Executor for Shared<'_> {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        match self.access {
            Access::Absent => return self.threads.run(count, job),
            Access::Withheld => {}
            Access::Open(client) => _ = self.waiter.get_or_init(|| self.ask(client)),
        }
        let next = AtomicUsize::new(0);
        let indices = || std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let threads = count.min(1 + self.token_count());
        self.threads.run(threads, &|_| indices().take_while(|&index| index < count).for_each(job));
    }
}

pub(crate) fn cores() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
    *CORES
}

#[cfg(test)]
mod tests {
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
        let (shared, held, most) = (jobserver.share(&threads), client.acquire().unwrap(), cores().min(2));
        let double = || assert_eq!((&shared as &dyn Executor).map(0..4, |n| n * 2), [0, 2, 4, 6]);
        double();
        drop(held);
        while 1 + shared.token_count() < most {
            std::thread::yield_now();
        }
        double();
        assert_eq!(*threads.0.lock().unwrap(), [1, most]);
        drop(shared);
        assert_eq!(client.available().unwrap(), 1);
    }
}
