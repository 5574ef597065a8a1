//! Removes instructions, and what they state beside their operands.

use llathe_ir::{Access, CallInfo, Editor, Flags, Function, Inst, Intrinsic, Op, Type, Use, Value};

use super::edit::{Changes, Edit, one_if};
use super::operands::stand_in;

/// How many instructions, or uses of a stack slot, are searched for a store.
const SEARCH_BUDGET: usize = 64;

/// An instruction without effect or use, and all that only it needed.
pub(super) const DEAD: Edit = Edit {
    changes: Changes::Form,
    places: |f, inst| one_if(f.is_dead(inst) || written_slot(f, inst).is_some_and(|slot| is_never_read(f, slot))),
    apply: |ed, inst, _| {
        let inputs: Vec<Inst> = ed.operand_insts(inst).collect();
        ed.erase(inst);
        inputs.into_iter().for_each(|input| ed.erase_if_dead(input));
    },
};

/// A load of what a store has put there. This is most of what clang writes at -O0.
pub(super) const FORWARD_STORES: Edit = Edit {
    changes: Changes::Form,
    places: |f, inst| one_if(stored_value(f, inst).is_some()),
    apply: |ed, inst, _| {
        if let Some(value) = stored_value(ed.view(), inst) {
            ed.replace(inst, value);
        }
    },
};

/// Any instruction. Each of its uses gets a harmless value instead.
pub(super) const DELETE: Edit = Edit {
    changes: Changes::Meaning,
    places: |f, inst| one_if(!f.op(inst).is_terminator() && !f.op(inst).is_pad()),
    apply: |ed, inst, _| delete(ed, inst),
};

/// An instruction whose uses can have one of its operands instead.
pub(super) const BYPASS: Edit = Edit {
    changes: Changes::Meaning,
    places: |f, inst| (0..f.operands(inst).len()).filter(|&index| can_bypass(f, inst, index)).collect(),
    apply: |ed, inst, index| {
        if can_bypass(ed.view(), inst, index) {
            ed.replace(inst, ed.operand(inst, index));
        }
    },
};

/// The place that stands for `volatile`, an ordering, `tail` and operand bundles. Those below are the bits of flags.
const MANNER: usize = 16;

/// A flag, or the manner of an access or call.
pub(super) const FLAGS: Edit = Edit {
    changes: Changes::Meaning,
    places: |f, inst| {
        let flags = (0..MANNER).filter(|bit| f.flags(inst).bits() >> bit & 1 != 0);
        flags.chain((plain(f, inst) != f.op(inst)).then_some(MANNER)).collect()
    },
    apply: |ed, inst, place| {
        if place < MANNER {
            let flag = Flags::from_bits_retain(1 << place);
            // `inbounds` implies `nusw`.
            let implying = if flag == Flags::NUSW { Flags::INBOUNDS } else { flag };
            return ed.set_flags(inst, ed.flags(inst) - flag - implying);
        }
        let mut operands = ed.operands(inst).to_vec();
        if let Some(call) = ed.call(inst) {
            operands.drain(1 + call.args.len()..1 + call.args.len() + call.bundle_operands.len());
        }
        ed.rewrite(inst, plain(ed.view(), inst), &operands);
    },
};

fn plain(f: Function<'_>, inst: Inst) -> Op {
    match f.op(inst) {
        Op::Load(access) => Op::Load(Access::plain(access.align)),
        Op::Store(access) => Op::Store(Access::plain(access.align)),
        op => map_call_info(f, op, |info| (info.tail, info.bundles) = Default::default()),
    }
}

/// The operation with the details of its call edited, if it is a call.
pub(super) fn map_call_info(f: Function<'_>, op: Op, edit: impl FnOnce(&mut CallInfo)) -> Op {
    let Some(mut info) = op.call_info().map(|id| f.cx.call_info(id).clone()) else { return op };
    edit(&mut info);
    let id = f.cx.intern_call_info(info);
    match op {
        Op::Invoke(_) => Op::Invoke(id),
        Op::CallBr(_) => Op::CallBr(id),
        _ => Op::Call(id),
    }
}

fn delete(ed: &mut Editor<'_>, inst: Inst) {
    let others = ed.uses(inst).filter(|site| site.user != inst);
    let changes: Option<Vec<(Use, Value)>> = others.map(|site| Some((site, stand_in(ed.view(), site)?))).collect();
    let Some(changes) = changes else { return };
    changes.into_iter().for_each(|(site, value)| ed.set_operand(site.user, site.index, value));
    ed.erase(inst);
}

fn can_bypass(f: Function<'_>, inst: Inst, index: usize) -> bool {
    let (op, operand) = (f.op(inst), f.operand(inst, index));
    let is_data = operand != inst.into() && !(index == 0 && op.call_info().is_some()) && !op.is_pad();
    // An incoming value need not be defined on the other paths.
    let dominates = || op != Op::Phi || operand.as_inst().is_none() || f.incoming(inst).all(|it| it.0 == operand);
    let fits = f.type_of(operand) == f.result_type(inst) && f.result_type(inst) != Type::TOKEN;
    is_data && fits && !op.is_terminator() && !f.is_unused(inst) && !f.cx.is_undef_or_poison(operand) && dominates()
}

fn is_lifetime_marker(f: Function<'_>, inst: Inst) -> bool {
    matches!(f.intrinsic(inst), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))
}

/// The stack slot that a plain store writes, or that a lifetime marker is about.
fn written_slot(f: Function<'_>, inst: Inst) -> Option<Inst> {
    let is_store = matches!(f.op(inst), Op::Store(access) if access.is_plain());
    let address = f.operands(inst).last().filter(|_| is_store || is_lifetime_marker(f, inst))?;
    address.as_inst().filter(|&slot| matches!(f.op(slot), Op::Alloca { .. }))
}

/// Whether each use of a slot, within the budget, is one that `allows`.
fn has_only(f: Function<'_>, slot: Inst, allows: impl Fn(Use) -> bool) -> bool {
    f.uses(slot).zip(0..).all(|(site, count)| count < SEARCH_BUDGET && allows(site))
}

/// Whether a use of a slot is as the address of a store or lifetime marker.
pub(super) fn is_write(f: Function<'_>, site: Use) -> bool {
    (matches!(f.op(site.user), Op::Store(_)) || is_lifetime_marker(f, site.user))
        && site.index == f.operands(site.user).len() - 1
}

fn is_never_read(f: Function<'_>, slot: Inst) -> bool {
    has_only(f, slot, |site| is_write(f, site))
}

/// What a load is sure to find: from a store just before it, or from the only one to its slot, in the entry block.
fn stored_value(f: Function<'_>, load: Inst) -> Option<Value> {
    let address = matches!(f.op(load), Op::Load(access) if access.is_plain()).then(|| f.operand(load, 0))?;
    let is_store = |&inst: &Inst| matches!(f.op(inst), Op::Store(_)) && f.operand(inst, 1) == address;
    let is_read = |site: Use| matches!(f.op(site.user), Op::Load(_));
    let private = address.as_inst().filter(|&slot| {
        matches!(f.op(slot), Op::Alloca { .. }) && has_only(f, slot, |site| is_read(site) || is_write(f, site))
    });
    let earlier = std::iter::successors(f.prev_inst(load), |&inst| f.prev_inst(inst)).take(SEARCH_BUDGET);
    let near =
        earlier.take_while(|inst| private.is_some() || is_store(inst) || f.effects(*inst).can_drop()).find(is_store);
    let only = || {
        let mut stores = f.users(private?).filter(is_store);
        let store = stores.next().filter(|_| stores.next().is_none())?;
        (f.block_of(store) == f.entry() && f.block_of(load) != f.entry()).then_some(store)
    };
    let value = f.operand(near.or_else(only)?, 0);
    (f.type_of(value) == f.result_type(load) && value != load.into()).then_some(value)
}
