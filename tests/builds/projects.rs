//! Whole projects, which their own tools build with llathe.

use super::{command, project, succeed, text};
use crate::support::example;

#[test]
fn cmake_builds_a_static_library_and_a_program() {
    let folder = project("cmake");
    succeed(&folder, "CC=llathe-cc CXX=llathe-cxx cmake -S . -B out -DCMAKE_BUILD_TYPE=Release");
    succeed(&folder, "cmake --build out --parallel 2");
    assert_eq!(folder.llathe("run out/shapes.wasm 3 4 5").quiet(), "6\n");

    // The lists of dependencies lead from the header to its users.
    folder.write("area.h", text(&folder, "area.h") + "#define sqrt(x) (x)\n");
    folder.write("area.c", text(&folder, "area.c").replace("#include <math.h>", ""));
    let (log, _) = succeed(&folder, "cmake --build out");
    assert!(log.contains("main.cpp") && !log.contains("unused.c"), "{log}");
    assert_eq!(folder.llathe("run out/shapes.wasm 3 4 5").quiet(), "36\n");

    succeed(&folder, "cmake out -DCMAKE_C_FLAGS=-flto -DCMAKE_CXX_FLAGS=-flto");
    succeed(&folder, "cmake --build out");
    assert_eq!(folder.llathe("run out/shapes.wasm 5 12 13").quiet(), "900\n");
}

#[test]
fn wasm_bindgen_takes_what_cargo_llathe_builds() {
    let folder = project("bindgen");
    // The macros take most of the time, so their build is kept.
    let target = format!("{}/bindgen", env!("CARGO_TARGET_TMPDIR"));
    folder.run(command("cargo").args(["llathe", "build", "--quiet", "--release", "--target-dir", &target]), "").quiet();
    let mut xtask = std::process::Command::new(env!("CARGO"));
    xtask.args(["xtask", "bindgen", &format!("{target}/wasm32-unknown-unknown/release/tally.wasm")]);
    assert!(xtask.arg(folder.path("pkg")).current_dir(example("..")).status().unwrap().success());
    let script = "globalThis.forEachWord = (text, visit) => text.split(' ').forEach((word) => visit(word));
        const { Tally } = require('./pkg/module.js'), tally = new Tally();
        tally.add('über a Über');
        console.log(JSON.stringify(tally.counts()), tally.most(), Tally.doubler()(21));";
    assert_eq!(folder.script(script), r#"{"A":1,"ÜBER":2} 2 42"#);
}
