//! Asks the program of `--test` about each candidate.

use std::path::{Path, PathBuf};
use std::time::Duration;

use llathe_driver::Error;

use crate::arguments::ReduceArguments;
use crate::{System, Test, TestEnding};

/// Without `--timeout`: the limit for the input, and for a candidate a multiple of what the input took. A candidate
/// often loops for ever, where an exit has been taken away.
const FIRST_LIMIT: Duration = Duration::from_secs(600);
const SLOWDOWN: u32 = 10;
const LEAST_LIMIT: Duration = Duration::from_secs(5);

pub(super) struct Tester<'a> {
    arguments: &'a ReduceArguments,
    system: &'a dyn System,
    now: &'a dyn Fn() -> Duration,
    pub program: PathBuf,
    /// The limit for a candidate, once the input has passed.
    limit: Option<Duration>,
    pub timeouts: u32,
}

impl<'a> Tester<'a> {
    pub fn new(arguments: &'a ReduceArguments, system: &'a dyn System, now: &'a dyn Fn() -> Duration) -> Option<Self> {
        let given = arguments.test.as_ref()?;
        // As for `llvm-reduce`, a script in this folder needs no `./`.
        let is_here = given.parent() == Some(Path::new("")) && system.read_file(given).is_ok();
        let program = if is_here { Path::new(".").join(given) } else { given.clone() };
        Some(Self { arguments, system, now, program, limit: None, timeouts: 0 })
    }

    pub fn accepts(&mut self, candidate: &str) -> Result<bool, Error> {
        let Some(limit) = self.limit else { return self.try_input(candidate).map(|()| true) };
        let ending = self.run(candidate, limit, false)?;
        self.timeouts += u32::from(ending == TestEnding::TimedOut);
        Ok(ending == TestEnding::Exited(0))
    }

    fn try_input(&mut self, input: &str) -> Result<(), Error> {
        let (start, limit) = ((self.now)(), self.arguments.timeout.unwrap_or(FIRST_LIMIT));
        let what = match self.run(input, limit, false)? {
            TestEnding::Exited(0) => {
                let usual = ((self.now)().saturating_sub(start) * SLOWDOWN).max(LEAST_LIMIT);
                self.limit = Some(self.arguments.timeout.unwrap_or(usual));
                return Ok(());
            }
            TestEnding::Exited(code) => format!("exits with {code}"),
            TestEnding::Killed => "is killed by a signal".into(),
            TestEnding::TimedOut => {
                let message = format!("the test takes more than {} s on the input", limit.as_secs_f64());
                return Err(Error::input(message).with_help("`--timeout` gives it more time"));
            }
        };
        // What it has to say is the best hint at why.
        self.run(input, limit, true)?;
        Err(Error::input(format!("there is nothing to reduce: on the input, `{}` {what}", self.program.display()))
            .with_help("it has to exit with 0 on the input as `llathe opt` prints it, which is without comments"))
    }

    fn run(&self, candidate: &str, limit: Duration, is_heard: bool) -> Result<TestEnding, Error> {
        let (program, arguments) = (&*self.program, &*self.arguments.test_arguments);
        let test = Test { program, arguments, candidate: candidate.as_bytes(), limit, is_heard };
        self.system.run_test(&test).map_err(|cause| {
            Error::input(format!("cannot run the test `{}`: {cause}", program.display()))
                .with_help("`--test` names one executable file, and each of its arguments has a `--test-arg`")
        })
    }
}
