//! What both outputs need: numbers for functions, types and table slots, and the sections that list them.

use std::borrow::Cow;
use std::cmp::Reverse;

use llathe_ir::Sort;
use rustc_hash::FxHashMap;
use wasm_encoder::{
    CustomSection, Encode, EntityType, FunctionSection, ImportSection, ProducersField, ProducersSection, TagKind,
    TagSection, TagType, TypeSection,
};

use super::{DEFAULT_IMPORT_MODULE, Lowered};
use crate::code::{FixupKind, SymbolId, Tag};
use crate::graph::NONE;
use crate::{Features, Signature, ValType};

/// The number of indices that fit in one byte.
const SHORT_INDICES: usize = 128;
/// This many functions keep their order. They have short indices even beside those that a linker adds.
const FEW_FUNCTIONS: usize = 96;

/// Where the code of a function with debug information lies.
pub(super) struct Marks {
    pub id: SymbolId,
    /// The offset of its body, which starts with the declarations of its locals.
    pub start: u32,
    /// The offset in the body of each run, and last of its end.
    pub runs: Vec<u32>,
}

pub(super) struct Numbering<'a> {
    lowered: &'a Lowered,
    pub imported: Vec<SymbolId>,
    pub defined: Vec<SymbolId>,
    /// The functions whose address is taken, for the slots from 1 on. Slot 0 stays empty, so calling null traps.
    pub table: Vec<u32>,
    /// The tags that are thrown or caught.
    pub tags: Vec<Tag>,
    function_of: Vec<u32>,
    slot_of: Vec<u32>,
    types: Vec<&'a Signature>,
    type_of: FxHashMap<&'a Signature, u32>,
}

impl<'a> Numbering<'a> {
    /// Numbers the functions among `symbols`. Those left out get no index, and the null slot.
    pub fn new(lowered: &'a Lowered, symbols: &[SymbolId]) -> Self {
        let functions = symbols.iter().filter(|&&id| lowered.symbol(id).function().is_some());
        let (mut defined, imported): (Vec<_>, Vec<_>) = functions.partition(|&&id| lowered.symbol(id).is_defined());
        if imported.len() + defined.len() > FEW_FUNCTIONS {
            put_most_called_first(lowered, &mut defined);
        }
        let mut function_of = vec![NONE; lowered.symbols.len()];
        (0..).zip(imported.iter().chain(&defined)).for_each(|(index, &id)| function_of[id as usize] = index);
        let slot_of = vec![0; imported.len() + defined.len()];
        let (table, tags, types, type_of) = Default::default();
        let mut this = Self { lowered, imported, defined, table, tags, function_of, slot_of, types, type_of };
        for symbol in symbols.iter().map(|&id| lowered.symbol(id)) {
            let indirect = symbol.body().into_iter().flat_map(|body| &body.signatures);
            for signature in symbol.function().map(|function| &function.signature).into_iter().chain(indirect) {
                this.type_of.entry(signature).or_insert_with(|| {
                    this.types.push(signature);
                    this.types.len() as u32 - 1
                });
            }
            for fixup in symbol.fixups() {
                match fixup.kind {
                    FixupKind::Slot | FixupKind::RelativeSlot => this.add_slot(this.function(fixup.target)),
                    FixupKind::Tag if this.tag(fixup.target) == NONE => this.tags.push(Tag::ALL[fixup.target as usize]),
                    _ => {}
                }
            }
        }
        if this.types.len() > SHORT_INDICES {
            this.put_most_used_types_first();
        }
        this
    }

    fn put_most_used_types_first(&mut self) {
        let mut uses = vec![0u32; self.types.len()];
        for function in self.defined.iter().filter_map(|&id| self.lowered.symbol(id).function()) {
            let calls = function.body.iter().flat_map(|body| {
                let fixups = body.fixups.iter().filter(|fixup| fixup.kind == FixupKind::Signature);
                fixups.map(|fixup| &body.signatures[fixup.target as usize])
            });
            calls.chain([&function.signature]).for_each(|signature| uses[self.type_index(signature) as usize] += 1);
        }
        self.types.sort_on(|signature| Reverse(uses[self.type_of[signature] as usize]));
        self.type_of.extend(self.types.iter().copied().zip(0..));
    }

    fn add_slot(&mut self, function: u32) {
        if let Some(slot @ 0) = self.slot_of.get_mut(function as usize) {
            self.table.push(function);
            *slot = self.table.len() as u32;
        }
    }

    /// The index of the tag with this number, or `NONE`.
    pub fn tag(&self, number: u32) -> u32 {
        self.tags.iter().position(|&tag| tag as u32 == number).map_or(NONE, |index| index as u32)
    }

    /// All tags have one type, which follows those of the functions.
    pub fn tag_type(&self) -> TagType {
        TagType { kind: TagKind::Exception, func_type_idx: self.types.len() as u32 }
    }

    /// Defines the tags, if there are any. Engines without exceptions refuse even an empty section.
    pub fn define_tags(&self, module: &mut wasm_encoder::Module) {
        if !self.tags.is_empty() {
            let mut section = TagSection::new();
            self.tags.iter().for_each(|_| _ = section.tag(self.tag_type()));
            module.section(&section);
        }
    }

    pub fn import_tags(&self, imports: &mut ImportSection) {
        for tag in &self.tags {
            imports.import(DEFAULT_IMPORT_MODULE, tag.name(), self.tag_type());
        }
    }

    /// The index of a function, or `NONE`.
    pub fn function(&self, id: SymbolId) -> u32 {
        self.function_of[self.lowered.resolve(id).0 as usize]
    }

    pub fn slot(&self, id: SymbolId) -> u32 {
        self.slot_of.get(self.function(id) as usize).copied().unwrap_or(0)
    }

    pub fn type_index(&self, signature: &Signature) -> u32 {
        self.type_of[signature]
    }

    pub fn find_type(&self, signature: &Signature) -> Option<u32> {
        self.type_of.get(signature).copied()
    }

    pub fn type_section(&self) -> TypeSection {
        let convert = |ty: &ValType| ty.encoded();
        let mut section = TypeSection::new();
        for signature in &self.types {
            section.ty().function(signature.params.iter().map(convert), signature.results.iter().map(convert));
        }
        if !self.tags.is_empty() {
            section.ty().function([wasm_encoder::ValType::I32], []);
        }
        section
    }

    pub fn import_functions(&self, imports: &mut ImportSection) {
        for symbol in self.imported.iter().map(|&id| self.lowered.symbol(id)) {
            let Some(function) = symbol.function() else { continue };
            let module = function.import_module.as_deref().unwrap_or(DEFAULT_IMPORT_MODULE);
            let name = function.import_name.as_ref().unwrap_or(&symbol.name);
            imports.import(module, name, EntityType::Function(self.type_index(&function.signature)));
        }
    }

    pub fn function_section(&self) -> FunctionSection {
        let mut section = FunctionSection::new();
        for function in self.defined.iter().filter_map(|&id| self.lowered.symbol(id).function()) {
            section.function(self.type_index(&function.signature));
        }
        section
    }
}

/// Gives the short indices to the functions that are called most. A linker keeps the order of an object.
fn put_most_called_first(lowered: &Lowered, defined: &mut [SymbolId]) {
    let mut calls = vec![0u32; lowered.symbols.len()];
    let fixups = defined.iter().flat_map(|&id| lowered.symbol(id).fixups());
    for fixup in fixups.filter(|fixup| fixup.kind == FixupKind::Function) {
        calls[lowered.resolve(fixup.target).0 as usize] += 1;
    }
    defined.sort_on(|&id| Reverse(calls[id as usize]));
    // Neighbours in the source are alike, which compresses well.
    defined.split_at_mut(SHORT_INDICES.min(defined.len())).1.sort_values();
}

pub(super) fn custom_section<'a>(name: &'a str, data: &'a [u8]) -> CustomSection<'a> {
    CustomSection { name: Cow::Borrowed(name), data: Cow::Borrowed(data) }
}

pub(super) fn producers() -> ProducersSection {
    let mut section = ProducersSection::new();
    section.field("processed-by", ProducersField::new().value("llathe", env!("CARGO_PKG_VERSION")));
    section
}

/// The contents of the `target_features` section. It can forbid a linker to let threads share the memory.
pub(super) fn target_features(features: Features, forbids_sharing: bool) -> Vec<u8> {
    let entries = || features.names().map(|name| (b'+', name)).chain(forbids_sharing.then_some((b'-', "shared-mem")));
    let mut data = Vec::new();
    entries().count().encode(&mut data);
    for (sign, name) in entries() {
        data.push(sign);
        name.encode(&mut data);
    }
    data
}

pub(super) fn memory(bytes: u64) -> wasm_encoder::MemoryType {
    let minimum = bytes.div_ceil(1 << 16);
    wasm_encoder::MemoryType { minimum, maximum: None, memory64: false, shared: false, page_size_log2: None }
}

/// The section that fills the table with this index from slot 1.
pub(super) fn element_section(table: u32, functions: &[u32]) -> wasm_encoder::ElementSection {
    let mut section = wasm_encoder::ElementSection::new();
    if !functions.is_empty() {
        section.active(
            Some(table).filter(|&table| table != 0),
            &wasm_encoder::ConstExpr::i32_const(1),
            wasm_encoder::Elements::Functions(functions.into()),
        );
    }
    section
}
