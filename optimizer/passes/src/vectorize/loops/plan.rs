//! Whether a loop can be vectorized, which of its values become vectors, and what that costs.

use llathe_ir::{Effects, Function, Inst, Op, Value};
use rustc_hash::FxHashSet;

use super::Refusal;
use super::header_phis::{HeaderPhi, classify, is_header_phi};
use super::memory::Accesses;
use crate::analysis::Loop;
use crate::analysis::alias::Aliases;
use crate::analysis::dependence::MemRef;
use crate::analysis::scev::{Expr, ScalarEvolution};
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::vectorize::{costs, is_lane_type, lane_operands};

/// This also bounds how deeply values are followed.
const MAX_INSTRUCTIONS: usize = 300;
const MAX_BLOCKS: usize = 12;

pub(super) struct Plan {
    /// How often the backedge is taken: exactly, before the loop leaves at its latch, or at least.
    pub count: Expr,
    pub is_exact: bool,
    pub header_phis: Vec<(Inst, HeaderPhi)>,
    pub memory: Accesses,
    /// The instructions that are needed as vectors.
    pub vectors: FxHashSet<Inst>,
    /// The most bits in a lane of those.
    pub widest: u32,
}

impl Plan {
    pub(super) fn new(f: Function<'_>, scev: &mut ScalarEvolution<'_>, aliases: &mut Aliases) -> Result<Self, Refusal> {
        let target = scev.target;
        screen(f, *target)?;
        let may_trap =
            |inst| f.effects(inst) == Effects::MAY_BE_UNDEFINED && !target.runs_every_iteration(f.block_of(inst));
        if target.insts(f).any(may_trap) {
            return Err(("MayTrap", "it has an operation that may trap, such as a division, under a condition"));
        }
        let uncounted = (
            "UnknownCount",
            "its trip count is not known when it starts, as when it may leave on a value that it loads",
        );
        let mut count: Option<Expr> = None;
        for block in target.exiting_blocks() {
            let found = scev.exit_count(f, block).ok_or(uncounted)?.count;
            count = Some(count.map_or(found.clone(), |count| scev.least(f, &count, &found)));
        }
        let count = count.ok_or(uncounted)?;
        let header_phis =
            f.phis(target.header).map(|phi| Ok((phi, classify(f, scev, phi)?))).collect::<Result<Vec<_>, Refusal>>()?;
        let memory = Accesses::new(f, scev, aliases)?;

        // The last iteration is left to the old loop unless the vector loop has all that is used afterwards.
        let is_total = |inst: Inst| {
            header_phis.iter().any(|(_, kind)| matches!(kind, HeaderPhi::Reduction(_, chain) if chain.contains(&inst)))
        };
        let is_exact = target.single_exit_edge().is_some_and(|exit| exit.0 == target.latch)
            && scev.backedge_taken_count(f).is_some()
            && target
                .insts(f)
                .all(|inst| !target.is_used_outside(f, inst) || is_total(inst) || scev.of(f, inst.into()).is_some());
        let mut plan = Self { count, is_exact, header_phis, memory, vectors: FxHashSet::default(), widest: 8 };
        plan.find_vectors(f, target)?;
        Ok(plan)
    }

    pub(super) fn mem_ref(&self, inst: Inst) -> Option<&MemRef> {
        self.memory.mem_refs.iter().find(|mem_ref| mem_ref.access.inst == inst)
    }

    pub(super) fn has_reduction(&self) -> bool {
        self.header_phis.iter().any(|(_, kind)| matches!(kind, HeaderPhi::Reduction(..)))
    }

    fn find_vectors(&mut self, f: Function<'_>, target: SimplifiedLoop<'_>) -> Result<(), Refusal> {
        let odd = ("OddValue", "it computes with values that do not fit in the lanes of a vector");
        let mut work: Vec<Value> = Vec::new();
        for (phi, _) in self.header_phis.iter().filter(|(_, kind)| !matches!(kind, HeaderPhi::Induction(_))) {
            work.extend([Value::from(*phi), target.first_and_next(f, *phi).1]);
        }
        work.extend(self.memory.mem_refs.iter().filter(|it| it.access.is_store).map(|it| Value::from(it.access.inst)));
        if work.is_empty() {
            return Err(("NoWork", "it stores and accumulates nothing"));
        }
        while let Some(value) = work.pop() {
            let Some(inst) = value.as_inst().filter(|_| !target.is_invariant(f, value)) else { continue };
            if !self.vectors.insert(inst) {
                continue;
            }
            let ty = self.mem_ref(inst).map_or(f.result_type(inst), |mem_ref| mem_ref.access.ty);
            (is_lane_type(ty) && (ty != llathe_ir::Type::I1 || self.mem_ref(inst).is_none()))
                .then_some(())
                .ok_or(odd)?;
            self.widest = self.widest.max(costs::lane_bits(f, ty));
            if let Some(MemRef { access, address }) = self.mem_ref(inst) {
                work.extend(access.is_store.then(|| f.operand(inst, 0)));
                work.extend(address.is_none().then(|| address_parts(f, target, access.pointer)).into_iter().flatten());
            } else if is_header_phi(f, target, inst) {
                let is_address = |(phi, kind): &(Inst, HeaderPhi)| {
                    *phi == inst && ty.is_ptr() && matches!(kind, HeaderPhi::Induction(_))
                };
                (!self.header_phis.iter().any(is_address)).then_some(()).ok_or(odd)?;
            } else if f.op(inst) == Op::Phi {
                work.extend(f.incoming(inst).map(|(value, _)| value));
                work.extend(target.blocks().iter().filter_map(|&block| inner_condition(f, target, block)));
            } else {
                work.extend(lane_operands(f, inst).ok_or(odd)?);
            }
        }
        // A vector of earlier values needs this vector iteration's, so nothing that uses it may come before those are
        // loaded.
        for (phi, _) in self.header_phis.iter().filter(|(_, kind)| matches!(kind, HeaderPhi::FirstOrderRecurrence)) {
            let next = target.first_and_next(f, *phi).1;
            let is_other = |inst: Inst| {
                self.header_phis
                    .iter()
                    .any(|it| it.0 == inst && it.0 != *phi && matches!(it.1, HeaderPhi::FirstOrderRecurrence))
            };
            let mut before = target.insts(f).take_while(|&inst| Value::from(inst) != next);
            if before.any(|inst| {
                is_other(inst) || self.mem_ref(inst).is_some_and(|it| it.access.is_store || it.address.is_none())
            }) {
                return Err(("UnknownPhi", "it uses a value of the iteration before ahead of computing its own"));
            }
        }
        Ok(())
    }

    /// The cost of one iteration as it is, and of one iteration of the vector loop. `shape` has the lanes and the bits
    /// of a register.
    pub(super) fn costs(
        &self,
        f: Function<'_>,
        target: SimplifiedLoop<'_>,
        shape @ (lanes, register): (u32, u32),
    ) -> (u32, u32) {
        const OVERHEAD: u32 = 3;
        let vector = |inst: Inst| {
            let bits = costs::lane_bits(f, self.mem_ref(inst).map_or(f.result_type(inst), |mem_ref| mem_ref.access.ty));
            let registers = costs::registers(bits, lanes, register);
            match (self.mem_ref(inst), lane_operands(f, inst)) {
                (Some(mem_ref), _) => match mem_ref.stride() {
                    Some(0) if !mem_ref.access.is_store => 1,
                    Some(stride) if stride.unsigned_abs() == mem_ref.access.size => {
                        1 + registers * (1 + u32::from(stride < 0))
                    }
                    _ => lanes * if mem_ref.address.is_some() { 2 } else { 4 },
                },
                (_, Some(operands)) => {
                    costs::vector(f, inst, operands, shape, &|index| target.is_invariant(f, operands[index]))
                }
                _ if is_header_phi(f, target, inst) => registers,
                _ => registers * f.operands(inst).len() as u32 / 2,
            }
        };
        // A conditional block is taken to run every other time.
        let scalar = |inst| costs::scalar(f, inst) * if target.runs_every_iteration(f.block_of(inst)) { 2 } else { 1 };
        let needed = target.insts(f).filter(|inst| self.vectors.contains(inst));
        (target.insts(f).map(scalar).sum::<u32>() / 2, OVERHEAD + needed.map(vector).sum::<u32>())
    }
}

/// The tests that need no analysis.
pub(super) fn screen(f: Function<'_>, natural: Loop<'_>) -> Result<(), Refusal> {
    let insts = || natural.blocks().iter().flat_map(|&block| f.body().block_insts(block));
    if natural.blocks().len() > MAX_BLOCKS || insts().nth(MAX_INSTRUCTIONS).is_some() {
        return Err(("TooLarge", "it is too large"));
    }
    insts().try_for_each(|inst| match f.op(inst) {
        Op::Br | Op::CondBr | Op::Phi => Ok(()),
        Op::Load(access) | Op::Store(access) if access.is_plain() => Ok(()),
        Op::Switch => Err(("Switch", "it has a switch")),
        _ if f.intrinsic(inst).is_some_and(|id| id.is_marker() && !id.is_lifetime_marker()) => Ok(()),
        _ if f.call(inst).is_some() && lane_operands(f, inst).is_none() => {
            Err(("Call", "it has a call that was not inlined"))
        }
        _ if (f.effects(inst) - Effects::MAY_BE_UNDEFINED).is_empty() => Ok(()),
        _ => Err(("Volatile", "it has a volatile or atomic access, or another effect that cannot be reordered")),
    })
}

/// The condition of a branch that has both its targets in the loop.
pub(super) fn inner_condition(f: Function<'_>, target: SimplifiedLoop<'_>, block: llathe_ir::Block) -> Option<Value> {
    let branch = f.terminator(block);
    (f.op(branch) == Op::CondBr && f.successors(block).all(|next| target.contains(next))).then(|| f.operand(branch, 0))
}

/// The values that an address is computed from, apart from `getelementptr`.
fn address_parts(f: Function<'_>, target: SimplifiedLoop<'_>, mut pointer: Value) -> Vec<Value> {
    let mut parts = Vec::new();
    while let Some((Op::Gep(_), operands)) = f.def(pointer).filter(|_| !target.is_invariant(f, pointer)) {
        parts.extend(&operands[1..]);
        pointer = operands[0];
    }
    parts.push(pointer);
    parts
}
