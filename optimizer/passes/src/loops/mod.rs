//! Loop transforms, and the walk that they share.
//!
//! The walk makes every loop canonical and visits them from the last to the first, so inner loops come before the
//! loops around them. A transform touches only its loop, the end of the preheader and the start of the exits. So
//! nothing that dominates a loop has changed when its turn comes, and one forest and dominator tree serve a whole
//! round. Only the loops around a reshaped one must wait for the next round.

pub(crate) mod canonical;
pub(crate) mod closed;
pub(crate) mod copy;
pub(crate) mod deletion;
pub(crate) mod hints;
pub(crate) mod idiom;
pub(crate) mod indvars;
pub(crate) mod licm;
pub(crate) mod memory;
pub(crate) mod reduce;
pub(crate) mod reports;
pub(crate) mod rotate;
pub(crate) mod split;
pub(crate) mod unroll;
pub(crate) mod unswitch;

use llathe_ir::graph::DomTree;
use llathe_ir::{Block, Editor};
use rustc_hash::FxHashSet;

use crate::PassContext;
use crate::analysis::canonical_loop::CanonicalLoop;

/// How many levels of one nest can be reshaped by one run of a pass.
const MAX_ROUNDS: usize = 6;

/// Calls `visit` once on each loop that has a canonical form.
pub(crate) fn each_loop(
    ed: &mut Editor<'_>,
    context: &mut PassContext<'_>,
    visit: &mut dyn FnMut(&mut Editor<'_>, &mut PassContext<'_>, CanonicalLoop<'_>),
) {
    let mut waiting: Option<FxHashSet<Block>> = None;
    for _ in 0..MAX_ROUNDS {
        let Some(forest) = canonical::canonicalize(ed, context) else { return };
        let tree = context.analysis::<DomTree>(ed.view());
        let mut is_stale = vec![false; forest.len()];
        let mut deferred = FxHashSet::default();
        for natural in forest.inner_first() {
            let is_due = waiting.as_ref().is_none_or(|headers| headers.contains(&natural.header()));
            let graph = ed.graph_edit_count();
            if is_due && is_stale[natural.index()] {
                deferred.insert(natural.header());
            } else if is_due && let Some(target) = CanonicalLoop::new(natural, &tree) {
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
