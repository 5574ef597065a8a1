//! The functions of `math.h` that rustc links into every module.
//!
//! They are those of the `libm` crate, as rustc's are, and so give the same bits as those.
//! `cargo xtask runtime` compiles them to `math.o`, without any extension of WebAssembly.

use wasmparser::{
    CompositeInnerType, Import, KnownCustom, Linking, Parser, Payload, RelocationEntry, RelocationType, SymbolInfo,
    TypeRef,
};

use crate::code::{Body, FixupKind, LinkerGlobal, SymbolId};
use crate::output::{Binding, Content, Function, Runs, Segment, Symbol};
use crate::{Signature, ValType};

const OBJECT: &[u8] = include_bytes!("math.o");
/// The bytes of a number that a relocation applies to.
const PADDED: usize = 5;

/// The parts of the object. It imports only `memset`, and its data holds no address.
#[derive(Default)]
struct Object {
    types: Vec<Signature>,
    /// The name and type of each imported function.
    imports: Vec<(&'static str, u32)>,
    /// The type of each defined function.
    functions: Vec<u32>,
    /// The code of each function, with its offset in the section.
    bodies: Vec<(usize, &'static [u8])>,
    segments: Vec<&'static [u8]>,
    alignments: Vec<u8>,
    symbols: Vec<SymbolInfo<'static>>,
    relocations: Vec<RelocationEntry>,
}

/// The library's symbols, numbered from `first`.
pub(crate) fn math_library(first: SymbolId) -> Vec<Symbol> {
    let object = Object::read().expect("the library is a valid object");
    let symbol = |info: &SymbolInfo<'_>| {
        let (name, content) = match *info {
            SymbolInfo::Func { index, .. } if let Some(&(name, ty)) = object.imports.get(index as usize) => {
                let signature = object.types[ty as usize].clone();
                (name, Content::Function(Box::new(Function { signature, ..Function::default() })))
            }
            SymbolInfo::Func { index, name, .. } => {
                (name.unwrap_or_default(), object.function(index as usize - object.imports.len(), first))
            }
            SymbolInfo::Data { name, symbol: Some(place), .. } => (name, object.segment(place.index as usize)),
            _ => ("", Content::Absent),
        };
        Symbol::new(name.into(), Binding::Local, content)
    };
    object.symbols.iter().map(symbol).collect()
}

fn value_types(types: &[wasmparser::ValType]) -> impl Iterator<Item = ValType> {
    types.iter().map(|ty| match ty {
        wasmparser::ValType::I64 => ValType::I64,
        wasmparser::ValType::F32 => ValType::F32,
        wasmparser::ValType::F64 => ValType::F64,
        _ => ValType::I32,
    })
}

impl Object {
    fn read() -> wasmparser::Result<Self> {
        let (mut object, mut code_start) = (Self::default(), 0);
        for payload in Parser::new(0).parse_all(OBJECT) {
            match payload? {
                Payload::TypeSection(groups) => {
                    for group in groups {
                        for ty in group?.types() {
                            let CompositeInnerType::Func(ty) = &ty.composite_type.inner else { continue };
                            let [params, results] = [ty.params(), ty.results()].map(|it| value_types(it).collect());
                            object.types.push(Signature { params, results });
                        }
                    }
                }
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        if let Import { name, ty: TypeRef::Func(ty), .. } = import? {
                            object.imports.push((name, ty));
                        }
                    }
                }
                Payload::FunctionSection(types) => object.functions = types.into_iter().collect::<Result<_, _>>()?,
                Payload::CodeSectionStart { range, .. } => code_start = range.start,
                Payload::CodeSectionEntry(body) => {
                    object.bodies.push((body.range().start - code_start, &OBJECT[body.range()]));
                }
                Payload::DataSection(segments) => {
                    for segment in segments {
                        object.segments.push(segment?.data);
                    }
                }
                Payload::CustomSection(section) => object.read_custom(section.as_known())?,
                _ => {}
            }
        }
        Ok(object)
    }

    fn read_custom(&mut self, section: KnownCustom<'static>) -> wasmparser::Result<()> {
        match section {
            KnownCustom::Reloc(relocations) => {
                for entry in relocations.entries() {
                    self.relocations.push(entry?);
                }
            }
            KnownCustom::Linking(parts) => {
                for part in parts {
                    match part? {
                        Linking::SymbolTable(table) => self.symbols = table.into_iter().collect::<Result<_, _>>()?,
                        Linking::SegmentInfo(segments) => {
                            for segment in segments {
                                self.alignments.push(segment?.alignment as u8);
                            }
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn function(&self, index: usize, first: SymbolId) -> Content {
        let ((start, code), mut body, mut done) = (self.bodies[index], Body::default(), 0);
        for entry in &self.relocations {
            let Some(at) = (entry.offset as usize).checked_sub(start).filter(|&at| at < code.len()) else { continue };
            body.bytes.extend_from_slice(&code[done..at]);
            done = at + PADDED;
            let (kind, target) = match entry.ty {
                RelocationType::FunctionIndexLeb => (FixupKind::Function, first + entry.index),
                RelocationType::MemoryAddrLeb => (FixupKind::Offset, first + entry.index),
                RelocationType::MemoryAddrSleb => (FixupKind::Address, first + entry.index),
                RelocationType::GlobalIndexLeb => (FixupKind::LinkerGlobal, LinkerGlobal::StackPointer as u32),
                _ => unreachable!("the library has no function pointers"),
            };
            body.fixup(kind, target, entry.addend as i32);
        }
        body.bytes.extend_from_slice(&code[done..]);
        let signature = self.types[self.functions[index] as usize].clone();
        Content::Function(Box::new(Function { signature, body: Some(body), ..Function::default() }))
    }

    fn segment(&self, index: usize) -> Content {
        let (bytes, mut runs) = (self.segments[index], Runs::default());
        runs.put(0, bytes);
        Content::Data(Some(Segment {
            section: ".rodata".into(),
            align_log2: self.alignments[index],
            size: bytes.len() as u32,
            runs,
            fixups: Vec::new(),
            is_string: false,
        }))
    }
}
