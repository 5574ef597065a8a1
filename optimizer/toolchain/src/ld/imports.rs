//! Chooses the small functions that a unit borrows from others, to inline them, as ThinLTO does.
//!
//! A function comes with copies of the local functions that it needs. Local data has one address, so it stays with the lender,
//! which gives it a name that other objects can see.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::program::{Node, Program};
use super::summary::Binding;

/// The most instructions in a function and its local callees, before they are optimized. More than half of them go.
const BUDGET: u32 = 200;

/// The most that a constant weighs whose contents a borrower is shown.
const LARGEST_CONSTANT: u32 = 16;

/// What is left of the budget for the callees of a borrowed function, in percent.
const DECAY: u32 = 70;

/// The definitions to copy into a unit that has `own`, in order. `may_lend` says which others can be borrowed.
pub(super) fn choose(program: &Program<'_>, own: &[Node], may_lend: impl Fn(Node) -> bool) -> Vec<Node> {
    let mut work: VecDeque<_> = own.iter().map(|&node| (node, BUDGET)).collect();
    let (mut tried, mut borrowed) = (FxHashSet::default(), FxHashSet::default());
    // Budgets only fall along the queue, so each function is tried with its largest.
    while let Some((caller, budget)) = work.pop_front() {
        if !program.entry(caller).is_function {
            continue;
        }
        for callee in program.uses(caller) {
            let entry = program.entry(callee);
            if entry.binding != Binding::Local && entry.is_inlinable && may_lend(callee) && tried.insert(callee) {
                let group = with_locals(program, callee, budget).unwrap_or_default();
                work.extend(
                    group.into_iter().filter(|&node| borrowed.insert(node)).map(|node| (node, budget * DECAY / 100)),
                );
            }
        }
    }
    let mut borrowed = Vec::from_iter(borrowed);
    borrowed.sort_unstable();
    borrowed
}

/// A function, the local ones that it leads to and their small constants, if those functions fit in the budget.
fn with_locals(program: &Program<'_>, function: Node, mut budget: u32) -> Option<Vec<Node>> {
    let (mut work, mut group, mut seen) = (vec![function], Vec::new(), FxHashSet::from_iter([function]));
    while let Some(node) = work.pop() {
        let (entry, contents) = (program.entry(node), program.contents(node));
        if !entry.is_function {
            let is_plain = contents.references.is_empty() && contents.size <= LARGEST_CONSTANT;
            group.extend((entry.is_copyable && is_plain).then_some(node));
            continue;
        }
        // One that is not inlined would only be there twice.
        budget = budget
            .checked_sub(contents.size)
            .filter(|_| entry.is_copyable && entry.is_inlinable && contents.is_movable)?;
        group.push(node);
        let locals = program.mentions(node).filter(|&named| program.entry(named).binding == Binding::Local);
        work.extend(locals.filter(|&local| seen.insert(local)));
    }
    Some(group)
}
