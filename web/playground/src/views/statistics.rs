//! Where the time went, what the passes counted, and what they printed.

use llathe_driver::trace::INPUT;
use yew::prelude::*;

use super::TraceProps;
use crate::bridge::compiler::Trace;
use crate::format;
use crate::state::use_store;
use crate::widgets::controls::link;
use crate::widgets::feedback::bar;

/// How many printouts are shown, and how many bytes of each.
const MOST_PRINTOUTS: usize = 50;
const LONGEST_PRINTOUT: usize = 20_000;

/// Each pass with its time and the number of its steps, the slowest first.
fn times(trace: &Trace) -> Vec<(&str, f64, usize)> {
    let mut passes = Vec::<(&str, f64, usize)>::new();
    for step in &trace.steps {
        match passes.iter_mut().find(|it| it.0 == step.pass) {
            Some((_, time, runs)) => (*time, *runs) = (*time + step.time, *runs + 1),
            None => passes.push((&step.pass, step.time, 1)),
        }
    }
    passes.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
    passes
}

#[component]
pub fn Statistics(TraceProps { trace }: &TraceProps) -> Html {
    let (store, times) = (use_store(), times(trace));
    let time = |&(pass, time, runs): &(&str, f64, usize)| {
        html! { <tr><th scope="row"><code>{pass}</code></th><td class="number">{runs}</td><td class="number">{format::time(time)}</td>{bar(time, times[0].1)}</tr> }
    };
    let largest =
        trace.steps.iter().map(|step| step.instructions).fold(trace.summary.instructions_before, usize::max).max(1);
    let count = |(step, name, instructions): (i32, &str, usize)| {
        html! {
            <tr>
                <td class="number">{(step != INPUT).then_some(step)}</td>
                <th scope="row">{link(name, store.visit(step, None))}</th>
                <td class="number">{format::number(instructions)}</td>
                {bar(instructions as f64, largest as f64)}
            </tr>
        }
    };
    let counts =
        (0..).zip(&trace.steps).filter(|it| it.1.changed).map(|(at, step)| (at, step.pass.as_str(), step.instructions));
    let counts = [(INPUT, "Input", trace.summary.instructions_before)].into_iter().chain(counts);
    let counter = |(name, count): (&str, u64)| {
        html! { <tr><th scope="row"><code>{name}</code></th><td class="number">{format::number(count as usize)}</td></tr> }
    };
    let printouts = trace.summary.printouts.iter().take(MOST_PRINTOUTS).map(|it| {
        let shown = &it.text[..it.text.floor_char_boundary(LONGEST_PRINTOUT)];
        html! { <>if let Some(file) = &it.file { <h3>{file}</h3> }<pre>{shown}if shown.len() < it.text.len() { {"…"} }</pre></> }
    });
    html! {
        <div class="scroll document" role="group" aria-label="Figures" tabindex="0">
            <h2>{"Time by pass"}</h2>
            if times.is_empty() {
                <p class="muted">{"No pass ran."}</p>
            } else {
                <table class="chart" aria-label="Time by pass">
                    <thead><tr><th>{"Pass"}</th><th class="number">{"Steps"}</th><th class="number">{"Time"}</th><td /></tr></thead>
                    <tbody>{ for times.iter().map(time) }</tbody>
                </table>
                <p class="muted">{"Browsers round their clocks, and the first run of a pass includes compiling it."}</p>
                <h2>{"Instructions after each change"}</h2>
                <table class="chart by-step" aria-label="Instructions after each change">
                    <thead><tr><th class="number">{"Step"}</th><th>{"Pass"}</th><th class="number">{"Instructions"}</th><td /></tr></thead>
                    <tbody>{ for counts.map(count) }</tbody>
                </table>
            }
            <h2>{"Counters"}</h2>
            if trace.summary.statistics.is_empty() {
                <p class="muted">{"No pass counted anything."}</p>
            } else {
                <table class="counters" aria-label="Counters"><tbody>{ for trace.summary.statistics.iter().map(counter) }</tbody></table>
            }
            if !trace.summary.printouts.is_empty() {
                <h2>{"Printed by passes"}</h2>
                { for printouts }
                if trace.summary.printouts.len() > MOST_PRINTOUTS { <p class="muted">{format!("and {} more", trace.summary.printouts.len() - MOST_PRINTOUTS)}</p> }
            }
        </div>
    }
}
