//! Which globals each global refers to. Globals have no use lists, so module passes build this index.
//!
//! That of a body is cached like any analysis, so a row of module passes reads only the bodies that they change.

use std::collections::VecDeque;
use std::sync::Arc;

use llathe_ir::{Executor, Function, Global, Inst, Intrinsic, Md, MdNode, Module, Symbol, Type};
use rustc_hash::FxHashSet;

use crate::{Analyses, Analysis, PassContext};

/// What one global's body, initializer and other operands name.
#[derive(Clone, Default)]
pub(crate) struct References {
    /// The function of each direct call, once for each call.
    pub calls: Vec<Global>,
    /// The instruction of each of those calls.
    pub call_insts: Vec<Inst>,
    /// Every other mention of a global. Metadata does not count.
    pub others: Vec<Global>,
    /// The intrinsics that are called, each with its function type. One may be listed several times.
    pub intrinsics: Vec<(Intrinsic, Type)>,
}

impl Analysis for References {
    fn compute(f: Function<'_>, _: &mut Analyses) -> Self {
        of_body(f)
    }
}

/// The references of these bodies, in their order.
pub(crate) fn of_bodies(functions: &[Function<'_>], context: &mut PassContext<'_>) -> Vec<Arc<References>> {
    let cached: Vec<_> = functions.iter().map(|&f| context.with_analyses(f.id, |it| it.cached(f))).collect();
    let missing: Vec<_> =
        functions.iter().zip(&cached).filter(|entry| entry.1.is_none()).map(|entry| *entry.0).collect();
    let mut computed = read(&missing, context.executor()).into_iter();
    let mut keep = |f: Function<'_>| {
        let found = computed.next().expect("each missing one was read");
        context.with_analyses(f.id, |analyses| analyses.put(f, found))
    };
    functions.iter().zip(cached).map(|(&f, found)| found.unwrap_or_else(|| keep(f))).collect()
}

fn read(functions: &[Function<'_>], executor: &dyn Executor) -> Vec<References> {
    // This takes a fraction of the time of a pass.
    let work = functions.iter().map(|f| f.inst_count()).sum::<usize>() / 4;
    executor.for_work(work).map_largest_first(functions, |f| f.inst_count(), |&f| of_body(f))
}

/// The references of every global, indexed by id.
pub(crate) fn of_module(module: &Module, context: &mut PassContext<'_>) -> Vec<References> {
    let found = of_bodies(&module.definitions().collect::<Vec<_>>(), context);
    with_globals(module, found.into_iter().map(Arc::unwrap_or_clone).collect())
}

/// The same without a cache.
pub(crate) fn read_module(module: &Module, executor: &dyn Executor) -> Vec<References> {
    with_globals(module, read(&module.definitions().collect::<Vec<_>>(), executor))
}

fn with_globals(module: &Module, of_definitions: Vec<References>) -> Vec<References> {
    let cx = &module.cx;
    let mut all = vec![References::default(); cx.global_id_bound()];
    module.definitions().zip(of_definitions).for_each(|(f, found)| all[f.id.as_u32() as usize] = found);
    let export_name = cx.symbol("wasm-export-name");
    for (id, data) in cx.globals() {
        // Whatever its linkage, the host may call it.
        let is_exported =
            data.as_function().is_some_and(|it| cx.string_attr(cx.function_attrs(it.attrs), export_name).is_some());
        all[id.as_u32() as usize].others.extend(is_exported.then_some(id));
        let mut seen = FxHashSet::default();
        data.operands().for_each(|value| cx.globals_in(value, &mut seen, &mut all[id.as_u32() as usize].others));
    }
    all
}

pub(crate) fn of_body(f: Function<'_>) -> References {
    let mut found = References::default();
    let mut seen = FxHashSet::default();
    let mut seen_calls = FxHashSet::default();
    for inst in f.insts() {
        let mut operands = f.operands(inst);
        if let Some(id) = f.op(inst).call_info() {
            if let Some(intrinsic) = operands[0].as_intrinsic() {
                if seen_calls.insert((intrinsic, id)) {
                    found.intrinsics.push((intrinsic, f.cx.call_info(id).function_type));
                }
                operands = &operands[1..];
            } else if let Some(callee) = f.call(inst).and_then(|call| call.function()) {
                found.calls.push(callee);
                found.call_insts.push(inst);
                operands = &operands[1..];
            }
        }
        for &value in operands {
            if value.is_const() && value.as_small_int().is_none() {
                f.cx.globals_in(value, &mut seen, &mut found.others);
            }
        }
    }
    found
}

/// The metadata that `roots`, globals and code lead to, nearest first, without going through fields named `skipped`.
pub(crate) fn metadata_of_code(module: &Module, mut roots: Vec<Md>, skipped: Option<Symbol>) -> Vec<Md> {
    let cx = &module.cx;
    let attached = |list| cx.attachment_list(list).iter().map(|entry| entry.1);
    roots.extend(cx.globals().flat_map(|(_, data)| attached(data.attachments)));
    for f in module.definitions() {
        for inst in f.insts() {
            roots.extend(attached(f.attachments(inst)).chain(f.loc(inst)));
            roots.extend(f.debug_records(inst).flat_map(|record| [record.variable, record.loc]));
        }
    }
    let (mut work, mut seen, mut found) = (VecDeque::from(roots), FxHashSet::default(), Vec::new());
    while let Some(node) = work.pop_front() {
        match cx.md(node) {
            _ if !seen.insert(node) => continue,
            MdNode::Tuple(operands) => work.extend(operands.iter().filter_map(|operand| operand.as_node())),
            MdNode::Location(location) => work.extend(location.inlined_at.into_iter().chain([location.scope])),
            MdNode::Record(_, fields) => {
                work.extend(fields.iter().filter(|it| Some(it.0) != skipped).filter_map(|it| it.1.as_node()));
            }
            _ => {}
        }
        found.push(node);
    }
    found
}
