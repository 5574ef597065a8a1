//! The `llathe` command, on the files and streams that Node hands in.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use llathe_cli::{Test, TestEnding};
use llathe_driver::{Error, Host};
use llathe_ir::Module;
use llathe_libc::{Console, Stop, StopKind, Stream};
use llathe_passes::Clock;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::library::{Guest, Halt};

#[wasm_bindgen]
extern "C" {
    /// Files and standard streams, which are given by their descriptors.
    pub type System;

    type SystemError;

    #[wasm_bindgen(method, catch, js_name = readFile)]
    fn read(this: &System, path: &str) -> Result<Vec<u8>, SystemError>;

    /// `bytes` holds the files one after the other.
    #[wasm_bindgen(method, catch, js_name = writeFiles)]
    fn write(this: &System, paths: Vec<String>, sizes: &[u32], bytes: &[u8]) -> Result<(), SystemError>;

    #[wasm_bindgen(method, catch, js_name = saveFile)]
    fn save(this: &System, path: &str, bytes: &[u8]) -> Result<(), SystemError>;

    /// Gives the exit code, `"killed"` or `"timed out"`.
    #[wasm_bindgen(method, catch, js_name = runTest)]
    fn test(
        this: &System,
        words: Vec<String>,
        candidate: &[u8],
        seconds: f64,
        is_heard: bool,
    ) -> Result<String, SystemError>;

    #[wasm_bindgen(method, js_name = identify)]
    fn identity(this: &System, path: &str) -> Option<String>;

    #[wasm_bindgen(method, catch, js_name = readInput)]
    fn read_all(this: &System) -> Result<Vec<u8>, SystemError>;

    #[wasm_bindgen(method, catch, js_name = writeStream)]
    fn write_to(this: &System, descriptor: u8, bytes: &[u8]) -> Result<(), SystemError>;

    #[wasm_bindgen(method, js_name = variable)]
    fn own_variable(this: &System, name: &str) -> Option<String>;

    #[wasm_bindgen(method, catch, js_name = console)]
    fn open_console(this: &System, folders: Vec<String>, environment: Vec<String>) -> Result<Guest, SystemError>;

    /// Runs a program on the console that was opened last. Gives a `Halt`, as JSON.
    #[wasm_bindgen(method, catch, js_name = execute)]
    fn run(this: &System, wasm: &[u8], entry: &str, args: Vec<String>) -> Result<String, SystemError>;

    #[wasm_bindgen(method, catch, js_name = wasmOpt)]
    fn run_binaryen(this: &System, wasm: &[u8], flags: Vec<String>) -> Result<Option<Vec<u8>>, SystemError>;

    #[wasm_bindgen(method, js_name = isTerminal)]
    fn is_tty(this: &System, descriptor: u8) -> bool;

    #[wasm_bindgen(method, getter, js_name = allowsColor)]
    fn allows_color(this: &System) -> bool;

    #[wasm_bindgen(method)]
    fn describe(this: &System, error: &SystemError) -> String;

    #[wasm_bindgen(method, getter)]
    fn code(this: &SystemError) -> Option<String>;

    /// Which file could not be written.
    #[wasm_bindgen(method, getter)]
    fn index(this: &SystemError) -> Option<u32>;
}

/// Runs a command line, whose first word is the program's name, and gives the exit code.
#[wasm_bindgen(js_name = runCommand)]
pub fn run_command(words: Vec<String>, system: &System) -> u8 {
    llathe_cli::run(words.into_iter().map(Into::into), system)
}

fn descriptor(stream: Stream) -> u8 {
    match stream {
        Stream::Output => 1,
        Stream::Error => 2,
    }
}

impl System {
    fn error(&self, error: &SystemError) -> io::Error {
        let is_broken_pipe = error.code().is_some_and(|code| code == "EPIPE");
        io::Error::new(
            if is_broken_pipe { io::ErrorKind::BrokenPipe } else { io::ErrorKind::Other },
            self.describe(error),
        )
    }
}

impl Host for System {
    fn clock(&self) -> Option<Box<dyn Clock>> {
        crate::JavaScript.clock()
    }

    fn execute(&self, wasm: &[u8], entry: &str, args: &[String], _: &mut dyn Console) -> Result<i32, Error> {
        let halt = self.run(wasm, entry, args.to_vec());
        let halt = halt.map_err(|error| Stop::new(StopKind::Engine, self.describe(&error)))?;
        Ok(serde_json::from_str::<Halt>(&halt).expect("JavaScript has written a halt").into_result()?)
    }

    fn wasm_opt(&self, wasm: Vec<u8>, flags: &[&str]) -> io::Result<Vec<u8>> {
        let optimized = self.run_binaryen(&wasm, flags.iter().map(|&flag| flag.into()).collect());
        optimized.map_err(|error| self.error(&error))?.ok_or(io::ErrorKind::NotFound.into())
    }
}

impl llathe_cli::System for System {
    fn host(&self) -> &dyn Host {
        self
    }

    fn read_file(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read(&path.to_string_lossy()).map_err(|error| self.error(&error))
    }

    fn write_files(&self, files: &[(&Path, &[u8])]) -> Result<(), (usize, io::Error)> {
        let paths = files.iter().map(|file| file.0.to_string_lossy().into_owned()).collect();
        let sizes: Vec<u32> = files.iter().map(|file| file.1.len() as u32).collect();
        let contents: Vec<&[u8]> = files.iter().map(|file| file.1).collect();
        self.write(paths, &sizes, &contents.concat())
            .map_err(|error| (error.index().unwrap_or(0) as usize, self.error(&error)))
    }

    fn save_file(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.save(&path.to_string_lossy(), bytes).map_err(|error| self.error(&error))
    }

    fn run_test(&self, test: &Test<'_>) -> io::Result<TestEnding> {
        let words = [test.program.as_os_str()].into_iter().chain(test.arguments.iter().map(AsRef::as_ref));
        let words = words.map(|word| word.to_string_lossy().into_owned()).collect();
        let ending = self.test(words, test.candidate, test.limit.as_secs_f64(), test.is_heard);
        Ok(match &*ending.map_err(|error| self.error(&error))? {
            "timed out" => TestEnding::TimedOut,
            code => code.parse().map_or(TestEnding::Killed, TestEnding::Exited),
        })
    }

    fn identify(&self, path: &Path) -> Option<OsString> {
        self.identity(&path.to_string_lossy()).map(Into::into)
    }

    fn read_input(&self) -> io::Result<Vec<u8>> {
        self.read_all().map_err(|error| self.error(&error))
    }

    fn write_stream(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        self.write_to(descriptor(stream), bytes).map_err(|error| self.error(&error))
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        self.is_tty(descriptor(stream))
    }

    fn wants_color(&self, stream: Stream) -> bool {
        self.is_terminal(stream) && self.allows_color()
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.own_variable(name)
    }

    fn console(&self, folders: &[PathBuf], environment: Vec<String>) -> io::Result<Box<dyn Console>> {
        let names = folders.iter().map(|path| path.to_string_lossy().into_owned()).collect();
        Ok(Box::new(crate::library::Running(
            self.open_console(names, environment).map_err(|error| self.error(&error))?,
        )))
    }

    fn discard(&self, module: Module) {
        std::mem::forget(module);
    }
}
