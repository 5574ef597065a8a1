//! Makes the uses of a copy use the original.
//!
//! Before `mem2reg`, a copy is a load from a private stack slot whose content is known: the slot has one store, which
//! dominates the load, or was stored to earlier in the block. A slot that is then never read goes, with its stores.
//! In SSA form, a copy is a phi or `select` of one value, a cast or address computation that changes nothing, or a
//! field read back from the aggregate that it was put in. Keeps the CFG, and makes no phis.

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::transform::{Action, Rebuilder, Transform, rebuild};
use llathe_ir::{CastOp, Editor, Function, Inst, Op, Sort, Value};

use crate::utils::fields::inserted_field;
use crate::utils::promote::promotable_type;
use crate::{PassContext, PassResult};

/// Each iteration carries what is known over one more backedge. Only odd graphs need more than a few.
const MAX_ITERATIONS: usize = 16;

/// The value that each instruction is known to equal, which is the instruction itself if it is no copy.
type Originals = SecondaryMap<Inst, Option<Value>>;

#[inline(never)]
pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) -> PassResult {
    let f = ed.view();
    let (cfg, tree) = (context.analysis::<Cfg>(f), context.analysis::<DomTree>(f));
    let slots: Vec<Inst> = f
        .block_insts(f.entry())
        .filter(|&inst| f.is_static_alloca(inst) && promotable_type(f, inst).is_some())
        .collect();
    let mut stored = Originals::new();
    slots.iter().for_each(|&slot| find_stored_values(f, &tree, slot, &mut stored));

    let mut plan = Plan { originals: find_originals(f, &cfg, &stored), unread: SecondaryMap::new() };
    let copies = f.insts().filter(|&inst| plan.original(inst).is_some()).count();
    if copies == 0 {
        return Ok(false.into());
    }
    for slot in slots {
        if f.users(slot).all(|user| !matches!(f.op(user), Op::Load(_)) || plan.original(user).is_some()) {
            f.users(slot).chain([slot]).for_each(|inst| plan.unread[inst] = true);
        }
    }
    context.count("copies", copies);
    Ok(rebuild(ed, &mut plan)?.into())
}

/// Notes the value that each load of `slot` reads, where one store decides it.
fn find_stored_values(f: Function<'_>, tree: &DomTree, slot: Inst, stored: &mut Originals) {
    let mut accesses: Vec<Inst> =
        f.users(slot).filter(|&user| matches!(f.op(user), Op::Load(_) | Op::Store(_))).collect();
    accesses.sort_with(|&first, &second| {
        let order = || f.comes_before(second, first).cmp(&f.comes_before(first, second));
        f.block_of(first).cmp(&f.block_of(second)).then_with(order)
    });
    let is_store = |inst: &Inst| matches!(f.op(*inst), Op::Store(_));
    let mut stores = accesses.iter().copied().filter(is_store);
    let only_store = stores.next().filter(|_| stores.next().is_none());
    for run in accesses.chunk_by(|&first, &second| f.block_of(first) == f.block_of(second)) {
        let block = f.block_of(run[0]);
        // The stored value's definition dominates the store, so it cannot run again between the store and the load.
        let mut latest =
            only_store.filter(|&store| f.block_of(store) != block && tree.dominates(f.block_of(store), block));
        for &access in run {
            if is_store(&access) {
                latest = Some(access);
            } else {
                stored[access] = latest.map(|store| f.operand(store, 0));
            }
        }
    }
}

/// Iterates in reverse postorder from the guess that every backedge carries a copy, which finds cycles of phis that
/// pass one value around. If that does not settle, one iteration that guesses nothing is used.
fn find_originals(f: Function<'_>, cfg: &Cfg, stored: &Originals) -> Originals {
    let iterate = |originals: &mut Originals, optimistic| {
        let mut changed = false;
        for inst in cfg.reverse_postorder().iter().flat_map(|&block| f.block_insts(block)) {
            let found = match f.op(inst) {
                Op::Phi => common_incoming(f, cfg, originals, inst, optimistic),
                _ => {
                    stored[inst].or_else(|| copied_operand(f, originals, inst)).map(|source| resolve(originals, source))
                }
            };
            let found = Some(found.unwrap_or(inst.into()));
            changed |= std::mem::replace(&mut originals[inst], found) != found;
        }
        changed
    };
    let mut originals = Originals::with_capacity(f.inst_id_bound());
    if (0..MAX_ITERATIONS).all(|_| iterate(&mut originals, true)) {
        originals.clear();
        iterate(&mut originals, false);
    }
    originals
}

fn resolve(originals: &Originals, value: Value) -> Value {
    value.as_inst().and_then(|inst| originals[inst]).unwrap_or(value)
}

fn common_incoming(f: Function<'_>, cfg: &Cfg, originals: &Originals, phi: Inst, optimistic: bool) -> Option<Value> {
    let is_unseen = |value: Value| value.as_inst().is_some_and(|inst| originals[inst].is_none());
    let counts = |&(value, from): &(Value, _)| {
        cfg.is_reachable(from) && value != phi.into() && !(optimistic && is_unseen(value))
    };
    let mut values = f.incoming(phi).filter(counts).map(|entry| resolve(originals, entry.0));
    values.next().filter(|&first| values.all(|value| value == first))
}

fn copied_operand(f: Function<'_>, originals: &Originals, inst: Inst) -> Option<Value> {
    let original = |value| resolve(originals, value);
    let source = match (f.op(inst), f.operands(inst)) {
        (Op::Cast(CastOp::BitCast), &[source]) => source,
        (Op::Gep(_), [base, indices @ ..]) if indices.iter().all(|&index| f.cx.is_zero(original(index))) => *base,
        (Op::Select, &[_, if_true, if_false]) if original(if_true) == original(if_false) => if_true,
        (Op::ExtractValue, [aggregate, path @ ..]) => {
            let (field, rest) = inserted_field(f, *aggregate, path, original);
            rest.is_empty().then_some(field)?
        }
        _ => return None,
    };
    (f.type_of(source) == f.result_type(inst)).then_some(source)
}

struct Plan {
    originals: Originals,
    /// The slots that nothing reads any more, and their users.
    unread: SecondaryMap<Inst, bool>,
}

impl Plan {
    fn original(&self, inst: Inst) -> Option<Value> {
        self.originals[inst].filter(|&value| value != inst.into())
    }
}

impl Transform for Plan {
    fn instruction(&mut self, _: &mut Rebuilder<'_>, inst: Inst) -> Action {
        match self.original(inst) {
            Some(value) => Action::Replace(value),
            None if self.unread[inst] => Action::Remove,
            None => Action::Keep,
        }
    }
}
