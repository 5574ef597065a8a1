//! Runs the steps of reading a module, and joins what the threads have read.
//!
//! A malformed item still defines its name, and reading goes on, so that the error given is the first in the text.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::body::{BodyScratch, ReadBody, UndeclaredCall};
use super::parser::{BlockReference, Caches, Parser, Scope};
use super::skim::{Item, ItemKind, skim};
use super::{ParseError, Parsed, ReadOptions, error_at};
use crate::read::finish;
use crate::read::intrinsics::Change;
use crate::read::markers::{OldMarkers, declare_size_only};
use crate::{DataLayout, Executor, Global, GlobalData, Intrinsic, Module, Sort, SourcePos, Symbol, Type, mangle_type};

/// How much text is worth a job of its own.
const BYTES_PER_JOB: usize = 64 << 10;

/// Keeps the error that comes first in the text.
#[derive(Default)]
pub(super) struct FirstError(Option<Box<ParseError>>);

impl From<Box<ParseError>> for FirstError {
    fn from(error: Box<ParseError>) -> Self {
        Self(Some(error))
    }
}

impl FirstError {
    pub fn check<T>(&mut self, result: Parsed<T>) -> Option<T> {
        result.map_err(|error| self.merge(error.into())).ok()
    }

    pub fn merge(&mut self, other: Self) {
        self.0 = self.0.take().into_iter().chain(other.0).min_by_key(|error| error.pos);
    }

    fn into_result(self) -> Parsed<()> {
        self.0.map_or(Ok(()), Err)
    }
}

/// A global that has been named and is left to read.
pub(super) struct GlobalItem {
    pub item: Item,
    /// `None` for a declaration that is only checked.
    pub id: Option<Global>,
    /// How the signature of an old intrinsic changes.
    pub change: Option<Change>,
}

pub(super) struct ModuleReader<'a> {
    pub source: &'a [u8],
    pub module: Module,
    pub scope: Scope<'a>,
    pub errors: FirstError,
    pub block_references: Vec<BlockReference<'a>>,
    pub old_markers: OldMarkers,
    /// The index of the first global whose declaration was upgraded. All later ones are intrinsics too.
    pub first_outdated: usize,
    /// The intrinsics that are called without a declaration.
    pub undeclared: Vec<Global>,
}

pub(super) fn read(source: &[u8], options: ReadOptions, executor: &dyn Executor) -> Parsed<Module> {
    let mut reader = ModuleReader {
        source,
        module: Module::default(),
        scope: Scope { options, ..Scope::default() },
        errors: FirstError::default(),
        block_references: Vec::new(),
        old_markers: OldMarkers::default(),
        first_outdated: 0,
        undeclared: Vec::new(),
    };
    let result = reader.read_items(&skim(source), executor);
    reader.errors.check(result);
    reader.errors.into_result()?;
    finish(&mut reader.module, source.len());
    Ok(reader.module)
}

impl<'a> ModuleReader<'a> {
    pub fn parser(&self) -> Parser<'a, '_> {
        Parser::new(self.source, &self.module.cx, &self.scope)
    }

    fn read_items(&mut self, items: &[Item], executor: &dyn Executor) -> Parsed<()> {
        // Until a layout is stated, missing alignments are those of LLVM's default layout, as in `llvm-as`.
        self.module.cx.set_data_layout(DataLayout::parse("").expect("the empty layout is valid"));
        self.each(items, ItemKind::Stray, |reader, item| reader.parser().item(item, |parser| parser.expected_item()));
        self.each(items, ItemKind::Header, Self::read_header);
        self.each(items, ItemKind::Comdat, Self::read_comdat);
        self.read_types(items)?;
        self.each(items, ItemKind::AttributeGroup, Self::read_attribute_group);
        let globals = self.declare_globals(items);
        self.read_metadata(items, executor);
        let mut named_metadata = FxHashMap::default();
        self.each(items, ItemKind::NamedMetadata, |reader, item| reader.read_named_metadata(item, &mut named_metadata));
        self.module.cx.settle();
        self.read_globals(&globals, executor);
        std::mem::take(&mut self.old_markers).drop_uncalled(&mut self.module);
        if !self.undeclared.is_empty() {
            self.order_intrinsics();
        }
        Ok(())
    }

    fn each(&mut self, items: &[Item], kind: ItemKind, mut read: impl FnMut(&mut Self, &Item) -> Parsed<()>) {
        for item in items.iter().filter(|item| item.kind == kind) {
            let result = read(self, item);
            self.errors.check(result);
        }
    }

    fn read_attribute_group(&mut self, item: &Item) -> Parsed<()> {
        let (number, set) = self.parser().item(item, Parser::attribute_group)?;
        let (cx, group) = (&self.module.cx, self.scope.attribute_groups.entry(number).or_default());
        *group = cx.attr_set(cx.attrs(*group).iter().chain(cx.attrs(set)).copied());
        Ok(())
    }

    /// A name that is defined again gets more nodes. `indices` tells where each name is in the module's list.
    fn read_named_metadata(&mut self, item: &Item, indices: &mut FxHashMap<Symbol, usize>) -> Parsed<()> {
        let (name, nodes) = self.parser().item(item, Parser::named_metadata)?;
        if self.scope.options.discard_debug_info && self.module.cx.bytes(name).starts_with(b"llvm.dbg.") {
            return Ok(());
        }
        let list = &mut self.module.named_metadata;
        let index = *indices.entry(name).or_insert_with(|| {
            list.push((name, Vec::new()));
            list.len() - 1
        });
        list[index].1.extend(nodes);
        Ok(())
    }

    fn read_globals(&mut self, globals: &[GlobalItem], executor: &dyn Executor) {
        let idle: Mutex<Vec<(Caches, BodyScratch)>> = Mutex::default();
        let job = |globals: &[GlobalItem]| {
            let (mut parser, mut scratch);
            parser = self.parser();
            (parser.caches, scratch) = idle.lock().expect("no job panics").pop().unwrap_or_default();
            let results: Vec<_> = globals.iter().map(|global| parser.global_item(global, &mut scratch)).collect();
            idle.lock().expect("no job panics").push((parser.caches, scratch));
            (results, parser.block_references)
        };
        let job_of = |global: &GlobalItem| global.item.end as usize / BYTES_PER_JOB;
        let size = |globals: &&[GlobalItem]| globals[0].item.len() / BYTES_PER_JOB;
        let jobs = executor.map_largest_first(globals.chunk_by(|a, b| job_of(a) == job_of(b)), size, job);

        let (mut undeclared, mut block_names) = (Vec::new(), FxHashMap::default());
        let mut ids = globals.iter().map(|global| global.id);
        for (results, references) in jobs {
            self.block_references.extend(references);
            for (result, id) in results.into_iter().zip(&mut ids) {
                let (Some((data, body)), Some(id)) = (self.errors.check(result), id) else { continue };
                *self.module.cx.global_mut(id) = data;
                if let Some(ReadBody { body, blocks, undeclared_calls }) = body {
                    self.module.set_body(id, body);
                    block_names.insert(id, blocks);
                    undeclared.extend(undeclared_calls.into_iter().map(|call| (id, call)));
                }
            }
        }
        self.declare_intrinsics(undeclared);

        let mut references = std::mem::take(&mut self.block_references);
        references.sort_on(|reference| (reference.function, reference.at));
        for references in references.chunk_by(|a, b| a.function == b.function) {
            let function = references[0].function;
            let result = match (block_names.get(&function), self.module.edit(function)) {
                (Some(names), Some(mut editor)) => names.add_labels(self.source, references, &mut editor),
                // A function with an error has no body either, and that error is the one to give.
                _ if self.errors.0.is_some() => Ok(()),
                _ => error_at(references[0].at, "`blockaddress` needs a function that is defined here"),
            };
            self.errors.check(result);
        }
    }

    /// Declares the intrinsics that were called without a declaration, in LLVM's order: by name, last call first.
    fn declare_intrinsics(&mut self, mut calls: Vec<(Global, UndeclaredCall)>) {
        calls.reverse();
        calls.sort_with(|a, b| a.1.written_name.cmp(&b.1.written_name));
        for (function, call) in calls {
            let size_only =
                call.old_marker.map(|(marker, old_type)| declare_size_only(&mut self.module.cx, marker, old_type));
            let count = self.module.cx.global_id_bound();
            let id = self.intrinsic_declaration(call.name, call.function_type, call.pos);
            let is_new = self.module.cx.global_id_bound() > count;
            self.old_markers.0.extend(call.old_marker.filter(|_| is_new).map(|(marker, _)| (marker, id)));
            self.undeclared.extend(size_only.into_iter().chain([id]));
            if let (Some(inst), Some(mut editor)) = (call.unresolved, self.module.edit(function)) {
                editor.set_operand(inst, 0, id);
            }
        }
    }

    fn intrinsic_declaration(&mut self, mut name: Vec<u8>, function_type: Type, pos: SourcePos) -> Global {
        let cx = &mut self.module.cx;
        loop {
            let mut data = cx.intrinsic_declaration(cx.symbol(&name), function_type);
            data.pos = pos;
            match cx.add_global(data) {
                // Which types an unknown intrinsic overloads cannot be told, so a second overload names them all.
                Err(other) if cx.global(other).value_type != function_type && Intrinsic::from_name(&name).is_none() => {
                    name.push(b'.');
                    mangle_type(cx, function_type, &mut name);
                }
                Ok(id) | Err(id) => return id,
            }
        }
    }
}

impl<'a> Parser<'a, '_> {
    fn global_item(
        &mut self,
        global: &GlobalItem,
        scratch: &mut BodyScratch<'a>,
    ) -> Parsed<(GlobalData, Option<ReadBody>)> {
        let (cx, item) = (self.cx, &global.item);
        let name = global.id.map_or(Symbol::EMPTY, |id| cx.global(id).name());
        self.item(item, |parser| {
            if item.kind == ItemKind::Data {
                return Ok((parser.data_global(name)?, None));
            }
            let (mut data, params) = parser.function_header(name)?;
            if let Some(change) = global.change {
                change.apply_to_declaration(cx, &mut data);
            }
            let defined = global.id.filter(|_| item.kind == ItemKind::Definition);
            let body = defined.map(|id| parser.body(id, cx.signature(data.value_type), params, item.len(), scratch));
            Ok((data, body.transpose()?))
        })
    }
}
