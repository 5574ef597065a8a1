//! The pass framework, through the library's public interface and through the command line.

mod analyses;
mod enforcing;
mod flags;
mod listeners;
mod managers;
mod passes;
mod pipelines;
mod reports;

use std::sync::{Arc, Mutex};

use llathe::ir::{Editor, Function};
use llathe::passes::{Outcome, Pass, PassContext, PassInfo, PassKind, PassResult};
use llathe::{Executor, Module, Pipeline, Registry, Report, RunError, RunOptions, Serial};

/// `@caller` comes first and calls `@leaf`. Each has one unused instruction.
const CALLS: &str = "
    define i32 @caller(i32 %x) {
      %spare = xor i32 %x, 1
      %result = call i32 @leaf(i32 %x)
      ret i32 %result
    }
    define i32 @leaf(i32 %x) {
      %unused = mul i32 %x, %x
      %sum = add i32 %x, 7
      ret i32 %sum
    }";

fn module(text: &str) -> Module {
    text.parse().unwrap()
}

fn name(f: Function<'_>) -> String {
    f.cx.global_name(f.id).into_owned()
}

fn function_info(name: &'static str) -> PassInfo {
    PassInfo::new(name, PassKind::Function, "")
}

fn do_nothing(_: &mut Editor<'_>, _: &mut PassContext<'_>) -> PassResult {
    Ok(Outcome::Unchanged)
}

/// Erases the first instruction, which `CALLS` never uses.
fn erase_first(ed: &mut Editor<'_>, _: &mut PassContext<'_>) -> PassResult {
    ed.erase(ed.first_inst(ed.entry()).unwrap());
    Ok(Outcome::Changed)
}

/// The built-in passes and one more.
fn registry_with(info: PassInfo, make: impl Fn() -> Pass + 'static) -> Registry {
    let mut registry = Registry::default();
    registry.register(info, move |_| Ok(make())).unwrap();
    registry
}

fn options(set: impl FnOnce(&mut RunOptions)) -> RunOptions {
    let mut options = RunOptions::default();
    set(&mut options);
    options
}

fn run(registry: &Registry, pipeline: &str, module: &mut Module, options: &RunOptions) -> Result<Report, RunError> {
    Pipeline::parse_with(pipeline, registry).unwrap().run(module, options, &Serial)
}

/// Runs `pipeline` on `CALLS`, with the default options.
fn run_on_calls(registry: &Registry, pipeline: &str) -> (String, Report) {
    let mut module = module(CALLS);
    let report = run(registry, pipeline, &mut module, &RunOptions::default()).unwrap();
    (module.to_string(), report)
}

/// Notes from passes or listeners, in the order in which they were made.
#[derive(Clone, Default)]
struct Notes(Arc<Mutex<Vec<String>>>);

impl Notes {
    fn add(&self, note: impl Into<String>) -> PassResult {
        self.0.lock().unwrap().push(note.into());
        Ok(Outcome::Unchanged)
    }

    fn take(&self) -> String {
        std::mem::take(&mut *self.0.lock().unwrap()).join(", ")
    }

    /// A function pass that notes each of its stages.
    fn staged_pass(&self) -> Pass {
        let [first, each, last] = [(); 3].map(|()| self.clone());
        Pass::function(move |ed: &mut Editor<'_>, _: &mut PassContext<'_>| each.add(name(ed.view())))
            .on_initialize(move |_, _| first.add("initialize"))
            .on_finalize(move |_, _| last.add("finalize"))
    }
}

/// Gives each job a thread of its own, last job first.
struct Backwards;

impl Executor for Backwards {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).rev().for_each(|index| std::thread::scope(|scope| drop(scope.spawn(|| job(index)))));
    }
}
