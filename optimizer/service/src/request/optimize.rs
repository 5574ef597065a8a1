//! Reading, optimizing and printing.

use llathe_driver::catalogue::{self, ExpandedPipeline};
use llathe_driver::{Options, Task};
use serde::Deserialize;

use super::{Call, Given, NoMore};
use crate::{Reply, from_json, to_json};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
enum OptimizeRequest {
    Verify {},
    Optimize { options: Given<NoMore> },
    ListPasses {},
    ExpandPipeline { options: Given<NoMore> },
}

#[inline(never)]
pub(super) fn serve(call: &Call<'_>) -> Reply {
    let sources = call.sources()?;
    Ok(match from_json(call.request)? {
        OptimizeRequest::Verify {} => call.session(Options::default(), None)?.load(sources).map(|_| to_json(&()))?,
        OptimizeRequest::Optimize { options } => {
            let optimized = call.session(options.pipeline.into(), Some(Task::Optimize))?.optimize(sources)?;
            call.print(optimized.module);
            to_json(&optimized.summary)
        }
        OptimizeRequest::ListPasses {} => to_json(&catalogue::passes()),
        OptimizeRequest::ExpandPipeline { options } => {
            to_json(&ExpandedPipeline::from(&call.service.session(options.pipeline.into()).pipeline(Task::Optimize)?))
        }
    })
}
