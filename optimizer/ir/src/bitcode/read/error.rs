//! Errors. Code that looks at one record says what is wrong, and the loop that read the record adds where.

use crate::SourcePos;
use crate::read::{ParseError, Parsed};

/// The newest LLVM whose bitcode is known.
pub(super) const NEWEST_LLVM: u32 = 22;

/// An error that has no place yet.
#[cold]
pub(super) fn fail<T>(message: impl Into<String>) -> Parsed<T> {
    Err(Box::new(ParseError { pos: SourcePos::NONE, message: message.into() }))
}

/// A number that no known LLVM gives this meaning.
#[cold]
pub(super) fn unknown<T>(what: &str, number: u64) -> Parsed<T> {
    fail(format!("unknown {what} {number}: the file is damaged, or not from LLVM 14 to {NEWEST_LLVM}"))
}

/// A number that names nothing in its table.
#[cold]
pub(super) fn missing<T>(what: &str, number: u64) -> Parsed<T> {
    fail(format!("there is no {what} {number}"))
}

/// Entry `number` of a table of the file.
#[inline]
pub(super) fn entry<'t, T>(table: &'t [T], what: &str, number: u64) -> Parsed<&'t T> {
    usize::try_from(number).ok().and_then(|index| table.get(index)).map_or_else(|| missing(what, number), Ok)
}

/// What `number` means, of the `meanings` that the format counts from zero.
#[inline]
pub(super) fn meaning<T: Copy>(meanings: &[T], what: &str, number: u64) -> Parsed<T> {
    usize::try_from(number)
        .ok()
        .and_then(|index| meanings.get(index))
        .map_or_else(|| unknown(what, number), |it| Ok(*it))
}

/// Gives an error the byte `offset`, unless it has a place.
pub(super) fn at(offset: usize) -> impl Fn(Box<ParseError>) -> Box<ParseError> {
    move |mut error| {
        if error.pos == SourcePos::NONE {
            error.pos = SourcePos::at(offset);
        }
        error
    }
}

/// Puts into the message what a line of text would have shown: the byte, the function, and who wrote the file.
#[cold]
pub(super) fn describe(error: &ParseError, function: Option<&str>, producer: &str) -> ParseError {
    let mut message = "cannot read the bitcode".to_owned();
    if !producer.is_empty() {
        message += &format!(" of {producer}");
    }
    if let Some(offset) = error.pos.offset() {
        message += &format!(" at byte {offset}");
    }
    if let Some(name) = function {
        message += &format!(", in function `@{name}`");
    }
    ParseError { pos: error.pos, message: format!("{message}: {}", error.message) }
}
