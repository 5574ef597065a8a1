//! Rules for integer operators.

use llathe_ir::{BinOp::*, Flags, Function, Value};

use crate::analysis::known_bits::{known_bits, range};
use crate::pattern::{Match, Node, require};

/// `x op poison` => `poison`; `x + undef` => `undef`; `x & undef` => `0`; `x | undef` => `-1`
pub(super) fn undefined_operand(f: Function<'_>, n: &Node) -> Option<Value> {
    require(f.cx.is_undef_or_poison(n.b) || f.cx.is_undef_or_poison(n.a))?;
    Some(match n.operator()? {
        _ if f.cx.is_poison(n.a) || f.cx.is_poison(n.b) => f.cx.poison(n.ty),
        Add | Sub | Xor => f.cx.undef(n.ty),
        Or => f.cx.int(n.ty, -1),
        And | Mul => f.cx.zero(n.ty),
        // The undefined operand may be a zero divisor or too large a shift.
        _ if f.cx.is_undef_or_poison(n.b) => f.cx.poison(n.ty),
        _ => f.cx.zero(n.ty),
    })
}

/// `x + 0`, `x << 0`, `x * 1`, `x / 1`, `x & -1` and their like => `x`
pub(super) fn identity(f: Function<'_>, n: &Node) -> Option<Value> {
    let neutral = match n.operator()? {
        Mul | UDiv | SDiv => f.imm(n.b) == Some(1),
        And => f.is_all_ones(n.b),
        URem | SRem => false,
        _ => f.cx.is_zero(n.b),
    };
    neutral.then_some(n.a)
}

/// `x * 0`, `x & 0`, `x % 1`, `0 / x`, `0 << x` => `0`; `x | -1`, `-1 >>s x` => `-1`
pub(super) fn absorbing_constant(f: Function<'_>, n: &Node) -> Option<Value> {
    match n.operator()? {
        Mul | And => f.cx.is_zero(n.b).then_some(n.b),
        Or => f.is_all_ones(n.b).then_some(n.b),
        URem | SRem if f.imm(n.b) == Some(1) => Some(f.cx.zero(n.ty)),
        SRem if f.is_all_ones(n.b) => Some(f.cx.zero(n.ty)),
        op => (f.cx.is_zero(n.a) || op == AShr && f.is_all_ones(n.a)).then_some(n.a),
    }
}

/// `x - x`, `x ^ x`, `x % x` => `0`; `x / x` => `1`; `x & x`, `x | x` => `x`
pub(super) fn same_operands(f: Function<'_>, n: &Node) -> Option<Value> {
    require(n.a == n.b)?;
    match n.operator()? {
        Sub | Xor | URem | SRem => Some(f.cx.zero(n.ty)),
        UDiv | SDiv => Some(f.cx.int(n.ty, 1)),
        And | Or => Some(n.a),
        _ => None,
    }
}

/// `x / 0`, `x << width` => `poison`
pub(super) fn impossible_operand(f: Function<'_>, n: &Node) -> Option<Value> {
    let rhs = f.imm(n.b)?;
    let impossible = if n.operator()?.is_shift() { f.shift_amount(n.b).is_none() } else { rhs == 0 };
    impossible.then(|| f.cx.poison(n.ty))
}

/// `(x - y) + y`, `(x + y) - y`, `y - (y - x)`, `(x ^ y) ^ y` => `x`
pub(super) fn cancel_inverse(f: Function<'_>, n: &Node) -> Option<Value> {
    let either_way = |cancel: &dyn Fn(Value, Value) -> Option<Value>| cancel(n.a, n.b).or_else(|| cancel(n.b, n.a));
    match n.operator()? {
        Add => either_way(&|difference, y| f.binary_node(difference, Sub).filter(|sub| sub.b == y).map(|sub| sub.a)),
        Xor => either_way(&|mixed, y| f.binary_node(mixed, Xor)?.other(y)),
        _ => {
            let of_sum = f.binary_node(n.a, Add).and_then(|sum| sum.other(n.b));
            of_sum.or_else(|| f.binary_node(n.b, Sub).filter(|sub| sub.a == n.a).map(|sub| sub.b))
        }
    }
}

/// `x & (x | y)` => `x`; `x & (x & y)` => `x & y`; `x & ~x` => `0`; and the same with `&` and `|` exchanged
pub(super) fn absorb_operand(f: Function<'_>, n: &Node) -> Option<Value> {
    n.orders().into_iter().find_map(|(x, other)| {
        let inner = f.node(other)?;
        inner.other(x)?;
        match inner.operator()? {
            And | Or => Some(if inner.op == n.op { other } else { x }),
            _ => (f.not_of(other)? == x).then(|| f.cx.int(n.ty, if n.is(And) { 0 } else { -1 })),
        }
    })
}

/// `x & C`, `x | C` => `x` or a constant, when the known bits of `x` say so
pub(super) fn redundant_bits(f: Function<'_>, n: &Node) -> Option<Value> {
    f.imm(n.b)?;
    let (x, mask) = (known_bits(f, n.a)?, known_bits(f, n.b)?);
    if let Some(bits) = x.binary(n.operator()?, mask).as_constant() {
        return Some(f.int(n.ty, bits));
    }
    let changed = if n.is(And) { mask.zeros & !x.zeros } else { mask.ones & !x.ones };
    (changed == 0).then_some(n.a)
}

/// `(x << y) >> y`, `(x * y) / y` without wrap, and `(x >> y) << y`, `(x / y) * y` when exact => `x`
pub(super) fn undo_scaling(f: Function<'_>, n: &Node) -> Option<Value> {
    let inner = f.node(n.a)?;
    let (x, promise) = match (n.operator()?, inner.operator()?) {
        (UDiv, Mul) => (inner.other(n.b)?, Flags::NUW),
        (SDiv, Mul) => (inner.other(n.b)?, Flags::NSW),
        _ if inner.b != n.b => return None,
        (LShr, Shl) => (inner.a, Flags::NUW),
        (AShr, Shl) => (inner.a, Flags::NSW),
        (Shl, LShr | AShr) | (Mul, UDiv | SDiv) => (inner.a, Flags::EXACT),
        _ => return None,
    };
    inner.has(promise).then_some(x)
}

/// `x /u C`, `x >>u log C` => `0` and `x %u C` => `x`, when `x < C`
pub(super) fn small_dividend(f: Function<'_>, n: &Node) -> Option<Value> {
    let divisor = match n.operator()? {
        UDiv | URem => f.imm(n.b)?,
        LShr => 1 << f.shift_amount(n.b)?,
        _ => return None,
    };
    require(range(f, n.a)?.bounds(false).1 < divisor)?;
    Some(if n.is(URem) { n.a } else { f.cx.zero(n.ty) })
}
