//! Moves the chosen globals of each input, with their bodies, into the linked module.

use rustc_hash::{FxHashMap, FxHashSet};

use super::import::{Imported, Importer, Structs};
use super::metadata::{flag_name, merge_flags};
use super::resolve::{Plan, aliasee, is_outvoted};
use super::{LinkError, LinkErrorKind, shifted};
use crate::function::Relocation;
use crate::{
    Attachments, Body, Context, Editor, FunctionInfo, Global, GlobalData, GlobalKind, Linkage, Md, MdOperand, Module,
    Op, SourcePos, Symbol, Type, TypeKind, Value, VariableInfo,
};

pub(super) struct Merger {
    linked: Module,
    structs: Structs,
    /// The element type and the elements so far of each `appending` array.
    arrays: FxHashMap<Global, (Type, Vec<Value>)>,
    /// The position of each list in the named metadata, and the nodes in each.
    lists: FxHashMap<Symbol, usize>,
    listed: FxHashSet<(Symbol, Md)>,
    /// The position of each module flag in its list, by name.
    flags: FxHashMap<MdOperand, usize>,
}

/// A global that is ready for the linked module.
struct Arrival {
    target: Global,
    data: GlobalData,
    body: Option<Box<Body>>,
    /// What it adds to an `appending` array.
    elements: Vec<Value>,
}

impl Merger {
    pub(super) fn new(linked: Module) -> Self {
        let (structs, arrays, lists, listed, flags) = Default::default();
        Self { linked, structs, arrays, lists, listed, flags }
    }

    /// `moves` has each global of the [plan's](Plan::moves) with its target and its body.
    pub(super) fn add(
        &mut self,
        index: usize,
        input: &Module,
        moves: Vec<(Global, Global, Option<Box<Body>>)>,
        plan: &Plan,
        start: usize,
    ) -> Result<(), LinkError> {
        let (from, to) = (&input.cx, &self.linked.cx);
        let importer = Importer { from, to, plan, structs: &mut self.structs, done: Imported::default() };
        let mut mover = Mover { importer, start };
        let mut arrivals: Vec<_> = moves.into_iter().map(|(id, target, body)| mover.global(id, target, body)).collect();
        let declared = from.globals().map(|entry| entry.0).filter(|id| plan.declared.contains(id));
        arrivals.extend(declared.filter_map(|id| Some(mover.declaration(id, plan.targets[id]?))));

        let mut importer = mover.importer;
        let lists = input.named_metadata.iter().filter(|list| !plan.is_lent || from.bytes(list.0) == b"llvm.dbg.cu");
        let lists: Vec<(Symbol, Vec<Md>)> = lists
            .map(|(name, nodes)| (importer.symbol(*name), nodes.iter().map(|&node| importer.md(node)).collect()))
            .collect();
        self.linked.assembly.extend(input.assembly.iter().filter(|_| !plan.is_lent).map(|&line| importer.symbol(line)));
        self.linked.source_filename =
            self.linked.source_filename.or(input.source_filename.map(|name| importer.symbol(name)));
        if importer.done.layout_changed {
            let message = "this module's data layout puts the fields of a struct elsewhere than another's does";
            return Err(LinkError::new(LinkErrorKind::DataLayout, index, message.into()));
        }
        arrivals.into_iter().try_for_each(|arrival| self.place(index, arrival))?;
        lists.into_iter().try_for_each(|(name, nodes)| self.add_named_metadata(index, name, nodes))
    }

    fn place(&mut self, index: usize, Arrival { target, data, body, elements }: Arrival) -> Result<(), LinkError> {
        let cx = &mut self.linked.cx;
        if let (Linkage::Appending, TypeKind::Array { element, .. }) = (data.linkage, cx.type_kind(data.value_type)) {
            let array = self.arrays.entry(target).or_insert((element, Vec::new()));
            if array.0 != element {
                let message = format!("the parts of `@{}` have elements of different types", cx.global_name(target));
                let error = LinkError::new(LinkErrorKind::Symbol, index, message);
                return Err(LinkError { pos: data.pos, earlier: cx.global(target).pos, ..error });
            }
            array.1.extend(elements);
        }
        *cx.global_mut(target) = data;
        if let Some(body) = body {
            self.linked.set_body(target, body);
        }
        Ok(())
    }

    fn add_named_metadata(&mut self, index: usize, name: Symbol, nodes: Vec<Md>) -> Result<(), LinkError> {
        let Module { cx, named_metadata, .. } = &mut self.linked;
        let position = *self.lists.entry(name).or_insert_with(|| {
            named_metadata.push((name, Vec::new()));
            named_metadata.len() - 1
        });
        let (list, holds_flags) = (&mut named_metadata[position].1, cx.bytes(name) == b"llvm.module.flags");
        // Each entry of this list is a piece of a section, even if another is like it.
        let repeats = cx.bytes(name) == b"wasm.custom_sections";
        for node in nodes.into_iter().filter(|&node| repeats || self.listed.insert((name, node))) {
            let key = flag_name(cx, node).filter(|_| holds_flags);
            let slot = key.map_or(list.len(), |key| *self.flags.entry(key).or_insert(list.len()));
            let Some(held) = list.get_mut(slot) else {
                list.push(node);
                continue;
            };
            *held = merge_flags(cx, *held, node).ok_or_else(|| {
                let name = if let Some(MdOperand::String(name)) = key { cx.text(name) } else { "".into() };
                let message = format!("the module flag `{name}` has another value in an earlier module");
                LinkError::new(LinkErrorKind::ModuleFlag, index, message)
            })?;
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> Module {
        let cx = &mut self.linked.cx;
        for (id, (element, elements)) in self.arrays {
            let ty = cx.array_type(element, elements.len() as u64);
            let initializer = cx.aggregate(ty, &elements);
            let data = cx.global_mut(id);
            data.value_type = ty;
            if let GlobalKind::Variable(info) = &mut data.kind {
                info.initializer = Some(initializer);
            }
        }
        self.linked
    }
}

/// Moves the globals of one input, which begins at byte `start` of the joined text.
struct Mover<'a> {
    importer: Importer<'a>,
    start: usize,
}

impl Mover<'_> {
    fn global(&mut self, id: Global, target: Global, mut body: Option<Box<Body>>) -> Arrival {
        let Importer { from, to, plan, .. } = self.importer;
        let (old, merged) = (from.global(id), to.global(target));
        let mut data = merged.clone();
        data.kind = self.kind(id);
        data.value_type = self.ty(old.value_type);
        data.attachments = self.attachments(old.attachments);
        data.pos = self.pos(old.pos);
        (data.linkage, data.dll_storage, data.dso_local, data.thread_local) =
            (old.linkage, old.dll_storage, old.dso_local, old.thread_local);
        let comdat =
            old.comdat.filter(|comdat| !plan.lost_comdats.contains(comdat) && !plan.dissolved_comdats.contains(comdat));
        [data.section, data.partition, data.comdat] =
            [old.section, old.partition, comdat].map(|name| name.map(|name| self.symbol(name)));
        // Another module may count on more alignment, but stating one must not take away what the type implies.
        let implied = old.as_variable().map(|_| old.align.unwrap_or_else(|| from.preferred_align(old.value_type)));
        data.align = if implied.is_some() && merged.align > implied { merged.align } else { old.align };
        if plan.copies.contains_key(&id) {
            data.set_linkage(Linkage::Internal);
            data.comdat = None;
        }
        if let Some(body) = &mut body {
            self.body(id, target, body);
        }
        let elements = if old.linkage == Linkage::Appending { self.elements(old) } else { Vec::new() };
        Arrival { target, data, body, elements }
    }

    /// What a module that refers to the global would say of it.
    fn declaration(&mut self, id: Global, target: Global) -> Arrival {
        let (old, mut data) = (self.importer.from.global(id), self.importer.to.global(target).clone());
        data.kind = match &old.kind {
            GlobalKind::Function(info) => {
                let (convention, attrs) = (info.convention, self.importer.attr_list(info.attrs));
                GlobalKind::Function(FunctionInfo { convention, attrs, ..FunctionInfo::default() })
            }
            _ if old.value_type.is_function() => GlobalKind::Function(FunctionInfo::default()),
            GlobalKind::Variable(info) => {
                let (is_constant, attrs) = (info.is_constant, self.importer.attr_set(info.attrs));
                GlobalKind::Variable(VariableInfo { is_constant, attrs, ..VariableInfo::default() })
            }
            _ => GlobalKind::Variable(VariableInfo::default()),
        };
        (data.value_type, data.thread_local) = (self.ty(old.value_type), old.thread_local);
        data.dso_local = old.dso_local;
        data.linkage = if old.linkage == Linkage::ExternWeak { old.linkage } else { Linkage::External };
        Arrival { target, data, body: None, elements: Vec::new() }
    }

    fn kind(&mut self, id: Global) -> GlobalKind {
        let importer = &mut self.importer;
        match &importer.from.global(id).kind {
            GlobalKind::Function(info) => {
                let [prefix, prologue, personality] = [info.prefix, info.prologue, info.personality]
                    .map(|value| value.map(|value| importer.value(value)));
                let (attrs, gc) = (importer.attr_list(info.attrs), info.gc.map(|name| importer.symbol(name)));
                GlobalKind::Function(FunctionInfo { attrs, gc, prefix, prologue, personality, ..*info })
            }
            GlobalKind::Variable(info) => GlobalKind::Variable(VariableInfo {
                initializer: info.initializer.map(|value| importer.value(value)),
                code_model: info.code_model.map(|name| importer.symbol(name)),
                sanitizers: info.sanitizers.iter().map(|&name| importer.symbol(name)).collect(),
                attrs: importer.attr_set(info.attrs),
                ..*info
            }),
            &GlobalKind::Alias(target) => GlobalKind::Alias(self.alias_target(id, target)),
            &GlobalKind::IFunc(resolver) => GlobalKind::IFunc(importer.value(resolver)),
        }
    }

    /// The target of an alias, rebuilt on the private copy of its base if that lost its name.
    fn alias_target(&mut self, alias: Global, target: Value) -> Value {
        let Importer { from, plan, .. } = self.importer;
        let Some(&copy) = aliasee(from, alias).and_then(|base| plan.copies.get(&base)) else {
            return self.value(target);
        };
        let layers: Vec<Value> =
            std::iter::successors(Some(target), |&value| from.const_operands(value).first().copied()).collect();
        layers.iter().rev().skip(1).fold(copy.into(), |base, &layer| {
            let rest = from.const_operands(layer)[1..].iter().map(|&part| self.value(part));
            let parts: Vec<Value> = [base].into_iter().chain(rest).collect();
            self.importer.build_constant(layer, &parts)
        })
    }

    /// The elements of an `appending` array, without the constructors of data that another module's replaces.
    fn elements(&mut self, array: &GlobalData) -> Vec<Value> {
        let Importer { from, plan, .. } = self.importer;
        let Some(initializer) = array.as_variable().and_then(|info| info.initializer) else { return Vec::new() };
        let has_keys = matches!(from.bytes(array.name()), b"llvm.global_ctors" | b"llvm.global_dtors");
        let is_wanted = |&entry: &Value| {
            let key = from.element(entry, 2).and_then(Value::as_global).filter(|_| has_keys);
            key.is_none_or(|key| {
                from.global(key).is_declaration() || plan.chosen.contains(&key) && !is_outvoted(from, key, plan)
            })
        };
        (0..)
            .map_while(|index| from.element(initializer, index))
            .filter(is_wanted)
            .map(|entry| self.value(entry))
            .collect()
    }

    fn body(&mut self, id: Global, target: Global, body: &mut Body) {
        let (from, to): (&Context, &Context) = (self.importer.from, self.importer.to);
        let mut old = Editor::new(from, id, body);
        let mut records = Vec::new();
        if old.has_debug_records() {
            records.extend(old.insts().flat_map(|inst| old.debug_records(inst).map(move |record| (inst, record))));
        }
        old.clear_debug_records();
        body.relocate(self);
        let mut new = Editor::new(to, target, body);
        for (inst, record) in records {
            new.add_debug_record(inst, self.importer.debug_record(record));
        }
    }
}

impl Relocation for Mover<'_> {
    fn symbol(&mut self, symbol: Symbol) -> Symbol {
        self.importer.symbol(symbol)
    }

    fn ty(&mut self, ty: Type) -> Type {
        self.importer.ty(ty)
    }

    fn value(&mut self, value: Value) -> Value {
        self.importer.value(value)
    }

    fn op(&mut self, op: Op) -> Op {
        self.importer.op(op)
    }

    fn md(&mut self, node: Md) -> Md {
        self.importer.md(node)
    }

    fn attachments(&mut self, list: Attachments) -> Attachments {
        self.importer.attachments(list)
    }

    fn pos(&mut self, pos: SourcePos) -> SourcePos {
        shifted(pos, self.start)
    }
}
