//! The globals and tables of a module: their indices, and the sections that import and define them.

use rustc_hash::FxHashMap;
use wasm_encoder::{
    ConstExpr, EntityType, ExportKind, GlobalSection, GlobalType, ImportSection, NameMap, NameSection, TableSection,
    TableType,
};

use super::emit::Export;
use super::{DEFAULT_IMPORT_MODULE, Lowered};
use crate::ValType;
use crate::code::{FUNCTION_TABLE_NAME, Fixup, FixupKind, LinkerGlobal, SymbolId};

/// A global or a table of the program.
pub(crate) struct Variable {
    /// The type of the global, or of the table's elements.
    pub ty: ValType,
    pub kind: VariableKind,
    pub is_defined: bool,
    pub import_module: Option<String>,
    pub import_name: Option<String>,
}

#[derive(Clone, Copy)]
pub(crate) enum VariableKind {
    /// With the bits of its first value.
    Global {
        is_mutable: bool,
        bits: u128,
    },
    Table {
        size: u32,
    },
}

/// Anything that has an index among the globals or the tables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Entry {
    Linker(LinkerGlobal),
    /// The global in which a loader puts the address or slot of this symbol.
    Got(SymbolId),
    FunctionTable,
    Symbol(SymbolId),
    /// A constant global that shows the host this address.
    Address(u32),
    /// Whether the constructors have yet to run.
    ConstructorsAreDue,
}

impl Entry {
    /// What a fixup is the index of, if that is a global or a table.
    pub fn of(fixup: &Fixup) -> Option<Self> {
        Some(match fixup.kind {
            FixupKind::LinkerGlobal => Self::Linker(LinkerGlobal::ALL[fixup.target as usize]),
            FixupKind::GotEntry => Self::Got(fixup.target),
            FixupKind::FunctionTable => Self::FunctionTable,
            FixupKind::Global | FixupKind::Table => Self::Symbol(fixup.target),
            _ => return None,
        })
    }
}

/// What the code of some symbols uses, beside the program's own variables.
#[derive(Default)]
pub(super) struct Used {
    /// In the order of their enum.
    pub linker_globals: Vec<LinkerGlobal>,
    /// With repetitions.
    pub got_entries: Vec<SymbolId>,
    pub function_table: bool,
}

impl Used {
    pub fn new(lowered: &Lowered, symbols: &[SymbolId]) -> Self {
        let (mut used, mut is_used) = (Self::default(), [false; LinkerGlobal::ALL.len()]);
        for entry in symbols.iter().flat_map(|&id| lowered.symbol(id).fixups()).filter_map(Entry::of) {
            match entry {
                Entry::Linker(global) => is_used[global as usize] = true,
                Entry::Got(id) => used.got_entries.push(id),
                Entry::FunctionTable => used.function_table = true,
                _ => {}
            }
        }
        used.linker_globals.extend(LinkerGlobal::ALL.into_iter().filter(|&global| is_used[global as usize]));
        used
    }
}

pub(super) struct Variables<'a> {
    lowered: &'a Lowered,
    /// The imported ones, and then those that the module defines.
    entries: Vec<Entry>,
    first_defined: usize,
    indices: FxHashMap<Entry, u32>,
    /// How many globals there are, and how many tables.
    counts: [u32; 2],
    function_slots: usize,
}

impl<'a> Variables<'a> {
    /// Those among `symbols` follow what is given as `imported` or `defined`. The first mention of an entry counts.
    pub fn new(
        lowered: &'a Lowered,
        symbols: &[SymbolId],
        imported: Vec<Entry>,
        defined: Vec<Entry>,
        function_slots: usize,
    ) -> Self {
        let (entries, indices, counts) = Default::default();
        let mut this = Self { lowered, entries, first_defined: 0, indices, counts, function_slots };
        for (is_defined, given) in [(false, imported), (true, defined)] {
            this.first_defined = this.entries.len();
            let own = symbols
                .iter()
                .filter(|&&id| lowered.symbol(id).variable().is_some_and(|it| it.is_defined == is_defined));
            for entry in given.into_iter().chain(own.map(|&id| Entry::Symbol(id))) {
                this.define(entry);
            }
        }
        this
    }

    /// The index of an entry, which is added if it is new.
    pub fn define(&mut self, entry: Entry) -> u32 {
        let kind = usize::from(self.is_table(entry));
        *self.indices.entry(entry).or_insert_with(|| {
            self.entries.push(entry);
            self.counts[kind] += 1;
            self.counts[kind] - 1
        })
    }

    pub fn export<'n>(&mut self, name: &'n str, entry: Entry) -> Export<'n> {
        (name, if self.is_table(entry) { ExportKind::Table } else { ExportKind::Global }, self.define(entry))
    }

    pub fn contains(&self, entry: Entry) -> bool {
        self.indices.contains_key(&entry)
    }

    pub fn index(&self, entry: Entry) -> u32 {
        self.indices[&entry]
    }

    pub fn is_table(&self, entry: Entry) -> bool {
        matches!(self.entity_type(entry), EntityType::Table(_))
    }

    fn variable(&self, id: SymbolId) -> &'a Variable {
        self.lowered.symbol(id).variable().expect("the symbol is a global or a table")
    }

    fn entity_type(&self, entry: Entry) -> EntityType {
        let global = |ty: ValType, mutable| GlobalType { val_type: ty.encoded(), mutable, shared: false }.into();
        let table = |ty: ValType, minimum| {
            let element_type =
                if ty == ValType::FuncRef { wasm_encoder::RefType::FUNCREF } else { wasm_encoder::RefType::EXTERNREF };
            TableType { element_type, table64: false, minimum, maximum: None, shared: false }.into()
        };
        match entry {
            Entry::Linker(it) => global(ValType::I32, it.is_mutable()),
            Entry::Got(_) | Entry::ConstructorsAreDue => global(ValType::I32, true),
            Entry::Address(_) => global(ValType::I32, false),
            Entry::FunctionTable => table(ValType::FuncRef, self.function_slots as u64),
            Entry::Symbol(id) => match *self.variable(id) {
                Variable { ty, kind: VariableKind::Global { is_mutable, .. }, .. } => global(ty, is_mutable),
                Variable { ty, kind: VariableKind::Table { size }, .. } => table(ty, size.into()),
            },
        }
    }

    pub fn import(&self, imports: &mut ImportSection) {
        for &entry in &self.entries[..self.first_defined] {
            let (module, name) = match entry {
                Entry::Linker(global) => (DEFAULT_IMPORT_MODULE, global.name()),
                Entry::FunctionTable => (DEFAULT_IMPORT_MODULE, FUNCTION_TABLE_NAME),
                Entry::Got(id) => {
                    let is_function = self.lowered.symbol(self.lowered.resolve(id).0).function().is_some();
                    (if is_function { "GOT.func" } else { "GOT.mem" }, &*self.lowered.symbol(id).name)
                }
                Entry::Symbol(id) => {
                    let Variable { import_module, import_name, .. } = self.variable(id);
                    let name = import_name.as_ref().unwrap_or(&self.lowered.symbol(id).name);
                    (import_module.as_deref().unwrap_or(DEFAULT_IMPORT_MODULE), &**name)
                }
                Entry::Address(_) | Entry::ConstructorsAreDue => unreachable!("a module defines these itself"),
            };
            imports.import(module, name, self.entity_type(entry));
        }
    }

    /// Adds the section of tables, unless it would be empty.
    pub fn define_tables(&self, module: &mut wasm_encoder::Module) {
        let mut section = TableSection::new();
        for &entry in &self.entries[self.first_defined..] {
            if let EntityType::Table(ty) = self.entity_type(entry) {
                section.table(ty);
            }
        }
        if !section.is_empty() {
            module.section(&section);
        }
    }

    /// Adds the section of globals, unless it would be empty.
    pub fn define_globals(&self, module: &mut wasm_encoder::Module, stack_top: u32) {
        let mut section = GlobalSection::new();
        for &entry in &self.entries[self.first_defined..] {
            let EntityType::Global(ty) = self.entity_type(entry) else { continue };
            let bits = match entry {
                Entry::Linker(LinkerGlobal::StackPointer) => stack_top.into(),
                Entry::Linker(LinkerGlobal::ThreadAlign | LinkerGlobal::TableBase) | Entry::ConstructorsAreDue => 1,
                Entry::Address(address) => address.into(),
                Entry::Symbol(id) if let VariableKind::Global { bits, .. } = self.variable(id).kind => bits,
                _ => 0,
            };
            section.global(ty, &constant(ty.val_type, bits));
        }
        if !section.is_empty() {
            module.section(&section);
        }
    }

    pub fn add_names(&self, section: &mut NameSection) {
        let (mut tables, mut globals) = (NameMap::new(), NameMap::new());
        for &entry in &self.entries {
            let name = match entry {
                Entry::Linker(global) => global.name(),
                Entry::Symbol(id) => &self.lowered.symbol(id).name,
                _ => continue,
            };
            if self.is_table(entry) { &mut tables } else { &mut globals }.append(self.index(entry), name);
        }
        if !tables.is_empty() {
            section.tables(&tables);
        }
        if !globals.is_empty() {
            section.globals(&globals);
        }
    }
}

fn constant(ty: wasm_encoder::ValType, bits: u128) -> ConstExpr {
    match ty {
        wasm_encoder::ValType::I32 => ConstExpr::i32_const(bits as i32),
        wasm_encoder::ValType::I64 => ConstExpr::i64_const(bits as i64),
        wasm_encoder::ValType::F32 => ConstExpr::f32_const(wasm_encoder::Ieee32::new(bits as u32)),
        wasm_encoder::ValType::F64 => ConstExpr::f64_const(wasm_encoder::Ieee64::new(bits as u64)),
        wasm_encoder::ValType::V128 => ConstExpr::v128_const(bits as i128),
        wasm_encoder::ValType::Ref(reference) => ConstExpr::ref_null(reference.heap_type),
    }
}
