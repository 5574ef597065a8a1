//! Puts a new loop that does several iterations at a time in front of a loop, which is left to do the rest.
//!
//! ```text
//! preheader:  enough iterations, and no obstacle?   → entry, else → rest
//! entry → the new loop → middle:  all done?         → exit, else → rest
//! rest:       the phis' values so far               → the old loop
//! ```

use llathe_ir::{BinOp, Block, Editor, Inst, IntPredicate, Type, Value};

use super::canonical::{set_incoming, split_edge_to};
use crate::analysis::canonical_loop::CanonicalLoop;
use crate::analysis::evolution::{Evolution, Expr};
use crate::simplify::simplify;

pub(crate) struct Split<'a> {
    target: CanonicalLoop<'a>,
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

impl<'a> Split<'a> {
    /// The loop takes its back edge at least `count` times. With `is_exact`, it then leaves at its latch, and has to be
    /// closed. `factor` is a power of two.
    pub(crate) fn new(
        ed: &mut Editor<'_>,
        evolution: &mut Evolution<'a>,
        count: &Expr,
        is_exact: bool,
        factor: u64,
    ) -> Self {
        let (target, cx) = (evolution.target, ed.cx);
        // A number of iterations that wraps to zero leaves them all to the old loop.
        let count = if count.width < 32 { evolution.atoms.resize(count, 32, false) } else { count.clone() };
        let (mut available, point) =
            (evolution.expand(ed, &count.offset(is_exact.into())), target.entry_point(ed.view()));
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

    /// A phi of the new loop. The caller adds its entry for the back edge.
    pub(crate) fn phi(&self, ed: &mut Editor<'_>, first: Value) -> Inst {
        let phi = ed.add_phi(self.body, ed.type_of(first));
        ed.add_incoming(phi, first, self.target.preheader);
        phi
    }

    /// Counts the rounds of the new loop, and gives the condition for going on.
    pub(crate) fn counter(&self, ed: &mut Editor<'_>, latch: Block) -> Value {
        let left = self.phi(ed, self.done);
        let next = ed.at_end(latch).binary_imm(BinOp::Add, left.into(), -(self.factor as i64));
        ed.add_incoming(left, next, latch);
        let zero = ed.cx.zero(ed.type_of(next));
        ed.at_end(latch).icmp(IntPredicate::Ne, next, zero)
    }

    /// Closes the new loop at `latch` and joins the parts. It is skipped if `obstacle` holds. `resumed` has what each
    /// phi of the old header goes on with, and `results` what each of the exit gets.
    pub(crate) fn finish(
        self,
        ed: &mut Editor<'_>,
        (latch, goes_on): (Block, Value),
        obstacle: Option<Value>,
        resumed: &[(Inst, Value)],
        results: &[(Inst, Value)],
    ) {
        let CanonicalLoop { preheader, header, latch: old_latch, .. } = self.target;
        let (old_branch, point) = (ed.terminator(old_latch), ed.terminator(preheader));
        let back = ed.at_end(latch).like(old_branch).cond_br(goes_on, self.body, self.middle);
        ed.set_attachment(back, llathe_ir::Symbol::LOOP, ed.attachment(old_branch, llathe_ir::Symbol::LOOP));

        let skips = obstacle.map_or(self.is_too_few, |obstacle| ed.before(point).or(self.is_too_few, obstacle));
        let rest = split_edge_to(ed, preheader, header);
        ed.move_block_after(Some(self.middle), rest);
        ed.erase(ed.terminator(preheader));
        ed.at_end(preheader).like(old_branch).cond_br(skips, rest, self.body);
        for &(phi, value) in resumed {
            let (first, merged) =
                (ed.incoming_from(phi, rest).expect("the edge has been split"), ed.add_phi(rest, ed.result_type(phi)));
            ed.push_operands(merged, &[first, preheader.into(), value, self.middle.into()]);
            set_incoming(ed, phi, rest, merged.into());
        }
        match self.total.zip(self.target.sole_exit()) {
            Some((total, (_, exit))) => {
                let is_done = ed.at_end(self.middle).icmp(IntPredicate::Eq, self.done, total);
                let is_done = folded(ed, is_done);
                ed.at_end(self.middle).like(old_branch).cond_br(is_done, exit, rest);
                results.iter().for_each(|&(phi, value)| ed.add_incoming(phi, value, self.middle));
            }
            None => _ = ed.at_end(self.middle).like(old_branch).br(rest),
        }
    }

    /// Each phi of the exit with the value that it gets from the old loop, if the new one may lead there.
    pub(crate) fn results(&self, ed: &Editor<'_>) -> Vec<(Inst, Value)> {
        let exit = self.target.sole_exit().filter(|_| self.total.is_some());
        exit.iter()
            .flat_map(|&(from, exit)| ed.phis(exit).filter_map(move |phi| Some((phi, ed.incoming_from(phi, from)?))))
            .collect()
    }
}
