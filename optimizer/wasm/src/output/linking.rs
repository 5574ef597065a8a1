//! The `linking` section of an object: symbols, segment names, constructors and comdats.

use wasm_encoder::{Encode, SymbolTable};

use super::sections::{Marks, Numbering};
use super::variables::{Entry, Variables};
use super::{Binding, Lowered, Symbol};
use crate::code::{LinkerGlobal, SymbolId};
use crate::graph::{Groups, NONE};

const VERSION: u8 = 2;
const SEGMENT_INFO: u8 = 5;
const INIT_FUNCTIONS: u8 = 6;
const COMDAT_INFO: u8 = 7;
const SYMBOL_TABLE: u8 = 8;
const SYMBOL_PER_THREAD: u32 = 0x100;
const SEGMENT_OF_STRINGS: u32 = 1;
const SEGMENT_PER_THREAD: u32 = 2;
const SEGMENT_RETAINED: u32 = 4;

#[derive(Clone, Copy)]
enum SymbolKind {
    Function = 0,
    Data = 1,
    Global = 2,
    Section = 3,
    Tag = 4,
    Table = 5,
}

/// The place of each symbol in the object's symbol table. The globals, the table and the tags follow the module's own.
pub(super) struct SymbolIndices<'a> {
    lowered: &'a Lowered,
    symbols: &'a [SymbolId],
    index_of: Vec<u32>,

    globals: Vec<LinkerGlobal>,
    pub table: Option<u32>,
    pub first_tag: u32,
}

/// What the relocations of DWARF name. These symbols come last.
pub(super) struct DebugSymbols<'a> {
    /// The indices of its sections.
    pub sections: std::ops::Range<u32>,
    /// Each gets a local symbol, which stays with this object's code even if a linker takes another's definition.
    pub functions: &'a [Marks],
}

impl<'a> SymbolIndices<'a> {
    pub fn new(lowered: &'a Lowered, symbols: &'a [SymbolId], globals: Vec<LinkerGlobal>, has_table: bool) -> Self {
        let count = (symbols.len() + globals.len()) as u32;
        let (table, first_tag) = (has_table.then_some(count), count + u32::from(has_table));
        Self { lowered, symbols, index_of: positions(lowered, symbols), globals, table, first_tag }
    }

    pub fn global(&self, global: LinkerGlobal) -> u32 {
        let index = self.globals.iter().position(|&known| known == global).expect("a global that is used is imported");
        (self.symbols.len() + index) as u32
    }

    pub fn of(&self, id: SymbolId) -> u32 {
        self.index_of[id as usize]
    }

    pub fn linking_section(
        &self,
        numbering: &Numbering,
        variables: &Variables,
        segments: &[SymbolId],
        debug: &DebugSymbols,
    ) -> Vec<u8> {
        let segment_of = positions(self.lowered, segments);
        let mut out = vec![VERSION];
        for (id, contents) in [
            (SYMBOL_TABLE, self.symbol_table(numbering, variables, &segment_of, debug)),
            (SEGMENT_INFO, self.segment_info(segments)),
            (INIT_FUNCTIONS, self.init_functions()),
            (COMDAT_INFO, self.comdat_info(numbering, &segment_of)),
        ] {
            out.push(id);
            contents.encode(&mut out);
        }
        out
    }

    fn symbol_table(
        &self,
        numbering: &Numbering,
        variables: &Variables,
        segment_of: &[u32],
        debug: &DebugSymbols,
    ) -> Vec<u8> {
        let mut out = Vec::new();
        (self.first_tag as usize + numbering.tags.len() + debug.sections.len() + debug.functions.len())
            .encode(&mut out);
        let mut entry = |kind: SymbolKind, flags: u32, index: Option<u32>, name: Option<&str>, place: &[u32]| {
            out.push(kind as u8);
            [flags].iter().chain(&index).for_each(|number| number.encode(&mut out));
            name.inspect(|name| name.encode(&mut out));
            place.iter().for_each(|number| number.encode(&mut out));
        };
        for &id in self.symbols {
            let symbol = self.lowered.symbol(id);
            let (target, offset) = self.lowered.resolve(id);
            let (flags, name) = (flags(symbol), Some(&*symbol.name));
            let is_named = symbol.is_defined() || flags & SymbolTable::WASM_SYM_EXPLICIT_NAME != 0;
            if symbol.variable().is_some() {
                let kind = if variables.is_table(Entry::Symbol(id)) { SymbolKind::Table } else { SymbolKind::Global };
                entry(kind, flags, Some(variables.index(Entry::Symbol(id))), name.filter(|_| is_named), &[]);
            } else if self.lowered.symbol(target).function().is_some() {
                entry(SymbolKind::Function, flags, Some(numbering.function(id)), name.filter(|_| is_named), &[]);
            } else {
                let segment = self.lowered.symbol(target).segment();
                let place = segment.map(|it| [segment_of[target as usize], offset, it.size.saturating_sub(offset)]);
                entry(SymbolKind::Data, flags, None, name, place.as_slice().as_flattened());
            }
        }
        for index in self.globals.iter().map(|&global| variables.index(Entry::Linker(global))) {
            entry(SymbolKind::Global, SymbolTable::WASM_SYM_UNDEFINED, Some(index), None, &[]);
        }
        if self.table.is_some() {
            entry(
                SymbolKind::Table,
                SymbolTable::WASM_SYM_UNDEFINED | SymbolTable::WASM_SYM_NO_STRIP,
                Some(0),
                None,
                &[],
            );
        }
        // Some C libraries define the tags and some do not, so an object has a weak definition if it can.
        for (index, tag) in (0..).zip(&numbering.tags) {
            match self.lowered.is_pic_object {
                true => entry(SymbolKind::Tag, SymbolTable::WASM_SYM_UNDEFINED, Some(index), None, &[]),
                false => entry(SymbolKind::Tag, SymbolTable::WASM_SYM_BINDING_WEAK, Some(index), Some(tag.name()), &[]),
            }
        }
        for index in debug.sections.clone() {
            entry(SymbolKind::Section, SymbolTable::WASM_SYM_BINDING_LOCAL, Some(index), None, &[]);
        }
        for (number, marks) in debug.functions.iter().enumerate() {
            let (index, name) = (numbering.function(marks.id), format!(".Lcode{number}"));
            entry(SymbolKind::Function, SymbolTable::WASM_SYM_BINDING_LOCAL, Some(index), Some(&name), &[]);
        }
        out
    }

    fn segment_info(&self, segments: &[SymbolId]) -> Vec<u8> {
        let mut out = Vec::new();
        segments.len().encode(&mut out);
        for symbol in segments.iter().map(|&id| self.lowered.symbol(id)) {
            let Some(segment) = symbol.segment() else { continue };
            segment.section.encode(&mut out);
            u32::from(segment.align_log2).encode(&mut out);
            let flags = u32::from(segment.is_string) * SEGMENT_OF_STRINGS
                + u32::from(symbol.per_thread) * SEGMENT_PER_THREAD
                + u32::from(symbol.retained) * SEGMENT_RETAINED;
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
    let has_import_name = function.is_some_and(|f| f.import_name.is_some())
        || symbol.variable().is_some_and(|it| it.import_name.is_some());
    [
        (symbol.binding == Binding::Weak, SymbolTable::WASM_SYM_BINDING_WEAK),
        (symbol.binding == Binding::Local, SymbolTable::WASM_SYM_BINDING_LOCAL),
        (symbol.hidden, SymbolTable::WASM_SYM_VISIBILITY_HIDDEN),
        (!is_defined, SymbolTable::WASM_SYM_UNDEFINED),
        (is_defined && function.is_some_and(|f| f.export_name.is_some()), SymbolTable::WASM_SYM_EXPORTED),
        (!is_defined && has_import_name, SymbolTable::WASM_SYM_EXPLICIT_NAME),
        (symbol.per_thread, SYMBOL_PER_THREAD),
        (symbol.retained, SymbolTable::WASM_SYM_NO_STRIP),
    ]
    .into_iter()
    .fold(0, |flags, (applies, flag)| if applies { flags | flag } else { flags })
}
