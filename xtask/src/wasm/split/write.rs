//! Writes the main module and the parts.

use std::collections::{BTreeSet, HashMap};
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{self, Reencode, RoundtripReencoder};
use wasm_encoder::{
    CodeSection, ConstExpr, ElementSection, Elements, EntityType, ExportKind, ExportSection, Function, FunctionSection,
    ImportSection, Module, RefType, SectionId, TableSection, TableType,
};

use super::{Home, Linked, Plan};

/// The module from which a part imports the exports of the main one.
const MAIN: &str = "main";

/// What all modules share beside functions: each one's name as an export, its kind, its index and its type.
fn shared(linked: &Linked<'_>, plan: &Plan) -> Result<Vec<(String, ExportKind, u32, EntityType)>> {
    let mut shared = Vec::new();
    for (index, table) in (0..).zip(&linked.tables) {
        shared.push((format!("t{index}"), ExportKind::Table, index, TableType::try_from(table.ty)?.into()));
    }
    // A part of another build would call the wrong functions. With this name, it cannot be instantiated.
    let name = format!("entries {:016x}", linked.hash);
    shared.push((name, ExportKind::Table, linked.tables.len() as u32, entry_table(plan).into()));
    for (index, &memory) in (0..).zip(&linked.memories) {
        shared.push((format!("m{index}"), ExportKind::Memory, index, EntityType::Memory(memory.into())));
    }
    for (index, &global) in (0..).zip(&linked.globals) {
        shared.push((format!("g{index}"), ExportKind::Global, index, EntityType::Global(global.try_into()?)));
    }
    Ok(shared)
}

fn entry_table(plan: &Plan) -> TableType {
    let size = plan.entries.len() as u64;
    TableType { element_type: RefType::FUNCREF, table64: false, minimum: size, maximum: Some(size), shared: false }
}

/// Each function keeps its index, so the bodies that stay are copied as they are. `needed` are those that parts call.
pub fn main(linked: &Linked<'_>, plan: &Plan, needed: BTreeSet<u32>) -> Result<Vec<u8>> {
    let mut tables = TableSection::new();
    for table in &linked.tables {
        RoundtripReencoder.parse_table(&mut tables, table.clone())?;
    }
    tables.table(entry_table(plan));

    let mut exports = ExportSection::new();
    for export in &linked.exports {
        exports.export(export.name, export.kind.into(), export.index);
    }
    for (name, kind, index, _) in shared(linked, plan)? {
        exports.export(&name, kind, index);
    }
    for function in needed {
        exports.export(&function.to_string(), ExportKind::Func, function);
    }

    let mut code = CodeSection::new();
    for (function, body) in (linked.imported()..).zip(&linked.bodies) {
        match plan.homes[function as usize] {
            Home::Main => code.raw(body.as_bytes()),
            Home::Part(_) => code.function(&stub(linked, plan, function)),
        };
    }

    let mut module = Module::new();
    for section in &linked.sections {
        match section.id {
            id if id == SectionId::Table as u8 => module.section(&tables),
            id if id == SectionId::Export as u8 => module.section(&exports),
            id if id == SectionId::Code as u8 => module.section(&code),
            _ => module.section(section),
        };
    }
    Ok(module.finish())
}

/// What stands in the place of a function that has moved. Only that of an entry is ever called.
fn stub(linked: &Linked<'_>, plan: &Plan, function: u32) -> Function {
    let mut stub = Function::new([]);
    let mut code = stub.instructions();
    if let Some(slot) = plan.entries.iter().position(|entry| entry.function == function) {
        let ty = linked.functions[function as usize];
        for parameter in 0..linked.types[ty as usize].params().len() {
            code.local_get(parameter as u32);
        }
        code.i32_const(slot as i32).call_indirect(linked.tables.len() as u32, ty);
    } else {
        code.unreachable();
    }
    code.end();
    stub
}

/// The index in a part of each function that it has or imports. All else has the index that it has in the main module.
struct Renumbering(HashMap<u32, u32>);

impl Reencode for Renumbering {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Result<u32, reencode::Error> {
        Ok(self.0[&function])
    }
}

pub fn part(linked: &Linked<'_>, plan: &Plan, part: usize, needed: &BTreeSet<u32>) -> Result<Vec<u8>> {
    let mut imports = ImportSection::new();
    for (name, _, _, ty) in shared(linked, plan)? {
        imports.import(MAIN, &name, ty);
    }
    for &function in needed {
        imports.import(MAIN, &function.to_string(), EntityType::Function(linked.functions[function as usize]));
    }

    let mut renumbering = Renumbering(needed.iter().copied().chain(plan.functions(part)).zip(0..).collect());
    let (mut functions, mut code) = (FunctionSection::new(), CodeSection::new());
    for function in plan.functions(part) {
        functions.function(linked.functions[function as usize]);
        renumbering.parse_function_body(&mut code, linked.bodies[(function - linked.imported()) as usize].clone())?;
    }

    let mut elements = ElementSection::new();
    for (slot, entry) in (0..).zip(&plan.entries).filter(|it| it.1.part == part) {
        let function = Elements::Functions(vec![renumbering.0[&entry.function]].into());
        elements.active(Some(linked.tables.len() as u32), &ConstExpr::i32_const(slot), function);
    }

    let mut module = Module::new();
    for types in linked.sections.iter().filter(|section| section.id == SectionId::Type as u8) {
        module.section(types);
    }
    module.section(&imports).section(&functions).section(&elements).section(&code);
    Ok(module.finish())
}
