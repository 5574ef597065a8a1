//! Replaces operands with simpler ones: zero before one, before a parameter, before anything else.
//!
//! It never brings in `undef` or `poison`, a divisor of zero or an access through `null`. With those nearly any module
//! misbehaves, for a reason that has nothing to do with the one being looked for.

use llathe_ir::{AttrKind, Context, Editor, Function, Inst, Intrinsic, Op, Type, TypeKind, Use, Value};

use super::edit::{Changes, Edit};

pub(super) const TO_ZERO: Edit = Edit {
    changes: Changes::Meaning,
    places: |f, inst| places(f, inst, to_zero),
    apply: |ed, inst, index| replace(ed, Use { user: inst, index }, to_zero),
};

pub(super) const TO_ONE: Edit = Edit {
    changes: Changes::Meaning,
    places: |f, inst| places(f, inst, to_one),
    apply: |ed, inst, index| replace(ed, Use { user: inst, index }, to_one),
};

pub(super) const TO_PARAMETER: Edit = Edit {
    changes: Changes::Meaning,
    places: |f, inst| places(f, inst, to_parameter),
    apply: |ed, inst, index| replace(ed, Use { user: inst, index }, to_parameter),
};

type Simpler = fn(Function<'_>, Use) -> Option<Value>;

fn places(f: Function<'_>, user: Inst, simpler: Simpler) -> Vec<usize> {
    let applies = |&index: &usize| {
        let site = Use { user, index };
        is_free(f, site) && simpler(f, site).is_some_and(|new| new != f.operand(user, index))
    };
    (0..f.operands(user).len()).filter(applies).collect()
}

fn replace(ed: &mut Editor<'_>, site: Use, simpler: Simpler) {
    let (Use { user, index }, Some(value)) = (site, simpler(ed.view(), site)) else { return };
    if ed.op(user) != Op::Phi {
        return ed.set_operand(user, index, value);
    }
    // All edges from one block bring the same value.
    for other in (0..ed.operands(user).len()).step_by(2) {
        if ed.operand(user, other + 1) == ed.operand(user, index + 1) {
            ed.set_operand(user, other, value);
        }
    }
}

/// Whether any value of its type may stand here. Some constants are part of the operation.
fn is_free(f: Function<'_>, Use { user, index }: Use) -> bool {
    let operand = f.operand(user, index);
    match f.op(user) {
        _ if !operand.is_const() => operand.as_block().is_none(),
        Op::Binary(_) | Op::FNeg | Op::Cast(_) | Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Phi | Op::Freeze => true,
        Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } | Op::Ret | Op::CondBr | Op::Resume => true,
        Op::InsertValue | Op::InsertElement | Op::ShuffleVector => index < 2,
        Op::Gep(_) | Op::ExtractValue | Op::ExtractElement | Op::Switch => index == 0,
        _ => index > 0 && f.call(user).is_some_and(|call| !call.is_intrinsic() || f.type_of(operand).is_ptr()),
    }
}

fn to_zero(f: Function<'_>, site: Use) -> Option<Value> {
    zero(f.cx, f.type_of(f.operand(site.user, site.index))).filter(|_| allows_zero(f, site))
}

fn to_one(f: Function<'_>, site: Use) -> Option<Value> {
    let old = f.operand(site.user, site.index);
    let ty = f.type_of(old);
    (f.cx.scalar_type(ty).is_int() && !f.cx.is_zero(old)).then(|| f.cx.int(ty, 1))
}

fn to_parameter(f: Function<'_>, site: Use) -> Option<Value> {
    let old = f.operand(site.user, site.index);
    let names_global = old.as_global().is_some() || f.cx.as_expr(old).is_some();
    let ty = Some(f.type_of(old)).filter(|_| !old.is_const() || names_global)?;
    f.params().find(|&param| f.type_of(param) == ty)
}

/// What a use gets when its value is deleted.
pub(super) fn stand_in(f: Function<'_>, site: Use) -> Option<Value> {
    to_zero(f, site).or_else(|| to_one(f, site)).or_else(|| to_parameter(f, site))
}

/// The zero of a type that has one.
pub(super) fn zero(cx: &Context, ty: Type) -> Option<Value> {
    let is_data = ty.is_scalar() || ty.is_vector() || ty.is_aggregate();
    let is_opaque = matches!(cx.type_kind(ty), TypeKind::Struct(data) if data.body().is_none());
    (is_data && !is_opaque).then(|| cx.zero(ty))
}

fn allows_zero(f: Function<'_>, Use { user, index }: Use) -> bool {
    match (f.op(user), f.call(user)) {
        (Op::Binary(op), _) => !op.is_division() || index == 0,
        (Op::Store(_), _) => index == 0,
        (Op::Load(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } | Op::Gep(_) | Op::VaArg | Op::IndirectBr, _) => {
            index > 0
        }
        (Op::Alloca { .. }, _) => false,
        (_, Some(call)) => {
            use AttrKind::{ByVal, Dereferenceable, NonNull, Sret};
            let is_accessed = || {
                call.is_intrinsic()
                    || [NonNull, Dereferenceable, ByVal, Sret].into_iter().any(|it| call.arg_has_attr(index - 1, it))
            };
            let is_pointer = f.type_of(f.operand(user, index)).is_ptr();
            index > 0 && call.intrinsic() != Some(Intrinsic::Assume) && !(is_pointer && is_accessed())
        }
        _ => true,
    }
}
