//! Puts the operands of each tree of one associative operation in a canonical order (Briggs and Cooper, "Effective
//! partial redundancy elimination").
//!
//! Values that are known earlier are combined first, so that other passes can hoist or merge that part. Constants are
//! folded and come last, where an address can absorb them. Terms that cancel go. Floating-point operations take part
//! only with `reassoc` and `nsz`. Keeps the CFG.

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::Cfg;
use llathe_ir::{BinOp, Editor, Flags, Function, Inst, Op, Sort, Value, ValueKind};
use smallvec::SmallVec;

use crate::pattern::Match;
use crate::{PassContext, RemarkKind};

/// Larger trees are cut off.
const MAX_NODES: usize = 64;

type Ranks = SecondaryMap<Inst, u64>;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let cfg = context.analysis::<Cfg>(ed.view());
    let mut ranks = Ranks::with_capacity(ed.inst_id_bound());
    for (position, &block) in (1u64..).zip(cfg.reverse_postorder()) {
        let (mut cursor, mut pinned) = (ed.first_inst(block), position << 32);
        while let Some(inst) = cursor {
            cursor = ed.next_inst(inst);
            pinned += 1;
            let derived = || ed.operands(inst).iter().map(|&operand| order(&ranks, operand).0).max().unwrap_or(0) + 1;
            ranks[inst] = if ed.effects(inst).can_speculate() { derived() } else { pinned };
            let Some(tree) = Tree::rooted_at(ed.view(), inst, &ranks).filter(|tree| !tree.is_built(ed.view(), inst))
            else {
                context.count("swapped", order_operands(ed, inst, &ranks).into());
                continue;
            };
            context.count("rewritten", 1);
            context.remark(RemarkKind::Passed, "Reassociated", ed.view(), inst, || {
                format!("operands of {} regrouped", tree.op)
            });
            let first_new = ed.inst_id_bound();
            let value = tree.build(ed, inst);
            for new in ed.insts_since(first_new) {
                ranks[new] = ranks[inst];
                order_operands(ed, new, &ranks);
            }
            if value.as_inst().is_some_and(|new| new.as_u32() as usize >= first_new) {
                ed.inherit_name(value, inst);
            }
            ed.replace_all_uses(inst, value);
            ed.erase_if_dead(inst);
        }
    }
}

/// Puts the operand that is known later first, so that `a + b` and `b + a` are written alike.
fn order_operands(ed: &mut Editor<'_>, inst: Inst, ranks: &Ranks) -> bool {
    let (Op::Binary(op), &[lhs, rhs]) = (ed.op(inst), ed.operands(inst)) else { return false };
    let swaps = op.is_commutative() && !op.is_float() && order(ranks, lhs) < order(ranks, rhs);
    if swaps {
        ed.set_operand(inst, 0, rhs);
        ed.set_operand(inst, 1, lhs);
    }
    swaps
}

/// The rank of a value, and a number that tells values of one rank apart.
fn order(ranks: &Ranks, value: Value) -> (u64, u32) {
    match value.kind() {
        ValueKind::Inst(inst) => (ranks[inst], inst.as_u32()),
        ValueKind::Param(index) => (1, index),
        _ => (0, 0),
    }
}

/// The associative operation that `inst` can be a node of.
fn family(f: Function<'_>, inst: Inst) -> Option<BinOp> {
    use BinOp::*;
    match f.op(inst) {
        // The order of conditions is the order in which the program wants them tested.
        _ if f.result_type(inst) == llathe_ir::Type::I1 => None,
        Op::Binary(Add | Sub) => Some(Add),
        Op::Binary(op @ (Mul | And | Or | Xor)) => Some(op),
        Op::Binary(op @ (FAdd | FMul)) if f.flags(inst).contains(Flags::REASSOC | Flags::NSZ) => Some(op),
        _ => None,
    }
}

fn is_inner_node(f: Function<'_>, inst: Inst, op: BinOp) -> bool {
    let is_parent = |user| family(f, user) == Some(op) && f.block_of(user) == f.block_of(inst);
    family(f, inst) == Some(op) && f.has_one_use(inst) && f.users(inst).all(is_parent)
}

/// One step of the chain that a tree becomes.
#[derive(Clone, Copy)]
struct Term {
    value: Value,
    /// How often it is added, which may be negative. It is one for other operations.
    count: i64,
}

struct Tree {
    op: BinOp,
    /// The flags that hold in any order.
    flags: Flags,
    terms: SmallVec<[Term; 8]>,
}

impl Tree {
    fn rooted_at(f: Function<'_>, root: Inst, ranks: &Ranks) -> Option<Self> {
        let op = family(f, root).filter(|&op| !is_inner_node(f, root, op))?;
        let mut tree = Self { op, flags: Flags::all(), terms: SmallVec::new() };
        let mut work: SmallVec<[Term; 8]> = smallvec::smallvec![Term { value: root.into(), count: 1 }];
        let mut nodes = 0;
        while let Some(Term { value, count }) = work.pop() {
            match value.as_inst().filter(|&inst| inst == root || nodes < MAX_NODES && is_inner_node(f, inst, op)) {
                Some(inst) => {
                    let subtracts = f.op(inst) == Op::Binary(BinOp::Sub);
                    nodes += 1;
                    tree.flags &= if subtracts { Flags::empty() } else { f.flags(inst) };
                    work.push(Term { value: f.operand(inst, 1), count: if subtracts { -count } else { count } });
                    work.push(Term { value: f.operand(inst, 0), count });
                }
                None => tree.terms.push(Term { value, count }),
            }
        }
        if op == BinOp::Mul || op == BinOp::Add && !tree.flags.contains(Flags::NUW) {
            tree.flags = Flags::empty();
        } else if op.is_float() {
            // Another order may overflow on the way.
            tree.flags -= Flags::NINF | Flags::NNAN;
        }
        tree.terms.sort_on(|term| order(ranks, term.value));
        tree.merge_equal_terms();
        tree.fold_constants(f, root);
        (nodes > 1 || tree.terms.len() < 2 && tree.terms[0].count == 1).then_some(tree)
    }

    fn merge_equal_terms(&mut self) {
        let op = self.op;
        self.terms.dedup_by(|next, kept| {
            let merges = next.value == kept.value && matches!(op, BinOp::Add | BinOp::And | BinOp::Or | BinOp::Xor);
            match op {
                BinOp::Add if merges && !next.value.is_const() => kept.count += next.count,
                BinOp::Add => return false,
                BinOp::Xor if merges => kept.count ^= 1,
                _ => {}
            }
            merges
        });
        self.terms.retain(|term| term.count != 0);
    }

    /// Leaves at most one number, last, and something that is added first.
    fn fold_constants(&mut self, f: Function<'_>, root: Inst) {
        let (op, ty) = (self.op, f.result_type(root));
        let neutral =
            (!op.is_float()).then(|| f.cx.int(ty, if op == BinOp::And { -1 } else { (op == BinOp::Mul).into() }));
        let mut constant = neutral;
        self.terms.retain(|term| {
            let step = if term.count < 0 { BinOp::Sub } else { op };
            let folded = constant.map_or(Some(term.value), |so_far| f.folded(step, Flags::empty(), so_far, term.value));
            let folded = folded.filter(|_| term.value.is_const());
            constant = folded.or(constant);
            folded.is_none()
        });
        let has_start = self.terms.iter().any(|term| term.count > 0);
        self.terms.extend(constant.filter(|_| constant != neutral || !has_start).map(|value| Term { value, count: 1 }));
        if let Some(first) = self.terms.iter().position(|term| term.count > 0) {
            self.terms[..=first].rotate_right(1);
        }
    }

    fn step(&self, term: Term) -> BinOp {
        if term.count < 0 { BinOp::Sub } else { self.op }
    }

    /// Whether `root` is this chain already, but for the sides of its operands.
    fn is_built(&self, f: Function<'_>, root: Inst) -> bool {
        let rest = self.terms[1..].iter().rev().try_fold(Value::from(root), |chain, &term| {
            let node = f.binary_node(chain, self.step(term)).filter(|_| term.count.abs() == 1)?;
            if node.b == term.value { Some(node.a) } else { (node.a == term.value && term.count > 0).then_some(node.b) }
        });
        rest == Some(self.terms[0].value) && self.terms[0].count == 1
    }

    fn build(&self, ed: &mut Editor<'_>, root: Inst) -> Value {
        let mut b = ed.before(root);
        let mut chain = None;
        for &term in &self.terms {
            let count = term.count.abs();
            let value = if count == 1 { term.value } else { b.binary_imm(BinOp::Mul, term.value, count) };
            chain = Some(chain.map_or(value, |chain| b.binary_with(self.step(term), self.flags, chain, value)));
        }
        chain.expect("a tree keeps a term")
    }
}
