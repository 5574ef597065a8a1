//! Compiles the input to the nearest thing to a finished module that it allows.

use js_sys::Uint8Array;
use llathe_driver::{CodeOptions, OutputKind, Warning};
use yew::prelude::*;

use crate::bridge::Failure;
use crate::bridge::compiler::Trace;
use crate::format;
use crate::shared::Shared;
use crate::state::Store;
use crate::task::Control;
use crate::text::{names, signature};
use crate::widgets::controls::link;
use crate::widgets::feedback::prose;

/// Each function that is left out takes two more compilations.
const MAX_LEFT_OUT: usize = 16;

pub struct Build {
    pub wasm: Shared<Uint8Array>,
    pub warnings: Vec<Warning>,
    pub code: CodeOptions,
    /// The undefined variable, if there is one, that has kept this from being the whole, finished module.
    pub reason: Option<String>,
    /// Why each function is left out that not even a side module can hold.
    left_out: Vec<Failure>,
}

impl Build {
    pub async fn new(trace: Shared<Trace>, control: Control) -> Result<Self, Failure> {
        let (mut code, mut reason, mut left_out) = (CodeOptions::default(), None, Vec::new());
        loop {
            let failure = match trace.job.compile_as(&code, &control).await {
                Ok((wasm, summary)) => {
                    return Ok(Self { wasm: wasm.into(), warnings: summary.warnings, code, reason, left_out });
                }
                Err(failure) => failure,
            };
            if code.output == OutputKind::Module {
                let Some(variable) = failure.undefined_variable() else { return Err(failure) };
                reason.get_or_insert_with(|| variable.to_owned());
                code.output = OutputKind::SideModule;
                continue;
            }
            if code.exports.is_empty() {
                code.exports = signature::exported(&trace.ir).into_iter().map(|it| it.name).collect();
            }
            match code.exports.iter().position(|name| Some(name) == failure.function.as_ref()) {
                Some(at) if code.exports.len() > 1 && left_out.len() < MAX_LEFT_OUT => code.exports.remove(at),
                _ => return Err(failure),
            };
            code.output = OutputKind::Module;
            left_out.push(failure);
        }
    }

    /// Says what kind of file this is and why, unless it is the whole, finished module.
    pub fn explain(&self, store: &Store) -> Option<Html> {
        let variable = html! { <code>{format::shorten(&names::printable(self.reason.as_ref()?), 80)}</code> };
        let left_out = |failure: &Failure| {
            let name = failure.function.as_deref().unwrap_or_default();
            let why = failure.message.strip_prefix(&format!("in function @{name}: ")).unwrap_or(&failure.message);
            let place = failure.line.map(|line| link(&format!("Line {line}"), store.reveal(line, 1)));
            html! { <p class="help"><code>{format::shorten(&names::readable(name), 80)}</code>{" is left out: "}{prose(why)}{". "}{place}</p> }
        };
        Some(html! {
            <div class="banner" role="note" aria-label="Kind of module">
                if self.code.output == OutputKind::SideModule {
                    <p>{"This is a side module, because nothing defines "}{variable}{". It imports the address from "}<code>{"GOT.mem"}</code>
                        {", and its memory from the program that loads it."}</p>
                } else {
                    <p>{"This is a finished module of only some functions. The whole needs "}{variable}{", which nothing defines."}</p>
                }
                { for self.left_out.iter().map(left_out) }
            </div>
        })
    }
}
