//! The intrinsics that llathe understands. Any other `llvm.*` function stays an ordinary declaration.

use crate::keyword::keywords;
use crate::{MemoryEffects, MemoryLocation, ModRef};

/// What an intrinsic does beside computing its result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Behaviour {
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

macro_rules! intrinsics {
    ($($behaviour:ident $overloads:tt { $($case:ident = $name:literal),* $(,)? })*) => {
        keywords! {
            /// A known intrinsic. Its keyword is its name without `llvm.` and the type suffixes.
            #[non_exhaustive]
            pub enum Intrinsic { $($($case = $name,)*)* }
        }

        impl Intrinsic {
            /// Which types follow the name as suffixes: 0 is the result, and `n` is parameter `n - 1`.
            pub fn overloads(self) -> &'static [usize] {
                match self {
                    $($(Self::$case)|* => &$overloads,)*
                }
            }

            #[inline]
            pub(super) fn behaviour(self) -> Behaviour {
                match self {
                    $($(Self::$case)|* => Behaviour::$behaviour,)*
                }
            }
        }
    };
}

intrinsics! {
    Pure [0] {
        Abs = "abs", SMax = "smax", SMin = "smin", UMax = "umax", UMin = "umin",
        BSwap = "bswap", BitReverse = "bitreverse", CtPop = "ctpop", Ctlz = "ctlz", Cttz = "cttz",
        FShl = "fshl", FShr = "fshr", SAddSat = "sadd.sat", UAddSat = "uadd.sat", SSubSat = "ssub.sat",
        USubSat = "usub.sat", SShlSat = "sshl.sat", UShlSat = "ushl.sat",
        Sqrt = "sqrt", FAbs = "fabs", CopySign = "copysign", Floor = "floor", Ceil = "ceil", Trunc = "trunc",
        Rint = "rint", NearbyInt = "nearbyint", Round = "round", RoundEven = "roundeven",
        Canonicalize = "canonicalize", MinNum = "minnum", MaxNum = "maxnum", Minimum = "minimum", Maximum = "maximum",
        MinimumNum = "minimumnum", MaximumNum = "maximumnum", Fma = "fma", FMulAdd = "fmuladd",
        Sin = "sin", Cos = "cos", Tan = "tan", Asin = "asin", Acos = "acos", Atan = "atan", Atan2 = "atan2",
        Sinh = "sinh", Cosh = "cosh", Tanh = "tanh", Pow = "pow", Exp = "exp", Exp2 = "exp2", Exp10 = "exp10",
        Log = "log", Log2 = "log2", Log10 = "log10", ArithmeticFence = "arithmetic.fence",
        Expect = "expect", ExpectWithProbability = "expect.with.probability",
        WasmBitselect = "wasm.bitselect", WasmAvgrUnsigned = "wasm.avgr.unsigned", WasmPMin = "wasm.pmin",
        WasmPMax = "wasm.pmax", WasmExtAddPairwiseSigned = "wasm.extadd.pairwise.signed",
        WasmExtAddPairwiseUnsigned = "wasm.extadd.pairwise.unsigned",
    }
    Pure [1] {
        SAddWithOverflow = "sadd.with.overflow", UAddWithOverflow = "uadd.with.overflow",
        SSubWithOverflow = "ssub.with.overflow", USubWithOverflow = "usub.with.overflow",
        SMulWithOverflow = "smul.with.overflow", UMulWithOverflow = "umul.with.overflow", IsFpClass = "is.fpclass",
        ReduceAdd = "vector.reduce.add", ReduceMul = "vector.reduce.mul", ReduceAnd = "vector.reduce.and",
        ReduceOr = "vector.reduce.or", ReduceXor = "vector.reduce.xor", ReduceSMax = "vector.reduce.smax",
        ReduceSMin = "vector.reduce.smin", ReduceUMax = "vector.reduce.umax", ReduceUMin = "vector.reduce.umin",
        ReduceFMax = "vector.reduce.fmax", ReduceFMin = "vector.reduce.fmin",
        ReduceFMaximum = "vector.reduce.fmaximum", ReduceFMinimum = "vector.reduce.fminimum",
        WasmBitmask = "wasm.bitmask", WasmAnyTrue = "wasm.anytrue", WasmAllTrue = "wasm.alltrue",
    }
    Pure [2] { ReduceFAdd = "vector.reduce.fadd", ReduceFMul = "vector.reduce.fmul" }
    Pure [0, 1] {
        SCmp = "scmp", UCmp = "ucmp", FpToSiSat = "fptosi.sat", FpToUiSat = "fptoui.sat",
        LRound = "lround", LLRound = "llround", LRint = "lrint", LLRint = "llrint",
        WasmNarrowSigned = "wasm.narrow.signed", WasmNarrowUnsigned = "wasm.narrow.unsigned",
    }
    Pure [0, 2] { PowI = "powi", LdExp = "ldexp", PtrMask = "ptrmask" }
    Pure [] {
        DoNothing = "donothing", WasmShuffle = "wasm.shuffle", WasmSwizzle = "wasm.swizzle", WasmDot = "wasm.dot",
        WasmQ15MulrSatSigned = "wasm.q15mulr.sat.signed",
    }
    Pinned [0] { ThreadLocalAddress = "threadlocal.address", FrameAddress = "frameaddress" }
    Pinned [1] { IsConstant = "is.constant" }
    Pinned [0, 1] { ObjectSize = "objectsize" }
    Hint [] { Assume = "assume", SideEffect = "sideeffect", NoAliasScopeDecl = "experimental.noalias.scope.decl" }
    Hint [1] { Prefetch = "prefetch" }
    ReadsArgs [0, 1] { MaskedLoad = "masked.load" }
    WritesArgs [1] { LifetimeStart = "lifetime.start", LifetimeEnd = "lifetime.end" }
    WritesArgs [1, 2] { MaskedStore = "masked.store" }
    WritesArgs [1, 3] { MemSet = "memset", MemSetInline = "memset.inline" }
    WritesArgs [1, 2, 3] { MemCpy = "memcpy", MemCpyInline = "memcpy.inline", MemMove = "memmove" }
    Opaque [0] { StackSave = "stacksave", WasmMemorySize = "wasm.memory.size", WasmMemoryGrow = "wasm.memory.grow" }
    Opaque [1] { StackRestore = "stackrestore", VaStart = "va_start", VaEnd = "va_end", VaCopy = "va_copy" }
    Stops [] { Trap = "trap", DebugTrap = "debugtrap", UbsanTrap = "ubsantrap" }
    Stops [0, 1] { WasmTruncSigned = "wasm.trunc.signed", WasmTruncUnsigned = "wasm.trunc.unsigned" }
}

impl Intrinsic {
    /// Whether it only computes a result, from any arguments.
    #[inline]
    pub fn is_pure(self) -> bool {
        self.behaviour() == Behaviour::Pure
    }

    /// Whether it copies memory, given `(destination, source, length, volatile)`.
    #[inline]
    pub fn is_transfer(self) -> bool {
        matches!(self, Self::MemCpy | Self::MemCpyInline | Self::MemMove)
    }

    /// Whether it fills memory, given `(destination, byte, length, volatile)`.
    #[inline]
    pub fn is_fill(self) -> bool {
        matches!(self, Self::MemSet | Self::MemSetInline)
    }

    /// Whether it starts or ends the life of the alloca that is its one argument.
    #[inline]
    pub fn is_lifetime_marker(self) -> bool {
        matches!(self, Self::LifetimeStart | Self::LifetimeEnd)
    }

    /// Whether it only informs the optimizer, and turns into no code.
    #[inline]
    pub fn is_marker(self) -> bool {
        self.is_lifetime_marker() || self.behaviour() == Behaviour::Hint || self == Self::DoNothing
    }

    pub(super) fn captures_nothing(self) -> bool {
        self.is_marker() || self.is_transfer() || self.is_fill() || matches!(self, Self::ObjectSize | Self::MaskedLoad)
    }

    /// The memory that a call may touch, unless it is volatile.
    pub fn memory(self) -> MemoryEffects {
        match self.behaviour() {
            Behaviour::Pure | Behaviour::Pinned => MemoryEffects::NONE,
            Behaviour::Hint | Behaviour::Stops => MemoryEffects::only(MemoryLocation::Inaccessible, ModRef::all()),
            Behaviour::ReadsArgs => MemoryEffects::only(MemoryLocation::Argument, ModRef::READ),
            Behaviour::WritesArgs => MemoryEffects::only(MemoryLocation::Argument, ModRef::all()),
            Behaviour::Opaque => MemoryEffects::ANY,
        }
    }
}
