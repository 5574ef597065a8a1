//! llathe in real builds: in the place of clang and `wasm-ld`, under Make and CMake, and under Cargo.

mod cargo;
mod cc;
mod linker;
mod projects;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::support::{Folder, example};

/// A program that finds llathe's own on `PATH`, and sees nothing of the Cargo that runs these tests.
fn command(program: &str) -> Command {
    let own = Path::new(env!("CARGO_BIN_EXE_llathe")).parent().unwrap().to_owned();
    let (toolchain, path) = (env::var_os("WASM_TOOLCHAIN").map(PathBuf::from), env::var_os("PATH").unwrap());
    let mut command = Command::new(program);
    command.env("PATH", env::join_paths([own].into_iter().chain(toolchain).chain(env::split_paths(&path))).unwrap());
    for (name, _) in env::vars_os() {
        let is_of_build = |start| name.to_string_lossy().starts_with(start);
        if ["CARGO_BUILD", "CARGO_ENC", "CARGO_INC", "CARGO_PROF", "CARGO_TARGET", "RUSTC", "RUSTFLAGS"]
            .into_iter()
            .any(is_of_build)
        {
            command.env_remove(name);
        }
    }
    command.env_remove("CARGO");
    command
}

/// Runs a program, with arguments that are quoted as in a shell, and gives its standard output and standard error.
#[track_caller]
fn succeed(folder: &Folder, line: &str) -> (String, String) {
    let words = shlex::split(line).unwrap();
    let settings = words.iter().map_while(|word| word.split_once('='));
    let count = settings.clone().count();
    let ended = folder.run(command(&words[count]).envs(settings).args(&words[count + 1..]), "");
    assert_eq!(ended.code, Some(0), "{line}\n{}{}", ended.out, ended.errors);
    (ended.out, ended.errors)
}

/// A copy of the project in a folder beside this file.
fn project(name: &str) -> Folder {
    let (folder, root) = (Folder::with(&[]), example("../tests/builds").join(name));
    for entry in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file()) {
        folder.write(entry.path().strip_prefix(&root).unwrap().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    folder
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

fn wat(folder: &Folder, name: &str) -> String {
    wasmprinter::print_bytes(folder.read(name)).unwrap()
}
