//! What an instruction does: its operation, the layout of its operands and its effects.

mod call;
mod effects;
mod flags;
mod intrinsic;
mod mangling;
mod operators;

pub use call::{Call, CallInfo, CallInfoId, CallingConvention, TailKind};
pub use effects::Effects;
pub(crate) use flags::{allowed_flags, holds_floats};
pub use intrinsic::Intrinsic;
pub(crate) use mangling::{intrinsic_stem, mangle_type};
pub use operators::*;

use crate::{Align, Symbol, Type};

/// How an instruction touches memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// The alignment of the address.
    pub align: Align,
    /// Whether it is `volatile`.
    pub volatile: bool,
    /// Its ordering, if it is atomic.
    pub ordering: Option<AtomicOrdering>,
    /// Its `syncscope`; empty for the whole system.
    pub scope: Symbol,
}

impl Access {
    /// An access that is neither volatile nor atomic.
    pub const fn plain(align: Align) -> Self {
        Self { align, volatile: false, ordering: None, scope: Symbol::EMPTY }
    }

    /// Whether it is neither volatile nor atomic.
    #[inline]
    pub fn is_plain(self) -> bool {
        !self.volatile && self.ordering.is_none()
    }
}

/// An operation, with all of it that is not an operand. Each case lists its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Op {
    /// `[lhs, rhs]`
    Binary(BinOp),
    /// `[value]`
    FNeg,
    /// `[value]`
    Cast(CastOp),
    /// `[lhs, rhs]`
    ICmp(IntPredicate),
    /// `[lhs, rhs]`
    FCmp(FloatPredicate),
    /// `[condition, if true, if false]`
    Select,
    /// `[value]`
    Freeze,
    /// `[value, block, value, block, …]`, with one pair for each incoming edge.
    Phi,
    /// `[count]`; the count is `i32 1` when the text has none.
    Alloca {
        /// The type of one element.
        allocated: Type,
        /// The alignment.
        align: Align,
        /// `inalloca`
        in_alloca: bool,
        /// `swifterror`
        swift_error: bool,
    },
    /// `[pointer]`
    Load(Access),
    /// `[value, pointer]`
    Store(Access),
    /// `[pointer, indices…]`, with the type that the first index counts.
    Gep(Type),
    /// `[]`, with its ordering and `syncscope`.
    Fence(AtomicOrdering, Symbol),
    /// `[pointer, expected, new]`
    CmpXchg {
        /// The access, with the ordering on success.
        access: Access,
        /// The ordering on failure.
        failure: AtomicOrdering,
        /// Whether it may fail spuriously.
        weak: bool,
    },
    /// `[pointer, value]`
    AtomicRmw(RmwOp, Access),
    /// `[aggregate, indices…]`; the indices are `i32` constants, read as unsigned.
    ExtractValue,
    /// `[aggregate, value, indices…]`
    InsertValue,
    /// `[vector, index]`
    ExtractElement,
    /// `[vector, value, index]`
    InsertElement,
    /// `[first, second, constant mask]`
    ShuffleVector,
    /// `[callee, arguments…, bundle operands…]`
    Call(CallInfoId),
    /// `[list]`
    VaArg,
    /// `[clauses…]`; a clause of array type is a filter.
    LandingPad {
        /// `cleanup`
        cleanup: bool,
    },
    /// `[catchswitch, arguments…]`
    CatchPad,
    /// `[parent or none, arguments…]`
    CleanupPad,
    /// An instruction of the target, whose meaning only its code generator knows. It is pure, and never printed.
    Target {
        /// Which instruction.
        opcode: u16,
        /// Its immediate.
        immediate: u32,
    },
    /// `[]` or `[value]`
    Ret,
    /// `[target]`
    Br,
    /// `[condition, if true, if false]`
    CondBr,
    /// `[value, default, case, target, case, target, …]`
    Switch,
    /// `[address, targets…]`
    IndirectBr,
    /// `[callee, arguments…, bundle operands…, normal, unwind]`
    Invoke(CallInfoId),
    /// `[callee, arguments…, bundle operands…, default, indirect targets…]`
    CallBr(CallInfoId),
    /// `[exception]`
    Resume,
    /// `[parent or none, handlers…]`, then the unwind target unless it unwinds to the caller.
    CatchSwitch {
        /// Whether there is no unwind target.
        to_caller: bool,
    },
    /// `[catchpad, target]`
    CatchRet,
    /// `[cleanuppad]` or `[cleanuppad, unwind target]`
    CleanupRet,
    /// `[]`
    Unreachable,
}

impl Op {
    /// An ordinary `alloca`.
    pub const fn alloca(allocated: Type, align: Align) -> Self {
        Self::Alloca { allocated, align, in_alloca: false, swift_error: false }
    }

    /// Whether this ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        use Op::*;
        matches!(
            self,
            Ret | Br
                | CondBr
                | Switch
                | IndirectBr
                | Invoke(_)
                | CallBr(_)
                | Resume
                | CatchSwitch { .. }
                | CatchRet
                | CleanupRet
                | Unreachable
        )
    }

    /// Whether this is a `br` or `switch`, whose edges can be split and redirected freely.
    #[inline]
    pub fn is_plain_branch(self) -> bool {
        matches!(self, Self::Br | Self::CondBr | Self::Switch)
    }

    /// Whether this receives an exception, and so must come right after the phis of its block.
    #[inline]
    pub fn is_pad(self) -> bool {
        matches!(self, Self::LandingPad { .. } | Self::CatchPad | Self::CleanupPad | Self::CatchSwitch { .. })
    }

    /// The details of a `call`, `invoke` or `callbr`.
    #[inline]
    pub fn call_info(self) -> Option<CallInfoId> {
        match self {
            Self::Call(info) | Self::Invoke(info) | Self::CallBr(info) => Some(info),
            _ => None,
        }
    }

    /// The keyword that starts the instruction.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Binary(op) => op.keyword(),
            Self::Cast(op) => op.keyword(),
            Self::FNeg => "fneg",
            Self::ICmp(_) => "icmp",
            Self::FCmp(_) => "fcmp",
            Self::Select => "select",
            Self::Freeze => "freeze",
            Self::Phi => "phi",
            Self::Alloca { .. } => "alloca",
            Self::Load(_) => "load",
            Self::Store(_) => "store",
            Self::Gep(_) => "getelementptr",
            Self::Fence(..) => "fence",
            Self::CmpXchg { .. } => "cmpxchg",
            Self::AtomicRmw(..) => "atomicrmw",
            Self::ExtractValue => "extractvalue",
            Self::InsertValue => "insertvalue",
            Self::ExtractElement => "extractelement",
            Self::InsertElement => "insertelement",
            Self::ShuffleVector => "shufflevector",
            Self::Call(_) => "call",
            Self::VaArg => "va_arg",
            Self::LandingPad { .. } => "landingpad",
            Self::CatchPad => "catchpad",
            Self::CleanupPad => "cleanuppad",
            Self::Target { .. } => "target",
            Self::Ret => "ret",
            Self::Br | Self::CondBr => "br",
            Self::Switch => "switch",
            Self::IndirectBr => "indirectbr",
            Self::Invoke(_) => "invoke",
            Self::CallBr(_) => "callbr",
            Self::Resume => "resume",
            Self::CatchSwitch { .. } => "catchswitch",
            Self::CatchRet => "catchret",
            Self::CleanupRet => "cleanupret",
            Self::Unreachable => "unreachable",
        }
    }
}
