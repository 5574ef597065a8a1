//! Gives the fixed allocas their offsets. Those that lifetime markers keep apart share their memory.
//!
//! An alloca may be alive wherever some path leads from a start of its life without passing an end. Two conflict if
//! one starts while the other may be alive. One that has no start is alive throughout.

use llathe_ir::graph::Cfg;
use llathe_ir::{Align, Function, Inst, Intrinsic, Op, Sort};
use rustc_hash::FxHashMap;

/// A set of the allocas that may share. The largest are chosen, which have the most to gain.
type Set = u128;
/// How many iterations of the dataflow analysis run before giving up on sharing.
const MOST_ITERATIONS: usize = 16;

pub(super) struct Slot {
    pub inst: Inst,
    pub size: u64,
    pub align: Align,
    pub offset: u64,
}

/// Sets the offsets and returns the size of the frame, unless that overflows.
pub(super) fn lay_out(f: Function, cfg: &Cfg, slots: &mut [Slot], canary: Option<Inst>) -> Option<u64> {
    // Small allocas get the small offsets, which are shorter. Buffers then overflow toward the canary.
    slots.sort_on(|slot| if Some(slot.inst) == canary { u64::MAX } else { slot.size });
    let has_start =
        |&index: &usize| f.users(slots[index].inst).any(|user| f.intrinsic(user) == Some(Intrinsic::LifetimeStart));
    let mut sharing: Vec<usize> = (0..slots.len()).rev().filter(has_start).take(Set::BITS as usize).collect();
    sharing.reverse();
    let conflicts =
        if sharing.len() > 1 { conflicts(f, cfg, sharing.iter().map(|&index| slots[index].inst)) } else { None };
    if conflicts.is_none() {
        sharing.clear();
    }
    let mut size = 0;
    // The start and end of each slot so far, in order, with its index among those that share.
    let mut taken: Vec<(u64, u64, Option<usize>)> = Vec::new();
    for (index, slot) in slots.iter_mut().enumerate() {
        let member = sharing.binary_search(&index).ok();
        slot.offset = slot.align.round_up(if member.is_some() { 0 } else { size })?;
        if let Some((member, conflicts)) = member.zip(conflicts.as_ref()) {
            for &(start, end, other) in &taken {
                let conflict =
                    other.is_none_or(|other| (conflicts[member] >> other | conflicts[other] >> member) & 1 != 0);
                if conflict && start < slot.offset.checked_add(slot.size)? && end > slot.offset {
                    slot.offset = slot.align.round_up(end)?;
                }
            }
        }
        let end = slot.offset.checked_add(slot.size)?;
        size = size.max(end);
        taken.insert(taken.partition_point(|other| other.0 <= slot.offset), (slot.offset, end, member));
    }
    Some(size)
}

/// For each alloca, those that may be alive when it starts.
fn conflicts(f: Function, cfg: &Cfg, allocas: impl Iterator<Item = Inst>) -> Option<Vec<Set>> {
    // A start that reaches its alloca through another pointer could belong to any of them.
    let is_indirect_start = |inst: Inst| {
        f.intrinsic(inst) == Some(Intrinsic::LifetimeStart)
            && f.operands(inst)
                .last()
                .and_then(|&pointer| f.def(pointer))
                .is_some_and(|(op, _)| !matches!(op, Op::Alloca { .. }))
    };
    if f.insts().any(is_indirect_start) {
        return None;
    }
    let members: FxHashMap<Inst, usize> = allocas.zip(0..).collect();
    let order = cfg.reverse_postorder();
    let marker = |inst: Inst| {
        let intrinsic = f.intrinsic(inst).filter(|intrinsic| intrinsic.is_lifetime_marker())?;
        Some((*members.get(&f.operands(inst).last()?.as_inst()?)?, intrinsic == Intrinsic::LifetimeStart))
    };
    let markers: Vec<Vec<(usize, bool)>> =
        order.iter().map(|&block| f.block_insts(block).filter_map(marker).collect()).collect();
    let mut conflicts = vec![0; members.len()];
    let mut at_exit: Vec<Set> = vec![0; order.len()];
    for _ in 0..MOST_ITERATIONS {
        let mut changed = false;
        for (position, &block) in order.iter().enumerate() {
            let sources = cfg.predecessors(block).iter().filter_map(|&source| cfg.position(source));
            let mut alive = sources.fold(0, |alive, source| alive | at_exit[source]);
            for &(member, starts) in &markers[position] {
                if starts {
                    conflicts[member] |= alive;
                    alive |= 1 << member;
                } else {
                    alive &= !(1 << member);
                }
            }
            changed |= std::mem::replace(&mut at_exit[position], alive) != alive;
        }
        if !changed {
            return Some(conflicts);
        }
    }
    None
}
