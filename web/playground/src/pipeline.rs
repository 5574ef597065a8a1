//! A pipeline as a list of passes, and its way back to text.

use llathe_driver::catalogue::{PassKind, Step};
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The name with its parameters.
    pub text: String,
    pub kind: PassKind,
    /// Which walk of the call graph it is part of.
    pub walk: Option<usize>,
    pub on: bool,
}

impl From<&Step> for Entry {
    fn from(step: &Step) -> Self {
        Self { text: step.text.clone(), kind: step.kind, walk: step.call_graph.then_some(step.group), on: true }
    }
}

/// The walk that each entry is in. A pass that was moved into the middle of one joins it, if it can.
pub fn walks(entries: &[Entry]) -> Vec<Option<usize>> {
    let own = |entry: &Entry| entry.walk.or((entry.kind == PassKind::CallGraph).then_some(usize::MAX));
    let bounds = |entry: &&Entry| own(entry).is_some() || entry.kind == PassKind::Module;
    let walk = |(index, entry): (usize, &Entry)| {
        let before = entries[..index].iter().rfind(bounds).and_then(own);
        let after = entries[index + 1..].iter().find(bounds).and_then(own);
        let around = before.filter(|_| before == after);
        if entry.kind == PassKind::Module { None } else { around.or(own(entry)) }
    };
    entries.iter().enumerate().map(walk).collect()
}

/// The pipeline text of the entries that are on.
pub fn text(entries: &[Entry]) -> String {
    let entries: Vec<_> = entries.iter().filter(|entry| entry.on).cloned().collect();
    let placed: Vec<_> = entries.iter().zip(walks(&entries)).collect();
    let is_loop = |entry: &Entry| entry.kind == PassKind::Loop;
    let is_per_function = |entry: &Entry| !matches!(entry.kind, PassKind::Module | PassKind::CallGraph);
    let groups = placed.chunk_by(|a, b| a.1 == b.1).map(|group| {
        let runs = group.chunk_by(|a, b| is_per_function(a.0) == is_per_function(b.0)).map(|run| {
            let loops = run.chunk_by(|a, b| is_loop(a.0) == is_loop(b.0));
            let loops = loops.map(|run| adapted("loop", is_loop(run[0].0), run.iter().map(|it| it.0.text.clone())));
            adapted("function", is_per_function(run[0].0), loops)
        });
        adapted("cgscc", group[0].1.is_some(), runs)
    });
    adapted("module", false, groups)
}

fn adapted(adaptor: &str, is_needed: bool, parts: impl Iterator<Item = String>) -> String {
    let list = parts.collect::<Vec<_>>().join(",");
    if is_needed { format!("{adaptor}({list})") } else { list }
}
