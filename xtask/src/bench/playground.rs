//! The playground in Chromium: the size of a first visit, the delay after a key, and the longest task on Lua's IR.

use anyhow::{Context, Result};

use super::programs::PROGRAMS;
use crate::llvm::Llvm;
use crate::process::{Run, command};
use crate::wasm::Profile;
use crate::{site, tools};

pub fn run(llvm: &Llvm) -> Result<()> {
    let lua = PROGRAMS.iter().find(|program| program.name == "lua").context("Lua is one of the programs")?;
    let (ir, site) = (lua.provide_ir(llvm)?, site::build(Profile::Release)?);
    let mut node = command("node");
    node.arg("xtask/src/bench/playground.mjs").args([site, ir]).env("CHROMIUM", tools::provide_chromium()?).run()
}
