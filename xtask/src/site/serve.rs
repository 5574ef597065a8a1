//! Serves the playground to this machine.

use anyhow::{Result, bail};
use pico_args::Arguments;

use crate::process::Run;
use crate::{package, tools};

pub fn run(mut arguments: Arguments) -> Result<()> {
    let profile = package::profile(&mut arguments);
    let port: u16 = arguments.opt_value_from_str("--port")?.unwrap_or(8080);
    if let Some(unknown) = arguments.finish().first() {
        bail!("{unknown:?} is not an option of `serve`");
    }
    super::build(profile)?;
    // Vite prints the address, and takes the next port if this one is in use.
    let mut vite = tools::npm_exec("vite");
    vite.args([
        "preview",
        "--config",
        super::VITE_CONFIG,
        "--logLevel=info",
        "--clearScreen=false",
        "--host=127.0.0.1",
    ]);
    vite.arg(format!("--port={port}")).run()
}
