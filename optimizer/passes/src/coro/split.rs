//! Cuts each coroutine into its ramp, `.resume` and `.destroy`, and lays out its frame.
//!
//! The frame is always allocated: nothing moves it to the stack of a caller.

use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{Attr, AttrKind, Body, Context, Editor, Global, Inst, Module, Op, Type, Value};

use super::debug_info::{self, Scopes};
use super::frame::{Frame, Part};
use super::intrinsics::{Coro, Intrinsics, OLD_MARK, is_presplit};
use super::parts::{self, Index};
use super::shape::Shape;
use super::spills::Spills;
use super::{Result, allocas, refuse};
use crate::module::edits::function_mut;
use crate::scalar::sroa;
use crate::utils::branches::delete_unreachable_blocks;
use crate::utils::calls::with_param_attrs;
use crate::{Outcome, PassContext, PassResult, RemarkKind};

/// With `promotes`, variables first become values where they can, as no later pass could take them out of the frame.
pub(crate) fn run(module: &mut Module, context: &mut PassContext<'_>, promotes: bool) -> PassResult {
    Intrinsics::of(&module.cx)
        .map_or(Ok(Outcome::Unchanged), |intrinsics| split_all(module, context, intrinsics, promotes))
}

#[inline(never)]
fn split_all(module: &mut Module, context: &mut PassContext<'_>, intrinsics: Intrinsics, promotes: bool) -> PassResult {
    let coroutines: Vec<Global> = module.definitions().filter(|&f| is_presplit(f)).map(|f| f.id).collect();
    for &id in &coroutines {
        module.cx.map_function_attrs(id, |cx, set| {
            let is_mark = |attr: &Attr| match *attr {
                Attr::Keyword(kind, _) => kind == AttrKind::PresplitCoroutine,
                Attr::String(key, _) => cx.bytes(key) == OLD_MARK,
            };
            cx.attr_set(cx.attrs(set).iter().copied().filter(|attr| !is_mark(attr)))
        });
        let ed = &mut module.edit(id).expect("it has a body");
        delete_unreachable_blocks(ed, context);
        allocas::prepare(ed);
        if promotes && !ed.has_attr(AttrKind::OptNone) {
            sroa::run(ed, context);
        }
        match Shape::new(ed, &intrinsics)? {
            Some(shape) => split(module, id, &shape, context)?,
            None => drop_remains(ed, &intrinsics),
        }
    }
    context.count("coroutines", coroutines.len());
    Ok((!coroutines.is_empty()).into())
}

/// A coroutine that never begins is an ordinary function.
fn drop_remains(ed: &mut Editor<'_>, intrinsics: &Intrinsics) {
    for (call, kind) in intrinsics.calls(ed.view()) {
        match kind {
            Coro::IsInRamp => ed.replace(call, Value::TRUE),
            Coro::End => ed.replace(call, Value::FALSE),
            Coro::Size | Coro::Align => ed.replace(call, ed.cx.int(ed.result_type(call), 1)),
            _ => {}
        }
    }
}

/// `.resume` or `.destroy`, before it is part of the module.
struct Draft {
    part: Part,
    id: Global,
    body: Box<Body>,
    frame: Value,
}

fn split(module: &mut Module, id: Global, shape: &Shape, context: &mut PassContext<'_>) -> Result {
    let ids = Part::ALL.map(|part| parts::declare(&mut module.cx, id, part));
    let ramp = &mut module.edit(id).expect("it has a body");
    let (cx, tree) = (ramp.cx, DomTree::new(&Cfg::new(ramp)));
    let asks_for_align = shape.queries.iter().any(|query| query.1 == Coro::Align);
    let mut layout = Frame::new(cx, shape.allocator_align, asks_for_align);
    allocas::move_to_frame(ramp, shape, &tree, &mut layout)?;
    let index = record_states(ramp, shape, &tree, &mut layout);

    let (mut spills, mut drafts) = (Spills::default(), Vec::new());
    for (part, part_id) in Part::ALL.into_iter().zip(ids) {
        let mut body = Box::new(Body::clone(ramp));
        // Errors name the coroutine.
        let ed = &mut Editor::new(cx, id, &mut *body);
        let frame = parts::rewire(ed, shape, index, part);
        spills.reload(ed, &mut layout, frame)?;
        drafts.push(Draft { part, id: part_id, body, frame });
    }
    let Some(size) = layout.size(cx) else { return refuse(ramp.view(), shape.begin, "the frame is too large") };
    let message = || format!("split with a frame of {size} bytes, aligned to {}", layout.align.bytes());
    context.remark(RemarkKind::Passed, "CoroSplit", ramp.view(), shape.begin, message);
    for draft in &mut drafts {
        let ed = &mut Editor::new(cx, id, &mut *draft.body);
        let defined = spills.values.iter().filter_map(|value| value.as_inst());
        for value in defined.filter(|&inst| ed.is_placed(inst)).collect::<Vec<_>>() {
            spills.store(ed, &tree, draft.frame, value);
        }
        // A store in an exception pad may itself need the value from before a suspension.
        spills.reload(ed, &mut layout, draft.frame)?;
        debug_info::mend_records(ed, &spills, draft.frame);
        finish(ed, shape, size, &layout);
        ed.select_params(&[draft.frame]);
    }
    finish_ramp(ramp, shape, &tree, &spills, ids);
    finish(ramp, shape, size, &layout);

    admit_captures(&mut module.cx, id, &spills);
    for mut draft in drafts {
        parts::describe_frame(&mut module.cx, draft.id, &layout);
        if let Some(mut scopes) = Scopes::new(&mut module.cx, id, draft.id, draft.part) {
            scopes.apply(&mut Editor::new(&module.cx, draft.id, &mut *draft.body));
        }
        module.set_body(draft.id, draft.body);
    }
    Ok(())
}

/// Has each `coro.save` note in the frame where to go on. At the final suspension, and when an exception leaves the
/// coroutine, that is done: it can only be destroyed.
fn record_states(ed: &mut Editor<'_>, shape: &Shape, tree: &DomTree, layout: &mut Frame) -> Index {
    let (cx, frame) = (ed.cx, Value::from(shape.begin));
    let ty = if shape.suspensions.len() <= 1 << 8 { Type::I8 } else { Type::I32 };
    let index = Index { slot: layout.add_value(cx, ty).expect("an integer has a size"), ty };
    let record = |ed: &mut Editor<'_>, point: Inst, number: Option<usize>, is_done: bool| {
        let b = &mut ed.before(point);
        number.into_iter().for_each(|number| index.slot.store(b, frame, cx.int(ty, number as i64)));
        if is_done {
            Part::Resume.slot(cx).store(b, frame, cx.zero(Type::PTR));
        }
    };
    for (number, suspension) in shape.suspensions.iter().enumerate() {
        record(ed, suspension.save, Some(number), suspension.is_final);
        if suspension.save != suspension.suspend {
            ed.replace(suspension.save, cx.zero(Type::TOKEN));
        }
    }
    let last = shape.suspensions.iter().position(|suspension| suspension.is_final);
    for end in shape.ends.iter().filter(|end| end.unwinds) {
        if tree.value_dominates(ed.view(), frame, end.call) {
            record(ed, end.call, last, true);
        }
    }
    index
}

fn finish_ramp(ed: &mut Editor<'_>, shape: &Shape, tree: &DomTree, spills: &Spills, parts: [Global; 2]) {
    let (cx, frame) = (ed.cx, Value::from(shape.begin));
    let start = ed.next_inst(shape.begin).expect("a call does not end a block");
    for (part, id) in Part::ALL.into_iter().zip(parts) {
        part.slot(cx).store(&mut ed.before(start), frame, id.into());
    }
    for &value in &spills.values {
        match value.as_inst().filter(|&inst| tree.value_dominates(ed.view(), frame, inst)) {
            Some(inst) => spills.store(ed, tree, frame, inst),
            None => spills.slots[&value].store(&mut ed.before(start), frame, value),
        }
    }
    ed.replace(shape.begin, ed.operand(shape.begin, 2));
    shape.settle_queries(ed, true);
}

/// Fills in the frame's size, and removes what the function does not reach or need.
fn finish(ed: &mut Editor<'_>, shape: &Shape, size: u64, layout: &Frame) {
    for &(call, kind) in &shape.queries {
        if ed.is_placed(call) {
            let number = if kind == Coro::Size { size } else { layout.align.bytes() };
            ed.replace(call, ed.cx.int(ed.result_type(call), number as i64));
        }
    }
    let cfg = Cfg::new(ed);
    ed.delete_blocks(&ed.blocks().filter(|&block| !cfg.is_reachable(block)).collect::<Vec<_>>());
    let is_unused_alloca = |&inst: &Inst| matches!(ed.op(inst), Op::Alloca { .. }) && ed.is_unused(inst);
    ed.insts().filter(is_unused_alloca).collect::<Vec<_>>().into_iter().for_each(|alloca| ed.erase(alloca));
}

/// The frame keeps a parameter after the ramp has returned.
fn admit_captures(cx: &mut Context, id: Global, spills: &Spills) {
    for index in spills.values.iter().filter_map(|value| Some(value.as_param()? as usize)) {
        let list = cx.global_attrs(id);
        let set = cx.without_attrs(cx.param_attrs(list, index), &[AttrKind::Captures]);
        function_mut(cx, id).attrs = with_param_attrs(cx, list, index, set);
    }
}
