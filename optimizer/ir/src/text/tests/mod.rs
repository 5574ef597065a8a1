//! Tests of the reader and the printer, which feed text in and look at the text or the error that comes out.

mod errors;
mod printing;
mod round_trips;
mod upgrades;

use crate::text::{ParseError, ReadOptions, parse};
use crate::{Executor, Module, Serial};

/// Runs the jobs last first, each on a thread of its own.
struct Backwards;

impl Executor for Backwards {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        std::thread::scope(|scope| (0..count).rev().for_each(|index| _ = scope.spawn(move || job(index))));
    }
}

fn try_read(text: &str) -> Result<Module, ParseError> {
    parse(text.as_bytes(), &ReadOptions::default(), &Serial)
}

#[track_caller]
fn read(text: &str) -> Module {
    try_read(text).unwrap_or_else(|error| panic!("{error}, at `{}`", text[error.pos.offset().unwrap()..].trim_end()))
}

/// The lines of a text, without comments, indentation and empty lines.
fn lines(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| line.split(';').next()).map(str::trim).filter(|line| !line.is_empty()).collect()
}

#[track_caller]
fn assert_becomes(input: &str, wanted: &str) {
    let printed = read(input).to_string();
    assert_eq!(lines(&printed), lines(wanted), "\n{printed}");
    assert_eq!(read(&printed).to_string(), printed);
}

#[track_caller]
fn assert_stays(text: &str) {
    assert_becomes(text, text);
}
