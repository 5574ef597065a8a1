//! What an object defines and refers to, whether it holds bitcode or WebAssembly.

use llathe_driver::Error;
use llathe_ir::text::ParseError;
use llathe_ir::{Linkage, bitcode};
use wasmparser::{ExternalKind, KnownCustom, Linking, Parser, Payload, SymbolFlags, SymbolInfo, TypeRef};

use super::inputs::File;

#[derive(Clone, Copy)]
pub(super) struct Symbol<'a> {
    pub name: &'a [u8],
    pub is_defined: bool,
    pub strength: Strength,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strength {
    Strong,
    Weak,
    /// A weak function that has been compiled already.
    WeakFunction,
    /// Weak, and known to mean the same wherever it is defined.
    Odr,
}

pub(super) struct Object<'a> {
    pub file: &'a File,
    pub name: &'a str,
    pub bytes: &'a [u8],
    /// What llathe compiles in its place. Without it, the linker takes the object as it is.
    pub bitcode: Option<&'a [u8]>,
    /// Those that other objects can see.
    pub symbols: Vec<Symbol<'a>>,
}

impl<'a> Object<'a> {
    pub(super) fn read_all(file: &'a File, optimizes: bool) -> Vec<Result<Self, Error>> {
        file.objects.iter().map(|(name, bytes)| Self::read(file, name, bytes, optimizes)).collect()
    }

    fn read(file: &'a File, name: &'a str, bytes: &'a [u8], optimizes: bool) -> Result<Self, Error> {
        let mut object = Self { file, name, bytes, bitcode: None, symbols: Vec::new() };
        if bitcode::is_bitcode(bytes) {
            object.bitcode = Some(bytes);
        } else if Parser::is_core_wasm(bytes) {
            let embedded = object.read_wasm().map_err(|error| Error::input(format!("{name}: {error}")))?;
            object.bitcode =
                embedded.filter(|it| optimizes && file.offers_embedded_bitcode() && bitcode::is_bitcode(it));
        }
        if let Some(bitcode) = object.bitcode {
            let symbols = bitcode::symbols(bitcode).map_err(|error| object.fault(&error))?;
            object.symbols = symbols.iter().filter_map(from_bitcode).collect();
        }
        Ok(object)
    }

    /// Whether it also has code, which an optimizer has been over already.
    pub(super) fn is_embedded(&self) -> bool {
        self.bitcode.is_some_and(|bitcode| bitcode.len() < self.bytes.len())
    }

    pub(super) fn fault(&self, error: &ParseError) -> Error {
        Error::input(format!("{}: {error}", self.name))
    }

    /// Reads its symbols, and gives the bitcode that it carries.
    fn read_wasm(&mut self) -> wasmparser::Result<Option<&'a [u8]>> {
        let (mut functions, mut globals, mut embedded, mut is_shared) = (Vec::new(), Vec::new(), None, false);
        for payload in Parser::new(0).parse_all(self.bytes) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        let import = import?;
                        match import.ty {
                            TypeRef::Func(_) => functions.push(import.name),
                            TypeRef::Global(_) => globals.push(import.name),
                            _ => {}
                        }
                    }
                }
                // A shared library has no table of symbols, but its imports and exports say the same.
                Payload::ExportSection(exports) if is_shared => {
                    for export in exports {
                        let export = export?;
                        let name = Some(export.name).filter(|_| export.kind != ExternalKind::Memory);
                        self.symbols.extend(name.map(|name| Symbol {
                            name: name.as_bytes(),
                            is_defined: false,
                            strength: Strength::Weak,
                        }));
                    }
                }
                Payload::CustomSection(section) => match section.as_known() {
                    KnownCustom::Dylink0(_) => is_shared = true,
                    KnownCustom::Linking(linking) => {
                        for subsection in linking {
                            let Linking::SymbolTable(table) = subsection? else { continue };
                            for symbol in table {
                                self.symbols.extend(from_wasm(symbol?, &functions, &globals));
                            }
                        }
                    }
                    _ if section.name() == ".llvmbc" => embedded = Some(section.data()),
                    _ => {}
                },
                _ => {}
            }
        }
        let imports = functions.iter().chain(&globals).filter(|_| is_shared);
        self.symbols.extend(imports.map(|name| Symbol {
            name: name.as_bytes(),
            is_defined: false,
            strength: Strength::Strong,
        }));
        Ok(embedded)
    }
}

fn from_wasm<'a>(symbol: SymbolInfo<'a>, functions: &[&'a str], globals: &[&'a str]) -> Option<Symbol<'a>> {
    let (flags, name) = match symbol {
        SymbolInfo::Func { flags, index, name } => (flags, name.or(functions.get(index as usize).copied())?),
        SymbolInfo::Global { flags, index, name } => (flags, name.or(globals.get(index as usize).copied())?),
        SymbolInfo::Data { flags, name, .. } => (flags, name),
        SymbolInfo::Table { flags, name, .. } | SymbolInfo::Event { flags, name, .. } => (flags, name?),
        SymbolInfo::Section { .. } => return None,
    };
    let strength = match symbol {
        _ if !flags.contains(SymbolFlags::BINDING_WEAK) => Strength::Strong,
        SymbolInfo::Func { .. } => Strength::WeakFunction,
        _ => Strength::Weak,
    };
    let is_defined = !flags.contains(SymbolFlags::UNDEFINED);
    (!flags.contains(SymbolFlags::BINDING_LOCAL)).then_some(Symbol { name: name.as_bytes(), is_defined, strength })
}

fn from_bitcode<'a>(symbol: &bitcode::LinkerSymbol<'a>) -> Option<Symbol<'a>> {
    let is_symbol = !symbol.linkage.is_local() && !symbol.name.starts_with(b"llvm.");
    let strength = match symbol.linkage {
        Linkage::External | Linkage::AvailableExternally => Strength::Strong,
        Linkage::LinkOnceOdr | Linkage::WeakOdr => Strength::Odr,
        _ => Strength::Weak,
    };
    let is_defined = symbol.is_defined && symbol.linkage != Linkage::AvailableExternally;
    is_symbol.then_some(Symbol { name: linker_name(symbol.name), is_defined, strength })
}

/// A leading 1 only asks for a name exactly as it is.
pub(super) fn linker_name(name: &[u8]) -> &[u8] {
    name.strip_prefix(&[1]).unwrap_or(name)
}
