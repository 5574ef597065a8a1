//! `indvars`: uses what is known of a loop's induction variables.
//!
//! It removes tests that another test always comes before, which is how bounds checks go, and comparisons that an
//! induction variable's range decides. It marks induction variables that cannot wrap, merges congruent ones, and
//! computes their exit values outside the loop.

use llathe_ir::IntPredicate::{Sge, Slt, Ugt, Ult};
use llathe_ir::{BinOp, Block, Editor, Flags, Inst, Op, Value};
use smallvec::SmallVec;

use crate::analysis::known_bits::Range;
use crate::analysis::scev::{ExitCount, ScalarEvolution};
use crate::pattern::no_wrap;
use crate::{PassContext, RemarkKind};

const MAX_EXITS: usize = 12;
const MAX_IVS: usize = 12;
/// The instructions that an exit value may take, if that lets the loop go.
const MAX_EXIT_VALUE_COST: usize = 10;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    super::each_loop(ed, context, &mut |ed, context, target| {
        let scev = &mut ScalarEvolution::new(target);
        let count = |block| Some((block, scev.exit_count(ed.view(), block)?));
        let counts: SmallVec<[_; 4]> = target.exiting_blocks().take(MAX_EXITS).filter_map(count).collect();
        let limit = counts.iter().filter(|it| it.1.is_exact).map(|it| scev.at_most(ed.view(), &it.1.count)).min();
        let mut decided = passed_tests(ed, scev, &counts);
        if let Some(limit) = limit {
            context.count("flags", infer_no_wrap(ed, scev, limit));
            decided.extend(decided_comparisons(ed, scev, limit));
        }
        context.count("results", rewrite_exit_values(ed, scev));
        // From here on, what `scev` remembers is out of date.
        context.count("merged", merge_congruent_ivs(ed, scev));
        context.count("tests", decided.len());
        for (user, index, truth) in decided {
            if ed.op(user) == Op::CondBr {
                context.remark(RemarkKind::Passed, "CheckRemoved", ed.view(), user, || {
                    "removed a test that the loop's bounds decide".to_owned()
                });
            }
            ed.set_operand(user, index, if truth { Value::TRUE } else { Value::FALSE });
        }
    });
}

/// An operand of an instruction, and the truth that it always has.
type Decision = (Inst, usize, bool);

fn passed_tests(ed: &Editor<'_>, scev: &mut ScalarEvolution<'_>, counts: &[(Block, ExitCount)]) -> Vec<Decision> {
    let (f, target) = (ed.view(), scev.target);
    let mut is_passed = |(block, own): &&(Block, ExitCount)| {
        counts.iter().filter(|(other, found)| other != block && found.is_exact).any(|(other, found)| {
            let [first, second] =
                [found, own].map(|it| scev.atoms.resize(&it.count, found.count.width.max(own.count.width), false));
            scev.is_less(f, (&first, &second), false, target.tree.dominates(*other, *block))
        })
    };
    let tests = counts.iter().filter(|it| is_passed(it)).filter_map(|(block, _)| target.exit_test(f, *block));
    tests.map(|test| (test.branch, 0, !test.leaves_on)).collect()
}

/// A signed comparison that is not decided becomes unsigned if its ranges allow, which is the form that others fold.
fn decided_comparisons(ed: &mut Editor<'_>, scev: &mut ScalarEvolution<'_>, limit: u64) -> Vec<Decision> {
    let (f, target) = (ed.view(), scev.target);
    let (mut decided, mut unsigned) = (Vec::new(), Vec::new());
    for inst in target.own_blocks().flat_map(|block| f.body().block_insts(block)) {
        let Some((predicate, a, b)) = f.match_icmp(inst.into()) else { continue };
        let ranges = scev.range_over(f, a, limit).and_then(|a| Some((a, scev.range_over(f, b, limit)?)));
        if let Some(truth) = ranges.and_then(|(a, b)| a.decide(predicate, b)) {
            decided.extend(f.uses(inst).map(|site| (site.user, site.index, truth)));
        } else if predicate.is_signed() && ranges.is_some_and(|(a, b)| a.is_non_negative() && b.is_non_negative()) {
            let strict = if matches!(predicate, Slt | Sge) { Ult } else { Ugt };
            unsigned.push((inst, if predicate.holds_when_equal() { strict.inverse() } else { strict }));
        }
    }
    unsigned.into_iter().for_each(|(inst, predicate)| ed.set_op(inst, Op::ICmp(predicate)));
    decided
}

fn infer_no_wrap(ed: &mut Editor<'_>, scev: &mut ScalarEvolution<'_>, limit: u64) -> usize {
    let (target, mut marked) = (scev.target, 0);
    for phi in ed.phis(target.header).take(MAX_IVS).collect::<SmallVec<[_; 4]>>() {
        let (f, next) = (ed.view(), target.first_and_next(ed.view(), phi).1);
        let Some((_, step)) = f.match_binary(next, BinOp::Add).filter(|operands| operands.0 == phi.into()) else {
            continue;
        };
        let Some(((range, step), next)) =
            scev.range_over(f, phi.into(), limit).zip(f.cx.as_i64(step)).zip(next.as_inst())
        else {
            continue;
        };
        let step = Range::new(range.width, step as u128, step as u128);
        let flags: Flags = [false, true]
            .into_iter()
            .filter(|&signed| range.never_overflows(BinOp::Add, signed, step))
            .map(no_wrap)
            .collect();
        if !ed.flags(next).contains(flags) {
            ed.set_flags(next, ed.flags(next) | flags);
            marked += 1;
        }
    }
    marked
}

fn rewrite_exit_values(ed: &mut Editor<'_>, scev: &mut ScalarEvolution<'_>) -> usize {
    let (f, target) = (ed.view(), scev.target);
    let Some(count) = scev.backedge_taken_count(f) else { return 0 };
    let own = target.own_blocks().flat_map(|block| f.body().block_insts(block));
    let results: SmallVec<[_; 4]> =
        own.filter(|&inst| target.is_used_outside(f, inst)).map(|inst| (inst, scev.of(f, inst.into()))).collect();
    let is_idle = |inst| f.op(inst).is_plain_branch() || f.effects(inst).can_drop();
    let will_go = results.iter().all(|result| result.1.is_some()) && target.insts(f).all(is_idle);
    let mut computed = 0;
    for (inst, moving) in results.into_iter().filter_map(|(inst, moving)| Some((inst, moving?))) {
        let last = scev.at(&moving, &count);
        if scev.cost(&last) <= if will_go { MAX_EXIT_VALUE_COST } else { 0 } {
            let mut moving = moving;
            if moving.step.as_constant().is_none() {
                // A loop that runs once never adds its step, which may then be poison.
                let step = scev.expand(ed, &moving.step);
                let frozen = ed.before(target.entry_point(ed.view())).freeze(step);
                moving.step = scev.opaque(ed, frozen);
            }
            let value = scev.expand_at(ed, &moving, &count);
            ed.replace_uses_where(inst.into(), value, |ed, site| !target.contains(ed.block_of(site.user)));
            computed += 1;
        }
    }
    computed
}

fn merge_congruent_ivs(ed: &mut Editor<'_>, scev: &mut ScalarEvolution<'_>) -> usize {
    let (f, target) = (ed.view(), scev.target);
    let iv = |phi| {
        let (first, next) = target.first_and_next(f, phi);
        let next =
            next.as_inst().filter(|&next| f.operands(next).first() == Some(&phi.into()) && f.op(next) != Op::Phi)?;
        Some((phi, next, (first, scev.of(f, phi.into())?)))
    };
    let ivs: SmallVec<[_; 4]> = f.phis(target.header).take(MAX_IVS).filter_map(iv).collect();
    let mut merged = 0;
    for (index, (phi, next, course)) in ivs.iter().enumerate() {
        // With equal operands, one is poison only where the other is.
        let is_twin = |other: &&(Inst, Inst, _)| {
            other.2 == *course && ed.op(other.1) == ed.op(*next) && ed.operands(other.1)[1..] == ed.operands(*next)[1..]
        };
        if let Some((kept, kept_next, _)) = ivs[..index].iter().find(is_twin) {
            ed.set_flags(*kept_next, ed.flags(*kept_next) & ed.flags(*next));
            ed.replace(*phi, *kept);
            merged += 1;
        }
    }
    merged
}
