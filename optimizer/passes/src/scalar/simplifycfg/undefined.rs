//! Rules for paths that end in undefined behaviour or in a call that never returns.

use llathe_ir::{AttrKind, Block, Editor, Effects, Function, Inst, Intrinsic, Op, Symbol, Value};

use crate::utils::branches::{is_dead_end, remove_cases};

/// Ends each block with `unreachable` at the first point that execution cannot get past. It looks at those that
/// have changed since the edit count was `since`.
pub(super) fn cut_dead_ends(ed: &mut Editor<'_>, since: u64) {
    let f = ed.view();
    let due = f.blocks().filter(|&block| f.block_changed_since(block, since));
    let cuts: Vec<Inst> =
        due.filter_map(|block| f.block_insts(block).find_map(|inst| first_unreached(f, inst))).collect();
    for inst in cuts {
        if ed.op(inst) != Op::Unreachable {
            ed.cut_block_at(inst);
        }
    }
}

fn first_unreached(f: Function<'_>, inst: Inst) -> Option<Inst> {
    let is_invalid = |pointer| {
        f.cx.is_undef_or_poison(pointer) || pointer == Value::NULL && !f.has_attr(AttrKind::NullPointerIsValid)
    };
    match f.op(inst) {
        Op::Store(access) if !access.volatile && is_invalid(f.operand(inst, 1)) => Some(inst),
        Op::Call(_) => {
            let call = f.call(inst)?;
            match call.intrinsic() {
                Some(Intrinsic::Assume) => {
                    (call.args[0] == Value::FALSE || f.cx.is_undef_or_poison(call.args[0])).then_some(inst)
                }
                Some(Intrinsic::Trap) => f.next_inst(inst),
                Some(_) => None,
                None if call.is_must_tail() => None,
                None if is_invalid(call.callee) => Some(inst),
                None => f.next_inst(inst).filter(|_| call.has_attr(AttrKind::NoReturn)),
            }
        }
        _ => None,
    }
}

/// Erases what leads straight to an `unreachable`, and the edges to blocks that hold nothing else.
pub(super) fn avoid_dead_ends(ed: &mut Editor<'_>, block: Block) -> bool {
    let terminator = ed.terminator(block);
    match ed.op(terminator) {
        Op::Unreachable => {
            let is_doomed = |inst: &Inst| {
                !ed.effects(*inst).intersects(Effects::MAY_NOT_CONTINUE | Effects::CONTROL) && ed.is_unused(*inst)
            };
            ed.prev_inst(terminator).filter(is_doomed).map(|inst| ed.erase(inst)).is_some()
        }
        Op::CondBr => {
            let [if_true, if_false] = [1, 2].map(|index| ed.block_operand(terminator, index));
            let live =
                [(if_true, if_false), (if_false, if_true)].into_iter().find(|pair| is_dead_end(ed.view(), pair.0));
            live.map(|(_, target)| ed.fold_to_branch(block, target)).is_some()
        }
        Op::Switch => {
            remove_cases(ed, block, terminator, |f, _, target| is_dead_end(f, target))
                || choose_default(ed, block, terminator)
        }
        _ => false,
    }
}

/// A small switch whose default cannot happen needs no test for its last case. A large one becomes a table, which
/// is better off without a range check.
fn choose_default(ed: &mut Editor<'_>, block: Block, switch: Inst) -> bool {
    const SMALL: usize = 3;
    if ed.cases(switch).len() > SMALL || !is_dead_end(ed.view(), ed.block_operand(switch, 1)) {
        return false;
    }
    let share = |target| ed.successors(block).filter(|&other| other == target).count();
    let Some((index, (_, target))) = ed.cases(switch).enumerate().max_by_key(|(_, case)| share(case.1)) else {
        return false;
    };
    ed.set_operand(switch, 1, target);
    ed.swap_remove_pair(switch, 2 + 2 * index);
    ed.set_attachment(switch, Symbol::PROF, None);
    true
}
