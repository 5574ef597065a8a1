//! The operands and type rules of the operations that are both instructions and constant expressions.

use std::ops::DerefMut;

use super::parser::Parser;
use super::{Parsed, error_at};
use crate::instruction::{allowed_flags, holds_floats};
pub(super) use crate::read::bodies::Operands;
use crate::text::spelling::{FLAGS, lookup};
use crate::text::type_to_string;
use crate::{BinOp, CastOp, Context, Flags, FloatPredicate, IntPredicate, Op, Type, TypeKind, Value, VectorType};

/// A value with its type and the place where that was read.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub value: Value,
    pub ty: Type,
    pub at: u32,
}

impl Operand {
    pub fn at(self) -> usize {
        self.at as usize
    }
}

/// The operation that a word starts, with a stand-in for any predicate or type.
#[inline(always)]
pub(super) fn shared_operation(word: &[u8]) -> Option<Op> {
    Some(match word {
        b"getelementptr" => Op::Gep(Type::VOID),
        b"icmp" => Op::ICmp(IntPredicate::Eq),
        b"fcmp" => Op::FCmp(FloatPredicate::False),
        b"select" => Op::Select,
        b"fneg" => Op::FNeg,
        b"extractvalue" => Op::ExtractValue,
        b"insertvalue" => Op::InsertValue,
        b"extractelement" => Op::ExtractElement,
        b"insertelement" => Op::InsertElement,
        b"shufflevector" => Op::ShuffleVector,
        _ => BinOp::from_keyword(word).map(Op::Binary).or_else(|| CastOp::from_keyword(word).map(Op::Cast))?,
    })
}

impl Parser<'_, '_> {
    /// Any of the flags in `allowed`.
    #[inline(always)]
    pub fn flags(&mut self, allowed: Flags) -> Flags {
        if self.at_common_type() { Flags::empty() } else { self.flag_words(allowed) }
    }

    /// Whether what is next is plainly no flag.
    #[inline(always)]
    fn at_common_type(&self) -> bool {
        matches!(self.rest(), [b'i', b'0'..=b'9', ..] | [b'p' | b'v' | b'%' | b'<' | b'[', ..])
    }

    fn flag_words(&mut self, allowed: Flags) -> Flags {
        let mut flags = Flags::empty();
        let meaning = |word: &[u8]| lookup(&FLAGS, word).filter(|&flag| allowed.contains(flag));
        while !self.at_common_type() {
            flags |= if allowed.contains(Flags::INBOUNDS) && self.eat_exactly(b"inbounds ") {
                Flags::INBOUNDS | Flags::NUSW
            } else if let Some(flag) = self.eat_keyword(meaning) {
                flag
            } else {
                break;
            };
        }
        flags
    }

    /// The flags and predicate after the word that starts `op`.
    #[inline(always)]
    pub fn modifiers(&mut self, op: Op) -> Parsed<(Op, Flags)> {
        Ok(match op {
            Op::ICmp(_) => {
                let flags = if self.eat_word("samesign") { Flags::SAMESIGN } else { Flags::empty() };
                (Op::ICmp(self.keyword("a predicate such as `eq` or `slt`", IntPredicate::from_keyword)?), flags)
            }
            Op::FCmp(_) => {
                let flags = self.flags(Flags::FAST);
                (Op::FCmp(self.keyword("a predicate such as `oeq` or `ult`", FloatPredicate::from_keyword)?), flags)
            }
            _ => (op, self.flags(allowed_flags(op))),
        })
    }

    /// Fails if an operation that gives `ty` has fast-math flags but no floating-point result.
    #[inline(always)]
    pub fn check_fast_math(&self, at: usize, flags: Flags, ty: Type) -> Parsed<()> {
        let fits = !flags.intersects(Flags::FAST) || holds_floats(self.cx, ty);
        self.require(fits, at, ty, "a floating-point result, because of the fast-math flags,")
    }
}

/// Reads operands: constants for an expression, and any values for an instruction.
pub(super) trait OperandReader<'a: 'm, 'm>: DerefMut<Target = Parser<'a, 'm>> {
    /// Whether the second operand of a binary operation repeats the type.
    const REPEATS_TYPE: bool;

    /// A value of type `ty`.
    fn value(&mut self, ty: Type) -> Parsed<Value>;

    /// The operands that have been read.
    fn operands(&mut self) -> &mut Operands;

    /// A type and a value.
    #[inline(always)]
    fn typed_value(&mut self) -> Parsed<Operand> {
        let at = self.pos as u32;
        let ty = self.value_type()?;
        Ok(Operand { value: self.value(ty)?, ty, at })
    }

    /// A type and a value, which becomes the next operand.
    #[inline(always)]
    fn operand(&mut self) -> Parsed<Operand> {
        let operand = self.typed_value()?;
        self.operands().push(operand.value);
        Ok(operand)
    }

    /// A comma and an operand.
    #[inline(always)]
    fn next_operand(&mut self) -> Parsed<Operand> {
        self.expect(b',')?;
        self.operand()
    }

    /// A comma and an operand that must have the type `ty`.
    #[inline]
    fn next_operand_of(&mut self, ty: Type) -> Parsed<Operand> {
        let operand = self.next_operand()?;
        self.require_type(operand.at(), operand.ty, ty)?;
        Ok(operand)
    }

    /// The operands of a shared operation. Completes `op`, and gives the type of the result.
    #[inline]
    fn operation(&mut self, op: &mut Op) -> Parsed<Type> {
        let cx = self.cx;
        if let Op::Gep(source) = op {
            *source = self.element_type()?;
            return self.gep_operands(*source);
        }
        let first = self.operand()?;
        let lane = cx.scalar_type(first.ty);
        let (fits, wanted) = match *op {
            Op::Cast(cast) => return self.cast_target(cast, first),
            Op::Binary(op) if !op.is_float() => (lane.is_int(), "integers"),
            Op::Binary(_) | Op::FCmp(_) | Op::FNeg => (lane.is_float(), "floating-point numbers"),
            Op::ICmp(_) => (lane.is_int() || lane.is_ptr(), "integers or pointers"),
            Op::Select => (lane == Type::I1, "`i1` or a vector of it"),
            Op::ExtractValue | Op::InsertValue => (first.ty.is_aggregate(), "a struct or array"),
            _ => (first.ty.is_vector(), "a vector"),
        };
        self.require(fits, first.at(), first.ty, wanted)?;
        match *op {
            Op::FNeg => Ok(first.ty),
            Op::Binary(_) => self.second_operand(first.ty).map(|()| first.ty),
            Op::ICmp(_) | Op::FCmp(_) => {
                self.second_operand(first.ty).map(|()| cx.with_scalar_type(first.ty, Type::I1))
            }
            Op::Select => self.select_arms(first),
            Op::ExtractValue => self.aggregate_path(first.ty),
            Op::InsertValue => {
                let element = self.next_operand()?;
                let wanted = self.aggregate_path(first.ty)?;
                self.require_type(element.at(), element.ty, wanted).map(|()| first.ty)
            }
            Op::ExtractElement => self.lane_index().map(|()| lane),
            Op::InsertElement => self.next_operand_of(lane).and_then(|_| self.lane_index()).map(|()| first.ty),
            _ => self.shuffle_operands(first.ty),
        }
    }

    #[inline(always)]
    fn second_operand(&mut self, ty: Type) -> Parsed<()> {
        if Self::REPEATS_TYPE {
            return self.next_operand_of(ty).map(drop);
        }
        self.expect(b',')?;
        let value = self.value(ty)?;
        self.operands().push(value);
        Ok(())
    }

    fn cast_target(&mut self, cast: CastOp, source: Operand) -> Parsed<Type> {
        self.expect_word("to")?;
        let to = self.value_type()?;
        if is_valid_cast(self.cx, cast, source.ty, to) {
            return Ok(to);
        }
        let [from, to] = [source.ty, to].map(|ty| type_to_string(self.cx, ty));
        error_at(source.at(), format!("`{cast}` cannot turn `{from}` into `{to}`"))
    }

    fn select_arms(&mut self, condition: Operand) -> Parsed<Type> {
        let arm = self.next_operand()?;
        self.next_operand_of(arm.ty)?;
        if condition.ty.is_vector() {
            self.require_type(condition.at(), condition.ty, self.cx.with_scalar_type(arm.ty, Type::I1))?;
        }
        Ok(arm.ty)
    }

    fn lane_index(&mut self) -> Parsed<()> {
        let index = self.next_operand()?;
        self.require(index.ty.is_int(), index.at(), index.ty, "an integer")
    }

    fn shuffle_operands(&mut self, ty: Type) -> Parsed<Type> {
        let cx = self.cx;
        self.next_operand_of(ty)?;
        let mask = self.next_operand()?;
        let shapes = cx.as_vector(ty).zip(cx.as_vector(mask.ty));
        let Some((input, shape)) =
            shapes.filter(|(input, mask)| mask.element == Type::I32 && mask.scalable == input.scalable)
        else {
            return self.unfit_type(mask.at(), mask.ty, "a vector of `i32`");
        };
        let is_lane = |lane: &Value| {
            cx.is_undef_or_poison(*lane) || cx.as_u64(*lane).is_some_and(|lane| lane < 2 * u64::from(input.len))
        };
        if !mask.value.is_const()
            || cx.as_expr(mask.value).is_some()
            || !cx.const_operands(mask.value).iter().all(is_lane)
        {
            return error_at(mask.at(), "a shuffle mask must hold constant numbers of lanes of the two inputs");
        }
        Ok(cx.vector_type_of(VectorType { len: shape.len, ..input }))
    }

    /// The indices of `extractvalue` or `insertvalue`. Gives the type that they lead to.
    fn aggregate_path(&mut self, mut ty: Type) -> Parsed<Type> {
        let cx = self.cx;
        self.expect(b',')?;
        loop {
            let at = self.pos;
            let index: u32 = self.number()?;
            let in_range = ty.is_aggregate() && cx.element_count(ty).is_some_and(|len| u64::from(index) < len);
            match cx.element_type(ty, index.into()).filter(|_| in_range) {
                Some(element) => ty = element,
                None => return error_at(at, format!("`{}` has no element {index}", type_to_string(cx, ty))),
            }
            self.operands().push(cx.int(Type::I32, index.into()));
            if !self.eat_comma() {
                return Ok(ty);
            }
        }
    }

    fn gep_operands(&mut self, source: Type) -> Parsed<Type> {
        let cx = self.cx;
        let base = self.next_operand()?;
        self.require(cx.scalar_type(base.ty).is_ptr(), base.at(), base.ty, "a pointer")?;
        let (mut result, mut indexed) = (base.ty, None);
        while self.eat_comma() {
            // Before LLVM 19 this hint stood on an index. Dropping it is sound.
            if Self::REPEATS_TYPE {
                self.eat_word("inrange");
            }
            let index = self.operand()?;
            self.require(cx.scalar_type(index.ty).is_int(), index.at(), index.ty, "an integer index")?;
            if index.ty.is_vector() {
                let widened = cx.with_scalar_type(index.ty, cx.scalar_type(result));
                let fits = !result.is_vector() || result == widened;
                self.require(fits, index.at(), index.ty, "as many lanes as the other operands have")?;
                result = widened;
            }
            indexed = Some(indexed.map_or(Ok(source), |ty| gep_step(cx, ty, index))?);
        }
        Ok(result)
    }
}

/// The type that a `getelementptr` index selects in `ty`.
fn gep_step(cx: &Context, ty: Type, index: Operand) -> Parsed<Type> {
    let problem = match cx.type_kind(ty) {
        TypeKind::Array { element, .. } | TypeKind::Vector(VectorType { element, .. }) => return Ok(element),
        TypeKind::Struct(data) => {
            let lane = if index.ty.is_vector() { cx.splat_value(index.value) } else { Some(index.value) };
            match lane.filter(|_| cx.scalar_type(index.ty) == Type::I32).and_then(|lane| cx.as_u64(lane)) {
                Some(field) if field < data.fields().len() as u64 => return Ok(data.fields()[field as usize]),
                Some(field) => format!("has no field {field}"),
                None => "must be indexed with an `i32` constant".to_owned(),
            }
        }
        _ => "has no parts to index".to_owned(),
    };
    error_at(index.at(), format!("`{}` {problem}", type_to_string(cx, ty)))
}

fn is_valid_cast(cx: &Context, cast: CastOp, from: Type, to: Type) -> bool {
    let lanes = |ty| cx.as_vector(ty).map(|shape| (shape.len, shape.scalable));
    let (source, target) = (cx.scalar_type(from), cx.scalar_type(to));
    let bits = |ty: Type| ty.int_width().or(ty.float_kind().map(|kind| kind.bits()));
    let (ints, floats) = (source.is_int() && target.is_int(), source.is_float() && target.is_float());
    let lanes_fit = match cast {
        CastOp::Trunc => ints && bits(source) > bits(target),
        CastOp::ZExt | CastOp::SExt => ints && bits(source) < bits(target),
        CastOp::FpTrunc => floats && bits(source) > bits(target),
        CastOp::FpExt => floats && bits(source) < bits(target),
        CastOp::FpToUi | CastOp::FpToSi => source.is_float() && target.is_int(),
        CastOp::UiToFp | CastOp::SiToFp => source.is_int() && target.is_float(),
        CastOp::PtrToInt | CastOp::PtrToAddr => source.is_ptr() && target.is_int(),
        CastOp::IntToPtr => source.is_int() && target.is_ptr(),
        CastOp::AddrSpaceCast => source.is_ptr() && target.is_ptr() && source != target,
        CastOp::BitCast => {
            let shape = |ty| lanes(ty).unwrap_or((1, false));
            let size = |ty, lane| match ty {
                Type::X86_AMX => Some((8192, false)),
                _ => Some((u64::from(bits(lane)?) * u64::from(shape(ty).0), shape(ty).1)),
            };
            return match size(from, source) {
                None => source == target && shape(from) == shape(to) && !from.is_aggregate(),
                known => known == size(to, target),
            };
        }
    };
    lanes_fit && lanes(from) == lanes(to)
}
