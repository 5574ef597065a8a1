//! WebAssembly's value types and function signatures.

use smallvec::SmallVec;

/// The type of a WebAssembly value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum ValType {
    /// A 32-bit integer or an address.
    I32,
    /// A 64-bit integer.
    I64,
    /// A `float`.
    F32,
    /// A `double`.
    F64,
    /// A 128-bit vector.
    V128,
    /// A caught exception.
    ExnRef,
}

/// The type of a WebAssembly function.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Signature {
    /// The parameters, in order.
    pub params: SmallVec<[ValType; 16]>,
    /// The results, in order.
    pub results: SmallVec<[ValType; 16]>,
}
