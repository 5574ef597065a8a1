//! Writes a side module, as the tool conventions on dynamic linking describe it.
//!
//! The loader chooses where its data and table slots go. So each address in the code is a constant plus an imported
//! global: a base for what the module defines, and an entry of `GOT.mem` or `GOT.func` for what it does not.

use rustc_hash::{FxHashMap, FxHashSet};
use wasm_encoder::{
    ConstExpr, DataSection, ElementSection, Elements, Encode, ExportKind, Function, ImportSection, MemArg,
    MemorySection, Module,
};

use super::emit::{Added, Addresses, Parts, export};
use super::finished::{exports, is_kept_data};
use super::memory::Memory;
use super::sections::{self, Numbering};
use super::variables::{Entry, Used, Variables};
use super::{Binding, DEFAULT_IMPORT_MODULE, Lowered, Runs};
use crate::code::{Fixup, FixupKind, LinkerGlobal, SymbolId, opcode, signed_leb, unsigned_leb};
use crate::{Error, Features, Options};

// The imported globals, after the stack pointer.
const MEMORY_BASE: u32 = 1;
const TABLE_BASE: u32 = 2;
const FIRST_ENTRY: u32 = 3;

const RELOCATE: &str = "__wasm_apply_data_relocs";
/// The names for the start of the module's own memory. Any address of its own will do to register destructors by.
const OWN_START: [&str; 2] = ["__dso_handle", "__memory_base"];
/// A longer run of zeros is made when the module is loaded, and not stored.
const LONGEST_STORED_GAP: u32 = 1 << 12;

struct Writer<'a> {
    lowered: &'a Lowered,
    numbering: Numbering<'a>,
    memory: Memory,
    /// The undefined symbols whose address is taken, and the global of each.
    entries: Vec<SymbolId>,
    globals: FxHashMap<SymbolId, u32>,
}

pub(crate) fn write_side_module(lowered: &Lowered, options: &Options) -> Result<Vec<u8>, Error> {
    let mut exports = exports(lowered, options)?;
    let is_variable = |id| lowered.symbol(lowered.resolve(id).0).segment().is_some();
    let variables = (0..).zip(&lowered.symbols).filter(|&(id, it)| it.public && is_variable(id));
    exports.extend(variables.filter(|_| options.exports.is_empty()).map(|(id, symbol)| (&*symbol.name, id)));
    let exported: FxHashSet<SymbolId> = exports.iter().map(|&(_, id)| id).collect();
    let symbols = lowered.reachable(|id, symbol| exported.contains(&id) || is_kept_data(symbol));
    let (numbering, memory) = (Numbering::new(lowered, &symbols), Memory::new(lowered, &symbols, 0)?);
    let mut writer = Writer { lowered, numbering, memory, entries: Vec::new(), globals: FxHashMap::default() };
    let fixups = symbols.iter().flat_map(|&id| lowered.symbol(id).fixups());
    for fixup in fixups.filter(|it| matches!(it.kind, FixupKind::Slot | FixupKind::Address | FixupKind::Distance)) {
        let symbol = lowered.symbol(fixup.target);
        if symbol.is_defined() || writer.globals.contains_key(&fixup.target) || OWN_START.contains(&&*symbol.name) {
            continue;
        } else if let Some(bound) = writer.memory.section_bound(lowered, &symbol.name) {
            writer.memory.addresses[fixup.target as usize] = bound;
        } else if symbol.name == "__table_base" {
            writer.globals.insert(fixup.target, TABLE_BASE);
        } else {
            writer.globals.insert(fixup.target, FIRST_ENTRY + writer.entries.len() as u32);
            writer.entries.push(fixup.target);
        }
    }

    let first = [LinkerGlobal::StackPointer, LinkerGlobal::MemoryBase, LinkerGlobal::TableBase].map(Entry::Linker);
    let imported =
        [Entry::FunctionTable].into_iter().chain(first).chain(writer.entries.iter().map(|&id| Entry::Got(id)));
    let defined = Used::new(lowered, &symbols).linker_globals.into_iter().map(Entry::Linker).collect();
    let mut variables = Variables::new(lowered, &symbols, imported.collect(), defined, writer.numbering.table.len());
    let (numbering, mut imports) = (&writer.numbering, ImportSection::new());
    imports.import(DEFAULT_IMPORT_MODULE, "memory", sections::memory(writer.memory.end.into()));
    variables.import(&mut imports);
    numbering.import_tags(&mut imports);
    numbering.import_functions(&mut imports);
    let mut elements = ElementSection::new();
    if !numbering.table.is_empty() {
        elements.active(None, &ConstExpr::global_get(TABLE_BASE), Elements::Functions(numbering.table[..].into()));
    }
    let ((data, relocate), mut added) = (writer.data(), Added::new(numbering));
    let relocate = (RELOCATE, ExportKind::Func, added.add(RELOCATE.into(), None, relocate));
    let own = exports.into_iter().map(|it| export(it, numbering, &mut variables, &writer));
    let exports = [relocate].into_iter().chain(own).collect();
    // A loader reads no further than the first section.
    let mut head = Module::new();
    head.section(&sections::custom_section("dylink.0", &writer.dylink(&symbols)));
    let parts = Parts {
        lowered,
        symbols: &symbols,
        numbering,
        variables,
        addresses: &writer,
        head,
        imports,
        memories: MemorySection::new(),
        stack_top: 0,
        exports,
        start: None,
        elements,
        added,
        data,
    };
    parts.emit(options)
}

impl Addresses for Writer<'_> {
    fn address(&self, id: SymbolId) -> u32 {
        let (target, offset) = self.lowered.resolve(id);
        self.memory.addresses[target as usize].wrapping_add(offset)
    }

    fn fill(&self, bytes: &mut Vec<u8>, fixup: &Fixup) {
        match fixup.kind {
            FixupKind::Function => unsigned_leb(bytes, self.numbering.function(fixup.target)),
            FixupKind::Offset => unreachable!("position-independent code has no address in an offset"),
            _ => self.write_address(bytes, fixup),
        }
    }
}

impl Writer<'_> {
    /// The global and the number whose sum a fixup stands for.
    fn base_and_offset(&self, fixup: &Fixup) -> (u32, i32) {
        match self.globals.get(&fixup.target) {
            Some(&entry) => (entry, fixup.addend),
            None if fixup.kind == FixupKind::Slot => (TABLE_BASE, self.numbering.slot(fixup.target) as i32 - 1),
            None => (MEMORY_BASE, self.address(fixup.target).wrapping_add_signed(fixup.addend) as i32),
        }
    }

    /// Goes on from the opcode of an `i32.const`.
    fn write_address(&self, bytes: &mut Vec<u8>, fixup: &Fixup) {
        let (global, number) = self.base_and_offset(fixup);
        if number == 0 {
            _ = bytes.pop()
        } else {
            signed_leb(bytes, number.into())
        }
        bytes.extend(opcode::GLOBAL_GET.bytes());
        unsigned_leb(bytes, global);
        if number != 0 {
            bytes.extend(opcode::ADD.0.bytes());
        }
    }

    /// The one segment, and the function that the loader calls to fill in the addresses in it.
    fn data(&self) -> (DataSection, Function) {
        let segments = self.memory.placed.iter().filter_map(|&id| Some((id, self.lowered.symbol(id).segment()?)));
        let mut runs = Runs::default();
        for (id, segment) in segments.clone() {
            segment.runs.0.iter().for_each(|(offset, run)| runs.put(self.address(id) + offset, run));
        }
        let mut relocate = Function::new([]);
        let mut code = relocate.instructions();
        let (bytes, gaps) = self.pack(&runs);
        // From the top down, each part moves to its place, and the gap below it is cleared.
        let (mut end, mut left_out) = (bytes.len() as u32, gaps.iter().map(|gap| gap.1).sum::<u32>());
        for &(at, zeros) in gaps.iter().rev() {
            for offset in [at + left_out, at] {
                code.global_get(MEMORY_BASE).i32_const(offset as i32).i32_add();
            }
            code.i32_const((end - at) as i32).memory_copy(0, 0);
            (end, left_out) = (at, left_out - zeros);
            code.global_get(MEMORY_BASE).i32_const((at + left_out) as i32).i32_add();
            code.i32_const(0).i32_const(zeros as i32).memory_fill(0);
        }
        for (id, segment) in segments {
            for fixup in &segment.fixups {
                let (at, (global, number)) = (self.address(id) + fixup.offset, self.base_and_offset(fixup));
                code.global_get(MEMORY_BASE).global_get(global).i32_const(number).i32_add();
                if fixup.kind == FixupKind::Distance {
                    code.global_get(MEMORY_BASE).i32_const(at as i32).i32_add().i32_sub();
                }
                code.i32_store(MemArg { offset: at.into(), align: 0, memory_index: 0 });
            }
        }
        let mut section = DataSection::new();
        section.active(0, &ConstExpr::global_get(MEMORY_BASE), bytes);
        (section, relocate)
    }

    /// The bytes to store, and each place in them where zeros are left out, with their number. All zeros count, as a
    /// loader need not clear the memory that it hands out.
    fn pack(&self, runs: &Runs) -> (Vec<u8>, Vec<(u32, u32)>) {
        let can_fill = self.lowered.features.contains(Features::BULK_MEMORY_OPT);
        let (mut bytes, mut gaps, mut done) = (Vec::new(), Vec::new(), 0);
        for (offset, run) in runs.0.iter().map(|(offset, run)| (*offset, &run[..])).chain([(self.memory.end, &[][..])])
        {
            match offset - done {
                zeros if zeros > LONGEST_STORED_GAP && can_fill => gaps.push((bytes.len() as u32, zeros)),
                zeros => bytes.resize(bytes.len() + zeros as usize, 0),
            }
            bytes.extend_from_slice(run);
            done = offset + run.len() as u32;
        }
        (bytes, gaps)
    }

    /// The room that the module needs, and which of its imports may be absent.
    fn dylink(&self, symbols: &[SymbolId]) -> Vec<u8> {
        const MEMORY_INFO: u8 = 1;
        const IMPORT_INFO: u8 = 4;
        const WEAK: u32 = 1;
        let segments = self.memory.placed.iter().filter_map(|&id| self.lowered.symbol(id).segment());
        let align = segments.map(|segment| u32::from(segment.align_log2)).max().unwrap_or(0);
        let (mut room, mut weak) = (Vec::new(), Vec::new());
        [self.memory.end, align, self.numbering.table.len() as u32, 0]
            .iter()
            .for_each(|number| number.encode(&mut room));
        let absent = symbols
            .iter()
            .map(|&id| self.lowered.symbol(id))
            .filter(|it| !it.is_defined() && it.binding == Binding::Weak);
        absent.clone().count().encode(&mut weak);
        for symbol in absent {
            [DEFAULT_IMPORT_MODULE, &symbol.name].iter().for_each(|name| name.encode(&mut weak));
            WEAK.encode(&mut weak);
        }
        let mut section = Vec::new();
        for (kind, contents) in [(MEMORY_INFO, room), (IMPORT_INFO, weak)] {
            section.push(kind);
            contents[..].encode(&mut section);
        }
        section
    }
}
