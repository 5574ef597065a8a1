//! The runtime library: the routines that generated code calls, and those of them that a module can carry.
//!
//! The helpers that it carries are each a module in IR text, with the names and signatures of their namesakes
//! in compiler-rt and libm. No helper calls anything.

mod libcalls;
mod math;

pub use libcalls::is_runtime_call;
use libcalls::{Definition, TABLE};
pub(crate) use libcalls::{Libcall, Scope, objective_c_function};
pub(crate) use math::math_library;

/// The scope of the helper with this name, and its IR text.
pub(crate) fn helper(name: &str) -> Option<(Scope, String)> {
    let Definition { scope, template, args } = TABLE.iter().find(|row| row.name == name)?.definition?;
    let args = [name].into_iter().chain(args.iter().copied()).enumerate();
    Some((scope, args.fold(template.to_owned(), |text, (index, arg)| text.replace(&format!("${index}"), arg))))
}
