//! Every pass, to search and to add to the pipeline.

use llathe_driver::catalogue::PassInfo;
use yew::prelude::*;

use crate::pipeline::Entry;
use crate::shared::Shared;
use crate::widgets::controls::{Icon, icon_button, search_box, single};
use crate::widgets::feedback::{empty, prose};
use crate::widgets::kept::use_kept;
use crate::widgets::setter;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub passes: Option<Shared<Vec<PassInfo>>>,
    pub on_add: Option<Callback<Entry>>,
}

#[component]
pub fn PassList(Props { passes, on_add }: &Props) -> Html {
    let query = use_kept::<String>("search in passes");
    let words = query.to_ascii_lowercase();
    let matches = |pass: &&PassInfo| {
        let text = format!("{} {} {}", pass.name, pass.kind, pass.description).to_ascii_lowercase();
        words.split_ascii_whitespace().all(|word| text.contains(word))
    };
    let row = |pass: &PassInfo| {
        let entry = Entry { text: pass.name.clone(), kind: pass.kind, walk: None, on: true };
        let add = on_add.as_ref().map(|on_add| single(on_add.reform(move |_| entry.clone())));
        html! {
            <li key={pass.name.as_str()}>
                <div><code>{&pass.name}</code>{" "}<span class="tag">{pass.kind.to_string()}</span><p>{prose(&pass.description)}</p></div>
                {icon_button(Icon::Plus, &format!("Add {}", pass.name), add)}
            </li>
        }
    };
    let rows: Vec<_> = passes.iter().flat_map(|passes| passes.iter()).filter(matches).map(row).collect();
    html! {
        <>
            <div class="toolbar"><h2>{"Add a pass"}</h2>{search_box("Search passes", &query, setter(&query))}</div>
            <div class="scroll">
                if rows.is_empty() && passes.is_some() {
                    {empty("No pass has these words in its name or description.")}
                } else {
                    <ul class="catalogue" aria-label="All passes">{ for rows }</ul>
                }
            </div>
        </>
    }
}
