//! Constant folding: the result of an operation whose operands are all constants, and loads from constant memory.
//!
//! Scalars go to the [evaluator](crate::eval); this module adds vectors, aggregates, addresses and `undef`. A result
//! refines the operation: an `undef` operand may be given one value, and undefined behaviour becomes poison.

mod address;
mod composite;
mod environment;
mod memory;
mod scalar;
#[cfg(test)]
mod tests;

pub use address::split_address;
pub use memory::{load, read_constant};

use crate::{CastOp, Const, Context, Flags, Op, Type, Value};

/// The most elements or lanes that folding one operation builds. Beyond this the instruction is the smaller form.
const MAX_ELEMENTS: u64 = 256;

/// The constant that an instruction with this operation, flags, result type and operands gives, if it is known.
///
/// The operands are laid out as [`Op`] says, so a call has its callee first. Any that is not constant gives `None`.
/// The only constant expressions made are byte offsets from an address, and `ptrtoint` and `inttoptr` at pointer width.
/// The floating-point environment is the default one; [`Function::fold`](crate::Function::fold) heeds a function's own.
pub fn operation(cx: &Context, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Option<Value> {
    if !operands.iter().all(|operand| operand.is_const()) {
        return None;
    }
    match (op, operands) {
        (Op::Cast(CastOp::BitCast), &[source]) => memory::bitcast(cx, source, ty),
        (Op::Select, &[condition, if_true, if_false]) if !cx.const_type(condition).is_vector() => {
            scalar::select(cx, condition, if_true, if_false)
        }
        (Op::Freeze, &[value]) => composite::freeze(cx, value),
        (Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select, _) => {
            composite::lanewise(cx, ty, operands, |ty, lanes| scalar::operation(cx, op, flags, ty, lanes))
        }
        (Op::Gep(source), [base, indices @ ..]) => address::gep(cx, flags, source, ty, *base, indices),
        (Op::ExtractValue, [aggregate, path @ ..]) => {
            path.iter().try_fold(*aggregate, |outer, &index| cx.element(outer, cx.as_u64(index)?))
        }
        (Op::InsertValue, [aggregate, value, path @ ..]) => composite::insert_value(cx, *aggregate, *value, path),
        (Op::ExtractElement, &[vector, index]) => composite::extract_element(cx, ty, vector, index),
        (Op::InsertElement, &[vector, value, index]) => composite::insert_element(cx, vector, value, index),
        (Op::ShuffleVector, &[first, second, mask]) => composite::shuffle(cx, ty, [first, second], mask),
        (Op::Call(info), [callee, args @ ..]) if cx.call_info(info).bundles.is_empty() => {
            composite::intrinsic(cx, callee.as_intrinsic()?, flags, ty, args)
        }
        _ => None,
    }
}

/// Whether a constant is sure to have no `undef` or poison in it. Large or deeply nested ones are not examined.
pub fn is_well_defined(cx: &Context, value: Value) -> bool {
    fn check(cx: &Context, value: Value, budget: &mut u64) -> bool {
        let Some(rest) = budget.checked_sub(1) else { return false };
        *budget = rest;
        match cx.constant(value) {
            None | Some(Const::Undef | Const::Poison) => false,
            Some(Const::Expr(expr)) if matches!(expr.op, Op::Gep(_)) && !expr.flags.is_empty() => {
                address::is_inside_object(cx, value) && expr.operands[0].as_global().is_some()
            }
            Some(Const::Expr(expr)) if !expr.flags.is_empty() || !matches!(expr.op, Op::Gep(_) | Op::Cast(_)) => false,
            Some(_) => cx.const_operands(value).iter().all(|&part| check(cx, part, budget)),
        }
    }
    check(cx, value, &mut { MAX_ELEMENTS })
}
