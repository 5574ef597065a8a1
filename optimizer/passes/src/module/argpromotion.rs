//! Passes values in place of a pointer that a local function only loads from.
//!
//! The loads move to the callers, so nothing in the function may write those bytes first, and each load must be sure
//! to run or be safe in every caller. A caller's own parameter may then qualify, so callees come first.

use llathe_ir::{
    Align, AttrKind, AttrList, AttrSet, Context, Effects, Flags, Function, Global, Inst, MemoryLocation, Module, Op,
    Sort, Type, Value,
};
use rustc_hash::FxHashSet;

use super::edits::{function_mut, set_arguments, widen_memory};
use crate::analysis::address::strip_constant_offsets;
use crate::analysis::alias::{Aliases, Location};
use crate::analysis::call_sites::CallSites;
use crate::utils::speculate::is_safe_to_load;
use crate::{ModulePass, PassContext, PassResult, RemarkKind};

pub(crate) const DEFAULT_MAX_ELEMENTS: usize = 2;
/// How many instructions are examined for one parameter.
const BUDGET: usize = 4000;
/// A signature does not grow past this many scalars, as WebAssembly's engines take only so many parameters.
const MAX_SCALARS: u64 = 256;

pub(crate) struct ArgumentPromotion {
    /// How many values may stand for one pointer; 0 for any number.
    pub max_elements: usize,
}

/// The loads of one place behind a parameter.
struct Element {
    offset: u64,
    ty: Type,
    align: Align,
    /// Whether one of the loads runs whenever the function does.
    is_certain: bool,
    loads: Vec<Inst>,
}

/// What a parameter turns into, with the `getelementptr`s that go, each after its base.
struct Promotion {
    elements: Vec<Element>,
    steps: Vec<Inst>,
}

impl ModulePass for ArgumentPromotion {
    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
        let sites = CallSites::new(module, context);
        let mut changed = false;
        for id in sites.sccs(module).into_iter().flatten() {
            let f = module.function(id).expect("it has a body");
            let is_variadic = f.cx.signature(f.global().value_type).variadic;
            if is_variadic || sites.of(id).is_empty() || !sites.may_change_signature(module, id) {
                continue;
            }
            let mut aliases = context.aliases();
            let plan = |index| self.plan(module, &sites, f, index, &mut aliases);
            let plans: Vec<Option<Promotion>> = (0..f.param_count() as u32).map(plan).collect();
            let count = plans.iter().flatten().count();
            if count > 0 && scalars_after(f, &plans) <= MAX_SCALARS {
                context.count("promoted", count);
                context.remark(RemarkKind::Passed, "Promoted", f, f.terminator(f.entry()), || {
                    format!("'{}' takes values in place of {count} pointers", f.cx.global_label(id))
                });
                promote(module, &sites, id, &plans);
                changed = true;
            }
        }
        Ok(changed.into())
    }
}

impl ArgumentPromotion {
    fn plan(
        &self,
        module: &Module,
        sites: &CallSites,
        f: Function<'_>,
        index: u32,
        aliases: &mut Aliases,
    ) -> Option<Promotion> {
        let param = Some(Value::param(index)).filter(|&param| f.type_of(param).is_ptr())?;
        // A caller may take a load from null for undefined.
        if f.has_attr(AttrKind::NullPointerIsValid) {
            return None;
        }
        let mut budget = BUDGET;
        let mut plan = find_loads(f, param, &mut budget)?;
        if self.max_elements != 0 && plan.elements.len() > self.max_elements {
            return None;
        }
        let is_copy = f.cx.has_attr(f.param_attrs(index), AttrKind::ByVal);
        for element in &mut plan.elements {
            let is_safe_in = |f: Function<'_>, pointer| {
                let len = element.offset.checked_add(f.cx.store_size(element.ty).unwrap_or(u64::MAX));
                len.is_some_and(|len| is_safe_to_load(f, pointer, f.cx.array_type(Type::I8, len), Align::default()))
            };
            let in_callers = || {
                let mut callers =
                    sites.of(f.id).iter().filter_map(|site| Some((module.function(site.caller)?, site.inst)));
                callers.all(|(caller, call)| is_safe_in(caller, caller.operand(call, index as usize + 1)))
            };
            if !element.is_certain && !is_safe_in(f, param) && !in_callers() {
                return None;
            }
            // The alignment is known from a load that is sure to run, but of a `byval` argument only for its copy.
            if !element.is_certain || is_copy {
                element.align = Align::default();
            }
            if !element.loads.iter().all(|&load| is_unwritten(f, load, aliases, &mut budget) == Some(true)) {
                return None;
            }
        }
        Some(plan)
    }
}

/// At most how many scalars the parameters hold once they are promoted.
fn scalars_after(f: Function<'_>, plans: &[Option<Promotion>]) -> u64 {
    let scalars = |ty: Type| match f.cx.size_in_bits(ty).unwrap_or(u64::MAX) {
        bits if ty.is_scalar() => bits.div_ceil(64),
        bits if ty.is_vector() => bits.div_ceil(64).max(f.cx.element_count(ty).unwrap_or(u64::MAX)),
        bits => bits.div_ceil(8),
    };
    let of_param = |(param, plan): (Value, &Option<Promotion>)| match plan {
        Some(plan) => plan.elements.iter().map(|element| scalars(element.ty)).fold(0, u64::saturating_add),
        None => scalars(f.type_of(param)),
    };
    f.params().zip(plans).map(of_param).fold(0, u64::saturating_add)
}

/// The places that `param` is loaded at, if it has no other use and they do not overlap.
fn find_loads(f: Function<'_>, param: Value, budget: &mut usize) -> Option<Promotion> {
    let mut plan = Promotion { elements: Vec::new(), steps: Vec::new() };
    let first_exit = f
        .block_insts(f.entry())
        .take(BUDGET)
        .find(|&inst| f.effects(inst).intersects(Effects::MAY_NOT_CONTINUE | Effects::CONTROL))?;
    let (mut pointer, mut next) = (Some(param), 0);
    while let Some(current) = pointer {
        let (base, offset) = strip_constant_offsets(f, current);
        let offset = u64::try_from(offset).ok().filter(|_| base == param)?;
        for user in f.users(current) {
            *budget = budget.checked_sub(1)?;
            let ty = f.result_type(user);
            match f.op(user) {
                Op::Gep(_) => plan.steps.push(user),
                // How vectors are passed depends on the features of both functions.
                Op::Load(access) if access.is_plain() && ty.is_scalar() => {
                    let position = plan.elements.iter().position(|it| (it.offset, it.ty) == (offset, ty));
                    let position = position.unwrap_or_else(|| {
                        plan.elements.push(Element {
                            offset,
                            ty,
                            align: Align::default(),
                            is_certain: false,
                            loads: Vec::new(),
                        });
                        plan.elements.len() - 1
                    });
                    let element = &mut plan.elements[position];
                    if f.block_of(user) == f.entry() && f.comes_before(user, first_exit) {
                        (element.is_certain, element.align) = (true, element.align.max(access.align));
                    }
                    element.loads.push(user);
                }
                _ => return None,
            }
        }
        pointer = plan.steps.get(next).map(|&step| step.into());
        next += 1;
    }
    plan.elements.sort_on(|element| element.offset);
    let are_apart =
        |pair: &[Element]| f.cx.store_size(pair[0].ty).is_some_and(|size| pair[0].offset + size <= pair[1].offset);
    plan.elements.windows(2).all(are_apart).then_some(plan)
}

/// Whether nothing on any path from the entry to `load` writes what it reads. `None` when the budget runs out.
fn is_unwritten(f: Function<'_>, load: Inst, aliases: &mut Aliases, budget: &mut usize) -> Option<bool> {
    // Neither scopes nor offsets that vary hold from one iteration to the next, but this address is fixed.
    let location = Location::of_access(f, load)?;
    let location = location.unscoped(f).unwrap_or(location);
    let (mut starts, mut seen) = (vec![f.prev_inst(load).ok_or(f.block_of(load))], FxHashSet::default());
    while let Some(start) = starts.pop() {
        let block = start.map_or_else(|block| block, |inst| f.block_of(inst));
        for inst in std::iter::successors(start.ok(), |&inst| f.prev_inst(inst)) {
            *budget = budget.checked_sub(1)?;
            if aliases.may_write(f, inst, &location) {
                return Some(false);
            }
        }
        starts.extend(f.predecessors(block).filter(|&pred| seen.insert(pred)).map(|pred| Ok(f.terminator(pred))));
    }
    Some(true)
}

fn promote(module: &mut Module, sites: &CallSites, id: Global, plans: &[Option<Promotion>]) {
    let mut ed = module.edit(id).expect("it has a body");
    let mut params = Vec::new();
    for (param, plan) in ed.params().zip(plans) {
        let Some(plan) = plan else {
            params.push(param);
            continue;
        };
        for element in &plan.elements {
            let value = ed.add_param(element.ty);
            let name = [ed.name(param), format!(".{}", element.offset).as_bytes()].concat();
            ed.set_name(value, if ed.name(param).is_empty() { b"" } else { &name[..] });
            element.loads.iter().for_each(|&load| ed.replace(load, value));
            params.push(value);
        }
        plan.steps.iter().rev().for_each(|&step| ed.erase(step));
    }
    let types: Vec<Type> = params.iter().map(|&param| ed.type_of(param)).collect();
    let ty = ed.cx.function_type(ed.cx.signature(ed.global().value_type).result, &types, false);
    ed.select_params(&params);
    for site in sites.of(id) {
        let mut ed = module.edit(site.caller).expect("a caller has a body");
        let mut args = Vec::new();
        for (index, plan) in plans.iter().enumerate() {
            let (arg, cx) = (ed.operand(site.inst, index + 1), ed.cx);
            args.extend(plan.is_none().then_some(arg));
            for element in plan.iter().flat_map(|plan| &plan.elements) {
                let offset = cx.int(cx.index_type(ed.type_of(arg)), element.offset as i64);
                let mut b = ed.before(site.inst);
                let address = if element.offset == 0 { arg } else { b.gep(Flags::empty(), Type::I8, arg, &[offset]) };
                args.push(b.load(element.ty, address, element.align));
            }
        }
        let attrs = promoted_attrs(ed.cx, ed.call(site.inst).expect("a site is a call").info.attrs, plans);
        set_arguments(&mut ed, site.inst, ty, attrs, &args);
    }
    let cx = &mut module.cx;
    function_mut(cx, id).attrs = promoted_attrs(cx, cx.global_attrs(id), plans);
    cx.global_mut(id).value_type = ty;
}

fn promoted_attrs(cx: &Context, list: AttrList, plans: &[Option<Promotion>]) -> AttrList {
    // `sret` has to be one of the first two parameters, and is only a convention.
    let kept = |index| cx.without_attrs(cx.param_attrs(list, index), &[AttrKind::Sret]);
    let sets = plans.iter().enumerate().flat_map(|(index, plan)| match plan {
        Some(plan) => vec![AttrSet::EMPTY; plan.elements.len()],
        None => vec![kept(index)],
    });
    let list = cx.attr_list(cx.function_attrs(list), cx.result_attrs(list), sets);
    // A pointer that was loaded is now an argument.
    widen_memory(cx, list, MemoryLocation::Other, MemoryLocation::Argument)
}
