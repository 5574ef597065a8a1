//! The loads and stores of the vector loop, and the pointers that they go through.

use llathe_ir::{Align, Flags, Intrinsic, Op, Symbol, Type, Value};

use super::Emitter;
use crate::analysis::dependence::MemRef;
use crate::analysis::scev::{AddRec, Expr};
use crate::vectorize::loops::interleaved::{Group, shuffled, unzip, zip};
use crate::vectorize::loops::memory::{Guard, MAX_SPREAD};
use crate::vectorize::{gather, splat};

impl Emitter<'_, '_, '_> {
    pub(super) fn start_pointers(&mut self) {
        let mut groups: Vec<AddRec> = Vec::new();
        for (_, mem_ref) in self.plan.accesses() {
            let Some(address) = &mem_ref.address else { continue };
            let lowest = AddRec { start: address.start.offset(self.lowest_lane(mem_ref)), ..address.clone() };
            match groups.iter_mut().find_map(|group| Some((nearby(group, &lowest)?, group))) {
                Some((..0, group)) => *group = lowest,
                Some(_) => {}
                None => groups.push(lowest),
            }
        }
        for group in groups {
            let flags = self.upward_flags(&group.step);
            let pointer = self.in_iteration(&group, (self.block, self.index.into()), flags);
            self.pointers.push((group, pointer));
        }
    }

    /// If every address of a vector iteration is accessed, none wraps on the way up from a lower one.
    fn upward_flags(&self, offset: &Expr) -> Flags {
        let is_accessed = !self.plan.memory.guards.contains(&Guard::Masked) && self.plan.exits.tests.is_empty();
        if is_accessed && offset.as_constant() > Some(0) { Flags::NUW } else { Flags::empty() }
    }

    /// How far the lowest address of a vector iteration is from that of its first lane.
    fn lowest_lane(&self, mem_ref: &MemRef) -> i64 {
        mem_ref.stride().unwrap_or(0).min(0).wrapping_mul(i64::from(self.lanes) - 1)
    }

    /// The address of one lane of an access.
    fn address(&mut self, mem_ref: &MemRef, lane: u32) -> Value {
        let Some(address) = &mem_ref.address else { return self.lane_of(mem_ref.access.pointer, lane) };
        let lowest = AddRec { start: address.start.offset(self.lowest_lane(mem_ref)), ..address.clone() };
        let near = self.pointers.iter().filter_map(|(group, pointer)| Some((group.distance_to(&lowest)?, *pointer)));
        let (gap, pointer) = near.min_by_key(|&(gap, _)| gap as u64).expect("each access has a group");
        let offset = address.step.scaled(lane.into()).offset(gap.wrapping_sub(self.lowest_lane(mem_ref)));
        let (flags, bytes) = (self.upward_flags(&offset), self.scev.expand(self.ed, &offset));
        if offset.is_zero() { pointer } else { self.body(mem_ref.access.inst).gep(flags, Type::I8, pointer, &[bytes]) }
    }

    /// One lane of a value, as a scalar.
    fn lane_of(&mut self, value: Value, lane: u32) -> Value {
        let Some(inst) = value.as_inst().filter(|_| !self.target.is_invariant(self.ed.view(), value)) else {
            return value;
        };
        if !matches!(self.ed.op(inst), Op::Gep(_)) {
            let vector = self.vector(value);
            return self.body(inst).extract_element(vector, lane);
        }
        let operands: Vec<Value> =
            self.ed.operands(inst).to_vec().into_iter().map(|operand| self.lane_of(operand, lane)).collect();
        let (op, ty, flags) = (self.ed.op(inst), self.ed.result_type(inst), self.ed.flags(inst));
        self.body(inst).emit(op, ty, flags, &operands).into()
    }

    pub(super) fn access(&mut self, index: usize) {
        let (memory, lanes) = (&self.plan.memory, self.lanes);
        let mem_ref @ &MemRef { access, .. } = &memory.mem_refs[index];
        if let Some(group) = memory.group_of(index) {
            return if group.place(access.is_store) == Some(index) {
                self.access_fields(group)
            };
        }
        let (guard, stride, ty) = (memory.guards[index], mem_ref.stride(), self.ed.cx.vector_type(access.ty, lanes));
        let mut stored = access.is_store.then(|| self.vector(self.ed.operand(access.inst, 0)));
        let (tag, align) = match guard {
            Guard::Speculated => (None, Align::ONE),
            _ => (self.ed.attachment(access.inst, Symbol::TBAA), access.align),
        };
        let transfer = |emitter: &mut Self, lane: u32, ty: Type, value: Option<Value>| {
            let pointer = emitter.address(mem_ref, lane);
            let mut build = emitter.body(access.inst);
            let done = value
                .map(|value| build.store(value, pointer, align).into())
                .unwrap_or_else(|| build.load(ty, pointer, align));
            done.as_inst().into_iter().for_each(|inst| emitter.ed.set_attachment(inst, Symbol::TBAA, tag));
            done
        };
        let is_guarded = matches!(guard, Guard::Blended | Guard::Masked);
        let mut mask = is_guarded.then(|| self.block_mask(self.ed.block_of(access.inst))).flatten();
        if let Some(mask) = mask.take_if(|_| guard == Guard::Blended) {
            let old = transfer(self, 0, ty, None);
            stored = stored.map(|new| self.body(access.inst).select(mask, new, old));
        }
        let loaded = if let Some(mask) = mask {
            let (pointer, nothing) = (self.address(mem_ref, 0), self.ed.cx.poison(ty));
            match stored {
                Some(vector) => {
                    self.body(access.inst).call(Intrinsic::MaskedStore, Type::VOID, &[vector, pointer, mask])
                }
                None => self.body(access.inst).call(Intrinsic::MaskedLoad, ty, &[pointer, mask, nothing]),
            }
        } else if stride.is_some_and(|stride| stride.unsigned_abs() == access.size) {
            let is_reversed = stride < Some(0);
            let order = |emitter: &mut Self, vector| {
                if is_reversed {
                    shuffled(&mut emitter.body(access.inst), [vector; 2], (0..lanes).rev())
                } else {
                    vector
                }
            };
            let stored = stored.map(|vector| order(self, vector));
            let done = transfer(self, if is_reversed { lanes - 1 } else { 0 }, ty, stored);
            if stored.is_none() { order(self, done) } else { return }
        } else if stride == Some(0) && stored.is_none() {
            let scalar = transfer(self, 0, access.ty, None);
            splat(&mut self.body(access.inst), scalar, lanes)
        } else {
            let one = |lane| {
                let value = stored.map(|vector| self.body(access.inst).extract_element(vector, lane));
                transfer(self, lane, access.ty, value)
            };
            let scalars: Vec<Value> = (0..lanes).map(one).collect();
            if stored.is_none() { gather(&mut self.body(access.inst), &scalars) } else { return }
        };
        self.vectors.insert(access.inst.into(), loaded);
    }

    fn access_fields(&mut self, Group { fields }: &Group) {
        let (mem_refs, lanes) = (&self.plan.memory.mem_refs, self.lanes);
        let first @ &MemRef { access, .. } = &mem_refs[fields[0].expect("a group has its first field")];
        let (pointer, align) = (self.address(first, 0), access.align.at_offset(access.size));
        let members = || fields.iter().map(|field| field.map(|index| mem_refs[index].access.inst));
        if access.is_store {
            let values: Vec<Value> = members().flatten().map(|store| self.vector(self.ed.operand(store, 0))).collect();
            let build = &mut self.body(access.inst);
            for (vector, start) in zip(build, &values, lanes).into_iter().zip((0..).step_by(lanes as usize)) {
                let address = build.field_address(pointer, start * access.size);
                build.store(vector, address, align);
            }
            return;
        }
        // The array may end with the last field that is loaded, so the last vector does too.
        let (count, beyond) = (fields.len() as u32, fields.iter().rev().take_while(|it| it.is_none()).count() as u32);
        let (ty, build) = (self.ed.cx.vector_type(access.ty, lanes), &mut self.body(access.inst));
        let load = |index: u32| {
            let back = (((index + 1) * lanes + beyond).saturating_sub(count * lanes)).min(index * lanes);
            let address = build.field_address(pointer, u64::from(index * lanes - back) * access.size);
            let vector = build.load(ty, address, align);
            if back == 0 { vector } else { shuffled(build, [vector; 2], (back..back + lanes).map(|it| it % lanes)) }
        };
        let vectors: Vec<Value> = (0..count).map(load).collect();
        let unzipped = unzip(build, &vectors, lanes);
        self.vectors.extend(members().zip(unzipped).filter_map(|(load, vector)| Some((load?.into(), vector))));
    }
}

fn nearby(group: &AddRec, address: &AddRec) -> Option<i64> {
    group.distance_to(address).filter(|gap| gap.unsigned_abs() < MAX_SPREAD)
}
