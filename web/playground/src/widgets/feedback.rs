//! Errors, progress, and what stands where there is nothing to show.

use yew::prelude::*;

use crate::bridge::Failure;
use crate::task::{Progress, Task};

pub fn empty(text: &str) -> Html {
    html! { <p class="empty">{text}</p> }
}

/// A description, in which code stands between backticks.
pub fn prose(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| {
        if index % 2 == 1 {
            html! { <code>{part}</code> }
        } else {
            part.into()
        }
    };
    text.split('`').enumerate().map(part).collect()
}

/// `place` leads to where it happened.
pub fn failure(failure: &Failure, place: Html) -> Html {
    failure_with(failure, place, None)
}

pub fn failure_with(failure: &Failure, place: Html, action: Option<Html>) -> Html {
    html! {
        <div class="banner bad" role="alert">
            <p>{place}{&failure.message}</p>
            {action}
            if let Some(help) = failure.help.as_ref().filter(|help| !failure.message.contains(*help)) {
                <p class="help">{help}</p>
            } else if failure.is_transient() {
                <p class="help">{"The download is being tried again. If the site has been updated meanwhile, reload the page."}</p>
            }
        </div>
    }
}

/// A bar at the top of its view while a task is busy, and the task's error.
pub fn state_of<T>(task: &Task<T>, doing: &str) -> Html {
    match &task.failure {
        _ if task.is_busy => working(task, doing),
        Some(it) => failure(it, it.line.map(|line| format!("Line {line}: ")).into_iter().collect()),
        None => html! {},
    }
}

/// The bar of a task that is busy. A quick one shows none.
pub fn working<T>(task: &Task<T>, doing: &str) -> Html {
    if task.is_slow {
        busy(doing, task.progress.as_ref())
    } else {
        html! { <div hidden=true role="progressbar" aria-label={doing.to_owned()} /> }
    }
}

pub fn busy(doing: &str, progress: Option<&Progress>) -> Html {
    let detail = match progress {
        Some(Progress { phase, .. }) if phase == "generate" => ": generating code".into(),
        Some(Progress { pass: Some(pass), step: Some(step), steps: Some(steps), .. }) => {
            format!(": {pass}, step {step} of {steps}")
        }
        _ => "…".into(),
    };
    html! { <div class="busy" role="progressbar" aria-label={doing.to_owned()}><span>{doing}{detail}</span></div> }
}

/// A bar of a chart, beside the number that it shows.
pub fn bar(value: f64, largest: f64) -> Html {
    let share = if largest > 0.0 { 100.0 * value / largest } else { 0.0 };
    html! { <td class="bar"><span style={format!("width: {share:.1}%")} /></td> }
}
