//! Leaves SSA form: gives values locals, sharing them wherever that saves a copy or a local.
//!
//! Each phi has a second variable, its inbox, which predecessors write just before they leave and which the phi reads
//! on entry (method I of Sreedhar et al., "Translating Out of Static Single Assignment Form"). So no edge is split.
//! Variables whose ranges overlap only where they hold the same value are then merged, which removes nearly every copy
//! (Boissinot et al., "Revisiting Out-of-SSA Translation").

mod color;
mod contents;
mod copies;
mod liveness;
mod origins;
mod range;

pub(crate) use contents::Contents;

use crate::code::{Exit, Op};
use crate::debug::{Origin, Trace};
use crate::flow::{self, Flow};
use crate::graph::{Groups, NONE, UnionFind};
use crate::ssa::{Function, Source, Stacked, StackedCopy};
use copies::{Move, Moves};
use liveness::Variables;

/// Turns stack code on values into stack code on locals. With a trace it keeps the origins, and says what the locals hold.
pub(crate) fn assign(
    function: &Function,
    parameters: usize,
    mut stacked: Stacked,
    predecessors: &Groups,
    trace: Option<&Trace>,
) -> (Flow, Contents) {
    let mut variables = liveness::analyze(function, parameters, &stacked, predecessors);
    let mut classes = coalesce(&mut variables, &stacked);
    let (colors, locals) = color::color(&variables.list, parameters);
    let local_of: Vec<u32> = (0..colors.len() as u32).map(|variable| colors[classes.find(variable) as usize]).collect();
    let local = |value| local_of[variables.of(value) as usize];
    let inbox = |phi| local_of[variables.inbox(phi) as usize];

    let contents = trace.filter(|trace| !trace.records.is_empty()).and_then(|trace| {
        let mut is_described = vec![false; function.insts.len()];
        trace.described().for_each(|value| is_described[value as usize] = true);
        let (stacked, parameters) = (&stacked, parameters as u32);
        contents::Analysis { stacked, predecessors, parameters, is_described, local: &local, inbox: &inbox }.run()
    });
    let all_origins =
        trace.map(|trace| (0..stacked.blocks.len() as u32).map(|index| origins::of_block(&stacked, index, trace)));
    let mut all_origins = all_origins.into_iter().flatten().collect::<Vec<_>>().into_iter();
    stacked.ops.iter_mut().filter_map(Op::local_mut).for_each(|value| *value = local(*value));
    let residue = |copy: &StackedCopy| {
        let source = match copy.source {
            Source::Stack => None,
            Source::Local => Some(Op::Get(local(copy.value))),
            Source::Constant => Some(function.inst(copy.value).op),
        };
        let (target, local) = (function.inst(copy.phi).home, inbox(copy.phi));
        (source != Some(Op::Get(local))).then_some(Move { target, local, source })
    };
    let mut moves: Vec<Moves> = stacked
        .blocks
        .iter()
        .map(|it| stacked.copies[it.copies.clone()].iter().filter_map(residue).collect())
        .collect();
    let mut exits: Vec<Exit> = stacked.blocks.iter_mut().map(|block| std::mem::take(&mut block.exit)).collect();
    let edges = copies::split_edges(&mut moves, &mut exits, predecessors);
    let mut phis = stacked.phis.as_slice();
    let mut blocks = Vec::with_capacity(stacked.blocks.len() + edges.len());
    let mut targets = Vec::new();
    for (((index, block), moves), exit) in (0..).zip(stacked.blocks).zip(&moves).zip(exits) {
        let mut ops = Vec::with_capacity(block.ops.len() + 2 * moves.len());
        let own = phis.split_off(..phis.iter().take_while(|&&(home, _)| home == index).count()).unwrap_or_default();
        // Reading every source before writing any target makes the copies simultaneous.
        for &(_, phi) in own.iter().filter(|&&(_, phi)| inbox(phi) != local(phi)) {
            ops.push(Op::Get(inbox(phi)));
            targets.push(Op::Set(local(phi)));
        }
        ops.extend(targets.drain(..).rev());
        let mut origins = all_origins.next().unwrap_or_default();
        if let Some(&first) = origins.first() {
            origins.splice(..0, std::iter::repeat_n(Origin { point: NONE, ..first }, ops.len()));
        }
        ops.extend_from_slice(&stacked.ops[block.ops]);
        if !moves.is_empty() {
            copies::write(moves, &mut ops);
        }
        blocks.push(flow::Block::new(ops, exit).with_origins(origins));
    }
    blocks.extend(edges);
    (Flow::new(blocks, locals, parameters, trace.is_some()), contents.unwrap_or_default())
}

/// Merges the two sides of each copy where it can. A merged variable is left with an empty range.
fn coalesce(variables: &mut Variables, stacked: &Stacked) -> UnionFind {
    let mut classes = UnionFind::new(variables.list.len());
    let reads = stacked.phis.iter().map(|&(_, phi)| (phi, phi));
    let writes = stacked.copies.iter().filter(|copy| copy.source == Source::Local).map(|copy| (copy.phi, copy.value));
    // Merging is linear in the ranges, which only contrived webs of phis make long again and again.
    let mut budget = 100_000 + 200 * (stacked.ops.len() + stacked.copies.len());
    for (phi, value) in reads.chain(writes) {
        let (a, b) = (classes.find(variables.inbox(phi)), classes.find(variables.of(value)));
        // The lower number stands for both, so a parameter keeps its own.
        let (low, high) = (a.min(b), a.max(b));
        let Ok([kept, merged]) = variables.list.get_disjoint_mut([low as usize, high as usize]) else { continue };
        let Some(left) = budget.checked_sub(kept.range.len().min(merged.range.len())) else { continue };
        budget = left;
        if !kept.range.conflicts_with(&merged.range) {
            budget = budget.saturating_sub(kept.range.absorb(std::mem::take(&mut merged.range)) / 8);
            kept.constants += merged.constants;
            kept.takes_zero |= merged.takes_zero;
            classes.attach(high, low);
        }
    }
    classes
}
