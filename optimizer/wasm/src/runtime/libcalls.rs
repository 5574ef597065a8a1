//! The table of runtime calls: what generated code may refer to although the IR does not.
//!
//! A routine for an operation is found by that operation and its types, which are also its signature.

use llathe_ir::BinOp::{FAdd, FDiv, FMul, FRem, FSub, Mul, SDiv, SRem, UDiv, URem};
use llathe_ir::CastOp::{FpExt, FpToSi, FpToUi, FpTrunc, SiToFp, UiToFp};
use llathe_ir::{BinOp, CastOp, FloatPredicate, Intrinsic, Type};

use Libcall::*;
use Scope::{Always, FromRustc, Linked, WithExceptions};

/// A function or variable of compiler-rt, the C library or the unwinder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Libcall {
    Binary(BinOp, Type),
    /// Gives an `i32` that compares with zero as its two `fp128` do with each other. `Uno` gives zero if they are ordered.
    Compare(FloatPredicate),
    /// From the first type to the second.
    Cast(CastOp, Type, Type),
    /// An intrinsic on numbers of this type.
    Math(Intrinsic, Type),
    /// `MemCpy`, `MemMove` or `MemSet`.
    Memory(Intrinsic),
    /// The same, for code that must call no library.
    PrivateMemory(Intrinsic),
    /// `MemMove` for a length that may well be small, with no result.
    ShortCopy,
    Setjmp,
    SetjmpTest,
    Longjmp,
    CallPersonality,
    LandingPadContext,
    StackGuard,
    StackCheckFail,
    AtExit,
    DsoHandle,
}

/// Which modules carry a routine. The others import it.
#[derive(Clone, Copy)]
pub(crate) enum Scope {
    /// All, under a name that no other module sees.
    Always,
    /// Finished and side modules.
    Linked,
    /// The same, if they have exceptions.
    WithExceptions,
    /// Finished modules from rustc.
    FromRustc,
}

/// A definition in IR text. In the template, `$0` stands for the name, and `$1` and so on for the arguments.
#[derive(Clone, Copy)]
pub(super) struct Definition {
    pub scope: Scope,
    pub template: &'static str,
    pub args: &'static [&'static str],
}

pub(super) struct Row {
    /// `None` for a routine that only the program calls.
    call: Option<Libcall>,
    pub name: &'static str,
    pub definition: Option<Definition>,
}

macro_rules! rows {
    ($($($call:ident $(($($key:expr),*))?)? => $name:literal $(, $scope:ident $file:literal $($arg:literal)*)?;)*) => {
        &[$(Row {
            call: rows!(@option $($call $(($($key),*))?)?),
            name: $name,
            definition: rows!(@option $(Definition { scope: $scope, template: include_str!($file), args: &[$($arg),*] })?),
        }),*]
    };
    (@option) => { None };
    (@option $value:expr) => { Some($value) };
}

const I32: Type = Type::I32;
const I64: Type = Type::I64;
const I128: Type = Type::I128;
const F16: Type = Type::HALF;
const F32: Type = Type::FLOAT;
const F64: Type = Type::DOUBLE;
const F128: Type = Type::FP128;

/// Each call with its name and then, if a module can carry it, which do and the template with its arguments.
pub(super) const TABLE: &[Row] = rows! {
    Binary(Mul, I128) => "__multi3", Linked "multiply.ll";
    Binary(UDiv, I128) => "__udivti3", Linked "divide.ll" "zext" "quotient";
    Binary(URem, I128) => "__umodti3", Linked "divide.ll" "zext" "remainder";
    Binary(SDiv, I128) => "__divti3", Linked "divide.ll" "sext" "quotient";
    Binary(SRem, I128) => "__modti3", Linked "divide.ll" "sext" "remainder";
    Binary(FAdd, F128) => "__addtf3";
    Binary(FSub, F128) => "__subtf3";
    Binary(FMul, F128) => "__multf3";
    Binary(FDiv, F128) => "__divtf3";
    Binary(FRem, F32) => "fmodf", Linked "remainder.ll" "float" "fpext" "fptrunc";
    Binary(FRem, F64) => "fmod", Linked "remainder.ll" "double" "bitcast" "bitcast";
    Binary(FRem, F128) => "fmodl";

    Compare(FloatPredicate::Oeq) => "__eqtf2";
    Compare(FloatPredicate::Ogt) => "__gttf2";
    Compare(FloatPredicate::Oge) => "__getf2";
    Compare(FloatPredicate::Olt) => "__lttf2";
    Compare(FloatPredicate::Ole) => "__letf2";
    Compare(FloatPredicate::Uno) => "__unordtf2";

    Cast(FpExt, F16, F32) => "__extendhfsf2", Linked "from_half.ll";
    Cast(FpExt, F32, F128) => "__extendsftf2";
    Cast(FpExt, F64, F128) => "__extenddftf2";
    Cast(FpTrunc, F32, F16) => "__truncsfhf2", Linked "to_half.ll" "float" "fpext";
    Cast(FpTrunc, F64, F16) => "__truncdfhf2", Linked "to_half.ll" "double" "bitcast";
    Cast(FpTrunc, F128, F32) => "__trunctfsf2";
    Cast(FpTrunc, F128, F64) => "__trunctfdf2";
    Cast(FpToSi, F32, I128) => "__fixsfti", Linked "convert.ll" "float" "fptosi" "trunc" "i128";
    Cast(FpToSi, F64, I128) => "__fixdfti", Linked "convert.ll" "double" "fptosi" "trunc" "i128";
    Cast(FpToSi, F128, I32) => "__fixtfsi";
    Cast(FpToSi, F128, I64) => "__fixtfdi";
    Cast(FpToSi, F128, I128) => "__fixtfti";
    Cast(FpToUi, F32, I128) => "__fixunssfti", Linked "convert.ll" "float" "fptoui" "trunc" "i128";
    Cast(FpToUi, F64, I128) => "__fixunsdfti", Linked "convert.ll" "double" "fptoui" "trunc" "i128";
    Cast(FpToUi, F128, I32) => "__fixunstfsi";
    Cast(FpToUi, F128, I64) => "__fixunstfdi";
    Cast(FpToUi, F128, I128) => "__fixunstfti";
    Cast(SiToFp, I128, F32) => "__floattisf", Linked "convert.ll" "i128" "sext" "sitofp" "float";
    Cast(SiToFp, I128, F64) => "__floattidf", Linked "convert.ll" "i128" "sext" "sitofp" "double";
    Cast(SiToFp, I32, F128) => "__floatsitf";
    Cast(SiToFp, I64, F128) => "__floatditf";
    Cast(SiToFp, I128, F128) => "__floattitf";
    Cast(UiToFp, I128, F32) => "__floatuntisf", Linked "convert.ll" "i128" "zext" "uitofp" "float";
    Cast(UiToFp, I128, F64) => "__floatuntidf", Linked "convert.ll" "i128" "zext" "uitofp" "double";
    Cast(UiToFp, I32, F128) => "__floatunsitf";
    Cast(UiToFp, I64, F128) => "__floatunditf";
    Cast(UiToFp, I128, F128) => "__floatuntitf";

    Math(Intrinsic::PowI, F32) => "__powisf2", Linked "power.ll" "float";
    Math(Intrinsic::PowI, F64) => "__powidf2", Linked "power.ll" "double";
    Math(Intrinsic::PowI, F128) => "__powitf2";
    // The narrower types have instructions for these.
    Math(Intrinsic::Ceil, F128) => "ceill";
    Math(Intrinsic::Floor, F128) => "floorl";
    Math(Intrinsic::Rint, F128) => "rintl";
    Math(Intrinsic::Round, F128) => "roundl";
    Math(Intrinsic::Sqrt, F128) => "sqrtl";
    Math(Intrinsic::Trunc, F128) => "truncl";

    Memory(Intrinsic::MemCpy) => "memcpy", FromRustc "copy.ll";
    Memory(Intrinsic::MemMove) => "memmove", FromRustc "copy.ll";
    Memory(Intrinsic::MemSet) => "memset", FromRustc "fill.ll";
    PrivateMemory(Intrinsic::MemCpy) => ".Lmemcpy", Always "copy.ll";
    PrivateMemory(Intrinsic::MemMove) => ".Lmemmove", Always "copy.ll";
    PrivateMemory(Intrinsic::MemSet) => ".Lmemset", Always "fill.ll";
    ShortCopy => ".Lcopy", Always "short_copy.ll";
    => "memcmp", FromRustc "compare.ll";
    => "bcmp", FromRustc "compare.ll";
    => "strlen", FromRustc "length.ll";

    Setjmp => "__wasm_setjmp", WithExceptions "setjmp.ll";
    SetjmpTest => "__wasm_setjmp_test", WithExceptions "setjmp_test.ll";
    Longjmp => "__wasm_longjmp", WithExceptions "longjmp.ll";
    CallPersonality => "_Unwind_CallPersonality";
    LandingPadContext => "__wasm_lpad_context";
    StackGuard => "__stack_chk_guard";
    StackCheckFail => "__stack_chk_fail";
    AtExit => "__cxa_atexit";
    DsoHandle => "__dso_handle";
};

/// The functions of libm, for `float`, `double` and `fp128`. A finished module from rustc carries those in `math.o`.
const LIBM: &[(Intrinsic, [&str; 3])] = &[
    (Intrinsic::Acos, ["acosf", "acos", "acosl"]),
    (Intrinsic::Asin, ["asinf", "asin", "asinl"]),
    (Intrinsic::Atan, ["atanf", "atan", "atanl"]),
    (Intrinsic::Atan2, ["atan2f", "atan2", "atan2l"]),
    (Intrinsic::Cos, ["cosf", "cos", "cosl"]),
    (Intrinsic::Cosh, ["coshf", "cosh", "coshl"]),
    (Intrinsic::Exp, ["expf", "exp", "expl"]),
    (Intrinsic::Exp10, ["exp10f", "exp10", "exp10l"]),
    (Intrinsic::Exp2, ["exp2f", "exp2", "exp2l"]),
    (Intrinsic::Fma, ["fmaf", "fma", "fmal"]),
    (Intrinsic::LdExp, ["ldexpf", "ldexp", "ldexpl"]),
    (Intrinsic::Log, ["logf", "log", "logl"]),
    (Intrinsic::Log10, ["log10f", "log10", "log10l"]),
    (Intrinsic::Log2, ["log2f", "log2", "log2l"]),
    (Intrinsic::Pow, ["powf", "pow", "powl"]),
    (Intrinsic::Sin, ["sinf", "sin", "sinl"]),
    (Intrinsic::Sinh, ["sinhf", "sinh", "sinhl"]),
    (Intrinsic::Tan, ["tanf", "tan", "tanl"]),
    (Intrinsic::Tanh, ["tanhf", "tanh", "tanhl"]),
];

/// What starts the name of each function of the Objective-C runtime.
const OBJECTIVE_C: &str = "objc_";

impl Libcall {
    /// The name, if there is a routine for this operation on these types.
    pub fn find(self) -> Option<&'static str> {
        if let Math(id, ty) = self
            && let Some((_, names)) = LIBM.iter().find(|entry| entry.0 == id)
        {
            return Some(names[[F32, F64, F128].iter().position(|&known| known == ty)?]);
        }
        TABLE.iter().find(|row| row.call == Some(self)).map(|row| row.name)
    }

    /// The name of a routine that is known to exist.
    pub fn name(self) -> &'static str {
        self.find().expect("the table has the call")
    }
}

/// The function that the intrinsic `llvm.objc.{operation}` stands for.
pub(crate) fn objective_c_function(operation: &str) -> String {
    [OBJECTIVE_C, &operation.replace('.', "_")].concat()
}

/// Whether generated code may refer to this symbol although the IR does not. If a module defines it, that definition
/// has to outlive the optimizer.
pub fn is_runtime_call(name: &str) -> bool {
    TABLE.iter().any(|row| row.call.is_some() && row.name == name)
        || LIBM.iter().any(|(_, names)| names.contains(&name))
        || name.starts_with(OBJECTIVE_C)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_call_has_one_name() {
        for row in TABLE {
            assert!(row.call.is_none_or(|call| call.name() == row.name), "{} is hidden by another row", row.name);
            assert_eq!(TABLE.iter().filter(|other| other.name == row.name).count(), 1, "{}", row.name);
        }
    }

    #[test]
    fn a_name_that_only_looks_like_a_runtime_call_is_none() {
        for name in ["__multi3", "__floatunsitf", "sinl", "memcpy", "__stack_chk_guard", "objc_retain"] {
            assert!(is_runtime_call(name), "{name}");
        }
        for name in ["__initialize", "__printf_chk", "__addti3", "memcpyl", "strlen", "sqrt"] {
            assert!(!is_runtime_call(name), "{name}");
        }
    }
}
