//! An input on which a change is wrong.

use llathe_driver::Counterexample;
use yew::prelude::*;

use crate::bridge::compiler::Trace;
use crate::shared::Shared;
use crate::state::{Store, Tab};
use crate::text::excerpt::Excerpt;
use crate::text::names;
use crate::views::reduce;
use crate::widgets::code;
use crate::widgets::controls::{button, link};

pub fn counterexample(store: &Store, trace: &Shared<Trace>, it: &Counterexample, has_diff: bool) -> Html {
    let name =
        trace.functions.iter().find(|function| function.name == it.function).map(|function| function.name.clone());
    let function = names::readable(&it.function);
    let (title, labels) = match it.pass.as_ref().zip(it.step) {
        Some((pass, step)) => {
            let step = link(&format!("{pass} (step {step})"), store.visit(step as i32, name));
            (html! { <>{step}{" changed the meaning of "}<code>{function}</code></> }, ["Before", "After"])
        }
        None => (html! { <><code>{"@tgt"}</code>{" does what "}<code>{"@src"}</code>{" cannot"}</> }, ["@src", "@tgt"]),
    };
    let line = |line: &str| {
        let (sign, text) = line.split_at_checked(1).filter(|it| matches!(it.0, "+" | "-" | " ")).unwrap_or(("", line));
        let class = [("+", "added"), ("-", "removed")].into_iter().find(|it| it.0 == sign).map(|it| it.1);
        let excerpt = if class.is_some() { Excerpt::changed(text, None) } else { Excerpt::unchanged(text) };
        html! { <div {class}>{sign}{code::line(text, &excerpt)}</div> }
    };
    let mut lines = it.diff.lines().filter(|line| !["@@", "--- ", "+++ "].iter().any(|start| line.starts_with(start)));
    let replay = store.on({
        let (trace, example) = (trace.clone(), Shared::from(it.clone()));
        move |state, _| {
            state.work.settings.tab = Tab::Run;
            state.workbench.start_replay(trace.clone(), example.clone());
        }
    });
    html! {
        <article class="counterexample">
            <h3>{title}</h3>
            <dl>
                <dt>{"Given"}</dt><dd>{if it.input.is_empty() { "no arguments".into() } else { it.input.join("\n") }}</dd>
                <dt>{labels[0]}</dt><dd>{&it.before}</dd>
                <dt>{labels[1]}</dt><dd>{&it.after}</dd>
            </dl>
            <div class="actions">{button("Replay", replay)}{reduce::button(store, it.pass.as_deref(), Some(&it.function))}</div>
            if has_diff { <pre class="patch">{ for lines.by_ref().take(200).map(line) }if lines.next().is_some() { {"…"} }</pre> }
        </article>
    }
}
