//! Redirects every call of one function to another, both given by name.

use llathe_ir::Module;
use llathe_ir::visit::replace_calls;

use crate::{ModulePass, Parameters, Pass, PassContext, PassResult, PipelineError};

struct ReplaceCalls {
    from: String,
    to: String,
}

pub(crate) fn make(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    Ok(Pass::module(ReplaceCalls { from: parameters.required("from")?, to: parameters.required("to")? }))
}

impl ModulePass for ReplaceCalls {
    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
        let find = |name| module.cx.find_global(name).ok_or_else(|| format!("the module has no function `@{name}`"));
        let (from, to) = (find(&self.from)?, find(&self.to)?);
        let changed = replace_calls(module, from, to)?;
        context.count("replaced", changed.len());
        Ok((!changed.is_empty()).into())
    }
}
