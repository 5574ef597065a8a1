//! What a new function takes over from the one that its code came from: attributes and debug information.

use llathe_ir::{Attr, AttrKind, AttrList, Context, DiKind, Global, Linkage, Location, Md, MdNode, MdOperand, Symbol};

use crate::module::edits::function_mut;
use crate::module::inline::attributes::{INHERITED, SHARED};

/// Attributes that say how code is to be compiled, and so hold for any part of it, beside those that inlining compares.
const KEPT: &[AttrKind] = {
    use AttrKind::*;
    &[
        Cold,
        DisableSanitizerInstrumentation,
        FnRetThunkExtern,
        MinSize,
        MustProgress,
        NoDuplicate,
        NoFree,
        NoRedZone,
        NoSanitizeBounds,
        NoSanitizeCoverage,
        NoUnwind,
        OptDebug,
        OptForFuzzing,
        OptSize,
        SkipProfile,
        Ssp,
        SspReq,
        SspStrong,
        UwTable,
        VScaleRange,
    ]
};
/// Beginnings of string attributes that are about the function as a whole.
const OWN_KEYS: [&str; 6] = ["wasm-", "alloc-", "thunk", "interrupt", "patchable-function", "instrument-function"];

/// Makes `new` an internal function like `old`, and gives its subprogram if `old` has one.
pub(crate) fn inherit(cx: &mut Context, old: Global, new: Global) -> Option<Md> {
    inherit_code(cx, old, new);
    let original = cx.attachment(cx.global(old).attachments, Symbol::DBG);
    let subprogram = original.and_then(|node| describe(cx, node, cx.global(new).name()));
    cx.global_mut(new).attachments = cx.with_attachment(Default::default(), Symbol::DBG, subprogram);
    subprogram
}

/// The same, without debug information.
pub(crate) fn inherit_code(cx: &mut Context, old: Global, new: Global) {
    let data = cx.global(old).clone();
    let info = data.as_function().expect("it is a function");
    let holds = |attr: &&Attr| match **attr {
        Attr::Keyword(kind, _) => [KEPT, SHARED, INHERITED].iter().any(|list| list.contains(&kind)),
        Attr::String(key, _) => !OWN_KEYS.iter().any(|prefix| cx.bytes(key).starts_with(prefix.as_bytes())),
    };
    let attrs = cx.attr_set(cx.attrs(cx.function_attrs(info.attrs)).iter().filter(holds).copied());
    let attrs = cx.with_function_attrs(AttrList::EMPTY, attrs);
    let made = function_mut(cx, new);
    (made.attrs, made.gc, made.personality) = (attrs, info.gc, info.personality);
    let made = cx.global_mut(new);
    (made.linkage, made.address_space) = (Linkage::Internal, data.address_space);
    // The section of a function in a comdat goes with that.
    (made.section, made.partition) = (data.section.filter(|_| data.comdat.is_none()), data.partition);
}

fn describe(cx: &Context, original: Md, name: Symbol) -> Option<Md> {
    let MdNode::Record(DiKind::Subprogram, fields) = cx.md(original) else { return None };
    let is_own = |key| matches!(cx.bytes(key), b"name" | b"linkageName" | b"declaration" | b"retainedNodes");
    let shared = fields.iter().copied().filter(|field| !is_own(field.0));
    let fields = [(Symbol::NAME, MdOperand::String(name))].into_iter().chain(shared).collect();
    Some(cx.distinct_md(MdNode::Record(DiKind::Subprogram, fields)))
}

/// The line of the original function that `loc` belongs to, as a location in `subprogram`.
pub(super) fn moved_location(cx: &Context, loc: Md, subprogram: Md) -> Option<Md> {
    let chain = std::iter::successors(cx.md_location(loc), |inner| cx.md_location(inner.inlined_at?));
    let outermost = chain.take(cx.metadata_count()).last()?;
    Some(cx.intern_md(MdNode::Location(Location { scope: subprogram, inlined_at: None, ..*outermost })))
}

/// A location in `scope` that names no line.
pub(crate) fn no_line(cx: &Context, scope: Md) -> Md {
    let location =
        Location { line: 0, column: 0, scope, inlined_at: None, implicit: false, atom_group: 0, atom_rank: 0 };
    cx.intern_md(MdNode::Location(location))
}
