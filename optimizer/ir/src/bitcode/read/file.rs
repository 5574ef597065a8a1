//! The outside of a file: the wrapper header, and the blocks of the producer, the module and the string table.

use super::bits::Bits;
use super::blocks::{BlockInfo, Span};
use super::error::{at, describe, fail, unknown};
use super::fields::{Fields, text};
use crate::bitcode::format::codes::id;
use crate::bitcode::format::codes::identification::*;
use crate::bitcode::format::codes::stream::ENTER_BLOCK;
use crate::bitcode::format::codes::{MAGIC, WRAPPER_MAGIC};
use crate::read::{ParseError, Parsed, error_at};

/// Positions count bits in a `usize`, and bytes in a `u32`.
const MAX_SIZE: usize = if usize::BITS > 32 { u32::MAX as usize } else { usize::MAX / 16 };
/// How much of the producer's name an error shows.
const MAX_PRODUCER: usize = 80;

pub(super) struct File<'a> {
    pub bytes: &'a [u8],
    /// Such as `LLVM22.1.2`.
    pub producer: String,
    pub module: Span,
    /// The string table, which has the names of globals.
    strings: &'a [u8],
}

impl<'a> File<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, ParseError> {
        let mut producer = String::new();
        let opened = unwrap(bytes).and_then(|bits| Self::read(bits, &mut producer));
        opened.map_err(|error| describe(&error, None, &producer))
    }

    fn read(mut bits: Bits<'a>, producer: &mut String) -> Parsed<Self> {
        let (bytes, mut module) = (bits.bytes, None);
        let several = |offset| error_at(offset, "the file holds several modules; split it with `llvm-modextract -b`");
        loop {
            let offset = bits.pos() / 8;
            if bits.fixed(2) != ENTER_BLOCK {
                return match module {
                    Some(_) if producer.is_empty() || major_version(producer).is_some_and(|major| major < 5) => {
                        error_at(offset, "it has no string table, as before LLVM 5, whose format llathe does not read")
                    }
                    _ if offset >= bytes.len() => error_at(offset, "the file is cut short"),
                    _ => error_at(offset, "a block should start here"),
                };
            }
            let span = Span::read(&mut bits, 8 * bytes.len())?;
            let mut block = BlockInfo::default().enter(bytes, span);
            match (span.id, module) {
                (id::IDENTIFICATION | id::MODULE, Some(_)) => return several(offset),
                (id::IDENTIFICATION, None) => {
                    block.each_record(&mut |_, code, fields| identify(code, fields, producer))?
                }
                (id::MODULE, None) => module = Some(span),
                (id::SYMBOL_TABLE, _) => {}
                // What follows is padding, unless a linker has joined the sections of several objects.
                (id::STRING_TABLE, Some(module)) => {
                    let mut fields = Vec::new();
                    block.record(&mut fields)?;
                    let Some((_, strings)) = block.blob(&fields) else {
                        return error_at(offset, "the string table is malformed");
                    };
                    let rest = &bytes[span.end / 8..];
                    if rest[rest.iter().take_while(|&&byte| byte == 0).count()..].starts_with(MAGIC) {
                        return several(span.end / 8);
                    }
                    return Ok(Self { bytes, producer: std::mem::take(producer), module, strings });
                }
                (id, _) => return unknown("block", id).map_err(at(offset)),
            }
        }
    }

    /// The version of the LLVM that wrote the file, unless a vendor has numbered it.
    pub fn major_version(&self) -> Option<u32> {
        major_version(&self.producer)
    }

    /// The string whose offset and length are the next two fields.
    pub fn string(&self, fields: &mut Fields) -> Parsed<&'a [u8]> {
        let [start, len] = [fields.optional(), fields.optional()].map(|field| usize::try_from(field).ok());
        let string = start.zip(len).and_then(|(start, len)| self.strings.get(start..)?.get(..len));
        string.map_or_else(|| fail("a name lies outside the string table"), Ok)
    }

    /// An error that has no place of its own is about the module as a whole.
    pub fn describe(&self, error: Box<ParseError>) -> ParseError {
        describe(&at(self.module.start / 8)(error), None, &self.producer)
    }
}

fn major_version(producer: &str) -> Option<u32> {
    producer.strip_prefix("LLVM")?.split('.').next()?.parse().ok()
}

fn identify(code: u64, fields: &[u64], producer: &mut String) -> Parsed<()> {
    match (code, fields) {
        (PRODUCER, _) => *producer = text(&fields[..fields.len().min(MAX_PRODUCER)]).escape_ascii().to_string(),
        (EPOCH, [0]) => {}
        (EPOCH, &[epoch]) => return unknown("epoch", epoch),
        _ => return unknown("identification record", code),
    }
    Ok(())
}

/// The bits after the magic number. A wrapper header says where in the file they are.
fn unwrap(mut bytes: &[u8]) -> Parsed<Bits<'_>> {
    if bytes.len() >= MAX_SIZE {
        return error_at(0, format!("the input must be smaller than {} MiB", (MAX_SIZE >> 20) + 1));
    }
    let mut start = 0;
    if bytes.starts_with(WRAPPER_MAGIC) {
        let mut header = Bits::new(bytes, 64);
        let (offset, size) = (header.fixed(32), header.fixed(32));
        if offset + size > bytes.len() as u64 || bytes.len() < header.pos() / 8 {
            return error_at(8, "the file is cut short: it has fewer bytes than its wrapper header says");
        }
        (bytes, start) = (&bytes[..(offset + size) as usize], offset as usize);
    }
    if !bytes[start..].starts_with(MAGIC) || start % 4 != 0 {
        return error_at(start, "this is not where bitcode starts");
    }
    Ok(Bits::new(bytes, 8 * (start + MAGIC.len())))
}
