//! Reads everything of a module but its bodies, and keeps the tables that the bodies refer to.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::attributes::{Attributes, GroupReader};
use super::blocks::{BlockInfo, BlockReader, Span};
use super::constants::ConstantReader;
use super::error::{fail, unknown};
use super::fields::text;
use super::file::File;
use super::globals::{Declared, GlobalReader};
use super::metadata::{Loader, MetadataBlock};
use super::outline::Outline;
use super::types::Types;
use super::values::{ValueTable, Values};
use crate::bitcode::format::codes::id;
use crate::bitcode::format::codes::names::{KIND, NAME};
use crate::read::{Parsed, ReadOptions, error_at};
use crate::{Context, DataLayout, Module, Symbol};

pub(super) struct Tables<'a> {
    pub options: ReadOptions,
    bytes: &'a [u8],
    info: BlockInfo,
    pub types: Types,
    pub attributes: Attributes,
    pub globals: Declared,
    pub values: ValueTable,
    pub bundle_tags: Vec<Symbol>,
    pub sync_scopes: Vec<Symbol>,
    pub metadata_kinds: FxHashMap<u64, Symbol>,
    pub metadata: MetadataBlock<'a>,
    /// The nodes of `metadata` that something has asked for.
    pub nodes: Mutex<Loader>,
    /// The body of each of [`Declared::definitions`].
    pub bodies: Vec<Span>,
}

impl<'a> Tables<'a> {
    pub fn read(file: &File<'a>, options: ReadOptions, module: &mut Module) -> Parsed<Self> {
        let outline = Outline::read(file)?;
        let table = |id| outline.table(id).map(|span| outline.info.enter(file.bytes, span));
        read_header(&outline, module)?;
        let cx = &mut module.cx;
        let types = table(id::TYPES).map(|block| Types::read(cx, block)).transpose()?.unwrap_or_default();

        let mut attributes = Attributes::default();
        let groups = GroupReader { cx, types: &types, has_target_memory: file.major_version() >= Some(22) };
        table(id::ATTRIBUTE_GROUPS).map(|block| attributes.read_groups(&groups, block)).transpose()?;
        table(id::ATTRIBUTE_LISTS).map(|block| attributes.read_lists(block)).transpose()?;

        let reader = GlobalReader { file, outline: &outline, types: &types, attributes: &attributes };
        let mut globals = reader.declare(cx)?;
        module.comdats = reader.comdats(cx)?;
        if globals.definitions.len() != outline.bodies.len() {
            let (functions, bodies) = (globals.definitions.len(), outline.bodies.len());
            return fail(format!("{functions} functions are defined, but there are {bodies} bodies"));
        }

        let none = ValueTable::default();
        let mut values = ValueTable { entries: std::mem::take(&mut globals.values), ..ValueTable::default() };
        if let Some(block) = table(id::CONSTANTS) {
            ConstantReader::new(cx, &types, &none, &mut values).read(block, &mut Vec::new())?;
        }
        globals.fill_in(cx, Values(&values, &none))?;

        let tables = Self {
            options,
            bytes: file.bytes,
            types,
            attributes,
            globals,
            values,
            bundle_tags: names(cx, table(id::BUNDLE_TAGS))?,
            sync_scopes: names(cx, table(id::SYNC_SCOPES))?,
            metadata_kinds: metadata_kinds(cx, table(id::METADATA_KINDS))?,
            metadata: table(id::METADATA).map(|block| MetadataBlock::read(block, 0)).transpose()?.unwrap_or_default(),
            nodes: Mutex::default(),
            info: outline.info,
            bodies: outline.bodies,
        };
        tables.read_metadata_roots(module).map(|()| tables)
    }

    pub fn enter(&self, span: Span) -> BlockReader<'a> {
        self.info.enter(self.bytes, span)
    }
}

fn read_header(outline: &Outline, module: &mut Module) -> Parsed<()> {
    let cx = &mut module.cx;
    cx.triple = String::from_utf8_lossy(&outline.triple).into();
    match &outline.data_layout {
        (text, _) if text.is_empty() => cx.set_data_layout(DataLayout::for_triple(&cx.triple)),
        (text, offset) => match DataLayout::parse(&String::from_utf8_lossy(text)) {
            Ok(layout) => cx.set_data_layout(layout),
            Err(error) => return error_at(*offset, error.to_string()),
        },
    }
    module.source_filename =
        outline.source_filename.as_ref().filter(|name| !name.is_empty()).map(|name| cx.symbol(name));
    let lines = outline.assembly.split_inclusive(|&byte| byte == b'\n');
    module.assembly = lines.map(|line| cx.symbol(line.strip_suffix(b"\n").unwrap_or(line))).collect();
    Ok(())
}

fn names(cx: &Context, block: Option<BlockReader>) -> Parsed<Vec<Symbol>> {
    let mut names = Vec::new();
    let Some(mut block) = block else { return Ok(names) };
    block.each_record(&mut |_, code, fields| {
        names.push(if code == NAME { cx.symbol(text(fields)) } else { unknown("record in a list of names:", code)? });
        Ok(())
    })?;
    Ok(names)
}

fn metadata_kinds(cx: &Context, block: Option<BlockReader>) -> Parsed<FxHashMap<u64, Symbol>> {
    let mut kinds = FxHashMap::default();
    let Some(mut block) = block else { return Ok(kinds) };
    block.each_record(&mut |_, code, fields| {
        let (KIND, [number, name @ ..]) = (code, fields) else { return unknown("record of a metadata kind:", code) };
        kinds.insert(*number, cx.symbol(text(name)));
        Ok(())
    })?;
    Ok(kinds)
}
