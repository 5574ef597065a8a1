//! `print<regions>`: the tree of parts of the graph that have one entry and one exit.
//!
//! A region runs from its entry up to, and without, a block that post-dominates it. No edge enters it but at the entry,
//! and none leaves but to the exit. Each block heads its smallest such region, and those that hold one block are left out.

use std::fmt::Write;

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::{Cfg, DomTree, PostDomTree};
use llathe_ir::text::Listing;
use llathe_ir::{Block, Function};
use rustc_hash::FxHashSet;

use crate::PassContext;

/// How many blocks may be visited for each block of the function.
const BUDGET_FACTOR: usize = 200;
/// How many post-dominators of an entry are tried as its exit.
const MAX_EXITS: usize = 16;
const MAX_INDENT: usize = 40;

pub(crate) fn run(f: Function<'_>, context: &mut PassContext<'_>) {
    let (cfg, tree) = (context.analysis::<Cfg>(f), context.analysis::<DomTree>(f));
    let (post, listing) = (context.analysis::<PostDomTree>(f), Listing::new(f));
    let count = cfg.reverse_postorder().len();
    let mut text = format!(
        "Regions of @{}:\n[0] {} => return ({count} blocks)\n",
        f.cx.global_label(f.id),
        listing.value(f.entry().into())
    );
    let (mut depths, mut budget) = (SecondaryMap::<Block, usize>::new(), BUDGET_FACTOR * count);
    // An enclosing region's entry dominates those of the regions in it.
    for &entry in tree.preorder() {
        let exits = std::iter::successors(post.parent(entry), |&block| post.parent(block));
        let found =
            exits.take(MAX_EXITS).find_map(|exit| Some((exit, blocks_between(f, &cfg, entry, exit, &mut budget)?)));
        if let Some((exit, blocks)) =
            found.filter(|found| found.1.len() > 1 || f.successors(entry).any(|to| to == entry))
        {
            blocks.iter().for_each(|&block| depths[block] += 1);
            let ([from, to], depth) = ([entry, exit].map(|block| listing.value(block.into())), depths[entry]);
            _ = writeln!(
                text,
                "{}[{depth}] {from} => {to} ({} blocks)",
                "  ".repeat(depth.min(MAX_INDENT)),
                blocks.len()
            );
        }
    }
    if budget == 0 {
        text.push_str("The search stopped here, as regions nest too deeply.\n");
    }
    context.print(text);
}

/// The blocks from `entry` up to `exit`, if they form a region.
fn blocks_between(f: Function<'_>, cfg: &Cfg, entry: Block, exit: Block, budget: &mut usize) -> Option<Vec<Block>> {
    let (mut blocks, mut seen, mut next) = (vec![entry], FxHashSet::from_iter([entry]), 0);
    while let Some(&block) = blocks.get(next) {
        *budget = budget.checked_sub(1)?;
        next += 1;
        blocks.extend(f.successors(block).filter(|&target| target != exit && seen.insert(target)));
    }
    blocks[1..].iter().all(|&block| cfg.predecessors(block).iter().all(|pred| seen.contains(pred))).then_some(blocks)
}
