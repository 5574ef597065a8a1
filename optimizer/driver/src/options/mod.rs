//! Every option of every host. A field's comment is also its `--help` and the documentation of its TypeScript type.

mod code;
mod execution;
mod pipeline;
mod reduce;

use serde::{Deserialize, Serialize};

pub use code::{CodeOptions, ExceptionEncoding, OutputKind};
pub use execution::{CheckOptions, ProgramOptions};
pub use pipeline::{PipelineOptions, TuningOptions};
pub use reduce::ReduceOptions;

/// What a [`Session`](crate::Session) does. Start from the default and change the fields that matter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Which passes run, and what they report.
    pub pipeline: PipelineOptions,
    /// What `compile` writes.
    pub code: CodeOptions,
    /// What `run` runs, and how.
    pub program: ProgramOptions,
    /// How hard `check` looks.
    pub check: CheckOptions,
    /// What `reduce` keeps, and when it stops.
    pub reduce: ReduceOptions,
}

impl From<PipelineOptions> for Options {
    fn from(pipeline: PipelineOptions) -> Self {
        Self { pipeline, ..Self::default() }
    }
}

/// How a host's users write the option that has this name in Rust.
pub(crate) type Spelling = fn(&str) -> String;

/// Reads a size such as `64K`.
#[cfg(feature = "clap")]
fn byte_count(text: &str) -> Result<u32, &'static str> {
    let (digits, suffix) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let unit = match suffix {
        "" => Some(1),
        "K" | "k" | "KiB" => Some(1 << 10),
        "M" | "m" | "MiB" => Some(1 << 20),
        _ => None,
    };
    let bytes = digits.parse::<u32>().ok().zip(unit).and_then(|(count, unit)| count.checked_mul(unit));
    bytes.ok_or("expected a number of bytes below 4 GiB, which may end in K or M")
}

/// Makes a flag a switch, as LLVM's are: `--flag`, `--flag=true` or `--flag=0`.
#[cfg(feature = "clap")]
trait Switch {
    fn switch(self) -> Self;
}

#[cfg(feature = "clap")]
impl Switch for clap::Arg {
    fn switch(self) -> Self {
        let optional = self.value_name("BOOL").num_args(0..=1).require_equals(true).default_missing_value("true");
        optional.value_parser(clap::builder::BoolishValueParser::new()).hide_possible_values(true)
    }
}

#[cfg(all(test, feature = "clap"))]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_a_unit() {
        assert_eq!(["65536", "64K", "8M"].map(byte_count), [Ok(65536), Ok(65536), Ok(8 << 20)]);
        assert!(["", "K", "1G", "4096M", "-1"].iter().all(|text| byte_count(text).is_err()));
    }
}
