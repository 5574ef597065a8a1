//! Compares two whole modules.
//!
//! A change to a module may rely on all the calls of an internal function, so such a function is not run alone. It is
//! tested through the exported functions that reach it. After a pass only those that reach a change are run; between
//! two files all are, as equal text may stand for other types, attributes and metadata there.
//!
//! A proof is of one function, and takes its callees to do what they did. After a pass, each changed function has its
//! own verdict. Any other is proved only if all that it reaches is.

use llathe_interpreter::refinement::{Code, Scope};
use llathe_ir::{Context, Function, Global, GlobalData, Linkage, Module, text};
use llathe_prover::{Claim, Limits, Proof};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Cause, Options, Pair, Report, Verdict, union};

/// How the globals of two modules differ.
struct Differences {
    changed: FxHashSet<Global>,
    /// The globals that reach a change, and those that reach one which a proof of a function would not see.
    affected: FxHashSet<Global>,
    unprovable: FxHashSet<Global>,
    /// Why no function can be compared.
    obstacle: Option<&'static str>,
}

impl Differences {
    fn new([before, after]: [&Module; 2], cause: Cause<'_>) -> Self {
        let (mut changed, mut unprovable, mut obstacle) = (Vec::new(), Vec::new(), None);
        for (id, data) in before.cx.globals() {
            let other = namesake(before, after, data).map(|other| (other, after.cx.global(other)));
            if data.linkage.is_local() || other.is_some() {
                // After a pass the one module is a copy of the other, so equal ids are equal things.
                let is_same = other.is_some_and(|(other, _)| match cause {
                    Some(_) => other == id && is_unedited([before, after], id),
                    None => spelling(before, id) == spelling(after, other),
                });
                let definitions = before.function(id).zip(other.and_then(|other| after.function(other.0)));
                let keeps_type = definitions.is_some_and(|(old, new)| type_of(old) == type_of(new));
                unprovable.extend(other.filter(|other| binding(other.1) != binding(data)).map(|_| id));
                changed.extend((!is_same).then_some(id));
                unprovable.extend((!is_same && !keeps_type && (cause.is_some() || other.is_some())).then_some(id));
            }
            if other.is_some_and(|(_, other)| other.linkage.is_local() != data.linkage.is_local()) {
                obstacle = Some("the change makes other names visible from outside");
            } else if !data.linkage.is_local() && before.cx.bytes(data.name()).is_empty() {
                obstacle = Some("the module exports a global without a name");
            }
        }
        let (affected, unprovable) = (users_of(before, &changed), users_of(before, &unprovable));
        Self { changed: changed.into_iter().collect(), affected, unprovable, obstacle }
    }
}

/// The global of `other` that has the name of one in `module`.
fn namesake(module: &Module, other: &Module, data: &GlobalData) -> Option<Global> {
    other.cx.find_global(module.cx.bytes(data.name()))
}

pub(crate) fn compare_modules([before, after]: [&Module; 2], cause: Cause<'_>, options: &Options, report: &mut Report) {
    let Differences { changed, affected, unprovable, obstacle } = Differences::new([before, after], cause);
    let unprepared = relying_on_constructors([before, after]);
    let union = (cause.is_none() && options.proof_steps > 0).then(|| union::Union::new(before, after)).flatten();
    let claim = |old: Function<'_>, new| match &union {
        _ if unprovable.contains(&old.id) => Err("it reaches a variable or a declaration that has changed"),
        Some(union) => union.claim(before.cx.bytes(old.global().name())),
        None if cause.is_none() => Err("the two modules cannot be linked"),
        None => Ok(Claim {
            module: after,
            before: Function::new(&after.cx, old.id, before.function(old.id).expect("it is defined").body()),
            before_attrs: before.cx.global_attrs(old.id),
            after: new,
            is_edited: true,
            follows_calls: [false; 2],
        }),
    };
    let (mut verdicts, mut unproved) = (Vec::new(), Vec::new());
    for function in before.definitions() {
        let is_local = function.global().linkage.is_local();
        let (is_due, is_changed) = (cause.is_none() && !is_local, changed.contains(&function.id));
        let Some(other) = namesake(before, after, function.global()).and_then(|id| after.function(id)) else {
            if is_due && !function.global().linkage.is_discardable() {
                let name = before.cx.global_label(function.id);
                report.skip(Some(function), cause, &format!("the other module does not define @{name}"));
            }
            continue;
        };
        let obstacle = match () {
            () if type_of(function) != type_of(other) => Some("its type has changed"),
            () if unprepared.contains(&function.id) => Some("it needs the constructors to have run, and those changed"),
            () => obstacle,
        };
        let claim = obstacle.map_or_else(|| claim(function, other), Err);
        let obstacle = if is_local { Some("it is internal, and was run only through its callers") } else { obstacle };
        if !is_due && !is_changed && (obstacle.is_some() || !affected.contains(&function.id)) {
            let limits = Limits { steps: options.proof_steps, iterations: options.iterations };
            let is_proved = |claim| limits.steps > 0 && matches!(llathe_prover::prove(&claim, limits), Proof::Complete);
            unproved.extend((cause.is_none() && !claim.is_ok_and(is_proved)).then_some(other.id));
            continue;
        }
        let code = |module, function| Code { module, function, scope: Scope::Module };
        let codes = obstacle.map_or(Ok([code(before, function), code(after, other)]), Err);
        let (change, counterexample) = Pair { codes, functions: [function, other], claim, cause }.check(options);
        let is_own = cause.is_some() && is_changed;
        unproved.extend((change.verdict != Verdict::Proved && (is_own || cause.is_none())).then_some(other.id));
        let stops = counterexample.is_some() && !options.keep_going;
        verdicts.push((other.id, is_own, change, counterexample));
        if stops {
            unproved.extend(after.definitions().map(|f| f.id));
            break;
        }
    }
    unproved.extend(after.definitions().filter(|f| namesake(after, before, f.global()).is_none()).map(|f| f.id));
    let doubtful = callers_of(after, &unproved);
    for (id, is_own, mut change, counterexample) in verdicts {
        if !is_own && doubtful.contains(&id) && matches!(change.verdict, Verdict::Proved | Verdict::Bounded { .. }) {
            let reason = "it reaches a function that has not been proved".to_owned();
            change.verdict = if change.inputs > 0 { Verdict::Tested { reason } } else { Verdict::Skipped { reason } };
        }
        report.add((change, counterexample));
    }
}

/// What users of a global rely on, beside its type, attributes and contents.
pub(crate) fn binding(data: &GlobalData) -> impl PartialEq {
    let variable = data.as_variable().map(|it| (it.is_constant, it.externally_initialized));
    // Only constants and functions can be merged, and the prover compares no functions.
    let may_merge = data.unnamed_addr.is_some() && variable.is_some_and(|it| it.0);
    let convention = data.as_function().filter(|_| data.is_declaration()).map(|info| info.convention);
    let linkage = (data.is_interposable(), data.linkage == Linkage::ExternWeak, data.is_exact());
    (linkage, may_merge, variable, convention, data.align, data.thread_local, data.address_space)
}

fn type_of(f: Function<'_>) -> String {
    text::type_to_string(f.cx, f.global().value_type)
}

/// Whether a pass has left alone all that bears on what a global does.
fn is_unedited(modules: [&Module; 2], id: Global) -> bool {
    let [old, new] = modules.map(|module| {
        let (data, body) = (module.cx.global(id), module.function(id));
        let call = data.as_function().map(|info| (info.convention, info.attrs));
        let is_constant = data.as_variable().map(|it| it.is_constant);
        (
            data.value_type,
            data.align,
            is_constant,
            call,
            data.operands().collect::<Vec<_>>(),
            body.map(|it| it.edit_count()),
        )
    });
    let bodies = modules[0].function(id).zip(modules[1].function(id));
    let listing = |f: Function<'_>, inst| (inst, f.op(inst), f.flags(inst), f.attachments(inst));
    old == new
        && bodies.is_none_or(|(old, new)| {
            old.insts().map(|it| listing(old, it)).eq(new.insts().map(|it| listing(new, it)))
                && old.insts().all(|inst| old.operands(inst) == new.operands(inst))
        })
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
    let mut found = callers_of(module, roots);
    found.extend(roots);
    found
}

/// The globals from which one of `roots` is reached in one step or more.
fn callers_of(module: &Module, roots: &[Global]) -> FxHashSet<Global> {
    if roots.is_empty() {
        return FxHashSet::default();
    }
    let mut users = FxHashMap::<Global, Vec<Global>>::default();
    for (id, data) in module.cx.globals() {
        let body = module.function(id).map(Function::body);
        let operands = body.into_iter().flat_map(|body| body.insts().flat_map(|inst| body.operands(inst)).copied());
        named_globals(&module.cx, operands.chain(data.operands()))
            .for_each(|used| users.entry(used).or_default().push(id));
    }
    let (mut found, mut work): (FxHashSet<Global>, _) = (FxHashSet::default(), roots.to_vec());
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
