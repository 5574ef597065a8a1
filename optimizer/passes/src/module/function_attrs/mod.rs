//! Infers attributes from what functions do, callees first.
//!
//! The functions of an SCC are taken together, on the assumption that their calls of each other do nothing more.
//! Only a definition that is sure to be the one that runs is believed. Linear in the size of the module.

mod behaviour;
mod pointers;
mod results;

use llathe_ir::{Attr, AttrKind, Function, Global, Inst, Module, Op};

use crate::analysis::call_sites::CallSites;
use crate::utils::branches::delete_unreachable_blocks;
use crate::{PassContext, PassResult};
use behaviour::Behaviour;
pub(crate) use results::state_ranges;

/// `function-attrs`. With `skips_non_recursive`, a function that is not recursive gets only the attributes of its
/// parameters.
pub(crate) fn run(module: &mut Module, context: &mut PassContext<'_>, skips_non_recursive: bool) -> PassResult {
    let (sites, mut changed) = (CallSites::new(module, context), 0);
    for scc in sites.sccs(module) {
        let is_skipped = skips_non_recursive && matches!(scc[..], [id] if !sites.callees(id).contains(&id));
        let before: Vec<_> = scc.iter().map(|&id| module.cx.global_attrs(id)).collect();
        for &id in &scc {
            if let Some(attrs) = module.function(id).filter(|&f| is_believed(f)).map(pointers::infer) {
                super::edits::function_mut(&mut module.cx, id).attrs = attrs;
                if !is_skipped {
                    results::infer(module, id);
                }
            }
        }
        if !is_skipped {
            infer_behaviour(module, &scc, context);
        }
        changed += scc.iter().zip(before).filter(|&(&id, before)| module.cx.global_attrs(id) != before).count();
    }
    context.count("functions", changed);
    Ok((changed > 0).into())
}

fn infer_behaviour(module: &mut Module, scc: &[Global], context: &mut PassContext<'_>) {
    let behaviour = Behaviour::of(module, scc, context);
    scc.iter().for_each(|&id| behaviour.state(&mut module.cx, id));
    for &id in scc {
        if module.function(id).is_some_and(|f| never_returns(f, context)) {
            add(module, id, AttrKind::NoReturn);
        }
    }
    if let [id] = scc[..]
        && module.function(id).is_some_and(behaviour::never_recurses)
    {
        add(module, id, AttrKind::NoRecurse);
    }
}

/// `rpo-function-attrs`: a function is `norecurse` if only such functions can call it.
pub(crate) fn top_down(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    let sites = CallSites::new(module, context);
    let mut marked = 0;
    for scc in sites.sccs(module).iter().rev() {
        if let [id] = scc[..]
            && sites.knows_every_call(module, id)
            && sites.of(id).iter().all(|site| module.cx.function_has_attr(site.caller, AttrKind::NoRecurse))
        {
            marked += usize::from(add(module, id, AttrKind::NoRecurse));
        }
    }
    context.count("norecurse", marked);
    Ok((marked > 0).into())
}

/// `prune-eh`: finds the functions that cannot unwind or cannot return, and removes the code that waits for them to.
pub(crate) fn prune_exceptions(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    let mut changed = false;
    for scc in CallSites::new(module, context).sccs(module) {
        scc.iter().for_each(|&id| changed |= prune(module, id, context));
        let never_unwinds = Behaviour::of(module, &scc, context).never_unwinds();
        for &id in &scc {
            changed |= never_unwinds && add(module, id, AttrKind::NoUnwind);
            changed |=
                module.function(id).is_some_and(|f| never_returns(f, context)) && add(module, id, AttrKind::NoReturn);
        }
        scc.iter().for_each(|&id| changed |= prune(module, id, context));
    }
    Ok(changed.into())
}

fn prune(module: &mut Module, id: Global, context: &mut PassContext<'_>) -> bool {
    let Some(mut ed) = module.edit(id).filter(|ed| !ed.has_attr(AttrKind::OptNone)) else { return false };
    let before = ed.edit_count();
    for block in ed.blocks().collect::<Vec<_>>() {
        let end = ed.terminator(block);
        if crate::scalar::simplifycfg::is_needless_invoke(ed.view(), end) {
            context.count("invokes", 1);
            ed.invoke_to_call(end);
        }
        let next = ed.block_insts(block).find(|&inst| stops(ed.view(), inst)).and_then(|call| ed.next_inst(call));
        if let Some(next) = next.filter(|&next| ed.op(next) != Op::Unreachable) {
            context.count("unreachable", 1);
            ed.cut_block_at(next);
        }
    }
    let changed = ed.edit_count() != before;
    if changed {
        delete_unreachable_blocks(&mut ed, context);
    }
    changed
}

fn add(module: &mut Module, id: Global, kind: AttrKind) -> bool {
    module.cx.map_function_attrs(id, |cx, set| cx.with_attr(set, kind))
}

/// Whether the body tells what a call of the function does.
fn is_believed(f: Function<'_>) -> bool {
    f.global().is_exact()
        && ![AttrKind::OptNone, AttrKind::Naked, AttrKind::PresplitCoroutine].iter().any(|&kind| f.has_attr(kind))
        && !awaits_instrumentation(f)
}

/// Whether calls are yet to be put at the entry or exit of `f` and of all its copies, as for `-finstrument-functions`.
pub(super) fn awaits_instrumentation(f: Function<'_>) -> bool {
    f.cx.attrs(f.cx.function_attrs(f.cx.global_attrs(f.id))).iter().any(|attr| {
        matches!(*attr, Attr::String(key, _)
            if matches!(f.cx.bytes(key), b"instrument-function-entry" | b"instrument-function-exit"))
    })
}

/// Whether `inst` is a call that nothing can follow.
fn stops(f: Function<'_>, inst: Inst) -> bool {
    matches!(f.op(inst), Op::Call(_))
        && f.call(inst).is_some_and(|call| call.has_attr(AttrKind::NoReturn) && !call.is_must_tail())
}

fn never_returns(f: Function<'_>, context: &mut PassContext<'_>) -> bool {
    let returns = |&block: &_| f.op(f.terminator(block)) == Op::Ret && !f.block_insts(block).any(|inst| stops(f, inst));
    is_believed(f) && !context.analysis::<llathe_ir::graph::Cfg>(f).reverse_postorder().iter().any(returns)
}
