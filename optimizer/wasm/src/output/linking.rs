//! The `linking` section of an object: symbols, segment names, constructors and comdats.

use wasm_encoder::{DataSymbolDefinition, Encode, SymbolTable};

use super::sections::Numbering;
use super::{Binding, Lowered, Symbol};
use crate::code::SymbolId;
use crate::graph::{Groups, NONE};

const VERSION: u8 = 2;
const SEGMENT_INFO: u8 = 5;
const INIT_FUNCTIONS: u8 = 6;
const COMDAT_INFO: u8 = 7;
const SEGMENT_OF_STRINGS: u32 = 1;
const SEGMENT_RETAINED: u32 = 4;

/// The place of each symbol in the object's symbol table.
pub(super) struct SymbolIndices<'a> {
    lowered: &'a Lowered,
    symbols: &'a [SymbolId],
    index_of: Vec<u32>,
    pub stack_pointer: Option<u32>,
    pub table: Option<u32>,
}

impl<'a> SymbolIndices<'a> {
    pub fn new(lowered: &'a Lowered, symbols: &'a [SymbolId], stack_pointer: bool, table: bool) -> Self {
        let count = symbols.len() as u32;
        let (stack_pointer, table) =
            (stack_pointer.then_some(count), table.then_some(count + u32::from(stack_pointer)));
        Self { lowered, symbols, index_of: positions(lowered, symbols), stack_pointer, table }
    }

    pub fn of(&self, id: SymbolId) -> u32 {
        self.index_of[id as usize]
    }

    pub fn linking_section(&self, numbering: &Numbering, segments: &[SymbolId]) -> Vec<u8> {
        let segment_of = positions(self.lowered, segments);
        let mut out = vec![VERSION];
        self.symbol_table(numbering, &segment_of).encode(&mut out);
        for (id, contents) in [
            (SEGMENT_INFO, self.segment_info(segments)),
            (INIT_FUNCTIONS, self.init_functions()),
            (COMDAT_INFO, self.comdat_info(numbering, &segment_of)),
        ] {
            out.push(id);
            contents.encode(&mut out);
        }
        out
    }

    fn symbol_table(&self, numbering: &Numbering, segment_of: &[u32]) -> SymbolTable {
        let mut table = SymbolTable::new();
        for &id in self.symbols {
            let symbol = self.lowered.symbol(id);
            let (target, offset) = self.lowered.resolve(id);
            let flags = flags(symbol);
            if self.lowered.symbol(target).function().is_some() {
                let is_named = symbol.is_defined() || flags & SymbolTable::WASM_SYM_EXPLICIT_NAME != 0;
                table.function(flags, numbering.function(id), is_named.then_some(&symbol.name));
            } else {
                let definition = self.lowered.symbol(target).segment().map(|segment| DataSymbolDefinition {
                    index: segment_of[target as usize],
                    offset,
                    size: segment.size.saturating_sub(offset),
                });
                table.data(flags, &symbol.name, definition);
            }
        }
        if self.stack_pointer.is_some() {
            table.global(SymbolTable::WASM_SYM_UNDEFINED, 0, None);
        }
        if self.table.is_some() {
            table.table(SymbolTable::WASM_SYM_UNDEFINED | SymbolTable::WASM_SYM_NO_STRIP, 0, None);
        }
        table
    }

    fn segment_info(&self, segments: &[SymbolId]) -> Vec<u8> {
        let mut out = Vec::new();
        segments.len().encode(&mut out);
        for symbol in segments.iter().map(|&id| self.lowered.symbol(id)) {
            let Some(segment) = symbol.segment() else { continue };
            segment.section.encode(&mut out);
            u32::from(segment.align_log2).encode(&mut out);
            let flags =
                u32::from(segment.is_string) * SEGMENT_OF_STRINGS + u32::from(symbol.retained) * SEGMENT_RETAINED;
            flags.encode(&mut out);
        }
        out
    }

    fn init_functions(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.lowered.constructors.len().encode(&mut out);
        for &(priority, id) in &self.lowered.constructors {
            priority.encode(&mut out);
            self.of(id).encode(&mut out);
        }
        out
    }

    fn comdat_info(&self, numbering: &Numbering, segment_of: &[u32]) -> Vec<u8> {
        let comdat_of = |&id: &SymbolId| {
            let symbol = self.lowered.symbol(id);
            symbol.comdat.filter(|_| symbol.body().is_some() || symbol.segment().is_some()).map(|comdat| (comdat, id))
        };
        let members = Groups::new(self.lowered.comdats.len(), self.symbols.iter().filter_map(comdat_of));
        let comdats = (0..).zip(&self.lowered.comdats).filter(|&(index, _)| !members.of(index).is_empty());
        let mut out = Vec::new();
        comdats.clone().count().encode(&mut out);
        for (index, name) in comdats {
            name.encode(&mut out);
            out.push(0);
            members.of(index).len().encode(&mut out);
            for &id in members.of(index) {
                let is_function = self.lowered.symbol(id).body().is_some();
                out.push(u8::from(is_function));
                (if is_function { numbering.function(id) } else { segment_of[id as usize] }).encode(&mut out);
            }
        }
        out
    }
}

/// For each symbol of the module, where it is in `list`.
fn positions(lowered: &Lowered, list: &[SymbolId]) -> Vec<u32> {
    let mut positions = vec![NONE; lowered.symbols.len()];
    (0..).zip(list).for_each(|(position, &id)| positions[id as usize] = position);
    positions
}

fn flags(symbol: &Symbol) -> u32 {
    let function = symbol.function();
    let is_defined = symbol.is_defined();
    [
        (symbol.binding == Binding::Weak, SymbolTable::WASM_SYM_BINDING_WEAK),
        (symbol.binding == Binding::Local, SymbolTable::WASM_SYM_BINDING_LOCAL),
        (symbol.hidden, SymbolTable::WASM_SYM_VISIBILITY_HIDDEN),
        (!is_defined, SymbolTable::WASM_SYM_UNDEFINED),
        (is_defined && function.is_some_and(|f| f.export_name.is_some()), SymbolTable::WASM_SYM_EXPORTED),
        (!is_defined && function.is_some_and(|f| f.import_name.is_some()), SymbolTable::WASM_SYM_EXPLICIT_NAME),
        (symbol.retained, SymbolTable::WASM_SYM_NO_STRIP),
    ]
    .into_iter()
    .fold(0, |flags, (applies, flag)| if applies { flags | flag } else { flags })
}
