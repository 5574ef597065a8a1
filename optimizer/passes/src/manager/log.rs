//! What passes tell the user: counters and remarks. Both belong to one run.

use std::collections::BTreeMap;

use llathe_ir::{Function, Inst, MdOperand, Symbol};

/// Counters by `pass.counter` name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statistics(BTreeMap<String, u64>);

impl Statistics {
    /// The value of a counter, or 0.
    pub fn get(&self, name: &str) -> u64 {
        self.0.get(name).copied().unwrap_or(0)
    }

    /// Every counter, by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.iter().map(|(name, &count)| (name.as_str(), count))
    }

    pub(super) fn add(&mut self, name: String, count: u64) {
        *self.0.entry(name).or_default() += count;
    }
}

/// Whether a remark reports a success, a missed chance or a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemarkKind {
    /// The pass did something.
    Passed,
    /// The pass could not do something.
    Missed,
    /// The pass found something out.
    Analysis,
}

/// A note from a pass about one place in the program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// Its kind.
    pub kind: RemarkKind,
    /// The pass that made it.
    pub pass: String,
    /// A short name for this sort of remark.
    pub name: &'static str,
    /// The function that it is about.
    pub function: String,
    /// The source file, line and column, from debug information.
    pub location: Option<(String, u32, u32)>,
    /// What it says.
    pub message: String,
}

pub(super) fn source_location(f: Function<'_>, inst: Inst) -> Option<(String, u32, u32)> {
    let cx = f.cx;
    let location = cx.md_location(f.loc(inst)?)?;
    let file = cx.md_field(location.scope, Symbol::FILE)?.as_node()?;
    let MdOperand::String(name) = cx.md_field(file, cx.symbol("filename"))? else { return None };
    Some((cx.text(name).into_owned(), location.line, location.column.into()))
}

/// What was said while one function, or the module, was worked on.
#[derive(Default)]
pub(super) struct Log {
    pub statistics: Statistics,
    pub remarks: Vec<Remark>,
}

impl Log {
    pub(super) fn append(&mut self, other: Self) {
        other.statistics.0.into_iter().for_each(|(name, count)| self.statistics.add(name, count));
        self.remarks.extend(other.remarks);
    }
}
