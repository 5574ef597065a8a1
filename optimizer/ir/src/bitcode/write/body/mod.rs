//! Function bodies: the frame around the instructions, their operands, and the names of values.

mod calls;
mod debug;
mod instructions;

use cranelift_entity::SecondaryMap;

use super::Writer;
use super::stream::Stream;
use super::table::Table;
use super::values::{Key, plain};
use crate::bitcode::format::codes::inst::{BLOCK_ADDRESS_USERS, DECLARE_BLOCKS};
use crate::bitcode::format::codes::names::{BLOCK_NAME, VALUE_NAME};
use crate::bitcode::format::codes::{debug::ATTACHMENT, id};
use crate::write::{tagged_locals, with_suffix};
use crate::{Attachments, Block, Function, Inst, Type, Value, ValueKind};

struct BodyWriter<'w, 'm> {
    writer: &'w mut Writer<'m>,
    function: Function<'m>,
    blocks: SecondaryMap<Block, u32>,
    results: SecondaryMap<Inst, u32>,
    /// The number of the next result.
    next_value: u32,
    /// The instructions and their debug information, and the fields of the next of those records.
    records: Stream,
    fields: Vec<u64>,
    /// The function's own metadata, how many entries that has, and the number of each that is a value.
    metadata: Stream,
    metadata_count: u64,
    wrapped: Table<Key>,
    wrapped_numbers: Vec<u64>,
    last_location: Option<[u64; 7]>,
}

pub(super) fn block_positions(function: Function) -> SecondaryMap<Block, u32> {
    let mut positions = SecondaryMap::with_capacity(function.block_id_bound());
    function.blocks().zip(0..).for_each(|(block, position)| positions[block] = position);
    positions
}

impl<'m> Writer<'m> {
    pub(super) fn body_block(&mut self, function: Function<'m>) -> Stream {
        self.values.params = function.param_count() as u64;
        self.add_constants_of(function);
        let mut block = Stream::new(id::FUNCTION);
        block.record(DECLARE_BLOCKS, &[function.blocks().count() as u64]);
        block.block(self.constants_block(self.values.module_constants));

        let mut body = BodyWriter::new(self, function);
        let attachments = body.instructions();
        let names = body.names();
        block.block(body.metadata);
        block.append(&body.records);
        // A reader that takes bodies one by one has to take these with this one.
        if let Some(users) = self.values.label_users.get(&function.id).filter(|users| !users.is_empty()) {
            let numbers: Vec<u64> = users.iter().map(|&user| self.values.number(plain(user.into()))).collect();
            block.record(BLOCK_ADDRESS_USERS, &numbers);
        }
        block.block(names);
        block.block(attachments);
        self.values.constants.truncate(self.values.module_constants);
        block
    }
}

impl<'w, 'm> BodyWriter<'w, 'm> {
    fn new(writer: &'w mut Writer<'m>, function: Function<'m>) -> Self {
        let (next_value, mut results) = (writer.values.first_result() as u32, SecondaryMap::new());
        let with_results = function.insts().filter(|&inst| function.result_type(inst) != Type::VOID);
        with_results.zip(next_value..).for_each(|(inst, number)| results[inst] = number);
        Self {
            writer,
            function,
            blocks: block_positions(function),
            results,
            next_value,
            records: Stream::new(id::FUNCTION),
            fields: Vec::new(),
            metadata: Stream::new(id::METADATA),
            metadata_count: 0,
            wrapped: Table::default(),
            wrapped_numbers: Vec::new(),
            last_location: None,
        }
    }

    /// Writes the instructions, and gives the block of their attachments and the function's.
    fn instructions(&mut self) -> Stream {
        let (function, mut block) = (self.function, Stream::new(id::ATTACHMENTS));
        self.attach(None, function.global().attachments, &mut block);
        for (inst, index) in function.insts().zip(0..) {
            let code = self.instruction(inst);
            self.finish(code);
            self.next_value += u32::from(function.result_type(inst) != Type::VOID);
            self.debug_information(inst);
            self.attach(Some(index), function.attachments(inst), &mut block);
        }
        block
    }

    fn attach(&mut self, inst: Option<u64>, list: Attachments, block: &mut Stream) {
        if list != Attachments::NONE {
            self.fields.extend(inst);
            self.writer.attachments(list, &mut self.fields);
            block.record(ATTACHMENT, &self.fields);
            self.fields.clear();
        }
    }

    fn names(&self) -> Stream {
        let mut block = Stream::new(id::VALUE_NAMES);
        tagged_locals(self.function, &mut |value, tag| {
            let code = if value.as_block().is_some() { BLOCK_NAME } else { VALUE_NAME };
            match (self.function.name(value), tag) {
                ([], _) => {}
                (name, 0) => block.text_record(code, &[self.number(value)], name),
                (name, _) => block.text_record(code, &[self.number(value)], &with_suffix(name, tag)),
            }
        });
        block
    }

    /// Writes the record whose fields have been pushed.
    fn finish(&mut self, code: u64) {
        self.records.record(code, &self.fields);
        self.fields.clear();
    }

    fn push(&mut self, fields: &[u64]) {
        self.fields.extend(fields);
    }

    fn push_type(&mut self, ty: Type) {
        self.fields.push(self.writer.ty(ty));
    }

    /// The number of a value. Blocks count apart from the others.
    fn number(&self, value: Value) -> u64 {
        match value.kind() {
            ValueKind::Inst(inst) => self.results[inst].into(),
            ValueKind::Block(block) => self.blocks[block].into(),
            ValueKind::Param(index) => self.writer.values.first_param() + u64::from(index),
            ValueKind::Const => self.writer.values.number(plain(value)),
        }
    }

    /// Blocks, or values by their own numbers.
    fn absolute(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.fields.push(self.number(value)));
    }

    /// A field that counts back from the number of the next result.
    fn relative(&mut self, number: u64) {
        self.fields.push(self.next_value.wrapping_sub(number as u32).into());
    }

    /// A value whose type the reader knows.
    fn value(&mut self, value: Value) {
        self.relative(self.number(value));
    }

    /// Values of any type. One that is yet to be defined has its type after it.
    fn typed(&mut self, values: &[Value]) {
        for &value in values {
            let (number, ty) = (self.number(value), self.function.type_of(value));
            self.relative(number);
            if matches!(ty, Type::LABEL | Type::METADATA) {
                let name = self.writer.cx.global_name(self.function.id);
                self.writer.refuse(format_args!("a label or metadata where `@{name}` has it, in place of a value"));
            } else if number >= self.next_value.into() {
                self.push_type(ty);
            }
        }
    }
}
