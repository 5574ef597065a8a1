//! Finds where the top-level items start, jumping over whatever is in brackets.
//!
//! The skim reports no errors. Each item is later read in full and must end where the next one starts.

use memchr::{memchr, memchr2, memchr3};

use super::cursor::{Cursor, skip_comments};
use crate::text::spelling::is_name_byte;

/// How many brackets without a partner are stepped over. Each costs a search to the end of the text.
const UNCLOSED_LIMIT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ItemKind {
    /// `source_filename`, `target` or `module asm`.
    Header,
    Type,
    Comdat,
    /// A variable, alias or ifunc.
    Data,
    Declaration,
    Definition,
    AttributeGroup,
    Metadata,
    NamedMetadata,
    /// Use-list orders and summary entries, which mean nothing to the program.
    Ignored,
    /// Whatever stands before the first item.
    Stray,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub kind: ItemKind,
    pub start: u32,
    pub end: u32,
    /// Where the name of a global is; 0 for a function without one.
    pub name: u32,
    /// Whether the item may be a global outside the default address space.
    pub may_state_space: bool,
}

impl Item {
    pub fn len(&self) -> usize {
        (self.end - self.start) as usize
    }
}

struct Skimmer<'a> {
    cursor: Cursor<'a>,
    items: Vec<Item>,
    /// The next `;` or `/`, unless the cursor has passed it.
    next_comment: usize,
    unclosed: usize,
}

pub(super) fn skim(source: &[u8]) -> Vec<Item> {
    let mut skimmer = Skimmer { cursor: Cursor { source, pos: 0 }, items: Vec::new(), next_comment: 0, unclosed: 0 };
    skimmer.cursor.advance(if source.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 });
    let first = skimmer.cursor.pos;
    while skimmer.cursor.pos < source.len() && skimmer.unclosed < UNCLOSED_LIMIT {
        skimmer.step();
    }
    let mut items = skimmer.items;
    let end = items.first().map_or(source.len() as u32, |item| item.start);
    if end as usize != first {
        items.insert(0, Item { kind: ItemKind::Stray, start: first as u32, end, name: 0, may_state_space: false });
    }
    items
}

impl Skimmer<'_> {
    fn begin(&mut self, kind: ItemKind, start: usize) {
        let (start, end) = (start as u32, self.cursor.source.len() as u32);
        if let Some(last) = self.items.last_mut() {
            last.end = start;
        }
        let name = if kind == ItemKind::Data { start } else { 0 };
        self.items.push(Item { kind, start, end, name, may_state_space: false });
    }

    fn step(&mut self) {
        match self.cursor.peek() {
            b'{' => self.skip_group(b'{', b'}'),
            b'(' => self.skip_group(b'(', b')'),
            b'[' => self.skip_group(b'[', b']'),
            b'"' => self.skip_string(0),
            b'%' | b'@' | b'$' | b'!' | b'^' => self.name(),
            b'/' if self.cursor.peek_at(1) == b'*' => self.unclosed = UNCLOSED_LIMIT,
            byte if is_name_byte(byte) => self.word(),
            _ => self.cursor.advance(1),
        }
    }

    fn skip_string(&mut self, ahead: usize) {
        let rest = &self.cursor.rest()[ahead + 1..];
        self.cursor.advance(ahead + 1 + memchr(b'"', rest).map_or(rest.len(), |len| len + 1));
    }

    fn name(&mut self) {
        let (start, sigil, first) = (self.cursor.pos, self.cursor.peek(), self.cursor.peek_at(1));
        if first == b'"' {
            self.skip_string(1);
        } else if let Some((_, len)) = self.cursor.peek_short_number() {
            self.cursor.advance(len);
        } else {
            let name = self.cursor.rest()[1..].iter().take_while(|&&byte| is_name_byte(byte) || byte == b'\\');
            self.cursor.advance(1 + name.count());
        }
        if !self.cursor.eat(b'=') {
            if let (b'@', Some(item)) = (sigil, self.items.last_mut())
                && item.name == 0
                && matches!(item.kind, ItemKind::Declaration | ItemKind::Definition)
            {
                item.name = start as u32;
            }
            return;
        }
        let kind = match sigil {
            b'%' if self.cursor.at_word("type") => ItemKind::Type,
            b'%' => return,
            b'@' => ItemKind::Data,
            b'$' => ItemKind::Comdat,
            b'!' if first.is_ascii_digit() => ItemKind::Metadata,
            b'!' => ItemKind::NamedMetadata,
            _ => ItemKind::Ignored,
        };
        self.begin(kind, start);
    }

    fn word(&mut self) {
        let start = self.cursor.pos;
        let kind = match self.cursor.word() {
            _ if self.cursor.peek() == b':' => return,
            b"define" => ItemKind::Definition,
            b"declare" => ItemKind::Declaration,
            b"attributes" => ItemKind::AttributeGroup,
            b"source_filename" | b"module" => ItemKind::Header,
            b"target" if self.cursor.peek() != b'(' => ItemKind::Header,
            b"uselistorder" | b"uselistorder_bb" | b"deplibs" => ItemKind::Ignored,
            b"addrspace" | b"alias" | b"ifunc" => {
                return self.items.last_mut().into_iter().for_each(|item| item.may_state_space = true);
            }
            _ => return,
        };
        self.begin(kind, start);
    }

    /// Without a partner only the bracket is skipped, so that later items still define their names.
    fn skip_group(&mut self, open: u8, close: u8) {
        let len = self.group_end(open, close).map(|end| end - self.cursor.pos);
        if len.is_none() {
            self.unclosed += 1;
            self.next_comment = 0;
        }
        self.cursor.advance(len.unwrap_or(1));
    }

    fn group_end(&mut self, open: u8, close: u8) -> Option<usize> {
        let source = self.cursor.source;
        let (mut pos, mut depth, mut next_mark) = (self.cursor.pos + 1, 1usize, 0);
        loop {
            if next_mark < pos {
                next_mark = pos + memchr3(open, close, b'"', &source[pos..])?;
            }
            if self.next_comment < pos {
                self.next_comment = memchr2(b';', b'/', &source[pos..]).map_or(source.len(), |len| pos + len);
            }
            if self.next_comment < next_mark {
                pos = skip_comments(source, self.next_comment);
                if source[pos..].starts_with(b"/*") {
                    return None;
                }
                pos = pos.max(self.next_comment + 1);
                continue;
            }
            pos = next_mark + 1;
            match source[next_mark] {
                b'"' => pos += memchr(b'"', &source[pos..])? + 1,
                mark if mark == open => depth += 1,
                _ if depth == 1 => return Some(pos),
                _ => depth -= 1,
            }
        }
    }
}
