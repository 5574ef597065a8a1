//! Orders each block's instructions so that most operands arrive on the stack.
//!
//! A block is written from its end to its start. When the last unwritten use of a value is met, that use is the first
//! to run, so the definition goes right there: with a `local.tee` if there are other uses. If effects forbid the move,
//! the value may still wait on the stack while the statements in between run. Linear in the size of the function.

use std::ops::Range;

use llathe_ir::Sort;

use super::sink::{Placement, REMATERIALIZED};
use super::{Block, Function, Kind, Val};
use crate::code::{Exit, Op, Test, opcode};
use crate::graph::{Groups, NONE};

/// Where a phi's next value comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    /// The block left it on the stack, above those of earlier copies.
    Stack,
    Local,
    Constant,
}

#[derive(Clone, Copy)]
pub(crate) struct StackedCopy {
    pub phi: Val,
    pub value: Val,
    pub source: Source,
}

/// The instructions run, then all copies at once, then the exit, whose operands lie beneath those of the copies.
pub(crate) struct StackedBlock {
    pub ops: Range<usize>,
    pub copies: Range<usize>,
    pub exit: Exit,
}

/// A function as stack code in which each value that leaves the stack has a local of its own number.
#[derive(Default)]
pub(crate) struct Stacked {
    pub blocks: Vec<StackedBlock>,
    pub ops: Vec<Op>,
    /// With debug information, the step of each instruction that has one of its own, and else `NONE`.
    pub steps: Vec<u32>,
    pub copies: Vec<StackedCopy>,
    /// The phis that are needed, with their blocks, in the order of those.
    pub phis: Vec<(u32, Val)>,
}

pub(crate) fn stackify(function: &Function, placement: &Placement) -> Stacked {
    let placed = (0..).zip(&placement.block).filter(|&(_, &block)| block < REMATERIALIZED);
    let members = Groups::new(function.blocks.len(), placed.map(|(value, &block)| (block, value)));
    let mut stackifier = Stackifier {
        function,
        placement,
        out: Stacked { ops: Vec::with_capacity(2 * function.insts.len()), ..Stacked::default() },
        block: 0,
        unwritten_uses: vec![0; function.insts.len()],
        written: vec![false; function.insts.len()],
        statements: Vec::new(),
        writes: Vec::new(),
        accesses: Vec::new(),
        work: Vec::new(),
        guarded: false,
        in_copies: false,
    };
    for (index, block) in (0..).zip(&function.blocks) {
        stackifier.block = index;
        stackifier.write_block(block, members.of(index));
    }
    stackifier.out
}

#[derive(Clone, Copy)]
enum Task {
    /// Put this value on the stack.
    Operand(Val),
    /// Write the statements that follow this value, and then the value, leaving it on the stack.
    After(Val),
    /// Write the `if` of a guarded instruction.
    Guard,
}

struct Stackifier<'a> {
    function: &'a Function,
    placement: &'a Placement,
    out: Stacked,
    block: u32,
    /// For the values of this block, their uses in it that are still to be written.
    unwritten_uses: Vec<u32>,
    written: Vec<bool>,
    /// The block's instructions in order: all, those that write, and those that read or write.
    statements: Vec<Val>,
    writes: Vec<Val>,
    accesses: Vec<Val>,
    /// Each task comes with a bound above every value that it or a task beneath it waits for.
    work: Vec<(Task, Val)>,
    /// Whether the code being written may be skipped.
    guarded: bool,
    /// Whether the copies are being written, for which the exit's operands and other copies wait unlisted.
    in_copies: bool,
}

impl Stackifier<'_> {
    fn write_block(&mut self, block: &Block, members: &[Val]) {
        let function = self.function;
        let (first_op, first_copy) = (self.out.ops.len(), self.out.copies.len());
        members.iter().for_each(|&value| self.enlist(value));
        let mut exit = block.exit.clone();
        let mut operands = function.exit_operands(block);
        operands.iter().for_each(|&operand| self.count_use(operand));
        if let Exit::Branch(test, _) = &mut exit
            && let Some(comparison) = self.sole_comparison(operands[0])
        {
            self.written[operands[0] as usize] = true;
            operands = function.operands(operands[0]);
            *test = Test::comparing(comparison).negated_if(test.negated);
        }

        self.in_copies = true;
        self.write_copies(block);
        self.in_copies = false;
        // A phi that is returned waits beneath the epilogue, so that it can arrive on the stack.
        let waits = exit == Exit::Return && matches!(*operands, [result] if self.is_lone_phi(result));
        self.push_operands(if waits { &[] } else { operands });
        self.run();
        while let Some(value) = self.next_statement(0) {
            self.write_statement(value);
            self.run();
        }
        self.out.ops.extend(waits.then(|| Op::Take(operands[0])));
        self.writes.clear();
        self.accesses.clear();
        self.out.ops[first_op..].reverse();
        if function.steps.is_some() {
            self.out.steps.resize(self.out.ops.len(), NONE);
            self.out.steps[first_op..].reverse();
        }
        let (ops, copies) = (first_op..self.out.ops.len(), first_copy..self.out.copies.len());
        self.out.blocks.push(StackedBlock { ops, copies, exit });
    }

    fn enlist(&mut self, value: Val) {
        match self.function.inst(value).kind {
            Kind::Parameter => return,
            Kind::Phi => return self.out.phis.push((self.block, value)),
            Kind::Cheap | Kind::Pure => {}
            Kind::Read => self.accesses.push(value),
            Kind::Write | Kind::Guarded => {
                self.accesses.push(value);
                self.writes.push(value);
            }
        }
        self.statements.push(value);
        self.function.operands(value).iter().for_each(|&operand| self.count_use(operand));
    }

    fn count_use(&mut self, value: Val) {
        match self.placement.block[value as usize] {
            // Only a frame address has operands: the frame pointer and a constant.
            REMATERIALIZED => self.function.operands(value).iter().for_each(|&operand| self.count_use(operand)),
            block if block == self.block => self.unwritten_uses[value as usize] += 1,
            _ => {}
        }
    }

    fn is_computed_here(&self, value: Val) -> bool {
        self.placement.block[value as usize] == self.block
            && !matches!(self.function.inst(value).kind, Kind::Parameter | Kind::Phi)
    }

    fn has_one_use(&self, value: Val) -> bool {
        self.placement.uses[value as usize] == 1
    }

    /// Whether a value is a phi of this block, which has its only use.
    fn is_lone_phi(&self, value: Val) -> bool {
        let is_here = self.placement.block[value as usize] == self.block;
        is_here && self.function.inst(value).kind == Kind::Phi && self.has_one_use(value)
    }

    fn sole_comparison(&self, value: Val) -> Option<opcode::Opcode> {
        let Op::Plain(code) = self.function.inst(value).op else { return None };
        (code.is_comparison() && self.is_computed_here(value) && self.has_one_use(value)).then_some(code)
    }

    /// Computes the phis' next values as late as possible, when their current ones are no longer needed.
    fn write_copies(&mut self, block: &Block) {
        let function = self.function;
        let first = self.out.copies.len();
        for copy in function.copies(block).iter().filter(|copy| self.placement.block[copy.phi as usize] != NONE) {
            let source = if function.is_constant(copy.value) { Source::Constant } else { Source::Local };
            self.out.copies.push(StackedCopy { phi: copy.phi, value: copy.value, source });
        }
        self.out.copies[first..].sort_on(|copy| copy.value);
        let end = self.out.copies.len();
        let computed =
            |this: &Self, index: usize| Some(this.out.copies[index]).filter(|copy| copy.source == Source::Local);
        for index in first..end {
            computed(self, index).inspect(|copy| self.count_use(copy.value));
        }
        for index in (first..end).rev() {
            let Some(StackedCopy { value, .. }) = computed(self, index) else { continue };
            if self.placement.block[value as usize] == REMATERIALIZED
                || self.is_computed_here(value) && self.has_one_use(value) && self.can_move_here(value)
            {
                self.out.copies[index].source = Source::Stack;
                self.push_operand(value);
                self.run();
            }
        }
        for index in (first..end).rev() {
            let Some(StackedCopy { value, .. }) = computed(self, index) else { continue };
            if self.take_use(value) && self.function.inst(value).kind == Kind::Pure {
                self.out.ops.push(Op::Set(value));
                self.write_definition(value);
                self.run();
            }
        }
    }

    /// Counts one use as written, and tells whether the definition could now be written.
    fn take_use(&mut self, value: Val) -> bool {
        if !self.is_computed_here(value) {
            return false;
        }
        self.unwritten_uses[value as usize] -= 1;
        self.unwritten_uses[value as usize] == 0
    }

    /// Whether no unwritten instruction after `value` must stay after it.
    fn can_move_here(&mut self, value: Val) -> bool {
        let conflicts = match self.function.inst(value).kind {
            Kind::Read => &mut self.writes,
            Kind::Write | Kind::Guarded => &mut self.accesses,
            _ => return true,
        };
        while conflicts.pop_if(|last| self.written[*last as usize]).is_some() {}
        conflicts.last().is_none_or(|&last| last <= value)
    }

    /// Takes the last unwritten instruction, if it is `lowest` or later.
    fn next_statement(&mut self, lowest: Val) -> Option<Val> {
        while self.statements.pop_if(|last| self.written[*last as usize]).is_some() {}
        self.statements.pop_if(|last| *last >= lowest)
    }

    fn bound(&self) -> Val {
        self.work.last().map_or(0, |&(_, bound)| bound)
    }

    fn run(&mut self) {
        while let Some((task, bound)) = self.work.pop() {
            match task {
                Task::Operand(value) => self.write_operand(value),
                Task::After(value) => match self.next_statement(value + 1) {
                    Some(statement) => {
                        self.work.push((task, bound));
                        self.write_statement(statement);
                    }
                    None => self.write_in_place(value),
                },
                Task::Guard => {
                    self.out.ops.push(Op::If(None));
                    self.guarded = false;
                }
            }
        }
    }

    fn write_statement(&mut self, value: Val) {
        if self.placement.uses[value as usize] > 0 {
            self.out.ops.push(Op::Set(value));
        } else if self.function.inst(value).ty.is_some() {
            self.out.ops.push(Op::Plain(opcode::DROP));
        }
        self.write_definition(value);
    }

    fn write_operand(&mut self, value: Val) {
        if self.placement.block[value as usize] == REMATERIALIZED {
            return self.write_definition(value);
        }
        let kind = self.function.inst(value).kind;
        if self.take_use(value) && (!self.guarded || kind == Kind::Pure && self.has_one_use(value)) {
            if self.can_move_here(value) {
                return self.write_in_place(value);
            }
            // The operands still to be written run before the statements in between, so none may come from those.
            if self.bound() <= value && !self.in_copies {
                return self.work.push((Task::After(value), value + 1));
            }
        }
        self.out.ops.push(if self.is_lone_phi(value) { Op::Take(value) } else { Op::Get(value) });
    }

    fn write_in_place(&mut self, value: Val) {
        if !self.has_one_use(value) {
            self.out.ops.push(Op::Tee(value));
        }
        self.write_definition(value);
    }

    fn write_definition(&mut self, value: Val) {
        let function = self.function;
        let (inst, operands) = (function.inst(value), function.operands(value));
        self.written[value as usize] = true;
        if inst.kind == Kind::Guarded {
            self.out.ops.extend([Op::Plain(opcode::END), inst.op]);
            self.push_operand(operands[0]);
            self.work.push((Task::Guard, self.bound()));
            self.push_operands(&operands[1..]);
            self.guarded = true;
        } else if let (Op::Plain(code), &[a, b]) = (inst.op, operands)
            && a > b
            && self.is_computed_here(a)
            && self.is_computed_here(b)
            && let Some(commuted) = code.commuted()
        {
            // In the order of their definitions, neither operand has to move past the other.
            self.out.ops.push(Op::Plain(commuted));
            self.push_operands(&[b, a]);
        } else {
            self.out.ops.push(inst.op);
            self.push_operands(operands);
        }
        if let Some(steps) = function.steps.as_ref().filter(|_| inst.kind != Kind::Cheap && !inst.shared) {
            self.out.steps.resize(self.out.ops.len() - 1, NONE);
            self.out.steps.push(steps[value as usize]);
        }
    }

    fn push_operands(&mut self, operands: &[Val]) {
        operands.iter().for_each(|&operand| self.push_operand(operand));
    }

    fn push_operand(&mut self, value: Val) {
        let waits_for = if self.is_computed_here(value) {
            value + 1
        } else if self.placement.block[value as usize] == REMATERIALIZED {
            self.function.operands(value).iter().max().map_or(0, |&operand| operand + 1)
        } else {
            0
        };
        self.work.push((Task::Operand(value), self.bound().max(waits_for)));
    }
}
