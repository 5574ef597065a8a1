//! The optimized module.

use yew::prelude::*;

use super::TraceProps;
use crate::bridge::lines::Area;
use crate::bridge::page;
use crate::format;
use crate::state::use_store;
use crate::text::lexer::Language;
use crate::widgets::code::Code;
use crate::widgets::controls::button_if;
use crate::widgets::feedback::state_of;
use crate::widgets::use_copy;

#[component]
pub fn Output(TraceProps { trace }: &TraceProps) -> Html {
    let (store, ir) = (use_store(), trace.ir.clone());
    let (copy, copied) = use_copy(ir.clone());
    let is_current = store.is_current(&trace.job);
    let name = format!("{}.opt.ll", store.file_stem());
    let download = Callback::from(move |_| page::download(&name, ir.js(), "text/plain"));
    let functions = trace.functions.iter().filter(|function| function.removed_by.is_none()).count();
    html! {
        <>
            <div class="toolbar">
                <span class="muted grow">{"The optimized module, with "}{format::count(functions, "function")}</span>
                {button_if(if copied.current().is_some() { "Copied" } else { "Copy" }, is_current.then_some(copy))}
                {button_if("Download .ll", is_current.then_some(download))}
            </div>
            {state_of(&copied, "Copying")}
            <Code label="Output" language={Language::Ir} text={trace.ir.clone()} lines={Area::of("result")} />
        </>
    }
}
