//! The bitstream container: nested blocks of records, which abbreviations pack.

use std::sync::Arc;

use super::bits::Bits;
use super::error::{at, fail};
use crate::read::{Parsed, error_at};

/// Several times what LLVM uses. With these limits a record cannot take much more time than it has bits.
const MAX_ABBREVIATIONS: usize = 128;
const MAX_ABBREVIATION_STEPS: u64 = 64;

const END_BLOCK: u64 = 0;
pub(super) const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;

/// The record of the block info block that says which block the next abbreviations are for.
const SET_BLOCK_ID: u64 = 1;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// The ids of blocks.
pub(super) mod id {
    pub const BLOCK_INFO: u64 = 0;
    pub const MODULE: u64 = 8;
    pub const ATTRIBUTE_LISTS: u64 = 9;
    pub const ATTRIBUTE_GROUPS: u64 = 10;
    pub const CONSTANTS: u64 = 11;
    pub const FUNCTION: u64 = 12;
    pub const IDENTIFICATION: u64 = 13;
    pub const VALUE_NAMES: u64 = 14;
    pub const METADATA: u64 = 15;
    pub const ATTACHMENTS: u64 = 16;
    pub const TYPES: u64 = 17;
    pub const USE_LISTS: u64 = 18;
    pub const MODULE_PATHS: u64 = 19;
    pub const THIN_SUMMARY: u64 = 20;
    pub const BUNDLE_TAGS: u64 = 21;
    pub const METADATA_KINDS: u64 = 22;
    pub const STRING_TABLE: u64 = 23;
    pub const FULL_SUMMARY: u64 = 24;
    pub const SYMBOL_TABLE: u64 = 25;
    pub const SYNC_SCOPES: u64 = 26;
}

#[derive(Clone, Copy)]
enum Scalar {
    Literal(u64),
    Fixed(u32),
    Variable(u32),
    Char6,
}

impl Scalar {
    #[inline(always)]
    fn read(self, bits: &mut Bits) -> u64 {
        match self {
            Self::Literal(value) => value,
            Self::Fixed(width) => bits.fixed(width),
            Self::Variable(width) => bits.variable(width),
            Self::Char6 => CHAR6[bits.fixed(6) as usize].into(),
        }
    }
}

#[derive(Clone, Copy)]
enum Tail {
    None,
    Array(Scalar),
    Blob,
}

#[derive(Clone)]
struct Abbreviation {
    code: Scalar,
    fields: Box<[Scalar]>,
    tail: Tail,
}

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
        BlockReader { bits: Bits { bytes, pos: span.start }, span, abbreviations, entry: span.start }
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
        let (at, id, width) = (bits.pos / 8, bits.variable(8), bits.variable(4));
        bits.align();
        let end = bits.fixed(32) * 32 + bits.pos as u64;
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
        let start = std::mem::replace(&mut bits.pos, end as usize);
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
    bits: Bits<'a>,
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
        self.bits.pos
    }

    /// How many bits are left.
    #[inline]
    pub fn remaining(&self) -> usize {
        self.span.end.saturating_sub(self.bits.pos)
    }

    /// Goes on at another bit of the block.
    pub fn seek(&mut self, bit: u64) -> Parsed<()> {
        self.inside(bit).map(|pos| self.bits.pos = pos)
    }

    fn inside(&self, bit: u64) -> Parsed<usize> {
        let is_inside = (self.span.start as u64..self.span.end as u64).contains(&bit);
        if is_inside { Ok(bit as usize) } else { error_at(self.span.start / 8, "an index points outside its block") }
    }

    /// The next entry. If it is a record, `fields` holds its numbers.
    #[inline(always)]
    pub fn next(&mut self, fields: &mut Vec<u64>) -> Parsed<Entry> {
        loop {
            self.entry = self.bits.pos;
            let kind = self.bits.fixed(self.span.width);
            if kind >= UNABBREVIATED {
                let code;
                (code, self.bits.pos) = self.decode(kind, self.bits.pos, fields).map_err(at(self.offset()))?;
                return Ok(Entry::Record(code));
            } else if let Some(entry) = self.structure(kind)? {
                return Ok(entry);
            }
        }
    }

    /// The code of the record that starts at another bit of the block, and the byte of that.
    pub fn record_at(&self, bit: u64, fields: &mut Vec<u64>) -> Parsed<(u64, usize)> {
        let mut bits = Bits { pos: self.inside(bit)?, ..self.bits };
        let (offset, kind) = (bits.pos / 8, bits.fixed(self.span.width));
        self.decode(kind, bits.pos, fields).map(|(code, _)| (code, offset)).map_err(at(offset))
    }

    /// Splits the `fields` of a record that ends with a blob into the others and its bytes.
    pub fn blob<'f>(&self, fields: &'f [u64]) -> Option<(&'f [u64], &'a [u8])> {
        let (before, &[start, len]) = fields.split_last_chunk()?;
        Some((before, self.bits.bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(len).ok()?)?))
    }

    /// Reads a record of some `kind` from the bit `pos` on. Gives its code and the bit after it.
    fn decode(&self, kind: u64, pos: usize, fields: &mut Vec<u64>) -> Parsed<(u64, usize)> {
        let mut bits = Bits { pos, ..self.bits };
        fields.clear();
        let (code, tail) = if kind == UNABBREVIATED {
            let code = bits.variable(6);
            fields.extend((0..self.count(&mut bits, 6)?).map(|_| bits.variable(6)));
            (code, Tail::None)
        } else {
            let index = kind.wrapping_sub(FIRST_ABBREVIATION) as usize;
            let Some(abbreviation) = self.abbreviations.as_ref().and_then(|all| all.get(index)) else {
                return fail("a record uses an abbreviation that is not defined");
            };
            let code = abbreviation.code.read(&mut bits);
            fields.extend(abbreviation.fields.iter().map(|field| field.read(&mut bits)));
            (code, abbreviation.tail)
        };
        let end = if matches!(tail, Tail::None) { bits.pos } else { self.tail(tail, bits.pos, fields)? };
        if end < self.span.end { Ok((code, end)) } else { overrun() }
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
    pub fn each_record(&mut self, read: &mut dyn FnMut(&Self, u64, &[u64]) -> Parsed<()>) -> Parsed<()> {
        let mut fields = Vec::new();
        while let Some(code) = self.record(&mut fields)? {
            read(self, code, &fields).map_err(at(self.offset()))?;
        }
        Ok(())
    }

    /// A number of things that take at least `width` bits each.
    #[inline(always)]
    fn count(&self, bits: &mut Bits, width: u32) -> Parsed<usize> {
        let count = bits.variable(6);
        let fits = count.saturating_mul(width.into()) <= self.span.end.saturating_sub(bits.pos) as u64;
        if fits { Ok(count as usize) } else { overrun() }
    }

    /// Reads the array or blob at the bit `pos`, and gives the bit after it. A blob becomes two fields: its
    /// offset and its length.
    #[inline(never)]
    fn tail(&self, tail: Tail, pos: usize, fields: &mut Vec<u64>) -> Parsed<usize> {
        let mut bits = Bits { pos, ..self.bits };
        match tail {
            Tail::Array(Scalar::Fixed(width)) => {
                fields.extend((0..self.count(&mut bits, width)?).map(|_| bits.fixed(width)));
            }
            Tail::Array(Scalar::Variable(width)) => {
                fields.extend((0..self.count(&mut bits, width)?).map(|_| bits.variable(width)));
            }
            Tail::Array(_) => fields.extend((0..self.count(&mut bits, 6)?).map(|_| Scalar::Char6.read(&mut bits))),
            _ => {
                let len = self.count(&mut bits, 8)?;
                bits.align();
                fields.extend([bits.pos as u64 / 8, len as u64]);
                bits.pos += 8 * len;
                bits.align();
            }
        }
        Ok(bits.pos)
    }

    /// An entry that is no record; `None` for an abbreviation.
    #[inline(never)]
    fn structure(&mut self, kind: u64) -> Parsed<Option<Entry>> {
        match kind {
            END_BLOCK if self.bits.pos.next_multiple_of(32) == self.span.end => Ok(Some(Entry::End)),
            ENTER_BLOCK => Span::read(&mut self.bits, self.span.end).map(|span| Some(Entry::Block(span))),
            DEFINE_ABBREVIATION => self.define_abbreviation().map(|()| None).map_err(at(self.offset())),
            _ => error_at(self.offset(), "a block does not end where its header says"),
        }
    }

    fn define_abbreviation(&mut self) -> Parsed<()> {
        let bits = &mut self.bits;
        let (count, mut scalars, mut tail) = (bits.variable(5), Vec::new(), Tail::None);
        let abbreviations = Arc::make_mut(self.abbreviations.get_or_insert_default());
        if count > MAX_ABBREVIATION_STEPS || abbreviations.len() == MAX_ABBREVIATIONS {
            return fail("an abbreviation is too long, or one too many");
        }
        let mut has_array = false;
        for left in (0..count).rev() {
            if bits.fixed(1) == 1 {
                scalars.push(Scalar::Literal(bits.variable(8)));
                continue;
            }
            match (bits.fixed(3), left) {
                (kind @ (1 | 2), _) => scalars.push(match (kind, bits.variable(5)) {
                    (_, 0) => Scalar::Literal(0),
                    (1, width @ ..=32) => Scalar::Fixed(width as u32),
                    (_, width @ 2..=32) => Scalar::Variable(width as u32),
                    (_, width) => return fail(format!("an abbreviation cannot have a field of {width} bits")),
                }),
                (3, 1) => has_array = true,
                (4, _) => scalars.push(Scalar::Char6),
                (5, 0) if !has_array => tail = Tail::Blob,
                _ => return fail("an abbreviation is malformed"),
            }
        }
        if has_array {
            tail = match scalars.pop() {
                Some(Scalar::Literal(_)) | None => return fail("the elements of an array take no bits"),
                Some(element) => Tail::Array(element),
            };
        }
        let Some((&code, fields)) = scalars.split_first() else { return fail("an abbreviation has no code") };
        abbreviations.push(Abbreviation { code, fields: fields.into(), tail });
        Ok(())
    }
}

#[cold]
fn overrun<T>() -> Parsed<T> {
    fail("a record runs past the end of its block")
}
