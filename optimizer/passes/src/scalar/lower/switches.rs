//! Turns each `switch` into a binary search. Neighbouring cases with one target are tested as one range.

use llathe_ir::{ApInt, Block, Editor, Function, Inst, IntPredicate, Op, Sort, Value};
use rustc_hash::FxHashMap;

use crate::PassContext;
use crate::utils::branches::{delete_unreachable_blocks, is_dead_end};

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let switches: Vec<Inst> =
        ed.blocks().map(|block| ed.terminator(block)).filter(|&end| ed.op(end) == Op::Switch).collect();
    context.count("lowered", switches.len());
    if !switches.is_empty() {
        switches.into_iter().for_each(|switch| lower(ed, switch));
        delete_unreachable_blocks(ed, context);
    }
}

/// The cases from `low` to `high`, in unsigned order.
struct Run {
    low: ApInt,
    high: ApInt,
    target: Block,
}

fn runs(f: Function<'_>, switch: Inst) -> Vec<Run> {
    let cases = f.cases(switch).filter(|case| case.1 != f.block_operand(switch, 1));
    let single = |(case, target)| f.cx.as_int(case).map(|low| Run { high: low.clone(), low, target });
    let mut runs: Vec<Run> = cases.filter_map(single).collect();
    runs.sort_with(|a, b| a.low.ucmp(&b.low));
    runs.dedup_by(|next, run| {
        let continues = next.target == run.target && run.high.offset(1) == next.low;
        if continues {
            run.high = next.high.clone();
        }
        continues
    });
    runs
}

fn lower(ed: &mut Editor<'_>, switch: Inst) {
    let (cx, home, default) = (ed.cx, ed.block_of(switch), ed.block_operand(switch, 1));
    let (runs, selector) = (runs(ed.view(), switch), ed.operand(switch, 0));
    let is_exhaustive = is_dead_end(ed.view(), default);
    // Each target's phis with the values that they take from the switch.
    let mut entries = FxHashMap::<Block, Vec<(Inst, Value)>>::default();
    for target in ed.successors(home).collect::<Vec<_>>() {
        entries.entry(target).or_insert_with(|| {
            let values = ed.phis(target).filter_map(|phi| Some((phi, ed.incoming_from(phi, home)?))).collect();
            ed.retain_incoming(target, |_, pred| pred != home);
            values
        });
    }
    let connect = |ed: &mut Editor<'_>, from, to: Block| {
        entries.get(&to).into_iter().flatten().for_each(|&(phi, value)| ed.add_incoming(phi, value, from));
    };
    ed.detach(switch);
    let mut work = vec![(home, &runs[..])];
    while let Some((block, runs)) = work.pop() {
        let halves = (runs.len() > 1).then(|| [(); 2].map(|()| ed.add_block_after(block)));
        let mut b = ed.at_end(block).like(switch);
        let (condition, [if_true, if_false]) = match (runs, halves) {
            (_, Some([above, below])) => {
                let (lower, upper) = runs.split_at(runs.len() / 2);
                work.extend([(above, upper), (below, lower)]);
                (b.icmp(IntPredicate::Ult, selector, cx.ap_int(upper[0].low.clone())), [below, above])
            }
            ([run], _) if !is_exhaustive && run.low == run.high => {
                (b.icmp(IntPredicate::Eq, selector, cx.ap_int(run.low.clone())), [run.target, default])
            }
            ([run], _) if !is_exhaustive => {
                let distance = b.sub(selector, cx.ap_int(run.low.clone()));
                let span = cx.ap_int(run.high.overflowing_sub(&run.low, false).0);
                (b.icmp(IntPredicate::Ule, distance, span), [run.target, default])
            }
            _ => {
                let target = runs.first().map_or(default, |run| run.target);
                b.br(target);
                connect(ed, block, target);
                continue;
            }
        };
        b.cond_br(condition, if_true, if_false);
        [if_true, if_false].into_iter().for_each(|target| connect(ed, block, target));
    }
    ed.erase(switch);
}
