//! Has the functions that only their own module calls return a small structure as values, and not through memory.

use llathe_ir::{Attr, AttrKind, Executor, Function, Global, Module, Symbol};
use llathe_passes::analysis::CallGraph;

use crate::Features;
use crate::legalize::{self, OWN_RESULTS};

/// Engines have few registers for results, and pass the others through memory themselves.
const MOST_RESULTS: usize = 3;

pub(crate) fn return_as_values(module: &mut Module, features: Features, executor: &dyn Executor) {
    // A tail call needs its caller to return in the same way as its callee.
    if features & (Features::MULTIVALUE | Features::MULTIVALUE_ABI | Features::TAIL_CALL) != Features::MULTIVALUE {
        return;
    }
    let may_gain = |f: &Function| {
        let results = || legalize::signature(f.cx, f.global().value_type, features | Features::MULTIVALUE_ABI);
        f.global().linkage.is_local()
            && !f.has_attr(AttrKind::OptNone)
            && f.cx.signature(f.global().value_type).result.is_aggregate()
            && results().is_ok_and(|signature| (2..=MOST_RESULTS).contains(&signature.results.len()))
    };
    let candidates: Vec<Global> = module.definitions().filter(may_gain).map(|f| f.id).collect();
    if !candidates.is_empty() {
        let (graph, mark) =
            (CallGraph::new(module, executor), Attr::String(module.cx.symbol(OWN_RESULTS), Symbol::EMPTY));
        for id in candidates.into_iter().filter(|&id| !graph.is_address_taken(id)) {
            module.cx.map_function_attrs(id, |cx, set| cx.with_attr(set, mark));
        }
    }
}
