//! Rules for intrinsics that do not touch memory.

use llathe_ir::{AttrKind, BinOp, Flags, IntPredicate, Intrinsic, Value};

use super::Rewriter;
use crate::analysis::known_bits::{is_non_zero, never_overflows};
use crate::pattern::{Match, Node, no_wrap, require};

/// `assume(true)`, `donothing()`, a lifetime marker on no object => nothing
pub(super) fn useless_hint(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let useless = match n.intrinsic? {
        Intrinsic::Assume => n.a == Value::TRUE && r.call(n.inst)?.info.bundles.is_empty(),
        id => id == Intrinsic::DoNothing || id.is_lifetime_marker() && r.cx.is_undef_or_poison(n.a),
    };
    useless.then(|| r.remove())
}

/// `is.constant(x)`, `objectsize(p, …)` => what is known now
///
/// "Unknown" is always a right answer. It waits only in a function that is sure to be inlined, where more may be known.
pub(super) fn answer_query(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (known, unknown) = match n.intrinsic? {
        Intrinsic::IsConstant => {
            let is_number = r.cx.as_int(n.a).is_some() || r.cx.as_float(n.a).is_some() || r.cx.is_zero(n.a);
            (is_number.then_some(Value::TRUE), Value::FALSE)
        }
        Intrinsic::ObjectSize => {
            let fits = |&size: &u64| n.ty.int_width().is_some_and(|width| size.unbounded_shr(width) == 0);
            let known = bytes_left(r, n.a).filter(fits).map(|size| r.int(n.ty, size.into()));
            (known, r.cx.int(n.ty, if n.b == Value::TRUE { 0 } else { -1 }))
        }
        _ => return None,
    };
    known.or_else(|| (!r.has_attr(AttrKind::AlwaysInline)).then_some(unknown))
}

/// The bytes from `pointer` to the end of the variable that it points into.
fn bytes_left(r: &Rewriter, pointer: Value) -> Option<u64> {
    let constant = r.match_gep(pointer).filter(|(_, offset)| offset.scaled.is_empty());
    let (base, offset) = constant.map_or((pointer, 0), |(base, offset)| (base, offset.constant));
    let size = match base.as_global() {
        Some(id) => r.cx.alloc_size(r.type_of(r.cx.global(id).definitive_initializer()?))?,
        None => r.alloca_size(base.as_inst()?)?,
    };
    Some(size.saturating_sub(offset as u64))
}

/// `ctlz(x, false)` => `ctlz(x, true)`, when `x` is not zero; the same for `cttz`
pub(super) fn count_of_non_zero(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let id = n.intrinsic.filter(|id| matches!(id, Intrinsic::Ctlz | Intrinsic::Cttz) && n.b == Value::FALSE)?;
    is_non_zero(r.view(), n.a).then(|| r.intrinsic(id, &[n.a, Value::TRUE]))
}

/// A field of `op.with.overflow(x, y)` => plain arithmetic, when it cannot overflow or the other field is unused
pub(super) fn unchecked_arithmetic(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let call = r.node(n.a)?;
    let (op, signed) = call.intrinsic?.checked_operator()?;
    let (safe, alone) = (never_overflows(r.view(), op, signed, call.a, call.b), r.has_one_use(n.a));
    if r.cx.is_zero(n.b) {
        let flags = if safe { no_wrap(signed) } else { Flags::empty() };
        return (safe || alone).then(|| r.binary_with(op, flags, call.a, call.b));
    }
    if safe {
        return Some(r.cx.zero(n.ty));
    }
    require(alone && !signed)?;
    match op {
        BinOp::Sub => Some(r.icmp(IntPredicate::Ult, call.a, call.b)),
        _ => {
            let inverse = if op == BinOp::Add { BinOp::Sub } else { BinOp::UDiv };
            let greatest = r.folded(inverse, Flags::empty(), r.cx.int(r.type_of(call.a), -1), call.b)?;
            Some(r.icmp(IntPredicate::Ugt, call.a, greatest))
        }
    }
}
