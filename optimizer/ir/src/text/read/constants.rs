//! Constants other than expressions.

use super::names::Name;
use super::parser::{BlockReference, Parser};
use super::{Parsed, error_at};
use crate::read::types::is_element;
use crate::text::type_to_string;
use crate::{ApInt, Context, Global, InlineAsm, Type, TypeKind, Value};

impl<'a> Parser<'a, '_> {
    /// A type and a constant of it.
    pub fn typed_constant(&mut self) -> Parsed<Value> {
        let ty = self.value_type()?;
        self.constant(ty)
    }

    /// A constant of type `ty`.
    #[inline]
    pub fn constant(&mut self, ty: Type) -> Parsed<Value> {
        match self.peek() {
            b'0'..=b'9' | b'-' | b'+' if ty.is_int() => self.integer(ty),
            b'@' => self.global_address(ty),
            _ => self.other_constant(ty),
        }
    }

    #[inline(never)]
    fn other_constant(&mut self, ty: Type) -> Parsed<Value> {
        let (at, cx) = (self.pos, self.cx);
        let value = match self.peek() {
            b'0'..=b'9' | b'-' | b'+' => match ty.float_kind() {
                Some(kind) => cx.float(ty, self.float_literal(kind)?),
                None => return self.unfit_constant(at, "a number", ty),
            },
            b'[' | b'{' | b'<' => self.nested(|parser| parser.aggregate(ty))?,
            b'c' if self.peek_at(1) == b'"' => cx.byte_array(&self.string_at(1)?),
            b'%' => return self.expected("a constant"),
            _ => self.word_constant(ty)?,
        };
        self.require_type(at, cx.const_type(value), ty)?;
        Ok(value)
    }

    #[cold]
    fn unfit_constant<T>(&self, at: usize, what: &str, ty: Type) -> Parsed<T> {
        error_at(at, format!("{what} cannot have the type `{}`", type_to_string(self.cx, ty)))
    }

    fn word_constant(&mut self, ty: Type) -> Parsed<Value> {
        let (at, cx) = (self.pos, self.cx);
        let word = self.word();
        Ok(match word {
            b"true" => Value::TRUE,
            b"false" => Value::FALSE,
            b"null" if ty == Type::PTR => Value::NULL,
            b"null" if ty.is_ptr() => cx.zero(ty),
            b"none" if ty == Type::TOKEN => cx.zero(ty),
            b"zeroinitializer" if is_element(ty) => cx.zero(ty),
            b"undef" if is_element(ty) => cx.undef(ty),
            b"poison" if is_element(ty) => cx.poison(ty),
            b"splat" if ty.is_vector() => {
                self.expect(b'(')?;
                let lane = self.nested(|parser| parser.element_constant(Some(cx.scalar_type(ty))))?;
                self.expect(b')')?;
                cx.splat(ty, lane)
            }
            b"null" | b"none" | b"zeroinitializer" | b"undef" | b"poison" | b"splat" => {
                return self.unfit_constant(at, &format!("`{}`", String::from_utf8_lossy(word)), ty);
            }
            b"blockaddress" => self.block_address(ty)?,
            b"dso_local_equivalent" => self.global()?.map_or_else(|| cx.poison(ty), |id| cx.dso_local_equivalent(id)),
            b"no_cfi" => self.global()?.map_or_else(|| cx.poison(ty), |id| cx.no_cfi(id)),
            b"ptrauth" => self.nested(Self::signed_pointer)?,
            [sign @ (b'u' | b's'), b'0', b'x', digits @ ..] => match hex_integer(cx, ty, digits, *sign == b's') {
                Some(value) => value,
                None => return self.unfit_constant(at, "this number", ty),
            },
            _ => {
                self.pos = at;
                self.nested(Self::expression)?
            }
        })
    }

    /// An integer, which wraps if it does not fit.
    #[inline]
    pub fn integer(&mut self, ty: Type) -> Parsed<Value> {
        let sign = usize::from(self.peek() == b'-');
        let (magnitude, digits) = self.digits_at(sign);
        let len = sign + digits;
        if digits == 0 || matches!(self.peek_at(len), b'.' | b'x') {
            return if self.at_hex_integer() { self.other_constant(ty) } else { self.expected("a decimal integer") };
        }
        let value = if digits <= 18 {
            self.cx.int(ty, if sign == 1 { -(magnitude as i64) } else { magnitude as i64 })
        } else {
            let parsed = ty.int_width().and_then(|width| ApInt::parse_decimal(width, &self.rest()[..len]));
            self.cx.ap_int(parsed.expect("these are digits of an integer type"))
        };
        self.advance(len);
        Ok(value)
    }

    /// A type and a constant, as part of a larger one that has room for a `wanted`.
    fn element_constant(&mut self, wanted: Option<Type>) -> Parsed<Value> {
        let at = self.pos;
        let Some(wanted) = wanted else { return error_at(at, "the type has no room for this element") };
        let ty = self.any_type()?;
        self.require_type(at, ty, wanted)?;
        self.constant(ty)
    }

    fn aggregate(&mut self, ty: Type) -> Parsed<Value> {
        let (at, cx) = (self.pos, self.cx);
        let is_struct = self.at_struct();
        let packed = is_struct && self.eat(b'<');
        let close = match (self.peek(), cx.type_kind(ty)) {
            (b'{', TypeKind::Struct(data)) if data.body().is_some_and(|body| body.packed == packed) => b'}',
            (b'[', TypeKind::Array { .. }) => b']',
            (b'<', TypeKind::Vector(shape)) if !shape.scalable => b'>',
            _ => return self.unfit_constant(at, "a constant in these brackets", ty),
        };
        self.advance(1);
        let mut elements = Vec::new();
        while self.list_continues(close, elements.is_empty())? {
            elements.push(self.element_constant(cx.element_type(ty, elements.len() as u64))?);
        }
        if packed {
            self.expect(b'>')?;
        }
        let (wanted, found) = (cx.element_count(ty).unwrap_or(0), elements.len());
        if wanted != found as u64 {
            return error_at(at, format!("`{}` has {wanted} elements, not {found}", type_to_string(cx, ty)));
        }
        // LLVM reads `[]` as poison.
        Ok(if close == b']' && found == 0 { cx.poison(ty) } else { cx.aggregate(ty, &elements) })
    }

    /// The global that the next name stands for; `None` while probing.
    fn global(&mut self) -> Parsed<Option<Global>> {
        let at = self.pos;
        let name = self.name_after(b'@')?;
        match self.scope.globals.get(&name).map(|entry| entry.id) {
            _ if self.is_probing => Ok(None),
            Some(None) => error_at(at, format!("`@{name}` can only be called")),
            Some(id) => Ok(id),
            None => undefined_global(at, &name),
        }
    }

    fn global_address(&mut self, ty: Type) -> Parsed<Value> {
        let at = self.pos;
        let Some(id) = self.global()? else { return Ok(self.cx.poison(ty)) };
        self.require_type(at, self.cx.global(id).pointer_type(), ty)?;
        Ok(id.into())
    }

    fn block_address(&mut self, ty: Type) -> Parsed<Value> {
        self.expect(b'(')?;
        let function = self.global()?;
        self.expect(b',')?;
        let at = self.pos;
        let block = self.name_after(b'%')?;
        self.expect(b')')?;
        let Some(function) = function else { return Ok(self.cx.poison(ty)) };
        let label = match &block {
            // No name holds a zero byte, so this one clashes with none.
            Name::Number(number) => self.cx.symbol(format!("{number}\0")),
            Name::Text(text) => self.cx.symbol(text),
        };
        self.block_references.push(BlockReference { function, block, label, at });
        Ok(self.cx.block_address(function, label))
    }

    fn signed_pointer(&mut self) -> Parsed<Value> {
        let at = self.pos;
        self.expect(b'(')?;
        let operands = self.list(b')', Self::typed_constant)?;
        let fits = |(index, &operand): (usize, &Value)| match (index, self.cx.const_type(operand)) {
            (1, ty) => ty == Type::I32,
            (2, ty) => ty == Type::I64,
            (_, ty) => ty.is_ptr(),
        };
        if !(2..=5).contains(&operands.len()) || !operands.iter().enumerate().all(fits) {
            return error_at(at, "`ptrauth` takes a pointer and an `i32`, then optionally an `i64` and two pointers");
        }
        Ok(self.cx.ptr_auth(&operands))
    }

    /// What follows the word `asm`.
    pub fn inline_asm(&mut self) -> Parsed<Value> {
        let [side_effect, align_stack, intel_dialect, unwind] =
            ["sideeffect", "alignstack", "inteldialect", "unwind"].map(|keyword| self.eat_word(keyword));
        let template = self.string_symbol()?;
        self.expect(b',')?;
        let constraints = self.string_symbol()?;
        Ok(self.cx.inline_asm(InlineAsm { template, constraints, side_effect, align_stack, intel_dialect, unwind }))
    }
}

#[cold]
pub(super) fn undefined_global<T>(at: usize, name: &Name) -> Parsed<T> {
    error_at(at, format!("`@{name}` is not defined or declared"))
}

/// A signed literal takes its highest set bit as the sign.
fn hex_integer(cx: &Context, ty: Type, digits: &[u8], signed: bool) -> Option<Value> {
    let written = u32::try_from(digits.len() * 4).ok().filter(|bits| (1..=Type::MAX_INT_WIDTH).contains(bits))?;
    let value = ApInt::parse_hex(written, digits)?;
    Some(cx.ap_int(value.resize(value.active_bits().max(1), false).resize(ty.int_width()?, signed)))
}
