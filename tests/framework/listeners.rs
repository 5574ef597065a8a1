//! Events: their order, what they show, and what a listener can do about them.

use llathe::passes::{Event, Listener, PassError};

use super::*;

#[derive(Default)]
struct Recorder {
    notes: Notes,
    objects_to: &'static str,
}

impl Recorder {
    fn note(&self, what: &str, event: &Event<'_>) -> PassResult {
        let size: usize = event.module.definitions().map(|f| f.inst_count()).sum();
        self.notes.add(format!("{what} {} {:?} {} {size}", event.step.name(), event.stage, event.subject()))
    }
}

impl Listener for Recorder {
    fn start(&mut self, event: &Event<'_>) {
        self.note("start", event).unwrap();
    }

    fn end(&mut self, event: &Event<'_>, outcome: Outcome) -> Result<(), PassError> {
        self.note(&format!("{outcome:?}"), event)?;
        if event.subject() == self.objects_to { Err("objection".into()) } else { Ok(()) }
    }

    fn failed(&mut self, event: &Event<'_>, _: &RunError) {
        self.note("failed", event).unwrap();
    }
}

fn listen(registry: &Registry, pipeline: &str, recorder: &mut Recorder) -> Result<String, RunError> {
    let (pipeline, mut module) = (Pipeline::parse_with(pipeline, registry).unwrap(), module(CALLS));
    pipeline.run_with(&mut module, &RunOptions::default(), &Backwards, &mut [recorder])?;
    Ok(module.to_string())
}

#[test]
fn events_come_in_order_and_show_the_whole_module() {
    let recorder = &mut Recorder::default();
    listen(&Registry::default(), "dce,verify", recorder).unwrap();
    let expected = "start dce Run @caller 6, Changed dce Run @caller 5, start dce Run @leaf 5, Changed dce Run @leaf 4, \
        start verify Run the module 4, Unchanged verify Run the module 4";
    assert_eq!(recorder.notes.take(), expected);
}

#[test]
fn listening_does_not_change_the_result() {
    let registry = Registry::default();
    let listened = listen(&registry, "default<O2>", &mut Recorder::default()).unwrap();
    assert_eq!(listened, run_on_calls(&registry, "default<O2>").0);
}

#[test]
fn a_failing_stage_has_its_own_event() {
    let make = || Pass::function(do_nothing).on_initialize(|_, _| Err("not ready".into()));
    let recorder = &mut Recorder::default();
    let error = listen(&registry_with(function_info("late"), make), "late", recorder).unwrap_err();
    assert!(error.to_string().ends_with("failed to initialize: not ready"));
    assert_eq!(recorder.notes.take(), "start late Initialize the module 6, failed late Initialize the module 6");
}

#[test]
fn a_listener_can_fail_the_run() {
    let recorder = &mut Recorder { objects_to: "@leaf", ..Recorder::default() };
    let error = listen(&Registry::default(), "dce", recorder).unwrap_err();
    assert_eq!((&*error.pass, error.function.as_deref()), ("dce", Some("leaf")));
}
