//! Hoisting and sinking of common code: keeps one copy of an instruction which every path out of a branch, or into a
//! join, runs.

use llathe_ir::graph::Cfg;
use llathe_ir::{AttrKind, Block, Context, Editor, Effects, Function, Inst, Location, Md, MdNode, Op, Value};
use smallvec::SmallVec;

/// Joins with more edges than this are not searched.
const MAX_EDGES: usize = 8;

/// Whether two instructions differ at most in their operands, flags and metadata, and may become one.
pub(crate) fn are_twins(f: Function<'_>, first: Inst, second: Inst) -> bool {
    f.op(first) == f.op(second)
        && f.result_type(first) == f.result_type(second)
        && f.operands(first).len() == f.operands(second).len()
        && !f.effects(first).intersects(Effects::PINNED | Effects::CONTROL)
        && f.call(first).is_none_or(|call| !call.has_attr(AttrKind::NoMerge))
}

/// The location of a call that stands for two: line 0, in the same inlined function if both are, and else in none.
fn without_line(cx: &Context, own: Md, other: Option<Md>) -> Option<Md> {
    let own = cx.md_location(own)?;
    let is_near = other.and_then(|other| cx.md_location(other)).is_some_and(|other| other.inlined_at == own.inlined_at);
    let calls = std::iter::successors(Some(own), |location| cx.md_location(location.inlined_at.filter(|_| !is_near)?));
    Some(cx.intern_md(MdNode::Location(Location { line: 0, column: 0, ..*calls.last()? })))
}

/// Leaves `kept` only the promises and the location that it shares with `other`.
pub(crate) fn unite(ed: &mut Editor<'_>, kept: Inst, other: Inst) {
    ed.intersect_promises(kept, other);
    if ed.loc(kept) != ed.loc(other) {
        // A call in a function with debug information must keep some location.
        let unknown = ed.call(kept).and_then(|_| without_line(ed.cx, ed.loc(kept)?, ed.loc(other)));
        ed.set_loc(kept, unknown);
    }
}

fn merge(ed: &mut Editor<'_>, kept: Inst, other: Inst) {
    unite(ed, kept, other);
    ed.replace(other, kept);
}

/// Moves the instructions that both sides of a branch start with above it.
pub(super) fn hoist(ed: &mut Editor<'_>, block: Block) -> bool {
    let branch = ed.terminator(block);
    if ed.op(branch) != Op::CondBr {
        return false;
    }
    let sides = [1, 2].map(|index| ed.block_operand(branch, index));
    if sides.iter().any(|&side| side == block || !ed.has_one_use(side)) {
        return false;
    }
    let mut first_hoisted = None;
    while let [Some(first), Some(second)] = sides.map(|side| ed.first_inst(side))
        && are_twins(ed.view(), first, second)
        && ed.operands(first) == ed.operands(second)
    {
        ed.move_before(branch, first);
        merge(ed, first, second);
        first_hoisted.get_or_insert(first);
    }
    // What the sides said of variables before that code has stayed behind.
    let left: SmallVec<[Inst; 2]> = sides.into_iter().filter_map(|side| ed.first_inst(side)).collect();
    first_hoisted.inspect(|&point| ed.forget_variables_of(&left, point)).is_some()
}

/// Moves the instruction that all predecessors of `block` end with into it, if at most one operand needs a phi.
pub(super) fn sink(ed: &mut Editor<'_>, cfg: &Cfg, block: Block) -> bool {
    let Some(Twins { insts, result_phi, differing }) = sinkable(ed.view(), cfg, block) else { return false };
    let kept = insts[0];
    if let Some(index) = differing {
        let phi = ed.add_phi(block, ed.type_of(ed.operand(kept, index)));
        for &inst in &insts {
            ed.add_incoming(phi, ed.operand(inst, index), ed.block_of(inst));
        }
        ed.set_operand(kept, index, phi);
    }
    ed.move_before(ed.first_non_phi(block), kept);
    if let Some(phi) = result_phi {
        ed.replace(phi, kept);
    }
    insts[1..].iter().for_each(|&other| merge(ed, kept, other));
    true
}

struct Twins {
    /// The last instruction of each predecessor.
    insts: SmallVec<[Inst; 4]>,
    /// The phi that merges their results.
    result_phi: Option<Inst>,
    /// The operand in which they differ.
    differing: Option<usize>,
}

fn sinkable(f: Function<'_>, cfg: &Cfg, block: Block) -> Option<Twins> {
    let last = |branch: Inst| f.prev_inst(branch).filter(|_| f.op(branch) == Op::Br && f.block_of(branch) != block);
    let insts: SmallVec<[Inst; 4]> = f.users(block).take(MAX_EDGES + 1).map(last).collect::<Option<_>>()?;
    let (&first, others) = insts.split_first()?;
    if others.is_empty() || insts.len() > MAX_EDGES || !others.iter().all(|&other| are_twins(f, first, other)) {
        return None;
    }
    if !cfg.is_reachable(block) || cfg.is_cycle_head(block) {
        return None;
    }
    let result_phi = f.users(first).next();
    let feeds_phi = |&inst: &Inst| match result_phi {
        Some(phi) => f.op(phi) == Op::Phi && f.block_of(phi) == block && f.has_one_use(inst) && f.users(inst).eq([phi]),
        None => f.is_unused(inst),
    };
    let differs = |&index: &usize| others.iter().any(|&other| f.operand(other, index) != f.operand(first, index));
    let mut differing = (0..f.operands(first).len()).filter(differs);
    let (differing, None) = (differing.next(), differing.next()) else { return None };
    let can_vary = |index| insts.iter().all(|&inst| can_be_phi(f, inst, index, f.operand(first, index)));
    // A block that is no longer reachable may be its own dominator.
    let uses_own_block = f.operand_insts(first).any(|input| f.block_of(input) == block);
    (insts.iter().all(feeds_phi) && differing.is_none_or(can_vary) && !uses_own_block).then_some(Twins {
        insts,
        result_phi,
        differing,
    })
}

/// Whether operand `index` of `inst` may be merged with `other` in a phi, at no loss to later passes.
fn can_be_phi(f: Function<'_>, inst: Inst, index: usize, other: Value) -> bool {
    let operand = f.operand(inst, index);
    let ty = f.type_of(operand);
    let is_alloca = operand.as_inst().is_some_and(|def| matches!(f.op(def), Op::Alloca { .. }));
    let suits = match f.op(inst) {
        // An address is better kept in sight: its offset folds into the access.
        Op::Store(_) => index == 0,
        Op::Call(_) => {
            let is_plain = |call: llathe_ir::Call<'_>| call.function().is_some() && !call.is_intrinsic();
            index > 0
                && f.call(inst)
                    .is_some_and(|call| is_plain(call) && !call.arg_has_attr(index - 1, AttrKind::SwiftError))
        }
        Op::Binary(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Cast(_) | Op::FNeg => !operand.is_const(),
        Op::InsertValue => index < 2,
        _ => false,
    };
    suits && !is_alloca && ty == f.type_of(other) && (ty.is_scalar() || ty.is_aggregate() || ty.is_vector())
}
