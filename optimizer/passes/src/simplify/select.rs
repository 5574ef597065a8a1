//! Rules for instructions that choose among values: `select` and `phi`.

use llathe_ir::{AttrKind, Function, IntPredicate, Value};

use crate::analysis::known_bits::is_well_defined;
use crate::pattern::{Match, Node, require};

/// `true ? x : y` => `x`; `undef ? x : y` => `y`
pub(super) fn known_condition(f: Function<'_>, n: &Node) -> Option<Value> {
    if f.cx.is_undef_or_poison(n.a) {
        return Some(if n.b.is_const() { n.b } else { n.c });
    }
    Some(if f.imm(n.a)? == 0 { n.c } else { n.b })
}

/// Whether `kept` refines `other` because that is poison, or is `undef` while `kept` is not poison.
fn can_stand_for(f: Function<'_>, kept: Value, other: Value) -> bool {
    f.cx.is_poison(other) || f.cx.is_undef_or_poison(other) && is_well_defined(f, kept)
}

/// `c ? x : x`, `c ? x : poison` => `x`
pub(super) fn equal_or_undefined_arms(f: Function<'_>, n: &Node) -> Option<Value> {
    if n.b == n.c || can_stand_for(f, n.b, n.c) { Some(n.b) } else { can_stand_for(f, n.c, n.b).then_some(n.c) }
}

/// `c ? true : false`, `c ? c : false`, `c ? true : c` => `c`
pub(super) fn select_of_bools(f: Function<'_>, n: &Node) -> Option<Value> {
    require(f.type_of(n.a) == n.ty)?;
    ((n.b == n.a || f.is_all_ones(n.b)) && (n.c == n.a || f.cx.is_zero(n.c))).then_some(n.a)
}

/// `x == y ? x : y` => `y`
///
/// Equal pointers may differ in provenance, so only null, which has none, can be replaced by the other.
pub(super) fn select_of_equals(f: Function<'_>, n: &Node) -> Option<Value> {
    let (dropped, kept) = match f.node(n.a)?.predicate_on(n.b, n.c)? {
        IntPredicate::Eq => (n.b, n.c),
        IntPredicate::Ne => (n.c, n.b),
        _ => return None,
    };
    (f.width(kept).is_some() || dropped == Value::NULL && !f.has_attr(AttrKind::NullPointerIsValid)).then_some(kept)
}

/// `phi(x, x, itself, poison)` => `x`
pub(super) fn phi_of_one_value(f: Function<'_>, n: &Node) -> Option<Value> {
    let (mut only, mut undefined) = (None, None);
    for (value, _) in f.incoming(n.inst).filter(|&(value, _)| value != n.value()) {
        if f.cx.is_undef_or_poison(value) {
            undefined = undefined.filter(|&seen| !f.cx.is_poison(seen)).or(Some(value));
        } else {
            require(*only.get_or_insert(value) == value)?;
        }
    }
    let (Some(only), Some(undefined)) = (only, undefined) else {
        return Some(only.or(undefined).unwrap_or_else(|| f.cx.poison(n.ty)));
    };
    // A value that comes in on only some edges need not dominate the phi.
    let dominates = only
        .as_inst()
        .is_none_or(|inst| f.is_placed(inst) && f.block_of(inst) == f.entry() && !f.op(inst).is_terminator());
    (dominates && can_stand_for(f, only, undefined)).then_some(only)
}
