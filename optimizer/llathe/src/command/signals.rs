//! Keeps a signal from ending the process while files are half written.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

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
