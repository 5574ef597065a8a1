//! Works out the one set of features that a module has.

use llathe_ir::{AttrSet, Function, Module, Symbol};
use rustc_hash::FxHashSet;

use crate::{Error, Exceptions, Features, Options, Output, exceptions, prepare};

/// What the user has asked for.
#[derive(Clone, Copy)]
struct Choice {
    wanted: Features,
    /// What a list has switched off, or a CPU is known to lack. The rest may be switched on where the code needs it.
    forbidden: Features,
}

impl Choice {
    fn of(wanted: Features) -> Self {
        Self { wanted, forbidden: Features::empty() }
    }

    fn with_list(self, list: &str) -> Self {
        Self { wanted: self.wanted.with_list(list), forbidden: !(!self.forbidden).with_list(list) }
    }

    fn union(self, other: Self) -> Self {
        Self { wanted: self.wanted | other.wanted, forbidden: self.forbidden | other.forbidden }
    }
}

/// What a function with these attributes asks for. One that says nothing, such as a helper that a pass has added,
/// goes along with the others.
fn stated(f: Function<'_>, attrs: AttrSet, is_foreign: bool, options: &Options) -> Result<Option<Choice>, Error> {
    let [cpu, list] = [Symbol::TARGET_CPU, Symbol::TARGET_FEATURES].map(|key| f.cx.string_attr(attrs, key));
    let [cpu, list] = [cpu, list].map(|text| f.cx.text(text.unwrap_or(Symbol::EMPTY)));
    // A driver writes the user's list into every function, for the passes.
    if cpu.is_empty() && (list.is_empty() || list == options.features) {
        return Ok(None);
    } else if is_foreign {
        return Ok(Some(usual(true).with_list(&list)));
    }
    let refuse = |message: String| Error::new(message).at(f.global().pos).in_function(f.cx.global_name(f.id));
    let wanted = Features::of_cpu(&cpu).ok_or_else(|| {
        refuse(format!("the `target-cpu` `{cpu}` is unknown; use `generic`, `mvp`, `lime1` or `bleeding-edge`"))
    })?;
    if let Some(item) = Features::unknown_item(&list) {
        return Err(refuse(format!("`{item}` in `target-features` is no feature of WebAssembly; remove it")));
    }
    let forbidden = if wanted == Features::GENERIC { Features::empty() } else { !wanted };
    Ok(Some(Choice { wanted, forbidden }.with_list(&list)))
}

/// A foreign module comes from a target that always has vectors.
fn usual(is_foreign: bool) -> Choice {
    Choice::of(if is_foreign { Features::GENERIC | Features::SIMD128 } else { Features::GENERIC })
}

/// The union of what the definitions ask for, and what their code cannot do without.
pub(super) fn choose(module: &Module, is_foreign: bool, options: &Options) -> Result<Features, Error> {
    if let Some(item) = Features::unknown_item(&options.features) {
        return Err(Error::new(format!("`{item}` is not `+` or `-` before a feature of WebAssembly")));
    }
    let (cx, mut seen, mut choices) = (&module.cx, FxHashSet::default(), Vec::new());
    for f in module.definitions() {
        let attrs = cx.function_attrs(cx.global_attrs(f.id));
        if seen.insert(attrs) {
            choices.extend(stated(f, attrs, is_foreign, options)?);
        }
    }
    let choice = choices.into_iter().reduce(Choice::union).unwrap_or(usual(is_foreign)).with_list(&options.features);
    let (mut features, open) = (choice.wanted - options.unavailable, !(choice.forbidden | options.unavailable));
    let is_open = |feature| (open - choice.wanted).contains(feature);
    if is_open(Features::TAIL_CALL) && prepare::guarantees_tail_calls(module) {
        features |= Features::TAIL_CALL;
    }
    if is_open(Features::EXCEPTION_HANDLING) && exceptions::has_handlers(module) {
        features |= Features::EXCEPTION_HANDLING;
    }
    if options.output == Output::SideModule {
        // It imports the stack pointer.
        features |= Features::MUTABLE_GLOBALS;
    }
    let has_references = options.exceptions == Exceptions::Standard && features.contains(Features::EXCEPTION_HANDLING);
    for (is_chosen, choice, what, needed) in [
        (has_references, Features::EXNREF, "the standard encoding of exceptions", Features::REFERENCE_TYPES),
        (options.multivalue_abi, Features::MULTIVALUE_ABI, "the multi-value ABI", Features::MULTIVALUE),
    ] {
        if let Some(missing) = (needed - features).names().next().filter(|_| is_chosen) {
            return Err(Error::new(format!("{what} needs the target feature +{missing}")));
        }
        features.set(choice, is_chosen);
    }
    Ok(features)
}
