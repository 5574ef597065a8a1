//! The linters of the code that is not Rust.

use anyhow::Result;

use crate::process::Run;
use crate::tools;

pub fn eslint() -> Result<()> {
    tools::provide_node_modules()?;
    tools::npm_exec("eslint").args(["--max-warnings=0", "."]).run()
}

pub fn ruff() -> Result<()> {
    tools::RUFF.command()?.arg("check").run()?;
    tools::RUFF.command()?.args(["format", "--check"]).run()
}

pub fn mypy() -> Result<()> {
    tools::MYPY.command()?.run()
}
