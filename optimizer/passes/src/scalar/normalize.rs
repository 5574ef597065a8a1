//! Small passes that give a function a shape which tools and people find easier to work with.

use llathe_ir::{Block, DeclaredIntrinsic, Editor, Function, Inst, Op, Type, Use, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::PassContext;

/// Puts a block on each edge that leaves a block with several successors for one with several predecessors.
///
/// The edges of an `indirectbr` and those into an exception pad cannot be split, and stay.
pub(crate) fn break_critical_edges(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    for target in ed.blocks().collect::<Vec<_>>() {
        if ed.has_one_use(target) || ed.op(ed.first_non_phi(target)).is_pad() {
            continue;
        }
        let is_critical =
            |edge: &Use| matches!(ed.op(edge.user), Op::CondBr | Op::Switch | Op::Invoke(_) | Op::CallBr(_));
        let edges: Vec<Use> = ed.uses(target).filter(is_critical).collect();
        context.count("split", edges.len());
        let mut middles = FxHashMap::<Block, SmallVec<[Block; 1]>>::default();
        for edge in edges {
            let middle = ed.add_block_after(ed.block_of(edge.user));
            ed.at_end(middle).like(edge.user).br(target);
            ed.set_operand(edge.user, edge.index, middle);
            middles.entry(ed.block_of(edge.user)).or_default().push(middle);
        }
        ed.for_each_phi(target, |ed, phi| {
            let mut unused = middles.clone();
            for index in (1..ed.operands(phi).len()).step_by(2) {
                if let Some(middle) = unused.get_mut(&ed.block_operand(phi, index)).and_then(SmallVec::pop) {
                    ed.set_operand(phi, index, middle);
                }
            }
        });
    }
}

/// Leaves one `ret` and one `unreachable`, beside the returns that must follow their calls.
pub(crate) fn merge_returns(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    for (op, name) in [(Op::Unreachable, "UnifiedUnreachableBlock"), (Op::Ret, "UnifiedReturnBlock")] {
        let ends = ed.blocks().map(|block| ed.terminator(block));
        let ends: Vec<Inst> = ends.filter(|&end| ed.op(end) == op && !is_bound_to_call(ed.view(), end)).collect();
        // A block cannot be shared between funclets, and a phi cannot hold a token.
        let has_funclets = || ed.insts().any(|inst| matches!(ed.op(inst), Op::CatchPad | Op::CleanupPad));
        if ends.len() < 2 || op == Op::Unreachable && has_funclets() {
            continue;
        }
        context.count("merged", ends.len());
        let exit = ed.add_block();
        ed.set_name(exit, name.as_bytes());
        let phi = ed.operands(ends[0]).first().copied().map(|value| ed.add_phi(exit, ed.type_of(value)));
        ed.at_end(exit).emit(op, Type::VOID, Default::default(), phi.map(Value::from).as_slice());
        for end in ends {
            phi.into_iter().for_each(|phi| ed.add_incoming(phi, ed.operand(end, 0), ed.block_of(end)));
            ed.rewrite(end, Op::Br, &[exit.into()]);
        }
    }
}

fn is_bound_to_call(f: Function<'_>, end: Inst) -> bool {
    let mut calls = f.block_insts_reversed(f.block_of(end)).take(3).filter_map(|inst| f.call(inst));
    calls.any(|call| call.is_must_tail() || call.declared_intrinsic() == Some(DeclaredIntrinsic::Deoptimize))
}

/// Names each parameter, block and result that has only a number.
pub(crate) fn name_values(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let results = ed.insts().filter(|&inst| ed.result_type(inst) != Type::VOID).map(|inst| (inst.into(), "i"));
    let values = ed.params().map(|param| (param, "arg")).chain(ed.blocks().map(|block| (block.into(), "bb")));
    let unnamed: Vec<(Value, &str)> = values.chain(results).filter(|entry| ed.name(entry.0).is_empty()).collect();
    context.count("named", unnamed.len());
    unnamed.into_iter().for_each(|(value, name)| ed.set_name(value, name.as_bytes()));
}
