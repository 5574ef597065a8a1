//! Runs the pipeline of a command, and tells the user what it reported.

use llathe_ir::{AttrKind, Executor, Global, GlobalKind, Module};
use llathe_passes::{Pipeline, Statistics};

use crate::arguments::PipelineArguments;
use crate::{Diagnostic, Host, Stream, diagnostic};

pub(super) fn run(
    module: &mut Module,
    pipeline: &Pipeline,
    arguments: &PipelineArguments,
    host: &dyn Host,
    executor: &dyn Executor,
) -> Result<(), Diagnostic> {
    if arguments.ignore_optnone {
        remove_optnone(module);
    }
    let report = pipeline.run(module, &arguments.run_options(), executor).map_err(Diagnostic::failure)?;
    if report.skipped_optnone && (!report.changed || module.definitions().all(|f| f.has_attr(AttrKind::OptNone))) {
        diagnostic::note(
            "nothing was optimized: functions that are marked `optnone`, as clang's are at -O0, are left alone",
            "pass `--ignore-optnone`, or make the IR with `clang -O2 -Xclang -disable-llvm-passes`",
            host,
        );
    }
    if arguments.stats {
        let text = if arguments.stats_json { as_json(&report.statistics) } else { as_table(&report.statistics) };
        match &arguments.info_output_file {
            Some(path) => super::write(path, text.as_bytes(), host)?,
            None => drop(host.write_stream(Stream::Error, text.as_bytes())),
        }
    }
    Ok(())
}

/// Removes `optnone`, and the `noinline` that has to stand beside it.
fn remove_optnone(module: &mut Module) {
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

fn as_table(statistics: &Statistics) -> String {
    statistics.iter().map(|(name, count)| format!("{count:10} {name}\n")).collect()
}

/// The names of the built-in counters are plain ASCII, which Rust and JSON quote alike.
fn as_json(statistics: &Statistics) -> String {
    let members: Vec<String> = statistics.iter().map(|(name, count)| format!("\n  {name:?}: {count}")).collect();
    format!("{{{}\n}}\n", members.join(","))
}
