//! Writes DWARF, as the tool conventions describe it for WebAssembly.
//!
//! Each compile unit that has code or data in the output gets a unit of its own, with the entries that those reach.
//! An address in code counts from the start of the code section's contents.

#![allow(non_upper_case_globals, reason = "patterns have the names that DWARF gives its constants")]

mod attributes;
mod code;
mod entries;
mod files;
mod locations;
mod words;

use gimli::write::{Address, Dwarf, EndianVec, RelocateWriter, Relocation, RelocationTarget, Sections};
use gimli::{Encoding, Format, LittleEndian, SectionId};
use llathe_ir::{Context, Global, Md, MdOperand, Module, Sort, Symbol};
use rustc_hash::FxHashMap;

use super::Lowered;
use super::sections::Marks;
use crate::Error;
use crate::code::{LinkerGlobal, SymbolId};
use entries::UnitWriter;
use words::Words;

/// What a number in a section depends on.
#[derive(Clone, Copy)]
pub(super) enum Target {
    /// The address of a function's body.
    Code(SymbolId),
    /// An address in memory.
    Data(SymbolId),
    /// The index of a global.
    Global(LinkerGlobal),
    /// The place of this output's part in a section.
    Section(SectionId),
}

impl Target {
    /// Packs it into the one number that gimli hands back.
    fn address(self, addend: u32) -> Address {
        let symbol = match self {
            Self::Code(id) => 3 * id as usize,
            Self::Data(id) => 3 * id as usize + 1,
            Self::Global(global) => 3 * global as usize + 2,
            Self::Section(_) => unreachable!("gimli writes the offsets into sections"),
        };
        Address::Symbol { symbol, addend: addend.into() }
    }

    fn of(target: RelocationTarget) -> Self {
        match target {
            RelocationTarget::Section(id) => Self::Section(id),
            RelocationTarget::Symbol(symbol) => match (symbol % 3, symbol / 3) {
                (0, id) => Self::Code(id as SymbolId),
                (1, id) => Self::Data(id as SymbolId),
                (_, global) => Self::Global(LinkerGlobal::ALL[global]),
            },
        }
    }
}

pub(super) struct Section {
    pub id: SectionId,
    pub bytes: Vec<u8>,
    /// The offset of each number of four bytes that is still to be written, its target and its addend, in order.
    pub relocations: Vec<(u32, Target, u32)>,
}

impl Section {
    /// Writes those numbers.
    pub fn apply(&mut self, value: impl Fn(Target) -> u32) {
        for &(offset, target, addend) in &self.relocations {
            self.bytes[offset as usize..][..4].copy_from_slice(&value(target).wrapping_add(addend).to_le_bytes());
        }
    }
}

#[derive(Clone)]
struct SectionWriter(EndianVec<LittleEndian>, Vec<(u32, Target, u32)>);

impl RelocateWriter for SectionWriter {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.0
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.0
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.1.push((relocation.offset as u32, Target::of(relocation.target), relocation.addend as u32));
    }
}

/// A variable in memory.
#[derive(Clone, Copy)]
struct Datum {
    id: SymbolId,
    /// The global that its address counts from.
    base: Option<LinkerGlobal>,
}

/// The variables in memory among `symbols`, with each `DIGlobalVariableExpression` that describes one.
fn data<'a>(
    cx: &'a Context,
    lowered: &'a Lowered,
    symbols: &'a [SymbolId],
    is_relative: bool,
) -> impl Iterator<Item = (Md, Datum)> {
    let is_described =
        |&&id: &&SymbolId| (id as usize) < cx.global_id_bound() && lowered.symbol(id).segment().is_some();
    symbols.iter().filter(is_described).flat_map(move |&id| {
        let is_per_thread = lowered.symbol(id).per_thread;
        let base = if is_per_thread {
            Some(LinkerGlobal::ThreadBase)
        } else {
            is_relative.then_some(LinkerGlobal::MemoryBase)
        };
        let attachments = cx.attachment_list(cx.global(Global::from_u32(id)).attachments).iter();
        attachments.filter(|entry| entry.0 == Symbol::DBG).map(move |entry| (entry.1, Datum { id, base }))
    })
}

/// The globals that the addresses of variables count from.
pub(super) fn bases(source: &Module, lowered: &Lowered, symbols: &[SymbolId], is_relative: bool) -> Vec<LinkerGlobal> {
    let is_base =
        |&global: &LinkerGlobal| data(&source.cx, lowered, symbols, is_relative).any(|it| it.1.base == Some(global));
    [LinkerGlobal::ThreadBase, LinkerGlobal::MemoryBase].into_iter().filter(is_base).collect()
}

/// Version 4, unless the module asks for a later one.
fn encoding(source: &Module) -> Encoding {
    let cx = &source.cx;
    let asks_for_5 = source.named_nodes("llvm.module.flags").any(|flag| match *cx.md_tuple(flag) {
        [_, MdOperand::String(name), MdOperand::Value(value)] => {
            cx.bytes(name) == b"Dwarf Version" && cx.as_u64(value) >= Some(5)
        }
        _ => false,
    });
    Encoding { format: Format::Dwarf32, version: if asks_for_5 { 5 } else { 4 }, address_size: 4 }
}

/// The sections that describe these functions, and the variables among `symbols`. If the output `is_relative`, its
/// addresses in memory count from `__memory_base`.
pub(super) fn write(
    source: &Module,
    lowered: &Lowered,
    symbols: &[SymbolId],
    marks: &[Marks],
    is_relative: bool,
) -> Result<Vec<Section>, Error> {
    let (cx, mut words) = (&source.cx, Words::new(&source.cx));
    let mut units: Vec<(Md, Vec<code::Function>)> =
        source.named_nodes("llvm.dbg.cu").map(|it| (it, Vec::new())).collect();
    let mut indices: FxHashMap<Md, usize> = units.iter().map(|unit| unit.0).zip(0..).collect();
    for marks in marks {
        let Some(info) = lowered.symbol(marks.id).debug().filter(|info| !info.scopes.is_empty()) else { continue };
        let Some(MdOperand::Node(unit)) = cx.md_field(info.scopes[0].node, words.keys.unit) else { continue };
        let index = *indices.entry(unit).or_insert_with(|| {
            units.push((unit, Vec::new()));
            units.len() - 1
        });
        units[index].1.push(code::Function { info, marks });
    }

    let mut places: FxHashMap<Md, Datum> = data(cx, lowered, symbols, is_relative).collect();
    let (mut dwarf, encoding) = (Dwarf::new(), encoding(source));
    for (node, functions) in units {
        let listed =
            cx.md_field(node, words.keys.globals).and_then(MdOperand::as_node).map_or(&[][..], |it| cx.md_tuple(it));
        let variables: Vec<_> =
            listed.iter().filter_map(|it| it.as_node()).map(|it| (it, places.remove(&it))).collect();
        if !functions.is_empty() || variables.iter().any(|variable| variable.1.is_some()) {
            let unit =
                UnitWriter::new(cx, &mut words, &mut dwarf.strings, node, encoding).finish(&functions, &variables);
            dwarf.units.add(unit);
        }
    }

    let mut written = Sections::new(SectionWriter(EndianVec::new(LittleEndian), Vec::new()));
    dwarf
        .write(&mut written)
        .map_err(|error| Error::new(format!("the debug information cannot be written: {error}")))?;
    let mut sections = Vec::new();
    written.for_each_mut(|id, SectionWriter(bytes, relocations)| {
        relocations.sort_on(|relocation| relocation.0);
        sections.push(Section { id, bytes: bytes.take(), relocations: std::mem::take(relocations) });
        Ok::<(), Error>(())
    })?;
    sections.retain(|section| !section.bytes.is_empty());
    Ok(sections)
}
