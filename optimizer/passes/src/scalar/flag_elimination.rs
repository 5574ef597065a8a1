//! Branches directly where a flag is set, in place of going to a block that only tests it.
//!
//! The flag is a phi of that block or, before `mem2reg`, a private stack slot that the block loads. It may be widened,
//! narrowed, negated or compared with a constant on its way to the `br` or `switch`. An edge on which the outcome is
//! constant goes straight to its target, and a predecessor that ends in a plain `br` gets its own copy of a two-way
//! test. The block goes when no edge is left, and the slot when nothing else reads it. Loop headers stay, since
//! bypassing one would give the loop a second entry.

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::Cfg;
use llathe_ir::transform::{Action, Rebuilder, Transform, rebuild};
use llathe_ir::{Block, Editor, Flags, Function, Inst, Op, Sort, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::utils::promote::promotable_type;
use crate::{PassContext, PassResult};

/// A test that feeds another is reached in the next iteration, as in `a && b && c`.
const MAX_ITERATIONS: usize = 8;
/// The most instructions in a block that counts as a test.
const MAX_TEST_SIZE: usize = 8;
/// How far back from the end of a predecessor the store to a slot is looked for.
const MAX_STORE_DISTANCE: usize = 32;
/// Each new edge adds an entry to each phi of its target, so this bounds the growth.
const MAX_TARGET_PHIS: usize = 32;

#[inline(never)]
pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) -> PassResult {
    let mut changed = false;
    for _ in 0..MAX_ITERATIONS {
        let mut plan = Plan::new(ed.view(), &context.analysis::<Cfg>(ed.view()));
        if plan.bypasses.is_empty() {
            break;
        }
        context.count("edges", plan.bypasses.len());
        changed |= rebuild(ed, &mut plan)?;
    }
    Ok(changed.into())
}

/// A block that does nothing but branch on a flag.
struct Test {
    block: Block,
    /// The phi or load.
    flag: Inst,
    /// The operations that lead from the flag to the condition, in order.
    steps: SmallVec<[Inst; 4]>,
    /// The target of each case, if the block ends in a `switch`.
    cases: FxHashMap<Value, Block>,
}

impl Test {
    fn find(f: Function<'_>, block: Block) -> Option<Self> {
        let (branch, size) = (f.terminator(block), f.block_insts(block).take(MAX_TEST_SIZE + 1).count());
        if !matches!(f.op(branch), Op::CondBr | Op::Switch) || size > MAX_TEST_SIZE || f.is_address_taken(block) {
            return None;
        }
        let local = |value: Value| value.as_inst().filter(|&inst| f.block_of(inst) == block);
        let (mut flag, mut steps) = (local(f.operand(branch, 0))?, SmallVec::new());
        while matches!(f.op(flag), Op::Cast(_) | Op::ICmp(_) | Op::Binary(_)) && f.effects(flag).can_speculate() {
            let mut inputs = f.operands(flag).iter().filter(|value| !value.is_const());
            steps.insert(0, flag);
            flag = local(*inputs.next().filter(|_| inputs.next().is_none())?)?;
        }
        let loads = match f.op(flag) {
            Op::Phi => 0,
            Op::Load(access) if access.is_plain() => 1,
            _ => return None,
        };
        // A use further on would need a new phi once the block is bypassed.
        let stays_local = |inst| f.uses(inst).all(|site| f.use_block(site) == block);
        let is_test = size == f.phis(block).count() + loads + steps.len() + 1
            && f.block_insts(block).all(stays_local)
            && f.successors(block).all(|target| f.phis(target).nth(MAX_TARGET_PHIS).is_none());
        let cases = || if f.op(branch) == Op::Switch { f.cases(branch).collect() } else { FxHashMap::default() };
        is_test.then(|| Self { block, flag, steps, cases: cases() })
    }

    fn slot(&self, f: Function<'_>) -> Option<Value> {
        (f.op(self.flag) != Op::Phi).then(|| f.operand(self.flag, 0))
    }

    /// Where the test goes when the flag is `flag`, if that is known.
    fn outcome(&self, f: Function<'_>, flag: Value) -> Option<Block> {
        let condition = self.steps.iter().try_fold(flag, |input, &step| fold_step(f, step, input))?;
        let (branch, truth) = (f.terminator(self.block), !f.cx.as_int(condition)?.is_zero());
        Some(match f.op(branch) {
            Op::CondBr => f.block_operand(branch, if truth { 1 } else { 2 }),
            _ => self.cases.get(&condition).copied().unwrap_or(f.block_operand(branch, 1)),
        })
    }
}

fn step_operands(f: Function<'_>, step: Inst, input: Value) -> SmallVec<[Value; 2]> {
    f.operands(step).iter().map(|&operand| if operand.is_const() { operand } else { input }).collect()
}

fn fold_step(f: Function<'_>, step: Inst, input: Value) -> Option<Value> {
    f.fold(f.op(step), f.flags(step), f.result_type(step), &step_operands(f, step, input))
}

/// The value that `block` leaves in a private slot.
fn last_stored(f: Function<'_>, block: Block, slot: Value) -> Option<Value> {
    let writes = |&inst: &Inst| !matches!(f.op(inst), Op::Load(_)) && f.operands(inst).contains(&slot);
    let last = f.block_insts_reversed(block).take(MAX_STORE_DISTANCE).find(writes)?;
    matches!(f.op(last), Op::Store(_)).then(|| f.operand(last, 0))
}

/// One edge into a test, which is to go around it.
#[derive(Clone, Copy)]
struct Bypass {
    test: usize,
    flag: Value,
    /// The outcome, if it is known. If not, the test is copied.
    target: Option<Block>,
}

#[derive(Default)]
struct Plan {
    tests: Vec<Test>,
    /// By the block that the edge starts in. One edge of each is moved in an iteration.
    bypasses: FxHashMap<Block, Bypass>,
    /// The entries of every phi, since looking one up in the phi itself is linear.
    entries: FxHashMap<(Inst, Block), Value>,
    removed: SecondaryMap<Inst, bool>,
}

impl Plan {
    fn new(f: Function<'_>, cfg: &Cfg) -> Self {
        let mut private = FxHashMap::default();
        let mut is_private = |slot: Value| {
            let check =
                || slot.as_inst().is_some_and(|slot| f.is_static_alloca(slot) && promotable_type(f, slot).is_some());
            *private.entry(slot).or_insert_with(check)
        };
        let blocks = cfg.reverse_postorder().iter().filter(|&&block| !cfg.is_cycle_head(block));
        let tests =
            blocks.filter_map(|&block| Test::find(f, block)).filter(|test| test.slot(f).is_none_or(&mut is_private));
        let mut plan = Self { tests: tests.collect(), ..Self::default() };
        if plan.tests.is_empty() {
            return plan;
        }
        let phis = f.blocks().flat_map(|block| f.phis(block));
        plan.entries = phis.flat_map(|phi| f.incoming(phi).map(move |(value, from)| ((phi, from), value))).collect();
        let mut bypassed = SecondaryMap::<Block, bool>::new();
        for index in 0..plan.tests.len() {
            let block = plan.tests[index].block;
            let mut moved = 0;
            // A test that is being copied into its predecessors must keep its own edges.
            for &pred in cfg.predecessors(block).iter().filter(|&&pred| !bypassed[pred]) {
                if let Some(bypass) = plan.bypass(f, index, pred) {
                    plan.bypasses.insert(pred, bypass);
                    moved += 1;
                }
            }
            bypassed[block] = moved > 0;
            if moved > 0 && moved == f.predecessors(block).count() {
                f.block_insts(block).for_each(|inst| plan.removed[inst] = true);
            }
        }
        plan.remove_unread_slots(f);
        plan
    }

    fn bypass(&self, f: Function<'_>, index: usize, pred: Block) -> Option<Bypass> {
        let (test, branch) = (&self.tests[index], f.terminator(pred));
        let flag = match test.slot(f) {
            Some(slot) => last_stored(f, pred, slot)?,
            None => self.entries[&(test.flag, pred)],
        };
        let target = test.outcome(f, flag);
        let possible = match (f.op(branch), target) {
            (Op::Br, _) => target.is_some() || f.op(f.terminator(test.block)) == Op::CondBr,
            // Two edges from one block to another must bring the same values to its phis.
            (Op::CondBr, Some(target)) => {
                f.operand(branch, 1) != f.operand(branch, 2)
                    && !(f.has_phis(target) && f.successors(pred).any(|other| other == target))
            }
            _ => false,
        };
        (possible && !self.bypasses.contains_key(&pred)).then_some(Bypass { test: index, flag, target })
    }

    fn remove_unread_slots(&mut self, f: Function<'_>) {
        let mut slots: Vec<Inst> = self
            .tests
            .iter()
            .filter(|test| self.removed[test.flag])
            .filter_map(|test| test.slot(f)?.as_inst())
            .collect();
        slots.sort_values();
        slots.dedup();
        for slot in slots {
            if f.users(slot).all(|user| self.removed[user] || !matches!(f.op(user), Op::Load(_))) {
                f.users(slot).chain([slot]).for_each(|inst| self.removed[inst] = true);
            }
        }
    }

    /// Emits what takes the place of `branch`, the end of a block that goes around a test.
    fn emit_bypass(&self, new: &mut Rebuilder<'_>, branch: Inst, bypass: Bypass) {
        let (f, test) = (new.old(), &self.tests[bypass.test]);
        let (pred, decision) = (f.block_of(branch), f.terminator(test.block));
        let mut values: SmallVec<[(Value, Value); MAX_TEST_SIZE]> =
            f.phis(test.block).map(|phi| (phi.into(), self.entries[&(phi, pred)])).collect();
        let mut condition = bypass.flag;
        values.push((test.flag.into(), condition));
        for &step in &test.steps {
            let operands = step_operands(f, step, condition);
            condition = fold_step(f, step, condition)
                .unwrap_or_else(|| new.emit().emit(f.op(step), f.result_type(step), f.flags(step), &operands).into());
            values.push((step.into(), condition));
        }
        let translate = |value| values.iter().find(|pair| pair.0 == value).map_or(value, |pair| pair.1);
        let (model, operands, targets): (_, SmallVec<[Value; 3]>, SmallVec<[Block; 2]>) = match bypass.target {
            Some(target) => {
                let redirect = |&operand: &Value| if operand == test.block.into() { target.into() } else { operand };
                (branch, f.operands(branch).iter().map(redirect).collect(), [target].into_iter().collect())
            }
            None => (
                decision,
                f.operands(decision).iter().map(|&value| translate(value)).collect(),
                f.successors(test.block).collect(),
            ),
        };
        let mut builder = new.emit();
        let copy = builder.emit(f.op(model), Type::VOID, Flags::empty(), &operands);
        builder.ed.set_attachments(copy, f.attachments(model));
        for phi in targets.into_iter().flat_map(|target| f.phis(target)) {
            new.set_incoming(phi, translate(self.entries[&(phi, test.block)]));
        }
    }

    fn branch(&mut self, new: &mut Rebuilder<'_>, inst: Inst) -> Action {
        match self.bypasses.get(&new.old().block_of(inst)) {
            Some(&bypass) => {
                self.emit_bypass(new, inst, bypass);
                Action::Remove
            }
            None => self.instruction(new, inst),
        }
    }
}

impl Transform for Plan {
    fn instruction(&mut self, _: &mut Rebuilder<'_>, inst: Inst) -> Action {
        if self.removed[inst] { Action::Remove } else { Action::Keep }
    }

    fn br(&mut self, new: &mut Rebuilder<'_>, inst: Inst) -> Action {
        self.branch(new, inst)
    }

    fn cond_br(&mut self, new: &mut Rebuilder<'_>, inst: Inst) -> Action {
        self.branch(new, inst)
    }
}
