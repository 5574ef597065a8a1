//! Finds the loads that may come before any store to their stack slot, and so give `undef`.

use llathe_ir::{Block, Function, Inst, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::instructions::is_write;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Risk {
    OnSomePaths,
    OnAllPaths,
}

/// Whether an edit has left a load with less to read than it had. Both versions have the same ids.
pub(super) fn has_grown([before, after]: [Function<'_>; 2]) -> bool {
    let now = risks(after);
    let earlier = if now.is_empty() { FxHashMap::default() } else { risks(before) };
    now.iter().any(|(load, risk)| earlier.get(load) < Some(risk))
}

/// Only of slots that nothing but loads and stores use.
fn risks(f: Function<'_>) -> FxHashMap<Inst, Risk> {
    let mut risks = FxHashMap::default();
    let is_load = |inst: &Inst| matches!(f.op(*inst), Op::Load(_));
    let is_slot = |inst: &Inst| matches!(f.op(*inst), Op::Alloca { .. });
    for slot in f.insts().filter(is_slot).filter(|&slot| f.uses(slot).all(|it| is_load(&it.user) || is_write(f, it))) {
        let mut first_stores = FxHashMap::<Block, Inst>::default();
        for store in f.users(slot).filter(|&user| matches!(f.op(user), Op::Store(_))) {
            let first = first_stores.entry(f.block_of(store)).or_insert(store);
            if f.comes_before(store, *first) {
                *first = store;
            }
        }
        let is_exposed = |&load: &Inst| first_stores.get(&f.block_of(load)).is_none_or(|&it| f.comes_before(load, it));
        let mut loads: Vec<Inst> = f.users(slot).filter(is_load).filter(is_exposed).collect();
        if loads.is_empty() {
            continue;
        }
        let unwritten = reached(f, vec![f.block_of(slot)], &|block| !first_stores.contains_key(&block));
        loads.retain(|&load| unwritten.contains(&f.block_of(load)));
        let after_stores = first_stores.keys().filter(|_| !loads.is_empty()).flat_map(|&block| f.successors(block));
        let written = reached(f, after_stores.collect(), &|_| true);
        let risk = |load| if written.contains(&f.block_of(load)) { Risk::OnSomePaths } else { Risk::OnAllPaths };
        risks.extend(loads.into_iter().map(|load| (load, risk(load))));
    }
    risks
}

/// The roots, and the blocks that they lead to through those that a path `passes`.
pub(super) fn reached(f: Function<'_>, mut roots: Vec<Block>, passes: &dyn Fn(Block) -> bool) -> FxHashSet<Block> {
    let mut reached = FxHashSet::default();
    while let Some(block) = roots.pop() {
        if reached.insert(block) && passes(block) {
            roots.extend(f.successors(block));
        }
    }
    reached
}
