//! Writes a module that runs as it is.
//!
//! The stack comes first in memory, so that an overflow traps instead of reaching the data; then come the data and,
//! from `__heap_base`, free memory. Only what the exports and constructors reach is kept.

use std::ops::Range;

use rustc_hash::FxHashSet;
use wasm_encoder::{ConstExpr, DataSection, ExportKind, ImportSection, MemorySection, MemoryType, Module};

use super::emit::{Added, Addresses, Export, Parts, export};
use super::memory::{self, Memory, Pieces};
use super::sections::{self, Numbering};
use super::variables::{Entry, Used, Variables};
use super::{Binding, Content, DEFAULT_IMPORT_MODULE, Lowered, Symbol};
use crate::code::{
    FUNCTION_TABLE_NAME as TABLE, Fixup, FixupKind, LinkerGlobal, SymbolId, opcode, signed_leb, unsigned_leb,
};
use crate::graph::NONE;
use crate::{Error, Features, Options, Output};

/// The alignment of the stack pointer and of the heap.
const STACK_ALIGN: u32 = 16;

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
    let call_ctors = lowered.call_ctors.filter(|_| !lowered.constructors.is_empty());
    let mut symbols =
        lowered.reachable(|id, symbol| exported.contains(&id) || Some(id) == call_ctors || is_kept_data(symbol));
    // A module that calls one of these, or whose user asks for it, has chosen the time.
    let is_left_to_us =
        |&id: &SymbolId| !lowered.refers_to(&symbols, id) && !options.exports.contains(&lowered.symbol(id).name);
    let constructors = call_ctors.filter(is_left_to_us);
    let destructors = lowered.call_dtors.filter(is_left_to_us);
    // A weak function that nothing defines has the null address, and calling it traps.
    symbols.retain(|&id| !is_absent_function(lowered.symbol(id)));
    let stack_top = options.stack_size.max(1).checked_next_multiple_of(STACK_ALIGN).ok_or_else(memory::too_large)?;
    let memory = Memory::new(lowered, &symbols, stack_top)?;
    let heap_base = memory.end.checked_next_multiple_of(STACK_ALIGN).ok_or_else(memory::too_large)?;
    let numbering = Numbering::new(lowered, &symbols);
    let limits = memory_type(heap_base, options)?;
    let mut writer = Writer { lowered, options, numbering, memory, limits, stack_top, heap_base };
    writer.define_missing_data(&symbols)?;

    let (numbering, mut variables) = (&writer.numbering, writer.variables(&symbols));
    let (mut imports, mut memories) = (ImportSection::new(), MemorySection::new());
    numbering.import_functions(&mut imports);
    variables.import(&mut imports);
    if options.import_memory {
        imports.import(DEFAULT_IMPORT_MODULE, "memory", limits);
    } else {
        memories.memory(limits);
    }
    let table = if numbering.table.is_empty() { 0 } else { variables.index(Entry::FunctionTable) };
    let (exports, (data, gaps)) = (writer.all_exports(&exports, &mut variables), writer.data());
    let mut parts = Parts {
        lowered,
        symbols: &symbols,
        numbering,
        variables,
        addresses: &writer,
        head: Module::new(),
        imports,
        memories,
        stack_top,
        exports,
        start: None,
        elements: sections::element_section(table, &numbering.table),
        added: Added::new(numbering),
        data,
    };
    let [constructors, destructors] = [constructors, destructors].map(|id| Some(numbering.function(id?)));
    parts.arrange_start(constructors, destructors);
    parts.clear_first(&gaps);
    parts.emit(options)
}

/// Whether it is data that stays although nothing names it. No function or global could be found in that way.
pub(super) fn is_kept_data(symbol: &Symbol) -> bool {
    symbol.retained && symbol.segment().is_some() || memory::is_found_by_section(symbol)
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
    memory: Memory,
    limits: MemoryType,
    stack_top: u32,
    heap_base: u32,
}

impl Addresses for Writer<'_> {
    fn address(&self, id: SymbolId) -> u32 {
        let (target, offset) = self.lowered.resolve(id);
        self.memory.addresses[target as usize].wrapping_add(offset)
    }

    fn fill(&self, bytes: &mut Vec<u8>, fixup: &Fixup) {
        match fixup.kind {
            FixupKind::Function => match self.numbering.function(fixup.target) {
                NONE => {
                    bytes.pop();
                    bytes.extend(opcode::UNREACHABLE.bytes());
                }
                index => unsigned_leb(bytes, index),
            },
            FixupKind::Offset => unsigned_leb(bytes, self.pointer(fixup)),
            _ => signed_leb(bytes, (self.pointer(fixup) as i32).into()),
        }
    }
}

impl<'a> Writer<'a> {
    fn is_asked_for(&self, name: &str) -> bool {
        self.options.exports.iter().any(|it| it == name)
    }

    /// The table and the linker's globals are there only if the code or the user needs them.
    fn variables(&self, symbols: &[SymbolId]) -> Variables<'a> {
        let (used, slots) = (Used::new(self.lowered, symbols), self.numbering.table.len());
        let table = (used.function_table || slots > 0 || self.is_asked_for(TABLE)).then_some(Entry::FunctionTable);
        let stack_pointer = self.is_asked_for("__stack_pointer").then_some(STACK_POINTER);
        let defined = table.into_iter().chain(stack_pointer).chain(used.linker_globals.into_iter().map(Entry::Linker));
        Variables::new(self.lowered, symbols, Vec::new(), defined.collect(), slots + 1)
    }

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

    /// The number for a fixup that names a place in memory or in the table.
    fn pointer(&self, fixup: &Fixup) -> u32 {
        match fixup.kind {
            FixupKind::Slot => self.numbering.slot(fixup.target),
            _ => self.address(fixup.target).wrapping_add_signed(fixup.addend),
        }
    }

    /// Also gives the stretches that have to be cleared, as an imported memory may hold anything.
    fn data(&self) -> (DataSection, Vec<Range<u32>>) {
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
        let mut section = DataSection::new();
        for (address, bytes) in pieces.0 {
            section.active(0, &ConstExpr::i32_const(address as i32), bytes);
        }
        (section, gaps)
    }

    /// The program's `own` exports, and those that a linker adds.
    fn all_exports(&self, own: &[(&'a str, SymbolId)], variables: &mut Variables) -> Vec<Export<'a>> {
        let mut exports = vec![("memory", ExportKind::Memory, 0)];
        exports.extend(own.iter().map(|&it| export(it, &self.numbering, variables, self)));
        exports.push(variables.export("__heap_base", Entry::Address(self.heap_base)));
        // The host needs a tag to throw an exception that the module catches, or to look into one.
        for (index, tag) in (0..).zip(&self.numbering.tags) {
            if own.iter().all(|&(name, _)| name != tag.name()) {
                exports.push((tag.name(), ExportKind::Tag, index));
            }
        }
        // The host can only call a function pointer that it is given through the table.
        if !self.numbering.table.is_empty() || self.is_asked_for(TABLE) {
            exports.push(variables.export(TABLE, Entry::FunctionTable));
        }
        if self.is_asked_for("__stack_pointer") {
            exports.push(variables.export("__stack_pointer", STACK_POINTER));
        }
        exports
    }
}
