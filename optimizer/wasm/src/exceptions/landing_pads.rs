//! Turns each `invoke` that unwinds to a `landingpad` into a call that catches.
//!
//! The pad's value is a pointer and a selector. A pad with clauses takes the payload of the C++ tag for the pointer.
//! Any other exception is foreign, which the Itanium C++ ABI lets only a catch-all or a filter stop. Those get a
//! stand-in for it. A cleanup gets null, and holds the exception itself in slot 0 for its `resume`.

use llathe_ir::{
    Align, AttrKind, Block, Body, Context, Editor, Function, Global, GlobalData, GlobalKind, Inst, IntPredicate,
    Intrinsic, Linkage, Module, Op, Symbol, Type, Value, VariableInfo,
};

use super::phi_inputs::PhiInputs;
use super::{add_handler, add_try, save_fixed_stack, save_stack, word};
use crate::code::{Catch, Tag};
use crate::legalize::delete_unreachable;
use crate::runtime::Libcall;
use crate::target_op::TargetOp;

/// The size of an `_Unwind_Exception`, with room to spare.
const STAND_IN_SIZE: u64 = 64;

/// What only handlers call, and a C++ library without exceptions lacks.
fn handler_runtime() -> impl Iterator<Item = &'static str> {
    let of_the_program =
        ["__cxa_begin_catch", "__cxa_call_unexpected", "__cxa_end_catch", "__cxa_get_exception_ptr", "__cxa_rethrow"];
    [Libcall::CallPersonality, Libcall::LandingPadContext].map(Libcall::name).into_iter().chain(of_the_program)
}

/// Whether a clause stops every exception: `catch ptr null`, or a filter that lists nothing.
pub(super) fn stops_all(cx: &Context, clause: Value) -> bool {
    clause == Value::NULL || cx.element_count(cx.const_type(clause)) == Some(0)
}

pub(super) fn is_landing_pad(f: Function<'_>, inst: Inst) -> bool {
    matches!(f.op(inst), Op::LandingPad { .. })
}

pub(super) fn find(f: Function<'_>) -> Vec<Inst> {
    f.blocks().map(|block| f.first_non_phi(block)).filter(|&inst| is_landing_pad(f, inst)).collect()
}

/// Whether the module throws with the C++ tag, or imports a function that is meant to.
pub(super) fn may_throw(cx: &Context) -> bool {
    let is_declared = |name| cx.find_global(name).is_some_and(|id| cx.global(id).is_declaration());
    ["llvm.wasm.throw", "__cxa_throw", "_Unwind_RaiseException"].into_iter().any(is_declared)
}

/// Lets a program link with a C++ library that has no exceptions. From one that has, `__cxa_throw` brings in the rest.
pub(super) fn weaken_runtime(cx: &mut Context) {
    handler_runtime().for_each(|name| weaken(cx, name));
}

fn weaken(cx: &mut Context, name: &str) {
    if let Some(id) = cx.find_global(name).filter(|&id| cx.global(id).is_declaration()) {
        cx.global_mut(id).linkage = Linkage::ExternWeak;
    }
}

/// Stands in for the C++ library in a finished module that can only meet foreign exceptions, and so has none to keep
/// track of. What stays undefined traps, which is all that those functions could do.
pub(super) fn supply_runtime(module: &mut Module) {
    for (name, result, params) in [
        ("__cxa_begin_catch", Type::PTR, &[Type::PTR][..]),
        ("__cxa_end_catch", Type::VOID, &[]),
        ("__cxa_rethrow", Type::VOID, &[]),
    ] {
        let (cx, ty) = (&module.cx, module.cx.function_type(result, params, false));
        let fits = |&id: &Global| cx.global(id).is_declaration() && cx.global(id).value_type == ty;
        let Some(id) = cx.find_global(name).filter(fits) else { continue };
        let stand_in = (name == "__cxa_rethrow").then(|| add_stand_in(&mut module.cx));
        module.cx.global_mut(id).linkage = Linkage::Internal;
        module.set_body(id, Box::new(Body::new(params)));
        let mut ed = module.edit(id).expect("it has a body");
        let (block, argument) = (ed.add_block(), ed.params().next());
        if let Some(payload) = stand_in {
            TargetOp::Throw(Tag::Cpp).emit(&mut ed.at_end(block), Type::VOID, &[payload.into()]);
        }
        ed.at_end(block).ret(argument);
    }
    handler_runtime().chain(["_ZSt9terminatev"]).for_each(|name| weaken(&mut module.cx, name));
}

/// An `_Unwind_Exception` of no known class, which is how a runtime tells a foreign exception.
pub(super) fn add_stand_in(cx: &mut Context) -> Global {
    let (ty, mut variable) = (cx.array_type(Type::I8, STAND_IN_SIZE), VariableInfo::default());
    variable.initializer = Some(cx.zero(ty));
    let mut data = GlobalData::new(Symbol::EMPTY, ty, GlobalKind::Variable(variable));
    (data.linkage, data.align) = (Linkage::Private, Some(Align::covering(16)));
    cx.add_global(data).unwrap_or_else(|id| id)
}

/// How the selector of a pad is found.
pub(super) struct Selectors<'a> {
    /// The selector for an exception that no type of the pad matches.
    pub otherwise: &'a dyn Fn(Inst) -> Value,
    /// Emits, before an instruction, the search for the type that a payload matches. Its result is 0 for none.
    pub search: &'a dyn Fn(&mut Editor<'_>, Inst, Inst, Value) -> Option<Value>,
}

pub(super) fn lower(module: &mut Module, id: Global, pads: &[Inst], stand_in: Global, selectors: &Selectors<'_>) {
    let Some(mut ed) = module.edit(id) else { return };
    let (cx, insts) = (ed.cx, ed.insts().collect::<Vec<_>>());
    let fixed_stack = save_fixed_stack(&mut ed, &insts);
    let has_clauses = pads.iter().any(|&pad| !ed.operands(pad).is_empty());
    for &inst in &insts {
        match ed.op(inst) {
            Op::Invoke(_) if ed.call(inst).is_some_and(|call| call.has_attr(AttrKind::NoUnwind)) => {
                ed.invoke_to_call(inst)
            }
            Op::Resume => resume(&mut ed, inst, has_clauses),
            _ => {}
        }
    }
    for &pad in pads {
        let (block, ty) = (ed.block_of(pad), ed.result_type(pad));
        let invokes: Vec<Inst> = ed.predecessors(block).map(|origin| ed.terminator(origin)).collect();
        let mut lowering = PadLowering::new(&mut ed, pad, stand_in, selectors);
        invokes.into_iter().for_each(|invoke| lowering.catch_in(invoke, fixed_stack));
        let [pointer, selector] = lowering.phis;
        let mut build = ed.before(pad);
        let value = build.insert_value(cx.poison(ty), pointer.into(), &[0]);
        let value = build.insert_value(value, selector.into(), &[1]);
        ed.replace(pad, value);
    }
    delete_unreachable(&mut ed);
}

fn resume(ed: &mut Editor<'_>, inst: Inst, may_have_payload: bool) {
    let (exception, held) = (ed.operand(inst, 0), ed.add_block());
    TargetOp::Rethrow(0).emit(&mut ed.at_end(held).like(inst), Type::VOID, &[]);
    ed.at_end(held).unreachable();
    if !may_have_payload {
        return ed.rewrite(inst, Op::Br, &[held.into()]);
    }
    let (payload, own) = (ed.before(inst).extract_value(exception, &[0]), ed.add_block());
    let is_held = ed.before(inst).icmp(IntPredicate::Eq, payload, Value::NULL);
    TargetOp::Throw(Tag::Cpp).emit(&mut ed.at_end(own).like(inst), Type::VOID, &[payload]);
    ed.at_end(own).unreachable();
    ed.rewrite(inst, Op::CondBr, &[is_held, held.into(), own.into()]);
}

struct PadLowering<'e, 'a> {
    ed: &'e mut Editor<'a>,
    pad: Inst,
    stand_in: Global,
    selectors: &'e Selectors<'e>,
    catches: Vec<Catch>,
    /// The pointer and the selector.
    phis: [Inst; 2],
    inputs: PhiInputs,
    /// The handlers, if they do not depend on the call.
    shared: Option<Vec<Block>>,
}

impl<'e, 'a> PadLowering<'e, 'a> {
    fn new(ed: &'e mut Editor<'a>, pad: Inst, stand_in: Global, selectors: &'e Selectors<'e>) -> Self {
        let (block, clauses) = (ed.block_of(pad), ed.operands(pad));
        let foreign = match ed.op(pad) {
            _ if clauses.iter().any(|&clause| stops_all(ed.cx, clause)) => Some(Catch::Rest),
            op => (op == Op::LandingPad { cleanup: true }).then_some(Catch::Any(0)),
        };
        let catches = (!clauses.is_empty()).then_some(Catch::Tag(Tag::Cpp)).into_iter().chain(foreign).collect();
        let mut inputs = PhiInputs::default();
        inputs.take(ed, block);
        let phis = [Type::PTR, Type::I32].map(|ty| ed.add_phi(block, ty));
        Self { ed, pad, stand_in, selectors, catches, phis, inputs, shared: None }
    }

    fn catch_in(&mut self, invoke: Inst, fixed_stack: Option<Value>) {
        let (origin, ed) = (self.ed.block_of(invoke), &mut *self.ed);
        let (Op::Invoke(info), len) = (ed.op(invoke), ed.operands(invoke).len() - 2) else { return };
        let stack = fixed_stack.unwrap_or_else(|| save_stack(ed, invoke));
        let (normal, block) = (ed.split_edge(invoke, len), ed.split_block(invoke));
        ed.truncate_operands(invoke, len);
        ed.set_op(invoke, Op::Call(info));
        add_try(ed, block, normal);
        let handlers = self.shared.take().unwrap_or_else(|| {
            self.catches.clone().into_iter().map(|catch| self.add_handler_block(catch, stack, origin)).collect()
        });
        self.catches.iter().zip(&handlers).for_each(|(&catch, &it)| add_handler(self.ed, block, catch, it));
        self.shared = (fixed_stack.is_some() && !self.inputs.has_edge(origin)).then_some(handlers);
    }

    fn add_handler_block(&mut self, catch: Catch, stack: Value, origin: Block) -> Block {
        let (cx, ed) = (self.ed.cx, &mut *self.ed);
        let (handler, target) = (ed.add_block(), ed.block_of(self.pad));
        let mut build = ed.at_end(handler);
        let pointer = match catch {
            Catch::Tag(_) => TargetOp::Payload.emit(&mut build, Type::PTR, &[]),
            Catch::Any(_) => Value::NULL,
            Catch::Rest => self.stand_in.into(),
        };
        build.call(Intrinsic::StackRestore, Type::VOID, &[stack]);
        let (jump, mut selector) = (build.br(target), (self.selectors.otherwise)(self.pad));
        if let Catch::Tag(_) = catch
            && let Some(found) = (self.selectors.search)(ed, jump, self.pad, pointer)
        {
            let mut build = ed.before(jump);
            let has_none = build.icmp(IntPredicate::Eq, found, word(cx, 0));
            selector = build.select(has_none, selector, found);
        }
        self.inputs.restore(ed, origin, handler);
        for (phi, value) in self.phis.into_iter().zip([pointer, selector]) {
            ed.add_incoming(phi, value, handler);
        }
        handler
    }
}
