//! Whether a loop can be vectorized, and which of its values become vectors.

use llathe_ir::{BinOp, Effects, Function, Inst, Op, Type, Value};
use rustc_hash::FxHashSet;

use super::Refusal;
use super::exits::Exits;
use super::extrema::Extremum;
use super::header_phis::{HeaderPhi, classify, is_header_phi};
use super::interleaved::groups;
use super::memory::{Accesses, Guard};
use super::widths::Widths;
use crate::analysis::Loop;
use crate::analysis::alias::Aliases;
use crate::analysis::dependence::MemRef;
use crate::analysis::scev::ScalarEvolution;
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::vectorize::{costs, is_lane_type, lane_operands};

/// This also bounds how deeply values are followed.
const MAX_INSTRUCTIONS: usize = 300;
const MAX_BLOCKS: usize = 12;

pub(super) struct Plan {
    pub exits: Exits,
    /// Whether the loop leaves at its latch when the count is reached, with results that the vector loop has too.
    pub is_exact: bool,
    pub header_phis: Vec<(Inst, HeaderPhi)>,
    pub memory: Accesses,
    /// The instructions that are needed as vectors.
    pub vectors: FxHashSet<Inst>,
    pub widths: Widths,
}

impl Plan {
    pub(super) fn new(f: Function<'_>, scev: &mut ScalarEvolution<'_>, aliases: &mut Aliases) -> Result<Self, Refusal> {
        let target = scev.target;
        let may_trap =
            |inst| f.effects(inst) == Effects::MAY_BE_UNDEFINED && !target.runs_every_iteration(f.block_of(inst));
        if target.insts(f).any(may_trap) {
            return Err(("MayTrap", "it has an operation that may trap, such as a division, under a condition"));
        }
        let mut exits = Exits::new(f, scev)?;
        let header_phis =
            f.phis(target.header).map(|phi| Ok((phi, classify(f, scev, phi)?))).collect::<Result<Vec<_>, Refusal>>()?;
        for (_, kind) in &header_phis {
            if let HeaderPhi::Extremum(Extremum { shuns_nan: Some(number), .. }) = *kind {
                exits.leave_on_nan(f, scev, number)?;
            }
        }
        let memory = Accesses::new(f, scev, &exits, aliases)?;

        // The last iteration is left to the old loop unless the vector loop has all that is used afterwards.
        let is_total = |inst: Inst| {
            let mut totals = header_phis.iter().filter(|(_, kind)| !matches!(kind, HeaderPhi::FirstOrderRecurrence));
            totals.any(|&(phi, _)| target.first_and_next(f, phi).1 == inst.into())
        };
        let is_exact = !exits.may_leave_early()
            && target.single_exit_edge().is_some_and(|exit| exit.0 == target.latch)
            && scev.backedge_taken_count(f).is_some()
            && target
                .insts(f)
                .all(|inst| !target.is_used_outside(f, inst) || is_total(inst) || scev.of(f, inst.into()).is_some());
        let (vectors, widths) = Default::default();
        let mut plan = Self { exits, is_exact, header_phis, memory, vectors, widths };
        plan.find_vectors(f, target)?;
        let Accesses { mem_refs, guards, is_pinned, .. } = &plan.memory;
        let may_move = |index: usize| {
            let inst = mem_refs[index].access.inst;
            let is_free = guards[index] == Guard::Always && !is_pinned[index] && !plan.exits.early.contains(&inst);
            is_free && plan.vectors.contains(&inst)
        };
        plan.memory.groups = groups(mem_refs, &may_move);
        plan.widths = Widths::new(f, target);
        Ok(plan)
    }

    /// Whether an iteration does the same to all fields of a record that fills a register. That needs no shuffles if
    /// the fields are the lanes, as `slp` has them.
    pub(super) fn has_like_fields(&self, f: Function<'_>, register: u32) -> bool {
        self.memory.groups.iter().any(|group| {
            let accesses = || group.fields.iter().flatten().map(|&index| self.memory.mem_refs[index].access);
            let ops: Vec<_> =
                accesses().filter(|it| it.is_store).map(|it| f.def(f.operand(it.inst, 0)).map(|def| def.0)).collect();
            !ops.is_empty()
                && accesses().map(|it| 8 * it.size).sum::<u64>() == register.into()
                && ops.iter().all(|op| *op == ops[0])
        })
    }

    /// The accesses that are needed, with their index.
    pub(super) fn accesses(&self) -> impl Iterator<Item = (usize, &MemRef)> {
        self.memory.mem_refs.iter().enumerate().filter(|(_, it)| self.vectors.contains(&it.access.inst))
    }

    /// The instructions that pass on the accumulator of the reduction that `inst` is a part of.
    pub(super) fn chain_of(&self, inst: Inst) -> Option<&[Inst]> {
        self.header_phis.iter().find_map(|(_, kind)| match kind {
            HeaderPhi::Reduction(_, chain) if chain.contains(&inst) => Some(&chain[..]),
            _ => None,
        })
    }

    /// The lanes of the accumulator that `inst` passes on, if it is a plain sum. Its terms are added up until they fit
    /// one register.
    pub(super) fn sum_lanes(&self, f: Function<'_>, inst: Inst, (lanes, register): (u32, u32)) -> Option<u32> {
        let is_sum = |&link: &Inst| matches!(f.op(link), Op::Binary(BinOp::Add | BinOp::Sub));
        self.chain_of(inst)?[1..].iter().all(is_sum).then_some(())?;
        Some(lanes.min(register / costs::lane_bits(f, f.result_type(inst)).max(8)))
    }

    /// How often neighbouring lanes of a sum's term can be added by an instruction that also widens them.
    pub(super) fn pairings(&self, f: Function<'_>, term: Value) -> u32 {
        let (bits, own) = (self.widths.bits(f, term), costs::lane_bits(f, f.type_of(term)));
        if self.is_dot(f, term) { 1 } else { own.min(32).max(bits).ilog2() - bits.ilog2() }
    }

    /// Whether a value is a product that needs 32 bits, of factors that need 16.
    pub(super) fn is_dot(&self, f: Function<'_>, term: Value) -> bool {
        let is_short = |factor| self.widths.span(f, factor).signed_bits() <= 16 && self.widths.bits(f, factor) <= 16;
        let is_product = f.match_binary(term, BinOp::Mul).is_some_and(|(a, b)| is_short(a) && is_short(b));
        is_product && f.type_of(term) == Type::I32 && self.widths.bits(f, term) == 32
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
        for (phi, kind) in &self.header_phis {
            work.extend(kind.stamped().map(|(condition, _)| condition));
            if !matches!(kind, HeaderPhi::Induction(_) | HeaderPhi::Position(..)) {
                work.extend([Value::from(*phi), target.first_and_next(f, *phi).1]);
            }
        }
        work.extend(self.exits.tests.iter().map(|test| test.0));
        if self.memory.guards.iter().any(|guard| matches!(guard, Guard::Blended | Guard::Masked)) {
            work.extend(inner_conditions(f, target));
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
            (is_lane_type(ty) && (ty != Type::I1 || self.mem_ref(inst).is_none())).then_some(()).ok_or(odd)?;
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
                work.extend(inner_conditions(f, target));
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
            let needs_vectors = |inst: Inst| {
                let mut accesses =
                    self.memory.mem_refs.iter().zip(&self.memory.guards).filter(|it| it.0.access.inst == inst);
                accesses.any(|(it, &guard)| it.access.is_store || it.address.is_none() || guard == Guard::Masked)
            };
            let is_early = next.as_inst().is_some_and(|next| self.exits.early.contains(&next));
            if before
                .any(|inst| is_other(inst) || needs_vectors(inst) && (!is_early || self.exits.early.contains(&inst)))
            {
                return Err(("UnknownPhi", "it uses a value of the iteration before ahead of computing its own"));
            }
        }
        Ok(())
    }
}

/// Counts the instructions of a loop, if each is of a kind that can be vectorized.
pub(super) fn screen(f: Function<'_>, natural: Loop<'_>) -> Result<u32, Refusal> {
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
    })?;
    Ok(insts().count() as u32)
}

/// The condition of a branch that has both its targets in the loop.
pub(super) fn inner_condition(f: Function<'_>, target: SimplifiedLoop<'_>, block: llathe_ir::Block) -> Option<Value> {
    let branch = f.terminator(block);
    (f.op(branch) == Op::CondBr && f.successors(block).all(|next| target.contains(next))).then(|| f.operand(branch, 0))
}

pub(super) fn inner_conditions(f: Function<'_>, target: SimplifiedLoop<'_>) -> impl Iterator<Item = Value> {
    target.blocks().iter().filter_map(move |&block| inner_condition(f, target, block))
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
