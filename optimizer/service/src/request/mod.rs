//! What a host asks for, and the one call of the driver that answers each request.
//!
//! The requests are grouped by the code that they need, so that the npm package can load each group by itself.

mod compile;
mod interpret;
mod modules;
mod optimize;
mod reduce;
mod trace;
mod wasm;

use llathe_driver::{Error, Options, PipelineOptions, Session, Source, Task};
use llathe_ir::Module;
use serde::Deserialize;

use crate::channel::{Channel, Phase};
use crate::{Service, encode, from_json};

/// The options of one function, in one object. Any other name is refused.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Given<T> {
    #[serde(flatten)]
    pub pipeline: PipelineOptions,
    #[serde(flatten)]
    more: T,
}

#[derive(Deserialize)]
pub(crate) struct NoMore {}

#[cfg(feature = "typescript")]
#[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "export type Given<T> = PipelineOptions & T;
export type NoMore = unknown;
export type Request = OptimizeRequest | CompileRequest | InterpretRequest | ReduceRequest
  | TraceRequest | WasmRequest | ModuleRequest;";

/// The name of an input, and how many bytes it has.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct InputName {
    name: String,
    length: usize,
}

/// The arguments of [`Service::call`].
struct Call<'a> {
    service: Service<'a>,
    request: &'a str,
    inputs: &'a str,
    bytes: &'a [u8],
    channel: &'a dyn Channel,
}

impl Service<'_> {
    /// Serves a request. `inputs` lists the name and length of each input, and `bytes` holds them one after the other.
    pub fn call(self, request: &str, inputs: &str, bytes: &[u8], channel: &dyn Channel) -> String {
        // A request is an object with one key.
        let serve = match request.split('"').nth(1).unwrap_or_default() {
            "verify" | "optimize" | "listPasses" | "expandPipeline" => optimize::serve,
            "compile" | "compileProgram" | "compileModule" => compile::serve,
            "check" | "interpret" => interpret::serve,
            "reduce" => reduce::serve,
            "trace" | "traceFunction" | "traceModule" => trace::serve,
            "inspect" | "deferStart" => wasm::serve,
            _ => modules::serve,
        };
        encode(serve(&Call { service: self, request, inputs, bytes, channel }))
    }
}

impl<'a> Call<'a> {
    fn session(&self, options: Options, task: Option<Task>) -> Result<Session<'a>, Error> {
        self.channel.session(self.service, options, task)
    }

    fn print(&self, module: Module) {
        self.channel.begin(Phase::Print);
        self.channel.output(self.service.session(Options::default()).print(&module));
    }

    fn sources(&self) -> Result<Vec<Source<'a>>, Error> {
        let (mut seen, mut bytes) = (rustc_hash::FxHashSet::default(), self.bytes);
        let source = |InputName { name, length }| {
            // An error could not say which of the two it is about.
            if !seen.insert(String::clone(&name)) {
                return Err(Error::usage(format!("two inputs have the name `{name}`")));
            }
            Ok(Source::text(name, bytes.split_off(..length).expect("the host has joined the inputs")))
        };
        from_json::<Vec<InputName>>(self.inputs)?.into_iter().map(source).collect()
    }
}
