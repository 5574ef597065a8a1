//! Imports metadata, and merges the module flags.
//!
//! A node is made after those that it names, so that equal nodes of different inputs become one. Alias analysis
//! needs that: it only compares TBAA types that have the same root.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashSet;

use super::import::Importer;
use crate::{Attachments, Context, DebugRecord, DebugRecordKind, DiKind, Location, Md, MdNode, MdOperand};

impl<'a> Importer<'a> {
    pub(super) fn md(&mut self, root: Md) -> Md {
        if let Some(&known) = self.done.nodes.get(&root) {
            return known;
        }
        let (from, to) = (self.from, self.to);
        let mut open = FxHashSet::default();
        let mut stack = vec![(root, false)];
        while let Some((node, is_ready)) = stack.pop() {
            if is_ready {
                let content = self.node_content(&self.wanted(node));
                match self.done.nodes.get(&node) {
                    Some(&reserved) => to.define_md(reserved, content, from.is_distinct(node)),
                    None if from.is_distinct(node) => _ = self.done.nodes.insert(node, to.distinct_md(content)),
                    None => _ = self.done.nodes.insert(node, to.intern_md(content)),
                }
            } else if let Entry::Vacant(entry) = self.done.nodes.entry(node) {
                if open.insert(node) {
                    stack.push((node, true));
                    for_each_child(&self.wanted(node), |child| stack.push((child, false)));
                } else {
                    // The node is on a cycle, so it needs its id before its content.
                    entry.insert(to.reserve_md());
                }
            }
        }
        self.done.nodes[&root]
    }

    /// The content of a node. A unit's lists describe much of its module, which a few copies do not need.
    fn wanted(&self, node: Md) -> Cow<'a, MdNode> {
        const LISTS: [&[u8]; 5] = [b"enums", b"globals", b"imports", b"macros", b"retainedTypes"];
        match self.from.md(node) {
            MdNode::Record(kind @ DiKind::CompileUnit, fields) if self.plan.is_lent => {
                let others = fields.iter().filter(|field| !LISTS.contains(&self.from.bytes(field.0)));
                Cow::Owned(MdNode::Record(*kind, others.copied().collect()))
            }
            content => Cow::Borrowed(content),
        }
    }

    fn node_content(&mut self, node: &MdNode) -> MdNode {
        match node {
            MdNode::Tuple(elements) => {
                MdNode::Tuple(elements.iter().map(|&element| self.md_operand(element)).collect())
            }
            MdNode::Expression(words) => MdNode::Expression(words.iter().map(|&word| self.md_operand(word)).collect()),
            MdNode::Record(kind, fields) => MdNode::Record(
                *kind,
                fields.iter().map(|&(name, value)| (self.symbol(name), self.md_operand(value))).collect(),
            ),
            &MdNode::Location(location) => MdNode::Location(Location {
                scope: self.md(location.scope),
                inlined_at: location.inlined_at.map(|site| self.md(site)),
                ..location
            }),
        }
    }

    pub(super) fn md_operand(&mut self, operand: MdOperand) -> MdOperand {
        match operand {
            MdOperand::Node(node) => MdOperand::Node(self.md(node)),
            MdOperand::String(text) => MdOperand::String(self.symbol(text)),
            MdOperand::Word(word) => MdOperand::Word(self.symbol(word)),
            MdOperand::Value(value) => MdOperand::Value(self.value(value)),
            MdOperand::Null | MdOperand::Int(_) => operand,
        }
    }

    pub(super) fn attachments(&mut self, list: Attachments) -> Attachments {
        if list == Attachments::NONE {
            return list;
        }
        let entries = self.from.attachment_list(list).iter().map(|&(kind, node)| (self.symbol(kind), self.md(node)));
        let entries: smallvec::SmallVec<[_; 4]> = entries.collect();
        self.to.intern_attachments(&entries)
    }

    pub(super) fn debug_record(&mut self, mut record: DebugRecord) -> DebugRecord {
        record.map_values(|value| self.value(value));
        if let DebugRecordKind::Assign { id, address_expression, .. } = &mut record.kind {
            (*id, *address_expression) = (self.md(*id), self.md(*address_expression));
        }
        let expression = record.expression.map(|expression| self.md(expression));
        DebugRecord { variable: self.md(record.variable), expression, loc: self.md(record.loc), ..record }
    }
}

fn for_each_child(node: &MdNode, visit: impl FnMut(Md)) {
    match node {
        MdNode::Tuple(operands) | MdNode::Expression(operands) => {
            operands.iter().filter_map(|it| it.as_node()).for_each(visit)
        }
        MdNode::Record(_, fields) => fields.iter().filter_map(|field| field.1.as_node()).for_each(visit),
        MdNode::Location(location) => location.inlined_at.into_iter().chain([location.scope]).for_each(visit),
    }
}

/// LangRef's numbers for how two module flags of one name combine.
mod behaviour {
    pub const ERROR: u64 = 1;
    pub const REQUIRE: u64 = 3;
    pub const OVERRIDE: u64 = 4;
    pub const APPEND: u64 = 5;
    pub const APPEND_UNIQUE: u64 = 6;
    pub const MAX: u64 = 7;
    pub const MIN: u64 = 8;
}

/// The behaviour, name and value of a verified module flag.
fn flag_parts(cx: &Context, flag: Md) -> Option<(u64, MdOperand, MdOperand)> {
    let &[behaviour, name, value] = cx.md_tuple(flag) else { return None };
    Some((cx.as_u64(behaviour.as_value()?)?, name, value))
}

/// The name under which a module flag is merged with others; none for one that only states a requirement.
pub(super) fn flag_name(cx: &Context, flag: Md) -> Option<MdOperand> {
    flag_parts(cx, flag).filter(|parts| parts.0 != behaviour::REQUIRE).map(|parts| parts.1)
}

/// The flag that two of one name combine to, unless they conflict.
pub(super) fn merge_flags(cx: &Context, held: Md, new: Md) -> Option<Md> {
    let ((ours, name, first), (theirs, _, second)) = (flag_parts(cx, held)?, flag_parts(cx, new)?);
    let number = |value: MdOperand| cx.as_u64(value.as_value()?);
    let elements = |value: MdOperand| value.as_node().map_or(&[][..], |node| cx.md_tuple(node));
    match (ours, theirs) {
        (behaviour::OVERRIDE, behaviour::OVERRIDE) | (behaviour::ERROR, behaviour::ERROR) => {
            (first == second || first.as_node().is_some() && elements(first) == elements(second)).then_some(held)
        }
        (_, behaviour::OVERRIDE) => Some(new),
        (behaviour::MAX, _) if number(second) > number(first) => Some(new),
        (behaviour::MIN, _) if number(second) < number(first) => Some(new),
        (behaviour::APPEND | behaviour::APPEND_UNIQUE, _) => {
            let mut seen = FxHashSet::default();
            let all = elements(first).iter().chain(elements(second)).copied();
            let list =
                cx.intern_md(MdNode::Tuple(all.filter(|&it| seen.insert(it) || ours == behaviour::APPEND).collect()));
            Some(cx.intern_md(MdNode::Tuple([cx.md_tuple(held)[0], name, MdOperand::Node(list)].into())))
        }
        _ => Some(held),
    }
}
