//! What a loop costs as it is, and with each number of lanes.

use llathe_ir::{Function, Inst, Op, Value};
use rustc_hash::FxHashSet;

use super::header_phis::is_header_phi;
use super::memory::Guard;
use super::plan::{Plan, inner_conditions};
use super::widths::data_operands;
use crate::analysis::dependence::MemRef;
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::vectorize::costs::{self, registers};
use crate::vectorize::lane_operands;

/// The counter, its test and the engine's test of the stack.
pub(super) const OVERHEAD: u32 = 3;
/// What a branch on data loses on average to wrong predictions.
const MISPREDICTION: u32 = 2;

impl Plan {
    /// The fewest lanes fill a register with the widest values, and the most with the narrowest elements. More lanes
    /// take more code, so they have to save a fifth.
    pub(super) fn best_lanes(&self, f: Function<'_>, target: SimplifiedLoop<'_>, most: u32, register: u32) -> u32 {
        let bits = |inst: Inst| match (self.mem_ref(inst), lane_operands(f, inst)) {
            (Some(mem_ref), _) => 8 * mem_ref.access.size as u32,
            (_, Some(operands)) if self.widths.of(inst.into()).is_none() => costs::widest(f, inst, operands),
            _ => self.widths.bits(f, inst.into()),
        };
        let fewest = register / self.vectors.iter().map(|&inst| bits(inst)).fold(8, u32::max);
        let narrowest = self.accesses().map(|(_, it)| bits(it.access.inst)).fold(64, u32::min);
        let cost = |lanes| self.vector_cost(f, target, (lanes, register));
        // The tests of a mask cost the same for any number of lanes.
        let is_masked = self.memory.guards.contains(&Guard::Masked);
        let is_apt = |&lanes: &u32| lanes <= most && (lanes * narrowest <= register || is_masked && lanes <= 16);
        let more = [2 * fewest, 4 * fewest].into_iter().filter(is_apt);
        more.fold(fewest, |best, lanes| if 5 * cost(lanes) * best <= 4 * cost(best) * lanes { lanes } else { best })
    }

    /// A conditional block is taken to run every other time.
    pub(super) fn scalar_cost(&self, f: Function<'_>, target: SimplifiedLoop<'_>) -> u32 {
        let cost = |inst| costs::scalar(f, inst) * if target.runs_every_iteration(f.block_of(inst)) { 2 } else { 1 };
        target.insts(f).map(cost).sum::<u32>() / 2 + MISPREDICTION * inner_conditions(f, target).count() as u32
    }

    /// What is done before and after the vector loop.
    pub(super) fn setup_cost(&self) -> u32 {
        let searches = self.header_phis.iter().filter(|(_, kind)| kind.stamped().is_some()).count();
        4 + 4 * self.memory.checks.len() as u32 + 12 * searches as u32
    }

    /// One iteration of the vector loop. `shape` has the lanes and the bits of a register.
    pub(super) fn vector_cost(
        &self,
        f: Function<'_>,
        target: SimplifiedLoop<'_>,
        shape @ (lanes, register): (u32, u32),
    ) -> u32 {
        let count = |bits| registers(bits, lanes, register);
        let stamps: FxHashSet<_> = self.header_phis.iter().filter_map(|(_, kind)| kind.stamped()).collect();
        let mut total = OVERHEAD + 2 * count(32) * stamps.len() as u32;
        total += (self.exits.tests.len() + self.exits.numbers.len()) as u32 * 3;
        total += self.accesses().map(|(index, _)| self.access_cost(index, shape)).sum::<u32>();
        // Each value with the other widths that it is wanted at.
        let mut resized: FxHashSet<(Value, u32)> = FxHashSet::default();
        let is_pairs = |term: Value| {
            f.has_one_use(term) && f.users(term).all(|user| self.sum_lanes(f, user, shape).is_some_and(|it| it < lanes))
        };
        for inst in target.insts(f).filter(|inst| self.vectors.contains(inst)) {
            let (value, narrowed) = (Value::from(inst), self.widths.of(inst.into()).map(|it| it.bits));
            let own = count(self.widths.bits(f, value));
            if is_header_phi(f, target, inst) {
                total += if self.chain_of(inst).is_some() { 0 } else { own };
                continue;
            } else if self.sum_lanes(f, inst, shape).is_some() {
                let terms = f.operand_insts(inst).filter(|&term| self.chain_of(term).is_none());
                for term in terms.map(Value::from).filter(|&term| !target.is_invariant(f, term)) {
                    let (bits, pairings) = (self.widths.bits(f, term), self.pairings(f, term));
                    let fewer = self.sum_lanes(f, inst, shape).map_or(0, |left| (lanes / left).ilog2()).min(pairings);
                    let sums = registers(self.widths.bits(f, value), lanes >> fewer, register);
                    total +=
                        count(bits) * fewer + sums * if bits << fewer < self.widths.bits(f, value) { 2 } else { 1 };
                }
                continue;
            } else if self.is_dot(f, value) && is_pairs(value) {
                resized.extend(data_operands(f, inst).into_iter().map(|factor| (factor, 16)));
                continue;
            }
            let operands = lane_operands(f, inst);
            total += match operands {
                Some(it) => costs::vector(f, inst, (it, narrowed), shape, &|index| target.is_invariant(f, it[index])),
                None if f.op(inst) == Op::Phi => own * f.operands(inst).len() as u32 / 2,
                None => 0,
            };
            match narrowed {
                Some(bits) => resized.extend(data_operands(f, inst).into_iter().map(|operand| (operand, bits))),
                None => resized.extend(f.operands(inst).iter().map(|&it| (it, costs::lane_bits(f, f.type_of(it))))),
            }
        }
        let is_vector = |value: Value| {
            value.as_inst().is_some_and(|inst| self.vectors.contains(&inst)) && f.type_of(value).int_width() > Some(1)
        };
        let steps = |(value, to): (Value, u32)| {
            let from = self.widths.bits(f, value);
            (from.min(to).ilog2() + 1..=from.max(to).ilog2()).map(|log| count(1 << log)).sum::<u32>()
        };
        total + resized.into_iter().filter(|it| is_vector(it.0)).map(steps).sum::<u32>()
    }

    /// How much longer the code is than its cost says. Shuffles and accesses to single lanes take many bytes.
    pub(super) fn extra_code(&self, shape: (u32, u32)) -> u32 {
        let is_spread = |mem_ref: &MemRef| mem_ref.stride().is_none_or(|it| it.unsigned_abs() > mem_ref.access.size);
        self.accesses().filter(|(_, it)| is_spread(it)).map(|(index, _)| 3 * self.access_cost(index, shape)).sum()
    }

    fn access_cost(&self, index: usize, (lanes, register): (u32, u32)) -> u32 {
        let mem_ref = &self.memory.mem_refs[index];
        let (access, count) = (mem_ref.access, registers(8 * mem_ref.access.size as u32, lanes, register));
        if let Some(group) = self.memory.group_of(index) {
            return if group.fields[0] == Some(index) { count * group.cost(access.size) } else { 0 };
        }
        match (mem_ref.stride(), self.memory.guards[index]) {
            // Fewer lanes go one by one. Otherwise half of a store's may be left to a loop.
            (_, Guard::Masked) if lanes < 4 => 10 * lanes,
            (_, Guard::Masked) => 12 + count + if access.is_store { lanes } else { 0 },
            (_, Guard::Blended) => 1 + 3 * count,
            (Some(0), _) if !access.is_store => 1,
            (Some(stride), _) if stride.unsigned_abs() == access.size => 1 + count * (1 + u32::from(stride < 0)),
            _ => lanes * if mem_ref.address.is_some() { 2 } else { 4 },
        }
    }
}
