//! `llathe cc` and `llathe c++`: clang translates each source to bitcode, and llathe does the rest.

mod arguments;
mod clang;
mod compile;
mod link;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use llathe_driver::Error;
use llathe_libc::Stream;

use crate::process::{self, Scratch, cannot, file_name};
use crate::{Failure, Machine, response_files};
use arguments::{Arguments, Goal, Input, Kind};
use clang::Clang;

pub(crate) fn run(words: Vec<OsString>, is_cxx: bool, machine: Machine<'_>) -> Result<(), Failure> {
    let words = response_files::expand(words)?;
    let mut arguments = Arguments::parse(&words);
    let clang = Clang::find(&arguments, is_cxx)?;
    if !needs_llathe(&arguments) {
        let (mut command, _file) = clang.command(&words)?;
        return process::run(&mut command);
    }
    if let Some(target) = arguments.target.as_ref().filter(|target| !target.starts_with("wasm32")) {
        let error = Error::usage(format!("llathe compiles for wasm32, and the target is `{target}`"));
        return Err(error.with_help("use clang itself for other targets").into());
    }
    if let Some(error) = arguments.refusal.take() {
        return Err(error.into());
    }
    let output = arguments.output.as_ref().and_then(|output| machine.system.identify(output));
    if let Some(input) =
        arguments.inputs.iter().find(|it| output.is_some() && machine.system.identify(&it.path) == output)
        && input.path.as_os_str() != "-"
    {
        return Err(Error::usage(format!("the output would overwrite the input `{}`", input.path.display())).into());
    }
    let compiler = Compiler { arguments: &arguments, clang: &clang, machine };
    let result = if arguments.goal == Goal::Link { compiler.link_all() } else { compiler.compile_all() };
    result.map_err(|failure| clang.explain(failure, machine))
}

/// Whether there is code to generate, now or in the link. If not, or if the command is wrong, clang knows what to do.
fn needs_llathe(arguments: &Arguments) -> bool {
    let count = |kinds: &[Kind]| arguments.inputs.iter().filter(|input| kinds.contains(&input.kind)).count();
    let (compiled, all) = (count(&[Kind::Source, Kind::Ir]), arguments.inputs.len());
    match arguments.goal {
        Goal::NoCode => false,
        Goal::Link if arguments.has("-emit-llvm") => false,
        Goal::Link => all > count(&[Kind::Header]) || all == 0 && arguments.has("-l* -Wl,* -Xlinker"),
        Goal::Object | Goal::Text => compiled > 0 && (arguments.output.is_none() || all - count(&[Kind::Linked]) == 1),
    }
}

/// One command that has code to generate.
struct Compiler<'a> {
    arguments: &'a Arguments,
    clang: &'a Clang,
    machine: Machine<'a>,
}

impl Compiler<'_> {
    /// `-c` and `-S`. As with clang, a source that fails does not stop the others.
    fn compile_all(&self) -> Result<(), Failure> {
        let extension = match (self.arguments.goal, self.arguments.has("-emit-llvm")) {
            (Goal::Text, true) => "ll",
            (Goal::Text, false) => {
                let error = Error::usage("`-S` asks for assembly text, which llathe does not write");
                return Err(error.with_help("`-c` gives an object, and `-S -emit-llvm` the optimized IR").into());
            }
            (_, true) => "bc",
            (_, false) => "o",
        };
        let (mut files, mut failure) = (Vec::new(), None);
        for input in &self.arguments.inputs {
            let usual = || Path::new(input.path.file_name().unwrap_or_default()).with_extension(extension);
            let output = self.arguments.output.clone().unwrap_or_else(usual);
            let made = match input.kind {
                Kind::Source | Kind::Ir => self.compile(input, &output).map(|bytes| files.push((output, bytes))),
                _ => self.leave_to_clang(input, None),
            };
            self.note(made, &mut failure);
        }
        self.write(&files)?;
        failure.map_or(Ok(()), Err)
    }

    fn link_all(&self) -> Result<(), Failure> {
        let (scratch, mut objects, mut failure) = (Scratch::new()?, Vec::new(), None);
        for (index, input) in self.arguments.inputs.iter().enumerate() {
            let name = Path::new(&file_name(&input.path)).with_extension("o");
            let object = scratch.path(index, &name.to_string_lossy());
            let made = match input.kind {
                Kind::Source | Kind::Ir => {
                    self.compile(input, self.arguments.output.as_ref().unwrap_or(&name)).and_then(|bytes| {
                        Ok(std::fs::write(&object, bytes).map_err(|error| cannot("write", &object, &error))?)
                    })
                }
                Kind::Assembly => self.leave_to_clang(input, Some(&object)),
                Kind::Header => self.leave_to_clang(input, None),
                Kind::Linked => Ok(()),
            };
            self.note(made, &mut failure);
            objects.push(match input.kind {
                Kind::Header => None,
                Kind::Linked => Some(input.path.clone()),
                _ => Some(object),
            });
        }
        failure.map_or_else(|| self.link(&objects), Err)
    }

    /// Shows an error at once, so that it stands beside clang's for the same source.
    fn note(&self, result: Result<(), Failure>, first: &mut Option<Failure>) {
        let code = match result {
            Ok(()) => return,
            Err(Failure::Exit(code)) => code,
            Err(Failure::Error(error)) => {
                self.machine.report(&error);
                1
            }
        };
        first.get_or_insert(Failure::Exit(code));
    }

    fn leave_to_clang(&self, input: &Input, object: Option<&Path>) -> Result<(), Failure> {
        let mut words = self.words_for(input);
        words.extend(object.into_iter().flat_map(|object| ["-o".into(), object.into()]));
        process::run(&mut self.clang.command(&words)?.0)
    }

    /// The command for one input alone, which does not link.
    fn words_for(&self, input: &Input) -> Vec<OsString> {
        let mut words = self.arguments.flags.clone();
        if self.arguments.goal == Goal::Link {
            // This one is an error where it is unused.
            words.retain(|word| !word.as_encoded_bytes().starts_with(b"-mexec-model="));
            words.extend(["-c", "-Qunused-arguments"].map(OsString::from));
        }
        words.extend(input.language.iter().flat_map(|language| ["-x".into(), language.clone()]));
        words.push(as_operand(&input.path));
        words
    }

    fn write(&self, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Error> {
        let system = self.machine.system;
        if let [(path, bytes)] = files
            && path.as_os_str() == "-"
        {
            return system.write_stream(Stream::Output, bytes).map_err(|error| cannot("write", path, &error));
        }
        let files: Vec<_> = files.iter().map(|(path, bytes)| (&**path, &**bytes)).collect();
        system.write_files(&files).map_err(|(index, error)| cannot("write", files[index].0, &error))
    }
}

/// A file that came after `--` may look like an option.
fn as_operand(path: &Path) -> OsString {
    let is_like_option = path.as_os_str().len() > 1 && path.as_os_str().as_encoded_bytes()[0] == b'-';
    if is_like_option { Path::new(".").join(path).into() } else { path.into() }
}
