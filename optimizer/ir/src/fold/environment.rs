//! Folding within one function, whose floating-point environment need not be the default one.

use std::ops::Deref;

use crate::eval::Float;
use crate::{AttrKind, Body, CastOp, Context, DenormalModes, Flags, FloatKind, FunctionRef, Op, Type, Value};

impl<B: Deref<Target = Body>> FunctionRef<'_, B> {
    /// Like [`operation`](super::operation), but leaves alone what `strictfp` or `"denormal-fp-math"` may give
    /// another result in this function.
    #[inline]
    pub fn fold(&self, op: Op, flags: Flags, ty: Type, operands: &[Value]) -> Option<Value> {
        let result = super::operation(self.cx, op, flags, ty, operands)?;
        let computes = match op {
            Op::Binary(op) => op.is_float(),
            Op::Cast(op) => {
                use CastOp::*;
                matches!(op, FpExt | FpTrunc | FpToSi | FpToUi | SiToFp | UiToFp)
            }
            _ => matches!(op, Op::FCmp(_) | Op::Call(_)),
        };
        (!computes || operands.iter().chain([&result]).all(|&value| self.is_read_plainly(value))).then_some(result)
    }

    /// Whether arithmetic on `ty` follows IEEE 754 in this function, denormals included, with nobody watching its
    /// rounding and exceptions.
    pub fn has_default_arithmetic(&self, ty: Type) -> bool {
        let cx = self.cx;
        let attrs = cx.function_attrs(cx.global_attrs(self.id));
        let kind = cx.scalar_type(ty).float_kind().unwrap_or(FloatKind::Double);
        !cx.has_attr(attrs, AttrKind::StrictFp) && cx.denormal_modes(attrs, kind) == DenormalModes::IEEE
    }

    fn is_read_plainly(&self, constant: Value) -> bool {
        let ty = self.cx.const_type(constant);
        !self.cx.scalar_type(ty).is_float()
            || self.has_default_arithmetic(ty)
            || !self.has_attr(AttrKind::StrictFp) && !may_hold_denormal(self.cx, constant)
    }
}

fn may_hold_denormal(cx: &Context, constant: Value) -> bool {
    /// Their bits in the mask of `llvm.is.fpclass`.
    const DENORMAL: u32 = 1 << 4 | 1 << 7;
    let ty = cx.const_type(constant);
    let is_plain = |lane: Value| {
        let class = Float::new(cx.scalar_type(ty).float_kind()?, cx.as_float(lane)?).class().ok()?;
        Some(class & DENORMAL == 0)
    };
    match cx.element_count(ty) {
        Some(len) if len <= super::MAX_ELEMENTS => {
            (0..len).any(|index| cx.element(constant, index).and_then(is_plain) != Some(true))
        }
        _ => is_plain(constant) != Some(true),
    }
}
