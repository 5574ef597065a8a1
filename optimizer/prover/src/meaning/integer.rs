//! Integer operators, comparisons and casts, with the promises that their flags make.

use llathe_ir::{ApInt, BinOp, CastOp, Flags, IntPredicate};

use crate::terms::{Kind, Scalar, Term, Terms};

pub(super) fn binary(t: &mut Terms, op: BinOp, flags: Flags, a: Term, b: Term) -> Option<Scalar> {
    let exact = flags.contains(Flags::EXACT);
    let (bits, mut broken) = match op {
        BinOp::Add => (t.add(a, b), Term::FALSE),
        BinOp::Sub => (t.sub(a, b), Term::FALSE),
        BinOp::Mul => (t.mul(a, b), Term::FALSE),
        BinOp::SDiv
            if let Some(bits) = t.value(b).filter(|it| exact && !it.is_negative()).and_then(ApInt::exact_log2) =>
        {
            let amount = t.like(b, bits.into());
            return binary(t, BinOp::AShr, flags, a, amount);
        }
        BinOp::UDiv | BinOp::SDiv => {
            let rest = if exact { divide(t, Kind::URem, op == BinOp::SDiv, a, b) } else { Term::FALSE };
            (divide(t, Kind::UDiv, op == BinOp::SDiv, a, b), t.is_not(rest, 0))
        }
        BinOp::URem | BinOp::SRem => (divide(t, Kind::URem, op == BinOp::SRem, a, b), Term::FALSE),
        BinOp::Shl => (t.shift(Kind::Shl, a, b), shifts_too_far(t, b)),
        BinOp::LShr | BinOp::AShr => {
            let bits = t.shift(if op == BinOp::LShr { Kind::LShr } else { Kind::AShr }, a, b);
            let back = if exact { t.shift(Kind::Shl, bits, b) } else { a };
            let flaws = [shifts_too_far(t, b), t.ne(back, a)];
            (bits, t.any(flaws))
        }
        BinOp::And => (t.and(a, b), Term::FALSE),
        BinOp::Or => {
            let common = if flags.contains(Flags::DISJOINT) { t.and(a, b) } else { Term::FALSE };
            (t.or(a, b), t.is_not(common, 0))
        }
        BinOp::Xor => (t.xor(a, b), Term::FALSE),
        _ => return None,
    };
    for signed in promised(flags) {
        let wraps = overflows(t, op, signed, a, b);
        broken = t.or(broken, wraps);
    }
    Some(Scalar::new(bits, broken))
}

/// The ways in which the flags promise not to wrap: unsigned, signed, both or neither.
fn promised(flags: Flags) -> impl Iterator<Item = bool> {
    [false, true].into_iter().filter(move |&signed| flags.contains(if signed { Flags::NSW } else { Flags::NUW }))
}

pub(super) fn shifts_too_far(t: &mut Terms, amount: Term) -> Term {
    let last = t.like(amount, (t.width(amount) - 1).into());
    t.ult(last, amount)
}

/// Whether an addition, subtraction, multiplication or left shift loses its true result.
pub(crate) fn overflows(t: &mut Terms, op: BinOp, signed: bool, a: Term, b: Term) -> Term {
    let width = t.width(a);
    match op {
        BinOp::Add | BinOp::Sub if signed => {
            let result = if op == BinOp::Add { t.add(a, b) } else { t.sub(a, b) };
            let [a, b, result] = [a, b, result].map(|it| t.sign(it));
            let b = if op == BinOp::Add { b } else { t.not(b) };
            let changes = [t.xor(result, a), t.xor(result, b)];
            t.all(changes)
        }
        BinOp::Add => {
            let room = t.not(a.min(b));
            t.ult(room, a.max(b))
        }
        BinOp::Sub => t.ult(a, b),
        BinOp::Shl => {
            let shifted = t.shift(Kind::Shl, a, b);
            let back = t.shift(if signed { Kind::AShr } else { Kind::LShr }, shifted, b);
            t.ne(back, a)
        }
        _ => {
            // By a constant, it is a test of the other factor's range, which needs no product.
            let positive = |it: Term| t.value(it).filter(|it| !(it.is_zero() || signed && it.is_negative())).cloned();
            let fits = match positive(b).map(|it| (a, it)).or(positive(a).map(|it| (b, it))) {
                Some((x, factor)) => {
                    let divide = if signed { ApInt::sdiv_rem } else { ApInt::udiv_rem };
                    let [least, most] = [ApInt::min_value(width, signed), ApInt::max_value(width, signed)]
                        .map(|end| t.constant(divide(&end, &factor).expect("it is positive").0));
                    let beyond = [t.less(x, least, signed), t.less(most, x, signed)];
                    return t.any(beyond);
                }
                None => {
                    let [a, b] = [a, b].map(|it| t.resize(it, 2 * width, signed));
                    let product = t.mul(a, b);
                    t.fits(product, width, signed)
                }
            };
            t.not(fits)
        }
    }
}

fn divide(t: &mut Terms, kind: Kind, signed: bool, a: Term, b: Term) -> Term {
    if !signed {
        return t.divide(kind, a, b);
    }
    let (signs, sizes) = ([t.sign(a), t.sign(b)], [t.abs(a), t.abs(b)]);
    let is_negative = if kind == Kind::UDiv { t.xor(signs[0], signs[1]) } else { signs[0] };
    let size = t.divide(kind, sizes[0], sizes[1]);
    t.negate_if(is_negative, size)
}

pub(super) fn division_fails(t: &mut Terms, op: BinOp, a: Scalar, b: Scalar) -> Term {
    let mut overflows = Term::FALSE;
    if matches!(op, BinOp::SDiv | BinOp::SRem) {
        let least = t.constant(ApInt::signed_min(t.width(a.bits)));
        let is_least = t.eq(a.bits, least);
        let both = [t.or(a.poison, is_least), t.is(b.bits, -1)];
        overflows = t.all(both);
    }
    let faults = [b.poison, t.is(b.bits, 0), overflows];
    t.any(faults)
}

pub(super) fn compare(t: &mut Terms, predicate: IntPredicate, flags: Flags, a: Term, b: Term) -> Scalar {
    let signs = if flags.contains(Flags::SAMESIGN) { [t.sign(a), t.sign(b)] } else { [Term::FALSE; 2] };
    Scalar::new(t.compare(predicate, a, b), t.xor(signs[0], signs[1]))
}

pub(super) fn cast(t: &mut Terms, op: CastOp, flags: Flags, a: Term, width: u32) -> Option<Scalar> {
    if !matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt) {
        return None;
    }
    let mut broken = if flags.contains(Flags::NNEG) { t.sign(a) } else { Term::FALSE };
    for signed in promised(flags) {
        let fits = t.fits(a, width, signed);
        broken = t.implies(fits, broken);
    }
    Some(Scalar::new(t.resize(a, width, op == CastOp::SExt), broken))
}
