//! The uses of globals that the passes do not see. Whoever makes globals internal has to leave these as they are.

use llathe_ir::{Context, Global, GlobalData, Module};

use crate::assembly::{split_symbol, statements, templates};
use crate::runtime::is_runtime_call;

/// Whether a global is used in a way that the IR does not show: as data in a named section, or by generated code.
pub fn is_found_from_outside(cx: &Context, data: &GlobalData) -> bool {
    data.as_variable().is_some() && data.section.is_some() || is_runtime_call(&cx.text(data.name()))
}

/// The words in a piece of assembly that may be the names of globals.
pub fn symbols_in_assembly(text: &str) -> impl Iterator<Item = &str> {
    let operands = statements(text).into_iter().flat_map(|statement| statement.operands);
    operands.filter_map(|operand| Some(split_symbol(operand)?.0))
}

/// The globals whose names stand in the module's assembly, inline assembly included.
pub fn named_by_assembly(module: &Module) -> Vec<Global> {
    let (cx, mut named) = (&module.cx, Vec::new());
    for text in templates(cx).into_iter().chain(module.assembly.iter().map(|&line| cx.text(line).into())) {
        named.extend(symbols_in_assembly(&text).filter_map(|name| cx.find_global(name)));
    }
    named
}
