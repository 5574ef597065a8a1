//! Removes and shortens names.

use llathe_ir::{Module, Value};

use crate::choice::Choice;

/// A global's name of up to this many bytes helps a reader more than it is in the way.
const SHORT_NAME: usize = 12;

/// The name of a parameter, block or instruction.
pub(super) fn of_locals(module: &mut Module, choice: &mut Choice<'_>) {
    for mut ed in module.editors() {
        // LLVM's reader finds a numbered block only from above its function.
        let blocks = ed.blocks().filter(|&block| !ed.is_address_taken(block)).map(Value::from);
        let locals = ed.params().chain(blocks).chain(ed.insts().map(Value::from));
        let chosen: Vec<Value> = locals.filter(|&value| !ed.name(value).is_empty() && choice.take()).collect();
        chosen.into_iter().for_each(|value| ed.set_name(value, b""));
    }
}

/// A long name of a global, such as a mangled one, which becomes `f1` or `g1`.
pub(super) fn of_globals(module: &mut Module, choice: &mut Choice<'_>) {
    let mut number = 0;
    for id in choice.singles(module) {
        let cx = &mut module.cx;
        let (name, is_function) = (cx.bytes(cx.global(id).name()), cx.global(id).value_type.is_function());
        if name.len() <= SHORT_NAME || name.starts_with(b"llvm.") || !choice.take() {
            continue;
        }
        loop {
            number += 1;
            let short = cx.symbol(format!("{}{number}", if is_function { 'f' } else { 'g' }));
            if cx.rename_global(id, short).is_ok() {
                break;
            }
        }
    }
}
