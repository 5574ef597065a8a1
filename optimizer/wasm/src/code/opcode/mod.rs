//! The WebAssembly instructions that the code generator writes, and what it knows about each.
//!
//! `table` has them all. A row names one [`Opcode`], or the forms of one operation as a [`Pair`] or a [`Family`].

mod table;
#[cfg(test)]
mod tests;

use std::fmt;

pub(crate) use table::*;

use crate::{Features, ValType};

/// An instruction without its immediates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Opcode(u16);

/// An operation at 32 and at 64 bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Pair(pub Opcode, pub Opcode);

/// An operation on lanes, or on memory, of several widths. Each is twice the one before.
#[derive(Clone, Copy)]
pub(crate) struct Family {
    narrowest: u32,
    forms: &'static [Opcode],
}

/// What follows an opcode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Immediate {
    /// Nothing but this many zeros, such as the index of the one memory. They count as part of the opcode.
    Zeros(u8),
    Lane,
    /// Sixteen bytes.
    Vector,
    /// An alignment and an offset.
    Memory,
    MemoryAndLane,
    /// What its own case of [`Op`](super::Op) holds.
    Own,
}

/// What an instruction leaves on the stack.
#[derive(Clone, Copy)]
enum Gives {
    Nothing,
    /// The type that its name starts with.
    Named,
    /// One lane of the shape that its name starts with.
    Lane,
    I32,
    /// A type that depends on its operands or its immediate.
    Any,
}

/// How many operands an instruction takes, what it gives, and its immediate.
#[derive(Clone, Copy)]
struct Class(u8, Gives, Immediate);

/// The opcodes that share a prefix. They are numbered from `first` on.
#[derive(Clone, Copy)]
struct Page {
    prefix: Option<u8>,
    first: u16,
}

const CORE: Page = Page { prefix: None, first: 0 };
const MISC: Page = Page { prefix: Some(0xfc), first: 0xd2 };
const ATOMIC: Page = Page { prefix: Some(0xfe), first: 0xe4 };
const SIMD: Page = Page { prefix: Some(0xfd), first: 0x134 };
const COUNT: usize = SIMD.first as usize + 0x114;

/// An instruction as the table states it.
struct Row {
    name: &'static str,
    page: Page,
    code: u16,
    class: Class,
    feature: Features,
}

#[derive(Clone, Copy)]
struct Info {
    name: &'static str,
    bytes: [u8; 4],
    len: u8,
    class: Class,
    result: Option<ValType>,
    feature: Features,
    negated: Option<Opcode>,
    commuted: Option<Opcode>,
}

/// By opcode. One that is not in the table has no name.
static INFO: [Info; COUNT] = {
    let unused = Row { name: "", page: CORE, code: 0, class: STATEMENT, feature: Features::empty() };
    let (mut table, mut index) = ([Info::new(&unused); COUNT], 0);
    while index < ROWS.len() + simd::ROWS.len() {
        let row = if index < ROWS.len() { &ROWS[index] } else { &simd::ROWS[index - ROWS.len()] };
        let entry = &mut table[(row.page.first + row.code) as usize];
        assert!(entry.name.is_empty(), "two rows have one opcode");
        *entry = Info::new(row);
        index += 1;
    }
    let mut index = 0;
    while index < 2 * (NEGATIONS.len() + COMMUTATIONS.len()) {
        let (wide, at) = (index % 2 == 1, index / 2);
        let (a, b) = if at < NEGATIONS.len() { NEGATIONS[at] } else { COMMUTATIONS[at - NEGATIONS.len()] };
        let (a, b) = (a.at(wide), b.at(wide));
        if at < NEGATIONS.len() {
            (table[a.0 as usize].negated, table[b.0 as usize].negated) = (Some(b), Some(a));
        } else {
            (table[a.0 as usize].commuted, table[b.0 as usize].commuted) = (Some(b), Some(a));
        }
        index += 1;
    }
    table
};

impl Info {
    const fn new(row: &Row) -> Self {
        let (bytes, len) = match row.page.prefix {
            None => ([row.code as u8, 0, 0, 0], 1),
            Some(prefix) if row.code < 0x80 => ([prefix, row.code as u8, 0, 0], 2),
            Some(prefix) => ([prefix, row.code as u8 | 0x80, (row.code >> 7) as u8, 0], 3),
        };
        let zeros = if let Immediate::Zeros(count) = row.class.2 { count } else { 0 };
        let result = match (row.class.1, row.name.as_bytes()) {
            (Gives::Nothing | Gives::Any, _) => None,
            (Gives::Named, [b'v', ..] | [_, _, b'x', ..] | [_, _, _, b'x', ..]) => Some(ValType::V128),
            (Gives::Named | Gives::Lane, [b'f', b'3', ..]) => Some(ValType::F32),
            (Gives::Named | Gives::Lane, [b'f', b'6', ..]) => Some(ValType::F64),
            (Gives::Named | Gives::Lane, [b'i', b'6', ..]) => Some(ValType::I64),
            _ => Some(ValType::I32),
        };
        let Row { name, class, feature, .. } = *row;
        Self { name, bytes, len: len + zeros, class, result, feature, negated: None, commuted: None }
    }
}

impl Opcode {
    const fn new(forms: &[Self]) -> Self {
        forms[0]
    }

    /// A number that stands for it within the compiler.
    pub fn index(self) -> u16 {
        self.0
    }

    pub fn from_index(index: u16) -> Self {
        Self(index)
    }

    /// The first instruction that has this name in the text format.
    pub fn named(name: &str) -> Option<Self> {
        INFO.iter().position(|info| !name.is_empty() && info.name == name).map(|index| Self(index as u16))
    }

    fn info(self) -> &'static Info {
        &INFO[usize::from(self.0)]
    }

    /// Its encoding.
    pub fn bytes(self) -> &'static [u8] {
        &self.info().bytes[..self.info().len.into()]
    }

    pub fn immediate(self) -> Immediate {
        self.info().class.2
    }

    /// How many values it takes from the stack, leaving aside what a call, a branch or the end of a scope carries.
    pub fn pops(self) -> usize {
        self.info().class.0.into()
    }

    /// How many it leaves, likewise.
    pub fn pushes(self) -> usize {
        usize::from(!matches!(self.info().class.1, Gives::Nothing))
    }

    /// The type of its result, if it has one that is always the same.
    pub fn result(self) -> Option<ValType> {
        self.info().result
    }

    /// The extension that it belongs to, if any.
    pub fn feature(self) -> Features {
        self.info().feature
    }

    pub fn is_atomic(self) -> bool {
        self.feature() == Features::ATOMICS
    }

    /// Whether it compares two numbers.
    pub fn is_comparison(self) -> bool {
        matches!(self.info().class, Class(2, Gives::I32, Immediate::Zeros(0)))
    }

    /// The comparison with the opposite result.
    pub fn negated(self) -> Option<Self> {
        self.info().negated
    }

    /// The operation that gives the same result with its two operands exchanged.
    pub fn commuted(self) -> Option<Self> {
        self.info().commuted
    }
}

/// Its name in the text format.
impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.info().name)
    }
}

impl Pair {
    const fn new(forms: &[Opcode; 2]) -> Self {
        Self(forms[0], forms[1])
    }

    pub const fn at(self, wide: bool) -> Opcode {
        if wide { self.1 } else { self.0 }
    }
}

impl Family {
    const fn new(narrowest: u32, forms: &'static [Opcode]) -> Self {
        Self { narrowest, forms }
    }

    fn forms(self) -> impl Iterator<Item = (u32, Opcode)> {
        (0..).zip(self.forms).map(move |(index, &form)| (self.narrowest << index, form))
    }

    pub fn at(self, bits: u32) -> Option<Opcode> {
        self.forms().find(|form| form.0 == bits).map(|form| form.1)
    }

    /// The form of an operation that is known to have one.
    pub fn of(self, bits: u32) -> Opcode {
        self.at(bits).expect("the instruction exists for this width")
    }

    /// The width of the form that `opcode` is, if it is one.
    pub fn width_of(self, opcode: Opcode) -> Option<u32> {
        self.forms().find(|form| form.1 == opcode).map(|form| form.0)
    }
}

/// The load and the store of a whole value.
pub(crate) fn load_and_store(ty: ValType) -> (Opcode, Opcode) {
    match ty {
        ValType::I32 => (LOAD.0, STORE.0),
        ValType::I64 => (LOAD.1, STORE.1),
        ValType::F32 => (F_LOAD.0, F_STORE.0),
        ValType::F64 => (F_LOAD.1, F_STORE.1),
        ValType::V128 => (simd::LOAD, simd::STORE),
        _ => unreachable!("a reference is never in memory"),
    }
}
