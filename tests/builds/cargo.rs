//! `cargo llathe` keeps what the user has set, and reuses what has not changed.

use std::fs;

use super::{command, succeed, text, wat};
use crate::support::Folder;

const MANIFEST: &str = r#"[package]
name = "app"
edition = "2024"
[lib]
crate-type = ["cdylib"]
[dependencies]
words.path = "words"
[profile.release]
lto = "fat"
[workspace]
"#;

const APP: &str = r#"#![allow(dead_code, unexpected_cfgs)]
#[unsafe(link_section = "notes")]
static NOTE: [u8; 2] = *b"hi";
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    #[cfg(from_config)]
    safe fn outside() -> u32;
}
#[cfg(from_config)]
#[unsafe(no_mangle)]
pub extern "C" fn configured() -> u32 { outside() }
#[unsafe(no_mangle)]
pub extern "C" fn answer(x: u32) -> u32 { words::triple(words::digits(x)) + 100 }
#[test]
fn passes() { assert_eq!(answer(7), 103) }
"#;

const WORDS: &str = r#"pub fn digits(x: u32) -> u32 { format!("{:e}", u128::from(x).pow(3)).find('e').unwrap() as u32 / 4 }
pub fn triple(x: u32) -> u32 { add(add(x, x), x) }
#[inline(never)]
pub fn add(a: u32, b: u32) -> u32 { a + b }
"#;

const RELEASE: &str = "target/wasm32-unknown-unknown/release/app.wasm";
const DEBUG: &str = "target/wasm32-unknown-unknown/debug/app.wasm";

fn workspace() -> Folder {
    let words = "[package]\nname = \"words\"\nedition = \"2024\"";
    Folder::with(&[
        ("Cargo.toml", MANIFEST),
        ("src/lib.rs", APP),
        ("words/Cargo.toml", words),
        ("words/src/lib.rs", WORDS),
    ])
}

/// Builds with optimization, and gives how many units were compiled.
#[track_caller]
fn build(folder: &Folder) -> usize {
    folder.write("src/lib.rs", folder.read("src/lib.rs"));
    let (_, log) = succeed(folder, "cargo llathe rustc --release -- -Clink-arg=--verbose -Wlinker-messages");
    let found = regex_lite::Regex::new(r"llathe: (\d+) of (\d+) units").unwrap().captures(&log).expect(&log);
    found[2].parse::<usize>().unwrap() - found[1].parse::<usize>().unwrap()
}

#[test]
fn a_rebuild_compiles_only_what_changed_and_gives_the_bytes_of_a_clean_one() {
    let folder = workspace();
    assert!(build(&folder) > 3);
    assert_eq!(folder.call(&format!("{RELEASE} answer 12345")), "109");
    assert_eq!(folder.list("exports", RELEASE), "__data_end __heap_base answer memory");
    let module = wat(&folder, RELEASE);
    assert!(
        module.contains("(@custom \"notes\"") && !module.contains("triple") && !module.contains(".debug_"),
        "{module}"
    );
    assert_eq!(build(&folder), 0);

    folder.write("src/lib.rs", APP.replace("+ 100", "+ 200"));
    assert_eq!(build(&folder), 1);
    // The function that changes has been inlined into the other crate.
    folder.write("words/src/lib.rs", WORDS.replace("add(x, x)", "add(x, x + 1)"));
    assert_eq!(build(&folder), 2);
    assert_eq!(folder.call(&format!("{RELEASE} answer 12345")), "210");
    let (rebuilt, cache) =
        (folder.read(RELEASE), folder.path("target/wasm32-unknown-unknown/release/deps/llathe-cache"));

    for (index, entry) in fs::read_dir(&cache).unwrap().enumerate() {
        let path = entry.unwrap().path();
        let mut bytes = fs::read(&path).unwrap();
        let middle = bytes.len() / 2;
        if index % 2 == 0 {
            bytes[middle] ^= 1
        } else {
            bytes.truncate(middle)
        }
        fs::write(path, bytes).unwrap();
    }
    assert!(build(&folder) > 3);
    assert!(folder.read(RELEASE) == rebuilt);
    assert_eq!(build(&folder), 0);
}

#[test]
fn the_profile_and_the_user_s_flags_are_kept() {
    let folder = workspace();
    let imports = |line: &str| (succeed(&folder, line), folder.list("imports", DEBUG)).1;
    assert_eq!(imports("cargo llathe build"), "");
    assert!(wat(&folder, DEBUG).contains("triple"));
    succeed(&folder, &format!("llvm-dwarfdump --verify {DEBUG}"));
    assert!(succeed(&folder, &format!("llvm-dwarfdump --name=triple {DEBUG}")).0.contains("words/src/lib.rs"));

    assert_eq!(imports("RUSTFLAGS=--cfg=from_config cargo llathe build"), "outside");
    assert_eq!(imports("cargo llathe build --config 'build.rustflags=[\"--cfg=from_config\"]'"), "outside");
    for table in ["build", "target.wasm32-unknown-unknown"] {
        folder.write(".cargo/config.toml", format!("[{table}]\nrustflags = \"--cfg from_config\""));
        assert_eq!(imports("cargo llathe build"), "outside", "{table}");
    }
    folder.write(".cargo/config.toml", "include = ['more.toml']\n[build]\nrustflags = ['-Clinker=absent']");
    folder.write(
        ".cargo/more.toml",
        "[build]\nrustflags = ['--cfg=from_config']\n[target.'cfg(unix)']\nrustflags = ['-O']",
    );
    assert_eq!(imports("cargo llathe --quiet build"), "outside");
}

#[test]
fn the_manual_s_configuration_does_the_same() {
    let (folder, manual) = (workspace(), fs::read_to_string(crate::support::example("../docs/in-a-build.md")).unwrap());
    succeed(&folder, "cargo llathe build --release");
    let with_command = wat(&folder, RELEASE);
    folder.write(".cargo/config.toml", manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap());
    fs::remove_dir_all(folder.path("target")).unwrap();
    succeed(&folder, "cargo build --release --target wasm32-unknown-unknown");
    assert!(wat(&folder, RELEASE) == with_command, "{}", text(&folder, ".cargo/config.toml"));
}

#[test]
fn tests_and_programs_run_and_a_wrong_target_is_refused() {
    let folder = workspace();
    succeed(&folder, "cargo llathe test");
    folder.write("src/lib.rs", APP.replace("103", "0"));
    folder.run(command("cargo").args(["llathe", "test"]), "").fails(134, &["unreachable"]);
    folder.write("src/bin/exits.rs", "fn main() -> std::process::ExitCode { 7.into() }");
    folder.run(command("cargo").args(["llathe", "run", "--quiet"]), "").fails(7, &[]);
    folder.llathe("cargo build --target x86_64-unknown-linux-gnu").fails(1, &["--target wasm32-wasip1"]);
    let missing = folder.run(command("cargo").args(["llathe", "build", "--target=wasm32v1-none"]), "");
    missing.fails(101, &["rustup target add wasm32v1-none"]);
}
