//! Upgrades that need the whole body: old lifetime markers and ends of coroutines, and constant expressions that LLVM has retired.

use rustc_hash::FxHashMap;

use super::BodyParser;
use crate::text::read::expressions::is_retired;
use crate::text::read::{Parsed, error_at};
use crate::{CastOp, Const, Context, Editor, Inst, Op, Type, Value};

/// How many casts are looked through to find the alloca of a lifetime marker.
const CAST_LIMIT: usize = 32;

impl BodyParser<'_, '_, '_> {
    /// Points each old marker at its alloca, or drops it if there is none.
    pub(super) fn upgrade_lifetime_markers(&mut self) {
        let editor = &mut self.editor;
        for &marker in &self.old_markers {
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

    pub(super) fn upgrade_coroutine_ends(&mut self) -> Parsed<()> {
        for &end in &self.old_coroutine_ends {
            if !self.editor.is_unused(end) {
                let at = self.editor.pos(end).offset().unwrap_or(0);
                return error_at(at, "`llvm.coro.end` no longer has a result; ask `llvm.coro.is_in_ramp`");
            }
            self.editor.set_result_type(end, Type::VOID);
        }
        Ok(())
    }

    /// Computes retired expressions with instructions, just before each use.
    pub(super) fn expand_retired_expressions(&mut self) -> Parsed<()> {
        if self.retired_expression.is_none() {
            return Ok(());
        }
        let editor = &mut self.editor;
        // A phi must get the same value on every edge from one block.
        let mut expanded = FxHashMap::default();
        for inst in editor.insts().collect::<Vec<_>>() {
            for index in 0..editor.operands(inst).len() {
                let value = editor.operand(inst, index);
                if !has_retired_part(editor.cx, value) {
                    continue;
                }
                let place = match editor.op(inst) {
                    Op::Phi => editor.terminator(editor.block_operand(inst, index + 1)),
                    _ => inst,
                };
                if editor.op(place).is_pad() || editor.type_of(value) == Type::METADATA {
                    return self.parser.refuse_retired_expression();
                }
                let computed = *expanded.entry((place, value)).or_insert_with(|| expand(editor, place, value));
                editor.set_operand(inst, index, computed);
            }
        }
        self.retired_expression = None;
        Ok(())
    }
}

fn has_retired_part(cx: &Context, value: Value) -> bool {
    cx.as_expr(value).is_some_and(|expr| is_retired(expr.op))
        || cx.const_operands(value).iter().any(|&part| has_retired_part(cx, part))
}

fn expand(editor: &mut Editor, place: Inst, value: Value) -> Value {
    let cx = editor.cx;
    if !has_retired_part(cx, value) {
        return value;
    }
    let ty = cx.const_type(value);
    let parts: Vec<Value> = cx.const_operands(value).iter().map(|&part| expand(editor, place, part)).collect();
    let mut builder = editor.before(place);
    match cx.constant(value) {
        Some(Const::Expr(expr)) => builder.emit(expr.op, ty, expr.flags, &parts).into(),
        Some(Const::Aggregate(_)) => parts.into_iter().zip(0..).fold(cx.poison(ty), |whole, (part, index)| {
            if ty.is_vector() {
                builder.insert_element(whole, part, index)
            } else {
                builder.insert_value(whole, part, &[index])
            }
        }),
        Some(Const::Splat(_)) => {
            let first = builder.insert_element(cx.poison(ty), parts[0], 0);
            let mask = cx.zero(cx.with_scalar_type(ty, Type::I32));
            builder.emit(Op::ShuffleVector, ty, Default::default(), &[first, first, mask]).into()
        }
        _ => value,
    }
}
