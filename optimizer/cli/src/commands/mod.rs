//! What each command does. Only `reduce` writes anything before all else has succeeded.

mod check;
mod invocation;
mod jobs;
mod outputs;
mod reduce;
mod reports;

use std::path::Path;

use llathe_driver::{Error, Options, Session, Task};
use llathe_ir::bitcode;
use llathe_libc::Stream;
use llathe_passes::Registry;

pub(crate) use check::check;
use invocation::Invocation;
pub(crate) use outputs::print;
use outputs::{Content, Outputs, is_standard_stream};
pub(crate) use reduce::reduce;
pub(crate) use reports::show;

use crate::System;
use crate::arguments::{CompileArguments, OptArguments, RunArguments};

pub(crate) fn opt(arguments: &OptArguments, system: &dyn System) -> Result<(), Error> {
    if arguments.writes_bitcode() {
        refuse_terminal("bitcode", &arguments.output, system)?;
    }
    let invocation = Invocation::new(&arguments.pipeline, arguments.threads, system)?;
    let mut options = arguments.pipeline.options();
    options.passes.get_or_insert_default();
    let session = invocation.session(options.into());
    if arguments.pipeline.printing.print_pipeline_passes {
        return print_pipeline(&session, Task::Optimize, system);
    }
    let optimized = session.optimize([invocation.source(&arguments.input)])?;
    let mut outputs = Outputs::new([&arguments.input], system);
    invocation.deliver(&optimized.summary, &mut outputs)?;
    if arguments.writes_bitcode() {
        let bytes = bitcode::write(&optimized.module).map_err(|error| Error::input(error.to_string()))?;
        outputs.add(&arguments.output, bytes, Content::Ir)?;
    } else if !arguments.disable_output {
        outputs.add(&arguments.output, session.print(&optimized.module), Content::Ir)?;
    }
    system.discard(optimized.module);
    outputs.write()
}

pub(crate) fn compile(arguments: &CompileArguments, system: &dyn System) -> Result<(), Error> {
    let code = arguments.code();
    refuse_terminal("WebAssembly", &arguments.output, system)?;
    if is_standard_stream(&arguments.output) && code.source_map.is_some() {
        return Err(Error::usage("a source map is named after the output").with_help("name a file with `-o`"));
    }
    let invocation = Invocation::new(&arguments.pipeline, arguments.threads, system)?;
    let session = invocation.session(Options { code, ..arguments.pipeline.options().into() });
    if arguments.pipeline.printing.print_pipeline_passes {
        return print_pipeline(&session, Task::Compile, system);
    }
    let compiled = session.compile(arguments.inputs.iter().map(|path| invocation.source(path)))?;
    let mut outputs = Outputs::new(&arguments.inputs, system);
    invocation.deliver(&compiled.summary, &mut outputs)?;
    if let Some(map) = compiled.source_map {
        outputs.add(&arguments.source_map_path(), map, Content::Other)?;
    }
    outputs.add(&arguments.output, compiled.wasm, Content::Other)?;
    outputs.write()
}

pub(crate) fn run(arguments: &RunArguments, system: &dyn System) -> Result<u8, Error> {
    let invocation = Invocation::new(&arguments.pipeline, arguments.threads, system)?;
    let session =
        invocation.session(Options { program: arguments.program.clone(), ..arguments.pipeline.options().into() });
    if arguments.pipeline.printing.print_pipeline_passes {
        return print_pipeline(&session, Task::Run, system).map(|()| 0);
    }
    let program = session.build(arguments.inputs.iter().map(|path| invocation.source(path)))?;
    let mut outputs = Outputs::new(&arguments.inputs, system);
    invocation.deliver(&program.summary, &mut outputs)?;
    let mut console = system.console(&arguments.folders, arguments.environment(system)).map_err(Error::input)?;
    let code = session.start(&program, &mut *console)?;
    outputs.write().map(|()| code as u8)
}

pub(crate) fn passes(system: &dyn System) -> Result<(), Error> {
    print(Stream::Output, Registry::default().to_string().as_bytes(), system)
}

/// Fails if something binary would go to a terminal.
fn refuse_terminal(what: &str, output: &Path, system: &dyn System) -> Result<(), Error> {
    if (is_standard_stream(output) || output == Path::new("/dev/stdout")) && system.is_terminal(Stream::Output) {
        return Err(Error::usage(format!("{what} is binary, and standard output is a terminal"))
            .with_help("name a file with `-o`, or redirect the output"));
    }
    Ok(())
}

fn print_pipeline(session: &Session<'_>, task: Task, system: &dyn System) -> Result<(), Error> {
    print(Stream::Output, format!("{}\n", session.pipeline(task)?).as_bytes(), system)
}
