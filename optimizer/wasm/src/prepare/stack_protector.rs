//! The stack protector: a canary at the top of the frame, which is compared with a guard before each return.

use llathe_ir::{
    Access, Align, AttrKind, Body, Context, Editor, Flags, Function, FunctionInfo, Global, GlobalData, GlobalKind,
    Inst, IntPredicate, Intrinsic, Linkage, Module, Op, Type, TypeKind, Value, VariableInfo,
};
use rustc_hash::FxHashSet;

use crate::Output;
use crate::legalize::intrinsic_name;
use crate::runtime::Libcall;

/// The guard of a module without a C library, and so without random numbers. The functions on strings stop at its
/// bytes, so they cannot write it back.
const TERMINATORS: i64 = 0xff0a_0d00;
const DEFAULT_BUFFER_SIZE: u64 = 8;
const LEVELS: [AttrKind; 3] = [AttrKind::Ssp, AttrKind::SspStrong, AttrKind::SspReq];

/// Gives the guard, if the module can have a use for it. Only an object leaves it and the handler to a C library.
pub(crate) fn declare_guard(module: &mut Module, output: Output) -> Option<Global> {
    let is_asked_for = module.definitions().any(|f| LEVELS.iter().any(|&level| f.has_attr(level)))
        || ["llvm.stackprotector", "llvm.stackguard"].iter().any(|name| module.cx.find_global(name).is_some());
    is_asked_for.then_some(())?;
    let cx = &mut module.cx;
    let ty = cx.function_type(Type::VOID, &[], false);
    let mut declare = |call: Libcall, ty, kind| {
        cx.add_global(GlobalData::new(cx.symbol(call.name()), ty, kind)).unwrap_or_else(|id| id)
    };
    let guard = declare(Libcall::StackGuard, Type::I32, GlobalKind::Variable(VariableInfo::default()));
    let fail = declare(Libcall::StackCheckFail, ty, GlobalKind::Function(FunctionInfo::default()));
    if output == Output::Object {
        return Some(guard);
    }
    let terminators = cx.int(Type::I32, TERMINATORS);
    let data = cx.global_mut(guard);
    if let GlobalKind::Variable(info @ VariableInfo { initializer: None, .. }) = &mut data.kind {
        (info.initializer, data.value_type, data.linkage) = (Some(terminators), Type::I32, Linkage::Internal);
    }
    if cx.global(fail).is_declaration() && cx.global(fail).value_type == ty {
        cx.global_mut(fail).linkage = Linkage::Internal;
        module.set_body(fail, Box::new(Body::new(&[])));
        let mut ed = module.edit(fail).expect("it has a body");
        let block = ed.add_block();
        ed.at_end(block).unreachable();
    }
    Some(guard)
}

/// Adds the canary if the function needs one, and gives its `alloca`, which has to lie above all others.
pub(crate) fn protect_stack(ed: &mut Editor<'_>, guard: Global) -> Option<Inst> {
    if let Some(canary) = expand_intrinsics(ed, guard) {
        return Some(canary);
    }
    needs_canary(ed.view()).then_some(())?;
    let (cx, start) = (ed.cx, ed.first_non_phi(ed.entry()));
    let canary = ed.before(start).alloca(Type::I32, Align::covering(4));
    let expected = load(ed, start, guard.into());
    store(ed, start, expected, canary);

    let returns: Vec<Inst> = ed.blocks().map(|it| ed.terminator(it)).filter(|&it| ed.op(it) == Op::Ret).collect();
    let failed = ed.add_block();
    ed.at_end(failed).call(cx.external(Libcall::StackCheckFail.name()), Type::VOID, &[]);
    ed.at_end(failed).unreachable();
    for ret in returns {
        let block = ed.block_of(ret);
        let tail_call = ed.block_insts_reversed(block).find(|&it| ed.call(it).is_some_and(|call| call.is_must_tail()));
        let next = tail_call.unwrap_or(ret);
        let [found, expected] = [canary, guard.into()].map(|address| load(ed, next, address));
        let is_intact = ed.before(next).icmp(IntPredicate::Eq, found, expected);
        let rest = ed.split_block(next);
        ed.rewrite(ed.terminator(block), Op::CondBr, &[is_intact, rest.into(), failed.into()]);
    }
    canary.as_inst()
}

/// IR in which LLVM has placed the checks already only needs its two intrinsics spelled out.
fn expand_intrinsics(ed: &mut Editor<'_>, guard: Global) -> Option<Inst> {
    let (cx, mut canary) = (ed.cx, None);
    cx.find_global("llvm.stackguard").or(cx.find_global("llvm.stackprotector"))?;
    for inst in ed.insts().collect::<Vec<_>>() {
        let Some(call) = ed.call(inst).filter(|_| matches!(ed.op(inst), Op::Call(_))) else { continue };
        match (intrinsic_name(cx, call.callee), call.args, ed.result_type(inst)) {
            (Some(b"stackguard"), [], Type::PTR) => {
                let value = ed.before(inst).emit(Op::Load(volatile()), Type::PTR, Flags::empty(), &[guard.into()]);
                ed.replace(inst, value);
            }
            (Some(b"stackprotector"), &[value, slot], Type::VOID) if ed.type_of(slot) == Type::PTR => {
                store(ed, inst, value, slot);
                ed.erase(inst);
                canary = slot.as_inst();
            }
            _ => {}
        }
    }
    canary
}

/// Otherwise the load of the canary would be answered from its store.
fn volatile() -> Access {
    Access { volatile: true, ..Access::plain(Align::covering(4)) }
}

fn load(ed: &mut Editor<'_>, next: Inst, address: Value) -> Value {
    ed.before(next).emit(Op::Load(volatile()), Type::I32, Flags::empty(), &[address]).into()
}

fn store(ed: &mut Editor<'_>, next: Inst, value: Value, address: Value) {
    ed.before(next).emit(Op::Store(volatile()), Type::VOID, Flags::empty(), &[value, address]);
}

/// The rules of LangRef's `ssp`, `sspstrong` and `sspreq`.
fn needs_canary(f: Function<'_>) -> bool {
    let (cx, is_strong) = (f.cx, f.has_attr(AttrKind::SspStrong));
    if f.has_attr(AttrKind::SspReq) || !is_strong && !f.has_attr(AttrKind::Ssp) {
        return f.has_attr(AttrKind::SspReq);
    }
    let stated = cx.string_attr(cx.function_attrs(cx.global_attrs(f.id)), cx.symbol("stack-protector-buffer-size"));
    let least = stated.and_then(|size| cx.text(size).parse().ok()).unwrap_or(DEFAULT_BUFFER_SIZE);
    f.insts().any(|inst| {
        let Op::Alloca { allocated, .. } = f.op(inst) else { return false };
        match cx.as_u64(f.operand(inst, 0)) {
            Some(1) if is_strong => has_array(cx, allocated, &|_, _| true) || !is_only_accessed(f, inst),
            Some(1) => has_array(cx, allocated, &|element, len| element == Type::I8 && len >= least),
            _ => is_strong || f.alloca_size(inst).is_none_or(|size| size >= least),
        }
    })
}

/// Whether `ty` is or holds an array whose element and length `counts` accepts.
fn has_array(cx: &Context, ty: Type, counts: &dyn Fn(Type, u64) -> bool) -> bool {
    let (mut work, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(ty) = work.pop() {
        match cx.type_kind(ty) {
            TypeKind::Array { element, len } if counts(element, len) => return true,
            TypeKind::Array { element, .. } => work.push(element),
            TypeKind::Struct(data) if seen.insert(ty) => work.extend(data.fields()),
            _ => {}
        }
    }
    false
}

/// Whether nothing but loads and stores that fit it ever sees the address of an `alloca`.
fn is_only_accessed(f: Function<'_>, alloca: Inst) -> bool {
    let fits = |ty| f.cx.alloc_size(ty) <= f.alloca_size(alloca);
    f.uses(alloca).all(|site| match f.op(site.user) {
        Op::Load(_) => fits(f.result_type(site.user)),
        Op::Store(_) => site.index == 1 && fits(f.type_of(f.operand(site.user, 0))),
        _ => f.intrinsic(site.user).is_some_and(Intrinsic::is_marker),
    })
}
