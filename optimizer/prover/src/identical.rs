//! A function refines a copy of itself, whatever loops or instructions it has.

use llathe_ir::{Function, Inst, Md, Symbol, Value};
use rustc_hash::FxHashMap;

use crate::Claim;

pub(crate) fn is_copy(&Claim { before, before_attrs, after, .. }: &Claim<'_>) -> bool {
    let header = |f: Function<'_>| f.global().as_function().map(|info| (info.convention, info.personality, info.gc));
    if before.inst_count() != after.inst_count()
        || (before_attrs, header(before)) != (after.cx.global_attrs(after.id), header(after))
    {
        return false;
    }
    let pairs = || before.insts().zip(after.insts());
    let mut counterparts: FxHashMap<Value, Value> = pairs().map(|(old, new)| (old.into(), new.into())).collect();
    counterparts.extend(before.blocks().zip(after.blocks()).map(|(old, new)| (Value::from(old), Value::from(new))));
    let head = |f: Function<'_>, inst| (f.op(inst), f.flags(inst), f.result_type(inst), promises(f, inst));
    pairs().all(|(old, new)| {
        let operands = before.operands(old).iter().map(|value| counterparts.get(value).unwrap_or(value));
        head(before, old) == head(after, new) && operands.eq(after.operands(new))
    })
}

/// An instruction's metadata. A loop's node is one of a kind, so the properties in it stand for it.
fn promises(f: Function<'_>, inst: Inst) -> Vec<(Symbol, Md)> {
    let (cx, mut found) = (f.cx, Vec::new());
    for &(kind, node) in cx.attachment_list(f.attachments(inst)) {
        let properties = cx.md_tuple(node).iter().skip(1).filter_map(|operand| operand.as_node());
        match kind {
            Symbol::LOOP => found.extend(properties.filter(|&it| cx.md_location(it).is_none()).map(|it| (kind, it))),
            Symbol::DI_ASSIGN_ID | Symbol::PROF => {}
            _ => found.push((kind, node)),
        }
    }
    found
}
