//! `llathe ld`: compiles the bitcode among `wasm-ld`'s inputs as one program, and hands it objects in their place.
//!
//! `inputs` and `objects` read the files, and `resolve` picks members and definitions by their symbols. `program` follows
//! the references through each `source` of bitcode, of which it keeps a `summary`. `units` divides what is reached,
//! `imports` lets them inline from each other, and `compile` makes the objects that `cache` does not have.

mod arguments;
mod cache;
mod compile;
mod imports;
mod inputs;
mod objects;
mod program;
mod resolve;
mod source;
mod summary;
mod units;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use llathe_driver::{Error, Options};
use llathe_ir::bitcode;
use llathe_passes::OptLevel;
use rustc_hash::FxHashSet;

use crate::process::{self, Scratch, file_name};
use crate::{Failure, Machine, codegen, response_files};
use arguments::Arguments;
use cache::Cache;
use inputs::File;
use objects::Object;
use program::Program;
use resolve::{Resolution, Use};
use source::Source;

/// With these first, as rustc gives them, `lld` under any name is `wasm-ld`.
const FLAVOR: [&str; 2] = ["-flavor", "wasm"];

pub(crate) fn run(words: Vec<OsString>, machine: Machine<'_>) -> Result<(), Failure> {
    let mut words = response_files::expand(words)?;
    let is_from_rustc = words.starts_with(&FLAVOR.map(OsString::from));
    words.drain(..if is_from_rustc { FLAVOR.len() } else { 0 });
    // rustc puts its toolchain's own linker on `PATH`.
    let names = is_from_rustc.then(|| "rust-lld".into()).into_iter().chain(process::llvm_names("wasm-ld"));
    let linker = env::var_os("LLATHE_WASM_LD")
        .filter(|name| !name.is_empty())
        .map(PathBuf::from)
        .or_else(|| process::find(names));
    let linker = linker.ok_or_else(|| no_linker("there is no `wasm-ld` on PATH"))?;
    link(&linker, words, OptLevel::default(), codegen::object_options(), machine)
}

/// Runs `linker` with these words, after compiling any bitcode. `level` and `options` hold unless the words say otherwise.
pub(crate) fn link(
    linker: &Path,
    words: Vec<OsString>,
    level: OptLevel,
    options: Options,
    machine: Machine<'_>,
) -> Result<(), Failure> {
    let linker = which::which(linker).map_err(|_| no_linker(&format!("there is no linker `{}`", linker.display())))?;
    let mut arguments = Arguments::parse(response_files::expand(words)?, level, options);
    let inputs = arguments.items.iter().enumerate().filter_map(|(index, item)| Some((index, item.input.as_ref()?)));
    let files = machine.executor.map(inputs, |(index, input)| File::read(index, input, &arguments.folders));
    let files: Vec<File> = files.into_iter().filter_map(Result::transpose).collect::<Result<_, _>>()?;

    let mut words: Vec<_> = arguments.items.iter().map(|item| item.words.clone()).collect();
    let has_bitcode = files.iter().flat_map(|file| &file.objects).any(|object| bitcode::is_bitcode(&object.1));
    let _scratch = match arguments.refusal.take() {
        _ if !has_bitcode => None,
        Some(error) => return Err(error.into()),
        None => Some(replace_bitcode(&files, &arguments, &mut words, machine)?),
    };
    let mut command = Command::new(linker);
    let _file = response_files::pass(command.args(FLAVOR), &words.concat())?;
    process::run(&mut command)
}

fn no_linker(message: &str) -> Error {
    Error::input(message).with_help("install LLVM's linker, as with `apt-get install lld` or `brew install lld`")
}

/// Rewrites the words of each argument so that they name no bitcode. The files that they name last as long as the result.
fn replace_bitcode(
    files: &[File],
    arguments: &Arguments,
    words: &mut [Vec<OsString>],
    machine: Machine<'_>,
) -> Result<Scratch, Error> {
    let (executor, optimizes) = (machine.executor, arguments.level != OptLevel::O0);
    let objects = executor.map(files, |file| Object::read_all(file, optimizes));
    let objects: Vec<_> = objects.into_iter().flatten().collect::<Result<_, _>>()?;
    let resolution = Resolution::new(&objects, arguments)?;
    let linked = || objects.iter().enumerate().filter(|&(index, _)| resolution.uses[index] != Use::Unneeded);

    let (cache, debug_info) =
        (Cache::open(cache_folder(arguments), machine.installation), arguments.options.code.debug_info);
    let sources = executor.map_largest_first(
        linked().filter(|(_, object)| object.bitcode.is_some()),
        |(_, object)| object.bytes.len(),
        |(index, object)| Source::new(object, index, debug_info, &cache),
    );
    let mut program = Program::new(sources.into_iter().collect::<Result<_, _>>()?, &resolution, arguments);
    program.reach(executor)?;
    program.sources.iter().for_each(|source| source.save(&cache));
    let units = units::divide(&program, arguments);
    let (compiled, reused) = compile::all(&mut program, &units, &arguments.options, &cache, executor)?;
    cache.prune();
    if arguments.is_verbose {
        machine.tell(format!("llathe: {reused} of {} units were in the cache\n", units.len()).as_bytes());
    }

    // An archive with bitcode gives way to those of its other members that are linked.
    let replaced: FxHashSet<_> = objects.iter().filter(|it| it.bitcode.is_some()).map(|it| it.file.item).collect();
    replaced.iter().for_each(|&item| words[item].clear());
    let scratch = Scratch::new()?;
    let first = arguments.eager_item(program.sources.first().map_or(0, |source| source.object.file.item));
    for (index, object) in linked().filter(|(_, it)| it.bitcode.is_none() && replaced.contains(&it.file.item)) {
        let path = scratch.write(index, &file_name(object.name.as_ref()), object.bytes)?;
        let is_in_library = arguments.items[object.file.item].input.as_ref().is_some_and(|input| input.is_lazy);
        match resolution.uses[index] {
            Use::Possible if !is_in_library => {
                words[object.file.item].extend(["--start-lib".into(), path.into(), "--end-lib".into()])
            }
            _ => words[object.file.item].push(path.into()),
        }
    }
    let mut paths = Vec::new();
    for ((index, unit), object) in (objects.len()..).zip(&units).zip(&compiled) {
        paths.push(scratch.write(index, &format!("{}.o", unit.name.trim_end_matches(".o")), object)?.into());
    }
    words[first].splice(..0, paths);
    // Freeing millions of small things would only delay the linker.
    std::mem::forget(program);
    Ok(scratch)
}

/// Under Cargo, the output is in the target folder.
fn cache_folder(arguments: &Arguments) -> Option<PathBuf> {
    let beside_output = || Some(arguments.output.as_ref()?.with_file_name("llathe-cache"));
    arguments.cache.clone().or_else(|| env::var_os("CARGO_CRATE_NAME").and_then(|_| beside_output()))
}
