//! Improves globals from the way in which the whole module uses them.
//!
//! A local variable that is never written becomes a constant, and one that is never read goes with its stores. An
//! address that nothing compares is marked as not mattering, calls skip aliases, local functions get `fastcc`, and
//! constructors that only store constants run now. Linear in the size of the module.

mod constructors;
mod usage;

use llathe_ir::{CallingConvention, Context, Global, GlobalKind, Module, Op, Symbol, UnnamedAddr, fold};

use super::edits::{definitions, edit_call, function_mut};
use super::globaldce::remove_unused;
use crate::analysis::call_sites::{CallSites, Site};
use crate::{PassContext, PassResult};
use usage::Usage;

pub(crate) fn run(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    let mut changed = constructors::evaluate(module, context) | call_past_aliases(module);
    changed |= remove_unused(module, context, &|_, _, data| data.linkage.is_discardable()) > 0;
    let mut has_lost_uses = false;
    for (id, usage) in usage::of_module(module, context.executor()) {
        changed |= mark_unnamed(module, id, &usage);
        has_lost_uses |= simplify_variable(module, id, &usage, context);
    }
    if has_lost_uses {
        remove_unused(module, context, &|_, _, data| data.linkage.is_local());
    }
    Ok((changed | has_lost_uses | use_fast_calls(module, context)).into())
}

fn mark_unnamed(module: &mut Module, id: Global, usage: &Usage) -> bool {
    let data = module.cx.global(id);
    let is_object = (data.as_variable().is_some() || data.as_function().is_some()) && data.section.is_none();
    if usage.escapes || usage.is_compared || !is_object || module.cx.bytes(data.name()).starts_with(b"llvm.") {
        return false;
    }
    let marked =
        Some(if data.linkage.is_local() { UnnamedAddr::Global } else { UnnamedAddr::Local }).max(data.unnamed_addr);
    std::mem::replace(&mut module.cx.global_mut(id).unnamed_addr, marked) != marked
}

fn simplify_variable(module: &mut Module, id: Global, usage: &Usage, context: &mut PassContext<'_>) -> bool {
    let data = module.cx.global(id);
    // A section may be read or written through its bounds.
    let is_hidden = !usage.escapes && data.linkage.is_local() && data.section.is_none();
    let Some(first) = data.definitive_initializer().filter(|_| is_hidden) else { return false };
    let was_constant = data.as_variable().is_some_and(|info| info.is_constant);
    let changes_nothing = |site: &Site| {
        let f = module.function(site.caller).expect("it has a body");
        let (Op::Store(_), &[value, pointer]) = (f.op(site.inst), f.operands(site.inst)) else { return false };
        let (base, offset) = fold::split_address(f.cx, pointer);
        let held = u64::try_from(offset).ok().filter(|_| base == id.into());
        held.and_then(|offset| fold::read_constant(f.cx, first, offset, f.type_of(value))) == Some(value)
    };
    let is_placed = |site: &&Site| module.function(site.caller).is_some_and(|f| f.is_placed(site.inst));
    let writes: Vec<_> = usage.writes.iter().filter(is_placed).collect();
    let is_never_read = usage.reads.is_empty() && !usage.is_merged;
    if was_constant || !is_never_read && !writes.iter().all(|site| changes_nothing(site)) {
        return false;
    }
    context.count(if is_never_read { "unread" } else { "constants" }, 1);
    for site in writes {
        let mut ed = module.edit(site.caller).expect("it has a body");
        // One instruction may be listed twice.
        if ed.is_placed(site.inst) {
            let inputs: Vec<_> = ed.operand_insts(site.inst).collect();
            ed.erase(site.inst);
            inputs.into_iter().for_each(|input| ed.erase_if_dead(input));
        }
    }
    if let GlobalKind::Variable(info) = &mut module.cx.global_mut(id).kind {
        info.is_constant = true;
    }
    for site in &usage.reads {
        let mut ed = module.edit(site.caller).expect("it has a body");
        if ed.is_placed(site.inst)
            && let (Op::Load(_), &[pointer]) = (ed.op(site.inst), ed.operands(site.inst))
            && pointer.is_const()
            && let Some(constant) = fold::load(ed.cx, ed.result_type(site.inst), pointer)
        {
            ed.replace(site.inst, constant);
        }
    }
    true
}

/// Makes calls of an alias call its target, where the linker can change neither.
fn call_past_aliases(module: &mut Module) -> bool {
    let target_of = |cx: &Context, id: Global| {
        let GlobalKind::Alias(target) = cx.global(id).kind else { return None };
        let data = cx.global(target.as_global()?);
        let is_fixed = !cx.global(id).is_interposable() && data.is_exact() && data.comdat.is_none();
        is_fixed.then_some(target)
    };
    if !module.cx.globals().any(|(id, _)| target_of(&module.cx, id).is_some()) {
        return false;
    }
    let mut changed = false;
    for mut ed in module.editors() {
        let target = |inst| Some((inst, target_of(ed.cx, ed.call(inst)?.callee.as_global()?)?));
        for (inst, target) in ed.insts().filter_map(target).collect::<Vec<_>>() {
            // A direct call of a function with debug information needs a location.
            if ed.loc(inst).is_some() || ed.cx.attachment(ed.global().attachments, Symbol::DBG).is_none() {
                ed.set_operand(inst, 0, target);
                changed = true;
            }
        }
    }
    changed
}

fn use_fast_calls(module: &mut Module, context: &mut PassContext<'_>) -> bool {
    let sites = CallSites::new(module, context);
    let mut count = 0;
    for id in definitions(module) {
        let data = module.cx.global(id);
        if data.as_function().is_some_and(|info| info.convention == CallingConvention::C)
            && !module.cx.signature(data.value_type).variadic
            && sites.may_change_signature(module, id)
        {
            function_mut(&mut module.cx, id).convention = CallingConvention::FAST;
            for site in sites.of(id) {
                let mut ed = module.edit(site.caller).expect("a caller has a body");
                edit_call(&mut ed, site.inst, |info| info.convention = CallingConvention::FAST);
            }
            count += 1;
        }
    }
    context.count("fastcc", count);
    count > 0
}
