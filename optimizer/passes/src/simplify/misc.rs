//! Rules for casts, floating-point operators, addresses, loads and intrinsics.

use llathe_ir::eval::Float;
use llathe_ir::{BinOp, CastOp, Flags, Function, Intrinsic, Op, Value, fold};

use crate::analysis::known_bits::{is_non_negative, is_well_defined, range, sign_bits};
use crate::pattern::{Match, Node, extremum_predicate, require};

/// `op(poison, x)` => `poison`
pub(super) fn poison_operand(f: Function<'_>, n: &Node) -> Option<Value> {
    (f.cx.is_poison(n.a) || f.cx.is_poison(n.b)).then(|| f.cx.poison(n.ty))
}

/// `x + -0.0`, `x - 0.0`, `x * 1.0`, `x / 1.0` => `x`; LangRef lets a NaN pass unchanged
pub(super) fn float_identity(f: Function<'_>, n: &Node) -> Option<Value> {
    let bits = f.cx.as_float(f.cx.splat_value(n.b).unwrap_or(n.b))?;
    let rhs = Float::new(f.cx.scalar_type(n.ty).float_kind()?, bits);
    let neutral = match n.operator()? {
        op @ (BinOp::FAdd | BinOp::FSub) => {
            rhs.is_zero() && (rhs.is_negative() == (op == BinOp::FAdd) || n.has(Flags::NSZ))
        }
        BinOp::FMul | BinOp::FDiv => Float::from_f64(rhs.kind, 1.0) == Ok(rhs),
        _ => false,
    };
    (neutral && f.has_default_arithmetic(n.ty)).then_some(n.a)
}

/// `-(-x)`, `bswap(bswap(x))`, `bitreverse(bitreverse(x))` => `x`
pub(super) fn involution(f: Function<'_>, n: &Node) -> Option<Value> {
    require(matches!(n.intrinsic, None | Some(Intrinsic::BSwap | Intrinsic::BitReverse)))?;
    let inner = f.node(n.a)?;
    (inner.intrinsic == n.intrinsic && (n.intrinsic.is_some() || inner.op == n.op)).then_some(inner.a)
}

/// A cast back to the type that a lossless cast came from => its source
///
/// `inttoptr(ptrtoint p)` stays: it may have another provenance than `p`.
pub(super) fn cast_round_trip(f: Function<'_>, n: &Node) -> Option<Value> {
    use CastOp::*;
    if f.type_of(n.a) == n.ty {
        return Some(n.a);
    }
    let inner = f.node(n.a)?;
    let (Op::Cast(second), Op::Cast(first)) = (n.op, inner.op) else { return None };
    require(f.type_of(inner.a) == n.ty)?;
    let lossless = match (first, second) {
        (ZExt | SExt, Trunc) | (BitCast, BitCast) => true,
        (FpExt, FpTrunc) => f.has_default_arithmetic(n.ty) && f.has_default_arithmetic(inner.ty),
        (Trunc, ZExt) => inner.has(Flags::NUW),
        (Trunc, SExt) => inner.has(Flags::NSW) || sign_bits(f, inner.a) > f.width(inner.a)? - f.width(n.a)?,
        (IntToPtr, PtrToInt) => {
            let (layout, space) = (f.cx.data_layout(), inner.ty.address_space()?);
            !layout.is_non_integral(space) && f.width(inner.a)? <= layout.pointer_bits(space)
        }
        _ => false,
    };
    lossless.then_some(inner.a)
}

/// `freeze x` => `x`, when that is neither `undef` nor poison
pub(super) fn freeze_of_defined(f: Function<'_>, n: &Node) -> Option<Value> {
    is_well_defined(f, n.a).then_some(n.a)
}

/// `getelementptr p, 0, …, 0` => `p`
pub(super) fn zero_offset(f: Function<'_>, n: &Node) -> Option<Value> {
    (f.operands(n.inst)[1..].iter().all(|&index| f.cx.is_zero(index)) && f.type_of(n.a) == n.ty).then_some(n.a)
}

/// A load from a constant global => what it holds
pub(super) fn load_of_constant(f: Function<'_>, n: &Node) -> Option<Value> {
    require(n.a.is_const() && f.effects(n.inst).can_drop())?;
    fold::load(f.cx, n.ty, n.a)
}

/// `expect(x, _)`, `fshl(x, _, 0)`, `uadd.sat(x, 0)`, `fabs(fabs x)`, `abs(x)` of `x >= 0` and their like => `x`
pub(super) fn transparent_intrinsic(f: Function<'_>, n: &Node) -> Option<Value> {
    use Intrinsic::*;
    let transparent = match n.intrinsic? {
        Expect | ExpectWithProbability => true,
        FShl => f.cx.is_zero(n.c),
        FShr => return f.cx.is_zero(n.c).then_some(n.b),
        SAddSat | UAddSat | SSubSat | USubSat => f.cx.is_zero(n.b),
        Abs => is_non_negative(f, n.a),
        FAbs | Floor | Ceil | Trunc | Round | RoundEven | Rint => f.node(n.a)?.intrinsic == n.intrinsic,
        _ => false,
    };
    transparent.then_some(n.a)
}

/// `min(x, y)` => `x`, when `x <= y` always holds or `x` is `min(y, z)`; and the same for `max`
pub(super) fn decided_extremum(f: Function<'_>, n: &Node) -> Option<Value> {
    let predicate = extremum_predicate(n.intrinsic?)?;
    n.orders().into_iter().find_map(|(x, y)| {
        let nested = f.node(x).is_some_and(|inner| inner.intrinsic == n.intrinsic && inner.other(y).is_some());
        (x == y || nested || range(f, x)?.decide(predicate, range(f, y)?)?).then_some(x)
    })
}
