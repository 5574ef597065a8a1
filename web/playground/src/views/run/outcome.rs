//! What the two runs did, side by side.

use llathe_driver::WrittenMemory;
use yew::prelude::*;

use super::form::Form;
use super::tasks::{Progress, Runs};
use crate::bridge::Failure;
use crate::bridge::run::{Finished, Ran, Tail};
use crate::format;
use crate::text::names;
use crate::widgets::controls::link;
use crate::widgets::feedback;
use crate::workbench::{Request, Source};

/// How many characters of one object's contents are shown.
const SHOWN_MEMORY: usize = 10_000;
/// The milliseconds that the longer and the shorter run must take to be compared. Below, starting up and the clock decide.
const COMPARABLE_TIMES: [f64; 2] = [20.0, 1.0];

pub fn outcome(form: &Form<'_>, request: &Request, runs: &Runs) -> Html {
    let [first, second] = runs.sides.each_ref().map(|it| it.task.failure.as_ref().filter(|_| !it.task.is_busy));
    if let Some(failure) = first.filter(|first| second.is_some_and(|second| second.message == first.message)) {
        return failure_of(form, failure);
    }
    let is_running = runs.sides.iter().any(|it| it.task.is_busy && it.printed.is_some());
    let ran = runs.sides[0].task.current().zip(runs.sides[1].task.current());
    html! {
        <>
            if runs.is_busy() { {feedback::busy(if is_running { "Running" } else { "Building" }, None)} }
            {ran.and_then(|(first, second)| comparison(request, form.is_replay(), [first, second]))}
            <div class="sides">{ for runs.sides.iter().enumerate().map(|(side, it)| pane(form, request, side, it)) }</div>
        </>
    }
}

/// The compiler's advice on a variable that nothing defines is for files.
fn failure_of(form: &Form<'_>, failure: &Failure) -> Html {
    let Some(variable) = failure.undefined_variable() else {
        return super::super::failure(form.store, failure);
    };
    let message = format!("{variable} is used but not defined");
    let help = Some(format!("Give it contents under Definitions, as in {variable} = i32 0."));
    super::super::failure(form.store, &Failure { message, help, ..failure.clone() })
}

/// Addresses outside the given memory differ from one build to the next. What is between quotes is text.
fn without_addresses(text: &str) -> String {
    let mut rest = String::new();
    for (index, part) in text.split('"').enumerate() {
        for (at, piece) in part.split("0x").enumerate() {
            rest += "0x";
            rest += piece.trim_start_matches(|digit: char| index % 2 == 0 && at > 0 && digit.is_ascii_hexdigit());
        }
    }
    rest
}

fn comparison(request: &Request, is_replay: bool, [first, second]: [&Ran; 2]) -> Option<Html> {
    let both @ [before, after] = [first.finished.as_ref()?, second.finished.as_ref()?];
    let results = both.map(|it| it.ending.result.clone().unwrap_or_default());
    let memories = both.map(|it| it.ending.memory.iter().flat_map(|it| [&*it.name, &it.contents]).collect::<String>());
    let differ = |[before, after]: &[String; 2]| without_addresses(before) != without_addresses(after);
    let ends_otherwise = before.ending.exit_code != after.ending.exit_code;
    let aspects = [
        ("how they end", ends_otherwise),
        ("the result", !ends_otherwise && differ(&results)),
        ("the memory", !ends_otherwise && differ(&memories)),
        ("what they print", first.printed != second.printed),
    ];
    let differing: Vec<_> = aspects.iter().filter(|it| it.1).map(|it| it.0).collect();
    let is_undefined = before.ending.failure.as_ref().is_some_and(|it| it.starts_with("undefined behaviour"));
    let (class, text) = match differing.is_empty() {
        _ if is_undefined => ("muted", "The first has undefined behaviour, so the second may do anything.".into()),
        true if before.ending.failure.is_some() => ("muted", "Both fail.".into()),
        true if results[0] != results[1] || memories[0] != memories[1] => {
            ("muted", "They differ only in addresses, which two builds need not share.".into())
        }
        true if is_replay => ("muted", "This replay shows no difference.".into()),
        true => ("same", "Both do the same.".into()),
        false => ("different", format!("They differ in {}.", differing.join(" and in "))),
    };
    // The interpreter's time says little of the code.
    let is_timed = !request.options.interpret
        && differing.is_empty()
        && before.ending.failure.is_none()
        && before.time.max(after.time) >= COMPARABLE_TIMES[0]
        && before.time.min(after.time) >= COMPARABLE_TIMES[1];
    let speed =
        is_timed.then(|| format!(" {} runs {:.1} times as fast.", request.sides[1].title, before.time / after.time));
    Some(html! { <p class="comparison"><span {class}>{text}</span>{speed}</p> })
}

fn pane(form: &Form<'_>, request: &Request, side: usize, Progress { task, printed }: &Progress) -> Html {
    let (title, source) = (&request.sides[side].title, request.sides[side].source);
    let printed = task.current().map(|ran| &ran.printed).or(printed.as_deref());
    let stream = |name: &'static str, Tail { text, is_cut, .. }: &Tail| {
        html! {
            if !text.is_empty() {
                <h3>{name}if *is_cut { {" (its end)"} }</h3>
                <div class="stream" role="group" aria-label={name} aria-live="off" tabindex="0"><pre>{text}</pre></div>
            }
        }
    };
    let state = match (task.current().map(|ran| &ran.finished), &task.failure) {
        _ if task.is_busy => html! { <p class="muted">{if printed.is_some() { "Running…" } else { "Building…" }}</p> },
        // Only the input has lines to go to.
        (_, Some(failure)) if matches!(source, Source::Input | Source::Called) => failure_of(form, failure),
        (_, Some(failure)) => feedback::failure(failure, html! {}),
        (Some(Some(it)), _) => finished(form, request, side, it),
        _ => html! { <p class="muted">{"Stopped."}</p> },
    };
    html! {
        <div class="side" role="group" aria-label={title.clone()}>
            <h2>{title}</h2>
            {state}
            {printed.map(|it| html! { <>{stream("Printed", &it.stdout)}{stream("Standard error", &it.stderr)}</> })}
            if source == Source::Called {
                <p class="muted">{"The result may lack what this call needs, so the pipeline has run again with the call in the module."}</p>
            }
        </div>
    }
}

/// A message with the names between its backticks demangled.
fn readable(message: &str) -> String {
    let part = |(at, part): (usize, &str)| {
        if at % 2 == 1 && part.starts_with('_') { names::readable(part) } else { part.into() }
    };
    message.split('`').enumerate().map(part).collect::<Vec<_>>().join("`")
}

fn finished(form: &Form<'_>, request: &Request, side: usize, Finished { ending, time }: &Finished) -> Html {
    let has_lines = matches!(request.sides[side].source, Source::Input | Source::Called);
    let memory = |WrittenMemory { name, contents, .. }: &WrittenMemory| {
        let label = form.parameter_of(name).map_or_else(|| name.clone(), |it| format!("{} ({name})", it.name));
        html! { <><dt><code>{label}</code></dt><dd>{format::shorten(contents, SHOWN_MEMORY)}</dd></> }
    };
    html! {
        <>
            if let Some(failure) = &ending.failure {
                <div class="banner bad">
                    <pre>{readable(failure)}</pre>
                    {ending.line.filter(|_| has_lines).map(|line| link(&format!("Line {line}"), form.store.reveal(line, 1)))}
                </div>
            }
            <dl>
                if let Some(value) = &ending.result { <dt>{"Result"}</dt><dd class="value">{value}</dd> }
                if let Some(code) = ending.exit_code.filter(|&code| code != 0 || request.sides[side].invoke.is_none()) { <dt>{"Exit code"}</dt><dd>{code}</dd> }
                <dt>{"Time"}</dt><dd>{format::time(*time)}</dd>
                if let Some(level) = request.wasm_opt.filter(|_| side == 1) { <dt>{"After"}</dt><dd>{"wasm-opt "}{level}</dd> }
            </dl>
            if !ending.memory.is_empty() { <h3>{"Written"}</h3><dl>{ for ending.memory.iter().map(memory) }</dl> }
        </>
    }
}
