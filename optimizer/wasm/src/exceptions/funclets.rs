//! Turns `invoke` and the funclet pads into calls that catch, and branches.
//!
//! A pad holds its exception in one of two forms. A `catchswitch` takes the payload of the C++ tag, as a phi. A
//! `cleanuppad` takes a reference to any exception, in a slot; for the legacy encoding, `flow` later does without those.
//! Unwinding between pads of one form is a branch, and otherwise a throw.

use llathe_ir::graph::Cfg;
use llathe_ir::{Block, CallInfo, DeclaredIntrinsic, Editor, Inst, IntPredicate, Intrinsic, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::phi_inputs::PhiInputs;
use super::{add_handler, add_try, calls_intrinsic, save_fixed_stack, save_stack, word};
use crate::Error;
use crate::code::{Catch, Tag};
use crate::legalize::delete_unreachable;
use crate::target_op::TargetOp;

#[derive(Clone, Copy, Default)]
struct Pad {
    /// The phi that holds the payload, if the exception has that form.
    payload: Option<Inst>,
    /// The number of cleanups around the pad, each of which holds on to its own reference.
    slot: u32,
    /// The slot of the first cleanup that an exception of any tag reaches from here.
    first_cleanup: Option<u32>,
    /// In a `catchswitch` on the way to a cleanup, the phi that says that the exception has another tag.
    /// The legacy encoding asks [`TargetOp::IsForeign`] in its place.
    is_foreign: Option<Inst>,
}

struct Lowering<'e, 'a> {
    ed: &'e mut Editor<'a>,
    /// Each pad, by its block.
    pads: FxHashMap<Block, Pad>,
    inputs: PhiInputs,
    /// The stack pointer throughout the function, unless it moves.
    fixed_stack: Option<Value>,
    /// The handlers that do not depend on the call.
    shared: FxHashMap<(Block, Catch), Block>,
}

pub(super) fn lower(ed: &mut Editor<'_>, has_references: bool) -> Result<(), Error> {
    let is_funclet = |op| matches!(op, Op::CatchSwitch { .. } | Op::CatchPad | Op::CleanupPad);
    if !ed.blocks().any(|block| is_funclet(ed.op(ed.first_non_phi(block)))) {
        return Ok(());
    }
    delete_unreachable(ed);
    let blocks = Cfg::new(ed).reverse_postorder().to_vec();
    let pads: Vec<Inst> = blocks.iter().map(|&it| ed.first_non_phi(it)).filter(|&it| is_funclet(ed.op(it))).collect();
    let has_several_handlers = |&pad: &Inst| match ed.op(pad) {
        Op::CatchSwitch { to_caller } => ed.operands(pad).len() > 3 - usize::from(to_caller),
        _ => false,
    };
    if let Some(pad) = pads.iter().copied().find(has_several_handlers) {
        return Err(Error::new("a `catchswitch` can have only one handler in WebAssembly").at(ed.pos(pad)));
    }
    let insts: Vec<Inst> = ed.insts().collect();
    let fixed_stack = save_fixed_stack(ed, &insts);
    let (inputs, shared) = Default::default();
    let mut lowering = Lowering { ed, pads: FxHashMap::default(), inputs, fixed_stack, shared };
    lowering.describe_pads(&pads, has_references);
    for &pad in &pads {
        // A `catchpad` keeps its one edge.
        if lowering.ed.op(pad) != Op::CatchPad {
            let block = lowering.ed.block_of(pad);
            lowering.inputs.take(lowering.ed, block);
        }
    }
    insts.into_iter().for_each(|inst| lowering.lower_inst(inst));
    for &pad in &pads {
        lowering.remove_pad(pad);
    }
    delete_unreachable(ed);
    Ok(())
}

impl Lowering<'_, '_> {
    fn pad_of(&self, token: Value) -> Option<Pad> {
        self.pads.get(&self.ed.block_of(token.as_inst()?)).copied()
    }

    /// The pad that a terminator unwinds to.
    fn unwind_target(&self, inst: Inst) -> Option<Block> {
        let unwinds = matches!(self.ed.op(inst), Op::Invoke(_) | Op::CleanupRet | Op::CatchSwitch { to_caller: false });
        self.ed.operands(inst).last()?.as_block().filter(|target| unwinds && self.pads.contains_key(target))
    }

    /// `pads` is in reverse postorder, so each comes after its parent and before the one that it unwinds to.
    fn describe_pads(&mut self, pads: &[Inst], has_references: bool) {
        for &inst in pads {
            let (block, op, parent) = (self.ed.block_of(inst), self.ed.op(inst), self.ed.operand(inst, 0));
            let mut pad = self.pad_of(parent).unwrap_or_default();
            if op != Op::CatchPad {
                let slot = pad.slot + u32::from(matches!(self.ed.def(parent), Some((Op::CleanupPad, _))));
                let holds_reference = op == Op::CleanupPad;
                let payload = (!holds_reference).then(|| self.ed.add_phi(block, Type::PTR));
                pad = Pad { payload, slot, first_cleanup: holds_reference.then_some(slot), is_foreign: None };
            }
            self.pads.insert(block, pad);
            self.replace_exceptions(inst, pad);
        }
        for &inst in pads.iter().rev() {
            let Some(slot) = self.unwind_target(inst).and_then(|next| self.pads[&next].first_cleanup) else { continue };
            let block = self.ed.block_of(inst);
            let is_foreign = has_references.then(|| self.ed.add_phi(block, Type::I1));
            self.pads.insert(block, Pad { first_cleanup: Some(slot), is_foreign, ..self.pads[&block] });
        }
    }

    /// Replaces the calls of `llvm.wasm.get.exception`, which is the only function that makes a pointer of a pad.
    fn replace_exceptions(&mut self, inst: Inst, pad: Pad) {
        let (ed, Some(payload)) = (&mut *self.ed, pad.payload) else { return };
        for user in ed.users(inst).collect::<Vec<_>>() {
            let is_call = ed.is_placed(user) && matches!(ed.op(user), Op::Call(_)) && ed.result_type(user) == Type::PTR;
            if is_call && ed.call(user).is_some_and(|call| call.args == [inst.into()]) {
                ed.replace(user, payload);
            }
        }
    }

    fn lower_inst(&mut self, inst: Inst) {
        if !self.ed.is_placed(inst) {
            return;
        }
        let (op, target) = (self.ed.op(inst), self.unwind_target(inst));
        match op {
            Op::CatchRet => self.ed.rewrite(inst, Op::Br, &[self.ed.operand(inst, 1)]),
            Op::CleanupRet => self.resume(inst, self.pad_of(self.ed.operand(inst, 0)).unwrap_or_default(), target),
            Op::Call(_) | Op::Invoke(_) => match self.rethrown(inst) {
                Some(pad) => self.resume(inst, pad, target),
                None => self.lower_call(inst, target),
            },
            _ => {}
        }
    }

    /// The pad whose exception a call of `llvm.wasm.rethrow` throws again.
    fn rethrown(&self, inst: Inst) -> Option<Pad> {
        let &token = self.ed.call(inst)?.bundle_operands.iter().find(|&&it| self.ed.type_of(it) == Type::TOKEN)?;
        let is_void = self.ed.result_type(inst) == Type::VOID;
        self.pad_of(token).filter(|_| is_void && calls_intrinsic(self.ed.view(), inst, DeclaredIntrinsic::WasmRethrow))
    }

    /// Drops the bundles, and makes an `invoke` a call that catches.
    fn lower_call(&mut self, inst: Inst, target: Option<Block>) {
        let (origin, ed) = (self.ed.block_of(inst), &mut *self.ed);
        let is_invoke = ed.op(inst).is_terminator();
        let Some(call) = ed.call(inst).filter(|call| target.is_some() || !is_invoke && !call.info.bundles.is_empty())
        else {
            return;
        };
        let mut info: CallInfo = call.info.clone();
        info.bundles = Box::default();
        let (len, info) = (1 + call.args.len(), ed.cx.intern_call_info(info));
        let normal = is_invoke.then(|| ed.split_edge(inst, ed.operands(inst).len() - 2));
        let block = if is_invoke { ed.split_block(inst) } else { origin };
        ed.truncate_operands(inst, len);
        ed.set_op(inst, Op::Call(info));
        if let Some((normal, target)) = normal.zip(target) {
            self.catch_into(origin, block, normal, target);
        }
    }

    /// Replaces `inst` with what sends the exception of `pad` on to `target`, or to the caller.
    fn resume(&mut self, inst: Inst, pad: Pad, target: Option<Block>) {
        let origin = self.ed.block_of(inst);
        if let Op::Invoke(_) = self.ed.op(inst) {
            let normal = self.ed.block_operand(inst, self.ed.operands(inst).len() - 2);
            self.ed.remove_incoming_edge(normal, origin);
        }
        let has_same_form = |target: &Block| match (pad.payload, self.pads[target]) {
            (Some(_), next) => next.payload.is_some(),
            (None, next) => next.payload.is_none() && next.slot == pad.slot,
        };
        if let Some(target) = target.filter(has_same_form) {
            self.ed.rewrite(inst, Op::Br, &[target.into()]);
            return self.enter(target, origin, origin, pad.payload.map(Value::from));
        }
        let mut build = self.ed.before(inst);
        let throw = match pad.payload {
            Some(payload) => TargetOp::Throw(Tag::Cpp).emit(&mut build, Type::VOID, &[payload.into()]),
            None => TargetOp::Rethrow(pad.slot).emit(&mut build, Type::VOID, &[]),
        };
        if !self.ed.op(inst).is_terminator() {
            return self.ed.erase(inst);
        }
        self.ed.rewrite(inst, Op::Unreachable, &[]);
        if let Some((target, throw)) = target.zip(throw.as_inst()) {
            let (normal, block) = (self.ed.split_block(inst), self.ed.split_block(throw));
            self.ed.erase(self.ed.terminator(block));
            self.catch_into(origin, block, normal, target);
        }
    }

    /// Ends `block`, which was split from the end of `origin`, with a `try` whose handlers lead to the pad `target`.
    fn catch_into(&mut self, origin: Block, block: Block, normal: Block, target: Block) {
        add_try(self.ed, block, normal);
        let stack = self.fixed_stack.unwrap_or_else(|| save_stack(self.ed, self.ed.terminator(origin)));
        let may_share = self.fixed_stack.is_some() && !self.inputs.has_edge(origin);
        let pad = self.pads[&target];
        for catch in
            [pad.payload.map(|_| Catch::Tag(Tag::Cpp)), pad.first_cleanup.map(Catch::Any)].into_iter().flatten()
        {
            let known = self.shared.get(&(target, catch)).copied().filter(|_| may_share);
            let handler = known.unwrap_or_else(|| self.add_handler_block(catch, stack, origin, target));
            self.shared.insert((target, catch), handler);
            add_handler(self.ed, block, catch, handler);
        }
    }

    fn add_handler_block(&mut self, catch: Catch, stack: Value, origin: Block, target: Block) -> Block {
        let handler = self.ed.add_block();
        let mut build = self.ed.at_end(handler);
        let payload = matches!(catch, Catch::Tag(_)).then(|| TargetOp::Payload.emit(&mut build, Type::PTR, &[]));
        build.call(Intrinsic::StackRestore, Type::VOID, &[stack]);
        build.br(target);
        self.enter(target, origin, handler, payload);
        handler
    }

    /// Gives the phis of `target` their entries for an edge from `source`, which stands for the one from `origin`.
    fn enter(&mut self, target: Block, origin: Block, source: Block, payload: Option<Value>) {
        let (pad, nothing) = (self.pads[&target], self.ed.cx.poison(Type::PTR));
        let own = [(pad.payload, payload.unwrap_or(nothing)), (pad.is_foreign, payload.is_none().into())];
        self.inputs.restore(self.ed, origin, source);
        for (phi, value) in own.into_iter().filter_map(|(phi, value)| Some((phi?, value))) {
            self.ed.add_incoming(phi, value, source);
        }
    }

    fn remove_pad(&mut self, inst: Inst) {
        let (block, next) = (self.ed.block_of(inst), self.unwind_target(inst));
        let handler = self.ed.op(inst).is_terminator().then(|| self.ed.block_operand(inst, 1));
        self.ed.replace(inst, self.ed.cx.zero(Type::TOKEN));
        let pad = self.pads[&block];
        match (handler, next.filter(|_| pad.first_cleanup.is_some())) {
            (Some(handler), Some(next)) => {
                let (cx, mut build) = (self.ed.cx, self.ed.at_end(block));
                let is_foreign = pad.is_foreign.map(Value::from).unwrap_or_else(|| {
                    let answer = TargetOp::IsForeign.emit(&mut build, Type::I32, &[]);
                    build.icmp(IntPredicate::Ne, answer, word(cx, 0))
                });
                build.cond_br(is_foreign, next, handler);
                self.enter(next, block, block, None);
            }
            (Some(handler), None) => drop(self.ed.at_end(block).br(handler)),
            (None, _) => {}
        }
    }
}
