//! What a module needs from whoever instantiates it.

use llathe_driver::inspect::{ImportKind, ValueType, WasmImport};
use yew::prelude::*;

use crate::format;
use crate::text::names;

pub fn count(imports: &[WasmImport]) -> Html {
    let count = if imports.is_empty() { "no imports".into() } else { format::count(imports.len(), "import") };
    html! { <span class="muted" role="status" aria-label="Imports of the module">{"Needs "}{count}</span> }
}

pub fn table(imports: &[WasmImport]) -> Html {
    let types = |types: &[ValueType]| types.iter().map(|it| format!("{it:?}")).collect::<Vec<_>>().join(", ");
    let row = |it: &WasmImport| {
        let ty = match it.kind {
            ImportKind::Function if it.results.is_empty() => format!("({})", types(&it.params)),
            ImportKind::Function => format!("({}) → {}", types(&it.params), types(&it.results)),
            kind => format!("{kind:?}"),
        };
        let name = names::printable(&format!("{}.{}", it.module, it.name));
        html! { <tr><td><code>{name}</code>{" "}<span class="muted">{ty.to_lowercase()}</span></td></tr> }
    };
    html! {
        if !imports.is_empty() {
            <table class="imports" aria-label="Imports">
                <thead><tr><th>{"Imports that the download needs"}</th></tr></thead>
                <tbody>{ for imports.iter().map(row) }</tbody>
            </table>
            <p class="muted">{"The npm package's "}<code>{"instantiate"}</code>{" supplies those of the C library."}</p>
        }
    }
}
