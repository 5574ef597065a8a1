//! Writes the main module and the parts.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::convert::Infallible;
use std::ops::Range;

use anyhow::Result;
use wasm_encoder::reencode::{self, Reencode, RoundtripReencoder};
use wasm_encoder::{
    BlockType, CodeSection, ConstExpr, CustomSection, DataSection, ElementSection, Elements, EntityType, ExportKind,
    ExportSection, Function, FunctionSection, GlobalSection, GlobalType, ImportSection, Module, RefType, SectionId,
    StartSection, TableSection, TableType, ValType,
};
use wasmparser::ExternalKind;

use super::Part;
use super::linked::Linked;
use super::plan::{Contents, Plan};
use super::relocations::Relocations;

/// The module from which a part imports the exports of the main one.
const MAIN: &str = "main";
/// A call of one of the first so many functions takes a byte less.
const SHORT_INDICES: usize = 128;
/// A segment's header has about this many bytes, so a shorter gap between two is filled.
const SEGMENT_COST: u32 = 8;

pub struct Writer<'a> {
    linked: &'a Linked<'a>,
    constants: &'a [Range<u32>],
    parts: &'a [Part],
    plan: &'a Plan,
    /// The name under which the main module exports each function that a part needs.
    exported: BTreeMap<u32, String>,
}

/// The index in one module of each function that it has or imports. All else keeps its index.
struct Renumbering(HashMap<u32, u32>);

impl Reencode for Renumbering {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Result<u32, reencode::Error> {
        Ok(self.0[&function])
    }
}

impl<'a> Writer<'a> {
    pub fn new(linked: &'a Linked<'a>, relocations: &'a Relocations, parts: &'a [Part], plan: &'a Plan) -> Self {
        let mut this = Self { linked, constants: &relocations.constants, parts, plan, exported: BTreeMap::new() };
        let shipped = parts.iter().zip(&plan.parts).filter(|it| it.0.size_limit.is_some());
        let needed: BTreeSet<_> = shipped.flat_map(|it| this.imports(it.1)).collect();
        this.exported = needed.into_iter().zip((0..).map(|it: u32| it.to_string())).collect();
        this
    }

    /// The functions that a part calls or puts in the table, and does not have.
    fn imports(&self, part: &Contents) -> BTreeSet<u32> {
        let called = part.functions.iter().flat_map(|&function| &self.linked.callees[function as usize]);
        let named = called.chain(part.slots.iter().map(|slot| &self.linked.slots[slot]));
        named.filter(|function| !part.functions.contains(function)).copied().collect()
    }

    /// Puts first the `count` that the functions of `callers` call most. The others keep their order, which suits gzip.
    fn most_called_first(&self, functions: impl Iterator<Item = u32>, callers: &Contents, count: usize) -> Vec<u32> {
        let mut calls = HashMap::<u32, u32>::new();
        let callees = callers.functions.iter().flat_map(|&function| &self.linked.callees[function as usize]);
        callees.for_each(|&callee| *calls.entry(callee).or_default() += 1);
        let mut order: Vec<_> = functions.collect();
        order.sort_by_key(|function| Reverse(calls.get(function)));
        order.get_mut(count..).unwrap_or_default().sort();
        order
    }

    fn entry_table(&self) -> (u32, TableType) {
        let size = self.plan.entries.len() as u64;
        let element_type = RefType::FUNCREF;
        let ty = TableType { element_type, table64: false, minimum: size, maximum: Some(size), shared: false };
        (self.linked.tables.len() as u32, ty)
    }

    /// What all modules share beside functions: each one's name as an export, its kind, its index and its type.
    fn shared(&self) -> Result<Vec<(String, ExportKind, u32, EntityType)>> {
        let (linked, mut shared) = (self.linked, Vec::new());
        for (index, table) in (0..).zip(&linked.tables) {
            shared.push((format!("t{index}"), ExportKind::Table, index, TableType::try_from(table.ty)?.into()));
        }
        // A part of another build would call the wrong functions. With this name, it cannot be instantiated.
        let (index, ty) = self.entry_table();
        shared.push((format!("entries {:016x}", linked.hash), ExportKind::Table, index, ty.into()));
        for (index, &memory) in (0..).zip(&linked.memories) {
            shared.push((format!("m{index}"), ExportKind::Memory, index, EntityType::Memory(memory.into())));
        }
        for (index, global) in (0..).zip(&linked.globals) {
            shared.push((format!("g{index}"), ExportKind::Global, index, EntityType::Global(global.ty.try_into()?)));
        }
        Ok(shared)
    }

    fn begin(&self, copied: &[SectionId]) -> Module {
        let mut module = Module::new();
        copied.iter().for_each(|&id| self.copy(&mut module, id));
        module
    }

    fn copy(&self, module: &mut Module, id: SectionId) {
        for section in self.linked.sections.iter().filter(|section| section.id == id as u8) {
            module.section(section);
        }
    }

    pub fn main(&self) -> Result<Vec<u8>> {
        let (linked, Plan { main, entries, .. }) = (self.linked, self.plan);
        let imported = linked.imported();
        let defined = main.functions.range(imported..).chain(entries.keys()).copied();
        let order = self.most_called_first(defined, main, SHORT_INDICES.saturating_sub(imported as usize));
        let mut renumbering = Renumbering((0..imported).chain(order.iter().copied()).zip(0..).collect());

        let (mut functions, mut code) = (FunctionSection::new(), CodeSection::new());
        for &function in &order {
            functions.function(linked.functions[function as usize]);
            match entries.contains_key(&function) {
                true => _ = code.function(&self.stub(function)),
                false => self.add_body(&mut code, function, &mut renumbering)?,
            }
        }
        // This fills the slots of the parts, as gaps would take more bytes.
        let (trap, mut body) = (imported + order.len() as u32, Function::new([]));
        body.instructions().unreachable().end();
        functions.function(0);
        code.function(&body);
        let filling = |slot| if main.slots.contains(&slot) { renumbering.0[&linked.slots[&slot]] } else { trap };
        let slots = 1..=main.slots.last().copied().unwrap_or(0);
        let elements = self.elements(slots.map(|slot| (linked.function_table, slot, filling(slot))));

        let mut tables = TableSection::new();
        linked.tables.iter().try_for_each(|table| RoundtripReencoder.parse_table(&mut tables, table.clone()))?;
        tables.table(self.entry_table().1);
        let (mut globals, mut exports) = (GlobalSection::new(), ExportSection::new());
        linked.globals.iter().try_for_each(|global| renumbering.parse_global(&mut globals, global.clone()))?;
        for part in self.parts {
            exports.export(&format!("lacks {}", part.name), ExportKind::Global, globals.len());
            globals
                .global(GlobalType { val_type: ValType::I32, mutable: true, shared: false }, &ConstExpr::i32_const(0));
        }
        for export in &linked.exports {
            let index = if export.kind == ExternalKind::Func { renumbering.0[&export.index] } else { export.index };
            exports.export(export.name, export.kind.into(), index);
        }
        for (name, kind, index, _) in self.shared()? {
            exports.export(&name, kind, index);
        }
        for (function, name) in &self.exported {
            exports.export(name, ExportKind::Func, renumbering.0[function]);
        }

        let mut module = self.begin(&[SectionId::Type, SectionId::Import]);
        module.section(&functions).section(&tables);
        self.copy(&mut module, SectionId::Memory);
        module.section(&globals).section(&exports);
        if let Some(start) = linked.start {
            module.section(&StartSection { function_index: renumbering.0[&start] });
        }
        module.section(&elements).section(&code).section(&self.main_data()).section(&self.directory());
        Ok(module.finish())
    }

    /// The section `parts`: JSON with the parts that each part may lead to.
    fn directory(&self) -> CustomSection<'static> {
        let name = |&part: &usize| self.parts[part].name;
        let rows = self.plan.leads_to.iter().enumerate();
        let rows: BTreeMap<_, Vec<_>> = rows.map(|(part, all)| (name(&part), all.iter().map(name).collect())).collect();
        CustomSection { name: "parts".into(), data: format!("{rows:?}").into_bytes().into() }
    }

    /// Calls an entry through the table. If its part is not there, it sets that part's global and traps.
    fn stub(&self, function: u32) -> Function {
        let (table, ty) = (self.entry_table().0, self.linked.functions[function as usize]);
        let slot = self.plan.entries.range(..function).count() as i32;
        let global = (self.linked.globals.len() + self.plan.entries[&function]) as u32;
        let mut stub = Function::new([]);
        let mut code = stub.instructions();
        code.i32_const(slot).table_get(table).ref_is_null().if_(BlockType::Empty);
        code.i32_const(1).global_set(global).unreachable().end();
        for parameter in 0..self.linked.types[ty as usize].params().len() {
            code.local_get(parameter as u32);
        }
        code.i32_const(slot).call_indirect(table, ty).end();
        stub
    }

    /// All data, with zeros in place of the constants that the main module does not read.
    fn main_data(&self) -> DataSection {
        let mut section = DataSection::new();
        for &(start, bytes) in &self.linked.data {
            let mut bytes = bytes.to_vec();
            let absent = self.constants.iter().enumerate().filter(|it| !self.plan.main.constants.contains(&it.0));
            absent.for_each(|(_, constant)| {
                let within = within(constant, start, bytes.len());
                bytes[within].fill(0);
            });
            section.active(0, &ConstExpr::i32_const(start as i32), bytes);
        }
        section
    }

    pub fn part(&self, index: usize) -> Result<Vec<u8>> {
        let (linked, part) = (self.linked, &self.plan.parts[index]);
        let mut imports = ImportSection::new();
        for (name, _, _, ty) in self.shared()? {
            imports.import(MAIN, &name, ty);
        }
        let needed = self.most_called_first(self.imports(part).into_iter(), part, SHORT_INDICES);
        for function in &needed {
            imports.import(MAIN, &self.exported[function], EntityType::Function(linked.functions[*function as usize]));
        }

        let mut renumbering = Renumbering(needed.iter().chain(&part.functions).copied().zip(0..).collect());
        let (mut functions, mut code) = (FunctionSection::new(), CodeSection::new());
        for &function in &part.functions {
            functions.function(linked.functions[function as usize]);
            self.add_body(&mut code, function, &mut renumbering)?;
        }

        let slots = part.slots.iter().map(|slot| (linked.function_table, *slot, linked.slots[slot]));
        let entries = (0..).zip(&self.plan.entries).filter(|(_, entry)| *entry.1 == index);
        let all = slots.chain(entries.map(|(slot, entry)| (self.entry_table().0, slot, *entry.0)));
        let elements = self.elements(all.map(|(table, slot, function)| (table, slot, renumbering.0[&function])));

        let mut module = self.begin(&[SectionId::Type]);
        module.section(&imports).section(&functions).section(&elements).section(&code).section(&self.part_data(part));
        Ok(module.finish())
    }

    /// Constants never change, so it does no harm that a filled gap writes some again.
    fn part_data(&self, part: &Contents) -> DataSection {
        let mut runs: Vec<_> = part.constants.iter().map(|&index| self.constants[index].clone()).collect();
        runs.dedup_by(|next, last| (next.start <= last.end + SEGMENT_COST).then(|| last.end = next.end).is_some());
        let mut section = DataSection::new();
        for &(start, bytes) in &self.linked.data {
            for run in runs.iter().map(|run| within(run, start, bytes.len())).filter(|run| !run.is_empty()) {
                section.active(0, &ConstExpr::i32_const(start as i32 + run.start as i32), bytes[run].iter().copied());
            }
        }
        section
    }

    fn add_body(&self, code: &mut CodeSection, function: u32, renumbering: &mut Renumbering) -> Result<()> {
        let body = self.linked.body(function).expect("imports stay in the main module");
        Ok(renumbering.parse_function_body(code, body.clone())?)
    }

    /// One segment for each run of slots. An item is a table, a slot and a function.
    fn elements(&self, items: impl Iterator<Item = (u32, u32, u32)>) -> ElementSection {
        let mut section = ElementSection::new();
        for run in items.collect::<Vec<_>>().chunk_by(|last, next| (last.0, last.1 + 1) == (next.0, next.1)) {
            let functions = Elements::Functions(run.iter().map(|item| item.2).collect());
            section.active(
                Some(run[0].0).filter(|&table| table > 0),
                &ConstExpr::i32_const(run[0].1 as i32),
                functions,
            );
        }
        section
    }
}

/// Which bytes of a segment have these addresses.
fn within(addresses: &Range<u32>, start: u32, length: usize) -> Range<usize> {
    let offset = |address: u32| (address.saturating_sub(start) as usize).min(length);
    offset(addresses.start)..offset(addresses.end)
}
