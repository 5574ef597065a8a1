//! The pipeline as a list, in which passes are moved, switched off and removed. Each edit writes its text anew.

use llathe_driver::catalogue::PassInfo;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::pass_list::PassList;
use crate::bridge::compiler::expand_pipeline;
use crate::bridge::page;
use crate::pipeline::{self, Entry};
use crate::shared::Shared;
use crate::state::use_store;
use crate::task::use_task;
use crate::widgets::controls::{Icon, icon_button, on_text, single};
use crate::widgets::feedback::empty;
use crate::widgets::setter;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub passes: Option<Shared<Vec<PassInfo>>>,
}

#[derive(Clone)]
enum Edit {
    Add(Entry),
    Remove(usize),
    Move { from: usize, to: usize },
    Switch(usize, bool),
    Rewrite(usize, String),
}

#[component]
pub fn PipelineEditor(Props { passes }: &Props) -> Html {
    let store = use_store();
    let settings = store.settings();
    // Once the text has been typed in, the list only tells which passes are switched off.
    let listed = settings.entries.clone().filter(|entries| pipeline::text(entries) == settings.pipeline);
    let unlisted =
        listed.is_none().then(|| (settings.pipeline.clone(), settings.tuning.clone(), settings.entries.clone()));
    let expanded = use_task(unlisted, |unlisted, control| {
        unlisted.map(|(text, tuning, old)| async move {
            let steps = expand_pipeline(&pipeline::meant(&text), &tuning, &control).await?;
            Ok(pipeline::with_switched_off(&Vec::from_iter(steps.iter().map(Entry::from)), &old.unwrap_or_default()))
        })
    });
    let is_editable = listed.is_some() || expanded.current().is_some();
    let entries = listed.or_else(|| expanded.value.as_deref().cloned()).unwrap_or_default();

    // The rows are reused in place, so after an edit the focus is sent after its pass.
    let (focus, dragged) = (use_state(|| None::<Shared<String>>), use_mut_ref(|| None));
    use_effect_with((*focus).clone(), |id| id.iter().for_each(|id| page::focus(id)));
    let edit = store.set({
        let entries = entries.clone();
        move |settings, edit| {
            if is_editable {
                settings.entries.take_if(|list| pipeline::text(list) != settings.pipeline);
                let list = settings.entries.get_or_insert_with(|| entries.clone());
                apply(list, edit);
                (settings.pipeline, settings.step) = (pipeline::text(list), None);
            }
        }
    });

    let (count, walks) = (entries.len(), pipeline::walks(&entries));
    let added = use_mut_ref(|| None);
    use_effect_with(count, {
        let added = added.clone();
        move |_| added.take().into_iter().for_each(|row: usize| page::scroll_to(&format!("entry-{row}")))
    });
    let add = edit.reform(move |entry| {
        added.replace(Some(count));
        Edit::Add(entry)
    });
    let mut steps = 0..;
    let row = |(index, entry): (usize, &Entry)| {
        let name = format!("{}, pass {}", entry.text, index + 1);
        let then_focus = |change: Edit, row: usize| {
            let focus = setter(&focus);
            edit.reform(move |()| {
                focus.emit(Some(format!("entry-{row}").into()));
                change.clone()
            })
        };
        let up = index.checked_sub(1).map(|to| then_focus(Edit::Move { from: index, to }, to));
        let down = (index + 1 < count).then(|| then_focus(Edit::Move { from: index, to: index + 1 }, index + 1));
        let remove = then_focus(Edit::Remove(index), index.min(count.saturating_sub(2)));
        let clicked = |action: Option<&Callback<()>>| action.map(|action| single(action.reform(drop)));
        let buttons = [
            icon_button(Icon::Up, &format!("Move up {name}"), clicked(up.as_ref())),
            icon_button(Icon::Down, &format!("Move down {name}"), clicked(down.as_ref())),
            icon_button(Icon::Cross, &format!("Remove {name}"), clicked(Some(&remove))),
        ];
        let onkeydown = move |event: KeyboardEvent| {
            let action =
                [("ArrowUp", &up), ("ArrowDown", &down)].into_iter().find(|it| event.alt_key() && it.0 == event.key());
            if let Some((_, Some(action))) = action {
                event.prevent_default();
                action.emit(());
            }
        };
        let (start, over, end) = (dragged.clone(), dragged.clone(), dragged.clone());
        let dropped = edit.filter_reform({
            let dragged = dragged.clone();
            move |_: DragEvent| Some(Edit::Move { from: dragged.take()?, to: index })
        });
        let switch = edit.reform(move |event: Event| {
            Edit::Switch(index, event.target_unchecked_into::<HtmlInputElement>().checked())
        });
        let description =
            passes.iter().flat_map(|it| it.iter()).find(|pass| entry.text.split('<').next() == Some(&pass.name));
        html! {
            <li class={classes!(walks[index].map(|_| "walk"), (!entry.on).then_some("off"))} {onkeydown}
                ondragover={move |event: DragEvent| over.borrow().iter().for_each(|_| event.prevent_default())}
                ondrop={move |event| _ = dropped.emit(event)}>
                <span class="grip" draggable="true" title="Drag to move" ondragstart={move |_| _ = start.replace(Some(index))}
                    ondragend={move |_| _ = end.take()}>{entry.on.then(|| steps.next()).flatten()}</span>
                <input type="checkbox" id={format!("entry-{index}")} aria-label={format!("Run {name}")} checked={entry.on} onchange={switch} />
                <input type="text" aria-label={format!("Text of pass {}", index + 1)} spellcheck="false" value={entry.text.clone()}
                    title={description.map(|pass| pass.description.replace('`', ""))} oninput={on_text(edit.reform(move |text| Edit::Rewrite(index, text)))} />
                <span class="tag">{entry.kind.to_string()}</span>
                { for buttons }
            </li>
        }
    };
    html! {
        <div class="pipeline-editor">
            <div class="scroll">
                if expanded.failure.is_some() {
                    {empty("The pipeline's text has an error. Once it is mended, its passes are listed here.")}
                } else if count == 0 && is_editable {
                    {empty("No pass runs. Add one from the list below.")}
                } else {
                    <ol class="entries" aria-label="Passes in order">{ for entries.iter().enumerate().map(row) }</ol>
                    if walks.iter().any(Option::is_some) {
                        <p class="hint">{"The passes along the line run together on each function, callees first."}</p>
                    }
                }
            </div>
            <PassList passes={passes.clone()} on_add={is_editable.then_some(add)} />
        </div>
    }
}

fn apply(list: &mut Vec<Entry>, edit: Edit) {
    match edit {
        Edit::Add(entry) => list.push(entry),
        Edit::Remove(index) => drop(list.remove(index)),
        Edit::Move { from, to } => {
            let entry = list.remove(from);
            list.insert(to, entry);
        }
        Edit::Switch(index, on) => list[index].on = on,
        Edit::Rewrite(index, text) => list[index].text = text,
    }
}
