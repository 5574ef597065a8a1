//! Sections whose members a program reaches without naming them.

use llathe_ir::{Context, GlobalData, StartupSection};

/// Whether the variable's section lists functions that may run at the start.
pub(super) fn lists_constructors(cx: &Context, data: &GlobalData) -> bool {
    let kind = data.section.and_then(|section| StartupSection::from_name(&cx.text(section)));
    kind.is_some_and(|kind| kind != StartupSection::Destructors)
}

/// Whether `data` is a variable that counts by being in its section: the runtime walks that, or the linker marks its
/// ends with `__start_NAME` and `__stop_NAME`, which it does if the name is an identifier.
pub(super) fn is_collected(cx: &Context, data: &GlobalData) -> bool {
    let is_identifier = |name: &[u8]| name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    data.as_variable().is_some()
        && data.section.is_some_and(|section| {
            let name = cx.text(section);
            is_identifier(name.as_bytes())
                || name.starts_with(".custom_section.")
                || StartupSection::from_name(&name).is_some()
        })
}
