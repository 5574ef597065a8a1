//! The C library, for a module that JavaScript's engine runs.

use std::cell::RefCell;
use std::io::{self, SeekFrom};
use std::rc::Rc;
use std::time::Duration;

use llathe_libc::{Access, Console, Errno, File, Instance, Linked, Report, Routine, Stop, StopKind, Stream, WasmValue};
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::wasm_bindgen;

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
    /// Takes a piece of the result, or with a name the contents of memory. Says whether it does keep those.
    #[wasm_bindgen(method)]
    fn keep(this: &Guest, text: &str, name: Option<String>) -> bool;
    #[wasm_bindgen(method)]
    fn input(this: &Guest) -> Vec<u8>;
    #[wasm_bindgen(method, getter)]
    fn files(this: &Guest) -> Option<Files>;
    #[wasm_bindgen(method, getter = environment)]
    fn variables(this: &Guest) -> Vec<String>;

    /// The files that a program may reach. A negative result stands for the error that has that number in WASI.
    type Files;

    #[wasm_bindgen(method, js_name = open)]
    fn open_file(this: &Files, path: &str, flags: &str) -> f64;
    #[wasm_bindgen(method, js_name = read)]
    fn read_file(this: &Files, descriptor: f64, bytes: &mut [u8]) -> f64;
    #[wasm_bindgen(method, js_name = write)]
    fn write_file(this: &Files, descriptor: f64, bytes: &[u8]) -> f64;
    #[wasm_bindgen(method, js_name = seek)]
    fn seek_file(this: &Files, descriptor: f64, offset: f64, origin: u8) -> f64;
    #[wasm_bindgen(method, js_name = close)]
    fn close_file(this: &Files, descriptor: f64);
    #[wasm_bindgen(method, js_name = remove)]
    fn remove_file(this: &Files, path: &str) -> f64;
    #[wasm_bindgen(method, js_name = rename)]
    fn rename_file(this: &Files, from: &str, to: &str) -> f64;

    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn date() -> f64;
}

/// The time since the start of 1970.
pub(crate) fn now() -> Duration {
    Duration::from_millis(date() as u64)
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
    /// What the C library has refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    refused: Option<String>,
    /// What could not be written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unsaved: Option<String>,
}

/// The stops that are not the program's fault.
const FAILURES: [StopKind; 3] = [StopKind::Missing, StopKind::Refused, StopKind::Engine];

impl Halt {
    fn json(stop: Stop) -> String {
        let exit_code = if let StopKind::Exit(code) = stop.kind { Some(code) } else { None };
        let [missing, refused, unsaved] = FAILURES.map(|kind| (stop.kind == kind).then(|| stop.message.to_string()));
        let halt = Self { message: stop.to_string(), exit_code, missing, refused, unsaved };
        serde_json::to_string(&halt).expect("a halt is plain data")
    }

    pub(crate) fn into_result(self) -> Result<i32, Stop> {
        let mut failures = FAILURES.into_iter().zip([self.missing, self.refused, self.unsaved]);
        let failure = failures.find_map(|(kind, message)| Some(Stop::new(kind, message?)));
        self.exit_code.ok_or_else(|| failure.unwrap_or(Stop::new(StopKind::Trap, self.message)))
    }
}

thread_local! {
    /// Each program gets an instance of this module to itself. A callback may call the library again.
    static LIBRARY: RefCell<Option<Rc<Linked>>> = const { RefCell::new(None) };
}

#[wasm_bindgen(js_name = openLibrary)]
pub fn open_library(heap_base: u32, triple: &str, errno: Option<u32>) {
    LIBRARY.set(Some(Rc::new(Linked::new(heap_base, triple, errno, now()))));
}

/// Closes the files that the program has left open.
#[wasm_bindgen(js_name = closeLibrary)]
pub fn close_library() {
    LIBRARY.take();
}

/// `slots` has eight bytes for each argument, whose type is a letter of `types`, and gets the result as an `i64`
/// or `f64`. A halt is returned as JSON.
#[wasm_bindgen(js_name = callLibrary)]
pub fn call_library(name: &str, types: &str, slots: &mut [u8], guest: Guest) -> Option<String> {
    let library = LIBRARY.with_borrow(Clone::clone)?;
    let value = |(letter, slot): (u8, &[u8; 8])| match letter {
        b'i' => WasmValue::I32(f64::from_le_bytes(*slot) as i32),
        b'I' => WasmValue::I64(i64::from_le_bytes(*slot)),
        b'f' => WasmValue::F32(f64::from_le_bytes(*slot) as f32),
        _ => WasmValue::F64(f64::from_le_bytes(*slot)),
    };
    let args: Vec<WasmValue> = types.bytes().zip(slots.as_chunks().0).map(value).collect();
    let routine = Routine::named(name).ok_or_else(|| Stop::new(StopKind::Missing, name.to_owned()));
    let bytes = match routine.and_then(|routine| library.call(routine, &mut Running(guest), &args)) {
        Ok(WasmValue::I32(number)) => i64::from(number).to_le_bytes(),
        Ok(WasmValue::I64(number)) => number.to_le_bytes(),
        Ok(WasmValue::F32(number)) => f64::from(number).to_le_bytes(),
        Ok(WasmValue::F64(number)) => number.to_le_bytes(),
        Err(stop) => return Some(Halt::json(stop)),
    };
    slots[..8].copy_from_slice(&bytes);
    None
}

#[wasm_bindgen(js_name = finishLibrary)]
pub fn finish_library(guest: Guest) -> Option<String> {
    LIBRARY.with_borrow(Clone::clone)?.finish(&mut Running(guest)).err().map(Halt::json)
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

    fn report(&mut self, report: Report<'_>) -> io::Result<()> {
        let is_kept = match report {
            Report::Result(text) => self.0.keep(text, None),
            Report::Memory { name, contents, .. } => self.0.keep(contents, Some(name.into())),
        };
        if is_kept { Ok(()) } else { Console::write(self, Stream::Output, report.to_string().as_bytes()) }
    }

    fn read(&mut self) -> Vec<u8> {
        self.0.input()
    }

    fn open(&mut self, path: &str, access: Access) -> Result<Box<dyn File>, Errno> {
        let Access { read, write, append, truncate, create, exclusive, .. } = access;
        let flags = "rwatcx".chars().zip([read, write, append, truncate, create, exclusive]);
        let flags: String = flags.filter_map(|(letter, is_set)| is_set.then_some(letter)).collect();
        let files = self.files()?;
        Ok(Box::new(OpenFile { descriptor: checked(files.open_file(path, &flags))?, files }))
    }

    fn remove(&mut self, path: &str) -> Result<(), Errno> {
        checked(self.files()?.remove_file(path)).map(drop)
    }

    fn rename(&mut self, from: &str, to: &str) -> Result<(), Errno> {
        checked(self.files()?.rename_file(from, to)).map(drop)
    }

    fn environment(&mut self) -> Vec<String> {
        self.0.variables()
    }

    fn now(&mut self) -> Duration {
        now()
    }
}

impl Running {
    fn files(&self) -> Result<Files, Errno> {
        self.0.files().ok_or(Errno::NOTCAPABLE)
    }
}

fn checked(result: f64) -> Result<f64, Errno> {
    if result < 0.0 { Err(Errno(-result as u8)) } else { Ok(result) }
}

struct OpenFile {
    files: Files,
    descriptor: f64,
}

impl File for OpenFile {
    fn read(&mut self, bytes: &mut [u8]) -> Result<usize, Errno> {
        checked(self.files.read_file(self.descriptor, bytes)).map(|len| len as usize)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Errno> {
        checked(self.files.write_file(self.descriptor, bytes)).map(drop)
    }

    fn seek(&mut self, to: SeekFrom) -> Result<u64, Errno> {
        let (offset, origin) = match to {
            SeekFrom::Start(offset) => (offset as f64, 0),
            SeekFrom::Current(offset) => (offset as f64, 1),
            SeekFrom::End(offset) => (offset as f64, 2),
        };
        checked(self.files.seek_file(self.descriptor, offset, origin)).map(|position| position as u64)
    }
}

impl Drop for OpenFile {
    fn drop(&mut self) {
        self.files.close_file(self.descriptor);
    }
}
