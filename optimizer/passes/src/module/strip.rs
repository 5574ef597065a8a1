//! Passes that remove what does not affect the code: names, debug information and unused declarations.

use llathe_ir::{
    Attachments, Context, DebugRecordKind, DiKind, Editor, Global, GlobalData, Inst, Md, MdNode, MdOperand, Module,
    Symbol, Value,
};
use rustc_hash::FxHashSet;

use super::edits::pinned_globals;
use super::globaldce::remove_unused;
use crate::analysis::references::metadata_of_code;
use crate::{PassContext, PassResult};

/// Runs `edit` on each function, and says whether it changed any.
fn edit_each(module: &mut Module, context: &PassContext<'_>, edit: fn(&mut Editor<'_>)) -> bool {
    let job = |mut ed: Editor<'_>| {
        let before = ed.edit_count();
        edit(&mut ed);
        ed.edit_count() != before
    };
    context.executor().map(module.editors(), job).contains(&true)
}

/// Removes the names of values, blocks and local globals.
pub(crate) fn names(module: &mut Module, context: &mut PassContext<'_>) -> bool {
    let pinned = pinned_globals(&module.cx);
    let cx = &mut module.cx;
    let may_go = |(id, data): &(Global, &GlobalData)| {
        let name = cx.bytes(data.name());
        let is_special = name.starts_with(b"llvm.") || data.comdat == Some(data.name()) || pinned.contains(*id);
        data.linkage.is_local() && !name.is_empty() && !is_special
    };
    let named: Vec<Global> = cx.globals().filter(may_go).map(|entry| entry.0).collect();
    for &id in &named {
        cx.rename_global(id, Symbol::EMPTY).expect("the empty name is never taken");
    }
    context.count("symbols", named.len());
    let mut changed = !named.is_empty();
    for mut ed in module.editors() {
        // LLVM's reader finds a numbered block only from above its function.
        let blocks = ed.blocks().filter(|&block| !ed.is_address_taken(block));
        let locals = ed.params().chain(blocks.map(Value::from)).chain(ed.insts().map(Value::from));
        for value in locals.filter(|&value| !ed.name(value).is_empty()).collect::<Vec<_>>() {
            ed.set_name(value, b"");
            changed = true;
        }
    }
    changed
}

/// Removes all debug information.
#[inline(never)]
pub(crate) fn debug_info(module: &mut Module, context: &mut PassContext<'_>) -> bool {
    let mut changed = edit_each(module, context, |ed| {
        ed.clear_debug_records();
        let mut loops = rustc_hash::FxHashMap::default();
        for inst in ed.insts().collect::<Vec<_>>() {
            ed.set_loc(inst, None);
            ed.set_attachments(inst, without_debug_info(ed.cx, ed.attachments(inst), &mut loops));
        }
    });
    let cx = &mut module.cx;
    for id in cx.globals().map(|entry| entry.0).collect::<Vec<_>>() {
        let rest = cx.map_attachments(cx.global(id).attachments, |kind, node| (kind != Symbol::DBG).then_some(node));
        changed |= std::mem::replace(&mut cx.global_mut(id).attachments, rest) != rest;
    }
    let count = module.named_metadata.len();
    module
        .named_metadata
        .retain(|entry| !cx.bytes(entry.0).starts_with(b"llvm.dbg.") && cx.bytes(entry.0) != b"llvm.gcov");
    changed || module.named_metadata.len() != count
}

/// The metadata of an instruction without what points into debug information. `loops` holds the new id of each loop.
pub(super) fn without_debug_info(
    cx: &Context,
    list: Attachments,
    loops: &mut rustc_hash::FxHashMap<Md, Md>,
) -> Attachments {
    cx.map_attachments(list, |kind, node| match cx.md(node) {
        MdNode::Tuple(all) if kind == Symbol::LOOP && loop_hints(cx, node).count() + 1 < all.len() => {
            Some(*loops.entry(node).or_insert_with(|| {
                let id = cx.reserve_md();
                let operands = [MdOperand::Node(id)].into_iter().chain(loop_hints(cx, node));
                cx.define_md(id, MdNode::Tuple(operands.collect()), true);
                id
            }))
        }
        MdNode::Tuple(_) => Some(node),
        _ => None,
    })
}

/// What a loop's id says, other than where the loop is.
pub(super) fn loop_hints(cx: &Context, id: Md) -> impl Iterator<Item = MdOperand> {
    let is_hint = |operand: &MdOperand| operand.as_node().is_none_or(|node| cx.md_location(node).is_none());
    cx.md_tuple(id).iter().skip(1).copied().filter(is_hint)
}

/// Removes each `#dbg_declare`, and the slots that only it needed.
pub(crate) fn debug_declares(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    let changed = edit_each(module, context, |ed| {
        let has_one = |&inst: &Inst| ed.debug_records(inst).any(|record| record.kind == DebugRecordKind::Declare);
        let mut described = Vec::new();
        for inst in ed.insts().filter(has_one).collect::<Vec<_>>() {
            for record in ed.take_debug_records(inst) {
                match record.kind {
                    DebugRecordKind::Declare => described.extend(record.values.iter().filter_map(|it| it.as_inst())),
                    _ => ed.add_debug_record(inst, record),
                }
            }
        }
        described.into_iter().for_each(|slot| ed.erase_if_dead(slot));
    });
    Ok(changed.into())
}

/// Removes the descriptions of variables that are gone, and the compile units that describe nothing any more.
pub(crate) fn dead_debug_info(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    let [units, globals, expr] = ["llvm.dbg.cu", "globals", "expr"].map(|name| module.cx.symbol(name));
    let Some(list) = module.named_metadata.iter().position(|entry| entry.0 == units) else { return Ok(false.into()) };
    let others = module.named_metadata.iter().filter(|entry| entry.0 != units).flat_map(|entry| &entry.1);
    let live: FxHashSet<Md> = metadata_of_code(module, others.copied().collect(), Some(globals)).into_iter().collect();
    let (cx, mut removed) = (&mut module.cx, 0);
    module.named_metadata[list].1.retain(|&unit| {
        let MdNode::Record(DiKind::CompileUnit, mut fields) = cx.md(unit).clone() else { return true };
        let Some(field) = fields.iter_mut().find(|field| field.0 == globals && field.1.as_node().is_some()) else {
            removed += usize::from(!live.contains(&unit));
            return live.contains(&unit);
        };
        // A variable that was folded to a constant is described by its expression alone.
        let has_value = |node| {
            let expression = cx.md_field(node, expr).and_then(MdOperand::as_node);
            expression.is_some_and(|node| matches!(cx.md(node), MdNode::Expression(words) if !words.is_empty()))
        };
        let all = field.1.as_node().map_or(&[][..], |node| cx.md_tuple(node));
        let is_live =
            |operand: &MdOperand| operand.as_node().is_some_and(|node| live.contains(&node) || has_value(node));
        let kept: Box<[MdOperand]> = all.iter().copied().filter(is_live).collect();
        let (stays, dead) = (live.contains(&unit) || !kept.is_empty(), all.len() - kept.len());
        if dead > 0 && cx.is_distinct(unit) {
            field.1 = MdOperand::Node(cx.intern_md(MdNode::Tuple(kept)));
            cx.redefine_md(unit, MdNode::Record(DiKind::CompileUnit, fields));
            removed += dead;
        }
        removed += usize::from(!stays);
        stays
    });
    if module.named_metadata[list].1.is_empty() {
        module.named_metadata.remove(list);
    }
    context.count("removed", removed);
    Ok((removed > 0).into())
}

/// Removes the declarations that nothing uses.
pub(crate) fn dead_prototypes(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    Ok((remove_unused(module, context, &|_, _, data| data.is_declaration()) > 0).into())
}
