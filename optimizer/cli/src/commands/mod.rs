//! What each command does. Nothing is written until all else has succeeded.

mod check;
mod optimize;
mod outputs;
mod reports;
mod run;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use llathe_ir::text;
use llathe_passes::{OptLevel, Pipeline, Registry};
use llathe_wasm::{Exceptions, Output};

pub(crate) use check::check;
pub(crate) use outputs::print;
pub(crate) use run::run;

use outputs::{Content, Outputs};

use crate::arguments::{CompileArguments, Encoding, OptArguments};
use crate::input::{self, Detail};
use crate::{Diagnostic, Host, Stream, driver};

pub(crate) fn opt(arguments: &OptArguments, host: &dyn Host) -> Result<(), Diagnostic> {
    let pipeline = arguments.pipeline.build(OptLevel::O0, None)?;
    if arguments.pipeline.printing.print_pipeline_passes {
        return print_pipeline(&pipeline, host);
    }
    let executor = &*host.executor(arguments.threads);
    let (mut module, _) = input::load(std::slice::from_ref(&arguments.input), Detail::Everything, host, executor)?;
    let mut outputs = Outputs::new([&arguments.input], host);
    optimize::run(&mut module, &pipeline, &arguments.pipeline, &mut outputs, executor, None, Diagnostic::failure)?;
    if !arguments.disable_output {
        outputs.add(&arguments.output, text::print(&module, executor), Content::Ir)?;
    }
    host.discard(module);
    outputs.write()
}

pub(crate) fn compile(arguments: &CompileArguments, host: &dyn Host) -> Result<(), Diagnostic> {
    if input::is_standard_stream(&arguments.output) && host.is_terminal(Stream::Output) {
        return Err(Diagnostic::usage("WebAssembly is binary, and standard output is a terminal")
            .help("name a file with `-o`, or redirect the output"));
    }
    if input::is_standard_stream(&arguments.output) && arguments.source_map.is_some() {
        return Err(Diagnostic::usage("a source map is named after the output").help("name a file with `-o`"));
    }
    let options = code_options(arguments);
    let pipeline = arguments.pipeline.build(OptLevel::O2, Some(options.clone()))?;
    if arguments.pipeline.printing.print_pipeline_passes {
        return print_pipeline(&pipeline, host);
    }
    let executor = &*host.executor(arguments.threads);
    // Remarks take their places from debug information.
    let needs_places = arguments.pipeline.remarks.are_wanted() || options.source_map.is_some();
    let detail = if needs_places { Detail::Everything } else { Detail::CodeOnly };
    let (mut module, sources) = input::load(&arguments.inputs, detail, host, executor)?;
    driver::prepare_for_wasm(&mut module, &options, executor)?;
    let explain = driver::explainer(&module, &sources, host);
    let mut outputs = Outputs::new(&arguments.inputs, host);
    let report = optimize::run(&mut module, &pipeline, &arguments.pipeline, &mut outputs, executor, None, explain)?;
    let mut wasm =
        report.lowered.ok_or_else(|| Diagnostic::failure("a pass ended the pipeline before code generation"))?;
    if let Some(map) = options.source_map.and_then(|_| llathe_wasm::split_source_map(&mut wasm)) {
        outputs.add(&source_map_path(&arguments.output), map, Content::Other)?;
    }
    if let Some(flags) = &arguments.wasm_opt {
        wasm = wasm_opt(&wasm, flags, host)?;
    }
    outputs.add(&arguments.output, wasm, Content::Other)?;
    outputs.write()
}

fn wasm_opt(wasm: &[u8], flags: &str, host: &dyn Host) -> Result<Vec<u8>, Diagnostic> {
    host.wasm_opt(wasm, &flags.split_whitespace().collect::<Vec<_>>()).map_err(|error| match error.kind() {
        ErrorKind::NotFound => Diagnostic::failure("there is no `wasm-opt` on PATH").help(
            "it comes with Binaryen: `npm install -g binaryen`, `apt-get install binaryen` or `brew install binaryen`",
        ),
        _ => Diagnostic::failure(format!("wasm-opt failed: {error}")),
    })
}

fn code_options(arguments: &CompileArguments) -> llathe_wasm::Options {
    let mut options = llathe_wasm::Options::default();
    options.output = if arguments.object {
        Output::Object
    } else if arguments.side_module {
        Output::SideModule
    } else {
        Output::Module
    };
    options.exports.clone_from(&arguments.exports);
    options.features = arguments.mattr.clone().unwrap_or_default();
    options.stack_size = arguments.stack_size.unwrap_or(options.stack_size);
    options.exceptions = match arguments.exceptions {
        Encoding::Legacy => Exceptions::Legacy,
        Encoding::Standard => Exceptions::Standard,
    };
    options.multivalue_abi = arguments.multivalue_abi;
    let beside = || source_map_path(&arguments.output).file_name().unwrap_or_default().to_string_lossy().into_owned();
    options.source_map = arguments.source_map.clone().map(|url| if url.is_empty() { beside() } else { url });
    options
}

fn source_map_path(output: &Path) -> PathBuf {
    output.with_added_extension("map")
}

pub(crate) fn passes(host: &dyn Host) -> Result<(), Diagnostic> {
    print(Stream::Output, Registry::default().to_string().as_bytes(), host)
}

fn print_pipeline(pipeline: &Pipeline, host: &dyn Host) -> Result<(), Diagnostic> {
    print(Stream::Output, format!("{pipeline}\n").as_bytes(), host)
}
