//! Debug records, and the calls to `llvm.dbg.*` that came before them.

use smallvec::SmallVec;

use super::BodyParser;
use crate::read::intrinsics::DebugCall;
use crate::text::read::Parsed;
use crate::text::read::typing::OperandReader;
use crate::{Block, DebugRecord, DebugRecordKind, Md, MdOperand, Symbol, Value};

impl BodyParser<'_, '_, '_> {
    /// `#dbg_value(…)` and its like.
    pub(super) fn debug_record(&mut self, block: Block) -> Parsed<()> {
        let word = self.word_at(1);
        let kind = match word {
            b"dbg_value" => DebugCall::Value,
            b"dbg_declare" => DebugCall::Declare,
            b"dbg_declare_value" => DebugCall::DeclareValue,
            b"dbg_assign" => DebugCall::Assign,
            b"dbg_label" => DebugCall::Label,
            _ => return self.expected("an instruction or debug record"),
        };
        self.advance(1 + word.len());
        if self.scope.options.discard_debug_info {
            return self.skip_parentheses().map(drop);
        }
        self.expect(b'(')?;
        let mut record = self.record_fields(kind, false)?;
        record.loc = self.next_node(false)?;
        self.editor.append_debug_record(block, record);
        self.expect(b')')
    }

    /// The rest of a call to a debug intrinsic, from its arguments on. One without a location says nothing.
    pub(super) fn debug_call(&mut self, kind: DebugCall, block: Block) -> Parsed<()> {
        let mut record = None;
        if self.scope.options.discard_debug_info {
            self.skip_parentheses()?;
        } else {
            self.expect(b'(')?;
            self.expect_word("metadata")?;
            record = Some(self.record_fields(kind, true)?);
            self.expect(b')')?;
        }
        self.function_attrs()?;
        while self.eat(b',') {
            if let Some((Symbol::DBG, loc)) = self.attachment()?
                && let Some(record) = record.take()
            {
                self.editor.append_debug_record(block, DebugRecord { loc, ..record });
            }
        }
        Ok(())
    }

    /// All of a record but its location.
    fn record_fields(&mut self, call: DebugCall, is_call: bool) -> Parsed<DebugRecord> {
        if call == DebugCall::Label {
            let (kind, variable) = (DebugRecordKind::Label, self.required_node()?);
            return Ok(DebugRecord {
                kind,
                values: SmallVec::new(),
                is_list: false,
                variable,
                expression: None,
                loc: variable,
            });
        }
        let (mut values, is_list) = self.record_values()?;
        // `llvm.dbg.value` once had an offset, which nothing can express unless it is zero.
        if is_call && self.rest().starts_with(b", i64") {
            self.advance(1);
            if !self.cx.is_zero(self.typed_constant()?) {
                values.iter_mut().for_each(|value| *value = self.cx.poison(self.editor.type_of(*value)));
            }
        }
        let variable = self.next_node(is_call)?;
        let mut expression = self.next_node(is_call)?;
        let kind = match call {
            DebugCall::Assign => {
                let id = self.next_node(is_call)?;
                self.separator(is_call)?;
                DebugRecordKind::Assign {
                    id,
                    address: self.record_value()?,
                    address_expression: self.next_node(is_call)?,
                }
            }
            _ => call.plain_record(self.cx, &mut expression),
        };
        Ok(DebugRecord { kind, values, is_list, variable, expression: Some(expression), loc: variable })
    }

    fn separator(&mut self, is_call: bool) -> Parsed<()> {
        self.expect(b',')?;
        if is_call { self.expect_word("metadata") } else { Ok(()) }
    }

    fn next_node(&mut self, is_call: bool) -> Parsed<Md> {
        self.separator(is_call)?;
        self.required_node()
    }

    /// The values that describe a variable, and whether they are a `!DIArgList`.
    fn record_values(&mut self) -> Parsed<(SmallVec<[Value; 2]>, bool)> {
        let mut values = SmallVec::new();
        let is_list = self.eat_word("!DIArgList");
        if is_list {
            self.expect(b'(')?;
            while self.list_continues(b')', values.is_empty())? {
                values.push(self.record_value()?);
            }
        } else {
            values.push(self.record_value()?);
        }
        Ok((values, is_list))
    }

    fn record_value(&mut self) -> Parsed<Value> {
        if self.peek() == b'!' {
            return Ok(self.cx.metadata_value(MdOperand::Node(self.required_node()?)));
        }
        let outer = self.retired_expression.take();
        let operand = self.typed_value()?;
        let is_retired = std::mem::replace(&mut self.retired_expression, outer).is_some();
        Ok(if is_retired { self.cx.poison(operand.ty) } else { operand.value })
    }
}
