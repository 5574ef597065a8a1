//! Writes a side module, as the tool conventions on dynamic linking describe it.
//!
//! The loader chooses where its data and table slots go. So each address in the code is a constant plus an imported
//! global: a base for what the module defines, and an entry of `GOT.mem` or `GOT.func` for what it does not.

use rustc_hash::{FxHashMap, FxHashSet};
use walrus::ir::{BinaryOp, MemArg, StoreKind};
use walrus::{ConstExpr, DataKind, ExportItem, FunctionBuilder, FunctionId, GlobalId};
use wasm_encoder::{ElementSection, Elements, Encode, GlobalType, ImportSection, Section};

use super::finished::{
    add_custom_sections, call_constructors, constant, exports, name_functions, only_memory, read_bare_module,
};
use super::memory::Memory;
use super::sections::{self, Numbering};
use super::{Binding, DEFAULT_IMPORT_MODULE, Lowered, source_map};
use crate::code::{Fixup, FixupKind, Place, SymbolId, opcode, signed_leb, unsigned_leb};
use crate::{Error, Options};

// The imported globals, after the stack pointer.
const MEMORY_BASE: u32 = 1;
const TABLE_BASE: u32 = 2;
const FIRST_ENTRY: u32 = 3;

const GLOBAL_GET: u8 = 0x23;
/// The address by which a module's destructors are registered. Any of its own will do.
const OWN_HANDLE: &str = "__dso_handle";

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
    let variables = (0..).zip(&lowered.symbols).filter(|(_, it)| it.public && it.segment().is_some());
    exports.extend(variables.filter(|_| options.exports.is_empty()).map(|(id, symbol)| (&*symbol.name, id)));
    let exported: FxHashSet<SymbolId> = exports.iter().map(|&(_, id)| id).collect();
    let symbols = lowered.reachable(|id, _| exported.contains(&id));
    let (numbering, memory) = (Numbering::new(lowered, &symbols), Memory::new(lowered, &symbols, 0)?);
    let mut writer = Writer { lowered, numbering, memory, entries: Vec::new(), globals: FxHashMap::default() };
    let fixups = symbols.iter().flat_map(|&id| lowered.symbol(id).fixups());
    for fixup in fixups.filter(|it| matches!(it.kind, FixupKind::Slot | FixupKind::Address | FixupKind::Distance)) {
        let symbol = lowered.symbol(fixup.target);
        if !symbol.is_defined() && symbol.name != OWN_HANDLE && !writer.globals.contains_key(&fixup.target) {
            writer.globals.insert(fixup.target, FIRST_ENTRY + writer.entries.len() as u32);
            writer.entries.push(fixup.target);
        }
    }

    let (bare, marks) = writer.bare_module();
    let mut module = read_bare_module(&bare, options)?;
    let functions: Vec<FunctionId> = module.funcs.iter().map(walrus::Function::id).collect();
    name_functions(&mut module, &functions, lowered, &writer.numbering);
    writer.add_data(&mut module);
    writer.add_exports(&mut module, &functions, &exports);
    add_custom_sections(&mut module, lowered);
    // A loader reads no further than the first section.
    let mut first = Vec::new();
    sections::custom_section("dylink.0", &writer.dylink(&symbols)).append_to(&mut first);
    Ok(source_map::emit(module, &first, lowered, &marks, options.source_map.as_deref()))
}

impl Writer<'_> {
    /// The global and the number whose sum a fixup stands for.
    fn place(&self, fixup: &Fixup) -> (u32, i32) {
        match self.globals.get(&fixup.target) {
            Some(&entry) => (entry, fixup.addend),
            None if fixup.kind == FixupKind::Slot => (TABLE_BASE, self.numbering.slot(fixup.target) as i32 - 1),
            None => (MEMORY_BASE, self.offset(fixup.target).wrapping_add_signed(fixup.addend) as i32),
        }
    }

    fn offset(&self, id: SymbolId) -> u32 {
        let (target, offset) = self.lowered.resolve(id);
        self.memory.addresses[target as usize].wrapping_add(offset)
    }

    fn bare_module(&self) -> (Vec<u8>, Vec<(u32, Place)>) {
        let (numbering, mut imports) = (&self.numbering, ImportSection::new());
        let base = GlobalType { mutable: false, ..sections::STACK_POINTER };
        imports.import(DEFAULT_IMPORT_MODULE, "memory", sections::memory(self.memory.end.into()));
        let table = wasm_encoder::TableType { minimum: numbering.table.len() as u64, ..sections::function_table(0) };
        imports.import(DEFAULT_IMPORT_MODULE, "__indirect_function_table", table);
        imports.import(DEFAULT_IMPORT_MODULE, "__stack_pointer", sections::STACK_POINTER);
        imports.import(DEFAULT_IMPORT_MODULE, "__memory_base", base).import(
            DEFAULT_IMPORT_MODULE,
            "__table_base",
            base,
        );
        for symbol in self.entries.iter().map(|&id| self.lowered.symbol(id)) {
            let table = if symbol.function().is_some() { "GOT.func" } else { "GOT.mem" };
            imports.import(table, &symbol.name, sections::STACK_POINTER);
        }
        for tag in &numbering.tags {
            imports.import(DEFAULT_IMPORT_MODULE, tag.name(), numbering.tag_type());
        }
        numbering.import_functions(&mut imports);
        let mut module = wasm_encoder::Module::new();
        module.section(&numbering.type_section()).section(&imports).section(&numbering.function_section());
        if !numbering.table.is_empty() {
            let (start, slots) = (wasm_encoder::ConstExpr::global_get(TABLE_BASE), numbering.table[..].into());
            module.section(ElementSection::new().active(None, &start, Elements::Functions(slots)));
        }
        numbering.finish_with_code(module, &|bytes, fixup| match fixup.kind {
            FixupKind::Function => unsigned_leb(bytes, numbering.function(fixup.target)),
            FixupKind::Offset => unreachable!("position-independent code has no address in an offset"),
            _ => self.write_address(bytes, fixup),
        })
    }

    /// Goes on from the opcode of an `i32.const`.
    fn write_address(&self, bytes: &mut Vec<u8>, fixup: &Fixup) {
        let (global, number) = self.place(fixup);
        if number == 0 {
            _ = bytes.pop()
        } else {
            signed_leb(bytes, number.into())
        }
        bytes.push(GLOBAL_GET);
        unsigned_leb(bytes, global);
        bytes.extend((number != 0).then_some(opcode::ADD.0));
    }

    /// The one segment, and the function that the loader calls to fill in the addresses in it.
    fn add_data(&self, module: &mut walrus::Module) {
        let globals: Vec<GlobalId> = module.globals.iter().map(walrus::Global::id).collect();
        let (base, memory) = (globals[MEMORY_BASE as usize], only_memory(module));
        let (mut bytes, mut builder) = (Vec::new(), FunctionBuilder::new(&mut module.types, &[], &[]));
        let mut body = builder.name("__wasm_apply_data_relocs".into()).func_body();
        for (id, segment) in self.memory.placed.iter().filter_map(|&id| Some((id, self.lowered.symbol(id).segment()?)))
        {
            if !segment.bytes.is_empty() {
                bytes.resize(self.offset(id) as usize, 0);
                bytes.extend(&segment.bytes);
            }
            for fixup in &segment.fixups {
                let (at, (global, number)) = (self.offset(id) + fixup.offset, self.place(fixup));
                body.global_get(base).global_get(globals[global as usize]).i32_const(number).binop(BinaryOp::I32Add);
                if fixup.kind == FixupKind::Distance {
                    body.global_get(base).i32_const(at as i32).binop(BinaryOp::I32Add).binop(BinaryOp::I32Sub);
                }
                body.store(memory, StoreKind::I32 { atomic: false }, MemArg { align: 1, offset: at.into() });
            }
        }
        let relocate = builder.finish(Vec::new(), &mut module.funcs);
        module.exports.add("__wasm_apply_data_relocs", relocate);
        // A loader need not clear the memory that it hands out.
        bytes.resize(self.memory.end as usize, 0);
        let data = module.data.add(DataKind::Active { memory, offset: ConstExpr::Global(base) }, bytes);
        module.memories.get_mut(memory).data_segments.insert(data);
    }

    fn add_exports(&self, module: &mut walrus::Module, functions: &[FunctionId], exports: &[(&str, SymbolId)]) {
        let function = |id| functions.get(self.numbering.function(id) as usize).copied();
        for &(name, id) in exports {
            let mut variable =
                || module.globals.add_local(walrus::ValType::I32, false, false, constant(self.offset(id)));
            let item = function(id).map_or_else(|| ExportItem::Global(variable()), ExportItem::Function);
            module.exports.add(name, item);
        }
        let construct = call_constructors(module, functions, self.lowered, &self.numbering);
        module.exports.add("__wasm_call_ctors", construct);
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
