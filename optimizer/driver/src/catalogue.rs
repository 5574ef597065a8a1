//! The list of passes, and pipelines with their presets spelled out.

pub use llathe_passes::PassKind;
use llathe_passes::{Pipeline, Registry};
use serde::{Deserialize, Serialize};

/// A pass that pipeline text can name.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct PassInfo {
    /// Its name in pipeline text.
    pub name: String,
    /// What it runs on.
    #[cfg_attr(feature = "typescript", tsify(type = r#""module" | "cgscc" | "function" | "loop" | "analysis""#))]
    pub kind: PassKind,
    /// One line on what it does.
    pub description: String,
}

/// One place where a pipeline runs a pass.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Step {
    /// The name of the pass.
    pub pass: String,
    /// The name with its parameters, as in pipeline text.
    pub text: String,
    /// What the pass runs on.
    #[cfg_attr(feature = "typescript", tsify(type = r#"PassInfo["kind"]"#))]
    pub kind: PassKind,
    /// The steps of one group all run on one function before they run on the next.
    pub group: usize,
    /// Whether the group goes through the functions callees first, as `cgscc(…)` does.
    pub call_graph: bool,
}

/// A pipeline with its presets and requirements spelled out.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct ExpandedPipeline {
    /// Pipeline text that names no preset.
    pub text: String,
    /// In order.
    pub steps: Vec<Step>,
}

/// The built-in passes.
pub fn passes() -> Vec<PassInfo> {
    let describe = |info: &llathe_passes::PassInfo| PassInfo {
        name: info.name.to_string(),
        kind: info.kind,
        description: info.description.to_string(),
    };
    Registry::default().passes().map(describe).collect()
}

impl From<&Pipeline> for ExpandedPipeline {
    fn from(pipeline: &Pipeline) -> Self {
        Self { text: pipeline.to_string(), steps: steps(pipeline) }
    }
}

pub(crate) fn steps(pipeline: &Pipeline) -> Vec<Step> {
    let (mut group, mut previous) = (0, None::<&llathe_passes::Step>);
    let describe = |step| {
        group += usize::from(previous.replace(step).is_some_and(|previous| !previous.is_grouped_with(step)));
        let (pass, text) = (step.name().to_owned(), step.text().to_owned());
        Step { pass, text, kind: step.info().kind, group, call_graph: step.walks_call_graph() }
    };
    pipeline.steps().map(describe).collect()
}
