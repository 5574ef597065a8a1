//! Global value numbering: replaces an instruction by an equal value that is already there.
//!
//! One walk over the dominator tree simplifies each instruction, applies what dominating branches have shown
//! (`equalities`), merges equal expressions (`expressions`), and forwards stores and loads to later loads through the
//! alias analysis (`loads`). A second step merges the values that reach a load on different edges (`load_pre`).
//! Keeps the CFG. Each query about memory has a budget, so the cost is linear.

pub(super) mod equalities;
pub(super) mod expressions;
mod load_pre;
mod loads;

use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{Block, Editor, Effects, Inst, Intrinsic, Op, Value};

use crate::analysis::alias::Location;
use crate::analysis::conditions::Condition;
use crate::analysis::memory_ssa::MemoryAccess;
use crate::simplify::simplify;
use crate::{PassContext, RemarkKind};
use equalities::Equalities;
use expressions::Expressions;
use loads::{Lookup, Memory};

#[derive(Clone, Copy)]
pub(crate) struct Options {
    /// Whether what reads or writes memory is merged at all.
    pub follows_memory: bool,
    /// Whether a load moves to the one edge that lacks its value.
    pub moves_loads: bool,
}

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>, options: Options) {
    let (cfg, tree) = (context.analysis::<Cfg>(ed.view()), context.analysis::<DomTree>(ed.view()));
    let mut gvn = Gvn {
        tree: &tree,
        expressions: Expressions::new(&tree, ed.inst_count()),
        equalities: Equalities::new(&tree),
        memory: Memory::new(ed.view(), &cfg, &tree, context.aliases()),
        context,
        follows_memory: options.follows_memory,
        at_joins: Vec::new(),
        orphans: Vec::new(),
    };
    for &block in tree.preorder() {
        gvn.visit_block(ed, block);
    }
    for (load, join) in std::mem::take(&mut gvn.at_joins) {
        if let Some(value) = load_pre::merge(ed, &mut gvn.memory, load, join, options.moves_loads) {
            gvn.replace_load(ed, load, value);
        }
    }
    gvn.orphans.into_iter().for_each(|inst| ed.erase_if_dead(inst));
}

/// What `instcombine` has just left needs no second look.
fn simplify_changed(ed: &Editor<'_>, inst: Inst) -> Option<Value> {
    if ed.is_simplified(inst) { None } else { simplify(ed.view(), inst) }
}

struct Gvn<'g, 'c> {
    context: &'g mut PassContext<'c>,
    tree: &'g DomTree,
    expressions: Expressions<'g>,
    equalities: Equalities<'g>,
    memory: Memory<'g>,
    follows_memory: bool,
    /// The loads that nothing writes to since the start of a join, with that block.
    at_joins: Vec<(Inst, Block)>,
    /// Instructions that may have lost their last use. The tables may name them until the end.
    orphans: Vec<Inst>,
}

impl Gvn<'_, '_> {
    fn visit_block(&mut self, ed: &mut Editor<'_>, block: Block) {
        self.equalities.enter(ed.view(), block);
        let mut state = self.memory.mssa.at_start(block);
        let mut cursor = ed.first_inst(block);
        while let Some(inst) = cursor {
            cursor = ed.next_inst(inst);
            let before = state;
            state = self.memory.mssa.after(inst, before);
            self.equalities.apply(ed, inst, block);
            match ed.op(inst) {
                _ if !self.follows_memory && ed.effects(inst).intersects(Effects::READS | Effects::WRITES) => {}
                Op::Load(access) if access.is_plain() => self.visit_load(ed, inst, before),
                Op::Store(access) if access.is_plain() => self.visit_store(ed, inst, before, state),
                _ if ed.intrinsic(inst) == Some(Intrinsic::Assume) => {
                    self.equalities.learn(ed.view(), Condition::new(ed.operand(inst, 1), true), block);
                }
                _ => self.visit_expression(ed, inst, block, before),
            }
        }
    }

    fn visit_expression(&mut self, ed: &mut Editor<'_>, inst: Inst, block: Block, state: MemoryAccess) {
        let effects = ed.effects(inst);
        let is_phi = ed.op(inst) == Op::Phi;
        if !is_phi && !(effects - Effects::READS).can_merge() {
            return;
        }
        let simpler = simplify_changed(ed, inst).filter(|&value| {
            value != inst.into() && effects.can_drop() && self.tree.value_dominates(ed.view(), value, inst)
        });
        if let Some(value) = simpler.or_else(|| self.decided_comparison(ed, inst, block)) {
            self.context.count("simplified", 1);
            return self.replace(ed, inst, value);
        }
        let state = effects.contains(Effects::READS).then_some(state);
        if let Some(leader) = self.expressions.find_or_add(ed.view(), inst, state) {
            ed.intersect_promises(leader, inst);
            self.context.count("merged", 1);
            self.replace(ed, inst, leader.into());
        }
    }

    /// The result of a comparison whose opposite has a known result.
    fn decided_comparison(&self, ed: &Editor<'_>, inst: Inst, block: Block) -> Option<Value> {
        let opposite = self.expressions.find_opposite(ed.view(), inst)?;
        self.equalities.value_of(opposite.into(), block).map(|known| (known == Value::FALSE).into())
    }

    fn visit_load(&mut self, ed: &mut Editor<'_>, load: Inst, state: MemoryAccess) {
        if let Some(value) = simplify_changed(ed, load).filter(|value| value.is_const()) {
            return self.replace_load(ed, load, value);
        }
        let f = ed.view();
        let Some(location) = Location::of_access(f, load) else { return };
        let Some(key) = loads::key_of(f, load, &location) else { return };
        match self.memory.look_up(f, key, &location, f.result_type(load), f.block_of(load), state) {
            Lookup::Found(source) => {
                let value = source.materialize(ed, load, load);
                return self.replace_load(ed, load, value);
            }
            Lookup::Join(block) => self.at_joins.push((load, block)),
            Lookup::Clobbered(write) => {
                let f = ed.view();
                self.context.remark(RemarkKind::Missed, "LoadClobbered", f, load, || {
                    format!(
                        "load stays: the same address was accessed before, but a {} since may write it",
                        f.op(write).keyword()
                    )
                });
            }
            Lookup::Unknown => {}
        }
        self.memory.record(ed.view(), key, load, state);
    }

    fn visit_store(&mut self, ed: &mut Editor<'_>, store: Inst, before: MemoryAccess, after: MemoryAccess) {
        let Some(key) = loads::access_key(ed.view(), store) else { return };
        if self.memory.already_holds(ed.view(), key, store, before) {
            self.context.count("stores", 1);
            self.orphans.extend(ed.operand_insts(store));
            ed.erase(store);
        } else {
            self.memory.record(ed.view(), key, store, after);
        }
    }

    fn replace_load(&mut self, ed: &mut Editor<'_>, load: Inst, value: Value) {
        self.context.count("loads", 1);
        self.context.remark(RemarkKind::Passed, "LoadElim", ed.view(), load, || {
            "load removed: its value is already known".into()
        });
        self.replace(ed, load, value);
    }

    fn replace(&mut self, ed: &mut Editor<'_>, inst: Inst, value: Value) {
        self.orphans.extend(ed.operand_insts(inst));
        ed.replace(inst, value);
    }
}
