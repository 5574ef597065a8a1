//! `cargo llathe`: Cargo, with rustc writing unoptimized bitcode and llathe as its linker.

use std::env;
use std::ffi::OsString;
use std::process::Command;

use cargo_config2::{Config, Flags};
use llathe_driver::Error;
use serde_json::json;

use crate::{Failure, process};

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

pub(crate) fn run(words: Vec<OsString>) -> Result<(), Failure> {
    let name = words.first().map_or("--help".into(), |word| word.to_string_lossy());
    match &*name {
        "help" | "--help" | "-h" => print!("{HELP}"),
        "--version" | "-V" => println!("cargo-llathe {}", env!("CARGO_PKG_VERSION")),
        _ if COMMANDS.contains(&&*name) => return process::replace(&mut command(&words[0], &words[1..])?),
        _ => {
            let error = Error::usage(format!("`cargo llathe` has no command `{name}`"));
            return Err(error.with_help("it has build, run, test, bench, rustc and install").into());
        }
    }
    Ok(())
}

fn command(name: &OsString, words: &[OsString]) -> Result<Command, Error> {
    let unreadable = |error: cargo_config2::Error| {
        let cause = std::error::Error::source(&error).map(|cause| format!(": {cause}")).unwrap_or_default();
        Error::input(format!("cannot read Cargo's configuration: {error}{cause}"))
    };
    let (config, given) = (Config::load().map_err(unreadable)?, given_configuration(words));
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.arg(name);

    let mut targets = values_of("--target", words);
    if targets.is_empty() {
        targets = strings(given.iter().rev().find_map(|table| table.get("build")?.get("target")));
    }
    if targets.is_empty() {
        targets = config.build.target.iter().flatten().map(|target| target.triple().into()).collect();
    }
    if targets.is_empty() {
        targets.push(DEFAULT_TARGET.into());
        cargo.args(["--target", DEFAULT_TARGET]);
    }

    let llathe = env::current_exe().map_err(|error| Error::input(format!("cannot find llathe's own file: {error}")))?;
    let linker = llathe.with_file_name(format!("llathe-ld{}", env::consts::EXE_SUFFIX));
    if !linker.is_file() {
        return Err(process::cannot("find", &linker, &"it has to be beside `llathe`").with_help("install llathe again"));
    }
    // TOML's strings and arrays take what JSON's do.
    let mut configure = |key: String, value: serde_json::Value| _ = cargo.args(["--config", &format!("{key}={value}")]);
    let mut has_own_flags = false;
    for target in &targets {
        if !target.starts_with("wasm32") {
            let error = Error::usage(format!("llathe compiles for wasm32, and the target is `{target}`"));
            return Err(error.with_help("use `--target wasm32-unknown-unknown` or `--target wasm32-wasip1`"));
        }
        let is_given = |key| {
            given
                .iter()
                .filter_map(|table| table.get("target")?.as_table())
                .flatten()
                .any(|entry| entry.1.get(key).is_some())
        };
        configure(format!("target.{}.linker", json!(target)), json!(linker.to_string_lossy()));
        if config.runner(target).map_err(unreadable)?.is_none() && !is_given("runner") {
            configure(format!("target.{}.runner", json!(target)), json!([llathe.to_string_lossy(), "run"]));
        }
        has_own_flags |=
            is_given("rustflags") || config.rustflags(target).map_err(unreadable)? != config.build.rustflags;
    }
    // More units would only repeat each inline function. llathe shares the work of one among its threads.
    configure("profile.release.codegen-units".into(), json!(1));

    // Cargo takes its flags from the environment, else from all the tables for the target, else from `[build]`.
    let mut flags = config.build.rustflags.clone().unwrap_or_default();
    if ["CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS"].iter().any(|name| env::var_os(name).is_some()) {
        flags.flags.extend(RUSTC_FLAGS.map(String::from));
        cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.encode().map_err(unreadable)?);
    } else {
        for value in given.iter().filter_map(|table| table.get("build")?.get("rustflags")) {
            flags.flags.extend(
                value.as_str().map_or_else(|| strings(Some(value)), |text| Flags::from_space_separated(text).flags),
            );
        }
        let kept = flags.flags.iter().map(String::as_str).filter(|_| !has_own_flags);
        // No user has a table of this name, and it sorts after the usual ones, so these flags come last.
        let key = r#"target.'cfg(target_family = "wasm" )'.rustflags"#;
        configure(key.into(), json!(kept.chain(RUSTC_FLAGS).collect::<Vec<_>>()));
    }
    cargo.args(words);
    Ok(cargo)
}

/// The values of one of Cargo's options.
fn values_of(option: &str, words: &[OsString]) -> Vec<String> {
    let mut words = words.iter().map(|word| word.to_string_lossy()).take_while(|word| word != "--");
    let mut values = Vec::new();
    while let Some(word) = words.next() {
        match word.strip_prefix(option) {
            Some("") => values.extend(words.next().map(String::from)),
            Some(rest) => values.extend(rest.strip_prefix('=').map(String::from)),
            None => {}
        }
    }
    values
}

/// What each `--config` says. One that is neither TOML nor a file of it is left for Cargo to refuse.
fn given_configuration(words: &[OsString]) -> Vec<toml::Table> {
    let text = |value: String| std::fs::read_to_string(&value).unwrap_or(value);
    values_of("--config", words).into_iter().filter_map(|value| text(value).parse().ok()).collect()
}

/// A string, or an array of them.
fn strings(value: Option<&toml::Value>) -> Vec<String> {
    let items = value.map_or(&[][..], |value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    items.iter().filter_map(|item| item.as_str().map(String::from)).collect()
}
