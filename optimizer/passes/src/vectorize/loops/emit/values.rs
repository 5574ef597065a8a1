//! The vector of each value of the old loop, and the mask of each block. They are made when they are first needed.

use llathe_ir::{BinOp, Block, CastOp, Flags, Inst, IntPredicate, Intrinsic, Op, Type, Value};

use super::Emitter;
use crate::vectorize::loops::interleaved::shuffled;
use crate::vectorize::loops::plan::inner_condition;
use crate::vectorize::loops::widths::Narrowed;
use crate::vectorize::{lane_operands, splat, widen};

impl Emitter<'_, '_, '_> {
    /// A value in lanes of its own type.
    pub(super) fn vector(&mut self, value: Value) -> Value {
        self.vector_at(value, None)
    }

    /// A value in lanes of `bits`, if it is an integer but no truth value.
    fn vector_at(&mut self, value: Value, bits: Option<u32>) -> Value {
        let (own, is_invariant) = (self.ed.type_of(value), self.target.is_invariant(self.ed.view(), value));
        let ty = bits.filter(|_| own.int_width() > Some(1)).map_or(own, Type::int);
        if let Some(&known) = self.resized.get(&(value, ty)) {
            return known;
        }
        let lanes = self.lanes;
        let vector = if is_invariant {
            let build = &mut self.ahead();
            let scalar = if ty == own { value } else { build.resize(value, ty, false) };
            splat(build, scalar, lanes)
        } else {
            let (inst, signed) = (
                value.as_inst().expect("it varies"),
                self.plan.widths.of(value).is_some_and(|it| it.span.has_negatives()),
            );
            let made = self.vectors.get(&value).copied().unwrap_or_else(|| self.compute(inst));
            self.vectors.insert(value, made);
            let to = self.ed.cx.with_scalar_type(self.ed.type_of(made), ty);
            if self.ed.type_of(made) == to { made } else { self.body(inst).resize(made, to, signed) }
        };
        self.resized.insert((value, ty), vector);
        vector
    }

    fn compute(&mut self, inst: Inst) -> Value {
        let (lanes, f, narrowed) = (self.lanes, self.ed.view(), self.plan.widths.of(inst.into()));
        let bits = narrowed.map(|it| it.bits);
        if let Some(&last) = self.previous.get(&inst) {
            let now = self.vector(self.target.first_and_next(f, inst).1);
            return shuffled(&mut self.body(inst), [last.into(), now], lanes - 1..2 * lanes - 1);
        } else if f.op(inst) == Op::Phi {
            return self.blend(inst, bits);
        }
        let operands = lane_operands(f, inst).expect("the plan has admitted it").to_vec();
        // Partial results may overflow where the whole does not.
        let flags =
            f.flags(inst) & if self.plan.chain_of(inst).is_some() { Flags::FAST - Flags::NINF } else { Flags::all() };
        let sum_lanes = self.plan.sum_lanes(f, inst, (lanes, self.register));
        let vector = |operand| match sum_lanes {
            Some(fewer) => self.summed(inst, operand, fewer),
            None => self.vector_at(operand, bits),
        };
        let vectors: Vec<Value> = operands.into_iter().map(vector).collect();
        match narrowed {
            Some(narrowed) => self.narrow(inst, narrowed, flags, &vectors),
            None => widen(&mut self.body(inst), inst, flags, &vectors),
        }
    }

    /// Emits an operation on integers whose operands have the width that it is done at.
    fn narrow(&mut self, inst: Inst, narrowed: Narrowed, flags: Flags, vectors: &[Value]) -> Value {
        use Intrinsic::*;
        let Narrowed { bits, is_inexact, is_unsigned, .. } = narrowed;
        let (op, id, first) = (self.ed.op(inst), self.ed.intrinsic(inst), self.ed.type_of(vectors[0]));
        let (ty, mut build) = (self.ed.cx.with_scalar_type(first, Type::int(bits)), self.body(inst));
        match (op, id, vectors) {
            (Op::Cast(_), _, &[source]) if first == ty => source,
            (Op::Cast(op), _, &[mask]) => build.resize(mask, ty, op == CastOp::SExt),
            (_, Some(Abs), &[a]) => build.call(Abs, ty, &[a, Value::FALSE]),
            (_, Some(id @ (SMin | SMax)), _) if is_unsigned => {
                build.call(if id == SMin { UMin } else { UMax }, ty, vectors)
            }
            (_, Some(id), _) => build.call(id, ty, vectors),
            (Op::ICmp(it), _, &[a, b]) if is_unsigned && it.is_signed() => {
                build.icmp(IntPredicate::ALL[it as usize - 4], a, b)
            }
            (Op::ICmp(predicate), _, &[a, b]) => build.icmp(predicate, a, b),
            (Op::Binary(BinOp::AShr), _, &[a, b]) if is_unsigned => build.binary(BinOp::LShr, a, b),
            _ => build.emit(op, ty, if is_inexact { Flags::empty() } else { flags }, vectors).into(),
        }
    }

    /// An operand of a sum, with its lanes added up until there are `fewer`.
    fn summed(&mut self, sum: Inst, term: Value, fewer: u32) -> Value {
        let (mut vector, mut pairings) = (self.vector(term), self.plan.pairings(self.ed.view(), term));
        let build = &mut self.body(sum);
        while let Some(half) =
            build.ed.cx.element_count(build.ed.type_of(vector)).map(|len| len as u32 / 2).filter(|&half| half >= fewer)
        {
            let lane = |side: u32, index: u32| if pairings > 0 { 2 * index + side } else { index + side * half };
            let [a, b] = [0, 1].map(|side| shuffled(build, [vector; 2], (0..half).map(|index| lane(side, index))));
            (vector, pairings) = (build.add(a, b), pairings.saturating_sub(1));
        }
        vector
    }

    /// A phi after a branch, as selects.
    fn blend(&mut self, phi: Inst, bits: Option<u32>) -> Value {
        let (block, incoming): (_, Vec<(Value, Block)>) = (self.ed.block_of(phi), self.ed.incoming(phi).collect());
        let first = self.vector_at(incoming[0].0, bits);
        incoming[1..].iter().fold(first, |rest, &(value, from)| {
            let (value, mask) = (self.vector_at(value, bits), self.edge_mask(from, block));
            mask.map_or(value, |mask| self.body(phi).select(mask, value, rest))
        })
    }

    fn edge_mask(&mut self, from: Block, to: Block) -> Option<Value> {
        let (reaches, branch) = (self.block_mask(from), self.ed.terminator(from));
        let is_split = self.ed.successors(from).any(|next| next != to);
        let Some(condition) = inner_condition(self.ed.view(), self.target, from).filter(|_| is_split) else {
            return reaches;
        };
        let mut takes = self.vector(condition);
        if self.ed.block_operand(branch, 1) != to {
            takes = self.body(branch).not(takes);
        }
        // A lane that does not get here may have poison for a condition.
        let none = self.ed.cx.zero(self.ed.type_of(takes));
        Some(reaches.map_or(takes, |reaches| self.body(branch).select(reaches, takes, none)))
    }

    pub(super) fn block_mask(&mut self, block: Block) -> Option<Value> {
        if self.target.runs_every_iteration(block) {
            return None;
        } else if let Some(&known) = self.masks.get(&block) {
            return known;
        }
        let (preds, like): (Vec<Block>, _) = (self.ed.predecessors(block).collect(), self.ed.terminator(block));
        let edges: Option<Vec<Value>> = preds.into_iter().map(|pred| self.edge_mask(pred, block)).collect();
        let mask = edges.and_then(|edges| edges.into_iter().reduce(|any, edge| self.body(like).or(any, edge)));
        self.masks.insert(block, mask);
        mask
    }
}
