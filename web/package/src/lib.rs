//! The WebAssembly side of llathe's npm package, and of the Python package in Pyodide. The TypeScript side is in `../js`.
//!
//! These are the calls of `llathe-service`, with the command and the C library beside them.

mod channel;
mod command;
mod library;

use std::cell::Cell;
use std::io;
use std::rc::Rc;
use std::sync::Mutex;
use std::time::Duration;

use llathe_driver::Host;
use llathe_ir::Serial;
use llathe_passes::Clock;
use llathe_service::Service;
use wasm_bindgen::prelude::wasm_bindgen;

use channel::{Channel, Scripts};

thread_local! {
    static SPELLING: Cell<fn(&str) -> String> = const { Cell::new(camel_case) };
}

fn service() -> Service<'static> {
    Service { host: &JavaScript, executor: &Serial, spell: SPELLING.get() }
}

/// Serves a request. `inputs` lists the name and length of each input, and `bytes` holds them one after the other.
#[wasm_bindgen]
pub fn call(request: &str, inputs: &str, bytes: &[u8], channel: &Channel) -> String {
    service().call(request, inputs, bytes, channel)
}

/// Does an operation on an open module.
#[wasm_bindgen]
pub fn operate(id: u32, operation: &str) -> String {
    service().operate(id, operation)
}

/// Runs the pipeline of a plan on an open module.
#[wasm_bindgen(js_name = runPipeline)]
pub fn run_pipeline(id: u32, plan: &str, scripts: Scripts) -> String {
    service().run_pipeline(id, plan, &(Rc::new(scripts) as _))
}

/// Frees a module.
#[wasm_bindgen(js_name = closeModule)]
pub fn close_module(id: u32) {
    llathe_service::close_module(id);
}

/// Has messages name options as Python does.
#[wasm_bindgen(js_name = useSnakeCase)]
pub fn use_snake_case() {
    SPELLING.set(str::to_owned);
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

fn camel_case(field: &str) -> String {
    let mut words = field.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_ascii_uppercase() + &word[1..])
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
