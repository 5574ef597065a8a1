//! What it takes to run an instruction where it did not run before.

use llathe_ir::{Align, Attachments, AttrKind, Editor, Function, Inst, Linkage, Op, Type, Value, ValueKind};

use crate::analysis::address::strip_constant_offsets;

/// Whether a load of `ty` from `pointer` is defined wherever the pointer is.
pub(crate) fn is_safe_to_load(f: Function<'_>, pointer: Value, ty: Type, align: Align) -> bool {
    let (base, offset) = strip_constant_offsets(f, pointer);
    let (Ok(offset), Some(size), Some((extent, known))) = (u64::try_from(offset), f.cx.store_size(ty), extent(f, base))
    else {
        return false;
    };
    size <= extent && offset <= extent - size && known.at_offset(offset) >= align && !is_watched(f)
}

/// Whether a sanitizer would report a load that the program did not make.
fn is_watched(f: Function<'_>) -> bool {
    use AttrKind::*;
    [SanitizeAddress, SanitizeHwAddress, SanitizeMemTag, SanitizeThread].iter().any(|&kind| f.has_attr(kind))
}

/// The number of bytes that can always be read at `base`, and their alignment.
pub(crate) fn extent(f: Function<'_>, base: Value) -> Option<(u64, Align)> {
    let cx = f.cx;
    match base.kind() {
        ValueKind::Inst(inst) => match f.op(inst) {
            Op::Alloca { align, .. } if f.is_static_alloca(inst) => Some((f.alloca_size(inst)?, align)),
            _ => None,
        },
        ValueKind::Param(index) => {
            let attrs = f.param_attrs(index);
            let copied = || cx.store_size(cx.type_attr(attrs, AttrKind::ByVal)?);
            Some((
                cx.int_attr(attrs, AttrKind::Dereferenceable).or_else(copied)?,
                cx.align_attr(attrs).unwrap_or_default(),
            ))
        }
        _ => {
            let data = cx.global(base.as_global()?);
            let is_there = data.as_variable().is_some() && data.linkage != Linkage::ExternWeak;
            Some((cx.store_size(data.value_type).filter(|_| is_there)?, data.align.unwrap_or_default()))
        }
    }
}

/// Moves `inst` up to before `point`, dropping the metadata and location that only held where it was.
pub(crate) fn hoist(ed: &mut Editor<'_>, point: Inst, inst: Inst) {
    ed.move_before(point, inst);
    ed.set_attachments(inst, Attachments::NONE);
    // A call in a function with debug information must keep some location.
    if ed.call(inst).is_none() {
        ed.set_loc(inst, None);
    }
}
