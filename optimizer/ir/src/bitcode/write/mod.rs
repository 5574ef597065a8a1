//! The writer.
//!
//! Globals, the constants that they hold, and metadata nodes are numbered first, as each body counts on from them.
//! Everything else gets its number when a record first names it, so those tables are made last and placed first.
//! All numbers follow first use, never an interned id.

mod abbreviations;
mod attributes;
mod body;
mod constants;
mod globals;
mod metadata;
mod nodes;
mod stream;
mod table;
mod types;
mod values;

use attributes::Attributes;
use metadata::Metadata;
use stream::Stream;
use table::Table;
use values::Values;

use super::format::codes::{id, identification, module, names};
use crate::{Context, Module, Symbol, Type};

/// Readers take the version from this. LLVM shows it in its errors.
const PRODUCER: &[u8] = b"LLVM22.1.0-llathe";

/// Something in a module that bitcode has no way to state.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bitcode cannot hold {what}")]
pub struct WriteError {
    what: String,
}

/// The bitcode of a module that has been verified, in the format of LLVM 22. Equal modules give the same bytes.
pub fn write(module: &Module) -> Result<Vec<u8>, WriteError> {
    let mut writer = Writer::new(module);
    let content = writer.module_block();
    if let Some(what) = writer.refusal {
        return Err(WriteError { what });
    }
    let mut identification = Stream::new(id::IDENTIFICATION);
    identification.text_record(identification::PRODUCER, &[], PRODUCER);
    identification.record(identification::EPOCH, &[0]);
    let mut strings = Stream::new(id::STRING_TABLE);
    strings.define_abbreviations(id::STRING_TABLE);
    strings.blob_record(names::STRINGS, &[], &writer.string_table);

    let mut file = Stream::file();
    file.block(identification);
    file.block(content);
    file.block(strings);
    Ok(file.into_bytes())
}

struct Writer<'m> {
    module: &'m Module,
    cx: &'m Context,
    /// The first thing that could not be written. The writer goes on without it, and its output is dropped.
    refusal: Option<String>,
    types: Table<Type>,
    attributes: Attributes,
    values: Values,
    metadata: Metadata,
    metadata_kinds: Table<Symbol>,
    bundle_tags: Table<Symbol>,
    sync_scopes: Table<Symbol>,
    /// The names of globals, comdats and partitions.
    string_table: Vec<u8>,
}

impl<'m> Writer<'m> {
    fn new(module: &'m Module) -> Self {
        // LLVM gives these two their numbers whatever a file says.
        let mut sync_scopes = Table::default();
        sync_scopes.number(module.cx.symbol("singlethread"));
        sync_scopes.number(Symbol::EMPTY);
        Self {
            module,
            cx: &module.cx,
            refusal: None,
            types: Table::default(),
            attributes: Attributes::default(),
            values: Values::default(),
            metadata: Metadata::default(),
            metadata_kinds: Table::default(),
            bundle_tags: Table::default(),
            sync_scopes,
            string_table: Vec::new(),
        }
    }

    /// Notes what cannot be written, and gives a field to stand in its place.
    #[cold]
    fn refuse(&mut self, what: std::fmt::Arguments) -> u64 {
        self.refusal.get_or_insert_with(|| what.to_string());
        0
    }

    fn module_block(&mut self) -> Stream {
        let module = self.module;
        let missing = self.number_globals();
        self.number_blocks();
        self.number_metadata();
        self.number_held_constants();

        let globals = self.global_records(&missing);
        let constants = self.constants_block(0);
        let metadata = self.metadata_block();
        let bodies: Vec<Stream> = module.definitions().map(|function| self.body_block(function)).collect();

        let mut block = Stream::new(id::MODULE);
        block.record(module::VERSION, &[module::CURRENT_VERSION]);
        block.block(Stream::block_info());
        let Attributes { groups_block, lists_block, .. } = std::mem::take(&mut self.attributes);
        for table in [self.types_block(), groups_block, lists_block] {
            block.block(table);
        }
        block.append(&globals);
        let tables = [
            constants,
            self.names_block(id::METADATA_KINDS, &self.metadata_kinds),
            metadata,
            self.names_block(id::BUNDLE_TAGS, &self.bundle_tags),
            self.names_block(id::SYNC_SCOPES, &self.sync_scopes),
        ];
        tables.into_iter().chain(bodies).for_each(|inner| block.block(inner));
        block
    }

    fn names_block(&self, id: u64, table: &Table<Symbol>) -> Stream {
        let mut block = Stream::new(id);
        for (number, &name) in (0..).zip(table.items()) {
            match id {
                id::METADATA_KINDS => block.text_record(names::KIND, &[number], self.cx.bytes(name)),
                _ => block.text_record(names::NAME, &[], self.cx.bytes(name)),
            }
        }
        block
    }
}
