//! Copies the live part of a callee into its caller, in place of a call.

use cranelift_entity::SecondaryMap;
use llathe_ir::{
    Block, CallInfo, Editor, Function, Inst, Intrinsic, Op, Sort, Symbol, TailKind, Type, Value, ValueKind,
};
use smallvec::SmallVec;

use super::cost::Plan;
use super::metadata::Rewriter;
use super::scopes::Scopes;
use super::{is_direct_call, unwinding};
use crate::analysis::library::Library;

/// Inlines `call`. Returns the copied calls that gained a constant operand, and so deserve another look.
pub(super) fn inline(
    ed: &mut Editor<'_>,
    call: Inst,
    callee: Function<'_>,
    plan: Plan,
    marks_lifetimes: bool,
) -> Vec<Inst> {
    let mut copier = Copier::new(ed, call, callee, plan);
    copier.marks_lifetimes = marks_lifetimes;
    copier.pass_arguments(ed);
    copier.scopes.declare(ed, call);
    let is_straight = copier.plan.blocks.len() == 1 && callee.op(callee.terminator(callee.entry())) == Op::Ret;
    if is_straight && matches!(ed.op(call), Op::Call(_)) {
        copier.copy_straight_line(ed);
    } else {
        copier.copy_graph(ed);
    }
    for (inst, copy) in copier.values.iter().filter_map(|(inst, copy)| Some((inst, (*copy)?.as_inst()?))) {
        ed.inherit_age(copy, &callee, inst);
    }
    copier.improved
}

struct Copier<'a> {
    callee: Function<'a>,
    call: Inst,
    plan: Plan,
    metadata: Rewriter<'a>,
    args: SmallVec<[Value; 8]>,
    values: SecondaryMap<Inst, Option<Value>>,
    blocks: SecondaryMap<Block, Option<Block>>,
    /// The new fixed allocas that live for the whole of the inlined body.
    whole_life_allocas: Vec<Value>,
    marks_lifetimes: bool,
    scopes: Scopes,
    has_dynamic_alloca: bool,
    improved: Vec<Inst>,
}

impl<'a> Copier<'a> {
    fn new(ed: &Editor<'_>, call: Inst, callee: Function<'a>, plan: Plan) -> Self {
        let mut values = SecondaryMap::new();
        // A few blocks of a large callee do not pay for a table of all of it.
        values.resize(callee.inst_id_bound().min(256 * plan.blocks.len()));
        Self {
            callee,
            call,
            plan,
            metadata: Rewriter::new(callee, ed.loc(call)),
            args: ed.call(call).expect("it is a call").args.into(),
            values,
            blocks: SecondaryMap::new(),
            whole_life_allocas: Vec::new(),
            marks_lifetimes: true,
            scopes: Scopes::new(callee),
            has_dynamic_alloca: false,
            improved: Vec::new(),
        }
    }

    /// Copies each `byval` argument, and moves the callee's fixed allocas to the caller's frame.
    fn pass_arguments(&mut self, ed: &mut Editor<'_>) {
        let (cx, callee, call) = (ed.cx, self.callee, self.call);
        for index in 0..callee.param_count() {
            let Some((ty, stated)) = ed.call(call).and_then(|call| call.by_value(index)) else { continue };
            let align =
                stated.max(cx.align_attr(callee.param_attrs(index as u32)).unwrap_or_default()).max(cx.abi_align(ty));
            let slot = ed.create(Op::alloca(ty, align), ed.type_of(self.args[index]), &[cx.int(Type::I32, 1)]);
            self.add_to_frame(ed, slot, true);
            let len =
                cx.int(cx.index_type(ed.result_type(slot)), cx.alloc_size(ty).expect("legality checked it") as i64);
            let id = Library::default().permitted_form(ed.view(), Intrinsic::MemCpy, None);
            ed.before(call).bulk_memory(id, slot.into(), self.args[index], len, &[align]);
            self.args[index] = slot.into();
        }
        for alloca in callee.block_insts(callee.entry()).filter(|&inst| callee.is_static_alloca(inst)) {
            let copy = ed.create(callee.op(alloca), callee.result_type(alloca), callee.operands(alloca));
            ed.set_name(copy, callee.name(alloca));
            let has_markers =
                callee.users(alloca).any(|user| callee.intrinsic(user).is_some_and(Intrinsic::is_lifetime_marker));
            self.add_to_frame(
                ed,
                copy,
                !has_markers && !matches!(callee.op(alloca), Op::Alloca { swift_error: true, .. }),
            );
            self.values[alloca] = Some(copy.into());
        }
    }

    fn add_to_frame(&mut self, ed: &mut Editor<'_>, alloca: Inst, mark_lifetime: bool) {
        ed.prepend(ed.entry(), alloca);
        if mark_lifetime && self.marks_lifetimes {
            ed.before(self.call).call(Intrinsic::LifetimeStart, Type::VOID, &[alloca.into()]);
            self.whole_life_allocas.push(alloca.into());
        }
    }

    /// The caller's value for one of the callee's. Only a debug record can ask for one that was not copied.
    fn translate(&self, value: Value) -> Value {
        match value.kind() {
            ValueKind::Inst(inst) => {
                self.values[inst].unwrap_or_else(|| self.callee.cx.poison(self.callee.result_type(inst)))
            }
            ValueKind::Param(index) => self.args[index as usize],
            ValueKind::Block(block) => self.blocks[block].expect("a live edge leads to a live block").into(),
            ValueKind::Const => value,
        }
    }

    /// Makes an unplaced copy of `inst` with other operands.
    fn create(&mut self, ed: &mut Editor<'_>, inst: Inst, op: Op, operands: &[Value]) -> Inst {
        let (cx, callee) = (ed.cx, self.callee);
        let op = match op {
            // The marker promises that the call leaves the frame alone, and that frame is now the caller's.
            Op::Call(info) if cx.call_info(info).tail == Some(TailKind::Tail) => {
                let mut info: CallInfo = cx.call_info(info).clone();
                info.tail = None;
                Op::Call(cx.intern_call_info(info))
            }
            op => op,
        };
        let copy = ed.create_like(&callee, inst, op, operands);
        self.metadata.copy(ed, inst, copy);
        self.scopes.tag(ed, callee, inst, copy);
        copy
    }

    /// Makes an unplaced copy of an instruction that is no phi, unless it is folded or in the frame already.
    fn copy_inst(&mut self, ed: &mut Editor<'_>, inst: Inst) -> Option<Inst> {
        let callee = self.callee;
        if let Some(&constant) = self.plan.constants.get(&inst.into()) {
            self.values[inst] = Some(constant);
        }
        if self.values[inst].is_some() {
            return None;
        }
        let mut operands = SmallVec::<[Value; 8]>::from_slice(callee.operands(inst));
        operands.iter_mut().for_each(|operand| *operand = self.translate(*operand));
        let copy = self.create(ed, inst, callee.op(inst), &operands);
        self.values[inst] = Some(copy.into());
        self.has_dynamic_alloca |= matches!(callee.op(inst), Op::Alloca { .. });
        let gained_constant =
            || operands.iter().zip(callee.operands(inst)).any(|(new, old)| new.is_const() && !old.is_const());
        if is_direct_call(ed.view(), copy) && gained_constant() {
            self.improved.push(copy);
        }
        Some(copy)
    }

    fn copy_straight_line(&mut self, ed: &mut Editor<'_>) {
        let (callee, call) = (self.callee, self.call);
        let (start, exit) = (ed.prev_inst(call), callee.terminator(callee.entry()));
        for inst in callee.block_insts(callee.entry()) {
            for record in callee.debug_records(inst) {
                self.copy_record(record).into_iter().for_each(|record| ed.add_debug_record(call, record));
            }
            if let Some(copy) = (inst != exit).then(|| self.copy_inst(ed, inst)).flatten() {
                ed.insert_before(call, copy);
            }
        }
        let first = start.map_or(ed.first_inst(ed.block_of(call)), |start| ed.next_inst(start));
        self.leave_frame(ed, first.expect("the call is still there"), call);
        match callee.operands(exit).first().map(|&result| self.translate(result)) {
            // Only in unreachable code can a call be its own argument.
            Some(result) if result == call.into() => ed.replace(call, ed.cx.poison(ed.result_type(call))),
            Some(result) => ed.replace(call, result),
            None => ed.erase(call),
        }
    }

    fn copy_record(&mut self, mut record: llathe_ir::DebugRecord) -> Option<llathe_ir::DebugRecord> {
        record.map_values(|value| self.translate(value));
        self.metadata.record(record)
    }

    /// Frees the callee's stack before `exit`, as it was before `start`.
    fn leave_frame(&self, ed: &mut Editor<'_>, start: Inst, exit: Inst) {
        for &alloca in &self.whole_life_allocas {
            ed.before(exit).like(self.call).call(Intrinsic::LifetimeEnd, Type::VOID, &[alloca]);
        }
        if self.has_dynamic_alloca {
            let pointer = Type::pointer(ed.cx.data_layout().alloca_space);
            let saved = ed.before(start).like(self.call).call(Intrinsic::StackSave, pointer, &[]);
            ed.before(exit).like(self.call).call(Intrinsic::StackRestore, Type::VOID, &[saved]);
        }
    }

    fn copy_graph(&mut self, ed: &mut Editor<'_>) {
        let (callee, call) = (self.callee, self.call);
        let head = ed.block_of(call);
        let rest = match ed.op(call) {
            Op::Invoke(_) => ed.split_edge(call, ed.operands(call).len() - 2),
            _ => {
                let rest = ed.add_block_after(head);
                ed.move_tail(ed.next_inst(call).expect("the block is finished"), rest);
                rest
            }
        };
        let blocks = std::mem::take(&mut self.plan.blocks);
        let mut in_order: Vec<Block> = blocks.iter().map(|entry| entry.0).collect();
        in_order.sort_values();
        in_order.into_iter().fold(head, |prev, block| {
            let copy = ed.add_block_after(prev);
            ed.set_name(copy, callee.name(block));
            self.blocks[block] = Some(copy);
            copy
        });
        let mut results = Vec::new();
        for &(block, decided) in &blocks {
            self.copy_block(ed, block, decided, rest, &mut results);
        }
        self.fill_phis(ed, &blocks);
        let exit = ed.first_non_phi(rest);
        self.leave_frame(ed, call, exit);
        self.replace_result(ed, rest, &results);
        if let Op::Invoke(_) = ed.op(call) {
            let copies: Vec<Block> = blocks.iter().filter_map(|entry| self.blocks[entry.0]).collect();
            unwinding::redirect(ed, call, &copies);
        }
        let entry = self.translate(callee.entry().into());
        ed.rewrite(call, Op::Br, &[entry]);
        ed.set_result_type(call, Type::VOID);
        ed.set_flags(call, Default::default());
        ed.set_attachments(call, Default::default());
        ed.set_name(call, b"");
    }

    fn copy_block(
        &mut self,
        ed: &mut Editor<'_>,
        block: Block,
        decided: Option<Block>,
        rest: Block,
        results: &mut Vec<Value>,
    ) {
        let (callee, target) = (self.callee, self.blocks[block].expect("the block is live"));
        for inst in callee.block_insts(block) {
            for record in callee.debug_records(inst) {
                self.copy_record(record).into_iter().for_each(|record| ed.append_debug_record(target, record));
            }
            let copy = match (callee.op(inst), decided) {
                (Op::Phi, _) => {
                    let phi = self.create(ed, inst, Op::Phi, &[]);
                    self.values[inst] = Some(phi.into());
                    Some(phi)
                }
                (Op::Ret, _) => {
                    results.extend(
                        callee.operands(inst).iter().flat_map(|&result| [self.translate(result), target.into()]),
                    );
                    Some(self.create(ed, inst, Op::Br, &[rest.into()]))
                }
                (Op::CondBr | Op::Switch, Some(only)) => {
                    let branch = self.create(ed, inst, Op::Br, &[self.translate(only.into())]);
                    ed.set_attachment(branch, Symbol::PROF, None);
                    Some(branch)
                }
                _ => self.copy_inst(ed, inst),
            };
            copy.into_iter().for_each(|copy| ed.append(target, copy));
        }
    }

    /// Gives each copied phi an entry for each edge that was copied.
    fn fill_phis(&self, ed: &mut Editor<'_>, blocks: &[(Block, Option<Block>)]) {
        let mut decided = SecondaryMap::<Block, Option<Block>>::new();
        blocks.iter().filter(|entry| entry.1.is_some()).for_each(|&(block, only)| decided[block] = only);
        for (block, phi) in blocks.iter().flat_map(|entry| self.callee.phis(entry.0).map(|phi| (entry.0, phi))) {
            let copy = self.translate(phi.into()).as_inst().expect("a phi is never folded");
            for (value, pred) in self.callee.incoming(phi) {
                let Some(origin) = self.blocks[pred] else { continue };
                // Of several edges from a decided switch, one is left.
                if decided[pred].is_none_or(|only| only == block && ed.incoming_from(copy, origin).is_none()) {
                    ed.add_incoming(copy, self.translate(value), origin);
                }
            }
        }
    }

    /// `results` holds a value and a block for each `ret`.
    fn replace_result(&self, ed: &mut Editor<'_>, rest: Block, results: &[Value]) {
        let ty = ed.result_type(self.call);
        let result = match *results {
            _ if ty == Type::VOID => return,
            [only, _] if only != self.call.into() => only,
            [] | [_, _] => ed.cx.poison(ty),
            _ => {
                let phi = ed.add_phi(rest, ty);
                ed.push_operands(phi, results);
                ed.inherit_name(phi, self.call);
                phi.into()
            }
        };
        ed.replace_all_uses(self.call, result);
    }
}
