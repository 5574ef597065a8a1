//! The vectorizers: `loops` does several iterations at once, and `slp` several like statements.

mod costs;
pub(crate) mod loops;
pub(crate) mod slp;

use llathe_ir::{BinOp, Builder, Context, Flags, Function, Inst, Intrinsic, Op, ReductionOp, Type, Value};

/// Whether a vector can have lanes of this type.
fn is_lane_type(ty: Type) -> bool {
    matches!(ty.int_width(), Some(1 | 8 | 16 | 32 | 64)) || [Type::FLOAT, Type::DOUBLE, Type::PTR].contains(&ty)
}

/// The operands of an instruction that the same one on vectors takes as vectors, if there is such a one.
fn lane_operands(f: Function<'_>, inst: Inst) -> Option<&[Value]> {
    let all = f.body().operands(inst);
    let operands = match (f.op(inst), f.intrinsic(inst)) {
        (Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Freeze, _) => all,
        (_, Some(Intrinsic::Abs | Intrinsic::Ctlz | Intrinsic::Cttz)) => &all[1..2],
        (_, Some(Intrinsic::PowI | Intrinsic::IsFpClass | Intrinsic::Expect | Intrinsic::PtrMask)) => return None,
        (Op::Call(_), Some(id)) if id.is_lanewise() => &all[1..],
        _ => return None,
    };
    (is_lane_type(f.result_type(inst)) && operands.iter().all(|&operand| is_lane_type(f.type_of(operand))))
        .then_some(operands)
}

/// Emits the operation of `inst` on vectors, which stand for its [`lane_operands`].
fn widen(build: &mut Builder<'_, '_>, inst: Inst, flags: Flags, vectors: &[Value]) -> Value {
    let f = build.ed.view();
    let (op, ty) = (f.op(inst), f.cx.with_scalar_type(f.type_of(vectors[0]), f.result_type(inst)));
    let Some(id) = f.intrinsic(inst) else { return build.emit(op, ty, flags, vectors).into() };
    let args = [vectors, &f.operands(inst)[1 + vectors.len()..]].concat();
    let call = build.call(id, ty, &args);
    call.as_inst().into_iter().for_each(|call| build.ed.set_flags(call, flags));
    call
}

/// The value that an operator leaves the other operand unchanged with, unless that can be repeated in its place.
fn identity(cx: &Context, op: BinOp, ty: Type) -> Option<Value> {
    let float = |number| Some(cx.float(ty, llathe_ir::eval::Float::from_f64(ty.float_kind()?, number).ok()?.bits));
    match op {
        BinOp::Add | BinOp::Xor => Some(cx.zero(ty)),
        BinOp::Mul => Some(cx.int(ty, 1)),
        BinOp::FAdd => float(-0.0),
        BinOp::FMul => float(1.0),
        _ => None,
    }
}

/// Combines the lanes of a vector, in any order.
fn reduce(build: &mut Builder<'_, '_>, op: ReductionOp, vector: Value) -> Value {
    let cx = build.ed.cx;
    let (id, ty) =
        (Intrinsic::reducing_with(op).expect("each has an intrinsic"), cx.scalar_type(build.ed.type_of(vector)));
    let start = if let ReductionOp::Binary(op) = op { identity(cx, op, ty) } else { None };
    let Some(start) = start.filter(|_| ty.is_float()) else { return build.call(id, ty, &[vector]) };
    let total = build.call(id, ty, &[start, vector]);
    total.as_inst().into_iter().for_each(|call| build.ed.set_flags(call, Flags::REASSOC));
    total
}

fn splat(build: &mut Builder<'_, '_>, scalar: Value, lanes: u32) -> Value {
    let cx = build.ed.cx;
    let ty = cx.vector_type(build.ed.type_of(scalar), lanes);
    if scalar.is_const() {
        return cx.splat(ty, scalar);
    }
    let first = build.insert_element(cx.poison(ty), scalar, 0);
    build.shuffle(first, cx.poison(ty), &vec![Some(0); lanes as usize])
}

fn gather(build: &mut Builder<'_, '_>, scalars: &[Value]) -> Value {
    let cx = build.ed.cx;
    let lane_type = build.ed.type_of(scalars[0]);
    let constants: Vec<Value> =
        scalars.iter().map(|&it| if it.is_const() { it } else { cx.poison(lane_type) }).collect();
    let start = cx.aggregate(cx.vector_type(lane_type, scalars.len() as u32), &constants);
    let computed = scalars.iter().zip(0..).filter(|(scalar, _)| !scalar.is_const());
    computed.fold(start, |vector, (&scalar, lane)| build.insert_element(vector, scalar, lane))
}
