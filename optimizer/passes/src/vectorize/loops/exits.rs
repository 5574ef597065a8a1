//! How a loop ends: after a count that is known ahead of it, or early on what it loads.
//!
//! The vector loop tests all its lanes before it does anything else, and if one would leave, the old loop does those
//! iterations. So the tests run for lanes that the program never gets to, and may only load from objects of known size.

use llathe_ir::{Editor, Effects, Function, Inst, Op, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Refusal;
use super::header_phis::is_header_phi;
use super::plan::inner_conditions;
use crate::analysis::Loop;
use crate::analysis::address::strip_constant_offsets;
use crate::analysis::dependence::MemRef;
use crate::analysis::scev::{Expr, ScalarEvolution};
use crate::analysis::simplified_loop::SimplifiedLoop;
use crate::loops::memory::plain_access;
use crate::loops::skeleton::folded;
use crate::utils::speculate::{extent, is_safe_to_load};

const UNCOUNTED: Refusal = (
    "UnknownCount",
    "its trip count is not known when it starts, and it cannot load ahead to see where it leaves; that takes arrays of known size",
);

/// How many instructions [`screen`] follows.
const MAX_SCREENED: usize = 16;

#[derive(Default)]
pub(super) struct Exits {
    /// The vector loop does at most as many iterations as the least of these.
    counts: Vec<Expr>,
    /// The conditions of the exits that have no count, each with the outcome on which it leaves.
    pub tests: Vec<(Value, bool)>,
    /// The numbers that must be no NaN for the vector loop to go on.
    pub numbers: Vec<Value>,
    /// What those two are computed from.
    pub early: FxHashSet<Inst>,
}

impl Exits {
    pub(super) fn new(f: Function<'_>, scev: &mut ScalarEvolution<'_>) -> Result<Self, Refusal> {
        let (target, mut exits) = (scev.target, Self::default());
        for block in target.exiting_blocks() {
            if let Some(found) = scev.exit_count(f, block) {
                exits.counts.push(found.count);
                continue;
            }
            let test = target.exit_test(f, block).filter(|_| target.runs_every_iteration(block)).ok_or(UNCOUNTED)?;
            exits.tests.push((test.condition, test.leaves_on));
        }
        for (condition, _) in exits.tests.clone() {
            exits.compute_early(f, scev, condition)?;
        }
        if exits.counts.is_empty() { Err(UNCOUNTED) } else { Ok(exits) }
    }

    pub(super) fn leave_on_nan(
        &mut self,
        f: Function<'_>,
        scev: &mut ScalarEvolution<'_>,
        number: Value,
    ) -> Result<(), Refusal> {
        self.numbers.push(number);
        self.compute_early(f, scev, number).map_err(|_| {
            ("NanOrder", "a NaN would replace its minimum or maximum; write `x > most ? x : most`, or use -ffast-math")
        })
    }

    pub(super) fn may_leave_early(&self) -> bool {
        !self.tests.is_empty() || !self.numbers.is_empty()
    }

    /// Whether a load is done for lanes that the program may not get to.
    pub(super) fn speculates(&self, inst: Inst) -> bool {
        !self.tests.is_empty() && self.early.contains(&inst)
    }

    fn compute_early(&mut self, f: Function<'_>, scev: &mut ScalarEvolution<'_>, value: Value) -> Result<(), Refusal> {
        let (target, mut work) = (scev.target, vec![value]);
        while let Some(value) = work.pop() {
            let Some(inst) = value.as_inst().filter(|&inst| !target.is_invariant(f, value) && self.early.insert(inst))
            else {
                continue;
            };
            if let Some(access) = plain_access(f, inst) {
                let mem_ref = MemRef::of(f, scev, access);
                if mem_ref.address.is_none() {
                    return Err(UNCOUNTED);
                } else if self.tests.is_empty() {
                    work.extend(inner_conditions(f, target).filter(|_| !target.runs_every_iteration(f.block_of(inst))));
                } else if mem_ref.stride() != Some(0) || !is_readable(f, target, &mem_ref) {
                    self.counts.push(room(f, scev, &mem_ref).ok_or(UNCOUNTED)?);
                }
            } else if is_header_phi(f, target, inst) {
                work.push(target.first_and_next(f, inst).1);
            } else if f.effects(inst) == Effects::MAY_BE_UNDEFINED {
                return Err(UNCOUNTED);
            } else {
                work.extend(inner_conditions(f, target).filter(|_| f.op(inst) == Op::Phi));
                work.extend(f.operand_insts(inst).map(Value::from));
            }
        }
        Ok(())
    }

    pub(super) fn is_constant(&self) -> bool {
        self.tests.is_empty() && self.counts.iter().all(|count| count.as_constant().is_some())
    }

    /// A bound on the count.
    pub(super) fn at_most(&self, f: Function<'_>, scev: &mut ScalarEvolution<'_>) -> u64 {
        self.counts.iter().map(|count| scev.at_most(f, count)).fold(u64::MAX, u64::min)
    }

    /// How often the backedge is taken at least, unless the loop is left early.
    pub(super) fn count(&self, ed: &mut Editor<'_>, scev: &mut ScalarEvolution<'_>) -> Expr {
        if let [only] = &self.counts[..] {
            return only.clone();
        }
        // A test that is never reached may be on poison, which must not spoil the other counts.
        let frozen = |count: &Expr| {
            let (value, point) = (scev.expand(ed, count), scev.target.entry_point(ed.view()));
            let value = ed.before(point).freeze(value);
            let value = folded(ed, value);
            scev.opaque(ed, value)
        };
        let counts: Vec<Expr> = self.counts.iter().map(frozen).collect();
        counts.into_iter().reduce(|a, b| scev.least(ed.view(), &a, &b)).expect("there is a count")
    }
}

/// Refuses, without scalar evolution, a loop that leaves on what it loads from an array of unknown size.
pub(super) fn screen(f: Function<'_>, natural: Loop<'_>) -> Result<(), Refusal> {
    let is_inside = |inst: &Inst| natural.contains(f.block_of(*inst));
    let earlier = |&pointer: &Value| match f.def(pointer)? {
        (Op::Gep(_), operands) => Some(operands[0]),
        (Op::Phi, _) => {
            f.incoming(pointer.as_inst().filter(is_inside)?).min_by_key(|it| natural.contains(it.1)).map(|it| it.0)
        }
        _ => None,
    };
    let mut work: SmallVec<[Inst; 8]> = natural.exiting_blocks().map(|block| f.terminator(block)).collect();
    for _ in 0..MAX_SCREENED {
        let Some(inst) = work.pop() else { break };
        match (f.op(inst), f.operands(inst)) {
            (Op::Load(_), &[pointer]) if pointer.as_inst().filter(is_inside).is_some() => {
                let start = std::iter::successors(Some(pointer), earlier).take(MAX_SCREENED).last().unwrap_or(pointer);
                extent(f, strip_constant_offsets(f, start).0).ok_or(UNCOUNTED)?;
            }
            (Op::Phi, _) => {}
            _ => work.extend(f.operand_insts(inst).filter(is_inside)),
        }
    }
    Ok(())
}

/// Whether a load whose address does not move can be done whenever the loop is entered.
fn is_readable(f: Function<'_>, target: SimplifiedLoop<'_>, MemRef { access, .. }: &MemRef) -> bool {
    f.block_of(access.inst) == target.header || is_safe_to_load(f, access.pointer, access.ty, access.align)
}

/// For how many iterations a load of consecutive elements stays within an object of known size.
pub(super) fn room(f: Function<'_>, scev: &mut ScalarEvolution<'_>, mem_ref: &MemRef) -> Option<Expr> {
    let (access, address) = (mem_ref.access, mem_ref.address.as_ref()?);
    let (object, offset) = strip_constant_offsets(f, address.base?);
    let (bytes, width) = (extent(f, object)?.0, address.start.width);
    // A start that is computed may be poison, unless the program is sure to load from it.
    let is_defined = address.start.as_constant().is_some() || f.block_of(access.inst) == scev.target.header;
    let is_apt = is_defined && mem_ref.stride() == Some(access.size as i64) && bytes >> (width - 1) == 0;
    (is_apt && is_safe_to_load(f, object, access.ty, llathe_ir::Align::ONE)).then_some(())?;
    let end = Expr::constant(width, bytes as i64);
    let start = scev.least(f, &address.start.offset(offset), &end);
    Some(scev.atoms.quotient(&end.minus(&start), access.size))
}
