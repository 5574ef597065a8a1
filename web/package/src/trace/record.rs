//! The first run of a trace: which step changed which function, and what each function calls.

use llathe_ir::{AttrKind, Function, Global, Module, Sort, text};
use llathe_passes::{Event, Listener, Outcome, PassError, PassKind};
use serde::Serialize;
use tsify::Tsify;

use super::{INPUT, fingerprint};
use crate::failure::Failure;
use crate::job::Job;
use crate::passes::{self, Step};
use crate::report::Report;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Recording {
    report: Report,
    steps: Vec<Step>,
    functions: Vec<TracedFunction>,
    /// Beside `functions`.
    calls: Vec<CallLog>,
    /// The name of each global that is or was called, by its number.
    names: Vec<String>,
    /// The steps of module passes that changed something, which may be a variable or a declaration alone.
    module_changes: Vec<i32>,
}

/// A function that has a body at some point of a trace.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct TracedFunction {
    name: String,
    optnone: bool,
    /// How many instructions it has in the input.
    instructions: usize,
    /// The step that made it, unless it is in the input.
    #[serde(skip_serializing_if = "Option::is_none")]
    created_by: Option<i32>,
    /// The step that removed it or its body.
    #[serde(skip_serializing_if = "Option::is_none")]
    removed_by: Option<i32>,
    /// Each step that made, changed or removed it, in order.
    changes: Vec<Change>,
}

#[derive(Serialize, Tsify)]
struct Change {
    step: i32,
    /// How many instructions the function has afterwards.
    instructions: usize,
}

#[derive(Serialize, Tsify)]
struct CallLog {
    /// The number of the function as a global.
    symbol: u32,
    versions: Vec<Calls>,
}

/// What a function calls from `step` on.
#[derive(Serialize, Tsify)]
struct Calls {
    step: i32,
    callees: Vec<u32>,
    indirect: bool,
}

/// Hands over the optimized text.
pub(crate) fn record(job: &Job<'_>) -> Result<Recording, Failure> {
    let pipeline = job.pipeline(None)?;
    let mut module = job.load()?;
    let mut recorder = Recorder::default();
    recorder.look_at_module(&module, INPUT);
    let report = job.run_and_report(&pipeline, &mut module, Some(&mut recorder))?;
    job.print(&module);
    let Recorder { functions, calls, names, module_changes, .. } = recorder;
    Ok(Recording { report, steps: passes::steps(&pipeline), functions, calls, names, module_changes })
}

#[derive(Default)]
struct Recorder {
    functions: Vec<TracedFunction>,
    calls: Vec<CallLog>,
    names: Vec<String>,
    module_changes: Vec<i32>,
    /// For each global that has had a body: its index in `functions`, and its fingerprint while it has one.
    seen: Vec<Option<(usize, Option<u64>)>>,
}

impl Recorder {
    fn look_at_module(&mut self, module: &Module, step: i32) {
        self.seen.resize(module.cx.global_id_bound(), None);
        self.names.resize(module.cx.global_id_bound(), String::new());
        for symbol in 0..self.seen.len() {
            match (module.function(Global::from_u32(symbol as u32)), &mut self.seen[symbol]) {
                (Some(f), _) => self.look_at(f, step),
                (None, Some((index, last @ Some(_)))) => {
                    *last = None;
                    let function = &mut self.functions[*index];
                    function.removed_by = Some(function.note_change(step, 0));
                }
                (None, _) => {}
            }
        }
    }

    fn look_at(&mut self, f: Function<'_>, mut step: i32) {
        let (symbol, now) = (f.id.as_u32(), Some(fingerprint(f, &text::function_with_definitions(f))));
        let (index, last) = self.seen[symbol as usize].get_or_insert_with(|| {
            self.calls.push(CallLog { symbol, versions: Vec::new() });
            self.functions.push(TracedFunction {
                name: f.cx.global_name(f.id).into_owned(),
                optnone: f.has_attr(AttrKind::OptNone),
                instructions: if step == INPUT { f.inst_count() } else { 0 },
                created_by: (step != INPUT).then_some(step),
                removed_by: None,
                changes: Vec::new(),
            });
            (self.functions.len() - 1, None)
        });
        let index = *index;
        if std::mem::replace(last, now) == now {
            return;
        }
        if step != INPUT {
            self.functions[index].removed_by = None;
            step = self.functions[index].note_change(step, f.inst_count());
        }
        let calls = self.calls_of(f, step);
        let versions = &mut self.calls[index].versions;
        if versions.last().is_none_or(|last| last.callees != calls.callees || last.indirect != calls.indirect) {
            versions.push(calls);
        }
    }

    fn calls_of(&mut self, f: Function<'_>, step: i32) -> Calls {
        let mut calls = Calls { step, callees: Vec::new(), indirect: false };
        for inst in f.insts().filter(|&inst| f.op(inst).call_info().is_some()) {
            let callee = f.operand(inst, 0);
            calls.callees.extend(callee.as_global().map(Global::as_u32));
            calls.indirect |= !callee.is_const();
        }
        calls.callees.sort_values();
        calls.callees.dedup();
        for &callee in &calls.callees {
            let name = &mut self.names[callee as usize];
            if name.is_empty() {
                *name = f.cx.global_name(Global::from_u32(callee)).into_owned();
            }
        }
        calls
    }
}

impl TracedFunction {
    /// Gives the step that the change counts for. A pass's first and last stage run out of turn, so that may be later.
    fn note_change(&mut self, step: i32, instructions: usize) -> i32 {
        let step = self.changes.pop_if(|last| last.step >= step).map_or(step, |last| last.step);
        self.changes.push(Change { step, instructions });
        step
    }
}

impl Listener for Recorder {
    fn end(&mut self, event: &Event<'_>, outcome: Outcome) -> Result<(), PassError> {
        let step = event.step.position() as i32;
        match event.function {
            _ if outcome == Outcome::Unchanged => {}
            Some(f) => self.look_at(f, step),
            None => {
                self.module_changes.extend((event.step.info().kind == PassKind::Module).then_some(step));
                self.look_at_module(event.module, step);
            }
        }
        Ok(())
    }
}
