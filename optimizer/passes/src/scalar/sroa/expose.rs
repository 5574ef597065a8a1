//! Rewrites the instructions that hide which bytes of an alloca are accessed.

use llathe_ir::{Access, Block, Context, Editor, Effects, Flags, Function, Inst, Op, Type, Value};
use smallvec::SmallVec;

use crate::utils::speculate::is_safe_to_load;

/// An aggregate with more fields than this, at all levels together, is not taken apart.
const MAX_FIELDS: usize = 96;
/// How far into its block a load through a phi may stand.
const MAX_DISTANCE: usize = 32;

/// Rewrites all of `insts` and returns true, or none of them.
pub(super) fn all(ed: &mut Editor<'_>, insts: &[Inst]) -> bool {
    if !insts.iter().all(|&inst| can_expose(ed.view(), inst)) {
        return false;
    }
    for &inst in insts {
        match ed.op(inst) {
            _ if !ed.is_placed(inst) => {}
            Op::Load(access) => split_load(ed, inst, access),
            Op::Store(access) => split_store(ed, inst, access),
            Op::Select => load_both_sides(ed, inst),
            _ => load_in_predecessors(ed, inst),
        }
    }
    true
}

fn can_expose(f: Function<'_>, inst: Inst) -> bool {
    let is_safe = |pointer, load| matches!(f.op(load), Op::Load(access) if is_safe_to_load(f, pointer, f.result_type(load), access.align));
    let only_loaded = || f.users(inst).all(|user| matches!(f.op(user), Op::Load(access) if access.is_plain()));
    match f.op(inst) {
        Op::Load(_) => is_small_aggregate(f.cx, f.result_type(inst)),
        Op::Store(_) => is_small_aggregate(f.cx, f.type_of(f.operand(inst, 0))),
        Op::Select => {
            only_loaded() && f.users(inst).all(|load| f.operands(inst)[1..].iter().all(|&side| is_safe(side, load)))
        }
        _ => {
            let block = f.block_of(inst);
            let is_quiet = |&inst: &Inst| !f.effects(inst).intersects(Effects::WRITES | Effects::MAY_NOT_CONTINUE);
            let at_start =
                |load| f.block_insts(block).take(MAX_DISTANCE).take_while(is_quiet).any(|other| other == load);
            let can_load = |load, (pointer, pred): (Value, Block)| match f.op(f.terminator(pred)) {
                Op::Br => pointer != inst.into(),
                op => op.is_plain_branch() && is_safe(pointer, load),
            };
            only_loaded()
                && f.users(inst).all(|load| at_start(load) && f.incoming(inst).all(|edge| can_load(load, edge)))
        }
    }
}

/// A field that is no aggregate.
struct Leaf {
    path: SmallVec<[u32; 4]>,
    ty: Type,
    offset: u64,
}

/// Whether `ty` is an aggregate that is worth taking apart.
pub(super) fn is_small_aggregate(cx: &Context, ty: Type) -> bool {
    ty.is_aggregate() && leaves(cx, ty).is_some()
}

fn leaves(cx: &Context, ty: Type) -> Option<Vec<Leaf>> {
    let (mut found, mut budget) = (Vec::new(), MAX_FIELDS as u64);
    let mut work = vec![Leaf { path: SmallVec::new(), ty, offset: 0 }];
    while let Some(leaf) = work.pop() {
        if !leaf.ty.is_aggregate() {
            found.push(leaf);
            continue;
        }
        let count = cx.element_count(leaf.ty)?;
        budget = budget.checked_sub(count)?;
        for index in (0..count).rev() {
            let (ty, offset) = cx.element_offset(leaf.ty, index)?;
            let path = leaf.path.iter().copied().chain([index as u32]).collect();
            work.push(Leaf { path, ty, offset: leaf.offset.checked_add(offset)? });
        }
    }
    Some(found)
}

fn split_load(ed: &mut Editor<'_>, load: Inst, access: Access) {
    let (ty, pointer) = (ed.result_type(load), ed.operand(load, 0));
    let mut whole = ed.cx.poison(ty);
    for leaf in leaves(ed.cx, ty).expect("the aggregate is small") {
        let mut b = ed.before(load);
        let address = b.field_address(pointer, leaf.offset);
        let field = b.load(leaf.ty, address, access.align.at_offset(leaf.offset));
        whole = b.insert_value(whole, field, &leaf.path);
    }
    // With no fields it has only one value, which must not be poison.
    ed.replace(load, if whole.is_const() { ed.cx.zero(ty) } else { whole });
}

fn split_store(ed: &mut Editor<'_>, store: Inst, access: Access) {
    let (whole, pointer) = (ed.operand(store, 0), ed.operand(store, 1));
    for leaf in leaves(ed.cx, ed.type_of(whole)).expect("the aggregate is small") {
        let mut b = ed.before(store);
        let field = b.extract_value(whole, &leaf.path);
        let address = b.field_address(pointer, leaf.offset);
        b.store(field, address, access.align.at_offset(leaf.offset));
    }
    ed.erase(store);
}

/// A load like `load`, of `pointer` and before `point`, without the metadata that held only for the original.
fn load_like(ed: &mut Editor<'_>, load: Inst, pointer: Value, point: Inst) -> Value {
    let (op, ty) = (ed.op(load), ed.result_type(load));
    ed.before(point).like(load).emit(op, ty, Flags::empty(), &[pointer]).into()
}

/// `load (select c, p, q)` => `select c, (load p), (load q)`
fn load_both_sides(ed: &mut Editor<'_>, select: Inst) {
    while let Some(load) = { ed.users(select).next() } {
        let [if_true, if_false] = [1, 2].map(|side| load_like(ed, load, ed.operand(select, side), load));
        let condition = ed.operand(select, 0);
        let value = ed.before(load).select(condition, if_true, if_false);
        ed.replace(load, value);
    }
    ed.erase(select);
}

/// `load (phi p, q)` => `phi (load p), (load q)`
fn load_in_predecessors(ed: &mut Editor<'_>, phi: Inst) {
    while let Some(load) = { ed.users(phi).next() } {
        let merged = ed.add_phi(ed.block_of(phi), ed.result_type(load));
        let mut loaded = rustc_hash::FxHashMap::default();
        for (pointer, pred) in ed.incoming(phi).collect::<Vec<_>>() {
            let value = *loaded.entry(pred).or_insert_with(|| load_like(ed, load, pointer, ed.terminator(pred)));
            ed.add_incoming(merged, value, pred);
        }
        ed.replace(load, merged);
    }
    ed.erase(phi);
}
