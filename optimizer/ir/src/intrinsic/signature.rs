//! The function types that known intrinsics may have.
//!
//! Passes and the code generator index the arguments of these without looking, as the verifier has checked them.

use crate::verify::lanes;
use crate::{Context, Type, Value};

const I1: Type = Type::I1;
const I32: Type = Type::I32;
const VOID: Type = Type::VOID;

/// A family of function types.
pub(crate) struct Signature {
    /// How it reads in a message. `INT` and `FLOAT` include vectors of such.
    pub form: &'static str,
    /// Which types follow the name as suffixes: 0 is the result, and `n` is parameter `n - 1`.
    pub overloads: &'static [usize],
    /// The position and highest value of each argument that must be an integer constant (`immarg`).
    pub immediates: &'static [(usize, u64)],
    fits: fn(Types<'_>) -> bool,
}

macro_rules! signatures {
    ($($name:ident = $form:literal, overloads $overloads:tt $(, immediates [$($immediate:expr),*])?: $fits:expr;)*) => {
        $(pub(super) const $name: &Signature =
            &Signature { form: $form, overloads: &$overloads, immediates: &[$($($immediate),*)?], fits: $fits };)*
    };
}

signatures! {
    INT_UNARY = "INT (INT)", overloads [0]: |t| t.int(t.result) && t.is_uniform(1);
    INT_BINARY = "INT (INT, INT)", overloads [0]: |t| t.int(t.result) && t.is_uniform(2);
    INT_TERNARY = "INT (INT, INT, INT)", overloads [0]: |t| t.int(t.result) && t.is_uniform(3);
    INT_WITH_FLAG = "INT (INT, i1)", overloads [0], immediates [(1, 1)]:
        |t| t.int(t.result) && t.params == [t.result, I1];
    BYTE_SWAP = "INT (INT), of 2, 4, 6, … bytes", overloads [0]:
        |t| t.int(t.result) && t.width(t.result).is_multiple_of(16) && t.is_uniform(1);
    EXPECT_WITH_PROBABILITY = "INT (INT, INT, double)", overloads [0]:
        |t| t.int(t.result) && t.params == [t.result, t.result, Type::DOUBLE];
    WITH_OVERFLOW = "{ INT, i1 } (INT, INT)", overloads [1]: |t| {
        let is_pair = t.cx.as_struct(t.result).is_some_and(|data| data.fields() == [t.first, t.mask(t.first)]);
        t.int(t.first) && is_pair && t.params == [t.first; 2]
    };
    THREE_WAY_COMPARISON = "iN (INT, INT), with N at least 2 and as many lanes", overloads [0, 1]:
        |t| t.int(t.first) && t.params == [t.first; 2] && t.width(t.result) >= 2 && t.same_lanes(t.first, t.result);

    FLOAT_UNARY = "FLOAT (FLOAT)", overloads [0]: |t| t.float(t.result) && t.is_uniform(1);
    FLOAT_BINARY = "FLOAT (FLOAT, FLOAT)", overloads [0]: |t| t.float(t.result) && t.is_uniform(2);
    FLOAT_TERNARY = "FLOAT (FLOAT, FLOAT, FLOAT)", overloads [0]: |t| t.float(t.result) && t.is_uniform(3);
    FLOAT_WITH_EXPONENT = "FLOAT (FLOAT, INT)", overloads [0, 2]: |t| {
        let exponent_fits = t.second.is_int() || t.int(t.second) && t.same_lanes(t.second, t.result);
        t.float(t.result) && exponent_fits && t.params == [t.result, t.second]
    };
    FLOAT_CLASS = "i1 (FLOAT, i32)", overloads [1], immediates [(1, 0x3ff)]:
        |t| t.float(t.first) && t.is(t.mask(t.first), &[t.first, I32]);
    FLOAT_TO_INT = "INT (FLOAT), with as many lanes", overloads [0, 1]:
        |t| t.params.len() == 1 && t.float(t.first) && t.int(t.result) && t.same_lanes(t.first, t.result);

    INT_REDUCTION = "INT (<N x INT>)", overloads [1]: |t| t.result.is_int() && t.reduces();
    FLOAT_REDUCTION = "FLOAT (<N x FLOAT>)", overloads [1]: |t| t.result.is_float() && t.reduces();
    ORDERED_REDUCTION = "FLOAT (FLOAT, <N x FLOAT>)", overloads [2]:
        |t| t.result.is_float() && t.second.is_vector() && t.is(t.cx.scalar_type(t.second), &[t.result, t.second]);

    MEMORY_TRANSFER = "void (ptr, ptr, INT, i1)", overloads [1, 2, 3], immediates [(3, 1)]:
        |t| t.first.is_ptr() && t.second.is_ptr() && t.third.is_int() && t.is(VOID, &[t.first, t.second, t.third, I1]);
    MEMORY_FILL = "void (ptr, i8, INT, i1)", overloads [1, 3], immediates [(3, 1)]:
        |t| t.first.is_ptr() && t.third.is_int() && t.is(VOID, &[t.first, Type::I8, t.third, I1]);
    MASKED_LOAD = "<N x T> (ptr, <N x i1>, <N x T>)", overloads [0, 1]:
        |t| t.result.is_vector() && t.first.is_ptr() && t.params == [t.first, t.mask(t.result), t.result];
    MASKED_STORE = "void (<N x T>, ptr, <N x i1>)", overloads [1, 2]:
        |t| t.first.is_vector() && t.second.is_ptr() && t.is(VOID, &[t.first, t.second, t.mask(t.first)]);
    POINTER_MASK = "ptr (ptr, INT), with INT as wide as an index", overloads [0, 2]: |t| {
        let pointer = t.cx.scalar_type(t.result);
        pointer.is_ptr() && t.params == [t.result, t.cx.with_scalar_type(t.result, t.cx.index_type(pointer))]
    };
    POINTER_UNARY = "ptr (ptr)", overloads [0]: |t| t.result.is_ptr() && t.is_uniform(1);
    FRAME_ADDRESS = "ptr (i32)", overloads [0], immediates [(0, u64::MAX)]: |t| t.result.is_ptr() && t.params == [I32];
    GIVES_POINTER = "ptr ()", overloads [0]: |t| t.result.is_ptr() && t.params.is_empty();
    GIVES_CONDITION = "i1 ()", overloads []: |t| t.is(I1, &[]);
    IS_CONSTANT = "i1 (ANY)", overloads [1]: |t| t.is(I1, &[t.first]);
    OBJECT_SIZE = "INT (ptr, i1, i1, i1)", overloads [0, 1], immediates [(1, 1), (2, 1), (3, 1)]:
        |t| t.result.is_int() && t.first.is_ptr() && t.params == [t.first, I1, I1, I1];
    PREFETCH = "void (ptr, i32, i32, i32)", overloads [1], immediates [(1, 1), (2, 3), (3, 1)]:
        |t| t.first.is_ptr() && t.is(VOID, &[t.first, I32, I32, I32]);

    TAKES_NOTHING = "void ()", overloads []: |t| t.is(VOID, &[]);
    TAKES_CODE = "void (i8)", overloads [], immediates [(0, u64::MAX)]: |t| t.is(VOID, &[Type::I8]);
    TAKES_CONDITION = "void (i1)", overloads []: |t| t.is(VOID, &[I1]);
    TAKES_METADATA = "void (metadata)", overloads []: |t| t.is(VOID, &[Type::METADATA]);
    TAKES_POINTER = "void (ptr)", overloads [1]: |t| t.first.is_ptr() && t.is(VOID, &[t.first]);
    TAKES_TWO_POINTERS = "void (ptr, ptr)", overloads [1]: |t| t.first.is_ptr() && t.is(VOID, &[t.first; 2]);

    MEMORY_SIZE = "INT (i32)", overloads [0]: |t| t.result.is_int() && t.params == [I32];
    MEMORY_GROW = "INT (i32, INT)", overloads [0]: |t| t.result.is_int() && t.params == [I32, t.result];
    VECTOR_TERNARY = "VECTOR (VECTOR, VECTOR, VECTOR)", overloads [0]: |t| t.result.is_vector() && t.is_uniform(3);
    VECTOR_TEST = "i32 (VECTOR)", overloads [1]: |t| t.first.is_vector() && t.is(I32, &[t.first]);
    PAIRWISE = "<N x i2W> (<2N x iW>)", overloads [0]: |t| t.params.len() == 1 && t.pairs_up(t.first, t.result);
    NARROWING = "<2N x iW> (<N x i2W>, <N x i2W>)", overloads [0, 1]:
        |t| t.params == [t.first; 2] && t.pairs_up(t.result, t.first);
    BYTE_SHUFFLE = "<16 x i8> (<16 x i8>, <16 x i8>, sixteen of i32)", overloads []:
        |t| t.result == t.cx.vector_type(Type::I8, 16) && t.params.strip_prefix(&[t.result; 2]) == Some(&[I32; 16][..]);
    I8X16_BINARY = "<16 x i8> (<16 x i8>, <16 x i8>)", overloads []:
        |t| t.result == t.cx.vector_type(Type::I8, 16) && t.is_uniform(2);
    I16X8_BINARY = "<8 x i16> (<8 x i16>, <8 x i16>)", overloads []:
        |t| t.result == t.cx.vector_type(Type::I16, 8) && t.is_uniform(2);
    DOT_PRODUCT = "<4 x i32> (<8 x i16>, <8 x i16>)", overloads []:
        |t| t.is(t.cx.vector_type(I32, 4), &[t.cx.vector_type(Type::I16, 8); 2]);
}

impl Signature {
    /// Whether this function type is of the family.
    pub fn admits(&self, cx: &Context, function_type: Type) -> bool {
        let function = cx.signature(function_type);
        !function.variadic && (self.fits)(Types::new(cx, function.result, &function.params))
    }

    /// Whether a call can have this result and these arguments, which have `types`.
    pub fn admits_call(&self, cx: &Context, result: Type, args: &[Value], types: &[Type]) -> bool {
        (self.fits)(Types::new(cx, result, types))
            && self.immediates.iter().all(|&(index, bound)| cx.as_u64(args[index]).is_some_and(|it| it <= bound))
    }
}

/// The types of a call. A parameter that is missing is `void`.
#[derive(Clone, Copy)]
struct Types<'a> {
    cx: &'a Context,
    result: Type,
    params: &'a [Type],
    first: Type,
    second: Type,
    third: Type,
}

impl<'a> Types<'a> {
    fn new(cx: &'a Context, result: Type, params: &'a [Type]) -> Self {
        let [first, second, third] = [0, 1, 2].map(|index| params.get(index).copied().unwrap_or(VOID));
        Self { cx, result, params, first, second, third }
    }

    fn is(self, result: Type, params: &[Type]) -> bool {
        self.result == result && self.params == params
    }

    /// Whether there are `count` parameters, all of the result's type.
    fn is_uniform(self, count: usize) -> bool {
        self.params.len() == count && self.params.iter().all(|&param| param == self.result)
    }

    fn reduces(self) -> bool {
        self.first.is_vector() && self.is(self.cx.scalar_type(self.first), &[self.first])
    }

    fn int(self, ty: Type) -> bool {
        self.cx.scalar_type(ty).is_int()
    }

    fn float(self, ty: Type) -> bool {
        self.cx.scalar_type(ty).is_float()
    }

    fn width(self, ty: Type) -> u32 {
        self.cx.scalar_type(ty).int_width().unwrap_or(0)
    }

    fn same_lanes(self, first: Type, second: Type) -> bool {
        lanes(self.cx, first) == lanes(self.cx, second)
    }

    fn mask(self, ty: Type) -> Type {
        self.cx.with_scalar_type(ty, I1)
    }

    /// Whether `wide` has half as many integer lanes as `narrow`, each twice as wide.
    fn pairs_up(self, narrow: Type, wide: Type) -> bool {
        let doubled = lanes(self.cx, wide).and_then(|(len, scalable)| Some((len.checked_mul(2)?, scalable)));
        doubled.is_some()
            && doubled == lanes(self.cx, narrow)
            && self.int(narrow)
            && self.width(wide) == 2 * self.width(narrow)
    }
}
