//! What is shown of a line, as a line of data may have millions of characters.

use std::ops::Range;

use super::diff::emphasis;

/// A line up to this many bytes is shown whole.
pub const LONGEST_LINE: usize = 600;
/// A change up to this many bytes is shown whole, and of a longer one both ends.
const LONGEST_CHANGE: usize = 20_000;
/// How many bytes are shown of a long line's start, and on each side of its change. Few, so that the change is in view.
const HEAD: usize = 16;
const CONTEXT: usize = 12;

pub struct Excerpt {
    /// In order, and apart.
    pub parts: Vec<Range<usize>>,
    pub marked: Range<usize>,
}

impl Excerpt {
    pub fn unchanged(line: &str) -> Self {
        Self::new(line, std::iter::once(0..LONGEST_LINE), 0..0)
    }

    /// `other` is the line that it replaced, or that replaced it.
    pub fn changed(line: &str, other: Option<&str>) -> Self {
        let marked = other.map_or(0..0, |other| emphasis(line, other));
        if line.len() <= LONGEST_LINE {
            return Self { marked, ..Self::unchanged(line) };
        }
        let Range { start, end } = other.map_or(0..line.len(), |other| differing_bytes(line, other));
        let (from, to, half) = (start.saturating_sub(CONTEXT), end + CONTEXT, LONGEST_CHANGE / 2);
        let parts = [0..HEAD, from..to.min(from + half), from.max(to.saturating_sub(half))..to];
        Self::new(line, parts, marked.start.max(start)..marked.end.min(end))
    }

    fn new(line: &str, wanted: impl IntoIterator<Item = Range<usize>>, marked: Range<usize>) -> Self {
        let mut parts = Vec::<Range<usize>>::new();
        for part in wanted {
            let part = line.floor_char_boundary(part.start)..line.ceil_char_boundary(part.end);
            match parts.last_mut() {
                Some(last) if part.start <= last.end => last.end = last.end.max(part.end),
                _ => parts.push(part),
            }
        }
        Self { parts, marked }
    }

    /// With an ellipsis after each part.
    pub fn columns(&self) -> usize {
        self.parts.iter().map(|part| part.len() + 1).sum()
    }
}

/// What is left of `line` without the start and the end that `other` has too.
fn differing_bytes(line: &str, other: &str) -> Range<usize> {
    let length = |(ours, theirs): (char, char)| (ours == theirs).then(|| ours.len_utf8());
    let head: usize = line.chars().zip(other.chars()).map_while(length).sum();
    let tail: usize = line[head..].chars().rev().zip(other[head..].chars().rev()).map_while(length).sum();
    head..line.len() - tail
}
