//! Intrinsics. What is known of each stands in one row of [`table`], and everything here reads it from there.
//!
//! A call of an [`Intrinsic`] names an enum case, and passes treat it like an instruction. Any other `llvm.*` function
//! stays an ordinary declaration, and a [`DeclaredIntrinsic`] if it has a row.

mod mangling;
mod row;
mod signature;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use mangling::{intrinsic_stem, mangle_type, mangled_name};
pub use row::ReductionOp;
pub(crate) use row::{Behaviour, Properties};
pub(crate) use signature::Signature;
pub use table::{DeclaredIntrinsic, Intrinsic};

use crate::expand::Meaning;
use crate::{BinOp, MemoryEffects, MemoryLocation, ModRef};

impl Intrinsic {
    /// The known intrinsic that a function of this name is. The type suffixes may be missing or out of date.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        Self::from_keyword(intrinsic_stem(name)?)
    }

    pub(crate) fn signature(self) -> &'static Signature {
        self.row().signature
    }

    #[inline]
    pub(crate) fn behaviour(self) -> Behaviour {
        self.row().behaviour
    }

    #[inline]
    pub(crate) fn properties(self) -> Properties {
        self.row().properties
    }

    pub(crate) fn meaning(self) -> Option<Meaning> {
        self.row().expansion.map(Meaning::Expanded)
    }

    /// Whether it only computes a result, from any arguments.
    #[inline]
    pub fn is_pure(self) -> bool {
        self.behaviour() == Behaviour::Pure
    }

    /// Whether it is pure and each lane of its result depends on that lane of its vector arguments alone.
    #[inline]
    pub fn is_lanewise(self) -> bool {
        self.properties().contains(Properties::LANEWISE)
    }

    /// Whether it has just two arguments, and passes may swap them.
    #[inline]
    pub fn is_commutative(self) -> bool {
        self.properties().contains(Properties::COMMUTATIVE)
    }

    /// Whether it copies memory, given `(destination, source, length, volatile)`.
    #[inline]
    pub fn is_transfer(self) -> bool {
        self.properties().contains(Properties::TRANSFER)
    }

    /// Whether it fills memory, given `(destination, byte, length, volatile)`.
    #[inline]
    pub fn is_fill(self) -> bool {
        self.properties().contains(Properties::FILL)
    }

    /// Whether it starts or ends the life of the alloca that is its one argument.
    #[inline]
    pub fn is_lifetime_marker(self) -> bool {
        self.properties().contains(Properties::LIFETIME)
    }

    /// Whether it only informs the optimizer, and turns into no code.
    #[inline]
    pub fn is_marker(self) -> bool {
        self.properties().contains(Properties::MARKER)
    }

    /// Whether its meaning depends on the frame of the function that calls it.
    pub fn depends_on_frame(self) -> bool {
        self.properties().contains(Properties::FRAME)
    }

    /// The operator of a `with.overflow` intrinsic, and whether it is signed.
    #[inline]
    pub fn checked_operator(self) -> Option<(BinOp, bool)> {
        self.row().checked_operator
    }

    /// How a `vector.reduce` intrinsic combines two lanes.
    pub fn reduction(self) -> Option<ReductionOp> {
        self.row().reduction
    }

    /// The `vector.reduce` intrinsic that combines lanes with `op`.
    pub fn reducing_with(op: ReductionOp) -> Option<Self> {
        Self::ALL.iter().copied().find(|id| id.reduction() == Some(op))
    }

    /// The memory that a call may touch, unless it is volatile.
    pub fn memory(self) -> MemoryEffects {
        match self.behaviour() {
            Behaviour::Pure | Behaviour::Pinned => MemoryEffects::NONE,
            Behaviour::Hint | Behaviour::Stops => MemoryEffects::only(MemoryLocation::Inaccessible, ModRef::all()),
            Behaviour::ReadsArgs => MemoryEffects::only(MemoryLocation::Argument, ModRef::READ),
            Behaviour::WritesArgs => MemoryEffects::only(MemoryLocation::Argument, ModRef::all()),
            Behaviour::Opaque => MemoryEffects::ANY,
        }
    }
}

impl DeclaredIntrinsic {
    /// The row for a function of this name. For a name without `llvm.` this costs one comparison.
    #[inline]
    pub fn from_name(name: &[u8]) -> Option<Self> {
        Self::from_stem(intrinsic_stem(name)?)
    }

    /// LLVM drops `experimental.` from a name once it has settled, so a row stands for both spellings.
    pub(crate) fn from_stem(stem: &[u8]) -> Option<Self> {
        let stem = stem.strip_prefix(b"experimental.").unwrap_or(stem);
        Self::ALL.iter().copied().find(|id| match id.pattern().as_bytes() {
            [start @ .., b'*'] => stem.starts_with(start),
            whole => stem == whole,
        })
    }

    /// Like [`Signature::overloads`], if the suffixes of this intrinsic have changed between versions of LLVM.
    pub(crate) fn overloads(self) -> Option<&'static [usize]> {
        self.row().overloads
    }

    pub(crate) fn properties(self) -> Properties {
        self.row().properties
    }

    pub(crate) fn meaning(self) -> Option<Meaning> {
        self.row().meaning
    }
}
