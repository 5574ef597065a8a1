//! The command that gives the result in view.

use llathe_driver::PipelineOptions;
use yew::prelude::*;

use crate::bridge::text::Text;
use crate::shared::Shared;
use crate::state::{Tab, use_store};
use crate::widgets::controls::{Icon, icon_button};
use crate::widgets::feedback::state_of;
use crate::widgets::use_copy;
use crate::{command, pipeline, session};

#[component]
pub fn CommandBar() -> Html {
    let store = use_store();
    let (options, stem) = (store.job().options, store.file_stem());
    let text = match store.settings().tab {
        Tab::Wasm => {
            let code = store.wasm_code.as_ref().filter(|it| store.is_current(&it.0)).map(|it| &it.1);
            command::compile(&options, code, &stem, store.wasm_opt)
        }
        Tab::Compare => {
            let second =
                PipelineOptions { passes: Some(pipeline::meant(&store.settings().second_pipeline)), ..options.clone() };
            [command::opt(&options, &stem, "opt.ll"), command::opt(&second, &stem, "second.ll")].join("\n")
        }
        _ => command::opt(&options, &stem, "opt.ll"),
    };
    let text = Shared::<Text>::from(use_memo(text, |it| Text::from(it.clone())));
    let (copy, copied) = use_copy(text.clone());
    let (icon, label) =
        if copied.current().is_some() { (Icon::Tick, "Command copied") } else { (Icon::Copy, "Copy the command") };
    html! {
        <>
            <div class="command-bar">
                <span aria-hidden="true">{"Command"}</span>
                <code role="group" aria-label="Command" tabindex="0">{text.as_str()}</code>
                {icon_button(icon, label, Some(copy))}
                {icon_button(Icon::Save, "Save the input as a file", Some(session::save_input(&store)))}
            </div>
            {state_of(&copied, "Copying")}
        </>
    }
}
