//! Writes the bitstream container. Each block is a stream of its own until it is put into the one around it.

use super::abbreviations::{self, Abbreviation, SHARED, Step};
use crate::ApInt;
use crate::bitcode::format::codes::stream::*;
use crate::bitcode::format::codes::{MAGIC, id};

/// How many bits say what an entry is, outside any block and inside one.
const OUTER_WIDTH: u32 = 2;
pub(super) const INNER_WIDTH: u32 = 4;

pub(super) struct Stream {
    id: u64,
    width: u32,
    abbreviations: &'static [Abbreviation],
    words: Vec<u32>,
    /// The bits after the last whole word.
    pending: u64,
    pending_len: u32,
}

impl Stream {
    /// The content of a block.
    pub fn new(id: u64) -> Self {
        let abbreviations = abbreviations::of_block(id);
        Self { id, width: INNER_WIDTH, abbreviations, words: Vec::new(), pending: 0, pending_len: 0 }
    }

    pub fn file() -> Self {
        let mut file = Self { width: OUTER_WIDTH, ..Self::new(id::MODULE) };
        MAGIC.iter().for_each(|&byte| file.fixed(byte.into(), 8));
        file
    }

    /// The block that defines the abbreviations of the others.
    pub fn block_info() -> Self {
        let mut block = Self::new(id::BLOCK_INFO);
        for id in SHARED {
            block.record(SET_BLOCK_ID, &[id]);
            block.define_abbreviations(id);
        }
        block
    }

    /// How many bits have been written.
    pub fn position(&self) -> u64 {
        32 * self.words.len() as u64 + u64::from(self.pending_len)
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.align();
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// A number of `width` bits, up to 32.
    fn fixed(&mut self, value: u64, width: u32) {
        self.pending |= value << self.pending_len;
        self.pending_len += width;
        if self.pending_len >= 32 {
            self.words.push(self.pending as u32);
            (self.pending, self.pending_len) = (self.pending >> 32, self.pending_len - 32);
        }
    }

    /// A number in chunks of `width` bits. The highest bit of a chunk says that another follows.
    pub fn variable(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_len) % 32);
    }

    /// Adds the entries of another stream, which has no block or blob, as those depend on their position.
    pub fn append(&mut self, other: &Self) {
        other.words.iter().for_each(|&word| self.fixed(word.into(), 32));
        self.fixed(other.pending, other.pending_len);
    }

    /// Adds a block, unless it is empty.
    pub fn block(&mut self, mut inner: Self) {
        if inner.position() == 0 {
            return;
        }
        inner.fixed(END_BLOCK, inner.width);
        inner.align();
        self.fixed(ENTER_BLOCK, self.width);
        self.variable(inner.id, 8);
        self.variable(inner.width.into(), 4);
        self.align();
        self.words.push(inner.words.len() as u32);
        self.words.extend(inner.words);
    }

    /// Defines the abbreviations that the blocks of an id use.
    pub fn define_abbreviations(&mut self, id: u64) {
        for abbreviation in abbreviations::of_block(id) {
            self.fixed(DEFINE_ABBREVIATION, self.width);
            self.variable(1 + abbreviation.steps.len() as u64, 5);
            for &step in [Step::Literal(abbreviation.code)].iter().chain(abbreviation.steps) {
                self.fixed(matches!(step, Step::Literal(_)).into(), 1);
                match step {
                    Step::Literal(value) => self.variable(value.into(), 8),
                    Step::Fixed(width) | Step::Variable(width) => {
                        self.fixed(if matches!(step, Step::Fixed(_)) { FIXED } else { VARIABLE }, 3);
                        self.variable(width.into(), 5);
                    }
                    Step::Array => self.fixed(ARRAY, 3),
                    Step::Char6 => self.fixed(CHAR6, 3),
                    Step::Blob => self.fixed(BLOB, 3),
                }
            }
        }
    }

    /// Adds a record, with the first abbreviation that can state it.
    pub fn record(&mut self, code: u64, fields: &[u64]) {
        let fitting = self.abbreviations.iter().position(|abbreviation| abbreviation.fits(code, fields));
        self.fixed(fitting.map_or(UNABBREVIATED, |index| FIRST_ABBREVIATION + index as u64), self.width);
        let (head, element) = match fitting {
            Some(index) => self.abbreviations[index].parts(),
            None => {
                self.variable(code, 6);
                (&[][..], Some(Step::Variable(6)))
            }
        };
        head.iter().zip(fields).for_each(|(&step, &field)| self.field(step, field));
        if let Some(step) = element {
            self.variable((fields.len() - head.len()) as u64, 6);
            fields[head.len()..].iter().for_each(|&field| self.field(step, field));
        }
    }

    fn field(&mut self, step: Step, field: u64) {
        match step {
            Step::Fixed(width) => self.fixed(field, width.into()),
            Step::Variable(width) => self.variable(field, width.into()),
            Step::Char6 => self.fixed(abbreviations::char6(field).unwrap_or(0).into(), 6),
            Step::Literal(_) | Step::Array | Step::Blob => {}
        }
    }

    /// Adds a record that ends with a field for each byte of `text`.
    pub fn text_record(&mut self, code: u64, head: &[u64], text: &[u8]) {
        let mut fields = Vec::with_capacity(head.len() + text.len());
        fields.extend(head);
        push_text(&mut fields, text);
        self.record(code, &fields);
    }

    /// Adds a record that ends with a blob, which only an abbreviation can state.
    pub fn blob_record(&mut self, code: u64, head: &[u64], blob: &[u8]) {
        self.record(code, head);
        self.variable(blob.len() as u64, 6);
        self.align();
        blob.iter().for_each(|&byte| self.fixed(byte.into(), 8));
        self.align();
    }
}

/// A signed number has its sign in the lowest bit. Negative zero stands for the lowest number.
pub(super) fn signed(number: i64) -> u64 {
    number.unsigned_abs() << 1 | u64::from(number < 0)
}

pub(super) fn push_text(fields: &mut Vec<u64>, text: &[u8]) {
    fields.extend(text.iter().map(|&byte| u64::from(byte)));
}

/// The words of an integer, lowest first and each as if signed, without the zeros at the top.
pub(super) fn wide_fields(int: &ApInt) -> Vec<u64> {
    let len = int.active_bits().div_ceil(64).max(1) as usize;
    int.words()[..len].iter().map(|&word| signed(word as i64)).collect()
}
