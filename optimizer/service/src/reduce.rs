//! Serves a reduction, and tells of its progress.

use std::time::Duration;

use llathe_driver::{Options, Reduced, Source};

use crate::channel::{Channel, PROGRESS_INTERVAL};
use crate::{Reply, Service, to_json};

/// Each gain is told at once, so that a caller who stops the work has the best result. Between gains the text is left
/// out, as the caller has it.
#[inline(never)]
pub(crate) fn serve(service: Service<'_>, options: Options, sources: Vec<Source<'_>>, channel: &dyn Channel) -> Reply {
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
    Ok(to_json(&service.session(options).reduce(sources, &mut watch)?))
}
