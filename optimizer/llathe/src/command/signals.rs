//! Keeps a signal from ending the process while files are half written, or a test is running.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};

/// A request to stop takes effect when this is dropped. Later ones are lost, so the command has to be at its end.
pub struct HeldSignals(Arc<AtomicUsize>);

impl HeldSignals {
    pub fn new() -> Self {
        let received = Arc::new(AtomicUsize::new(0));
        // A signal that cannot be held only acts at once, as it would have.
        let hold = |&signal: &i32| _ = flag::register_usize(signal, Arc::clone(&received), signal as usize);
        TERM_SIGNALS.iter().for_each(hold);
        #[cfg(unix)]
        {
            hold(&signal_hook::consts::SIGHUP);
            // With a handler, a write past `ulimit -f` fails like any other.
            _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        }
        Self(received)
    }

    /// Fails if there has been a request.
    pub fn check(&self) -> io::Result<()> {
        if self.0.load(Ordering::SeqCst) == 0 { Ok(()) } else { Err(io::ErrorKind::Interrupted.into()) }
    }
}

impl Drop for HeldSignals {
    fn drop(&mut self) {
        if let signal @ 1.. = self.0.load(Ordering::SeqCst) {
            _ = low_level::emulate_default_handler(signal as i32);
        }
    }
}

/// Holds signals for a while in the middle of a command. Between pauses they act at once.
pub struct Pause(HeldSignals);

/// Whether there is no pause, and the last signal that came.
static PAUSES: LazyLock<(Arc<AtomicBool>, Arc<AtomicUsize>)> = LazyLock::new(|| {
    let (acts, received) = (Arc::new(AtomicBool::new(false)), Arc::default());
    // Away from a terminal a hangup may be ignored, as under `nohup`, and a handler would undo that.
    #[cfg(unix)]
    let hangup = io::IsTerminal::is_terminal(&io::stderr()).then_some(&signal_hook::consts::SIGHUP);
    #[cfg(not(unix))]
    let hangup = None;
    for &signal in TERM_SIGNALS.iter().chain(hangup) {
        _ = flag::register_usize(signal, Arc::clone(&received), signal as usize);
        _ = flag::register_conditional_default(signal, Arc::clone(&acts));
    }
    (acts, received)
});

impl Pause {
    pub fn new() -> Self {
        PAUSES.0.store(false, Ordering::SeqCst);
        Self(HeldSignals(Arc::clone(&PAUSES.1)))
    }

    /// Fails if there has been a request to stop.
    pub fn check(&self) -> io::Result<()> {
        self.0.check()
    }
}

impl Drop for Pause {
    fn drop(&mut self) {
        PAUSES.0.store(true, Ordering::SeqCst);
    }
}
