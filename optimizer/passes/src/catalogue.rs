//! The table of built-in passes.

use llathe_ir::{Editor, Module, verify};

use crate::module::{globaldce, internalize};
use crate::scalar::dce;
use crate::{Outcome, Pass, PassContext, PassInfo, PassKind, PassResult, PipelineError, Registry};

/// A function pass that cannot fail, takes no parameters and gains nothing from running twice in a row.
struct Plain {
    name: &'static str,
    description: &'static str,
    run: fn(&mut Editor<'_>, &mut PassContext<'_>),
    /// Parameters of LLVM's pass of this name, which are accepted so that its pipelines run.
    ignored: &'static [&'static str],
}

const PLAIN: &[Plain] = &[Plain {
    name: "dce",
    description: "Removes unused instructions that have no effect",
    run: dce::run,
    ignored: &[],
}];

pub(crate) fn register(registry: &mut Registry) -> Result<(), PipelineError> {
    let module = |name, description| PassInfo::new(name, PassKind::Module, description);
    registry.register(module("verify", "Checks that the IR is well formed"), |_| Ok(Pass::module(verify_module)))?;
    for plain in PLAIN {
        registry.register(
            PassInfo::new(plain.name, PassKind::Function, plain.description).idempotent(),
            |parameters| {
                parameters.ignore(plain.ignored);
                Ok(Pass::function(|ed: &mut Editor<'_>, context: &mut PassContext<'_>| {
                    let before = ed.edit_count();
                    (plain.run)(ed, context);
                    Ok((ed.edit_count() != before).into())
                }))
            },
        )?;
    }
    registry.register(module("globaldce", "Deletes globals that nothing public can reach"), |_| {
        Ok(Pass::module(globaldce::run))
    })?;
    registry.register(
        module("internalize", "Makes every definition internal but those listed as public"),
        |parameters| {
            let public =
                parameters.values("preserve-gv").into_iter().chain(parameters.tuning.public_symbols.iter().cloned());
            Ok(Pass::module(internalize::Internalize::new(public)))
        },
    )
}

fn verify_module(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    verify::module(module, context.executor())?;
    Ok(Outcome::Unchanged)
}
