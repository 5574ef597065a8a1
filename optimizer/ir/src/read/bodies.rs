//! Upgrades the calls of old intrinsics in one body.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::intrinsics::Change;
use crate::{
    Align, Attr, AttrKind, AttrSet, AttrValue, CallInfoId, CastOp, Context, Editor, Inst, Intrinsic, Op, Type, Value,
};

/// How many casts are looked through to find the alloca of a lifetime marker.
const CAST_LIMIT: usize = 32;

pub(crate) type Operands = SmallVec<[Value; 8]>;

#[derive(Default)]
pub(crate) struct Upgrades {
    /// Lifetime markers from before LLVM 22, which may point into an alloca in any way.
    markers: Vec<Inst>,
    /// Calls of `llvm.coro.end` that were written with a result.
    coroutine_ends: Vec<Inst>,
    /// What the details of a call have become before.
    details: FxHashMap<(CallInfoId, Change, Option<Align>), CallInfoId>,
}

impl Upgrades {
    /// Changes the `operands` of the call that is about to be made as `inst`, and gives its new details.
    pub fn call(
        &mut self,
        cx: &Context,
        change: Change,
        inst: Inst,
        info: CallInfoId,
        operands: &mut Operands,
        arg_count: usize,
    ) -> CallInfoId {
        let mut args: Vec<Value> = operands.drain(1..=arg_count).collect();
        let mut align = None;
        match change {
            Change::DropSize => self.markers.push(inst),
            Change::EndCoroutine => self.coroutine_ends.push(inst),
            Change::AlignmentToAttribute { index, .. } => align = cx.as_u64(args[index]).and_then(Align::new),
            Change::Pad(..) => {}
        }
        change.apply(&mut args, cx.zero(change.padding()));
        operands.insert_from_slice(1, &args);
        *self.details.entry((info, change, align)).or_insert_with(|| details(cx, change, info, align, arg_count))
    }

    /// Does what needs the whole body.
    pub fn finish(&self, editor: &mut Editor) {
        self.settle_markers(editor);
        for &end in &self.coroutine_ends {
            if !editor.is_unused(end) {
                let mut b = editor.before(end);
                let is_in_ramp = b.call(Intrinsic::CoroIsInRamp, Type::I1, &[]);
                let is_resumed = b.not(is_in_ramp);
                editor.replace_all_uses(end, is_resumed);
            }
            editor.set_result_type(end, Type::VOID);
        }
    }

    /// Points each old marker at its alloca, or drops it if there is none.
    fn settle_markers(&self, editor: &mut Editor) {
        for &marker in &self.markers {
            let pointer = editor.operand(marker, 1);
            let uncast = |&pointer: &Value| match editor.def(pointer)? {
                (Op::Cast(CastOp::BitCast), &[source]) => Some(source),
                (Op::Gep(_), [base, indices @ ..]) if indices.iter().all(|&index| editor.cx.is_zero(index)) => {
                    Some(*base)
                }
                _ => None,
            };
            let base = std::iter::successors(Some(pointer), uncast).take(CAST_LIMIT).last().unwrap_or(pointer);
            if matches!(editor.def(base), Some((Op::Alloca { .. }, _))) {
                editor.set_operand(marker, 1, base);
            } else if editor.is_unused(marker) && !editor.op(marker).is_terminator() {
                editor.erase(marker);
            }
        }
    }
}

fn details(cx: &Context, change: Change, old: CallInfoId, align: Option<Align>, arg_count: usize) -> CallInfoId {
    let mut info = cx.call_info(old).clone();
    let mut function = cx.function_attrs(info.attrs);
    let mut args: Vec<AttrSet> = (0..arg_count).map(|index| cx.param_attrs(info.attrs, index)).collect();
    match change {
        Change::DropSize => (info.tail, function, args[1]) = (None, AttrSet::EMPTY, AttrSet::EMPTY),
        Change::AlignmentToAttribute { pointers, .. } => {
            if let Some(align) = align {
                let attr = Attr::Keyword(AttrKind::Align, AttrValue::Int(align.bytes()));
                pointers.iter().for_each(|&pointer| args[pointer] = cx.with_attr(args[pointer], attr));
            }
        }
        Change::Pad(..) | Change::EndCoroutine => {
            info.tail = None;
            args.fill(AttrSet::EMPTY);
        }
    }
    change.apply(&mut args, AttrSet::EMPTY);
    info.attrs = cx.attr_list(function, cx.result_attrs(info.attrs), args);
    info.function_type = change.apply_to_type(cx, info.function_type);
    cx.intern_call_info(info)
}
