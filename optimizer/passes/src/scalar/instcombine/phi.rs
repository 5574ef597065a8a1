//! Rules that move operations across phis.

use llathe_ir::{Block, Flags, Inst, Intrinsic, Op, Type, Value};
use smallvec::SmallVec;

use super::Rewriter;
use super::select::fold_with;
use crate::pattern::{Match, Node, require};

/// The longest cycle of instructions that is found to be dead.
const MAX_CYCLE: usize = 8;
/// The most uses of an aggregate phi that is split.
const MAX_FIELD_USES: usize = 8;

type Entries = SmallVec<[(Value, Block); 4]>;

/// Makes a phi beside `old` with what `map` gives for each of its entries. `map` emits at the end of the predecessor.
fn map_phi(r: &mut Rewriter, old: Inst, ty: Type, mut map: impl FnMut(&mut Rewriter, Value) -> Value) -> Value {
    let entries: Entries = r.incoming(old).collect();
    let mut operands = Vec::with_capacity(2 * entries.len());
    // Several edges from one block must bring the same value.
    let mut mapped = rustc_hash::FxHashMap::default();
    for (value, pred) in entries {
        let end = r.terminator(pred);
        operands.extend([*mapped.entry(pred).or_insert_with(|| map(&mut Rewriter::new(r, end), value)), pred.into()]);
    }
    r.before(old).emit(Op::Phi, ty, Flags::empty(), &operands).into()
}

/// Whether an instruction that uses `value` can go at the end of `pred`.
fn can_use_at_end(r: &Rewriter, value: Value, pred: Block) -> bool {
    let end = r.terminator(pred);
    value != end.into() && !r.op(end).is_pad()
}

/// `op(phi(C1, C2), C3)` => `phi(op(C1, C3), op(C2, C3))`; a comparison or `trunc` also absorbs extensions of `i1`,
/// and a comparison three-way comparisons
pub(super) fn fold_into_phi(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let phi = n.a.as_inst().filter(|&phi| n.b.is_const() && r.op(phi) == Op::Phi && r.has_one_use(phi))?;
    let is_three_way =
        |value| r.single_use(value).is_some_and(|it| matches!(it.intrinsic, Some(Intrinsic::SCmp | Intrinsic::UCmp)));
    let folds = |(value, pred): (Value, Block)| match r.extension_of(value) {
        Some((source, _)) => n.ty == Type::I1 && r.type_of(source) == Type::I1 && can_use_at_end(r, value, pred),
        None if n.predicate().is_some() && is_three_way(value) => can_use_at_end(r, value, pred),
        None => fold_with(r, n, value).is_some(),
    };
    require(r.incoming(phi).all(folds))?;
    let len = r.operands(n.inst).len();
    Some(map_phi(r, phi, n.ty, |r, value| r.emit(n.op, n.ty, n.flags, &[value, n.b][..len])))
}

/// A phi whose only use leads, through instructions with one use and no effect, back to it => `poison`
pub(super) fn dead_cycle(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let mut inst = n.inst;
    for _ in 0..MAX_CYCLE {
        require(r.has_one_use(inst) && (r.op(inst) == Op::Phi || r.effects(inst).can_speculate()))?;
        inst = r.users(inst).next()?;
        if inst == n.inst {
            return Some(r.cx.poison(n.ty));
        }
    }
    None
}

/// `extractvalue(phi(x, y), i)` => `phi(extractvalue(x, i), extractvalue(y, i))`, when the phi has only such uses
pub(super) fn split_aggregate_phi(r: &mut Rewriter, n: &Node) -> Option<Value> {
    require(n.ty.is_aggregate())?;
    let users: SmallVec<[Inst; 4]> = r.users(n.inst).take(MAX_FIELD_USES + 1).collect();
    require(users.len() <= MAX_FIELD_USES && users.iter().all(|&user| r.op(user) == Op::ExtractValue))?;
    require(r.incoming(n.inst).all(|(value, pred)| can_use_at_end(r, value, pred)))?;
    let mut fields = SmallVec::<[(SmallVec<[Value; 2]>, Value); 4]>::new();
    for user in users {
        let (path, ty) = (SmallVec::from_slice(&r.operands(user)[1..]), r.result_type(user));
        let known = fields.iter().find(|field| field.0 == path).map(|field| field.1);
        let field = known.unwrap_or_else(|| {
            map_phi(r, n.inst, ty, |r, value| {
                r.emit(Op::ExtractValue, ty, Flags::empty(), &[&[value], &path[..]].concat())
            })
        });
        r.replace(user, field);
        fields.push((path, field));
    }
    Some(r.cx.poison(n.ty))
}

/// `phi(x op C, y op C)` => `phi(x, y) op C`, and the same for casts and comparisons
pub(super) fn phi_of_operations(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let model = r.single_use(n.a).filter(|model| model.b.is_const())?;
    let source_type = r.type_of(model.a);
    require(match model.op {
        Op::Cast(_) => {
            source_type.is_scalar() && (model.op != Op::Cast(llathe_ir::CastOp::Trunc) || r.is_native(source_type))
        }
        Op::Binary(op) => !op.is_division(),
        op => matches!(op, Op::ICmp(_) | Op::FCmp(_)),
    })?;
    let (mut flags, mut operands) = (model.flags, SmallVec::<[Value; 8]>::new());
    for (value, pred) in r.incoming(n.inst) {
        let entry = r.single_use(value).filter(|entry| (entry.op, entry.b) == (model.op, model.b))?;
        // An induction variable would be stepped again on every visit.
        require(r.type_of(entry.a) == source_type && entry.a != n.value() && !entry.a.is_const())?;
        flags &= entry.flags;
        operands.extend([entry.a, pred.into()]);
    }
    let start = r.insertion_point(r.block_of(n.inst))?;
    let sources = r.before(n.inst).emit(Op::Phi, source_type, Flags::empty(), &operands).into();
    let len = r.operands(model.inst).len();
    Some(r.before(start).like(n.inst).emit(model.op, n.ty, flags, &[sources, model.b][..len]).into())
}
