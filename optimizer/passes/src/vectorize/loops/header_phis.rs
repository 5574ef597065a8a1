//! Tells which phis of a loop's header are inductions, reductions, first-order recurrences and searches.

use llathe_ir::{BinOp, Builder, Flags, Function, Inst, IntPredicate, Intrinsic, Op, ReductionOp, Type, Value};

use super::Refusal;
use super::extrema::{self, Extremum, Update};
use crate::analysis::scev::{AddRec, ScalarEvolution};
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::vectorize::{identity, is_lane_type, reduce, splat};

pub(super) enum HeaderPhi {
    Induction(AddRec),
    /// With the instructions that pass the accumulator on.
    Reduction(ReductionKind, Vec<Inst>),
    /// A value of the iteration before, which does not itself depend on the phi.
    FirstOrderRecurrence,
    /// The best element so far, where a comparison picks it.
    Extremum(Extremum),
    /// What an induction was when a condition last held.
    Position(Update, AddRec),
}

impl HeaderPhi {
    /// The condition whose latest iteration each lane has to remember.
    pub(super) fn stamped(&self) -> Option<Update> {
        match self {
            Self::Extremum(extremum) => Some(extremum.update).filter(|_| extremum.needs_stamps),
            Self::Position(update, _) => Some(*update),
            _ => None,
        }
    }
}

/// How a reduction's values are put together. The order does not matter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ReductionKind {
    Binary(BinOp),
    MinMax(Intrinsic),
    /// The result is this invariant if any iteration chose it, and else the first value.
    AnyOf(Value),
}

const UNKNOWN: Refusal = (
    "UnknownPhi",
    "each iteration needs a result of the one before, and that is not a reduction such as a sum, product or minimum",
);

pub(super) fn classify(f: Function<'_>, scev: &mut ScalarEvolution<'_>, phi: Inst) -> Result<HeaderPhi, Refusal> {
    let target = scev.target;
    if let Some(moving) = scev.of(f, phi.into()) {
        return Ok(HeaderPhi::Induction(moving));
    } else if !is_lane_type(f.result_type(phi)) {
        return Err(UNKNOWN);
    }
    let next =
        target.first_and_next(f, phi).1.as_inst().filter(|&next| target.contains(f.block_of(next))).ok_or(UNKNOWN)?;
    if let Some(search) = extrema::classify(f, scev, phi) {
        return Ok(search);
    }
    let mut dependents = vec![phi];
    for inst in target.insts(f).filter(|&inst| !is_header_phi(f, target, inst)) {
        if f.operand_insts(inst).any(|operand| dependents.contains(&operand)) {
            dependents.push(inst);
        }
    }
    if dependents.iter().any(|&inst| f.op(inst) == Op::CondBr) {
        return Err(UNKNOWN);
    } else if !dependents.contains(&next) {
        return if is_header_phi(f, target, next) { Err(UNKNOWN) } else { Ok(HeaderPhi::FirstOrderRecurrence) };
    }
    let mut reduction = None;
    for &inst in &dependents[1..] {
        if let Some(found) = link(f, target, inst, &dependents)?
            && *reduction.get_or_insert(found) != found
        {
            return Err(UNKNOWN);
        }
    }
    // A partial result means something else in each lane.
    let is_seen =
        |&inst: &Inst| f.users(inst).any(|user| !dependents.contains(&user) && target.contains(f.block_of(user)));
    if dependents.iter().any(is_seen) {
        return Err(UNKNOWN);
    }
    Ok(HeaderPhi::Reduction(reduction.ok_or(UNKNOWN)?, dependents))
}

pub(super) fn is_header_phi(f: Function<'_>, target: SimplifiedLoop<'_>, inst: Inst) -> bool {
    f.op(inst) == Op::Phi && f.block_of(inst) == target.header
}

/// How one instruction adds to an accumulator, unless it only chooses between its versions.
fn link(
    f: Function<'_>,
    target: SimplifiedLoop<'_>,
    inst: Inst,
    chain: &[Inst],
) -> Result<Option<ReductionKind>, Refusal> {
    use {BinOp::*, Intrinsic::*};
    let has = |value: Value| value.as_inst().is_some_and(|inst| chain.contains(&inst));
    let is_choice = |other| target.is_invariant(f, other) && f.result_type(inst).is_int();
    let reduction = match (f.op(inst), f.intrinsic(inst), f.operands(inst)) {
        (Op::Phi, ..) if f.incoming(inst).all(|(value, _)| has(value)) => return Ok(None),
        (Op::Select, _, &[condition, a, b]) if !has(condition) => match (has(a), has(b)) {
            (true, true) => return Ok(None),
            (true, _) if is_choice(b) => ReductionKind::AnyOf(b),
            (_, true) if is_choice(a) => ReductionKind::AnyOf(a),
            _ => return Err(UNKNOWN),
        },
        (Op::Binary(op @ (Add | Mul | And | Or | Xor | FAdd | FMul)), _, &[a, b]) if has(a) != has(b) => {
            ReductionKind::Binary(op)
        }
        (Op::Binary(op @ (Sub | FSub)), _, &[_, b]) if !has(b) => {
            ReductionKind::Binary(if op == Sub { Add } else { FAdd })
        }
        (_, Some(FMulAdd), &[_, a, b, _]) if !has(a) && !has(b) => ReductionKind::Binary(FAdd),
        (_, Some(id @ (SMin | SMax | UMin | UMax | Minimum | Maximum)), &[_, a, b]) if has(a) != has(b) => {
            ReductionKind::MinMax(id)
        }
        (_, Some(id @ (MinNum | MaxNum)), &[_, a, b]) if has(a) != has(b) && f.flags(inst).contains(Flags::NNAN) => {
            ReductionKind::MinMax(id)
        }
        _ => return Err(UNKNOWN),
    };
    if matches!(reduction, ReductionKind::Binary(FAdd | FMul)) && !f.flags(inst).contains(Flags::REASSOC) {
        return Err((
            "FloatOrder",
            "that would change the order of a floating-point sum or product; allow it with -ffast-math, or fastmath=True in Numba",
        ));
    }
    Ok(Some(reduction))
}

impl ReductionKind {
    /// The accumulators before the first vector iteration.
    pub(super) fn start(self, build: &mut Builder<'_, '_>, first: Value, lanes: u32) -> Value {
        let Self::Binary(op) = self else { return splat(build, first, lanes) };
        let Some(identity) = identity(build.ed.cx, op, build.ed.type_of(first)) else {
            return splat(build, first, lanes);
        };
        let mut scalars = vec![identity; lanes as usize];
        scalars[0] = first;
        crate::vectorize::gather(build, &scalars)
    }

    /// The result, from the accumulators after the last vector iteration.
    pub(super) fn finish(self, build: &mut Builder<'_, '_>, first: Value, vector: Value, lanes: u32) -> Value {
        let op = match self {
            Self::AnyOf(chosen) => {
                let untouched = splat(build, first, lanes);
                let changed = build.icmp(IntPredicate::Ne, vector, untouched);
                // A lane may be poison where a later iteration has chosen again.
                let changed = build.freeze(changed);
                let any = build.call(Intrinsic::ReduceOr, Type::I1, &[changed]);
                return build.select(any, chosen, first);
            }
            Self::Binary(op) => ReductionOp::Binary(op),
            Self::MinMax(id) => ReductionOp::MinMax(id),
        };
        reduce(build, op, vector)
    }
}
