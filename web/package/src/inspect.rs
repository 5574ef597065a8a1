//! Lists what a WebAssembly file holds, with sizes.

use serde::Serialize;
use tsify::Tsify;
use wasmparser::{ExternalKind, KnownCustom, Name, Payload, TypeRef, ValType};

use crate::failure::{ErrorKind, Failure};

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
#[derive(Default, Serialize, Tsify)]
pub(crate) struct WasmContents {
    sections: Vec<WasmSection>,
    /// The functions that it defines.
    functions: Vec<WasmFunction>,
    /// The functions that it exports.
    exports: Vec<WasmExport>,
    imports: Vec<WasmImport>,
    /// The triple of the IR that it was compiled from, if the C types there are not WASI's.
    #[serde(rename = "sourceTarget", skip_serializing_if = "Option::is_none")]
    source_target: Option<String>,
}

#[derive(Serialize, Tsify)]
struct WasmSection {
    name: String,
    size: usize,
}

#[derive(Serialize, Tsify)]
struct WasmFunction {
    /// From the name section or an export; else `func` and the index.
    name: String,
    /// Among all functions, of which the imported ones come first.
    index: u32,
    /// Where its body starts in the file.
    offset: usize,
    size: usize,
}

#[derive(Serialize, Tsify)]
struct WasmExport {
    name: String,
    params: Vec<ValueType>,
    results: Vec<ValueType>,
}

#[derive(Serialize, Tsify)]
struct WasmImport {
    module: String,
    name: String,
    /// Empty unless it is a function.
    params: Vec<ValueType>,
    results: Vec<ValueType>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
enum ValueType {
    I32,
    I64,
    F32,
    F64,
    V128,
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

pub(crate) fn contents(wasm: &[u8]) -> Result<WasmContents, Failure> {
    read(wasm).map_err(|error| Failure::new(ErrorKind::Input, format!("this is not valid WebAssembly: {error}")))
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
