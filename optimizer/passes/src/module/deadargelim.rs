//! Removes the parameters and results that nothing needs.
//!
//! All are assumed dead until a use shows otherwise, so those that are only passed around an SCC go too. A function
//! whose signature has to stay gets poison for its unused parameters. Linear in the size of the module.

use cranelift_entity::SecondaryMap;
use llathe_ir::{
    AttrKind, AttrList, AttrSet, Context, Flags, Function, Global, Intrinsic, Module, Op, Symbol, Type, Use, Value,
};

use super::edits::{definitions, edit_call, function_mut, set_arguments, with_param_attrs};
use crate::analysis::call_sites::CallSites;
use crate::{PassContext, PassResult, RemarkKind};

pub(crate) fn run(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    let sites = CallSites::new(module, context);
    let liveness = Liveness::new(module, &sites);
    let functions = definitions(module);
    let mut changed = false;
    // Every dead value loses its uses first, as those are the arguments and results of other functions.
    for &id in &functions {
        if let Some(slots) = liveness.slots(module, id) {
            forget_dead_values(module, &sites, id, slots);
        }
    }
    for id in functions {
        changed |= match liveness.slots(module, id) {
            Some(slots) => shrink(module, &sites, id, slots, context),
            None => pass_poison(module, &sites, id, context),
        };
    }
    Ok(changed.into())
}

/// For each function whose signature may change, a slot for its result and then one for each parameter.
struct Liveness {
    first: SecondaryMap<Global, Option<usize>>,
    live: Vec<bool>,
}

impl Liveness {
    fn new(module: &Module, sites: &CallSites) -> Self {
        let functions: Vec<_> = module.definitions().filter(|f| sites.may_change_signature(module, f.id)).collect();
        let mut this = Self { first: SecondaryMap::new(), live: Vec::new() };
        for f in &functions {
            this.first[f.id] = Some(this.live.len());
            this.live.resize(this.live.len() + 1 + f.param_count(), false);
        }
        // For each slot, those that are live if it is.
        let (mut feeders, mut work) = (vec![Vec::new(); this.live.len()], Vec::new());
        let mut survey = |slot, f: Function<'_>, value: Value| {
            for site in f.uses(value) {
                match this.slot_fed(f, site) {
                    Some(fed) => feeders[fed].push(slot),
                    None => return work.push(slot),
                }
            }
        };
        for &f in &functions {
            let first = this.first[f.id].expect("it was just numbered");
            for site in sites.of(f.id) {
                survey(first, module.function(site.caller).expect("a caller has a body"), site.inst.into());
            }
            f.params().zip(first + 1..).for_each(|(param, slot)| survey(slot, f, param));
        }
        while let Some(slot) = work.pop() {
            if !std::mem::replace(&mut this.live[slot], true) {
                work.append(&mut feeders[slot]);
            }
        }
        this
    }

    /// The slot that a use only hands its value to.
    fn slot_fed(&self, f: Function<'_>, site: Use) -> Option<usize> {
        if f.op(site.user) == Op::Ret {
            return self.first[f.id];
        }
        let call = f.call(site.user)?;
        let fixed = f.cx.signature(call.info.function_type).params.len();
        Some(self.first[call.function()?].filter(|_| (1..=fixed).contains(&site.index))? + site.index)
    }

    fn slots(&self, module: &Module, id: Global) -> Option<&[bool]> {
        Some(&self.live[self.first[id]?..][..=module.function(id)?.param_count()])
    }
}

fn forget_dead_values(module: &mut Module, sites: &CallSites, id: Global, live: &[bool]) {
    let mut forget = |function, value: Value| {
        let mut ed = module.edit(function).expect("it has a body");
        if !ed.is_unused(value) {
            ed.replace_all_uses(value, ed.cx.poison(ed.type_of(value)));
        }
    };
    (0..).zip(&live[1..]).filter(|entry| !entry.1).for_each(|(index, _)| forget(id, Value::param(index)));
    sites.of(id).iter().filter(|_| !live[0]).for_each(|site| forget(site.caller, site.inst.into()));
}

fn shrink(module: &mut Module, sites: &CallSites, id: Global, live: &[bool], context: &mut PassContext<'_>) -> bool {
    let mut ed = module.edit(id).expect("it has a body");
    let (cx, old) = (ed.cx, ed.cx.signature(ed.global().value_type));
    let variadic = old.variadic && ed.insts().any(|inst| ed.intrinsic(inst) == Some(Intrinsic::VaStart));
    let is_kept = |index: usize| live.get(index + 1).copied().unwrap_or(variadic);
    let kept: Vec<Value> = ed.params().enumerate().filter(|entry| is_kept(entry.0)).map(|entry| entry.1).collect();
    let drops_result = !live[0] && old.result != Type::VOID;
    let types: Vec<Type> = kept.iter().map(|&param| ed.type_of(param)).collect();
    let ty = cx.function_type(if drops_result { Type::VOID } else { old.result }, &types, variadic);
    if ty == ed.global().value_type {
        return false;
    }
    context.count("parameters", old.params.len() - kept.len());
    context.count("results", drops_result.into());
    context.remark(RemarkKind::Passed, "Shrunk", ed.view(), ed.terminator(ed.entry()), || {
        let result = if drops_result { " and its result" } else { "" };
        format!("'{}' loses {} parameters{result}", cx.global_label(id), old.params.len() - kept.len())
    });
    ed.select_params(&kept);
    for block in ed.blocks().filter(|_| drops_result).collect::<Vec<_>>() {
        let end = ed.terminator(block);
        if ed.op(end) == Op::Ret {
            ed.truncate_operands(end, 0);
        }
    }
    let shrink_attrs = |cx: &Context, list: AttrList| {
        let stale: &[AttrKind] = if drops_result { &[AttrKind::Returned] } else { &[] };
        let params = cx.all_param_attrs(list).iter().enumerate().filter(|entry| is_kept(entry.0));
        let result = if drops_result { AttrSet::EMPTY } else { cx.result_attrs(list) };
        cx.attr_list(cx.function_attrs(list), result, params.map(|entry| cx.without_attrs(*entry.1, stale)))
    };
    for site in sites.of(id) {
        let mut ed = module.edit(site.caller).expect("a caller has a body");
        let call = ed.call(site.inst).expect("a site is a call");
        let args: Vec<Value> = (0..call.args.len()).filter(|&index| is_kept(index)).map(|it| call.args[it]).collect();
        let attrs = shrink_attrs(ed.cx, call.info.attrs);
        set_arguments(&mut ed, site.inst, ty, attrs, &args);
        if drops_result {
            ed.set_result_type(site.inst, Type::VOID);
            ed.set_name(site.inst, b"");
            ed.set_flags(site.inst, Flags::empty());
            let on_access =
                |kind, node| matches!(kind, Symbol::PROF | Symbol::NOALIAS | Symbol::ALIAS_SCOPE).then_some(node);
            ed.set_attachments(site.inst, ed.cx.map_attachments(ed.attachments(site.inst), on_access));
        }
    }
    let cx = &mut module.cx;
    function_mut(cx, id).attrs = shrink_attrs(cx, cx.global_attrs(id));
    cx.global_mut(id).value_type = ty;
    true
}

/// Spares the callers of a function that keeps its signature from computing what it ignores.
fn pass_poison(module: &mut Module, sites: &CallSites, id: Global, context: &mut PassContext<'_>) -> bool {
    use AttrKind::*;
    const PROMISES: [AttrKind; 4] = [NoUndef, Dereferenceable, DereferenceableOrNull, Returned];
    const READ_BY_THE_CALL: [AttrKind; 6] = [ByVal, InAlloca, Preallocated, SwiftError, Sret, Returned];
    let f = module.function(id).expect("it has a body");
    if !f.global().is_exact() || [Naked, OptNone, AllocSize, AllocKind].iter().any(|&kind| f.has_attr(kind)) {
        return false;
    }
    let is_ignored = |&index: &u32| {
        f.is_unused(Value::param(index))
            && !READ_BY_THE_CALL.iter().any(|&kind| f.cx.has_attr(f.param_attrs(index), kind))
    };
    let ignored: Vec<u32> = (0..f.param_count() as u32).filter(is_ignored).collect();
    let mut replaced = 0;
    for index in ignored.into_iter().map(|index| index as usize) {
        let weaken = |cx: &Context, list| {
            with_param_attrs(cx, list, index, cx.without_attrs(cx.param_attrs(list, index), &PROMISES))
        };
        let before = replaced;
        for site in sites.of(id) {
            let mut ed = module.edit(site.caller).expect("a caller has a body");
            let (cx, call) = (ed.cx, ed.call(site.inst).expect("a site is a call"));
            if !cx.is_poison(call.args[index]) && !READ_BY_THE_CALL.iter().any(|&kind| call.arg_has_attr(index, kind)) {
                let poison = cx.poison(ed.type_of(call.args[index]));
                ed.set_operand(site.inst, index + 1, poison);
                edit_call(&mut ed, site.inst, |info| info.attrs = weaken(cx, info.attrs));
                replaced += 1;
            }
        }
        if replaced != before {
            function_mut(&mut module.cx, id).attrs = weaken(&module.cx, module.cx.global_attrs(id));
        }
    }
    context.count("poisoned", replaced);
    replaced > 0
}
