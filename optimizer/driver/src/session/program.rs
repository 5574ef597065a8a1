//! Running a program, compiled or interpreted.

use std::io;
use std::time::Duration;

use llathe_interpreter::interpret;
use llathe_ir::Module;
use llathe_libc::{Captured, Console, Entry, EntryError, Report, Stop, StopKind, Stream};
use serde::{Deserialize, Serialize};

use super::{Session, Task};
use crate::excerpt::Excerpt;
use crate::source::Sources;
use crate::{Error, ErrorKind, ProgramOptions, Source, Summary, WASM_MAGIC, Warning, wasm_file};

/// A program that is ready to start.
pub struct Program<'s> {
    /// What the passes did, and the warnings.
    pub summary: Summary,
    code: Code<'s>,
}

enum Code<'s> {
    Compiled(Vec<u8>),
    Interpreted(Box<Module>, Entry, Sources<'s>),
}

impl Program<'_> {
    /// The module and the export that starts it, unless the program is to be interpreted.
    pub fn wasm(&self) -> Option<(&[u8], &'static str)> {
        if let Code::Compiled(wasm) = &self.code { Some((wasm, Entry::NAME)) } else { None }
    }
}

/// How a program ended, and what it printed.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Ending {
    /// The exit code, unless the program was stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    /// Why it was stopped: a trap, undefined behaviour with its call stack, a limit, or a missing function.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// The line of the input at which the interpreter stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// What an invoked function returned. It is at the end of `stdout` too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<String>,
    /// The memory that an invoked function was given and has changed.
    pub memory: Vec<WrittenMemory>,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
    /// The warnings from building it.
    pub warnings: Vec<Warning>,
}

/// Memory that an invoked function has changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct WrittenMemory {
    /// `arg1` for what the first argument points to, `arg1.1` for what a pointer in that does, or a defined name.
    pub name: String,
    /// What it holds now, in the form in which it was given.
    pub contents: String,
}

/// Keeps all that a program leaves, and shows its output to a watcher first.
struct Recorder<'w> {
    captured: Captured,
    result: String,
    memory: Vec<WrittenMemory>,
    watch: &'w mut dyn FnMut(Stream, &[u8]) -> io::Result<()>,
}

impl Console for Recorder<'_> {
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        (self.watch)(stream, bytes)?;
        self.captured.write(stream, bytes)
    }

    fn report(&mut self, report: Report<'_>) -> io::Result<()> {
        match report {
            Report::Result(text) => {
                self.result += text;
                self.captured.output.extend(text.bytes());
            }
            Report::Memory { name, contents, .. } => {
                self.memory.push(WrittenMemory { name: name.into(), contents: contents.into() })
            }
        }
        Ok(())
    }

    fn read(&mut self) -> Vec<u8> {
        self.captured.read()
    }

    fn now(&mut self) -> Duration {
        self.captured.now()
    }
}

impl Session<'_> {
    /// Builds a program and runs it with a C library but no files. A trap is an [`Ending`], not an error.
    ///
    /// # Errors
    ///
    /// As [`build`](Self::build), or if the program is compiled and the host has no engine.
    pub fn run<'s>(&self, sources: impl IntoIterator<Item = Source<'s>>) -> Result<Ending, Error> {
        self.run_built(self.build(sources)?, &mut |_, _| Ok(()))
    }

    /// [`run`](Self::run) for a program that has been [built](Self::build). `watch` sees each piece of output as it
    /// is written, and stops the program if it fails.
    ///
    /// # Errors
    ///
    /// If the program is compiled and the host has no engine.
    pub fn run_built(
        &self,
        program: Program<'_>,
        watch: &mut dyn FnMut(Stream, &[u8]) -> io::Result<()>,
    ) -> Result<Ending, Error> {
        let mut captured = Captured::default();
        (captured.input, captured.clock) = (self.options.program.input.clone().into(), self.host.date());
        let mut console = Recorder { captured, result: String::new(), memory: Vec::new(), watch };
        let result = match self.start(&program, &mut console) {
            Err(error) if error.kind == ErrorKind::Usage => return Err(error),
            result => result,
        };
        let failure = result.as_ref().err();
        Ok(Ending {
            exit_code: result.as_ref().ok().copied(),
            failure: failure.map(|it| match &it.call_stack {
                Some(stack) => format!("{}\n{stack}", it.message),
                None => it.message.clone(),
            }),
            line: failure.and_then(|it| it.line),
            result: Some(console.result.trim_end().to_owned()).filter(|it| !it.is_empty()),
            memory: console.memory,
            stdout: String::from_utf8_lossy(&console.captured.output).into_owned(),
            stderr: String::from_utf8_lossy(&console.captured.errors).into_owned(),
            warnings: program.summary.warnings,
        })
    }

    /// The first half of [`run`](Self::run): adds the entry, runs the pipeline, and compiles unless the options say
    /// to interpret. A single source may also be a linked WebAssembly module, which only gets the entry.
    ///
    /// # Errors
    ///
    /// As [`compile`](Self::compile), or if there is no such function or the arguments do not suit it.
    pub fn build<'s>(&self, sources: impl IntoIterator<Item = Source<'s>>) -> Result<Program<'s>, Error> {
        self.build_sources(sources.into_iter().collect())
    }

    fn build_sources<'s>(&self, mut sources: Vec<Source<'s>>) -> Result<Program<'s>, Error> {
        let codegen = self.codegen(Task::Run)?;
        let pipeline = self.build_pipeline(Task::Run, codegen.as_ref())?;
        if let [source] = &mut sources[..]
            && let Some((name, wasm)) = source.peek().filter(|(_, bytes)| bytes.starts_with(WASM_MAGIC))
        {
            return self.build_linked(name, wasm);
        }
        let mut sources = Sources::new(sources);
        let entries = self.options.program.invoke.as_deref().map_or(Entry::MAINS.to_vec(), |name| vec![name]);
        // Arguments and definitions may name any global, and so may a name with `@`.
        let ProgramOptions { invoke, args, define, .. } = &self.options.program;
        let names_globals =
            invoke.as_ref().is_some_and(|name| [name].into_iter().chain(args).chain(define).any(|it| it.contains('@')));
        sources.reach =
            codegen.as_ref().filter(|_| !names_globals).and_then(|codegen| codegen.reach(&pipeline, &entries));
        let mut module = self.read(&mut sources, self.detail(codegen.is_none()))?;
        let entry = self.add_entry(&mut module)?;
        let Some(codegen) = codegen else {
            let summary = self.run_passes(&pipeline, &mut module, &sources, None)?;
            return Ok(Program { summary, code: Code::Interpreted(Box::new(module), entry, sources) });
        };
        let (wasm, summary) = self.generate(&pipeline, &codegen, module, &sources)?;
        Ok(Program { summary, code: Code::Compiled(wasm) })
    }

    fn build_linked<'s>(&self, name: &str, wasm: &[u8]) -> Result<Program<'s>, Error> {
        self.options.pipeline.refuse_all("a WebAssembly file", self.spell)?;
        self.options.program.refuse_for_wasm(self.spell)?;
        let wasm = wasm_file::prepare(wasm, &self.options.program, self.spell);
        let wasm = wasm.map_err(|error| error.at(Some(Excerpt::file(name))))?;
        Ok(Program { summary: Summary::default(), code: Code::Compiled(wasm) })
    }

    /// The second half of [`run`](Self::run), on any streams and files. Gives the exit code.
    ///
    /// # Errors
    ///
    /// If the program traps, has undefined behaviour, reaches a limit or needs what is not there.
    pub fn start(&self, program: &Program<'_>, console: &mut dyn Console) -> Result<i32, Error> {
        let options = &self.options.program;
        let (module, entry, sources) = match &program.code {
            Code::Compiled(wasm) => return self.host.execute(wasm, Entry::NAME, &options.args, console),
            Code::Interpreted(module, entry, sources) => (module, entry, sources),
        };
        interpret(module, entry, options.limits(), console).map(|finished| finished.code).map_err(|failure| {
            let excerpt = failure.stack.first().and_then(|frame| sources.excerpt(frame.position));
            let call_stack = Some(failure.call_stack()).filter(|stack| !stack.is_empty());
            let mut error = Error::from(failure.stop).at(excerpt);
            error.call_stack = call_stack;
            error
        })
    }

    fn add_entry(&self, module: &mut Module) -> Result<Entry, Error> {
        let options = &self.options.program;
        let entry = match &options.invoke {
            Some(name) => Entry::invoke(module, name, &options.args, &options.define),
            None => Entry::main(module, &options.args),
        };
        entry.map_err(|error| match error {
            EntryError::Missing(_) => {
                let invoke = (self.spell)("invoke");
                Error::input(error).with_help(format!("`{invoke}` runs any function that the module defines"))
            }
            EntryError::Syntax(_) => Error::usage(error)
                .with_help(r#"memory is written as `i32[1, 2, 0 x 100]`, `{i32 1, double 2.5}` or `c"text\00"`"#),
            _ => Error::usage(error).with_help(format!("the arguments go in `{}`", (self.spell)("args"))),
        })
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop.kind {
            StopKind::Trap | StopKind::Undefined => Self::new(ErrorKind::Program, stop),
            StopKind::Missing => Self::input(stop).with_help("add the `.ll` file that defines it"),
            StopKind::Refused => Self::input(stop)
                .with_help("make an object with `llathe compile -c`, and link it with a whole C library"),
            _ => Self::input(stop),
        }
    }
}
