//! Uses the range that each value has where it is used.
//!
//! It replaces what is constant there, removes cases of a switch that cannot happen, picks cheaper operations for
//! values that are not negative or are small, and adds the flags and attributes that the ranges prove. Linear in the function's size.

use llathe_ir::graph::Cfg;
use llathe_ir::{AttrKind, BinOp, Block, CastOp, Editor, Flags, Function, Inst, Intrinsic, Op, Type, Value};

use crate::analysis::known_bits::{KnownBits, Range};
use crate::analysis::value_ranges::{Point, ValueRanges};
use crate::pattern::{Match, Node, extremum_predicate, no_wrap, require};
use crate::utils::branches::{delete_unreachable_blocks, is_dead_end, remove_cases, target_for};
use crate::utils::calls::{edit_call, with_param_attrs};
use crate::{PassContext, RemarkKind};

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let ranges = context.analysis::<ValueRanges>(ed.view());
    for inst in ed.insts().collect::<Vec<_>>() {
        context.count("nonnull", mark_non_null_arguments(ed, &ranges, inst));
    }
    apply_ranges(ed, context, equal_operand);
}

/// Tells the callee which pointers are not null, and gives their number.
fn mark_non_null_arguments(ed: &mut Editor<'_>, ranges: &ValueRanges, inst: Inst) -> usize {
    let (cx, f) = (ed.cx, ed.view());
    let Some(call) = f.call(inst).filter(|call| call.intrinsic().is_none()) else { return 0 };
    if cx.signature(call.info.function_type).params.contains(&Type::METADATA) {
        return 0;
    }
    let (mut attrs, mut count) = (call.info.attrs, 0);
    for (index, &arg) in call.args.iter().enumerate().filter(|(_, arg)| !arg.is_const() && f.type_of(**arg).is_ptr()) {
        let is_non_null = || ranges.range_at(f, arg, Point::before(inst)).is_some_and(|range| !range.contains(0));
        if !call.arg_has_attr(index, AttrKind::NonNull) && is_non_null() {
            attrs = with_param_attrs(cx, attrs, index, cx.with_attr(cx.param_attrs(attrs, index), AttrKind::NonNull));
            count += 1;
        }
    }
    if count > 0 {
        edit_call(ed, inst, |info| info.attrs = attrs);
    }
    count
}

/// `simplify` may name a value that stands for an instruction which is not constant.
pub(super) fn apply_ranges(
    ed: &mut Editor<'_>,
    context: &mut PassContext<'_>,
    simplify: fn(Function<'_>, &ValueRanges, Inst) -> Option<Value>,
) {
    let (cfg, ranges) = (context.analysis::<Cfg>(ed.view()), context.analysis::<ValueRanges>(ed.view()));
    let graph_edits = ed.graph_edit_count();
    // Replacements wait, because the ranges are found by the values as they were.
    let mut replaced = Vec::new();
    for &block in cfg.reverse_postorder() {
        let mut cursor = ed.first_inst(block);
        while let Some(inst) = cursor {
            cursor = ed.next_inst(inst);
            if ed.is_unused(inst) || !ed.effects(inst).can_drop() {
                continue;
            }
            if let Some(constant) = ranges.constant_of(ed.view(), inst) {
                context.count("constants", 1);
                context.remark(RemarkKind::Passed, "Constant", ed.view(), inst, || {
                    format!("{} removed: the conditions on the way here decide it", ed.op(inst).keyword())
                });
                replaced.push((inst, constant));
            } else if let Some(value) = simplify(ed.view(), &ranges, inst) {
                context.count("simplified", 1);
                replaced.push((inst, value));
            } else if let Some(counter) = improve(ed, &ranges, inst) {
                context.count(counter, 1);
            }
        }
    }
    let decided: Vec<_> =
        cfg.reverse_postorder().iter().filter_map(|&block| decide_branch(ed.view(), &ranges, block)).collect();
    // A later instruction may be replaced with an earlier one, so it goes first.
    for &(inst, value) in replaced.iter().rev() {
        ed.replace_all_uses(inst, value);
    }
    replaced.into_iter().for_each(|(inst, _)| ed.erase_if_dead(inst));
    for (block, range) in decided {
        context.count("branches", 1);
        narrow_branch(ed, block, range);
    }
    if ed.graph_edit_count() != graph_edits {
        delete_unreachable_blocks(ed, context);
    }
}

/// The range of what the branch of `block` tests, if that rules out one of its edges.
pub(super) fn decide_branch(f: Function<'_>, ranges: &ValueRanges, block: Block) -> Option<(Block, Range)> {
    let branch = f.terminator(block);
    require(matches!(f.op(branch), Op::CondBr | Op::Switch))?;
    let range = ranges.range_at(f, f.operand(branch, 0), Point::before(branch))?;
    let has_dead_case = || f.cases(branch).any(|case| f.imm(case.0).is_some_and(|bits| !range.contains(bits)));
    let is_narrower = f.op(branch) == Op::Switch && (has_dead_case() || has_dead_default(f, branch, range));
    (range.span() == 0 || is_narrower).then_some((block, range))
}

/// Whether the cases of `switch` cover `range`, while its default still leads somewhere.
fn has_dead_default(f: Function<'_>, switch: Inst, range: Range) -> bool {
    let covered = f.cases(switch).filter(|case| f.imm(case.0).is_some_and(|bits| range.contains(bits))).count();
    covered as u128 > range.span() && !is_dead_end(f, f.block_operand(switch, 1))
}

/// Removes the edges out of `block` that a selector in `range` cannot take.
pub(super) fn narrow_branch(ed: &mut Editor<'_>, block: Block, range: Range) {
    let branch = ed.terminator(block);
    let only = (range.span() == 0).then(|| ed.int(Type::int(range.width), range.first));
    match only.and_then(|constant| target_for(ed.view(), branch, constant)) {
        Some(target) => ed.fold_to_branch(block, target),
        None if ed.op(branch) == Op::Switch => {
            remove_cases(ed, block, branch, |f, case, _| f.imm(case).is_some_and(|bits| !range.contains(bits)));
            if has_dead_default(ed.view(), branch, range) {
                let nowhere = ed.add_block_after(block);
                ed.at_end(nowhere).unreachable();
                ed.remove_incoming_edge(ed.block_operand(branch, 1), block);
                ed.set_operand(branch, 1, nowhere);
            }
        }
        None => {}
    }
}

/// An operand that `inst` passes on unchanged.
fn equal_operand(f: Function<'_>, ranges: &ValueRanges, inst: Inst) -> Option<Value> {
    let (n, point) = (Node::new(&f, inst), Point::before(inst));
    let of = |value| ranges.range_at(f, value, point);
    match n.op {
        Op::Phi => common_value(f, ranges, inst),
        Op::Select => Some(if ranges.constant_at(f, n.a, point)? == Value::TRUE { n.b } else { n.c }),
        Op::Binary(BinOp::And) => {
            let mask = f.imm(n.b)?;
            (KnownBits::from(of(n.a)?).max() & !mask == 0).then_some(n.a)
        }
        Op::Binary(BinOp::URem) => (of(n.a)?.bounds(false).1 < of(n.b)?.bounds(false).0).then_some(n.a),
        _ if n.intrinsic? == Intrinsic::Abs => of(n.a)?.is_non_negative().then_some(n.a),
        _ => Some(if ranges.decide(f, extremum_predicate(n.intrinsic?)?, [n.a, n.b], point)? { n.a } else { n.b }),
    }
}

/// `x` of `phi(x, C)`, if `x` is `C` on that edge.
fn common_value(f: Function<'_>, ranges: &ValueRanges, phi: Inst) -> Option<Value> {
    let block = f.block_of(phi);
    let value = f.incoming(phi).map(|entry| entry.0).find(|value| !value.is_const())?;
    let agrees = |(other, pred): (Value, Block)| {
        other == value || other.is_const() && ranges.constant_at(f, value, Point::edge(f, pred, block)) == Some(other)
    };
    (ranges.is_available(f, value, block) && f.incoming(phi).all(agrees)).then_some(value)
}

/// Rewrites `inst` in place to give the same value more cheaply or with more promises. Names what it did.
fn improve(ed: &mut Editor<'_>, ranges: &ValueRanges, inst: Inst) -> Option<&'static str> {
    use BinOp::*;
    let (f, n) = (ed.view(), Node::new(ed, inst));
    let of = |value| ranges.range_at(f, value, Point::before(inst));
    let is_positive = |value| of(value).is_some_and(Range::is_non_negative);
    let (op, flags, counter) = match n.op {
        Op::Binary(SDiv) if is_positive(n.a) && is_positive(n.b) => (Op::Binary(UDiv), n.flags, "unsigned"),
        Op::Binary(SRem) if is_positive(n.a) && is_positive(n.b) => (Op::Binary(URem), n.flags, "unsigned"),
        Op::Binary(AShr) if is_positive(n.a) => (Op::Binary(LShr), n.flags, "unsigned"),
        Op::Cast(CastOp::SExt) if is_positive(n.a) => (Op::Cast(CastOp::ZExt), Flags::NNEG, "unsigned"),
        Op::Cast(CastOp::SiToFp) if is_positive(n.a) => (Op::Cast(CastOp::UiToFp), Flags::NNEG, "unsigned"),
        Op::Cast(CastOp::ZExt | CastOp::UiToFp) if !n.has(Flags::NNEG) && is_positive(n.a) => {
            (n.op, Flags::NNEG, "flags")
        }
        Op::Cast(CastOp::Trunc) => {
            let (range, width) = (of(n.a)?, n.ty.int_width()?);
            let fits = |&signed: &bool| range.extremes(signed).iter().all(|end| end.fits(width, signed));
            let proved: Flags = [false, true].into_iter().filter(fits).map(no_wrap).collect();
            require(!n.has(proved))?;
            (n.op, n.flags | proved, "flags")
        }
        Op::Gep(_)
            if n.has(Flags::NUSW)
                && !n.has(Flags::NUW)
                && f.operands(inst)[1..].iter().all(|&index| is_positive(index)) =>
        {
            (n.op, n.flags | Flags::NUW, "flags")
        }
        Op::Binary(op @ (Add | Sub | Mul | Shl)) if !n.has(Flags::NSW | Flags::NUW) => {
            let (lhs, rhs) = (of(n.a)?, of(n.b)?);
            let is_ordered = || {
                op == Sub
                    && ranges.decide(f, llathe_ir::IntPredicate::Uge, [n.a, n.b], Point::before(inst)) == Some(true)
            };
            let holds = |&signed: &bool| {
                !n.has(no_wrap(signed)) && (lhs.never_overflows(op, signed, rhs) || !signed && is_ordered())
            };
            let proved: Flags = [false, true].into_iter().filter(holds).map(no_wrap).collect();
            require(!proved.is_empty())?;
            (n.op, n.flags | proved, "flags")
        }
        Op::Binary(UDiv | URem) => {
            let greatest = of(n.a)?.bounds(false).1.max(of(n.b)?.bounds(false).1);
            return narrow_division(ed, &n, greatest).map(|()| "narrowed");
        }
        _ => return None,
    };
    ed.set_op(inst, op);
    ed.set_flags(inst, flags);
    Some(counter)
}

/// Divides in the narrowest type of the target that holds `greatest`.
fn narrow_division(ed: &mut Editor<'_>, n: &Node, greatest: u128) -> Option<()> {
    let widths = ed.cx.data_layout().native_widths.iter().copied();
    let width = widths.filter(|&width| width >= 32 && greatest.unbounded_shr(width) == 0).min()?;
    require(width < n.ty.int_width()?)?;
    let narrow = Type::int(width);
    let operands = [n.a, n.b].map(|value| match ed.imm(value) {
        Some(bits) => ed.int(narrow, bits),
        None => ed.before(n.inst).cast(CastOp::Trunc, value, narrow),
    });
    let result = ed.before(n.inst).emit(n.op, narrow, n.flags, &operands);
    ed.rewrite(n.inst, Op::Cast(CastOp::ZExt), &[result.into()]);
    ed.set_flags(n.inst, Flags::empty());
    Some(())
}
