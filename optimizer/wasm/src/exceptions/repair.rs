//! Restores SSA form after edges have been added, by keeping values in the frame.

use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{Editor, Inst, Op, Use};

use super::after_try;

/// Stores each value that no longer dominates all its uses, and loads it at those that it does not.
pub(super) fn demote_undominated(ed: &mut Editor<'_>) {
    let tree = DomTree::new(&Cfg::new(ed));
    for inst in ed.insts().collect::<Vec<Inst>>() {
        // A call that catches has no result on the edges to its handlers.
        let (home, ty) = (ed.block_of(inst), ed.result_type(inst));
        let returned_to = after_try(ed.view(), home);
        let is_cut_off = |&site: &Use| {
            let block = ed.use_block(site);
            block != home && !tree.dominates(returned_to.unwrap_or(home), block)
        };
        let sites: Vec<Use> = ed.uses(inst).filter(is_cut_off).collect();
        if sites.is_empty() {
            continue;
        }
        let align = ed.cx.abi_align(ty);
        let slot = ed.before(ed.first_non_phi(ed.entry())).alloca(ty, align);
        let following = ed.next_inst(inst).filter(|_| ed.op(inst) != Op::Phi && returned_to.is_none());
        let next = following.unwrap_or_else(|| ed.first_non_phi(returned_to.unwrap_or(home)));
        ed.before(next).store(inst.into(), slot, align);
        for site in sites {
            let user = if ed.op(site.user) == Op::Phi { ed.terminator(ed.use_block(site)) } else { site.user };
            let value = ed.before(user).load(ty, slot, align);
            ed.set_operand(site.user, site.index, value);
        }
    }
}
