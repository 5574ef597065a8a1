//! Sparse conditional constant propagation across calls.
//!
//! Each function has a solver of its own. A call that can run lowers the parameters of a callee whose calls are all
//! known, and a `ret` that can run lowers the result of each call. The constants found for parameters and results are
//! put in, and `sccp` does the rest; `deadargelim` can then drop them. Linear in the size of the module.

use cranelift_entity::SecondaryMap;
use llathe_ir::{AttrKind, Function, Global, Inst, MemoryLocation, Module, Op, Value};

use super::edits::{edit_call, function_mut, widen_memory};
use crate::analysis::call_sites::CallSites;
use crate::scalar::sccp;
use crate::scalar::sccp::solver::{Fields, Solver, State};
use crate::{ModulePass, Outcome, PassContext, PassResult};

pub(crate) struct Ipsccp {
    /// Whether every function then gets `sccp` with ranges, and not only those that changed get it without.
    pub uses_ranges: bool,
}

impl ModulePass for Ipsccp {
    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
        let sites = CallSites::new(module, context);
        let mut changed = false;
        for (id, constants) in Propagation::new(module, &sites).solve() {
            let mut ed = module.edit(id).expect("it has a body");
            let before = ed.edit_count();
            context.count("across_calls", constants.len());
            let names_memory =
                constants.iter().any(|entry| entry.0.as_param().is_some() && ed.type_of(entry.0).is_ptr());
            for &(value, constant) in &constants {
                ed.replace_all_uses(value, constant);
                value.as_inst().into_iter().for_each(|call| ed.erase_if_dead(call));
            }
            if (self.uses_ranges || !constants.is_empty()) && !ed.has_attr(AttrKind::OptNone) {
                sccp::run(&mut ed, context, self.uses_ranges);
            }
            changed |= ed.edit_count() != before;
            if names_memory {
                admit_globals(module, &sites, id);
            }
        }
        let stated = self.uses_ranges && super::function_attrs::state_ranges(module, context)? == Outcome::Changed;
        Ok((changed || stated).into())
    }
}

/// A function that reached memory through an argument now names it.
pub(super) fn admit_globals(module: &mut Module, sites: &CallSites, id: Global) {
    let widen = |cx: &_, list| widen_memory(cx, list, MemoryLocation::Argument, MemoryLocation::Other);
    function_mut(&mut module.cx, id).attrs = widen(&module.cx, module.cx.global_attrs(id));
    for site in sites.of(id) {
        let mut ed = module.edit(site.caller).expect("a caller has a body");
        if ed.is_placed(site.inst) && ed.call(site.inst).is_some() {
            let cx = ed.cx;
            edit_call(&mut ed, site.inst, |info| info.attrs = widen(cx, info.attrs));
        }
    }
}

/// Whether nothing may be assumed of what `f` is given, or learned from its body.
pub(super) fn is_opaque(f: Function<'_>) -> bool {
    [AttrKind::Naked, AttrKind::OptNone, AttrKind::PresplitCoroutine].iter().any(|&kind| f.has_attr(kind))
}

/// Whether the callee sees another pointer than the one that the call passes.
pub(super) fn is_copied(f: Function<'_>, call: Inst, index: usize) -> bool {
    const COPIED: [AttrKind; 4] = [AttrKind::ByVal, AttrKind::InAlloca, AttrKind::Preallocated, AttrKind::SwiftError];
    let call = f.call(call).expect("it is a call");
    f.type_of(call.args[index]).is_ptr() && COPIED.iter().any(|&kind| call.arg_has_attr(index, kind))
}

struct Node<'a> {
    f: Function<'a>,
    solver: Solver<'a>,
    /// What the function returns, if its body tells.
    result: Option<Fields>,
    /// The calls of it that can run and use the result.
    waiting: Vec<(usize, Inst)>,
    takes_arguments: bool,
}

struct Propagation<'a> {
    nodes: Vec<Node<'a>>,
    positions: SecondaryMap<Global, Option<usize>>,
    work: Vec<usize>,
}

impl<'a> Propagation<'a> {
    fn new(module: &'a Module, sites: &CallSites) -> Self {
        let mut this = Self { nodes: Vec::new(), positions: SecondaryMap::new(), work: Vec::new() };
        for (position, f) in module.definitions().enumerate() {
            let takes_arguments = !is_opaque(f) && sites.knows_every_call(module, f.id);
            let mut solver = Solver::across_calls(f, if takes_arguments { State::Unseen } else { State::Varying });
            if !takes_arguments {
                solver.enter();
                this.work.push(position);
            }
            let result = (!is_opaque(f) && f.global().is_exact()).then(Fields::new);
            this.positions[f.id] = Some(position);
            this.nodes.push(Node { f, solver, result, waiting: Vec::new(), takes_arguments });
        }
        this
    }

    /// For each function, its parameters and results of calls that are constant.
    fn solve(mut self) -> Vec<(Global, Vec<(Value, Value)>)> {
        let mut is_waiting = rustc_hash::FxHashSet::default();
        while let Some(position) = self.work.pop() {
            let f = self.nodes[position].f;
            for inst in self.nodes[position].solver.solve() {
                match f.op(inst) {
                    Op::Ret => self.leave(position, inst),
                    _ => self.call(position, inst, is_waiting.insert((position, inst))),
                }
            }
        }
        let constants = |node: &Node<'_>| {
            let f = node.f;
            let calls = f.insts().filter(|&inst| f.op(inst).call_info().is_some() && f.intrinsic(inst).is_none());
            let values = f.params().chain(calls.map(Value::from)).filter(|&value| !f.is_unused(value));
            let constants = values.filter_map(|value| Some((value, node.solver.constant(value)?)));
            (f.id, constants.filter(|_| !f.has_attr(AttrKind::OptNone)).collect())
        };
        self.nodes.iter().map(constants).collect()
    }

    fn call(&mut self, caller: usize, inst: Inst, is_new: bool) {
        let f = self.nodes[caller].f;
        let call = f.call(inst).expect("it is a call");
        let callee = call.function().and_then(|id| self.positions[id]);
        if let Some(callee) = callee.filter(|&callee| self.nodes[callee].takes_arguments) {
            for (index, &arg) in call.args.iter().enumerate().take(self.nodes[callee].f.param_count()) {
                let state =
                    if is_copied(f, inst, index) { State::Varying } else { self.nodes[caller].solver.whole(arg) };
                self.nodes[callee].solver.lower_param(index, state);
            }
            self.nodes[callee].solver.enter();
            self.work.push(callee);
        }
        if is_new && !f.is_unused(inst) {
            match callee.filter(|_| !call.is_must_tail()).and_then(|it| Some((it, self.nodes[it].result.clone()?))) {
                Some((callee, result)) => {
                    self.nodes[callee].waiting.push((caller, inst));
                    self.nodes[caller].solver.lower_fields(inst, &result);
                }
                None => self.nodes[caller].solver.lower_whole(inst, State::Varying),
            }
            self.work.push(caller);
        }
    }

    fn leave(&mut self, position: usize, ret: Inst) {
        let Node { f, solver, result: Some(result), .. } = &mut self.nodes[position] else { return };
        if f.operands(ret).first().is_some_and(|&value| solver.meet_into(result, value)) {
            let result = result.clone();
            for (caller, inst) in self.nodes[position].waiting.clone() {
                self.nodes[caller].solver.lower_fields(inst, &result);
                self.work.push(caller);
            }
        }
    }
}
