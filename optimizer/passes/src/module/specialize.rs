//! Specializes functions for constant arguments.
//!
//! A constant that every call of a local function passes takes the place of its parameter. A function that keeps
//! calling a callback gets a copy for each function that it is given, in which that call is direct and can be inlined.
//! Callers come first, so a constant goes down a chain of calls. `deadargelim` then drops the parameters. Only call
//! sites and the users of parameters are read, and the copies have a budget.

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::Cfg;
use llathe_ir::{AttrKind, Function, Global, Inst, Module, Use, Value};
use smallvec::SmallVec;

use super::edits::names_comdat_local;
use super::inline;
use super::ipsccp::{admit_globals, is_copied, is_opaque};
use crate::analysis::call_sites::{CallSites, Site};
use crate::analysis::heat::{self, Heat};
use crate::{PassContext, PassResult, RemarkKind};

/// A smaller function is left to the inliner, and a larger one gains too little from one direct call.
const SIZES: std::ops::RangeInclusive<usize> = 30..=800;
/// A function that is given more sets of callbacks than this stays as it is.
const MAX_COPIES: usize = 3;
/// The copies may add this many instructions, and one for each `GROWTH` of the module.
const ALLOWANCE: usize = 2000;
const GROWTH: usize = 32;

/// Parameters with their values.
type Binding = SmallVec<[(u32, Value); 2]>;

pub(crate) fn run(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    let mut sites = CallSites::new(module, context);
    let order: Vec<Global> = sites.sccs(module).into_iter().flatten().collect();
    let mut callbacks = SecondaryMap::<Global, SmallVec<[u32; 2]>>::new();
    for &id in &order {
        callbacks[id] = find_callbacks(module.function(id).expect("it has a body"), &callbacks, context);
    }
    let mut budget = ALLOWANCE + module.definitions().map(|f| f.inst_count()).sum::<usize>() / GROWTH;
    let mut changed = false;
    for &id in order.iter().rev() {
        changed |= bind_shared_constants(module, &sites, id, context);
        if !callbacks[id].is_empty() {
            changed |= copy_for_callbacks(module, &mut sites, id, &callbacks[id], &mut budget, context);
        }
    }
    Ok(changed.into())
}

/// The constant that a call passes for a parameter, if the callee may name it instead.
fn constant_argument(module: &Module, site: Site, index: u32) -> Option<Value> {
    let caller = module.function(site.caller)?;
    let arg = Some(caller.operand(site.inst, index as usize + 1)).filter(|arg| arg.is_const())?;
    let is_fixed = !is_copied(caller, site.inst, index as usize) && !caller.cx.is_undef_or_poison(arg);
    (is_fixed && !names_comdat_local(caller.cx, arg)).then_some(arg)
}

fn bind_shared_constants(module: &mut Module, sites: &CallSites, id: Global, context: &mut PassContext<'_>) -> bool {
    let f = module.function(id).expect("it has a body");
    if !sites.knows_every_call(module, id) {
        return false;
    }
    let shared = |index: u32| {
        let param = Some(Value::param(index)).filter(|&param| !f.is_unused(param))?;
        let hands_on = |site: &&Site| site.caller == id && f.operand(site.inst, index as usize + 1) == param;
        let mut constants =
            sites.of(id).iter().filter(|site| !hands_on(site)).map(|&it| constant_argument(module, it, index));
        let first = constants.next()??;
        constants.all(|other| other == Some(first)).then_some((index, first))
    };
    let binding: Binding = (0..f.param_count() as u32).filter_map(shared).collect();
    if binding.is_empty() || is_opaque(f) {
        return false;
    }
    context.count("constants", binding.len());
    let mut ed = module.edit(id).expect("it has a body");
    binding.iter().for_each(|&(index, constant)| ed.replace_all_uses(Value::param(index), constant));
    if binding.iter().any(|&(_, constant)| ed.type_of(constant).is_ptr()) {
        admit_globals(module, sites, id);
    }
    true
}

/// The parameters that `f` calls in a loop or as it recurses, or hands to a function that does.
fn find_callbacks(
    f: Function<'_>,
    known: &SecondaryMap<Global, SmallVec<[u32; 2]>>,
    context: &mut PassContext<'_>,
) -> SmallVec<[u32; 2]> {
    let mut heat = None;
    let is_repeated = |&index: &u32| {
        let (mut is_called, mut recurses) = (false, false);
        f.uses(Value::param(index)).any(|Use { user, index }| {
            let Some(call) = f.call(user) else { return false };
            if index > 0 {
                recurses |= call.function() == Some(f.id);
                return is_called && recurses
                    || call.function().is_some_and(|to| known[to].contains(&(index as u32 - 1)));
            }
            is_called = true;
            let heat = heat.get_or_insert_with(|| heat::of_blocks(f, &context.analysis::<Cfg>(f)));
            recurses || heat[f.block_of(user)] == Heat::Looping
        })
    };
    let may_grow = f.inst_count() <= *SIZES.end() && !is_opaque(f);
    let pointers = (0..f.param_count() as u32).filter(|&index| may_grow && f.type_of(Value::param(index)).is_ptr());
    pointers.filter(is_repeated).collect()
}

fn copy_for_callbacks(
    module: &mut Module,
    sites: &mut CallSites,
    id: Global,
    callbacks: &[u32],
    budget: &mut usize,
    context: &mut PassContext<'_>,
) -> bool {
    let f = module.function(id).expect("it has a body");
    let size = f.inst_count();
    let hands_on = || f.insts().filter_map(|inst| f.call(inst)?.function()).any(|to| module.function(to).is_some());
    if f.is_for_size() || f.has_attr(AttrKind::Cold) || !SIZES.contains(&size) && !hands_on() {
        return false;
    }
    let mut groups: Vec<(Binding, Vec<Site>)> = Vec::new();
    for &site in sites.of(id) {
        let binding = binding_at(module, site, callbacks);
        match groups.iter().position(|group| group.0 == binding) {
            _ if binding.iter().all(|&(index, _)| f.is_unused(Value::param(index))) => {}
            Some(group) => groups[group].1.push(site),
            None if groups.len() == MAX_COPIES => return false,
            None => groups.push((binding, vec![site])),
        }
    }
    let mut changed = false;
    for (binding, mut calls) in groups {
        let Some(left) = budget.checked_sub(size) else { break };
        let Some(copy) = inline::copy_with(module, id, &binding) else { break };
        (*budget, changed) = (left, true);
        let f = module.function(copy).expect("it has a body");
        context.count("copies", 1);
        context.remark(RemarkKind::Passed, "Specialized", f, f.terminator(f.entry()), || {
            format!(
                "'{}' is a copy of '{}' that calls its callback directly",
                f.cx.global_label(copy),
                f.cx.global_label(id)
            )
        });
        let own: Vec<(Inst, Global)> = f.insts().filter_map(|inst| Some((inst, f.call(inst)?.function()?))).collect();
        for (inst, callee) in own {
            let site = Site { caller: copy, inst };
            if callee == id && binding_at(module, site, callbacks) == binding {
                calls.push(site);
            } else {
                sites.add(callee, site);
            }
        }
        for site in calls {
            module.edit(site.caller).expect("a caller has a body").set_operand(site.inst, 0, copy);
        }
    }
    changed
}

/// The functions of this module that a call passes as callbacks.
fn binding_at(module: &Module, site: Site, callbacks: &[u32]) -> Binding {
    let is_defined = |value: &Value| value.as_global().is_some_and(|id| module.function(id).is_some());
    let may_change = module.function(site.caller).is_some_and(|caller| !caller.has_attr(AttrKind::OptNone));
    let callback = |&index: &u32| Some((index, constant_argument(module, site, index).filter(is_defined)?));
    callbacks.iter().filter(|_| may_change).filter_map(callback).collect()
}
