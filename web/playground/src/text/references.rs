//! What `#0` and `!0` stand for in a text. Their numbers say nothing about that.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashMap;

use super::lexer::{Kind, Language, Token, tokens};

/// How many levels of tuples within tuples count. They may form cycles.
const DEPTH: usize = 4;

/// A hash of the definition of each attribute group and metadata node.
pub struct References<'a>(FxHashMap<&'a str, u64>);

pub fn is_reference(token: &Token<'_>) -> bool {
    token.kind == Kind::Metadata && token.number().is_some()
}

impl<'a> References<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut own, mut tuples) = (FxHashMap::default(), Vec::new());
        for line in text.lines() {
            let definition = line.strip_prefix("attributes ").or(line.starts_with('!').then_some(line));
            let Some((name, content)) = definition.and_then(|it| it.split_once(" = ")) else { continue };
            let (inner, rest): (Vec<_>, Vec<_>) = tokens(content, Language::Ir).partition(is_reference);
            let hash = hash(rest.iter().map(|token| token.text));
            own.insert(name, hash);
            // Debug information is not followed: all of it hangs together, so one change would mark every line.
            if content.trim_start_matches("distinct ").starts_with("!{") {
                tuples.push((name, hash, inner));
            }
        }
        for _ in 0..DEPTH {
            let deeper = |(name, start, inner): &(&'a str, u64, Vec<Token<'a>>)| {
                (*name, hash(inner.iter().map(|token| own.get(token.text)).chain([Some(start)])))
            };
            let next: Vec<_> = tuples.iter().map(deeper).collect();
            own.extend(next);
        }
        Self(own)
    }

    /// Nothing if the text does not define it.
    pub fn meaning(&self, reference: Token<'_>) -> Option<u64> {
        self.0.get(reference.text).copied()
    }
}

/// The default hasher has 64 bits on wasm32 too.
fn hash(items: impl Iterator<Item = impl Hash>) -> u64 {
    let mut hasher = DefaultHasher::new();
    items.for_each(|item| item.hash(&mut hasher));
    hasher.finish()
}
