//! Who calls whom at each step of a trace.

use serde::{Deserialize, Serialize};

/// What each function calls, from step to step.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct CallLogs {
    /// Beside the recording's `functions`.
    pub calls: Vec<CallLog>,
    /// Each alias of a function, as if it called what it stands for. While it is no alias, it calls nothing.
    pub aliases: Vec<CallLog>,
    /// The name of each global that is or was called, by its number.
    pub names: Vec<String>,
}

/// What one function calls.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct CallLog {
    /// The number of the function as a global.
    pub symbol: u32,
    /// In the order of their steps.
    pub versions: Vec<Calls>,
}

impl CallLog {
    /// Adds a version, if it differs from the last.
    pub(super) fn note(&mut self, calls: Calls) {
        if self.versions.last().is_none_or(|last| last.callees != calls.callees || last.indirect != calls.indirect) {
            self.versions.push(calls);
        }
    }
}

/// What a function calls from one step on.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Calls {
    /// That step.
    pub step: i32,
    /// The numbers of the globals that it calls.
    pub callees: Vec<u32>,
    /// Whether it also calls through a pointer.
    pub indirect: bool,
}

/// The functions with a body at one step, their aliases, and then those that are called without one. Known intrinsics are left out.
///
/// A host reads this off the logs, so that a step can be shown without a call into a busy compiler.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct CallGraph {
    /// The functions.
    pub nodes: Vec<CallGraphNode>,
}

/// A function in a call graph.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct CallGraphNode {
    /// Its name, without the `@`.
    pub name: String,
    /// An index of the trace's `functions`, unless it has no body at this step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<usize>,
    /// Indexes of `nodes`.
    pub callees: Vec<usize>,
    /// Whether it also calls through a pointer.
    pub calls_indirectly: bool,
    /// Whether it is an alias, whose one callee is what it stands for.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_alias: bool,
}
