//! Serves a reduction, and tells of its progress.

use std::time::Duration;

use llathe_driver::{CheckOptions, Options, ReduceOptions, Reduced};
use serde::Deserialize;

use super::{Call, Given};
use crate::channel::PROGRESS_INTERVAL;
use crate::{Reply, from_json, to_json};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
enum ReduceRequest {
    Reduce { options: Given<CheckOptions>, reduce: ReduceOptions },
}

/// Each gain is told at once, so that a caller who stops the work has the best result. Between gains the text is left
/// out, as the caller has it.
#[inline(never)]
pub(super) fn serve(call @ Call { service, channel, .. }: &Call<'_>) -> Reply {
    let ReduceRequest::Reduce { options: Given { pipeline, more: check }, reduce } = from_json(call.request)?;
    let (clock, mut due, mut told) = (service.host.clock(), Duration::ZERO, None);
    let mut watch = |state: &Reduced| {
        let time = clock.as_ref().map_or(Duration::ZERO, |clock| clock.now());
        let is_news = told.replace(state.gains) != Some(state.gains);
        if channel.wants_progress() && (is_news || time >= due) {
            due = time + PROGRESS_INTERVAL;
            channel.progress(&if is_news { to_json(state) } else { format!(r#"{{"tries":{}}}"#, state.tries) });
        }
        Ok(())
    };
    Ok(to_json(&service.session(Options { check, reduce, ..pipeline.into() }).reduce(call.sources()?, &mut watch)?))
}
