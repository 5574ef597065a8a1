//! Computes a graph of operations, phis included, in the type that its results are truncated to.

use llathe_ir::{BinOp, CastOp, Editor, Flags, Function, Inst, Op, Type, Value};
use rustc_hash::FxHashMap;

use crate::analysis::known_bits::{known_bits, low_mask};
use crate::pattern::{Match, Node, require};

const MAX_NODES: usize = 32;
const MAX_USES: usize = 16;

pub(super) fn narrow(ed: &mut Editor<'_>, trunc: Inst) -> Option<()> {
    let f = ed.view();
    let (root, least) = (f.operand(trunc, 0).as_inst()?, f.result_type(trunc).int_width()?);
    let wide = f.result_type(root).int_width()?;
    let nodes = collect(f, root)?;
    let needed = nodes.iter().try_fold(least, |needed, &node| Some(needed.max(needed_width(f, node)?)))?;

    // Every use from outside must itself throw the high bits away.
    let mut exits = Vec::new();
    for &node in &nodes {
        require(f.users(node).nth(MAX_USES).is_none())?;
        exits.extend(f.users(node).filter(|user| !nodes.contains(user)));
    }
    let kept_width = |&exit: &Inst| f.result_type(exit).int_width().filter(|_| f.op(exit) == Op::Cast(CastOp::Trunc));
    let needed = exits.iter().try_fold(needed, |needed, exit| Some(needed.max(kept_width(exit)?)))?;
    let native = f.cx.data_layout().native_widths.iter().copied().filter(|&width| width >= needed).min();
    let ty = Type::int(native.filter(|&width| width < wide)?);

    let mut narrowed: FxHashMap<Value, Value> = nodes
        .iter()
        .map(|&node| {
            let copy = ed.duplicate(node);
            ed.set_result_type(copy, ty);
            ed.set_flags(copy, Flags::empty());
            ed.insert_before(node, copy);
            (node.into(), copy.into())
        })
        .collect();
    for copy in nodes.iter().filter_map(|&node| narrowed[&node.into()].as_inst()).collect::<Vec<_>>() {
        for index in data_operands(ed.view(), copy) {
            let operand = ed.operand(copy, index);
            // A phi has to get the same value on all edges from one block.
            let value = *narrowed.entry(operand).or_insert_with(|| narrow_leaf(ed, operand, ty));
            ed.set_operand(copy, index, value);
        }
    }
    for exit in exits {
        let (source, to) = (narrowed[&ed.operand(exit, 0)], ed.result_type(exit));
        let value = ed.before(exit).resize(source, to, false);
        ed.replace(exit, value);
    }
    let leaves: Vec<Inst> = nodes.iter().flat_map(|&node| ed.operand_insts(node)).collect();
    nodes.iter().for_each(|&node| ed.truncate_operands(node, 0));
    nodes.iter().for_each(|&node| ed.erase(node));
    leaves.into_iter().for_each(|leaf| ed.erase_if_dead(leaf));
    Some(())
}

/// The operations from `root` down to constants and extensions, if there is nothing else.
fn collect(f: Function<'_>, root: Inst) -> Option<Vec<Inst>> {
    let (mut nodes, mut next) = (vec![root], 0);
    while let Some(&node) = nodes.get(next) {
        next += 1;
        require(matches!(f.op(node), Op::Binary(_) | Op::Phi | Op::Select) && nodes.len() <= MAX_NODES)?;
        require(f.operands(node).len() <= 2 * MAX_USES)?;
        for operand in data_operands(f, node).map(|index| f.operand(node, index)) {
            if f.imm(operand).is_none() && f.extension_of(operand).is_none() {
                nodes.extend(Some(operand.as_inst()?).filter(|inst| !nodes.contains(inst)));
            }
        }
    }
    Some(nodes)
}

fn data_operands(f: Function<'_>, node: Inst) -> impl Iterator<Item = usize> + use<> {
    let (first, step) = match f.op(node) {
        Op::Phi => (0, 2),
        Op::Select => (1, 1),
        _ => (0, 1),
    };
    (first..f.operands(node).len()).step_by(step)
}

/// The least width at which `node` gives the same low bits.
fn needed_width(f: Function<'_>, node: Inst) -> Option<u32> {
    use BinOp::*;
    let n = Node::new(&f, node);
    let active = |value| Some(128 - greatest(f, value)?.leading_zeros());
    let beyond = |amount| u32::try_from(known_bits(f, amount)?.max()).ok()?.checked_add(1);
    match n.operator() {
        None | Some(Add | Sub | Mul | And | Or | Xor) => Some(1),
        Some(Shl) => beyond(n.b),
        Some(LShr) => Some(active(n.a)?.max(beyond(n.b)?)),
        Some(UDiv | URem) => Some(active(n.a)?.max(active(n.b)?)),
        _ => None,
    }
}

/// The greatest unsigned value. A phi that is only shifted right in its loop stays below where it starts.
fn greatest(f: Function<'_>, value: Value) -> Option<u128> {
    let bound = |value| known_bits(f, value).map(|bits| bits.max());
    let Some(phi) = value.as_inst().filter(|&phi| f.op(phi) == Op::Phi) else { return bound(value) };
    let shrinks = |entry: &Value| f.match_binary(*entry, BinOp::LShr).is_some_and(|shift| shift.0 == value);
    let starts = f.incoming(phi).map(|entry| entry.0).filter(|entry| !shrinks(entry));
    starts.map(bound).try_fold(0, |all, start| Some(all | start?))
}

fn narrow_leaf(ed: &mut Editor<'_>, leaf: Value, ty: Type) -> Value {
    match (leaf.as_inst(), ed.extension_of(leaf)) {
        (Some(extension), Some((source, signed))) => ed.before(extension).resize(source, ty, signed),
        _ => ed.int(ty, ed.imm(leaf).expect("other leaves are numbers") & low_mask(ty.int_width().unwrap_or(0))),
    }
}
