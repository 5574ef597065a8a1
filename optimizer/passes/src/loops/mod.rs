//! Loop transforms, and the walk that they share.
//!
//! The walk puts every loop in loop-simplify form and visits them from the last to the first, so inner loops come
//! before the loops around them. A transform touches only its loop, the end of the preheader and the start of the
//! exits. So nothing that dominates a loop has changed when its turn comes, and one forest and dominator tree serve a
//! whole sweep. Only the loops around a reshaped one must wait for the next sweep.

pub(crate) mod cloning;
pub(crate) mod deletion;
pub(crate) mod hints;
pub(crate) mod idiom;
pub(crate) mod indvars;
pub(crate) mod lcssa;
pub(crate) mod licm;
pub(crate) mod loop_simplify;
pub(crate) mod lsr;
pub(crate) mod memory;
pub(crate) mod reports;
pub(crate) mod rotate;
pub(crate) mod skeleton;
pub(crate) mod unroll;
pub(crate) mod unswitch;

use llathe_ir::graph::DomTree;
use llathe_ir::{Block, Editor};
use rustc_hash::FxHashSet;

use crate::PassContext;
use crate::analysis::simplified_loop::SimplifiedLoop;

/// How many levels of one nest can be reshaped by one run of a pass.
const MAX_SWEEPS: usize = 6;

/// Calls `visit` once on each loop that can be put in loop-simplify form.
pub(crate) fn each_loop(
    ed: &mut Editor<'_>,
    context: &mut PassContext<'_>,
    visit: &mut dyn FnMut(&mut Editor<'_>, &mut PassContext<'_>, SimplifiedLoop<'_>),
) {
    let mut waiting: Option<FxHashSet<Block>> = None;
    for _ in 0..MAX_SWEEPS {
        let Some(forest) = loop_simplify::simplify_loops(ed, context) else { return };
        let tree = context.analysis::<DomTree>(ed.view());
        let mut is_stale = vec![false; forest.len()];
        let mut deferred = FxHashSet::default();
        for natural in forest.inner_first() {
            let is_due = waiting.as_ref().is_none_or(|headers| headers.contains(&natural.header()));
            let graph = ed.graph_edit_count();
            if is_due && is_stale[natural.index()] {
                deferred.insert(natural.header());
            } else if is_due && let Some(target) = SimplifiedLoop::new(natural, &tree) {
                visit(ed, context, target);
            }
            if let Some(parent) = natural.parent() {
                is_stale[parent.index()] |= is_stale[natural.index()] || ed.graph_edit_count() != graph;
            }
        }
        if deferred.is_empty() {
            return;
        }
        waiting = Some(deferred);
    }
}
