//! Writes a relocatable object, as WebAssembly's tool conventions describe it in "Linking".
//!
//! Every number that the linker changes is five bytes long in code, and has an entry in a `reloc.*` section.

use std::cmp::Reverse;

use llathe_ir::Sort;
use wasm_encoder::{Encode, ExportKind, ExportSection, ImportSection, Section};

use super::dwarf::{self, Target};
use super::linking::{DebugSymbols, SymbolIndices};
use super::sections::{self, Marks, Numbering, custom_section};
use super::variables::{Entry, Used, Variables};
use super::{DEFAULT_IMPORT_MODULE, Lowered, Symbol, memory};
use crate::code::{Fixup, FixupKind, LinkerGlobal, SymbolId, signed_leb, unsigned_leb};
use crate::{Error, Features, Options, ValType};

const CODE_SECTION: u8 = 10;
const DATA_SECTION: u8 = 11;
/// The bytes of a padded number.
const PADDED: usize = 5;

pub(crate) fn write_object(lowered: &Lowered, options: &Options) -> Result<Vec<u8>, Error> {
    let symbols = lowered.reachable(|_, symbol| symbol.is_defined() || symbol.retained);
    let is_vector_global =
        |symbol: &&Symbol| symbol.variable().is_some_and(|it| it.is_defined && it.ty == ValType::V128);
    if let Some(Symbol { name, .. }) = lowered.symbols.iter().find(is_vector_global) {
        return Err(Error::new(format!(
            "an object cannot define @{name}, as `wasm-ld` reads no global of type `v128`"
        )));
    }
    let numbering = Numbering::new(lowered, &symbols);
    let mut segments: Vec<SymbolId> =
        symbols.iter().copied().filter(|&id| lowered.symbol(id).segment().is_some()).collect();
    // A linker keeps this order, in which least is lost to padding. That of a named section means something.
    segments.sort_on(|&id| {
        let usual = lowered.symbol(id).segment().filter(|segment| memory::named_section(segment).is_none());
        usual
            .map(|segment| (Reverse(segment.align_log2), !segment.size.is_multiple_of(1 << segment.align_log2.min(31))))
    });
    let (addresses, data_end) = memory::lay_out(lowered, segments.iter().copied(), 0)?;
    let Used { mut linker_globals, got_entries, function_table } = Used::new(lowered, &symbols);
    let uses_table = function_table || !numbering.table.is_empty();
    let imported = (linker_globals.iter().map(|&global| Entry::Linker(global)))
        .chain(uses_table.then_some(Entry::FunctionTable))
        .chain(got_entries.into_iter().map(Entry::Got));
    let source = lowered.source.as_ref().filter(|_| options.debug_info);
    let mut bases =
        source.map_or_else(Vec::new, |source| dwarf::bases(source, lowered, &symbols, lowered.is_pic_object));
    bases.retain(|global| !linker_globals.contains(global));
    let imported = imported.chain(bases.iter().map(|&global| Entry::Linker(global)));
    let variables = Variables::new(lowered, &symbols, imported.collect(), Vec::new(), numbering.table.len() + 1);
    linker_globals.extend(bases);
    // A linker takes a table without a symbol for the function table of an object from before reference types.
    let names_table = uses_table && lowered.features.contains(Features::CALL_INDIRECT_OVERLONG);
    let indices = SymbolIndices::new(lowered, &symbols, linker_globals, names_table);
    let writer = Writer { lowered, numbering: &numbering, variables: &variables, indices: &indices, addresses };

    let mut imports = ImportSection::new();
    imports.import(DEFAULT_IMPORT_MODULE, "__linear_memory", sections::memory(data_end.into()));
    numbering.import_functions(&mut imports);
    variables.import(&mut imports);
    if lowered.is_pic_object {
        numbering.import_tags(&mut imports);
    }
    let mut module = wasm_encoder::Module::new();
    module.section(&numbering.type_section()).section(&imports).section(&numbering.function_section());
    variables.define_tables(&mut module);
    if !lowered.is_pic_object {
        numbering.define_tags(&mut module);
    }
    variables.define_globals(&mut module, 0);
    module.section(&writer.exports()).section(&sections::element_section(0, &numbering.table));

    let ((code, marks), data, mut tail) = (writer.code(), writer.data(&segments), Vec::new());
    let sections_before = wasmparser::Parser::new(0).parse_all(module.as_slice()).flatten();
    let code_index = sections_before.filter_map(|payload| payload.as_section()).count() as u32;
    for (name, contents) in &lowered.custom_sections {
        custom_section(name, contents).append_to(&mut tail);
    }
    let debug =
        source.map(|source| dwarf::write(source, lowered, &symbols, &marks, lowered.is_pic_object)).transpose()?;
    let (debug, first_debug) = (debug.unwrap_or_default(), code_index + 2 + lowered.custom_sections.len() as u32);
    let for_debug = DebugSymbols { sections: first_debug..first_debug + debug.len() as u32, functions: &marks };
    let debug_relocations = writer.debug_sections(debug, &for_debug, &mut tail);
    custom_section("linking", &indices.linking_section(&numbering, &variables, &segments, &for_debug))
        .append_to(&mut tail);
    custom_section("reloc.CODE", &code.relocation_section(code_index)).append_to(&mut tail);
    custom_section("reloc.DATA", &data.relocation_section(code_index + 1)).append_to(&mut tail);
    tail.extend(debug_relocations);
    sections::producers().append_to(&mut tail);
    custom_section("target_features", &sections::target_features(lowered.features, lowered.assumes_one_thread))
        .append_to(&mut tail);

    let (code_header, data_header) = (code.header(CODE_SECTION), data.header(DATA_SECTION));
    let head = [module.as_slice(), &code_header, &code.bytes, &data_header].map(|bytes| (bytes, 0));
    Ok(join(head.into_iter().chain(data.runs()).chain([(&tail[..], 0)]).collect()))
}

/// Joins runs of bytes, each followed by a number of zeros. The memory of those is never touched.
fn join(runs: Vec<(&[u8], usize)>) -> Vec<u8> {
    let mut out = vec![0; runs.iter().map(|(bytes, zeros)| bytes.len() + zeros).sum()];
    let mut offset = 0;
    for (bytes, zeros) in runs {
        out[offset..][..bytes.len()].copy_from_slice(bytes);
        offset += bytes.len() + zeros;
    }
    out
}

/// The contents of a section, with its relocations.
#[derive(Default)]
struct Relocated {
    /// The contents, without the zeros that `gaps` stand for.
    bytes: Vec<u8>,
    /// Each place in `bytes` where zeros are left out, and how many.
    gaps: Vec<(usize, usize)>,
    entries: Vec<u8>,
    count: u32,
}

impl Relocated {
    fn header(&self, id: u8) -> Vec<u8> {
        let mut out = vec![id];
        (self.bytes.len() + self.gaps.iter().map(|gap| gap.1).sum::<usize>()).encode(&mut out);
        out
    }

    fn runs(&self) -> impl Iterator<Item = (&[u8], usize)> {
        let mut start = 0;
        let ends = self.gaps.iter().copied().chain([(self.bytes.len(), 0)]);
        ends.map(move |(end, zeros)| (&self.bytes[std::mem::replace(&mut start, end)..end], zeros))
    }

    fn relocation_section(&self, section: u32) -> Vec<u8> {
        let mut out = Vec::with_capacity(self.entries.len() + 2 * PADDED);
        section.encode(&mut out);
        self.count.encode(&mut out);
        out.extend_from_slice(&self.entries);
        out
    }
}

/// A relocation's type, the symbol or type that it names, and the number to write until it is applied.
struct Relocation {
    code: u8,
    index: u32,
    value: u32,
}

impl Relocation {
    fn write(&self, offset: usize, addend: Option<i32>, entries: &mut Vec<u8>) {
        entries.push(self.code);
        unsigned_leb(entries, offset as u32);
        unsigned_leb(entries, self.index);
        addend.inspect(|&addend| signed_leb(entries, addend.into()));
    }
}

/// The addend of a fixup whose relocation has one.
fn addend(fixup: &Fixup) -> Option<i32> {
    use FixupKind::*;
    matches!(fixup.kind, Address | Offset | Distance | ThreadOffset | RelativeAddress).then_some(fixup.addend)
}

struct Writer<'a> {
    lowered: &'a Lowered,
    numbering: &'a Numbering<'a>,
    variables: &'a Variables<'a>,
    indices: &'a SymbolIndices<'a>,
    addresses: Vec<u32>,
}

impl Writer<'_> {
    fn exports(&self) -> ExportSection {
        let mut exports = ExportSection::new();
        for &id in &self.numbering.defined {
            if let Some(name) = self.lowered.symbol(id).function().and_then(|function| function.export_name.as_ref()) {
                exports.export(name, ExportKind::Func, self.numbering.function(id));
            }
        }
        exports
    }

    fn address(&self, fixup: &Fixup) -> u32 {
        let (target, offset) = self.lowered.resolve(fixup.target);
        let is_defined = self.lowered.symbol(target).is_defined();
        if is_defined { (self.addresses[target as usize] + offset).wrapping_add_signed(fixup.addend) } else { 0 }
    }

    /// Appends the sections of DWARF, and gives those with their relocations.
    fn debug_sections(&self, sections: Vec<dwarf::Section>, symbols: &DebugSymbols, out: &mut Vec<u8>) -> Vec<u8> {
        let first_symbol = self.indices.first_tag + self.numbering.tags.len() as u32;
        let ids: Vec<_> = sections.iter().map(|section| section.id).collect();
        let function = |id| symbols.functions.partition_point(|marks| marks.id < id);
        let relocation = |target| match target {
            Target::Code(id) => Relocation {
                code: 8,
                index: first_symbol + (ids.len() + function(id)) as u32,
                value: symbols.functions[function(id)].start,
            },
            Target::Section(id) => Relocation {
                code: 9,
                index: first_symbol + ids.iter().take_while(|&&it| it != id).count() as u32,
                value: 0,
            },
            Target::Data(id) => Relocation { code: 5, index: self.indices.of(id), value: self.addresses[id as usize] },
            Target::Global(global) => Relocation {
                code: 13,
                index: self.indices.global(global),
                value: self.variables.index(Entry::Linker(global)),
            },
        };
        let mut relocations = Vec::new();
        for (index, mut section) in symbols.sections.clone().zip(sections) {
            section.apply(|target| relocation(target).value);
            custom_section(section.id.name(), &section.bytes).append_to(out);
            let mut listed = Relocated { count: section.relocations.len() as u32, ..Relocated::default() };
            for &(offset, target, addend) in &section.relocations {
                let addend = Some(addend as i32).filter(|_| !matches!(target, Target::Global(_)));
                relocation(target).write(offset as usize, addend, &mut listed.entries);
            }
            if listed.count > 0 {
                let name = format!("reloc.{}", section.id.name());
                custom_section(&name, &listed.relocation_section(index)).append_to(&mut relocations);
            }
        }
        relocations
    }

    /// The section, and where in it the functions with debug information are.
    fn code(&self) -> (Relocated, Vec<Marks>) {
        let (mut out, mut marked) = (Relocated::default(), Vec::new());
        self.numbering.defined.len().encode(&mut out.bytes);
        for (id, body) in self.numbering.defined.iter().filter_map(|&id| Some((id, self.lowered.symbol(id).body()?))) {
            let is_fixed = |fixup: &Fixup| fixup.kind == FixupKind::FunctionTable && self.indices.table.is_none();
            let numbers = body.fixups.iter().filter(|fixup| fixup.kind != FixupKind::Location);
            let numbers: usize = numbers.map(|fixup| if is_fixed(fixup) { 1 } else { PADDED }).sum();
            (body.bytes.len() + numbers).encode(&mut out.bytes);
            let (start, mut runs) = (out.bytes.len(), Vec::new());
            body.splice(&mut out.bytes, |bytes, fixup| {
                if fixup.kind == FixupKind::Location {
                    return runs.push((bytes.len() - start) as u32);
                } else if is_fixed(fixup) {
                    return bytes.push(0);
                }
                let relocation = self.in_code(fixup, &body.signatures);
                relocation.write(bytes.len(), addend(fixup), &mut out.entries);
                out.count += 1;
                let is_signed = matches!(
                    fixup.kind,
                    FixupKind::Address | FixupKind::Slot | FixupKind::ThreadOffset | FixupKind::RelativeAddress
                );
                let value = if is_signed { i64::from(relocation.value as i32) } else { relocation.value.into() };
                bytes.extend((0..PADDED).map(|index| (value >> (7 * index)) as u8 & 0x7f | u8::from(index < 4) << 7));
            });
            if self.lowered.symbol(id).debug().is_some_and(|info| !info.scopes.is_empty()) {
                runs.push((out.bytes.len() - start) as u32);
                marked.push(Marks { id, start: start as u32, runs });
            }
        }
        marked.sort_on(|marks| marks.id);
        (out, marked)
    }

    fn in_code(&self, fixup: &Fixup, signatures: &[crate::Signature]) -> Relocation {
        let symbolic = |code, value| Relocation { code, index: self.indices.of(fixup.target), value };
        match fixup.kind {
            FixupKind::Function => symbolic(0, self.numbering.function(fixup.target)),
            FixupKind::Slot => symbolic(1, self.numbering.slot(fixup.target)),
            FixupKind::Offset => symbolic(3, self.address(fixup)),
            FixupKind::Address | FixupKind::Distance => symbolic(4, self.address(fixup)),
            FixupKind::Signature => {
                let index = self.numbering.type_index(&signatures[fixup.target as usize]);
                Relocation { code: 6, index, value: index }
            }
            FixupKind::ThreadOffset => symbolic(21, self.address(fixup)),
            FixupKind::RelativeAddress => symbolic(11, self.address(fixup)),
            FixupKind::RelativeSlot => symbolic(12, self.numbering.slot(fixup.target) - 1),
            FixupKind::Global => symbolic(7, self.variables.index(Entry::Symbol(fixup.target))),
            FixupKind::GotEntry => symbolic(7, self.variables.index(Entry::Got(fixup.target))),
            FixupKind::Table => symbolic(20, self.variables.index(Entry::Symbol(fixup.target))),
            FixupKind::LinkerGlobal => {
                let global = LinkerGlobal::ALL[fixup.target as usize];
                Relocation {
                    code: 7,
                    index: self.indices.global(global),
                    value: self.variables.index(Entry::Linker(global)),
                }
            }
            FixupKind::Tag => {
                let value = self.numbering.tag(fixup.target);
                Relocation { code: 10, index: self.indices.first_tag + value, value }
            }
            FixupKind::Location => unreachable!("a run starts with no number"),
            FixupKind::FunctionTable => Relocation { code: 20, index: self.indices.table.unwrap_or(0), value: 0 },
        }
    }

    fn data(&self, segments: &[SymbolId]) -> Relocated {
        let (mut out, mut left_out) = (Relocated::default(), 0);
        segments.len().encode(&mut out.bytes);
        for (id, segment) in segments.iter().filter_map(|&id| Some((id, self.lowered.symbol(id).segment()?))) {
            let address = self.addresses[id as usize];
            out.bytes.push(0);
            wasm_encoder::ConstExpr::i32_const(address as i32).encode(&mut out.bytes);
            segment.size.encode(&mut out.bytes);
            let start = left_out + out.bytes.len();
            let runs = segment.runs.patched(&segment.fixups, |fixup| {
                let (code, value) = match fixup.kind {
                    FixupKind::Slot => (2, self.numbering.slot(fixup.target)),
                    FixupKind::Distance => (23, self.address(fixup).wrapping_sub(address + fixup.offset)),
                    _ => (5, self.address(fixup)),
                };
                let relocation = Relocation { code, index: self.indices.of(fixup.target), value };
                relocation.write(start + fixup.offset as usize, addend(fixup), &mut out.entries);
                out.count += 1;
                value
            });
            for (offset, run) in runs.0.into_iter().chain([(segment.size, Vec::new())]) {
                let zeros = start + offset as usize - (left_out + out.bytes.len());
                if zeros > 0 {
                    out.gaps.push((out.bytes.len(), zeros));
                }
                left_out += zeros;
                out.bytes.extend(run);
            }
        }
        out
    }
}
