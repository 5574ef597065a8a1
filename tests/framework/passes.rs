//! The kinds and stages of passes, early completion and failure.

use std::cell::Cell;
use std::rc::Rc;

use llathe::ir::Op;
use llathe::passes::analysis::Loop;
use llathe::passes::{Callees, PipelineBuilder, Stage};
use llathe::{Tuning, verify, wasm};

use super::*;

#[test]
fn the_stages_run_in_order_and_each_can_report_a_change() {
    let notes = Notes::default();
    let staged = notes.clone();
    let (_, report) = run_on_calls(&registry_with(function_info("staged"), move || staged.staged_pass()), "staged");
    assert_eq!((&*notes.take(), report.changed), ("initialize, caller, leaf, finalize", false));

    for add_stage in [Pass::on_initialize, Pass::on_finalize] {
        let retarget = |module: &mut Module, _: &mut PassContext<'_>| -> PassResult {
            module.cx.triple = "wasm32-wasip1".into();
            Ok(Outcome::Changed)
        };
        let registry = registry_with(function_info("mark"), move || add_stage(Pass::function(do_nothing), retarget));
        let (text, report) = run_on_calls(&registry, "mark");
        assert!(report.changed && text.contains("wasip1"));
    }
}

#[test]
fn a_call_graph_pass_sees_finished_callees() {
    let look = |ed: &mut Editor<'_>, callees: Callees<'_>, context: &mut PassContext<'_>| -> PassResult {
        let leaf = callees.function(ed.cx.find_global("leaf").unwrap());
        context.print(format!("{} {:?}", name(ed.view()), leaf.map(|f| f.inst_count())));
        Ok(Outcome::Unchanged)
    };
    let registry = registry_with(PassInfo::new("look", PassKind::CallGraph, ""), move || Pass::call_graph(look));
    let (_, report) = run_on_calls(&registry, "cgscc(look,function(dce))");
    assert_eq!(report.printouts.iter().map(|it| &*it.text).collect::<Vec<_>>(), ["leaf None", "caller Some(2)"]);
}

#[test]
fn a_loop_pass_sees_inner_loops_first_and_each_as_it_is_by_then() {
    let grow = |ed: &mut Editor<'_>, target: Loop<'_>, context: &mut PassContext<'_>| -> PassResult {
        context.print(format!("depth {} with {}", target.depth(), target.blocks().len()));
        ed.split_edge(ed.terminator(target.latch().unwrap()), 1);
        Ok(Outcome::Changed)
    };
    let registry = registry_with(PassInfo::new("grow", PassKind::Loop, ""), move || Pass::loops(grow));
    let mut nest = module(
        "define void @f(i1 %c) {
         entry: br label %outer
         outer: br label %inner
         inner: br i1 %c, label %inner, label %latch
         latch: br i1 %c, label %outer, label %exit
         exit: ret void }",
    );
    let report = run(&registry, "loop(grow)", &mut nest, &RunOptions::default()).unwrap();
    assert_eq!(report.printouts.iter().map(|it| &*it.text).collect::<Vec<_>>(), ["depth 2 with 1", "depth 1 with 4"]);
    assert_eq!(Pipeline::parse_with("dce,grow", &registry).unwrap().to_string(), "function(dce,loop(grow))");
}

#[test]
fn code_generation_is_a_lowering_pass_and_comes_last() {
    let mut registry = Registry::default();
    wasm::register(&mut registry, wasm::Options::default()).unwrap();
    let direct = wasm::compile(module(&run_on_calls(&registry, "dce").0), &wasm::Options::default(), &Serial).unwrap();
    assert_eq!(run_on_calls(&registry, "dce,wasm-codegen").1.lowered, Some(direct));
    let error = Pipeline::parse_with("wasm-codegen,dce", &registry).unwrap_err();
    assert_eq!(error, llathe::PipelineError::PassAfterLowering("wasm-codegen".into()));
}

#[test]
fn a_pass_that_is_not_sync_stays_on_the_calling_thread() {
    let (home, runs) = (std::thread::current().id(), Rc::new(Cell::new(0)));
    let counter = runs.clone();
    let pass = Pass::serial_function(move |_: &mut Editor<'_>, _: &mut PassContext<'_>| -> PassResult {
        counter.set(counter.get() + usize::from(std::thread::current().id() == home));
        Ok(Outcome::Unchanged)
    });
    let registry = Registry::default();
    let mut builder = PipelineBuilder::new("mixed", &registry, Tuning::default());
    builder.append("dce").unwrap().append_pass(function_info("local"), pass);
    let mut module = module(CALLS);
    builder.finalize().unwrap().run(&mut module, &RunOptions::default(), &Backwards).unwrap();
    assert_eq!((runs.get(), module.to_string()), (2, run_on_calls(&registry, "dce").0));
}

#[test]
fn a_pass_can_complete_the_pipeline() {
    let stop = |_: &mut Module, context: &mut PassContext<'_>| -> PassResult {
        context.complete_pipeline();
        Ok(Outcome::Unchanged)
    };
    let registry = registry_with(PassInfo::new("stop", PassKind::Module, ""), move || Pass::module(stop));
    let (text, report) = run_on_calls(&registry, "verify,stop,dce");
    assert!(text.contains("%spare") && report.completed_by == Some(1));

    let stop_on_leaf = |f: Function<'_>, context: &mut PassContext<'_>| {
        if name(f) == "leaf" {
            context.complete_pipeline();
        }
        Ok(())
    };
    let registry = registry_with(function_info("stop"), move || Pass::inspection(stop_on_leaf));
    let (text, _) = run_on_calls(&registry, "function(stop,dce),inline");
    assert!(text.contains("%unused") && !text.contains("%spare") && text.contains("call i32 @leaf"), "{text}");
}

#[test]
fn a_failure_names_the_pipeline_the_step_and_the_first_function_at_fault() {
    let registry = registry_with(function_info("fussy"), || Pass::inspection(|_, _| Err("no luck".into())));
    let mut builder = PipelineBuilder::new("nightly", &registry, Tuning::default());
    builder.append("dce").unwrap().append_described("fussy", "last look").unwrap();
    let error = builder.finalize().unwrap().run(&mut module(CALLS), &RunOptions::default(), &Backwards).unwrap_err();
    assert_eq!((error.position, error.stage, error.violation()), (1, Stage::Run, None));
    assert_eq!(error.to_string(), "pass `fussy` (step 1: last look) of pipeline `nightly` failed on @caller: no luck");
}

#[test]
fn only_mandatory_passes_run_on_optnone_functions() {
    let text = "define void @f() noinline optnone { %spare = alloca i8  ret void }";
    for (info, runs) in [(function_info("erase"), false), (function_info("erase").mandatory(), true)] {
        let registry = registry_with(info, || Pass::function(erase_first));
        let report = run(&registry, "erase", &mut module(text), &RunOptions::default()).unwrap();
        assert_eq!((report.changed, report.skipped_optnone), (runs, !runs));
    }
}

#[test]
fn the_manager_restores_ssa_form_after_a_pass_that_declares_that_it_breaks_it() {
    let text = "define i32 @f(i1 %c, i32 %x) {
        entry: %value = add i32 %x, 1
          br i1 %c, label %side, label %join
        side: br label %join
        join: br i1 %c, label %use, label %skip
        use: ret i32 %value
        skip: ret i32 0 }";
    let sink = |ed: &mut Editor<'_>, _: &mut PassContext<'_>| -> PassResult {
        let branch = ed.insts().find(|&inst| ed.op(inst) == Op::Br).unwrap();
        ed.move_before(branch, ed.first_inst(ed.entry()).unwrap());
        Ok(Outcome::Changed)
    };
    let registry = registry_with(function_info("misplace"), move || Pass::function(sink));
    assert!(run(&registry, "misplace", &mut module(text), &RunOptions::default()).is_err());

    let registry = registry_with(function_info("misplace").breaks_ssa(), move || Pass::function(sink));
    let mut mended = module(text);
    run(&registry, "misplace", &mut mended, &RunOptions::default()).unwrap();
    verify::module(&mended, &Serial).unwrap();
    let text = mended.to_string();
    assert!(text.contains("[ %value, %side ]") && !text.contains("alloca"), "{text}");
}
