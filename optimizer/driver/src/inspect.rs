//! Lists what a WebAssembly file holds, with sizes.

use serde::{Deserialize, Serialize};
use wasmparser::{ExternalKind, KnownCustom, Name, Payload, TypeRef, ValType};

use crate::Error;

/// By section id.
const SECTION_NAMES: [&str; 14] = [
    "custom",
    "type",
    "import",
    "function",
    "table",
    "memory",
    "global",
    "export",
    "start",
    "element",
    "code",
    "data",
    "data count",
    "tag",
];

/// What a WebAssembly file holds. Sizes are in bytes.
#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct WasmContents {
    /// In order.
    pub sections: Vec<WasmSection>,
    /// The functions that it defines.
    pub functions: Vec<WasmFunction>,
    /// The functions that it exports.
    pub exports: Vec<WasmExport>,
    /// All that it imports.
    pub imports: Vec<WasmImport>,
    /// The triple of the IR that it was compiled from, if the C types there are not WASI's.
    #[serde(rename = "sourceTarget", skip_serializing_if = "Option::is_none")]
    pub source_target: Option<String>,
}

/// A section of the file.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct WasmSection {
    /// Its name.
    pub name: String,
    /// How many bytes it has.
    pub size: usize,
}

/// A function that the file defines.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct WasmFunction {
    /// From the name section or an export; else `func` and the index.
    pub name: String,
    /// Among all functions, of which the imported ones come first.
    pub index: u32,
    /// Where its body starts in the file.
    pub offset: usize,
    /// How many bytes it has.
    pub size: usize,
}

/// An exported function.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct WasmExport {
    /// Its name.
    pub name: String,
    /// The types of its parameters.
    pub params: Vec<ValueType>,
    /// The types of its results.
    pub results: Vec<ValueType>,
}

/// An import of any kind.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct WasmImport {
    /// Where it comes from.
    pub module: String,
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: ImportKind,
    /// Empty unless it is a function.
    pub params: Vec<ValueType>,
    /// The types of its results.
    pub results: Vec<ValueType>,
}

/// What an import is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub enum ImportKind {
    /// A function.
    Function,
    /// A table.
    Table,
    /// A memory.
    Memory,
    /// A global.
    Global,
    /// The tag of an exception.
    Tag,
}

/// A type of WebAssembly.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[non_exhaustive]
pub enum ValueType {
    /// An integer of 32 bits.
    I32,
    /// An integer of 64 bits.
    I64,
    /// A float of 32 bits.
    F32,
    /// A float of 64 bits.
    F64,
    /// A vector.
    V128,
    /// Any reference.
    Ref,
}

fn value_types(types: &[ValType]) -> Vec<ValueType> {
    let convert = |ty: &ValType| match ty {
        ValType::I32 => ValueType::I32,
        ValType::I64 => ValueType::I64,
        ValType::F32 => ValueType::F32,
        ValType::F64 => ValueType::F64,
        ValType::V128 => ValueType::V128,
        ValType::Ref(_) => ValueType::Ref,
    };
    types.iter().map(convert).collect()
}

/// What the bytes of a module or an object hold.
///
/// # Errors
///
/// If they are not WebAssembly.
pub fn contents(wasm: &[u8]) -> Result<WasmContents, Error> {
    read(wasm).map_err(|error| Error::input(format!("this is not valid WebAssembly: {error}")))
}

fn read(wasm: &[u8]) -> wasmparser::Result<WasmContents> {
    let mut contents = WasmContents::default();
    // The type and the name of each function, by its index.
    let (mut types, mut functions, mut imported) =
        (Vec::<wasmparser::FuncType>::new(), Vec::<(u32, Option<&str>)>::new(), 0);
    for payload in wasmparser::Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        if let Some((id, range)) = payload.as_section() {
            let name = match &payload {
                Payload::CustomSection(section) => section.name(),
                _ => SECTION_NAMES.get(usize::from(id)).unwrap_or(&"unknown"),
            };
            contents.sections.push(WasmSection { name: name.to_owned(), size: range.len() });
        }
        match payload {
            Payload::CustomSection(section) if section.name() == llathe_wasm::SOURCE_TARGET_SECTION => {
                contents.source_target = Some(String::from_utf8_lossy(section.data()).into_owned());
            }
            Payload::TypeSection(section) => types = section.into_iter_err_on_gc_types().collect::<Result<_, _>>()?,
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    let import = import?;
                    let (mut params, mut results) = Default::default();
                    if let TypeRef::Func(ty) = import.ty {
                        if let Some(ty) = types.get(ty as usize) {
                            (params, results) = (value_types(ty.params()), value_types(ty.results()));
                        }
                        functions.push((ty, None));
                        imported += 1;
                    }
                    contents.imports.push(WasmImport {
                        module: import.module.into(),
                        name: import.name.into(),
                        kind: match import.ty {
                            TypeRef::Table(_) => ImportKind::Table,
                            TypeRef::Memory(_) => ImportKind::Memory,
                            TypeRef::Global(_) => ImportKind::Global,
                            TypeRef::Tag(_) => ImportKind::Tag,
                            _ => ImportKind::Function,
                        },
                        params,
                        results,
                    });
                }
            }
            Payload::FunctionSection(section) => {
                for ty in section {
                    functions.push((ty?, None));
                }
            }
            Payload::ExportSection(section) => {
                for export in section {
                    let export = export?;
                    if export.kind == ExternalKind::Func
                        && let Some((ty, name)) = functions.get_mut(export.index as usize)
                        && let Some(ty) = types.get(*ty as usize)
                    {
                        name.get_or_insert(export.name);
                        let (params, results) = (value_types(ty.params()), value_types(ty.results()));
                        contents.exports.push(WasmExport { name: export.name.into(), params, results });
                    }
                }
            }
            Payload::CodeSectionEntry(body) => {
                let (index, range) = (imported + contents.functions.len() as u32, body.range());
                let name = format!("func{index}");
                contents.functions.push(WasmFunction { name, index, offset: range.start, size: range.len() });
            }
            Payload::CustomSection(section) => {
                let KnownCustom::Name(subsections) = section.as_known() else { continue };
                for subsection in subsections {
                    let Name::Function(names) = subsection? else { continue };
                    for naming in names {
                        let naming = naming?;
                        functions.get_mut(naming.index as usize).into_iter().for_each(|it| it.1 = Some(naming.name));
                    }
                }
            }
            _ => {}
        }
    }
    for function in &mut contents.functions {
        if let Some((_, Some(name))) = functions.get(function.index as usize) {
            function.name = (*name).to_owned();
        }
    }
    Ok(contents)
}
