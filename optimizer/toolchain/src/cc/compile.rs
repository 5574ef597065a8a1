//! Turns one source into what `-c` or `-S` writes.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::Stdio;

use llathe_driver::{Error, Session, Source};
use llathe_ir::{Executor, Serial};
use llathe_passes::OptLevel;

use super::Compiler;
use super::arguments::{Goal, Input, Kind};
use crate::process::{self, cannot};
use crate::{Failure, codegen};

/// Below this many bytes of bitcode, a second thread adds a third to llathe's work and saves little beside the front end.
const SMALL_MODULE: usize = 512 << 10;

/// With these, glibc gives clang its heap in huge pages, which saves the front end a few percent of its time.
const TUNABLES: (&str, &str) = ("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216");

/// The flags that have clang write a file beside its output, unless they are given a name, and its extension.
const NAMED_AFTER_OUTPUT: [(&str, &str); 2] = [("-fmodule-output", "pcm"), ("-ftime-trace", "json")];

impl Compiler<'_> {
    /// `output` is the name that the list of dependencies goes by.
    pub(super) fn compile(&self, input: &Input, output: &Path) -> Result<Vec<u8>, Failure> {
        let (arguments, system) = (self.arguments, self.machine.system);
        let keeps_ir = arguments.goal != Goal::Text && (arguments.is_lto || arguments.has("-emit-llvm"));
        let ir = match input.kind {
            Kind::Ir if !keeps_ir => {
                let read =
                    if input.path.as_os_str() == "-" { system.read_input() } else { system.read_file(&input.path) };
                read.map_err(|error| cannot("read", &input.path, &error))?
            }
            _ => self.translate(input, output)?,
        };
        if keeps_ir {
            return Ok(ir);
        }
        let mut options = arguments.options.clone();
        options.pipeline.passes = Some(codegen::pipeline(arguments.level.unwrap_or(OptLevel::O0)));
        // The front end has left out what the flags do not ask for.
        options.code.debug_info = true;
        let executor: &dyn Executor = if ir.len() < SMALL_MODULE { &Serial } else { self.machine.executor };
        let session = Session::new(options).with_executor(executor);
        let sources = [Source::bytes(input.path.to_string_lossy(), ir)];
        let made: Result<_, Error> = match arguments.goal {
            Goal::Text => session.optimize(sources).map(|optimized| session.print(&optimized.module)),
            _ => session.compile(sources).map(|compiled| compiled.wasm),
        };
        Ok(made?)
    }

    /// The bitcode of a source, before any of LLVM's passes.
    fn translate(&self, input: &Input, output: &Path) -> Result<Vec<u8>, Failure> {
        let (arguments, mut words) = (self.arguments, self.words_for(input));
        // It comes through a pipe, so that no interrupted build leaves it under the object's name.
        let to_pipe = ["-emit-llvm", "-Xclang", "-disable-llvm-passes", "-Xclang", "-no-emit-llvm-uselists", "-o", "-"];
        words.extend(to_pipe.map(OsString::from));
        // An object has no use for the names of values.
        words.extend((!arguments.has("-emit-llvm")).then(|| "-fdiscard-value-names".into()));
        if arguments.lists_dependencies && !arguments.has("-MF* -Wp,-MD,* -Wp,-MMD,*") {
            words.extend(["-MF".into(), output.with_extension("d").into()]);
        }
        if arguments.lists_dependencies && !arguments.has("-MQ* -MT*") {
            words.extend(["-MQ".into(), output.into()]);
        }
        for (flag, extension) in NAMED_AFTER_OUTPUT.into_iter().filter(|(flag, _)| arguments.has(flag)) {
            let is_named = arguments.has(&format!("{flag}=*"));
            words.extend((!is_named).then(|| format!("{flag}={}", output.with_extension(extension).display()).into()));
        }
        let (mut command, _file) = self.clang.command(&words)?;
        command.envs(env::var_os(TUNABLES.0).is_none().then_some(TUNABLES));
        let ended = process::capture(command.stdout(Stdio::piped()))?;
        process::check(&command, ended.status)?;
        if arguments.has("-MJ*") {
            // That entry of a compilation database is written again, with the command as the user gave it.
            let as_given = ["-fdriver-only".into(), "-Qunused-arguments".into(), "-o".into(), output.into()];
            process::run(&mut self.clang.command(&[&self.words_for(input)[..], &as_given].concat())?.0)?;
        }
        Ok(ended.stdout)
    }
}
