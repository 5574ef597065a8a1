//! The module's block of metadata: its strings, then its constants, and then every node, also those of one body alone.
//!
//! A distinct node gets its number when it is met, and any other after its operands. So a reader finds the operands of
//! a node that it has to intern, unless they form a cycle.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Writer;
use super::stream::Stream;
use super::table::Table;
use super::values::{Key, plain};
use crate::bitcode::format::codes::id;
use crate::bitcode::format::codes::metadata::*;
use crate::bitcode::format::words::Vocabulary;
use crate::write::{globals_in_print_order, is_dangling};
use crate::{Attachments, Const, DebugRecordKind, Function, Md, MdNode, MdOperand, Symbol, Type, Value};

#[derive(Default)]
pub(super) struct Metadata {
    strings: Table<Symbol>,
    constants: Table<Key>,
    records: Vec<Record>,
    /// The records of the nodes that are not distinct, by their content.
    interned: HashTable<u32>,
    /// By the index of each node.
    states: Vec<State>,
    /// The fields of all records. An `Int` is written as it is, and any other operand as its number plus one.
    pub fields: Vec<MdOperand>,
    /// The words whose numbers have been looked up.
    pub words: FxHashMap<(Vocabulary, Symbol), Option<u64>>,
}

struct Record {
    /// The first node that it stands for.
    node: Md,
    code: u64,
    fields: Range<usize>,
}

#[derive(Clone, Copy)]
enum State {
    Unseen,
    /// It waits for its operands.
    Open,
    /// The index of its record.
    Numbered(u32),
}

enum Step {
    Visit(MdOperand),
    Finish(Record),
}

/// Where a `DILocation` has its scope, which alone is not stored as its number plus one.
const SCOPE_FIELD: usize = 3;

impl Metadata {
    /// The number after the module's last.
    pub fn len(&self) -> u64 {
        self.strings.len() + self.constants.len() + self.records.len() as u64
    }

    /// The number of something that has been added.
    pub fn number(&self, operand: MdOperand) -> u64 {
        let (first, index) = match operand {
            MdOperand::String(text) => (0, self.strings.get(text)),
            MdOperand::Value(value) => (self.strings.len(), self.constants.get(plain(value))),
            _ => match operand.as_node().map(|node| self.states[node.index()]) {
                Some(State::Numbered(index)) => (self.strings.len() + self.constants.len(), Some(index.into())),
                _ => (0, None),
            },
        };
        first + index.expect("all metadata is numbered before any is written")
    }

    pub fn node(&self, node: Md) -> u64 {
        self.number(MdOperand::Node(node))
    }

    fn state(&mut self, node: Md) -> &mut State {
        if self.states.len() <= node.index() {
            self.states.resize(node.index() + 1, State::Unseen);
        }
        &mut self.states[node.index()]
    }

    fn add(&mut self, record: Record) {
        *self.state(record.node) = State::Numbered(self.records.len() as u32);
        self.records.push(record);
    }

    /// Adds a record whose operands have been visited, unless there is an equal one: text can spell a node in many ways.
    fn intern(&mut self, record: Record) {
        for field in &mut self.fields[record.fields.clone()] {
            if let Some(State::Numbered(index)) = field.as_node().map(|node| self.states[node.index()]) {
                *field = MdOperand::Node(self.records[index as usize].node);
            }
        }
        let content = |record: &Record| (record.code, &self.fields[record.fields.clone()]);
        let earlier = |&index: &u32| content(&self.records[index as usize]);
        let hash = FxBuildHasher.hash_one(content(&record));
        if let Some(&index) = self.interned.find(hash, |index| earlier(index) == content(&record)) {
            *self.state(record.node) = State::Numbered(index);
        } else {
            self.interned
                .insert_unique(hash, self.records.len() as u32, |index| FxBuildHasher.hash_one(earlier(index)));
            self.add(record);
        }
    }
}

impl Writer<'_> {
    pub(super) fn number_metadata(&mut self) {
        let module = self.module;
        module.named_metadata.iter().flat_map(|entry| &entry.1).for_each(|&node| self.add_node(node));
        for (id, data) in globals_in_print_order(self.cx) {
            self.add_attachments(data.attachments);
            module.function(id).into_iter().for_each(|function| self.add_metadata_of(function));
        }
    }

    fn add_metadata_of(&mut self, function: Function) {
        let cx = self.cx;
        for inst in function.insts() {
            self.add_attachments(function.attachments(inst));
            // The body has the rest of a location.
            if let Some(location) = function.loc(inst).and_then(|loc| cx.md_location(loc)) {
                self.add_node(location.scope);
                location.inlined_at.into_iter().for_each(|node| self.add_node(node));
            }
            if function.op(inst).call_info().is_some() {
                function.operands(inst).iter().for_each(|&value| self.add_wrapped(value));
            }
            if !function.has_debug_records() {
                continue;
            }
            for record in function.debug_records(inst) {
                self.add_node(record.loc);
                self.add_node(record.variable);
                record.expression.into_iter().for_each(|node| self.add_node(node));
                record.values.iter().for_each(|&value| self.add_wrapped(value));
                if let DebugRecordKind::Assign { id, address, address_expression } = record.kind {
                    self.add_node(id);
                    self.add_node(address_expression);
                    self.add_wrapped(address);
                }
            }
        }
    }

    fn add_attachments(&mut self, list: Attachments) {
        for &(kind, node) in self.cx.attachment_list(list) {
            self.metadata_kinds.number(kind);
            self.add_node(node);
        }
    }

    /// An operand as metadata: what it wraps if it is of type `metadata`, and else itself. There is no `null` here.
    pub(super) fn wrapped(&self, value: Value) -> MdOperand {
        match value.as_interned().and_then(|_| self.cx.constant(value)) {
            Some(Const::Metadata(operand)) => match self.surviving(operand) {
                MdOperand::Null => MdOperand::Node(self.cx.intern_md(MdNode::Tuple(Box::new([])))),
                operand => operand,
            },
            _ => MdOperand::Value(value),
        }
    }

    /// `null` in place of a constant that names a deleted global.
    pub(super) fn surviving(&self, operand: MdOperand) -> MdOperand {
        if operand.as_value().is_some_and(|value| is_dangling(self.cx, value)) { MdOperand::Null } else { operand }
    }

    /// The value of a debug record, or poison if it names a deleted global.
    pub(super) fn stateable(&self, value: Value) -> Value {
        match value.as_interned().map(|_| self.cx.const_type(value)) {
            Some(ty) if ty != Type::METADATA && is_dangling(self.cx, value) => self.cx.poison(ty),
            _ => value,
        }
    }

    /// A body has its own entries for the values that it wraps.
    fn add_wrapped(&mut self, value: Value) {
        match self.wrapped(value) {
            MdOperand::Node(node) => self.add_node(node),
            MdOperand::String(text) => _ = self.metadata.strings.number(text),
            _ => {}
        }
    }

    /// Adds a node and all that it reaches.
    fn add_node(&mut self, root: Md) {
        if !matches!(self.metadata.state(root), State::Unseen) {
            return;
        }
        // The fields of the distinct nodes wait until no node is open.
        let (mut steps, mut waiting) = (vec![Step::Visit(MdOperand::Node(root))], Vec::new());
        loop {
            let fields = match steps.pop() {
                None => match waiting.pop() {
                    Some(fields) => fields,
                    None => return,
                },
                Some(Step::Finish(record)) => {
                    self.metadata.intern(record);
                    continue;
                }
                Some(Step::Visit(operand)) => {
                    let Some(record) = self.visit(operand) else { continue };
                    let fields = record.fields.clone();
                    if self.is_distinct(record.node) {
                        self.metadata.add(record);
                        waiting.push(fields);
                        continue;
                    }
                    steps.push(Step::Finish(record));
                    fields
                }
            };
            let operands = self.metadata.fields[fields].iter().filter(|field| !matches!(field, MdOperand::Int(_)));
            steps.extend(operands.rev().map(|&operand| Step::Visit(operand)));
        }
    }

    /// Numbers a string or constant, or opens a node that is new.
    fn visit(&mut self, operand: MdOperand) -> Option<Record> {
        match operand {
            MdOperand::String(text) => _ = self.metadata.strings.number(text),
            MdOperand::Value(value) => {
                self.add_constant(value);
                self.metadata.constants.number(plain(value));
            }
            MdOperand::Node(node) if matches!(self.metadata.state(node), State::Unseen) => {
                *self.metadata.state(node) = State::Open;
                let start = self.metadata.fields.len();
                let code = self.node_record(node);
                return Some(Record { node, code, fields: start..self.metadata.fields.len() });
            }
            _ => {}
        }
        None
    }

    /// Adds the numbers of the kind and the node of each attachment.
    pub(super) fn attachments(&mut self, list: Attachments, fields: &mut Vec<u64>) {
        for &(kind, node) in self.cx.attachment_list(list) {
            fields.extend([self.metadata_kinds.number(kind), self.metadata.node(node)]);
        }
    }

    pub(super) fn metadata_block(&mut self) -> Stream {
        let (cx, module) = (self.cx, self.module);
        let mut block = Stream::new(id::METADATA);
        if self.metadata.strings.len() > 0 {
            self.write_strings(&mut block);
        }
        if !self.metadata.records.is_empty() {
            self.write_records(&mut block);
        }
        for (name, nodes) in &module.named_metadata {
            block.text_record(NAME, &[], cx.bytes(*name));
            block.record(NAMED_LIST, &nodes.iter().map(|&node| self.metadata.node(node)).collect::<Vec<_>>());
        }
        for (id, data) in globals_in_print_order(cx) {
            if data.attachments != Attachments::NONE && module.function(id).is_none() {
                let mut fields = vec![self.values.number(plain(id.into()))];
                self.attachments(data.attachments, &mut fields);
                block.record(GLOBAL_ATTACHMENTS, &fields);
            }
        }
        block
    }

    /// One blob has the lengths of all strings, and then their text.
    fn write_strings(&self, block: &mut Stream) {
        let (strings, mut lengths) = (&self.metadata.strings, Stream::new(id::METADATA));
        strings.items().iter().for_each(|&text| lengths.variable(self.cx.bytes(text).len() as u64, 6));
        let mut blob = lengths.into_bytes();
        let head = [strings.len(), blob.len() as u64];
        strings.items().iter().for_each(|&text| blob.extend(self.cx.bytes(text)));
        block.blob_record(STRINGS, &head, &blob);
    }

    /// The constants and nodes, with the index that lets a reader take only those that it needs.
    fn write_records(&mut self, block: &mut Stream) {
        let (mut records, mut fields) = (Stream::new(id::METADATA), Vec::new());
        // How far each record is from the one before it.
        let mut distances = vec![0];
        let mut add = |code, fields: &mut Vec<u64>| {
            let start = records.position();
            records.record(code, fields);
            distances.push(records.position() - start);
            fields.clear();
        };
        for index in 0..self.metadata.constants.items().len() {
            self.typed_constant(self.metadata.constants.items()[index].0, &mut fields);
            add(VALUE, &mut fields);
        }
        for record in &self.metadata.records {
            fields.extend(self.metadata.fields[record.fields.clone()].iter().map(|&field| match field {
                MdOperand::Int(number) => number,
                MdOperand::Null => 0,
                _ => 1 + self.metadata.number(field),
            }));
            if record.code == LOCATION {
                fields[SCOPE_FIELD] -= 1;
            }
            add(record.code, &mut fields);
        }
        distances.pop();
        block.record(INDEX_OFFSET, &[records.position() & u64::from(u32::MAX), records.position() >> 32]);
        block.append(&records);
        block.record(INDEX, &distances);
    }
}
