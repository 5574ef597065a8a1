//! Runs programs, two at a time.

use js_sys::JsString;
use llathe_driver::{Ending, PipelineOptions, ProgramOptions};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use yew::Callback;

use super::{Failure, from_js, to_js};
use crate::task::Control;

mod js {
    use super::*;

    #[wasm_bindgen(module = "playground/bridge/run")]
    extern "C" {
        #[wasm_bindgen(catch)]
        pub async fn run(
            side: usize,
            input: &JsString,
            options: JsValue,
            control: &JsValue,
            on_output: JsValue,
        ) -> Result<JsValue, JsValue>;
        pub fn stop();
    }
}

pub use js::stop;

/// The end of a stream.
#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tail {
    pub text: String,
    /// Of the whole stream.
    pub length: usize,
    pub is_cut: bool,
}

#[derive(Default, PartialEq, Deserialize)]
pub struct Printed {
    pub stdout: Tail,
    pub stderr: Tail,
}

#[derive(Deserialize)]
pub struct Finished {
    /// Without its streams.
    pub ending: Ending,
    pub time: f64,
}

#[derive(Deserialize)]
pub struct Ran {
    pub printed: Printed,
    /// Unless it was stopped.
    pub finished: Option<Finished>,
}

/// What to run, and how.
pub struct Program<'a> {
    pub input: &'a JsString,
    pub pipeline: PipelineOptions,
    pub options: ProgramOptions,
    pub wasm_opt: Option<&'static str>,
}

/// `on_output` is first called when the program has been built and is running.
pub async fn run(
    side: usize,
    program: Program<'_>,
    control: &Control,
    on_output: Callback<Printed>,
) -> Result<Ran, Failure> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Binaryen {
        wasm_opt: Option<[&'static str; 1]>,
    }
    let binaryen = Binaryen { wasm_opt: program.wasm_opt.map(|level| [level]) };
    let options = super::merge([to_js(&program.pipeline), to_js(&program.options), to_js(&binaryen)]);
    let listener = Closure::<dyn Fn(JsValue)>::new(move |it| from_js(it).into_iter().for_each(|it| on_output.emit(it)));
    from_js(js::run(side, program.input, options, &control.js, listener.into_js_value()).await?)
}
