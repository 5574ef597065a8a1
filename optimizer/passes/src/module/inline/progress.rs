//! A loop that never ends is undefined in a `mustprogress` function, so none may be inlined into one.
//!
//! The attribute cannot change while functions are worked on in parallel. Callers lose it beforehand.

use cranelift_entity::EntitySet;
use llathe_ir::graph::Cfg;
use llathe_ir::{AttrKind, Function, Global, Module};

use crate::analysis::call_sites::CallSites;
use crate::{PassContext, PassResult};

/// Whether `f` may call a function that loops for ever, but may not do so itself.
pub(super) fn must_not_spin(f: Function<'_>) -> bool {
    f.has_attr(AttrKind::MustProgress) && !f.has_attr(AttrKind::WillReturn)
}

/// Whether `f` has a loop and is allowed to stay in it.
pub(super) fn may_spin(f: Function<'_>) -> bool {
    if f.has_attr(AttrKind::MustProgress) || f.has_attr(AttrKind::WillReturn) {
        return false;
    }
    Cfg::new(&f).has_cycle()
}

/// Takes `mustprogress` from each function that such a loop may be inlined into.
pub(crate) fn weaken_callers(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    if !module.definitions().any(must_not_spin) {
        return Ok(false.into());
    }
    let mut work: Vec<Global> = module.definitions().filter(|&f| may_spin(f)).map(|f| f.id).collect();
    if work.is_empty() {
        return Ok(false.into());
    }
    let sites = CallSites::new(module, context);
    let (mut seen, mut changed) = (EntitySet::<Global>::new(), false);
    while let Some(id) = work.pop() {
        if seen.insert(id) {
            changed |= module.cx.map_function_attrs(id, |cx, set| cx.without_attrs(set, &[AttrKind::MustProgress]));
            let may_be_inlined = !module.cx.function_has_attr(id, AttrKind::NoInline);
            work.extend(sites.of(id).iter().filter(|_| may_be_inlined).map(|site| site.caller));
        }
    }
    Ok(changed.into())
}
