//! The operations that only compute a value, which instructions and constant expressions share, and their flags.

use super::{Check, Checker};
use crate::instruction::{allowed_flags, holds_floats};
use crate::{CastOp, Const, Context, Flags, Op, Type, TypeKind, Value, VectorType};

/// An instruction or constant expression whose operands exist and have well-formed types.
#[derive(Clone, Copy)]
pub(super) struct Operation<'a> {
    pub op: Op,
    pub result: Type,
    pub operands: &'a [Value],
    /// The type of each operand.
    pub types: &'a [Type],
}

/// The length of a vector and whether it scales; `None` for any other type.
#[inline]
pub(crate) fn lanes(cx: &Context, ty: Type) -> Option<(u32, bool)> {
    cx.as_vector(ty).map(|shape| (shape.len, shape.scalable))
}

/// Whether an operation that only computes can have this result and these operands.
pub(crate) fn is_computation(cx: &Context, op: Op, result: Type, operands: &[Value], types: &[Type]) -> bool {
    Checker::new(cx, None).computation(Operation { op, result, operands, types }).is_ok()
}

/// Works out the types of operations that only compute, for a reader whose input does not state them.
pub(crate) struct Typing<'a>(Checker<'a>);

impl<'a> Typing<'a> {
    pub(crate) fn new(cx: &'a Context) -> Self {
        Self(Checker::new(cx, None))
    }

    /// The type of the result, which for a cast is `stated`, or why the operands do not fit.
    pub(crate) fn result(&mut self, op: Op, stated: Type, operands: &[Value], types: &[Type]) -> Result<Type, String> {
        self.0.computed_type(Operation { op, result: stated, operands, types }).map_err(|fault| *fault.0)
    }
}

impl Checker<'_> {
    /// Checks that a type is the one that its `role` in `op` calls for.
    #[inline]
    pub(super) fn expect(&self, op: Op, role: &str, found: Type, wanted: Type) -> Check {
        let name = || op.keyword();
        require!(
            found == wanted,
            "the {role} of `{}` has type {}, not {}",
            name(),
            self.show(found),
            self.show(wanted)
        );
        Ok(())
    }

    /// Checks that a type is of the kind, described by `wanted`, that `op` takes.
    #[inline]
    pub(super) fn expect_kind(&self, op: Op, found: Type, fits: bool, wanted: &str) -> Check {
        require!(fits, "`{}` needs {wanted}, not {}", op.keyword(), self.show(found));
        Ok(())
    }

    #[inline]
    pub(super) fn flags(&self, op: Op, result: Type, flags: Flags) -> Check {
        if flags.is_empty() {
            return Ok(());
        }
        let allowed = match op {
            Op::Phi | Op::Select | Op::Call(_) if !holds_floats(self.cx, result) => Flags::empty(),
            Op::Target { .. } => Flags::all(),
            _ => allowed_flags(op),
        };
        if let Some((name, _)) = (flags - allowed).iter_names().next() {
            refuse!("this `{}` cannot have the flag `{}`", op.keyword(), name.to_ascii_lowercase());
        }
        Ok(())
    }

    /// Checks an operation that needs no function around it. Any other has the wrong operands if it gets here.
    pub(super) fn computation(&mut self, it: Operation<'_>) -> Check {
        let result = self.computed_type(it)?;
        self.expect(it.op, "result", it.result, result)
    }

    /// The type that the operands give. Only a cast looks at the stated result.
    #[inline(always)]
    fn computed_type(&mut self, it: Operation<'_>) -> Check<Type> {
        let (cx, op) = (self.cx, it.op);
        Ok(match (op, it.types) {
            (Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_), &[lhs, rhs]) => {
                self.expect(op, "second operand", rhs, lhs)?;
                self.arithmetic(op, lhs)?
            }
            (Op::FNeg, &[operand]) => self.arithmetic(op, operand)?,
            (Op::Cast(cast), &[from]) => {
                let (shown_from, shown_to) = (self.show(from), self.show(it.result));
                require!(can_cast(cx, cast, from, it.result), "`{cast}` cannot turn {shown_from} into {shown_to}");
                it.result
            }
            (Op::Select, &[condition, if_true, if_false]) => {
                let wanted = if condition.is_vector() { cx.with_scalar_type(if_true, Type::I1) } else { Type::I1 };
                self.expect(op, "condition", condition, wanted)?;
                self.expect(op, "second choice", if_false, if_true)?;
                require!(if_true != Type::TOKEN, "`select` cannot choose between tokens");
                if_true
            }
            (Op::Freeze, &[operand]) => operand,
            (Op::Gep(source), [_, ..]) => self.address(source, it)?,
            (Op::ExtractValue, &[aggregate, _, ..]) => self.member(op, aggregate, &it.operands[1..])?,
            (Op::InsertValue, &[aggregate, value, _, ..]) => {
                self.expect(op, "new member", value, self.member(op, aggregate, &it.operands[2..])?)?;
                aggregate
            }
            (Op::ExtractElement, &[vector, index]) => self.lane(op, vector, index)?,
            (Op::InsertElement, &[vector, value, index]) => {
                self.expect(op, "new lane", value, self.lane(op, vector, index)?)?;
                vector
            }
            (Op::ShuffleVector, &[first, second, _]) => {
                self.expect(op, "second operand", second, first)?;
                self.shuffle(first, it.operands[2])?
            }
            _ => refuse!("`{}` cannot have these {} operands", op.keyword(), it.operands.len()),
        })
    }

    /// The result of arithmetic or a comparison on operands of type `ty`.
    #[inline]
    fn arithmetic(&self, op: Op, ty: Type) -> Check<Type> {
        let lane = self.cx.scalar_type(ty);
        match op {
            Op::ICmp(_) => self.expect_kind(op, ty, lane.is_int() || lane.is_ptr(), "integers or pointers")?,
            Op::Binary(binary) if !binary.is_float() => self.expect_kind(op, ty, lane.is_int(), "integers")?,
            _ => self.expect_kind(op, ty, lane.is_float(), "floating-point values")?,
        }
        Ok(if matches!(op, Op::ICmp(_) | Op::FCmp(_)) { self.cx.with_scalar_type(ty, Type::I1) } else { ty })
    }

    /// The result of a `getelementptr`.
    fn address(&mut self, source: Type, it: Operation<'_>) -> Check<Type> {
        let (cx, op, base) = (self.cx, it.op, it.types[0]);
        self.expect_kind(op, base, cx.scalar_type(base).is_ptr(), "a pointer")?;
        let facts = self.sized_type(source, op.keyword())?;
        require!(!(facts.scalable && source.is_struct()), "`getelementptr` cannot step over a scalable struct");
        let (mut result, mut current) = (base, None);
        for (&index, &ty) in it.operands.iter().zip(it.types).skip(1) {
            self.expect_kind(op, ty, cx.scalar_type(ty).is_int(), "integer indices")?;
            if ty.is_vector() {
                let agrees = !result.is_vector() || lanes(cx, result) == lanes(cx, ty);
                require!(agrees, "the vectors in a `getelementptr` differ in length");
                result = cx.with_scalar_type(ty, cx.scalar_type(base));
            }
            current = Some(match current {
                None => source,
                Some(container) => self.step_into(container, index, ty)?,
            });
        }
        Ok(result)
    }

    fn step_into(&self, container: Type, index: Value, index_type: Type) -> Check<Type> {
        let cx = self.cx;
        let mut position = 0;
        if container.is_struct() {
            let is_i32 = cx.scalar_type(index_type) == Type::I32 && !matches!(lanes(cx, index_type), Some((_, true)));
            match cx.as_u64(cx.splat_value(index).unwrap_or(index)) {
                Some(field) if is_i32 => position = field,
                _ => refuse!("a field of {} must be picked by one `i32` constant", self.show(container)),
            }
        }
        match cx.element_type(container, position) {
            Some(element) => Ok(element),
            None if container.is_struct() => refuse!("{} has no field {position}", self.show(container)),
            None => refuse!("`getelementptr` cannot index into {}", self.show(container)),
        }
    }

    /// The type that the indices of `extractvalue` or `insertvalue` lead to.
    fn member(&self, op: Op, aggregate: Type, indices: &[Value]) -> Check<Type> {
        let cx = self.cx;
        indices.iter().try_fold(aggregate, |ty, &index| {
            self.expect_kind(op, ty, ty.is_aggregate(), "a struct or array for each index")?;
            let Some(index) = cx.as_u64(index) else { refuse!("the indices of `{}` must be constant", op.keyword()) };
            match cx.element_type(ty, index) {
                Some(member) if Some(index) < cx.element_count(ty) => Ok(member),
                _ => refuse!("{} has no member {index}", self.show(ty)),
            }
        })
    }

    fn lane(&self, op: Op, vector: Type, index: Type) -> Check<Type> {
        self.expect_kind(op, vector, vector.is_vector(), "a vector")?;
        self.expect_kind(op, index, index.is_int(), "an integer index")?;
        Ok(self.cx.scalar_type(vector))
    }

    fn shuffle(&self, input: Type, mask: Value) -> Check<Type> {
        let cx = self.cx;
        let Some(shape) = cx.as_vector(input) else {
            refuse!("`shufflevector` needs vectors, not {}", self.show(input))
        };
        let mask_shape = mask.is_const().then(|| cx.as_vector(cx.const_type(mask))).flatten();
        let Some(mask_shape) = mask_shape.filter(|it| it.element == Type::I32 && it.scalable == shape.scalable) else {
            refuse!("the mask of `shufflevector` must be a constant vector of `i32`, scalable if the operands are");
        };
        let count = 2 * u64::from(shape.len);
        let picks_a_lane =
            |&lane: &Value| cx.is_undef_or_poison(lane) || cx.as_u64(lane).is_some_and(|lane| lane < count);
        match cx.constant(mask) {
            Some(Const::Zero | Const::Undef | Const::Poison) => {}
            _ if shape.scalable => refuse!("the mask of a scalable `shufflevector` must be zero or poison"),
            Some(Const::Splat(_) | Const::Aggregate(_)) if cx.const_operands(mask).iter().all(picks_a_lane) => {}
            _ => refuse!("each lane in the mask of this `shufflevector` must be poison or a number below {count}"),
        }
        Ok(cx.vector_type_of(VectorType { element: shape.element, ..mask_shape }))
    }
}

fn can_cast(cx: &Context, cast: CastOp, from: Type, to: Type) -> bool {
    use TypeKind::{Float, Int, Ptr};
    if cast == CastOp::BitCast {
        return can_bitcast(cx, from, to);
    }
    lanes(cx, from) == lanes(cx, to)
        && match (cast, cx.type_kind(cx.scalar_type(from)), cx.type_kind(cx.scalar_type(to))) {
            (CastOp::Trunc, Int(from), Int(to)) => from > to,
            (CastOp::ZExt | CastOp::SExt, Int(from), Int(to)) => from < to,
            (CastOp::FpTrunc, Float(from), Float(to)) => from.bits() > to.bits(),
            (CastOp::FpExt, Float(from), Float(to)) => from.bits() < to.bits(),
            (CastOp::FpToUi | CastOp::FpToSi, Float(_), Int(_))
            | (CastOp::UiToFp | CastOp::SiToFp, Int(_), Float(_))
            | (CastOp::PtrToInt, Ptr(_), Int(_))
            | (CastOp::IntToPtr, Int(_), Ptr(_)) => true,
            (CastOp::PtrToAddr, Ptr(space), Int(width)) => width == cx.data_layout().index_bits(space),
            (CastOp::AddrSpaceCast, Ptr(from), Ptr(to)) => from != to,
            _ => false,
        }
}

fn can_bitcast(cx: &Context, from: Type, to: Type) -> bool {
    let count = |ty| lanes(cx, ty).unwrap_or((1, false));
    let (from_lane, to_lane) = (cx.scalar_type(from), cx.scalar_type(to));
    if from_lane.is_ptr() || to_lane.is_ptr() {
        return from_lane == to_lane && count(from) == count(to);
    }
    let bits = |ty| match cx.scalar_type(ty) {
        Type::X86_AMX => Some((8192, false)),
        lane if lane.is_scalar() => Some((cx.size_in_bits(lane)? * u64::from(count(ty).0), count(ty).1)),
        _ => None,
    };
    match bits(from) {
        None => from == to && !from.is_aggregate(),
        size => size == bits(to),
    }
}
