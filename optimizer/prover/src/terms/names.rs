//! The names of variables and unknown functions. Both versions of a function get the same term for the same name.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Name {
    pub role: Role,
    pub index: u32,
    /// Which scalar of a vector or aggregate.
    pub part: u32,
    pub facet: Facet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Facet {
    Bits,
    Poison,
    Object,
    /// The value that a sample is held to, by a use that needs a definite one (0) or by a `freeze` (from 1).
    Fixed {
        sample: u32,
        by: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Argument,
    Undef,
    /// What a `freeze` makes of poison.
    Frozen,
    /// Memory after the event of this number, or for 0 at the start.
    Memory,
    /// Of an event: its result or exception, whether it ends, and whether it does so by unwinding.
    Result,
    Exception,
    Ends,
    Unwinds,
    /// A function that only computes, and whether a call of it is defined.
    Computation,
    IsDefined,
    /// A floating-point operation that has no circuit.
    Float,
    Nan,
    SignOfZero,
    /// How far from zero the result of `memcmp` is.
    Magnitude,
    /// Of an object that is known: where it is, and what it holds until it is written.
    Address,
    Contents,
    /// Of any object.
    Base,
    Size,
    IsLive,
    IsKept,
    IsWritable,
    /// The object at an address.
    Owner,
    /// A load of bytes from several writes that may be `undef`.
    Straddle,
    /// The address at which memory is compared.
    Probe,
}

impl Role {
    pub fn at(self, index: u32) -> Name {
        Name { role: self, index, part: 0, facet: Facet::Bits }
    }
}

impl From<Role> for Name {
    fn from(role: Role) -> Self {
        role.at(0)
    }
}

impl Name {
    pub fn part(self, part: usize) -> Self {
        Self { part: part as u32, ..self }
    }

    pub fn poison(self) -> Self {
        Self { facet: Facet::Poison, ..self }
    }

    pub fn object(self) -> Self {
        Self { facet: Facet::Object, ..self }
    }

    pub fn fixed(self, sample: u32, by: u32) -> Self {
        Self { facet: Facet::Fixed { sample, by }, ..self }
    }
}
