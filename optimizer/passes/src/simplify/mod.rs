//! Finds an existing value or a constant that can stand for an instruction. It creates and changes nothing.
//!
//! The result refines the instruction, and is available wherever the instruction is. Each rule looks at a bounded
//! number of other instructions, apart from the entries of a phi.

mod arithmetic;
mod compare;
mod composite;
mod misc;
mod select;

use llathe_ir::{BinOp::*, Function, Inst, Op, Value};

use crate::pattern::{Fired, Node, rule_table};

/// A value that can replace every use of `inst`, which is then dead.
pub(crate) fn simplify(f: Function<'_>, inst: Inst) -> Option<Value> {
    simplify_node(f, &Node::new(&f, inst)).map(|(value, _)| value)
}

/// Like [`simplify`], and also names the rule.
pub(crate) fn simplify_node(f: Function<'_>, n: &Node) -> Option<Fired> {
    if n.a.is_const()
        && n.b.is_const()
        && let Some(constant) = f.fold(f.op(n.inst), n.flags, n.ty, f.operands(n.inst))
    {
        return Some((constant, "fold_constants"));
    }
    // In unreachable code an instruction can be its own operand.
    apply(f, n).filter(|&(value, _)| value != n.value())
}

rule_table! {
    Function<'_>, n;
    Op::Binary(Add | Sub | Xor) => [
        arithmetic::undefined_operand, arithmetic::identity, arithmetic::same_operands, arithmetic::cancel_inverse,
    ],
    Op::Binary(And | Or) => [
        arithmetic::undefined_operand, arithmetic::identity, arithmetic::absorbing_constant, arithmetic::same_operands,
        arithmetic::absorb_operand, arithmetic::redundant_bits, compare::implied_logic,
    ],
    Op::Binary(Mul) => [
        arithmetic::undefined_operand, arithmetic::identity, arithmetic::absorbing_constant, arithmetic::undo_scaling,
    ],
    Op::Binary(UDiv | SDiv | URem | SRem | Shl | LShr | AShr) => [
        arithmetic::undefined_operand, arithmetic::identity, arithmetic::absorbing_constant, arithmetic::same_operands,
        arithmetic::impossible_operand, arithmetic::undo_scaling, arithmetic::small_dividend,
    ],
    Op::Binary(_) => [misc::poison_operand, misc::float_identity],
    Op::FNeg => [misc::involution],
    Op::Cast(_) => [misc::cast_round_trip],
    Op::ICmp(_) => [
        misc::poison_operand, compare::compare_with_itself, compare::compare_of_bool, compare::compare_by_range,
        compare::compare_with_zero, compare::compare_with_bound, compare::compare_of_addresses,
    ],
    Op::FCmp(_) => [misc::poison_operand, compare::trivial_float_compare],
    Op::Select => [
        select::known_condition, select::equal_or_undefined_arms, select::select_of_bools, select::select_of_equals,
        compare::implied_logic,
    ],
    Op::Phi => [select::phi_of_one_value],
    Op::Freeze => [misc::freeze_of_defined],
    Op::Gep(_) => [misc::poison_operand, misc::zero_offset],
    Op::Load(_) => [misc::load_of_constant],
    Op::ExtractValue => [composite::extract_inserted_value],
    Op::InsertValue => [composite::insert_unchanged_value, composite::rebuilt_aggregate],
    Op::ExtractElement => [composite::extract_inserted_lane],
    Op::ShuffleVector => [composite::identity_shuffle],
    Op::Call(_) if n.intrinsic.is_some() => [misc::transparent_intrinsic, misc::involution, misc::decided_extremum],
}
