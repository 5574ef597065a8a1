//! The first run of a trace: which step changed which function, and what each function calls.

use llathe_ir::{AttrKind, Context, Function, Global, GlobalKind, Module, Sort, text};
use llathe_passes::{Event, Listener, Outcome, PassError, PassKind};
use serde::{Deserialize, Serialize};

use super::{CallLog, CallLogs, Calls, INPUT, fingerprint};
use crate::catalogue::{self, Step};
use crate::source::{Detail, Sources};
use crate::{Error, Session, Source, Summary, Task};

/// How many aliases of aliases are followed to see whether they end in a function.
const LONGEST_ALIAS_CHAIN: usize = 16;

/// The result of [`record`].
#[non_exhaustive]
pub struct Traced {
    /// The module after the passes.
    pub module: Module,
    /// What each step did.
    pub recording: Recording,
    /// What each function calls, from step to step.
    pub calls: CallLogs,
}

/// Which step changed which function.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Recording {
    /// What the run did as a whole.
    pub summary: Summary,
    /// In order.
    pub steps: Vec<TraceStep>,
    /// Those of the input, and then those that passes made.
    pub functions: Vec<TracedFunction>,
}

/// A step, and what it did.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct TraceStep {
    /// Its pass and its place.
    #[serde(flatten)]
    pub step: Step,
    /// In milliseconds, on all functions together.
    pub time: f64,
    /// Whether it changed anything, which may be a variable or a declaration alone.
    pub changed: bool,
    /// The functions that it changed, made or removed, as indexes of the trace's `functions`.
    pub functions: Vec<usize>,
    /// How many instructions the module has after it.
    pub instructions: usize,
}

impl std::ops::Deref for TraceStep {
    type Target = Step;

    fn deref(&self) -> &Step {
        &self.step
    }
}

/// A function that has a body at some point of a trace.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct TracedFunction {
    /// Its name, without the `@`. An unnamed one has the number that it is printed with in the input.
    pub name: String,
    /// Whether passes leave it alone.
    pub optnone: bool,
    /// How many instructions it has in the input.
    pub instructions: usize,
    /// The step that made it, unless it is in the input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub created_by: Option<i32>,
    /// The step that removed it or its body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removed_by: Option<i32>,
    /// Each step that made, changed or removed it, in order.
    pub changes: Vec<Change>,
}

/// What one step did to a function.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Change {
    /// That step.
    pub step: i32,
    /// How many instructions the function has afterwards.
    pub instructions: usize,
}

/// Optimizes, and notes what each step does.
///
/// # Errors
///
/// As [`Session::optimize`].
pub fn record(session: &Session<'_>, sources: Vec<Source<'_>>) -> Result<Traced, Error> {
    let (pipeline, mut sources) = (session.pipeline(Task::Optimize)?, Sources::new(sources));
    let mut module = session.read(&mut sources, Detail::Everything)?;
    let mut recorder = Recorder::default();
    recorder.look_at_module(&module, INPUT);
    let summary = session.run_passes(&pipeline, &mut module, &sources, Some(&mut recorder))?;
    let steps = recorder.trace_steps(catalogue::steps(&pipeline), &summary);
    let Recorder { functions, calls, aliases, names, .. } = recorder;
    let calls = CallLogs { calls, aliases: aliases.into_iter().flatten().collect(), names };
    Ok(Traced { module, recording: Recording { summary, steps, functions }, calls })
}

#[derive(Default)]
struct Recorder {
    functions: Vec<TracedFunction>,
    calls: Vec<CallLog>,
    /// By global.
    aliases: Vec<Option<CallLog>>,
    names: Vec<String>,
    /// The steps of module passes that changed something.
    module_changes: Vec<i32>,
    /// For each global that has had a body: its index in `functions`, and its fingerprint while it has one.
    seen: Vec<Option<(usize, Option<u64>)>>,
}

impl Recorder {
    fn trace_steps(&self, steps: Vec<Step>, summary: &Summary) -> Vec<TraceStep> {
        let blank = |step| TraceStep { step, time: 0.0, changed: false, functions: Vec::new(), instructions: 0 };
        let mut steps: Vec<TraceStep> = steps.into_iter().map(blank).collect();
        summary.timings.iter().for_each(|timing| steps[timing.step].time = timing.time);
        self.module_changes.iter().for_each(|&step| steps[step as usize].changed = true);
        let mut growth = vec![0; steps.len()];
        for (index, function) in self.functions.iter().enumerate() {
            let mut size = function.instructions as isize;
            for &Change { step, instructions } in &function.changes {
                steps[step as usize].changed = true;
                steps[step as usize].functions.push(index);
                growth[step as usize] += instructions as isize - std::mem::replace(&mut size, instructions as isize);
            }
        }
        let mut total = summary.instructions_before;
        for (step, growth) in steps.iter_mut().zip(growth) {
            total = total.saturating_add_signed(growth);
            step.instructions = total;
        }
        steps
    }

    fn look_at_module(&mut self, module: &Module, step: i32) {
        self.seen.resize(module.cx.global_id_bound(), None);
        self.names.resize(module.cx.global_id_bound(), String::new());
        self.look_at_aliases(&module.cx, step);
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
                name: f.cx.global_label(f.id).into_owned(),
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
        self.calls[index].note(calls);
    }

    fn look_at_aliases(&mut self, cx: &Context, step: i32) {
        let aliasee = |id: Global| match cx.has_global(id).then(|| &cx.global(id).kind)? {
            GlobalKind::Alias(value) => value.as_global(),
            _ => None,
        };
        self.aliases.resize_with(cx.global_id_bound(), || None);
        for (symbol, log) in (0..).zip(&mut self.aliases) {
            let id = Global::from_u32(symbol);
            let is_of_function = |_: &Global| {
                let last = std::iter::successors(Some(id), |&it| aliasee(it)).take(LONGEST_ALIAS_CHAIN).last();
                last.is_some_and(|it| cx.global(it).as_function().is_some())
            };
            let target = aliasee(id).filter(is_of_function);
            if let Some(target) = target {
                [id, target].into_iter().for_each(|it| note_name(&mut self.names, cx, it));
                log.get_or_insert(CallLog { symbol, versions: Vec::new() });
            }
            if let Some(log) = log {
                log.note(Calls { step, callees: Vec::from_iter(target.map(Global::as_u32)), indirect: false });
            }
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
        calls.callees.iter().for_each(|&callee| note_name(&mut self.names, f.cx, Global::from_u32(callee)));
        calls
    }
}

/// A global keeps the name under which it was first seen.
fn note_name(names: &mut [String], cx: &Context, id: Global) {
    let name = &mut names[id.as_u32() as usize];
    if name.is_empty() {
        *name = cx.global_label(id).into_owned();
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
