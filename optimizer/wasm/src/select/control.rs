//! Parameters, phis and terminators.

use cranelift_entity::EntityRef;
use llathe_ir::{Block, Inst, Op as IrOp, Sort, Type, Value};

use super::{Extension, Selected, Selector, UpperBits, width};
use crate::ValType;
use crate::code::{Cases, Exit, Test};
use crate::graph::{Groups, NONE};
use crate::ssa::{Kind, Val};
use crate::target_op::TargetOp;

/// A value that a phi takes from one block, and the form in which it takes it.
#[derive(Clone, Copy)]
struct Input {
    source: u32,
    phi: Val,
    value: Value,
    extension: Option<Extension>,
}

/// The inputs of all phis, by the block that they come from.
pub(super) struct Edges {
    inputs: Vec<Input>,
    by_source: Groups,
}

impl Selector<'_> {
    pub(super) fn select_parameters(&mut self) {
        for (index, parameter) in (0..).zip(self.f.params()) {
            let ty = self.f.type_of(parameter);
            let value = self.out.add_input(0, Kind::Parameter, ValType::of(ty));
            let extension = Extension::stated(self.cx, &[self.legalized.param_attrs(self.f, index)]);
            let upper =
                extension.map_or(UpperBits::UNKNOWN, |it| UpperBits::extended(it, width(ty)).within(width(ty) > 32));
            self.parameters.push(Selected::new(value, upper));
        }
    }

    pub(super) fn result_extension(&self) -> Option<Extension> {
        Extension::stated(self.cx, &[self.cx.result_attrs(self.cx.global_attrs(self.f.id))])
    }

    /// Makes the phis ahead of everything else, since blocks above them copy to them.
    pub(super) fn declare_phis(&mut self) -> Edges {
        let (f, order) = (self.f, self.cfg.reverse_postorder());
        let mut inputs = Vec::new();
        let mut last_phi = vec![NONE; order.len()];
        for (position, &block) in (0..).zip(order) {
            for inst in f.phis(block) {
                if self.only_input(inst).is_some() {
                    continue;
                }
                let ty = f.result_type(inst);
                let phi = self.out.add_input(position, Kind::Phi, ValType::of(ty));
                let extension = match ty {
                    Type::I1 => Some(Extension::Zero),
                    _ if matches!(width(ty), 32 | 64) => None,
                    _ => self.wanted_extension(inst),
                };
                let upper = extension.map_or(UpperBits::UNKNOWN, |it| UpperBits::UNKNOWN.promised(it, width(ty)));
                self.results[inst.index()] = Selected::new(phi, upper);
                for (value, source) in f.incoming(inst) {
                    // Any bits will do for an undefined value, unless the upper ones are relied on.
                    let matters =
                        !self.cx.is_poison(value) && (extension.is_some() || !self.cx.is_undef_or_poison(value));
                    if let Some(source) = self.cfg.position(source).filter(|_| matters)
                        && std::mem::replace(&mut last_phi[source], phi) != phi
                    {
                        inputs.push(Input { source: source as u32, phi, value, extension });
                    }
                }
            }
        }
        Edges { by_source: Groups::new(order.len(), inputs.iter().map(|input| input.source).zip(0..)), inputs }
    }

    /// The value of a phi that has the same one on every edge.
    fn only_input(&self, phi: Inst) -> Option<Value> {
        let mut inputs = self.f.incoming(phi).filter(|&(_, source)| self.cfg.is_reachable(source));
        let (first, _) = inputs.next()?;
        inputs.all(|(value, _)| value == first).then_some(first)
    }

    pub(super) fn select_phi(&mut self, inst: Inst) -> Option<Selected> {
        self.only_input(inst).map(|value| self.get(value))
    }

    pub(super) fn select_copies(&mut self, edges: &Edges) {
        for &index in edges.by_source.of(self.block) {
            let Input { phi, value, extension, .. } = edges.inputs[index as usize];
            let value = self.maybe_extended(value, extension).value;
            self.out.add_copy(phi, value);
        }
    }

    pub(super) fn position(&self, block: Block) -> u32 {
        self.cfg.position(block).expect("a successor is reachable") as u32
    }

    pub(super) fn select_terminator(&mut self, inst: Inst) {
        let f = self.f;
        let operands = f.body().operands(inst);
        let target = |this: &Self, index| this.position(f.block_operand(inst, index));
        let (exit, operand) = match f.op(inst) {
            IrOp::Br => {
                self.close_frame(false);
                (Exit::Jump(target(self, 0)), None)
            }
            IrOp::CondBr => {
                let (value, negated) = self.condition(operands[0]);
                (Exit::Branch(Test::NONZERO.negated_if(negated), [target(self, 1), target(self, 2)]), Some(value))
            }
            IrOp::Switch if TargetOp::is_try(f, inst) => (self.select_try(inst, target(self, 1)), None),
            IrOp::Switch => self.select_switch(inst, target(self, 1)),
            IrOp::IndirectBr if operands.len() > 1 => self.select_indirect_branch(inst),
            IrOp::Ret if std::mem::take(&mut self.has_left) => (Exit::Unreachable, None),
            IrOp::Ret if operands.len() > 1 => {
                let values = self.values(operands);
                self.close_frame(true);
                return self.out.end_block(Exit::Return, &values);
            }
            IrOp::Ret => {
                let value = operands.first().map(|&value| self.maybe_extended(value, self.result_extension()).value);
                self.close_frame(true);
                (Exit::Return, value)
            }
            IrOp::Unreachable | IrOp::IndirectBr => (Exit::Unreachable, None),
            op => {
                self.fail(Type::I32, format!("`{}` cannot be compiled for wasm32", op.keyword()));
                (Exit::Unreachable, None)
            }
        };
        self.out.end_block(exit, operand.as_slice());
    }

    fn select_switch(&mut self, inst: Inst, default: u32) -> (Exit, Option<Val>) {
        let operand = self.f.operand(inst, 0);
        let extension = self.cheaper_extension(&[operand]);
        let value = self.extended(operand, extension).value;
        let width = width(self.f.type_of(operand));
        let extension = if matches!(width, 32 | 64) { Extension::Sign } else { extension };
        let number = |case| extension.apply(self.cx.as_i64(case).unwrap_or_default(), width);
        let cases = self.f.cases(inst).map(|(case, block)| (number(case), self.position(block)));
        (switch(cases.collect(), default, width > 32), Some(value))
    }

    /// The address of a block is the number of its label.
    fn select_indirect_branch(&mut self, inst: Inst) -> (Exit, Option<Val>) {
        let f = self.f;
        let mut targets: Vec<Block> = f.successors(f.block_of(inst)).collect();
        targets.sort_values();
        let labels = f.labels().iter().filter(|(_, block)| targets.binary_search(block).is_ok());
        let mut cases: Vec<(i64, u32)> =
            labels.map(|&(label, block)| (self.module.label(f.id, label).into(), self.position(block))).collect();
        // No address leads to a target that has no label, but the edge stays in the graph.
        let unlabelled = targets.iter().filter(|&&block| !f.is_address_taken(block));
        cases.extend((1..).zip(unlabelled).map(|(count, &block)| (-count, self.position(block))));
        let default = cases.iter().max().map_or(self.position(targets[0]), |&(_, target)| target);
        (switch(cases, default, false), Some(self.get(f.operand(inst, 0)).value))
    }
}

fn switch(mut cases: Vec<(i64, u32)>, default: u32, wide: bool) -> Exit {
    cases.sort_values();
    let (values, mut targets): (Vec<i64>, Vec<u32>) = cases.into_iter().unzip();
    targets.push(default);
    Exit::Switch(Box::new(Cases { wide, values, targets }))
}
