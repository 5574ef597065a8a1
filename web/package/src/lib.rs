//! The WebAssembly side of llathe's npm package. The TypeScript side is in `../js`.
//!
//! A [request](request::Request) and its reply cross as JSON, and the TypeScript types of both are generated from the Rust ones. Text
//! and WebAssembly, which may be large, cross beside the JSON as bytes.

mod channel;
mod command;
mod library;
mod objects;
mod request;

use std::io;
use std::sync::Mutex;
use std::time::Duration;

use llathe_driver::{Error, ErrorKind, Host, Options, Session};
use llathe_passes::Clock;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::wasm_bindgen;

use channel::Channel;
use request::InputName;

/// The JSON of a reply's value.
type Reply = Result<String, Error>;

/// Serves a request. `inputs` lists the [`InputName`]s of what is joined in `bytes`.
#[wasm_bindgen]
pub fn call(request: &str, inputs: &str, bytes: &[u8], channel: &Channel) -> String {
    let serve = || request::serve(from_json(request)?, &from_json::<Vec<InputName>>(inputs)?, bytes, channel);
    encode(serve())
}

/// JavaScript loads and starts WebAssembly asynchronously, so it runs programs and Binaryen itself, after the call.
struct JavaScript;

impl Host for JavaScript {
    fn clock(&self) -> Option<Box<dyn Clock>> {
        Some(Box::new(|| Duration::from_nanos((channel::now() * 1e6) as u64)))
    }

    fn date(&self) -> Option<fn() -> Duration> {
        Some(library::now)
    }

    fn wasm_opt(&self, wasm: Vec<u8>, _: &[&str]) -> io::Result<Vec<u8>> {
        Ok(wasm)
    }
}

fn session<'a>(options: Options) -> Session<'a> {
    Session::new(options).with_host(&JavaScript).with_spelling(camel_case)
}

fn camel_case(field: &str) -> String {
    let mut words = field.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_ascii_uppercase() + &word[1..])
}

fn encode(reply: Reply) -> String {
    match reply {
        Ok(value) => format!(r#"{{"value":{value}}}"#),
        Err(error) => {
            let rendered = (error.kind == ErrorKind::Input).then(|| error.render(false));
            format!(r#"{{"failure":{},"rendered":{}}}"#, to_json(&*error), to_json(&rendered))
        }
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("replies are plain data")
}

fn from_json<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|error| {
        // The place is in JSON that the user never saw.
        let message = error.to_string();
        let reason = message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0);
        Error::new(ErrorKind::Usage, format!("bad argument: {reason}"))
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
