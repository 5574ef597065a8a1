//! Searches for the best element of an array, or for the last that passes a test, and for its position.
//!
//! Each lane keeps its own best, and a stamp that says in which iteration it took that. The stamps decide between
//! lanes that tie, as the order of the iterations would have. So positions, and the sign of a zero, are exact.

use llathe_ir::{Builder, Flags, FloatPredicate, Function, Inst, IntPredicate, Intrinsic, Op, Value};

use super::header_phis::{HeaderPhi, is_header_phi};
use crate::analysis::scev::ScalarEvolution;
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::pattern::{Match, extremum_predicate, outcomes, require};
use crate::vectorize::splat;

/// A condition, and the outcome on which a phi takes a new value.
pub(super) type Update = (Value, bool);

#[derive(Clone, Copy)]
pub(super) struct Extremum {
    pub update: Update,
    /// What finds the best among the lanes.
    reduction: Intrinsic,
    /// Whether an equal element replaces the best.
    takes_last: bool,
    /// Whether it matters which of equal elements is taken.
    pub needs_stamps: bool,
    /// The element, if a NaN would replace the best. What follows that starts anew, which lanes cannot do.
    pub shuns_nan: Option<Value>,
}

/// The next value of a phi, if only the phi uses that in the loop, and the phi's one other user there if it has one.
fn users(f: Function<'_>, target: SimplifiedLoop<'_>, phi: Inst) -> Option<(Inst, Option<Inst>)> {
    let inside = |inst: Inst| f.users(inst).filter(move |&user| target.contains(f.block_of(user)));
    let next = target.first_and_next(f, phi).1.as_inst()?;
    let mut others = inside(phi).filter(|&user| user != next);
    let other = others.next();
    (others.next().is_none() && inside(next).all(|user| user == phi)).then_some((next, other))
}

/// When a `select` does not give the phi, and what it gives then.
fn replacement(f: Function<'_>, select: Inst, phi: Inst) -> Option<(Update, Value)> {
    let (Op::Select, &[condition, yes, no]) = f.def(select.into())? else { return None };
    let when = no == phi.into();
    (when != (yes == phi.into()) && condition != phi.into()).then_some(((condition, when), if when { yes } else { no }))
}

pub(super) fn classify(f: Function<'_>, scev: &mut ScalarEvolution<'_>, phi: Inst) -> Option<HeaderPhi> {
    match users(f, scev.target, phi)? {
        (next, Some(test)) => extremum(f, scev, phi, next, test).map(HeaderPhi::Extremum),
        (next, None) => position(f, scev, phi, next),
    }
}

fn position(f: Function<'_>, scev: &mut ScalarEvolution<'_>, phi: Inst, next: Inst) -> Option<HeaderPhi> {
    let (update, taken) = replacement(f, next, phi)?;
    Some(HeaderPhi::Position(update, scev.of(f, taken).filter(|moving| !moving.step.is_zero())?))
}

fn extremum(f: Function<'_>, scev: &mut ScalarEvolution<'_>, phi: Inst, next: Inst, test: Inst) -> Option<Extremum> {
    use Intrinsic::*;
    let (target, compared, best) = (scev.target, f.node(test.into())?, Value::from(phi));
    let element = compared.other(best).filter(|&element| element != best && !f.type_of(best).is_ptr())?;
    let when = match f.intrinsic(next).and_then(extremum_predicate) {
        Some(wins) => {
            let holds = compared.predicate_on(element, best).filter(|it| it.is_signed() == wins.is_signed())?;
            require(f.node(next.into())?.other(best)? == element)?;
            outcomes(holds) & outcomes(wins) & 6 != 0
        }
        None => replacement(f, next, phi).filter(|&((on, _), taken)| on == test.into() && taken == element)?.0.1,
    };
    // The outcomes of comparing the element with the best on which it is taken: equal 1, greater 2, less 4, NaN 8.
    let (takes, reductions) = match compared.op {
        Op::FCmp(it) => (if compared.a == best { it.swapped() } else { it } as u8, [ReduceFMaximum, ReduceFMinimum]),
        _ => {
            let holds = compared.predicate_on(element, best)?;
            (outcomes(holds), if holds.is_signed() { [ReduceSMax, ReduceSMin] } else { [ReduceUMax, ReduceUMin] })
        }
    };
    let (takes, is_float) = (if when { takes } else { !takes }, f.type_of(best).is_float());
    require(matches!(takes & 6, 2 | 4))?;
    let update = (test.into(), when);
    let mut has_positions = false;
    for user in f.users(test).filter(|&user| user != next && target.contains(f.block_of(user))) {
        let mut phis = f.operand_insts(user).filter(|&it| is_header_phi(f, target, it));
        let own = phis.find(|&it| users(f, target, it) == Some((user, None)))?;
        require(matches!(position(f, scev, own, user)?, HeaderPhi::Position(on, _) if on == update))?;
        has_positions = true;
    }
    Some(Extremum {
        update,
        reduction: reductions[usize::from(takes & 4 != 0)],
        takes_last: takes & 1 != 0,
        needs_stamps: has_positions || is_float && !f.flags(next).contains(Flags::NSZ),
        shuns_nan: (is_float && takes & 8 != 0 && !compared.has(Flags::NNAN)).then_some(element),
    })
}

impl Extremum {
    /// The result from the best of each lane, and the stamp of the lane that has it. A stamp is its lane's number
    /// modulo `lanes`.
    pub(super) fn finish(
        self,
        build: &mut Builder<'_, '_>,
        bests: Value,
        stamps: Option<Value>,
        lanes: u32,
    ) -> (Value, Option<Value>) {
        let cx = build.ed.cx;
        let ty = cx.scalar_type(build.ed.type_of(bests));
        let best = build.call(self.reduction, ty, &[bests]);
        let Some(stamps) = stamps else { return (best, None) };
        let all = splat(build, best, lanes);
        let loses = match self.reduction {
            Intrinsic::ReduceFMaximum => build.fcmp(FloatPredicate::Olt, bests, all),
            Intrinsic::ReduceFMinimum => build.fcmp(FloatPredicate::Ogt, bests, all),
            _ => build.icmp(IntPredicate::Ne, bests, all),
        };
        let never = cx.int(build.ed.type_of(stamps), if self.takes_last { 0 } else { -1 });
        let tied = build.select(loses, never, stamps);
        let id = if self.takes_last { Intrinsic::ReduceUMax } else { Intrinsic::ReduceUMin };
        let stamp = build.call(id, cx.scalar_type(build.ed.type_of(stamps)), &[tied]);
        if ty.is_int() {
            return (best, Some(stamp));
        }
        let lane = build.binary_imm(llathe_ir::BinOp::And, stamp, i64::from(lanes) - 1);
        (build.emit(Op::ExtractElement, ty, Flags::empty(), &[bests, lane]).into(), Some(stamp))
    }
}
