//! The steps from text to WebAssembly that the commands share with the npm package's bindings, so that both write the
//! same bytes. This is no part of the stable interface.

mod exports;
mod notes;

use llathe_check::{self as check, Checker};
use llathe_ir::{Attr, AttrKind, Executor, Global, GlobalKind, Module, Symbol};
use llathe_libc::{Entry, EntryError};
use llathe_passes::{
    Pass, PassContext, PassInfo, PassKind, Pipeline, PipelineBuilder, PipelineError, Registry, RunError, Tuning,
};
use llathe_wasm::{Features, Output};

pub use crate::diagnostic::Diagnostic;
pub use crate::input::{Detail, Sources, load};
use crate::{Host, input};
pub use notes::{Note, Notes};

/// How many inputs `check` tries by default on two functions or files.
pub const PAIR_INPUTS: u32 = 2000;

/// The name of the lowering pass that ends the pipeline of `compile`.
const CODEGEN: &str = "wasm-codegen";

/// The commands and their options, to generate manual pages and completions from.
pub fn command() -> clap::Command {
    <crate::arguments::Command as clap::CommandFactory>::command()
}

/// The built-in passes, and the code generator if there are options for it.
pub fn registry(codegen: Option<llathe_wasm::Options>) -> Result<Registry, PipelineError> {
    let mut registry = Registry::default();
    if let Some(options) = codegen {
        let info = PassInfo::new(CODEGEN, PassKind::Lowering, "Compiles the module to WebAssembly");
        registry.register(info.trusted(), move |_| Ok(codegen_pass(options.clone())))?;
    }
    Ok(registry)
}

fn codegen_pass(options: llathe_wasm::Options) -> Pass {
    Pass::lowering(move |module: &mut Module, context: &mut PassContext<'_>| {
        Ok(llathe_wasm::compile(std::mem::take(module), &options, context.executor())?)
    })
}

/// The pipeline that `text` describes. It ends in the code generator if `registry` has that.
pub fn pipeline(text: &str, registry: &Registry, tuning: Tuning) -> Result<Pipeline, PipelineError> {
    let mut builder = PipelineBuilder::new(text, registry, tuning);
    builder.append(text)?;
    if registry.id(CODEGEN).is_some() && !builder.steps().any(|step| step.name() == CODEGEN) {
        builder.append(CODEGEN)?;
    }
    builder.finalize()
}

/// Readies a module for a pipeline that ends in the code generator with these options.
pub fn prepare_for_wasm(
    module: &mut Module,
    options: &llathe_wasm::Options,
    executor: &dyn Executor,
) -> Result<(), Diagnostic> {
    if llathe_wasm::is_retargeted(module) {
        llathe_ir::link::use_c_names(module);
    }
    if options.output == Output::Module {
        llathe_libc::define_variables(module);
        exports::close_module(module, &options.exports, executor)?;
    }
    if !options.features.is_empty() {
        add_features(module, &options.features);
    }
    Ok(())
}

/// The options for a program that is compiled to be run at once.
pub fn program_options() -> llathe_wasm::Options {
    let mut options = llathe_wasm::Options::default();
    (options.exports, options.stack_size) = (vec![Entry::NAME.into()], 8 << 20);
    // The command's engine has neither.
    options.unavailable = Features::EXCEPTION_HANDLING | Features::ATOMICS;
    options
}

/// Adds the function that starts a program at `main`, or else at the invoked function.
pub fn add_entry(module: &mut Module, invoke: Option<&str>, words: &[String]) -> Result<Entry, EntryError> {
    match invoke {
        Some(name) => Entry::invoke(module, name, words),
        None => Entry::main(module, words),
    }
}

/// What a checker has found in a run with this result. A counterexample is no error.
pub fn checked<E>(checker: Checker, result: Result<(), E>) -> Result<check::Report, E> {
    let report = checker.into_report();
    if report.counterexamples.is_empty() { result.map(|()| report) } else { Ok(report) }
}

/// Words the failure of a pipeline that is about to run on `module`, with its place if the code generator gave one.
pub fn explainer<'a>(
    module: &Module,
    sources: &'a Sources,
    host: &'a dyn Host,
) -> impl FnOnce(RunError) -> Diagnostic + use<'a> {
    let triple =
        (!module.cx.triple.is_empty() && !module.cx.triple.starts_with("wasm32")).then_some(input::TRIPLE_LINE);
    move |failure| {
        let Some(error) = failure.cause.downcast_ref::<llathe_wasm::Error>() else {
            return Diagnostic::failure(failure);
        };
        let place = sources.place(error.position, host).or_else(|| sources.line_starting(0, triple?, host));
        Diagnostic::failure(error).at(place)
    }
}

/// Removes `optnone`, and the `noinline` that has to stand beside it.
pub fn remove_optnone(module: &mut Module) {
    let marked: Vec<Global> = module.definitions().filter(|f| f.has_attr(AttrKind::OptNone)).map(|f| f.id).collect();
    let cx = &mut module.cx;
    for id in marked {
        let list = cx.global_attrs(id);
        let set = cx.without_attrs(cx.function_attrs(list), &[AttrKind::OptNone, AttrKind::NoInline]);
        let list = cx.with_function_attrs(list, set);
        if let GlobalKind::Function(info) = &mut cx.global_mut(id).kind {
            info.attrs = list;
        }
    }
}

/// Checks a list such as `+simd128,-sign-ext`.
pub fn feature_list(list: &str) -> Result<String, String> {
    let known: Vec<&str> = Features::all().names().collect();
    match list.split(',').find(|item| item.strip_prefix(['+', '-']).is_none_or(|name| !known.contains(&name))) {
        Some(item) => Err(format!("`{item}` is not `+` or `-` before one of {}", known.join(", "))),
        None => Ok(list.into()),
    }
}

/// Appends to the `target-features` of every function, where passes look.
fn add_features(module: &mut Module, list: &str) {
    let ids: Vec<Global> = module.definitions().map(|f| f.id).collect();
    let (cx, key) = (&mut module.cx, Symbol::TARGET_FEATURES);
    for id in ids {
        let (attrs, set) = (cx.global_attrs(id), cx.function_attrs(cx.global_attrs(id)));
        let features = cx.string_attr(set, key).map_or_else(|| list.into(), |own| format!("{},{list}", cx.text(own)));
        let attrs = cx.with_function_attrs(attrs, cx.with_attr(set, Attr::String(key, cx.symbol(features))));
        if let GlobalKind::Function(info) = &mut cx.global_mut(id).kind {
            info.attrs = attrs;
        }
    }
}
