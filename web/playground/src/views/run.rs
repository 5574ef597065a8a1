//! Calls a function of the compiled module. Only the button does: no link, edit or reload runs anything.

use std::collections::BTreeMap;

use llathe_driver::ProgramOptions;
use yew::prelude::*;

use super::TraceProps;
use super::wasm::wasm_opt_menu;
use crate::bridge::compiler::{Job, Program, Ran};
use crate::format;
use crate::shared::Shared;
use crate::state::{Store, use_store};
use crate::task::use_task;
use crate::text::names;
use crate::text::signature::{self, Parameter, Signature};
use crate::widgets::controls::{Select, checkbox, link, on_text};
use crate::widgets::feedback::empty;
use crate::widgets::setter;

/// What clang names `main`, on one target or another.
const MAINS: [&str; 3] = ["main", "__main_argc_argv", "__main_void"];

/// How many bytes of output are shown. The browser would take long to lay out more.
const SHOWN_OUTPUT: usize = 50_000;

struct Request {
    job: Job,
    program: Program,
    /// Whether the package prints a result after the function's own output.
    prints_result: bool,
}

/// What an empty field stands for, and what to write in it.
fn default_and_hint(Parameter { ty, .. }: &Parameter) -> (String, &'static str) {
    let lanes = ty.strip_prefix('<').and_then(|rest| rest.split(' ').next()?.parse::<usize>().ok());
    match lanes {
        Some(lanes) => (vec!["0"; lanes.min(1024)].join(","), "one number for each lane"),
        None if ty == "ptr" => ("null".into(), "the text to point to, or null"),
        None if ty.starts_with('i') => ("0".into(), "an integer"),
        None => ("0".into(), "a number"),
    }
}

#[component]
pub fn Run(TraceProps { trace }: &TraceProps) -> Html {
    let store = use_store();
    let exports = use_memo(trace.ir.clone(), |ir| {
        let signatures = signature::exported(ir);
        let labels: Vec<_> = signatures.iter().map(|it| format::shorten(&names::readable(&it.name), 120)).collect();
        (signatures, Shared::from(labels))
    });
    let (chosen, interpret) = (use_state(|| None::<String>), use_state(|| false));
    // What was typed, by the function and the field.
    let typed = use_state(BTreeMap::<(String, String), String>::new);
    let request = use_state(|| None::<Shared<Request>>);
    let was_stopped = use_state(|| false);
    // A change of the input or the pipeline stops the program, and takes its result away.
    let current = (*request).clone().filter(|request| request.job == store.job());
    use_effect_with(store.job(), {
        let request = request.clone();
        move |_| request.set(None)
    });
    let task = use_task(current.clone(), |request, control| {
        request.map(|it| async move { it.job.run(&it.program, &control).await })
    });

    let (signatures, options) = (&exports.0, exports.1.clone());
    let position = |is_wanted: &dyn Fn(&str) -> bool| signatures.iter().position(|it| is_wanted(&it.name));
    let index = position(&|name| Some(name) == chosen.as_deref())
        .or_else(|| position(&|name| MAINS.contains(&name)))
        .unwrap_or(0);
    let Some(Signature { name, has_result, parameters }) = signatures.get(index) else {
        return empty("The module exports no function.");
    };
    let is_main = MAINS.contains(&name.as_str());
    let value = |field: &str| typed.get(&(name.clone(), field.into())).cloned().unwrap_or_default();
    let oninput = |field: &str| {
        let (typed, key) = (typed.clone(), (name.clone(), field.to_owned()));
        on_text(Callback::from(move |text| {
            typed.set((*typed).clone().into_iter().chain([(key.clone(), text)]).collect())
        }))
    };
    let argument = |it: &Parameter| {
        Some(value(&it.name)).filter(|text| !text.is_empty()).unwrap_or_else(|| default_and_hint(it).0)
    };
    let given = ProgramOptions {
        invoke: (!is_main).then(|| name.clone()),
        args: if is_main {
            value("args").split_whitespace().map(String::from).collect()
        } else {
            parameters.iter().map(argument).collect()
        },
        input: value("stdin"),
        interpret: *interpret,
        ..Default::default()
    };
    let program = Program { options: given, wasm_opt: store.wasm_opt.filter(|_| !*interpret).map(|level| vec![level]) };
    let onsubmit = {
        let (request, was_stopped, job, prints_result) =
            (request.clone(), was_stopped.clone(), store.job(), *has_result && !is_main);
        move |event: SubmitEvent| {
            event.prevent_default();
            was_stopped.set(false);
            request.set(Some(Request { job: job.clone(), program: program.clone(), prints_result }.into()));
        }
    };
    let stop = {
        let was_stopped = was_stopped.clone();
        move |_| {
            was_stopped.set(true);
            request.set(None);
        }
    };
    let field = |label: String, key: &str, (placeholder, hint): (String, &'static str)| {
        html! {
            <label class="field">
                <span><code>{label}</code>{" "}<small>{hint}</small></span>
                <input type="text" spellcheck="false" autocapitalize="off" {placeholder} value={value(key)} oninput={oninput(key)} />
            </label>
        }
    };
    let on_choose = setter(&chosen).reform({
        let exports = exports.clone();
        move |at: usize| Some(exports.0[at].name.clone())
    });
    html! {
        <div class="scroll document run">
            <form class="form" {onsubmit}>
                <label class="field"><span>{"Function"}</span><Select label="Function" {options} chosen={index} {on_choose} /></label>
                if is_main {
                    {field("argv".into(), "args", (String::new(), "words, with spaces between them"))}
                } else {
                    { for parameters.iter().map(|it| field(format!("{} {}", it.ty, it.name), &it.name, default_and_hint(it))) }
                }
                <label class="field"><span>{"Standard input"}</span><textarea rows="1" spellcheck="false" value={value("stdin")} oninput={oninput("stdin")} /></label>
                <div class="actions">
                    <button type="submit" class="primary">{"Run"}</button>
                    <button type="button" disabled={!task.is_busy} onclick={stop}>{"Stop"}</button>
                    if !*interpret { {wasm_opt_menu(&store)} }
                    {checkbox("Interpret the IR, to catch undefined behaviour", *interpret, setter(&interpret))}
                </div>
            </form>
            <div class="outcome" role="status" aria-label="Outcome">
                {super::state_of(&store, &task, "Running")}
                if let Some((result, request)) = task.current().zip(current) {
                    {outcome(&store, result, &request)}
                } else if task.failure.is_none() || task.is_busy {
                    <p class="muted">{match (task.is_busy, *was_stopped) {
                        (true, _) => "Running…",
                        (_, true) => "Stopped.",
                        _ => "The code runs in a worker, with a small C library and no access to files or the network.",
                    }}</p>
                }
            </div>
        </div>
    }
}

fn outcome(store: &Store, ran: &Ran, request: &Request) -> Html {
    let (result, value) = (&ran.ending, ran.result.as_ref());
    let printed = value.and_then(|value| result.stdout.strip_suffix(&format!("{value}\n"))).unwrap_or(&result.stdout);
    let has_value_inside = request.program.options.interpret && request.prints_result && result.failure.is_none();
    let stream = |name: &'static str, text: &str| {
        let start = text.floor_char_boundary(text.len().saturating_sub(SHOWN_OUTPUT));
        html! { if !text.is_empty() { <h3>{name}if start > 0 { {" (its end)"} }</h3><pre>{&text[start..]}</pre> } }
    };
    html! {
        <>
            if let Some(failure) = &result.failure {
                <div class="banner bad">
                    <pre>{failure}</pre>
                    {result.line.map(|line| link(&format!("Line {line}"), store.reveal(line, 1)))}
                </div>
            }
            <dl>
                if let Some(value) = value { <dt>{"Result"}</dt><dd class="value">{value}</dd> }
                if let Some(code) = result.exit_code.filter(|&code| code != 0 || request.program.options.invoke.is_none()) { <dt>{"Exit code"}</dt><dd>{code}</dd> }
                <dt>{"Time"}</dt><dd>{format::time(ran.time)}</dd>
                if let Some(flags) = &request.program.wasm_opt { <dt>{"After"}</dt><dd>{"wasm-opt "}{flags.join(" ")}</dd> }
            </dl>
            {stream(if has_value_inside { "Printed, and then the result" } else { "Printed" }, printed)}
            {stream("Standard error", &result.stderr)}
        </>
    }
}
