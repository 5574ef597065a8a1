//! Compares two whole modules.
//!
//! A change to a module may rely on all the calls of an internal function, so such a function is not run alone. It is
//! tested through the exported functions that reach it. After a pass only those that reach a change are run; between
//! two files all are, as equal text may stand for other types, attributes and metadata there.

use llathe_interpreter::refinement::{Code, Scope};
use llathe_ir::{Context, Function, Global, GlobalData, Module, text};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Cause, Options, Report, compare};

pub(crate) fn compare_modules([before, after]: [&Module; 2], cause: Cause<'_>, options: &Options, report: &mut Report) {
    let namesake = |data: &GlobalData| after.cx.find_global(before.cx.bytes(data.name()));
    let mut changed = Vec::new();
    let mut obstacle = None;
    for (id, data) in before.cx.globals() {
        let other = namesake(data).map(|other| (other, after.cx.global(other)));
        if data.linkage.is_local() || other.is_some() {
            let is_same = other.is_some_and(|(other, _)| spelling(before, id) == spelling(after, other));
            changed.extend((!is_same).then_some(id));
        }
        if other.is_some_and(|(_, other)| other.linkage.is_local() != data.linkage.is_local()) {
            obstacle = Some("the change makes other names visible from outside");
        } else if !data.linkage.is_local() && before.cx.bytes(data.name()).is_empty() {
            obstacle = Some("the module exports a global without a name");
        }
    }
    let affected = users_of(before, &changed);
    let changed: FxHashSet<Global> = changed.into_iter().collect();
    let unprepared = relying_on_constructors([before, after]);
    for function in before.definitions() {
        let is_due = cause.is_none() && !function.global().linkage.is_local();
        if !is_due && !affected.contains(&function.id) {
            continue;
        }
        let Some(other) = namesake(function.global()).and_then(|id| after.function(id)) else {
            if is_due && !function.global().linkage.is_discardable() {
                let name = before.cx.global_name(function.id);
                report.skip(Some(function), cause, &format!("the other module does not define @{name}"));
            }
            continue;
        };
        let type_of = |f: Function<'_>| text::type_to_string(f.cx, f.global().value_type);
        let obstacle = match () {
            () if function.global().linkage.is_local() => Some("it is internal, and was run only through its callers"),
            () if type_of(function) != type_of(other) => Some("its type has changed"),
            () if unprepared.contains(&function.id) => Some("it needs the constructors to have run, and those changed"),
            () => obstacle,
        };
        match obstacle {
            Some(reason) if is_due || changed.contains(&function.id) => report.skip(Some(function), cause, reason),
            Some(_) => {}
            None => {
                let code = |module, function| Code { module, function, scope: Scope::Module };
                compare([code(before, function), code(after, other)], cause, options, report);
            }
        }
        if !report.counterexamples.is_empty() && !options.keep_going {
            return;
        }
    }
}

/// If the list of constructors has changed, the globals that reach an internal variable. Runs start from its
/// initializer, which may now hold what a constructor used to store.
fn relying_on_constructors(modules: [&Module; 2]) -> FxHashSet<Global> {
    let [old, new] = modules.map(|module| module.cx.find_global("llvm.global_ctors").map(|id| spelling(module, id)));
    if old == new {
        return FxHashSet::default();
    }
    let is_state = |data: &GlobalData| data.linkage.is_local() && data.as_variable().is_some_and(|it| !it.is_constant);
    let variables: Vec<Global> =
        modules[0].cx.globals().filter(|entry| is_state(entry.1)).map(|entry| entry.0).collect();
    users_of(modules[0], &variables)
}

/// The text of what a pass on the module may change about a global.
fn spelling(module: &Module, id: Global) -> String {
    let (cx, data) = (&module.cx, module.cx.global(id));
    let is_constant = data.as_variable().map(|it| it.is_constant);
    let operands: Vec<String> = data.operands().map(|value| text::constant_to_string(cx, value)).collect();
    let attrs = cx.global_attrs(id);
    let sets =
        [cx.function_attrs(attrs), cx.result_attrs(attrs)].into_iter().chain(cx.all_param_attrs(attrs).iter().copied());
    let counts: Vec<_> = sets.map(|set| (cx.attrs(set).len(), cx.memory_attr(set))).collect();
    let body = module.function(id).map(text::function_to_string).unwrap_or_default();
    format!("{is_constant:?}{operands:?}{counts:?}{body}")
}

/// The globals from which one of `roots` is reached, and those themselves.
fn users_of(module: &Module, roots: &[Global]) -> FxHashSet<Global> {
    let mut users = FxHashMap::<Global, Vec<Global>>::default();
    for (id, data) in module.cx.globals() {
        let body = module.function(id).map(Function::body);
        let operands = body.into_iter().flat_map(|body| body.insts().flat_map(|inst| body.operands(inst)).copied());
        named_globals(&module.cx, operands.chain(data.operands()))
            .for_each(|used| users.entry(used).or_default().push(id));
    }
    let (mut found, mut work): (FxHashSet<Global>, _) = (roots.iter().copied().collect(), roots.to_vec());
    while let Some(id) = work.pop() {
        work.extend(users.remove(&id).into_iter().flatten().filter(|&user| found.insert(user)));
    }
    found
}

fn named_globals(cx: &Context, values: impl Iterator<Item = llathe_ir::Value>) -> impl Iterator<Item = Global> {
    let (mut seen, mut work): (FxHashSet<_>, Vec<_>) =
        (Default::default(), values.filter(|value| value.is_const()).collect());
    std::iter::from_fn(move || {
        let value = work.pop()?;
        let is_new = seen.insert(value);
        work.extend(cx.const_operands(value).iter().filter(|_| is_new));
        Some(cx.named_global(value).filter(|_| is_new))
    })
    .flatten()
}
