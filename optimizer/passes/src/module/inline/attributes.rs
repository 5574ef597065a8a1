//! Whether a callee's code keeps its meaning and its protections under the attributes of a caller.
//!
//! Functions are worked on in parallel, so a caller's attributes cannot change. Where LLVM's inliner would add the
//! callee's to them, the call stays.

use llathe_ir::{Attr, AttrKind, AttrSet, Context, DenormalMode, FloatKind, Symbol};

use crate::analysis::library::forbids_builtin;

/// Attributes that caller and callee must agree on.
pub(crate) const SHARED: &[AttrKind] = {
    use AttrKind::*;
    &[
        NoProfile,
        SafeStack,
        SanitizeAddress,
        SanitizeAllocToken,
        SanitizeHwAddress,
        SanitizeMemory,
        SanitizeMemTag,
        SanitizeNumericalStability,
        SanitizeRealtime,
        SanitizeRealtimeBlocking,
        SanitizeThread,
        SanitizeType,
        ShadowCallStack,
        StrictFp,
    ]
};
/// Beginnings of string attributes of the same kind.
const SHARED_KEYS: [&str; 4] = ["aarch64_", "branch-protection-pauth-lr", "sign-return-address", "use-sample-profile"];
/// Attributes that the callee's code relies on, so that the caller must have them too.
pub(crate) const INHERITED: &[AttrKind] =
    &[AttrKind::NullPointerIsValid, AttrKind::NoImplicitFloat, AttrKind::SpeculativeLoadHardening];
const INHERITED_KEYS: [&str; 5] =
    ["no-builtins", "no-jump-tables", "disable-tail-calls", "probe-stack", "stack-probe-size"];

pub(super) fn are_compatible(cx: &Context, caller: AttrSet, callee: AttrSet, is_forced: bool) -> bool {
    let is_listed = |list: &[&str], key| list.iter().any(|prefix| cx.bytes(key).starts_with(prefix.as_bytes()));
    let is_met = |attr: &Attr| match *attr {
        Attr::Keyword(kind, _) => !INHERITED.contains(&kind) || cx.has_attr(caller, kind),
        Attr::String(key, value) if cx.string_attr(caller, key) == Some(value) => true,
        Attr::String(Symbol::TARGET_FEATURES, wanted) => {
            let available = cx.bytes(cx.string_attr(caller, Symbol::TARGET_FEATURES).unwrap_or_default());
            let mut enabled = cx.bytes(wanted).split(|&byte| byte == b',').filter(|feature| feature.starts_with(b"+"));
            enabled.all(|feature| available.split(|&byte| byte == b',').any(|other| other == feature))
        }
        Attr::String(Symbol::TARGET_CPU, cpu) => matches!(cx.bytes(cpu), b"generic" | b"x86-64" | b"mvp"),
        // On x86 it decides how wide vectors are passed.
        Attr::String(key, wanted) if cx.bytes(key) == b"min-legal-vector-width" => {
            let bits = |value| cx.text(value).parse::<u32>().ok();
            cx.string_attr(caller, key).is_none_or(|available| bits(wanted) <= bits(available))
        }
        Attr::String(key, value) => match cx.bytes(key).strip_prefix(b"no-builtin-") {
            Some(name) => forbids_builtin(cx, caller, name),
            None => cx.bytes(value) == b"false" || !is_listed(&INHERITED_KEYS, key) && !is_listed(&SHARED_KEYS, key),
        },
    };
    // The caller's licence to assume no NaNs, and the like, would extend to the callee's code.
    let is_allowed = |attr: &Attr| match *attr {
        Attr::String(key, value)
            if cx.bytes(key).ends_with(b"-fp-math") && cx.bytes(value) == b"true" || is_listed(&SHARED_KEYS, key) =>
        {
            cx.string_attr(callee, key) == Some(value)
        }
        _ => true,
    };
    let [ours, theirs] = [caller, callee].map(|attrs| protector_level(cx, attrs));
    SHARED.iter().all(|&kind| cx.has_attr(caller, kind) == cx.has_attr(callee, kind))
        // A function without a protector has asked for none, also in what it forces in.
        && (ours >= theirs || is_forced && ours.is_none())
        && [FloatKind::Float, FloatKind::Double].into_iter().all(|kind| {
            let [ours, theirs] = [caller, callee].map(|attrs| cx.denormal_modes(attrs, kind));
            let suits = |ours, theirs| ours == theirs || theirs == DenormalMode::Dynamic;
            suits(ours.output, theirs.output) && suits(ours.input, theirs.input)
        })
        && cx.attrs(callee).iter().all(is_met)
        && cx.attrs(caller).iter().all(is_allowed)
}

fn protector_level(cx: &Context, attrs: AttrSet) -> Option<usize> {
    [AttrKind::Ssp, AttrKind::SspStrong, AttrKind::SspReq].iter().rposition(|&kind| cx.has_attr(attrs, kind))
}
