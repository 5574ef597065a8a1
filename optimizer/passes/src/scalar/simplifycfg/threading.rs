//! Sends an edge past a small block whose branch it decides, as when a phi of constants is tested at once.
//!
//! The block's instructions are copied onto the edge. Its values that are used further on then have several
//! definitions, so they go through a stack slot, and all slots are promoted together at the end.

use llathe_ir::graph::Cfg;
use llathe_ir::{Align, AttrKind, Block, Editor, Effects, Function, Inst, IntPredicate, Op, Type, Use, Value, fold};
use smallvec::SmallVec;

use super::{MAX_PHI_EDGES, has_few_phi_edges};
use crate::PassContext;
use crate::utils::branches::{target_for, value_on_edge};
use crate::utils::promote::Promoter;

/// How many instructions are looked at in a block, and how many that turn into code may be copied for an edge.
const MAX_INSTS: usize = 24;
const MAX_COPIED: usize = 2;

/// What some of a block's values are on one edge.
type Known = SmallVec<[(Value, Value); 8]>;

fn translate(known: &Known, value: Value) -> Value {
    known.iter().find(|pair| pair.0 == value).map_or(value, |pair| pair.1)
}

pub(super) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let cfg = context.analysis::<Cfg>(ed.view());
    let mut slots = Vec::new();
    for &block in cfg.reverse_postorder() {
        // Threading past the head of a loop would give the loop a second entry.
        if !is_candidate(ed.view(), block) || cfg.is_cycle_head(block) {
            continue;
        }
        let edges: SmallVec<[(Use, Block); 4]> =
            ed.uses(block).filter_map(|edge| Some((edge, decided_target(ed.view(), edge, block)?))).collect();
        if edges.is_empty() {
            continue;
        }
        context.count("threaded", edges.len());
        let escaping = demote_escaping_values(ed, block);
        for (edge, target) in edges {
            thread(ed, edge, block, target);
        }
        slots.extend(escaping);
    }
    if !slots.is_empty() {
        let mut promoter = Promoter::new(ed.view(), context);
        slots.into_iter().for_each(|(slot, ty)| promoter.promote(ed, slot, ty));
    }
}

fn is_candidate(f: Function<'_>, block: Block) -> bool {
    let can_copy = |inst| {
        let is_unique = f.call(inst).is_some_and(|call| {
            call.has_attr(AttrKind::NoDuplicate) || call.intrinsic() == Some(llathe_ir::Intrinsic::NoAliasScopeDecl)
        });
        let ty = f.result_type(inst);
        !is_unique
            && (f.op(inst) == Op::Phi || !f.effects(inst).contains(Effects::PINNED))
            && !f.op(inst).is_pad()
            && (ty == Type::VOID || f.cx.store_size(ty).is_some())
    };
    matches!(f.op(f.terminator(block)), Op::CondBr | Op::Switch)
        && f.uses(block).nth(1).is_some()
        && f.uses(block).nth(MAX_PHI_EDGES).is_none()
        && f.block_insts(block).nth(MAX_INSTS).is_none()
        && f.block_insts(block).all(can_copy)
}

/// The values of the phis of `block` on an edge.
fn phi_values(f: Function<'_>, block: Block, pred: Block) -> Known {
    f.phis(block)
        .map(|phi| (phi.into(), f.incoming_from(phi, pred).expect("a phi has an entry for each edge")))
        .collect()
}

/// The block's instructions between its phis and its terminator.
fn middle(f: Function<'_>, block: Block) -> SmallVec<[Inst; 8]> {
    f.block_insts(block).filter(|&inst| f.op(inst) != Op::Phi && inst != f.terminator(block)).collect()
}

/// The constant that `inst` gives on an edge.
fn constant_on_edge(f: Function<'_>, inst: Inst, known: &Known, edge: Use) -> Option<Value> {
    let refine = |&operand: &Value| {
        let value = translate(known, operand);
        value_on_edge(f, edge.user, edge.index, value).unwrap_or(value)
    };
    let operands: SmallVec<[Value; 4]> = f.operands(inst).iter().map(refine).collect();
    if operands.iter().all(|operand| operand.is_const()) {
        return f
            .effects(inst)
            .can_speculate()
            .then(|| fold::operation(f.cx, f.op(inst), f.flags(inst), f.result_type(inst), &operands))?;
    }
    // The same comparison may have chosen the edge.
    let (Op::ICmp(predicate), Op::CondBr) = (f.op(inst), f.op(edge.user)) else { return None };
    let (tested, lhs, rhs): (IntPredicate, _, _) = f.match_icmp(f.operand(edge.user, 0))?;
    let holds = if edge.index == 1 { tested } else { tested.inverse() };
    (*operands == [lhs, rhs] && (holds == predicate || holds == predicate.inverse()))
        .then(|| (holds == predicate).into())
}

/// Where the branch of `block` goes when it is entered on `edge`, if that is known and little has to be copied.
fn decided_target(f: Function<'_>, edge: Use, block: Block) -> Option<Block> {
    let pred = f.block_of(edge.user);
    if !f.op(edge.user).is_plain_branch() || pred == block {
        return None;
    }
    let mut known = phi_values(f, block, pred);
    let mut copied = 0;
    for inst in middle(f, block) {
        match constant_on_edge(f, inst, &known, edge) {
            Some(constant) => known.push((inst.into(), constant)),
            None => copied += usize::from(!f.intrinsic(inst).is_some_and(|id| id.is_marker())),
        }
    }
    let terminator = f.terminator(block);
    let selector = translate(&known, f.operand(terminator, 0));
    let target = target_for(f, terminator, value_on_edge(f, edge.user, edge.index, selector).unwrap_or(selector))?;
    (copied <= MAX_COPIED && target != block && has_few_phi_edges(f, target)).then_some(target)
}

/// Gives a stack slot to each value of `block` that is used beyond it and the edges out of it.
fn demote_escaping_values(ed: &mut Editor<'_>, block: Block) -> SmallVec<[(Inst, Type); 4]> {
    let mut slots = SmallVec::new();
    for inst in ed.block_insts(block).collect::<SmallVec<[Inst; 8]>>() {
        let outside: SmallVec<[Use; 8]> = ed.uses(inst).filter(|&site| ed.use_block(site) != block).collect();
        if outside.is_empty() {
            continue;
        }
        let (ty, start) = (ed.result_type(inst), ed.first_non_phi(ed.entry()));
        let slot = ed.before(start).alloca(ty, Align::ONE);
        let end = ed.terminator(block);
        ed.before(end).store(inst.into(), slot, Align::ONE);
        for site in outside {
            let point = if ed.op(site.user) == Op::Phi { ed.terminator(ed.use_block(site)) } else { site.user };
            let reloaded = ed.create(Op::Load(llathe_ir::Access::plain(Align::ONE)), ty, &[slot]);
            ed.insert_before(point, reloaded);
            ed.set_operand(site.user, site.index, reloaded);
        }
        slots.extend(slot.as_inst().map(|slot| (slot, ty)));
    }
    slots
}

fn thread(ed: &mut Editor<'_>, edge: Use, block: Block, target: Block) {
    let pred = ed.block_of(edge.user);
    let mut known = phi_values(ed.view(), block, pred);
    let shortcut = ed.add_block_after(pred);
    for inst in middle(ed.view(), block) {
        let value = constant_on_edge(ed.view(), inst, &known, edge).unwrap_or_else(|| {
            let copy = ed.duplicate(inst);
            for index in 0..ed.operands(copy).len() {
                ed.set_operand(copy, index, translate(&known, ed.operand(copy, index)));
            }
            ed.append(shortcut, copy);
            copy.into()
        });
        known.push((inst.into(), value));
    }
    ed.at_end(shortcut).like(edge.user).br(target);
    ed.for_each_phi(target, |ed, phi| {
        let value = ed.incoming_from(phi, block).expect("a phi has an entry for each edge");
        ed.add_incoming(phi, translate(&known, value), shortcut);
    });
    ed.remove_incoming_edge(block, pred);
    ed.set_operand(edge.user, edge.index, shortcut);
}
