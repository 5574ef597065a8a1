//! Deletes the globals that nothing visible from outside can reach.
//!
//! The members of a comdat live and die together. Metadata keeps nothing alive. Linear in the size of the module.

use cranelift_entity::EntitySet;
use llathe_ir::{Context, Global, GlobalData, Intrinsic, Module, Symbol};
use rustc_hash::FxHashSet;

use super::sections::is_collected;
use crate::analysis::references;
use crate::{PassContext, PassResult};

pub(crate) fn run(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    Ok((remove_unused(module, context, &|_, _, _| true) > 0).into())
}

/// Picks among globals.
type Filter<'a> = &'a dyn Fn(&Context, Global, &GlobalData) -> bool;

/// Deletes the globals that `may_go` picks, if the linker allows it and no other reaches them. Gives their number.
pub(super) fn remove_unused(module: &mut Module, context: &mut PassContext<'_>, may_go: Filter<'_>) -> usize {
    let live = live_globals(module, context, may_go);
    let dead: Vec<Global> = module.cx.globals().map(|entry| entry.0).filter(|&id| !live.contains(id)).collect();
    remove_globals(module, &dead);
    context.count("removed", dead.len());
    dead.len()
}

/// Deletes these globals, and the comdats that are left empty.
pub(super) fn remove_globals(module: &mut Module, dead: &[Global]) {
    for &id in dead {
        module.remove_global(id);
    }
    if !dead.is_empty() {
        let used: FxHashSet<Symbol> = module.cx.globals().filter_map(|(_, data)| data.comdat).collect();
        module.comdats.retain(|comdat| used.contains(&comdat.name));
    }
}

/// Whether a definition stays although nothing in the module uses it.
pub(super) fn is_needed(cx: &Context, data: &GlobalData) -> bool {
    let is_kept =
        !data.linkage.is_discardable() || data.linkage.is_local() && data.comdat.is_none() && is_collected(cx, data);
    is_kept && !data.is_declaration()
}

fn live_globals(module: &Module, context: &mut PassContext<'_>, may_go: Filter<'_>) -> EntitySet<Global> {
    let cx = &module.cx;
    let mut comdats = cx.comdat_members();
    let roots = cx.globals().filter(|&(id, data)| is_needed(cx, data) || !may_go(cx, id, data));
    let mut work: Vec<Global> = roots.map(|entry| entry.0).collect();
    let mut live = EntitySet::with_capacity(cx.global_id_bound());
    let (mut intrinsics, mut seen) = (FxHashSet::default(), FxHashSet::default());
    // Only the bodies that are reached are looked into, in rounds that threads share.
    while !work.is_empty() {
        let mut round = Vec::new();
        while let Some(id) = work.pop() {
            if live.insert(id) {
                cx.global(id).operands().for_each(|value| cx.globals_in(value, &mut seen, &mut work));
                work.extend(cx.global(id).comdat.and_then(|comdat| comdats.remove(&comdat)).unwrap_or_default());
                round.extend(module.function(id));
            }
        }
        for found in references::of_bodies(&round, context) {
            work.extend(found.calls.iter().chain(&found.others).filter(|&&id| !live.contains(id)));
            intrinsics.extend(found.intrinsics.iter().copied());
        }
    }
    // Calls name an intrinsic itself, not its declaration.
    for (id, data) in cx.globals().filter(|(_, data)| data.is_declaration()) {
        if Intrinsic::from_name(cx.bytes(data.name()))
            .is_some_and(|found| intrinsics.contains(&(found, data.value_type)))
        {
            live.insert(id);
        }
    }
    live
}
