//! Keeps the locals that an engine has no room for in memory.
//!
//! They get a frame of their own on the shadow stack, around the function's, so no earlier step knows of them. An
//! exception leaves it as it leaves any frame: whoever catches puts the stack pointer back.

use std::ops::Range;

use llathe_ir::Sort;

use crate::ValType;
use crate::code::{Op, opcode};
use crate::debug::Origin;

/// The most locals, parameters included, that engines accept in a function.
pub(crate) const MOST_LOCALS: usize = 50_000;
/// The types that memory holds, largest first, with the log2 of their size.
const STORABLE: [(ValType, u8); 5] =
    [(ValType::V128, 4), (ValType::I64, 3), (ValType::F64, 3), (ValType::I32, 2), (ValType::F32, 2)];

#[derive(Clone, Copy)]
struct Slot {
    load: Op,
    store: Op,
    /// The local that holds a value while its address goes under it on the stack.
    transit: u32,
}

/// Moves the `candidates` with the fewest uses to memory, if there are too many locals. They stay in `locals`, unused.
/// No code may count on a candidate starting as zero.
pub(super) fn spill(ops: &mut Vec<Op>, origins: &mut Vec<Origin>, locals: &mut Vec<ValType>, candidates: Range<usize>) {
    let mut uses = vec![0u32; locals.len()];
    ops.iter_mut().filter_map(Op::local_mut).for_each(|local| uses[*local as usize] += 1);
    let count = candidates.start + uses[candidates.start..].iter().filter(|&&uses| uses > 0).count();
    if count <= MOST_LOCALS {
        return;
    }
    let mut spilled: Vec<usize> =
        candidates.filter(|&local| uses[local] > 0 && !locals[local].is_reference()).collect();
    spilled.sort_on(|&local| uses[local]);
    // The base and the locals for transit need room too.
    spilled.truncate(count + 1 + STORABLE.len() - MOST_LOCALS);

    let (mut slots, mut size) = (vec![None; locals.len()], 0u32);
    for (ty, align_log2) in STORABLE {
        let (transit, (load, store)) = (locals.len() as u32, opcode::load_and_store(ty));
        locals.push(ty);
        for &local in spilled.iter().filter(|&&local| locals[local] == ty) {
            let access = |opcode| Op::Access { opcode, align_log2, lane: 0, offset: size, symbol: None };
            slots[local] = Some(Slot { load: access(load), store: access(store), transit });
            size += 1 << align_log2;
        }
    }
    let (base, size) = (locals.len() as u32, Op::I32(size.next_multiple_of(16) as i32));
    locals.push(ValType::I32);

    let close = [Op::Get(base), size, Op::Plain(opcode::ADD.0), Op::SET_STACK_POINTER];
    let open = vec![Op::GET_STACK_POINTER, size, Op::Plain(opcode::SUB.0), Op::Tee(base), Op::SET_STACK_POINTER];
    let mut old_origins = std::mem::take(origins).into_iter();
    for mut op in std::mem::replace(ops, open) {
        match (op.local_mut().and_then(|local| slots[*local as usize]), op) {
            (Some(slot), Op::Get(_) | Op::Take(_)) => ops.extend([Op::Get(base), slot.load]),
            (Some(Slot { store, transit, .. }), _) => {
                let keep = if let Op::Tee(_) = op { Op::Tee(transit) } else { Op::Set(transit) };
                ops.extend([keep, Op::Get(base), Op::Get(transit), store]);
            }
            (None, Op::Plain(opcode::RETURN) | Op::TailCall(..) | Op::TailCallIndirect(..)) => {
                ops.extend(close);
                ops.push(op);
            }
            (None, _) => ops.push(op),
        }
        old_origins.next().inspect(|&origin| origins.resize(ops.len(), origin));
    }
    ops.extend(close);
    old_origins.next().inspect(|&origin| origins.resize(ops.len() + 1, origin));
}
