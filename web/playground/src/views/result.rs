//! The optimized module.

use yew::prelude::*;

use super::TraceProps;
use crate::bridge::page;
use crate::format;
use crate::shared::Shared;
use crate::state::use_store;
use crate::task::use_task;
use crate::text::lexer::Language;
use crate::widgets::code::Code;
use crate::widgets::controls::button;
use crate::widgets::feedback::state_of;
use crate::widgets::setter;

#[component]
pub fn Output(TraceProps { trace }: &TraceProps) -> Html {
    let (store, ir) = (use_store(), trace.ir.clone());
    // Each click is a new value, and a new result takes the confirmation away.
    let asked = use_state(|| None::<Shared<Shared<String>>>);
    let copied = use_task((*asked).clone().filter(|asked| **asked == ir), |ir, _| {
        ir.map(|ir| async move { Ok(page::copy(&ir).await?) })
    });
    let copy = setter(&asked).reform({
        let ir = ir.clone();
        move |_| Some(ir.clone().into())
    });
    let name = format!("{}.opt.ll", store.settings().name);
    let download = Callback::from(move |_| page::download(&name, &ir.as_str().into(), "text/plain"));
    let functions = trace.functions.iter().filter(|function| function.removed_by.is_none()).count();
    html! {
        <>
            <div class="toolbar">
                <span class="muted grow">{"The optimized module, with "}{format::count(functions, "function")}</span>
                {button(if copied.current().is_some() { "Copied" } else { "Copy" }, copy)}
                {button("Download .ll", download)}
            </div>
            {state_of(&copied, "Copying")}
            <Code label="Output" language={Language::Ir} text={trace.ir.clone()} />
        </>
    }
}
