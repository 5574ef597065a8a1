//! Timers, statistics and remarks.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use llathe::passes::{RemarkFilter, RemarkKind, Statistics, TimerError, Timers};

use super::*;

/// Timers on a clock that gains a second each time that it is read.
fn ticking() -> (Timers, RunOptions) {
    let ticks = AtomicU64::new(0);
    let timers = Timers::new(move || Duration::from_secs(ticks.fetch_add(1, Ordering::Relaxed)));
    (timers.clone(), options(|options| options.timers = Some(timers)))
}

#[test]
fn each_stage_is_timed_by_position_and_name() {
    let (timers, options) = ticking();
    let registry = registry_with(function_info("staged"), || Notes::default().staged_pass());
    assert_eq!(timers.finish(), Err(TimerError::NotStarted));
    timers.start().unwrap();
    assert_eq!(timers.start(), Err(TimerError::AlreadyStarted));
    let report = run(&registry, "staged,verify,staged", &mut module(CALLS), &options).unwrap();
    let timings = timers.finish().unwrap();
    let seconds = |position, name| {
        let time = timings.get(position, name).unwrap();
        [time.initialize, time.run, time.finalize].map(|time| time.as_secs())
    };
    assert_eq!([seconds(0, "staged"), seconds(1, "verify"), seconds(2, "staged")], [[1, 2, 1], [0, 1, 0], [1, 2, 1]]);
    assert_eq!(report.timings, timings);
}

#[test]
fn timers_add_up_runs_until_they_are_reset_and_say_nothing_while_off() {
    let (timers, options) = ticking();
    let run = || run(&Registry::default(), "dce", &mut module(CALLS), &options).unwrap();
    assert!(run().timings.is_empty() && timers.report_and_reset().to_string().is_empty());
    timers.set_enabled(true);
    run();
    run();
    assert_eq!(timers.report_and_reset().total().as_secs(), 4);
    assert!(timers.report_and_reset().is_empty());
    run();
    assert!(timers.report_and_reset().to_string().contains("100.0%"));
}

#[test]
fn statistics_belong_to_a_run_and_can_be_added_subtracted_and_printed() {
    let options = options(|options| options.statistics = true);
    let count = || run(&Registry::default(), "dce", &mut module(CALLS), &options).unwrap().statistics;
    let (once, twice) = (count(), count() + &count());
    assert_eq!(twice.to_string(), "         4 dce.removed\n");
    assert_eq!(twice.clone() - &once, once);
    assert_eq!(once - &twice, Statistics::default());
}

#[test]
fn remarks_are_filtered_by_pass_and_come_in_order_on_any_executor() {
    let remark = |f: Function<'_>, context: &mut PassContext<'_>| {
        context.remark(RemarkKind::Analysis, "Seen", f, f.terminator(f.entry()), || "it's\n\"here\"".into());
        Ok(())
    };
    let registry = registry_with(function_info("chatty"), move || Pass::inspection(remark));
    let remarks = |pattern: &str| {
        let options = options(|it| (it.remarks, it.remark_filter) = (true, Some(pattern.parse().unwrap())));
        let pipeline = Pipeline::parse_with("chatty,inline", &registry).unwrap();
        pipeline.run(&mut module(CALLS), &options, &Backwards).unwrap().remarks
    };
    let places = |pattern| remarks(pattern).iter().map(|it| format!("{} {}", it.pass, it.function)).collect::<Vec<_>>();
    assert_eq!(places("att|^inl"), ["chatty caller", "chatty leaf", "inline caller"]);
    assert_eq!(places("line$"), ["inline caller"]);
    assert!(remarks("chatty")[0].to_yaml().contains(r#""it's\u000a\u0022here\u0022""#));
    assert!("(".parse::<RemarkFilter>().is_err());
}
