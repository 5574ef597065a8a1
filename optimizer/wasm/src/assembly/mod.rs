//! Assembly in the syntax that clang takes for WebAssembly: its statements, and the symbols that it declares.
//!
//! The instructions of inline assembly are lowered in `legalize`.

mod directives;
mod typing;

use llathe_ir::{Context, Sort};

pub(crate) use directives::{declare, is_declaration};
pub(crate) use typing::accepts;

/// A label, a directive or an instruction.
pub(crate) struct Statement<'a> {
    /// The first word, with the colon of a label.
    pub name: &'a str,
    pub operands: Vec<&'a str>,
}

pub(crate) fn statements(text: &str) -> Vec<Statement<'_>> {
    let mut statements = Vec::new();
    for line in text.lines().flat_map(|line| line.split('#').next().unwrap_or_default().split(';')) {
        let mut words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        while let Some(name) = words.next() {
            let operands = if name.ends_with(':') { Vec::new() } else { words.by_ref().collect() };
            statements.push(Statement { name, operands });
        }
    }
    statements
}

/// Each template of inline assembly once, in an order that does not depend on threads.
pub(crate) fn templates(cx: &Context) -> Vec<String> {
    let mut templates: Vec<String> = cx.inline_assemblies().map(|it| cx.text(it.template).into()).collect();
    templates.sort_values();
    templates.dedup();
    templates
}

/// The symbol that an operand such as `name+4` starts with, and the rest.
pub(crate) fn split_symbol(operand: &str) -> Option<(&str, &str)> {
    let is_part = |it: char| it.is_ascii_alphanumeric() || matches!(it, '_' | '.');
    let parts = operand.split_at(operand.find(|it| !is_part(it)).unwrap_or(operand.len()));
    operand.starts_with(|it: char| is_part(it) && !it.is_ascii_digit()).then_some(parts)
}
