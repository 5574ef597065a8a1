//! The steps from text to WebAssembly that the commands share with the npm package's bindings, so that both write the
//! same bytes. This is no part of the stable interface.

mod exports;

use std::path::PathBuf;

use llathe_ir::{AttrKind, Executor, Global, GlobalKind, Module};
use llathe_passes::{
    Pass, PassContext, PassInfo, PassKind, Pipeline, PipelineBuilder, PipelineError, Registry, RunError, Tuning,
};
use llathe_wasm::Output;

pub use crate::diagnostic::Diagnostic;
pub use crate::input::{Detail, Sources, load};
use crate::{Host, input};

/// The name of the lowering pass that ends the pipeline of `compile`.
const CODEGEN: &str = "wasm-codegen";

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

/// Like [`load`], and readies the module for a pipeline that ends in the code generator with these options.
pub fn load_for_wasm(
    paths: &[PathBuf],
    detail: Detail,
    options: &llathe_wasm::Options,
    host: &dyn Host,
    executor: &dyn Executor,
) -> Result<(Module, Sources), Diagnostic> {
    let (mut module, sources) = load(paths, detail, host, executor)?;
    if options.output != Output::Object {
        exports::close_module(&mut module, &options.exports, executor)?;
    }
    Ok((module, sources))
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
