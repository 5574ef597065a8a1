//! A pipeline, step by step.

use llathe_driver::{Task, trace};
use serde::Deserialize;

use super::{Call, Given, NoMore};
use crate::{Reply, from_json, to_json};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
enum TraceRequest {
    Trace { options: Given<NoMore> },
    TraceFunction { options: Given<NoMore>, symbol: u32, step: i32 },
    TraceModule { options: Given<NoMore>, step: i32 },
}

#[inline(never)]
pub(super) fn serve(call: &Call<'_>) -> Reply {
    let sources = call.sources()?;
    Ok(match from_json(call.request)? {
        TraceRequest::Trace { options } => {
            let traced = trace::record(&call.session(options.pipeline.into(), Some(Task::Optimize))?, sources)?;
            call.print(traced.module);
            to_json(&(traced.recording, traced.calls))
        }
        TraceRequest::TraceFunction { options, symbol, step } => {
            let session = call.session(options.pipeline.into(), Some(Task::Optimize))?;
            to_json(&trace::follow(&session, sources, symbol, step)?)
        }
        TraceRequest::TraceModule { options, step } => {
            let session = call.session(options.pipeline.into(), Some(Task::Optimize))?;
            call.print(trace::module_at(&session, sources, step)?);
            to_json(&())
        }
    })
}
