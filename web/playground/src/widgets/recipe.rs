//! How source code becomes IR, with the command to copy.

use yew::prelude::*;

use super::controls::{Icon, icon_button};
use super::feedback::{prose, state_of};
use super::use_copy;
use crate::bridge::text::Text;
use crate::shared::Shared;
use crate::text::source::Source;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub source: Source,
    #[prop_or_default]
    pub file: Option<String>,
}

#[component]
pub fn Recipe(Props { source, file }: &Props) -> Html {
    let command = Shared::<Text>::from(use_memo(source.command(file.as_deref()), |it| Text::from(it.clone())));
    let (copy, copied) = use_copy(command.clone());
    let (icon, label) = if copied.current().is_some() { (Icon::Tick, "Copied") } else { (Icon::Copy, "Copy this") };
    html! {
        <div class="recipe" role="group" aria-label={format!("IR from {}", source.name())}>
            <p>{prose(source.advice())}</p>
            <div><pre>{command.as_str()}</pre>{icon_button(icon, label, Some(copy))}</div>
            {state_of(&copied, "Copying")}
        </div>
    }
}

/// Stands for the error in a text that is no IR at all.
pub fn not_ir(source: Source) -> Html {
    let language = if source == Source::Numba { "Python" } else { source.name() };
    html! { <div class="banner bad" role="alert"><p>{"This looks like "}{language}{", and llathe reads LLVM IR."}</p><Recipe {source} /></div> }
}
