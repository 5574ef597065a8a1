//! A loop in loop-simplify form, and the questions that loop passes ask of it.

use std::ops::Deref;

use llathe_ir::graph::DomTree;
use llathe_ir::{AttrKind, Block, Effects, Function, Inst, Op, Value};
use smallvec::SmallVec;

use super::Loop;

/// A loop that has a preheader, one backedge and no irreducible cycle in it.
#[derive(Clone, Copy)]
pub(crate) struct SimplifiedLoop<'a> {
    natural: Loop<'a>,
    pub header: Block,
    pub preheader: Block,
    pub latch: Block,
    pub tree: &'a DomTree,
}

/// A conditional branch with one edge that leaves a loop.
#[derive(Clone, Copy)]
pub(crate) struct ExitTest {
    pub branch: Inst,
    pub condition: Value,
    /// The value of the condition for which the loop is left.
    pub leaves_on: bool,
    pub inside: Block,
    pub outside: Block,
}

impl<'a> Deref for SimplifiedLoop<'a> {
    type Target = Loop<'a>;

    fn deref(&self) -> &Loop<'a> {
        &self.natural
    }
}

impl<'a> SimplifiedLoop<'a> {
    pub(crate) fn new(natural: Loop<'a>, tree: &'a DomTree) -> Option<Self> {
        let (preheader, latch) = (natural.preheader()?, natural.latch()?);
        (!natural.has_irreducible_cycle()).then(|| Self { natural, header: natural.header(), preheader, latch, tree })
    }

    /// Whether `value` is defined outside the loop.
    #[inline]
    pub(crate) fn is_invariant(self, f: Function<'_>, value: Value) -> bool {
        value.as_inst().is_none_or(|inst| !self.contains(f.block_of(inst)))
    }

    /// The instructions, with those of inner loops. Each comes after its operands, unless it is a header's phi.
    pub(crate) fn insts<'f>(self, f: Function<'f>) -> impl Iterator<Item = Inst> + use<'a, 'f> {
        self.natural.blocks().iter().flat_map(move |&block| f.body().block_insts(block))
    }

    /// The instruction before which code runs once, ahead of the loop.
    pub(crate) fn entry_point(self, f: Function<'_>) -> Inst {
        f.terminator(self.preheader)
    }

    /// The values that a phi of the header takes on entry and on the backedge.
    pub(crate) fn first_and_next(self, f: Function<'_>, phi: Inst) -> (Value, Value) {
        let from = |block| f.incoming_from(phi, block).expect("a phi has an entry for each edge");
        (from(self.preheader), from(self.latch))
    }

    /// Whether each iteration that goes on to the next has run `block`.
    pub(crate) fn runs_every_iteration(self, block: Block) -> bool {
        self.tree.dominates(block, self.latch)
    }

    pub(crate) fn exit_test(self, f: Function<'_>, block: Block) -> Option<ExitTest> {
        let branch = Some(f.terminator(block)).filter(|&branch| f.op(branch) == Op::CondBr)?;
        let (yes, no) = (f.block_operand(branch, 1), f.block_operand(branch, 2));
        let leaves_on = !self.contains(yes);
        let (inside, outside) = if leaves_on { (no, yes) } else { (yes, no) };
        let test = ExitTest { branch, condition: f.operand(branch, 0), leaves_on, inside, outside };
        (self.contains(inside) && !self.contains(outside)).then_some(test)
    }

    /// The one edge that leaves the loop, as its origin and target.
    pub(crate) fn single_exit_edge(self) -> Option<(Block, Block)> {
        let mut edges = self.exit_edges();
        edges.next().filter(|_| edges.next().is_none())
    }

    /// The blocks that the loop leaves to, if only the loop leads to each and code can be put there.
    pub(crate) fn dedicated_exits(self, f: Function<'_>) -> Option<SmallVec<[Block; 4]>> {
        let exits: SmallVec<_> = self.exit_blocks().collect();
        let is_dedicated =
            |&exit: &Block| f.insertion_point(exit).is_some() && f.predecessors(exit).all(|pred| self.contains(pred));
        exits.iter().all(is_dedicated).then_some(exits)
    }

    /// Whether the loop can only be left by its edges: nothing in it may unwind or stop the program.
    pub(crate) fn always_continues(self, f: Function<'_>) -> bool {
        self.insts(f).all(|inst| !f.effects(inst).contains(Effects::MAY_NOT_CONTINUE))
    }

    /// Whether running forever without an effect is undefined.
    pub(crate) fn must_progress(self, f: Function<'_>) -> bool {
        f.has_attr(AttrKind::MustProgress)
            || f.has_attr(AttrKind::WillReturn)
            || crate::loops::hints::Hints::of(f, self.latch).is_set("mustprogress")
    }

    /// Whether something after the loop uses `inst`.
    pub(crate) fn is_used_outside(self, f: Function<'_>, inst: Inst) -> bool {
        f.users(inst).any(|user| !self.contains(f.block_of(user)))
    }
}
