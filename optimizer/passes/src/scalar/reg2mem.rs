//! Puts every phi, and every value that is used outside its block, in a stack slot. `mem2reg` undoes it.
//!
//! What memory cannot hold stays: tokens, and values that pass a block with only a `catchswitch`.

use llathe_ir::{Editor, Function, Inst, Op, Sort, Use, Value};

use crate::PassContext;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    // The result of an `invoke` exists only on its normal edge, so it needs a block there to be stored in.
    let invokes = ed.insts().filter(|&inst| matches!(ed.op(inst), Op::Invoke(_)) && !ed.is_unused(inst));
    for invoke in invokes.collect::<Vec<_>>() {
        let index = ed.operands(invoke).len() - 2;
        let normal = ed.block_operand(invoke, index);
        if ed.has_phis(normal) || !ed.has_one_use(normal) {
            ed.split_edge(invoke, index);
        }
    }
    let phis: Vec<Inst> =
        ed.insts().filter(|&inst| ed.op(inst) == Op::Phi && can_demote_phi(ed.view(), inst)).collect();
    context.count("phis", phis.len());
    phis.into_iter().for_each(|phi| demote_phi(ed, phi));
    for inst in ed.insts().collect::<Vec<_>>() {
        context.count("values", demote_value(ed, inst).into());
    }
}

fn fits_in_memory(f: Function<'_>, inst: Inst) -> bool {
    let ty = f.result_type(inst);
    f.cx.store_size(ty).is_some() && ty != llathe_ir::Type::X86_AMX
}

fn can_demote_phi(f: Function<'_>, phi: Inst) -> bool {
    let can_store =
        |(value, pred): (Value, _)| !f.op(f.terminator(pred)).is_pad() && value != f.terminator(pred).into();
    fits_in_memory(f, phi) && f.insertion_point(f.block_of(phi)).is_some() && f.incoming(phi).all(can_store)
}

fn add_slot(ed: &mut Editor<'_>, inst: Inst) -> (Value, llathe_ir::Align) {
    let ty = ed.result_type(inst);
    let align = ed.cx.preferred_align(ty);
    let slot = ed.create(
        Op::alloca(ty, align),
        llathe_ir::Type::pointer(ed.cx.data_layout().alloca_space),
        &[ed.cx.int(llathe_ir::Type::I32, 1)],
    );
    ed.prepend(ed.entry(), slot);
    if !ed.name(inst).is_empty() {
        ed.set_name(slot, &[ed.name(inst), b".reg2mem"].concat());
    }
    (slot.into(), align)
}

fn demote_phi(ed: &mut Editor<'_>, phi: Inst) {
    let ((slot, align), ty) = (add_slot(ed, phi), ed.result_type(phi));
    let mut entries: Vec<_> = ed.incoming(phi).collect();
    entries.sort_on(|entry| entry.1);
    entries.dedup();
    for (value, pred) in entries {
        ed.before(ed.terminator(pred)).store(value, slot, align);
    }
    let start = ed.insertion_point(ed.block_of(phi)).expect("the block was checked");
    let value = ed.before(start).load(ty, slot, align);
    ed.inherit_name(value, phi);
    ed.replace(phi, value);
}

fn demote_value(ed: &mut Editor<'_>, inst: Inst) -> bool {
    let (f, home) = (ed.view(), ed.block_of(inst));
    let after = match f.op(inst) {
        Op::Alloca { swift_error, in_alloca, .. } if home == f.entry() || swift_error || in_alloca => None,
        Op::Invoke(_) => f.insertion_point(f.block_operand(inst, f.operands(inst).len() - 2)),
        Op::Phi => f.insertion_point(home),
        _ => f.next_inst(inst),
    };
    let can_reload = |site: &Use| {
        let op = f.op(site.user);
        f.block_of(site.user) != home
            && op != Op::Phi
            && !op.is_pad()
            && !f.intrinsic(site.user).is_some_and(|id| id.is_lifetime_marker())
    };
    let sites: Vec<Use> = f.uses(inst).filter(can_reload).collect();
    let Some(after) = after.filter(|_| !sites.is_empty() && fits_in_memory(f, inst)) else { return false };
    let ((slot, align), ty) = (add_slot(ed, inst), ed.result_type(inst));
    ed.before(after).store(inst.into(), slot, align);
    for site in sites {
        let value = ed.before(site.user).load(ty, slot, align);
        ed.set_operand(site.user, site.index, value);
    }
    true
}
