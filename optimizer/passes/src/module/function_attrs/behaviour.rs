//! The memory that an SCC of the call graph touches, and whether it unwinds, frees, synchronizes or runs for ever.

use llathe_ir::graph::Cfg;
use llathe_ir::{
    AttrKind, Call, Context, Effects, Function, Global, Inst, Intrinsic, MemoryEffects, MemoryLocation, ModRef, Module,
    Op, Value,
};
use rustc_hash::FxHashSet;

use super::is_believed;
use crate::PassContext;
use crate::analysis::alias::underlying_objects;
use crate::module::edits::{function_mut, with_memory};

pub(super) struct Behaviour {
    memory: MemoryEffects,
    /// Where the pointers lead that the SCC hands to itself.
    handed_on: MemoryEffects,
    unwinds: bool,
    frees: bool,
    synchronizes: bool,
    may_not_return: bool,
}

impl Behaviour {
    pub(super) fn of(module: &Module, scc: &[Global], context: &mut PassContext<'_>) -> Self {
        let functions = || scc.iter().filter_map(|&id| module.function(id));
        let unknown = !functions().all(is_believed);
        let mut found = Self {
            memory: if unknown { MemoryEffects::ANY } else { MemoryEffects::NONE },
            handed_on: MemoryEffects::NONE,
            unwinds: unknown,
            frees: unknown,
            synchronizes: unknown,
            may_not_return: unknown,
        };
        let members: FxHashSet<Global> = scc.iter().copied().collect();
        for f in functions() {
            for inst in f.insts() {
                if found.is_anything() {
                    return found;
                }
                found.visit(f, inst, &members);
            }
            if !found.may_not_return {
                let cfg = context.analysis::<Cfg>(f);
                found.may_not_return = cfg.has_cycle();
            }
        }
        let through_arguments = MemoryEffects::everywhere(found.memory.at(MemoryLocation::Argument));
        found.memory = found.memory | found.handed_on & through_arguments;
        found
    }

    pub(super) fn never_unwinds(&self) -> bool {
        !self.unwinds
    }

    fn is_anything(&self) -> bool {
        self.memory == MemoryEffects::ANY && self.unwinds && self.frees && self.synchronizes && self.may_not_return
    }

    fn visit(&mut self, f: Function<'_>, inst: Inst, scc: &FxHashSet<Global>) {
        match (f.op(inst), f.call(inst)) {
            (_, Some(call)) => self.visit_call(f, inst, call, scc),
            (Op::Load(access), _) if access.is_plain() => self.touch(f, f.operand(inst, 0), ModRef::READ),
            (Op::Store(access), _) if access.is_plain() => self.touch(f, f.operand(inst, 1), ModRef::WRITE),
            (op, _) => {
                self.unwinds |= matches!(op, Op::Resume | Op::CleanupRet | Op::CatchSwitch { to_caller: true });
                let effects = f.effects(inst);
                self.may_not_return |= effects.contains(Effects::MAY_NOT_CONTINUE);
                if effects.intersects(Effects::READS | Effects::WRITES) {
                    (self.memory, self.synchronizes) = (MemoryEffects::ANY, true);
                }
            }
        }
    }

    fn visit_call(&mut self, f: Function<'_>, inst: Inst, call: Call<'_>, scc: &FxHashSet<Global>) {
        let pointers = call.args.iter().enumerate().filter(|(_, arg)| f.cx.scalar_type(f.type_of(**arg)).is_ptr());
        if call.function().is_some_and(|id| scc.contains(&id)) && call.info.bundles.is_empty() {
            self.may_not_return = true;
            for (index, &arg) in pointers {
                self.handed_on = self.handed_on | reached(f, arg, ModRef::all());
                if call.by_value(index).is_some() {
                    self.touch(f, arg, ModRef::READ);
                }
            }
            return;
        }
        let memory = call.memory();
        // What is other memory to the callee may be what an argument of ours points to.
        self.memory = self.memory | memory.with(MemoryLocation::Argument, memory.at(MemoryLocation::Other));
        for (index, &arg) in pointers {
            self.touch(f, arg, memory.at(MemoryLocation::Argument) & call.arg_access(index));
        }
        self.may_not_return |=
            f.effects(inst).contains(Effects::MAY_NOT_CONTINUE) && !call.has_attr(AttrKind::WillReturn);
        self.synchronizes |= call.is_volatile() || call.has_attr(AttrKind::Convergent);
        let is_harmless = |id: Intrinsic| id.is_pure() || id.is_marker() || id.is_transfer() || id.is_fill();
        if !call.intrinsic().is_some_and(is_harmless) {
            let is_caught = matches!(f.op(inst), Op::Invoke(_)) && always_stops_unwinding(f, inst);
            self.unwinds |= call.intrinsic().is_none() && !call.has_attr(AttrKind::NoUnwind) && !is_caught;
            self.frees |= !call.has_attr(AttrKind::NoFree) && memory.overall().contains(ModRef::WRITE);
            self.synchronizes |= !call.has_attr(AttrKind::NoSync) && memory != MemoryEffects::NONE;
            self.may_not_return |= call.intrinsic().is_none() && matches!(f.op(inst), Op::CallBr(_));
        }
    }

    fn touch(&mut self, f: Function<'_>, pointer: Value, access: ModRef) {
        if self.memory & MemoryEffects::everywhere(access) != MemoryEffects::everywhere(access) {
            self.memory = self.memory | reached(f, pointer, access);
        }
    }

    /// Adds what was found to the attributes of one function of the SCC.
    pub(super) fn state(&self, cx: &mut Context, id: Global) {
        if self.is_anything() {
            return;
        }
        let list = cx.global_attrs(id);
        let old = cx.function_attrs(list);
        let memory = cx.memory_attr(old) & self.memory;
        let only_reads = !memory.overall().contains(ModRef::WRITE);
        let returns = !self.may_not_return || only_reads && cx.has_attr(old, AttrKind::MustProgress);
        let found = [
            (AttrKind::NoUnwind, !self.unwinds),
            (AttrKind::NoFree, !self.frees),
            (AttrKind::NoSync, !self.synchronizes),
            (AttrKind::WillReturn, returns),
            (AttrKind::MustProgress, returns),
        ];
        let found = found.into_iter().filter(|entry| entry.1).map(|entry| entry.0.into());
        let new = with_memory(cx, cx.attr_set(cx.attrs(old).iter().copied().chain(found)), memory);
        let writes_arguments = memory.at(MemoryLocation::Argument).contains(ModRef::WRITE);
        let stale: &[AttrKind] = if writes_arguments { &[] } else { &[AttrKind::Writable] };
        let params = cx.all_param_attrs(list).iter().map(|&set| cx.without_attrs(set, stale));
        function_mut(cx, id).attrs = cx.attr_list(new, cx.result_attrs(list), params);
    }
}

/// Whether the search for a handler ends at the pad of `invoke`, so that callers need no unwind tables for it.
fn always_stops_unwinding(f: Function<'_>, invoke: Inst) -> bool {
    let pad = f.first_non_phi(f.block_operand(invoke, f.operands(invoke).len() - 1));
    let catches_all = |&clause: &Value| clause == Value::NULL || f.cx.element_count(f.type_of(clause)) == Some(0);
    matches!(f.op(pad), Op::LandingPad { .. }) && f.operands(pad).iter().any(catches_all)
}

/// An access through `pointer`, as the function's callers see it.
fn reached(f: Function<'_>, pointer: Value, access: ModRef) -> MemoryEffects {
    let only = |location| MemoryEffects::only(location, access);
    let elsewhere = only(MemoryLocation::Other) | only(MemoryLocation::Errno);
    underlying_objects(f, pointer).into_iter().fold(MemoryEffects::NONE, |all, object| {
        let variable = object.as_global().and_then(|id| f.cx.global(id).as_variable());
        all | match f.def(object) {
            Some((Op::Alloca { .. }, _)) => MemoryEffects::NONE,
            _ if variable.is_some_and(|info| info.is_constant) => MemoryEffects::NONE,
            _ if variable.is_some() => elsewhere,
            _ if object.as_param().is_some() => only(MemoryLocation::Argument),
            _ => elsewhere | only(MemoryLocation::Argument),
        }
    })
}

/// Whether no call in `f` can lead back to it. Any copy that the linker picks comes from the same source.
pub(super) fn never_recurses(f: Function<'_>) -> bool {
    let cannot_call_back = |call: Call<'_>| match call.function() {
        Some(id) if f.cx.global(id).is_declaration() => call.has_attr(AttrKind::NoCallback),
        Some(id) => id != f.id && f.cx.function_has_attr(id, AttrKind::NoRecurse),
        None => call.intrinsic().is_some(),
    };
    !f.global().is_interposable()
        && !f.has_attr(AttrKind::OptNone)
        && f.insts().filter_map(|inst| f.call(inst)).all(cannot_call_back)
}
