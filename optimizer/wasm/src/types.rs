//! WebAssembly's value types and function signatures.

use std::fmt;

use llathe_ir::Type;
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

impl ValType {
    /// The type that holds a legal type of the IR.
    pub fn of(ty: Type) -> Self {
        match ty {
            Type::FLOAT => Self::F32,
            Type::DOUBLE => Self::F64,
            _ if ty.is_vector() => Self::V128,
            _ if ty.int_width() > Some(32) => Self::I64,
            _ => Self::I32,
        }
    }
}

impl fmt::Display for ValType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["i32", "i64", "f32", "f64", "v128", "exnref"][*self as usize])
    }
}

/// The type of a WebAssembly function.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Signature {
    /// The parameters, in order.
    pub params: SmallVec<[ValType; 16]>,
    /// The results, in order.
    pub results: SmallVec<[ValType; 16]>,
}
