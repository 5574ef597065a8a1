//! Rules for shifts of shifts.

use llathe_ir::{BinOp::*, Flags, Value};

use super::Rewriter;
use crate::analysis::known_bits::{low_mask, sign_bits};
use crate::pattern::{Match, Node, require};

/// `(x << C1) << C2` => `x << (C1 + C2)`, and the same for the right shifts
pub(super) fn shift_of_shift(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let op = n.operator()?;
    let inner = r.binary_node(n.a, op)?;
    let (total, width) = (r.shift_amount(n.b)? + r.shift_amount(inner.b)?, r.width(n.a)?);
    Some(match op {
        _ if total < width => r.binary_imm(op, n.flags & inner.flags, inner.a, total.into()),
        AShr => r.binary_imm(op, Flags::empty(), inner.a, (width - 1).into()),
        _ => r.cx.zero(n.ty),
    })
}

/// `(x << C1) >> C2`, `(x >> C1) << C2` => one shift if the first loses nothing, or a mask if the amounts are equal
pub(super) fn shift_back(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (second, inner) = (r.shift_amount(n.b)?, r.node(n.a)?);
    let (outer_op, inner_op) = (n.operator()?, inner.operator().filter(|op| op.is_shift())?);
    let first = r.shift_amount(inner.b)?;
    let (lossless, kept) = match (inner_op, outer_op) {
        (Shl, LShr) => (inner.has(Flags::NUW), Flags::NUW),
        (Shl, AShr) => (inner.has(Flags::NSW) || sign_bits(r.view(), inner.a) > first, Flags::NSW),
        (LShr | AShr, Shl) => (inner.has(Flags::EXACT), Flags::EXACT),
        _ => return None,
    };
    if lossless {
        let (op, flags) = if first >= second { (inner_op, kept) } else { (outer_op, Flags::empty()) };
        return Some(r.binary_imm(op, flags, inner.a, first.abs_diff(second).into()));
    }
    require(first == second && outer_op != AShr)?;
    let mask = if outer_op == Shl { !low_mask(first) } else { low_mask(r.width(n.a)? - first) };
    Some(r.mask(inner.a, mask))
}

/// `(x >>s y) >>u (width - 1)` => `x >>u (width - 1)`
pub(super) fn shift_of_sign(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let inner = r.binary_node(n.a, AShr)?;
    require(n.is(LShr) && r.shift_amount(n.b)? + 1 == r.width(n.a)?)?;
    Some(r.binary(LShr, inner.a, n.b))
}
