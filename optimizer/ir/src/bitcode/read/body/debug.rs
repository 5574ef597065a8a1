//! The metadata of a body: locations, debug records and the calls that came before them, arguments and attachments.

use smallvec::{SmallVec, smallvec};

use super::BodyReader;
use crate::bitcode::format::codes::debug::*;
use crate::bitcode::format::codes::metadata as code;
use crate::bitcode::read::blocks::BlockReader;
use crate::bitcode::read::error::{at, fail, unknown};
use crate::bitcode::read::fields::Fields;
use crate::bitcode::read::metadata::{Loader, MetadataBlock, Scope, location};
use crate::read::Parsed;
use crate::read::intrinsics::DebugCall;
use crate::{Attachments, DebugRecord, DebugRecordKind, Md, MdNode, MdOperand, Type, Value};

/// The values that describe a variable, and whether they are a `!DIArgList`.
type Place = (SmallVec<[Value; 2]>, bool);

impl BodyReader<'_, '_> {
    /// The loader of the function's metadata, whose block is indexed when it is first needed for a `number`.
    #[inline]
    fn loader(&mut self, number: u64) -> Parsed<(&mut Loader, Scope<'_>)> {
        let tables = self.tables;
        if let Some(span) = self.unread_metadata.take_if(|_| number >= tables.metadata.end()) {
            self.metadata = MetadataBlock::read(tables.enter(span), tables.metadata.end())?;
        }
        Ok((
            &mut self.scratch.metadata,
            Scope { cx: self.cx, tables, block: &self.metadata, locals: &self.scratch.locals },
        ))
    }

    /// A node that must be there. A discarded one is replaced with the empty tuple.
    fn node(&mut self, number: u64) -> Parsed<Md> {
        let (loader, scope) = self.loader(number)?;
        Ok(loader.node(scope, number)?.unwrap_or_else(|| scope.cx.intern_md(MdNode::Tuple(Box::new([])))))
    }

    /// What a number stands for if it is a value or a list of values, which may be the function's own.
    fn wrapped_values(&mut self, number: u64) -> Parsed<Option<Place>> {
        let mut fields = Vec::new();
        let (loader, scope) = self.loader(number)?;
        Ok(match loader.local_record(scope, number, &mut fields)? {
            Some(code::VALUE) => {
                let mut fields = Fields(&fields);
                let ty = self.element_type(&mut fields)?;
                Some((smallvec![self.value_of(fields.next()? as u32, ty)?], false))
            }
            Some(_) => Some((fields.iter().map(|&element| self.listed_value(element)).collect::<Parsed<_>>()?, true)),
            None => loader.operand(scope, number)?.and_then(MdOperand::as_value).map(|value| (smallvec![value], false)),
        })
    }

    fn listed_value(&mut self, number: u64) -> Parsed<Value> {
        let (loader, scope) = self.loader(number)?;
        let is_list = loader.local_record(scope, number, &mut Vec::new())? == Some(code::ARG_LIST);
        let place = if is_list { None } else { self.wrapped_values(number)? };
        place.map_or_else(|| fail("a `!DIArgList` holds only values"), |(values, _)| Ok(values[0]))
    }

    /// An argument of type `metadata`.
    pub(super) fn metadata_argument(&mut self, number: u64) -> Parsed<Value> {
        let cx = self.cx;
        let operand = match self.wrapped_values(number)? {
            Some((_, true)) => return fail("`!DIArgList` can only be the location of a debug record"),
            Some((values, _)) if !values[0].is_const() => return Ok(values[0]),
            Some((values, _)) => MdOperand::Value(values[0]),
            None => {
                let (loader, scope) = self.loader(number)?;
                loader
                    .operand(scope, number)?
                    .unwrap_or_else(|| MdOperand::Node(cx.intern_md(MdNode::Tuple(Box::new([])))))
            }
        };
        Ok(cx.metadata_value(operand))
    }

    fn place(&mut self, number: u64) -> Parsed<Place> {
        match self.wrapped_values(number)? {
            Some((values, is_list)) => Ok((values.into_iter().map(|value| self.stateable(value)).collect(), is_list)),
            None => Ok((smallvec![self.cx.metadata_value(MdOperand::Node(self.node(number)?))], false)),
        }
    }

    /// A value as a record can state it: a retired expression is lost.
    fn stateable(&self, value: Value) -> Value {
        if self.values().is_retired(self.cx, value) { self.cx.poison(self.cx.const_type(value)) } else { value }
    }

    /// A record about the instruction before it.
    pub(super) fn debug_information(&mut self, code: u64, fields: &mut Fields) -> Parsed<()> {
        if !matches!(code, SAME_LOCATION | LOCATION | VALUE..=DECLARE_VALUE) {
            return unknown("instruction", code);
        } else if self.tables.options.discard_debug_info {
            fields.rest();
            return Ok(());
        }
        let Some(inst) = self.scratch.insts.last().map(|inst| inst.expand()) else {
            return fail("debug information stands before any instruction");
        };
        if code == LOCATION {
            self.last_location = Some(self.location(fields)?);
        }
        match (inst, self.debug_call.take(), self.last_location.zip(self.block)) {
            (Some(inst), ..) if code <= LOCATION => self.editor.set_loc(inst, self.last_location),
            (Some(inst), ..) => {
                let record = self.debug_record(code, fields)?;
                self.editor.add_debug_record(inst, record);
            }
            (None, Some(record), Some((loc, block))) => {
                self.editor.append_debug_record(block, DebugRecord { loc, ..record })
            }
            (None, ..) => return fail("debug information is out of place"),
        }
        Ok(())
    }

    /// Here a node has its number plus one.
    fn location(&mut self, fields: &mut Fields) -> Parsed<Md> {
        let &[line, column, scope, inlined_at] = fields.take(4)? else { unreachable!("four were taken") };
        let scope = self.node(scope.wrapping_sub(1))?;
        let inlined_at = inlined_at.checked_sub(1).map(|number| self.node(number)).transpose()?;
        Ok(self.cx.intern_md(location(line, column, scope, inlined_at, Fields(fields.rest()))?))
    }

    fn debug_record(&mut self, code: u64, fields: &mut Fields) -> Parsed<DebugRecord> {
        let (loc, variable) = (self.node(fields.next()?)?, self.node(fields.next()?)?);
        if code == LABEL {
            return Ok(label(variable, loc));
        }
        let expression = fields.next()?;
        let place = if code == DIRECT_VALUE {
            let value = self.typed_value(fields)?.value;
            (smallvec![self.stateable(value)], false)
        } else {
            self.place(fields.next()?)?
        };
        let (call, assignment) = match code {
            DECLARE => (DebugCall::Declare, None),
            DECLARE_VALUE => (DebugCall::DeclareValue, None),
            ASSIGN => (DebugCall::Assign, Some(fields.take(3).map(|it| [it[0], it[2], it[1]])?)),
            _ => (DebugCall::Value, None),
        };
        Ok(DebugRecord { loc, ..self.variable_record(call, place, variable, expression, assignment)? })
    }

    /// The arguments of a call to a debug intrinsic. It says nothing unless a location follows.
    pub(super) fn debug_call(&mut self, call: DebugCall, params: &[Type], fields: &mut Fields) -> Parsed<()> {
        self.current_block()?;
        self.scratch.insts.push(None.into());
        let args = fields.rest();
        if self.tables.options.discard_debug_info {
            return Ok(());
        }
        let numbers: SmallVec<[u64; 6]> =
            args.iter().map(|&arg| self.next_value.wrapping_sub(arg as u32).into()).collect();
        let malformed = || fail("the arguments of a debug intrinsic are malformed");
        let (place, variable, expression, assignment) = match (call, &numbers[..]) {
            _ if params.iter().any(|&ty| ty != Type::METADATA) => return malformed(),
            (DebugCall::Label, &[variable]) => {
                let variable = self.node(variable)?;
                self.debug_call = Some(label(variable, variable));
                return Ok(());
            }
            (DebugCall::Assign, &[place, variable, expression, id, address, on_address]) => {
                (place, variable, expression, Some([id, address, on_address]))
            }
            (DebugCall::Label | DebugCall::Assign, _) => return malformed(),
            (_, &[place, variable, expression]) => (place, variable, expression, None),
            _ => return malformed(),
        };
        let (place, variable) = (self.place(place)?, self.node(variable)?);
        self.debug_call = Some(self.variable_record(call, place, variable, expression, assignment)?);
        Ok(())
    }

    /// All of a record but its location. An `assignment` has an id, an address and an expression on that.
    fn variable_record(
        &mut self,
        call: DebugCall,
        (values, is_list): Place,
        variable: Md,
        expression: u64,
        assignment: Option<[u64; 3]>,
    ) -> Parsed<DebugRecord> {
        let mut expression = self.node(expression)?;
        let kind = match assignment {
            None => call.plain_record(self.cx, &mut expression),
            Some([id, address, on_address]) => {
                let (addresses, false) = self.place(address)? else {
                    return fail("an address cannot be a `!DIArgList`");
                };
                DebugRecordKind::Assign {
                    id: self.node(id)?,
                    address: addresses[0],
                    address_expression: self.node(on_address)?,
                }
            }
        };
        Ok(DebugRecord { kind, values, is_list, variable, expression: Some(expression), loc: variable })
    }

    /// A record with an odd number of fields starts with an instruction. The other is about the function.
    pub(super) fn read_attachments(&mut self, mut block: BlockReader, fields: &mut Vec<u64>) -> Parsed<()> {
        while let Some(code) = block.record(fields)? {
            let mut read = || {
                match fields.split_at(fields.len() % 2) {
                    _ if code != ATTACHMENT => return unknown("record of an attachment:", code),
                    (&[number], pairs) => {
                        if let Some(inst) = self.numbered_inst(number)? {
                            let attachments = self.attachments(pairs)?;
                            self.editor.set_attachments(inst, attachments);
                        }
                    }
                    (_, pairs) => self.attachments = self.attachments(pairs)?,
                }
                Ok(())
            };
            read().map_err(at(block.offset()))?;
        }
        Ok(())
    }

    fn attachments(&mut self, pairs: &[u64]) -> Parsed<Attachments> {
        let key = <[u64; 2]>::try_from(pairs).ok().filter(|&[_, node]| node < self.tables.metadata.end());
        if let Some(&known) = key.and_then(|key| self.scratch.attachments.get(&key)) {
            return Ok(known);
        }
        let attachments = self.tables.attachments(self.cx, pairs, &mut |number| {
            let (loader, scope) = self.loader(number)?;
            loader.node(scope, number)
        })?;
        self.scratch.attachments.extend(key.zip(Some(attachments)));
        Ok(attachments)
    }
}

fn label(variable: Md, loc: Md) -> DebugRecord {
    DebugRecord {
        kind: DebugRecordKind::Label,
        values: SmallVec::new(),
        is_list: false,
        variable,
        expression: None,
        loc,
    }
}
