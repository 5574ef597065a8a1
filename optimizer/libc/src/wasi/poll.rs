//! `poll_oneoff`, which waits for a time or for standard input. Files and output are always ready.

use std::time::Duration;

use super::descriptors::{Descriptor, RIGHT_READ, RIGHT_WRITE};
use super::{Call, Failure, Outcome};
use crate::Errno;

const SUBSCRIPTION_WORDS: usize = 6;

/// When a subscription has its event.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Due {
    After(Duration),
    OnInput,
}

const NOW: Due = Due::After(Duration::ZERO);

pub(super) fn poll(c: &mut Call<'_>) -> Outcome {
    let words = c.load_words(c.args[0], c.args[2] * SUBSCRIPTION_WORDS as u64)?;
    let mut pending = Vec::new();
    for &[user_data, kind, subject, timeout, _, flags] in words.as_chunks::<SUBSCRIPTION_WORDS>().0 {
        let kind = kind & 0xff;
        let (due, error) = match due(c, kind, subject & 0xffff_ffff, Duration::from_nanos(timeout), flags & 1 != 0) {
            Ok(due) => (due, 0),
            Err(Failure::Errno(error)) => (NOW, error.0.into()),
            Err(stop) => return Err(stop),
        };
        // A descriptor that is ready takes or gives at least one byte.
        pending.push((due, [user_data, error | kind << 16, u64::from(kind != 0 && error == 0), 0]));
    }
    let delay = |(due, _): &(Due, _)| if let Due::After(delay) = *due { Some(delay) } else { None };
    let (timeout, console) = (pending.iter().filter_map(delay).min(), c.instance.console());
    let has_input = if pending.iter().any(|(due, _)| *due == Due::OnInput) {
        console.await_input(timeout)
    } else {
        console.sleep(timeout.ok_or(Errno::INVAL)?)?;
        false
    };
    let waited = if has_input { NOW } else { timeout.map_or(NOW, Due::After) };
    pending.retain(|&(due, _)| due == waited || due == Due::OnInput && has_input);
    c.store_words(c.args[1], &pending.iter().flat_map(|(_, event)| *event).collect::<Vec<_>>())?;
    c.store_size(c.args[3], pending.len())
}

/// `subject` is a clock or a descriptor.
fn due(c: &mut Call<'_>, kind: u64, subject: u64, timeout: Duration, is_absolute: bool) -> Outcome<Due> {
    let right = match kind {
        0 => {
            return c
                .time(subject)
                .map(|now| Due::After(if is_absolute { timeout.saturating_sub(now) } else { timeout }));
        }
        1 => RIGHT_READ,
        2 => RIGHT_WRITE,
        _ => return Err(Errno::INVAL.into()),
    };
    let is_input = matches!(c.wasi.descriptors.get_mut(subject)?.require(right)?, Descriptor::Input);
    Ok(if is_input && c.wasi.input.is_empty() { Due::OnInput } else { NOW })
}
