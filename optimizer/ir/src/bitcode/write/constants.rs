//! A block of constants.

use super::Writer;
use super::stream::{Stream, push_text, signed, wide_fields};
use super::values::{Key, plain};
use crate::bitcode::format::codes::constant::*;
use crate::bitcode::format::codes::id;
use crate::bitcode::format::operators::{flags_field, operator_field};
use crate::text::constant_to_string;
use crate::{Const, ConstExpr, FloatKind, Op, Type, Value};

impl<'m> Writer<'m> {
    /// The constants from the one of index `first` on.
    pub(super) fn constants_block(&mut self, first: u64) -> Stream {
        let (mut block, mut fields, mut current) = (Stream::new(id::CONSTANTS), Vec::new(), Type::VOID);
        for index in first..self.values.constants.len() {
            let (value, called_as) = self.values.constants.items()[index as usize];
            let ty = self.cx.const_type(value);
            if std::mem::replace(&mut current, ty) != ty {
                block.record(SET_TYPE, &[self.ty(ty)]);
            }
            fields.clear();
            let code = self.constant((self.stored(value), called_as), ty, &mut fields);
            block.record(code, &fields);
        }
        block
    }

    /// The parts of a constant, if they are numbers that its own record can hold.
    pub(super) fn numbers_of(&self, value: Value) -> Option<&'m [Value]> {
        let (cx, ty) = (self.cx, self.cx.const_type(value));
        let fits = match cx.constant(value)? {
            Const::Splat(_) => true,
            Const::Aggregate(_) if !ty.is_struct() => {
                let element = cx.element_type(ty, 0)?;
                matches!(element.int_width().or(element.float_kind().map(FloatKind::bits)), Some(8 | 16 | 32 | 64))
            }
            _ => false,
        };
        let is_number = |&part: &Value| matches!(cx.constant(part), Some(Const::Int(_) | Const::Float(_)));
        Some(cx.const_operands(value)).filter(|parts| fits && parts.iter().all(is_number))
    }

    /// Fills in the fields of a record, and gives its code.
    fn constant(&mut self, (value, called_as): Key, ty: Type, fields: &mut Vec<u64>) -> u64 {
        let cx = self.cx;
        let constant = cx.constant(value).expect("the value is a constant");
        match constant {
            Const::Zero => NULL,
            Const::Undef => UNDEF,
            Const::Poison => POISON,
            Const::Int(int) if int.is_zero() => NULL,
            Const::Int(int) => match int.to_i64().filter(|_| int.width() <= 64) {
                Some(number) => {
                    fields.push(signed(number));
                    INTEGER
                }
                None => {
                    fields.extend(wide_fields(&int));
                    WIDE_INTEGER
                }
            },
            Const::Float(bits) => {
                match cx.scalar_type(ty).float_kind() {
                    Some(FloatKind::X86Fp80) => fields.extend([(bits >> 16) as u64, bits as u64 & 0xffff]),
                    Some(FloatKind::Fp128 | FloatKind::PpcFp128) => fields.extend([bits as u64, (bits >> 64) as u64]),
                    _ => fields.push(bits as u64),
                }
                FLOAT
            }
            // A number that has a vector type is in every lane.
            Const::Splat(lane) => self.constant(plain(lane), ty, fields),
            Const::Bytes(bytes) => {
                push_text(fields, bytes);
                STRING
            }
            Const::Aggregate(parts) if self.numbers_of(value).is_some() => {
                let bits = |&part: &Value| cx.as_u64(part).or(cx.as_float(part).map(|bits| bits as u64)).unwrap_or(0);
                fields.extend(parts.iter().map(bits));
                DATA
            }
            Const::Aggregate(parts) | Const::PtrAuth(parts) => {
                parts.iter().for_each(|&part| fields.push(self.values.number(plain(part))));
                match (constant, parts.len()) {
                    (Const::Aggregate(_), _) => AGGREGATE,
                    (_, 4) => PTR_AUTH,
                    _ => PTR_AUTH_WITH_SYMBOL,
                }
            }
            Const::BlockAddress(function, label) => {
                self.typed_constant(function.into(), fields);
                fields.push(self.values.labels[&(function, label)].into());
                BLOCK_ADDRESS
            }
            Const::DsoLocalEquivalent(global) | Const::NoCfi(global) => {
                self.typed_constant(global.into(), fields);
                if matches!(constant, Const::NoCfi(_)) { NO_CFI } else { DSO_LOCAL_EQUIVALENT }
            }
            Const::Asm(asm) if called_as != Type::VOID => {
                let flags = [asm.unwind, asm.intel_dialect, asm.align_stack, asm.side_effect];
                fields.extend([self.ty(called_as), flags.iter().fold(0, |all, &flag| all << 1 | u64::from(flag))]);
                for text in [asm.template, asm.constraints] {
                    fields.push(cx.bytes(text).len() as u64);
                    push_text(fields, cx.bytes(text));
                }
                ASM
            }
            _ => cx
                .as_expr(value)
                .and_then(|expr| self.expression(expr, ty, fields))
                .unwrap_or_else(|| self.refuse(format_args!("the constant `{}`", constant_to_string(cx, value)))),
        }
    }

    pub(super) fn typed_constant(&mut self, value: Value, fields: &mut Vec<u64>) {
        fields.extend([self.ty(self.cx.const_type(value)), self.values.number(plain(value))]);
    }

    fn expression(&mut self, expr: &ConstExpr, ty: Type, fields: &mut Vec<u64>) -> Option<u64> {
        let (cx, op, flags) = (self.cx, expr.op, flags_field(expr.op, expr.flags));
        let first_type = cx.const_type(expr.operands[0]);
        // Which of the operands have their type before them.
        let (code, typed) = match op {
            Op::Binary(_) => (BINARY, 0..0),
            Op::Cast(_) => (CAST, 0..1),
            Op::ExtractElement => (EXTRACT_ELEMENT, 0..2),
            Op::InsertElement => (INSERT_ELEMENT, 2..3),
            Op::ShuffleVector if first_type == ty => (SHUFFLE, 0..0),
            Op::ShuffleVector => (RESIZING_SHUFFLE, 0..1),
            Op::Gep(source) => {
                fields.extend([self.ty(source), flags]);
                if let Some((start, end)) = expr.in_range {
                    let space = cx.scalar_type(first_type).address_space()?;
                    fields.extend([cx.data_layout().index_bits(space).into(), signed(start), signed(end)]);
                }
                (if expr.in_range.is_some() { GEP_WITH_RANGE } else { GEP }, 0..usize::MAX)
            }
            _ => return None,
        };
        fields.extend(operator_field(op));
        for (index, &operand) in expr.operands.iter().enumerate() {
            if typed.contains(&index) {
                self.typed_constant(operand, fields);
            } else {
                fields.push(self.values.number(plain(operand)));
            }
        }
        fields.extend((code == BINARY && flags != 0).then_some(flags));
        Some(code)
    }
}
