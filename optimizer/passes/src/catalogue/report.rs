//! Checks, reports, `.dot` files and viewers.

use llathe_ir::{Function, Module, verify};

use super::{Builtin, analysis, module};
use crate::loops::reports as loops;
use crate::report::graphs::{self, Drawing, Subject};
use crate::report::{aliases, counts, debug_info, lint, ranges, regions};
use crate::{Outcome, Parameters, Pass, PassContext, PassError, PassResult, PipelineError};

pub(super) const PASSES: &[Builtin] = &[
    (module("verify", "Checks that the IR is well formed").analysis_only(), |it| Ok(make_verify(it))),
    (analysis("lint", "Points out undefined or unusual instructions; with `abort-on-error`, fails on one"), make_lint),
    (analysis("instcount", "Counts the instructions of each kind"), |it| showing(it, Box::new(counts::run))),
    (analysis("aa-eval", "Counts the answers of the alias analyses, and with `pairs` lists them"), make_aa_eval),
    (analysis("print<lazy-value-info>", "Shows the range of each value where it is made and used"), |it| {
        showing(it, Box::new(ranges::run))
    }),
    (analysis("print<regions>", "Shows how the parts with one entry and one exit nest"), |it| {
        showing(it, Box::new(regions::run))
    }),
    (
        analysis(
            "print<scalar-evolution>",
            "Prints the SCEV of each value in a loop, and the backedge-taken count of each exit",
        ),
        |_| Ok(on_loops("Scalar evolution", loops::scalar_evolution)),
    ),
    (analysis("print<iv-users>", "Prints the uses of each loop's induction variables"), |_| {
        Ok(on_loops("Induction variable users", loops::users))
    }),
    (analysis("print<da>", "Prints the dependences between the accesses of each loop"), |_| {
        Ok(on_loops("Dependences", loops::dependences))
    }),
    (
        module("print<module-debuginfo>", "Lists the units, functions, variables and types in debug information")
            .analysis_only(),
        |_| Ok(Pass::module(debug_info::run)),
    ),
    (module("dot-callgraph", "Writes the call graph to `callgraph.dot`").analysis_only(), |_| {
        Ok(Pass::module(graphs::call_graph))
    }),
    (analysis("dot-cfg", "Writes each control-flow graph, with code, as `cfg.NAME.dot`"), |it| {
        dot(it, Subject::ControlFlow, true)
    }),
    (analysis("dot-cfg-only", "Writes each control-flow graph, without code, as `cfgonly.NAME.dot`"), |it| {
        dot(it, Subject::ControlFlow, false)
    }),
    (analysis("dot-dom", "Writes each dominator tree, with code, as `dom.NAME.dot`"), |it| {
        dot(it, Subject::Dominators, true)
    }),
    (analysis("dot-dom-only", "Writes each dominator tree, without code, as `domonly.NAME.dot`"), |it| {
        dot(it, Subject::Dominators, false)
    }),
    (analysis("dot-post-dom", "Writes each post-dominator tree, with code, as `postdom.NAME.dot`"), |it| {
        dot(it, Subject::PostDominators, true)
    }),
    (analysis("dot-post-dom-only", "Writes each post-dominator tree, without code, as `postdomonly.NAME.dot`"), |it| {
        dot(it, Subject::PostDominators, false)
    }),
    // Only trees are laid out here, so there is no `view-cfg`.
    (analysis("view-dom", "Draws and opens each dominator tree, with code, as `dom.NAME.svg`"), |it| {
        view(it, Subject::Dominators, true)
    }),
    (analysis("view-dom-only", "Draws and opens each dominator tree, without code, as `domonly.NAME.svg`"), |it| {
        view(it, Subject::Dominators, false)
    }),
    (analysis("view-post-dom", "Draws and opens each post-dominator tree, with code, as `postdom.NAME.svg`"), |it| {
        view(it, Subject::PostDominators, true)
    }),
    (
        analysis(
            "view-post-dom-only",
            "Draws and opens each post-dominator tree, without code, as `postdomonly.NAME.svg`",
        ),
        |it| view(it, Subject::PostDominators, false),
    ),
];

fn make_verify(parameters: &Parameters<'_>) -> Pass {
    if parameters.is_nested() { Pass::inspection(|f, _| Ok(verify::function(f)?)) } else { Pass::module(verify_module) }
}

fn verify_module(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    verify::module(module, context.executor())?;
    Ok(Outcome::Unchanged)
}

fn make_lint(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let fails = parameters.flag("abort-on-error").unwrap_or(false);
    Ok(Pass::inspection(move |f, context| match lint::run(f, context) {
        count @ 1.. if fails => Err(PassError::from(format!("lint has {count} findings"))),
        _ => Ok(()),
    }))
}

fn make_aa_eval(parameters: &mut Parameters<'_>) -> Result<Pass, PipelineError> {
    let lists_pairs = parameters.flag("pairs").unwrap_or(false);
    showing(parameters, Box::new(move |f, context| aliases::run(f, context, lists_pairs)))
}

fn on_loops(title: &'static str, describe: loops::Describe) -> Pass {
    Pass::inspection(move |f, context| {
        loops::print(f, context, title, describe);
        Ok(())
    })
}

fn dot(parameters: &mut Parameters<'_>, subject: Subject, shows_code: bool) -> Result<Pass, PipelineError> {
    showing(parameters, Box::new(move |f, context| Drawing { subject, shows_code, is_viewed: false }.run(f, context)))
}

fn view(parameters: &mut Parameters<'_>, subject: Subject, shows_code: bool) -> Result<Pass, PipelineError> {
    showing(parameters, Box::new(move |f, context| Drawing { subject, shows_code, is_viewed: true }.run(f, context)))
}

type Show = Box<dyn Fn(Function<'_>, &mut PassContext<'_>) + Sync>;

/// A pass that shows every function, or the one that `function=NAME` picks.
fn showing(parameters: &mut Parameters<'_>, show: Show) -> Result<Pass, PipelineError> {
    let only: Option<String> = parameters.value("function")?;
    Ok(Pass::inspection(move |f, context| {
        if only.as_ref().is_none_or(|name| *name == f.cx.global_name(f.id)) {
            show(f, context);
        }
        Ok(())
    }))
}
