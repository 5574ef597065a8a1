//! The listings of a function on locals: as a graph, and as structured code.

use super::Flow;
use crate::ValType;
use crate::code::print::{Printer, join, types};
use crate::code::{Op, opcode};

/// Deeper scopes are indented no further, so that the text stays linear in the size of the function.
const MOST_INDENTATION: usize = 40;

fn header(params: &[ValType], locals: &[ValType]) -> String {
    join(["func".into(), types("param", params), types("local", locals)], " ")
}

impl Flow {
    pub fn listing(&self, printer: &Printer) -> String {
        let (params, locals) = self.locals.split_at(self.parameters);
        let mut text = header(params, locals) + "\n";
        for (index, block) in self.blocks.iter().enumerate() {
            text += &format!("b{index}:\n");
            text.extend(block.ops.iter().map(|&op| format!("  {}\n", printer.op(op))));
            text += &format!("  {}\n", printer.exit(&block.exit, std::iter::empty()));
        }
        text
    }
}

pub(crate) fn structured_listing(params: &[ValType], locals: &[ValType], ops: &[Op], printer: &Printer) -> String {
    let (mut text, mut depth) = (header(params, locals), 1);
    for &op in ops {
        let is_next_arm = matches!(op, Op::Plain(opcode::ELSE | opcode::CATCH_ALL) | Op::Catch(_));
        depth -= usize::from(is_next_arm || op == Op::Plain(opcode::END));
        match op {
            Op::Label(_) | Op::Clause(..) => text.push(' '),
            _ => text += &format!("\n{}", "  ".repeat(depth.min(MOST_INDENTATION))),
        }
        text += &printer.op(op);
        depth += usize::from(is_next_arm || op.opens_scope());
    }
    text + "\n"
}
