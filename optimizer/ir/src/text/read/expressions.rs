//! Constant expressions, including the kinds that LLVM has retired since version 14.

use std::ops::{Deref, DerefMut};

use super::Parsed;
use super::parser::Parser;
use super::typing::{OperandReader, Operands, shared_operation};
use crate::{BinOp, CastOp, ConstExpr, Context, Op, Type, Value, fold};

struct ExpressionReader<'p, 'a, 'm> {
    parser: &'p mut Parser<'a, 'm>,
    operands: Operands,
}

impl<'a, 'm> Deref for ExpressionReader<'_, 'a, 'm> {
    type Target = Parser<'a, 'm>;

    fn deref(&self) -> &Self::Target {
        self.parser
    }
}

impl DerefMut for ExpressionReader<'_, '_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.parser
    }
}

impl<'a, 'm> OperandReader<'a, 'm> for ExpressionReader<'_, 'a, 'm> {
    const REPEATS_TYPE: bool = true;

    fn value(&mut self, ty: Type) -> Parsed<Value> {
        self.constant(ty)
    }

    fn operands(&mut self) -> &mut Operands {
        &mut self.operands
    }
}

/// Whether LLVM 22 has no constant expression for `op`.
pub(super) fn is_retired(op: Op) -> bool {
    use CastOp::*;
    !matches!(
        op,
        Op::Gep(_)
            | Op::Cast(Trunc | PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast)
            | Op::Binary(BinOp::Add | BinOp::Sub | BinOp::Xor)
            | Op::ExtractElement
            | Op::InsertElement
            | Op::ShuffleVector
    )
}

/// `zext (ptrtoint p)` is `ptrtoint p` at the wider type, if the inner one drops no bits.
fn widened_address(cx: &Context, op: Op, ty: Type, source: Value) -> Option<Value> {
    let inner =
        cx.as_expr(source).filter(|inner| (op, inner.op) == (Op::Cast(CastOp::ZExt), Op::Cast(CastOp::PtrToInt)))?;
    let bits = |value| cx.size_in_bits(cx.const_type(value));
    (bits(source)? >= bits(inner.operands[0])?).then(|| cx.const_expr(ty, inner.clone()))
}

impl Parser<'_, '_> {
    pub fn expression(&mut self) -> Parsed<Value> {
        let (at, cx) = (self.pos, self.cx);
        let op = self.keyword("a value", shared_operation)?;
        let (mut op, flags) = self.modifiers(op)?;
        let in_range = if matches!(op, Op::Gep(_)) { self.in_range()? } else { None };
        self.expect(b'(')?;
        let mut reader = ExpressionReader { parser: self, operands: Operands::new() };
        let ty = reader.operation(&mut op)?;
        let operands = reader.operands;
        self.expect(b')')?;
        // Casts between typed pointers have nothing left to do.
        if op == Op::Cast(CastOp::BitCast) && cx.const_type(operands[0]) == ty {
            return Ok(operands[0]);
        }
        if is_retired(op) {
            if let Some(value) =
                fold::operation(cx, op, flags, ty, &operands).or_else(|| widened_address(cx, op, ty, operands[0]))
            {
                return Ok(value);
            }
            self.retired_expression.get_or_insert(at);
        }
        Ok(cx.const_expr(ty, ConstExpr { op, flags, operands: operands[..].into(), in_range }))
    }

    fn in_range(&mut self) -> Parsed<Option<(i64, i64)>> {
        if !self.eat_word("inrange") {
            return Ok(None);
        }
        let mut bound = |before| {
            self.expect(before)?;
            self.integer(Type::I64).map(|bound| self.cx.as_i64(bound))
        };
        let bounds = bound(b'(')?.zip(bound(b',')?);
        self.expect(b')')?;
        Ok(bounds)
    }
}
