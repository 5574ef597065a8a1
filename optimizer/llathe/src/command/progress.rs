//! A line on the terminal that shows a long command to be at work. It goes as soon as anything else is written.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use crate::Executor;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A command that takes less than this shows nothing.
const DELAY: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

static LINE: OnceLock<ProgressBar> = OnceLock::new();
/// Keeps the line from being drawn again just after it was cleared.
static DRAWING: Mutex<()> = Mutex::new(());

pub fn start() {
    if !io::stderr().is_terminal() {
        return;
    }
    let style = ProgressStyle::with_template("{spinner} llathe is working: {human_pos} tasks done in {elapsed}");
    let line = LINE.get_or_init(|| ProgressBar::hidden().with_style(style.expect("the template is valid")));
    // Without a thread there is only no line.
    _ = thread::Builder::new().spawn(move || {
        thread::sleep(DELAY);
        while_unfinished(line, || line.set_draw_target(ProgressDrawTarget::stderr()));
        while while_unfinished(line, || line.tick()) {
            thread::sleep(TICK);
        }
    });
}

/// Counts each task, such as reading or optimizing one function.
pub struct Counting(pub &'static dyn Executor);

impl Executor for Counting {
    fn least_work(&self) -> usize {
        self.0.least_work()
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.0.run(count, &|index| {
            job(index);
            LINE.get().inspect(|line| line.inc(1));
        });
    }
}

pub fn stop() {
    LINE.get().inspect(|line| _ = while_unfinished(line, || line.finish_and_clear()));
}

fn while_unfinished(line: &ProgressBar, draw: impl FnOnce()) -> bool {
    let _guard = DRAWING.lock();
    (!line.is_finished()).then(draw).is_some()
}
