//! What needs the interpreter.

use llathe_driver::{CheckOptions, Options, ProgramOptions, Task};
use serde::Deserialize;

use super::{Call, Given};
use crate::{Reply, from_json, to_json};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
enum InterpretRequest {
    /// With `against`, the last input is compared with those before it.
    Check {
        options: Given<CheckOptions>,
        against: bool,
    },
    Interpret {
        options: Given<ProgramOptions>,
    },
}

#[inline(never)]
pub(super) fn serve(call: &Call<'_>) -> Reply {
    let mut sources = call.sources()?;
    Ok(match from_json(call.request)? {
        InterpretRequest::Check { options: Given { pipeline, more: check }, against } => {
            let session = call.session(Options { check, ..pipeline.into() }, Some(Task::Optimize))?;
            let checked = match sources.pop_if(|_| against) {
                Some(after) => session.check_against(sources, after),
                None => session.check(sources),
            }?;
            to_json(&(checked.report, checked.summary.warnings))
        }
        InterpretRequest::Interpret { options: Given { pipeline, more: program } } => {
            let session = call.session(Options { program, ..pipeline.into() }, Some(Task::Run))?;
            to_json(&call.channel.run(&session, session.build(sources)?)?)
        }
    })
}
