//! Control flow: the edges that never run without exceptions, wide switches, and branches and loops for rules to emit.

use llathe_ir::graph::Cfg;
use llathe_ir::{BinOp, Block, Editor, Inst, IntPredicate, Op, Type, Value};

use super::lowering::{Lowering, Values};

/// Turns `invoke` and `callbr` into calls and deletes the blocks that this cuts off. Says whether anything changed.
///
/// Pads are only left where nothing throws or the user has switched exceptions off, and the only assembly that
/// compiles is empty, so it never jumps.
pub(super) fn remove_unwinding(ed: &mut Editor<'_>, illegal: &[Inst]) -> bool {
    let before = ed.edit_count();
    let mut has_pads = false;
    for &inst in illegal {
        has_pads |= ed.op(inst).is_pad();
        match ed.op(inst) {
            Op::Invoke(info) | Op::CallBr(info) => {
                let block = ed.block_of(inst);
                let targets: Vec<Block> = ed.successors(block).collect();
                if let Op::CallBr(_) = ed.op(inst) {
                    targets[1..].iter().for_each(|&target| ed.remove_incoming_edge(target, block));
                }
                let len = ed.operands(inst).len() - targets.len();
                ed.truncate_operands(inst, len);
                ed.set_op(inst, Op::Call(info));
                ed.at_end(block).like(inst).br(targets[0]);
            }
            Op::Resume => ed.rewrite(inst, Op::Unreachable, &[]),
            _ => {}
        }
    }
    if ed.edit_count() == before && !has_pads {
        return false;
    }
    delete_unreachable(ed);
    true
}

pub(crate) fn delete_unreachable(ed: &mut Editor<'_>) {
    let cfg = Cfg::new(ed);
    let dead: Vec<Block> = ed.blocks().filter(|&block| !cfg.is_reachable(block)).collect();
    ed.delete_blocks(&dead);
}

impl Lowering<'_, '_> {
    /// Switches on the position of the case that matches, which keeps the edges as they are.
    pub fn lower_switch(&self, operands: &[Value]) -> Value {
        let mut operands = operands.to_vec();
        let value = operands[0];
        operands[0] = self.cx.int(Type::I32, 0);
        for (position, index) in (1..).zip((2..operands.len()).step_by(2)) {
            let position = self.cx.int(Type::I32, position);
            operands[0] = self.select(self.icmp(IntPredicate::Eq, value, operands[index]), position, operands[0]);
            operands[index] = position;
        }
        self.emit_legal(Op::Switch, Type::VOID, &operands)
    }

    /// Emits a loop that applies `step` to a state `count` times, which is at least once. Gives the last state.
    pub fn repeat<const N: usize>(
        &self,
        count: u32,
        start: [Value; N],
        step: impl FnOnce([Value; N]) -> [Value; N],
    ) -> [Value; N] {
        let point = self.point.get();
        let start_leaves = start.map(|value| self.leaves(value));
        let (before, body, latch) = self.open_loop(point);
        let (iv, iv_phi) = self.add_phis(body, Type::I32);
        let state: [(Value, Values); N] = start.map(|value| self.add_phis(body, self.type_of(value)));

        self.point.set(latch);
        let next = step(state.each_ref().map(|(value, _)| *value));
        let remaining = self.binary_with(BinOp::Add, iv, -1);
        let again = self.test(IntPredicate::Ne, remaining, 0);
        self.ed().set_operand(latch, 0, again);

        let end = self.f().block_of(latch);
        self.add_incoming(&iv_phi, &[self.number(iv, count.into())], before);
        self.add_incoming(&iv_phi, &[remaining], end);
        for (((_, phis), first), next) in state.iter().zip(&start_leaves).zip(next) {
            self.add_incoming(phis, first, before);
            self.add_incoming(phis, &self.leaves(next), end);
        }
        self.point.set(point);
        next
    }

    /// Emits what `yes` and `no` do on the two sides of a branch.
    pub fn branch(&self, condition: Value, yes: &dyn Fn(), no: &dyn Fn()) {
        let point = self.point.get();
        let (before, after) = self.split_before(point);
        let sides = [no, yes].map(|side| {
            let block = self.ed().add_block_after(before);
            self.point.set(self.ed().at_end(block).like(point).br(after));
            side();
            Value::from(block)
        });
        let enter = self.f().terminator(before);
        self.ed().rewrite(enter, Op::CondBr, &[condition, sides[1], sides[0]]);
        self.point.set(point);
    }

    /// Puts an empty loop before `point`. Gives the block before it, its body, and its branch, which has no condition yet.
    pub fn open_loop(&self, point: Inst) -> (Block, Block, Inst) {
        let ((before, after), mut ed) = (self.split_before(point), self.ed());
        let (body, enter) = (ed.add_block_after(before), ed.terminator(before));
        ed.set_operand(enter, 0, body);
        (before, body, ed.at_end(body).like(point).cond_br(Value::FALSE, body, after))
    }

    /// Starts a new block at `point`. Gives the old one and the new one.
    fn split_before(&self, point: Inst) -> (Block, Block) {
        let mut ed = self.ed();
        let before = ed.block_of(point);
        if before == ed.entry() {
            // An alloca that left the entry block would leave the fixed frame.
            let rest = std::iter::successors(ed.next_inst(point), |&inst| ed.next_inst(inst));
            let allocas: Vec<Inst> = rest.filter(|&inst| ed.is_static_alloca(inst)).collect();
            allocas.into_iter().for_each(|alloca| ed.move_before(point, alloca));
        }
        (before, ed.split_block(point))
    }
}
