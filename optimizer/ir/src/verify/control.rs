//! Control flow: terminators and their edges, phis, and exception pads.

use rustc_hash::FxHashSet;

use super::Check;
use super::body::BodyChecker;
use super::operations::Operation;
use super::types::is_storable;
use crate::{Block, Inst, Op, Type, TypeKind, Value};

/// How many enclosing pads an unwind edge is followed out of. Parents can form a cycle in unreachable code.
const PAD_NESTING_BUDGET: usize = 256;

/// What the phis of one block have said so far about one predecessor.
#[derive(Clone, Default)]
pub(super) struct PhiEdge {
    /// The block that `edges` counts the edges to.
    target: Option<Block>,
    edges: u32,
    /// The last phi that named the predecessor, with its value and how often it did.
    entry: Option<(Inst, Value, u32)>,
}

impl BodyChecker<'_, '_, '_> {
    /// Checks that the operands of a terminator are blocks exactly where its operation has targets.
    pub(super) fn target_layout(&self, terminator: Inst) -> Check {
        let (op, operands) = (self.f.op(terminator), self.f.operands(terminator));
        let count = operands.len();
        let (count_fits, first_target) = match op {
            Op::Br => (count == 1, 0),
            Op::CondBr => (count == 3, 1),
            Op::Switch => (count >= 2 && count % 2 == 0, 1),
            Op::IndirectBr => (count >= 1, 1),
            Op::Invoke(_) => (count >= 3, count.saturating_sub(2)),
            Op::CallBr(_) => {
                let first = operands.iter().position(|operand| operand.as_block().is_some());
                (first > Some(0), first.unwrap_or(0))
            }
            Op::CatchSwitch { to_caller } => (count >= 3 - usize::from(to_caller), 1),
            Op::CatchRet => (count == 2, 1),
            Op::CleanupRet => (count == 1 || count == 2, 1),
            _ => (true, count),
        };
        require!(count_fits, "`{}` has too few or too many operands", op.keyword());
        for (index, operand) in operands.iter().enumerate() {
            let is_target = index >= first_target && (op != Op::Switch || index % 2 == 1);
            let name = op.keyword();
            match operand.as_block() {
                Some(_) if !is_target => refuse!("operand {} of `{name}` cannot be a label", index + 1),
                Some(target) => {
                    require!(self.f.has_block(target), "`{name}` names a block that is not in the function")
                }
                None => require!(!is_target, "operand {} of `{name}` must be a label", index + 1),
            }
        }
        Ok(())
    }

    /// Checks the operands of a terminator that is no call or pad.
    pub(super) fn terminator(&mut self, it: Operation<'_>) -> Check {
        let (f, op) = (self.f, it.op);
        match (op, it.types) {
            (Op::Br, _) | (Op::Unreachable, []) => {}
            (Op::CondBr, &[condition, ..]) => self.shared.expect(op, "condition", condition, Type::I1)?,
            (Op::Ret, [] | [_]) => {
                let (found, wanted) =
                    (*it.types.first().unwrap_or(&Type::VOID), f.cx.signature(f.global().value_type).result);
                let (shown_found, shown_wanted) = (self.shared.show(found), self.shared.show(wanted));
                require!(found == wanted, "`ret` gives {shown_found}, but the function returns {shown_wanted}");
            }
            (Op::Switch, _) => self.switch(it)?,
            (Op::IndirectBr, &[address, ..]) => self.shared.expect_kind(op, address, address.is_ptr(), "a pointer")?,
            (Op::Resume, &[exception]) => self.exception(op, exception)?,
            (Op::CatchRet, _) => {
                require!(self.op_of(it.operands[0]) == Some(Op::CatchPad), "`catchret` must leave a `catchpad`")
            }
            (Op::CleanupRet, _) => {
                require!(self.op_of(it.operands[0]) == Some(Op::CleanupPad), "`cleanupret` must leave a `cleanuppad`");
            }
            _ => return self.shared.computation(it),
        }
        self.shared.expect(op, "result", it.result, Type::VOID)
    }

    fn switch(&self, it: Operation<'_>) -> Check {
        let ty = it.types[0];
        self.shared.expect_kind(it.op, ty, ty.is_int(), "an integer")?;
        let mut seen = FxHashSet::with_capacity_and_hasher(it.operands.len() / 2, Default::default());
        for (&case, &case_type) in it.operands.iter().zip(it.types).step_by(2).skip(1) {
            self.shared.expect(it.op, "case", case_type, ty)?;
            let Some(number) = self.f.cx.as_int(case) else { refuse!("a case of `switch` must be a constant integer") };
            match number.to_i128() {
                _ if seen.insert(case) => {}
                Some(number) => refuse!("`switch` has two cases for {number}"),
                None => refuse!("`switch` has two cases for one value"),
            }
        }
        Ok(())
    }

    /// Checks that each edge of a terminator leads to a pad of the right kind exactly if it unwinds.
    pub(super) fn edges(&self, terminator: Inst) -> Check {
        let f = self.f;
        let (op, operands) = (f.op(terminator), f.operands(terminator));
        let last_unwinds = matches!(op, Op::Invoke(_) | Op::CleanupRet | Op::CatchSwitch { to_caller: false });
        for (index, operand) in operands.iter().enumerate() {
            let Some(target) = operand.as_block() else { continue };
            require!(target != f.entry(), "nothing may branch to the entry block");
            let pad = self.pads[target].expand();
            if last_unwinds && index + 1 == operands.len() {
                let Some(pad) = pad else {
                    refuse!("{} is unwound to, so it must start with an exception pad", self.name(target))
                };
                self.unwind_edge(terminator, pad)?;
            } else if matches!(op, Op::CatchSwitch { .. }) {
                let is_own = |pad| f.op(pad) == Op::CatchPad && f.operands(pad).first() == Some(&terminator.into());
                require!(
                    pad.is_some_and(is_own),
                    "{} must start with a `catchpad` of this `catchswitch`",
                    self.name(target)
                );
            } else {
                require!(
                    pad.is_none(),
                    "{} starts with an exception pad, so only unwinding may enter it",
                    self.name(target)
                );
            }
        }
        Ok(())
    }

    fn unwind_edge(&self, terminator: Inst, pad: Inst) -> Check {
        let f = self.f;
        let inside = match (f.op(terminator), f.op(pad)) {
            (Op::Invoke(_), Op::LandingPad { .. }) => return Ok(()),
            (op, pad @ (Op::LandingPad { .. } | Op::CatchPad)) => {
                refuse!("`{}` cannot unwind to a `{}`", op.keyword(), pad.keyword())
            }
            (Op::Invoke(_), _) => match self.funclet_of(terminator) {
                Some(funclet) => funclet.as_inst(),
                // Intrinsics that cannot throw need not say which funclet they are in.
                None => return Ok(()),
            },
            (Op::CleanupRet, _) => f.operand(terminator, 0).as_inst(),
            _ => Some(terminator),
        };
        // The edge leaves zero or more pads, and enters one whose parent it is then directly within.
        let parent = |pad: &Inst| f.operands(*pad).first()?.as_inst();
        let mut within = inside;
        let stays_inside = f.op(terminator) == Op::CleanupRet && within == parent(&pad);
        require!(!stays_inside, "`cleanupret` cannot unwind to a pad inside the cleanup that it leaves");
        for _ in 0..PAD_NESTING_BUDGET {
            require!(within != Some(pad), "{} cannot handle an exception that is raised inside it", self.name(pad));
            if within == parent(&pad) {
                break;
            }
            let Some(outer) = within else {
                refuse!("unwinding to {} would also enter its parent pad", self.name(pad))
            };
            within = parent(&outer);
        }
        Ok(())
    }

    /// Notes how many edges lead from each block to `block`, for its phis.
    pub(super) fn count_edges(&mut self, block: Block) -> Check {
        self.edge_count = 0;
        for pred in self.f.body().predecessors(block) {
            require!(self.f.has_block(pred), "a block that is not in the function branches to {}", self.name(block));
            let edge = &mut self.phi_edges[pred];
            edge.edges = if edge.target.replace(block) == Some(block) { edge.edges + 1 } else { 1 };
            self.edge_count += 1;
        }
        Ok(())
    }

    pub(super) fn phi(&mut self, block: Block, phi: Inst, it: Operation<'_>) -> Check {
        require!(is_storable(it.result), "a phi cannot have type {}", self.shared.show(it.result));
        for (pair, types) in it.operands.chunks(2).zip(it.types.chunks(2)) {
            let Some(pred) = pair.get(1).and_then(|origin| origin.as_block()) else {
                refuse!("each value in a phi needs the block that it comes from");
            };
            self.shared.expect(it.op, "incoming value", types[0], it.result)?;
            let PhiEdge { target, edges, entry } = self.phi_edges[pred];
            require!(target == Some(block), "the phi has a value for {}, which does not branch here", self.name(pred));
            let (value, count) = entry.filter(|entry| entry.0 == phi).map_or((pair[0], 0), |entry| (entry.1, entry.2));
            require!(value == pair[0], "the phi has two different values for {}", self.name(pred));
            require!(count < edges, "the phi has more values for {} than there are edges from it", self.name(pred));
            self.phi_edges[pred].entry = Some((phi, value, count + 1));
        }
        if it.operands.len() / 2 == self.edge_count {
            return Ok(());
        }
        let is_short = |&pred: &Block| {
            let edge = &self.phi_edges[pred];
            edge.entry.is_none_or(|entry| entry.0 != phi || entry.2 < edge.edges)
        };
        let pred = self.f.predecessors(block).filter(is_short).min().unwrap_or(block);
        refuse!("the phi lacks a value for an edge from {}", self.name(pred))
    }

    pub(super) fn pad(&mut self, block: Block, it: Operation<'_>) -> Check {
        let (cx, name) = (self.f.cx, it.op.keyword());
        require!(block != self.f.entry(), "the entry block cannot start with a `{name}`");
        if let Op::LandingPad { cleanup } = it.op {
            require!(cleanup || !it.operands.is_empty(), "a `landingpad` needs `cleanup` or a clause");
            for (clause, &ty) in it.operands.iter().zip(it.types) {
                let fits = clause.is_const() && (ty.is_ptr() || matches!(cx.type_kind(ty), TypeKind::Array { .. }));
                require!(fits, "`catch` takes a constant pointer, and `filter` a constant array");
            }
            return self.exception(it.op, it.result);
        }
        self.personality(it.op)?;
        let Some(&parent) = it.operands.first() else { refuse!("a `{name}` needs a parent") };
        if it.op == Op::CatchPad {
            let is_switch = matches!(self.op_of(parent), Some(Op::CatchSwitch { .. }));
            require!(is_switch, "a `catchpad` must be within a `catchswitch`");
        } else {
            let is_none = it.types[0] == Type::TOKEN && cx.is_zero(parent);
            require!(
                is_none || self.is_funclet(parent),
                "a `{name}` must be within `none`, a `catchpad` or a `cleanuppad`"
            );
        }
        self.shared.expect(it.op, "result", it.result, Type::TOKEN)
    }

    fn exception(&mut self, op: Op, ty: Type) -> Check {
        self.personality(op)?;
        let wanted = *self.exception_type.get_or_insert(ty);
        self.shared.expect(op, "exception", ty, wanted)
    }

    fn personality(&self, op: Op) -> Check {
        let has_one = self.f.global().as_function().is_some_and(|info| info.personality.is_some());
        require!(has_one, "`{}` needs its function to have a `personality`", op.keyword());
        Ok(())
    }

    pub(super) fn op_of(&self, value: Value) -> Option<Op> {
        value.as_inst().map(|inst| self.f.op(inst))
    }

    pub(super) fn is_funclet(&self, value: Value) -> bool {
        matches!(self.op_of(value), Some(Op::CatchPad | Op::CleanupPad))
    }
}
