//! The code generator as the last pass of a pipeline, and what readies a module for it.

mod exports;
mod reach;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use llathe_ir::{Attr, Executor, Global, Module, Symbol};
use llathe_passes::{Pass, PassContext, PassId, PassInfo, PassKind, PipelineError, Registry, RunError};
use llathe_wasm::{Options, Output};

pub(crate) use reach::Reach;

use crate::Error;
use crate::source::{Sources, TRIPLE_LINE};
use crate::summary::instruction_count;

/// The name of the lowering pass.
pub const PASS_NAME: &str = "wasm-codegen";

/// Compiles a verified module as it is, to the bytes that a session gives when it runs no passes.
///
/// It gives only the bytes. The pass that [`register`] adds also prints the stages that the options name.
///
/// # Errors
///
/// If the module is for another target, or uses something that WebAssembly cannot express.
pub fn compile(mut module: Module, options: &Options, executor: &dyn Executor) -> Result<Vec<u8>, llathe_wasm::Error> {
    prepare(&mut module, options, executor);
    llathe_wasm::compile(module, options, executor).map(|compiled| compiled.wasm)
}

/// Registers [`compile`] as the lowering pass `wasm-codegen`, so that it shows in a pipeline's events and timings.
///
/// The pass uses the module up and leaves an empty one. Its bytes become
/// [`Report::lowered`](llathe_passes::Report::lowered), and its failure is an [`Error`](llathe_wasm::Error) in
/// [`RunError::cause`].
///
/// # Errors
///
/// If the registry already has it.
pub fn register(registry: &mut Registry, options: Options) -> Result<PassId, PipelineError> {
    Codegen { prepares: true, ..Codegen::new(options) }.register(registry)
}

/// The code generator of one pipeline.
#[derive(Clone)]
pub(crate) struct Codegen {
    options: Options,
    /// Whether the pass readies the module itself. A session does so before the passes, which gain from it.
    prepares: bool,
    /// How many instructions reached it. It uses the module up, so they cannot be counted afterwards.
    instructions: Arc<AtomicUsize>,
}

impl Codegen {
    pub(crate) fn new(options: Options) -> Self {
        Self { options, prepares: false, instructions: Arc::default() }
    }

    pub(crate) fn prepare(&self, module: &mut Module, executor: &dyn Executor) {
        prepare(module, &self.options, executor);
    }

    pub(crate) fn instructions(&self) -> usize {
        self.instructions.load(Ordering::Relaxed)
    }

    pub(crate) fn register(&self, registry: &mut Registry) -> Result<PassId, PipelineError> {
        let info = PassInfo::new(PASS_NAME, PassKind::Lowering, "Compiles the module to WebAssembly");
        let codegen = self.clone();
        registry.register(info.trusted(), move |_| Ok(codegen.clone().into_pass()))
    }

    fn into_pass(self) -> Pass {
        Pass::lowering(move |module: &mut Module, context: &mut PassContext<'_>| {
            self.instructions.store(instruction_count(module), Ordering::Relaxed);
            if self.prepares {
                self.prepare(module, context.executor());
            }
            let compiled = llathe_wasm::compile(std::mem::take(module), &self.options, context.executor())?;
            compiled.listings.iter().for_each(|listing| context.print(listing.to_string()));
            Ok(compiled.wasm)
        })
    }
}

/// Writes into a module what the options mean for it, where passes see it.
fn prepare(module: &mut Module, options: &Options, executor: &dyn Executor) {
    if llathe_wasm::is_retargeted(module) {
        llathe_ir::link::use_c_names(module);
    }
    if options.output == Output::Module {
        llathe_libc::define_variables(module);
        exports::close_module(module, &options.exports, executor);
    }
    if !options.features.is_empty() {
        add_features(module, &options.features);
    }
}

/// Appends to the `target-features` of every function.
fn add_features(module: &mut Module, list: &str) {
    let ids: Vec<Global> = module.definitions().map(|f| f.id).collect();
    let key = Symbol::TARGET_FEATURES;
    for id in ids {
        module.cx.map_function_attrs(id, |cx, set| {
            let own = cx.string_attr(set, key);
            let features = own.map_or_else(|| list.into(), |own| format!("{},{list}", cx.text(own)));
            cx.with_attr(set, Attr::String(key, cx.symbol(features)))
        });
    }
}

/// What the code generator or a coroutine pass refuses is a fault of the input.
pub(crate) fn explain(failure: RunError, sources: &Sources<'_>) -> Error {
    if let Some(cause) = failure.cause.downcast_ref::<llathe_passes::CoroutineError>() {
        let mut error = Error::input(cause).at(sources.excerpt(cause.position));
        error.function = Some(cause.function.clone());
        return error;
    }
    let Some(cause) = failure.cause.downcast_ref::<llathe_wasm::Error>() else { return failure.into() };
    let triple = || sources.line_starting(0, cause.is_about_triple.then_some(TRIPLE_LINE)?);
    let mut error = Error::input(cause).at(sources.excerpt(cause.position).or_else(triple));
    error.function.clone_from(&cause.function);
    error
}
