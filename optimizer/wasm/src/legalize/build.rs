//! Shorthands for emitting operations on any type, and the identities that keep split code short.

use llathe_ir::{ApInt, BinOp, CastOp, FloatPredicate, IntPredicate, Intrinsic, Op, Type, Value};

use super::lowering::Lowering;

macro_rules! binary_shorthands {
    ($($name:ident: $op:ident),*) => {$(
        pub fn $name(&self, a: Value, b: Value) -> Value {
            self.binary(BinOp::$op, a, b)
        }
    )*};
}

impl Lowering<'_, '_> {
    /// The width of a scalar, or of a vector's lanes.
    pub fn width(&self, ty: Type) -> u32 {
        let scalar = self.cx.scalar_type(ty);
        scalar.int_width().or(scalar.float_kind().map(|kind| kind.bits())).unwrap_or(32)
    }

    pub fn width_of(&self, value: Value) -> u32 {
        self.width(self.type_of(value))
    }

    /// The integer type of `width` bits, or a vector of it with the lanes of `shape`.
    pub fn int_type(&self, shape: Type, width: u32) -> Type {
        self.cx.with_scalar_type(shape, Type::int(width))
    }

    /// A number of the type of `like`.
    pub fn number(&self, like: Value, number: i64) -> Value {
        self.cx.int(self.type_of(like), number)
    }

    /// The constant of type `ty`, which may be a vector, that `make` gives for its width.
    pub fn pattern(&self, ty: Type, make: impl FnOnce(u32) -> ApInt) -> Value {
        self.cx.splat(ty, self.cx.ap_int(make(self.width(ty))))
    }

    /// A constant integer, or the one in every lane of a constant vector.
    pub fn as_number(&self, value: Value) -> Option<u64> {
        self.cx.as_u64(self.cx.splat_value(value).unwrap_or(value))
    }

    pub fn binary(&self, op: BinOp, a: Value, b: Value) -> Value {
        self.emit(Op::Binary(op), self.type_of(a), &[a, b])
    }

    binary_shorthands!(add: Add, sub: Sub, mul: Mul, and: And, or: Or, xor: Xor, shl: Shl, lshr: LShr);

    /// An operation whose right operand is a constant.
    pub fn binary_with(&self, op: BinOp, a: Value, number: impl Into<i64>) -> Value {
        self.binary(op, a, self.number(a, number.into()))
    }

    pub fn shift_left(&self, value: Value, amount: u32) -> Value {
        self.binary_with(BinOp::Shl, value, amount)
    }

    pub fn shift_right(&self, value: Value, amount: u32, signed: bool) -> Value {
        self.binary_with(if signed { BinOp::AShr } else { BinOp::LShr }, value, amount)
    }

    /// All ones if `value` is negative, else zero.
    pub fn sign_fill(&self, value: Value) -> Value {
        self.shift_right(value, self.width_of(value) - 1, true)
    }

    /// Negates `value` if `sign` is all ones, and leaves it if that is zero.
    pub fn negate_if(&self, sign: Value, value: Value) -> Value {
        self.sub(self.xor(value, sign), sign)
    }

    pub fn not(&self, value: Value) -> Value {
        self.binary_with(BinOp::Xor, value, -1)
    }

    pub fn icmp(&self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        self.emit(Op::ICmp(predicate), self.int_type(self.type_of(a), 1), &[a, b])
    }

    /// An `icmp` against a constant.
    pub fn test(&self, predicate: IntPredicate, a: Value, number: i64) -> Value {
        self.icmp(predicate, a, self.number(a, number))
    }

    pub fn fcmp(&self, predicate: FloatPredicate, a: Value, b: Value) -> Value {
        self.emit(Op::FCmp(predicate), self.int_type(self.type_of(a), 1), &[a, b])
    }

    pub fn select(&self, condition: Value, yes: Value, no: Value) -> Value {
        self.emit(Op::Select, self.type_of(yes), &[condition, yes, no])
    }

    /// A cast; `value` itself if it has the type already.
    pub fn cast(&self, op: CastOp, value: Value, to: Type) -> Value {
        if self.type_of(value) == to { value } else { self.emit(Op::Cast(op), to, &[value]) }
    }

    pub fn bitcast(&self, value: Value, to: Type) -> Value {
        self.cast(CastOp::BitCast, value, to)
    }

    /// Truncates or extends integers.
    pub fn resize(&self, value: Value, to: Type, signed: bool) -> Value {
        let extend = if signed { CastOp::SExt } else { CastOp::ZExt };
        self.cast(if self.width(to) < self.width_of(value) { CastOp::Trunc } else { extend }, value, to)
    }

    /// Truncates or extends integers to a width.
    pub fn with_width(&self, value: Value, width: u32, signed: bool) -> Value {
        self.resize(value, self.int_type(self.type_of(value), width), signed)
    }

    /// The bits of a scalar, or of each lane, as an integer.
    pub fn bits_of(&self, value: Value) -> Value {
        let ty = self.type_of(value);
        let op = if self.cx.scalar_type(ty).is_ptr() { CastOp::PtrToInt } else { CastOp::BitCast };
        self.cast(op, value, self.int_type(ty, self.width(ty)))
    }

    /// The reverse of [`bits_of`](Self::bits_of).
    pub fn with_bits(&self, ty: Type, bits: Value) -> Value {
        self.cast(if self.cx.scalar_type(ty).is_ptr() { CastOp::IntToPtr } else { CastOp::BitCast }, bits, ty)
    }

    /// An intrinsic whose result has the type of its first argument.
    pub fn compute(&self, id: Intrinsic, args: &[Value]) -> Value {
        self.intrinsic(id, self.type_of(args[0]), args)
    }

    /// A value that a legal operation is sure to equal. Limbs are often zero or all ones, and this drops their share.
    pub fn simplify(&self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        use BinOp::*;
        let is = |value, number| self.cx.as_i64(value) == Some(number);
        match (op, operands) {
            (Op::Binary(Add | Sub | Or | Xor | Shl | LShr | AShr), &[a, b]) if is(b, 0) => Some(a),
            (Op::Binary(Add | Or | Xor), &[a, b]) if is(a, 0) => Some(b),
            (Op::Binary(And | Mul | Shl | LShr | AShr), &[a, _]) if is(a, 0) => Some(a),
            (Op::Binary(And | Mul), &[_, b]) if is(b, 0) => Some(b),
            (Op::Binary(And), &[a, b]) if is(b, -1) || a == b => Some(a),
            (Op::Binary(And), &[a, b]) if is(a, -1) => Some(b),
            (Op::Binary(Mul), &[a, b]) if is(b, 1) => Some(a),
            (Op::ICmp(predicate), &[a, b]) if a == b => Some(predicate.holds_when_equal().into()),
            (Op::ICmp(IntPredicate::Ult), &[_, b]) if is(b, 0) => Some(Value::FALSE),
            (Op::Select, &[condition, yes, no]) if condition == Value::TRUE || yes == no => Some(yes),
            (Op::Select, &[Value::FALSE, _, no]) => Some(no),
            (Op::Cast(CastOp::Trunc), &[value]) => {
                let f = self.f();
                let source = f.match_cast(value, CastOp::ZExt).or_else(|| f.match_cast(value, CastOp::SExt));
                // The source of an instruction that was legal from the start may still be waiting to be replaced.
                let is_final = |source: Value| source.as_inst().is_none_or(|inst| self.is_final(inst));
                source.filter(|&source| f.type_of(source) == ty && is_final(source))
            }
            _ => None,
        }
    }

    /// Whether an instruction of legal type will stay.
    fn is_final(&self, inst: llathe_ir::Inst) -> bool {
        let f = self.f();
        super::scan::is_legal_operation(f.view(), f.op(inst), f.result_type(inst), f.operands(inst))
    }
}
