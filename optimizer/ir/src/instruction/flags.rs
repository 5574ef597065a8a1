//! Which flags go with which operation.

use crate::{BinOp, CastOp, Context, Flags, Op, Type, TypeKind};

/// The flags that an operation may have. A `select`, phi or call must also give a type that [`holds_floats`].
#[inline(always)]
pub(crate) fn allowed_flags(op: Op) -> Flags {
    match op {
        Op::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Shl) | Op::Cast(CastOp::Trunc) => {
            Flags::NUW | Flags::NSW
        }
        Op::Binary(BinOp::UDiv | BinOp::SDiv | BinOp::LShr | BinOp::AShr) => Flags::EXACT,
        Op::Binary(BinOp::Or) => Flags::DISJOINT,
        Op::Binary(op) if op.is_float() => Flags::FAST,
        Op::Cast(CastOp::ZExt | CastOp::UiToFp) => Flags::NNEG,
        Op::Cast(CastOp::FpTrunc | CastOp::FpExt) | Op::FNeg | Op::FCmp(_) => Flags::FAST,
        Op::Select | Op::Phi | Op::Call(_) => Flags::FAST,
        Op::ICmp(_) => Flags::SAMESIGN,
        Op::Gep(_) => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
        _ => Flags::empty(),
    }
}

/// Whether fast-math flags and `nofpclass` mean something for this type.
pub(crate) fn holds_floats(cx: &Context, mut ty: Type) -> bool {
    loop {
        match cx.type_kind(ty) {
            TypeKind::Array { element, .. } => ty = element,
            TypeKind::Struct(data) => {
                let Some(&first) = data.fields().first() else { return false };
                return cx.scalar_type(first).is_float() && data.fields().iter().all(|&field| field == first);
            }
            _ => return cx.scalar_type(ty).is_float(),
        }
    }
}
