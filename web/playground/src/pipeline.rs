//! A pipeline as a list of passes, and its way back to text.

use imara_diff::{Algorithm, Diff, Interner};
use llathe_driver::catalogue::{PassKind, Step};
use serde::{Deserialize, Serialize};

/// The presets, with what each is for.
pub const LEVELS: [(&str, &str); 6] = [
    ("O0", "No optimization"),
    ("O1", "Quick optimization"),
    ("O2", "Fast code"),
    ("O3", "Fast code, even if it is larger"),
    ("Os", "Small code that is still fast"),
    ("Oz", "The smallest code"),
];

/// What follows `-passes=`, if `typed` begins with that option in one of its spellings.
pub fn after_option(typed: &str) -> Option<&str> {
    let option = typed.strip_prefix("--").or_else(|| typed.strip_prefix('-'))?;
    option.strip_prefix("passes").or_else(|| option.strip_prefix('p'))?.strip_prefix(['=', ' '])
}

/// The pipeline text that is meant by what was typed, which may be from a command line: `-O2` or `-passes='…'`.
pub fn meant(typed: &str) -> String {
    let typed = typed.trim();
    if let Some((level, _)) = LEVELS.iter().find(|it| it.0 == typed.trim_start_matches('-')) {
        return format!("default<{level}>");
    }
    let text = after_option(typed).unwrap_or(typed).trim_start();
    ['\'', '"'].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text).into()
}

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

/// Puts the entries of `old` that are off into `new`, each after the passes that it followed. One that `new` has gained
/// was switched on by typing it.
pub fn with_switched_off(new: &[Entry], old: &[Entry]) -> Vec<Entry> {
    let mut texts = Interner::new(0);
    let [before, after] = [old, new]
        .map(|list| list.iter().filter(|it| it.on).map(|it| texts.intern(it.text.as_str())).collect::<Vec<_>>());
    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Histogram, &before, &after, texts.num_tokens());
    let mut gained: Vec<_> = (0..).zip(new).filter(|it| diff.is_added(it.0)).map(|it| &it.1.text).collect();
    let (mut merged, mut passed, mut taken) = (Vec::<Entry>::new(), 0, 0);
    for entry in old {
        if entry.on {
            // An entry that has gone stands for one that has come in its place, if any has.
            let is_added = |at: &usize| *at < new.len() && diff.is_added(*at as u32);
            let end = match diff.is_removed(passed) {
                true => taken + usize::from(is_added(&taken)),
                false => taken + (taken..).take_while(is_added).count() + 1,
            };
            merged.extend_from_slice(&new[taken..end]);
            (passed, taken) = (passed + 1, end);
        } else if let Some(at) = gained.iter().position(|text| **text == entry.text) {
            gained.remove(at);
        } else {
            let around = merged.last().and_then(|it| it.walk).or_else(|| new.get(taken)?.walk);
            merged.push(Entry { walk: entry.walk.and(around), ..entry.clone() });
        }
    }
    merged.extend_from_slice(&new[taken..]);
    merged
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
