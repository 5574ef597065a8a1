//! The options of `reduce`.

use serde::{Deserialize, Serialize};

/// What `reduce` keeps, and when it stops.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ReduceOptions {
    /// Look only for a fault of this pass. `replace-calls`, which `check` skips, is checked if it is named here.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub only_pass: Option<String>,

    /// Look only for a wrong change of this function.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME"))]
    pub only_function: Option<String>,

    /// Stop after this many candidates, with the best so far.
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub max_tries: Option<u32>,
}
