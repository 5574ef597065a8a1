//! The steps that make names known: the target, comdats, named types and the ids of globals.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cursor::Cursor;
use super::globals::blank_global;
use super::module::{GlobalItem, ModuleReader};
use super::names::{Counter, Name};
use super::parser::{GlobalEntry, Parser};
use super::skim::{Item, ItemKind};
use super::{MAX_NESTING, Parsed, error_at};
use crate::read::intrinsics::Callee;
use crate::read::types::{parts, type_depth};
use crate::{Comdat, ComdatSelection, Context, DataLayout, Global, GlobalData, Sort, Symbol, Type};

const MAX_ALIAS_PARTS: usize = 1024;

impl<'a> ModuleReader<'a> {
    fn cursor_at(&self, pos: u32) -> Cursor<'a> {
        Cursor { source: self.source, pos: pos as usize }
    }

    /// `source_filename = …`, `target … = …` or `module asm …`.
    pub fn read_header(&mut self, item: &Item) -> Parsed<()> {
        let (key, at, text) = self.parser().item(item, |parser| {
            let key = match parser.word() {
                b"module" => parser.expect_word("asm").map(|()| "asm")?,
                b"target" if parser.eat_word("triple") => "triple",
                b"target" if parser.eat_word("datalayout") => "datalayout",
                b"target" => return parser.expected("`triple` or `datalayout`"),
                _ => "source_filename",
            };
            if key != "asm" {
                parser.expect(b'=')?;
            }
            Ok((key, parser.pos, parser.string()?))
        })?;
        let module = &mut self.module;
        match key {
            "asm" => module.assembly.push(module.cx.symbol(text)),
            "triple" => module.cx.triple = String::from_utf8_lossy(&text).into(),
            "datalayout" => match DataLayout::parse(&String::from_utf8_lossy(&text)) {
                Ok(layout) => module.cx.set_data_layout(layout),
                Err(error) => return error_at(at, error.to_string()),
            },
            _ => module.source_filename = Some(module.cx.symbol(text)),
        }
        Ok(())
    }

    /// `$name = comdat any`
    pub fn read_comdat(&mut self, item: &Item) -> Parsed<()> {
        let comdat = self.parser().item(item, |parser| {
            let name = parser.comdat_name()?;
            parser.expect(b'=')?;
            parser.expect_word("comdat")?;
            Ok(Comdat { name, selection: parser.keyword("a selection such as `any`", ComdatSelection::from_keyword)? })
        })?;
        if !self.scope.comdats.insert(comdat.name) {
            let name = self.module.cx.text(comdat.name);
            return error_at(item.start as usize, format!("the comdat `${name}` is defined twice"));
        }
        self.module.comdats.push(comdat);
        Ok(())
    }

    /// Reads all named types. Fails if one nests too deeply for anything else to be read safely.
    pub fn read_types(&mut self, items: &[Item]) -> Parsed<()> {
        let items: Vec<&Item> = items.iter().filter(|item| item.kind == ItemKind::Type).collect();
        self.scope.types.reset(4 * items.len());
        let mut named = Vec::new();
        for item in items {
            let declared = self.declare_type(item);
            named.extend(self.errors.check(declared));
        }
        // Other names for a type go first, because structs may use them. They cannot refer forwards to each other.
        named.sort_on(|named| named.ty.is_some());
        for named in &mut named {
            let defined = self.define_type(named);
            self.errors.check(defined);
        }
        named.sort_on(|named| named.item.start);
        let mut depths = FxHashMap::default();
        for NamedType { item, name, ty, .. } in named {
            if let Some(Err(problem)) = ty.map(|ty| type_depth(&self.module.cx, ty, MAX_NESTING, &mut depths)) {
                return error_at(item.start as usize, format!("the type `%{name}` {problem}"));
            }
        }
        Ok(())
    }

    fn declare_type(&mut self, item: &Item) -> Parsed<NamedType<'a>> {
        let mut parser = self.parser();
        parser.pos = item.start as usize;
        let name = parser.name()?;
        parser.expect(b'=')?;
        parser.expect_word("type")?;
        let (content, cx) = (parser.pos, &self.module.cx);
        let ty = (parser.at_word("opaque") || parser.at_struct()).then(|| cx.named_struct_type(cx.symbol(name.text())));
        if let Some(ty) = ty {
            self.name_type(item, &name, ty)?;
        }
        Ok(NamedType { item: *item, name, content, ty })
    }

    fn name_type(&mut self, item: &Item, name: &Name<'a>, ty: Type) -> Parsed<()> {
        if self.scope.types.get(name).is_some() {
            return error_at(item.start as usize, format!("the type `%{name}` is defined twice"));
        }
        self.scope.types.insert(name, ty);
        Ok(())
    }

    fn define_type(&mut self, named: &mut NamedType<'a>) -> Parsed<()> {
        let ty = self.parser().item(&named.item, |parser| {
            parser.pos = named.content;
            let Some(ty) = named.ty else { return parser.any_type() };
            if !parser.eat_word("opaque") {
                parser.cx.set_struct_body(ty, parser.struct_body()?);
            }
            Ok(ty)
        })?;
        if named.ty.replace(ty).is_some() {
            return Ok(());
        }
        // Such a name is written out wherever it is printed, so names made of names could grow without bound.
        if remaining_parts(&self.module.cx, ty, MAX_ALIAS_PARTS).is_none() {
            return error_at(
                named.content,
                format!("a named type that is no struct can have {MAX_ALIAS_PARTS} parts at most"),
            );
        }
        self.name_type(&named.item, &named.name, ty)
    }

    /// Gives each global its id and address space. Lists the items that are left to read, in the order of the text.
    pub fn declare_globals(&mut self, items: &[Item]) -> Vec<GlobalItem> {
        let is_global =
            |item: &&Item| matches!(item.kind, ItemKind::Data | ItemKind::Declaration | ItemKind::Definition);
        self.scope.globals.reset(4 * items.iter().filter(is_global).count());
        let (mut counter, mut declared, mut outdated) = (Counter::default(), Vec::new(), Vec::new());
        for item in items.iter().filter(is_global) {
            match self.name_global(item, &mut counter) {
                Ok(global) if global.is_outdated => outdated.push(global),
                Ok(global) => declared.push(self.add_global(global)),
                Err(error) => self.errors.merge(error.into()),
            }
        }
        // As in LLVM, an upgraded declaration goes last.
        self.first_outdated = self.module.cx.global_id_bound();
        declared.extend(outdated.into_iter().map(|global| self.add_global(global)));
        declared.sort_on(|global| global.item.start);
        declared
    }

    /// Reads a global's header before other globals are known. Errors are left for the real reading to find.
    fn probe(&self, item: &Item, name: Symbol) -> Parsed<GlobalData> {
        let mut parser = Parser::new(self.source, &self.module.cx, &self.scope);
        (parser.pos, parser.is_probing) = (item.start as usize, true);
        if item.kind == ItemKind::Data { parser.data_global(name) } else { Ok(parser.function_header(name)?.0) }
    }

    fn name_global(&mut self, item: &Item, counter: &mut Counter) -> Parsed<NamedGlobal<'a>> {
        let (at, cx) = (item.name as usize, &self.module.cx);
        if item.kind != ItemKind::Data && item.name == 0 {
            return self.probe(item, Symbol::EMPTY).and_then(|_| error_at(item.start as usize, "this has no name"));
        }
        let name = counter.assign(Some(self.cursor_at(item.name).name()?), at)?;
        if self.scope.globals.get(&name).is_some() {
            return error_at(at, format!("`@{name}` is defined or declared twice"));
        }
        let mut data = blank_global(cx.symbol(name.text()), item.start as usize);
        data.address_space = if item.kind == ItemKind::Data { 0 } else { cx.data_layout().program_space };
        let is_intrinsic = item.kind == ItemKind::Declaration && name.text().starts_with(b"llvm.");
        let (mut intrinsic, mut is_outdated) = (None, false);
        if (is_intrinsic || item.may_state_space)
            && let Ok(GlobalData { address_space, value_type, .. }) = self.probe(item, data.name())
        {
            if is_intrinsic {
                let callee = Callee::new(cx, name.text(), value_type);
                let (new_name, new_type) = callee.upgraded(cx, name.text(), value_type);
                is_outdated = new_name != name.text() || new_type != value_type;
                intrinsic = Some((callee, value_type));
                data = blank_global(cx.symbol(new_name), item.start as usize);
            }
            data.address_space = address_space;
        }
        let entry = GlobalEntry { id: None, pointer_type: data.pointer_type(), intrinsic };
        self.scope.globals.insert(&name, entry);
        Ok(NamedGlobal { item: *item, name, data, entry, is_outdated })
    }

    fn add_global(&mut self, NamedGlobal { item, name, data, mut entry, .. }: NamedGlobal<'a>) -> GlobalItem {
        let id;
        (id, entry.id) = self.old_markers.add_global(&mut self.module.cx, data, entry.intrinsic);
        self.scope.globals.insert(&name, entry);
        GlobalItem { item, id, change: entry.intrinsic.and_then(|(callee, _)| callee.change) }
    }

    /// Moves the intrinsics that the text only calls ahead of the declarations that were upgraded, as LLVM has them.
    pub fn order_intrinsics(&mut self) {
        let (cx, mut seen) = (&mut self.module.cx, FxHashSet::default());
        let is_late = |id: &Global| id.as_u32() as usize >= self.first_outdated && cx.has_global(*id);
        let places: Vec<Global> = cx.globals().map(|entry| entry.0).filter(is_late).collect();
        let order: Vec<Global> =
            self.undeclared.iter().chain(&places).copied().filter(|id| is_late(id) && seen.insert(*id)).collect();
        if order == places {
            return;
        }
        let moves: FxHashMap<Global, Global> = order.into_iter().zip(places).collect();
        cx.permute_globals(&moves);
        // Only a call may name an intrinsic.
        for function in self.module.definitions().map(|f| f.id).collect::<Vec<_>>() {
            let mut editor = self.module.edit(function).expect("it is defined");
            for inst in editor.insts().collect::<Vec<_>>() {
                if let Some(&callee) = editor.call(inst).and_then(|call| moves.get(&call.callee.as_global()?)) {
                    editor.set_operand(inst, 0, callee);
                }
            }
        }
    }
}

struct NamedType<'a> {
    item: Item,
    name: Name<'a>,
    /// Where the text after `type` starts.
    content: usize,
    /// Known from the start for a struct, and once it is read for another name of a type.
    ty: Option<Type>,
}

struct NamedGlobal<'a> {
    item: Item,
    name: Name<'a>,
    data: GlobalData,
    entry: GlobalEntry,
    is_outdated: bool,
}

/// What is left of `budget` after counting `ty` and its parts, without looking into named structs.
fn remaining_parts(cx: &Context, ty: Type, budget: usize) -> Option<usize> {
    let is_named = cx.as_struct(ty).is_some_and(|data| data.name.is_some());
    parts(cx, ty)
        .filter(|_| !is_named)
        .try_fold(budget.checked_sub(1)?, |budget, part| remaining_parts(cx, part, budget))
}
