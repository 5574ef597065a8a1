//! `--wasm-opt` with no Binaryen on `PATH`. The package's tests run the one from npm.

use std::process::Output;

use crate::support::Folder;

fn compile(folder: &Folder, option: &str) -> Output {
    folder.command(&format!("compile -O0 primes.ll {option} -o out.wasm")).env("PATH", "").output().unwrap()
}

#[test]
#[cfg(not(feature = "wasm-opt"))]
fn a_missing_binaryen_is_explained() {
    let folder = Folder::with_examples(&["primes.ll"]);
    let ended = compile(&folder, "--wasm-opt");
    assert!(ended.status.code() == Some(1) && String::from_utf8_lossy(&ended.stderr).contains("binaryen"));
    assert_eq!(folder.names(), ["primes.ll"]);
}

#[test]
#[cfg(feature = "wasm-opt")]
fn the_built_in_binaryen_shrinks_a_module_which_still_runs() {
    let folder = Folder::with_examples(&["primes.ll"]);
    let [plain, optimized] = ["", "--wasm-opt=-Oz"].map(|option| {
        let ended = compile(&folder, option);
        assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
        assert_eq!(folder.call("out.wasm count_primes 1000"), "168");
        folder.read("out.wasm").len()
    });
    assert!(optimized < plain, "{optimized} bytes, from {plain}");
    let ended = compile(&folder, "--wasm-opt=--nonesuch");
    assert!(ended.status.code() == Some(1) && String::from_utf8_lossy(&ended.stderr).contains("--nonesuch"));
}
