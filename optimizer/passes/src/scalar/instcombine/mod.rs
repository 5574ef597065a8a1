//! Rewrites short patterns of instructions into fewer or more canonical ones, and deletes what becomes dead.
//!
//! A worklist visits the reachable instructions in reverse postorder, and again whenever an operand changes. A
//! later run starts only from what has changed since. Each gets the rules of [`simplify`](crate::simplify), then those in the table here. The edges of the CFG stay as they are.
//!
//! The canonical forms, which no rule may undo: a constant is the right operand; `x - C` is `x + -C`; a comparison with
//! a constant is strict, or an equality where it can be; powers of two are shifts and masks; a constant offset is a
//! `getelementptr i8`; operations move to a narrower type only if that is native or `i1`, or if casts disappear.

mod address;
mod arithmetic;
mod bitwise;
mod calls;
mod casts;
#[cfg(test)]
mod check;
mod compare;
mod composite;
mod conditions;
mod control;
mod demanded;
mod library;
mod memory;
mod phi;
mod rewriter;
mod scopes;
mod select;
mod shifts;
mod worklist;

use llathe_ir::graph::Cfg;
use llathe_ir::{BinOp::*, CastOp::*, Editor, Op};

use crate::pattern::rule_table;
use crate::{FunctionPass, PassContext, PassResult};
use rewriter::Rewriter;

pub(crate) struct InstCombine {
    /// How often the worklist is filled and emptied, at most.
    pub max_iterations: u32,
    /// Whether it is an error if a rule still applies after that.
    pub verifies_fixpoint: bool,
}

impl FunctionPass for InstCombine {
    fn run(&self, ed: &mut Editor<'_>, context: &mut PassContext<'_>) -> PassResult {
        let (cfg, start) = (context.analysis::<Cfg>(ed.view()), ed.edit_count());
        for iteration in 0..self.max_iterations.saturating_add(self.verifies_fixpoint.into()) {
            let (before, since) = (ed.edit_count(), if iteration == 0 { context.settled_at() } else { 0 });
            worklist::combine(ed, &cfg, since, context.library(), &mut |rule| context.count(rule, 1));
            context.count("idle_scopes", scopes::drop_idle_declarations(ed));
            if ed.edit_count() == before {
                break;
            } else if iteration == self.max_iterations {
                let remedy = "raise `max-iterations`, or write `no-verify-fixpoint`";
                return Err(format!("rules still apply after {iteration} iterations; {remedy}").into());
            }
        }
        ed.mark_simplified(true);
        Ok((ed.edit_count() != start).into())
    }
}

// A rule gives the value that replaces the instruction, or the instruction itself if it changed or erased it.
rule_table! {
    &mut Rewriter<'_, '_>, n;
    Op::Binary(Add) => [
        arithmetic::arithmetic_on_bools, arithmetic::reassociate_constants, arithmetic::combine_affine,
        arithmetic::add_of_negation, arithmetic::collect_multiples, arithmetic::gather_constants,
        bitwise::rotate, select::fold_into_select, phi::fold_into_phi,
    ],
    Op::Binary(Sub) => [
        arithmetic::arithmetic_on_bools, arithmetic::sub_of_constant, arithmetic::combine_affine,
        arithmetic::add_of_negation, arithmetic::sub_of_shared_term, arithmetic::collect_multiples,
        arithmetic::gather_constants, arithmetic::sub_of_rounded, address::pointer_difference,
    ],
    Op::Binary(Mul) => [
        arithmetic::arithmetic_on_bools, arithmetic::reassociate_constants, arithmetic::scale_of_scaled,
        arithmetic::by_minus_one, arithmetic::mul_by_power_of_two, select::fold_into_select,
    ],
    Op::Binary(UDiv | SDiv | URem | SRem) => [
        arithmetic::by_minus_one, arithmetic::divide_multiple, arithmetic::divide_by_power_of_two,
        arithmetic::drop_signedness, casts::narrow_division,
    ],
    Op::Binary(And) => [
        arithmetic::reassociate_constants, demanded::undemanded_bits, conditions::merge_comparisons,
        conditions::merge_bit_tests, bitwise::de_morgan, bitwise::factor_mask, casts::logic_before_extension,
        select::fold_into_select, phi::fold_into_phi,
    ],
    Op::Binary(Or) => [
        arithmetic::reassociate_constants, demanded::undemanded_bits, conditions::merge_comparisons,
        conditions::merge_bit_tests, bitwise::de_morgan, bitwise::factor_mask, bitwise::rejoin_halves, bitwise::rotate,
        bitwise::byte_swap, casts::logic_before_extension, select::fold_into_select, phi::fold_into_phi,
    ],
    Op::Binary(Xor) => [
        arithmetic::reassociate_constants, conditions::invert_condition, arithmetic::combine_affine,
        bitwise::factor_mask, bitwise::rotate, casts::logic_before_extension, select::fold_into_select,
        phi::fold_into_phi,
    ],
    Op::Binary(Shl | LShr | AShr) => [
        shifts::shift_of_shift, shifts::shift_back, shifts::shift_of_sign, arithmetic::scale_of_scaled,
        arithmetic::drop_signedness, demanded::undemanded_bits, select::fold_into_select,
    ],
    Op::Binary(_) => [arithmetic::float_negation, arithmetic::divide_by_reciprocal],
    Op::Cast(Trunc) => [
        casts::cast_of_cast, casts::narrow_expression, demanded::undemanded_bits, select::fold_into_select,
        phi::fold_into_phi, casts::trunc_of_bool,
    ],
    Op::Cast(ZExt | SExt) => [
        casts::cast_of_cast, casts::extend_truncated, select::fold_into_select, phi::fold_into_phi,
        arithmetic::drop_signedness,
    ],
    Op::Cast(_) => [casts::cast_of_cast, casts::narrow_float, memory::load_as_cast_type, select::fold_into_select],
    Op::ICmp(_) => [
        compare::strict_comparison, compare::compare_of_extensions, compare::compare_of_offset,
        compare::equality_of_invertible, compare::compare_of_bits, compare::compare_of_shared_term,
        compare::compare_of_sign, compare::compare_of_three_way, address::compare_of_pointer_casts,
        address::compare_of_offsets, address::offset_against_null, select::fold_into_select, phi::fold_into_phi,
        conditions::dominating_condition,
    ],
    Op::FCmp(_) => [casts::narrow_float],
    Op::Select => [
        select::select_on_not, select::nested_select, conditions::merge_comparisons, select::select_to_logic,
        select::select_to_extension, select::select_to_extremum, select::select_to_clamp,
        select::select_to_abs, select::select_of_operations,
    ],
    Op::Phi => [phi::dead_cycle, phi::split_aggregate_phi, phi::phi_of_operations],
    Op::Gep(_) => [address::constant_offset, address::offset_last, address::index_of_exact_quotient],
    Op::Load(_) => [memory::load_of_select],
    Op::Store(_) => [memory::useless_store, memory::store_of_cast],
    Op::ExtractValue => [composite::skip_insertion, calls::unchecked_arithmetic],
    Op::ExtractElement => [composite::extract_from_shuffle],
    Op::InsertElement => [composite::insertions_to_shuffle],
    Op::ShuffleVector => [composite::shuffle_of_shuffle],
    Op::CondBr => [control::branch_on_not],
    Op::Switch => [control::switch_on_source],
    Op::Call(_) if n.intrinsic.is_some() => [
        calls::useless_hint, calls::answer_query, calls::count_of_non_zero, memory::empty_bulk_operation,
        memory::small_bulk_operation,
    ],
}
