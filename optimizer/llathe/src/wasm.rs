//! The code generator for wasm32, as a function and as a lowering pass.

use llathe_ir::Module;
use llathe_passes::{Pass, PassContext, PassId, PassInfo, PassKind, PipelineError, Registry};
pub use llathe_wasm::{Error, Exceptions, Features, Options, Output, SOURCE_TARGET_SECTION, compile, split_source_map};

/// Registers [`compile`] as the lowering pass `wasm-codegen`, so that it shows in a pipeline's events and timings.
///
/// The pass uses the module up and leaves an empty one. Its bytes become [`Report::lowered`](crate::Report::lowered),
/// and its failure is an [`Error`] in [`RunError::cause`](crate::RunError::cause).
///
/// # Errors
///
/// If the registry already has it.
pub fn register(registry: &mut Registry, options: Options) -> Result<PassId, PipelineError> {
    let info = PassInfo::new("wasm-codegen", PassKind::Lowering, "Compiles the module to WebAssembly").trusted();
    registry.register(info, move |_| {
        let options = options.clone();
        Ok(Pass::lowering(move |module: &mut Module, context: &mut PassContext<'_>| {
            Ok(compile(std::mem::take(module), &options, context.executor())?)
        }))
    })
}
