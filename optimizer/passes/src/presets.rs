//! The pipelines that have a name, such as `default<O2>`, as tables. `order` says why the rows stand as they do.

#[cfg(test)]
mod order;
mod size;
mod speed;

use std::str::FromStr;

use crate::{PassKind, Tuning};
use OptLevel::{O0, O2, O3, Os, Oz};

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
            Self::O0 => 5,
            Self::Oz => 30,
            Self::Os => 75,
            Self::O1 => 100,
            Self::O2 => 225,
            Self::O3 => 275,
        }
    }
}

pub(crate) const PRESETS: &[Preset] = &[
    Preset { name: "default", kind: PassKind::Module, for_speed: speed::DEFAULT, for_size: size::DEFAULT },
    Preset {
        name: "function-simplification",
        kind: PassKind::Function,
        for_speed: speed::SIMPLIFY,
        for_size: size::SIMPLIFY,
    },
];

/// A transform that makes code larger is on at the levels for speed, unless the tuning says otherwise.
fn is_on(choice: Option<bool>, tuning: &Tuning) -> bool {
    choice.unwrap_or(matches!(tuning.level, O2 | O3))
}

/// A threshold that the user gives holds for every call.
fn inlining(tuning: &Tuning) -> String {
    match tuning.inline_threshold {
        Some(threshold) => format!("threshold={threshold}"),
        None => format!("threshold={}{}", tuning.level.inline_threshold(), only_if(tuning.level != O3, ";weigh")),
    }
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
    for_speed: &'static [Row],
    for_size: &'static [Row],
}

impl Preset {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        PRESETS.iter().find(|preset| preset.name == name)
    }

    /// The pipeline text that it stands for.
    pub(crate) fn text(&self, tuning: &Tuning) -> String {
        spell(if matches!(tuning.level, Os | Oz) { self.for_size } else { self.for_speed }, tuning)
    }
}
