//! The runtime library: the routines that generated code calls, and those of them that a module can carry.
//!
//! The helpers that it carries are a module of their own, in IR text, with the names and signatures of their namesakes
//! in compiler-rt and libm. No helper calls anything, so each can be taken alone.

mod libcalls;
mod math;

use libcalls::TABLE;
pub use libcalls::is_runtime_call;
pub(crate) use libcalls::{Libcall, Scope, objective_c_function};
pub(crate) use math::math_library;

/// The helpers, as IR text.
pub(crate) fn source() -> String {
    let instances = TABLE.iter().filter_map(|row| {
        let definition = row.definition?;
        let args = [row.name].into_iter().chain(definition.args.iter().copied()).enumerate();
        Some(args.fold(definition.template.to_owned(), |text, (index, arg)| text.replace(&format!("${index}"), arg)))
    });
    instances.collect()
}

/// The scope of a function that [`source`] defines.
pub(crate) fn scope(name: &str) -> Option<Scope> {
    Some(TABLE.iter().find(|row| row.name == name)?.definition?.scope)
}
