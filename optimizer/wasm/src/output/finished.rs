//! Writes a module that runs as it is.
//!
//! The stack comes first in memory, so that an overflow traps instead of reaching the data; then come the data and,
//! from `__heap_base`, free memory. Only what the exports and constructors reach is kept. The bodies are already
//! encoded, so walrus reads and validates them as a bare module, and the rest is built on that.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use walrus::ir::Value;
use walrus::{ConstExpr, DataKind, ExportItem, FunctionId, ModuleConfig, RawCustomSection};
use wasm_encoder::{ImportSection, MemorySection, MemoryType};

use super::emit::{Bare, emit};
use super::memory::{self, Memory, Pieces};
use super::sections::{self, Marks, Numbering};
use super::variables::{Entry, Used, Variables};
use super::{Binding, Content, DEFAULT_IMPORT_MODULE, Lowered, Symbol, start};
use crate::code::{
    FUNCTION_TABLE_NAME as TABLE, Fixup, FixupKind, LinkerGlobal, SymbolId, opcode, signed_leb, unsigned_leb,
};
use crate::graph::NONE;
use crate::{Error, Features, Options, Output};

/// The alignment of the stack pointer and of the heap.
const STACK_ALIGN: u32 = 16;
/// The most exports that all engines accept.
const MOST_EXPORTS: usize = 100_000;

const PAGE: u32 = 1 << 16;
const STACK_POINTER: Entry = Entry::Linker(LinkerGlobal::StackPointer);

/// The addresses that `wasm-ld` defines.
pub(crate) const LINKER_SYMBOLS: [&str; 11] = [
    "__data_end",
    "__dso_handle",
    "__global_base",
    "__heap_base",
    "__heap_end",
    "__memory_base",
    "__stack_high",
    "__stack_low",
    "__table_base",
    "__tls_base",
    "__wasm_first_page_end",
];

pub(crate) fn write_module(lowered: &Lowered, options: &Options) -> Result<Vec<u8>, Error> {
    let exports = exports(lowered, options)?;
    let exported: FxHashSet<SymbolId> = exports.iter().map(|&(_, id)| id).collect();
    let mut symbols = lowered.reachable(|id, symbol| {
        exported.contains(&id) || Some(id) == lowered.call_ctors || memory::is_found_by_section(symbol)
    });
    // A module that calls one of these, or whose user asks for it, has chosen the time.
    let is_left_to_us =
        |&id: &SymbolId| !lowered.refers_to(&symbols, id) && !options.exports.contains(&lowered.symbol(id).name);
    let constructors = lowered.call_ctors.filter(|_| !lowered.constructors.is_empty()).filter(is_left_to_us);
    let destructors = lowered.call_dtors.filter(is_left_to_us);
    // A weak function that nothing defines has the null address, and calling it traps.
    symbols.retain(|&id| !is_absent_function(lowered.symbol(id)));
    let stack_top = options.stack_size.max(1).checked_next_multiple_of(STACK_ALIGN).ok_or_else(memory::too_large)?;
    let memory = Memory::new(lowered, &symbols, stack_top)?;
    let heap_base = memory.end.checked_next_multiple_of(STACK_ALIGN).ok_or_else(memory::too_large)?;
    let numbering = Numbering::new(lowered, &symbols);
    let used = Used::new(lowered, &symbols).linker_globals.into_iter().map(Entry::Linker);
    let defined = [Entry::FunctionTable, STACK_POINTER].into_iter().chain(used).collect();
    let variables = Variables::new(lowered, &symbols, Vec::new(), defined, numbering.table.len() + 1);
    let limits = memory_type(heap_base, options)?;
    let mut writer = Writer { lowered, options, numbering, variables, memory, limits, stack_top, heap_base };
    writer.define_missing_data(&symbols)?;

    let (bare, marks) = writer.bare_module();
    let mut module = read_bare_module(&bare, options)?;
    // Imports are read first, and every function in the order of its index.
    let functions: Vec<FunctionId> = module.funcs.iter().map(walrus::Function::id).collect();
    let items = writer.variables.items(&module);
    name_functions(&mut module, &functions, lowered, &writer.numbering);
    name_variables(&mut module, &items, lowered);
    let gaps = writer.add_data(&mut module);
    module.exports.add("memory", only_memory(&module));
    export_symbols(&mut module, &exports, &writer.numbering, &functions, &items, |id| writer.address(id));
    writer.add_linker_exports(&mut module, &items, &exports);
    check_exports(&module)?;
    let function = |id: Option<SymbolId>| functions.get(writer.numbering.function(id?) as usize).copied();
    start::arrange(&mut module, function(constructors), function(destructors));
    start::clear_first(&mut module, &gaps);
    add_custom_sections(&mut module, lowered);
    walrus::passes::gc::run(&mut module);
    let (numbering, variables, address) = (&writer.numbering, &writer.variables, &|id| writer.address(id));
    let bare =
        Bare { lowered, numbering, variables, bytes: &bare, functions: &functions, marks, symbols: &symbols, address };
    emit(module, &[], bare, options)
}

/// The limits of a memory of which the module itself takes `needed` bytes.
fn memory_type(needed: u32, options: &Options) -> Result<MemoryType, Error> {
    let least = sections::memory(needed.into());
    let pages = |what: &str, bytes: Option<u32>, least: u64| match bytes {
        Some(bytes) if !bytes.is_multiple_of(PAGE) => {
            Err(Error::new(format!("the {what} memory of {bytes} bytes is no multiple of 64 KiB")))
        }
        Some(bytes) if u64::from(bytes / PAGE) < least => {
            let needed = least * u64::from(PAGE);
            Err(Error::new(format!("the {what} memory of {bytes} bytes is too small; it needs {needed}")))
        }
        _ => Ok(bytes.map(|bytes| u64::from(bytes / PAGE))),
    };
    let minimum = pages("initial", options.initial_memory, least.minimum)?.unwrap_or(least.minimum);
    Ok(MemoryType { minimum, maximum: pages("maximum", options.max_memory, minimum)?, ..least })
}

pub(super) fn read_bare_module(bytes: &[u8], options: &Options) -> Result<walrus::Module, Error> {
    let invalid = |error| Error::new(format!("the module is beyond what engines accept: {error:#}"));
    let mut config = ModuleConfig::new();
    config
        .preserve_code_transform(options.source_map.is_some() || options.debug_info)
        .generate_name_section(!options.strip_names);
    let mut module = config.parse(bytes).map_err(invalid)?;
    module.producers.clear();
    module.producers.add_processed_by(sections::PRODUCER.0, sections::PRODUCER.1);
    Ok(module)
}

pub(super) fn check_exports(module: &walrus::Module) -> Result<(), Error> {
    match module.exports.iter().count() {
        ..=MOST_EXPORTS => Ok(()),
        count => Err(Error::new(format!(
            "the module would have {count} exports, and engines accept {MOST_EXPORTS}; name fewer with `--export`"
        ))),
    }
}

fn is_absent_function(symbol: &Symbol) -> bool {
    let is_imported = |function: &super::Function| function.import_module.is_some() || function.import_name.is_some();
    !symbol.is_defined() && symbol.binding == Binding::Weak && symbol.function().is_some_and(|f| !is_imported(f))
}

/// The names to export, with their symbols.
pub(super) fn exports<'a>(lowered: &'a Lowered, options: &'a Options) -> Result<Vec<(&'a str, SymbolId)>, Error> {
    let mut missing: FxHashSet<&str> = options.exports.iter().map(String::as_str).collect();
    let mut taken = FxHashSet::from_iter(["memory", "__heap_base", TABLE, "__stack_pointer"]);
    missing.retain(|name| !taken.contains(name));
    let mut exports = Vec::new();
    let is_from_linker = |symbol: &Symbol| options.output == Output::Module && LINKER_SYMBOLS.contains(&&*symbol.name);
    for (id, symbol) in (0..).zip(&lowered.symbols).filter(|(_, it)| it.is_defined() || is_from_linker(it)) {
        let export_name = symbol.function().and_then(|function| function.export_name.as_deref());
        let name = export_name.unwrap_or(&symbol.name);
        let is_asked_for = missing.remove(name) | missing.remove(symbol.name.as_str());
        let is_function = lowered.symbol(lowered.resolve(id).0).function().is_some();
        if is_asked_for || export_name.is_some() || options.exports.is_empty() && symbol.public && is_function {
            if !taken.insert(name) {
                return Err(Error::new(format!("the module would have two exports named `{name}`")));
            }
            exports.push((name, id));
        }
    }
    match options.exports.iter().find(|name| missing.contains(name.as_str())) {
        Some(name) => Err(Error::new(format!("cannot export `{name}`: the module does not define it"))),
        None => Ok(exports),
    }
}

struct Writer<'a> {
    lowered: &'a Lowered,
    options: &'a Options,
    numbering: Numbering<'a>,
    variables: Variables<'a>,
    memory: Memory,
    limits: MemoryType,
    stack_top: u32,
    heap_base: u32,
}

impl Writer<'_> {
    /// Gives addresses to the data symbols that a linker would define.
    fn define_missing_data(&mut self, symbols: &[SymbolId]) -> Result<(), Error> {
        for &id in symbols {
            let symbol = self.lowered.symbol(id);
            if !matches!(symbol.content, Content::Data(None)) {
                continue;
            }
            let address = match symbol.name.as_str() {
                "__heap_base" => Some(self.heap_base),
                "__heap_end" => Some((self.limits.minimum as u32).wrapping_mul(PAGE)),
                "__data_end" => Some(self.memory.end),
                "__global_base" | "__dso_handle" | "__stack_high" => Some(self.stack_top),
                "__stack_low" | "__memory_base" | "__tls_base" => Some(0),
                "__table_base" => Some(1),
                "__wasm_first_page_end" => Some(PAGE),
                name => self.memory.section_bound(self.lowered, name),
            };
            self.memory.addresses[id as usize] =
                address.or((symbol.binding == Binding::Weak).then_some(0)).ok_or_else(|| {
                    let name = &symbol.name;
                    Error::new(format!(
                        "@{name} is used but not defined; add the file that defines it, or make an object"
                    ))
                })?;
        }
        Ok(())
    }

    fn address(&self, id: SymbolId) -> u32 {
        let (target, offset) = self.lowered.resolve(id);
        self.memory.addresses[target as usize].wrapping_add(offset)
    }

    /// The number for a fixup that names a place in memory or in the table.
    fn pointer(&self, fixup: &Fixup) -> u32 {
        match fixup.kind {
            FixupKind::Slot => self.numbering.slot(fixup.target),
            _ => self.address(fixup.target).wrapping_add_signed(fixup.addend),
        }
    }

    /// The code, and what it refers to by index.
    fn bare_module(&self) -> (Vec<u8>, Vec<Marks>) {
        let numbering = &self.numbering;
        let mut imports = ImportSection::new();
        numbering.import_functions(&mut imports);
        self.variables.import(&mut imports);
        if self.options.import_memory {
            imports.import(DEFAULT_IMPORT_MODULE, "memory", self.limits);
        }
        let mut module = wasm_encoder::Module::new();
        module.section(&numbering.type_section()).section(&imports).section(&numbering.function_section());
        self.variables.define_tables(&mut module);
        if !self.options.import_memory {
            module.section(MemorySection::new().memory(self.limits));
        }
        numbering.define_tags(&mut module);
        self.variables.define_globals(&mut module, self.stack_top);
        if !numbering.table.is_empty() {
            module.section(&sections::element_section(self.variables.index(Entry::FunctionTable), &numbering.table));
        }
        numbering.finish_with_code(module, &self.variables, &|bytes, fixup| match fixup.kind {
            FixupKind::Function => match numbering.function(fixup.target) {
                NONE => {
                    bytes.pop();
                    bytes.extend(opcode::UNREACHABLE.bytes());
                }
                index => unsigned_leb(bytes, index),
            },
            FixupKind::Offset => unsigned_leb(bytes, self.pointer(fixup)),
            _ => signed_leb(bytes, (self.pointer(fixup) as i32).into()),
        })
    }

    /// Gives the stretches that have to be cleared, as an imported memory may hold anything.
    fn add_data(&self, module: &mut walrus::Module) -> Vec<Range<u32>> {
        let mut pieces = Pieces::default();
        for (id, segment) in self.memory.placed.iter().filter_map(|&id| Some((id, self.lowered.symbol(id).segment()?)))
        {
            let runs = segment.runs.patched(&segment.fixups, |fixup| {
                let origin = if fixup.kind == FixupKind::Distance { self.address(id) + fixup.offset } else { 0 };
                self.pointer(fixup).wrapping_sub(origin)
            });
            runs.0.iter().for_each(|(offset, run)| pieces.add(self.address(id) + offset, run));
        }
        let can_fill = self.lowered.features.contains(Features::BULK_MEMORY_OPT);
        let gaps = if self.options.import_memory {
            pieces.cover(self.stack_top..self.memory.end, can_fill)
        } else {
            Vec::new()
        };
        let memory = only_memory(module);
        for (address, bytes) in pieces.0 {
            let data = module.data.add(DataKind::Active { memory, offset: constant(address) }, bytes);
            module.memories.get_mut(memory).data_segments.insert(data);
        }
        gaps
    }

    fn add_linker_exports(
        &self,
        module: &mut walrus::Module,
        items: &FxHashMap<Entry, ExportItem>,
        exports: &[(&str, SymbolId)],
    ) {
        let heap_base = address_item(module, self.heap_base);
        module.exports.add("__heap_base", heap_base);
        // The host needs a tag to throw an exception that the module catches, or to look into one.
        let tags: Vec<walrus::TagId> = module.tags.iter().map(walrus::Tag::id).collect();
        for (tag, id) in self.numbering.tags.iter().zip(tags) {
            if exports.iter().all(|&(name, _)| name != tag.name()) {
                module.exports.add(tag.name(), ExportItem::Tag(id));
            }
        }
        // The host can only call a function pointer that it is given through the table.
        let is_asked_for = |name: &str| self.options.exports.iter().any(|it| it == name);
        if !self.numbering.table.is_empty() || is_asked_for(TABLE) {
            module.exports.add(TABLE, items[&Entry::FunctionTable]);
        }
        if is_asked_for("__stack_pointer") {
            module.exports.add("__stack_pointer", items[&STACK_POINTER]);
        }
    }
}

fn address_item(module: &mut walrus::Module, address: u32) -> ExportItem {
    ExportItem::Global(module.globals.add_local(walrus::ValType::I32, false, false, constant(address)))
}

/// Exports functions, globals and tables as they are, and data as a global that holds its address.
pub(super) fn export_symbols(
    module: &mut walrus::Module,
    exports: &[(&str, SymbolId)],
    numbering: &Numbering,
    functions: &[FunctionId],
    items: &FxHashMap<Entry, ExportItem>,
    address: impl Fn(SymbolId) -> u32,
) {
    for &(name, id) in exports {
        let function = functions.get(numbering.function(id) as usize).map(|&id| ExportItem::Function(id));
        let item =
            function.or(items.get(&Entry::Symbol(id)).copied()).unwrap_or_else(|| address_item(module, address(id)));
        module.exports.add(name, item);
    }
}

fn name_variables(module: &mut walrus::Module, items: &FxHashMap<Entry, ExportItem>, lowered: &Lowered) {
    for (entry, item) in items {
        let name = match *entry {
            Entry::Linker(global) => global.name().into(),
            Entry::Symbol(id) => lowered.symbol(id).name.clone(),
            _ => continue,
        };
        match *item {
            ExportItem::Global(id) => module.globals.get_mut(id).name = Some(name),
            ExportItem::Table(id) => module.tables.get_mut(id).name = Some(name),
            _ => {}
        }
    }
}

/// `functions` has every function of `module`, by its index.
pub(super) fn name_functions(
    module: &mut walrus::Module,
    functions: &[FunctionId],
    lowered: &Lowered,
    numbering: &Numbering,
) {
    for (&function, &id) in functions.iter().zip(numbering.imported.iter().chain(&numbering.defined)) {
        module.funcs.get_mut(function).name = Some(lowered.symbol(id).name.clone());
    }
}

pub(super) fn add_custom_sections(module: &mut walrus::Module, lowered: &Lowered) {
    let features = ("target_features".into(), sections::target_features(lowered.features, false));
    for (name, data) in lowered.custom_sections.iter().cloned().chain([features]) {
        module.customs.add(RawCustomSection { name, data });
    }
}

pub(super) fn only_memory(module: &walrus::Module) -> walrus::MemoryId {
    module.memories.iter().next().expect("the bare module has a memory").id()
}

pub(super) fn constant(address: u32) -> ConstExpr {
    ConstExpr::Value(Value::I32(address as i32))
}
