//! Makes `.resume` and `.destroy` from copies of the coroutine's body, in which every id means the same.

use llathe_ir::{
    Attr, AttrKind, AttrList, AttrSet, AttrValue, Block, Context, Editor, Function, Global, GlobalKind, Inst, Op,
    Symbol, TailKind, Type, Value,
};

use super::frame::{Frame, Part, Slot};
use super::intrinsics::part_call;
use super::shape::Shape;
use crate::module::edits::{add_global, function_mut};
use crate::module::outline::attributes::inherit_code;
use crate::utils::branches::target_for;
use crate::utils::calls::edit_call;

/// What a part keeps beside the attributes that hold for any piece of a function.
const KEPT: [AttrKind; 3] = [AttrKind::OptNone, AttrKind::NoInline, AttrKind::Convergent];

/// Where the frame says which suspension the coroutine is at.
#[derive(Clone, Copy)]
pub(super) struct Index {
    pub slot: Slot,
    pub ty: Type,
}

pub(super) fn declare(cx: &mut Context, coroutine: Global, part: Part) -> Global {
    let (call, name) = (part_call(cx), [cx.bytes(cx.global(coroutine).name()), part.suffix().as_bytes()].concat());
    let id = add_global(cx, &name, call.function_type, GlobalKind::Function(Default::default()));
    inherit_code(cx, coroutine, id);
    let kept = KEPT.into_iter().filter(|&kind| cx.function_has_attr(coroutine, kind));
    let attrs = kept.fold(cx.function_attrs(cx.global_attrs(id)), |set, kind| cx.with_attr(set, kind));
    let attrs = cx.with_function_attrs(AttrList::EMPTY, attrs);
    let info = function_mut(cx, id);
    (info.convention, info.attrs) = (call.convention, attrs);
    id
}

/// Says what is known of the frame. It is not `dereferenceable`, as the function may free it.
pub(super) fn describe_frame(cx: &mut Context, id: Global, layout: &Frame) {
    let align = Attr::Keyword(AttrKind::Align, AttrValue::Int(layout.align.bytes()));
    let frame = cx.attr_set([AttrKind::NoUndef.into(), AttrKind::NonNull.into(), align]);
    function_mut(cx, id).attrs = cx.attr_list(cx.function_attrs(cx.global_attrs(id)), AttrSet::EMPTY, [frame]);
}

/// Gives the body a new start and its ends, and gives its last parameter, the frame. What it no longer reaches stays
/// for now, as it defines the values that have to be loaded.
pub(super) fn rewire(ed: &mut Editor<'_>, shape: &Shape, index: Index, part: Part) -> Value {
    let frame = ed.add_param(Type::PTR);
    ed.set_name(frame, b"frame");
    ed.replace(shape.begin, frame);
    add_entry(ed, shape, index, part, frame);
    // These are looked at first, as they are about to be erased.
    let exits: Vec<(Block, Option<Value>)> = (shape.ends.iter())
        .filter_map(|end| match end.unwinds {
            false => Some((ed.block_of(end.call), None)),
            // After a landing pad, the front end's own branch leads to the `resume`.
            true => Some((ed.block_of(end.call), Some(funclet(ed.view(), end.call)?))),
        })
        .collect();
    shape.settle_queries(ed, false);
    for (block, pad) in exits {
        let last = ed.terminator(block);
        end_at(ed, last, pad.map_or(Op::Ret, |_| Op::CleanupRet), pad.as_slice());
    }
    let tail = if has_tail_calls(ed.view()) { TailKind::MustTail } else { TailKind::Tail };
    for &call in &shape.transfers {
        edit_call(ed, call, |info| info.tail = Some(tail));
        end_at(ed, ed.next_inst(call).expect("a call does not end a block"), Op::Ret, &[]);
    }
    // A function that returns without `coro.end` has no result to give here.
    for block in ed.blocks().collect::<Vec<_>>() {
        let last = ed.terminator(block);
        if ed.op(last) == Op::Ret && !ed.operands(last).is_empty() {
            ed.rewrite(last, Op::Unreachable, &[]);
        }
    }
    frame
}

fn add_entry(ed: &mut Editor<'_>, shape: &Shape, index: Index, part: Part, frame: Value) {
    let cx = ed.cx;
    let allocas: Vec<Inst> = ed.block_insts(ed.entry()).filter(|&inst| ed.is_static_alloca(inst)).collect();
    let (entry, invalid) = (ed.create_block(), ed.add_block());
    ed.move_block_after(None, entry);
    ed.at_end(invalid).unreachable();
    let mut cases = Vec::new();
    for (number, suspension) in (0..).zip(&shape.suspensions) {
        if suspension.is_final && part == Part::Resume {
            continue;
        }
        let (after, result) = (suspension.after, cx.int(ed.result_type(suspension.suspend), part as i64));
        let (first, block) = (ed.first_inst(after).expect("the block is finished"), ed.add_block_after(after));
        ed.set_name(block, format!("resume.{number}").as_bytes());
        let target = target_for(ed.view(), first, result);
        match target {
            Some(target) => ed.copy_incoming_edge(target, after, block),
            None => ed.add_incoming(first, result, block),
        }
        ed.at_end(block).like(suspension.suspend).br(target.unwrap_or(after));
        cases.push((cx.int(index.ty, number), block));
    }
    for alloca in allocas {
        ed.detach(alloca);
        ed.append(entry, alloca);
    }
    let b = &mut ed.at_end(entry);
    let number = index.slot.load(b, frame, index.ty);
    b.switch(number, invalid, cases);
}

/// The cleanup that `call` is in.
fn funclet(f: Function<'_>, call: Inst) -> Option<Value> {
    let mut operands = f.call(call)?.bundle_operands.iter().copied();
    operands.find(|&operand| matches!(f.def(operand), Some((Op::CleanupPad, _))))
}

/// Puts a terminator with no targets in the place of `first` and the rest of its block.
fn end_at(ed: &mut Editor<'_>, first: Inst, op: Op, operands: &[Value]) {
    let block = ed.block_of(first);
    ed.cut_block_at(first);
    ed.rewrite(ed.terminator(block), op, operands);
}

/// A `musttail` call would turn WebAssembly's feature on, although the user has not asked for it.
fn has_tail_calls(f: Function<'_>) -> bool {
    let cx = f.cx;
    let features = cx.string_attr(cx.function_attrs(cx.global_attrs(f.id)), Symbol::TARGET_FEATURES);
    let features = features.map_or(&[][..], |list| cx.bytes(list));
    let last_word = features.split(|&byte| byte == b',').rfind(|feature| feature.get(1..) == Some(b"tail-call"));
    last_word.map_or(!cx.triple.starts_with("wasm"), |feature| feature[0] == b'+')
}
