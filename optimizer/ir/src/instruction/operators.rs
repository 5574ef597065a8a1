//! The operators, predicates and flags that instructions and constant expressions share.

use crate::keyword::keywords;

keywords! {
    /// An operation on two values of one type.
    pub enum BinOp {
        Add = "add", Sub = "sub", Mul = "mul", UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
        Shl = "shl", LShr = "lshr", AShr = "ashr", And = "and", Or = "or", Xor = "xor",
        FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem",
    }
}

impl BinOp {
    /// Whether the operands may be swapped.
    pub fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor | Self::FAdd | Self::FMul)
    }

    /// Whether the operands are floating-point values.
    pub fn is_float(self) -> bool {
        self >= Self::FAdd
    }

    /// Whether this is an integer division or remainder, whose divisor can make it undefined.
    pub fn is_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }

    /// Whether this is one of the three shifts.
    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::LShr | Self::AShr)
    }
}

keywords! {
    /// A conversion to another type.
    pub enum CastOp {
        Trunc = "trunc", ZExt = "zext", SExt = "sext", FpTrunc = "fptrunc", FpExt = "fpext",
        FpToUi = "fptoui", FpToSi = "fptosi", UiToFp = "uitofp", SiToFp = "sitofp",
        PtrToInt = "ptrtoint", PtrToAddr = "ptrtoaddr", IntToPtr = "inttoptr",
        BitCast = "bitcast", AddrSpaceCast = "addrspacecast",
    }
}

keywords! {
    /// The condition of an `icmp`.
    pub enum IntPredicate {
        Eq = "eq", Ne = "ne", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
        Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
    }
}

impl IntPredicate {
    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> Self {
        use IntPredicate::*;
        [Ne, Eq, Ule, Ult, Uge, Ugt, Sle, Slt, Sge, Sgt][self as usize]
    }

    /// The predicate that gives the same answer with the operands swapped.
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        [Eq, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge][self as usize]
    }

    /// Whether this is `eq` or `ne`.
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    /// Whether the operands are compared as signed numbers.
    pub fn is_signed(self) -> bool {
        self >= Self::Sgt
    }

    /// Whether equal operands satisfy the predicate.
    pub fn holds_when_equal(self) -> bool {
        matches!(self, Self::Eq | Self::Uge | Self::Ule | Self::Sge | Self::Sle)
    }
}

keywords! {
    /// The condition of an `fcmp`.
    ///
    /// The discriminant has a bit for each outcome that satisfies it: equal 1, greater 2, less 4, unordered 8.
    pub enum FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", True = "true",
    }
}

impl FloatPredicate {
    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> Self {
        Self::ALL[self as usize ^ 15]
    }

    /// The predicate that gives the same answer with the operands swapped.
    pub fn swapped(self) -> Self {
        let bits = self as usize;
        Self::ALL[bits & 9 | (bits & 2) << 1 | (bits & 4) >> 1]
    }
}

keywords! {
    /// How an `atomicrmw` combines memory with its operand.
    #[non_exhaustive]
    pub enum RmwOp {
        Xchg = "xchg", Add = "add", Sub = "sub", And = "and", Nand = "nand", Or = "or", Xor = "xor",
        Max = "max", Min = "min", UMax = "umax", UMin = "umin", FAdd = "fadd", FSub = "fsub",
        FMax = "fmax", FMin = "fmin", FMaximum = "fmaximum", FMinimum = "fminimum",
        UIncWrap = "uinc_wrap", UDecWrap = "udec_wrap", USubCond = "usub_cond", USubSat = "usub_sat",
    }
}

keywords! {
    /// The ordering of an atomic operation.
    pub enum AtomicOrdering {
        Unordered = "unordered", Monotonic = "monotonic", Acquire = "acquire", Release = "release",
        AcqRel = "acq_rel", SeqCst = "seq_cst",
    }
}

keywords! {
    /// The layout of a floating-point type.
    pub enum FloatKind {
        Half = "half", BFloat = "bfloat", Float = "float", Double = "double",
        X86Fp80 = "x86_fp80", Fp128 = "fp128", PpcFp128 = "ppc_fp128",
    }
}

impl FloatKind {
    /// The width of a value in bits.
    pub const fn bits(self) -> u32 {
        [16, 16, 32, 64, 80, 128, 128][self as usize]
    }
}

bitflags::bitflags! {
    /// Promises and permissions on an instruction. Clearing any of them is always sound.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        /// No unsigned wrap.
        const NUW = 1;
        /// No signed wrap.
        const NSW = 1 << 1;
        /// A division or right shift that discards no set bit.
        const EXACT = 1 << 2;
        /// An `or` whose operands share no set bit.
        const DISJOINT = 1 << 3;
        /// A `zext` or `uitofp` of a value that is not negative.
        const NNEG = 1 << 4;
        /// An `icmp` whose operands have the same sign.
        const SAMESIGN = 1 << 5;
        /// A `getelementptr` that stays inside its object. It is always set together with `NUSW`.
        const INBOUNDS = 1 << 6;
        /// A `getelementptr` whose signed offset does not wrap the unsigned address.
        const NUSW = 1 << 7;
        /// No operand or result is NaN.
        const NNAN = 1 << 8;
        /// No operand or result is infinite.
        const NINF = 1 << 9;
        /// The sign of a zero does not matter.
        const NSZ = 1 << 10;
        /// A division may use the reciprocal.
        const ARCP = 1 << 11;
        /// Operations may be fused.
        const CONTRACT = 1 << 12;
        /// Functions may be approximated.
        const AFN = 1 << 13;
        /// Operations may be reassociated.
        const REASSOC = 1 << 14;
        /// All fast-math flags.
        const FAST = 0x7f << 8;
    }
}
