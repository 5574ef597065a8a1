//! The routines through which the entry tells what an invoked function returned, wrote and called.

use std::collections::BTreeMap;

use llathe_ir::eval::Float;
use llathe_ir::{ApInt, FloatKind};
use rustc_hash::FxHashMap;

use super::Entry;
use super::layout::{Form, Layout, Part, Run};
use crate::files::cannot_print;
use crate::{Byte, Call, Datum, Pointer, Report, Result, Row, Stop, Stream, float_text, ok, quoted};

/// Notes what an object holds: its address and size, its description and that's length, and whether it is plain text.
pub(super) const WATCH: &str = "llathe.watch";
/// Reports the watched objects that have changed.
pub(super) const REPORT: &str = "llathe.report";
/// Prints a call of a stub, whose arguments are given as to [`WATCH`]. The last is its number of results, and it
/// gives the index of the one that is due.
pub(super) const CALLED: &str = "llathe.called";
/// The width that makes [`Entry::PRINT`] print a pointer.
pub(super) const POINTER: i32 = 1;

/// So many equal values in a row are printed once, with their count.
const LONG_RUN: usize = 8;

pub(crate) const ROUTINES: &[Row] = &[
    (Entry::PRINT, "vpii", print_result),
    (WATCH, "vpipii", watch),
    (REPORT, "v", report),
    (CALLED, "ipipii", called),
];

struct Watched {
    name: String,
    start: Pointer,
    layout: Layout,
    before: Vec<Byte>,
    is_text: bool,
}

#[derive(Default)]
pub(crate) struct Watch {
    objects: Vec<Watched>,
    /// The index of the object at each address.
    starts: BTreeMap<u64, usize>,
    /// How often each stub has been called, by the address of its description.
    calls: FxHashMap<u64, i32>,
}

impl Watch {
    fn pointer(&self, address: u64) -> String {
        let near =
            self.starts.range(..=address).next_back().map(|(start, &index)| (address - start, &self.objects[index]));
        match near.filter(|(offset, object)| *offset <= object.before.len() as u64) {
            _ if address == 0 => "null".into(),
            Some((0, object)) => object.name.clone(),
            Some((offset, object)) => format!("{}+{offset}", object.name),
            None => format!("{address:#x}"),
        }
    }

    /// `None` if the value does not lie within the bytes.
    fn value(&self, c: &Call<'_>, form: Form, bytes: &[Byte]) -> Option<String> {
        let width = match form {
            Form::Int(width) => width,
            Form::Float(kind) => kind.bits(),
            Form::Pointer | Form::Text => 8 * c.word() as u32,
        };
        let bytes = bytes.get(..width.div_ceil(8) as usize)?;
        let number = |part: fn(&Byte) -> u8| {
            let mut parts: Vec<u8> = bytes.iter().map(part).collect();
            if c.target().big_endian {
                parts.reverse();
            }
            ApInt::from_le_bytes(width, &parts)
        };
        let bits = number(|byte| byte.bits);
        Some(match form {
            _ if bytes.iter().any(|byte| byte.is_poison) => "poison".into(),
            _ if !number(|byte| byte.undef).is_zero() => "undef".into(),
            Form::Int(1) => bits.is_one().to_string(),
            Form::Int(_) => bits.to_string(),
            // Engines differ in the sign and payload that they give a NaN.
            Form::Float(kind) if Float::new(kind, bits.low_u128()).is_nan() => "NaN".into(),
            Form::Float(kind) => float_text(Float::new(kind, bits.low_u128())),
            Form::Pointer | Form::Text => self.pointer(bits.low_u128() as u64),
        })
    }

    fn values(&self, c: &Call<'_>, Run { form, offset, count, stride }: Run, bytes: &[Byte]) -> Option<String> {
        let [offset, len, stride] = [offset, count.checked_mul(stride)?, stride].map(|it| usize::try_from(it).ok());
        let bytes = bytes.get(offset?..)?.get(..len?)?;
        if form == Form::Text {
            return Some(quoted(&bytes.iter().map(|byte| byte.bits).collect::<Vec<_>>()));
        }
        let (mut texts, mut values) = (Vec::new(), bytes.chunks(stride.filter(|&it| it > 0)?).peekable());
        while let Some(value) = values.next() {
            let (text, count) =
                (self.value(c, form, value)?, 1 + std::iter::from_fn(|| values.next_if_eq(&value)).count());
            if count < LONG_RUN { texts.extend(vec![text; count]) } else { texts.push(format!("{text} x {count}")) }
        }
        Some(texts.join(", "))
    }

    fn contents(&self, c: &Call<'_>, layout: &Layout, bytes: &[Byte]) -> Result<String> {
        let part = |part: &Part| match part {
            Part::Text(text) => Some(text.clone()),
            Part::Values(run) => self.values(c, *run, bytes),
        };
        layout.0.iter().map(part).collect::<Option<_>>().ok_or_else(misused)
    }
}

fn misused() -> Stop {
    Stop::undefined("a routine that is for llathe's entry is called with other arguments")
}

/// The width that makes [`Entry::PRINT`] print a floating-point number of this kind: minus its own, and one less where
/// another kind has the same.
pub(super) fn float_code(kind: FloatKind) -> i32 {
    -(kind.bits() as i32) - i32::from(matches!(kind, FloatKind::BFloat | FloatKind::PpcFp128))
}

/// Prints one number of an invoked function's result, and a separator.
fn print_result(c: &mut Call<'_>) -> Result<Datum> {
    let (form, len) = match c.int(1) {
        POINTER => (Form::Pointer, c.word()),
        width @ 8.. => (Form::Int(width as u32), width as u64 / 8),
        code => {
            let &kind = FloatKind::ALL.iter().find(|&&kind| float_code(kind) == code).ok_or_else(misused)?;
            (Form::Float(kind), u64::from(kind.bits() / 8))
        }
    };
    let bytes = c.guest.peek(c.pointer(0), len)?;
    let text = c.library.watch.borrow().value(c, form, &bytes).ok_or_else(misused)?;
    let text = format!("{text}{}", char::from(c.int(2) as u8));
    ok(c.guest.console().report(Report::Result(&text)).map_err(cannot_print)?)
}

/// The name in the first line of a description, the layout in the others, and the bytes that they describe.
fn described(c: &mut Call<'_>) -> Result<(String, Layout, Vec<Byte>)> {
    let description = String::from_utf8_lossy(&c.guest.read(c.pointer(2), (c.int(3) as u32).into())?).into_owned();
    let (name, layout) = description.split_once('\n').ok_or_else(misused)?;
    let bytes = c.guest.peek(c.pointer(0), (c.int(1) as u32).into())?;
    Ok((name.into(), Layout::decode(layout).ok_or_else(misused)?, bytes))
}

fn watch(c: &mut Call<'_>) -> Result<Datum> {
    let ((name, layout, before), start) = (described(c)?, c.pointer(0));
    let watch = &mut *c.library.watch.borrow_mut();
    watch.starts.insert(start.address, watch.objects.len());
    watch.objects.push(Watched { name, start, layout, before, is_text: c.int(4) != 0 });
    ok(())
}

fn report(c: &mut Call<'_>) -> Result<Datum> {
    let watch = c.library.watch.borrow();
    for Watched { name, start, layout, before, is_text } in &watch.objects {
        let bytes = c.guest.peek(*start, before.len() as u64)?;
        if bytes == *before {
            continue;
        }
        // The interpreter also sees padding turn `undef`, which no engine does.
        let contents = &watch.contents(c, layout, &bytes)?;
        if *contents != watch.contents(c, layout, before)? {
            c.guest.console().report(Report::Memory { name, contents, is_text: *is_text }).map_err(cannot_print)?;
        }
    }
    ok(())
}

fn called(c: &mut Call<'_>) -> Result<Datum> {
    let ((name, layout, bytes), mut watch) = (described(c)?, c.library.watch.borrow_mut());
    let line = format!("{name}({})\n", watch.contents(c, &layout, &bytes)?);
    c.guest.console().write(Stream::Output, line.as_bytes()).map_err(cannot_print)?;
    let due = watch.calls.entry(c.pointer(2).address).or_default();
    ok(std::mem::replace(due, due.saturating_add(1).min(c.int(4).saturating_sub(1))))
}
