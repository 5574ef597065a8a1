//! Variables, functions, aliases and ifuncs. They get their ids first, and the constants that they hold afterwards.

use rustc_hash::FxHashSet;

use super::attributes::Attributes;
use super::error::{at, entry, fail, meaning, unknown};
use super::fields::{Fields, alignment, pointer_type};
use super::file::File;
use super::outline::{GlobalRecord, Kind, Outline};
use super::types::{Types, wrong_type};
use super::values::{Typed, Values};
use crate::bitcode::format::globals::{CODE_MODELS, DLL_STORAGES, EXPLICIT_TYPE, UNNAMED_ADDRS};
use crate::read::Parsed;
use crate::read::attributes::{HIGHEST_CONVENTION, SANITIZERS};
use crate::read::intrinsics::Callee;
use crate::read::markers::OldMarkers;
use crate::{
    CallingConvention, Comdat, Context, DllStorage, FunctionInfo, Global, GlobalData, GlobalKind, SourcePos, Symbol,
    TlsModel, Type, UnnamedAddr, Value, VariableInfo, Visibility,
};

/// The constants that a global holds, each as its number plus one: an initializer, a target, or a function's prologue,
/// prefix and personality.
type Held = [u64; 3];

/// The globals of a module, once they have ids.
#[derive(Default)]
pub(super) struct Declared {
    /// By the numbers of the values.
    pub values: Vec<Typed>,
    /// How to call each function named `llvm.*`, and the type that it is declared with; by the numbers of the values.
    pub intrinsics: Vec<Option<Box<(Callee, Type)>>>,
    /// The functions that have a body, in the order of the bodies.
    pub definitions: Vec<Global>,
    pub old_markers: OldMarkers,
    held: Vec<(Global, Held)>,
}

pub(super) struct GlobalReader<'r, 'a> {
    pub file: &'r File<'a>,
    pub outline: &'r Outline<'a>,
    pub types: &'r Types,
    pub attributes: &'r Attributes,
}

impl GlobalReader<'_, '_> {
    pub fn declare(&self, cx: &mut Context) -> Parsed<Declared> {
        let count = self.outline.globals.len();
        let mut declared = Declared { values: vec![Typed::NONE; count], ..Declared::default() };
        declared.intrinsics.resize(count, None);
        let mut outdated = Vec::new();
        for record in &self.outline.globals {
            let (name, intrinsic) = self.current_name(cx, record).map_err(at(record.offset))?;
            let is_outdated =
                intrinsic.is_some_and(|(callee, _)| callee.change.is_some()) || cx.bytes(name) != record.name;
            if is_outdated {
                outdated.push((record, name, intrinsic));
            } else {
                self.add(cx, &mut declared, record, name, intrinsic).map_err(at(record.offset))?;
            }
        }
        // As in LLVM, an upgraded declaration goes last.
        for (record, name, intrinsic) in outdated {
            self.add(cx, &mut declared, record, name, intrinsic).map_err(at(record.offset))?;
        }
        Ok(declared)
    }

    /// The name that LLVM 22 has for a global, and how to call it if it is an intrinsic.
    fn current_name(&self, cx: &Context, record: &GlobalRecord) -> Parsed<(Symbol, Option<(Callee, Type)>)> {
        if memchr::memchr(0, record.name).is_some() {
            return fail("a name holds a zero byte");
        } else if record.kind != Kind::Function || record.is_defined || !record.name.starts_with(b"llvm.") {
            return Ok((cx.symbol(record.name), None));
        }
        let ty = self.types.function(cx, self.outline.fields[record.fields.start])?;
        let callee = Callee::new(cx, record.name, ty);
        Ok((cx.symbol(callee.upgraded(cx, record.name, ty).0), Some((callee, ty))))
    }

    fn add(
        &self,
        cx: &mut Context,
        declared: &mut Declared,
        record: &GlobalRecord,
        name: Symbol,
        intrinsic: Option<(Callee, Type)>,
    ) -> Parsed<()> {
        let (mut data, held) = self.header(cx, record, name)?;
        if let Some(change) = intrinsic.and_then(|(callee, _)| callee.change) {
            change.apply_to_declaration(cx, &mut data);
        }
        let ty = data.pointer_type();
        if intrinsic.is_some_and(|(callee, _)| callee.known.is_some())
            && data.address_space != cx.data_layout().program_space
        {
            return fail("an intrinsic must be in the address space of functions");
        }
        let (added, meant) = declared.old_markers.add_global(cx, data, intrinsic);
        if added.is_none() && intrinsic.is_none() || meant.is_some_and(|id| cx.global(id).pointer_type() != ty) {
            return fail(format!("`@{}` is defined or declared twice", cx.text(name)));
        }
        declared.values[record.value] = meant.map_or(Typed::NONE, |id| Typed { value: id.into(), ty });
        declared.intrinsics[record.value] = intrinsic.map(Box::new);
        declared.definitions.extend(added.filter(|_| record.kind == Kind::Function && record.is_defined));
        declared.held.extend(added.filter(|_| held != Held::default()).zip(Some(held)));
        Ok(())
    }

    fn header(&self, cx: &Context, record: &GlobalRecord, name: Symbol) -> Parsed<(GlobalData, Held)> {
        let mut fields = Fields(&self.outline.fields[record.fields.clone()]);
        let mut data = GlobalData::new(name, self.types.get(fields.next()?)?, GlobalKind::Alias(Value::NULL));
        (data.linkage, data.pos) = (record.linkage, SourcePos::at(record.offset));
        let held = match record.kind {
            Kind::Variable => self.variable(cx, &mut data, &mut fields)?,
            Kind::Function => self.function(cx, &mut data, &mut fields)?,
            kind => self.indirect(cx, kind, &mut data, &mut fields)?,
        };
        // Text does not state what goes without saying.
        data.dso_local &= !data.implies_dso_local();
        if data.linkage.is_local() {
            (data.visibility, data.dll_storage) = (Visibility::Default, None);
        }
        fields.finish().map(|()| (data, held))
    }

    fn variable(&self, cx: &Context, data: &mut GlobalData, fields: &mut Fields) -> Parsed<Held> {
        let &[traits, initializer, _linkage, align, section] = fields.take(5)? else { unreachable!("five were taken") };
        if traits & EXPLICIT_TYPE == 0 {
            return fail("a variable does not state its type, as before LLVM 3.7");
        }
        let mut info = VariableInfo { is_constant: traits & 1 != 0, ..VariableInfo::default() };
        data.address_space = address_space(traits >> 2)?;
        (data.align, data.section) = (alignment(align)?, listed(cx, &self.outline.sections, "section", section)?);
        data.visibility = visibility(fields)?;
        data.thread_local = thread_local(fields)?;
        data.unnamed_addr = unnamed_addr(fields)?;
        info.externally_initialized = fields.optional() != 0;
        data.dll_storage = dll_storage(fields)?;
        data.comdat = self.comdat(cx, fields)?;
        info.attrs = cx.function_attrs(self.attributes.list(cx, fields.optional(), 0)?);
        data.dso_local = fields.optional() != 0;
        data.partition = self.partition(cx, fields)?;
        let sanitizers = fields.optional();
        if sanitizers >> SANITIZERS.len() != 0 {
            return unknown("sanitizer flags:", sanitizers);
        }
        let chosen = SANITIZERS.iter().enumerate().filter(|(bit, _)| sanitizers >> bit & 1 != 0);
        info.sanitizers = chosen.map(|(_, keyword)| cx.symbol(keyword)).collect();
        if let Some(model) = fields.optional().checked_sub(1) {
            info.code_model = Some(cx.symbol(meaning(&CODE_MODELS, "code model", model)?));
        }
        data.kind = GlobalKind::Variable(info);
        Ok([initializer, 0, 0])
    }

    fn function(&self, cx: &Context, data: &mut GlobalData, fields: &mut Fields) -> Parsed<Held> {
        let &[cc, is_declared, _linkage, attrs, align, section] = fields.take(6)? else {
            unreachable!("six were taken")
        };
        if !data.value_type.is_function() {
            return super::types::unfit(cx, data.value_type, "a function type");
        }
        let attrs = self.attributes.list(cx, attrs, cx.signature(data.value_type).params.len())?;
        let mut info =
            FunctionInfo { has_body: is_declared == 0, convention: convention(cc)?, attrs, ..Default::default() };
        (data.align, data.section) = (alignment(align)?, listed(cx, &self.outline.sections, "section", section)?);
        data.visibility = visibility(fields)?;
        info.gc = listed(cx, &self.outline.collectors, "garbage collector", fields.optional())?;
        data.unnamed_addr = unnamed_addr(fields)?;
        let prologue = fields.optional();
        data.dll_storage = dll_storage(fields)?;
        data.comdat = self.comdat(cx, fields)?;
        let held = [prologue, fields.optional(), fields.optional()];
        data.dso_local = fields.optional() != 0;
        data.address_space = address_space(fields.optional())?;
        data.partition = self.partition(cx, fields)?;
        data.kind = GlobalKind::Function(info);
        Ok(held)
    }

    /// An alias or ifunc.
    fn indirect(&self, cx: &Context, kind: Kind, data: &mut GlobalData, fields: &mut Fields) -> Parsed<Held> {
        let &[space, target, _linkage] = fields.take(3)? else { unreachable!("three were taken") };
        data.address_space = address_space(space)?;
        data.visibility = visibility(fields)?;
        if kind == Kind::Alias {
            data.dll_storage = dll_storage(fields)?;
            data.thread_local = thread_local(fields)?;
            data.unnamed_addr = unnamed_addr(fields)?;
        } else {
            data.kind = GlobalKind::IFunc(Value::NULL);
        }
        data.dso_local = fields.optional() != 0;
        data.partition = self.partition(cx, fields)?;
        Ok([target.saturating_add(1), 0, 0])
    }

    fn comdat(&self, cx: &Context, fields: &mut Fields) -> Parsed<Option<Symbol>> {
        let name = |number| entry(&self.outline.comdats, "comdat", number).map(|comdat| cx.symbol(comdat.0));
        fields.optional().checked_sub(1).map(name).transpose()
    }

    fn partition(&self, cx: &Context, fields: &mut Fields) -> Parsed<Option<Symbol>> {
        self.file.string(fields).map(|name| (!name.is_empty()).then(|| cx.symbol(name)))
    }

    /// The comdats, each of which must have a name of its own.
    pub fn comdats(&self, cx: &Context) -> Parsed<Vec<Comdat>> {
        let mut seen = FxHashSet::default();
        let comdat = |&(name, selection): &(&[u8], _)| match cx.symbol(name) {
            name if seen.insert(name) => Ok(Comdat { name, selection }),
            name => fail(format!("the comdat `${}` is defined twice", cx.text(name))),
        };
        self.outline.comdats.iter().map(comdat).collect()
    }
}

impl Declared {
    /// Gives the globals their initializers, targets and personalities.
    pub fn fill_in(&self, cx: &mut Context, values: Values) -> Parsed<()> {
        for &(id, held) in &self.held {
            let offset = cx.global(id).pos.offset().unwrap_or(0);
            let constant =
                |field: u64| field.checked_sub(1).map(|number| values.lasting_constant(cx, number)).transpose();
            let [first, second, third] = held.map(|field| constant(field).map_err(at(offset)));
            let (first, second, third) = (first?, second?, third?);
            let data = cx.global(id);
            if let Some(Typed { ty, .. }) = first.filter(|it| data.as_variable().is_some() && it.ty != data.value_type)
            {
                return wrong_type(cx, ty, data.value_type).map_err(at(offset));
            }
            let [first, second, third] = [first, second, third].map(|held| held.map(|it| it.value));
            match &mut cx.global_mut(id).kind {
                GlobalKind::Variable(info) => info.initializer = first,
                GlobalKind::Function(info) => (info.prologue, info.prefix, info.personality) = (first, second, third),
                GlobalKind::Alias(target) | GlobalKind::IFunc(target) => *target = first.unwrap_or(Value::NULL),
            }
        }
        Ok(())
    }
}

/// The name that a field picks from a list, counting from one.
fn listed(cx: &Context, names: &[Vec<u8>], what: &str, field: u64) -> Parsed<Option<Symbol>> {
    field.checked_sub(1).map(|number| entry(names, what, number).map(|name| cx.symbol(name))).transpose()
}

fn address_space(field: u64) -> Parsed<u32> {
    pointer_type(field).map(|_| field as u32)
}

pub(super) fn convention(field: u64) -> Parsed<CallingConvention> {
    match u16::try_from(field) {
        Ok(number @ ..=HIGHEST_CONVENTION) => Ok(CallingConvention(number)),
        _ => unknown("calling convention", field),
    }
}

fn visibility(fields: &mut Fields) -> Parsed<Visibility> {
    meaning(Visibility::ALL, "visibility", fields.optional())
}

fn dll_storage(fields: &mut Fields) -> Parsed<Option<DllStorage>> {
    meaning(&DLL_STORAGES, "DLL storage", fields.optional())
}

fn unnamed_addr(fields: &mut Fields) -> Parsed<Option<UnnamedAddr>> {
    meaning(&UNNAMED_ADDRS, "kind of `unnamed_addr`", fields.optional())
}

fn thread_local(fields: &mut Fields) -> Parsed<Option<TlsModel>> {
    fields.optional().checked_sub(1).map(|model| meaning(TlsModel::ALL, "thread-local model", model)).transpose()
}
