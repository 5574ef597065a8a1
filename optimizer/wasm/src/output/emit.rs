//! Puts the sections of a finished or side module in order, and adds its names and debug information.

use rustc_hash::FxHashMap;
use wasm_encoder::{
    CodeSection, DataSection, ElementSection, ExportKind, ExportSection, Function, ImportSection, MemorySection,
    Module, NameMap, NameSection, Section, StartSection,
};

use super::dwarf::{self, Target};
use super::sections::{self, Marks, Numbering, custom_section};
use super::variables::{Entry, Variables};
use super::{Lowered, source_map};
use crate::code::{Fixup, FixupKind, SymbolId, unsigned_leb};
use crate::graph::NONE;
use crate::{Error, Options, Output, Signature};

/// The most exports that all engines accept.
const MOST_EXPORTS: usize = 100_000;

/// Where the symbols of a module are in memory and in its table.
pub(super) trait Addresses {
    fn address(&self, id: SymbolId) -> u32;

    /// Appends the number for a fixup that names a function or a place in memory.
    fn fill(&self, bytes: &mut Vec<u8>, fixup: &Fixup);
}

/// The functions that a writer makes, once all others have their numbers. They come last.
pub(super) struct Added<'a> {
    first: u32,
    /// One without a signature takes and gives nothing.
    functions: Vec<(String, Option<&'a Signature>, Function)>,
}

impl<'a> Added<'a> {
    pub fn new(numbering: &Numbering) -> Self {
        Self { first: (numbering.imported.len() + numbering.defined.len()) as u32, functions: Vec::new() }
    }

    /// Ends the code, and gives the function's index.
    pub fn add(&mut self, name: String, signature: Option<&'a Signature>, mut code: Function) -> u32 {
        code.instructions().end();
        self.functions.push((name, signature, code));
        self.first + self.functions.len() as u32 - 1
    }
}

/// The name, kind and index of an export.
pub(super) type Export<'a> = (&'a str, ExportKind, u32);

/// What exports a symbol: a function, global or table as it is, and data as a global that holds its address.
pub(super) fn export<'a>(
    (name, id): (&'a str, SymbolId),
    numbering: &Numbering,
    variables: &mut Variables,
    addresses: &dyn Addresses,
) -> Export<'a> {
    match numbering.function(id) {
        NONE if variables.contains(Entry::Symbol(id)) => variables.export(name, Entry::Symbol(id)),
        NONE => variables.export(name, Entry::Address(addresses.address(id))),
        index => (name, ExportKind::Func, index),
    }
}

pub(super) struct Parts<'a> {
    pub lowered: &'a Lowered,
    /// The symbols that are kept, in order.
    pub symbols: &'a [SymbolId],
    pub numbering: &'a Numbering<'a>,
    pub variables: Variables<'a>,
    pub addresses: &'a dyn Addresses,
    /// The header, and any section that has to come before all others.
    pub head: Module,
    pub imports: ImportSection,
    pub memories: MemorySection,
    pub stack_top: u32,
    pub exports: Vec<Export<'a>>,
    pub start: Option<u32>,
    pub elements: ElementSection,
    pub added: Added<'a>,
    pub data: DataSection,
}

impl Parts<'_> {
    pub fn emit(mut self, options: &Options) -> Result<Vec<u8>, Error> {
        let mut module = std::mem::take(&mut self.head);
        self.declare(&mut module, options.output)?;
        let (code, mut starts, mut marks) = self.code();
        add(&mut module, &code, code.len());
        let first_body = (module.as_slice().len() - code.byte_len()) as u32;
        starts.iter_mut().chain(marks.iter_mut().map(|it| &mut it.start)).for_each(|start| *start += first_body);
        add(&mut module, &self.data, self.data.len());
        if !options.strip_names {
            module.section(&self.names());
        }
        module.section(&sections::producers());
        for (name, contents) in &self.lowered.custom_sections {
            module.section(&custom_section(name, contents));
        }
        module.section(&custom_section("target_features", &sections::target_features(self.lowered.features, false)));

        let mut bytes = module.finish();
        let Some(source) = &self.lowered.source else { return Ok(bytes) };
        if options.debug_info {
            // Addresses count from the number of functions, with which the section starts.
            let mut count = Vec::new();
            unsigned_leb(&mut count, code.len());
            let origin = first_body - count.len() as u32;
            let starts: FxHashMap<SymbolId, u32> = marks.iter().map(|it| (it.id, it.start - origin)).collect();
            let is_relative = options.output == Output::SideModule;
            for mut section in dwarf::write(source, self.lowered, self.symbols, &marks, is_relative)? {
                section.apply(|target| match target {
                    Target::Code(id) => starts[&id],
                    Target::Data(id) => self.addresses.address(id),
                    Target::Global(global) => self.variables.index(Entry::Linker(global)),
                    Target::Section(_) => 0,
                });
                custom_section(section.id.name(), &section.bytes).append_to(&mut bytes);
            }
        }
        if let Some(url) = &options.source_map {
            source_map::append(&source.cx, self.lowered, url, &starts, &marks, &mut bytes);
        }
        Ok(bytes)
    }

    /// Adds the sections that come before the code.
    fn declare(&self, module: &mut Module, output: Output) -> Result<(), Error> {
        let numbering = self.numbering;
        let (mut types, mut functions) = (numbering.type_section(), numbering.function_section());
        let mut plain = numbering.find_type(&Signature::default());
        for (_, signature, _) in &self.added.functions {
            let add_plain = || {
                types.ty().function([], []);
                types.len() - 1
            };
            functions.function(
                signature.map_or_else(|| *plain.get_or_insert_with(add_plain), |it| numbering.type_index(it)),
            );
        }
        add(module, &types, types.len());
        add(module, &self.imports, self.imports.len());
        add(module, &functions, functions.len());
        self.variables.define_tables(module);
        add(module, &self.memories, self.memories.len());
        if output == Output::Module {
            numbering.define_tags(module);
        }
        self.variables.define_globals(module, self.stack_top);
        let (mut exports, count) = (ExportSection::new(), self.exports.len());
        if count > MOST_EXPORTS {
            return Err(Error::new(format!(
                "the module would have {count} exports, and engines accept {MOST_EXPORTS}; name fewer with `--export`"
            )));
        }
        self.exports.iter().for_each(|&(name, kind, index)| _ = exports.export(name, kind, index));
        module.section(&exports);
        if let Some(function_index) = self.start {
            module.section(&StartSection { function_index });
        }
        add(module, &self.elements, self.elements.len());
        Ok(())
    }

    /// The section, the offset of each body after the first's size, and the marks of those with debug information.
    fn code(&self) -> (CodeSection, Vec<u32>, Vec<Marks>) {
        let (mut section, mut bytes, mut starts, mut marked) = (CodeSection::new(), Vec::new(), Vec::new(), Vec::new());
        let numbering = self.numbering;
        for (id, body) in numbering.defined.iter().filter_map(|&id| Some((id, self.lowered.symbol(id).body()?))) {
            let mut runs = Vec::new();
            bytes.clear();
            body.splice(&mut bytes, |bytes, fixup| match fixup.kind {
                FixupKind::Signature => {
                    unsigned_leb(bytes, numbering.type_index(&body.signatures[fixup.target as usize]));
                }
                FixupKind::Tag => unsigned_leb(bytes, numbering.tag(fixup.target)),
                FixupKind::Location => runs.push(bytes.len() as u32),
                _ if let Some(entry) = Entry::of(fixup) => unsigned_leb(bytes, self.variables.index(entry)),
                _ => self.addresses.fill(bytes, fixup),
            });
            let start = (section.raw(&bytes).byte_len() - bytes.len()) as u32;
            starts.push(start);
            if body.debug.is_some() {
                runs.push(bytes.len() as u32);
                marked.push(Marks { id, start, runs });
            }
        }
        for (_, _, code) in &self.added.functions {
            starts.push((section.function(code).byte_len() - code.byte_len()) as u32);
        }
        (section, starts, marked)
    }

    fn names(&self) -> NameSection {
        let (mut section, mut functions) = (NameSection::new(), NameMap::new());
        let own =
            self.numbering.imported.iter().chain(&self.numbering.defined).map(|&id| &self.lowered.symbol(id).name);
        let names = own.chain(self.added.functions.iter().map(|(name, ..)| name));
        (0..).zip(names).for_each(|(index, name)| functions.append(index, name));
        section.functions(&functions);
        self.variables.add_names(&mut section);
        section
    }
}

/// Adds a section of `count` entries, unless it has none.
fn add(module: &mut Module, section: &impl Section, count: u32) {
    if count > 0 {
        module.section(section);
    }
}
