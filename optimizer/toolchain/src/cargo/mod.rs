//! `cargo llathe`: Cargo, with rustc writing unoptimized bitcode and llathe as its linker.

mod configuration;

use std::env;
use std::ffi::OsString;
use std::process::Command;

use llathe_driver::Error;
use serde_json::json;

use crate::{Failure, Installation, process};
use configuration::{Configuration, unreadable, values_of};

const DEFAULT_TARGET: &str = "wasm32-unknown-unknown";

/// The last keeps rustc from merging all crates for a profile with `lto`, which would leave the cache nothing to reuse.
const RUSTC_FLAGS: [&str; 3] = ["-Clinker-plugin-lto", "-Cno-prepopulate-passes", "-Clto=off"];

const COMMANDS: [&str; 9] = ["build", "b", "run", "r", "test", "t", "bench", "rustc", "install"];

const HELP: &str = "\
Build a Cargo project for wasm32 with llathe in LLVM's place

Usage: cargo llathe <COMMAND> [Cargo's arguments]

The commands are Cargo's build, run, test, bench, rustc and install. The target
is wasm32-unknown-unknown unless --target or Cargo's configuration names another.
Programs and tests run under `llathe run` unless a runner is configured.

Examples:
  cargo llathe build --release
  cargo llathe test --target wasm32-wasip1
";

pub(crate) fn run(mut words: Vec<OsString>, installation: &Installation) -> Result<(), Failure> {
    // Cargo takes its general options after the command as well as before it.
    if words.first().is_some_and(|word| word.as_encoded_bytes().starts_with(b"-"))
        && let Some(index) = words.iter().position(|word| COMMANDS.iter().any(|name| word == name))
    {
        words[..=index].rotate_right(1);
    }
    let name = words.first().map_or("--help".into(), |word| word.to_string_lossy());
    match &*name {
        "help" | "--help" | "-h" => print!("{HELP}"),
        "--version" | "-V" => println!("cargo-llathe {}", env!("CARGO_PKG_VERSION")),
        _ if COMMANDS.contains(&&*name) => {
            return process::replace(&mut command(&words[0], &words[1..], installation)?);
        }
        _ => {
            let error = Error::usage(format!("`cargo llathe` has no command `{name}`"));
            return Err(error.with_help("it has build, run, test, bench, rustc and install").into());
        }
    }
    Ok(())
}

fn command(name: &OsString, words: &[OsString], installation: &Installation) -> Result<Command, Error> {
    let configuration = Configuration::load(words)?;
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.arg(name);

    let mut targets = values_of("--target", words);
    if targets.is_empty() {
        targets = configuration.targets();
    }
    if targets.is_empty() {
        targets.push(DEFAULT_TARGET.into());
        cargo.args(["--target", DEFAULT_TARGET]);
    }
    if let Some(target) = targets.iter().find(|target| !target.starts_with("wasm32")) {
        let error = Error::usage(format!("llathe compiles for wasm32, and the target is `{target}`"));
        return Err(error.with_help("use `--target wasm32-unknown-unknown` or `--target wasm32-wasip1`"));
    }

    let llathe =
        installation.program().map_err(|error| Error::input(format!("cannot find llathe's own file: {error}")))?;
    let linker = llathe.with_file_name(format!("llathe-ld{}", env::consts::EXE_SUFFIX));
    if !linker.is_file() {
        return Err(process::cannot("find", &linker, &"it has to be beside `llathe`").with_help("install llathe again"));
    }
    // The linker is named twice: here it overrides a `-Clinker` among the user's flags, and below it reaches rustdoc.
    let ours = RUSTC_FLAGS.map(String::from).into_iter().chain([format!("-Clinker={}", linker.display())]);

    // More units would only repeat each inline function. llathe shares the work of one among its threads.
    let mut settings = vec![("profile.release.codegen-units".to_owned(), json!(1))];
    for target in &targets {
        settings.push((format!("target.{}.linker", json!(target)), json!(linker.to_string_lossy())));
        if !configuration.has_runner(target)? {
            settings.push((format!("target.{}.runner", json!(target)), json!([llathe.to_string_lossy(), "run"])));
        }
    }
    // Cargo takes its flags from the environment, else from all the tables for the target, else from `[build]`.
    if let Some(mut flags) = configuration.overriding_flags() {
        flags.flags.extend(ours);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.encode().map_err(unreadable)?);
    } else {
        for target in &targets {
            let hidden = configuration.fallback_flags(target)?;
            settings
                .extend((!hidden.is_empty()).then(|| (format!("target.{}.rustflags", json!(target)), json!(hidden))));
        }
        // Cargo sorts such tables by name. No user has this one, and it comes after the usual ones.
        let key = r#"target.'cfg(target_family="wasm" )'.rustflags"#;
        settings.push((key.into(), json!(ours.collect::<Vec<_>>())));
    }
    // TOML's strings and arrays take what JSON's do.
    cargo.args(settings.iter().flat_map(|(key, value)| ["--config".into(), format!("{key}={value}")])).args(words);
    Ok(cargo)
}
