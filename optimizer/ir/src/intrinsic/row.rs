//! The columns of the table, and the words that its rows are written in.

use super::Signature;
use crate::expand::{Answer, Meaning, Rule};
use crate::{BinOp, Intrinsic};

/// What an intrinsic does beside computing its result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Behaviour {
    /// Nothing; it is defined for all arguments.
    Pure,
    /// Nothing, but it belongs where it stands.
    Pinned,
    /// It tells the optimizer something, and touches no memory that the program can see.
    Hint,
    /// It reads what its arguments point to.
    ReadsArgs,
    /// It reads and writes what its arguments point to.
    WritesArgs,
    /// It may touch any memory, but returns.
    Opaque,
    /// It may not return.
    Stops,
}

bitflags::bitflags! {
    /// Most are explained by the method of [`Intrinsic`] that tests them.
    #[derive(Clone, Copy)]
    pub(crate) struct Properties: u16 {
        const LANEWISE = 1;
        const COMMUTATIVE = 1 << 1;
        const TRANSFER = 1 << 2;
        const FILL = 1 << 3;
        const LIFETIME = 1 << 4;
        const MARKER = 1 << 5;
        const FRAME = 1 << 6;
        /// It keeps nothing of its pointer arguments, unless it is volatile.
        const NO_CAPTURE = 1 << 7;
        /// It may be inlined, but not moved to a function of its own.
        const NO_OUTLINE = 1 << 8;
    }
}

/// How a reduction combines two lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReductionOp {
    /// With an operator.
    Binary(BinOp),
    /// With the intrinsic for a minimum or maximum.
    MinMax(Intrinsic),
}

/// What is known of an [`Intrinsic`].
pub(super) struct Known {
    pub signature: &'static Signature,
    pub behaviour: Behaviour,
    pub properties: Properties,
    pub checked_operator: Option<(BinOp, bool)>,
    pub reduction: Option<ReductionOp>,
    pub expansion: Option<Rule>,
}

pub(super) const fn known(behaviour: Behaviour, signature: &'static Signature) -> Known {
    let properties = Properties::empty();
    Known { signature, behaviour, properties, checked_operator: None, reduction: None, expansion: None }
}

pub(super) const fn pure(signature: &'static Signature) -> Known {
    known(Behaviour::Pure, signature)
}

pub(super) const fn lanewise(signature: &'static Signature) -> Known {
    pure(signature).with(Properties::LANEWISE)
}

pub(super) const fn with_overflow(op: BinOp, signed: bool) -> Known {
    Known { checked_operator: Some((op, signed)), ..lanewise(super::signature::WITH_OVERFLOW) }
}

pub(super) const fn reduction(signature: &'static Signature, op: ReductionOp) -> Known {
    Known { reduction: Some(op), ..pure(signature) }
}

pub(super) const fn marker(behaviour: Behaviour, signature: &'static Signature) -> Known {
    known(behaviour, signature).with(Properties::MARKER).with(Properties::NO_CAPTURE)
}

impl Known {
    pub const fn with(self, properties: Properties) -> Self {
        Self { properties: self.properties.union(properties), ..self }
    }

    /// For an intrinsic that the code generator has no instruction for.
    pub const fn expanded(self, rule: Rule) -> Self {
        Self { expansion: Some(rule), ..self }
    }
}

/// What is known of a [`DeclaredIntrinsic`](super::DeclaredIntrinsic). Its effects are those of its declaration.
pub(super) struct Declared {
    pub meaning: Option<Meaning>,
    pub overloads: Option<&'static [usize]>,
    pub properties: Properties,
}

/// One that the code generator gives a meaning, or refuses.
pub(super) const BY_TARGET: Declared = Declared { meaning: None, overloads: None, properties: Properties::empty() };

pub(super) const fn expanded(rule: Rule) -> Declared {
    Declared { meaning: Some(Meaning::Expanded(rule)), ..BY_TARGET }
}

pub(super) const fn gives(answer: Answer) -> Declared {
    Declared { meaning: Some(Meaning::Gives(answer)), ..BY_TARGET }
}

pub(super) const fn may_give(answer: Answer) -> Declared {
    Declared { meaning: Some(Meaning::MayGive(answer)), ..BY_TARGET }
}

impl Declared {
    pub const fn with(self, properties: Properties) -> Self {
        Self { properties: self.properties.union(properties), ..self }
    }

    pub const fn overloads(self, positions: &'static [usize]) -> Self {
        Self { overloads: Some(positions), ..self }
    }
}

/// Makes both enums and their arrays of rows. The text before a group of declared intrinsics is for the manual.
macro_rules! intrinsics {
    (
        known { $($known:ident = $keyword:literal: $known_row:expr,)* }
        declared { $($description:literal { $($declared:ident = $pattern:literal: $declared_row:expr,)* })* }
    ) => {
        crate::keyword::keywords! {
            /// A known intrinsic. Its keyword is its name without `llvm.` and the type suffixes.
            #[non_exhaustive]
            pub enum Intrinsic { $($known = $keyword,)* }
        }

        impl Intrinsic {
            #[inline]
            pub(super) fn row(self) -> &'static Known {
                static ROWS: [Known; Intrinsic::ALL.len()] = [$($known_row),*];
                &ROWS[self as usize]
            }
        }

        /// An intrinsic, or a family of them, that stays a declared function in the IR.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum DeclaredIntrinsic { $($(#[doc = concat!("`", $pattern, "`")] $declared,)*)* }

        impl DeclaredIntrinsic {
            pub(super) const ALL: &'static [Self] = &[$($(Self::$declared,)*)*];
            #[cfg(test)]
            pub(super) const GROUPS: &'static [(&'static str, &'static [Self])] =
                &[$(($description, &[$(Self::$declared),*])),*];

            pub(super) fn pattern(self) -> &'static str {
                match self { $($(Self::$declared => $pattern,)*)* }
            }

            pub(super) fn row(self) -> &'static Declared {
                static ROWS: [Declared; DeclaredIntrinsic::ALL.len()] = [$($($declared_row,)*)*];
                &ROWS[self as usize]
            }
        }
    };
}

/// The [`Rule`] that calls a function with some further arguments.
macro_rules! rule {
    ($function:path, $($argument:expr),*) => { |e, ty, args| $function(e, ty, args, $($argument),*) };
}

pub(super) use {intrinsics, rule};
