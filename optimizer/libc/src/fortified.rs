//! What `_FORTIFY_SOURCE` calls, which is on by default on macOS. Each routine is also told the size of its
//! destination, and stops the program if that is too small.

use crate::stop::{Result, Stop, StopKind};
use crate::{Call, Datum, Routine, Row, ok};

pub(super) const ROUTINES: &[Row] = &[
    ("__memcpy_chk", "pppzz", |c| within(c, c.size(2))),
    ("__memmove_chk", "pppzz", |c| within(c, c.size(2))),
    ("__memset_chk", "ppizz", |c| within(c, c.size(2))),
    ("__strncpy_chk", "pppzz", |c| within(c, c.size(2))),
    ("__strcpy_chk", "pppz", copy),
    ("__stpcpy_chk", "pppz", copy),
    ("__strcat_chk", "pppz", |c| append(c, u64::MAX)),
    ("__strncat_chk", "pppzz", |c| append(c, c.size(2))),
    ("__printf_chk", "iip.", |c| plain(c, &[1, 2])),
    ("__vprintf_chk", "iipp", |c| plain(c, &[1, 2])),
    ("__fprintf_chk", "ipip.", |c| plain(c, &[0, 2, 3])),
    ("__vfprintf_chk", "ipipp", |c| plain(c, &[0, 2, 3])),
    ("__sprintf_chk", "ipizp.", |c| print_within(c, "snprintf")),
    ("__vsprintf_chk", "ipizpp", |c| print_within(c, "vsnprintf")),
    ("__snprintf_chk", "ipzizp.", print_at_most),
    ("__vsnprintf_chk", "ipzizpp", print_at_most),
];

fn plain_name(c: &Call<'_>) -> &'static str {
    c.routine.name().trim_start_matches('_').trim_end_matches("_chk")
}

/// Calls a routine with the arguments at these positions.
fn forward(c: &mut Call<'_>, name: &str, positions: &[usize]) -> Result<Datum> {
    let args: Vec<Datum> = positions.iter().map(|&index| c.args[index]).collect();
    Routine::named(name).expect("the library has the plain routine").call(c.library, c.guest, &args)
}

fn plain(c: &mut Call<'_>, positions: &[usize]) -> Result<Datum> {
    forward(c, plain_name(c), positions)
}

fn require(c: &Call<'_>, needed: u64, room: u64) -> Result<()> {
    let overflow = || format!("`{}` needs {needed} bytes, and its destination has {room}", plain_name(c));
    if needed <= room { Ok(()) } else { Err(Stop::new(StopKind::Trap, overflow())) }
}

/// The size of the destination comes last.
fn within(c: &mut Call<'_>, needed: u64) -> Result<Datum> {
    let last = c.args.len() - 1;
    require(c, needed, c.size(last))?;
    plain(c, &[0, 1, 2][..last])
}

fn copy(c: &mut Call<'_>) -> Result<Datum> {
    let len = c.string(1)?.len();
    within(c, len as u64 + 1)
}

fn append(c: &mut Call<'_>, most: u64) -> Result<Datum> {
    let len = c.string(0)?.len() + c.guest.string_within(c.pointer(1), most)?.len();
    within(c, len as u64 + 1)
}

fn print_within(c: &mut Call<'_>, bounded: &str) -> Result<Datum> {
    match forward(c, bounded, &[0, 2, 3, 4])? {
        Datum::Int(len @ 0..) => require(c, len as u64 + 1, c.size(2)).and(ok(len)),
        failure => Ok(failure),
    }
}

fn print_at_most(c: &mut Call<'_>) -> Result<Datum> {
    require(c, c.size(1), c.size(3))?;
    plain(c, &[0, 1, 4, 5])
}
