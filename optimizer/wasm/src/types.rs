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
    /// A reference to an object of the host.
    ExternRef,
    /// A reference to a function.
    FuncRef,
}

/// The address space of WebAssembly's globals, tables and locals, none of which has an address.
pub(crate) const VARIABLE_SPACE: u32 = 1;
/// The IR's type of an `externref`.
pub(crate) const EXTERNREF: Type = Type::pointer(10);
/// The IR's type of a `funcref`.
pub(crate) const FUNCREF: Type = Type::pointer(20);

/// Whether a type of the IR is `externref` or `funcref`.
#[inline]
pub(crate) fn is_reference(ty: Type) -> bool {
    ty == EXTERNREF || ty == FUNCREF
}

impl ValType {
    /// The type that holds a legal type of the IR.
    pub fn of(ty: Type) -> Self {
        match ty {
            Type::FLOAT => Self::F32,
            Type::DOUBLE => Self::F64,
            EXTERNREF => Self::ExternRef,
            FUNCREF => Self::FuncRef,
            _ if ty.is_vector() => Self::V128,
            _ if ty.int_width() > Some(32) => Self::I64,
            _ => Self::I32,
        }
    }

    /// Whether memory cannot hold it.
    pub fn is_reference(self) -> bool {
        self >= Self::ExnRef
    }

    pub fn encoded(self) -> wasm_encoder::ValType {
        match self {
            Self::I32 => wasm_encoder::ValType::I32,
            Self::I64 => wasm_encoder::ValType::I64,
            Self::F32 => wasm_encoder::ValType::F32,
            Self::F64 => wasm_encoder::ValType::F64,
            Self::V128 => wasm_encoder::ValType::V128,
            Self::ExnRef => wasm_encoder::ValType::EXNREF,
            Self::ExternRef => wasm_encoder::ValType::EXTERNREF,
            Self::FuncRef => wasm_encoder::ValType::FUNCREF,
        }
    }
}

impl fmt::Display for ValType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["i32", "i64", "f32", "f64", "v128", "exnref", "externref", "funcref"][*self as usize])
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
