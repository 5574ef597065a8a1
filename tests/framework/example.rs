//! Builds and runs `examples/custom-pass`, as the crate outside the workspace that it is.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use crate::support::example;

#[test]
fn another_crate_runs_its_own_pass_and_analysis() {
    let folder = example("custom-pass");
    // It then builds with the versions that the workspace has already fetched.
    fs::copy(folder.join("../../Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    let output = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--offline", "--target-dir"])
        .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("custom-pass"))
        .current_dir(&folder)
        .stdin(File::open(folder.join("doubling.ll")).unwrap())
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(
        text.contains("shl i32 %x, 1") && !text.contains("mul"),
        "{text}{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
