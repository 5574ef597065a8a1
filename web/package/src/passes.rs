//! The list of passes, and pipelines with their presets spelled out.

use llathe_cli::driver;
use llathe_passes::{Pipeline, Registry};
use serde::Serialize;
use tsify::Tsify;

use crate::failure::Failure;
use crate::options::Tuning;

/// What a pass runs on.
#[derive(Serialize, Tsify)]
pub(crate) struct PassKind(
    #[tsify(type = r#""module" | "cgscc" | "function" | "loop" | "analysis""#)] llathe_passes::PassKind,
);

/// A pass that pipeline text can name.
#[derive(Serialize, Tsify)]
pub(crate) struct PassInfo {
    name: String,
    kind: PassKind,
    /// One line on what it does.
    description: String,
}

/// One place where a pipeline runs a pass.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Step {
    pass: String,
    /// The name with its parameters, as in pipeline text.
    text: String,
    kind: PassKind,
    /// The steps of one group all run on one function before they run on the next.
    pub group: usize,
    /// Whether the group goes through the functions callees first, as `cgscc(…)` does.
    call_graph: bool,
}

/// A pipeline with its presets and requirements spelled out.
#[derive(Serialize, Tsify)]
pub(crate) struct ExpandedPipeline {
    text: String,
    steps: Vec<Step>,
}

pub(crate) fn list() -> Vec<PassInfo> {
    let describe = |info: &llathe_passes::PassInfo| PassInfo {
        name: info.name.to_string(),
        kind: PassKind(info.kind),
        description: info.description.to_string(),
    };
    Registry::default().passes().map(describe).collect()
}

pub(crate) fn expand(text: &str, tuning: &Tuning) -> Result<ExpandedPipeline, Failure> {
    let pipeline = driver::pipeline(text, &Registry::default(), tuning.into())?;
    Ok(ExpandedPipeline { text: pipeline.to_string(), steps: steps(&pipeline) })
}

pub(crate) fn steps(pipeline: &Pipeline) -> Vec<Step> {
    let (mut group, mut previous) = (0, None::<&llathe_passes::Step>);
    let describe = |step| {
        group += usize::from(previous.replace(step).is_some_and(|previous| !previous.is_grouped_with(step)));
        let (pass, text) = (step.name().to_owned(), step.text().to_owned());
        Step { pass, text, kind: PassKind(step.info().kind), group, call_graph: step.walks_call_graph() }
    };
    pipeline.steps().map(describe).collect()
}
