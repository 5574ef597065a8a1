//! Reports, `.dot` files and viewers.

use llathe_ir::Function;

use crate::report::graphs::{self, Drawing, Subject};
use crate::report::{aliases, counts, debug_info, lint, ranges, regions};
use crate::{Parameters, Pass, PassContext, PassError, PassInfo, PassKind, PipelineError, Registry};

type Show = fn(Function<'_>, &mut PassContext<'_>);

const TEXTS: &[(&str, &str, Show)] = &[
    ("instcount", "Counts the instructions of each kind", counts::run),
    ("print<lazy-value-info>", "Shows the range of each value where it is made and used", ranges::run),
    ("print<regions>", "Shows how the parts with one entry and one exit nest", regions::run),
];

/// The end of the name, what is drawn, and how its files begin.
const SUBJECTS: [(&str, Subject, &str, &str); 3] = [
    ("cfg", Subject::ControlFlow, "control-flow graph", "cfg"),
    ("dom", Subject::Dominators, "dominator tree", "dom"),
    ("post-dom", Subject::PostDominators, "post-dominator tree", "postdom"),
];

pub(super) fn register(registry: &mut Registry) -> Result<(), PipelineError> {
    let report =
        |name: &str, description: &str| PassInfo::new(name.to_owned(), PassKind::Analysis, description.to_owned());
    let on_module = |name, description| PassInfo::new(name, PassKind::Module, description).analysis_only();
    for &(name, description, show) in TEXTS {
        registry.register(report(name, description), move |parameters| showing(parameters, Box::new(show)))?;
    }
    let info = report("aa-eval", "Counts the answers of the alias analyses, and with `pairs` lists them");
    registry.register(info, |parameters| {
        let lists_pairs = parameters.flag("pairs").unwrap_or(false);
        showing(parameters, Box::new(move |f, context| aliases::run(f, context, lists_pairs)))
    })?;
    let info = report("lint", "Points out undefined or unusual instructions; with `abort-on-error`, fails on one");
    registry.register(info, |parameters| {
        let fails = parameters.flag("abort-on-error").unwrap_or(false);
        Ok(Pass::inspection(move |f, context| match lint::run(f, context) {
            count @ 1.. if fails => Err(PassError::from(format!("lint has {count} findings"))),
            _ => Ok(()),
        }))
    })?;
    let info =
        on_module("print<module-debuginfo>", "Lists the units, functions, variables and types in debug information");
    registry.register(info, |_| Ok(Pass::module(debug_info::run)))?;
    let info = on_module("dot-callgraph", "Writes the call graph to `callgraph.dot`");
    registry.register(info, |_| Ok(Pass::module(graphs::call_graph)))?;
    for is_viewed in [false, true] {
        // Only trees are laid out here.
        for (end, subject, noun, prefix) in SUBJECTS.into_iter().filter(|it| !is_viewed || it.1 != Subject::ControlFlow)
        {
            for (shows_code, only, how) in [(true, "", "with"), (false, "-only", "without")] {
                let (start, verb, extension) =
                    if is_viewed { ("view", "Draws and opens", "svg") } else { ("dot", "Writes", "dot") };
                let file = format!("{prefix}{}.NAME.{extension}", only.trim_start_matches('-'));
                let info =
                    report(&format!("{start}-{end}{only}"), &format!("{verb} each {noun}, {how} code, as `{file}`"));
                let drawing = Drawing { subject, shows_code, is_viewed };
                registry.register(info, move |parameters| {
                    showing(parameters, Box::new(move |f, context| drawing.run(f, context)))
                })?;
            }
        }
    }
    Ok(())
}

type Shower = Box<dyn Fn(Function<'_>, &mut PassContext<'_>) + Sync>;

/// A pass that shows every function, or the one that `function=NAME` picks.
fn showing(parameters: &mut Parameters<'_>, show: Shower) -> Result<Pass, PipelineError> {
    let only: Option<String> = parameters.value("function")?;
    Ok(Pass::inspection(move |f, context| {
        if only.as_ref().is_none_or(|name| *name == f.cx.global_name(f.id)) {
            show(f, context);
        }
        Ok(())
    }))
}
