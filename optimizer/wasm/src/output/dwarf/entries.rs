//! A unit, and the tree of its entries.
//!
//! An entry is made when something first refers to its node, and gets its attributes later from a list of work. So
//! nothing recurses along references, and a unit has only what its code and data reach.

use gimli::constants::*;
use gimli::write::{AttributeValue, FileId, StringId, StringTable, Unit, UnitEntryId};
use gimli::{DwAt, DwLang, DwTag, Encoding};
use llathe_ir::{Context, DiKind, Md, MdNode, MdOperand, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Datum;
use super::code::Function;
use super::files::{File, text};
use super::words::{Flags, Words};

/// An entry that would lie deeper goes to the top of the unit, as gimli and readers recurse over the tree.
const MAX_DEPTH: u32 = 128;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub id: UnitEntryId,
    pub depth: u32,
}

pub(super) struct UnitWriter<'a, 'w> {
    pub cx: &'a Context,
    pub words: &'w mut Words<'a>,
    strings: &'w mut StringTable,
    known_strings: FxHashMap<Symbol, StringId>,
    pub unit: Unit,
    node: Md,
    /// Whether the unit has more than it takes to name the frames of a stack trace.
    pub is_full: bool,
    pub files: FxHashMap<Md, FileId>,
    pub paths: FxHashMap<Vec<u8>, FileId>,
    pub entries: FxHashMap<Md, Entry>,
    /// The entries that have no attributes yet.
    pending: Vec<(Md, Entry)>,
    /// The subprograms whose entries have no code, as each of their copies gets an entry of its own.
    pub abstract_subprograms: FxHashSet<Md>,
}

impl<'a, 'w> UnitWriter<'a, 'w> {
    pub fn new(
        cx: &'a Context,
        words: &'w mut Words<'a>,
        strings: &'w mut StringTable,
        node: Md,
        encoding: Encoding,
    ) -> Self {
        let file = File::read(cx, &words.keys, cx.md_field(node, Symbol::FILE).and_then(MdOperand::as_node));
        let mut unit = Unit::new(encoding, file.line_program(encoding));
        let root = unit.get_mut(unit.root());
        let producer = text(cx, cx.md_field(node, words.keys.producer));
        for (name, text) in
            [(DW_AT_producer, producer), (DW_AT_name, Some(file.name)), (DW_AT_comp_dir, file.directory)]
        {
            text.inspect(|&text| root.set(name, AttributeValue::StringRef(strings.add(text))));
        }
        if let Some(language) = cx.md_field(node, words.keys.language).and_then(|word| words.constant(word)) {
            root.set(DW_AT_language, AttributeValue::Language(DwLang(language)));
        }
        let is_full = match cx.md_field(node, words.keys.emission_kind) {
            Some(MdOperand::Word(kind)) => cx.bytes(kind) == b"FullDebug",
            kind => kind == Some(MdOperand::Int(1)),
        };
        let paths = unit.line_program.files().map(|(id, ..)| (file.path(), id)).collect();
        let (known_strings, files, entries, pending, abstract_subprograms) = Default::default();
        Self {
            cx,
            words,
            strings,
            known_strings,
            unit,
            node,
            is_full,
            files,
            paths,
            entries,
            pending,
            abstract_subprograms,
        }
    }

    /// `variables` has each `DIGlobalVariableExpression` of the unit, with its variable if that is in the output.
    pub fn finish(mut self, functions: &[Function], variables: &[(Md, Option<Datum>)]) -> Unit {
        self.add_functions(functions);
        if self.is_full {
            self.add_global_variables(variables);
            let keys = &self.words.keys;
            // A `using` of one name is left out, as a C++ library has hundreds that would each bring a declaration.
            for node in [keys.enums, keys.retained_types, keys.imports]
                .map(|key| self.nodes(self.node, key))
                .into_iter()
                .flatten()
            {
                if !matches!(self.tag(node), Some(DW_TAG_imported_declaration | DW_TAG_subprogram)) {
                    self.entry(node);
                }
            }
        }
        while let Some((node, entry)) = self.pending.pop() {
            self.describe(node, entry);
        }
        self.unit
    }

    pub fn root(&self) -> Entry {
        Entry { id: self.unit.root(), depth: 0 }
    }

    pub fn kind(&self, node: Md) -> Option<DiKind> {
        if let MdNode::Record(kind, _) = self.cx.md(node) { Some(*kind) } else { None }
    }

    pub fn node(&self, node: Md, key: Symbol) -> Option<Md> {
        self.cx.md_field(node, key)?.as_node()
    }

    pub fn number(&self, node: Md, key: Symbol) -> Option<u64> {
        if let MdOperand::Int(number) = self.cx.md_field(node, key)? { Some(number) } else { None }
    }

    pub fn is_true(&self, node: Md, key: Symbol) -> bool {
        matches!(self.cx.md_field(node, key), Some(MdOperand::Word(word)) if self.cx.bytes(word) == b"true")
    }

    pub fn flags(&mut self, node: Md) -> Flags {
        let keys = [self.words.keys.flags, self.words.keys.subprogram_flags];
        keys.into_iter().map(|key| self.words.flags(self.cx.md_field(node, key))).collect()
    }

    /// The elements of the tuple in a field.
    pub fn list(&self, node: Md, key: Symbol) -> &'a [MdOperand] {
        self.node(node, key).map_or(&[], |list| self.cx.md_tuple(list))
    }

    pub fn nodes(&self, node: Md, key: Symbol) -> impl Iterator<Item = Md> + use<'a> {
        self.list(node, key).iter().filter_map(|element| element.as_node())
    }

    pub fn set(&mut self, entry: Entry, name: DwAt, value: AttributeValue) {
        self.unit.get_mut(entry.id).set(name, value);
    }

    pub fn set_string(&mut self, entry: Entry, name: DwAt, operand: Option<MdOperand>) {
        if let (Some(MdOperand::String(symbol)), Some(text)) = (operand, text(self.cx, operand)) {
            let id = *self.known_strings.entry(symbol).or_insert_with(|| self.strings.add(text));
            self.set(entry, name, AttributeValue::StringRef(id));
        }
    }

    /// Refers to the entry of `target`, if there is such a node.
    pub fn set_reference(&mut self, entry: Entry, name: DwAt, target: Option<Md>) {
        if let Some(target) = target.and_then(|target| self.entry(target)) {
            self.set(entry, name, AttributeValue::UnitRef(target.id));
        }
    }

    /// `None` for a node that DWARF has no entry for.
    pub fn tag(&self, node: Md) -> Option<DwTag> {
        let stated = self.cx.md_field(node, self.words.keys.tag).and_then(|word| self.words.constant(word));
        let usual = match self.kind(node)? {
            DiKind::BasicType | DiKind::FixedPointType => Some(DW_TAG_base_type),
            DiKind::CompositeType | DiKind::DerivedType | DiKind::ImportedEntity => None,
            DiKind::Enumerator => Some(DW_TAG_enumerator),
            DiKind::LocalVariable if self.number(node, self.words.keys.arg) > Some(0) => Some(DW_TAG_formal_parameter),
            DiKind::LocalVariable | DiKind::GlobalVariable => Some(DW_TAG_variable),
            DiKind::LexicalBlock => Some(DW_TAG_lexical_block),
            DiKind::Module => Some(DW_TAG_module),
            DiKind::Namespace => Some(DW_TAG_namespace),
            DiKind::StringType => Some(DW_TAG_string_type),
            DiKind::Subprogram => Some(DW_TAG_subprogram),
            DiKind::Subrange | DiKind::SubrangeType => Some(DW_TAG_subrange_type),
            DiKind::SubroutineType => Some(DW_TAG_subroutine_type),
            DiKind::TemplateTypeParameter => Some(DW_TAG_template_type_parameter),
            DiKind::TemplateValueParameter => Some(DW_TAG_template_value_parameter),
            _ => return None,
        };
        stated.filter(|&tag| tag != 0).map(DwTag).or(usual)
    }

    /// Adds an entry that stands for no node, or that its maker describes.
    pub fn add(&mut self, parent: Entry, tag: DwTag) -> Entry {
        Entry { id: self.unit.add(parent.id, tag), depth: parent.depth + 1 }
    }

    /// Adds an entry for a node that may have others, such as a template parameter that two types share.
    pub fn add_copy(&mut self, parent: Entry, node: Md) -> Option<Entry> {
        let parent = if parent.depth < MAX_DEPTH { parent } else { self.root() };
        let entry = self.add(parent, self.tag(node)?);
        self.pending.push((node, entry));
        Some(entry)
    }

    /// The one entry of a node. If it is new, it goes into `parent`.
    pub fn entry_in(&mut self, parent: Entry, node: Md) -> Option<Entry> {
        self.entries.get(&node).copied().or_else(|| {
            let entry = self.add_copy(parent, node)?;
            self.entries.insert(node, entry);
            Some(entry)
        })
    }

    /// The one entry of a node, which lies in that of its scope.
    pub fn entry(&mut self, node: Md) -> Option<Entry> {
        if let Some(&entry) = self.entries.get(&node) {
            return Some(entry);
        }
        self.tag(node)?;
        // A debugger finds nothing in a block without code. So only variables that are described bring theirs.
        let wants_blocks = matches!(self.kind(node), Some(DiKind::LocalVariable | DiKind::LexicalBlock));
        let (mut missing, mut parent, mut next) = (vec![node], self.root(), self.scope_of(node));
        for _ in 0..MAX_DEPTH {
            let Some(scope) = next else { break };
            if let Some(&entry) = self.entries.get(&scope) {
                parent = entry;
                break;
            }
            missing.extend((wants_blocks || self.kind(scope) != Some(DiKind::LexicalBlock)).then_some(scope));
            next = self.scope_of(scope);
        }
        for node in missing.into_iter().rev() {
            let is_new = !self.entries.contains_key(&node);
            parent = self.entry_in(parent, node).unwrap_or(parent);
            if is_new && self.is_full && self.kind(node) == Some(DiKind::Subprogram) {
                self.add_parameters(node, parent);
            }
        }
        Some(parent)
    }

    /// What has a declaration in a class is defined at the top of the unit.
    fn scope_of(&self, node: Md) -> Option<Md> {
        self.node(node, Symbol::SCOPE)
            .filter(|_| self.is_full && self.node(node, self.words.keys.declaration).is_none())
    }

    /// These come first, so that they are in order whichever is described first.
    fn add_parameters(&mut self, subprogram: Md, entry: Entry) {
        for node in self.nodes(subprogram, self.words.keys.retained_nodes) {
            if self.tag(node) == Some(DW_TAG_formal_parameter) {
                self.entry_in(entry, node);
            }
        }
    }
}
