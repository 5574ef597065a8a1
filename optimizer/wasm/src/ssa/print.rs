//! The listings of a function on SSA values. `v3` is a value, and `b2` a block.

use super::sink::{Placement, REMATERIALIZED};
use super::{Function, Kind, Source, Stacked, Val};
use crate::code::print::{Printer, join};
use crate::graph::{Groups, NONE};

fn name(value: &Val) -> String {
    format!("v{value}")
}

impl Function {
    /// All that was selected or, with a placement, what is needed and where it goes.
    pub fn listing(&self, printer: &Printer, placement: Option<&Placement>) -> String {
        let block_of = |value: Val| match (placement, self.inst(value)) {
            (Some(placement), _) => placement.block[value as usize],
            (None, inst) if inst.is_cancelled() => NONE,
            (None, inst) => inst.home,
        };
        let values = 0..self.insts.len() as Val;
        let placed = values.clone().map(|value| (block_of(value), value)).filter(|&(block, _)| block < REMATERIALIZED);
        let members = Groups::new(self.blocks.len(), placed);
        let line = |value| format!("  {}\n", self.inst_text(printer, value));

        let mut text: String = values.filter(|&value| block_of(value) == REMATERIALIZED).map(line).collect();
        if !text.is_empty() {
            text.insert_str(0, "rematerialized:\n");
        }
        for (index, block) in (0..).zip(&self.blocks) {
            text += &format!("b{index}:\n");
            text.extend(members.of(index).iter().copied().map(line));
            let copies = self.copies(block).iter().filter(|copy| block_of(copy.phi) != NONE);
            text.extend(copies.map(|copy| format!("  v{} <- v{}\n", copy.phi, copy.value)));
            text += &format!("  {}\n", printer.exit(&block.exit, self.exit_operands(block).iter().map(name)));
        }
        text
    }

    fn inst_text(&self, printer: &Printer, value: Val) -> String {
        let (inst, operands) = (self.inst(value), self.operands(value));
        let apply = |operands: &[Val]| join([printer.op(inst.op), join(operands.iter().map(name), ", ")], " ");
        match (inst.kind, inst.ty) {
            (Kind::Parameter, Some(ty)) => format!("v{value} = param {ty}"),
            (Kind::Phi, Some(ty)) => format!("v{value} = phi {ty}"),
            (Kind::Guarded, _) => format!("if v{}: {}", operands[0], apply(&operands[1..])),
            (_, Some(_)) => format!("v{value} = {}", apply(operands)),
            (_, None) => apply(operands),
        }
    }
}

impl Stacked {
    pub fn listing(&self, function: &Function, printer: &Printer) -> String {
        let (mut text, mut phis) = (String::new(), self.phis.iter().peekable());
        for (index, block) in (0..).zip(&self.blocks) {
            text += &format!("b{index}:\n");
            while let Some(&(_, phi)) = phis.next_if(|&&(home, _)| home == index) {
                text += &format!("  {}\n", function.inst_text(printer, phi));
            }
            for mut op in self.ops[block.ops.clone()].iter().copied() {
                text += &match (op.opcode(), op.local_mut()) {
                    (Some(opcode), Some(value)) => format!("  {opcode} v{value}\n"),
                    _ => format!("  {}\n", printer.op(op)),
                };
            }
            for copy in &self.copies[block.copies.clone()] {
                let source = match copy.source {
                    Source::Stack => "stack".into(),
                    Source::Local => name(&copy.value),
                    Source::Constant => printer.op(function.inst(copy.value).op),
                };
                text += &format!("  v{} <- {source}\n", copy.phi);
            }
            text += &format!("  {}\n", printer.exit(&block.exit, std::iter::empty()));
        }
        text
    }
}
