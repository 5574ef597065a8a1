//! The pipelines that have a name, such as `default<O2>`, as tables. `order` says why the rows stand as they do.

#[cfg(test)]
mod order;

use std::str::FromStr;

use crate::{PassKind, Tuning};
use OptLevel::{O0, O1, O2, O3, Os, Oz};

/// How hard to optimize, and for what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptLevel {
    /// No optimization. Only coroutines are lowered.
    O0,
    /// Quick optimization.
    O1,
    /// Fast code.
    #[default]
    O2,
    /// Fast code, even if it is larger.
    O3,
    /// Small code that is still fast.
    Os,
    /// The smallest code.
    Oz,
}

impl FromStr for OptLevel {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let levels = [Self::O0, Self::O1, Self::O2, Self::O3, Self::Os, Self::Oz];
        let level = levels.into_iter().find(|level| format!("{level:?}") == text);
        level.ok_or_else(|| format!("`{text}` is not one of O0, O1, O2, O3, Os and Oz"))
    }
}

impl OptLevel {
    /// The cost up to which a call is inlined, on LLVM's scale of 5 for an instruction.
    pub(crate) fn inline_threshold(self) -> i32 {
        match self {
            Self::O0 | Self::Oz => 5,
            Self::Os => 50,
            Self::O1 => 100,
            Self::O2 => 225,
            Self::O3 => 275,
        }
    }
}

pub(crate) const PRESETS: &[Preset] = &[
    Preset { name: "default", kind: PassKind::Module, rows: DEFAULT },
    Preset { name: "function-simplification", kind: PassKind::Function, rows: SIMPLIFY },
];

const DEFAULT: &[Row] = &[
    pass("globaldce"),
    pass("coro-early").always(),
    pass("coro-split").with(|it| only_if(it.level != O0, "promote")).always(),
    pass("coro-cleanup").always(),
    adaptor("function", TIDY),
    pass("globaldce"),
    pass("function-attrs").when(is_above_o1),
    adaptor("cgscc", INLINE),
    pass("globaldce"),
    adaptor("function", OPTIMIZE),
    // These find little, so they earn their time only where size is the aim.
    pass("constmerge").when(is_for_size),
    pass("mergefunc").when(is_for_size),
];

/// Makes the front end's output small before the inliner measures it and counts its calls.
const TIDY: &[Row] = &[pass("sroa"), pass("instcombine"), pass("simplifycfg")];

const INLINE: &[Row] = &[
    pass("inline")
        .with(|it| format!("threshold={};postpone", it.inline_threshold.unwrap_or(it.level.inline_threshold()))),
    adaptor("function", SIMPLIFY),
];

/// What runs on each function once calls have been inlined into it.
const SIMPLIFY: &[Row] = &[
    pass("sroa"),
    pass("instcombine"),
    pass("simplifycfg"),
    pass("dce").when(|it| it.level == O1),
    pass("gvn").when(is_above_o1),
    pass("sccp").with(|_| "no-ranges".into()).when(is_above_o1),
    pass("memcpyopt").when(is_above_o1),
    pass("sroa").when(is_above_o1),
    pass("instcombine").when(is_above_o1),
    pass("jump-threading").when(is_above_o1),
    pass("simplifycfg").when(is_above_o1),
];

/// What runs last on the functions that are left. A loop transform that is off still follows a loop's hints.
const OPTIMIZE: &[Row] = &[
    pass("loop-rotate").with(|it| only_if(it.level == Oz, "no-header-duplication")),
    pass("licm"),
    pass("simple-loop-unswitch").with(|it| only_if(it.level == O3, "nontrivial")),
    pass("indvars"),
    pass("loop-idiom"),
    pass("loop-deletion"),
    pass("loop-unroll-and-jam").with(|_| "forced-only".into()),
    // This only replaces short loops, as engines unroll the others.
    pass("loop-unroll").with(|it| {
        let size = if it.level == O3 { "O3" } else { "O2" };
        format!("{size};no-partial;no-runtime{}", only_if(!is_on(it.loop_unrolling, it), ";forced-only"))
    }),
    pass("sroa"),
    pass("gvn"),
    pass("dse"),
    // An unrolled inner loop leaves code that is invariant in the outer one. Looking again costs 2% of a compile.
    pass("licm").when(|it| it.level == O3),
    pass("instcombine"),
    pass("simplifycfg"),
    pass("loop-vectorize").with(|it| only_if(!is_on(it.loop_vectorization, it), "vectorize-forced-only")),
    pass("slp-vectorizer").when(|it| is_on(it.slp_vectorization, it)),
    pass("instcombine"),
    pass("simplifycfg").with(|_| "switch-to-lookup".into()),
];

fn is_above_o1(tuning: &Tuning) -> bool {
    tuning.level != O1
}

fn is_for_size(tuning: &Tuning) -> bool {
    matches!(tuning.level, Os | Oz)
}

/// A transform that makes code larger is on at the levels for speed, unless the tuning says otherwise.
fn is_on(choice: Option<bool>, tuning: &Tuning) -> bool {
    choice.unwrap_or(matches!(tuning.level, O2 | O3))
}

fn only_if(condition: bool, parameter: &str) -> String {
    if condition { parameter.into() } else { String::new() }
}

/// A pass, or an adaptor with the rows in it.
struct Row {
    name: &'static str,
    parameters: fn(&Tuning) -> String,
    nested: &'static [Row],
    runs: fn(&Tuning) -> bool,
    runs_at_o0: bool,
}

const fn pass(name: &'static str) -> Row {
    adaptor(name, &[])
}

const fn adaptor(name: &'static str, nested: &'static [Row]) -> Row {
    Row { name, parameters: |_| String::new(), nested, runs: |_| true, runs_at_o0: false }
}

impl Row {
    const fn with(self, parameters: fn(&Tuning) -> String) -> Self {
        Self { parameters, ..self }
    }

    const fn when(self, runs: fn(&Tuning) -> bool) -> Self {
        Self { runs, ..self }
    }

    const fn always(self) -> Self {
        Self { runs_at_o0: true, ..self }
    }
}

fn running<'a>(rows: &'a [Row], tuning: &'a Tuning) -> impl Iterator<Item = &'a Row> {
    rows.iter().filter(|row| (tuning.level != O0 || row.runs_at_o0) && (row.runs)(tuning))
}

fn spell(rows: &[Row], tuning: &Tuning) -> String {
    let element = |row: &Row| match (row.parameters)(tuning) {
        _ if !row.nested.is_empty() => format!("{}({})", row.name, spell(row.nested, tuning)),
        parameters if parameters.is_empty() => row.name.to_owned(),
        parameters => format!("{}<{parameters}>", row.name),
    };
    running(rows, tuning).map(element).collect::<Vec<_>>().join(",")
}

/// A pipeline that has a name.
pub(crate) struct Preset {
    pub name: &'static str,
    /// It can stand where a pass of this kind can.
    pub kind: PassKind,
    rows: &'static [Row],
}

impl Preset {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        PRESETS.iter().find(|preset| preset.name == name)
    }

    /// The pipeline text that it stands for.
    pub(crate) fn text(&self, tuning: &Tuning) -> String {
        spell(self.rows, tuning)
    }
}
