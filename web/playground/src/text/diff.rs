//! Lines up two versions of IR.
//!
//! Removing one unnamed value renumbers all that follow, so a plain diff marks nearly every line. Here lines are matched
//! by the instruction's identity where a trace knows it, and else by their text without such numbers. A matched pair is
//! the same if each number in it names, on both sides, values whose definitions are matched too, and
//! attribute groups and metadata with the same contents.

use std::borrow::Cow;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, Interner};
use llathe_driver::trace::Snapshot;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::lexer::{Kind, Language, Token, tokens};
use super::references::{References, is_reference};
use crate::state::Hiding;

#[derive(Default, Serialize, Deserialize)]
pub struct Side {
    pub text: String,
    /// The line, from 1, and the id of each instruction and of each block, where they are known.
    pub instructions: Vec<(usize, u32)>,
    blocks: Vec<(usize, u32)>,
}

impl From<String> for Side {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<&Snapshot> for Side {
    fn from(snapshot: &Snapshot) -> Self {
        Self {
            text: snapshot.text.clone() + &snapshot.definitions,
            instructions: snapshot.instructions.iter().map(|it| (it.line, it.id)).collect(),
            blocks: snapshot.blocks.iter().map(|it| (it.first_line, it.id)).collect(),
        }
    }
}

/// A line of each version, from 0, or of only one.
#[derive(Clone, Copy, PartialEq)]
pub struct Row {
    pub lines: [Option<usize>; 2],
    pub is_same: bool,
}

impl Row {
    pub fn to_words(self) -> [u32; 3] {
        let [before, after] = self.lines.map(|line| line.map_or(0, |line| line as u32 + 1));
        [before, after, self.is_same.into()]
    }

    pub fn from_words([before, after, is_same]: [u32; 3]) -> Self {
        Self { lines: [before, after].map(|word| (word as usize).checked_sub(1)), is_same: is_same != 0 }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Instruction(u32),
    Block(u32),
    Definition,
    Text(String),
}

struct Line<'a> {
    index: usize,
    text: Cow<'a, str>,
    key: imara_diff::Token,
}

/// The tokens that mean something. The one comment that does spells out a function's attributes.
fn code(line: &str) -> impl Iterator<Item = Token<'_>> {
    tokens(line, Language::Ir)
        .filter(|token| token.kind != Kind::Comment || token.text.starts_with("; Function Attrs:"))
}

fn shape<'a>(token: Token<'a>) -> &'a str {
    if token.number().is_some() { "%" } else { token.text }
}

fn keyed<'a>(side: &'a Side, hiding: Hiding, keys: &mut Interner<Key>) -> Vec<Line<'a>> {
    let blocks = side.blocks.iter().map(|&(line, id)| (line, Key::Block(id)));
    let instructions = side.instructions.iter().map(|&(line, id)| (line, Key::Instruction(id)));
    let mut known: FxHashMap<_, _> = blocks.chain(instructions).collect();
    let line = |(index, text)| {
        let text = hiding.apply(text)?;
        let key = known.remove(&(index + 1)).unwrap_or_else(|| {
            match text.starts_with("define ") && !side.blocks.is_empty() {
                true => Key::Definition,
                false => Key::Text(code(&text).flat_map(|token| [shape(token), " "]).collect()),
            }
        });
        Some(Line { index, text, key: keys.intern(key) })
    };
    side.text.lines().enumerate().filter_map(line).collect()
}

pub fn align(sides: &[Side; 2], hiding: Hiding) -> Vec<Row> {
    let mut keys = Interner::new(0);
    let [before, after] = sides.each_ref().map(|side| keyed(side, hiding, &mut keys));
    let [old_keys, new_keys] = [&before, &after].map(|lines| lines.iter().map(|line| line.key).collect::<Vec<_>>());
    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Histogram, &old_keys, &new_keys, keys.num_tokens());

    // Lines without a partner are set beside those that took their place.
    let (mut pairs, mut old, mut new) = (Vec::new(), 0, 0);
    while old < before.len() || new < after.len() {
        let is_removed = old < before.len() && diff.is_removed(old as u32);
        let is_added = new < after.len() && diff.is_added(new as u32);
        let is_matched = !is_removed && !is_added;
        let (takes_old, takes_new) = (is_matched || is_removed, is_matched || is_added);
        pairs.push(Pair {
            lines: [before.get(old).filter(|_| takes_old), after.get(new).filter(|_| takes_new)],
            is_matched,
        });
        (old, new) = (old + usize::from(takes_old), new + usize::from(takes_new));
    }
    let starts_function = |pair: &Pair<'_>| pair.lines[0].is_some_and(|line| line.text.starts_with("define "));
    let references = sides.each_ref().map(|side| References::new(&side.text));
    pairs.chunk_by(|_, next| !starts_function(next)).flat_map(|pairs| judge(pairs, &references)).collect()
}

struct Pair<'a> {
    lines: [Option<&'a Line<'a>>; 2],
    is_matched: bool,
}

/// The number of the value or block that a line defines.
fn defined(line: &Line<'_>) -> Option<u32> {
    code(&line.text).next().filter(|token| token.kind != Kind::Metadata)?.number()
}

/// Tells which pairs of one function are the same.
fn judge(pairs: &[Pair<'_>], [before, after]: &[References<'_>; 2]) -> Vec<Row> {
    // What each old number became. Arguments and an unnamed entry block have no line, and keep theirs.
    let renumbering =
        |pair: &Pair<'_>| Some((defined(pair.lines[0]?)?, pair.lines[1].filter(|_| pair.is_matched).and_then(defined)));
    let numbers: FxHashMap<u32, Option<u32>> = pairs.iter().filter_map(renumbering).collect();
    let agree = |old: Token<'_>, new: Token<'_>| match (old.number(), new.number()) {
        _ if is_reference(&old) || is_reference(&new) => {
            is_reference(&old) && is_reference(&new) && before.meaning(old) == after.meaning(new)
        }
        (Some(old), Some(new)) => numbers.get(&old).map_or(old == new, |&became| became == Some(new)),
        _ => old.text == new.text,
    };
    let is_same = |old: &str, new: &str| {
        let mut rest = code(new);
        code(old).all(|token| rest.next().is_some_and(|other| agree(token, other))) && rest.next().is_none()
    };
    let row = |pair: &Pair<'_>| Row {
        lines: pair.lines.map(|line| line.map(|line| line.index)),
        is_same: pair.is_matched && matches!(pair.lines, [Some(old), Some(new)] if is_same(&old.text, &new.text)),
    };
    pairs.iter().map(row).collect()
}

/// The bytes of `line` in which it differs from `other`. Numbers count only if nothing else differs.
pub fn emphasis(line: &str, other: &str) -> Range<usize> {
    let [ours, theirs] = [line, other].map(|line| code(line).collect::<Vec<_>>());
    let differing = |agree: &dyn Fn(usize, Token<'_>, Token<'_>) -> bool| {
        let head = ours.iter().zip(&theirs).enumerate().take_while(|&(at, (&a, &b))| agree(at, a, b)).count();
        let tails = ours[head..].iter().rev().zip(theirs[head..].iter().rev());
        let tail = tails.take_while(|&(&a, &b)| agree(usize::MAX, a, b)).count();
        (head < ours.len().max(theirs.len())).then(|| &ours[head..ours.len() - tail])
    };
    let tokens =
        differing(&|_, a, b| shape(a) == shape(b)).or_else(|| differing(&|at, a, b| at == 0 || a.text == b.text));
    match tokens {
        // Lines with next to nothing in common are not versions of each other.
        Some(tokens @ [first, ..]) if tokens.len() + 2 < ours.len() => {
            first.start..tokens[tokens.len() - 1].range().end
        }
        _ => 0..0,
    }
}
