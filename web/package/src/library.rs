//! The C library, for a module that JavaScript's engine runs.

use std::io;
use std::time::Duration;

use llathe_interpreter::library::{Instance, Linked, Routine, WasmValue};
use llathe_interpreter::{Console, Stop, StopKind, Stream};
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::failure::{ErrorKind, Failure};

/// The export that stands in for a start function, which could not reach memory through the library.
const INITIALIZE: &str = "llathe.initialize";

#[wasm_bindgen]
extern "C" {
    /// A running module, with its streams and files.
    pub type Guest;

    #[wasm_bindgen(method, js_name = memorySize)]
    fn size(this: &Guest) -> f64;
    #[wasm_bindgen(method, js_name = grow)]
    fn add_pages(this: &Guest, pages: u32) -> bool;
    #[wasm_bindgen(method, js_name = read)]
    fn copy_out(this: &Guest, address: u32, bytes: &mut [u8]);
    #[wasm_bindgen(method, js_name = write)]
    fn copy_in(this: &Guest, address: u32, bytes: &[u8]);
    /// Gives nothing if the function did not return. JavaScript then knows why.
    #[wasm_bindgen(method, js_name = call)]
    fn call_entry(this: &Guest, index: u32, args: &[f64]) -> Option<i32>;
    #[wasm_bindgen(method)]
    fn print(this: &Guest, descriptor: u8, bytes: &[u8]) -> bool;
    #[wasm_bindgen(method)]
    fn input(this: &Guest) -> Vec<u8>;
    #[wasm_bindgen(method, js_name = load)]
    fn load_file(this: &Guest, path: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, js_name = save)]
    fn save_file(this: &Guest, path: &str, bytes: &[u8]) -> bool;
    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn date() -> f64;
}

/// Why a program ended early.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Halt {
    message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    exit_code: Option<i32>,
    /// The function that nothing defines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    missing: Option<String>,
}

impl Halt {
    fn json(stop: Stop) -> String {
        let exit_code = if let StopKind::Exit(code) = stop.kind { Some(code) } else { None };
        let missing = (stop.kind == StopKind::Missing).then(|| stop.message.to_string());
        crate::to_json(&Self { message: stop.to_string(), exit_code, missing })
    }

    pub(crate) fn into_result(self) -> Result<i32, Stop> {
        let trap = || Stop::new(StopKind::Trap, self.message);
        self.exit_code.ok_or_else(|| self.missing.map_or_else(trap, |name| Stop::new(StopKind::Missing, name)))
    }
}

/// The library's state for one instance.
#[wasm_bindgen]
pub struct Library(Linked);

#[wasm_bindgen]
impl Library {
    #[wasm_bindgen(constructor)]
    pub fn new(heap_base: u32, pointer_bytes: u8) -> Self {
        Self(Linked::new(heap_base, pointer_bytes))
    }

    /// `slots` has eight bytes for each argument, whose type is a letter of `types`, and gets the result as an `i64`
    /// or `f64`. A halt is returned as JSON.
    pub fn call(&self, name: &str, types: &str, slots: &mut [u8], guest: Guest) -> Option<String> {
        let value = |(letter, slot): (u8, &[u8; 8])| match letter {
            b'i' => WasmValue::I32(f64::from_le_bytes(*slot) as i32),
            b'I' => WasmValue::I64(i64::from_le_bytes(*slot)),
            b'f' => WasmValue::F32(f64::from_le_bytes(*slot) as f32),
            _ => WasmValue::F64(f64::from_le_bytes(*slot)),
        };
        let args: Vec<WasmValue> = types.bytes().zip(slots.as_chunks().0).map(value).collect();
        let routine = Routine::named(name).ok_or_else(|| Stop::new(StopKind::Missing, name.to_owned()));
        let bytes = match routine.and_then(|routine| self.0.call(routine, &mut Running(guest), &args)) {
            Ok(WasmValue::I32(number)) => i64::from(number).to_le_bytes(),
            Ok(WasmValue::I64(number)) => number.to_le_bytes(),
            Ok(WasmValue::F32(number)) => f64::from(number).to_le_bytes(),
            Ok(WasmValue::F64(number)) => number.to_le_bytes(),
            Err(stop) => return Some(Halt::json(stop)),
        };
        slots[..8].copy_from_slice(&bytes);
        None
    }

    pub fn finish(&self, guest: Guest) -> Option<String> {
        self.0.finish(&mut Running(guest)).err().map(Halt::json)
    }
}

/// The module with its start function exported instead.
pub(crate) fn defer_start(wasm: &[u8]) -> Result<Vec<u8>, Failure> {
    let mut module = walrus::Module::from_buffer(wasm).map_err(|error| Failure::new(ErrorKind::Input, error))?;
    if let Some(start) = module.start.take() {
        module.exports.add(INITIALIZE, start);
    }
    Ok(module.emit_wasm())
}

pub(crate) struct Running(pub Guest);

impl Instance for Running {
    fn memory_size(&mut self) -> u64 {
        self.0.size() as u64
    }

    fn grow(&mut self, pages: u32) -> bool {
        self.0.add_pages(pages)
    }

    fn read(&mut self, address: u32, bytes: &mut [u8]) {
        self.0.copy_out(address, bytes);
    }

    fn write(&mut self, address: u32, bytes: &[u8]) {
        self.0.copy_in(address, bytes);
    }

    fn call(&mut self, index: u32, args: &[i64]) -> Result<i32, Stop> {
        let args: Vec<f64> = args.iter().map(|&arg| arg as f64).collect();
        self.0.call_entry(index, &args).ok_or_else(|| Stop::new(StopKind::Trap, "a function did not return"))
    }

    fn console(&mut self) -> &mut dyn Console {
        self
    }
}

impl Console for Running {
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        let is_written = self.0.print(if stream == Stream::Output { 1 } else { 2 }, bytes);
        is_written.then_some(()).ok_or_else(|| io::Error::other("the stream takes no more"))
    }

    fn read(&mut self) -> Vec<u8> {
        self.0.input()
    }

    fn load(&mut self, path: &str) -> Option<Vec<u8>> {
        self.0.load_file(path)
    }

    fn save(&mut self, path: &str, bytes: &[u8]) -> bool {
        self.0.save_file(path, bytes)
    }

    fn now(&mut self) -> Duration {
        Duration::from_millis(date() as u64)
    }
}
