//! What splitting needs to know of a linked module.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Result, bail};
use wasm_encoder::RawSection;
use wasmparser::{
    ConstExpr, ElementItems, Export, ExternalKind, FuncType, FunctionBody, GlobalType, KnownCustom, MemoryType, Name,
    Naming, Operator, OperatorsReader, Parser, Payload, Table, TypeRef,
};

#[derive(Default)]
pub struct Linked<'a> {
    /// Differs from build to build.
    pub hash: u64,
    /// All but the names.
    pub sections: Vec<RawSection<'a>>,
    pub types: Vec<FuncType>,
    /// The type of each function. The imported ones come first.
    pub functions: Vec<u32>,
    pub bodies: Vec<FunctionBody<'a>>,
    pub tables: Vec<Table<'a>>,
    pub memories: Vec<MemoryType>,
    pub globals: Vec<GlobalType>,
    pub exports: Vec<Export<'a>>,
    /// The functions that have to be in the main module: those that are imported, exported, started or in a table.
    pub roots: Vec<u32>,
    names: Vec<Naming<'a>>,
}

impl<'a> Linked<'a> {
    pub fn read(wasm: &'a [u8]) -> Result<Self> {
        let mut hasher = DefaultHasher::new();
        wasm.hash(&mut hasher);
        let mut linked = Self { hash: hasher.finish(), ..Self::default() };
        for payload in Parser::new(0).parse_all(wasm) {
            let payload = payload?;
            if let Payload::CustomSection(section) = &payload
                && let KnownCustom::Name(names) = section.as_known()
            {
                for names in names {
                    let Name::Function(names) = names? else { continue };
                    linked.names = all(names)?;
                }
                continue;
            }
            linked.sections.extend(payload.as_section().map(|(id, range)| RawSection { id, data: &wasm[range] }));
            linked.add(payload)?;
        }
        Ok(linked)
    }

    fn add(&mut self, payload: Payload<'a>) -> Result<()> {
        match payload {
            Payload::TypeSection(types) => self.types = types.into_iter_err_on_gc_types().collect::<Result<_, _>>()?,
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    let import = import?;
                    let TypeRef::Func(ty) = import.ty else { bail!("the import `{}` is no function", import.name) };
                    self.roots.push(self.functions.len() as u32);
                    self.functions.push(ty);
                }
            }
            Payload::FunctionSection(types) => self.functions.extend(all(types)?),
            Payload::TableSection(tables) => self.tables = all(tables)?,
            Payload::MemorySection(memories) => self.memories = all(memories)?,
            Payload::GlobalSection(globals) => {
                for global in all(globals)? {
                    self.globals.push(global.ty);
                    self.add_roots(&global.init_expr)?;
                }
            }
            Payload::ExportSection(exports) => {
                self.exports = all(exports)?;
                self.roots.extend(self.exports.iter().filter(|it| it.kind == ExternalKind::Func).map(|it| it.index));
            }
            Payload::StartSection { func, .. } => self.roots.push(func),
            Payload::ElementSection(elements) => {
                for element in all(elements)? {
                    match element.items {
                        ElementItems::Functions(functions) => self.roots.extend(all(functions)?),
                        ElementItems::Expressions(_, items) => {
                            all(items)?.iter().try_for_each(|it| self.add_roots(it))?
                        }
                    }
                }
            }
            Payload::CodeSectionEntry(body) => self.bodies.push(body),
            _ => {}
        }
        Ok(())
    }

    fn add_roots(&mut self, constant: &ConstExpr<'_>) -> Result<()> {
        self.roots.extend(named_functions(constant.get_operators_reader())?);
        Ok(())
    }

    pub fn imported(&self) -> u32 {
        (self.functions.len() - self.bodies.len()) as u32
    }

    /// The functions that each function names.
    pub fn callees(&self) -> Result<Vec<Vec<u32>>> {
        let defined = self.bodies.iter().map(|body| named_functions(body.get_operators_reader()?));
        (0..self.imported()).map(|_| Ok(Vec::new())).chain(defined).collect()
    }

    /// There may be several, as LLVM copies a function to specialize it.
    pub fn functions_named(&self, path: &str) -> Vec<u32> {
        self.names.iter().filter(|it| without_hashes(it.name) == path).map(|it| it.index).collect()
    }
}

fn all<T>(items: impl IntoIterator<Item = wasmparser::Result<T>>) -> Result<Vec<T>> {
    Ok(items.into_iter().collect::<Result<_, _>>()?)
}

fn named_functions(code: OperatorsReader<'_>) -> Result<Vec<u32>> {
    let mut functions = Vec::new();
    for operator in code {
        if let Operator::Call { function_index }
        | Operator::ReturnCall { function_index }
        | Operator::RefFunc { function_index } = operator?
        {
            functions.push(function_index);
        }
    }
    Ok(functions)
}

/// The path in a demangled name, which is `krate[HASH]::name` or `krate::name::hHASH`, and may have a `.suffix`.
fn without_hashes(name: &str) -> String {
    let is_hash =
        |word: &str| word.strip_prefix('h').is_some_and(|it| it.len() == 16 && u64::from_str_radix(it, 16).is_ok());
    let words = name.split('.').next().unwrap_or(name).split("::").filter(|word| !is_hash(word));
    words.map(|word| word.split('[').next().unwrap_or(word)).collect::<Vec<_>>().join("::")
}
