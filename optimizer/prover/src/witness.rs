//! An input that the solver has found.

use std::collections::BTreeMap;

use llathe_ir::{ApInt, Global};

/// An input on which the new version may do what the old one cannot. What it leaves out does not matter.
#[derive(Clone, Debug, Default)]
pub struct Witness {
    /// The scalars of the arguments, in order.
    pub arguments: Vec<Datum>,
    /// The scalars that the calls return, in the order in which they are made.
    pub results: Vec<Datum>,
    /// The bytes of memory at the start, by address.
    pub memory: BTreeMap<u64, Datum>,
    /// What pointers point into, by [number](Datum::object).
    pub objects: BTreeMap<u64, Pointee>,
}

/// A scalar or a byte.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Datum {
    /// Its value, or a pointer's address.
    pub bits: ApInt,
    /// The bits that are `undef` instead.
    pub undef: ApInt,
    /// Whether it is poison instead.
    pub poison: bool,
    /// The number of the object that it points into, if that matters.
    pub object: Option<u64>,
}

/// An object outside the function.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pointee {
    /// Where it starts.
    pub base: Option<u64>,
    /// Its bytes.
    pub size: Option<u64>,
    /// Whether it must not be written.
    pub is_constant: bool,
    /// The global that it is.
    pub global: Option<Global>,
}
