//! Value tracking. What is known of a value wherever it is used: its bits, its range, and whether it can be zero or
//! poison.
//!
//! Each query looks a few instructions back and caches nothing. Facts about bits and ranges hold for every lane, for
//! every value that an `undef` may take, and say nothing about a value that is poison.

mod bits;
mod definedness;
mod range;

pub(crate) use bits::{KnownBits, low_mask};
pub(crate) use definedness::{is_non_zero, is_poison_only_with, is_well_defined};
pub(crate) use range::Range;

use llathe_ir::{
    Align, ApInt, AttrKind, AttrSet, AttrValue, BinOp, CastOp, Flags, Function, Inst, Intrinsic, Op, Symbol, Value,
};

use crate::pattern::{Match, Node};

/// How many instructions deep a query looks. The work can double with each level.
const DEPTH: u32 = 5;
/// Phis with more entries than this are not looked through.
const MAX_INCOMING: usize = 4;

/// The known bits of an integer, or vector of integers, of at most 128 bits.
pub(crate) fn known_bits(f: Function<'_>, value: Value) -> Option<KnownBits> {
    Some(bits_of(f, value, f.width(value)?, DEPTH))
}

/// A range that holds an integer, or the lanes of a vector, of at most 128 bits.
pub(crate) fn range(f: Function<'_>, value: Value) -> Option<Range> {
    let width = f.width(value)?;
    if let Some(bits) = f.imm(value) {
        return Some(Range::new(width, bits, bits));
    } else if is_opaque(f, value) {
        return Some(stated_range(f, value, width).unwrap_or(Range::full(width)));
    }
    Some(range_of(f, value, width, 3).narrowed(bits_of(f, value, width, DEPTH).into()))
}

/// Whether nothing about `value` follows from operands. Most values that a query ends at are like this.
#[inline]
fn is_opaque(f: Function<'_>, value: Value) -> bool {
    value.as_inst().is_none_or(|inst| match f.op(inst) {
        Op::Call(_) => f.intrinsic(inst).is_none(),
        op => matches!(op, Op::Load(_)),
    })
}

/// Whether the sign bit is known to be clear.
pub(crate) fn is_non_negative(f: Function<'_>, value: Value) -> bool {
    known_bits(f, value).is_some_and(KnownBits::is_non_negative)
}

/// How many high bits are known to equal the sign bit, itself included.
pub(crate) fn sign_bits(f: Function<'_>, value: Value) -> u32 {
    let Some(range) = range(f, value) else { return 1 };
    let (min, max) = range.bounds(true);
    let bits = |biased: u128| KnownBits::constant(range.width, biased ^ 1 << (range.width - 1)).sign_bits();
    bits(min).min(bits(max))
}

/// The least and the greatest value that an integer may have, read as `signed` says.
pub(crate) fn range_extremes(f: Function<'_>, value: Value, signed: bool) -> Option<[ApInt; 2]> {
    Some(range(f, value)?.extremes(signed))
}

/// Whether an `add`, `sub`, `mul` or `shl` is known not to wrap.
pub(crate) fn never_overflows(f: Function<'_>, op: BinOp, signed: bool, lhs: Value, rhs: Value) -> bool {
    range(f, lhs).zip(range(f, rhs)).is_some_and(|(lhs, rhs)| lhs.never_overflows(op, signed, rhs))
}

fn bits_of(f: Function<'_>, value: Value, width: u32, depth: u32) -> KnownBits {
    if let Some(bits) = f.imm(value) {
        return KnownBits::constant(width, bits);
    }
    let derived = match value.as_inst() {
        Some(inst) if depth > 0 && !is_opaque(f, value) => derived_bits(f, &Node::new(&f, inst), width, depth - 1),
        _ => None,
    };
    derived.or_else(|| stated_range(f, value, width).map(KnownBits::from)).unwrap_or(KnownBits::unknown(width))
}

fn derived_bits(f: Function<'_>, n: &Node, width: u32, depth: u32) -> Option<KnownBits> {
    let of = |value| bits_of(f, value, width, depth);
    Some(match n.op {
        Op::Binary(op) => {
            let rhs = of(n.b);
            if rhs.is_unknown() && matches!(op, BinOp::Add | BinOp::Sub | BinOp::Xor) {
                return None;
            }
            let lhs = of(n.a);
            let keeps_sign = n.has(Flags::NSW)
                && lhs.is_non_negative()
                && (op == BinOp::Shl || op != BinOp::Sub && rhs.is_non_negative());
            lhs.binary(op, rhs).both(KnownBits::new(width, if keeps_sign { lhs.sign_bit() } else { 0 }, 0))
        }
        Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) => {
            let mut source = bits_of(f, n.a, f.width(n.a)?, depth);
            if n.has(Flags::NNEG) {
                source = source.both(KnownBits::new(source.width, source.sign_bit(), 0));
            }
            source.resize(width, op == CastOp::SExt)
        }
        Op::Cast(CastOp::PtrToInt) => KnownBits::new(width, low_mask(alignment(f, n.a)?.log2()), 0),
        Op::Select => Some(of(n.c)).filter(|bits| !bits.is_unknown())?.either(of(n.b)),
        Op::Phi => phi_bits(f, n.inst, width, depth.min(1))?,
        _ => match n.intrinsic? {
            Intrinsic::BSwap => of(n.a).permute(|bits| bits.swap_bytes() >> (128 - width)),
            Intrinsic::SMin | Intrinsic::SMax | Intrinsic::UMax => of(n.a).either(of(n.b)),
            _ => intrinsic_range(n, width, |value| of(value).into())?.into(),
        },
    })
}

fn phi_bits(f: Function<'_>, phi: Inst, width: u32, depth: u32) -> Option<KnownBits> {
    let incoming = Some(f.incoming(phi)).filter(|incoming| incoming.len() <= MAX_INCOMING)?;
    let mut common: Option<KnownBits> = None;
    let mut is_induction = false;
    for (value, _) in incoming {
        // An induction variable that only steps by a constant keeps its low zeros, and its sign if it rises without
        // wrapping.
        let step = f.binary_node(value, BinOp::Add).filter(|add| add.a == phi.into());
        let bits = match step.and_then(|add| Some((add, KnownBits::constant(width, f.imm(add.b)?)))) {
            Some((add, step)) => {
                is_induction = true;
                let sign = if add.has(Flags::NSW) && step.is_non_negative() { step.sign_bit() } else { 0 };
                KnownBits::new(width, low_mask(step.trailing_zeros().min(width - 1)) | sign, 0)
            }
            None => bits_of(f, value, width, depth),
        };
        let merged = common.map_or(bits, |common| common.either(bits));
        common = Some(Some(merged).filter(|merged| !merged.is_unknown())?);
    }
    // A low bit of an induction variable stays clear only while no carry comes from below it.
    let mut common = common?;
    if is_induction {
        common.zeros &= low_mask(common.trailing_zeros()) | common.sign_bit();
    }
    Some(common)
}

/// The alignment of a pointer that is a variable or a parameter.
fn alignment(f: Function<'_>, pointer: Value) -> Option<Align> {
    match (f.def(pointer), pointer.as_global()) {
        (Some((Op::Alloca { align, .. }, _)), _) => Some(align),
        (_, Some(id)) => f.cx.global(id).as_variable().and(f.cx.global(id).align),
        _ => f.cx.align_attr(f.param_attrs(pointer.as_param()?)),
    }
}

/// The range that metadata or an attribute promises.
pub(crate) fn stated_range(f: Function<'_>, value: Value, width: u32) -> Option<Range> {
    // Most values have nowhere to state one.
    if value.as_inst().is_some_and(|inst| !matches!(f.op(inst), Op::Load(_)) && f.op(inst).call_info().is_none()) {
        return None;
    }
    let half_open = |start, end| Some(Range::new(width, f.imm(start)?, f.imm(end)?.wrapping_sub(1)));
    let of_attrs = |set: AttrSet| match f.cx.attr(set, AttrKind::Range)? {
        AttrValue::Range(start, end) => half_open(start, end),
        _ => None,
    };
    let Some(inst) = value.as_inst() else { return of_attrs(f.param_attrs(value.as_param()?)) };
    let Some(node) = f.attachment(inst, Symbol::RANGE) else {
        return f.call(inst)?.result_attrs().into_iter().find_map(of_attrs);
    };
    match f.cx.md_tuple(node) {
        [start, end] => half_open(start.as_value()?, end.as_value()?),
        _ => None,
    }
}

fn range_of(f: Function<'_>, value: Value, width: u32, depth: u32) -> Range {
    if let Some(bits) = f.imm(value) {
        return Range::new(width, bits, bits);
    }
    let derived = match value.as_inst() {
        Some(inst) if depth > 0 && !is_opaque(f, value) => derived_range(f, &Node::new(&f, inst), width, depth - 1),
        _ => None,
    };
    derived.or_else(|| stated_range(f, value, width)).unwrap_or(Range::full(width))
}

fn derived_range(f: Function<'_>, n: &Node, width: u32, depth: u32) -> Option<Range> {
    let of = |value| range_of(f, value, width, depth);
    Some(match n.op {
        Op::Binary(BinOp::Add) => {
            let (lhs, rhs) = (of(n.a), of(n.b));
            let least = if n.has(Flags::NUW) { lhs.bounds(false).0.max(rhs.bounds(false).0) } else { 0 };
            lhs.sum(rhs).narrowed(Range::new(width, least, u128::MAX))
        }
        Op::Binary(BinOp::Sub) => of(n.a).sum(of(n.b).negated()),
        Op::Binary(BinOp::And) => Range::new(width, 0, f.imm(n.b)?),
        Op::Binary(BinOp::URem) => Range::new(width, 0, f.imm(n.b)?.checked_sub(1)?),
        Op::Binary(BinOp::UDiv) => Range::new(width, 0, of(n.a).bounds(false).1.checked_div(f.imm(n.b)?)?),
        Op::Binary(BinOp::SRem) => {
            let greatest = f.imm(n.b).filter(|divisor| divisor >> (width - 1) == 0)?.checked_sub(1)?;
            Range::new(width, greatest.wrapping_neg(), greatest)
        }
        Op::Binary(BinOp::AShr) => Range::signed(width, width - f.shift_amount(n.b)?),
        Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) => {
            range_of(f, n.a, f.width(n.a)?, depth).resize(width, op == CastOp::SExt)
        }
        Op::Select => of(n.b).hull(of(n.c)),
        Op::Phi if f.incoming(n.inst).len() <= MAX_INCOMING => {
            f.incoming(n.inst).map(|(value, _)| range_of(f, value, width, 0)).reduce(Range::hull)?
        }
        _ => intrinsic_range(n, width, of)?,
    })
}

pub(crate) fn intrinsic_range(n: &Node, width: u32, of: impl Fn(Value) -> Range) -> Option<Range> {
    let extremum = |signed: bool, pick: fn(u128, u128) -> u128| {
        let (lhs, rhs) = (of(n.a).bounds(signed), of(n.b).bounds(signed));
        Range::new(width, pick(lhs.0, rhs.0), pick(lhs.1, rhs.1)).offset(u128::from(signed) << (width - 1))
    };
    Some(match n.intrinsic? {
        Intrinsic::UMin => extremum(false, u128::min),
        Intrinsic::UMax => extremum(false, u128::max),
        Intrinsic::SMin => extremum(true, u128::min),
        Intrinsic::SMax => extremum(true, u128::max),
        Intrinsic::Ctlz | Intrinsic::Cttz => Range::new(width, 0, (width - u32::from(n.b == Value::TRUE)).into()),
        Intrinsic::CtPop => Range::new(width, 0, width.into()),
        Intrinsic::Abs => Range::new(width, 0, (1 << (width - 1)) - u128::from(n.b == Value::TRUE)),
        Intrinsic::SCmp | Intrinsic::UCmp => Range::new(width, u128::MAX, 1),
        _ => return None,
    })
}
