//! The stages that each function goes through, and their listings.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// A stage of the code generator, after which a function can be printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// IR in which pads and `setjmp` have become branches around calls that catch.
    Exceptions,
    /// IR with tail calls marked and the stack protector added.
    Prepare,
    /// IR in which each value fits one WebAssembly value.
    Legalize,
    /// WebAssembly instructions on SSA values.
    Select,
    /// Those that are needed, each in its final block.
    Sink,
    /// Stack code, in which each value that leaves the stack has a local of its own.
    Stackify,
    /// Stack code without phis, on shared locals.
    Locals,
    /// Structured code, as it is encoded.
    Flow,
}

impl Stage {
    /// Every stage, in the order in which they run.
    pub const ALL: &[Self] = &[
        Self::Exceptions,
        Self::Prepare,
        Self::Legalize,
        Self::Select,
        Self::Sink,
        Self::Stackify,
        Self::Locals,
        Self::Flow,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Exceptions => "exceptions",
            Self::Prepare => "prepare",
            Self::Legalize => "legalize",
            Self::Select => "select",
            Self::Sink => "sink",
            Self::Stackify => "stackify",
            Self::Locals => "locals",
            Self::Flow => "flow",
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Stage {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.iter().copied().find(|stage| stage.name() == name).ok_or_else(|| {
            let names: Vec<&str> = Self::ALL.iter().map(|stage| stage.name()).collect();
            Error::new(format!("`{name}` is no stage of the code generator; those are {}", names.join(", ")))
        })
    }
}

/// One function as a stage has left it. It displays as a heading and then the text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// The stage that had just run.
    pub stage: Stage,
    /// The function's name in the IR.
    pub function: String,
    /// The function, in lines for people to read. Their form may change.
    pub text: String,
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "; *** After {}: @{} ***\n{}", self.stage, self.function.escape_debug(), self.text)
    }
}

/// Keeps the text of the stages that are wanted of one function.
#[derive(Default)]
pub(crate) struct Recorder<'a> {
    pub wanted: &'a [Stage],
    pub texts: Vec<(Stage, String)>,
}

impl Recorder<'_> {
    pub fn after(&mut self, stage: Stage, print: impl FnOnce() -> String) {
        if self.wanted.contains(&stage) {
            self.texts.push((stage, print()));
        }
    }
}
