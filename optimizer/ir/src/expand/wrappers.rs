//! The two families that wrap ordinary operations: `experimental.constrained.*` and `vp.*`.

use super::memory::Layout;
use super::{Action, Emitter, lanes, memory};
use crate::{BinOp, CastOp, FloatPredicate, IntPredicate, Intrinsic, Op, ReductionOp, Type, Value};

/// The instruction or intrinsic that `name` spells. A comparison has its predicate as the third argument.
fn plain(e: &Emitter<'_>, name: &str, ty: Type, args: &[Value]) -> Option<Value> {
    let word = name.as_bytes();
    let (action, args) = match (name, args) {
        ("icmp", &[_, _, how]) => (Action::Op(Op::ICmp(IntPredicate::from_keyword(e.text(how)?)?)), &args[..2]),
        ("fcmp" | "fcmps", &[_, _, how]) => {
            (Action::Op(Op::FCmp(FloatPredicate::from_keyword(e.text(how)?)?)), &args[..2])
        }
        ("fneg", _) => (Action::Op(Op::FNeg), args),
        ("trunc" | "roundtozero", _) if e.cx.scalar_type(ty).is_float() => (Action::Intrinsic(Intrinsic::Trunc), args),
        _ => {
            let op = BinOp::from_keyword(word).map(Op::Binary).or_else(|| CastOp::from_keyword(word).map(Op::Cast));
            let id = || Intrinsic::from_keyword(word).filter(|id| id.is_lanewise() && !ty.is_struct());
            (op.map(Action::Op).or_else(|| id().map(Action::Intrinsic))?, args)
        }
    };
    Some(e.emit_with_flags(action, ty, args))
}

/// There is one rounding mode and there are no exception flags, so the arguments about those make no difference.
pub(crate) fn constrained(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let is_about_environment = |text: &[u8]| text.starts_with(b"round.") || text.starts_with(b"fpexcept.");
    let len = args.iter().position(|&arg| e.text(arg).is_some_and(is_about_environment))?;
    plain(e, e.member_of("constrained.")?, ty, &args[..len])
}

/// An operation on the lanes that a mask has on, among the first so many. The other lanes of its result are poison.
pub(crate) fn predicated(e: &Emitter<'_>, ty: Type, args: &[Value]) -> Option<Value> {
    let name = e.member_of("vp.")?;
    let enabled = |mask, count| {
        let first = lanes::first_lanes(e, e.len_of(mask)?, count);
        Some(e.select(first, mask, e.int(e.type_of(mask), 0)))
    };
    match (name, args) {
        ("merge", &[condition, yes, no, count]) => return Some(e.select(enabled(condition, count)?, yes, no)),
        ("select", &[condition, yes, no, count]) => {
            let first = lanes::first_lanes(e, e.len(ty)?, count);
            return Some(e.select(first, e.select(condition, yes, no), e.cx.poison(ty)));
        }
        _ => {}
    }
    let &[ref args @ .., mask, count] = args else { return None };
    let mask = enabled(mask, count)?;
    let layout = if matches!(name, "gather" | "scatter") { Layout::Scattered } else { Layout::Contiguous };
    let result = match (name, args) {
        ("load" | "gather", &[pointer]) => {
            return memory::masked_load(e, ty, &[pointer, mask, e.cx.poison(ty)], layout);
        }
        ("store" | "scatter", &[vector, pointer]) => {
            return memory::masked_store(e, ty, &[vector, pointer, mask], layout);
        }
        ("cttz.elts", &[vector, none_is_poison]) => {
            let found = e.select(mask, lanes::nonzero(e, vector), e.int(e.type_of(mask), 0));
            let first = e.resize(lanes::count_off(e, found, true, none_is_poison)?, 32, false);
            return Some(e.resize(e.compute(Intrinsic::UMin, &[first, count]), e.width(ty), false));
        }
        (_, &[start, vector]) if name.starts_with("reduce.") => return reduce(e, name, start, vector, mask),
        // A lane that is off must not trap.
        ("sdiv" | "udiv" | "srem" | "urem", &[a, b]) => plain(e, name, ty, &[a, e.select(mask, b, e.int(ty, 1))])?,
        _ => plain(e, name, ty, args)?,
    };
    Some(e.select(mask, result, e.cx.poison(ty)))
}

/// Reduces `start` and the lanes that are on. The others are given a value that changes nothing.
fn reduce(e: &Emitter<'_>, name: &str, start: Value, vector: Value, mask: Value) -> Option<Value> {
    let id = Intrinsic::from_keyword(format!("vector.{name}").as_bytes())?;
    let (ty, op) = (e.type_of(start), id.reduction()?);
    let float = |number| e.cast(CastOp::SiToFp, e.int(Type::I32, number), ty);
    let neutral = match op {
        ReductionOp::Binary(BinOp::Add | BinOp::Xor) => e.int(ty, 0),
        ReductionOp::Binary(BinOp::Mul) => e.int(ty, 1),
        ReductionOp::Binary(BinOp::FAdd) => e.op(Op::FNeg, ty, &[float(0)]),
        ReductionOp::Binary(BinOp::FMul) => float(1),
        _ => start,
    };
    let vector = e.select(mask, vector, e.splat(e.len_of(vector)?, neutral));
    let combine = match op {
        ReductionOp::Binary(op) if op.is_float() => {
            return Some(e.emit_with_flags(Action::Intrinsic(id), ty, &[start, vector]));
        }
        ReductionOp::Binary(op) => Action::Op(Op::Binary(op)),
        ReductionOp::MinMax(id) => Action::Intrinsic(id),
    };
    Some(e.emit_with_flags(combine, ty, &[start, e.emit_with_flags(Action::Intrinsic(id), ty, &[vector])]))
}
