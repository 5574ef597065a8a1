//! The long mode of the tests in `tests/fuzz`.

use std::time::SystemTime;

use anyhow::Result;
use pico_args::Arguments;

use crate::process::{Run, cargo};

/// How many tests there are, which all run at once.
const TESTS: &str = "--test-threads=5";

pub fn run(mut arguments: Arguments) -> Result<()> {
    let minutes: f64 = arguments.opt_value_from_str("--minutes")?.unwrap_or(30.0);
    let seed = arguments.opt_value_from_str("--seed")?.unwrap_or(SystemTime::UNIX_EPOCH.elapsed()?.as_secs() << 16);
    crate::refuse_more(arguments, "fuzz")?;
    cargo()
        .args([
            "test",
            "--profile=fuzz",
            "--package=llathe",
            "--test=end-to-end",
            "--",
            "fuzz::",
            "--show-output",
            TESTS,
        ])
        .env("LLATHE_FUZZ_SECONDS", format!("{:.0}", 60.0 * minutes))
        .env("LLATHE_FUZZ_SEED", seed.to_string())
        .run()
}
