//! Removes blocks and edges. A path that is cut short ends in `ret`, never in `unreachable`.

use llathe_ir::graph::Cfg;
use llathe_ir::{Block, Editor, Function, Inst, Op, Symbol, Type};

use super::edit::{Changes, Edit, delete_unreached, one_if};
use super::operands::zero;

/// All the blocks of a function that its entry does not lead to.
pub(super) const UNREACHABLE: Edit = Edit {
    changes: Changes::Form,
    places: |f, inst| {
        one_if(inst == f.terminator(f.entry()) && Cfg::new(&f).reverse_postorder().len() < f.blocks().count())
    },
    apply: |ed, _, _| delete_unreached(ed, Vec::new()),
};

/// A block, by taking away each edge into it.
pub(super) const DELETE: Edit = Edit {
    changes: Changes::Meaning,
    places: |f, inst| one_if(f.op(inst).is_terminator() && f.block_of(inst) != f.entry()),
    apply: |ed, inst, _| {
        let block = ed.block_of(inst);
        if ed.is_unused(block) && ed.block_insts(block).all(|inst| ed.users(inst).all(|it| ed.block_of(it) == block)) {
            return ed.delete_blocks(&[block]);
        }
        for pred in ed.predecessors(block).collect::<Vec<_>>() {
            let branch = ed.terminator(pred);
            if let Some(index) = ed.operands(branch).iter().rposition(|&target| target == block.into()) {
                remove_edge(ed, branch, index);
            }
        }
    },
};

/// One of several edges out of a block.
pub(super) const EDGES: Edit = Edit {
    changes: Changes::Meaning,
    places: |f, inst| match f.op(inst) {
        Op::CondBr => vec![1, 2],
        Op::Switch => (1..f.operands(inst).len()).step_by(2).collect(),
        Op::Invoke(_) => vec![f.operands(inst).len() - 1],
        _ => Vec::new(),
    },
    apply: |ed, inst, index| match ed.op(inst) {
        Op::Switch if ed.operands(inst).len() == 2 => ed.fold_to_branch(ed.block_of(inst), ed.block_operand(inst, 1)),
        Op::CondBr | Op::Switch | Op::Invoke(_) => remove_edge(ed, inst, index),
        _ => {}
    },
};

/// All the edges out of a block.
pub(super) const RETURN: Edit = Edit {
    changes: Changes::Meaning,
    places: |f, inst| one_if(f.op(inst).is_plain_branch() || matches!(f.op(inst), Op::IndirectBr | Op::Resume)),
    apply: |ed, inst, _| return_at(ed, inst),
};

/// A `br` to a block that has no other way in, or from a block that has nothing else.
pub(super) const MERGE: Edit = Edit {
    changes: Changes::Form,
    places: |f, inst| one_if(sole_successor(f, inst).is_some() || forwards_to(f, inst).is_some()),
    apply: |ed, inst, _| {
        let block = ed.block_of(inst);
        if let Some(next) = sole_successor(ed.view(), inst) {
            ed.merge_into_predecessor(next);
        } else if let Some(next) = forwards_to(ed.view(), inst) {
            for pred in ed.predecessors(block).collect::<Vec<_>>() {
                ed.copy_incoming_edge(next, block, pred);
            }
            ed.replace_all_uses(block, next);
            ed.delete_blocks(&[block]);
        }
    },
};

fn target(f: Function<'_>, inst: Inst) -> Option<Block> {
    (f.op(inst) == Op::Br).then(|| f.block_operand(inst, 0)).filter(|&target| target != f.block_of(inst))
}

fn sole_successor(f: Function<'_>, inst: Inst) -> Option<Block> {
    target(f, inst).filter(|&next| f.single_predecessor(next).is_some() && !f.is_address_taken(next))
}

fn forwards_to(f: Function<'_>, inst: Inst) -> Option<Block> {
    let (next, block) = (target(f, inst)?, f.block_of(inst));
    let is_empty = f.prev_inst(inst).is_none() && block != f.entry() && !f.is_address_taken(block);
    // A phi cannot tell two edges from one block apart.
    let is_ambiguous = || f.has_phis(next) && f.predecessors(block).any(|pred| f.successors(pred).any(|it| it == next));
    (is_empty && !is_ambiguous()).then_some(next)
}

/// Removes the edge that operand `index` of a terminator is, if it can.
fn remove_edge(ed: &mut Editor<'_>, branch: Inst, index: usize) {
    let (block, last) = (ed.block_of(branch), ed.operands(branch).len() - 1);
    match ed.op(branch) {
        Op::CondBr => ed.fold_to_branch(block, ed.block_operand(branch, 3 - index)),
        Op::Switch if last > 1 => {
            ed.remove_incoming_edge(ed.block_operand(branch, index), block);
            if index == 1 {
                ed.set_operand(branch, 1, ed.operand(branch, last));
            }
            ed.swap_remove_pair(branch, if index == 1 { last - 1 } else { index - 1 });
            ed.set_attachment(branch, Symbol::PROF, None);
        }
        Op::Invoke(_) if index == last => ed.invoke_to_call(branch),
        Op::Invoke(_) => {
            ed.invoke_to_call(branch);
            return_at(ed, ed.terminator(block));
        }
        Op::Br | Op::Switch | Op::IndirectBr => return_at(ed, branch),
        _ => {}
    }
}

fn return_at(ed: &mut Editor<'_>, terminator: Inst) {
    let (block, result) = (ed.block_of(terminator), ed.cx.signature(ed.global().value_type).result);
    let value = zero(ed.cx, result);
    if value.is_some() || result == Type::VOID {
        ed.cut_block_at(terminator);
        ed.rewrite(ed.terminator(block), Op::Ret, value.as_slice());
    }
}
