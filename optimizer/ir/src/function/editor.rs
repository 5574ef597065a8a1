//! Making, changing, moving and erasing instructions.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::body::{InstData, InstPlace, ParamData};
use super::uses::Link;
use super::{Body, Editor};
use crate::{Attachments, Block, Flags, Inst, Md, Op, SourcePos, Symbol, Type, Use, Value};

impl Body {
    #[inline(always)]
    fn add_inst(
        &mut self,
        op: Op,
        ty: Type,
        flags: Flags,
        pos: SourcePos,
        place: InstPlace,
        operands: &[Value],
    ) -> Inst {
        let (start, len) = (self.operands.len(), operands.len() as u32);
        let inst = self.insts.push(InstData {
            op,
            ty,
            flags,
            start: start as u32,
            len,
            capacity: len,
            first_use: None.into(),
            loc: None.into(),
            attachments: Attachments::NONE,
            pos,
            touched: self.next_stamp(),
        });
        self.places.push(place);
        for &value in operands {
            self.push_slot(inst, value, op == Op::Phi);
        }
        inst
    }
}

impl Editor<'_> {
    /// Makes room for this many more instructions and operands.
    pub fn reserve(&mut self, insts: usize, operands: usize) {
        let body = &mut *self.body;
        body.insts.reserve(insts);
        body.places.reserve(insts);
        body.operands.reserve(operands);
        body.links.reserve(operands);
    }

    /// Makes an instruction that is in no block yet. It must be placed or erased before the edit is over.
    #[inline]
    pub fn create(&mut self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        self.body.add_inst(op, ty, Flags::empty(), SourcePos::NONE, InstPlace::default(), operands)
    }

    /// Makes an instruction at the end of a block, in one step. The readers spend much of their time here.
    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        block: Block,
        op: Op,
        ty: Type,
        flags: Flags,
        pos: SourcePos,
        operands: &[Value],
    ) -> Inst {
        let body = &mut *self.body;
        let place = body.claim_end(block, body.insts.next_key());
        let inst = body.add_inst(op, ty, flags, pos, place, operands);
        body.edits += 1;
        body.graph_edits += u64::from(op.is_terminator());
        if body.has_debug_records() && op != Op::Phi {
            body.debug.hand_over(block.into(), inst.into());
        }
        inst
    }

    /// Makes an unplaced copy of `inst`, with its flags, metadata and name.
    pub fn duplicate(&mut self, inst: Inst) -> Inst {
        let operands: SmallVec<[Value; 8]> = self.operands(inst).into();
        let InstData { op, ty, flags, loc, attachments, pos, .. } = self.body.insts[inst];
        let copy = self.create(op, ty, &operands);
        let data = &mut self.body.insts[copy];
        (data.flags, data.loc, data.attachments, data.pos) = (flags, loc, attachments, pos);
        self.inherit_name(copy, inst);
        copy
    }

    /// Makes an unplaced instruction with the type, flags, name and source position of one in another body.
    #[inline]
    pub fn create_like(&mut self, source: &Body, original: Inst, op: Op, operands: &[Value]) -> Inst {
        let InstData { ty, flags, pos, .. } = source.insts[original];
        let inst = self.body.add_inst(op, ty, flags, pos, InstPlace::default(), operands);
        if source.names.has_any() {
            self.set_name(inst, source.name(original));
        }
        inst
    }

    /// Puts an unplaced instruction at the end of a block.
    #[inline]
    pub fn append(&mut self, block: Block, inst: Inst) {
        self.body.place(inst, block, None);
        if self.op(inst) != Op::Phi {
            self.body.debug.hand_over(block.into(), inst.into());
        }
    }

    /// Puts an unplaced instruction just before `next`; after its debug records, unless it is a phi.
    #[inline]
    pub fn insert_before(&mut self, next: Inst, inst: Inst) {
        let block = self.block_of(next);
        self.body.place(inst, block, Some(next));
        if self.op(inst) != Op::Phi {
            self.body.debug.hand_over(next.into(), inst.into());
        }
    }

    /// Puts an unplaced instruction first in a block.
    pub fn prepend(&mut self, block: Block, inst: Inst) {
        let first = self.first_inst(block);
        self.body.place(inst, block, first);
    }

    /// Takes an instruction out of its block, to be placed again. Its debug records stay where they were.
    #[inline]
    pub fn detach(&mut self, inst: Inst) {
        if self.has_debug_records() {
            let heir = self.next_inst(inst).map_or(self.block_of(inst).into(), Value::from);
            self.body.debug.hand_over(inst.into(), heir);
        }
        self.body.unplace(inst);
    }

    /// Moves a placed instruction to just before `next`.
    pub fn move_before(&mut self, next: Inst, inst: Inst) {
        self.detach(inst);
        self.insert_before(next, inst);
    }

    /// Deletes an instruction that nothing else uses. Phis in the targets of a terminator are not updated.
    #[inline]
    pub fn erase(&mut self, inst: Inst) {
        let body = &mut *self.body;
        let data = &mut body.insts[inst];
        let (start, len) = (data.start as usize, std::mem::take(&mut data.len) as usize);
        (start..start + len).for_each(|slot| body.unlink(slot));
        assert!(self.is_unused(inst), "{inst} is still used");
        if self.is_placed(inst) {
            self.detach(inst);
        } else if len > 0 {
            self.body.touch(inst);
        }
    }

    /// Erases `inst` if it is dead, and then whatever that leaves dead.
    pub fn erase_if_dead(&mut self, inst: Inst) {
        let mut work: SmallVec<[Inst; 16]> = smallvec::smallvec![inst];
        while let Some(inst) = work.pop() {
            if self.is_placed(inst) && self.is_dead(inst) {
                work.extend(self.operand_insts(inst));
                self.erase(inst);
            }
        }
    }

    /// Makes every use of `old`, which is no constant, use `new`.
    pub fn replace_all_uses(&mut self, old: impl Into<Value>, new: impl Into<Value>) {
        let (old, new) = (old.into(), new.into());
        assert!(old != new && !old.is_const(), "cannot replace {old:?} with {new:?}");
        let described =
            if self.has_debug_records() && self.merges_poison(old) { self.cx.poison(self.type_of(new)) } else { new };
        let body = &mut *self.body;
        while let Some(slot) = body.first_use(old) {
            body.unlink(slot.index());
            body.link(slot.index(), new);
            body.touch(body.links[slot.index()].user);
        }
        if let Some(inst) = old.as_inst() {
            body.debug.forward(inst, described);
        } else if old.as_param().is_some() {
            body.debug.map_values(|value| if value == old { new } else { value });
        }
    }

    /// Makes the uses of `old` that `filter` picks use `new`.
    pub fn replace_uses_where(&mut self, old: Value, new: Value, mut filter: impl FnMut(&Self, Use) -> bool) {
        let picked: SmallVec<[Use; 8]> = self.uses(old).filter(|&site| filter(self, site)).collect();
        for site in picked {
            self.set_operand(site.user, site.index, new);
        }
    }

    /// Replaces `inst` with `value` everywhere and erases it.
    #[inline]
    pub fn replace(&mut self, inst: Inst, value: impl Into<Value>) {
        self.replace_all_uses(inst, value);
        self.erase(inst);
    }

    /// Changes one operand.
    #[inline]
    pub fn set_operand(&mut self, inst: Inst, index: usize, value: impl Into<Value>) {
        let value = value.into();
        if self.operand(inst, index) != value {
            let body = &mut *self.body;
            let slot = body.insts[inst].start as usize + index;
            body.unlink(slot);
            body.link(slot, value);
            body.touch(inst);
        }
    }

    /// Adds operands at the end, in amortized constant time each.
    pub fn push_operands(&mut self, inst: Inst, values: &[Value]) {
        let body = &mut *self.body;
        let InstData { start, len, capacity, .. } = body.insts[inst];
        let (mut start, len) = (start as usize, len as usize);
        if len + values.len() > capacity as usize {
            let (old_start, capacity) = (start, (len + values.len()).max(2 * len));
            start = body.operands.len();
            body.operands.resize(start + capacity, Value::FALSE);
            body.links.resize(start + capacity, Link::unlinked(inst));
            // Moving an edge to another slot does not change the graph.
            let graph_edits = body.graph_edits;
            for index in 0..len {
                body.unlink(old_start + index);
                body.link(start + index, body.operands[old_start + index]);
            }
            body.graph_edits = graph_edits;
            (body.insts[inst].start, body.insts[inst].capacity) = (start as u32, capacity as u32);
        }
        for (slot, &value) in (start + len..).zip(values) {
            body.link(slot, value);
        }
        if !values.is_empty() {
            body.insts[inst].len += values.len() as u32;
            body.touch(inst);
        }
    }

    /// Drops the operands from position `len` on.
    #[inline]
    pub fn truncate_operands(&mut self, inst: Inst, len: usize) {
        let body = &mut *self.body;
        let InstData { start, len: old_len, .. } = body.insts[inst];
        if len < old_len as usize {
            (len..old_len as usize).for_each(|index| body.unlink(start as usize + index));
            body.insts[inst].len = len as u32;
            body.touch(inst);
        }
    }

    /// Gives `inst` another operation and operands. Its id, type, place, flags and metadata stay.
    pub fn rewrite(&mut self, inst: Inst, op: Op, operands: &[Value]) {
        self.truncate_operands(inst, 0);
        self.body.insts[inst].op = op;
        self.body.touch(inst);
        self.body.graph_edits += u64::from(op.is_terminator());
        self.push_operands(inst, operands);
    }

    /// Changes the operation to another with the same layout of operands.
    pub fn set_op(&mut self, inst: Inst, op: Op) {
        assert_eq!(op == Op::Phi, self.op(inst) == Op::Phi, "use `rewrite` to turn a phi into something else");
        self.update(inst, op, |data| &mut data.op);
    }

    /// Changes the type of the result. The caller makes the users agree.
    pub fn set_result_type(&mut self, inst: Inst, ty: Type) {
        let (cx, old) = (self.cx, self.result_type(inst));
        if ty == Type::VOID && old != Type::VOID {
            self.body.debug.lose(inst, || cx.poison(old));
        }
        self.update(inst, ty, |data| &mut data.ty);
    }

    /// Sets the flags.
    #[inline]
    pub fn set_flags(&mut self, inst: Inst, flags: Flags) {
        self.update(inst, flags, |data| &mut data.flags);
    }

    /// Sets the `!dbg` location.
    #[inline]
    pub fn set_loc(&mut self, inst: Inst, loc: Option<Md>) {
        // No pass looks again for this, as debug information must not change the code.
        let old = std::mem::replace(&mut self.body.insts[inst].loc, loc.into());
        self.body.edits += u64::from(old.expand() != loc);
    }

    /// Sets all metadata other than `!dbg`.
    #[inline]
    pub fn set_attachments(&mut self, inst: Inst, attachments: Attachments) {
        self.update(inst, attachments, |data| &mut data.attachments);
    }

    /// Sets or removes the metadata of one kind.
    pub fn set_attachment(&mut self, inst: Inst, kind: Symbol, node: Option<Md>) {
        if self.attachment(inst, kind) != node {
            self.set_attachments(inst, self.cx.with_attachment(self.attachments(inst), kind, node));
        }
    }

    /// Sets the place in the source text that errors point to.
    #[inline]
    pub fn set_pos(&mut self, inst: Inst, pos: SourcePos) {
        self.body.insts[inst].pos = pos;
    }

    #[inline]
    fn update<T: PartialEq>(&mut self, inst: Inst, value: T, field: impl FnOnce(&mut InstData) -> &mut T) {
        let field = field(&mut self.body.insts[inst]);
        if *field != value {
            *field = value;
            self.body.touch(inst);
        }
    }

    /// Weakens `kept` so that it can also stand for `other`: only flags and metadata that both have stay.
    pub fn intersect_promises(&mut self, kept: Inst, other: Inst) {
        self.set_flags(kept, self.flags(kept) & self.flags(other));
        let (ours, theirs) = (self.attachments(kept), self.attachments(other));
        if ours != theirs {
            let cx = self.cx;
            let shared = |kind, node| cx.attachment(theirs, kind).filter(|&found| found == node);
            self.set_attachments(kept, cx.map_attachments(ours, shared));
        }
    }

    /// Takes over an edited copy of the body, whose change counters go on from this one's.
    pub(crate) fn replace_body(&mut self, edited: Body) {
        debug_assert!(edited.edits > self.body.edits);
        *self.body = edited;
    }

    /// Adds a parameter at the end. The caller makes the function's type and calls agree.
    pub fn add_param(&mut self, ty: Type) -> Value {
        self.body.params.push(ParamData { ty, first_use: None.into() });
        self.body.edits += 1;
        Value::param(self.param_count() as u32 - 1)
    }

    /// Keeps only the parameters listed, in that order and renumbered. The others must be unused.
    pub fn select_params(&mut self, kept: &[Value]) {
        let mut renumbered: Vec<Value> = self.params().map(|param| self.cx.poison(self.type_of(param))).collect();
        let indices = || kept.iter().map(|param| param.as_param().expect("only parameters are listed") as usize);
        for (new, old) in (0..).zip(indices()) {
            renumbered[old] = Value::param(new);
        }
        let mut slots = Vec::new();
        for (param, &new) in self.params().zip(&renumbered) {
            assert!(!new.is_const() || self.is_unused(param), "{param:?} is still used");
            slots.extend(self.uses(param).map(|site| (self.body.insts[site.user].start as usize + site.index, new)));
        }
        let body = &mut *self.body;
        for (slot, new) in slots {
            body.operands[slot] = new;
        }
        body.params = indices().map(|old| body.params[old].clone()).collect();
        body.names.params = indices().map(|old| body.names.params.get(old).copied().unwrap_or_default()).collect();
        body.debug.map_values(|value| value.as_param().map_or(value, |old| renumbered[old as usize]));
        body.edits += 1;
    }
}
