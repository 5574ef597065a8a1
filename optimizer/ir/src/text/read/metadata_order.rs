//! Reads the numbered metadata, in an order that lets nodes be interned by content.
//!
//! Distinct nodes, and one node of each cycle, get their ids beforehand. The others are read in layers, each of which
//! refers only to earlier ones and can be read in parallel.

use std::sync::OnceLock;

use memchr::{memchr, memchr2, memmem};

use super::cursor::Cursor;
use super::module::{FirstError, ModuleReader};
use super::names::Name;
use super::parser::Parser;
use super::skim::{Item, ItemKind};
use super::{Parsed, error_at};
use crate::{Executor, MdNode, Sort};

/// How many nodes are worth a job of their own.
const NODES_PER_JOB: usize = 1024;

struct Definition {
    item: Item,
    /// Where the content starts.
    content: usize,
    distinct: bool,
    may_have_comment: bool,
    /// The length of the longest chain of references from here to nodes without an id.
    layer: u32,
    visited: bool,
    finished: bool,
}

impl ModuleReader<'_> {
    pub fn read_metadata(&mut self, items: &[Item], executor: &dyn Executor) {
        let items = items.iter().filter(|item| item.kind == ItemKind::Metadata);
        let count = items.clone().count();
        self.scope.node_indices.reset(self.source.len() / 4);
        let mut definitions = Vec::with_capacity(count);
        self.scope.nodes.reserve(count);
        for item in items {
            let definition = self.number_node(item);
            definitions.extend(self.errors.check(definition));
        }
        self.assign_layers(&mut definitions);

        let is_kept = |&index: &usize| self.scope.nodes[index].get() != Some(&None);
        let mut order: Vec<usize> = (0..definitions.len()).filter(is_kept).collect();
        order.sort_on(|&index| definitions[index].layer);
        let new_parser = || Parser::new(self.source, &self.module.cx, &self.scope);
        let read = |parser: &mut Parser, indices: &[usize]| {
            let mut errors = FirstError::default();
            for &index in indices {
                errors.check(parser.numbered_node(index, &definitions[index]));
            }
            errors
        };
        let mut shared = new_parser();
        for layer in order.chunk_by(|&a, &b| definitions[a].layer == definitions[b].layer) {
            if layer.len() <= NODES_PER_JOB {
                self.errors.merge(read(&mut shared, layer));
                continue;
            }
            let job = |indices| {
                let mut parser = new_parser();
                (read(&mut parser, indices), parser.block_references)
            };
            for (errors, references) in executor.map(layer.chunks(NODES_PER_JOB), job) {
                self.errors.merge(errors);
                self.block_references.extend(references);
            }
        }
        self.block_references.extend(shared.block_references);
    }

    /// Reads `!N = distinct`, and makes a place for the node.
    fn number_node(&mut self, item: &Item) -> Parsed<Definition> {
        let mut cursor = Cursor { source: self.source, pos: item.start as usize };
        let number = cursor.number_at(1)?;
        cursor.expect(b'=')?;
        let distinct = cursor.eat_word("distinct");
        if self.scope.node_indices.get_number(number).is_some() {
            return error_at(item.start as usize, format!("the metadata `!{number}` is defined twice"));
        }
        self.scope.node_indices.insert(&Name::Number(number), self.scope.nodes.len() as u32);
        let is_discarded = self.scope.options.discard_debug_info && cursor.at_debug_node();
        self.scope.nodes.push(if is_discarded {
            None.into()
        } else if distinct {
            Some(self.module.cx.reserve_md()).into()
        } else {
            OnceLock::new()
        });
        let may_have_comment =
            !is_discarded && memchr2(b';', b'/', &self.source[item.start as usize..item.end as usize]).is_some();
        Ok(Definition {
            item: *item,
            content: cursor.pos,
            distinct,
            may_have_comment,
            layer: 0,
            visited: false,
            finished: false,
        })
    }

    /// A depth-first walk over the references between nodes. A node that is met again while it is open closes a cycle.
    fn assign_layers(&self, definitions: &mut [Definition]) {
        let nodes = &self.scope.nodes;
        let mut stack = Vec::new();
        for root in 0..definitions.len() {
            if definitions[root].visited || nodes[root].get() == Some(&None) {
                continue;
            }
            definitions[root].visited = true;
            stack.push((root, definitions[root].content));
            while let Some((user, resume)) = stack.pop() {
                let source = &self.source[..definitions[user].item.end as usize];
                let mut cursor = Cursor { source, pos: resume.min(source.len()) };
                definitions[user].finished = loop {
                    let before = cursor.pos;
                    let Some(number) = next_reference(&mut cursor, definitions[user].may_have_comment) else {
                        break true;
                    };
                    let index = self.scope.node_indices.get_number(number).map(|index| index as usize);
                    let Some(used) = index.filter(|&index| nodes[index].get().is_none()) else { continue };
                    if definitions[used].finished {
                        definitions[user].layer = definitions[user].layer.max(definitions[used].layer + 1);
                    } else if definitions[used].visited {
                        nodes[used].get_or_init(|| Some(self.module.cx.reserve_md()));
                    } else {
                        definitions[used].visited = true;
                        stack.extend([(user, before), (used, definitions[used].content)]);
                        break false;
                    }
                };
            }
        }
    }
}

/// Moves past the next `!N` outside strings and comments.
fn next_reference(cursor: &mut Cursor, may_have_comment: bool) -> Option<u32> {
    loop {
        cursor.pos += if may_have_comment {
            cursor.rest().iter().position(|byte| matches!(byte, b'!' | b'"' | b';' | b'/'))?
        } else {
            memchr2(b'!', b'"', cursor.rest())?
        };
        match cursor.rest() {
            [b'!', b'0'..=b'9', ..] => return cursor.number_at(1).ok(),

            [b'/', b'*', rest @ ..] => cursor.pos += memmem::find(rest, b"*/")? + 4,
            [b'"', rest @ ..] => cursor.pos += memchr(b'"', rest)? + 2,
            [b';', ..] => cursor.advance(0),
            _ => cursor.pos += 1,
        }
    }
}

impl Parser<'_, '_> {
    /// Defines the node even if it is malformed, so that the nodes that refer to it can still be checked.
    fn numbered_node(&mut self, index: usize, definition: &Definition) -> Parsed<()> {
        let content = self.item(&definition.item, |parser| {
            parser.pos = definition.content;
            parser.node_content()
        });
        let (content, result) = match content {
            Ok(content) => (content, Ok(())),
            Err(error) => (MdNode::Tuple(Box::new([])), Err(error)),
        };
        let slot = &self.scope.nodes[index];
        match slot.get() {
            Some(&Some(reserved)) => self.cx.define_md(reserved, content, definition.distinct),
            _ => _ = slot.set(Some(self.cx.intern_md(content))),
        }
        result
    }
}
