//! One pass over the module's block: its own records, and where the blocks inside it are.

use super::blocks::{BlockInfo, Entry, Span};
use super::error::{at, fail, meaning, unknown};
use super::fields::{Fields, text};
use super::file::File;
use crate::bitcode::format::codes::id;
use crate::bitcode::format::codes::module::*;
use crate::bitcode::format::globals::{LINKAGES, SELECTIONS};
use crate::read::Parsed;
use crate::{ComdatSelection, Linkage, Sort};

/// The kinds of global, in the order in which text lists them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Variable,
    Alias,
    IFunc,
    Function,
}

/// The record of a global.
pub(super) struct GlobalRecord<'a> {
    pub kind: Kind,
    pub name: &'a [u8],
    pub linkage: Linkage,
    pub is_defined: bool,
    /// Its number among the module's values.
    pub value: usize,
    pub offset: usize,
    /// Where its fields after the name are in [`Outline::fields`].
    pub fields: std::ops::Range<usize>,
}

#[derive(Default)]
pub(super) struct Outline<'a> {
    pub info: BlockInfo,
    pub triple: Vec<u8>,
    /// The text, and the byte at which it is.
    pub data_layout: (Vec<u8>, usize),
    pub assembly: Vec<u8>,
    pub source_filename: Option<Vec<u8>>,
    pub sections: Vec<Vec<u8>>,
    pub collectors: Vec<Vec<u8>>,
    pub comdats: Vec<(&'a [u8], ComdatSelection)>,
    /// In the order of their kinds.
    pub globals: Vec<GlobalRecord<'a>>,
    pub fields: Vec<u64>,
    /// The bodies, in the order of the functions that are defined.
    pub bodies: Vec<Span>,
    tables: Vec<Span>,
}

impl<'a> Outline<'a> {
    pub fn read(file: &File<'a>) -> Parsed<Self> {
        let (mut outline, mut fields) = (Self::default(), Vec::new());
        let mut block = outline.info.enter(file.bytes, file.module);
        loop {
            let read = match block.next(&mut fields)? {
                Entry::End => break,
                Entry::Block(span) => outline.block(file, span),
                Entry::Record(code) => outline.record(file, code, Fields(&fields), block.offset()),
            };
            read.map_err(at(block.offset()))?;
        }
        outline.globals.sort_on(|global| global.kind);
        Ok(outline)
    }

    /// The block of this id, of which a module has one at most.
    pub fn table(&self, id: u64) -> Option<Span> {
        self.tables.iter().find(|span| span.id == id).copied()
    }

    fn block(&mut self, file: &File, span: Span) -> Parsed<()> {
        match span.id {
            id::FUNCTION => self.bodies.push(span),
            id::BLOCK_INFO => self.info = BlockInfo::read(file.bytes, span)?,
            // These repeat what the rest says, for linkers and for LLVM's own data structures.
            id::VALUE_NAMES | id::USE_LISTS | id::THIN_SUMMARY | id::FULL_SUMMARY | id::MODULE_PATHS => {}
            id if self.table(id).is_some() => return fail(format!("the module has two blocks of kind {id}")),
            id::ATTRIBUTE_LISTS
            | id::ATTRIBUTE_GROUPS
            | id::TYPES
            | id::CONSTANTS
            | id::METADATA
            | id::METADATA_KINDS
            | id::BUNDLE_TAGS
            | id::SYNC_SCOPES => self.tables.push(span),
            id => return unknown("block", id),
        }
        Ok(())
    }

    fn record(&mut self, file: &File<'a>, code: u64, mut fields: Fields, offset: usize) -> Parsed<()> {
        match code {
            VERSION => match fields.next()? {
                0 | 1 => return fail("its format is from before LLVM 5, which llathe does not read"),
                CURRENT_VERSION => {}
                version => return unknown("version of the format", version),
            },
            TRIPLE => self.triple = text(fields.0),
            DATA_LAYOUT => self.data_layout = (text(fields.0), offset),
            ASSEMBLY => self.assembly = text(fields.0),
            SOURCE_FILENAME => self.source_filename = Some(text(fields.0)),
            SECTION_NAME => self.sections.push(text(fields.0)),
            GC_NAME => self.collectors.push(text(fields.0)),
            COMDAT => {
                let name = file.string(&mut fields)?;
                self.comdats.push((name, selection(fields.next()?)?));
                fields.finish()?;
            }
            VARIABLE | FUNCTION | ALIAS | IFUNC => {
                let name = file.string(&mut fields)?;
                let head = { fields }.take(4)?;
                let (kind, is_defined) = match code {
                    VARIABLE => (Kind::Variable, head[2] != 0),
                    FUNCTION => (Kind::Function, head[2] == 0),
                    ALIAS => (Kind::Alias, true),
                    _ => (Kind::IFunc, true),
                };
                let (linkage, value, start) = (linkage(head[3])?, self.globals.len(), self.fields.len());
                self.fields.extend(fields.0);
                let fields = start..self.fields.len();
                self.globals.push(GlobalRecord { kind, name, linkage, is_defined, value, offset, fields });
            }
            VALUE_NAMES_OFFSET | HASH => {}
            _ => return unknown("module record", code),
        }
        Ok(())
    }
}

fn selection(number: u64) -> Parsed<ComdatSelection> {
    meaning(&SELECTIONS, "comdat selection", number)?.map_or_else(|| unknown("comdat selection", number), Ok)
}

fn linkage(number: u64) -> Parsed<Linkage> {
    meaning(&LINKAGES, "linkage", number)?.map_or_else(|| unknown("linkage", number), Ok)
}
