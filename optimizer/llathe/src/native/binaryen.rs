//! Runs Binaryen's `wasm-opt`: the one that the cargo feature of that name builds in, or else the one on `PATH`.

use std::path::Path;
use std::{fs, io};

pub fn optimize(wasm: &[u8], flags: &[&str]) -> io::Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("module.wasm");
    fs::write(&file, wasm)?;
    optimize_in_place(&file, flags)?;
    fs::read(file)
}

#[cfg(not(feature = "wasm-opt"))]
fn optimize_in_place(file: &Path, flags: &[&str]) -> io::Result<()> {
    use std::process::{Command, Stdio};

    let ended = Command::new("wasm-opt").arg(file).args(flags).arg("-o").arg(file).stdin(Stdio::null()).output()?;
    let said = || io::Error::other(String::from_utf8_lossy(&ended.stderr).trim().to_owned());
    if ended.status.success() { Ok(()) } else { Err(said()) }
}

#[cfg(feature = "wasm-opt")]
fn optimize_in_place(file: &Path, flags: &[&str]) -> io::Result<()> {
    use std::error::Error;

    use wasm_opt::integration::{Command, run_from_command_args};

    let mut command = Command::new("wasm-opt");
    command.arg(file).args(flags).arg("-o").arg(file);
    run_from_command_args(command).map_err(|error| {
        let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
        io::Error::other(causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    })
}
