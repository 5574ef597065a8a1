//! If-conversion: rules that replace a branch over a little code with a `select`.

use llathe_ir::{BinOp, Block, CastOp, Editor, Function, Inst, Op, Symbol, Type, Value};
use smallvec::SmallVec;

use super::{has_few_phi_edges, phis_agree};
use crate::analysis::heat::unlikely_edges;
use crate::utils::speculate::{hoist, is_safe_to_load};

/// What the instructions that run on both paths, and the selects, may cost together.
const BUDGET: usize = 4;
/// The same for a branch that is often mispredicted.
const UNPREDICTABLE_BUDGET: usize = 12;

/// What running `inst` needlessly costs, if it may be.
fn speculation_cost(f: Function<'_>, inst: Inst) -> Option<usize> {
    let is_register = |ty: Type| ty.is_scalar() && f.cx.size_in_bits(ty).is_some_and(|bits| bits <= 64);
    match f.op(inst) {
        _ if !is_register(f.result_type(inst)) => None,
        Op::Load(access) if access.is_plain() => {
            is_safe_to_load(f, f.operand(inst, 0), f.result_type(inst), access.align).then_some(2)
        }
        _ if !f.effects(inst).can_speculate() => None,
        Op::Binary(op) if op.is_division() || matches!(op, BinOp::FDiv | BinOp::FRem) => None,
        Op::Cast(CastOp::BitCast | CastOp::PtrToInt | CastOp::IntToPtr | CastOp::Trunc)
        | Op::ExtractValue
        | Op::Freeze => Some(0),
        Op::Call(_) => f.intrinsic(inst).filter(|_| f.result_type(inst).is_int()).map(|_| 2),
        _ => Some(1),
    }
}

/// The cost of all but the terminator of a block that only `from` leads to.
fn side_cost(f: Function<'_>, from: Block, side: Block, budget: usize) -> Option<usize> {
    if f.single_predecessor(side) != Some(from) || side == from || f.is_address_taken(side) {
        return None;
    }
    let mut cost = 0;
    for (position, inst) in f.block_insts(side).take_while(|&inst| inst != f.terminator(side)).enumerate() {
        cost += speculation_cost(f, inst)?;
        if cost > budget || position > 2 * budget {
            return None;
        }
    }
    Some(cost)
}

/// Moves all but the terminator of `side` to before `point`. What it said of variables held only there.
fn hoist_side(ed: &mut Editor<'_>, side: Block, point: Inst) {
    while let Some(inst) = ed.first_inst(side).filter(|&inst| inst != ed.terminator(side)) {
        hoist(ed, point, inst);
    }
}

/// Flattens `if c { a } else { b }`, where either side may be missing, into selects at the join.
pub(super) fn flatten_branch(ed: &mut Editor<'_>, block: Block, heeds_hint: bool) -> bool {
    let branch = ed.terminator(block);
    let is_unpredictable = heeds_hint && ed.attachment(branch, ed.cx.symbol("unpredictable")).is_some();
    let budget = if is_unpredictable { UNPREDICTABLE_BUDGET } else { BUDGET };
    let Some((join, origins)) = flattening(ed.view(), block, branch, budget) else { return false };
    let sides: SmallVec<[Block; 2]> = origins.into_iter().filter(|&origin| origin != block).collect();
    sides.iter().for_each(|&side| hoist_side(ed, side, branch));
    let condition = ed.operand(branch, 0);
    ed.for_each_phi(join, |ed, phi| {
        let [if_true, if_false] =
            origins.map(|origin| ed.incoming_from(phi, origin).expect("a phi has an entry for each edge"));
        let value = if if_true == if_false { if_true } else { ed.before(branch).select(condition, if_true, if_false) };
        let entry = ed.incoming(phi).position(|entry| entry.1 == block);
        match entry {
            Some(position) => ed.set_operand(phi, 2 * position, value),
            None => ed.add_incoming(phi, value, block),
        }
    });
    ed.rewrite(branch, Op::Br, &[join.into()]);
    ed.set_attachment(branch, Symbol::PROF, None);
    ed.delete_blocks(&sides);
    condition.as_inst().into_iter().for_each(|inst| ed.erase_if_dead(inst));
    true
}

/// The join of a branch that is worth flattening, and the blocks from which its two paths enter it.
fn flattening(f: Function<'_>, block: Block, branch: Inst, budget: usize) -> Option<(Block, [Block; 2])> {
    if f.op(branch) != Op::CondBr {
        return None;
    }
    let [if_true, if_false] = [1, 2].map(|index| f.block_operand(branch, index));
    let exit = |side| (f.op(f.terminator(side)) == Op::Br).then(|| f.block_operand(f.terminator(side), 0));
    let (join, origins) = match (exit(if_true), exit(if_false)) {
        (Some(join), _) if join == if_false => (join, [if_true, block]),
        (_, Some(join)) if join == if_true => (join, [block, if_false]),
        (Some(join), Some(other)) if join == other => (join, [if_true, if_false]),
        _ => return None,
    };
    if join == block || if_true == block || if_false == block || !has_few_phi_edges(f, join) {
        return None;
    }
    let mut cost = origins
        .iter()
        .filter(|&&origin| origin != block)
        .map(|&side| side_cost(f, block, side, budget))
        .sum::<Option<usize>>()?;
    for phi in f.phis(join).filter(|&phi| f.incoming_from(phi, origins[0]) != f.incoming_from(phi, origins[1])) {
        cost += if f.result_type(phi).is_aggregate() { 2 } else { 1 };
    }
    let is_predictable = cost > 1 && unlikely_edges(f, branch).any(|is_unlikely| is_unlikely);
    (cost <= budget && !is_predictable && !is_better_threaded(f, join, origins)).then_some((join, origins))
}

/// Whether `join` only branches, on a condition that one path decides, as after `a && --b`. Its other phis would be
/// selects on a condition that the branch tests again.
fn is_better_threaded(f: Function<'_>, join: Block, origins: [Block; 2]) -> bool {
    let end = f.terminator(join);
    let values = |phi| origins.map(|origin| f.incoming_from(phi, origin));
    let is_condition = |phi: Inst| f.operand(end, 0) == phi.into();
    f.op(end) == Op::CondBr
        && f.first_non_phi(join) == end
        && f.phis(join).any(|phi| is_condition(phi) && values(phi).into_iter().flatten().any(Value::is_const))
        && f.phis(join).any(|phi| !is_condition(phi) && values(phi)[0] != values(phi)[1])
}

/// Joins two branches to one block that both compare the same value with constants, so that they can become one
/// range check. Other pairs are better left as two branches.
pub(super) fn merge_range_checks(ed: &mut Editor<'_>, block: Block) -> bool {
    let outer = ed.terminator(block);
    if ed.op(outer) != Op::CondBr {
        return false;
    }
    let Some((side, inner, shared)) = [1, 2].into_iter().find_map(|side| second_check(ed.view(), block, outer, side))
    else {
        return false;
    };
    let (middle, common, onward) =
        (ed.block_of(inner), ed.block_operand(outer, 3 - side), ed.block_operand(inner, 3 - shared));
    hoist_side(ed, middle, outer);
    let (first, second) = (ed.operand(outer, 0), ed.operand(inner, 0));
    let mut b = ed.before(outer);
    // Both test one value, so the second is only poison by its flags, or when the first is.
    let second = if 3 - shared == side { second } else { b.not(second) };
    let both = b.binary(if side == 1 { BinOp::And } else { BinOp::Or }, first, second);
    ed.operand(inner, 0).as_inst().into_iter().for_each(|compare| ed.set_flags(compare, Default::default()));
    ed.set_operand(outer, 0, both);
    ed.set_operand(outer, side, onward);
    ed.set_attachment(outer, Symbol::PROF, None);
    ed.copy_incoming_edge(onward, middle, block);
    debug_assert_ne!(common, onward);
    ed.delete_blocks(&[middle]);
    true
}

/// The branch that follows `outer` on the edge `side`, with the index of its edge to `outer`'s other target.
fn second_check(f: Function<'_>, block: Block, outer: Inst, side: usize) -> Option<(usize, Inst, usize)> {
    let tested = |branch| {
        let (_, value, bound) =
            f.match_icmp(f.operands(branch).first().copied().filter(|_| f.op(branch) == Op::CondBr)?)?;
        (bound.is_const() && f.cx.as_int(bound).is_some()).then_some(value)
    };
    let (middle, common) = (f.block_operand(outer, side), f.block_operand(outer, 3 - side));
    let inner = Some(f.terminator(middle)).filter(|&inner| f.prev_inst(inner) == f.first_inst(middle))?;
    let value: Value = tested(outer)?;
    let shared =
        [1, 2].into_iter().find(|&index| tested(inner) == Some(value) && f.block_operand(inner, index) == common)?;
    let onward = f.block_operand(inner, 3 - shared);
    let only_compares = f.first_inst(middle).map(Value::from) == Some(f.operand(inner, 0))
        && f.block_insts(middle).nth(1) == Some(inner);
    let is_simple =
        only_compares && side_cost(f, block, middle, BUDGET).is_some() && onward != common && onward != middle;
    let has_room = has_few_phi_edges(f, common) && has_few_phi_edges(f, onward);
    (is_simple && has_room && phis_agree(f, common, block, middle)).then_some((side, inner, shared))
}
