//! Reading and rewriting calls of `memcpy`, `memmove` and `memset`.

use llathe_ir::{Align, Attachments, Editor, Function, Inst, Intrinsic, Op, Type, Value};

/// Which copy or fill `inst` is, unless it is volatile.
pub(crate) fn operation(f: Function<'_>, inst: Inst) -> Option<Intrinsic> {
    f.intrinsic(inst).filter(|id| (id.is_transfer() || id.is_fill()) && f.operand(inst, 4) == Value::FALSE)
}

/// The one byte that a plain store of a constant, or a `memset`, puts everywhere it writes.
pub(crate) fn filled_byte(f: Function<'_>, inst: Inst) -> Option<Value> {
    match f.op(inst) {
        Op::Store(access) if access.is_plain() => repeated_byte(f, f.operand(inst, 0)),
        _ => operation(f, inst).filter(|id| id.is_fill()).map(|_| f.operand(inst, 2)),
    }
}

/// The byte that a constant is made of.
pub(crate) fn repeated_byte(f: Function<'_>, constant: Value) -> Option<Value> {
    let (cx, ty) = (f.cx, Some(constant).filter(|it| it.is_const()).map(|it| f.type_of(it))?);
    if !(ty.is_aggregate() || super::bytes::has_plain_bytes(cx, ty)) || !cx.size_in_bits(ty)?.is_multiple_of(8) {
        return None;
    } else if cx.is_zero(constant) {
        return Some(cx.zero(Type::I8));
    }
    let bytes = cx.as_int(constant)?.to_le_bytes();
    bytes.iter().all(|&byte| byte == bytes[0]).then(|| cx.int(Type::I8, bytes[0].into()))
}

/// An argument of a copy or fill, with the alignment that the call states.
#[derive(Clone, Copy)]
pub(crate) struct Pointer {
    pub value: Value,
    pub align: Align,
}

impl Pointer {
    /// The destination for 0, and the source or byte for 1.
    pub(crate) fn of(f: Function<'_>, inst: Inst, index: usize) -> Self {
        let align = f.call(inst).and_then(|call| f.cx.align_attr(call.arg_attrs(index)[0]));
        Self { value: f.operand(inst, index + 1), align: align.unwrap_or(Align::ONE) }
    }

    /// The address `offset` bytes on in the same object, computed before `point`.
    pub(crate) fn advanced(self, ed: &mut Editor<'_>, point: Inst, offset: u64) -> Self {
        Self { value: ed.before(point).field_address(self.value, offset), align: self.align.at_offset(offset) }
    }
}

/// Makes `inst`, which gives no result, a copy or fill with no metadata. It keeps its id, place and location.
pub(crate) fn rewrite(ed: &mut Editor<'_>, inst: Inst, id: Intrinsic, to: Pointer, from: Pointer, len: Value) {
    let aligns = &[to.align, from.align][..if id.is_fill() { 1 } else { 2 }];
    let model = ed.before(inst).bulk_memory(id, to.value, from.value, len, aligns);
    ed.rewrite(inst, ed.op(model), &[id.into(), to.value, from.value, len, Value::FALSE]);
    ed.set_attachments(inst, Attachments::NONE);
    ed.erase(model);
}
