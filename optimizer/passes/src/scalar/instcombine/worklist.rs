//! Decides which instruction the rules see next, and carries out what they say.

use llathe_ir::graph::Cfg;
use llathe_ir::{Editor, Inst, Op, Value};
use smallvec::SmallVec;

use super::library::simplify_call;
use super::{Rewriter, apply, control};
use crate::analysis::library::Library;
use crate::pattern::Node;
use crate::simplify::simplify_node;

/// Far more than real code needs. The limit bounds the number of visits on any code.
const VISITS_PER_INST: usize = 32;
/// How many uses away from an earlier change an instruction is looked at again.
const REACH: u8 = 2;

/// Rewrites until no rule applies, telling `fired` each rule's name. Returns false if it had to stop early.
pub(super) fn combine(
    ed: &mut Editor<'_>,
    cfg: &Cfg,
    settled_at: u64,
    library: Library<'_>,
    fired: &mut dyn FnMut(&'static str),
) -> bool {
    let mut work = Worklist::new(ed, cfg, settled_at);
    for _ in 0..VISITS_PER_INST * (ed.inst_count() + 8) {
        let Some(inst) = work.pop() else { return true };
        if !ed.is_placed(inst) {
            continue;
        }
        if ed.is_dead(inst) {
            work.erase(ed, inst);
        } else if let Some(rule) = work.visit(ed, library, inst) {
            fired(rule);
        }
    }
    false
}

struct Worklist<'c> {
    cfg: &'c Cfg,
    stack: Vec<Inst>,
    /// Phis wait until the stack is empty, so that one with many entries is not revisited for each.
    phis: Vec<Inst>,
    queued: Vec<bool>,
}

impl<'c> Worklist<'c> {
    /// Queues what has changed since the edit count was `settled_at`, and what is computed from that in a few steps.
    fn new(ed: &Editor<'_>, cfg: &'c Cfg, settled_at: u64) -> Self {
        let mut stack = Vec::with_capacity(ed.inst_count());
        let mut reach = vec![0u8; ed.inst_id_bound()];
        for &block in cfg.reverse_postorder() {
            // A comparison also depends on the branches that lead to it.
            let is_entered_anew = ed.block_changed_since(block, settled_at);
            for inst in ed.block_insts(block) {
                let left = if settled_at == 0 || ed.inst_changed_since(inst, settled_at) {
                    REACH + 1
                } else {
                    let inherited = ed.operand_insts(inst).fold(0u8, |most, it| most.max(reach[it.as_u32() as usize]));
                    let looks_around = is_entered_anew && matches!(ed.op(inst), Op::ICmp(_) | Op::Phi);
                    inherited.saturating_sub(1).max(looks_around.into())
                };
                if left > 0 {
                    reach[inst.as_u32() as usize] = left;
                    stack.push(inst);
                }
            }
        }
        stack.reverse();
        Self { cfg, stack, phis: Vec::new(), queued: reach.into_iter().map(|left| left > 0).collect() }
    }

    fn pop(&mut self) -> Option<Inst> {
        if self.stack.is_empty() {
            self.stack.extend(self.phis.drain(..).rev());
        }
        self.stack.pop().inspect(|inst| self.queued[inst.as_u32() as usize] = false)
    }

    fn push(&mut self, ed: &Editor<'_>, inst: Inst) {
        let index = inst.as_u32() as usize;
        if index >= self.queued.len() {
            self.queued.resize(ed.inst_id_bound(), false);
        }
        // Unreachable code can use its own results, on which rules would never finish.
        if !self.queued[index] && ed.is_placed(inst) && self.cfg.is_reachable(ed.block_of(inst)) {
            self.queued[index] = true;
            if ed.op(inst) == Op::Phi { &mut self.phis } else { &mut self.stack }.push(inst);
        }
    }

    fn push_users(&mut self, ed: &Editor<'_>, inst: Inst) {
        ed.users(inst).for_each(|user| self.push(ed, user));
    }

    /// Revisits what losing a use of `operand` may have opened up: it is dead, or its last user can absorb it.
    fn released(&mut self, ed: &Editor<'_>, operand: Inst) {
        if ed.has_one_use(operand) {
            self.push_users(ed, operand);
        } else if !ed.is_unused(operand) {
            return;
        }
        self.push(ed, operand);
    }

    /// Erases `inst` and all that dies with it, so that the rules that run next see true use counts.
    fn erase(&mut self, ed: &mut Editor<'_>, inst: Inst) {
        let mut operands: SmallVec<[Inst; 8]> = ed.operand_insts(inst).collect();
        ed.erase(inst);
        while let Some(operand) = operands.pop() {
            if ed.is_placed(operand) && ed.is_dead(operand) {
                operands.extend(ed.operand_insts(operand));
                ed.erase(operand);
            } else {
                self.released(ed, operand);
            }
        }
    }

    fn visit(&mut self, ed: &mut Editor<'_>, library: Library<'_>, inst: Inst) -> Option<&'static str> {
        let node = Node::new(ed, inst);
        if let Some((value, rule)) = simplify_node(ed.view(), &node) {
            self.replace(ed, inst, value);
            return Some(rule);
        }
        let first_new = ed.inst_id_bound();
        let mut rewriter = Rewriter::new(ed, inst);
        let (value, rule) = apply(&mut rewriter, &node)
            .or_else(|| simplify_call(&mut rewriter, &node, library))
            .or_else(|| control::tidy(&mut rewriter, &node))?;
        if value != node.value() {
            if let Some(new) = value.as_inst().filter(|new| new.as_u32() as usize >= first_new) {
                ed.inherit_name(new, inst);
            }
            self.replace(ed, inst, value);
        } else {
            self.push_users(ed, inst);
            self.push(ed, inst);
            for operand in [node.a, node.b, node.c].into_iter().filter_map(Value::as_inst) {
                if ed.is_placed(operand) && ed.is_dead(operand) {
                    self.erase(ed, operand);
                } else {
                    self.released(ed, operand);
                }
            }
        }
        for new in ed.insts_since(first_new).rev() {
            self.push_users(ed, new);
            self.push(ed, new);
        }
        Some(rule)
    }

    fn replace(&mut self, ed: &mut Editor<'_>, inst: Inst, value: Value) {
        self.push_users(ed, inst);
        ed.replace_all_uses(inst, value);
        self.erase(ed, inst);
    }
}
