//! Removes repeated computations and loads in one cheap walk over the dominator tree.
//!
//! Unlike `gvn`, it never makes a phi or a conversion, and matches an address only with the very same value. A load is
//! reused while nothing at all has been written since; with `memssa`, also past a few writes that cannot alias it. A
//! store that the next one overwrites unread goes too. Keeps the CFG.

use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{Block, Editor, Effects, Function, Inst, Intrinsic, Op, Type, Value};
use rustc_hash::FxHashMap;

use super::gvn::equalities::Equalities;
use super::gvn::expressions::Expressions;
use crate::analysis::alias::{Aliases, Location};
use crate::analysis::conditions::Condition;
use crate::analysis::memory_ssa::{AccessKind, MemoryAccess, MemorySsa};
use crate::simplify::simplify;
use crate::{PassContext, RemarkKind};

/// How many writes a load is compared with.
const MAX_WRITES: usize = 32;

#[inline(never)]
pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>, uses_aliases: bool) {
    let (cfg, tree) = (context.analysis::<Cfg>(ed.view()), context.analysis::<DomTree>(ed.view()));
    let mut walk = Walk {
        tree: &tree,
        mssa: MemorySsa::new(ed.view(), &cfg),
        aliases: uses_aliases.then(|| context.aliases()),
        expressions: Expressions::new(&tree, ed.inst_count()),
        equalities: Equalities::new(&tree),
        accesses: FxHashMap::default(),
    };
    for &block in tree.preorder() {
        walk.visit_block(ed, context, block);
    }
    super::dce::run(ed, context);
}

struct Walk<'g> {
    tree: &'g DomTree,
    mssa: MemorySsa,
    aliases: Option<Aliases>,
    expressions: Expressions<'g>,
    equalities: Equalities<'g>,
    /// The latest load or store of each address and type, and the state in which memory holds its value.
    accesses: FxHashMap<(Value, Type), (Inst, MemoryAccess)>,
}

impl Walk<'_> {
    fn visit_block(&mut self, ed: &mut Editor<'_>, context: &mut PassContext<'_>, block: Block) {
        self.equalities.enter(ed.view(), block);
        let (mut state, mut unread_store) = (self.mssa.at_start(block), None);
        let mut cursor = ed.first_inst(block);
        while let Some(inst) = cursor {
            cursor = ed.next_inst(inst);
            let before = state;
            state = self.mssa.after(inst, before);
            self.equalities.apply(ed, inst, block);
            let effects = ed.effects(inst);
            if let Some(value) = self.equal_value(ed, inst, before) {
                context.count(if effects.contains(Effects::READS) { "loads" } else { "merged" }, 1);
                ed.replace(inst, value);
            } else if matches!(ed.op(inst), Op::Store(access) if access.is_plain()) {
                let place = |store| (ed.operand(store, 1), ed.type_of(ed.operand(store, 0)));
                let (stored, overwritten) = (place(inst), unread_store.filter(|&last| place(last) == place(inst)));
                self.accesses.insert(stored, (inst, state));
                if let Some(dead) = overwritten {
                    context.count("stores", 1);
                    context.remark(RemarkKind::Passed, "DeadStore", ed.view(), dead, || {
                        "store removed: the next one overwrites it".into()
                    });
                    ed.erase(dead);
                }
                unread_store = Some(inst);
            } else if ed.intrinsic(inst) == Some(Intrinsic::Assume) {
                self.equalities.learn(ed.view(), Condition::new(ed.operand(inst, 1), true), block);
            } else if effects.intersects(Effects::READS | Effects::MAY_NOT_CONTINUE) {
                unread_store = None;
            }
        }
    }

    fn equal_value(&mut self, ed: &mut Editor<'_>, inst: Inst, state: MemoryAccess) -> Option<Value> {
        let (effects, op) = (ed.effects(inst), ed.op(inst));
        if op != Op::Phi && !(effects - Effects::READS).can_merge() {
            return None;
        }
        if let Some(value) =
            simplify(ed.view(), inst).filter(|&value| self.tree.value_dominates(ed.view(), value, inst))
        {
            return Some(value);
        }
        let earlier = match op {
            Op::Load(access) if access.is_plain() => self.earlier_access(ed.view(), inst, state)?,
            Op::Load(_) => return None,
            _ => self.expressions.find_or_add(ed.view(), inst, effects.contains(Effects::READS).then_some(state))?,
        };
        if let Op::Store(_) = ed.op(earlier) {
            return Some(ed.operand(earlier, 0));
        }
        ed.intersect_promises(earlier, inst);
        Some(earlier.into())
    }

    /// An access whose value `load` would give. If there is none, `load` becomes available.
    fn earlier_access(&mut self, f: Function<'_>, load: Inst, state: MemoryAccess) -> Option<Inst> {
        let place = (f.operand(load, 0), f.result_type(load));
        let found = self.accesses.get(&place).copied().filter(|&(earlier, since)| {
            f.is_placed(earlier)
                && self.tree.dominates(f.block_of(earlier), f.block_of(load))
                && self.is_unchanged(f, load, since, state)
        });
        if found.is_none() {
            self.accesses.insert(place, (load, state));
        }
        found.map(|access| access.0)
    }

    fn is_unchanged(&mut self, f: Function<'_>, load: Inst, since: MemoryAccess, mut state: MemoryAccess) -> bool {
        if let Some((aliases, location)) = self.aliases.as_mut().zip(Location::of_access(f, load)) {
            for _ in 0..MAX_WRITES {
                match self.mssa.kind(state) {
                    AccessKind::Def(write, earlier)
                        if state != since && (!f.is_placed(write) || !aliases.may_write(f, write, &location)) =>
                    {
                        state = earlier;
                    }
                    _ => break,
                }
            }
        }
        state == since
    }
}
