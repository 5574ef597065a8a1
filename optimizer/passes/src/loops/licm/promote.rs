//! Scalar promotion: keeps a location that a loop both reads and writes in an SSA value, and stores it when the loop
//! ends.
//!
//! The accesses are pointed at a new stack slot. All slots become SSA values together, once every loop is done.

use llathe_ir::{Editor, Function, Inst, Symbol, Type};
use smallvec::SmallVec;

use super::MustExecute;
use crate::analysis::alias::Aliases;
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::loops::memory::{LoopMemory, PlainAccess, plain_access};
use crate::utils::promote::Promoter;
use crate::utils::speculate::is_safe_to_load;
use crate::{PassContext, RemarkKind};

/// Each exit gets a store, so a loop with more is left alone.
const MAX_EXITS: usize = 4;

pub(super) fn run(
    ed: &mut Editor<'_>,
    context: &mut PassContext<'_>,
    target: SimplifiedLoop<'_>,
    memory: &LoopMemory,
    aliases: &mut Aliases,
    speculates: bool,
    slots: &mut Vec<(Inst, Type)>,
) {
    for &writer in &memory.writers {
        let f = ed.view();
        let Some(store) = plain_access(f, writer).filter(|store| target.is_invariant(f, store.pointer)) else {
            continue;
        };
        if store.ty.is_aggregate() || slots.iter().rev().take(256).any(|slot| store.pointer == slot.0.into()) {
            continue;
        }
        let in_loop = memory.accesses().filter(|&inst| target.contains(f.block_of(inst)));
        let is_same = |other: &PlainAccess| (other.pointer, other.ty) == (store.pointer, store.ty);
        let group: SmallVec<[PlainAccess; 4]> =
            in_loop.filter_map(|inst| plain_access(f, inst)).filter(is_same).collect();
        let Some(exits) = target.dedicated_exits(f).filter(|exits| (1..=MAX_EXITS).contains(&exits.len())) else {
            return;
        };
        if !can_promote(f, target, memory, aliases, speculates, &group) {
            continue;
        }
        context.remark(RemarkKind::Passed, "Promoted", f, writer, || "moved a store out of the loop".to_owned());
        context.count("promoted", 1);

        let PlainAccess { pointer, ty, .. } = store;
        let align = group.iter().map(|access| access.align).min().unwrap_or(store.align);
        let tag = f.attachment(writer, Symbol::TBAA);
        let tag = tag.filter(|_| group.iter().all(|access| f.attachment(access.inst, Symbol::TBAA) == tag));
        let (first, entry_point) = (f.first_non_phi(f.entry()), target.entry_point(f));
        let exit_points: SmallVec<[Inst; 4]> = exits.iter().filter_map(|&exit| f.insertion_point(exit)).collect();
        let slot = ed.before(first).alloca(ty, align);
        let mut transfer = |point, from, to| {
            let value = ed.before(point).like(writer).load(ty, from, align);
            let stored = ed.before(point).like(writer).store(value, to, align);
            let outer = if to == pointer { Some(stored) } else { value.as_inst() };
            outer.into_iter().for_each(|access| ed.set_attachment(access, Symbol::TBAA, tag));
        };
        transfer(entry_point, pointer, slot);
        exit_points.into_iter().for_each(|point| transfer(point, slot, pointer));
        group.iter().for_each(|access| ed.set_operand(access.inst, access.pointer_index(), slot));
        slots.extend(slot.as_inst().map(|slot| (slot, ty)));
    }
}

fn can_promote(
    f: Function<'_>,
    target: SimplifiedLoop<'_>,
    memory: &LoopMemory,
    aliases: &mut Aliases,
    speculates: bool,
    group: &[PlainAccess],
) -> bool {
    let PlainAccess { pointer, ty, align, .. } = group[0];
    let base = crate::analysis::address::Address::of(f, pointer).base;
    let is_private = matches!(f.def(base), Some((llathe_ir::Op::Alloca { .. }, _))) && aliases.is_private(f, base);
    // Another thread, a handler or a read-only page could tell a store that the program did not make.
    let precedes_exits = |access: &PlainAccess| {
        access.is_store && target.exiting_blocks().all(|block| target.tree.dominates(f.block_of(access.inst), block))
    };
    if !is_private && (memory.may_stop || !group.iter().any(precedes_exits)) {
        return false;
    }
    let is_certain = |access: &PlainAccess| MustExecute::default().reaches(f, target, f.block_of(access.inst));
    let own: SmallVec<[Inst; 4]> = group.iter().map(|access| access.inst).collect();
    let mut is_shared = |inst| memory.location(f, inst).is_none_or(|at| memory.is_shared(f, aliases, &at, &own));
    (speculates && is_safe_to_load(f, pointer, ty, align) || !memory.may_stop && group.iter().any(is_certain))
        && !own.iter().any(|&inst| is_shared(inst))
}

pub(super) fn finish(ed: &mut Editor<'_>, context: &mut PassContext<'_>, slots: Vec<(Inst, Type)>) {
    if !slots.is_empty() {
        let mut promoter = Promoter::new(ed.view(), context);
        slots.into_iter().for_each(|(slot, ty)| promoter.promote(ed, slot, ty));
        promoter.finish(ed);
    }
}
