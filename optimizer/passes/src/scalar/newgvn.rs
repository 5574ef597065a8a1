//! Optimistic value numbering (Simpson, "Value-driven redundancy elimination", the RPO algorithm).
//!
//! It starts from the guess that no backedge runs, and numbers the function again until nothing changes. So it finds
//! that two phis which feed themselves in the same way are equal, which `gvn` cannot, and it folds constants and
//! ignores dead edges as it goes. If the numbers do not settle in a few iterations, one iteration that guesses nothing
//! is used.

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{
    Attachments, BinOp, Block, Editor, Effects, Flags, Function, Inst, Op, Sort, Symbol, Type, Value, fold,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::analysis::alias::{Aliases, Location};
use crate::analysis::memory_ssa::{AccessKind, MemoryAccess, MemorySsa};
use crate::utils::branches::{delete_unreachable_blocks, target_for};
use crate::{PassContext, RemarkKind};

/// A loop nest needs two iterations more than it is deep, and a chain of phis one for each link.
const MAX_ITERATIONS: usize = 16;
/// How many writes a load is compared with.
const MAX_WRITES: usize = 32;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    super::instsimplify::run(ed, context);
    let (cfg, tree) = (context.analysis::<Cfg>(ed.view()), context.analysis::<DomTree>(ed.view()));
    let memory = memory_versions(ed.view(), &cfg, &mut context.aliases());
    let mut numbering = Numbering { cfg: &cfg, memory, numbers: SecondaryMap::new(), taken: FxHashSet::default() };
    if (0..MAX_ITERATIONS).all(|_| numbering.iterate(ed.view())) {
        numbering.numbers.clear();
        for &block in cfg.reverse_postorder() {
            numbering.taken.extend(ed.successors(block).map(|target| (block, target)));
        }
        numbering.iterate(ed.view());
    }
    eliminate(ed, context, &tree, &numbering.numbers);
    delete_unreachable_blocks(ed, context);
    super::dce::run(ed, context);
}

/// What makes two instructions give the same value. Equal values need not replace each other, so what can make one of
/// them poison counts too.
#[derive(PartialEq, Eq, Hash)]
struct Expression {
    /// `None` is the content of memory, whichever way it is accessed.
    op: Option<Op>,
    ty: Type,
    flags: Flags,
    promises: Attachments,
    operands: SmallVec<[Value; 4]>,
    state: Option<MemoryAccess>,
}

/// For a read, the latest state that it may depend on. For a store, the state that it makes.
fn memory_versions(f: Function<'_>, cfg: &Cfg, aliases: &mut Aliases) -> SecondaryMap<Inst, MemoryAccess> {
    let (mssa, mut versions) = (MemorySsa::new(f, cfg), SecondaryMap::new());
    for &block in cfg.reverse_postorder() {
        let mut state = mssa.at_start(block);
        for inst in f.block_insts(block) {
            state = mssa.after(inst, state);
            versions[inst] = state;
            let Some(location) = Location::of_access(f, inst).filter(|_| matches!(f.op(inst), Op::Load(_))) else {
                continue;
            };
            for _ in 0..MAX_WRITES {
                match mssa.kind(versions[inst]) {
                    AccessKind::Def(write, earlier) if !aliases.may_write(f, write, &location) => {
                        versions[inst] = earlier
                    }
                    _ => break,
                }
            }
        }
    }
    versions
}

struct Numbering<'g> {
    cfg: &'g Cfg,
    memory: SecondaryMap<Inst, MemoryAccess>,
    /// A constant, a parameter or the first instruction with the same value. It is `None` until the code is reached.
    numbers: SecondaryMap<Inst, Option<Value>>,
    /// The edges that may run.
    taken: FxHashSet<(Block, Block)>,
}

impl Numbering<'_> {
    fn number(&self, value: Value) -> Value {
        value.as_inst().and_then(|inst| self.numbers[inst]).unwrap_or(value)
    }

    /// Says whether anything changed.
    fn iterate(&mut self, f: Function<'_>) -> bool {
        let (mut table, mut changed) = (FxHashMap::default(), false);
        for &block in self.cfg.reverse_postorder() {
            if block != f.entry()
                && !self.cfg.predecessors(block).iter().any(|&pred| self.taken.contains(&(pred, block)))
            {
                continue;
            }
            // The phis of a block take their values at once, so none may see another's new number.
            let phis: SmallVec<[_; 8]> = f.phis(block).map(|phi| (phi, self.number_phi(f, phi, &mut table))).collect();
            for (phi, number) in phis {
                changed |= self.numbers[phi].replace(number) != Some(number);
            }
            for inst in f.block_insts(block).filter(|&inst| f.op(inst) != Op::Phi) {
                let number = self.number_inst(f, inst, &mut table).unwrap_or(inst.into());
                changed |= self.numbers[inst].replace(number) != Some(number);
            }
            let end = f.terminator(block);
            let only = f.operands(end).first().and_then(|&selector| target_for(f, end, self.number(selector)));
            for target in f.successors(block).filter(|&target| only.is_none_or(|only| only == target)) {
                changed |= self.taken.insert((block, target));
            }
        }
        changed
    }

    fn number_phi(&self, f: Function<'_>, phi: Inst, table: &mut FxHashMap<Expression, Value>) -> Value {
        let block = f.block_of(phi);
        let mut entries: SmallVec<[_; 4]> =
            f.incoming(phi).filter(|entry| self.taken.contains(&(entry.1, block))).collect();
        entries.sort_on(|entry| entry.1);
        let mut operands: SmallVec<[Value; 4]> = entries.iter().map(|entry| self.number(entry.0)).collect();
        let mut others = entries.iter().zip(&operands).filter(|(entry, _)| entry.0 != phi.into()).map(|pair| *pair.1);
        if let Some(only) = others.next().filter(|&first| others.all(|other| other == first)) {
            return only;
        }
        operands.push(block.into());
        let (ty, flags) = (f.result_type(phi), f.flags(phi));
        let key = Expression { op: Some(Op::Phi), ty, flags, promises: Attachments::NONE, operands, state: None };
        *table.entry(key).or_insert(phi.into())
    }

    fn number_inst(&self, f: Function<'_>, inst: Inst, table: &mut FxHashMap<Expression, Value>) -> Option<Value> {
        let (op, ty, flags, effects) = (f.op(inst), f.result_type(inst), f.flags(inst), f.effects(inst));
        let mut operands: SmallVec<[Value; 4]> = f.operands(inst).iter().map(|&value| self.number(value)).collect();
        let content = |ty, pointer| Expression {
            op: None,
            ty,
            flags: Flags::empty(),
            promises: Attachments::NONE,
            operands: smallvec::smallvec![pointer],
            state: Some(self.memory[inst]),
        };
        let op = match op {
            Op::Store(access) if access.is_plain() => {
                table.insert(content(f.type_of(operands[0]), operands[1]), operands[0]);
                return None;
            }
            Op::Load(access) if access.is_plain() => {
                let known = table.get(&content(ty, operands[0])).copied();
                if let Some(value) =
                    known.or_else(|| operands[0].is_const().then(|| fold::load(f.cx, ty, operands[0]))?)
                {
                    return Some(value);
                }
                None
            }
            // Each `freeze` makes its own choice.
            Op::Load(_) | Op::Freeze => return None,
            _ if !(effects - Effects::READS).can_merge() || !effects.can_drop() => return None,
            _ => {
                if let Some(value) = f.fold(op, flags, ty, &operands).or_else(|| by_identity(f, op, ty, &operands)) {
                    return Some(value);
                }
                Some(in_fixed_order(op, &mut operands))
            }
        };
        let poisons = |kind, node| [Symbol::RANGE, Symbol::NONNULL, Symbol::ALIGN].contains(&kind).then_some(node);
        let (promises, state) = (f.cx.map_attachments(f.attachments(inst), poisons), Some(self.memory[inst]));
        let key =
            Expression { op, ty, flags, promises, operands, state: state.filter(|_| effects.contains(Effects::READS)) };
        Some(*table.entry(key).or_insert(inst.into()))
    }
}

/// The result of an operation on two values with the same number, or of one with a neutral operand.
fn by_identity(f: Function<'_>, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
    use BinOp::*;
    match (op, operands) {
        (Op::Binary(Sub | Xor), &[a, b]) if a == b => Some(f.cx.zero(ty)),
        (Op::Binary(And | Or), &[a, b]) if a == b => Some(a),
        (Op::Binary(Add | Sub | Or | Xor | Shl | LShr | AShr), &[a, b]) if f.cx.is_zero(b) => Some(a),
        (Op::Binary(Add | Or | Xor), &[a, b]) if f.cx.is_zero(a) => Some(b),
        (Op::ICmp(predicate), &[a, b]) if a == b => Some(f.cx.splat(ty, predicate.holds_when_equal().into())),
        (Op::Select, &[Value::TRUE, arm, _] | &[Value::FALSE, _, arm]) => Some(arm),
        (Op::Select, &[_, a, b]) if a == b => Some(a),
        _ => None,
    }
}

/// Puts operands that may be swapped in an arbitrary but fixed order.
fn in_fixed_order(op: Op, operands: &mut [Value]) -> Op {
    let swapped = match op {
        Op::Binary(operator) if operator.is_commutative() => op,
        Op::ICmp(predicate) => Op::ICmp(predicate.swapped()),
        Op::FCmp(predicate) => Op::FCmp(predicate.swapped()),
        _ => return op,
    };
    if operands[0].bits() <= operands[1].bits() {
        return op;
    }
    operands.swap(0, 1);
    swapped
}

/// Replaces each instruction with a dominating one of its number, and folds the branches that become constant.
fn eliminate(
    ed: &mut Editor<'_>,
    context: &mut PassContext<'_>,
    tree: &DomTree,
    numbers: &SecondaryMap<Inst, Option<Value>>,
) {
    let mut leaders = SecondaryMap::<Inst, Option<Inst>>::new();
    let insts: Vec<Inst> = tree.preorder().iter().flat_map(|&block| ed.block_insts(block)).collect();
    for inst in insts {
        let Some(number) = numbers[inst].filter(|_| ed.result_type(inst) != Type::VOID) else { continue };
        let value = match number.as_inst() {
            None => number,
            Some(class) => {
                let is_phi_here = |leader| ed.op(leader) == Op::Phi && ed.block_of(leader) == ed.block_of(inst);
                let dominates =
                    |&leader: &Inst| is_phi_here(leader) || tree.value_dominates(ed.view(), leader.into(), inst);
                match leaders[class].filter(dominates) {
                    Some(leader) => leader.into(),
                    None => {
                        leaders[class] = Some(inst);
                        continue;
                    }
                }
            }
        };
        if ed.effects(inst).can_drop() {
            context.count(if ed.op(inst) == Op::Phi { "phis" } else { "merged" }, 1);
            context.remark(RemarkKind::Passed, "Congruent", ed.view(), inst, || {
                format!("{} removed: an equal value is already there", ed.op(inst).keyword())
            });
            ed.replace(inst, value);
        }
    }
    for &block in tree.preorder() {
        let end = ed.terminator(block);
        if let Some(target) = ed.operands(end).first().and_then(|&selector| target_for(ed.view(), end, selector)) {
            ed.fold_to_branch(block, target);
        }
    }
}
