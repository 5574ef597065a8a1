//! Leaves unread the bodies in bitcode that the generated code will have no part of.

use llathe_ir::bitcode::LazyModule;
use llathe_ir::text::ParseError;
use llathe_ir::{Context, Executor, GlobalData, Module};
use llathe_passes::{Pipeline, Reachable};
use llathe_wasm::{Output, is_found_from_outside};

use super::Codegen;

/// What a module is compiled for.
pub(crate) struct Reach {
    /// What is exported or started, whatever its linkage.
    names: Vec<String>,
    /// Whether those are all that is seen from outside.
    is_closed: bool,
}

impl Codegen {
    /// What is needed of a module that may be started at `entries`. `None` unless the pipeline first deletes all the
    /// rest, as other passes would see the difference.
    pub(crate) fn reach(&self, pipeline: &Pipeline, entries: &[&str]) -> Option<Reach> {
        let exports = &self.options.exports;
        let names = exports.iter().cloned().chain(entries.iter().map(|&name| name.to_owned())).collect();
        let is_closed = self.options.output == Output::Module && !exports.is_empty();
        (pipeline.steps().next()?.name() == "globaldce").then_some(Reach { names, is_closed })
    }
}

impl Reach {
    pub(crate) fn read(&self, module: LazyModule<'_>, executor: &dyn Executor) -> Result<Module, ParseError> {
        let mut reachable = Reachable::new(module);
        let is_public = |cx: &Context, data: &GlobalData| !self.is_closed || is_found_from_outside(cx, data);
        let (mut roots, cx) = (reachable.roots(&is_public), &reachable.module().cx);
        roots.extend(self.names.iter().filter_map(|name| cx.find_global(name)));
        // A global with an assembler label is yet to get its name in C, which may be any of those.
        roots.extend(cx.globals().filter(|(_, data)| cx.bytes(data.name()).starts_with(&[1])).map(|entry| entry.0));
        reachable.reach(roots, executor)?;
        // Assembly names globals in its text, and what it names may hold more assembly.
        if self.is_closed && !llathe_wasm::named_by_assembly(reachable.module()).is_empty() {
            reachable.reach(reachable.roots(&|_, _| true), executor)?;
        }
        Ok(reachable.finish())
    }
}
