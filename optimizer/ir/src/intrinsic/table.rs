//! The table of intrinsics. `cargo xtask bless` copies it to `docs/intrinsics.md`.
//!
//! A new intrinsic is one row and its meaning. For a known one that is a case in [`eval`](crate::eval) and one in the
//! code generator; for a declared one, a rule in [`expand`](crate::expand).
//!
//! Names have no `llvm.` and no type suffixes. Those of declared intrinsics have no `experimental.` either, `*` stands
//! for any ending, and the first row that matches counts.

use super::row::Behaviour::{Hint, Opaque, Pinned, Pure, ReadsArgs, Stops, WritesArgs};
use super::row::ReductionOp::{Binary, MinMax};
use super::row::{Properties as P, *};
use super::signature::*;
use crate::BinOp::{Add, And, FAdd, FMul, Mul, Or, Sub, Xor};
use crate::expand::Answer::{FirstArgument, One, Zero};
use crate::expand::arithmetic::Overflow::{Saturates, Undefined};
use crate::expand::arithmetic::Scaling::{Product, Quotient};
use crate::expand::lanes::Dependence::{ReadAfterWrite, WriteAfterRead};
use crate::expand::lanes::Side::{Left, Right};
use crate::expand::memory::Layout::{Contiguous, Packed, Scattered};
use crate::expand::{arithmetic, lanes, matrix, memory, wrappers};

const SIGNED: bool = true;
const UNSIGNED: bool = false;

intrinsics! {
    known {
        // Integers
        Abs = "abs": lanewise(INT_WITH_FLAG),
        Ctlz = "ctlz": lanewise(INT_WITH_FLAG),
        Cttz = "cttz": lanewise(INT_WITH_FLAG),
        CtPop = "ctpop": lanewise(INT_UNARY),
        BitReverse = "bitreverse": lanewise(INT_UNARY),
        BSwap = "bswap": lanewise(BYTE_SWAP),
        SMax = "smax": lanewise(INT_BINARY).with(P::COMMUTATIVE),
        SMin = "smin": lanewise(INT_BINARY).with(P::COMMUTATIVE),
        UMax = "umax": lanewise(INT_BINARY).with(P::COMMUTATIVE),
        UMin = "umin": lanewise(INT_BINARY).with(P::COMMUTATIVE),
        SAddSat = "sadd.sat": lanewise(INT_BINARY).with(P::COMMUTATIVE),
        UAddSat = "uadd.sat": lanewise(INT_BINARY).with(P::COMMUTATIVE),
        SSubSat = "ssub.sat": lanewise(INT_BINARY),
        USubSat = "usub.sat": lanewise(INT_BINARY),
        SShlSat = "sshl.sat": lanewise(INT_BINARY),
        UShlSat = "ushl.sat": lanewise(INT_BINARY),
        Expect = "expect": lanewise(INT_BINARY),
        ExpectWithProbability = "expect.with.probability": lanewise(EXPECT_WITH_PROBABILITY),
        FShl = "fshl": lanewise(INT_TERNARY),
        FShr = "fshr": lanewise(INT_TERNARY),
        SCmp = "scmp": lanewise(THREE_WAY_COMPARISON),
        UCmp = "ucmp": lanewise(THREE_WAY_COMPARISON),
        SAddWithOverflow = "sadd.with.overflow": with_overflow(Add, SIGNED),
        UAddWithOverflow = "uadd.with.overflow": with_overflow(Add, UNSIGNED),
        SSubWithOverflow = "ssub.with.overflow": with_overflow(Sub, SIGNED),
        USubWithOverflow = "usub.with.overflow": with_overflow(Sub, UNSIGNED),
        SMulWithOverflow = "smul.with.overflow": with_overflow(Mul, SIGNED),
        UMulWithOverflow = "umul.with.overflow": with_overflow(Mul, UNSIGNED),

        // Floating point
        Sqrt = "sqrt": lanewise(FLOAT_UNARY),
        FAbs = "fabs": lanewise(FLOAT_UNARY),
        Floor = "floor": lanewise(FLOAT_UNARY),
        Ceil = "ceil": lanewise(FLOAT_UNARY),
        Trunc = "trunc": lanewise(FLOAT_UNARY),
        Rint = "rint": lanewise(FLOAT_UNARY),
        NearbyInt = "nearbyint": lanewise(FLOAT_UNARY),
        Round = "round": lanewise(FLOAT_UNARY),
        RoundEven = "roundeven": lanewise(FLOAT_UNARY),
        Canonicalize = "canonicalize": lanewise(FLOAT_UNARY),
        Sin = "sin": lanewise(FLOAT_UNARY),
        Cos = "cos": lanewise(FLOAT_UNARY),
        Tan = "tan": lanewise(FLOAT_UNARY),
        Asin = "asin": lanewise(FLOAT_UNARY),
        Acos = "acos": lanewise(FLOAT_UNARY),
        Atan = "atan": lanewise(FLOAT_UNARY),
        Sinh = "sinh": lanewise(FLOAT_UNARY),
        Cosh = "cosh": lanewise(FLOAT_UNARY),
        Tanh = "tanh": lanewise(FLOAT_UNARY),
        Exp = "exp": lanewise(FLOAT_UNARY),
        Exp2 = "exp2": lanewise(FLOAT_UNARY),
        Exp10 = "exp10": lanewise(FLOAT_UNARY),
        Log = "log": lanewise(FLOAT_UNARY),
        Log2 = "log2": lanewise(FLOAT_UNARY),
        Log10 = "log10": lanewise(FLOAT_UNARY),
        ArithmeticFence = "arithmetic.fence": lanewise(FLOAT_UNARY),
        CopySign = "copysign": lanewise(FLOAT_BINARY),
        MinNum = "minnum": lanewise(FLOAT_BINARY),
        MaxNum = "maxnum": lanewise(FLOAT_BINARY),
        Minimum = "minimum": lanewise(FLOAT_BINARY),
        Maximum = "maximum": lanewise(FLOAT_BINARY),
        MinimumNum = "minimumnum": lanewise(FLOAT_BINARY),
        MaximumNum = "maximumnum": lanewise(FLOAT_BINARY),
        Atan2 = "atan2": lanewise(FLOAT_BINARY),
        Pow = "pow": lanewise(FLOAT_BINARY),
        Fma = "fma": lanewise(FLOAT_TERNARY),
        FMulAdd = "fmuladd": lanewise(FLOAT_TERNARY),
        PowI = "powi": lanewise(FLOAT_WITH_EXPONENT),
        LdExp = "ldexp": lanewise(FLOAT_WITH_EXPONENT),
        IsFpClass = "is.fpclass": lanewise(FLOAT_CLASS),
        FpToSiSat = "fptosi.sat": lanewise(FLOAT_TO_INT),
        FpToUiSat = "fptoui.sat": lanewise(FLOAT_TO_INT),
        LRound = "lround": lanewise(FLOAT_TO_INT),
        LLRound = "llround": lanewise(FLOAT_TO_INT),
        LRint = "lrint": lanewise(FLOAT_TO_INT),
        LLRint = "llrint": lanewise(FLOAT_TO_INT),

        // Reductions
        ReduceAdd = "vector.reduce.add": reduction(INT_REDUCTION, Binary(Add)),
        ReduceMul = "vector.reduce.mul": reduction(INT_REDUCTION, Binary(Mul)),
        ReduceAnd = "vector.reduce.and": reduction(INT_REDUCTION, Binary(And)),
        ReduceOr = "vector.reduce.or": reduction(INT_REDUCTION, Binary(Or)),
        ReduceXor = "vector.reduce.xor": reduction(INT_REDUCTION, Binary(Xor)),
        ReduceSMax = "vector.reduce.smax": reduction(INT_REDUCTION, MinMax(Intrinsic::SMax)),
        ReduceSMin = "vector.reduce.smin": reduction(INT_REDUCTION, MinMax(Intrinsic::SMin)),
        ReduceUMax = "vector.reduce.umax": reduction(INT_REDUCTION, MinMax(Intrinsic::UMax)),
        ReduceUMin = "vector.reduce.umin": reduction(INT_REDUCTION, MinMax(Intrinsic::UMin)),
        ReduceFMax = "vector.reduce.fmax": reduction(FLOAT_REDUCTION, MinMax(Intrinsic::MaxNum)),
        ReduceFMin = "vector.reduce.fmin": reduction(FLOAT_REDUCTION, MinMax(Intrinsic::MinNum)),
        ReduceFMaximum = "vector.reduce.fmaximum": reduction(FLOAT_REDUCTION, MinMax(Intrinsic::Maximum)),
        ReduceFMinimum = "vector.reduce.fminimum": reduction(FLOAT_REDUCTION, MinMax(Intrinsic::Minimum)),
        ReduceFAdd = "vector.reduce.fadd": reduction(ORDERED_REDUCTION, Binary(FAdd)),
        ReduceFMul = "vector.reduce.fmul": reduction(ORDERED_REDUCTION, Binary(FMul)),

        // Memory and pointers
        MemCpy = "memcpy": known(WritesArgs, MEMORY_TRANSFER).with(P::TRANSFER).with(P::NO_CAPTURE),
        MemCpyInline = "memcpy.inline": known(WritesArgs, MEMORY_TRANSFER).with(P::TRANSFER).with(P::NO_CAPTURE),
        MemMove = "memmove": known(WritesArgs, MEMORY_TRANSFER).with(P::TRANSFER).with(P::NO_CAPTURE),
        MemSet = "memset": known(WritesArgs, MEMORY_FILL).with(P::FILL).with(P::NO_CAPTURE),
        MemSetInline = "memset.inline": known(WritesArgs, MEMORY_FILL).with(P::FILL).with(P::NO_CAPTURE),
        MaskedLoad = "masked.load":
            known(ReadsArgs, MASKED_LOAD).with(P::NO_CAPTURE).expanded(rule!(memory::masked_load, Contiguous)),
        MaskedStore = "masked.store": known(WritesArgs, MASKED_STORE).expanded(rule!(memory::masked_store, Contiguous)),
        PtrMask = "ptrmask": lanewise(POINTER_MASK),
        ThreadLocalAddress = "threadlocal.address": known(Pinned, POINTER_UNARY),

        // The frame
        FrameAddress = "frameaddress": known(Pinned, FRAME_ADDRESS).with(P::FRAME),
        StackSave = "stacksave": known(Opaque, GIVES_POINTER).with(P::NO_OUTLINE),
        StackRestore = "stackrestore": known(Opaque, TAKES_POINTER).with(P::NO_OUTLINE),
        VaStart = "va_start": known(Opaque, TAKES_POINTER).with(P::FRAME),
        VaEnd = "va_end": known(Opaque, TAKES_POINTER),
        VaCopy = "va_copy": known(Opaque, TAKES_TWO_POINTERS),
        CoroIsInRamp = "coro.is_in_ramp": known(Pinned, GIVES_CONDITION).with(P::FRAME),

        // Hints for the optimizer, and questions to it
        LifetimeStart = "lifetime.start": marker(WritesArgs, TAKES_POINTER).with(P::LIFETIME),
        LifetimeEnd = "lifetime.end": marker(WritesArgs, TAKES_POINTER).with(P::LIFETIME),
        Assume = "assume": marker(Hint, TAKES_CONDITION),
        NoAliasScopeDecl = "experimental.noalias.scope.decl": marker(Hint, TAKES_METADATA),
        Prefetch = "prefetch": marker(Hint, PREFETCH),
        SideEffect = "sideeffect": marker(Hint, TAKES_NOTHING),
        DoNothing = "donothing": marker(Pure, TAKES_NOTHING),
        IsConstant = "is.constant": known(Pinned, IS_CONSTANT),
        ObjectSize = "objectsize": known(Pinned, OBJECT_SIZE).with(P::NO_CAPTURE),

        // Traps
        Trap = "trap": known(Stops, TAKES_NOTHING),
        DebugTrap = "debugtrap": known(Stops, TAKES_NOTHING),
        UbsanTrap = "ubsantrap": known(Stops, TAKES_CODE),

        // WebAssembly
        WasmMemorySize = "wasm.memory.size": known(Opaque, MEMORY_SIZE),
        WasmMemoryGrow = "wasm.memory.grow": known(Opaque, MEMORY_GROW),
        WasmTruncSigned = "wasm.trunc.signed": known(Stops, FLOAT_TO_INT),
        WasmTruncUnsigned = "wasm.trunc.unsigned": known(Stops, FLOAT_TO_INT),
        WasmBitselect = "wasm.bitselect": pure(VECTOR_TERNARY),
        WasmAvgrUnsigned = "wasm.avgr.unsigned": pure(INT_BINARY),
        WasmPMin = "wasm.pmin": pure(FLOAT_BINARY),
        WasmPMax = "wasm.pmax": pure(FLOAT_BINARY),
        WasmBitmask = "wasm.bitmask": pure(VECTOR_TEST),
        WasmAnyTrue = "wasm.anytrue": pure(VECTOR_TEST),
        WasmAllTrue = "wasm.alltrue": pure(VECTOR_TEST),
        WasmExtAddPairwiseSigned = "wasm.extadd.pairwise.signed": pure(PAIRWISE),
        WasmExtAddPairwiseUnsigned = "wasm.extadd.pairwise.unsigned": pure(PAIRWISE),
        WasmNarrowSigned = "wasm.narrow.signed": pure(NARROWING),
        WasmNarrowUnsigned = "wasm.narrow.unsigned": pure(NARROWING),
        WasmShuffle = "wasm.shuffle": pure(BYTE_SHUFFLE),
        WasmSwizzle = "wasm.swizzle": pure(I8X16_BINARY),
        WasmQ15MulrSatSigned = "wasm.q15mulr.sat.signed": pure(I16X8_BINARY),
        WasmDot = "wasm.dot": pure(DOT_PRODUCT),
    }

    declared {
        "Expanded; they round down" {
            SMulFix = "smul.fix": expanded(rule!(arithmetic::fixed_point, Product, SIGNED, Undefined)),
            UMulFix = "umul.fix": expanded(rule!(arithmetic::fixed_point, Product, UNSIGNED, Undefined)),
            SDivFix = "sdiv.fix": expanded(rule!(arithmetic::fixed_point, Quotient, SIGNED, Undefined)),
            UDivFix = "udiv.fix": expanded(rule!(arithmetic::fixed_point, Quotient, UNSIGNED, Undefined)),
            SMulFixSat = "smul.fix.sat": expanded(rule!(arithmetic::fixed_point, Product, SIGNED, Saturates)),
            UMulFixSat = "umul.fix.sat": expanded(rule!(arithmetic::fixed_point, Product, UNSIGNED, Saturates)),
            SDivFixSat = "sdiv.fix.sat": expanded(rule!(arithmetic::fixed_point, Quotient, SIGNED, Saturates)),
            UDivFixSat = "udiv.fix.sat": expanded(rule!(arithmetic::fixed_point, Quotient, UNSIGNED, Saturates)),
        }
        "Expanded to arithmetic" {
            ClMul = "clmul": expanded(arithmetic::carryless_product),
            Frexp = "frexp": expanded(arithmetic::split_exponent),
            Modf = "modf": expanded(arithmetic::split_fraction),
            SinCos = "sincos": expanded(arithmetic::sine_and_cosine),
            ConvertFromFp16 = "convert.from.fp16": expanded(arithmetic::from_half),
            ConvertToFp16 = "convert.to.fp16": expanded(arithmetic::to_half),
        }
        "Expanded; they round to nearest and set no flags, as WebAssembly has no other environment" {
            Constrained = "constrained.*": expanded(wrappers::constrained),
        }
        "Expanded to operations on lanes" {
            StepVector = "stepvector": expanded(lanes::step),
            CttzElts = "cttz.elts": expanded(lanes::first_active),
            VectorReverse = "vector.reverse": expanded(lanes::reverse),
            VectorSplice = "vector.splice": expanded(rule!(lanes::splice, Left)),
            VectorSpliceLeft = "vector.splice.left": expanded(rule!(lanes::splice, Left)),
            VectorSpliceRight = "vector.splice.right": expanded(rule!(lanes::splice, Right)),
            VectorInsert = "vector.insert": expanded(lanes::insert),
            VectorExtract = "vector.extract": expanded(lanes::extract),
            VectorExtractLastActive = "vector.extract.last.active": expanded(lanes::last_active),
            VectorInterleave = "vector.interleave*": expanded(lanes::interleave),
            VectorDeinterleave = "vector.deinterleave*": expanded(lanes::deinterleave),
            VectorCompress = "vector.compress": expanded(lanes::compress),
            VectorMatch = "vector.match": expanded(lanes::matches),
            PartialReduceAdd = "vector.partial.reduce.add": expanded(rule!(lanes::partial_sum, Add)),
            PartialReduceFAdd = "vector.partial.reduce.fadd": expanded(rule!(lanes::partial_sum, FAdd)),
            ActiveLaneMask = "get.active.lane.mask": expanded(lanes::active_mask),
            VectorLength = "get.vector.length": expanded(lanes::vector_length),
            RawMask = "loop.dependence.raw.mask": expanded(rule!(lanes::dependence_mask, ReadAfterWrite)),
            WarMask = "loop.dependence.war.mask": expanded(rule!(lanes::dependence_mask, WriteAfterRead)),
        }
        "Expanded, but for `vp.load.ff`, `vp.reverse`, `vp.splice` and `vp.strided.*`" {
            VpLoad = "vp.load": expanded(wrappers::predicated).overloads(&[0, 1]),
            VpStore = "vp.store": expanded(wrappers::predicated).overloads(&[1, 2]),
            VpGather = "vp.gather": expanded(wrappers::predicated).overloads(&[0, 1]),
            VpScatter = "vp.scatter": expanded(wrappers::predicated).overloads(&[1, 2]),
            Vp = "vp.*": expanded(wrappers::predicated),
        }
        "Expanded to loads and stores" {
            MaskedGather = "masked.gather": expanded(rule!(memory::masked_load, Scattered)).overloads(&[0, 1]),
            MaskedScatter = "masked.scatter": expanded(rule!(memory::masked_store, Scattered)).overloads(&[1, 2]),
            MaskedExpandLoad = "masked.expandload": expanded(rule!(memory::masked_load, Packed)),
            MaskedCompressStore = "masked.compressstore": expanded(rule!(memory::masked_store, Packed)),
            HistogramAdd = "vector.histogram.add": expanded(rule!(memory::histogram, None)),
            HistogramUAddSat = "vector.histogram.uadd.sat":
                expanded(rule!(memory::histogram, Some(Intrinsic::UAddSat))),
            HistogramUMax = "vector.histogram.umax": expanded(rule!(memory::histogram, Some(Intrinsic::UMax))),
            HistogramUMin = "vector.histogram.umin": expanded(rule!(memory::histogram, Some(Intrinsic::UMin))),
            MemSetPattern = "memset.pattern": expanded(memory::fill),
            LoadRelative = "load.relative": expanded(memory::load_relative),
        }
        "Expanded, unless volatile" {
            MatrixTranspose = "matrix.transpose": expanded(matrix::transpose),
            MatrixMultiply = "matrix.multiply": expanded(matrix::multiply),
            MatrixLoad = "matrix.column.major.load": expanded(matrix::load).overloads(&[0, 2]),
            MatrixStore = "matrix.column.major.store": expanded(matrix::store).overloads(&[1, 3]),
        }
        "No code; the result is the first argument" {
            SsaCopy = "ssa.copy": gives(FirstArgument),
            Annotation = "annotation": may_give(FirstArgument).overloads(&[0, 2]),
            PtrAnnotation = "ptr.annotation": may_give(FirstArgument).overloads(&[0, 2]),
            LaunderInvariantGroup = "launder.invariant.group": may_give(FirstArgument).overloads(&[0]),
            StripInvariantGroup = "strip.invariant.group": may_give(FirstArgument).overloads(&[0]),
        }
        "No code; the result is true" {
            // Either answer is allowed, and this one keeps the check.
            AllowRuntimeCheck = "allow.runtime.check": may_give(One),
            AllowUbsanCheck = "allow.ubsan.check": may_give(One),
            WidenableCondition = "widenable.condition": may_give(One),
            PublicTypeTest = "public.type.test": may_give(One),
        }
        "No code; the result is 1, to nearest" {
            GetRounding = "get.rounding": may_give(One),
        }
        "No code; the result is 0, as on any target that has no such thing" {
            ReadCycleCounter = "readcyclecounter": may_give(Zero),
            ReadSteadyCounter = "readsteadycounter": may_give(Zero),
            DynamicAreaOffset = "get.dynamic.area.offset": may_give(Zero),
        }
        "No code" {
            VarAnnotation = "var.annotation": gives(Zero).overloads(&[1, 2]),
            CodeViewAnnotation = "codeview.annotation": gives(Zero),
            FakeUse = "fake.use": gives(Zero),
            PseudoProbe = "pseudoprobe": gives(Zero),
            InvariantStart = "invariant.start": may_give(Zero).overloads(&[2]),
            InvariantEnd = "invariant.end": may_give(Zero).overloads(&[3]),
            // One thread has no others to converge with.
            ConvergenceAnchor = "convergence.anchor": may_give(Zero).with(P::FRAME),
            ConvergenceEntry = "convergence.entry": may_give(Zero).with(P::FRAME),
            ConvergenceLoop = "convergence.loop": may_give(Zero).with(P::FRAME),
            ClearCache = "clear_cache": may_give(Zero),
            XRayCustomEvent = "xray.customevent": may_give(Zero),
            XRayTypedEvent = "xray.typedevent": may_give(Zero),
        }
        "Only compiled, to nothing or null" {
            ReturnAddress = "returnaddress": BY_TARGET.with(P::FRAME),
            AddressOfReturnAddress = "addressofreturnaddress": BY_TARGET.with(P::FRAME).overloads(&[0]),
            LocalEscape = "localescape": BY_TARGET.with(P::FRAME),
            EhUnwindInit = "eh.unwind.init": BY_TARGET.with(P::NO_OUTLINE),
            Seh = "seh.*": BY_TARGET,
            Debug = "dbg.*": BY_TARGET,
            ObjcClangArc = "objc.clang.arc.*": BY_TARGET,
        }
        "Only compiled, to calls of the Objective-C runtime" {
            Objc = "objc.*": BY_TARGET,
        }
        "Only compiled, to the stack pointer" {
            StackAddress = "stackaddress": BY_TARGET,
        }
        "Only compiled, to `__tls_base` in an object with threads, else null" {
            ThreadPointer = "thread.pointer": BY_TARGET.overloads(&[0]),
            WasmTlsBase = "wasm.tls.base": BY_TARGET,
        }
        "Only compiled, to `__tls_size` and `__tls_align` in an object with threads, else 0 and 1" {
            WasmTlsSize = "wasm.tls.size": BY_TARGET,
            WasmTlsAlign = "wasm.tls.align": BY_TARGET,
        }
        "Only compiled, to conversions between `half` and `float`" {
            WasmLoadF16 = "wasm.loadf16": BY_TARGET,
            WasmStoreF16 = "wasm.storef16": BY_TARGET,
            WasmSplatF16 = "wasm.splat": BY_TARGET,
            WasmExtractF16 = "wasm.extract.lane": BY_TARGET,
            WasmReplaceF16 = "wasm.replace.lane": BY_TARGET,
        }
        "Only compiled, to true, where only `llvm.assume` uses it" {
            TypeTest = "type.test": BY_TARGET,
        }
        "Only compiled, to the stack protector" {
            StackProtector = "stackprotector": BY_TARGET.with(P::FRAME),
            StackGuard = "stackguard": BY_TARGET,
        }
        "Only compiled, to an `atomicrmw` and a comparison" {
            X86AtomicAddCc = "x86.atomic.add.cc": BY_TARGET,
            X86AtomicSubCc = "x86.atomic.sub.cc": BY_TARGET,
        }
        "Only compiled, with the [feature](wasm-features.md) that they belong to" {
            EhTypeIdFor = "eh.typeid.for": BY_TARGET.with(P::NO_OUTLINE).overloads(&[1]),
            WasmThrow = "wasm.throw": BY_TARGET,
            WasmRethrow = "wasm.rethrow": BY_TARGET,
            WasmGetException = "wasm.get.exception": BY_TARGET,
            WasmGetEhSelector = "wasm.get.ehselector": BY_TARGET,
            WasmAtomicNotify = "wasm.memory.atomic.notify": BY_TARGET,
            WasmAtomicWait32 = "wasm.memory.atomic.wait32": BY_TARGET,
            WasmAtomicWait64 = "wasm.memory.atomic.wait64": BY_TARGET,
            WasmRelaxed = "wasm.relaxed.*": BY_TARGET,
            WasmRefNull = "wasm.ref.null.*": BY_TARGET,
            WasmRefIsNull = "wasm.ref.is_null.*": BY_TARGET,
            WasmTableGet = "wasm.table.get.*": BY_TARGET,
            WasmTableSet = "wasm.table.set.*": BY_TARGET,
            WasmTableSize = "wasm.table.size": BY_TARGET,
            WasmTableGrow = "wasm.table.grow.*": BY_TARGET,
            WasmTableFill = "wasm.table.fill.*": BY_TARGET,
            WasmTableCopy = "wasm.table.copy": BY_TARGET,
        }
        "Lowered by [the passes for coroutines](coroutines.md)" {
            Coroutine = "coro.*": BY_TARGET.with(P::FRAME),
        }
        "Optimized, but not compiled" {
            Deoptimize = "deoptimize*": BY_TARGET.with(P::FRAME),
            Guard = "guard": BY_TARGET.with(P::FRAME),
            GcRoot = "gcroot": BY_TARGET.with(P::FRAME),
            BranchFunnel = "icall.branch.funnel": BY_TARGET.with(P::FRAME),
            SpOnEntry = "sponentry": BY_TARGET.overloads(&[0]),
            Eh = "eh.*": BY_TARGET.with(P::NO_OUTLINE),
        }
    }
}
