//! Whether a value can be zero, `undef` or poison.

use llathe_ir::{
    AttrKind, AttrSet, BinOp, CastOp, Flags, Function, IntPredicate, Intrinsic, Op, Symbol, Type, Value, fold,
};

use super::{MAX_INCOMING, bits_of, stated_range};
use crate::pattern::{Match, Node, extremum_predicate};

const DEPTH: u32 = 3;

/// Whether an integer or scalar pointer is known to differ from zero, unless it is poison.
pub(crate) fn is_non_zero(f: Function<'_>, value: Value) -> bool {
    non_zero(f, value, DEPTH)
}

fn non_zero(f: Function<'_>, value: Value, depth: u32) -> bool {
    let ty = f.type_of(value);
    if value.is_const() {
        let differs =
            || fold::operation(f.cx, Op::ICmp(IntPredicate::Ne), Flags::empty(), Type::I1, &[value, f.cx.zero(ty)]);
        return f.imm(value).map_or_else(|| ty.is_ptr() && differs() == Some(Value::TRUE), |bits| bits != 0);
    }
    let null_is_invalid = ty == Type::PTR && !f.has_attr(AttrKind::NullPointerIsValid);
    let stated = match f.width(value) {
        Some(width) => stated_range(f, value, width).is_some_and(|range| !range.contains(0)),
        None => {
            is_promised(f, value, AttrKind::NonNull, Some(Symbol::NONNULL))
                || null_is_invalid && is_promised(f, value, AttrKind::Dereferenceable, None)
        }
    };
    let Some(n) = f.node(value).filter(|_| !stated && depth > 0) else { return stated };
    let of = |operand| non_zero(f, operand, depth - 1);
    let no_wrap = n.flags.intersects(Flags::NUW | Flags::NSW);
    match n.op {
        Op::Alloca { .. } => null_is_invalid,
        Op::Gep(_) => (n.has(Flags::NUW) || n.has(Flags::INBOUNDS) && null_is_invalid) && of(n.a),
        Op::Binary(BinOp::Or) => of(n.b) || of(n.a),
        Op::Binary(BinOp::Add) if n.has(Flags::NUW) => of(n.b) || of(n.a),
        Op::Binary(BinOp::Mul) => no_wrap && of(n.b) && of(n.a),
        Op::Binary(BinOp::Shl) => {
            no_wrap && of(n.a) || f.width(n.a).is_some_and(|width| bits_of(f, n.a, width, 0).ones & 1 != 0)
        }
        Op::Binary(BinOp::LShr | BinOp::AShr | BinOp::UDiv | BinOp::SDiv) => n.has(Flags::EXACT) && of(n.a),
        Op::Cast(CastOp::ZExt | CastOp::SExt) => of(n.a),
        Op::Cast(CastOp::PtrToInt | CastOp::IntToPtr) => {
            ty.is_scalar() && f.cx.size_in_bits(ty) >= f.cx.size_in_bits(f.type_of(n.a)) && of(n.a)
        }
        Op::Select => of(n.b) && of(n.c),
        Op::Phi => {
            f.incoming(n.inst).len() <= MAX_INCOMING
                && f.incoming(n.inst).all(|(from, _)| non_zero(f, from, depth.min(2) - 1))
        }
        _ => n.intrinsic == Some(Intrinsic::UMax) && (of(n.b) || of(n.a)),
    }
}

/// Whether a parameter or call has the attribute `kind`, or a load has `metadata`.
fn is_promised(f: Function<'_>, value: Value, kind: AttrKind, metadata: Option<Symbol>) -> bool {
    let Some(inst) = value.as_inst() else {
        return f.cx.has_attr(value.as_param().map_or(AttrSet::EMPTY, |index| f.param_attrs(index)), kind);
    };
    match f.op(inst) {
        Op::Load(_) => metadata.is_some_and(|name| f.attachment(inst, name).is_some()),
        _ => f.call(inst).is_some_and(|call| call.result_has_attr(kind)),
    }
}

/// Whether a value is known to be neither `undef` nor poison.
pub(crate) fn is_well_defined(f: Function<'_>, value: Value) -> bool {
    defined_given(f, value, &[], DEPTH)
}

/// Whether `value` can only be poison when `other` is poison too.
pub(crate) fn is_poison_only_with(f: Function<'_>, value: Value, other: Value) -> bool {
    match f.node(other) {
        Some(n) if matches!(n.op, Op::ICmp(_) | Op::FCmp(_)) => defined_given(f, value, &[other, n.a, n.b], DEPTH),
        _ => defined_given(f, value, &[other], DEPTH),
    }
}

fn defined_given(f: Function<'_>, value: Value, given: &[Value], depth: u32) -> bool {
    if value.is_const() {
        return fold::is_well_defined(f.cx, value);
    }
    if given.contains(&value) || is_promised(f, value, AttrKind::NoUndef, Some(Symbol::NOUNDEF)) {
        return true;
    }
    let Some(n) = f.node(value) else { return false };
    let of = |operand| defined_given(f, operand, given, depth - 1);
    matches!(n.op, Op::Freeze | Op::Alloca { .. })
        || depth > 0 && keeps_definedness(f, &n) && [n.a, n.b, n.c].into_iter().all(of)
}

/// Whether the result is well defined when the operands, of which there are at most three, are.
fn keeps_definedness(f: Function<'_>, n: &Node) -> bool {
    n.flags.is_empty()
        && match n.op {
            Op::Binary(op) => !op.is_shift() || f.shift_amount(n.b).is_some(),
            Op::Cast(op) => !matches!(op, CastOp::FpToSi | CastOp::FpToUi | CastOp::AddrSpaceCast),
            Op::ICmp(_) | Op::FCmp(_) | Op::FNeg | Op::Select | Op::ExtractValue => true,
            Op::Call(info) => {
                let plain =
                    f.cx.call_info(info).attrs == Default::default() && f.attachment(n.inst, Symbol::RANGE).is_none();
                plain && n.intrinsic.and_then(extremum_predicate).is_some()
            }
            _ => false,
        }
}
