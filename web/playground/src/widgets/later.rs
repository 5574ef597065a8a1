//! What the first result does not need is in a part of its own, which may not have arrived yet.

use yew::prelude::*;

use super::feedback;
use crate::bridge::loading;
use crate::task::use_task;

/// Calls `show`, if there is one, once the views have been loaded.
#[hook]
pub fn use_later<F: FnOnce() -> Html>(show: Option<F>) -> Option<Html> {
    let is_lacking = show.is_some() && !loading::has_views();
    let waiting = use_waiting(is_lacking);
    show.map(|show| if is_lacking { waiting } else { show() })
}

#[hook]
fn use_waiting(is_lacking: bool) -> Html {
    let task = use_task(is_lacking, |is_lacking, _| is_lacking.then_some(async { Ok(loading::load_views().await?) }));
    html! { <div class="fill" aria-busy={task.is_busy.then_some("true")}>{feedback::state_of(&task, "Loading")}</div> }
}
