//! The signature of each known intrinsic, and which of its arguments must be constant.
//!
//! Passes and the code generator index these arguments without looking, so every case is listed: a new intrinsic
//! does not compile until it has a signature here.

use super::operations::lanes;
use super::{Check, Checker};
use crate::{Call, Context, Function, Intrinsic, Op, Type, Value};

pub(super) fn check(checker: &Checker<'_>, f: Function<'_>, intrinsic: Intrinsic, call: Call<'_>) -> Check {
    let (cx, ty) = (f.cx, call.info.function_type);
    let signature = cx.signature(ty);
    let (fits, form) = Types { cx }.signature(intrinsic, signature.result, &signature.params);
    require!(fits && !signature.variadic, "`@llvm.{intrinsic}` has the form `{form}`, not {}", checker.show(ty));
    for (index, bound) in immediates(intrinsic) {
        let number = cx.as_u64(call.args[index]);
        require!(number.is_some(), "argument {} of `@llvm.{intrinsic}` must be a constant number", index + 1);
        require!(number <= Some(bound), "argument {} of `@llvm.{intrinsic}` must be at most {bound}", index + 1);
    }
    special_arguments(checker, f, intrinsic, call.args)
}

/// Whether the intrinsic can have this function type.
pub(crate) fn has_signature(cx: &Context, intrinsic: Intrinsic, function_type: Type) -> bool {
    let signature = cx.signature(function_type);
    !signature.variadic && Types { cx }.signature(intrinsic, signature.result, &signature.params).0
}

/// Whether an intrinsic that only computes can have this result and these arguments.
pub(crate) fn is_intrinsic_call(cx: &Context, id: Intrinsic, result: Type, args: &[Value], types: &[Type]) -> bool {
    Types { cx }.signature(id, result, types).0
        && immediates(id).all(|(index, bound)| cx.as_u64(args[index]).is_some_and(|number| number <= bound))
}

/// The position and highest value of each argument that must be an integer constant.
fn immediates(intrinsic: Intrinsic) -> impl Iterator<Item = (usize, u64)> {
    use Intrinsic::*;
    let list: &[(usize, u64)] = match intrinsic {
        Abs | Ctlz | Cttz => &[(1, 1)],
        IsFpClass => &[(1, 0x3ff)],
        FrameAddress | UbsanTrap => &[(0, u64::MAX)],
        ObjectSize => &[(1, 1), (2, 1), (3, 1)],
        Prefetch => &[(1, 1), (2, 3), (3, 1)],
        MemSet | MemSetInline | MemCpy | MemCpyInline | MemMove => &[(3, 1)],
        _ => &[],
    };
    list.iter().copied()
}

fn special_arguments(checker: &Checker<'_>, f: Function<'_>, intrinsic: Intrinsic, args: &[Value]) -> Check {
    let cx = f.cx;
    match intrinsic {
        Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd => {
            let fits = matches!(f.def(args[0]), Some((Op::Alloca { .. }, _))) || cx.is_poison(args[0]);
            require!(fits, "the argument of `@llvm.{intrinsic}` must be an `alloca` or `poison`");
        }
        Intrinsic::ExpectWithProbability => {
            require!(cx.as_float(args[2]).is_some(), "argument 3 of `@llvm.{intrinsic}` must be a constant number");
        }
        Intrinsic::ThreadLocalAddress => {
            let fits = args[0].as_global().is_some_and(|id| cx.global(id).thread_local.is_some());
            require!(fits, "the argument of `@llvm.{intrinsic}` must be a thread-local global");
        }
        Intrinsic::NoAliasScopeDecl => {
            let Some(list) = cx.as_metadata_node(args[0]).filter(|&list| cx.md_tuple(list).len() == 1) else {
                refuse!("the argument of `@llvm.{intrinsic}` must be a list of one scope");
            };
            checker.scope_list(list)?;
        }
        Intrinsic::VaStart => {
            require!(cx.signature(f.global().value_type).variadic, "`@llvm.va_start` needs a variadic function");
        }
        _ => {}
    }
    Ok(())
}

/// Tests on types, in which "int" and "float" include vectors of such.
#[derive(Clone, Copy)]
struct Types<'a> {
    cx: &'a Context,
}

impl Types<'_> {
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
        self.cx.with_scalar_type(ty, Type::I1)
    }

    /// Whether `wide` has half as many integer lanes as `narrow`, each twice as wide.
    fn pairs_up(self, narrow: Type, wide: Type) -> bool {
        let doubled = lanes(self.cx, wide).and_then(|(len, scalable)| Some((len.checked_mul(2)?, scalable)));
        doubled.is_some()
            && doubled == lanes(self.cx, narrow)
            && self.int(narrow)
            && self.width(wide) == 2 * self.width(narrow)
    }

    /// Whether the intrinsic can have this result and these parameters, and its form for a message.
    fn signature(self, intrinsic: Intrinsic, result: Type, params: &[Type]) -> (bool, &'static str) {
        use Intrinsic::*;
        let cx = self.cx;
        let (i1, i32) = (Type::I1, Type::I32);
        let first = params.first().copied().unwrap_or(Type::VOID);
        let second = params.get(1).copied().unwrap_or(Type::VOID);
        let third = params.get(2).copied().unwrap_or(Type::VOID);
        let is = |wanted_result: Type, wanted: &[Type]| result == wanted_result && params == wanted;
        let uniform = |count: usize| params.len() == count && params.iter().all(|&param| param == result);
        let reduces = || first.is_vector() && is(cx.scalar_type(first), &[first]);
        let converts = || params.len() == 1 && self.float(first) && self.int(result) && self.same_lanes(first, result);
        let (i8x16, i16x8) = (|| cx.vector_type(Type::I8, 16), || cx.vector_type(Type::I16, 8));
        match intrinsic {
            Abs | Ctlz | Cttz => (self.int(result) && is(result, &[result, i1]), "INT (INT, i1)"),
            BSwap => (
                self.int(result) && self.width(result).is_multiple_of(16) && uniform(1),
                "INT (INT), of 2, 4, 6, … bytes",
            ),
            BitReverse | CtPop => (self.int(result) && uniform(1), "INT (INT)"),
            SMax | SMin | UMax | UMin | SAddSat | UAddSat | SSubSat | USubSat | SShlSat | UShlSat | Expect
            | WasmAvgrUnsigned => (self.int(result) && uniform(2), "INT (INT, INT)"),
            FShl | FShr => (self.int(result) && uniform(3), "INT (INT, INT, INT)"),
            ExpectWithProbability => {
                (self.int(result) && is(result, &[result, result, Type::DOUBLE]), "INT (INT, INT, double)")
            }
            SAddWithOverflow | UAddWithOverflow | SSubWithOverflow | USubWithOverflow | SMulWithOverflow
            | UMulWithOverflow => {
                let is_pair = cx.as_struct(result).is_some_and(|data| data.fields() == [first, self.mask(first)]);
                (self.int(first) && is_pair && params == [first, first], "{ INT, i1 } (INT, INT)")
            }
            SCmp | UCmp => (
                self.int(first)
                    && params == [first, first]
                    && self.width(result) >= 2
                    && self.same_lanes(first, result),
                "iN (INT, INT), with N at least 2 and as many lanes",
            ),

            Sqrt | FAbs | Floor | Ceil | Trunc | Rint | NearbyInt | Round | RoundEven | Canonicalize | Sin | Cos
            | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Exp | Exp2 | Exp10 | Log | Log2 | Log10
            | ArithmeticFence => (self.float(result) && uniform(1), "FLOAT (FLOAT)"),
            CopySign | MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum | Atan2 | Pow | WasmPMin
            | WasmPMax => (self.float(result) && uniform(2), "FLOAT (FLOAT, FLOAT)"),
            Fma | FMulAdd => (self.float(result) && uniform(3), "FLOAT (FLOAT, FLOAT, FLOAT)"),
            PowI | LdExp => {
                let exponent_fits = second.is_int() || self.int(second) && self.same_lanes(second, result);
                (self.float(result) && exponent_fits && is(result, &[result, second]), "FLOAT (FLOAT, INT)")
            }
            IsFpClass => (self.float(first) && is(self.mask(first), &[first, i32]), "i1 (FLOAT, i32)"),
            FpToSiSat | FpToUiSat | LRound | LLRound | LRint | LLRint | WasmTruncSigned | WasmTruncUnsigned => {
                (converts(), "INT (FLOAT), with as many lanes")
            }

            ReduceAdd | ReduceMul | ReduceAnd | ReduceOr | ReduceXor | ReduceSMax | ReduceSMin | ReduceUMax
            | ReduceUMin => (result.is_int() && reduces(), "INT (<N x INT>)"),
            ReduceFMax | ReduceFMin | ReduceFMaximum | ReduceFMinimum => {
                (result.is_float() && reduces(), "FLOAT (<N x FLOAT>)")
            }
            ReduceFAdd | ReduceFMul => (
                result.is_float() && second.is_vector() && is(cx.scalar_type(second), &[result, second]),
                "FLOAT (FLOAT, <N x FLOAT>)",
            ),

            PtrMask => {
                let pointer = cx.scalar_type(result);
                let fits =
                    pointer.is_ptr() && is(result, &[result, cx.with_scalar_type(result, cx.index_type(pointer))]);
                (fits, "ptr (ptr, INT), with INT as wide as an index")
            }
            ThreadLocalAddress => (result.is_ptr() && uniform(1), "ptr (ptr)"),
            FrameAddress => (result.is_ptr() && params == [i32], "ptr (i32)"),
            StackSave => (result.is_ptr() && params.is_empty(), "ptr ()"),
            IsConstant => (is(i1, &[first]), "i1 (ANY)"),
            ObjectSize => (result.is_int() && first.is_ptr() && params == [first, i1, i1, i1], "INT (ptr, i1, i1, i1)"),
            DoNothing | SideEffect | Trap | DebugTrap => (is(Type::VOID, &[]), "void ()"),
            UbsanTrap => (is(Type::VOID, &[Type::I8]), "void (i8)"),
            Assume => (is(Type::VOID, &[i1]), "void (i1)"),
            NoAliasScopeDecl => (is(Type::VOID, &[Type::METADATA]), "void (metadata)"),
            Prefetch => (first.is_ptr() && is(Type::VOID, &[first, i32, i32, i32]), "void (ptr, i32, i32, i32)"),
            LifetimeStart | LifetimeEnd | StackRestore | VaStart | VaEnd => {
                (first.is_ptr() && is(Type::VOID, &[first]), "void (ptr)")
            }
            VaCopy => (first.is_ptr() && is(Type::VOID, &[first, first]), "void (ptr, ptr)"),
            MemSet | MemSetInline => (
                first.is_ptr() && third.is_int() && is(Type::VOID, &[first, Type::I8, third, i1]),
                "void (ptr, i8, INT, i1)",
            ),
            MemCpy | MemCpyInline | MemMove => (
                first.is_ptr() && second.is_ptr() && third.is_int() && is(Type::VOID, &[first, second, third, i1]),
                "void (ptr, ptr, INT, i1)",
            ),
            MaskedLoad => (
                result.is_vector() && first.is_ptr() && params == [first, self.mask(result), result],
                "<N x T> (ptr, <N x i1>, <N x T>)",
            ),
            MaskedStore => (
                first.is_vector() && second.is_ptr() && is(Type::VOID, &[first, second, self.mask(first)]),
                "void (<N x T>, ptr, <N x i1>)",
            ),

            WasmMemorySize => (result.is_int() && params == [i32], "INT (i32)"),
            WasmMemoryGrow => (result.is_int() && params == [i32, result], "INT (i32, INT)"),
            WasmBitselect => (result.is_vector() && uniform(3), "VECTOR (VECTOR, VECTOR, VECTOR)"),
            WasmBitmask | WasmAnyTrue | WasmAllTrue => (first.is_vector() && is(i32, &[first]), "i32 (VECTOR)"),
            WasmExtAddPairwiseSigned | WasmExtAddPairwiseUnsigned => {
                (params.len() == 1 && self.pairs_up(first, result), "<N x i2W> (<2N x iW>)")
            }
            WasmNarrowSigned | WasmNarrowUnsigned => {
                (params == [first, first] && self.pairs_up(result, first), "<2N x iW> (<N x i2W>, <N x i2W>)")
            }
            WasmShuffle => (
                result == i8x16() && params.len() == 18 && params[..2] == [result; 2] && params[2..] == [i32; 16],
                "<16 x i8> (<16 x i8>, <16 x i8>, sixteen of i32)",
            ),
            WasmSwizzle => (result == i8x16() && uniform(2), "<16 x i8> (<16 x i8>, <16 x i8>)"),
            WasmDot => (is(cx.vector_type(i32, 4), &[i16x8(); 2]), "<4 x i32> (<8 x i16>, <8 x i16>)"),
            WasmQ15MulrSatSigned => (result == i16x8() && uniform(2), "<8 x i16> (<8 x i16>, <8 x i16>)"),
        }
    }
}
