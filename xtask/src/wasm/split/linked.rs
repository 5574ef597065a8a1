//! What splitting needs to know of the module that is split.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Result, bail, ensure};
use wasm_encoder::RawSection;
use wasmparser::{
    ConstExpr, Data, DataKind, ElementItems, ElementKind, Export, ExternalKind, FuncType, FunctionBody, Global,
    KnownCustom, MemoryType, Name, Operator, Parser, Payload, Table, TypeRef,
};

#[derive(Default)]
pub struct Linked<'a> {
    /// Differs from build to build.
    pub hash: u64,
    /// All but the custom ones.
    pub sections: Vec<RawSection<'a>>,
    pub types: Vec<FuncType>,
    /// The type of each function. The imported ones come first.
    pub functions: Vec<u32>,
    pub bodies: Vec<FunctionBody<'a>>,
    /// The functions that each function calls, once for each call.
    pub callees: Vec<Vec<u32>>,
    pub tables: Vec<Table<'a>>,
    /// Which table has the functions whose addresses are taken.
    pub function_table: u32,
    /// The function in each slot of that.
    pub slots: BTreeMap<u32, u32>,
    pub memories: Vec<MemoryType>,
    pub globals: Vec<Global<'a>>,
    pub exports: Vec<Export<'a>>,
    pub start: Option<u32>,
    /// Each segment's address and bytes.
    pub data: Vec<(u32, &'a [u8])>,
    pub names: HashMap<&'a str, u32>,
}

impl<'a> Linked<'a> {
    pub fn read(wasm: &'a [u8]) -> Result<Self> {
        let mut hasher = DefaultHasher::new();
        wasm.hash(&mut hasher);
        let mut linked = Self { hash: hasher.finish(), ..Self::default() };
        for payload in Parser::new(0).parse_all(wasm) {
            let payload = payload?;
            if !matches!(payload, Payload::CustomSection(_)) {
                linked.sections.extend(payload.as_section().map(|(id, range)| RawSection { id, data: &wasm[range] }));
            }
            linked.add(payload)?;
        }
        Ok(linked)
    }

    pub fn count_imports(wasm: &[u8]) -> Result<u32> {
        for payload in Parser::new(0).parse_all(wasm) {
            if let Payload::ImportSection(imports) = payload? {
                return Ok(imports.into_imports().count() as u32);
            }
        }
        Ok(0)
    }

    fn add(&mut self, payload: Payload<'a>) -> Result<()> {
        match payload {
            Payload::TypeSection(types) => self.types = types.into_iter_err_on_gc_types().collect::<Result<_, _>>()?,
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    let import = import?;
                    let TypeRef::Func(ty) = import.ty else { bail!("the import `{}` is no function", import.name) };
                    self.functions.push(ty);
                    self.callees.push(Vec::new());
                }
            }
            Payload::FunctionSection(types) => self.functions.extend(all(types)?),
            Payload::TableSection(tables) => self.tables = all(tables)?,
            Payload::MemorySection(memories) => self.memories = all(memories)?,
            Payload::GlobalSection(globals) => self.globals = all(globals)?,
            Payload::ExportSection(exports) => self.exports = all(exports)?,
            Payload::StartSection { func, .. } => self.start = Some(func),
            Payload::ElementSection(elements) => {
                for element in all(elements)? {
                    let (ElementKind::Active { table_index, offset_expr }, ElementItems::Functions(functions)) =
                        (element.kind, element.items)
                    else {
                        bail!("an element segment is not an active one of functions");
                    };
                    let table = table_index.unwrap_or(0);
                    ensure!(self.slots.is_empty() || table == self.function_table, "two tables have functions");
                    self.function_table = table;
                    self.slots.extend((number(&offset_expr)?..).zip(all(functions)?));
                }
            }
            Payload::CodeSectionEntry(body) => {
                let callee = |operator| match operator {
                    Operator::Call { function_index } | Operator::ReturnCall { function_index } => Some(function_index),
                    _ => None,
                };
                self.callees.push(all(body.get_operators_reader()?)?.into_iter().filter_map(callee).collect());
                self.bodies.push(body);
            }
            Payload::DataSection(segments) => {
                for segment in all(segments)? {
                    self.data.push((offset_of(&segment)?, segment.data));
                }
            }
            Payload::CustomSection(section) => {
                let KnownCustom::Name(names) = section.as_known() else { return Ok(()) };
                for names in all(names)? {
                    let Name::Function(names) = names else { continue };
                    self.names = all(names)?.iter().map(|it| (it.name, it.index)).collect();
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub fn imported(&self) -> u32 {
        (self.functions.len() - self.bodies.len()) as u32
    }

    pub fn body(&self, function: u32) -> Option<&FunctionBody<'a>> {
        self.bodies.get(function.checked_sub(self.imported())? as usize)
    }

    /// The functions that are imported, exported or started.
    pub fn roots(&self) -> impl Iterator<Item = u32> {
        let exported = self.exports.iter().filter(|it| it.kind == ExternalKind::Func).map(|it| it.index);
        (0..self.imported()).chain(exported).chain(self.start)
    }
}

pub fn all<T>(items: impl IntoIterator<Item = wasmparser::Result<T>>) -> Result<Vec<T>> {
    Ok(items.into_iter().collect::<Result<_, _>>()?)
}

pub fn offset_of(segment: &Data<'_>) -> Result<u32> {
    let DataKind::Active { offset_expr, .. } = &segment.kind else { bail!("a data segment is passive") };
    number(offset_expr)
}

fn number(constant: &ConstExpr<'_>) -> Result<u32> {
    match constant.get_operators_reader().read()? {
        Operator::I32Const { value } => Ok(value as u32),
        other => bail!("a segment's offset is {other:?}"),
    }
}
