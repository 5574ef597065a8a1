//! What an instruction does: its operation, the layout of its operands and its effects.

mod call;
mod effects;
mod flags;
mod operators;

pub use call::{Call, CallInfo, CallInfoId, CallingConvention, TailKind};
pub use effects::Effects;
pub(crate) use flags::{allowed_flags, holds_floats};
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
#[derive(Clone, Copy, Debug, Eq, Hash)]
#[allow(clippy::derived_hash_with_manual_eq, reason = "it compares every field, as a derived one does")]
#[non_exhaustive]
#[repr(u8)]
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
        /// The alignment.
        align: Align,
        /// `inalloca`
        in_alloca: bool,
        /// `swifterror`
        swift_error: bool,
        /// The type of one element.
        allocated: Type,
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
        /// The ordering on failure.
        failure: AtomicOrdering,
        /// Whether it may fail spuriously.
        weak: bool,
        /// The access, with the ordering on success.
        access: Access,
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
    /// An instruction of the target, whose meaning only its code generator knows. The reader has no syntax for it.
    Target {
        /// Which instruction.
        opcode: u16,
        /// Its immediate.
        immediate: u32,
        /// Whether it depends on its operands alone. If not, it may have any effect.
        is_pure: bool,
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

const _: () = assert!(size_of::<Op>() == 12);

/// Written out so that a comparison with a case such as `Op::Phi` is inlined as a test of one byte.
impl PartialEq for Op {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        use Op::*;
        std::mem::discriminant(self) == std::mem::discriminant(other)
            && (matches!(other, Phi | Select | Br | CondBr | Switch | Ret | Unreachable) || self.has_fields_of(other))
    }
}

impl Op {
    /// Whether two operations of one case are equal.
    fn has_fields_of(&self, other: &Self) -> bool {
        use Op::*;
        match *self {
            Binary(op) => matches!(*other, Binary(it) if it == op),
            Cast(op) => matches!(*other, Cast(it) if it == op),
            ICmp(predicate) => matches!(*other, ICmp(it) if it == predicate),
            FCmp(predicate) => matches!(*other, FCmp(it) if it == predicate),
            Alloca { align, in_alloca, swift_error, allocated } => matches!(
                *other,
                Alloca { align: a, in_alloca: b, swift_error: c, allocated: d }
                    if (a, b, c, d) == (align, in_alloca, swift_error, allocated)
            ),
            Load(access) | Store(access) => matches!(*other, Load(it) | Store(it) if it == access),
            Gep(ty) => matches!(*other, Gep(it) if it == ty),
            Fence(ordering, scope) => matches!(*other, Fence(a, b) if (a, b) == (ordering, scope)),
            CmpXchg { failure, weak, access } => {
                matches!(*other, CmpXchg { failure: a, weak: b, access: c } if (a, b, c) == (failure, weak, access))
            }
            AtomicRmw(op, access) => matches!(*other, AtomicRmw(a, b) if (a, b) == (op, access)),
            Call(info) | Invoke(info) | CallBr(info) => other.call_info() == Some(info),
            LandingPad { cleanup } => matches!(*other, LandingPad { cleanup: it } if it == cleanup),
            Target { opcode, immediate, .. } => {
                matches!(*other, Target { opcode: a, immediate: b, .. } if (a, b) == (opcode, immediate))
            }
            CatchSwitch { to_caller } => matches!(*other, CatchSwitch { to_caller: it } if it == to_caller),
            FNeg | Select | Freeze | Phi | ExtractValue | InsertValue | ExtractElement | InsertElement
            | ShuffleVector | VaArg | CatchPad | CleanupPad | Ret | Br | CondBr | Switch | IndirectBr | Resume
            | CatchRet | CleanupRet | Unreachable => true,
        }
    }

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
