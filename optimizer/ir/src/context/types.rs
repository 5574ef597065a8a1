//! Types. Integers, floats and pointers live in the handle itself; the others are interned.

use std::fmt;
use std::sync::OnceLock;

use super::{Context, StructLayout, Symbol};
use crate::FloatKind;

/// A type. Equal types have equal handles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(u32);

const TAG_SHIFT: u32 = 28;
const SIMPLE: u32 = 0;
const FLOAT: u32 = 1;
const INT: u32 = 2;
const POINTER: u32 = 3;
const VECTOR: u32 = 4;
const ARRAY: u32 = 5;
const STRUCT: u32 = 6;
const FUNCTION: u32 = 7;
const TARGET: u32 = 8;

#[allow(missing_docs, reason = "each constant is the type of its name")]
impl Type {
    pub const VOID: Self = Self::tagged(SIMPLE, 0);
    pub const LABEL: Self = Self::tagged(SIMPLE, 1);
    pub const METADATA: Self = Self::tagged(SIMPLE, 2);
    pub const TOKEN: Self = Self::tagged(SIMPLE, 3);
    pub const X86_AMX: Self = Self::tagged(SIMPLE, 4);
    pub const I1: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I16: Self = Self::int(16);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const I128: Self = Self::int(128);
    pub const HALF: Self = Self::float(FloatKind::Half);
    pub const FLOAT: Self = Self::float(FloatKind::Float);
    pub const DOUBLE: Self = Self::float(FloatKind::Double);
    pub const FP128: Self = Self::float(FloatKind::Fp128);
    pub const PTR: Self = Self::pointer(0);
}

impl Type {
    /// The widest integer type, in bits.
    pub const MAX_INT_WIDTH: u32 = 1 << 23;
    /// The highest address space.
    pub const MAX_ADDRESS_SPACE: u32 = (1 << 24) - 1;

    const fn tagged(tag: u32, payload: u32) -> Self {
        Self(tag << TAG_SHIFT | payload)
    }

    #[inline]
    const fn tag(self) -> u32 {
        self.0 >> TAG_SHIFT
    }

    #[inline]
    const fn payload(self) -> u32 {
        self.0 & ((1 << TAG_SHIFT) - 1)
    }

    /// The integer type of `width` bits.
    #[inline]
    pub const fn int(width: u32) -> Self {
        assert!(width >= 1 && width <= Self::MAX_INT_WIDTH);
        Self::tagged(INT, width)
    }

    /// The floating-point type of `kind`.
    pub const fn float(kind: FloatKind) -> Self {
        Self::tagged(FLOAT, kind as u32)
    }

    /// The pointer type of an address space.
    pub const fn pointer(address_space: u32) -> Self {
        assert!(address_space <= Self::MAX_ADDRESS_SPACE);
        Self::tagged(POINTER, address_space)
    }

    /// The width of an integer type.
    #[inline]
    pub fn int_width(self) -> Option<u32> {
        self.is_int().then_some(self.payload())
    }

    /// The kind of a floating-point type.
    #[inline]
    pub fn float_kind(self) -> Option<FloatKind> {
        self.is_float().then(|| FloatKind::ALL[self.payload() as usize])
    }

    /// The address space of a pointer type.
    #[inline]
    pub fn address_space(self) -> Option<u32> {
        self.is_ptr().then_some(self.payload())
    }

    /// Whether this is a scalar integer type.
    #[inline]
    pub fn is_int(self) -> bool {
        self.tag() == INT
    }

    /// Whether this is a scalar floating-point type.
    #[inline]
    pub fn is_float(self) -> bool {
        self.tag() == FLOAT
    }

    /// Whether this is a scalar pointer type.
    #[inline]
    pub fn is_ptr(self) -> bool {
        self.tag() == POINTER
    }

    /// Whether this is an integer, floating-point or pointer type.
    #[inline]
    pub fn is_scalar(self) -> bool {
        matches!(self.tag(), FLOAT | INT | POINTER)
    }

    /// Whether this is a fixed or scalable vector type.
    #[inline]
    pub fn is_vector(self) -> bool {
        self.tag() == VECTOR
    }

    /// Whether this is a struct type.
    #[inline]
    pub fn is_struct(self) -> bool {
        self.tag() == STRUCT
    }

    /// Whether this is an array or struct type.
    #[inline]
    pub fn is_aggregate(self) -> bool {
        matches!(self.tag(), ARRAY | STRUCT)
    }

    /// Whether this is a function type.
    #[inline]
    pub fn is_function(self) -> bool {
        self.tag() == FUNCTION
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let payload = self.payload();
        match self.tag() {
            SIMPLE => f.write_str(["void", "label", "metadata", "token", "x86_amx"][payload as usize]),
            FLOAT => f.write_str(FloatKind::ALL[payload as usize].keyword()),
            INT => write!(f, "i{payload}"),
            tag => {
                write!(f, "{}{payload}", ["ptr", "vector", "array", "struct", "function", "target"][tag as usize - 3])
            }
        }
    }
}

/// The shape of a vector type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VectorType {
    /// The type of a lane.
    pub element: Type,
    /// The number of lanes; of a scalable vector, the least number.
    pub len: u32,
    /// Whether the length is multiplied by `vscale`.
    pub scalable: bool,
}

/// The fields of a struct type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructBody {
    /// The type of each field.
    pub fields: Box<[Type]>,
    /// Whether there is no padding.
    pub packed: bool,
}

/// A literal or named struct type.
#[derive(Clone, Debug)]
pub struct StructType {
    /// `None` for a literal type, and the empty symbol for one that the text only numbers.
    pub name: Option<Symbol>,
    body: OnceLock<StructBody>,
    pub(super) layout: OnceLock<Option<StructLayout>>,
}

impl StructType {
    /// The body; an opaque struct has none.
    pub fn body(&self) -> Option<&StructBody> {
        self.body.get()
    }

    /// The types of the fields; empty if the struct is opaque.
    pub fn fields(&self) -> &[Type] {
        self.body().map_or(&[], |body| &body.fields)
    }
}

/// A function's signature.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    /// The result type, or `void`.
    pub result: Type,
    /// The types of the fixed parameters.
    pub params: Box<[Type]>,
    /// Whether more arguments may follow.
    pub variadic: bool,
}

/// A `target("name", …)` type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TargetType {
    /// The name, which the target gives a meaning.
    pub name: Symbol,
    /// The type parameters.
    pub types: Box<[Type]>,
    /// The integer parameters.
    pub ints: Box<[u32]>,
}

/// What a [`Type`] is.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the cases are LangRef's types")]
pub enum TypeKind<'a> {
    Void,
    Label,
    Metadata,
    Token,
    X86Amx,
    Float(FloatKind),
    Int(u32),
    Ptr(u32),
    Vector(VectorType),
    Array { element: Type, len: u64 },
    Struct(&'a StructType),
    Function(&'a FunctionType),
    Target(&'a TargetType),
}

#[derive(Clone)]
pub(super) enum TypeData {
    Vector(VectorType),
    Array(Type, u64),
    Struct(StructType),
    Function(FunctionType),
    Target(TargetType),
}

impl Context {
    /// What `ty` is.
    #[inline]
    pub fn type_kind(&self, ty: Type) -> TypeKind<'_> {
        let payload = ty.payload();
        match ty.tag() {
            SIMPLE => [TypeKind::Void, TypeKind::Label, TypeKind::Metadata, TypeKind::Token, TypeKind::X86Amx]
                [payload as usize],
            FLOAT => TypeKind::Float(FloatKind::ALL[payload as usize]),
            INT => TypeKind::Int(payload),
            POINTER => TypeKind::Ptr(payload),
            _ => match self.types.get(payload) {
                TypeData::Vector(vector) => TypeKind::Vector(*vector),
                &TypeData::Array(element, len) => TypeKind::Array { element, len },
                TypeData::Struct(data) => TypeKind::Struct(data),
                TypeData::Function(data) => TypeKind::Function(data),
                TypeData::Target(data) => TypeKind::Target(data),
            },
        }
    }

    /// The vector type of `len` lanes.
    pub fn vector_type(&self, element: Type, len: u32) -> Type {
        self.vector_type_of(VectorType { element, len, scalable: false })
    }

    /// The fixed or scalable vector type of a shape.
    pub fn vector_type_of(&self, shape: VectorType) -> Type {
        let same = |key: &VectorType, data: &TypeData| matches!(data, TypeData::Vector(other) if other == key);
        Type::tagged(VECTOR, self.types.intern_by(shape, same, TypeData::Vector))
    }

    /// The array type of `len` elements.
    pub fn array_type(&self, element: Type, len: u64) -> Type {
        let same = |key: &(Type, u64), data: &TypeData| matches!(*data, TypeData::Array(e, n) if (e, n) == *key);
        Type::tagged(ARRAY, self.types.intern_by((element, len), same, |_| TypeData::Array(element, len)))
    }

    /// The literal struct type with these fields.
    pub fn struct_type(&self, fields: &[Type], packed: bool) -> Type {
        let same = |_: &_, data: &TypeData| match data {
            TypeData::Struct(other) => {
                other.body().is_some_and(|body| *body.fields == *fields && body.packed == packed)
            }
            _ => false,
        };
        let make = |_| {
            let body = OnceLock::from(StructBody { fields: fields.into(), packed });
            TypeData::Struct(StructType { name: None, body, layout: OnceLock::new() })
        };
        Type::tagged(STRUCT, self.types.intern_by((fields, packed), same, make))
    }

    /// A new named struct type, distinct from every other and opaque until it is given a body.
    pub fn named_struct_type(&self, name: Symbol) -> Type {
        let data = StructType { name: Some(name), body: OnceLock::new(), layout: OnceLock::new() };
        Type::tagged(STRUCT, self.types.push(TypeData::Struct(data)))
    }

    /// The struct types with this name, which linked modules may share. Linear in the number of types.
    pub fn structs_named(&self, name: Symbol) -> Vec<Type> {
        let has_name =
            |&index: &u32| matches!(self.types.get(index), TypeData::Struct(data) if data.name == Some(name));
        (0..self.types.len() as u32).filter(has_name).map(|index| Type::tagged(STRUCT, index)).collect()
    }

    /// Gives an opaque struct its fields, which must not contain the struct itself. Sizes of types that contain it
    /// must not have been asked for yet. Returns false, and changes nothing, if it is no opaque struct.
    pub fn set_struct_body(&self, ty: Type, body: StructBody) -> bool {
        self.as_struct(ty).is_some_and(|data| data.body.set(body).is_ok())
    }

    /// The function type with this result and these parameters.
    pub fn function_type(&self, result: Type, params: &[Type], variadic: bool) -> Type {
        let same = |_: &_, data: &TypeData| matches!(data, TypeData::Function(f) if f.result == result && *f.params == *params && f.variadic == variadic);
        let make = |_| TypeData::Function(FunctionType { result, params: params.into(), variadic });
        Type::tagged(FUNCTION, self.types.intern_by((result, params, variadic), same, make))
    }

    /// A target extension type.
    pub fn target_type(&self, data: TargetType) -> Type {
        let same = |key: &TargetType, data: &TypeData| matches!(data, TypeData::Target(other) if other == key);
        Type::tagged(TARGET, self.types.intern_by(data, same, TypeData::Target))
    }

    /// The shape of `ty`, if it is a vector type.
    #[inline]
    pub fn as_vector(&self, ty: Type) -> Option<VectorType> {
        match ty.is_vector().then(|| self.types.get(ty.payload()))? {
            TypeData::Vector(shape) => Some(*shape),
            _ => None,
        }
    }

    /// The struct that `ty` is.
    #[inline]
    pub fn as_struct(&self, ty: Type) -> Option<&StructType> {
        match ty.is_struct().then(|| self.types.get(ty.payload()))? {
            TypeData::Struct(data) => Some(data),
            _ => None,
        }
    }

    /// The signature that `ty` is. Panics if it is no function type.
    #[inline]
    pub fn signature(&self, ty: Type) -> &FunctionType {
        match ty.is_function().then(|| self.types.get(ty.payload())) {
            Some(TypeData::Function(data)) => data,
            _ => panic!("{ty:?} is not a function type"),
        }
    }

    /// The lane type of a vector, or `ty` itself.
    #[inline]
    pub fn scalar_type(&self, ty: Type) -> Type {
        self.as_vector(ty).map_or(ty, |shape| shape.element)
    }

    /// `scalar`, or a vector of it if `shape` is a vector type.
    #[inline]
    pub fn with_scalar_type(&self, shape: Type, scalar: Type) -> Type {
        self.as_vector(shape).map_or(scalar, |shape| self.vector_type_of(VectorType { element: scalar, ..shape }))
    }

    /// The number of fields, elements or lanes of a struct, array or fixed vector.
    pub fn element_count(&self, ty: Type) -> Option<u64> {
        match self.type_kind(ty) {
            TypeKind::Vector(shape) if !shape.scalable => Some(shape.len.into()),
            TypeKind::Array { len, .. } => Some(len),
            TypeKind::Struct(data) => Some(data.body()?.fields.len() as u64),
            _ => None,
        }
    }

    /// The type of field `index` of a struct, or of any element of an array or vector, in range or not.
    pub fn element_type(&self, ty: Type, index: u64) -> Option<Type> {
        match (ty.is_aggregate() || ty.is_vector()).then(|| self.types.get(ty.payload()))? {
            TypeData::Vector(VectorType { element, .. }) | TypeData::Array(element, _) => Some(*element),
            TypeData::Struct(data) => data.fields().get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }
}
