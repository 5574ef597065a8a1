//! Keeps one copy of the code that several blocks end with, if they then go to the same places ("cross-jumping").
//!
//! Operands that differ become phis. A block that is left empty goes, which may let its predecessors merge in turn, so
//! whole regions fold from the bottom up. `plan` decides by the bytes of WebAssembly that are saved. Merging hides
//! constants from other passes, so this one runs last.

mod plan;

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::Cfg;
use llathe_ir::{AttrKind, Block, Editor, Function, Inst, Op, Sort, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::simplifycfg::blocks::{absorb_successor, bypass, fold_trivial_phis};
use super::simplifycfg::common_code::unite;
use crate::PassContext;
use crate::utils::branches::has_few_phi_edges;
use plan::{Plan, Slot};

/// The steps that any function may take, and those for each of its instructions.
const BASE_BUDGET: usize = 10_000;
const BUDGET_PER_INST: usize = 32;
/// Among this many different endings, no more are told apart.
const MOST_ENDINGS: usize = 48;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    // A block belongs to one funclet, and a fuzzer learns from each branch.
    let is_funclet = |block| matches!(ed.op(ed.first_non_phi(block)), Op::CatchPad | Op::CleanupPad);
    let has_personality = ed.global().as_function().is_some_and(|info| info.personality.is_some());
    if has_personality && ed.blocks().any(is_funclet)
        || ed.has_attr(AttrKind::PresplitCoroutine)
        || ed.has_attr(AttrKind::OptForFuzzing)
    {
        return;
    }
    let cfg = context.analysis::<Cfg>(ed.view());
    let order = cfg.reverse_postorder();
    let mut merger = Merger {
        cfg: &cfg,
        stand_ins: SecondaryMap::new(),
        joins: order.iter().copied().filter(|&block| cfg.predecessors(block).len() > 1).collect(),
        budget: BASE_BUDGET + BUDGET_PER_INST * ed.inst_count(),
        merged: 0,
    };
    let mut blocks: Vec<Block> = order.to_vec();
    blocks.retain(|&block| matches!(ed.op(ed.terminator(block)), Op::Ret | Op::Unreachable));
    merger.merge_among(ed, &blocks);
    while let Some(join) = merger.joins.pop().filter(|_| merger.budget > 0) {
        if ed.has_block(join) && has_few_phi_edges(ed.view(), join) {
            blocks.clear();
            blocks.extend(ed.predecessors(join).filter(|&block| merger.original(block).is_some()));
            if !is_plainly_apart(ed.view(), &blocks) {
                merger.merge_among(ed, &blocks);
            }
        }
    }
    context.count("merged", merger.merged);
}

/// A target, and whether going there repeats a loop.
type Edge = (Block, bool);

struct Merger<'a> {
    /// The graph as it was.
    cfg: &'a Cfg,
    /// For each new block, an old one that it has taken over from.
    stand_ins: SecondaryMap<Block, Option<Block>>,
    /// The blocks whose predecessors are still to be compared.
    joins: Vec<Block>,
    budget: usize,
    merged: usize,
}

impl Merger<'_> {
    /// The block of the old graph that stands where `block` does, unless it is unreachable.
    fn original(&self, block: Block) -> Option<Block> {
        self.stand_ins[block].or_else(|| self.cfg.is_reachable(block).then_some(block))
    }

    /// Blocks with the same targets are in the same loops, unless one enters a loop that the other repeats.
    fn exit(&self, f: Function<'_>, block: Block) -> Option<(Op, [Option<Edge>; 2])> {
        let op = f.op(f.terminator(block));
        let repeats = |target: Block| {
            self.stand_ins[target].is_none()
                && self.cfg.is_cycle_head(target)
                && self.original(block).is_some_and(|source| self.cfg.is_retreating(source, target))
        };
        let mut edges = f.successors(block).map(|target| (target, repeats(target)));
        let edges = [edges.next(), edges.next()];
        let is_plain = matches!(op, Op::Br | Op::Ret | Op::Unreachable) || op == Op::CondBr && edges[0] != edges[1];
        // A shared latch would add a jump to each iteration.
        let is_latch = edges.iter().flatten().any(|edge| edge.1);
        (is_plain && (!is_latch || f.is_for_size())).then_some((op, edges))
    }

    fn merge_among(&mut self, ed: &mut Editor<'_>, blocks: &[Block]) {
        let f = ed.view();
        let exits = blocks.iter().filter_map(|&block| Some((self.exit(f, block)?, f.terminator(block))));
        let sets = self.alike_endings(f, repeated(exits));
        // The sets that have most in common come last, and go first. Their new block then takes their place in the others.
        let mut successors = FxHashMap::<Block, Block>::default();
        let mut shared_blocks = Vec::new();
        for mut members in sets.into_iter().rev() {
            for member in &mut members {
                *member =
                    std::iter::successors(Some(*member), |it| successors.get(it).copied()).last().unwrap_or(*member);
            }
            members.sort_values();
            members.dedup();
            if let Some(plan) = plan::plan(ed.view(), &members, &mut self.budget) {
                let shared = merge(ed, &members, plan);
                self.stand_ins[shared] = self.original(members[0]);
                self.merged += members.len() - 1;
                successors.extend(members.iter().map(|&member| (member, shared)));
                shared_blocks.push((shared, members));
            }
        }
        for (shared, members) in shared_blocks {
            if ed.has_block(shared) {
                members
                    .into_iter()
                    .for_each(|member| _ = ed.has_block(member) && bypass(ed, self.cfg, member, Some(false)));
                ed.successors(shared).collect::<Vec<_>>().into_iter().for_each(|it| _ = fold_trivial_phis(ed, it));
                absorb_successor(ed, shared);
                self.joins.push(shared);
            }
        }
    }

    /// Splits sets of terminators by what stands before them. Gives every set of blocks that end alike before its subsets.
    fn alike_endings(&mut self, f: Function<'_>, exits: Vec<Cursors>) -> Vec<Vec<Block>> {
        let blocks = |cursors: &Cursors| cursors.iter().map(|&inst| f.block_of(inst)).collect();
        // A branch is worth sharing by itself.
        let mut work: Vec<_> = exits.into_iter().map(|it| (f.op(it[0]) == Op::CondBr, it)).collect();
        let mut sets = Vec::new();
        while let Some((is_new, cursors)) = work.pop() {
            self.budget = self.budget.saturating_sub(cursors.len());
            sets.extend(is_new.then(|| blocks(&cursors)));
            let is_listed = is_new || !f.op(cursors[0]).is_terminator();
            let endings = cursors.iter().filter_map(|&inst| above(f, inst)).map(|inst| (shape(f, inst), inst));
            let subsets = repeated(endings).into_iter().filter(|_| self.budget > 0);
            work.extend(subsets.map(|subset| (!is_listed || subset.len() < cursors.len(), subset)));
        }
        sets
    }
}

/// A quick answer for the commonest join: that of two blocks which end in different ways.
fn is_plainly_apart(f: Function<'_>, blocks: &[Block]) -> bool {
    let &[a, b] = blocks else { return blocks.len() < 2 };
    let (a, b) = (f.terminator(a), f.terminator(b));
    let kind_above = |inst| above(f, inst).map(|above| std::mem::discriminant(&f.op(above)));
    match (f.operands(a), f.operands(b)) {
        ([_], [_]) => kind_above(a).is_none() || kind_above(a) != kind_above(b),
        (a, b) => a.get(1..) != b.get(1..),
    }
}

/// The instruction before `inst` that could be shared.
fn above(f: Function<'_>, inst: Inst) -> Option<Inst> {
    let mut earlier = std::iter::successors(f.prev_inst(inst), |&inst| f.prev_inst(inst));
    earlier.find(|&it| !plan::is_skipped(f, it)).filter(|&it| f.op(it) != Op::Phi)
}

/// One instruction in each of several blocks.
type Cursors = SmallVec<[Inst; 4]>;

/// The sets of two or more instructions that have one key, in the order of their first.
fn repeated<K: PartialEq>(keyed: impl Iterator<Item = (K, Inst)>) -> Vec<Cursors> {
    let mut sets = SmallVec::<[(K, Cursors); 4]>::new();
    for (key, inst) in keyed {
        if let Some(set) = sets.iter_mut().find(|set| set.0 == key) {
            set.1.push(inst);
        } else if sets.len() < MOST_ENDINGS {
            sets.push((key, Cursors::from_slice(&[inst])));
        }
    }
    sets.into_iter().map(|set| set.1).filter(|set| set.len() > 1).collect()
}

/// What instructions must have in common to be worth a closer look.
fn shape(f: Function<'_>, inst: Inst) -> (Op, Type, Option<Value>, bool) {
    let fixed = match f.op(inst) {
        Op::Call(_) => f.operands(inst).first(),
        Op::Gep(_) => f.operands(inst).last(),
        _ => None,
    };
    (f.op(inst), f.result_type(inst), fixed.copied().filter(|it| it.is_const()), f.has_one_use(inst))
}

/// Gives the new block that the members now end in.
fn merge(ed: &mut Editor<'_>, members: &[Block], plan: Plan) -> Block {
    let firsts = plan.rows.last().expect("the terminators are a row");
    let tails: Vec<Block> = firsts.iter().map(|&first| ed.split_block(first)).collect();
    let shared = ed.add_block_after(tails[tails.len() - 1]);
    let (mut operands, terminator) = (plan.passed, plan.rows[0][0]);
    for column in plan.columns.iter().rev() {
        let mut value = column.values[0];
        if column.needs_phi {
            let phi = ed.add_phi(shared, ed.type_of(value));
            column.values.iter().zip(members).for_each(|(&value, &member)| ed.add_incoming(phi, value, member));
            value = phi.into();
        }
        operands.extend(column.slots.iter().map(|&slot| (slot, value)));
    }
    for (slot, value) in operands {
        match slot {
            Slot::Operand(inst, index) => ed.set_operand(inst, index, value),
            Slot::Phi(phi) => ed.add_incoming(phi, value, shared),
        }
    }
    for row in plan.rows.iter().rev() {
        let kept = if row[0] == terminator { ed.duplicate(terminator) } else { row[0] };
        row[1..].iter().for_each(|&other| unite(ed, kept, other));
        if row[0] != terminator {
            ed.detach(kept);
        }
        ed.append(shared, kept);
    }
    members.iter().for_each(|&member| ed.set_operand(ed.terminator(member), 0, shared));
    ed.forget_variables(&tails, &[shared]);
    ed.delete_blocks(&tails);
    shared
}
