//! Says which instructions are legal. Most functions have no others, so this is all that they pay for.

use llathe_ir::{AttrKind, AttrList, BinOp, Call, Const, Context, Function, Inst, Intrinsic, Op, Type, Value};

use super::shape::is_legal;

/// The instructions that need lowering, in order.
pub(super) fn illegal_insts(f: Function<'_>) -> Vec<Inst> {
    let is_legal_inst = |inst| match f.op(inst) {
        Op::Call(_) => f.call(inst).is_some_and(|call| is_legal_call(f, f.result_type(inst), call)),
        Op::Target { .. } => true,
        op => is_legal_operation(f, op, f.result_type(inst), f.operands(inst)),
    };
    f.insts().filter(|&inst| !is_legal_inst(inst)).collect()
}

/// Whether a function of this type takes and returns WebAssembly values as they are.
pub(super) fn is_legal_function_type(cx: &Context, ty: Type) -> bool {
    let function = cx.signature(ty);
    !function.variadic && is_legal(function.result) && function.params.iter().all(|&ty| is_legal(ty))
}

/// Whether an operation other than a call is legal.
#[inline]
pub(super) fn is_legal_operation(f: Function<'_>, op: Op, ty: Type, operands: &[Value]) -> bool {
    let fits = |&value: &Value| is_legal(f.type_of(value));
    is_legal(ty)
        && match op {
            Op::Binary(op) => op != BinOp::FRem,
            Op::FNeg | Op::Select | Op::Freeze | Op::Phi => true,
            Op::Br | Op::CondBr | Op::IndirectBr | Op::Unreachable => true,
            Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Switch | Op::Alloca { .. } => fits(&operands[0]),
            Op::Load(access) | Op::Store(access) => access.ordering.is_none() && operands.iter().all(fits),
            Op::Gep(_) | Op::Ret => operands.iter().all(fits),
            _ => false,
        }
}

fn is_legal_call(f: Function<'_>, ty: Type, call: Call<'_>) -> bool {
    let cx = f.cx;
    if let Some(id) = call.intrinsic() {
        return is_legal_intrinsic(f, id, ty, call.args);
    }
    let copies = |list: AttrList| cx.all_param_attrs(list).iter().any(|&set| cx.has_attr(set, AttrKind::ByVal));
    let is_plain_callee = match call.callee.as_global() {
        Some(id) => intrinsic_name(cx, call.callee).is_none() && !copies(cx.global_attrs(id)),
        None => !matches!(cx.constant(call.callee), Some(Const::Asm(_))),
    };
    is_plain_callee
        && call.info.bundles.is_empty()
        && !copies(call.info.attrs)
        && is_legal_function_type(cx, call.info.function_type)
}

/// What follows `llvm.` in the name of a declared intrinsic.
pub(crate) fn intrinsic_name(cx: &Context, callee: Value) -> Option<&[u8]> {
    cx.bytes(cx.global(callee.as_global()?).name()).strip_prefix(b"llvm.")
}

/// Whether the callee is a function of the program, and not an intrinsic, inline assembly or a runtime call.
pub(crate) fn calls_function(cx: &Context, call: &Call<'_>) -> bool {
    call.intrinsic().is_none()
        && intrinsic_name(cx, call.callee).is_none()
        && !matches!(cx.constant(call.callee), Some(Const::Asm(_) | Const::External(_)))
}

/// Whether instruction selection translates this intrinsic itself.
pub(super) fn is_legal_intrinsic(f: Function<'_>, id: Intrinsic, ty: Type, args: &[Value]) -> bool {
    use Intrinsic::*;
    let is_word = |ty| matches!(ty, Type::I32 | Type::I64);
    let is_float = |ty| matches!(ty, Type::FLOAT | Type::DOUBLE);
    match id {
        LifetimeStart | LifetimeEnd | Trap | DebugTrap => true,
        StackSave | StackRestore | FrameAddress | WasmMemorySize | WasmMemoryGrow => is_legal(ty) && ty != Type::I64,
        MemCpy | MemCpyInline | MemMove | MemSet | MemSetInline => f.type_of(args[2]) == Type::I32,
        Ctlz | Cttz | CtPop => is_word(ty),
        FShl | FShr => is_word(ty) && args[0] == args[1],
        Sqrt | FAbs | Floor | Ceil | Trunc | Rint | NearbyInt | RoundEven | CopySign | Minimum | Maximum => {
            is_float(ty)
        }
        FpToSiSat | FpToUiSat | WasmTruncSigned | WasmTruncUnsigned => is_word(ty) && is_float(f.type_of(args[0])),
        _ => false,
    }
}
