//! One version of a function: its text, and its graphs as data.

use llathe_ir::graph::{Cfg, DomTree, PostDomTree};
use llathe_ir::{Block, Function, Op, text};
use llathe_passes::Analyses;
use llathe_passes::analysis::LoopForest;
use serde::{Deserialize, Serialize};

/// A function at one step. Lines are those of `text`, from 1.
#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Snapshot {
    /// The definition. Its metadata and attribute groups are numbered from 0.
    pub text: String,
    /// The lines that define those groups and nodes, but for debug information.
    pub definitions: String,
    /// In the order of the text.
    pub instructions: Vec<SnapshotInstruction>,
    /// In the order of the text. The first is the entry.
    pub blocks: Vec<SnapshotBlock>,
    /// Its natural loops.
    pub loops: Vec<SnapshotLoop>,
}

/// An instruction of a snapshot.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct SnapshotInstruction {
    /// The same in every snapshot of the function.
    pub id: u32,
    /// Where it starts.
    pub line: usize,
}

/// A block of a snapshot.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct SnapshotBlock {
    /// The same in every snapshot of the function.
    pub id: u32,
    /// As the text spells it, without the `%`.
    pub name: String,
    /// The line of its label, or of its first instruction.
    pub first_line: usize,
    /// The line on which it ends.
    pub last_line: usize,
    /// In the order of its terminator.
    pub successors: Vec<Edge>,
    /// The immediate dominator, as an index of `blocks`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dominator: Option<usize>,
    /// The immediate post-dominator, as an index of `blocks`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub post_dominator: Option<usize>,
    /// Whether a path from the entry leads to it.
    pub reachable: bool,
    /// The innermost loop around it, as an index of `loops`.
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    pub innermost_loop: Option<usize>,
}

/// An edge out of a block.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Edge {
    /// An index of `blocks`.
    pub block: usize,
    /// `true`, `false`, `default`, the value of a case, or `unwind`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

/// A loop of a snapshot.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct SnapshotLoop {
    /// An index of `blocks`.
    pub header: usize,
    /// An index of `loops`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<usize>,
    /// From 1.
    pub depth: u32,
}

impl Snapshot {
    /// `text` is what `f` prints as, with its definitions.
    pub(super) fn new(f: Function<'_>, mut text: String) -> Self {
        const END: &str = "\n}\n";
        let definitions = text.split_off(text.rfind(END).map_or(text.len(), |at| at + END.len()));
        let mut indices = vec![0; f.block_id_bound()];
        f.blocks().enumerate().for_each(|(index, block)| indices[block.as_u32() as usize] = index);
        let index = |block: Block| indices[block.as_u32() as usize];
        let mut analyses = Analyses::default();
        let (cfg, forest) = (analyses.get::<Cfg>(f), analyses.get::<LoopForest>(f));
        let (dominators, post_dominators) = (analyses.get::<DomTree>(f), analyses.get::<PostDomTree>(f));

        let (spans, lines) = layout(f, &text);
        let describe = |(block, Span { name, first_line, last_line }): (Block, Span)| SnapshotBlock {
            id: block.as_u32(),
            name,
            first_line,
            last_line,
            successors: edges(f, block)
                .into_iter()
                .map(|(target, label)| Edge { block: index(target), label })
                .collect(),
            dominator: dominators.parent(block).map(index),
            post_dominator: post_dominators.parent(block).map(index),
            reachable: cfg.is_reachable(block),
            innermost_loop: forest.innermost(block).map(|it| it.index()),
        };
        let mut loops: Vec<_> =
            forest.inner_first().map(|_| SnapshotLoop { header: 0, parent: None, depth: 0 }).collect();
        for it in forest.inner_first() {
            let parent = it.parent().map(|parent| parent.index());
            loops[it.index()] = SnapshotLoop { header: index(it.header()), parent, depth: it.depth() };
        }
        let instructions = f.insts().zip(lines).map(|(inst, line)| SnapshotInstruction { id: inst.as_u32(), line });
        Self {
            instructions: instructions.collect(),
            blocks: f.blocks().zip(spans).map(describe).collect(),
            loops,
            text,
            definitions,
        }
    }

    pub(super) fn size(&self) -> usize {
        self.text.len() + self.definitions.len()
    }
}

struct Span {
    name: String,
    first_line: usize,
    last_line: usize,
}

/// Where each block stands in the text, and the line of each instruction.
///
/// The printer starts a label at the margin and an instruction after two spaces. It indents debug records and the
/// further lines of an instruction more deeply, except for the bracket that closes a `switch`.
fn layout(f: Function<'_>, text: &str) -> (Vec<Span>, Vec<usize>) {
    let (mut spans, mut instructions) = (Vec::<Span>::new(), Vec::new());
    let body = text.lines().zip(1..).skip_while(|(line, _)| !line.starts_with("define")).skip(1);
    for (line, number) in body.filter(|(line, _)| !matches!(*line, "" | "}")) {
        let Some(indented) = line.strip_prefix("  ") else {
            // A quote within a quoted name is escaped.
            let end = line.strip_prefix('"').map_or_else(|| line.find(':'), |rest| rest.find('"').map(|at| at + 2));
            spans.push(Span { name: line[..end.unwrap_or(0)].to_owned(), first_line: number, last_line: number });
            continue;
        };
        if !indented.starts_with([' ', ']']) {
            instructions.push(number);
        }
        match spans.last_mut() {
            Some(span) => span.last_line = number,
            None => {
                let name = text::value_to_string(f, f.entry().into()).split_off(1);
                spans.push(Span { name, first_line: number, last_line: number });
            }
        }
    }
    (spans, instructions)
}

fn edges(f: Function<'_>, block: Block) -> Vec<(Block, Option<String>)> {
    let terminator = f.terminator(block);
    let operands = f.operands(terminator);
    let label = |index: usize| match (f.op(terminator), index) {
        (Op::CondBr, _) => Some((index == 1).to_string()),
        (Op::Switch, 1) => Some("default".into()),
        (Op::Switch, _) => Some(text::constant_to_string(f.cx, operands[index - 1])),
        (Op::Invoke(_) | Op::CleanupRet | Op::CatchSwitch { to_caller: false }, _) if index + 1 == operands.len() => {
            Some("unwind".into())
        }
        _ => None,
    };
    operands.iter().enumerate().filter_map(|(index, value)| Some((value.as_block()?, label(index)))).collect()
}
