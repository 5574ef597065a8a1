//! Runs the test of `reduce`, and leaves neither its processes nor its file behind.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use llathe_cli::{Test, TestEnding};

use super::signals::Pause;

/// The test is looked at after a tenth of the time that it has taken so far, but within these bounds.
const SHORTEST_WAIT: Duration = Duration::from_micros(200);
const LONGEST_WAIT: Duration = Duration::from_millis(20);

pub fn run(test: &Test<'_>) -> io::Result<TestEnding> {
    // This is dropped last, so a signal acts when all else is cleaned up.
    let pause = Pause::new();
    let folder = tempfile::Builder::new().prefix("llathe-reduce").tempdir()?;
    let file = folder.path().join("candidate.ll");
    fs::write(&file, test.candidate)?;

    let stream = || if test.is_heard { io::stderr().into() } else { Stdio::null() };
    let mut command = Command::new(test.program);
    command.args(test.arguments).arg(&file).stdin(Stdio::null()).stdout(stream()).stderr(stream());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let (mut child, start) = (command.spawn()?, Instant::now());
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status.code().map_or(TestEnding::Killed, TestEnding::Exited));
        }
        if pause.check().is_err() || start.elapsed() >= test.limit {
            kill(&mut child);
            return child.wait().and(pause.check()).map(|()| TestEnding::TimedOut);
        }
        thread::sleep((start.elapsed() / 10).clamp(SHORTEST_WAIT, LONGEST_WAIT));
    }
}

/// A test is usually a script, and what hangs is a program that the script has started.
fn kill(child: &mut Child) {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
    _ = child.kill();
}
