//! The bitstream container: nested blocks of records, which abbreviations pack.

use std::sync::Arc;

use super::abbreviations::{Abbreviation, unabbreviated};
use super::bits::Bits;
use super::error::{at, fail};
use crate::bitcode::format::codes::id;
use crate::bitcode::format::codes::stream::*;
use crate::read::{Parsed, error_at};

/// Takes a block, and the code and the fields of one of its records.
type RecordReader<'a, B> = dyn FnMut(&B, u64, &[u64]) -> Parsed<()> + 'a;

/// Several times what LLVM uses.
const MAX_ABBREVIATIONS: usize = 128;

type Abbreviations = Arc<Vec<Abbreviation>>;

/// The abbreviations that every block of an id starts with.
#[derive(Default)]
pub(super) struct BlockInfo([Option<Abbreviations>; id::SYNC_SCOPES as usize + 1]);

impl BlockInfo {
    pub fn read(bytes: &[u8], span: Span) -> Parsed<Self> {
        let (mut info, mut fields, mut target) = (Self::default(), Vec::new(), None);
        let mut block = info.enter(bytes, span);
        loop {
            let entry = block.next(&mut fields)?;
            let defined = block.abbreviations.take();
            if let Some(slot) = target.and_then(|id| info.0.get_mut(id)).filter(|_| defined.is_some()) {
                *slot = defined;
            }
            match entry {
                Entry::End => return Ok(info),
                Entry::Record(SET_BLOCK_ID) => target = fields.first().and_then(|&id| usize::try_from(id).ok()),
                // The other records name blocks and records, for tools that dump a file.
                _ => {}
            }
        }
    }

    pub fn enter<'a>(&self, bytes: &'a [u8], span: Span) -> BlockReader<'a> {
        let abbreviations = usize::try_from(span.id).ok().and_then(|id| self.0.get(id)?.clone());
        BlockReader { bytes, pos: span.start, span, abbreviations, entry: span.start }
    }
}

/// Where the content of a block is, in bits.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub id: u64,
    pub start: usize,
    pub end: usize,
    /// How many bits say what an entry is.
    width: u32,
}

impl Span {
    /// Reads the header of a block that has to end by `limit`, and moves past the block.
    pub fn read(bits: &mut Bits, limit: usize) -> Parsed<Self> {
        let (at, id, width) = (bits.pos() / 8, bits.variable(8), bits.variable(4));
        bits.align(0);
        let (words, start) = (bits.fixed(32), bits.pos());
        let end = start as u64 + 32 * words;
        if end > limit as u64 {
            let size = bits.bytes.len();
            if end / 8 > size as u64 && limit == size * 8 {
                return error_at(
                    at,
                    format!("the file is cut short: it has {size} bytes, and a block needs {}", end / 8),
                );
            }
            return error_at(at, "a block is longer than the one around it");
        } else if !(2..=32).contains(&width) {
            return error_at(at, format!("the entries of a block cannot start with {width} bits"));
        }
        bits.align(words as usize);
        Ok(Self { id, start, end: end as usize, width: width as u32 })
    }

    /// Its size in bits.
    pub fn len(self) -> usize {
        self.end - self.start
    }
}

pub(super) enum Entry {
    End,
    /// A block inside, which has been stepped over.
    Block(Span),
    /// A record of this code.
    Record(u64),
}

pub(super) struct BlockReader<'a> {
    bytes: &'a [u8],
    /// The bit at which the next entry starts.
    pos: usize,
    span: Span,
    abbreviations: Option<Abbreviations>,
    /// The bit at which the last entry starts.
    pub entry: usize,
}

impl<'a> BlockReader<'a> {
    /// The byte at which the last entry starts.
    #[inline]
    pub fn offset(&self) -> usize {
        self.entry / 8
    }

    /// The bit at which the next entry starts.
    pub fn position(&self) -> usize {
        self.pos
    }

    /// How many bits are left.
    #[inline]
    pub fn remaining(&self) -> usize {
        self.span.end.saturating_sub(self.pos)
    }

    /// Goes on at another bit of the block.
    pub fn seek(&mut self, bit: u64) -> Parsed<()> {
        self.inside(bit).map(|pos| self.pos = pos)
    }

    fn inside(&self, bit: u64) -> Parsed<usize> {
        let is_inside = (self.span.start as u64..self.span.end as u64).contains(&bit);
        if is_inside { Ok(bit as usize) } else { error_at(self.span.start / 8, "an index points outside its block") }
    }

    /// The next entry. If it is a record, `fields` holds its numbers.
    #[inline(always)]
    pub fn next(&mut self, fields: &mut Vec<u64>) -> Parsed<Entry> {
        loop {
            self.entry = self.pos;
            if let Some((code, end)) = self.decode(self.pos, fields)? {
                self.pos = end;
                return Ok(Entry::Record(code));
            } else if let Some(entry) = self.structure()? {
                return Ok(entry);
            }
        }
    }

    /// The code of the record that starts at another bit of the block, and the byte of that.
    pub fn record_at(&self, bit: u64, fields: &mut Vec<u64>) -> Parsed<(u64, usize)> {
        let pos = self.inside(bit)?;
        self.decode(pos, fields)?
            .map_or_else(|| error_at(pos / 8, "an index points at no record"), |it| Ok((it.0, pos / 8)))
    }

    /// If a record starts at the bit `pos`, reads it, and gives its code and the bit after it.
    #[inline(never)]
    fn decode(&self, pos: usize, fields: &mut Vec<u64>) -> Parsed<Option<(u64, usize)>> {
        let (mut bits, end) = (Bits::new(self.bytes, pos), self.span.end);
        fields.clear();
        let code = match bits.fixed(self.span.width) {
            ..UNABBREVIATED => return Ok(None),
            UNABBREVIATED => unabbreviated(&mut bits, end, fields),
            kind => match self.abbreviations.as_ref().and_then(|all| all.get((kind - FIRST_ABBREVIATION) as usize)) {
                Some(abbreviation) => abbreviation.expand(&mut bits, end, fields),
                None => return error_at(pos / 8, "a record uses an abbreviation that is not defined"),
            },
        };
        code.filter(|_| bits.pos() < end).map_or_else(
            || error_at(pos / 8, "a record runs past the end of its block"),
            |code| Ok(Some((code, bits.pos()))),
        )
    }

    /// Splits the `fields` of a record that ends with a blob into the others and its bytes.
    pub fn blob<'f>(&self, fields: &'f [u64]) -> Option<(&'f [u64], &'a [u8])> {
        let (before, &[start, len]) = fields.split_last_chunk()?;
        Some((before, self.bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(len).ok()?)?))
    }

    /// The code of the next record, in a block that holds nothing else.
    pub fn record(&mut self, fields: &mut Vec<u64>) -> Parsed<Option<u64>> {
        match self.next(fields)? {
            Entry::End => Ok(None),
            Entry::Record(code) => Ok(Some(code)),
            Entry::Block(_) => error_at(self.offset(), "a block stands where only records can"),
        }
    }

    /// Calls `read` with the code and fields of each record. Its errors get the place of that record.
    pub fn each_record(&mut self, read: &mut RecordReader<'_, Self>) -> Parsed<()> {
        let mut fields = Vec::new();
        while let Some(code) = self.record(&mut fields)? {
            read(self, code, &fields).map_err(at(self.offset()))?;
        }
        Ok(())
    }

    /// An entry that is no record; `None` for an abbreviation.
    #[inline(never)]
    fn structure(&mut self) -> Parsed<Option<Entry>> {
        let mut bits = Bits::new(self.bytes, self.pos);
        let entry = match bits.fixed(self.span.width) {
            END_BLOCK if bits.pos().next_multiple_of(32) == self.span.end => Ok(Some(Entry::End)),
            ENTER_BLOCK => Span::read(&mut bits, self.span.end).map(|span| Some(Entry::Block(span))),
            DEFINE_ABBREVIATION => self.define_abbreviation(&mut bits).map(|()| None).map_err(at(self.offset())),
            _ => error_at(self.offset(), "a block does not end where its header says"),
        };
        self.pos = bits.pos();
        entry
    }

    fn define_abbreviation(&mut self, bits: &mut Bits) -> Parsed<()> {
        let abbreviations = Arc::make_mut(self.abbreviations.get_or_insert_default());
        if abbreviations.len() == MAX_ABBREVIATIONS {
            return fail("a block has too many abbreviations");
        }
        Abbreviation::read(bits).map(|abbreviation| abbreviations.push(abbreviation))
    }
}
