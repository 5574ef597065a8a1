//! The tables of built-in passes, one file for each group.

mod core;
mod loops;
mod module;
mod report;
mod scalar;

use llathe_ir::Editor;

use crate::{Parameters, Pass, PassContext, PassInfo, PassKind, PipelineError, Registry};

pub(crate) fn register(registry: &mut Registry) -> Result<(), PipelineError> {
    core::register(registry)?;
    scalar::register(registry)?;
    loops::register(registry)?;
    module::register(registry)?;
    report::register(registry)?;
    Ok(())
}

/// A function pass that cannot fail, takes no parameters and gains nothing from running twice in a row.
struct Plain {
    name: &'static str,
    description: &'static str,
    run: fn(&mut Editor<'_>, &mut PassContext<'_>),
}

/// A function pass that cannot fail.
fn function_pass(run: impl Fn(&mut Editor<'_>, &mut PassContext<'_>) + Sync + 'static) -> Pass {
    Pass::function(move |ed: &mut Editor<'_>, context: &mut PassContext<'_>| {
        let before = ed.edit_count();
        run(ed, context);
        Ok((ed.edit_count() != before).into())
    })
}

/// A pass that is made from its parameters.
struct Configured {
    name: &'static str,
    kind: PassKind,
    description: &'static str,
    make: fn(&mut Parameters<'_>) -> Result<Pass, PipelineError>,
}

/// `keep_cfg` names the passes that leave blocks and edges alone.
fn register_tables(
    registry: &mut Registry,
    plain: &'static [Plain],
    configured: &[Configured],
    keep_cfg: &[&str],
) -> Result<(), PipelineError> {
    let declare = |name, kind, description| {
        let info = PassInfo::new(name, kind, description);
        if keep_cfg.contains(&name) { info.keeps_cfg() } else { info }
    };
    for plain in plain {
        let info = declare(plain.name, PassKind::Function, plain.description).idempotent();
        registry.register(info, |_| Ok(function_pass(plain.run)))?;
    }
    for pass in configured {
        registry.register(declare(pass.name, pass.kind, pass.description), pass.make)?;
    }
    Ok(())
}

/// Adds function passes that gain nothing from running twice in a row with the same parameters.
fn register_idempotent(registry: &mut Registry, passes: &[Configured]) -> Result<(), PipelineError> {
    for pass in passes {
        registry.register(PassInfo::new(pass.name, pass.kind, pass.description).idempotent(), pass.make)?;
    }
    Ok(())
}
