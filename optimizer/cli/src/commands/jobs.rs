//! Times the jobs of an executor, from which follows how a command would scale to more cores.

use std::sync::Mutex;

use llathe_ir::Executor;
use llathe_passes::Clock;

pub(super) struct TimedJobs {
    pub executor: Box<dyn Executor>,
    /// Without one, nothing is timed.
    pub clock: Option<Box<dyn Clock>>,
    /// For each parallel section the seconds of its jobs, in the order in which they are handed out.
    pub sections: Mutex<Vec<Vec<f64>>>,
}

impl Executor for TimedJobs {
    fn least_work(&self) -> usize {
        self.executor.least_work()
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let Some(clock) = &self.clock else { return self.executor.run(count, job) };
        let seconds = Mutex::new(vec![0.0; count]);
        self.executor.run(count, &|index| {
            let start = clock.now();
            job(index);
            let taken = clock.now().saturating_sub(start);
            seconds.lock().expect("no job panics")[index] = taken.as_secs_f64();
        });
        self.sections.lock().expect("no job panics").extend(seconds.into_inner());
    }
}
