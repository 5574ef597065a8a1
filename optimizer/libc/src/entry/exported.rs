//! The definition `@*`, which has the module's exported variables reported if they change.

use llathe_ir::{Context, GlobalData, Type, TypeKind, Value};

use super::arguments::Object;
use super::layout::{Form, Layout};

pub(super) const EVERY_VARIABLE: &str = "@*";
/// A larger variable is left out.
const MAX_BYTES: u64 = 1 << 20;
/// An aggregate of more parts than this, all levels counted, is printed as bytes.
const MAX_PARTS: u64 = 256;

/// Those that every pipeline has to keep as they are.
pub(super) fn variables(cx: &Context) -> impl Iterator<Item = Object> {
    let is_kept = |data: &GlobalData| !data.linkage.is_local() && !data.linkage.is_discardable();
    cx.globals().filter(move |it| is_kept(it.1)).filter_map(|(id, data)| {
        let variable = data.as_variable().filter(|it| !it.is_constant && data.thread_local.is_none())?;
        let size = cx.alloc_size(data.value_type).filter(|&size| size <= MAX_BYTES)?;
        let name = cx.global_label(id);
        // Reporting one that points to others would pull those into the program, and what they lack.
        if data.pointer_type() != Type::PTR || name.starts_with("llvm.") || names_global(cx, variable.initializer?) {
            return None;
        }
        let layout = layout(cx, data.value_type, &mut { MAX_PARTS }).unwrap_or_else(|| Layout::bytes(size as usize));
        Some(Object { id, name: format!("@{}", name.escape_debug()), layout, is_text: false })
    })
}

fn names_global(cx: &Context, constant: Value) -> bool {
    let mut found = Vec::new();
    cx.globals_in(constant, &mut Default::default(), &mut found);
    !found.is_empty()
}

/// In the forms of arguments. An array of aggregates is written as a struct.
fn layout(cx: &Context, ty: Type, budget: &mut u64) -> Option<Layout> {
    *budget = budget.checked_sub(1)?;
    let (mut whole, name) = (Layout::default(), |ty| llathe_ir::text::type_to_string(cx, ty));
    match cx.type_kind(ty) {
        _ if Form::of(ty).is_some() => {
            whole.text(&format!("{} ", name(ty)));
            whole.values(cx, ty, 1);
        }
        TypeKind::Array { element, .. } if Form::of(element).is_some() => {
            whole.text(&format!("{}[", name(element)));
            whole.values(cx, element, cx.element_count(ty)?);
            whole.text("]");
        }
        TypeKind::Array { .. } | TypeKind::Struct(_) => {
            let parts = (0..cx.element_count(ty)?).map(|index| layout(cx, cx.element_type(ty, index)?, budget));
            let parts: Vec<_> = parts.collect::<Option<_>>()?;
            whole.text("{");
            whole.fields(cx, ty, parts);
            whole.text("}");
        }
        _ => return None,
    }
    Some(whole)
}
