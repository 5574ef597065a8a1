//! The ways in which a transform can fail to describe a function.

use crate::verify::VerifyError;

/// Why [`rebuild`](super::rebuild) left the function as it was. Instructions and blocks are given as they print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TransformError {
    /// An instruction that stays uses one that was removed.
    #[error("`{removed}` was removed, but `{user}` still uses it")]
    UseOfRemoved {
        /// The removed instruction.
        removed: String,
        /// The instruction that uses it.
        user: String,
    },
    /// The replacement is no value of this function.
    #[error("the replacement of `{inst}` is not part of the function")]
    UnknownReplacement {
        /// The replaced instruction.
        inst: String,
    },
    /// The replacement has another type.
    #[error("`{inst}` cannot be replaced with a value of type `{found}`")]
    ReplacementType {
        /// The replaced instruction.
        inst: String,
        /// The type of the replacement.
        found: String,
    },
    /// Instructions were replaced with each other.
    #[error("the replacements of `{inst}` lead back to it")]
    ReplacementCycle {
        /// One of them.
        inst: String,
    },
    /// A block was left empty, but it is the entry, a branch leads to it or its address is taken.
    #[error("block `{block}` was left empty, but control can still reach it")]
    EmptyBlockInUse {
        /// The block.
        block: String,
    },
    /// A block has instructions, but not exactly one terminator, at its end.
    #[error("block `{block}` must end with its only terminator")]
    BadTerminator {
        /// The block.
        block: String,
    },
    /// [`Rebuilder::continue_in`](super::Rebuilder::continue_in) was given a block that no hook added.
    #[error("output can only continue in a block that the transform added")]
    NotAnAddedBlock,
    /// [`Rebuilder::set_incoming`](super::Rebuilder::set_incoming) was given no phi, or a value that does not suit it.
    #[error("the hook of `{inst}` set an incoming value, but not for a phi of that value's type")]
    BadIncoming {
        /// The instruction whose hook did so.
        inst: String,
    },
    /// There is a new edge for which a phi has no value.
    #[error("`{phi}` has no value for the new edge from `{from}`")]
    MissingIncoming {
        /// The phi.
        phi: String,
        /// The old block that the edge starts in.
        from: String,
    },
    /// The new function breaks some other rule of the IR.
    #[error("the rebuilt function is invalid: {0}")]
    Invalid(#[from] VerifyError),
}
