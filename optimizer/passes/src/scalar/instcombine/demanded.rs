//! Drops work that only affects bits which the user throws away.

use llathe_ir::{BinOp::*, CastOp, Flags, Op, Value};

use super::Rewriter;
use crate::analysis::known_bits::{known_bits, low_mask};
use crate::pattern::{Match, Node, require};

/// How many instructions with one use are rebuilt on the way to the one that is dropped.
const DEPTH: u32 = 2;

/// `(x | 0xf0) & 0x0f` => `x & 0x0f`, `trunc(x & 0xff)` => `trunc x`, and the like for `|` and shifts by a constant
pub(super) fn undemanded_bits(r: &mut Rewriter, n: &Node) -> Option<Value> {
    n.a.as_inst()?;
    let demanded = match n.op {
        Op::Cast(_) => low_mask(r.width(n.value())?),
        _ => demanded_of_lhs(r, n, u128::MAX).filter(|_| n.b.is_const())?,
    };
    let operand = cheaper(r, n.a, demanded & low_mask(r.width(n.a)?), DEPTH)?;
    // The flags spoke of the bits that have changed.
    Some(r.update(n.op, Flags::empty(), &[operand, n.b][..r.operands(n.inst).len()]))
}

/// The bits of the left operand that reach the `demanded` bits of the result.
fn demanded_of_lhs(r: &Rewriter, n: &Node, demanded: u128) -> Option<u128> {
    let width = r.width(n.a)?;
    let demanded = demanded & low_mask(width);
    Some(match n.operator()? {
        And => demanded & r.imm(n.b).unwrap_or(u128::MAX),
        Or => demanded & !r.imm(n.b).unwrap_or(0),
        Xor => demanded,
        Add | Sub | Mul => up_to_highest(demanded),
        Shl => demanded >> r.shift_amount(n.b)?,
        LShr => demanded << r.shift_amount(n.b)? & low_mask(width),
        AShr => demanded << r.shift_amount(n.b)? & low_mask(width) | 1 << (width - 1),
        _ => return None,
    })
}

/// Carries travel upward, so every lower bit matters to a sum.
fn up_to_highest(bits: u128) -> u128 {
    low_mask(128 - bits.leading_zeros())
}

/// A simpler value that agrees with `value` on the `demanded` bits.
fn cheaper(r: &mut Rewriter, value: Value, demanded: u128, depth: u32) -> Option<Value> {
    let n = r.node(value)?;
    if let Some(operand) = bypass(r, &n, demanded) {
        return Some(operand);
    }
    require(r.has_one_use(value))?;
    match n.op {
        Op::Cast(CastOp::SExt) if demanded >> r.width(n.a)? == 0 => Some(r.cast(CastOp::ZExt, n.a, n.ty)),
        Op::Binary(AShr) if demanded.unbounded_shr(r.width(n.a)? - r.shift_amount(n.b)?) == 0 => {
            Some(r.binary_with(LShr, n.flags, n.a, n.b))
        }
        Op::Binary(op) if depth > 0 => {
            if let Some(lhs) = cheaper(r, n.a, demanded_of_lhs(r, &n, demanded)?, depth - 1) {
                return Some(r.binary(op, lhs, n.b));
            }
            require(!op.is_shift())?;
            let of_rhs = if matches!(op, And | Or | Xor) { demanded } else { up_to_highest(demanded) };
            let rhs = cheaper(r, n.b, of_rhs, depth - 1)?;
            Some(r.binary(op, n.a, rhs))
        }
        _ => None,
    }
}

/// The operand that an operation passes on unchanged, as far as the `demanded` bits go.
fn bypass(r: &Rewriter, n: &Node, demanded: u128) -> Option<Value> {
    let op = n.operator()?;
    match op {
        And => (demanded & !r.imm(n.b)? == 0).then_some(n.a),
        Or | Xor | Add => {
            let relevant = if op == Add { up_to_highest(demanded) } else { demanded };
            // Only a mask, a shift or an extension clears a whole field, so others are not worth a query.
            let is_clear = |operand: Value| {
                let clears = |(op, _)| matches!(op, Op::Binary(And | Or | Shl | LShr) | Op::Cast(CastOp::ZExt));
                (operand.is_const() || r.def(operand).is_some_and(clears))
                    && known_bits(r.view(), operand).is_some_and(|bits| relevant & !bits.zeros == 0)
            };
            n.orders().into_iter().find(|&(_, other)| is_clear(other)).map(|(kept, _)| kept)
        }
        _ => None,
    }
}
