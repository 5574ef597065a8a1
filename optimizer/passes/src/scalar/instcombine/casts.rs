//! Rules that merge casts, and that move operations to the narrower side of one.

use llathe_ir::{BinOp, CastOp::*, Flags, FloatKind, Op, Type, Value};

use super::Rewriter;
use super::arithmetic::float_constant;
use crate::analysis::known_bits::{known_bits, low_mask, sign_bits};
use crate::pattern::{Match, Node, no_wrap, require};

/// How many levels of operations under a `trunc` are narrowed together.
const NARROWING_DEPTH: u32 = 4;

/// Two casts in a row => one
pub(super) fn cast_of_cast(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let inner = r.node(n.a)?;
    let (Op::Cast(first), Op::Cast(second)) = (inner.op, n.op) else { return None };
    let (op, flags) = match (first, second) {
        (ZExt, ZExt | SExt) | (SExt, SExt) => (first, inner.flags),
        (Trunc, Trunc) => (Trunc, inner.flags & n.flags),
        (ZExt | SExt, Trunc) => return Some(r.resize(inner.a, n.ty, first == SExt)),
        (FpExt, FpExt) if r.has_default_arithmetic(inner.ty) => (FpExt, Flags::empty()),
        (BitCast, BitCast)
            if inner.ty != Type::X86_AMX && n.ty != Type::X86_AMX && r.type_of(inner.a) != Type::X86_AMX =>
        {
            (BitCast, Flags::empty())
        }
        (ZExt, UiToFp | SiToFp) if r.is_native(r.type_of(inner.a)) => (UiToFp, inner.flags),
        (SExt, SiToFp) if r.is_native(r.type_of(inner.a)) => (SiToFp, Flags::empty()),
        _ => return None,
    };
    Some(r.emit(Op::Cast(op), n.ty, flags, &[inner.a]))
}

/// `zext(trunc x)` => `x & mask`; `zext(trunc x)`, `sext(trunc x)` => `x` resized, when the `trunc` loses nothing
pub(super) fn extend_truncated(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let inner = r.node(n.a).filter(|inner| inner.op == Op::Cast(Trunc))?;
    let (signed, narrow) = (n.op == Op::Cast(SExt), r.width(n.a)?);
    let dropped = r.width(inner.a)? - narrow;
    let lossless = inner.has(no_wrap(signed))
        || if signed {
            sign_bits(r.view(), inner.a) > dropped
        } else {
            known_bits(r.view(), inner.a)?.leading_zeros() >= dropped
        };
    if lossless {
        return Some(r.resize(inner.a, n.ty, signed));
    }
    (!signed && r.type_of(inner.a) == n.ty).then(|| r.mask(inner.a, low_mask(narrow)))
}

/// `trunc x to i1` => `trunc nuw`, when `x` is 0 or 1, so that no mask is needed
pub(super) fn trunc_of_bool(r: &mut Rewriter, n: &Node) -> Option<Value> {
    require(n.ty == Type::I1 && !n.has(Flags::NUW) && known_bits(r.view(), n.a)?.max() <= 1)?;
    r.set_flags(n.inst, n.flags | Flags::NUW);
    Some(n.value())
}

/// `trunc(zext x + zext y)` => `x + y`, and so on for a tree of operations whose low bits depend only on low bits
pub(super) fn narrow_expression(r: &mut Rewriter, n: &Node) -> Option<Value> {
    // The one cast that goes may come back on a leaf, where the narrow type is no worse to compute in.
    let mut spare_casts = u32::from(r.is_native(n.ty));
    let width = r.width(n.value())?;
    narrowable(r, n.a, width)?;
    can_narrow(r, n.a, width, NARROWING_DEPTH, &mut spare_casts).then(|| narrow(r, n.a, n.ty, width, NARROWING_DEPTH))
}

/// The operation that `value` is, if it gives the same low `width` bits when it is done at that width.
fn narrowable(r: &Rewriter, value: Value, width: u32) -> Option<Node> {
    use BinOp::*;
    let n = r.single_use(value)?;
    let fits = match n.operator()? {
        Add | Sub | Mul | And | Or | Xor => true,
        Shl => r.shift_amount(n.b)? < width,
        LShr => r.shift_amount(n.b)? < width && known_bits(r.view(), n.a)?.max() <= low_mask(width),
        _ => false,
    };
    fits.then_some(n)
}

fn can_narrow(r: &Rewriter, value: Value, width: u32, depth: u32, spare_casts: &mut u32) -> bool {
    if let Some(n) = narrowable(r, value, width).filter(|_| depth > 0) {
        return [n.a, n.b].into_iter().all(|operand| can_narrow(r, operand, width, depth - 1, spare_casts));
    }
    let absorbs = |(source, _)| r.width(source) == Some(width) || r.has_one_use(value);
    r.imm(value).is_some() || r.extension_of(value).is_some_and(absorbs) || std::mem::take(spare_casts) > 0
}

fn narrow(r: &mut Rewriter, value: Value, ty: Type, width: u32, depth: u32) -> Value {
    if let Some(n) = narrowable(r, value, width).filter(|_| depth > 0) {
        let operands = [n.a, n.b].map(|operand| narrow(r, operand, ty, width, depth - 1));
        return r.emit(n.op, ty, Flags::empty(), &operands);
    }
    let (source, signed) = r.extension_of(value).unwrap_or((value, false));
    r.resize(source, ty, signed)
}

/// The sources of two operands that are extended alike, or of one and a constant that fits, and whether by `sext`.
pub(super) fn narrow_operands(r: &Rewriter, n: &Node) -> Option<(Value, Value, bool)> {
    let (lhs, signed) = r.extension_of(n.a)?;
    let rhs = match r.extension_of(n.b) {
        Some((rhs, rhs_signed)) => Some(rhs).filter(|&rhs| rhs_signed == signed && r.type_of(rhs) == r.type_of(lhs))?,
        None => r.narrowed(n.b, r.type_of(lhs), signed)?,
    };
    Some((lhs, rhs, signed))
}

/// `zext x & zext y` => `zext(x & y)`, and the same for `|`, `^` and `sext`
pub(super) fn logic_before_extension(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (lhs, rhs, signed) = narrow_operands(r, n)?;
    let narrow = r.type_of(lhs);
    require(r.has_one_use(n.a) && (r.cx.scalar_type(narrow) == Type::I1 || r.is_native(narrow)))?;
    let result = r.binary(n.operator()?, lhs, rhs);
    Some(r.resize(result, n.ty, signed))
}

/// `zext x /u zext y` => `zext(x /u y)`, and the same for `%u`
pub(super) fn narrow_division(r: &mut Rewriter, n: &Node) -> Option<Value> {
    require(n.is(BinOp::UDiv) || n.is(BinOp::URem))?;
    let (lhs, rhs, _) = narrow_operands(r, n).filter(|&(lhs, _, signed)| !signed && r.is_native(r.type_of(lhs)))?;
    let result = r.binary_with(n.operator()?, n.flags, lhs, rhs);
    Some(r.cast(ZExt, result, n.ty))
}

/// `fptrunc(fpext x + fpext y)` => `x + y`, and the same for `-`, `*`, `/`; `fpext x < fpext y` => `x < y`
///
/// Rounding twice is harmless when the wide type has over twice the precision (Figueroa, "When is double rounding
/// innocuous?").
pub(super) fn narrow_float(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let wide = match n.op {
        Op::FCmp(_) => *n,
        Op::Cast(FpTrunc) if n.ty == Type::FLOAT => r.single_use(n.a).filter(|wide| wide.operator().is_some())?,
        _ => return None,
    };
    require(r.type_of(wide.a) == Type::DOUBLE)?;
    let narrowed = |value| match float_constant(r, value) {
        Some(constant) => {
            let rounded = constant.convert(FloatKind::Float).ok()?;
            (rounded.convert(FloatKind::Double) == Ok(constant)).then(|| r.cx.float(Type::FLOAT, rounded.bits))
        }
        None => r.match_cast(value, FpExt).filter(|&source| r.type_of(source) == Type::FLOAT),
    };
    let operands = [narrowed(wide.a)?, narrowed(wide.b)?];
    require(r.has_default_arithmetic(Type::FLOAT) && r.has_default_arithmetic(Type::DOUBLE))?;
    Some(r.emit(wide.op, n.ty, Flags::empty(), &operands))
}
