//! The WebAssembly side of llathe's npm package. The TypeScript side is in `../js`.
//!
//! A [`Request`] and its reply cross as JSON, and the TypeScript types of both are generated from the Rust ones. Text
//! and WebAssembly, which may be large, cross beside the JSON as bytes.

mod channel;
mod command;
mod execution;
mod failure;
mod inputs;
mod inspect;
mod job;
mod library;
mod objects;
mod options;
mod passes;
mod report;
mod trace;

use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::wasm_bindgen;

use channel::Channel;
use execution::{Comparison, ProgramOptions, SearchOptions};
use failure::{ErrorKind, Failure};
use inputs::{InputName, Inputs};
use job::Job;
use options::{CodeOptions, PipelineOptions, Tuning};

/// What [`call`] is asked to do with its inputs.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
enum Request {
    Verify {},
    Optimize { options: PipelineOptions },
    Compile { options: PipelineOptions, code: CodeOptions },
    Check { options: PipelineOptions, comparison: Comparison, search: SearchOptions },
    Interpret { options: PipelineOptions, program: ProgramOptions },
    CompileProgram { options: PipelineOptions, program: ProgramOptions },
    DeferStart {},
    ListPasses {},
    ExpandPipeline { passes: String, tuning: Tuning },
    Inspect {},
    Trace { options: PipelineOptions },
    TraceFunction { options: PipelineOptions, symbol: u32, step: i32 },
    TraceModule { options: PipelineOptions, step: i32 },
    OpenModule { id: u32 },
}

/// The JSON of a reply's value.
type Reply = Result<String, Failure>;

/// Serves a request. `inputs` lists the [`InputName`]s of what is joined in `bytes`.
#[wasm_bindgen]
pub fn call(request: &str, inputs: &str, bytes: Vec<u8>, channel: &Channel) -> String {
    let serve = || {
        let names: Vec<InputName> = from_json(inputs)?;
        serve(from_json(request)?, &Inputs::new(names, bytes)?, channel)
    };
    encode(serve())
}

fn serve(request: Request, inputs: &Inputs, channel: &Channel) -> Reply {
    let job = |options| Job { inputs, options, channel };
    match request {
        Request::Verify {} => job(PipelineOptions::default()).load().map(|_| to_json(&())),
        Request::Optimize { options } => Ok(to_json(&job(options).optimize()?)),
        Request::Compile { options, code } => Ok(to_json(&job(options).compile(&code)?)),
        Request::Check { options, comparison, search } => Ok(to_json(&job(options).check(&comparison, &search)?)),
        Request::Interpret { options, program } => Ok(to_json(&job(options).interpret(&program)?)),
        Request::CompileProgram { options, program } => Ok(to_json(&job(options).compile_program(&program)?)),
        Request::DeferStart {} => library::defer_start(inputs.bytes()).map(|wasm| to_json(&channel.output(&wasm))),
        Request::ListPasses {} => Ok(to_json(&passes::list())),
        Request::ExpandPipeline { passes, tuning } => Ok(to_json(&passes::expand(&passes, &tuning)?)),
        Request::Inspect {} => Ok(to_json(&inspect::contents(inputs.bytes())?)),
        Request::Trace { options } => Ok(to_json(&trace::record(&job(options))?)),
        Request::TraceFunction { options, symbol, step } => Ok(to_json(&trace::follow(&job(options), symbol, step)?)),
        Request::TraceModule { options, step } => trace::print_module(&job(options), step).map(|()| to_json(&())),
        Request::OpenModule { id } => {
            objects::open(id, job(PipelineOptions::default()).load()?);
            Ok(to_json(&()))
        }
    }
}

fn encode(reply: Reply) -> String {
    match reply {
        Ok(value) => format!(r#"{{"value":{value}}}"#),
        Err(failure) => format!(r#"{{"failure":{}}}"#, to_json(&failure)),
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("replies are plain data")
}

fn from_json<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Failure> {
    serde_json::from_str(text).map_err(|error| {
        // The place is in JSON that the user never saw.
        let message = error.to_string();
        let reason = message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0);
        Failure::new(ErrorKind::Usage, format!("bad argument: {reason}"))
    })
}

static PANIC: Mutex<Option<String>> = Mutex::new(None);

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|info| {
        if let Ok(mut slot) = PANIC.try_lock() {
            *slot = Some(info.to_string());
        }
    }));
}

/// The message of the panic that made this instance trap. Running out of memory traps without one.
#[wasm_bindgen(js_name = panicMessage)]
pub fn panic_message() -> Option<String> {
    PANIC.try_lock().ok()?.take()
}
