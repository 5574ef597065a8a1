//! The module's own records: its header, its comdats and its globals.

use rustc_hash::FxHashMap;

use super::Writer;
use super::stream::Stream;
use super::table::Table;
use super::values::plain;
use crate::bitcode::format::codes::id;
use crate::bitcode::format::codes::module::*;
use crate::bitcode::format::globals::*;
use crate::bitcode::format::number_of;
use crate::read::attributes::SANITIZERS;
use crate::write::globals_in_print_order;
use crate::{Align, Attachments, AttrSet, ComdatSelection, GlobalData, GlobalKind, Symbol, Value, VariableInfo};

/// The records so far, and the names that they have numbered.
struct Records {
    stream: Stream,
    sections: Table<Symbol>,
    collectors: Table<Symbol>,
    comdats: Table<Symbol>,
    selections: FxHashMap<Symbol, ComdatSelection>,
}

/// An alignment is stored as its exponent plus one.
pub(super) fn alignment(align: Align) -> u64 {
    u64::from(align.log2()) + 1
}

impl Writer<'_> {
    /// The declarations that are `missing` follow the module's own globals.
    pub(super) fn global_records(&mut self, missing: &[GlobalData]) -> Stream {
        let (cx, module) = (self.cx, self.module);
        let mut stream = Stream::new(id::MODULE);
        let mut assembly = Vec::new();
        for &line in &module.assembly {
            assembly.extend(cx.bytes(line));
            assembly.push(b'\n');
        }
        let header = [
            (TRIPLE, cx.triple.as_bytes()),
            (DATA_LAYOUT, cx.data_layout().text().unwrap_or("").as_bytes()),
            (ASSEMBLY, &assembly),
            (SOURCE_FILENAME, cx.bytes(module.source_filename.unwrap_or_default())),
        ];
        header.iter().filter(|entry| !entry.1.is_empty()).for_each(|&(code, text)| stream.text_record(code, &[], text));

        let selections = module.comdats.iter().map(|comdat| (comdat.name, comdat.selection)).collect();
        let (sections, collectors, comdats) = Default::default();
        let mut records = Records { stream, sections, collectors, comdats, selections };
        for data in globals_in_print_order(cx).iter().map(|entry| entry.1).chain(missing) {
            self.global(data, &mut records);
        }
        records.stream
    }

    /// The offset and length of a name in the string table.
    fn string(&mut self, name: Symbol) -> [u64; 2] {
        let (start, bytes) = (self.string_table.len(), self.cx.bytes(name));
        self.string_table.extend(bytes);
        [if bytes.is_empty() { 0 } else { start as u64 }, bytes.len() as u64]
    }

    /// The number of a constant plus one, or zero for none.
    fn held(&self, value: Option<Value>) -> u64 {
        value.map_or(0, |value| 1 + self.values.number(plain(value)))
    }

    fn global(&mut self, data: &GlobalData, records: &mut Records) {
        let cx = self.cx;
        let (name, ty) = (self.string(data.name()), self.ty(data.value_type));
        let partition = self.string(data.partition.unwrap_or_default());
        let (linkage, space) = (number_of(&LINKAGES, Some(data.linkage)), u64::from(data.address_space));
        let (visibility, dso_local) = (data.visibility as u64, u64::from(data.dso_local || data.implies_dso_local()));
        let dll_storage = number_of(&DLL_STORAGES, data.dll_storage);
        let unnamed_addr = number_of(&UNNAMED_ADDRS, data.unnamed_addr);
        let (thread_local, align) = (data.thread_local.map_or(0, |it| 1 + it as u64), data.align.map_or(0, alignment));
        let mut listed = |table: &mut Table<Symbol>, code, name: Option<Symbol>| {
            let Some(name) = name else { return 0 };
            if table.get(name).is_none() {
                records.stream.text_record(code, &[], cx.bytes(name));
            }
            1 + table.number(name)
        };
        let section = listed(&mut records.sections, SECTION_NAME, data.section);
        let collector = listed(&mut records.collectors, GC_NAME, data.as_function().and_then(|info| info.gc));
        let comdat = data.comdat.map_or(0, |comdat| 1 + self.comdat(comdat, data.name(), name, records));

        #[rustfmt::skip]
        let (code, fields, last): (_, &[u64], &[u64]) = match data.kind {
            GlobalKind::Variable(ref info) => (
                VARIABLE,
                &[
                    space << 2 | EXPLICIT_TYPE | u64::from(info.is_constant), self.held(info.initializer), linkage,
                    align, section, visibility, thread_local, unnamed_addr, info.externally_initialized.into(),
                    dll_storage, comdat, self.attr_list(cx.attr_list(info.attrs, AttrSet::EMPTY, [])), dso_local,
                ],
                &self.sanitizers_and_code_model(info),
            ),
            GlobalKind::Function(ref info) => (
                FUNCTION,
                &[
                    info.convention.0.into(), data.is_declaration().into(), linkage, self.attr_list(info.attrs), align,
                    section, visibility, collector, unnamed_addr, self.held(info.prologue), dll_storage, comdat,
                    self.held(info.prefix), self.held(info.personality), dso_local, space,
                ],
                &[],
            ),
            GlobalKind::Alias(target) => (
                ALIAS,
                &[
                    space, self.values.number(plain(target)), linkage, visibility, dll_storage, thread_local,
                    unnamed_addr, dso_local,
                ],
                &[],
            ),
            GlobalKind::IFunc(resolver) => {
                (IFUNC, &[space, self.values.number(plain(resolver)), linkage, visibility, dso_local], &[])
            }
        };
        records.stream.record(code, &[&name, &[ty][..], fields, &partition, last].concat());

        // `unnamed_addr` only permits something, so an ifunc can do without it.
        let unstated = [
            ("section", section != 0),
            ("comdat", comdat != 0),
            ("alignment", align != 0),
            ("metadata", code == ALIAS && data.attachments != Attachments::NONE),
            ("DLL storage", code == IFUNC && dll_storage != 0),
            ("thread-local model", code == IFUNC && thread_local != 0),
        ];
        if let (ALIAS | IFUNC, Some((property, _))) = (code, unstated.iter().find(|entry| entry.1)) {
            self.refuse(format_args!("the {property} of the alias or ifunc `@{}`", cx.text(data.name())));
        }
    }

    /// The number of a comdat. Most have the name of their first `member`, which is at `place` in the string table.
    fn comdat(&mut self, name: Symbol, member: Symbol, place: [u64; 2], records: &mut Records) -> u64 {
        if records.comdats.get(name).is_none() {
            let [start, len] = if name == member { place } else { self.string(name) };
            let selection = number_of(&SELECTIONS, records.selections.get(&name).copied());
            records.stream.record(COMDAT, &[start, len, selection]);
        }
        records.comdats.number(name)
    }

    fn sanitizers_and_code_model(&mut self, info: &VariableInfo) -> [u64; 2] {
        let cx = self.cx;
        let mut position = |what: &str, keywords: &[&str], keyword: Symbol| {
            let position = keywords.iter().position(|it| it.as_bytes() == cx.bytes(keyword));
            position.map_or_else(|| self.refuse(format_args!("the {what} `{}`", cx.text(keyword))), |it| it as u64)
        };
        [
            info.sanitizers.iter().fold(0, |all, &keyword| all | 1 << position("sanitizer", &SANITIZERS, keyword)),
            info.code_model.map_or(0, |model| 1 + position("code model", &CODE_MODELS, model)),
        ]
    }
}
