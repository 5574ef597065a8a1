//! Restores SSA form after a pass that declares that it breaks it.
//!
//! A value with a use that it does not dominate is stored to a new slot where it is defined and loaded at each such
//! use. Promoting the slot then places the phis. What cannot be mended so is left for the verifier to report.

use llathe_ir::graph::DomTree;
use llathe_ir::{Align, Editor, Inst, Op, Type, Use};

use crate::PassContext;
use crate::utils::promote::Promoter;

pub(super) fn repair(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let is_finished = |block| ed.last_inst(block).is_some_and(|last| ed.op(last).is_terminator());
    if ed.blocks().next().is_none() || !ed.blocks().all(is_finished) {
        return;
    }
    let (f, tree) = (ed.view(), context.analysis::<DomTree>(ed.view()));
    let is_stray = |inst: Inst, site: &Use| f.is_placed(site.user) && !tree.value_dominates_use(f, inst.into(), *site);
    let strays = |inst| (inst, f.uses(inst).filter(|site| is_stray(inst, site)).collect::<Vec<_>>());
    let values = f.insts().filter(|&inst| f.result_type(inst) != Type::TOKEN);
    let broken: Vec<_> = values.map(strays).filter(|(_, sites)| !sites.is_empty()).collect();
    let slots: Vec<_> = broken.iter().filter_map(|(inst, sites)| demote(ed, *inst, sites)).collect();
    if !slots.is_empty() {
        let mut promoter = Promoter::new(ed.view(), context);
        for (slot, ty) in slots {
            promoter.promote(ed, slot, ty);
        }
        promoter.finish(ed);
    }
}

fn demote(ed: &mut Editor<'_>, inst: Inst, sites: &[Use]) -> Option<(Inst, Type)> {
    let (ty, align) = (ed.result_type(inst), Align::default());
    let after = match ed.op(inst) {
        Op::Phi => ed.insertion_point(ed.block_of(inst))?,
        // The result exists only on the edge to the normal destination.
        op if op.is_terminator() => {
            let normal = ed.operands(inst).iter().position(|operand| operand.as_block().is_some())?;
            let middle = ed.split_edge(inst, normal);
            ed.terminator(middle)
        }
        _ => ed.next_inst(inst)?,
    };
    let first = ed.first_inst(ed.entry())?;
    let slot = ed.before(first).alloca(ty, align);
    ed.before(after).store(inst.into(), slot, align);
    for &site in sites {
        let place = if ed.op(site.user) == Op::Phi { ed.terminator(ed.use_block(site)) } else { site.user };
        let value = ed.before(place).load(ty, slot, align);
        ed.set_operand(site.user, site.index, value);
    }
    Some((slot.as_inst()?, ty))
}
