//! The metadata of a body: locations, debug records, and the values that those and calls take as metadata.

use super::BodyWriter;
use crate::bitcode::format::codes::debug::*;
use crate::bitcode::format::codes::metadata;
use crate::bitcode::write::values::plain;
use crate::{DebugRecord, DebugRecordKind, Inst, Location, MdOperand, Type, Value};

impl BodyWriter<'_, '_> {
    /// Writes the records that follow an instruction's own.
    pub(super) fn debug_information(&mut self, inst: Inst) {
        let function = self.function;
        if let Some(&location) = function.loc(inst).and_then(|loc| function.cx.md_location(loc)) {
            let code = self.location(location);
            self.finish(code);
        }
        if function.has_debug_records() {
            for mut record in function.debug_records(inst) {
                record.map_values(|value| self.writer.stateable(value));
                let code = self.debug_record(&record);
                self.finish(code);
            }
        }
    }

    /// Here a node has its number plus one.
    fn location(&mut self, it: Location) -> u64 {
        let node = |node| 1 + self.writer.metadata.node(node);
        let (scope, inlined_at) = (node(it.scope), it.inlined_at.map_or(0, node));
        let fields = [
            it.line.into(),
            it.column.into(),
            scope,
            inlined_at,
            it.implicit.into(),
            it.atom_group,
            it.atom_rank.into(),
        ];
        if self.last_location.replace(fields) == Some(fields) {
            return SAME_LOCATION;
        }
        self.push(&fields);
        LOCATION
    }

    fn debug_record(&mut self, record: &DebugRecord) -> u64 {
        for node in [record.loc, record.variable].into_iter().chain(record.expression) {
            self.fields.push(self.writer.metadata.node(node));
        }
        let place = match (record.kind, &record.values[..]) {
            (DebugRecordKind::Label, _) => return LABEL,
            _ if record.expression.is_none() => {
                self.writer.refuse(format_args!("a debug record without an expression"))
            }
            (DebugRecordKind::Value, &[value]) if !record.is_list && self.is_known(value) => {
                self.value(value);
                return DIRECT_VALUE;
            }
            (_, &[value]) if !record.is_list => self.as_metadata(value),
            (_, values) => {
                let numbers: Vec<u64> = values.iter().map(|&value| self.as_metadata(value)).collect();
                self.add_metadata(metadata::ARG_LIST, &numbers)
            }
        };
        self.push(&[place]);
        match record.kind {
            DebugRecordKind::Declare => DECLARE,
            DebugRecordKind::DeclareValue => DECLARE_VALUE,
            DebugRecordKind::Assign { id, address, address_expression } => {
                let address = self.as_metadata(address);
                self.push(&[self.writer.metadata.node(id), self.writer.metadata.node(address_expression), address]);
                ASSIGN
            }
            _ => VALUE,
        }
    }

    /// Whether it is a value that the reader has met by now.
    fn is_known(&self, value: Value) -> bool {
        self.function.type_of(value) != Type::METADATA && self.number(value) < self.next_value.into()
    }

    /// The number of the metadata that an operand is or stands for.
    pub(super) fn as_metadata(&mut self, value: Value) -> u64 {
        let value = match self.writer.wrapped(value) {
            MdOperand::Value(value) => value,
            operand => return self.writer.metadata.number(operand),
        };
        let index = self.wrapped.number(plain(value)) as usize;
        if index == self.wrapped_numbers.len() {
            let fields = [self.writer.ty(self.function.type_of(value)), self.number(value)];
            let number = self.add_metadata(metadata::VALUE, &fields);
            self.wrapped_numbers.push(number);
        }
        self.wrapped_numbers[index]
    }

    /// Adds an entry to the function's own metadata, and gives its number.
    fn add_metadata(&mut self, code: u64, fields: &[u64]) -> u64 {
        self.metadata.record(code, fields);
        self.metadata_count += 1;
        self.writer.metadata.len() + self.metadata_count - 1
    }
}
