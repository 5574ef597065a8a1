//! Typed ids, and the one-word handle that names any operand.

use std::fmt;

use cranelift_entity::entity_impl;

use crate::{Intrinsic, Type};

/// An instruction of one function.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Inst(u32);
entity_impl!(Inst, "inst");

/// A basic block of one function.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "block");

/// A function, variable, alias or ifunc of one module. Ids follow the module's order.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Global(u32);
entity_impl!(Global, "global");

/// An operand. Equal constants have equal handles, and small integers live in the handle itself.
///
/// There is no `Ord`: the handle of a constant depends on which thread interned it first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(u32);

/// What a [`Value`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// The result of an instruction.
    Inst(Inst),
    /// The parameter at this position.
    Param(u32),
    /// A branch target, or the origin of an incoming value of a phi.
    Block(Block),
    /// A constant, such as the address of a global. [`Context::constant`](crate::Context::constant) tells which.
    Const,
}

const TAG_SHIFT: u32 = 29;
const PAYLOAD: u32 = (1 << TAG_SHIFT) - 1;
const INST: u32 = 0;
const PARAM: u32 = 1;
const BLOCK: u32 = 2;
const GLOBAL: u32 = 3;
const INTERNED: u32 = 4;
const SMALL_INT: u32 = 5;
const INTRINSIC: u32 = 6;

const SMALL_BITS: u32 = 26;
const SMALL_WIDTHS: [u32; 8] = [1, 8, 16, 32, 64, 128, 0, 0];

impl Value {
    /// `i1 false`
    pub const FALSE: Self = Self::tagged(SMALL_INT, 0);
    /// `i1 true`
    pub const TRUE: Self = Self::tagged(SMALL_INT, (1 << SMALL_BITS) - 1);
    /// `ptr null`
    pub const NULL: Self = Self::interned(0);

    const fn tagged(tag: u32, payload: u32) -> Self {
        debug_assert!(payload <= PAYLOAD);
        Self(tag << TAG_SHIFT | payload)
    }

    #[inline]
    fn payload_of(self, tag: u32) -> Option<u32> {
        (self.0 >> TAG_SHIFT == tag).then_some(self.0 & PAYLOAD)
    }

    /// The parameter at `index`.
    #[inline]
    pub const fn param(index: u32) -> Self {
        Self::tagged(PARAM, index)
    }

    /// What this handle names.
    #[inline]
    pub fn kind(self) -> ValueKind {
        let payload = self.0 & PAYLOAD;
        match self.0 >> TAG_SHIFT {
            INST => ValueKind::Inst(Inst(payload)),
            PARAM => ValueKind::Param(payload),
            BLOCK => ValueKind::Block(Block(payload)),
            _ => ValueKind::Const,
        }
    }

    /// The instruction that this is the result of.
    #[inline]
    pub fn as_inst(self) -> Option<Inst> {
        self.payload_of(INST).map(Inst)
    }

    /// The position of the parameter that this is.
    #[inline]
    pub fn as_param(self) -> Option<u32> {
        self.payload_of(PARAM)
    }

    /// The block that this is.
    #[inline]
    pub fn as_block(self) -> Option<Block> {
        self.payload_of(BLOCK).map(Block)
    }

    /// The global that this is the address of.
    #[inline]
    pub fn as_global(self) -> Option<Global> {
        self.payload_of(GLOBAL).map(Global)
    }

    /// The intrinsic that this callee is.
    #[inline]
    pub fn as_intrinsic(self) -> Option<Intrinsic> {
        self.payload_of(INTRINSIC).and_then(|index| Intrinsic::ALL.get(index as usize).copied())
    }

    /// Whether this means the same in every function: it is no instruction, parameter or block.
    #[inline]
    pub fn is_const(self) -> bool {
        self.0 >> TAG_SHIFT >= GLOBAL
    }

    /// The width and the sign-extended value of an integer constant, if it is small enough to live in the handle.
    /// This is a fast path: [`Context::as_int`](crate::Context::as_int) knows all integers.
    #[inline]
    pub fn as_small_int(self) -> Option<(u32, i64)> {
        let payload = self.payload_of(SMALL_INT)?;
        let signed = ((payload << (32 - SMALL_BITS)) as i32) >> (32 - SMALL_BITS);
        Some((SMALL_WIDTHS[(payload >> SMALL_BITS) as usize & 7], signed.into()))
    }

    /// The raw handle, for hashing. Output must never depend on how the bits of two constants compare.
    #[inline]
    pub fn bits(self) -> u32 {
        self.0
    }

    pub(crate) const fn interned(index: u32) -> Self {
        Self::tagged(INTERNED, index)
    }

    #[inline]
    pub(crate) fn as_interned(self) -> Option<u32> {
        self.payload_of(INTERNED)
    }

    /// The inline form of an integer, given sign-extended from `width`, if it has one.
    #[inline]
    pub(crate) fn small_int(width: u32, signed: i64) -> Option<Self> {
        let class = match width {
            1 => 0,
            8 => 1,
            16 => 2,
            32 => 3,
            64 => 4,
            128 => 5,
            _ => return None,
        };
        let fits = (-1 << (SMALL_BITS - 1)..1 << (SMALL_BITS - 1)).contains(&signed);
        fits.then(|| Self::tagged(SMALL_INT, class << SMALL_BITS | signed as u32 & ((1 << SMALL_BITS) - 1)))
    }
}

impl From<Inst> for Value {
    #[inline]
    fn from(inst: Inst) -> Self {
        Self::tagged(INST, inst.0)
    }
}

impl From<Block> for Value {
    #[inline]
    fn from(block: Block) -> Self {
        Self::tagged(BLOCK, block.0)
    }
}

impl From<Global> for Value {
    #[inline]
    fn from(global: Global) -> Self {
        Self::tagged(GLOBAL, global.0)
    }
}

impl From<Intrinsic> for Value {
    #[inline]
    fn from(intrinsic: Intrinsic) -> Self {
        Self::tagged(INTRINSIC, intrinsic as u32)
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((width, value)) = self.as_small_int() {
            return write!(f, "{:?} {value}", Type::int(width));
        }
        if let Some(intrinsic) = self.as_intrinsic() {
            return write!(f, "llvm.{intrinsic}");
        }
        let prefix = ["inst", "param", "block", "global", "const"][(self.0 >> TAG_SHIFT) as usize];
        write!(f, "{prefix}{}", self.0 & PAYLOAD)
    }
}
