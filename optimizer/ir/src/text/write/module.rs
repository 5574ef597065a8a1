//! Lays out a whole module.

use rustc_hash::{FxHashMap, FxHashSet};

use super::locals::Locals;
use super::numbering::Numbering;
use super::printer::Printer;
use super::uses::{self, Used};
use crate::write::{globals_in_print_order, section_of};
use crate::{Executor, Function, Global, GlobalData, Module, Serial, Symbol, Type};

/// How many instructions, and how many metadata nodes, are worth a job of their own.
const INSTS_PER_JOB: usize = 2048;
const NODES_PER_JOB: usize = 2048;
/// A little more than the text of an average instruction.
const BYTES_PER_INST: usize = 56;

type Globals<'m> = [(Global, &'m GlobalData)];

pub(super) fn print(module: &Module, executor: &dyn Executor) -> Vec<u8> {
    let globals = globals_in_print_order(&module.cx);
    let (data, functions) = split_at_functions(&globals);
    let jobs = split_into_jobs(module, functions);
    let numbering = number(module, data, &jobs, executor);

    let mut head = Printer::new(&numbering);
    head.header(module);
    head.types_and_comdats(module);
    for section in data.chunk_by(|a, b| section_of(a.1) == section_of(b.1)) {
        head.text("\n");
        section.iter().for_each(|&(id, data)| head.data_global(id, data));
    }
    let mut pieces = vec![head.out];
    pieces.extend(executor.map(jobs, |job| {
        let mut printer = Printer::new(&numbering);
        printer.out.reserve(job.iter().map(|&(id, _)| size(module, id) * BYTES_PER_INST).sum());
        for &(id, data) in job {
            match module.function(id) {
                Some(function) => printer.text("\n").definition(function),
                None => printer.text("\n").declaration(Some(id), data),
            }
        }
        printer.out
    }));
    let mut tail = Printer::new(&numbering);
    tail.missing_declarations();
    tail.groups_and_named_metadata(module);
    tail.text_if(!numbering.nodes.is_empty(), "\n");
    pieces.push(tail.out);
    pieces.extend(executor.map(numbering.nodes.chunks(NODES_PER_JOB), |nodes| {
        let mut printer = Printer::new(&numbering);
        nodes.iter().for_each(|&node| printer.node_definition(node));
        printer.out
    }));
    // Each section starts with an empty line, which the first does not need.
    if let Some(first) = pieces.iter_mut().find(|piece| !piece.is_empty()).filter(|piece| piece[0] == b'\n') {
        first.remove(0);
    }
    pieces.concat()
}

pub(super) fn used_structs(module: &Module) -> Vec<Type> {
    let globals = globals_in_print_order(&module.cx);
    let (data, functions) = split_at_functions(&globals);
    let numbering = number(module, data, &[functions], &Serial);
    [numbering.structs, numbering.literal_structs].concat()
}

fn split_at_functions<'g, 'm>(globals: &'g Globals<'m>) -> (&'g Globals<'m>, &'g Globals<'m>) {
    globals.split_at(globals.partition_point(|(_, data)| data.as_function().is_none()))
}

fn size(module: &Module, id: Global) -> usize {
    4 + module.function(id).map_or(0, |function| function.inst_count())
}

fn split_into_jobs<'g, 'm>(module: &Module, functions: &'g Globals<'m>) -> Vec<&'g Globals<'m>> {
    let mut load = 0;
    let ends_job = |&(id, _): &(Global, _)| {
        load = if load < INSTS_PER_JOB { load } else { 0 } + size(module, id);
        load >= INSTS_PER_JOB
    };
    functions.split_inclusive(ends_job).collect()
}

fn number<'m>(module: &'m Module, data: &Globals, jobs: &[&Globals], executor: &dyn Executor) -> Numbering<'m> {
    let cx = &module.cx;
    let mut numbering = Numbering::new(cx, false);
    let of_function = |&(id, data): &(Global, &GlobalData)| {
        uses::of_global(data).into_iter().chain(module.function(id).map(uses::of_body).unwrap_or_default())
    };
    let in_functions = executor.map(jobs, |job| job.iter().flat_map(of_function).collect::<Vec<_>>());

    let in_data = data.iter().flat_map(|(_, data)| uses::of_global(data));
    let named_nodes = module.named_metadata.iter().flat_map(|(_, nodes)| nodes).copied().map(Used::Node);
    let function_groups =
        jobs.iter().copied().flatten().map(|&(id, _)| Used::Group(cx.function_attrs(cx.global_attrs(id))));
    let in_order = in_data.chain(named_nodes).chain(function_groups).chain(in_functions.into_iter().flatten());
    in_order.for_each(|used| numbering.add(used));
    numbering.name_structs();

    numbering.labels = module.definitions().flat_map(|function| label_texts(&numbering, function)).collect();

    numbering
}

fn label_texts(numbering: &Numbering, function: Function) -> Vec<((Global, Symbol), Vec<u8>)> {
    if function.labels().is_empty() {
        return Vec::new();
    }
    let locals = Locals::new(function);
    let text = |block: crate::Block| {
        let mut printer = Printer::new(numbering);
        locals.print(&mut printer, block.into());
        printer.out
    };
    let placed = function.labels().iter().filter(|&&(_, block)| function.has_block(block));
    placed.map(|&(label, block)| ((function.id, label), text(block))).collect()
}

impl Printer<'_> {
    fn header(&mut self, module: &Module) {
        let cx = self.cx;
        if let Some(name) = module.source_filename {
            self.text("; ModuleID = '").escaped(cx.bytes(name)).text("'\nsource_filename = ").string(name).text("\n");
        }
        for (key, value) in [("datalayout", cx.data_layout().text().unwrap_or("")), ("triple", &cx.triple)] {
            if !value.is_empty() {
                self.text("target ").text(key).text(" = ").quoted(value.as_bytes()).text("\n");
            }
        }
        self.text_if(!module.assembly.is_empty(), "\n");
        module.assembly.iter().for_each(|&line| _ = self.text("module asm ").string(line).text("\n"));
    }

    fn types_and_comdats(&mut self, module: &Module) {
        let (cx, structs) = (self.cx, &self.numbering.structs);
        self.text_if(!structs.is_empty(), "\n");
        for &ty in structs {
            self.ty(ty);
            self.text(" = type ").struct_body(cx.as_struct(ty).and_then(|data| data.body())).text("\n");
        }
        let mut unprinted: FxHashMap<_, _> =
            module.comdats.iter().map(|comdat| (comdat.name, comdat.selection)).collect();
        let members = |functions| cx.globals().filter(move |(_, data)| data.as_function().is_some() == functions);
        for name in members(true).chain(members(false)).filter_map(|(_, data)| data.comdat) {
            if let Some(selection) = unprinted.remove(&name) {
                self.text("\n$").name(cx.bytes(name)).text(" = comdat ").text(selection.keyword()).text("\n");
            }
        }
    }

    /// Declares the intrinsics that passes have begun to call.
    fn missing_declarations(&mut self) {
        let (cx, numbering) = (self.cx, self.numbering);
        let mut declared = FxHashSet::default();
        for key @ &(_, function_type) in &numbering.intrinsics {
            let name = cx.symbol(&numbering.intrinsic_names[key]);
            if cx.global_by_symbol(name).is_none() && declared.insert(name) {
                self.text("\n").declaration(None, &cx.intrinsic_declaration(name, function_type));
            }
        }
    }

    fn groups_and_named_metadata(&mut self, module: &Module) {
        let groups = &self.numbering.groups;
        self.text_if(!groups.is_empty(), "\n");
        groups.iter().for_each(|&set| self.group_definition(set));
        self.text_if(!module.named_metadata.is_empty(), "\n");
        for (name, nodes) in &module.named_metadata {
            self.metadata_name(*name).text(" = !{").list(nodes.iter().copied(), Self::node).text("}\n");
        }
    }
}
