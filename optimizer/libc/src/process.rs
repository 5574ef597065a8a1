//! The rest of `<stdlib.h>`, with `<assert.h>` and what C++ and Rust call to allocate.

use llathe_ir::link::Platform;

use crate::stop::{Result, Stop, StopKind};
use crate::{Call, Datum, Pointer, Row, allocator, ok, strings};

pub(super) const ROUTINES: &[Row] = &[
    ("exit", "vi", |c| c.library.finish(c.guest).and_then(|()| leave(c))),
    ("_exit", "vi", leave),
    ("_Exit", "vi", leave),
    ("abort", "v", |_| Err(Stop::new(StopKind::Trap, "the program called `abort`"))),
    ("__assert_fail", "vppip", |c| assert_fail(c, 0)),
    ("__assert_rtn", "vppip", |c| assert_fail(c, 3)),
    ("_assert", "vppi", |c| assert_fail(c, 0)),
    ("atexit", "ip", |c| at_exit(c, None)),
    ("__cxa_atexit", "ippp", |c| at_exit(c, Some(c.pointer(1)))),
    ("__cxa_guard_acquire", "ip", |c| ok(c.guest.byte(c.pointer(0))? == 0)),
    ("__cxa_guard_release", "vp", |c| ok(c.guest.write(c.pointer(0), &[1])?)),
    ("__cxa_pure_virtual", "v", |_| Err(Stop::new(StopKind::Trap, "a pure virtual function was called"))),
    ("_Znwm", "pz", new),
    ("_Znam", "pz", new),
    ("_ZdlPv", "vp", allocator::free),
    ("_ZdaPv", "vp", allocator::free),
    ("_ZdlPvm", "vpz", allocator::free),
    ("_ZdaPvm", "vpz", allocator::free),
    ("getenv", "pp", getenv),
    ("srand", "vi", srand),
    ("rand", "i", rand),
    ("qsort", "vpzzp", qsort),
    ("bsearch", "pppzzp", bsearch),
    ("div", "vpii", |c| divide(c, 4)),
    ("ldiv", "vpzz", |c| divide(c, c.target().long)),
    ("lldiv", "vpqq", |c| divide(c, 8)),
    ("imaxdiv", "vpqq", |c| divide(c, 8)),
    ("strtok", "ppp", strings::strtok),
    (crate::entry::AT_EXIT, "ip", |c| at_exit(c, None)),
    (crate::entry::ENVIRONMENT, "p", |c| ok(environment(c)?)),
];

fn leave(c: &mut Call<'_>) -> Result<Datum> {
    c.library.save(c.guest.console())?;
    Err(Stop::new(StopKind::Exit(c.int(0)), format!("the program exited with code {}", c.int(0))))
}

fn assert_fail(c: &mut Call<'_>, condition: usize) -> Result<Datum> {
    let [condition, file] =
        [c.string(condition)?, c.string(1)?].map(|text| String::from_utf8_lossy(&text).into_owned());
    Err(Stop::new(StopKind::Trap, format!("{file}:{}: the assertion `{condition}` failed", c.int(2))))
}

fn at_exit(c: &mut Call<'_>, argument: Option<Pointer>) -> Result<Datum> {
    c.library.exit_handlers.borrow_mut().push((c.pointer(0), argument));
    ok(0)
}

/// The list of pointers to each `NAME=VALUE`, which a null pointer ends.
fn environment(c: &mut Call<'_>) -> Result<Pointer> {
    if let Some(list) = c.library.environment.get() {
        return Ok(list);
    }
    let variables = c.guest.console().environment();
    let list = c.guest.allocate_or_stop(c.word() * (variables.len() as u64 + 1))?;
    let (mut slot, word) = (list, c.word());
    for variable in variables {
        let text = c.guest.allocate_or_stop(variable.len() as u64 + 1)?;
        c.guest.write_string(text, variable.as_bytes())?;
        c.guest.write_pointer(slot, text)?;
        slot = slot.plus(word);
    }
    c.guest.write_pointer(slot, Pointer::NULL)?;
    c.library.environment.set(Some(list));
    Ok(list)
}

fn getenv(c: &mut Call<'_>) -> Result<Datum> {
    let name = c.string(0)?;
    let has_name = |variable: &String| variable.split_once('=').is_some_and(|it| it.0.as_bytes() == name);
    let Some(index) = c.guest.console().environment().iter().position(has_name) else { return ok(None) };
    let slot = environment(c)?.plus(c.word() * index as u64);
    ok(c.guest.read_pointer(slot)?.plus(name.len() as u64 + 1))
}

fn new(c: &mut Call<'_>) -> Result<Datum> {
    ok(c.guest.allocate_or_stop(c.size(0))?)
}

/// The result is returned through a pointer, and its two members have `size` bytes each.
fn divide(c: &mut Call<'_>, size: u64) -> Result<Datum> {
    let (dividend, divisor) = (i128::from(c.long(1)), i128::from(c.long(2)));
    let quotient = dividend.checked_div(divisor).filter(|&quotient| quotient < 1 << (8 * size - 1));
    let quotient = quotient.ok_or_else(|| Stop::undefined("division by zero, or one that overflows"))?;
    c.guest.write_int(c.pointer(0), size, quotient as u128)?;
    ok(c.guest.write_int(c.pointer(0).plus(size), size, (dividend % divisor) as u128)?)
}

fn srand(c: &mut Call<'_>) -> Result<Datum> {
    c.library.random.set(u64::from(c.int(0).wrapping_sub(1) as u32));
    ok(())
}

/// Knuth's linear congruential generator, so that the numbers are those of WASI's C library.
fn rand(c: &mut Call<'_>) -> Result<Datum> {
    c.library.random.update(|state| state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    // `RAND_MAX` has 15 bits on Windows.
    ok(c.library.random.get() >> if c.target().platform == Platform::Windows { 49 } else { 33 })
}

/// A merge sort, which stays in bounds whatever the comparison answers.
fn qsort(c: &mut Call<'_>) -> Result<Datum> {
    let (base, count, size, compare) = (c.pointer(0), c.size(1), c.size(2), c.pointer(3));
    if count < 2 || size == 0 {
        return ok(());
    }
    let merged = c.guest.allocate_or_stop(count.saturating_mul(size))?;
    let element = |index: u64| base.plus(index * size);
    for run in (0..=(count - 1).ilog2()).map(|level| 1u64 << level) {
        for start in (0..count).step_by(2 * run as usize) {
            let (middle, end) = (count.min(start + run), count.min(start + 2 * run));
            let (mut left, mut right) = (start, middle);
            for index in start..end {
                let pair = [element(left).into(), element(right).into()];
                let is_left = right == end || left < middle && c.guest.call(compare, &pair)? <= 0;
                let next = if is_left { &mut left } else { &mut right };
                c.guest.copy(merged.plus(index * size), element(*next), size, false)?;
                *next += 1;
            }
        }
        c.guest.copy(base, merged, count * size, false)?;
    }
    ok(c.guest.free(merged)?)
}

fn bsearch(c: &mut Call<'_>) -> Result<Datum> {
    let (mut low, mut high) = (0, c.size(2));
    while low < high {
        let middle = low.midpoint(high);
        let element = c.pointer(1).plus(middle.wrapping_mul(c.size(3)));
        match c.guest.call(c.pointer(4), &[c.pointer(0).into(), element.into()])? {
            0 => return ok(element),
            1.. => low = middle + 1,
            _ => high = middle,
        }
    }
    ok(None)
}
