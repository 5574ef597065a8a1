//! Walks up several blocks in step, and finds how much of their ends is best shared.
//!
//! A *row* is one instruction of each block. A *column* is what they have for one operand: it takes a phi, unless its
//! values are equal or are a row themselves. Costs are bytes of WebAssembly.

use llathe_ir::{AttrKind, BinOp, Block, CastOp, Function, Inst, Intrinsic, Op, Value};
use smallvec::SmallVec;

use super::Cursors;
use crate::scalar::simplifycfg::common_code::are_twins;

/// More phis than this do not pay, and would be slow to search.
const MOST_COLUMNS: usize = 48;
const MOST_ROWS: usize = 256;
/// A `local.get` or `local.set`.
const ACCESS: i32 = 2;
/// The `block` and `end` of a place to branch to.
const SCOPE: i32 = 3;
/// Sharing adds a jump to some path, so for speed it has to save this much.
const LEAST_SAVING: i32 = 10;

type Values = SmallVec<[Value; 4]>;

/// Where the value of a column is used.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    /// In the first block.
    Operand(Inst, usize),
    /// On the edge to a successor.
    Phi(Inst),
}

pub(super) struct Column {
    pub values: Values,
    pub slots: SmallVec<[Slot; 2]>,
    pub needs_phi: bool,
    /// What the copies to its phi take.
    cost: i32,
}

#[derive(Default)]
pub(super) struct Plan {
    /// From the terminators upward.
    pub rows: Vec<Cursors>,
    /// Those whose values differ.
    pub columns: Vec<Column>,
    /// What all blocks give to a phi of a successor.
    pub passed: Vec<(Slot, Value)>,
    saving: i32,
}

/// Whether an instruction may be missing from the shared code. A stack slot then lives longer.
pub(super) fn is_skipped(f: Function<'_>, inst: Inst) -> bool {
    f.intrinsic(inst) == Some(Intrinsic::LifetimeEnd)
}

/// `members` have the same kind of terminator, with the same targets.
pub(super) fn plan(f: Function<'_>, members: &[Block], budget: &mut usize) -> Option<Plan> {
    if members.len() < 2 {
        return None;
    }
    let mut best = (if f.is_for_size() { 0 } else { LEAST_SAVING }, 0);
    let whole = walk(f, members, MOST_ROWS, budget, &mut |saving, rows| best = best.max((saving, rows)))?;
    match best {
        (_, 0) => None,
        _ if best.1 == whole.rows.len() => Some(whole),
        _ => walk(f, members, best.1, &mut { usize::MAX }, &mut |_, _| {}),
    }
}

/// Takes up to `most_rows`, and tells `weigh` what each number of rows would save.
fn walk(
    f: Function<'_>,
    members: &[Block],
    most_rows: usize,
    budget: &mut usize,
    weigh: &mut dyn FnMut(i32, usize),
) -> Option<Plan> {
    let mut plan = Plan { saving: -SCOPE, ..Plan::default() };
    for phi in f.successors(members[0]).flat_map(|target| f.phis(target)) {
        *budget = budget.checked_sub(members.len() * (1 + f.operands(phi).len() / 64))?;
        let values = members.iter().map(|&member| f.incoming_from(phi, member)).collect::<Option<Values>>()?;
        if !is_uniform(&values) {
            // These copies were made anyway.
            plan.use_column(values, Slot::Phi(phi), 0);
            continue;
        } else if values[0].is_const() {
            plan.saving += (members.len() as i32 - 1) * (bytes(f, values[0]) + ACCESS);
        }
        plan.passed.push((Slot::Phi(phi), values[0]));
    }
    let mut row: Option<Cursors> = Some(members.iter().map(|&member| f.terminator(member)).collect());
    while let Some(current) = row.take().filter(|row| plan.rows.len() < most_rows && plan.admits(f, row)) {
        *budget = budget.checked_sub(members.len())?;
        let is_empty = |&&inst: &&Inst| f.prev_inst(inst).is_none_or(|above| f.op(above) == Op::Phi);
        let emptied = current.iter().filter(is_empty).count() as i32;
        row = row_above(f, &current);
        plan.add(f, current);
        if plan.rows.len() > 1 || f.op(plan.rows[0][0]) == Op::CondBr {
            weigh(plan.saving + emptied * SCOPE, plan.rows.len());
        }
    }
    Some(plan)
}

fn row_above(f: Function<'_>, row: &[Inst]) -> Option<Cursors> {
    let mut above: Cursors = row.iter().map(|&inst| f.prev_inst(inst)).collect::<Option<_>>()?;
    if above.iter().any(|&inst| f.operands(inst) != f.operands(above[0])) {
        for inst in &mut above {
            while is_skipped(f, *inst) {
                *inst = f.prev_inst(*inst)?;
            }
        }
    }
    Some(above)
}

fn is_uniform(values: &[Value]) -> bool {
    values.iter().all(|&value| value == values[0])
}

fn column_of(f: Function<'_>, row: &[Inst], index: usize) -> Values {
    row.iter().map(|&inst| f.operand(inst, index)).collect()
}

impl Plan {
    /// The column that holds the results of a row.
    fn results_of(&self, row: &[Inst]) -> Option<usize> {
        let is_row = |column: &Column| column.values.iter().zip(row).all(|(&value, &inst)| value == inst.into());
        self.columns.iter().position(is_row)
    }

    fn admits(&self, f: Function<'_>, row: &[Inst]) -> bool {
        let first = row[0];
        // The address of a trap is all that says which one it was.
        let is_trap = matches!(f.intrinsic(first), Some(Intrinsic::Trap | Intrinsic::DebugTrap | Intrinsic::UbsanTrap));
        let are_alike = self.rows.is_empty() || !is_trap && row[1..].iter().all(|&other| are_twins(f, first, other));
        let uses = self.results_of(row).map_or(0, |column| self.columns[column].slots.len());
        are_alike
            && self.columns.len() < MOST_COLUMNS
            && row.iter().all(|&inst| f.uses(inst).take(uses + 1).count() == uses)
            && (0..f.operands(first).len()).all(|index| {
                let (values, ty) = (column_of(f, row, index), f.type_of(f.operand(first, index)));
                is_uniform(&values) || values.iter().all(|&it| f.type_of(it) == ty && may_vary(f, first, index, it))
            })
    }

    fn add(&mut self, f: Function<'_>, row: Cursors) {
        let (first, others) = (row[0], row.len() as i32 - 1);
        if let Some(column) = self.results_of(&row).map(|column| &mut self.columns[column]) {
            column.needs_phi = false;
            self.saving += column.cost;
            if let [Slot::Operand(..)] = column.slots[..] {
                // It was on the stack, so it was never read from a local.
                self.saving -= others * ACCESS;
            }
        }
        let is_folded = is_offset(f, first.into());
        self.saving += others * if is_folded { 0 } else { own_bytes(f, first) };
        for index in 0..f.operands(first).len() {
            let values = column_of(f, &row, index);
            let is_free =
                values[0].as_block().is_some() || f.call(first).is_some() && index == 0 || is_folded && index > 0;
            if !is_uniform(&values) {
                self.saving += values.iter().map(|&value| bytes(f, value)).sum::<i32>() - ACCESS;
                let cost = values.iter().zip(&row).map(|(&value, &user)| copy_bytes(f, value, user)).sum();
                self.use_column(values, Slot::Operand(first, index), cost);
            } else if !is_free && !is_skipped(f, first) {
                self.saving += others * bytes(f, values[0]);
            }
        }
        self.rows.push(row);
    }

    fn use_column(&mut self, values: Values, slot: Slot, cost: i32) {
        match self.columns.iter_mut().take(MOST_COLUMNS).find(|column| column.values == values) {
            Some(column) => column.slots.push(slot),
            None => {
                self.saving -= cost;
                self.columns.push(Column { values, slots: SmallVec::from_slice(&[slot]), needs_phi: true, cost });
            }
        }
    }
}

/// Whether `value` may reach `inst` through a phi, and leave it as fast as it was.
fn may_vary(f: Function<'_>, inst: Inst, index: usize, value: Value) -> bool {
    let ty = f.type_of(value);
    (ty.is_scalar() || ty.is_vector())
        && match f.op(inst) {
            Op::Call(_) => f.call(inst).is_some_and(|call| match call.intrinsic() {
                Some(intrinsic) => {
                    !value.is_const() && (intrinsic.is_lanewise() || intrinsic.is_transfer() || intrinsic.is_fill())
                }
                None if index == 0 => !value.is_const(),
                // Assembly and unknown intrinsics may need a constant.
                None if call.callee.is_const() && (call.function().is_none() || call.is_intrinsic()) => false,
                None => !call.arg_has_attr(index - 1, AttrKind::SwiftError),
            }),
            // Some address spaces hold what has no address.
            Op::Load(_) | Op::Store(_) => !ty.is_ptr() || ty == llathe_ir::Type::PTR,
            Op::Binary(BinOp::Add | BinOp::Sub | BinOp::And | BinOp::Or | BinOp::Xor) => true,
            Op::ICmp(_) | Op::FCmp(_) | Op::Select | Op::Ret | Op::CondBr => true,
            Op::Gep(_) => index == 0 || !value.is_const(),
            Op::Binary(_) | Op::Cast(_) | Op::FNeg | Op::Freeze => !value.is_const(),
            _ => false,
        }
}

/// Whether a value is an address that an access could take as a base and an offset.
fn is_offset(f: Function<'_>, value: Value) -> bool {
    match f.def(value) {
        Some((Op::Gep(_), operands)) => operands[1..].iter().all(|index| index.is_const()),
        Some((op, _)) => matches!(op, Op::Alloca { .. }),
        None => false,
    }
}

fn own_bytes(f: Function<'_>, inst: Inst) -> i32 {
    match f.op(inst) {
        Op::Br | Op::Ret | Op::Unreachable | Op::Freeze => 0,
        Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::BitCast | CastOp::PtrToInt | CastOp::IntToPtr) => 0,
        Op::Call(_) if f.intrinsic(inst).is_some_and(Intrinsic::is_marker) => 0,
        Op::Load(_) | Op::Store(_) | Op::Call(_) | Op::Gep(_) | Op::CondBr => 3,
        _ => 1,
    }
}

/// What it takes to put a value on the stack.
fn bytes(f: Function<'_>, value: Value) -> i32 {
    match f.cx.as_i64(value) {
        Some(number) => 1 + (65 - (number ^ number >> 63).leading_zeros() as i32 + 6) / 7,
        None if value.is_const() && !f.cx.is_zero(value) => 5,
        None => ACCESS,
    }
}

/// What it takes to give a phi the value that `user` had for an operand.
fn copy_bytes(f: Function<'_>, value: Value, user: Inst) -> i32 {
    if value.is_const() {
        bytes(f, value) + ACCESS
    } else if is_offset(f, value) {
        // The offset needs an addition of its own.
        2 * ACCESS + 3
    } else if !f.has_one_use(value) {
        // It may be alive beside the phi.
        ACCESS
    } else if value.as_inst().is_some_and(|def| f.block_of(def) == f.block_of(user) && f.op(def) != Op::Phi) {
        // It was on the stack.
        2 * ACCESS
    } else {
        0
    }
}
