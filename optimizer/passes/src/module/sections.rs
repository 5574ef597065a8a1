//! Sections whose members a program reaches without naming them.

use llathe_ir::{Context, GlobalData};

/// Whether the variable's section lists functions to run at the start.
pub(super) fn lists_constructors(cx: &Context, data: &GlobalData) -> bool {
    is_in_any(cx, data, &[".init_array", ".preinit_array", ".ctors", ".CRT$X", "__DATA,__mod_init_func"])
}

/// Whether `data` is a variable that counts by being in its section: the runtime walks that, or the linker marks its
/// ends with `__start_NAME` and `__stop_NAME`, which it does if the name is an identifier.
pub(super) fn is_collected(cx: &Context, data: &GlobalData) -> bool {
    let is_identifier = |name: &[u8]| name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    data.as_variable().is_some()
        && data.section.is_some_and(|section| {
            is_identifier(cx.bytes(section))
                || lists_constructors(cx, data)
                || is_in_any(cx, data, &[".fini_array", ".dtors", ".custom_section.", "__DATA,__mod_term_func"])
        })
}

fn is_in_any(cx: &Context, data: &GlobalData, prefixes: &[&str]) -> bool {
    data.section.is_some_and(|section| prefixes.iter().any(|prefix| cx.bytes(section).starts_with(prefix.as_bytes())))
}
