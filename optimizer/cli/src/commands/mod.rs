//! What each command does. Nothing is written until all else has succeeded.

mod exports;
mod optimize;

use std::fmt::Write;
use std::io::ErrorKind;
use std::path::Path;

use llathe_ir::text;
use llathe_passes::{OptLevel, Registry};
use llathe_wasm::Output;

use crate::arguments::{CompileArguments, OptArguments};
use crate::input::{self, Detail};
use crate::{Diagnostic, Host, Stream};

pub(crate) fn opt(arguments: &OptArguments, host: &dyn Host) -> Result<(), Diagnostic> {
    let pipeline = arguments.pipeline.build(OptLevel::O0)?;
    let executor = &*host.executor(arguments.threads);
    let (mut module, _) = input::load(std::slice::from_ref(&arguments.input), Detail::Everything, host, executor)?;
    optimize::run(&mut module, &pipeline, &arguments.pipeline, host, executor)?;
    if !arguments.disable_output {
        write(&arguments.output, text::print(&module, executor).as_ref(), host)?;
    }
    host.discard(module);
    Ok(())
}

pub(crate) fn compile(arguments: &CompileArguments, host: &dyn Host) -> Result<(), Diagnostic> {
    if input::is_standard_stream(&arguments.output) && host.is_terminal(Stream::Output) {
        return Err(Diagnostic::usage("WebAssembly is binary, and standard output is a terminal")
            .help("name a file with `-o`, or redirect the output"));
    }
    let pipeline = arguments.pipeline.build(OptLevel::O2)?;
    let executor = &*host.executor(arguments.threads);
    let (mut module, sources) = input::load(&arguments.inputs, Detail::CodeOnly, host, executor)?;
    if !arguments.object {
        exports::close_module(&mut module, &arguments.exports, executor)?;
    }
    optimize::run(&mut module, &pipeline, &arguments.pipeline, host, executor)?;

    let mut options = llathe_wasm::Options::default();
    options.output = if arguments.object { Output::Object } else { Output::Module };
    options.exports.clone_from(&arguments.exports);
    options.stack_size = arguments.stack_size.unwrap_or(options.stack_size);
    let triple =
        (!module.cx.triple.is_empty() && !module.cx.triple.starts_with("wasm32")).then_some(input::TRIPLE_LINE);
    let wasm = llathe_wasm::compile(module, &options, executor).map_err(|error| {
        let place = sources.place(error.position, host).or_else(|| sources.line_starting(0, triple?, host));
        Diagnostic::failure(&error).at(place)
    })?;
    write(&arguments.output, &wasm, host)
}

pub(crate) fn passes(host: &dyn Host) -> Result<(), Diagnostic> {
    let registry = Registry::default();
    let mut passes: Vec<_> = registry.passes().collect();
    passes.sort_by_key(|info| &info.name);
    let width = passes.iter().map(|info| info.name.len()).max().unwrap_or(0);
    let mut table = String::new();
    for info in passes {
        let _ = writeln!(table, "{:width$}  {:8}  {}", info.name, info.kind, info.description);
    }
    write(Path::new("-"), table.as_bytes(), host)
}

/// Writes a file, or standard output for `-`.
fn write(path: &Path, bytes: &[u8], host: &dyn Host) -> Result<(), Diagnostic> {
    let (result, name) = if input::is_standard_stream(path) {
        (host.write_stream(Stream::Output, bytes), "standard output".to_owned())
    } else {
        (host.write_file(path, bytes), format!("`{}`", path.display()))
    };
    match result {
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::failure(format!("cannot write {name}: {error}")))
        }
        _ => Ok(()),
    }
}
