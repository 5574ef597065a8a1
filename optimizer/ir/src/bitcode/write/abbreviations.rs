//! The abbreviations for the records that most of a file is made of. Any other record has six-bit chunks throughout.

use Step::*;

use super::stream::INNER_WIDTH;
use crate::bitcode::format::codes::stream::{CHARACTERS, FIRST_ABBREVIATION};
use crate::bitcode::format::codes::{constant, debug, id, inst, metadata, names};

/// How a field is stored.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Literal(u8),
    Fixed(u8),
    Variable(u8),
    /// All other fields are stored as the next step says.
    Array,
    Char6,
    Blob,
}

pub(super) struct Abbreviation {
    pub code: u8,
    pub steps: &'static [Step],
}

impl Abbreviation {
    /// The steps of the first fields, and that of all others if there can be more.
    pub fn parts(&self) -> (&'static [Step], Option<Step>) {
        match self.steps {
            [head @ .., Array, element] => (head, Some(*element)),
            [head @ .., Blob] | head => (head, None),
        }
    }

    pub fn fits(&self, code: u64, fields: &[u64]) -> bool {
        let holds = |step: Step, field: u64| match step {
            Literal(value) => field == value.into(),
            Fixed(width) => field >> width == 0,
            Char6 => char6(field).is_some(),
            _ => true,
        };
        code == self.code.into() && {
            let (head, element) = self.parts();
            fields.split_at_checked(head.len()).is_some_and(|(first, rest)| {
                head.iter().zip(first).all(|(&step, &field)| holds(step, field))
                    && rest.iter().all(|&field| element.is_some_and(|step| holds(step, field)))
            })
        }
    }
}

/// The number of a character that six bits can state.
pub(super) fn char6(field: u64) -> Option<u8> {
    const NUMBERS: [u8; 128] = {
        let (mut numbers, mut index) = ([0; 128], 0);
        while index < CHARACTERS.len() {
            numbers[CHARACTERS[index] as usize] = index as u8 + 1;
            index += 1;
        }
        numbers
    };
    NUMBERS.get(usize::try_from(field).ok()?)?.checked_sub(1)
}

/// The blocks whose abbreviations the module defines once. The string table is outside it, and defines its own.
pub(super) const SHARED: [u64; 4] = [id::FUNCTION, id::CONSTANTS, id::VALUE_NAMES, id::METADATA];

macro_rules! abbreviations {
    ($($code:expr => $steps:expr,)*) => {
        const {
            let all: &[Abbreviation] = &[$(Abbreviation { code: $code as u8, steps: &$steps }),*];
            assert!(FIRST_ABBREVIATION + all.len() as u64 <= 1 << INNER_WIDTH);
            all
        }
    };
}

pub(super) fn of_block(id: u64) -> &'static [Abbreviation] {
    const VALUE: Step = Variable(6);
    const TYPE: Step = Variable(5);
    const ALIGN: Step = Fixed(3);
    const ZERO: Step = Literal(0);
    match id {
        id::FUNCTION => abbreviations! {
            inst::LOAD => [VALUE, TYPE, ALIGN, ZERO],
            inst::STORE => [VALUE, VALUE, ALIGN, ZERO],
            inst::GEP => [Fixed(3), TYPE, Array, VALUE],
            inst::CALL => [Variable(6), Fixed(16), TYPE, Array, VALUE],
            inst::BR => [Array, Variable(6)],
            inst::BINARY => [VALUE, VALUE, Fixed(4)],
            inst::BINARY => [VALUE, VALUE, Fixed(4), Variable(3)],
            inst::COMPARE => [VALUE, VALUE, Fixed(6)],
            inst::CAST => [VALUE, TYPE, Fixed(4)],
            inst::ALLOCA => [TYPE, TYPE, Variable(8), Fixed(7)],
            debug::SAME_LOCATION => [],
            debug::LOCATION => [Variable(8), Variable(6), Variable(8), Variable(6), ZERO, ZERO, ZERO],
        },
        id::CONSTANTS => abbreviations! {
            constant::SET_TYPE => [TYPE],
            constant::NULL => [],
            constant::INTEGER => [Variable(8)],
            constant::AGGREGATE => [Array, Variable(8)],
            constant::STRING => [Array, Fixed(7)],
            constant::STRING => [Array, Fixed(8)],
        },
        id::VALUE_NAMES => abbreviations! {
            names::VALUE_NAME => [Variable(8), Array, Char6],
            names::VALUE_NAME => [Variable(8), Array, Fixed(8)],
            names::BLOCK_NAME => [Variable(6), Array, Char6],
            names::BLOCK_NAME => [Variable(6), Array, Fixed(8)],
        },
        id::METADATA => abbreviations! {
            metadata::STRINGS => [Variable(6), Variable(6), Blob],
            metadata::INDEX_OFFSET => [Fixed(32), Fixed(32)],
            metadata::VALUE => [TYPE, Variable(8)],
        },
        id::STRING_TABLE => abbreviations! { names::STRINGS => [Blob], },
        _ => &[],
    }
}
