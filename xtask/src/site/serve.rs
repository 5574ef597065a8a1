//! Serves the playground to this machine.

use std::process::Command;

use anyhow::Result;
use pico_args::Arguments;

use crate::process::Run;
use crate::{package, tools};

pub fn run(mut arguments: Arguments) -> Result<()> {
    let profile = package::profile(&mut arguments);
    let port = port(&mut arguments)?;
    crate::refuse_more(arguments, "serve")?;
    super::build(profile)?;
    preview(port).args(["--config", super::VITE_CONFIG]).run()
}

pub fn port(arguments: &mut Arguments) -> Result<u16> {
    Ok(arguments.opt_value_from_str("--port")?.unwrap_or(8080))
}

/// Vite's server for built files. It prints the address, and takes the next port if this one is in use.
pub fn preview(port: u16) -> Command {
    let mut vite = tools::npm_exec("vite");
    vite.args(["preview", "--logLevel=info", "--clearScreen=false", "--host=127.0.0.1", &format!("--port={port}")]);
    vite
}
