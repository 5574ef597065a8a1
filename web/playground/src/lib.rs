//! The playground: a Yew application that runs llathe's npm package in workers.
//!
//! [`state`] holds what the visitor chose, and all else is derived from it by [`task`]s, which a change cancels.
//! [`panels`] edit the state, [`views`] show results, and [`bridge`] declares the TypeScript in `js/`.

mod app;
mod bridge;
mod command;
mod format;
mod graph;
mod panels;
mod pipeline;
mod session;
mod shared;
mod state;
mod task;
mod text;
mod views;
mod widgets;
mod workbench;

use wasm_bindgen::prelude::*;

/// Shows the playground, with the document of a link or of the last visit.
#[wasm_bindgen]
pub async fn start() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
    let opened = session::open().await;
    let root = web_sys::window().and_then(|window| window.document()?.get_element_by_id("app"));
    yew::Renderer::<app::App>::with_root_and_props(root.expect("the page has a root"), app::Props { opened }).render();
}
