//! Turns a branch on `a && b` or `a || b` into two branches, ahead of selection.
//!
//! A machine compares and branches in one step, but takes several to make a number of a comparison. Sinking later
//! moves the work for `b` behind the first branch.

use llathe_ir::{BinOp, Block, Editor, Function, Inst, Op, Type, Value};

/// A target whose phis have more operands than this is left alone, since each split searches them.
const MOST_PHI_OPERANDS: usize = 256;

pub(crate) fn split_conditions(ed: &mut Editor) {
    let mut work: Vec<Block> = ed.blocks().collect();
    while let Some(block) = work.pop() {
        let branch = ed.terminator(block);
        let (Op::CondBr, &[condition, then, otherwise]) = (ed.op(branch), ed.operands(branch)) else { continue };
        let Some((connective, a, b, is_and)) = connective(ed.view(), condition, block) else { continue };
        let is_crowded =
            |target: Block| ed.phis(target).next().is_some_and(|phi| ed.operands(phi).len() > MOST_PHI_OPERANDS);
        if then == otherwise || ed.successors(block).any(is_crowded) {
            continue;
        }
        let second = ed.split_block(branch);
        ed.set_operand(branch, 0, b);
        ed.erase(connective);
        let (decided, targets) =
            if is_and { (otherwise, [second.into(), otherwise]) } else { (then, [then, second.into()]) };
        ed.erase(ed.terminator(block));
        let first = ed.create(Op::CondBr, Type::VOID, &[a, targets[0], targets[1]]);
        ed.append(block, first);
        ed.copy_incoming_edge(decided.as_block().expect("it is a target"), second, block);
        if let Some(inner) = b.as_inst().filter(|&inner| ed.block_of(inner) == block) {
            ed.move_before(branch, inner);
        }
        work.extend([block, second]);
    }
}

/// If only the branch of `block` uses `condition`, and that joins two others: those, and whether both must hold.
fn connective(f: Function, condition: Value, block: Block) -> Option<(Inst, Value, Value, bool)> {
    let inst = condition.as_inst().filter(|&inst| f.has_one_use(inst) && f.block_of(inst) == block)?;
    let (a, b, is_and) = parts(f, inst)?;
    let is_comparison = |part: Value| {
        part.as_inst().is_some_and(|part| matches!(f.op(part), Op::ICmp(_) | Op::FCmp(_)) || parts(f, part).is_some())
    };
    (is_comparison(a) && is_comparison(b) && f.has_one_use(b)).then_some((inst, a, b, is_and))
}

fn parts(f: Function, inst: Inst) -> Option<(Value, Value, bool)> {
    match (f.op(inst), f.operands(inst)) {
        (Op::Binary(BinOp::And), &[a, b]) | (Op::Select, &[a, b, Value::FALSE]) => Some((a, b, true)),
        (Op::Binary(BinOp::Or), &[a, b]) | (Op::Select, &[a, Value::TRUE, b]) => Some((a, b, false)),
        _ => None,
    }
}
