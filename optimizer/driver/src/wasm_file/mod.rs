//! A program that is WebAssembly already, as a linker wrote it.

mod entry;

use llathe_libc::Routine;
use llathe_libc::wasi::{self, Syscall};
use walrus::{ImportKind, Module};
use wasmparser::{Parser, Payload, Validator, WasmFeatures};

use crate::Error;
use crate::options::{ProgramOptions, Spelling};

/// How every WebAssembly file starts.
pub const WASM_MAGIC: &[u8] = b"\0asm";

/// What the command's engine lacks: the features, their name, and the flag of clang that asks for them.
const LACKING: [(WasmFeatures, &str, &str); 3] = [
    (WasmFeatures::EXCEPTIONS.union(WasmFeatures::LEGACY_EXCEPTIONS), "exceptions", "-fwasm-exceptions"),
    (WasmFeatures::THREADS, "threads", "-pthread"),
    (WasmFeatures::MEMORY64, "64-bit memory", "--target=wasm64"),
];

/// The module with the export that starts every program, so that a host runs it as it runs compiled IR.
pub(crate) fn prepare(wasm: &[u8], options: &ProgramOptions, spell: Spelling) -> Result<Vec<u8>, Error> {
    refuse_unlinked(wasm)?;
    validate(wasm)?;
    let unreadable = |error| Error::input(format!("the engine cannot run this module: {error:#}"));
    let mut module = Module::from_buffer(wasm).map_err(unreadable)?;
    refuse_imports(&module)?;
    entry::add(&mut module, options, spell)?;
    Ok(module.emit_wasm())
}

fn refuse_unlinked(wasm: &[u8]) -> Result<(), Error> {
    if Parser::is_component(wasm) {
        return Err(Error::input("this is a WebAssembly component, not a module")
            .with_help("build it for `wasm32-wasip1`, or run it with Wasmtime"));
    }
    for payload in Parser::new(0).parse_all(wasm).map_while(Result::ok) {
        let Payload::CustomSection(section) = payload else { continue };
        match section.name() {
            // `wasm-ld --emit-relocs` keeps this section too, but an object never has a memory of its own.
            "linking" if !defines_memory(wasm) => {
                return Err(Error::input("this is an object, not a linked module")
                    .with_help("link it first, as with `llathe cc` or `wasm-ld`"));
            }
            "dylink.0" => {
                return Err(Error::input("this is a shared library, not a program")
                    .with_help("load it from a main module, as Pyodide and Emscripten do"));
            }
            _ => {}
        }
    }
    Ok(())
}

fn defines_memory(wasm: &[u8]) -> bool {
    Parser::new(0).parse_all(wasm).map_while(Result::ok).any(|payload| matches!(payload, Payload::MemorySection(_)))
}

fn validate(wasm: &[u8]) -> Result<(), Error> {
    let without = |features| Validator::new_with_features(WasmFeatures::all() - features).validate_all(wasm).map(drop);
    if without(LACKING.iter().map(|row| row.0).collect()).is_ok() {
        return Ok(());
    }
    without(WasmFeatures::empty()).map_err(|error| Error::input(format!("this is not valid WebAssembly: {error}")))?;
    let Some((_, name, flag)) = LACKING.iter().find(|row| without(row.0).is_err()) else { return Ok(()) };
    Err(Error::input(format!("the module uses {name}, which the engine of `run` does not have"))
        .with_help(format!("run it with Node or Wasmtime, or build it without `{flag}`")))
}

fn refuse_imports(module: &Module) -> Result<(), Error> {
    let mut missing = module.imports.iter().filter(|import| match (&import.kind, &*import.module) {
        (ImportKind::Function(_), "env") => Routine::named(&import.name).is_none(),
        (ImportKind::Function(_), wasi::MODULE) => Syscall::named(&import.name).is_none(),
        _ => true,
    });
    let Some(import) = missing.next() else { return Ok(()) };
    let (kind, help) = match import.kind {
        ImportKind::Function(_) if import.module == "env" => ("function", "link the code that defines it"),
        ImportKind::Function(_) => ("function", "run the module in the host that it was built for"),
        ImportKind::Memory(_) => ("memory", "link the module without `--import-memory`"),
        ImportKind::Table(_) => ("table", "link the module without `--import-table`"),
        ImportKind::Global(_) | ImportKind::Tag(_) => ("global", "run the module in the host that it was built for"),
    };
    let others = match missing.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let (from, name) = (&import.module, &import.name);
    let message = format!("`run` cannot provide the {kind} `{from}.{name}`{others}, which the module imports");
    Err(Error::input(message).with_help(format!("it has only WASI preview 1 and a small C library; {help}")))
}
