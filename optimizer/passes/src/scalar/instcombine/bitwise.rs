//! Rules for `and`, `or` and `xor`, and the idioms that are built from them.

use llathe_ir::{BinOp::*, Intrinsic, Op, Value};

use super::Rewriter;
use crate::analysis::known_bits::low_mask;
use crate::pattern::{Match, Node, require};

/// `~x & ~y` => `~(x | y)`; `~x | ~y` => `~(x & y)`
pub(super) fn de_morgan(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (x, y) = (r.not_of(n.a)?, r.not_of(n.b)?);
    require(r.has_one_use(n.a) && r.has_one_use(n.b))?;
    let dual = r.binary(if n.is(And) { Or } else { And }, x, y);
    Some(r.not(dual))
}

/// `(x & y) | (x & z)` => `x & (y | z)`, and the other distributive laws
pub(super) fn factor_mask(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let inner = if n.is(And) { Or } else { And };
    let (x, y, z) = r.binary_node(n.a, inner)?.shared_with(&r.binary_node(n.b, inner)?)?;
    require(y.is_const() && z.is_const() || r.has_one_use(n.a) && r.has_one_use(n.b))?;
    let rest = r.binary(n.operator()?, y, z);
    Some(r.binary(inner, x, rest))
}

/// `x << C | x >>u (width - C)` => `fshl(x, x, C)`, also for a variable amount that is negated or masked
pub(super) fn rotate(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (left, right) = n.orders().into_iter().find_map(|(a, b)| r.binary_node(a, Shl).zip(r.binary_node(b, LShr)))?;
    require(left.a == right.a && r.has_one_use(left.inst) && r.has_one_use(right.inst))?;
    let width = u128::from(r.width(left.a)?);
    // The amount of `first`, if `second` shifts by the rest of the width.
    let complements = |first: Value, second: Value| {
        if let (Some(one), Some(other)) = (r.shift_amount(first), r.shift_amount(second)) {
            return (u128::from(one + other) == width).then_some(first);
        }
        if let Some(rest) = r.binary_node(second, Sub) {
            return (r.imm(rest.a) == Some(width) && rest.b == first).then_some(first);
        }
        // Masked amounts may both be zero, where only `or` gives `x`.
        require(n.is(Or) && width.is_power_of_two())?;
        let unmasked = |amount| r.with_imm(amount, And).filter(|&(_, mask)| mask == width - 1).map(|(inner, _)| inner);
        let rest =
            r.binary_node(unmasked(second)?, Sub).filter(|rest| r.imm(rest.a).is_some_and(|from| from % width == 0))?;
        (rest.b == first || Some(rest.b) == unmasked(first)).then_some(rest.b)
    };
    let (id, amount) = match complements(left.b, right.b) {
        Some(amount) => (Intrinsic::FShl, amount),
        None => (Intrinsic::FShr, complements(right.b, left.b)?),
    };
    Some(r.intrinsic(id, &[left.a, left.a, amount]))
}

/// `zext(trunc(x >>u C)) << C | zext(trunc x)`, once its casts are masks => `x & mask`
pub(super) fn rejoin_halves(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (x, mask) = n.orders().into_iter().find_map(|(high, low)| {
        let (x, low_bits) = r.with_imm(low, And)?;
        let shift = r.binary_node(high, Shl)?;
        let (field, field_bits) = r.with_imm(shift.a, And).unwrap_or((shift.a, u128::MAX));
        r.binary_node(field, LShr).filter(|down| (down.a, down.b) == (x, shift.b))?;
        Some((x, field_bits << r.shift_amount(shift.b)? | low_bits))
    })?;
    Some(r.mask(x, mask))
}

/// An `or` of shifted and masked copies of `x` that puts its bytes in the opposite order => `bswap(x)`
pub(super) fn byte_swap(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let len = n.ty.int_width().filter(|width| matches!(width, 16 | 32 | 64))? as usize / 8;
    require(n.a.as_inst().is_some() && n.b.as_inst().is_some())?;
    let mut source = None;
    let origins = byte_origins(r, n.value(), len, &mut source, &mut 32)?;
    require(origins == (0..len).fold(0, |all, index| all << 8 | (index as u64 + 1)))?;
    Some(r.intrinsic(Intrinsic::BSwap, &[source?]))
}

/// For each byte of `value`, one more than the index of the byte of `source` that it copies, or zero if it is zero.
fn byte_origins(r: &Rewriter, value: Value, len: usize, source: &mut Option<Value>, budget: &mut u32) -> Option<u64> {
    *budget = budget.checked_sub(1)?;
    let all = low_mask(8 * len as u32) as u64;
    let moves = |n: &Node| matches!(n.op, Op::Binary(Or | And | Shl | LShr)) && *source != Some(value);
    let Some(n) = r.node(value).filter(moves) else {
        return (*source.get_or_insert(value) == value).then_some(0x0807_0605_0403_0201 & all);
    };
    if n.is(Or) {
        let (lhs, rhs) = (byte_origins(r, n.a, len, source, budget)?, byte_origins(r, n.b, len, source, budget)?);
        let apart = lhs.to_le_bytes().into_iter().zip(rhs.to_le_bytes()).all(|(lhs, rhs)| lhs == 0 || rhs == 0);
        return apart.then_some(lhs | rhs);
    }
    if n.is(And) {
        let mask =
            Some(r.imm(n.b)? as u64).filter(|mask| mask.to_le_bytes().iter().all(|byte| matches!(byte, 0 | 255)))?;
        return Some(byte_origins(r, n.a, len, source, budget)? & mask);
    }
    let amount = r.shift_amount(n.b).filter(|amount| amount % 8 == 0)?;
    let origins = byte_origins(r, n.a, len, source, budget)?;
    Some(if n.is(Shl) { origins << amount & all } else { origins >> amount })
}
