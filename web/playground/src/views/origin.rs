//! Where an instruction of a diff came from, and where it went.
//!
//! A trace knows instructions by their lines in a function's snapshot. A diff may be of the whole module, so a line is
//! carried between the two as its distance from the function's `define`.

use llathe_driver::trace::{INPUT, Provenance, Snapshot};
use yew::prelude::*;

use super::stepper::Moment;
use crate::bridge::Failure;
use crate::format;
use crate::shared::Shared;
use crate::state::use_store;
use crate::task::{Control, use_task};
use crate::text::excerpt::Excerpt;
use crate::text::lexer::{Kind, Language, tokens};
use crate::text::names;
use crate::widgets::controls::link;
use crate::widgets::diff::Comparison;
use crate::widgets::{code, feedback};

/// The step after which a side of the diff is.
fn step_of(moment: &Moment, side: usize) -> i32 {
    (moment.step - 1 + side as i32).max(INPUT)
}

/// The lines that begin a function, each with its position from 0.
fn heads(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.lines().enumerate().filter(|it| it.1.starts_with("define "))
}

/// The functions of a side of the diff, each with the line on which it begins.
fn functions(moment: &Moment, comparison: &Comparison, side: usize) -> Vec<(usize, usize)> {
    let heads = heads(&comparison.sides[side].text);
    if let Some(function) = moment.function {
        return heads.map(|(line, _)| (function, line)).collect();
    }
    let step = step_of(moment, side);
    let all = moment.trace.functions.iter().enumerate();
    let mut rest =
        all.filter(|(_, it)| it.created_by.unwrap_or(INPUT) <= step && it.removed_by.is_none_or(|at| at > step));
    // Both are in the order of the module. A number may not be the one that the function had in the input.
    let place = |(line, head)| {
        let name = names::unquoted(tokens(head, Language::Ir).find(|token| token.kind == Kind::Global)?.text);
        Some((rest.find(|(_, it)| it.name == name || names::is_number(&name))?.0, line))
    };
    heads.filter_map(place).collect()
}

/// The id of each instruction, with its line in a text where the function begins on line `head`.
fn instructions(snapshot: &Snapshot, head: usize) -> impl Iterator<Item = (u32, usize)> {
    let own_head = heads(&snapshot.text).next().map_or(0, |it| it.0);
    snapshot.instructions.iter().map(move |it| (it.id, it.line - 1 - own_head + head))
}

/// An instruction to show, on one side of a step's diff.
#[derive(Clone, Copy)]
pub struct Sought {
    pub step: i32,
    side: usize,
    function: usize,
    id: u32,
}

impl Sought {
    /// Its side and its line.
    pub async fn line(
        self,
        moment: &Moment,
        comparison: &Comparison,
        control: &Control,
    ) -> Result<Option<(usize, usize)>, Failure> {
        let Self { side, function, id, .. } = self;
        let Some((_, head)) = functions(moment, comparison, side).into_iter().find(|it| it.0 == function) else {
            return Ok(None);
        };
        let snapshot = moment.trace.snapshot(function, step_of(moment, side), control).await?;
        Ok(instructions(&snapshot, head).find(|it| it.0 == id).map(|it| (side, it.1)))
    }
}

struct Found {
    function: usize,
    provenance: Provenance,
    text: String,
}

/// The instructions on the lines of one row.
async fn find(Props { moment, comparison, lines, .. }: &Props, control: &Control) -> Result<Vec<Found>, Failure> {
    let mut found = Vec::<Found>::new();
    for (side, line) in [1, 0].into_iter().filter_map(|side| Some((side, lines[side]?))) {
        let Some((function, head)) = functions(moment, comparison, side).into_iter().rfind(|it| it.1 <= line) else {
            continue;
        };
        let snapshot = moment.trace.snapshot(function, step_of(moment, side), control).await?;
        let Some((id, _)) = instructions(&snapshot, head).find(|it| it.1 == line) else { continue };
        if !found.iter().any(|it| (it.function, it.provenance.id) == (function, id)) {
            let provenance =
                moment.trace.history(function, control).await?.instructions.into_iter().find(|it| it.id == id);
            found.extend(provenance.map(|provenance| Found {
                function,
                provenance,
                text: comparison.line(side, line),
            }));
        }
    }
    Ok(found)
}

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub moment: Moment,
    pub comparison: Shared<Comparison>,
    /// Those of the chosen row.
    pub lines: [Option<usize>; 2],
    pub on_seek: Callback<Sought>,
}

#[component]
pub fn Origin(props: &Props) -> Html {
    let (store, Props { moment, on_seek, .. }) = (use_store(), props);
    let task = use_task((props.comparison.clone(), props.lines), |(comparison, lines), control| {
        let props = props.clone();
        (lines != [None; 2]).then_some(async move { Ok((comparison, find(&props, &control).await?)) })
    });
    let found =
        task.value.as_ref().filter(|it| it.0 == props.comparison && task.failure.is_none()).map_or(&[][..], |it| &it.1);
    let describe = |Found { function, provenance: it, text }: &Found| {
        let step = |step: i32, side: usize| {
            let name = format!("{} (step {step})", moment.trace.step(step).map_or("", |it| &it.pass));
            let sought = Sought { step, side, function: *function, id: it.id };
            link(&name, on_seek.reform(move |_| sought))
        };
        let text = text.trim_ascii_start();
        let line = it.line.map(|line| link(&format!("line {line}"), store.reveal(line, 1)));
        html! {
            <div>
                <code>{code::line(text, &Excerpt::unchanged(text))}</code>
                <p>
                    if moment.function.is_none() { {format::shorten(&moment.trace.labels[*function], 60)}{": "} }
                    if let Some(at) = it.created_by {
                        {"Created by "}{step(at, 1)}if let Some(line) = line { {" for "}{line} }
                    } else {
                        {"In the input"}if let Some(line) = line { {" at "}{line} }
                    }
                    if let Some(at) = it.removed_by { {". Removed by "}{step(at, 0)}{"."} } else { {". It stays to the end."} }
                </p>
            </div>
        }
    };
    html! {
        <div class={classes!("provenance", task.is_slow.then_some("stale"))} role="status" aria-label="Origin of the instruction"
            aria-busy={task.is_busy.then_some("true")}>
            {feedback::state_of(&task, "Replaying")}
            if found.is_empty() { <p class="muted">{"Choose an instruction to see which pass created it and which removed it."}</p> }
            { for found.iter().rev().map(describe) }
        </div>
    }
}
