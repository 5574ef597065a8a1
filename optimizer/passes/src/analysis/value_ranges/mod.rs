//! The range of each integer at each point of a function, and whether a pointer is null there. It does the job of
//! LLVM's `LazyValueInfo` (LVI).
//!
//! One walk in reverse postorder gives each instruction a range from those of its operands, narrowed by the branches,
//! assumptions and accesses that dominate it. A backedge brings only what its own conditions say, but an induction
//! variable that cannot wrap keeps the bound that it starts from. A pointer counts as one bit, which is set unless it
//! is null. As for known bits, a range holds for every choice of `undef` and says nothing about poison.
//!
//! The result is a snapshot. It knows nothing of new code, and stays true while edits keep the program's meaning and
//! peel no cycle.

mod claims;
mod transfer;

use std::sync::Arc;

use cranelift_entity::{EntitySet, SecondaryMap};
use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{AttrKind, BinOp, Block, Flags, Function, Inst, IntPredicate, Intrinsic, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::conditions::{Condition, implied_predicate};
use super::known_bits::{KnownBits, Range, is_non_zero, is_well_defined, low_mask, stated_range};
use crate::pattern::{Match, Node};
use crate::{Analyses, Analysis};
use claims::Claim;

/// How many facts about one value are searched for those that dominate a point.
const MAX_FACTS: usize = 12;
/// Larger phis and switches are not examined.
const MAX_EDGES: usize = 64;

/// A claim that holds in all that `block` dominates, but within that block only past `after`.
struct Fact {
    block: Block,
    position: usize,
    after: Option<Inst>,
    claim: Claim,
}

/// Where a question is asked: just before an instruction, and for a terminator perhaps on one of its edges.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    inst: Inst,
    target: Option<Block>,
}

impl Point {
    pub(crate) fn before(inst: Inst) -> Self {
        Self { inst, target: None }
    }

    pub(crate) fn edge(f: Function<'_>, from: Block, to: Block) -> Self {
        Self { inst: f.terminator(from), target: Some(to) }
    }
}

pub(crate) struct ValueRanges {
    cfg: Arc<Cfg>,
    tree: Arc<DomTree>,
    /// One more than an index into `ranges`, for each instruction whose range is not full.
    defined: SecondaryMap<Inst, u32>,
    ranges: Vec<Range>,
    /// The facts about each value, in reverse postorder.
    facts: FxHashMap<Value, SmallVec<[Fact; 1]>>,
}

impl Analysis for ValueRanges {
    fn compute(f: Function<'_>, analyses: &mut Analyses) -> Self {
        Self::new(f, analyses, &pointers_of_interest(f, &mut f.insts()), None)
    }
}

impl ValueRanges {
    /// Knows only of the values that branches and assumptions are computed from.
    pub(crate) fn for_branches(f: Function<'_>, analyses: &mut Analyses) -> Self {
        let (mut wanted, mut found) = (EntitySet::with_capacity(f.inst_id_bound()), Vec::new());
        let ends = f.blocks().map(|block| f.terminator(block)).filter(|&end| f.op(end).is_plain_branch());
        let hints = f.insts_since(0).filter(|&inst| f.intrinsic(inst) == Some(Intrinsic::Assume));
        let mut work: Vec<Inst> = ends.chain(hints).collect();
        while let Some(user) = work.pop() {
            for inst in f.operand_insts(user).filter(|&inst| wanted.insert(inst)) {
                match f.op(inst) {
                    Op::Load(_) => continue,
                    op if op.call_info().is_some() && f.intrinsic(inst).is_none() => continue,
                    Op::ICmp(_) => found.push(inst),
                    _ => {}
                }
                work.push(inst);
            }
        }
        Self::new(f, analyses, &pointers_of_interest(f, &mut found.into_iter()), Some(&wanted))
    }

    fn new(
        f: Function<'_>,
        analyses: &mut Analyses,
        tested: &FxHashSet<Value>,
        wanted: Option<&EntitySet<Inst>>,
    ) -> Self {
        let (cfg, tree) = (analyses.get::<Cfg>(f), analyses.get(f));
        let defined = SecondaryMap::with_capacity(f.inst_id_bound());
        let mut found = Self { cfg: cfg.clone(), tree, defined, ranges: Vec::new(), facts: FxHashMap::default() };
        for (position, &block) in cfg.reverse_postorder().iter().enumerate() {
            if let [pred, ref others @ ..] = *cfg.predecessors(block)
                && others.iter().all(|&other| other == pred)
            {
                let claims = found.claims_on_edge(f, f.terminator(pred), block);
                found.learn(claims, block, position, None);
            }
            for inst in f.block_insts(block) {
                if wanted.is_none_or(|wanted| wanted.contains(inst))
                    && let Some(range) = found.evaluate(f, inst).filter(|range| !range.is_full())
                {
                    found.ranges.push(range);
                    found.defined[inst] = found.ranges.len() as u32;
                }
                let claims = match f.op(inst) {
                    Op::Load(access) | Op::Store(access) if !access.volatile && !tested.is_empty() => {
                        let pointer = accessed_object(f, inst);
                        if !tested.contains(&pointer)
                            || found.range_at(f, pointer, Point::before(inst)) == Some(NON_NULL)
                        {
                            continue;
                        }
                        smallvec::smallvec![(pointer, Claim::Within(NON_NULL))]
                    }
                    _ if f.intrinsic(inst) == Some(Intrinsic::Assume) => {
                        claims::of_condition(f, &found, Condition::new(f.operand(inst, 1), true), inst)
                    }
                    _ => continue,
                };
                found.learn(claims, block, position, Some(inst));
            }
        }
        found
    }
}

const NON_NULL: Range = Range { first: 1, last: 1, width: 1 };

/// The width at which values of `ty` are tracked.
fn tracked_width(ty: Type) -> Option<u32> {
    if ty == Type::PTR { Some(1) } else { ty.int_width().filter(|&width| width <= KnownBits::MAX_WIDTH) }
}

/// The pointers for which it is worth noting that they have been accessed: those that `insts` compare with null or
/// pass on.
fn pointers_of_interest(f: Function<'_>, insts: &mut dyn Iterator<Item = Inst>) -> FxHashSet<Value> {
    let mut tested = FxHashSet::default();
    if !f.has_attr(AttrKind::NullPointerIsValid) {
        for inst in insts {
            if let (Op::ICmp(_), &[pointer, Value::NULL]) = (f.op(inst), f.operands(inst))
                && tested.insert(pointer)
                && let Some((Op::Phi, entries)) = f.def(pointer)
            {
                tested.extend(entries.iter().step_by(2).filter(|value| !value.is_const()));
            }
            if let Some(call) = f.call(inst).filter(|call| call.intrinsic().is_none()) {
                tested.extend(call.args.iter().filter(|&&arg| !arg.is_const() && f.type_of(arg) == Type::PTR));
            }
        }
    }
    tested
}

/// The pointer that a load or store goes through. An access at an offset from null has no object either.
fn accessed_object(f: Function<'_>, access: Inst) -> Value {
    let pointer = f.operand(access, usize::from(matches!(f.op(access), Op::Store(_))));
    let step =
        pointer.as_inst().filter(|&gep| matches!(f.op(gep), Op::Gep(_)) && f.flags(gep).contains(Flags::INBOUNDS));
    step.map_or(pointer, |gep| f.operand(gep, 0))
}

impl ValueRanges {
    /// A range that holds a scalar integer of at most 128 bits, or a pointer, at `point`.
    pub(crate) fn range_at(&self, f: Function<'_>, value: Value, point: Point) -> Option<Range> {
        let mut range = self.range_of(f, value)?;
        if range.span() != 0 {
            self.each_claim(f, value, point, &mut |claim| {
                if let Claim::Within(bound) = claim {
                    range = range.narrowed(bound);
                }
            });
        }
        Some(range)
    }

    /// A range that holds `value` wherever it is used.
    pub(crate) fn range_of(&self, f: Function<'_>, value: Value) -> Option<Range> {
        let ty = f.type_of(value);
        let width = tracked_width(ty)?;
        let known = match value.as_inst() {
            Some(inst) => self.defined[inst].checked_sub(1).map(|index| self.ranges[index as usize]),
            None if value == Value::NULL => Some(Range::new(1, 0, 0)),
            None if ty.is_ptr() => is_non_zero(f, value).then_some(NON_NULL),
            None => f.imm(value).map(|bits| Range::new(width, bits, bits)).or_else(|| stated_range(f, value, width)),
        };
        Some(known.unwrap_or(Range::full(width)))
    }

    /// The constant that `value` is at `point`. A pointer can only be found to be null, which has no provenance.
    pub(crate) fn constant_at(&self, f: Function<'_>, value: Value, point: Point) -> Option<Value> {
        as_constant(f, f.type_of(value), self.range_at(f, value, point)?)
    }

    /// The constant that `inst` always gives.
    pub(crate) fn constant_of(&self, f: Function<'_>, inst: Inst) -> Option<Value> {
        as_constant(f, f.result_type(inst), self.ranges[self.defined[inst].checked_sub(1)? as usize])
    }

    /// Whether each cycle of the graph had only one entry.
    pub(crate) fn is_of_reducible_graph(&self) -> bool {
        let cfg = &self.cfg;
        cfg.reverse_postorder().iter().filter(|&&block| cfg.is_cycle_head(block)).all(|&head| {
            cfg.predecessors(head).iter().all(|&pred| !cfg.is_retreating(pred, head) || self.tree.dominates(head, pred))
        })
    }

    /// Whether `value` can be used by the first instruction of `block`.
    pub(crate) fn is_available(&self, f: Function<'_>, value: Value, block: Block) -> bool {
        value.as_inst().is_none_or(|inst| f.block_of(inst) != block)
            && self.tree.value_dominates(f, value, f.terminator(block))
    }

    /// The result of comparing two values at `point`, if it is always the same.
    pub(crate) fn decide(
        &self,
        f: Function<'_>,
        predicate: IntPredicate,
        [lhs, rhs]: [Value; 2],
        point: Point,
    ) -> Option<bool> {
        let has_ranges = !f.type_of(lhs).is_ptr() || rhs == Value::NULL && predicate.is_equality();
        if has_ranges
            && let Some(holds) = self.range_at(f, lhs, point)?.decide(predicate, self.range_at(f, rhs, point)?)
        {
            return Some(holds);
        }
        let mut known = SmallVec::<[IntPredicate; 8]>::new();
        self.each_claim(f, lhs, point, &mut |claim| match claim {
            Claim::Compares(stated, other) if other == rhs => known.push(stated),
            _ => {}
        });
        implied_predicate(&known, predicate)
    }

    fn each_claim(&self, f: Function<'_>, value: Value, point: Point, visit: &mut dyn FnMut(Claim)) {
        if value.is_const() {
            return;
        }
        let block = f.block_of(point.inst);
        if let Some((facts, position)) = self.facts.get(&value).zip(self.cfg.position(block)) {
            let earlier = &facts[..facts.partition_point(|fact| fact.position <= position)];
            for fact in earlier.iter().rev().take(MAX_FACTS).filter(|fact| self.tree.dominates(fact.block, block)) {
                let has_run =
                    |after| f.is_placed(after) && f.block_of(after) == block && f.comes_before(after, point.inst);
                if fact.block != block || fact.after.is_none_or(has_run) {
                    visit(fact.claim);
                }
            }
        }
        if let Some(target) = point.target {
            let claims = self.claims_on_edge(f, point.inst, target);
            claims.into_iter().filter(|claim| claim.0 == value).for_each(|claim| visit(claim.1));
        }
    }

    fn claims_on_edge(&self, f: Function<'_>, terminator: Inst, target: Block) -> claims::Claims {
        match Condition::towards(f, terminator, target) {
            Some(condition) => claims::of_condition(f, self, condition, terminator),
            None if f.op(terminator) == Op::Switch && f.operands(terminator).len() <= 2 * MAX_EDGES => {
                claims::of_switch(f, self, terminator, target)
            }
            None => SmallVec::new(),
        }
    }

    fn learn(&mut self, claims: claims::Claims, block: Block, position: usize, after: Option<Inst>) {
        for (value, claim) in claims {
            self.facts.entry(value).or_default().push(Fact { block, position, after, claim });
        }
    }

    fn evaluate(&self, f: Function<'_>, inst: Inst) -> Option<Range> {
        let (ty, point) = (f.result_type(inst), Point::before(inst));
        let width = tracked_width(ty)?;
        let n = Node::new(&f, inst);
        let of = |value| self.range_at(f, value, point);
        match n.op {
            Op::Phi => self.evaluate_phi(f, inst),
            Op::ICmp(predicate) => {
                self.decide(f, predicate, [n.a, n.b], point).map(|holds| Range::new(1, holds.into(), holds.into()))
            }
            Op::Select => self.evaluate_select(f, &n),
            Op::Gep(_) if n.has(Flags::INBOUNDS) && !f.has_attr(AttrKind::NullPointerIsValid) => {
                of(n.a).filter(|&base| base == NON_NULL)
            }
            Op::Gep(_) => None,
            _ if ty.is_ptr() => is_non_zero(f, n.value()).then_some(NON_NULL),
            Op::Load(_) => stated_range(f, n.value(), width),
            _ if n.op.call_info().is_some() && n.intrinsic.is_none() => stated_range(f, n.value(), width),
            _ => transfer::result(f, &n, width, &of),
        }
    }

    fn evaluate_select(&self, f: Function<'_>, n: &Node) -> Option<Range> {
        let point = Point::before(n.inst);
        let arm = |value, truth| {
            let mut range = self.range_at(f, value, point)?;
            // The test and the arm may each pick their own value for an `undef`.
            if !value.is_const() && is_well_defined(f, value) {
                for claim in claims::of_condition(f, self, Condition::new(n.a, truth), n.inst) {
                    if let (true, Claim::Within(bound)) = (claim.0 == value, claim.1) {
                        range = range.narrowed(bound);
                    }
                }
            }
            Some(range)
        };
        match self.constant_at(f, n.a, point) {
            Some(Value::TRUE) => arm(n.b, true),
            Some(_) => arm(n.c, false),
            None => Some(arm(n.b, true)?.hull(arm(n.c, false)?)),
        }
    }

    fn evaluate_phi(&self, f: Function<'_>, phi: Inst) -> Option<Range> {
        let block = f.block_of(phi);
        let entries = Some(f.incoming(phi)).filter(|entries| entries.len() <= MAX_EDGES)?;
        let (mut all, mut starts): (Option<Range>, Option<Range>) = (None, None);
        // The orders in which every step is upward, or every step downward.
        let (mut rises, mut falls, mut steps) = (Flags::NSW | Flags::NUW, true, 0);
        for (value, pred) in entries {
            if value == phi.into() || f.cx.is_poison(value) || !self.cfg.is_reachable(pred) {
                continue;
            }
            let range = self.range_at(f, value, Point::edge(f, pred, block))?;
            all = Some(all.map_or(range, |all| all.hull(range)));
            match f
                .binary_node(value, BinOp::Add)
                .filter(|add| add.a == phi.into())
                .and_then(|add| Some((add, f.imm(add.b)?)))
            {
                Some((add, step)) => {
                    let is_negative = step >> (range.width - 1) != 0;
                    rises &= if is_negative { add.flags - Flags::NSW } else { add.flags };
                    falls &= is_negative && add.has(Flags::NSW);
                    steps += 1;
                }
                None if range.is_full() => return None,
                None => starts = Some(starts.map_or(range, |starts| starts.hull(range))),
            }
        }
        let (all, Some(starts), 1..) = (all?, starts, steps) else { return all };
        let (width, signed) = (all.width, falls || rises.contains(Flags::NSW));
        let (min, max) = starts.bounds(signed);
        Some(match () {
            () if falls => all.narrowed(Range::between(width, 0, max, true)),
            () if !rises.is_empty() => all.narrowed(Range::between(width, min, low_mask(width), signed)),
            () => all,
        })
    }
}

fn as_constant(f: Function<'_>, ty: Type, range: Range) -> Option<Value> {
    match range.span() {
        0 if ty.is_ptr() => (range.first == 0 && !f.has_attr(AttrKind::NullPointerIsValid)).then_some(Value::NULL),
        0 => Some(f.int(ty, range.first)),
        _ => None,
    }
}
