//! Exit counts and the backedge-taken count of a loop, which is one less than its trip count.

use llathe_ir::{BinOp, Block, Flags, Function, IntPredicate, Op, Value};

use super::{Expr, ScalarEvolution, View};
use crate::analysis::known_bits::{Range, low_mask};
use crate::pattern::no_wrap;

/// How many comparisons may be joined in one test.
const MAX_PARTS: u32 = 3;

/// How many times the backedge is taken before a test leaves the loop, if nothing else does so first.
#[derive(Clone, Debug)]
pub(crate) struct ExitCount {
    pub count: Expr,
    /// If not, the test stays in the loop at least that often.
    pub is_exact: bool,
}

impl ScalarEvolution<'_> {
    /// The count for the test that ends `block`, which has to run in every iteration.
    pub(crate) fn exit_count(&mut self, f: Function<'_>, block: Block) -> Option<ExitCount> {
        let target = self.target;
        let is_own = target.children().all(|inner| !inner.contains(block));
        let test = target.exit_test(f, block).filter(|_| is_own && target.runs_every_iteration(block))?;
        let mut found = self.count_until(f, test.condition, test.leaves_on, MAX_PARTS)?;
        // An inexact count is one whose induction variable would otherwise wrap against its flags, and be branched on.
        found.is_exact |=
            target.single_exit_edge().is_some() && f.match_icmp(test.condition).is_some() && target.always_continues(f);
        Some(found)
    }

    /// How many times the backedge is taken, if the loop has one exit edge.
    pub(crate) fn backedge_taken_count(&mut self, f: Function<'_>) -> Option<Expr> {
        self.exit_count(f, self.target.single_exit_edge()?.0).filter(|found| found.is_exact).map(|found| found.count)
    }

    /// The most times that the backedge can be taken.
    pub(crate) fn max_backedge_taken_count(&mut self, f: Function<'_>) -> Option<u64> {
        let target = self.target;
        let limit = |block| self.exit_count(f, block).filter(|it| it.is_exact).map(|it| self.at_most(f, &it.count));
        target.exiting_blocks().take(16).filter_map(limit).min()
    }

    /// The lesser of two counts.
    pub(crate) fn least(&mut self, f: Function<'_>, a: &Expr, b: &Expr) -> Expr {
        let [a, b] = [a, b].map(|count| self.atoms.resize(count, a.width.max(b.width), false));
        self.extremum(f, (&a, &b), false, false)
    }

    fn count_until(&mut self, f: Function<'_>, condition: Value, leaves_on: bool, parts: u32) -> Option<ExitCount> {
        if condition == Value::from(leaves_on) {
            return Some(ExitCount { count: Expr::constant(32, 0), is_exact: true });
        }
        match (f.def(condition)?, leaves_on) {
            ((Op::Binary(BinOp::And), &[a, b]), false) | ((Op::Binary(BinOp::Or), &[a, b]), true) if parts > 1 => {
                let (a, b) =
                    (self.count_until(f, a, leaves_on, parts - 1)?, self.count_until(f, b, leaves_on, parts - 1)?);
                Some(ExitCount { count: self.least(f, &a.count, &b.count), is_exact: a.is_exact && b.is_exact })
            }
            ((Op::ICmp(predicate), &[a, b]), _) => {
                let stays = if leaves_on { predicate.inverse() } else { predicate };
                let is_mirrored = self.as_number(f, a)?.step.is_zero();
                if is_mirrored { self.count_while(f, stays.swapped(), b, a) } else { self.count_while(f, stays, a, b) }
            }
            _ => None,
        }
    }

    fn count_while(&mut self, f: Function<'_>, stays: IntPredicate, iv: Value, limit: Value) -> Option<ExitCount> {
        let moving = self.as_number(f, iv)?;
        let limit = self.as_number(f, limit).filter(|limit| limit.step.is_zero())?.start;
        let step = moving.step.as_constant().filter(|&step| step != 0 && step != step.wrapping_neg())?;
        if self.wants_constant_counts {
            limit.minus(&moving.start).as_constant()?;
        }
        let (start, stride, sign, signed) = (moving.start, step.unsigned_abs(), step.signum(), stays.is_signed());
        if stays == IntPredicate::Ne {
            let distance = limit.minus(&start).scaled(sign);
            let is_whole = |factor: i64| factor.unsigned_abs().is_multiple_of(stride);
            let is_exact = match distance.as_unsigned() {
                Some(bytes) => bytes.is_multiple_of(stride),
                None => {
                    stride.is_power_of_two()
                        && is_whole(distance.constant)
                        && distance.terms.iter().all(|it| is_whole(it.1))
                }
            };
            let is_met = is_exact || [false, true].into_iter().any(|signed| self.never_wraps(f, iv, signed));
            return is_met.then(|| ExitCount { count: self.atoms.quotient(&distance, stride), is_exact });
        }
        let is_rising = matches!(stays, IntPredicate::Ult | IntPredicate::Ule | IntPredicate::Slt | IntPredicate::Sle);
        if stays == IntPredicate::Eq || is_rising != (step > 0) {
            return None;
        }
        // How far the limit is from the end of the numbers, less what `<=` goes beyond it.
        let may_pass = stride > 1 || stays.holds_when_equal();
        let (least, most) = if may_pass { self.range(f, &limit) } else { Range::full(limit.width) }.bounds(signed);
        let room = if is_rising { low_mask(limit.width) - most } else { least };
        let is_safe = room + 1 >= u128::from(stride) + u128::from(stays.holds_when_equal());
        if !is_safe && !self.never_wraps(f, iv, signed) {
            return None;
        }
        let is_exact = !stays.holds_when_equal() || room > 0;
        let is_before = |scev: &mut Self, from: &Expr, or_equal| {
            scev.is_less(f, if is_rising { (from, &limit) } else { (&limit, from) }, signed, or_equal)
        };
        let end = limit.offset(sign * i64::from(stays.holds_when_equal()));

        // A loop that tests at its bottom has had its first test, of the value one step earlier, before it.
        let earlier = start.offset(-step);
        let has_stepped = is_safe || f.def(iv).is_some_and(|(op, _)| op != Op::Phi) && self.is_next_value(f, iv);
        let count = if has_stepped && is_before(self, &earlier, stays.holds_when_equal()) {
            self.atoms.quotient(&end.minus(&earlier).scaled(sign).offset(-1), stride)
        } else {
            let distance = self.extremum(f, (&end, &start), signed, is_rising).minus(&start).scaled(sign);
            let first = if stride == 1 {
                Expr::constant(end.width, 0)
            } else {
                self.least(f, &distance, &Expr::constant(end.width, 1))
            };
            self.atoms.quotient(&distance.minus(&first), stride).plus(&first)
        };
        Some(ExitCount { count, is_exact })
    }

    fn is_next_value(&self, f: Function<'_>, value: Value) -> bool {
        let is_phi = |phi| f.op(phi) == Op::Phi && f.block_of(phi) == self.target.header;
        value.as_inst().is_some_and(|inst| {
            f.operand_insts(inst).any(|phi| is_phi(phi) && self.target.first_and_next(f, phi).1 == value)
        })
    }

    /// Whether a value that moves by a constant is poison once it has wrapped.
    fn never_wraps(&mut self, f: Function<'_>, value: Value, signed: bool) -> bool {
        let Some(narrow) = self.of(f, value) else { return false };
        let wide = (narrow.start.width < 64 && narrow.base.is_none())
            .then(|| self.viewed(f, value, View { width: 64, signed }, super::MAX_DEPTH));
        if wide.flatten().is_some_and(|wide| wide.step.as_constant() == narrow.step.as_constant()) {
            return true;
        }
        // No wider view exists of a pointer or of 64 bits, so those must be a phi or its next value.
        let next = match value.as_inst().filter(|&inst| f.op(inst) == Op::Phi && f.block_of(inst) == self.target.header)
        {
            Some(phi) => self.target.first_and_next(f, phi).1,
            None => value,
        };
        next.as_inst().filter(|_| self.is_next_value(f, next)).is_some_and(|next| match f.op(next) {
            Op::Gep(_) => !signed && f.flags(next).contains(Flags::NUSW),
            Op::Binary(BinOp::Add) => f.flags(next).contains(no_wrap(signed)) && (signed || narrow.step.constant > 0),
            _ => false,
        })
    }

    /// A range that covers an integer in all iterations up to number `last`.
    pub(crate) fn range_over(&mut self, f: Function<'_>, value: Value, last: u64) -> Option<Range> {
        let moving = self.of(f, value).filter(|moving| moving.base.is_none())?;
        let (step, width) = (moving.step.as_constant()?, moving.start.width);
        let way = Some(u128::from(step.unsigned_abs()) * u128::from(last)).filter(|&way| way < low_mask(width))?;
        let moved = Range::new(width, 0, way);
        Some(self.range(f, &moving.start).sum(if step < 0 { moved.negated() } else { moved }))
    }
}
