//! The parts of the package's results that are shown. Its TypeScript types document them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The step that stands for the input.
pub const INPUT: i32 = -1;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PassKind {
    Module,
    Cgscc,
    Function,
    Loop,
    Analysis,
}

impl PassKind {
    pub fn name(self) -> &'static str {
        ["module", "cgscc", "function", "loop", "analysis"][self as usize]
    }
}

#[derive(Deserialize)]
pub struct PassInfo {
    pub name: String,
    pub kind: PassKind,
    pub description: String,
}

/// A step of a pipeline. Only a trace's has the last three fields.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub pass: String,
    pub text: String,
    pub kind: PassKind,
    pub group: usize,
    pub call_graph: bool,
    #[serde(default)]
    pub time: f64,
    #[serde(default)]
    pub changed: bool,
    #[serde(default)]
    pub instructions: usize,
}

#[derive(Deserialize)]
pub struct ExpandedPipeline {
    pub steps: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Recording {
    pub steps: Vec<Step>,
    pub functions: Vec<Function>,
    pub statistics: BTreeMap<String, usize>,
    pub printouts: Vec<Printout>,
    pub warnings: Vec<Warning>,
    pub instructions_before: usize,
    pub instructions_after: usize,
}

#[derive(PartialEq, Deserialize)]
pub struct Warning {
    pub message: String,
}

#[derive(Deserialize)]
pub struct Printout {
    pub file: Option<String>,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Function {
    pub name: String,
    /// The name as it is shown.
    #[serde(skip)]
    pub label: String,
    pub optnone: bool,
    pub instructions: usize,
    pub removed_by: Option<i32>,
    pub changes: Vec<Change>,
}

#[derive(Deserialize)]
pub struct Change {
    pub step: i32,
    pub instructions: usize,
}

#[derive(Default, Deserialize)]
pub struct Snapshot {
    pub text: String,
    pub definitions: String,
    pub instructions: Vec<Instruction>,
    pub blocks: Vec<Block>,
    pub loops: Vec<Loop>,
}

#[derive(Deserialize)]
pub struct Instruction {
    pub id: u32,
    pub line: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Block {
    pub id: u32,
    pub name: String,
    pub first_line: usize,
    pub last_line: usize,
    pub successors: Vec<Successor>,
    pub dominator: Option<usize>,
    pub post_dominator: Option<usize>,
    pub reachable: bool,
    #[serde(rename = "loop")]
    pub innermost_loop: Option<usize>,
}

#[derive(Deserialize)]
pub struct Successor {
    pub block: usize,
    pub label: Option<String>,
}

#[derive(Deserialize)]
pub struct Loop {
    pub header: usize,
    pub parent: Option<usize>,
    pub depth: u32,
}

#[derive(Deserialize)]
pub struct History {
    pub times: Vec<f64>,
    pub instructions: Vec<Provenance>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Provenance {
    pub id: u32,
    pub created_by: Option<i32>,
    pub removed_by: Option<i32>,
    pub line: Option<usize>,
}

#[derive(Deserialize)]
pub struct CallGraph {
    pub nodes: Vec<CallNode>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CallNode {
    pub name: String,
    pub function: Option<usize>,
    pub callees: Vec<usize>,
    pub calls_indirectly: bool,
}

#[derive(Deserialize)]
pub struct Remarks {
    pub total: usize,
    pub remarks: Vec<Remark>,
}

#[derive(Deserialize)]
pub struct Remark {
    pub kind: String,
    pub pass: String,
    pub function: String,
    pub message: String,
    pub line: Option<usize>,
    pub location: Option<Location>,
}

#[derive(Deserialize)]
pub struct Location {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

#[derive(Deserialize)]
pub struct CheckReport {
    pub total: Tally,
    pub steps: Vec<(usize, Tally)>,
    pub counterexamples: Vec<Counterexample>,
}

#[derive(Deserialize)]
pub struct Tally {
    pub checked: usize,
    pub skipped: BTreeMap<String, usize>,
    pub inputs: usize,
}

#[derive(Deserialize)]
pub struct Counterexample {
    pub pass: Option<String>,
    pub step: Option<usize>,
    pub function: String,
    pub input: Vec<String>,
    pub before: String,
    pub after: String,
    pub diff: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Optimized {
    pub ir: String,
    pub instructions_after: usize,
}

#[derive(Deserialize)]
pub struct Compiled {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub wasm: js_sys::Uint8Array,
    pub warnings: Vec<Warning>,
}

#[derive(Deserialize)]
pub struct WasmContents {
    pub sections: Vec<WasmSection>,
    pub functions: Vec<WasmFunction>,
}

#[derive(Deserialize)]
pub struct WasmSection {
    pub name: String,
    pub size: usize,
}

#[derive(Deserialize)]
pub struct WasmFunction {
    pub name: String,
    pub index: usize,
    pub size: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunResult {
    pub exit_code: Option<i32>,
    pub failure: Option<String>,
    pub line: Option<usize>,
    pub result: Option<String>,
    pub stdout: String,
    pub stderr: String,
    pub time: f64,
}
