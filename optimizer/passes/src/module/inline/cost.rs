//! Estimates what a callee would add to its caller, given what is known of the arguments.
//!
//! The walk folds constants and follows only the edges that stay live. Accesses at fixed offsets from an alloca
//! argument count as free, as `sroa` will remove them. It stops once the threshold is passed, so its cost is
//! bounded by that.

use llathe_ir::{Block, CastOp, Function, Inst, IntPredicate, Op, Value, fold};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Refusal, legality};
use crate::analysis::address::strip_constant_offsets;

const INSTRUCTION: i32 = 5;
/// What a call costs beyond its arguments: the jump, and the registers that it clobbers.
const CALL: i32 = 25;
/// A caller's frame takes in no more bytes than this from one callee, unless it is told to.
const MAX_FRAME: u64 = 1 << 16;
/// The free instructions that are walked for each one that the threshold allows.
const FREE_FACTOR: i32 = 16;

/// The part of a callee that one call can run.
pub(super) struct Plan {
    pub cost: i32,
    pub threshold: i32,
    /// What the copy saves each time that it runs, beyond the call: folded code, and accesses of the caller's allocas.
    pub savings: i32,
    /// Whether it still calls anything, other than on its way to an `unreachable`.
    pub calls: bool,
    /// The live blocks, each after its dominators, with the only live target of those whose branch is decided.
    pub blocks: Vec<(Block, Option<Block>)>,
    /// The callee's values that are constant in this call.
    pub constants: FxHashMap<Value, Value>,
}

pub(super) fn plan(caller: Function<'_>, inst: Inst, callee: Function<'_>, threshold: i32) -> Result<Plan, Refusal> {
    walk(caller, inst, callee, threshold, false)
}

/// The plan for a call that is all that `caller` does, so that the callee may be of any size, and recursive.
pub(super) fn plan_copy(caller: Function<'_>, inst: Inst, callee: Function<'_>) -> Result<Plan, Refusal> {
    walk(caller, inst, callee, i32::MAX, true)
}

fn walk(
    caller: Function<'_>,
    inst: Inst,
    callee: Function<'_>,
    threshold: i32,
    may_recurse: bool,
) -> Result<Plan, Refusal> {
    let call = caller.call(inst).expect("it is a call");
    let saved = CALL + INSTRUCTION * (1 + call.args.len() as i32);
    let plan = Plan {
        cost: -saved,
        threshold,
        savings: 0,
        calls: false,
        blocks: vec![(callee.entry(), None)],
        constants: FxHashMap::default(),
    };
    let mut walk = Walk { callee, plan, stack_pointers: FxHashSet::default(), frame: 0 };
    for (index, (param, &arg)) in callee.params().zip(call.args).enumerate() {
        let base = caller.type_of(arg).is_ptr().then(|| strip_constant_offsets(caller, arg).0.as_inst()).flatten();
        if call.by_value(index).is_some() || base.is_some_and(|base| matches!(caller.op(base), Op::Alloca { .. })) {
            walk.stack_pointers.insert(param);
        } else if arg.is_const() {
            walk.plan.constants.insert(param, arg);
        }
    }
    let is_forced = threshold == i32::MAX;
    let mut steps = threshold.max(0).saturating_add(saved).saturating_mul(FREE_FACTOR);
    let mut reached = FxHashSet::default();
    let mut next = 0;
    while let Some(&(block, _)) = walk.plan.blocks.get(next) {
        for inst in callee.block_insts(block) {
            legality::check_inst(caller, callee, inst, is_forced, may_recurse)?;
            walk.plan.cost = walk.plan.cost.saturating_add(walk.visit(inst));
            steps -= INSTRUCTION;
            if !is_forced && (walk.plan.cost > threshold || steps < 0) {
                return Err(Refusal::TooCostly(threshold));
            }
        }
        let decided = walk.decided_target(block);
        walk.plan.blocks[next].1 = decided;
        let live = callee.successors(block).filter(|&target| decided.is_none_or(|only| only == target));
        walk.plan.blocks.extend(live.filter(|&target| reached.insert(target)).map(|target| (target, None)));
        next += 1;
    }
    if walk.frame > MAX_FRAME && !is_forced { Err(Refusal::Because("its stack frame is large")) } else { Ok(walk.plan) }
}

struct Walk<'a> {
    callee: Function<'a>,
    plan: Plan,
    /// The values that are a fixed offset into an alloca of the caller.
    stack_pointers: FxHashSet<Value>,
    frame: u64,
}

impl Walk<'_> {
    fn constant(&self, value: Value) -> Option<Value> {
        if value.is_const() { Some(value) } else { self.plan.constants.get(&value).copied() }
    }

    /// Notes what is known of the result of `inst`, and returns its cost.
    fn visit(&mut self, inst: Inst) -> i32 {
        let f = self.callee;
        if let Some(constant) = self.fold(inst) {
            self.plan.constants.insert(inst.into(), constant);
            self.plan.savings += INSTRUCTION;
            return 0;
        }
        let operands = f.operands(inst);
        if let Some(call) = f.call(inst) {
            // A call through a table, or a bulk instruction, takes an engine longer than a direct call.
            let is_bulk = call.intrinsic().is_some_and(|id| id.is_transfer() || id.is_fill());
            let decisive = if is_bulk { call.args[2] } else { call.callee };
            self.plan.savings += 2 * CALL * i32::from(self.plan.constants.contains_key(&decisive));
            self.plan.calls |= !call.is_intrinsic() && f.op(f.terminator(f.block_of(inst))) != Op::Unreachable;
        }
        let is_known = |value: &Value| self.constant(*value).is_some();
        INSTRUCTION
            * match f.op(inst) {
                Op::Gep(_) if operands[1..].iter().all(is_known) => {
                    if self.stack_pointers.contains(&operands[0]) {
                        self.stack_pointers.insert(inst.into());
                    }
                    0
                }
                Op::Load(access) | Op::Store(access) => {
                    let is_free = access.is_plain() && self.stack_pointers.contains(&operands[operands.len() - 1]);
                    self.plan.savings += INSTRUCTION * i32::from(is_free);
                    i32::from(!is_free)
                }
                Op::Alloca { .. } => {
                    self.frame = self.frame.saturating_add(f.alloca_size(inst).unwrap_or(0));
                    1
                }
                Op::Phi | Op::Br | Op::Ret | Op::Unreachable | Op::Freeze | Op::ExtractValue | Op::InsertValue => 0,
                Op::Cast(CastOp::BitCast | CastOp::PtrToInt | CastOp::IntToPtr | CastOp::Trunc) => 0,
                Op::CondBr | Op::Switch if is_known(&operands[0]) => 0,
                Op::Switch => 2 + f.cases(inst).len().min(1 << 20) as i32,
                Op::Call(_) | Op::Invoke(_) => match f.intrinsic(inst) {
                    Some(intrinsic) if intrinsic.is_marker() => 0,
                    Some(intrinsic) if intrinsic.is_pure() => 1,
                    Some(_) => 3,
                    None => CALL / INSTRUCTION + operands.len().min(1 << 20) as i32,
                },
                _ => 1,
            }
    }

    fn fold(&self, inst: Inst) -> Option<Value> {
        let f = self.callee;
        if self.plan.constants.is_empty() && self.stack_pointers.is_empty() || f.op(inst) == Op::Phi {
            return None;
        }
        match (f.op(inst), f.operands(inst)) {
            (Op::Load(access), &[pointer]) if access.is_plain() => {
                fold::load(f.cx, f.result_type(inst), self.constant(pointer)?)
            }
            (Op::ICmp(predicate), &[pointer, Value::NULL])
                if predicate.is_equality() && self.stack_pointers.contains(&pointer) =>
            {
                (!f.has_attr(llathe_ir::AttrKind::NullPointerIsValid)).then(|| (predicate == IntPredicate::Ne).into())
            }
            (Op::Select, &[condition, if_true, if_false]) => match self.constant(condition)? {
                Value::TRUE => self.constant(if_true),
                Value::FALSE => self.constant(if_false),
                _ => None,
            },
            (op, operands) => {
                self.constant(*operands.first()?)?;
                let operands: SmallVec<[Value; 4]> =
                    operands.iter().map(|&operand| self.constant(operand)).collect::<Option<_>>()?;
                f.effects(inst)
                    .can_merge()
                    .then(|| f.fold(op, f.flags(inst), f.result_type(inst), &operands))?
                    .filter(|_| f.effects(inst).can_drop())
            }
        }
    }

    fn decided_target(&self, block: Block) -> Option<Block> {
        let terminator = self.callee.terminator(block);
        crate::utils::branches::target_for(
            self.callee,
            terminator,
            self.constant(*self.callee.operands(terminator).first()?)?,
        )
    }
}
