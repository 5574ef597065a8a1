//! A block of constants. One may be made of later ones, so those that have parts wait until the block is over.

use std::ops::Range;

use smallvec::SmallVec;

use super::bits::signed;
use super::blocks::BlockReader;
use super::error::{at, fail, unknown};
use super::fields::{Fields, text, wide_int};
use super::operators;
use super::types::{Types, unfit, wrong_type};
use super::values::{BlockReference, Extent, Typed, ValueTable, Values};
use crate::bitcode::format::codes::constant::*;
use crate::read::expressions::expression;
use crate::read::{MAX_NESTING, Parsed};
use crate::verify::Typing;
use crate::{ConstExpr, Context, Flags, FloatKind, InlineAsm, Op, Type, Value};

/// Constants are walked and printed as trees, so those that share parts could grow without bound.
const MAX_PARTS: u64 = 1 << 26;

/// What is made of the parts.
#[derive(Clone, Copy)]
enum Form {
    Aggregate,
    PtrAuth,
    Expression(Op, Flags, Option<(i64, i64)>),
}

/// A constant that waits for its parts.
#[derive(Clone)]
struct Compound {
    index: usize,
    form: Form,
    ty: Type,
    /// Where the numbers of its parts are in [`ConstantReader::parts`].
    parts: Range<usize>,
    offset: usize,
    is_open: bool,
}

pub(super) struct ConstantReader<'r> {
    cx: &'r Context,
    types: &'r Types,
    outer: &'r ValueTable,
    table: &'r mut ValueTable,
    waiting: Vec<Compound>,
    parts: Vec<u64>,
}

impl<'r> ConstantReader<'r> {
    /// Adds to `table`, whose numbers follow those of `outer`.
    pub fn new(cx: &'r Context, types: &'r Types, outer: &'r ValueTable, table: &'r mut ValueTable) -> Self {
        Self { cx, types, outer, table, waiting: Vec::new(), parts: Vec::new() }
    }

    pub fn read(mut self, mut block: BlockReader, fields: &mut Vec<u64>) -> Parsed<()> {
        let mut ty = Type::I32;
        while let Some(code) = block.record(fields)? {
            let (mut fields, offset) = (Fields(fields), block.offset());
            if code == SET_TYPE {
                ty = self.types.element(self.cx, fields.optional()).map_err(at(offset))?;
                continue;
            }
            let entry = self.record(code, ty, &mut fields, offset).map_err(at(offset))?;
            fields.finish().map_err(at(offset))?;
            self.table.entries.push(entry);
        }
        self.build_compounds()
    }

    fn values(&self) -> Values<'_> {
        Values(self.outer, self.table)
    }

    fn record(&mut self, code: u64, ty: Type, fields: &mut Fields, offset: usize) -> Parsed<Typed> {
        let cx = self.cx;
        let value = match code {
            INTEGER if cx.scalar_type(ty).is_int() => cx.int(ty, signed(fields.next()?)),
            NULL => cx.zero(ty),
            UNDEF => cx.undef(ty),
            POISON => cx.poison(ty),
            INTEGER | WIDE_INTEGER => match cx.scalar_type(ty).int_width() {
                Some(width) => cx.splat(ty, cx.ap_int(wide_int(width, fields.rest()))),
                None => return unfit(cx, ty, "an integer type"),
            },
            FLOAT => match cx.scalar_type(ty).float_kind() {
                Some(kind) => cx.float(ty, float_bits(kind, fields.next()?, fields.optional())),
                None => return unfit(cx, ty, "a floating-point type"),
            },
            STRING | C_STRING => {
                let mut bytes = text(fields.rest());
                bytes.extend((code == C_STRING).then_some(0));
                self.checked(cx.byte_array(&bytes), ty)?
            }
            DATA => self.data(ty, fields.rest())?,
            // The type of a typed pointer to it says nothing that a call does not.
            ASM | UNTYPED_ASM if ty.is_ptr() => self.assembly(code, fields)?,
            BLOCK_ADDRESS | DSO_LOCAL_EQUIVALENT | NO_CFI => {
                let value = self.address(code, fields, offset)?;
                self.checked(value, ty)?
            }
            _ => {
                let start = self.parts.len();
                let form = self.compound(code, ty, fields)?;
                let (index, parts) = (self.table.entries.len(), start..self.parts.len());
                self.waiting.push(Compound { index, form, ty, parts, offset, is_open: false });
                return Ok(Typed::NONE);
            }
        };
        Ok(Typed { value, ty })
    }

    fn checked(&self, value: Value, ty: Type) -> Parsed<Value> {
        let found = self.cx.const_type(value);
        if found == ty { Ok(value) } else { wrong_type(self.cx, found, ty) }
    }

    /// An array or vector of numbers.
    fn data(&mut self, ty: Type, numbers: &[u64]) -> Parsed<Value> {
        let cx = self.cx;
        let fits = !ty.is_struct() && cx.element_count(ty) == Some(numbers.len() as u64);
        let Some(element) = cx.element_type(ty, 0).filter(|element| fits && (element.is_int() || element.is_float()))
        else {
            return unfit(cx, ty, &format!("a sequence of {} numbers", numbers.len()));
        };
        let number = |&bits: &u64| match element.float_kind() {
            Some(kind) => cx.float(element, float_bits(kind, bits, 0)),
            None => cx.int(element, bits as i64),
        };
        let value = cx.aggregate(ty, &numbers.iter().map(number).collect::<Vec<_>>());
        self.table.extents.insert(value, Extent { depth: 1, parts: numbers.len() as u64 });
        Ok(value)
    }

    fn assembly(&self, code: u64, fields: &mut Fields) -> Parsed<Value> {
        fields.take((code == ASM).into())?;
        let flags = fields.next()?;
        if flags >= 16 {
            return unknown("flags of inline assembly:", flags);
        }
        let mut string = || fields.next().and_then(|len| fields.take(len)).map(|bytes| self.cx.symbol(text(bytes)));
        let (template, constraints) = (string()?, string()?);
        let [side_effect, align_stack, intel_dialect, unwind] = [1, 2, 4, 8].map(|flag| flags & flag != 0);
        Ok(self.cx.inline_asm(InlineAsm { template, constraints, side_effect, align_stack, intel_dialect, unwind }))
    }

    /// An address that is derived from a global.
    fn address(&mut self, code: u64, fields: &mut Fields, offset: usize) -> Parsed<Value> {
        let cx = self.cx;
        let Some(global) = self.values().constant(fields.take(2)?[1])?.value.as_global() else {
            return fail("expected a global");
        };
        Ok(match code {
            DSO_LOCAL_EQUIVALENT => cx.dso_local_equivalent(global),
            NO_CFI => cx.no_cfi(global),
            _ => {
                let block = fields.next()?;
                // No name holds a zero byte, so this one clashes with none.
                let label = cx.symbol(format!("{block}\0"));
                self.table.block_references.push(BlockReference { function: global, block, label, offset });
                cx.block_address(global, label)
            }
        })
    }

    /// Notes the parts of a constant, and tells what is made of them. The types beside them are not needed.
    fn compound(&mut self, code: u64, ty: Type, fields: &mut Fields) -> Parsed<Form> {
        let cx = self.cx;
        let (op, flags, parts): (_, _, &[u64]) = match (code, fields.rest()) {
            (AGGREGATE, parts) => {
                self.parts.extend(parts);
                return Ok(Form::Aggregate);
            }
            (PTR_AUTH | PTR_AUTH_WITH_SYMBOL, parts @ ([_, _, _, _] | [_, _, _, _, _])) => {
                self.parts.extend(parts);
                return Ok(Form::PtrAuth);
            }
            (PLAIN_GEP | INBOUNDS_GEP | GEP_WITH_RANGE_INDEX | GEP_WITH_RANGE | GEP, all) => {
                return self.gep(code, Fields(all));
            }
            (BINARY, &[op, lhs, rhs]) => (operators::binary(cx, op, ty)?, 0, &[lhs, rhs]),
            (BINARY, &[op, lhs, rhs, flags]) => (operators::binary(cx, op, ty)?, flags, &[lhs, rhs]),
            (UNARY, &[op, operand]) => (operators::unary(op)?, 0, &[operand]),
            (CAST, &[op, _, operand]) => (operators::cast(op)?, 0, &[operand]),
            (COMPARE, &[_, lhs, rhs, predicate]) => (operators::comparison(predicate)?, 0, &[lhs, rhs]),
            (SELECT, parts) => (Op::Select, 0, parts),
            (EXTRACT_ELEMENT, &[_, vector, _, index]) => (Op::ExtractElement, 0, &[vector, index]),
            (INSERT_ELEMENT, &[vector, lane, _, index]) => (Op::InsertElement, 0, &[vector, lane, index]),
            (SHUFFLE, parts) | (RESIZING_SHUFFLE, [_, parts @ ..]) => (Op::ShuffleVector, 0, parts),
            _ => return unknown("kind of constant", code),
        };
        self.parts.extend(parts);
        Ok(Form::Expression(op, operators::flags(op, flags)?, None))
    }

    fn gep(&mut self, code: u64, mut fields: Fields) -> Parsed<Form> {
        let op = Op::Gep(self.types.element(self.cx, fields.next()?)?);
        let flags = match code {
            PLAIN_GEP | INBOUNDS_GEP => (code == INBOUNDS_GEP).into(),
            // Before LLVM 19 `inrange` stood on an index. Dropping it is sound.
            GEP_WITH_RANGE_INDEX => fields.next()? & 1,
            _ => fields.next()?,
        };
        let mut in_range = None;
        if code == GEP_WITH_RANGE {
            let width = fields.next()?;
            let [start, end] = fields.range(width)?;
            in_range = start.to_i64().zip(end.to_i64());
        }
        while !fields.is_empty() {
            self.parts.push(fields.take(2)?[1]);
        }
        Ok(Form::Expression(op, operators::flags(op, flags)?, in_range))
    }

    /// Builds each waiting constant after its parts. A part that is still missing then closes a cycle.
    fn build_compounds(&mut self) -> Parsed<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        let mut typing = Typing::new(self.cx);
        let mut stack: Vec<usize> = (0..self.waiting.len()).rev().collect();
        while let Some(top) = stack.pop() {
            let compound = self.waiting[top].clone();
            if !self.table.entries[compound.index].is_none() {
                continue;
            }
            let height = stack.len();
            if !std::mem::replace(&mut self.waiting[top].is_open, true) {
                let unbuilt =
                    self.parts[compound.parts.clone()].iter().filter(|&&part| self.values().get(part).is_none());
                let first = self.outer.entries.len() as u64;
                stack.extend(unbuilt.filter_map(|part| {
                    self.waiting.binary_search_by_key(part, |waiting| first + waiting.index as u64).ok()
                }));
            }
            if stack.len() > height {
                stack.insert(height, top);
                continue;
            }
            let value = self.build(&compound, &mut typing).map_err(at(compound.offset))?;
            self.table.entries[compound.index] = Typed { value, ty: compound.ty };
        }
        Ok(())
    }

    fn build(&mut self, compound: &Compound, typing: &mut Typing) -> Parsed<Value> {
        let (cx, ty) = (self.cx, compound.ty);
        let (mut parts, mut types) = (SmallVec::<[Value; 8]>::new(), SmallVec::<[Type; 8]>::new());
        let mut extent = Extent { depth: 1, parts: 1 };
        for &number in &self.parts[compound.parts.clone()] {
            let part = self.values().constant(number)?;
            let inner = part.value.as_interned().and_then(|_| {
                self.table.extents.get(&part.value).or_else(|| self.outer.extents.get(&part.value)).copied()
            });
            let inner = inner.unwrap_or_default();
            extent = Extent { depth: extent.depth.max(inner.depth + 1), parts: extent.parts + inner.parts + 1 };
            parts.push(part.value);
            types.push(part.ty);
        }
        if extent.depth > MAX_NESTING || extent.parts > MAX_PARTS {
            return fail(format!("a constant has more than {MAX_NESTING} levels or {MAX_PARTS} parts"));
        }
        let value = match compound.form {
            Form::Aggregate => {
                let fits = |(index, &found)| cx.element_type(ty, index) == Some(found);
                if cx.element_count(ty) != Some(parts.len() as u64) || !(0..).zip(&types).all(fits) {
                    return unfit(cx, ty, "a type that has these elements");
                }
                cx.aggregate(ty, &parts)
            }
            Form::PtrAuth => {
                // Text leaves out the discriminators that are zero.
                let stated = parts.iter().rposition(|&part| !cx.is_zero(part)).map_or(2, |last| 2.max(last + 1));
                cx.ptr_auth(&parts[..stated])
            }
            Form::Expression(op, flags, in_range) => {
                let computed = typing.result(op, ty, &parts, &types).or_else(fail)?;
                let (value, is_retired) =
                    expression(cx, computed, ConstExpr { op, flags, operands: parts[..].into(), in_range });
                self.table.has_retired |= is_retired;
                value
            }
        };
        if !cx.const_operands(value).is_empty() {
            self.table.extents.insert(value, extent);
        }
        self.checked(value, ty)
    }
}

/// The bits of a number that is stored in one or two fields.
fn float_bits(kind: FloatKind, first: u64, second: u64) -> u128 {
    let (first, second) = (u128::from(first), u128::from(second));
    let bits = if kind == FloatKind::X86Fp80 { first << 16 | second & 0xffff } else { second << 64 | first };
    bits & u128::MAX >> (128 - kind.bits())
}
