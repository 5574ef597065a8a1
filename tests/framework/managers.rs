//! The function pass manager, the pass builder and tuning options.

use llathe::passes::{FunctionPipeline, LibraryInfo, TuningError, Violation};
use llathe::{OptLevel, PassBuilder, Tuning};

use super::*;

#[test]
fn a_function_pass_manager_runs_on_one_function_between_initialize_and_finalize() {
    let notes = Notes::default();
    let staged = notes.clone();
    let registry = registry_with(function_info("staged"), move || staged.staged_pass());
    let pipeline = FunctionPipeline::try_from(Pipeline::parse_with("staged,dce", &registry).unwrap()).unwrap();
    let (mut module, options) = (module(&format!("{CALLS} declare void @outside()")), RunOptions::default());
    let [leaf, outside] = ["leaf", "outside"].map(|name| module.cx.find_global(name).unwrap());

    let mut manager = pipeline.initialize(&mut module, &options, &Serial).unwrap();
    assert_eq!(manager.run(outside).unwrap_err().violation(), Some(&Violation::NoBody));
    assert_eq!([manager.run(leaf).unwrap(), manager.run(leaf).unwrap()], [true, false]);
    assert!(manager.finalize().unwrap().changed);
    assert_eq!(notes.take(), "initialize, leaf, leaf, finalize");
    assert!(module.to_string().contains("%spare") && !module.to_string().contains("%unused"));
    assert!(FunctionPipeline::try_from(Pipeline::parse("dce,inline").unwrap()).is_err());
}

#[test]
fn a_function_pass_manager_reports_the_work_done_before_a_failure() {
    let registry = registry_with(function_info("fussy"), || Pass::inspection(|_, _| Err("no luck".into())));
    let pipeline = FunctionPipeline::try_from(Pipeline::parse_with("dce,fussy", &registry).unwrap()).unwrap();
    let (mut module, options) = (module(CALLS), RunOptions::default());
    let leaf = module.cx.find_global("leaf").unwrap();
    let mut manager = pipeline.initialize(&mut module, &options, &Serial).unwrap();
    assert!(manager.run(leaf).is_err() && manager.finalize().unwrap().changed);
}

#[test]
fn levels_are_validated() {
    let level = |speed, size| Tuning::new(speed, size).map(|tuning| tuning.level);
    assert_eq!([level(3, 0), level(2, 1), level(2, 2)], [OptLevel::O3, OptLevel::Os, OptLevel::Oz].map(Ok));
    assert_eq!(level(4, 0), Err(TuningError::SpeedLevel(4)));
    assert_eq!(level(2, 3), Err(TuningError::SizeLevel(3)));
    assert_eq!(level(3, 1), Err(TuningError::SizeNeedsSpeedTwo(3)));
}

#[test]
fn each_level_has_a_pipeline_of_its_own() {
    let builders = [(0, 0), (1, 0), (2, 0), (3, 0), (2, 1), (2, 2)]
        .map(|(speed, size)| PassBuilder::new("", Tuning::new(speed, size).unwrap()));
    let texts = builders.each_ref().map(|builder| builder.module_pipeline().unwrap().to_string());
    assert_eq!(std::collections::BTreeSet::from(texts).len(), 6);
    let [none, _, full, ..] = builders.map(|builder| builder.function_pipeline().unwrap().to_string());
    assert!(none.is_empty() && full.contains("gvn"));
}

#[test]
fn the_inlining_threshold_takes_effect() {
    for (threshold, keeps_call) in [(-1000, true), (1000, false)] {
        let (mut tuning, mut module) = (Tuning::default(), module(CALLS));
        tuning.inline_threshold = Some(threshold);
        let pipeline = PassBuilder::new("", tuning).module_pipeline().unwrap();
        pipeline.run(&mut module, &RunOptions::default(), &Serial).unwrap();
        assert_eq!(module.to_string().contains("call i32"), keeps_call);
    }
}

#[test]
fn tuning_and_the_targets_library_reach_a_pass() {
    let mut tuning = Tuning::default();
    tuning.loop_vectorization = Some(false);
    let (mut builder, notes) = (PassBuilder::new("x86_64-unknown-linux-gnu", tuning), Notes::default());
    let seen = notes.clone();
    let registered = builder.registry_mut().register(function_info("curious"), move |parameters| {
        let Tuning { loop_vectorization, library, .. } = parameters.tuning;
        seen.add(format!("{loop_vectorization:?} {}", library.as_ref().unwrap().knows("exp10f"))).unwrap();
        Ok(Pass::function(do_nothing))
    });
    registered.and_then(|_| builder.parse("curious")).unwrap();
    assert_eq!(notes.take(), "Some(false) true");
}

#[test]
fn the_library_depends_on_the_triple() {
    let known =
        |triple| ["memcpy", "sqrtf", "strdup", "bcmp", "mine"].map(|it| LibraryInfo::for_triple(triple).knows(it));
    assert_eq!(known("wasm32-wasip1"), [true, true, true, true, false]);
    assert_eq!(known("x86_64-pc-windows-msvc"), [true, true, false, false, false]);
    assert_eq!(known("nvptx64-nvidia-cuda"), [false; 5]);
    let mut library = LibraryInfo::for_triple("");
    library.disable("sqrt");
    assert!(!library.knows("sqrt") && library.knows("sqrtf"));
}
