//! The constants that values are known to equal, from the branches and assumptions that dominate a block.

use cranelift_entity::EntitySet;
use llathe_ir::graph::DomTree;
use llathe_ir::{AttrKind, Block, Editor, Function, Inst, IntPredicate, Op, Value};
use rustc_hash::FxHashMap;

use crate::analysis::conditions::{Comparison, Condition, selector_on_edge, sole_edge};

pub(crate) struct Equalities<'g> {
    tree: &'g DomTree,
    /// The constant that a value is in all that a block dominates. Blocks are visited in preorder, so a later fact
    /// only ever replaces one that no longer applies.
    known: FxHashMap<Value, (Value, Block)>,
    /// The instructions among its keys, which is quicker to ask.
    tested: EntitySet<Inst>,
}

impl<'g> Equalities<'g> {
    pub(crate) fn new(tree: &'g DomTree) -> Self {
        Self { tree, known: FxHashMap::default(), tested: EntitySet::new() }
    }

    /// Learns what taking the only edge into `block` shows.
    pub(crate) fn enter(&mut self, f: Function<'_>, block: Block) {
        match sole_edge(f, block).and_then(|edge| selector_on_edge(f, edge)) {
            Some((value, constant @ (Value::TRUE | Value::FALSE))) => {
                self.learn(f, Condition::new(value, constant == Value::TRUE), block);
            }
            Some((value, constant)) => self.record(value, constant, block),
            None => {}
        }
    }

    /// Learns that `condition` holds from here on in `block`.
    pub(crate) fn learn(&mut self, f: Function<'_>, condition: Condition, block: Block) {
        for part in condition.parts(f) {
            self.record(part.value, part.is_true.into(), block);
            // An equal pointer may have another provenance, but null has none to lose.
            if let Some(Comparison { predicate: IntPredicate::Eq, lhs, rhs }) = part.comparison(f)
                && (f.cx.as_int(rhs).is_some() || rhs == Value::NULL && !f.has_attr(AttrKind::NullPointerIsValid))
            {
                self.record(lhs, rhs, block);
            }
        }
    }

    fn record(&mut self, value: Value, constant: Value, block: Block) {
        if !value.is_const() && self.value_of(value, block).is_none() {
            self.known.insert(value, (constant, block));
            self.tested.extend(value.as_inst());
        }
    }

    #[inline]
    pub(crate) fn value_of(&self, value: Value, block: Block) -> Option<Value> {
        if value.as_inst().is_some_and(|inst| !self.tested.contains(inst)) {
            return None;
        }
        self.known.get(&value).filter(|fact| self.tree.dominates(fact.1, block)).map(|fact| fact.0)
    }

    /// Puts the known constants in place of the operands of `inst`.
    #[inline]
    pub(crate) fn apply(&self, ed: &mut Editor<'_>, inst: Inst, block: Block) {
        // A lifetime marker must keep its alloca.
        if self.known.is_empty()
            || ed.op(inst) == Op::Phi
            || ed.intrinsic(inst).is_some_and(|id| id.is_lifetime_marker())
        {
            return;
        }
        for index in 0..ed.operands(inst).len() {
            let operand = ed.operand(inst, index);
            if let Some(constant) = (!operand.is_const()).then(|| self.value_of(operand, block)).flatten() {
                ed.set_operand(inst, index, constant);
            }
        }
    }
}
