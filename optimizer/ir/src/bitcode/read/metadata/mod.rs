//! Metadata. A block is only indexed at first; a node is read when something refers to it.
//!
//! The module has one block, and each function may have another, whose numbers go on from the module's.

mod loader;
mod nodes;
mod roots;
mod words;

pub(super) use loader::{Loader, Scope};
pub(super) use nodes::location;

use super::bits::Bits;
use super::blocks::BlockReader;
use super::error::{at, fail, missing};
use crate::bitcode::format::codes::metadata as code;
use crate::read::{Parsed, error_at};

/// Where the strings and records of one block are. The strings have the first numbers.
#[derive(Default)]
pub(super) struct MetadataBlock<'a> {
    /// The number of its first entry.
    first: u64,
    text: &'a [u8],
    /// Where each string ends in `text`.
    string_ends: Vec<u32>,
    /// The bit at which each numbered record starts.
    positions: Vec<u64>,
    /// The same for the records that give nodes to names and globals.
    roots: Vec<u64>,
    /// A reader that knows all abbreviations of the block.
    reader: Option<BlockReader<'a>>,
}

enum Item<'a> {
    String(&'a [u8]),
    /// A record, with its code and the byte at which it starts.
    Record(u64, usize),
}

impl<'a> MetadataBlock<'a> {
    /// A block that has nothing, and whose numbers would start at `first`.
    pub fn empty(first: u64) -> Self {
        Self { first, ..Self::default() }
    }

    pub fn read(mut reader: BlockReader<'a>, first: u64) -> Parsed<Self> {
        let (mut block, mut fields) = (Self::empty(first), Vec::new());
        while let Some(code) = reader.record(&mut fields)? {
            let is_first = block.positions.is_empty();
            match (code, &fields[..]) {
                (code::STRINGS, &[count, start, _, _]) if is_first && block.string_ends.is_empty() => {
                    let blob = reader.blob(&fields).unwrap_or_default().1;
                    block.index_strings(count, start, blob).map_err(at(reader.offset()))?;
                }
                // A large block has an index, so that its records need not be stepped through.
                (code::INDEX_OFFSET, &[low, high]) if is_first => {
                    let mut position = reader.position() as u64;
                    reader.seek(position.saturating_add(high << 32 | low))?;
                    if reader.record(&mut block.positions)? != Some(code::INDEX) {
                        return error_at(reader.offset(), "the index of the metadata is not where it is said to be");
                    }
                    for distance in &mut block.positions {
                        position = position.wrapping_add(*distance);
                        *distance = position;
                    }
                }
                (code::STRINGS | code::INDEX_OFFSET | code::INDEX, _) => {
                    return error_at(reader.offset(), "a table of the metadata is malformed or out of place");
                }
                (code::NAME | code::NAMED_LIST | code::GLOBAL_ATTACHMENTS, _) => block.roots.push(reader.entry as u64),
                _ => block.positions.push(reader.entry as u64),
            }
        }
        block.reader = Some(reader);
        Ok(block)
    }

    /// The blob has the lengths of `count` strings, and from the byte `start` on their text.
    fn index_strings(&mut self, count: u64, start: u64, blob: &'a [u8]) -> Parsed<()> {
        let halves = usize::try_from(start).ok().and_then(|start| blob.split_at_checked(start));
        let Some((lengths, text)) = halves.filter(|_| count <= start * 8 / 6) else {
            return fail("the strings of the metadata are malformed");
        };
        let (mut bits, mut end) = (Bits::new(lengths, 0), 0u32);
        self.text = text;
        self.string_ends.extend((0..count as usize).map(|_| {
            end = end.wrapping_add(bits.variable(6) as u32);
            end
        }));
        Ok(())
    }

    /// The number after its last entry.
    pub fn end(&self) -> u64 {
        self.first + (self.string_ends.len() + self.positions.len()) as u64
    }

    /// The entry of a number from `first` on. If it is a record, `fields` holds its numbers.
    fn item(&self, number: u64, fields: &mut Vec<u64>) -> Parsed<Item<'a>> {
        if number >= self.end() {
            return missing("metadata", number);
        }
        let index = (number - self.first) as usize;
        if let Some(index) = index.checked_sub(self.string_ends.len()) {
            return self.record_at(self.positions[index], fields).map(|(code, offset)| Item::Record(code, offset));
        }
        let start = index.checked_sub(1).map_or(0, |previous| self.string_ends[previous]);
        let string = self.text.get(start as usize..self.string_ends[index] as usize);
        string.map_or_else(|| fail("a string of the metadata lies outside its table"), |it| Ok(Item::String(it)))
    }

    /// The code of the record at a bit, and the byte at which it starts.
    fn record_at(&self, position: u64, fields: &mut Vec<u64>) -> Parsed<(u64, usize)> {
        self.reader.as_ref().expect("a block with records has been read").record_at(position, fields)
    }
}
