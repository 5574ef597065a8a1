//! What needs the code generator.

use llathe_driver::{CodeOptions, Error, Options, ProgramOptions, Task, Warning};
use serde::{Deserialize, Serialize};

use super::{Call, Given};
use crate::objects::{Machine, table};
use crate::{Reply, from_json, to_json};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
enum CompileRequest {
    Compile { options: Given<CodeOptions> },
    CompileProgram { options: Given<ProgramOptions> },
    CompileModule { id: u32, machine: Machine, options: Given<CodeOptions> },
}

#[inline(never)]
pub(super) fn serve(call: &Call<'_>) -> Reply {
    let sources = call.sources()?;
    Ok(match from_json(call.request)? {
        CompileRequest::Compile { options: Given { pipeline, more: code } } => {
            let compiled = call.session(Options { code, ..pipeline.into() }, Some(Task::Compile))?.compile(sources)?;
            call.channel.output(compiled.wasm);
            to_json(&(compiled.summary, compiled.source_map))
        }
        CompileRequest::CompileProgram { options: Given { pipeline, more: program } } => {
            let program = call.session(Options { program, ..pipeline.into() }, Some(Task::Run))?.build(sources)?;
            let (wasm, entry) = program.wasm().ok_or_else(|| Error::usage("the program is to be interpreted"))?;
            call.channel.output(wasm.to_vec());
            to_json(&Start { entry, warnings: program.summary.warnings })
        }
        CompileRequest::CompileModule { id, machine, options: Given { pipeline, more: code } } => {
            let module = table::copy_for(call.service, id, &machine)?;
            let compiled = call.service.session(Options { code, ..pipeline.into() }).compile_module(module)?;
            call.channel.output(compiled.wasm);
            to_json(&compiled.summary)
        }
    })
}

/// How a compiled program is started.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct Start {
    entry: &'static str,
    warnings: Vec<Warning>,
}
