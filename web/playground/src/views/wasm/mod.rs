//! The compiled module: its text, its sizes, and Binaryen's version of it.

mod build;
mod imports;

use js_sys::Uint8Array;
use llathe_driver::inspect::{WasmContents, WasmFunction};
use yew::prelude::*;

use super::TraceProps;
use crate::bridge::lines::Area;
use crate::bridge::text::{self, Text};
use crate::bridge::{compiler, helpers, page};
use crate::format;
use crate::shared::Shared;
use crate::state::{Store, TextPosition, use_store};
use crate::task::use_task;
use crate::text::lexer::Language;
use crate::text::names;
use crate::widgets::code::Code;
use crate::widgets::controls::{button, button_if, link, select};
use crate::widgets::feedback::bar;
use crate::widgets::setter;
use build::Build;

const LEVELS: [&str; 6] = ["-O1", "-O2", "-O3", "-O4", "-Os", "-Oz"];
const PAGE: usize = 100;

struct Listing {
    wasm: Shared<Uint8Array>,
    /// The largest functions first.
    contents: WasmContents,
    text: Shared<Text>,
}

/// The choice of Binaryen's level, which holds for running too.
pub fn wasm_opt_menu(store: &Store) -> Html {
    let chosen = LEVELS.iter().position(|level| Some(*level) == store.wasm_opt).map_or(0, |at| at + 1);
    let on_choose = store.on(|state, at: usize| state.wasm_opt = at.checked_sub(1).map(|at| LEVELS[at]));
    html! {
        <label title="Runs Binaryen on the module. The first use downloads it from this site.">
            {"wasm-opt "}{select("wasm-opt", ["Off"].into_iter().chain(LEVELS), chosen, on_choose)}
        </label>
    }
}

#[component]
pub fn Wasm(TraceProps { trace }: &TraceProps) -> Html {
    let (store, reveal, limit) = (use_store(), use_state(|| None), use_state(|| PAGE));
    let compiled = use_task(trace.job.clone(), |_, control| Some(Build::new(trace.clone(), control)));
    let code = compiled.current().filter(|it| it.reason.is_some()).map(|it| (trace.job.clone(), it.code.clone()));
    use_effect_with(code, {
        let store = store.clone();
        move |code| {
            if store.wasm_code != *code {
                store.on(|state, code| state.wasm_code = code).emit(code.clone());
            }
        }
    });
    let plain = compiled.value.as_ref().map(|it| &it.wasm);
    let optimized = use_task((compiled.current().and(plain).cloned(), store.wasm_opt), |(wasm, level), control| {
        wasm.zip(level).map(|(wasm, level)| async move { compiler::wasm_opt(&wasm, level, &control).await })
    });
    let wasm = optimized.current().or(plain).filter(|_| compiled.failure.is_none());
    let listing = use_task(wasm.cloned(), |wasm, control| {
        wasm.map(|wasm| async move {
            let contents = compiler::inspect(&wasm, &control).await?;
            Ok(Listing { text: text::share(helpers::wasm_text(&wasm, &control).await?), contents, wasm })
        })
    });

    let size = |wasm: &Shared<Uint8Array>| wasm.length() as usize;
    let sizes = match (plain.filter(|_| wasm.is_some()).map(size), optimized.current().map(size)) {
        (Some(before), Some(after)) => {
            let change = format::percent_change(before, after);
            format!("{} before wasm-opt, {} after ({change})", format::count(before, "byte"), format::number(after))
        }
        (before, _) => before.map(|size| format::count(size, "byte")).unwrap_or_default(),
    };
    let is_busy = compiled.is_busy || optimized.is_busy || listing.is_busy;
    let is_current = !is_busy && optimized.failure.is_none() && store.is_current(&trace.job);
    let download = listing.current().filter(|_| is_current).map(|listing| {
        let (name, wasm) = (format!("{}.wasm", store.file_stem()), listing.wasm.clone());
        Callback::from(move |_| page::download(&name, &wasm, "application/wasm"))
    });
    // Those of the passes are shown above every view.
    let build = compiled.value.as_ref().filter(|_| wasm.is_some());
    let warnings = build.iter().flat_map(|it| &it.warnings).filter(|warning| !trace.summary.warnings.contains(warning));
    let body = listing.value.as_ref().filter(|_| listing.failure.is_none()).map(|listing| {
        let WasmContents { sections, functions, imports, .. } = &listing.contents;
        let function = |function: &WasmFunction| {
            let (text, mark) = (listing.text.clone(), format!("(;{};)", function.index));
            let show = setter(&reveal).reform(move |_| {
                let line = text.lines().position(|line| line.starts_with("  (func ") && line.contains(&mark))?;
                Some(Shared::from(TextPosition { line: line + 1, column: 3 }))
            });
            let name = names::readable(&function.name);
            html! {
                <tr>
                    <th scope="row" title={name.clone()}>{link(&name, show)}</th>
                    <td class="number">{format::number(function.size)}</td>
                    {bar(function.size as f64, functions[0].size as f64)}
                </tr>
            }
        };
        let largest = sections.iter().map(|section| section.size).max().unwrap_or(0) as f64;
        let sections = sections.iter().map(|it| {
            html! { <tr><th scope="row">{&it.name}</th><td class="number">{format::number(it.size)}</td>{bar(it.size as f64, largest)}</tr> }
        });
        let head = |name: &'static str| html! { <thead><tr><th>{name}</th><th class="number">{"Bytes"}</th><td /></tr></thead> };
        let more = *limit + PAGE;
        html! {
            <div class="wasm">
                <div class="scroll sizes" role="group" aria-label="Sizes" tabindex="0">
                    {imports::table(imports)}
                    <table aria-label="Size by function">{head("Function")}<tbody>{ for functions.iter().take(*limit).map(function) }</tbody></table>
                    if functions.len() > *limit { <p>{button("Show more", setter(&limit).reform(move |_| more))}</p> }
                    <table aria-label="Size by section">{head("Section")}<tbody>{ for sections }</tbody></table>
                </div>
                <Code label="Wasm text" language={Language::Wasm} text={listing.text.clone()} reveal={(*reveal).clone()}
                    lines={Area("wasm", vec![Uint8Array::clone(&listing.wasm).into()])} />
            </div>
        }
    });
    html! {
        <>
            <div class="toolbar">
                <span class="grow" role="status" aria-label="Size of the module">{sizes}</span>
                {listing.value.as_ref().filter(|_| wasm.is_some()).map(|it| imports::count(&it.contents.imports))}
                {wasm_opt_menu(&store)}
                {button_if("Download .wasm", download)}
            </div>
            {build.and_then(|it| it.explain(&store))}
            { for warnings.map(|it| html! { <div class="banner"><p>{"Note: "}{&it.message}{"."}</p></div> }) }
            <div class="fill" aria-busy={is_busy.then_some("true")}>
                {super::state_of(&store, &compiled, "Compiling")}
                {super::state_of(&store, &optimized, "Loading and running Binaryen")}
                {super::state_of(&store, &listing, "Disassembling")}
                {body}
            </div>
        </>
    }
}
