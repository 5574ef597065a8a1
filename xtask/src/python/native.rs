//! The wheel for this machine, which maturin builds, and its tests.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pico_args::Arguments;

use crate::process::{Run, command};
use crate::wasm::Profile;
use crate::{package, root, test, tools};

/// Writes the wheel to `destination`, and gives its path.
pub fn build(profile: Profile, destination: &Path) -> Result<PathBuf> {
    let (mut maturin, folder) = (super::maturin()?, tempfile::tempdir()?);
    maturin.args(["build", "--locked", "--interpreter"]).arg(tools::python().get_program());
    maturin.args(["--profile", if profile == Profile::Dev { "dev" } else { "python" }]);
    maturin.envs(
        tools::remap_registry().filter(|_| profile == Profile::Release).map(|it| ("CARGO_ENCODED_RUSTFLAGS", it)),
    );
    maturin.arg("--out").arg(folder.path()).current_dir(super::project()).run()?;

    let built = fs::read_dir(&folder)?.next().context("maturin wrote no wheel")??;
    let wheel = destination.join(built.file_name());
    fs::create_dir_all(destination)?;
    fs::copy(built.path(), &wheel)?;
    Ok(wheel)
}

/// Installs the wheel in a new virtual environment, and runs `tests/python` there.
pub fn test(mut arguments: Arguments) -> Result<()> {
    let folder = tempfile::Builder::new().prefix("llathe-python").tempdir()?;
    let (wheel, environment) = (build(package::profile(&mut arguments), folder.path())?, folder.path().join("venv"));
    tools::python().args(["-m", "venv"]).arg(&environment).run()?;
    let python = environment.join(if cfg!(windows) { "Scripts" } else { "bin" }).join("python");
    command(&python)
        .args(["-m", "pip", "install", "--quiet", "--no-index", "--disable-pip-version-check"])
        .arg(wheel)
        .run()?;

    let mut unittest = test::with_tools(command(python))?;
    unittest.args(["-B", "-m", "unittest", "discover", "--start-directory"]).arg(root().join("tests/python"));
    unittest.args(arguments.finish().into_iter().flat_map(|name| ["-k".into(), name]));
    unittest.env("PYTHONPATH", tools::LLVMLITE.provide()?).env("LLATHE_NATIVE", test::build_command()?);
    unittest.current_dir(&folder).run()
}
