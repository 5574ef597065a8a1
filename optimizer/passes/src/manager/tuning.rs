//! Options that adjust the default pipelines and the passes in any pipeline.

use super::{AliasAnalyses, LibraryInfo};
use crate::OptLevel;

/// A level that does not exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TuningError {
    /// The speed level is above 3.
    #[error("the speed level must be 0 to 3, not {0}")]
    SpeedLevel(u32),
    /// The size level is above 2.
    #[error("the size level must be 0 to 2, not {0}")]
    SizeLevel(u32),
    /// The size level is above 0, with this speed level.
    #[error("a size level above 0 needs speed level 2, not {0}")]
    SizeNeedsSpeedTwo(u32),
}

/// Options that adjust the passes of a pipeline. Where one is `None`, the level decides.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tuning {
    /// The level of a [`PassBuilder`](super::PassBuilder)'s pipelines. The passes of `default<O3>` see `O3` here.
    pub level: OptLevel,
    /// The cost up to which a call is inlined.
    pub inline_threshold: Option<i32>,
    /// Whether vectorized loops may do several vectors in one iteration.
    pub loop_interleaving: Option<bool>,
    /// Whether loops are vectorized.
    pub loop_vectorization: Option<bool>,
    /// Whether straight-line code is vectorized.
    pub slp_vectorization: Option<bool>,
    /// Whether loops are unrolled.
    pub loop_unrolling: Option<bool>,
    /// The C library functions that passes may reason about. `None` stands for those of the module's triple.
    pub library: Option<LibraryInfo>,
    /// The alias analyses that passes consult.
    pub alias_analyses: AliasAnalyses,
    /// The names that `internalize` leaves visible. `*` stands for any run of characters.
    pub public_symbols: Vec<String>,
}

impl Tuning {
    /// The options of a speed level from 0 to 3 and a size level from 0 to 2. Size levels 1 and 2 are `Os` and `Oz`.
    ///
    /// # Errors
    ///
    /// If a level is out of range, or the size level is above 0 and the speed level is not 2.
    pub fn new(speed_level: u32, size_level: u32) -> Result<Self, TuningError> {
        let level = match (speed_level, size_level) {
            (4.., _) => return Err(TuningError::SpeedLevel(speed_level)),
            (_, 3..) => return Err(TuningError::SizeLevel(size_level)),
            (0, 0) => OptLevel::O0,
            (1, 0) => OptLevel::O1,
            (2, 0) => OptLevel::O2,
            (3, 0) => OptLevel::O3,
            (2, 1) => OptLevel::Os,
            (2, 2) => OptLevel::Oz,
            _ => return Err(TuningError::SizeNeedsSpeedTwo(speed_level)),
        };
        Ok(Self { level, ..Self::default() })
    }
}
