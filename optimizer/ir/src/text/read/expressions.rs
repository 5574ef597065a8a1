//! Constant expressions, including the kinds that LLVM has retired since version 14.

use std::ops::{Deref, DerefMut};

use super::Parsed;
use super::parser::Parser;
use super::typing::{OperandReader, Operands, shared_operation};
use crate::read::expressions::expression;
use crate::{ConstExpr, Op, Type, Value};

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
        let (value, is_retired) = expression(cx, ty, ConstExpr { op, flags, operands: operands[..].into(), in_range });
        if is_retired {
            self.retired_expression.get_or_insert(at);
        }
        Ok(value)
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
