//! This system's clock, for timing passes.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use llathe_passes::Clock;

/// The time since it was made.
pub struct Stopwatch(Instant);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Instant::now())
    }
}

impl Clock for Stopwatch {
    fn now(&self) -> Duration {
        self.0.elapsed()
    }

    fn thread(&self) -> usize {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        thread_local!(static NUMBER: usize = COUNT.fetch_add(1, Ordering::Relaxed));
        NUMBER.with(|number| *number)
    }
}
