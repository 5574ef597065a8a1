//! The skeleton for vectorizing and runtime unrolling: a new main loop that does several iterations at a time, in
//! front of the old one, which becomes its remainder loop.
//!
//! ```text
//! preheader:  enough iterations, and no obstacle?   → entry, else → remainder
//! entry → the new loop → middle:  all done?         → exit, else → remainder
//! remainder:  the phis' values so far               → the old loop
//! ```

use llathe_ir::{BinOp, Block, Editor, Inst, IntPredicate, Type, Value};

use super::loop_simplify::{set_incoming, split_edge_to};
use crate::analysis::scev::{Expr, ScalarEvolution};
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::simplify::simplify;

pub(crate) struct LoopSkeleton<'a> {
    target: SimplifiedLoop<'a>,
    factor: u64,
    /// How many iterations the new loop does, and how many there are if it may do them all.
    pub done: Value,
    total: Option<Value>,
    is_too_few: Value,
    /// These have no terminator until [`finish`](Self::finish). The new loop starts with `body`.
    pub body: Block,
    pub middle: Block,
}

/// The value, or what it folds to if it is an instruction that has just been made.
pub(crate) fn folded(ed: &mut Editor<'_>, value: Value) -> Value {
    let Some((inst, simpler)) = value.as_inst().and_then(|inst| Some((inst, simplify(ed.view(), inst)?))) else {
        return value;
    };
    ed.replace(inst, simpler);
    simpler
}

impl<'a> LoopSkeleton<'a> {
    /// The loop takes its backedge at least `count` times. With `is_exact`, it then leaves at its latch, and has to be
    /// in LCSSA form. `factor` is a power of two.
    pub(crate) fn new(
        ed: &mut Editor<'_>,
        scev: &mut ScalarEvolution<'a>,
        count: &Expr,
        is_exact: bool,
        factor: u64,
    ) -> Self {
        let (target, cx) = (scev.target, ed.cx);
        // A number of iterations that wraps to zero leaves them all to the old loop.
        let count = if count.width < 32 { scev.atoms.resize(count, 32, false) } else { count.clone() };
        let (mut available, point) = (scev.expand(ed, &count.offset(is_exact.into())), target.entry_point(ed.view()));
        if !is_exact {
            // A test that is never reached may be on poison.
            available = ed.before(point).freeze(available);
            available = folded(ed, available);
        }
        let done = ed.before(point).binary_imm(BinOp::And, available, -(factor as i64));
        let done = folded(ed, done);
        let is_too_few = ed.before(point).icmp(IntPredicate::Eq, done, cx.zero(Type::int(count.width)));
        let (is_too_few, body) = (folded(ed, is_too_few), ed.add_block_after(target.preheader));
        Self {
            target,
            factor,
            done,
            total: is_exact.then_some(available),
            is_too_few,
            body,
            middle: ed.add_block_after(body),
        }
    }

    /// A phi of the new loop. The caller adds its entry for the backedge.
    pub(crate) fn phi(&self, ed: &mut Editor<'_>, first: Value) -> Inst {
        let phi = ed.add_phi(self.body, ed.type_of(first));
        ed.add_incoming(phi, first, self.target.preheader);
        phi
    }

    /// Counts the iterations of the new loop, and gives the condition for going on.
    pub(crate) fn add_induction(&self, ed: &mut Editor<'_>, latch: Block) -> Value {
        let left = self.phi(ed, self.done);
        let next = ed.at_end(latch).binary_imm(BinOp::Add, left.into(), -(self.factor as i64));
        ed.add_incoming(left, next, latch);
        let zero = ed.cx.zero(ed.type_of(next));
        ed.at_end(latch).icmp(IntPredicate::Ne, next, zero)
    }

    /// Ends the new loop at `latch` and joins the parts. It is skipped if `obstacle` holds. `resumed` has what each
    /// phi of the old header goes on with, and `results` what each of the exit gets.
    pub(crate) fn finish(
        self,
        ed: &mut Editor<'_>,
        (latch, goes_on): (Block, Value),
        obstacle: Option<Value>,
        resumed: &[(Inst, Value)],
        results: &[(Inst, Value)],
    ) {
        let SimplifiedLoop { preheader, header, latch: old_latch, .. } = self.target;
        let (old_branch, point) = (ed.terminator(old_latch), ed.terminator(preheader));
        let back = ed.at_end(latch).like(old_branch).cond_br(goes_on, self.body, self.middle);
        ed.set_attachment(back, llathe_ir::Symbol::LOOP, ed.attachment(old_branch, llathe_ir::Symbol::LOOP));

        let skips = obstacle.map_or(self.is_too_few, |obstacle| ed.before(point).or(self.is_too_few, obstacle));
        let remainder = split_edge_to(ed, preheader, header);
        ed.move_block_after(Some(self.middle), remainder);
        ed.erase(ed.terminator(preheader));
        ed.at_end(preheader).like(old_branch).cond_br(skips, remainder, self.body);
        for &(phi, value) in resumed {
            let (first, merged) = (
                ed.incoming_from(phi, remainder).expect("the edge has been split"),
                ed.add_phi(remainder, ed.result_type(phi)),
            );
            ed.push_operands(merged, &[first, preheader.into(), value, self.middle.into()]);
            set_incoming(ed, phi, remainder, merged.into());
        }
        match self.total.zip(self.target.single_exit_edge()) {
            Some((total, (_, exit))) => {
                let is_done = ed.at_end(self.middle).icmp(IntPredicate::Eq, self.done, total);
                let is_done = folded(ed, is_done);
                ed.at_end(self.middle).like(old_branch).cond_br(is_done, exit, remainder);
                results.iter().for_each(|&(phi, value)| ed.add_incoming(phi, value, self.middle));
            }
            None => _ = ed.at_end(self.middle).like(old_branch).br(remainder),
        }
    }

    /// Each phi of the exit with the value that it gets from the old loop, if the new one may lead there.
    pub(crate) fn results(&self, ed: &Editor<'_>) -> Vec<(Inst, Value)> {
        let exit = self.target.single_exit_edge().filter(|_| self.total.is_some());
        exit.iter()
            .flat_map(|&(from, exit)| ed.phis(exit).filter_map(move |phi| Some((phi, ed.incoming_from(phi, from)?))))
            .collect()
    }
}
