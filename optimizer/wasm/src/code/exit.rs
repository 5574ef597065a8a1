//! The ways in which control leaves a block.

use super::Op;
use super::opcode::{self, Opcode};
use crate::ValType;

/// The end of a block. Its operands are on the stack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Exit {
    Jump(u32),
    /// Goes to the first target if the test holds, else to the second.
    Branch(Test, [u32; 2]),
    /// Goes to the target that the operand indexes, or to the last.
    Table(Vec<u32>),
    /// Stands for a tree of branches and tables until locals have been assigned.
    Switch(Box<Cases>),
    /// The whole block is the body of a `try`.
    Try(Box<Handlers>),
    Return,
    /// Throws again what the function's one legacy `catch_all` has caught.
    Rethrow,
    #[default]
    Unreachable,
}

/// The cases of a switch.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cases {
    /// Whether the operand is an `i64`.
    pub wide: bool,
    /// The values in ascending order, sign-extended from the operand's type.
    pub values: Vec<i64>,
    /// A target for each value, and then the default.
    pub targets: Vec<u32>,
}

/// A kind of exception. Its payload is an address, and its number is the one that `llvm.wasm.throw` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tag {
    Cpp,
    Longjmp,
}

impl Tag {
    pub const ALL: [Self; 2] = [Self::Cpp, Self::Longjmp];

    pub fn name(self) -> &'static str {
        ["__cpp_exception", "__c_longjmp"][self as usize]
    }
}

/// What a handler is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Catch {
    Tag(Tag),
    /// Any exception, a reference to which goes to this slot.
    Any(u32),
    /// Any exception, of which nothing is kept.
    Rest,
}

impl Catch {
    const LAST: u32 = i32::MAX as u32;

    /// Handlers are tried in the order of these numbers.
    pub fn number(self) -> u32 {
        match self {
            Self::Tag(tag) => tag as u32,
            Self::Any(slot) => Tag::ALL.len() as u32 + slot,
            Self::Rest => Self::LAST,
        }
    }

    pub fn from_number(number: u32) -> Self {
        match Tag::ALL.get(number as usize) {
            Some(&tag) => Self::Tag(tag),
            None if number == Self::LAST => Self::Rest,
            None => Self::Any(number - Tag::ALL.len() as u32),
        }
    }

    /// The name and the encoding of its clause in a `try_table`.
    pub fn clause(self) -> (&'static str, u8) {
        match self {
            Self::Tag(_) => ("catch", 0),
            Self::Rest => ("catch_all", 2),
            Self::Any(_) => ("catch_all_ref", 3),
        }
    }

    /// Where what was caught is parked.
    pub fn parking(self) -> Option<(ValType, u32)> {
        match self {
            Self::Tag(_) => Some((ValType::I32, 0)),
            Self::Any(slot) => Some((ValType::ExnRef, slot)),
            Self::Rest => None,
        }
    }
}

/// Where control goes from the body of a `try`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Handlers {
    pub is_legacy: bool,
    pub catches: Vec<Catch>,
    /// The block that follows if nothing is thrown, and then one for each catch.
    pub targets: Vec<u32>,
}

impl Handlers {
    /// Each catch with its target.
    pub fn clauses(&self) -> impl Iterator<Item = (Catch, u32)> {
        self.catches.iter().copied().zip(self.targets[1..].iter().copied())
    }
}

impl Exit {
    pub fn targets(&self) -> &[u32] {
        match self {
            Exit::Jump(target) => std::slice::from_ref(target),
            Exit::Branch(_, targets) => targets,
            Exit::Table(targets) => targets,
            Exit::Switch(cases) => &cases.targets,
            Exit::Try(handlers) => &handlers.targets,
            Exit::Return | Exit::Rethrow | Exit::Unreachable => &[],
        }
    }

    pub fn targets_mut(&mut self) -> &mut [u32] {
        match self {
            Exit::Jump(target) => std::slice::from_mut(target),
            Exit::Branch(_, targets) => targets,
            Exit::Table(targets) => targets,
            Exit::Switch(cases) => &mut cases.targets,
            Exit::Try(handlers) => &mut handlers.targets,
            Exit::Return | Exit::Rethrow | Exit::Unreachable => &mut [],
        }
    }
}

/// The last step of a branch's condition, held back until the layout says which way round it is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Test {
    /// The comparison of two operands. Without one, the test is that a single operand is not zero.
    pub comparison: Option<Opcode>,
    pub negated: bool,
}

impl Test {
    pub const NONZERO: Self = Self { comparison: None, negated: false };

    pub fn comparing(opcode: Opcode) -> Self {
        Self { comparison: Some(opcode), negated: false }
    }

    pub fn negated_if(self, negate: bool) -> Self {
        Self { negated: self.negated != negate, ..self }
    }

    /// Whether the test takes an `i32.eqz` that its opposite would not.
    pub fn needs_eqz(self) -> bool {
        self.negated && self.comparison.and_then(Opcode::negated).is_none()
    }

    pub fn write(self, ops: &mut Vec<Op>) {
        if let Some(comparison) = self.comparison {
            let opposite = comparison.negated().filter(|_| self.negated);
            ops.push(Op::Plain(opposite.unwrap_or(comparison)));
        }
        if self.needs_eqz() {
            ops.push(Op::Plain(opcode::EQZ.0));
        }
    }
}
