//! Moves the step of an interpreter's loop from its end to its start, so that each case branches to the header itself.
//!
//! V8 gives the values that meet at a crowded latch registers of their own, which every case loads and the header
//! stores again. At a loop's header they stay in their slots.

use llathe_ir::{BinOp, Block, Editor, Flags, Function, Inst, Op, Value};

/// A latch is crowded from this many edges on.
const FEWEST_EDGES: usize = 16;

pub(crate) fn fold_latches(ed: &mut Editor) {
    let is_crowded =
        |&block: &Block| ed.phis(block).next().is_some_and(|phi| ed.operands(phi).len() >= 2 * FEWEST_EDGES);
    for latch in ed.blocks().filter(is_crowded).collect::<Vec<_>>() {
        if let Some((before, header)) = surroundings(ed.view(), latch) {
            fold(ed, before, header, latch);
        }
    }
}

/// What a phi of the header takes from the latch: a phi there, or that plus a constant.
fn step(f: Function, latch: Block, value: Value) -> Option<(Inst, Option<Inst>)> {
    let own = |value: Value| value.as_inst().filter(|&inst| f.block_of(inst) == latch && f.has_one_use(inst));
    let inst = own(value)?;
    match (f.op(inst), f.operands(inst)) {
        (Op::Phi, _) => Some((inst, None)),
        (Op::Binary(BinOp::Add) | Op::Gep(_), &[base, by]) if f.cx.as_i64(by).is_some_and(|by| by > 0) => {
            Some((own(base).filter(|&base| f.op(base) == Op::Phi)?, Some(inst)))
        }
        _ => None,
    }
}

/// The block before a loop and its header, if `latch` is the loop's only one and does nothing but step.
fn surroundings(f: Function, latch: Block) -> Option<(Block, Block)> {
    let end = Some(f.terminator(latch)).filter(|&end| f.op(end) == Op::Br)?;
    let header = f.block_operand(end, 0);
    let mut others = f.predecessors(header).filter(|&source| source != latch);
    let before = others.next().filter(|&before| others.next().is_none() && f.op(f.terminator(before)) == Op::Br)?;
    let dispatches = f.op(f.terminator(header)) == Op::Switch && f.successors(header).count() >= FEWEST_EDGES;
    let steps = f.phis(header).filter_map(|phi| step(f, latch, f.incoming_from(phi, latch)?));
    let only_steps =
        || steps.map(|step| 1 + usize::from(step.1.is_some())).sum::<usize>() + 1 == f.block_insts(latch).count();
    (dispatches && only_steps()).then_some((before, header))
}

/// Enters the loop at `latch`, a step early.
fn fold(ed: &mut Editor, before: Block, header: Block, latch: Block) {
    let (entry, sources) = (ed.terminator(before), ed.phis(latch).next().expect("it is crowded"));
    let sources: Vec<Block> = ed.incoming(sources).map(|edge| edge.1).collect();
    let with_step = |phi| (phi, ed.incoming_from(phi, latch).and_then(|next| step(ed.view(), latch, next)));
    for (phi, step) in ed.phis(header).map(with_step).collect::<Vec<_>>() {
        let [mut first, next] = [before, latch].map(|source| ed.incoming_from(phi, source).expect("it is an edge"));
        let (merged, stepped) = step.unwrap_or_else(|| {
            let merged = ed.add_phi(latch, ed.result_type(phi));
            sources.iter().for_each(|&source| ed.add_incoming(merged, next, source));
            (merged, None)
        });
        if let Some(stepped) = stepped {
            let by = ed.operand(stepped, 1);
            let back = ed.cx.int(ed.type_of(by), ed.cx.as_i64(by).expect("a step is constant").wrapping_neg());
            let undone = ed.create(ed.op(stepped), ed.result_type(stepped), &[first, back]);
            ed.insert_before(entry, undone);
            ed.set_flags(stepped, Flags::empty());
            first = undone.into();
        }
        ed.add_incoming(merged, first, before);
        ed.replace(phi, stepped.unwrap_or(merged));
    }
    ed.set_operand(entry, 0, latch);
}
