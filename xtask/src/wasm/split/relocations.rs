//! What refers to what in the module as the linker wrote it, whose relocations tell an address from any other number.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use wasmparser::{
    BinaryReader, ExternalKind, KnownCustom, Linking, Name, Parser, Payload, RelocationEntry, RelocationType,
    SymbolInfo,
};

use super::linked::{Linked, all, offset_of};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Symbol {
    Function(u32),
    /// An index of [`Relocations::constants`].
    Constant(usize),
    /// A place in the table of functions.
    Slot(u32),
}

#[derive(Default)]
pub struct Relocations {
    /// The exports, and what variables refer to.
    pub roots: Vec<Symbol>,
    pub references: HashMap<Symbol, Vec<Symbol>>,
    /// The addresses of each read-only symbol, in order.
    pub constants: Vec<Range<u32>>,
    /// The demangled name of each function.
    pub names: HashMap<u32, String>,
}

/// A function or a segment: where the file has it, and its index or address.
struct Piece {
    bytes: Range<usize>,
    place: u32,
}

fn piece_at(pieces: &[Piece], offset: usize) -> Result<&Piece> {
    pieces.get(pieces.partition_point(|it| it.bytes.end <= offset)).context("a relocation is out of bounds")
}

impl Relocations {
    pub fn read(wasm: &[u8]) -> Result<Self> {
        let mut this = Self::default();
        let (mut starts, mut bodies, mut segments) = (Vec::new(), Vec::new(), Vec::new());
        let (mut symbols, mut lists, mut read_only) = (Vec::new(), Vec::new(), None);
        let imported = Linked::count_imports(wasm)?;
        for payload in Parser::new(0).parse_all(wasm) {
            let payload = payload?;
            starts.extend(payload.as_section().map(|(_, range)| range.start));
            match payload {
                Payload::ExportSection(exports) => {
                    let functions = all(exports)?.into_iter().filter(|it| it.kind == ExternalKind::Func);
                    this.roots.extend(functions.map(|it| Symbol::Function(it.index)));
                }
                Payload::CodeSectionEntry(body) => {
                    bodies.push(Piece { bytes: body.range(), place: imported + bodies.len() as u32 });
                }
                Payload::DataSection(data) => {
                    for segment in all(data)? {
                        let bytes = segment.range.end - segment.data.len()..segment.range.end;
                        segments.push(Piece { bytes, place: offset_of(&segment)? });
                    }
                }
                Payload::CustomSection(section) => match section.as_known() {
                    KnownCustom::Reloc(list) if ["reloc.CODE", "reloc.DATA"].contains(&section.name()) => {
                        lists.push((section.name() == "reloc.CODE", list));
                    }
                    KnownCustom::Linking(linking) => {
                        for subsection in all(linking)? {
                            match subsection {
                                Linking::SymbolTable(table) => symbols = all(table)?,
                                Linking::SegmentInfo(info) => {
                                    read_only = (0..).zip(all(info)?).find(|it| it.1.name == ".rodata").map(|it| it.0);
                                }
                                _ => {}
                            }
                        }
                    }
                    KnownCustom::Name(names) => {
                        for names in all(names)? {
                            let Name::Function(names) = names else { continue };
                            let demangled = |name| rustc_demangle::demangle(name).to_string();
                            this.names.extend(all(names)?.iter().map(|it| (it.index, demangled(it.name))));
                        }
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        ensure!(!lists.is_empty(), "the module was linked without `--emit-relocs`");

        let addresses = |symbol: &SymbolInfo<'_>| match symbol {
            SymbolInfo::Data { symbol: Some(it), .. } if Some(it.index) == read_only && it.size > 0 => {
                let start = segments[it.index as usize].place + it.offset;
                Some(start..start + it.size)
            }
            _ => None,
        };
        this.constants = disjoint(symbols.iter().filter_map(addresses).collect());
        for (is_code, list) in lists {
            for entry in all(list.entries())? {
                let offset = starts[list.section_index() as usize] + entry.offset as usize;
                let user = if is_code {
                    Some(Symbol::Function(piece_at(&bodies, offset)?.place))
                } else {
                    let segment = piece_at(&segments, offset)?;
                    this.constant_at(segment.place + (offset - segment.bytes.start) as u32)
                };
                let used = match symbols.get(entry.index as usize) {
                    _ if entry.ty == RelocationType::TypeIndexLeb => None,
                    Some(&SymbolInfo::Func { index, .. }) => Some(this.function_in(entry, index, &wasm[offset..])?),
                    symbol => symbol.and_then(addresses).and_then(|it| this.constant_at(it.start)),
                };
                user.map_or(&mut this.roots, |user| this.references.entry(user).or_default()).extend(used);
            }
        }
        Ok(this)
    }

    pub fn constant_at(&self, address: u32) -> Option<Symbol> {
        let index = self.constants.partition_point(|it| it.end <= address);
        self.constants.get(index).filter(|it| it.contains(&address)).map(|_| Symbol::Constant(index))
    }

    /// What a relocation of a function has put at the start of `bytes`: the function, or its slot.
    fn function_in(&mut self, entry: RelocationEntry, function: u32, bytes: &[u8]) -> Result<Symbol> {
        let slot = Symbol::Slot(match entry.ty {
            RelocationType::FunctionIndexLeb => return Ok(Symbol::Function(function)),
            RelocationType::TableIndexSleb => BinaryReader::new(bytes, 0).read_var_i32()? as u32,
            RelocationType::TableIndexI32 => BinaryReader::new(bytes, 0).read_u32()?,
            other => anyhow::bail!("a function has a relocation of the type {other:?}"),
        });
        self.references.insert(slot, vec![Symbol::Function(function)]);
        Ok(slot)
    }
}

/// Joins those that overlap, as the linker lets strings share their ends.
fn disjoint(mut ranges: Vec<Range<u32>>) -> Vec<Range<u32>> {
    ranges.sort_by_key(|it| it.start);
    ranges.dedup_by(|next, last| (next.start < last.end).then(|| last.end = last.end.max(next.end)).is_some());
    ranges
}
