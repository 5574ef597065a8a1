//! Jump threading: sends edges past a small block whose branch they decide, as when a phi of constants is tested at
//! once.
//!
//! The block's instructions are copied onto the edges, once for each target. Its values that are used further on then
//! have several definitions, so they go through a stack slot, and all slots are promoted together at the end.

use llathe_ir::graph::Cfg;
use llathe_ir::{Align, AttrKind, BinOp, Block, Editor, Effects, Function, Inst, Op, Sort, Type, Use, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::branches::{MAX_PHI_EDGES, has_few_phi_edges, target_for};
use super::promote::Promoter;
use crate::analysis::conditions::{Comparison, Condition, value_on_edge};
use crate::analysis::value_ranges::{Point, ValueRanges};
use crate::{PassContext, RemarkKind};

/// How many instructions are looked at in a block, beyond those that may be copied.
const MAX_INSTS: usize = 24;

/// What some of a block's values are on one edge.
type Known = SmallVec<[(Value, Value); 8]>;

fn translate(known: &Known, value: Value) -> Value {
    known.iter().find(|pair| pair.0 == value).map_or(value, |pair| pair.1)
}

/// An edge into a block, and where the block then goes.
struct Path {
    edge: Use,
    target: Block,
    known: Known,
    /// How many instructions that turn into code have to be copied.
    cost: usize,
}

pub(crate) struct Threader<'r> {
    /// How many instructions that turn into code may be copied for an edge.
    pub max_copied: usize,
    /// Without these, only constants and the branch that takes the edge can decide.
    pub ranges: Option<&'r ValueRanges>,
    /// Edges that have not changed at either end since the edit count was this have been tried.
    pub since: u64,
}

impl Threader<'_> {
    pub(crate) fn run(&self, ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
        let cfg = context.analysis::<Cfg>(ed.view());
        let mut slots = Vec::new();
        for &block in cfg.reverse_postorder() {
            let mut paths = self.paths_through(ed.view(), &cfg, block);
            if paths.is_empty() {
                continue;
            }
            context.count("threaded", paths.len());
            context.remark(RemarkKind::Passed, "Threaded", ed.view(), ed.terminator(block), || {
                format!("branch skipped on {} of the ways to it, where its outcome is known", paths.len())
            });
            slots.extend(demote_escaping_values(ed, block));
            paths.sort_on(|path| (path.cost > 0).then_some(path.target));
            for shared in paths.chunk_by(|a, b| a.target == b.target && a.cost > 0 && b.cost > 0) {
                thread(ed, shared, block);
            }
        }
        if !slots.is_empty() {
            let mut promoter = Promoter::new(ed.view(), context);
            slots.into_iter().for_each(|(slot, ty)| promoter.promote(ed, slot, ty));
        }
    }

    /// The edges into `block` that can be threaded. The cheap tests come first, as few blocks have any.
    fn paths_through(&self, f: Function<'_>, cfg: &Cfg, block: Block) -> Vec<Path> {
        let is_new = |block| f.block_changed_since(block, self.since);
        let is_due = |edge: &Use| is_new(block) || is_new(f.block_of(edge.user));
        let is_candidate = is_tested_join(f, block)
            // Threading past the head of a loop would give the loop a second entry.
            && !cfg.is_cycle_head(block)
            && f.uses(block).any(|edge| is_due(&edge))
            && f.block_insts(block).nth(MAX_INSTS.saturating_add(self.max_copied)).is_none();
        let Some(slice) = is_candidate.then(|| deciding_insts(f, block)).flatten() else { return Vec::new() };
        let target_on = |edge: Use| {
            (f.op(edge.user).is_plain_branch() && f.block_of(edge.user) != block).then_some(())?;
            let (known, end) = (self.evaluate(f, slice.iter().copied(), edge, block), f.terminator(block));
            Some((edge, target_for(f, end, self.refine(f, translate(&known, f.operand(end, 0)), edge, block))?))
        };
        let mut decided = f.uses(block).filter(is_due).filter_map(target_on).peekable();
        if decided.peek().is_none() || !f.block_insts(block).all(|inst| can_copy(f, inst)) {
            return Vec::new();
        }
        decided.filter_map(|(edge, target)| self.follow(f, edge, block, target)).collect()
    }

    /// What some instructions of `block`, in their order, give when it is entered on `edge`.
    fn evaluate(&self, f: Function<'_>, insts: impl Iterator<Item = Inst>, edge: Use, block: Block) -> Known {
        let mut known = Known::new();
        for inst in insts {
            let value = match f.op(inst) {
                Op::Phi => f.incoming_from(inst, f.block_of(edge.user)),
                _ => self.constant_on_edge(f, inst, &known, edge, block),
            };
            known.extend(value.map(|value| (inst.into(), value)));
        }
        known
    }

    /// The way from `edge` through `block` to `target`, if little has to be copied for it.
    fn follow(&self, f: Function<'_>, edge: Use, block: Block, target: Block) -> Option<Path> {
        let (known, middle) = (self.evaluate(f, f.block_insts(block), edge, block), middle(f, block));
        let mut copied = SmallVec::<[Inst; 8]>::new();
        for &inst in middle.iter().rev().filter(|&&inst| translate(&known, inst.into()) == inst.into()) {
            let is_needed = |user| f.block_of(user) != block || copied.contains(&user);
            if !f.intrinsic(inst).is_some_and(|id| id.is_marker())
                && (!f.effects(inst).can_drop() || f.users(inst).any(is_needed))
            {
                copied.push(inst);
            }
        }
        let cost = copied.len();
        (cost <= self.max_copied && target != block && has_few_phi_edges(f, target)).then_some(Path {
            edge,
            target,
            known,
            cost,
        })
    }

    /// The constant that `value` is on an edge, or else `value`.
    fn refine(&self, f: Function<'_>, value: Value, edge: Use, block: Block) -> Value {
        let by_range = || self.ranges?.constant_at(f, value, Point::edge(f, f.block_of(edge.user), block));
        if value.is_const() { value } else { value_on_edge(f, edge, value).or_else(by_range).unwrap_or(value) }
    }

    /// The constant that `inst` gives on an edge.
    fn constant_on_edge(&self, f: Function<'_>, inst: Inst, known: &Known, edge: Use, block: Block) -> Option<Value> {
        if !f.effects(inst).can_speculate() {
            return None;
        }
        let refine = |&operand: &Value| self.refine(f, translate(known, operand), edge, block);
        let operands: SmallVec<[Value; 4]> = f.operands(inst).iter().map(refine).collect();
        let (op, ty) = (f.op(inst), f.result_type(inst));
        match (op, &operands[..]) {
            _ if operands.iter().all(|operand| operand.is_const()) => f.fold(op, f.flags(inst), ty, &operands),
            (Op::Binary(BinOp::And), &[Value::FALSE, _] | &[_, Value::FALSE]) => Some(Value::FALSE),
            (Op::Binary(BinOp::Or), &[Value::TRUE, _] | &[_, Value::TRUE]) => Some(Value::TRUE),
            (Op::Select, &[Value::TRUE, arm, _] | &[Value::FALSE, _, arm]) => arm.is_const().then_some(arm),
            (Op::Select, &[_, first, second]) => (first == second && first.is_const()).then_some(first),
            (Op::ICmp(predicate), &[lhs, rhs]) if ty == Type::I1 => {
                if let Some(ranges) = self.ranges {
                    return ranges
                        .decide(f, predicate, [lhs, rhs], Point::edge(f, f.block_of(edge.user), block))
                        .map(Value::from);
                }
                Condition::on_edge(f, edge)?
                    .implies_comparison(f, Comparison::new(predicate, lhs, rhs))
                    .map(Value::from)
            }
            _ => None,
        }
    }
}

fn can_copy(f: Function<'_>, inst: Inst) -> bool {
    let is_unique = f.call(inst).is_some_and(|call| {
        call.has_attr(AttrKind::NoDuplicate) || call.intrinsic() == Some(llathe_ir::Intrinsic::NoAliasScopeDecl)
    });
    let ty = f.result_type(inst);
    // Nothing can be put before a pad to stand in for the value.
    let feeds_pad = || f.uses(inst).any(|site| f.op(point_of(f, site)).is_pad());
    let may_have_pads = f.global().as_function().is_some_and(|info| info.personality.is_some());
    let is_pinned = f.op(inst) != Op::Phi && f.effects(inst).contains(Effects::PINNED);
    let must_stay = is_unique || is_pinned || f.op(inst).is_pad() || may_have_pads && feeds_pad();
    !must_stay && (ty == Type::VOID || f.cx.store_size(ty).is_some())
}

fn is_tested_join(f: Function<'_>, block: Block) -> bool {
    matches!(f.op(f.terminator(block)), Op::CondBr | Op::Switch)
        && f.uses(block).nth(1).is_some()
        && f.uses(block).nth(MAX_PHI_EDGES).is_none()
}

/// The instructions of `block` that its branch is computed from, in order, if an edge can tell anything of those.
fn deciding_insts(f: Function<'_>, block: Block) -> Option<SmallVec<[Inst; 8]>> {
    let mut wanted: SmallVec<[Value; 8]> = smallvec::smallvec![f.operand(f.terminator(block), 0)];
    let (mut slice, mut has_phi) = (SmallVec::new(), false);
    for inst in f.block_insts_reversed(block).filter(|&inst| !f.is_unused(inst)) {
        if wanted.contains(&inst.into()) {
            wanted.retain(|value| *value != inst.into());
            if f.op(inst) == Op::Phi {
                has_phi = true;
            } else if f.effects(inst).can_speculate() {
                wanted.extend(f.operands(inst).iter().copied().filter(|operand| !operand.is_const()));
            }
            slice.push(inst);
        }
    }
    slice.reverse();
    (has_phi || !wanted.is_empty()).then_some(slice)
}

/// The block's instructions between its phis and its terminator.
fn middle(f: Function<'_>, block: Block) -> SmallVec<[Inst; 8]> {
    f.block_insts(block).filter(|&inst| f.op(inst) != Op::Phi && inst != f.terminator(block)).collect()
}

/// Gives a stack slot to each value of `block` that is used beyond it and the edges out of it.
fn demote_escaping_values(ed: &mut Editor<'_>, block: Block) -> SmallVec<[(Inst, Type); 4]> {
    let mut slots = SmallVec::new();
    for inst in ed.block_insts(block).collect::<SmallVec<[Inst; 8]>>() {
        let outside: SmallVec<[Use; 8]> = ed.uses(inst).filter(|&site| ed.use_block(site) != block).collect();
        if outside.is_empty() {
            continue;
        }
        // A test is cheaper to repeat than to carry through all the joins on the way to its use.
        let is_above = |value: Value| value.as_inst().is_none_or(|def| ed.block_of(def) != block);
        if ed.match_icmp(inst.into()).is_some_and(|(_, tested, bound)| is_above(tested) && bound.is_const()) {
            replace_at_uses(ed, &outside, &|ed| ed.duplicate(inst));
            continue;
        }
        let (ty, start) = (ed.result_type(inst), ed.first_non_phi(ed.entry()));
        let slot = ed.before(start).alloca(ty, Align::ONE);
        let end = ed.terminator(block);
        ed.before(end).store(inst.into(), slot, Align::ONE);
        replace_at_uses(ed, &outside, &|ed| ed.create(Op::Load(llathe_ir::Access::plain(Align::ONE)), ty, &[slot]));
        slots.extend(slot.as_inst().map(|slot| (slot, ty)));
    }
    slots
}

/// The instruction before which the value of a use is needed.
fn point_of(f: Function<'_>, site: Use) -> Inst {
    if f.op(site.user) == Op::Phi { f.terminator(f.use_block(site)) } else { site.user }
}

/// Gives each use an instruction from `make`, right before it. The edges from one block share theirs, as a phi needs.
fn replace_at_uses(ed: &mut Editor<'_>, sites: &[Use], make: &dyn Fn(&mut Editor<'_>) -> Inst) {
    let mut made = FxHashMap::default();
    for &site in sites {
        let point = point_of(ed.view(), site);
        let new = *made.entry(point).or_insert_with(|| {
            let new = make(ed);
            ed.insert_before(point, new);
            new
        });
        ed.set_operand(site.user, site.index, new);
    }
}

/// Gives paths with one target a copy of `block` that goes straight there.
fn thread(ed: &mut Editor<'_>, paths: &[Path], block: Block) {
    let Path { edge, target, .. } = paths[0];
    let shortcut = ed.add_block_after(ed.block_of(edge.user));
    let (mut known, mut copies) = (Known::new(), SmallVec::<[Inst; 8]>::new());
    for inst in ed.block_insts(block).collect::<SmallVec<[Inst; 8]>>() {
        for mut record in ed.debug_records(inst).collect::<Vec<_>>() {
            record.map_values(|value| translate(&known, value));
            ed.append_debug_record(shortcut, record);
        }
        let on_path = |path: &Path| translate(&path.known, inst.into());
        let first = on_path(&paths[0]);
        let value = if first != inst.into() && paths.iter().all(|path| on_path(path) == first) {
            first
        } else if ed.op(inst) == Op::Phi {
            let phi = ed.add_phi(shortcut, ed.result_type(inst));
            paths.iter().for_each(|path| ed.add_incoming(phi, on_path(path), ed.block_of(path.edge.user)));
            copies.push(phi);
            phi.into()
        } else if inst == ed.terminator(block) {
            break;
        } else {
            let copy = ed.duplicate(inst);
            for index in 0..ed.operands(copy).len() {
                ed.set_operand(copy, index, translate(&known, ed.operand(copy, index)));
            }
            ed.append(shortcut, copy);
            copies.push(copy);
            copy.into()
        };
        known.push((inst.into(), value));
    }
    ed.at_end(shortcut).like(edge.user).br(target);
    ed.for_each_phi(target, |ed, phi| {
        let value = ed.incoming_from(phi, block).expect("a phi has an entry for each edge");
        ed.add_incoming(phi, translate(&known, value), shortcut);
    });
    for Path { edge, .. } in paths {
        ed.remove_incoming_edge(block, ed.block_of(edge.user));
        ed.set_operand(edge.user, edge.index, shortcut);
    }
    for copy in copies.into_iter().rev() {
        if ed.is_dead(copy) {
            ed.erase(copy);
        }
    }
}
