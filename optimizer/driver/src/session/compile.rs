//! Compiling to WebAssembly.

use std::io;

use llathe_ir::{Module, verify};
use llathe_passes::Pipeline;

use super::{Session, Task};
use crate::lowering::Codegen;
use crate::source::{Detail, Sources};
use crate::{Error, Source, Summary};

/// The result of [`Session::compile`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The module, object or side module.
    pub wasm: Vec<u8>,
    /// The JSON of the source map, if the options ask for one.
    pub source_map: Option<String>,
    /// What the passes did, and the warnings.
    pub summary: Summary,
}

impl Session<'_> {
    /// Runs the pipeline, which is `default<O2>` unless the options name another, and generates WebAssembly.
    ///
    /// # Errors
    ///
    /// If an option, the pipeline or a source is wrong, a pass fails, or the module needs what WebAssembly lacks.
    pub fn compile<'s>(&self, sources: impl IntoIterator<Item = Source<'s>>) -> Result<Compiled, Error> {
        self.compile_sources(Sources::new(sources))
    }

    /// The same for a module that was put together in memory, which is verified first.
    ///
    /// # Errors
    ///
    /// If it is not valid, or as for [`compile`](Self::compile).
    pub fn compile_module(&self, mut module: Module) -> Result<Compiled, Error> {
        let codegen = Codegen::new(self.options.code.resolve(self.spell)?);
        let pipeline = self.build_pipeline(Task::Compile, Some(&codegen))?;
        verify::module(&module, self.executor).map_err(Error::input)?;
        self.drop_optnone(&mut module);
        self.finish(self.generate(&pipeline, &codegen, module, &Sources::new([]))?)
    }

    fn compile_sources(&self, mut sources: Sources<'_>) -> Result<Compiled, Error> {
        let code = &self.options.code;
        let codegen = Codegen::new(code.resolve(self.spell)?);
        let pipeline = self.build_pipeline(Task::Compile, Some(&codegen))?;
        // A listing is easier to read with the names of values.
        let detail = match self.detail(!code.print_stages.is_empty()) {
            Detail::CodeOnly if code.debug_info || code.source_map.is_some() => Detail::WithoutNames,
            detail => detail,
        };
        sources.reach = codegen.reach(&pipeline, &[]);
        let module = self.read(&mut sources, detail)?;
        self.finish(self.generate(&pipeline, &codegen, module, &sources)?)
    }

    fn finish(&self, (mut wasm, summary): (Vec<u8>, Summary)) -> Result<Compiled, Error> {
        let code = &self.options.code;
        let source_map = code.source_map.as_ref().and_then(|_| llathe_wasm::split_source_map(&mut wasm));
        if let Some(flags) = &code.wasm_opt {
            wasm = self.wasm_opt(wasm, flags)?;
        }
        Ok(Compiled { wasm, source_map, summary })
    }

    /// Remarks take their places from debug information, so they need it too.
    pub(super) fn detail(&self, needs_everything: bool) -> Detail {
        if needs_everything || self.options.pipeline.remarks { Detail::Everything } else { Detail::CodeOnly }
    }

    /// Runs a pipeline that ends in `codegen`.
    pub(super) fn generate(
        &self,
        pipeline: &Pipeline,
        codegen: &Codegen,
        mut module: Module,
        sources: &Sources<'_>,
    ) -> Result<(Vec<u8>, Summary), Error> {
        codegen.prepare(&mut module, self.executor);
        let mut summary = self.run_passes(pipeline, &mut module, sources, None)?;
        summary.instructions_after = codegen.instructions();
        let wasm = summary.report.lowered.take();
        Ok((wasm.ok_or_else(|| Error::input("a pass ended the pipeline before code generation"))?, summary))
    }

    fn wasm_opt(&self, wasm: Vec<u8>, flags: &[String]) -> Result<Vec<u8>, Error> {
        let flags: Vec<&str> = flags.iter().flat_map(|flag| flag.split_whitespace()).collect();
        self.host.wasm_opt(wasm, &flags).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::input("there is no `wasm-opt` on PATH").with_help(
                "it comes with Binaryen: `npm install -g binaryen`, `apt-get install binaryen` or `brew install binaryen`",
            ),
            _ => Error::input(format!("wasm-opt failed: {error}")),
        })
    }
}
