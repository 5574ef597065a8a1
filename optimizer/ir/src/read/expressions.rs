//! Constant expressions that LLVM has retired since version 14. They are folded, or computed by instructions.

use rustc_hash::FxHashMap;

use crate::{BinOp, CastOp, Const, ConstExpr, Context, Editor, Inst, Op, Type, Value, fold};

pub(crate) const RETIRED: &str =
    "this constant expression no longer exists in LLVM, and no instruction can stand for it here";

/// The constant that a well-typed expression stands for, and whether it remains a retired one.
pub(crate) fn expression(cx: &Context, ty: Type, expr: ConstExpr) -> (Value, bool) {
    let (op, first) = (expr.op, expr.operands[0]);
    // Casts between typed pointers have nothing left to do.
    if op == Op::Cast(CastOp::BitCast) && cx.const_type(first) == ty {
        return (first, false);
    } else if let Some(lane) = broadcast_lane(cx, &expr) {
        return (cx.splat(ty, lane), false);
    } else if !is_retired(op) {
        return (cx.const_expr(ty, expr), false);
    }
    match fold::operation(cx, op, expr.flags, ty, &expr.operands).or_else(|| widened_address(cx, op, ty, first)) {
        Some(value) => (value, false),
        None => (cx.const_expr(ty, expr), true),
    }
}

/// The lane of a `splat` that is spelled as a shuffle, as bitcode and older text have it for a scalable vector.
fn broadcast_lane(cx: &Context, expr: &ConstExpr) -> Option<Value> {
    let (Op::ShuffleVector, &[source, _, mask]) = (expr.op, &*expr.operands) else { return None };
    let inner = cx.as_expr(source).filter(|inner| inner.op == Op::InsertElement)?;
    (cx.is_zero(mask) && cx.is_zero(inner.operands[2])).then_some(inner.operands[1])
}

/// Whether LLVM 22 has no constant expression for `op`.
fn is_retired(op: Op) -> bool {
    use CastOp::*;
    !matches!(
        op,
        Op::Gep(_)
            | Op::Cast(Trunc | PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast)
            | Op::Binary(BinOp::Add | BinOp::Sub | BinOp::Xor)
            | Op::ExtractElement
            | Op::InsertElement
            | Op::ShuffleVector
    )
}

/// `zext (ptrtoint p)` is `ptrtoint p` at the wider type, if the inner one drops no bits.
fn widened_address(cx: &Context, op: Op, ty: Type, source: Value) -> Option<Value> {
    let inner =
        cx.as_expr(source).filter(|inner| (op, inner.op) == (Op::Cast(CastOp::ZExt), Op::Cast(CastOp::PtrToInt)))?;
    let bits = |value| cx.size_in_bits(cx.const_type(value));
    (bits(source)? >= bits(inner.operands[0])?).then(|| cx.const_expr(ty, inner.clone()))
}

/// Computes retired expressions with instructions, just before each use. Tells whether each had such a place.
pub(crate) fn expand_retired(editor: &mut Editor) -> bool {
    // A phi must get the same value on every edge from one block.
    let mut expanded = FxHashMap::default();
    for inst in editor.insts().collect::<Vec<_>>() {
        for index in 0..editor.operands(inst).len() {
            let value = editor.operand(inst, index);
            if !has_retired_part(editor.cx, value) {
                continue;
            }
            let place = match editor.op(inst) {
                Op::Phi => editor.terminator(editor.block_operand(inst, index + 1)),
                _ => inst,
            };
            if editor.op(place).is_pad() || editor.type_of(value) == Type::METADATA {
                return false;
            }
            let computed = *expanded.entry((place, value)).or_insert_with(|| expand(editor, place, value));
            editor.set_operand(inst, index, computed);
        }
    }
    true
}

pub(crate) fn has_retired_part(cx: &Context, value: Value) -> bool {
    cx.as_expr(value).is_some_and(|expr| is_retired(expr.op))
        || cx.const_operands(value).iter().any(|&part| has_retired_part(cx, part))
}

fn expand(editor: &mut Editor, place: Inst, value: Value) -> Value {
    let cx = editor.cx;
    if !has_retired_part(cx, value) {
        return value;
    }
    let ty = cx.const_type(value);
    let parts: Vec<Value> = cx.const_operands(value).iter().map(|&part| expand(editor, place, part)).collect();
    let mut builder = editor.before(place);
    match cx.constant(value) {
        Some(Const::Expr(expr)) => builder.emit(expr.op, ty, expr.flags, &parts).into(),
        Some(Const::Aggregate(_)) => parts.into_iter().zip(0..).fold(cx.poison(ty), |whole, (part, index)| {
            if ty.is_vector() {
                builder.insert_element(whole, part, index)
            } else {
                builder.insert_value(whole, part, &[index])
            }
        }),
        Some(Const::Splat(_)) => {
            let first = builder.insert_element(cx.poison(ty), parts[0], 0);
            let mask = cx.zero(cx.with_scalar_type(ty, Type::I32));
            builder.emit(Op::ShuffleVector, ty, Default::default(), &[first, first, mask]).into()
        }
        _ => value,
    }
}
