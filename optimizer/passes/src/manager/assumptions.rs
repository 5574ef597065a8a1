//! What a step may take for granted about memory and about the C library.

use std::str::FromStr;

use super::{LibraryInfo, Tuning};

bitflags::bitflags! {
    /// The alias analyses that passes consult. With none, every access may touch every other.
    ///
    /// It parses from the text of LLVM's `-aa-pipeline=`: names between commas, or `default`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct AliasAnalyses: u8 {
        /// `basic-aa`: offsets from one base, distinct objects, and objects whose address does not escape.
        const BASIC = 1;
        /// `tbaa`: the types in `!tbaa` metadata.
        const TYPE_BASED = 1 << 1;
        /// `scoped-noalias-aa`: `!alias.scope` against `!noalias`.
        const SCOPED = 1 << 2;
        /// `globals-aa`: internal variables whose address is never taken, and the calls that can reach them.
        const GLOBALS = 1 << 3;
        /// `scev-aa`: addresses that move in step in a loop.
        const SCEV = 1 << 4;
    }
}

impl AliasAnalyses {
    const NAMES: &[(&str, Self)] = &[
        ("basic-aa", Self::BASIC),
        ("tbaa", Self::TYPE_BASED),
        ("scoped-noalias-aa", Self::SCOPED),
        ("globals-aa", Self::GLOBALS),
        ("scev-aa", Self::SCEV),
    ];
}

impl Default for AliasAnalyses {
    /// Those that need only the function at hand.
    fn default() -> Self {
        Self::BASIC | Self::TYPE_BASED | Self::SCOPED
    }
}

impl FromStr for AliasAnalyses {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = |name| match Self::NAMES.iter().find(|entry| entry.0 == name) {
            Some(entry) => Ok(entry.1),
            None if name == "default" => Ok(Self::default()),
            None => {
                let known: Vec<_> = Self::NAMES.iter().map(|entry| entry.0).collect();
                Err(format!("`{name}` is not one of {} and default", known.join(", ")))
            }
        };
        text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(named).collect()
    }
}

/// They start as the pipeline's tuning says, and a step such as `tbaa` amends them for the steps after it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Assumptions {
    pub aliases: AliasAnalyses,
    /// `None` stands for the library of the module's triple.
    pub library: Option<LibraryInfo>,
}

impl From<&Tuning> for Assumptions {
    fn from(tuning: &Tuning) -> Self {
        Self { aliases: tuning.alias_analyses, library: tuning.library.clone() }
    }
}
