//! `<time.h>`. Processor time and the monotonic clocks are the time since the program started.

use std::time::Duration;

use llathe_ir::link::Platform;

use crate::stop::Result;
use crate::{Call, Datum, Errno, Pointer, Row, ok};

pub(super) const ROUTINES: &[Row] = &[
    ("time", "zp", time),
    ("clock", "z", clock),
    ("difftime", "dzz", |c| ok((i128::from(c.long(0)) - i128::from(c.long(1))) as f64)),
    ("gettimeofday", "ipp", gettimeofday),
    ("clock_gettime", "iwp", clock_gettime),
];

/// No platform has a clock with a higher number.
const LAST_CLOCK: u64 = 16;

fn elapsed(c: &mut Call<'_>) -> Duration {
    c.guest.console().now().saturating_sub(c.library.started)
}

fn time(c: &mut Call<'_>) -> Result<Datum> {
    let seconds = c.guest.console().now().as_secs();
    if !c.pointer(0).is_null() {
        c.guest.write_int(c.pointer(0), c.target().time, seconds.into())?;
    }
    ok(seconds)
}

fn clock(c: &mut Call<'_>) -> Result<Datum> {
    ok(elapsed(c).as_nanos() as u64 / u64::from(1_000_000_000 / c.target().clocks_per_second))
}

/// Writes the seconds and then their fraction, each with its size.
fn write_time(c: &mut Call<'_>, to: Pointer, seconds: (u64, u64), fraction: (u32, u64)) -> Result<Datum> {
    c.guest.write_int(to, seconds.1, seconds.0.into())?;
    ok(c.guest.write_int(to.plus(seconds.1), fraction.1, fraction.0.into())?)
}

fn gettimeofday(c: &mut Call<'_>) -> Result<Datum> {
    let (now, target) = (c.guest.console().now(), c.target());
    let size = if target.platform == Platform::Windows { target.long } else { target.time };
    if c.pointer(0).is_null() {
        ok(0)
    } else {
        write_time(c, c.pointer(0), (now.as_secs(), size), (now.subsec_micros(), size))
    }
}

fn clock_gettime(c: &mut Call<'_>) -> Result<Datum> {
    let (target, mut id) = (c.target(), c.pointer(0).address);
    // WASI names a clock by a variable that holds its number.
    if target.is_wasi() && id > LAST_CLOCK {
        id = c.guest.read_int(c.pointer(0), 4)? as u64;
    }
    let time = match (id, target.platform) {
        (0, _) | (5 | 8 | 11, Platform::Linux) => c.guest.console().now(),
        (..=LAST_CLOCK, _) => elapsed(c),
        _ => return c.fail(Errno::INVAL, -1),
    };
    write_time(c, c.pointer(1), (time.as_secs(), target.time), (time.subsec_nanos(), target.long))
}
