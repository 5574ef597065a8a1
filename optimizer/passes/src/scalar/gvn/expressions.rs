//! The expressions that are available at the current point of a preorder walk of the dominator tree.
//!
//! An entry whose block does not dominate the current one never will again, so it is simply overwritten.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use llathe_ir::graph::DomTree;
use llathe_ir::{Block, Function, Inst, Op, Type, Value};
use rustc_hash::FxHasher;

use crate::analysis::memory_ssa::MemoryAccess;

/// What makes two instructions give the same value.
#[derive(PartialEq, Hash)]
struct Key<'f> {
    op: Op,
    ty: Type,
    operands: Operands<'f>,
    /// The block of a phi.
    block: Option<Block>,
    /// The memory that a call reads.
    state: Option<MemoryAccess>,
}

#[derive(PartialEq, Hash)]
enum Operands<'f> {
    /// Two operands that may be swapped, in an arbitrary but fixed order.
    Pair(Value, Value),
    List(&'f [Value]),
}

impl<'f> Key<'f> {
    fn new(f: Function<'f>, inst: Inst, op: Op, state: Option<MemoryAccess>) -> Self {
        let list = f.body().operands(inst);
        let swapped = match op {
            Op::Binary(binary) if binary.is_commutative() => Some(op),
            Op::ICmp(predicate) => Some(Op::ICmp(predicate.swapped())),
            Op::FCmp(predicate) => Some(Op::FCmp(predicate.swapped())),
            _ => None,
        };
        let (op, operands) = match (swapped, list) {
            (Some(swapped), &[lhs, rhs]) if lhs.bits() > rhs.bits() => (swapped, Operands::Pair(rhs, lhs)),
            (Some(_), &[lhs, rhs]) => (op, Operands::Pair(lhs, rhs)),
            _ => (op, Operands::List(list)),
        };
        Self { op, ty: f.result_type(inst), operands, block: (op == Op::Phi).then(|| f.block_of(inst)), state }
    }

    fn digest(&self) -> u64 {
        let mut hasher = FxHasher::default();
        self.hash(&mut hasher);
        hasher.finish()
    }
}

struct Entry {
    hash: u64,
    inst: Inst,
    state: Option<MemoryAccess>,
}

impl Entry {
    /// An instruction's operands may have changed since it was added; then it no longer has its hash, and never
    /// matches.
    fn matches(&self, f: Function<'_>, key: &Key<'_>, hash: u64) -> bool {
        self.hash == hash && Key::new(f, self.inst, f.op(self.inst), self.state) == *key
    }
}

pub(crate) struct Expressions<'g> {
    tree: &'g DomTree,
    table: HashTable<Entry>,
}

impl<'g> Expressions<'g> {
    pub(crate) fn new(tree: &'g DomTree, capacity: usize) -> Self {
        Self { tree, table: HashTable::with_capacity(capacity / 2) }
    }

    /// An earlier instruction that gives the same value as `inst`. If there is none, `inst` becomes available.
    pub(crate) fn find_or_add(&mut self, f: Function<'_>, inst: Inst, state: Option<MemoryAccess>) -> Option<Inst> {
        let key = Key::new(f, inst, f.op(inst), state);
        let hash = key.digest();
        match self.table.find_mut(hash, |entry| entry.matches(f, &key, hash)) {
            Some(entry) if self.tree.dominates(f.block_of(entry.inst), f.block_of(inst)) => return Some(entry.inst),
            Some(entry) => entry.inst = inst,
            None => drop(self.table.insert_unique(hash, Entry { hash, inst, state }, |entry| entry.hash)),
        }
        None
    }

    /// An earlier comparison that holds exactly when `inst` does not.
    pub(crate) fn find_opposite(&self, f: Function<'_>, inst: Inst) -> Option<Inst> {
        let op = match f.op(inst) {
            Op::ICmp(predicate) => Op::ICmp(predicate.inverse()),
            Op::FCmp(predicate) => Op::FCmp(predicate.inverse()),
            _ => return None,
        };
        let key = Key::new(f, inst, op, None);
        let hash = key.digest();
        self.table.find(hash, |entry| entry.matches(f, &key, hash)).map(|entry| entry.inst)
    }
}
