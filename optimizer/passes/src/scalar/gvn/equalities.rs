//! The constants that values are known to equal, from the branches and assumptions that dominate a block.

use cranelift_entity::EntitySet;
use llathe_ir::graph::DomTree;
use llathe_ir::{BinOp, Block, Editor, Function, Inst, IntPredicate, Op, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How many facts one condition is taken apart into.
const MAX_CONSEQUENCES: usize = 16;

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
        let mut edges = f.uses(block);
        let (Some(edge), None) = (edges.next(), edges.next()) else { return };
        match (f.op(edge.user), edge.index) {
            (Op::CondBr, index) => self.learn(f, f.operand(edge.user, 0), (index == 1).into(), block),
            (Op::Switch, index @ 3..) => self.learn(f, f.operand(edge.user, 0), f.operand(edge.user, index - 1), block),
            _ => {}
        }
    }

    /// Learns that `value` is `constant` from here on in `block`, and what follows from that.
    pub(crate) fn learn(&mut self, f: Function<'_>, value: Value, constant: Value, block: Block) {
        let mut work: SmallVec<[(Value, Value); 4]> = smallvec::smallvec![(value, constant)];
        for _ in 0..MAX_CONSEQUENCES {
            let Some((value, constant)) = work.pop() else { break };
            if value.is_const() || self.value_of(value, block).is_some() {
                continue;
            }
            self.known.insert(value, (constant, block));
            if let Some(inst) = value.as_inst() {
                self.tested.insert(inst);
            }
            match (f.def(value), constant) {
                (Some((Op::Binary(BinOp::And), &[a, b]) | (Op::Select, &[a, b, Value::FALSE])), Value::TRUE)
                | (Some((Op::Binary(BinOp::Or), &[a, b]) | (Op::Select, &[a, Value::TRUE, b])), Value::FALSE) => {
                    work.extend([(a, constant), (b, constant)]);
                }
                (Some((Op::Binary(BinOp::Xor), &[a, Value::TRUE])), _) => {
                    work.push((a, (constant == Value::FALSE).into()))
                }
                // An equal pointer may have another provenance, but null has none to lose.
                (Some((Op::ICmp(IntPredicate::Eq), &[a, b])), Value::TRUE)
                | (Some((Op::ICmp(IntPredicate::Ne), &[a, b])), Value::FALSE)
                    if f.cx.as_int(b).is_some()
                        || b == Value::NULL && !f.has_attr(llathe_ir::AttrKind::NullPointerIsValid) =>
                {
                    work.push((a, b));
                }
                _ => {}
            }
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
