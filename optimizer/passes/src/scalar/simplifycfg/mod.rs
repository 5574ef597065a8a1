//! Simplifies the control-flow graph.
//!
//! Each iteration deletes unreachable blocks, applies the local rules to every block in reverse postorder, and then
//! threads edges past branches whose outcome they decide. Iterations repeat while they change something, up to a limit.
//! An iteration, like a later run, looks only at the blocks beside a change.

pub(super) mod blocks;
pub(super) mod common_code;
mod selects;
mod terminators;
mod undefined;

use llathe_ir::graph::Cfg;
use llathe_ir::{AttrKind, Block, Editor, Function};

use crate::PassContext;
use crate::utils::branches::{MAX_PHI_EDGES, delete_unreachable_blocks, has_few_phi_edges};
use crate::utils::threading::Threader;
pub(crate) use terminators::is_needless_invoke;

const MAX_ITERATIONS: usize = 12;
/// How many instructions are copied to thread an edge.
const MAX_COPIED: usize = 2;

/// Which of the optional rules apply.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Options {
    /// A phi takes the selector of a switch in place of the constant that it equals.
    pub forwards_selector: bool,
    /// A switch on one run of numbers becomes a comparison.
    pub checks_ranges: bool,
    pub hoists: bool,
    pub sinks: bool,
    /// Code under a branch may come to run on both paths.
    pub speculates: bool,
    /// More of it may, if the branch is marked `!unpredictable`.
    pub speculates_unpredictable: bool,
    /// A conditional branch that can go both ways may be rewritten or bypassed.
    pub simplifies_branches: bool,
    /// Whether the empty blocks at the head of a loop all stay, or may all go. Otherwise just its preheader stays.
    pub keeps_loops: Option<bool>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            forwards_selector: false,
            checks_ranges: true,
            hoists: true,
            sinks: true,
            speculates: true,
            speculates_unpredictable: false,
            simplifies_branches: true,
            keeps_loops: None,
        }
    }
}

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>, mut options: Options) {
    // A fuzzer learns from each branch.
    options.simplifies_branches &= !ed.has_attr(AttrKind::OptForFuzzing);
    let blocks_before = ed.blocks().count();
    let mut since = context.settled_at();
    undefined::cut_dead_ends(ed, since);
    for iteration in 1..=MAX_ITERATIONS {
        let before = ed.edit_count();
        let cfg = delete_unreachable_blocks(ed, context);
        for &block in cfg.reverse_postorder() {
            if ed.has_block(block) && is_near_change(ed.view(), &cfg, block, since) {
                while ed.has_block(block) && simplify_block(ed, &cfg, block, options) {}
            }
        }
        if iteration < MAX_ITERATIONS && options.simplifies_branches {
            Threader { max_copied: MAX_COPIED, ranges: None, since }.run(ed, context);
        }
        if ed.edit_count() == before {
            break;
        }
        since = before;
    }
    delete_unreachable_blocks(ed, context);
    context.count("blocks", blocks_before.saturating_sub(ed.blocks().count()));
}

/// Whether `block` or a neighbour has changed since the edit count was `since`.
fn is_near_change(f: Function<'_>, cfg: &Cfg, block: Block, since: u64) -> bool {
    let has_changed = |block| f.block_changed_since(block, since);
    has_changed(block)
        || cfg.predecessors(block).iter().copied().any(has_changed)
        || f.successors(block).any(has_changed)
}

/// Applies one rule. `cfg` is the graph as the iteration began, and only tells loops from other joins.
fn simplify_block(ed: &mut Editor<'_>, cfg: &Cfg, block: Block, options: Options) -> bool {
    if block != ed.entry() && ed.is_unused(block) {
        ed.delete_blocks(&[block]);
        return false;
    }
    let speculates = options.simplifies_branches && options.speculates;
    blocks::fold_trivial_phis(ed, block)
        || terminators::fold(ed, block, options)
        || undefined::avoid_dead_ends(ed, block)
        || blocks::absorb_successor(ed, block)
        || options.simplifies_branches && options.hoists && common_code::hoist(ed, block)
        || speculates && selects::flatten_branch(ed, block, options.speculates_unpredictable)
        || speculates && selects::merge_range_checks(ed, block)
        || options.sinks && common_code::sink(ed, cfg, block)
        || blocks::bypass(ed, cfg, block, options.keeps_loops)
}

/// Whether the phis of `block` take the same values from two of its predecessors.
fn phis_agree(f: Function<'_>, block: Block, first: Block, second: Block) -> bool {
    f.phis(block).all(|phi| f.incoming_from(phi, first) == f.incoming_from(phi, second))
}
