//! Removes metadata and debug information.

use llathe_ir::{Attachments, Context, Function, Inst, Md, MdNode, MdOperand, Module, Symbol};
use rustc_hash::FxHashSet;

use super::edit::{Changes, Edit, one_if};
use crate::choice::Choice;

/// The fields of debug information that a node can do without, and that lead to most of the other nodes.
const OPTIONAL_FIELDS: &str = "declaration elements enums globals identifier imports linkageName macros producer \
    retainedNodes retainedTypes templateParams vtableHolder";

/// The debug information of one global, or the module's own.
pub(super) fn debug_information(module: &mut Module, choice: &mut Choice<'_>) {
    let is_debug_list = |cx: &Context, name| cx.bytes(name).starts_with(b"llvm.dbg.");
    module.named_metadata.retain(|list| !(is_debug_list(&module.cx, list.0) && choice.take()));
    for id in module.cx.globals().map(|entry| entry.0).collect::<Vec<_>>() {
        let old = module.cx.global(id).attachments;
        if module.cx.attachment(old, Symbol::DBG).is_none() || !choice.take() {
            continue;
        }
        module.cx.global_mut(id).attachments = module.cx.with_attachment(old, Symbol::DBG, None);
        let Some(mut ed) = module.edit(id) else { continue };
        ed.clear_debug_records();
        for inst in ed.insts().collect::<Vec<_>>() {
            let cx = ed.cx;
            // The id of a loop lists where the loop is.
            let is_located = |node| cx.md_tuple(node).iter().filter_map(|it| cx.md_location(it.as_node()?)).count() > 0;
            let stays = |&node: &Md| matches!(cx.md(node), MdNode::Tuple(_)) && !is_located(node);
            ed.set_loc(inst, None);
            ed.set_attachments(inst, cx.map_attachments(ed.attachments(inst), |_, node| Some(node).filter(stays)));
        }
    }
}

/// A node of a list such as `!llvm.module.flags`. The list goes with its last node.
pub(super) fn named_lists(module: &mut Module, choice: &mut Choice<'_>) {
    module.named_metadata.retain_mut(|(_, nodes)| {
        let stays_empty = nodes.is_empty() && !choice.take();
        nodes.retain(|_| !choice.take());
        stays_empty || !nodes.is_empty()
    });
}

/// An attachment, or after those the location.
pub(super) const OF_INSTRUCTIONS: Edit = Edit {
    changes: Changes::Meaning,
    places: |f, inst| (0..attached(f, inst).len() + usize::from(f.loc(inst).is_some())).collect(),
    apply: |ed, inst, place| match attached(ed.view(), inst).get(place).copied() {
        Some((kind, _)) => ed.set_attachment(inst, kind, None),
        None => ed.set_loc(inst, None),
    },
};

fn attached(f: Function<'_>, inst: Inst) -> &[(Symbol, Md)] {
    f.cx.attachment_list(f.attachments(inst))
}

/// The records before an instruction.
pub(super) const DEBUG_RECORDS: Edit = Edit {
    changes: Changes::Form,
    places: |f, inst| one_if(f.debug_records(inst).next().is_some()),
    apply: |ed, inst, _| drop(ed.take_debug_records(inst)),
};

pub(super) fn of_globals(module: &mut Module, choice: &mut Choice<'_>) {
    for id in choice.singles(module) {
        let cx = &mut module.cx;
        let rest: Attachments =
            cx.map_attachments(cx.global(id).attachments, |_, node| (!choice.take()).then_some(node));
        cx.global_mut(id).attachments = rest;
    }
}

/// An optional field of a distinct node, for a test that needs some of the debug information.
pub(super) fn debug_fields(module: &mut Module, choice: &mut Choice<'_>) {
    for node in nodes(module) {
        let cx = &mut module.cx;
        let (MdNode::Record(kind, fields), true) = (cx.md(node), cx.is_distinct(node)) else { continue };
        let is_optional = |name| OPTIONAL_FIELDS.split(' ').any(|field| field.as_bytes() == cx.bytes(name));
        let kept: Box<[_]> = fields.iter().copied().filter(|field| !(is_optional(field.0) && choice.take())).collect();
        if kept.len() < fields.len() {
            cx.redefine_md(node, MdNode::Record(*kind, kept));
        }
    }
}

/// The nodes that the module's lists, its globals and its code lead to.
fn nodes(module: &Module) -> Vec<Md> {
    let cx = &module.cx;
    let mut work: Vec<Md> = module.named_metadata.iter().flat_map(|list| &list.1).copied().collect();
    work.extend(cx.globals().flat_map(|(_, data)| cx.attachment_list(data.attachments)).map(|entry| entry.1));
    for f in module.definitions() {
        work.extend(f.insts().filter_map(|inst| f.loc(inst)));
        work.extend(f.insts().flat_map(|inst| f.debug_records(inst)).map(|record| record.variable));
    }
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    while let Some(node) = work.pop() {
        if !seen.insert(node) {
            continue;
        }
        found.push(node);
        match cx.md(node) {
            MdNode::Record(_, fields) => work.extend(fields.iter().filter_map(|field| field.1.as_node())),
            MdNode::Location(place) => work.extend([place.scope].into_iter().chain(place.inlined_at)),
            _ => work.extend(cx.md_tuple(node).iter().copied().filter_map(MdOperand::as_node)),
        }
    }
    found
}
