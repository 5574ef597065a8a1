//! Compiles the library of mathematics that finished modules from rustc carry.

use anyhow::Result;

use crate::process::{Run, cargo};
use crate::{root, tools};

const OBJECT: &str = "optimizer/wasm/src/runtime/math.o";
/// The object goes into modules with any features, so it has none.
const NO_FEATURES: &str =
    "-mattr=-bulk-memory-opt,-call-indirect-overlong,-multivalue,-mutable-globals,-nontrapping-fptoint,-sign-ext";

pub fn generate() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let ir = folder.path().join("math.ll");
    tools::cargo_for_wasm()?
        .args(["rustc", "--release", "--locked", "--manifest-path=xtask/runtime/Cargo.toml"])
        .args(["--target", tools::WASM_TARGET, "--target-dir"])
        .arg(folder.path())
        .args(["--", "-Cno-prepopulate-passes", &format!("--emit=llvm-ir={}", ir.display())])
        .run()?;
    cargo().args(["run", "--", "compile", "-Os", "-c", NO_FEATURES, "-o"]).arg(root().join(OBJECT)).arg(ir).run()
}
