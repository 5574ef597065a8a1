//! Keeps the structs and arrays that are too large for locals in the stack frame, one slot for each value.
//!
//! A front end only loads such a value to store it at once, but passes forward it, hoist it and put it in phis.

use llathe_ir::{Align, Context, Editor, Inst, Intrinsic, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::shape;

/// No aggregate of fewer bytes needs looking at.
const LEAST_SIZE: u64 = 1 << 12;

fn is_oversized(cx: &Context, ty: Type) -> bool {
    ty.is_aggregate()
        && cx.store_size(ty).is_some_and(|size| (LEAST_SIZE..=u32::MAX.into()).contains(&size))
        && shape::check(cx, ty).is_err()
}

/// Says whether anything changed. Nothing does if such a value crosses a call, which is then refused.
pub(super) fn move_to_memory(ed: &mut Editor<'_>, illegal: &[Inst]) -> bool {
    let is_large = |value: Value| is_oversized(ed.cx, ed.type_of(value));
    let touches = |&inst: &Inst| is_large(inst.into()) || ed.operands(inst).iter().any(|&operand| is_large(operand));
    let insts: Vec<Inst> = illegal.iter().copied().filter(touches).collect();
    let can_move = |&inst: &Inst| match ed.op(inst) {
        Op::Load(access) | Op::Store(access) => access.is_plain(),
        op => matches!(op, Op::Phi | Op::Select | Op::Freeze | Op::ExtractValue | Op::InsertValue),
    };
    if insts.is_empty() || !insts.iter().all(can_move) || ed.params().any(is_large) {
        return false;
    }
    let values: Vec<Inst> = insts.iter().copied().filter(|&inst| is_large(inst.into())).collect();
    let mut mover = Mover { ed, slots: FxHashMap::default() };
    for &inst in &values {
        let slot = mover.slot_before(inst).unwrap_or_else(|| mover.add_slot(mover.ed.result_type(inst)));
        mover.slots.insert(inst.into(), slot);
    }
    insts.iter().for_each(|&inst| mover.rewrite(inst));
    insts.iter().for_each(|&inst| ed.truncate_operands(inst, 0));
    insts.iter().for_each(|&inst| ed.erase(inst));
    true
}

struct Mover<'e, 'a> {
    ed: &'e mut Editor<'a>,
    slots: FxHashMap<Value, Value>,
}

impl Mover<'_, '_> {
    fn add_slot(&mut self, ty: Type) -> Value {
        let (first, align) = (self.ed.first_non_phi(self.ed.entry()), self.ed.cx.abi_align(ty));
        self.ed.before(first).alloca(ty, align)
    }

    /// The slot that an `insertvalue` may take over, as nothing else reads what is in it.
    fn slot_before(&self, inst: Inst) -> Option<Value> {
        let (Op::InsertValue, &[old, ..]) = self.ed.def(inst.into())? else { return None };
        let is_last_use =
            self.ed.has_one_use(old.as_inst()?) && self.ed.block_of(old.as_inst()?) == self.ed.block_of(inst);
        self.slots.get(&old).copied().filter(|_| is_last_use)
    }

    fn rewrite(&mut self, inst: Inst) {
        let (ty, operands) = (self.ed.result_type(inst), self.ed.operands(inst).to_vec());
        match (self.ed.op(inst), &operands[..], self.slots.get(&inst.into()).copied()) {
            (Op::Store(_), &[value, to], _) | (Op::Freeze, &[value], Some(to)) => self.write(inst, value, to),
            (Op::Load(_), &[from], Some(slot)) => self.copy(inst, ty, slot, from),
            (Op::Select, &[condition, yes, no], Some(slot)) => {
                let [yes, no] = [yes, no].map(|value| self.address(inst, value));
                let from = self.ed.before(inst).select(condition, yes, no);
                self.copy(inst, ty, slot, from);
            }
            (Op::InsertValue, &[old, member, ref path @ ..], Some(slot)) => {
                self.write(inst, old, slot);
                let to = self.member(inst, ty, slot, path);
                self.write(inst, member, to);
            }
            (Op::ExtractValue, &[whole, ref path @ ..], slot) => {
                let start = self.address(inst, whole);
                let from = self.member(inst, self.ed.type_of(whole), start, path);
                let Some(slot) = slot else {
                    let member = self.ed.before(inst).load(ty, from, Align::ONE);
                    return self.ed.replace_all_uses(inst, member);
                };
                self.copy(inst, ty, slot, from);
            }
            // The old value may still be read after an edge has its new one, so that waits in a second slot.
            (Op::Phi, _, Some(slot)) => {
                let inbox = self.add_slot(ty);
                for (value, origin) in self.ed.incoming(inst).collect::<Vec<_>>() {
                    self.write(self.ed.terminator(origin), value, inbox);
                }
                self.copy(self.ed.first_non_phi(self.ed.block_of(inst)), ty, slot, inbox);
            }
            _ => unreachable!("only these are moved"),
        }
    }

    /// Where an oversized value is. A constant is written out for this use.
    fn address(&mut self, before: Inst, value: Value) -> Value {
        self.slots.get(&value).copied().unwrap_or_else(|| {
            let slot = self.add_slot(self.ed.type_of(value));
            self.write(before, value, slot);
            slot
        })
    }

    fn member(&mut self, before: Inst, ty: Type, start: Value, path: &[Value]) -> Value {
        let cx = self.ed.cx;
        let step = |(ty, offset), &index: &Value| {
            cx.element_offset(ty, cx.as_u64(index)?).map(|(member, further)| (member, offset + further))
        };
        let (_, offset) = path.iter().try_fold((ty, 0), step).expect("the path is valid");
        self.ed.before(before).field_address(start, offset)
    }

    fn copy(&mut self, before: Inst, ty: Type, to: Value, from: Value) {
        self.bulk(before, Intrinsic::MemCpy, ty, to, from);
    }

    fn bulk(&mut self, before: Inst, id: Intrinsic, ty: Type, to: Value, from: Value) {
        let size = self.ed.cx.int(Type::I32, self.ed.cx.store_size(ty).unwrap_or(0) as i64);
        self.ed.before(before).bulk_memory(id, to, from, size, &[]);
    }

    /// Stores a value of any size.
    fn write(&mut self, before: Inst, value: Value, to: Value) {
        let (cx, ty) = (self.ed.cx, self.ed.type_of(value));
        match self.slots.get(&value) {
            Some(&from) if from == to => {}
            Some(&from) => self.copy(before, ty, to, from),
            None if !is_oversized(cx, ty) => drop(self.ed.before(before).store(value, to, Align::ONE)),
            None if cx.is_undef_or_poison(value) => {}
            None if cx.is_zero(value) => self.bulk(before, Intrinsic::MemSet, ty, to, cx.int(Type::I8, 0)),
            None => {
                for index in 0..cx.element_count(ty).unwrap_or(0) {
                    let (Some(element), Some((_, offset))) = (cx.element(value, index), cx.element_offset(ty, index))
                    else {
                        continue;
                    };
                    let address = self.ed.before(before).field_address(to, offset);
                    self.write(before, element, address);
                }
            }
        }
    }
}
