//! Rules for loads, stores, `memcpy`, `memmove` and `memset`.

use llathe_ir::{Align, CastOp, Intrinsic, Op, Symbol, Type, Value, fold};

use super::Rewriter;
use crate::pattern::{Match, Node, require};
use crate::utils::speculate::is_safe_to_load;

/// Whether memory can be accessed as either type alike. Lanes of less than a byte have no agreed layout.
fn is_byte_sized(r: &Rewriter, ty: Type) -> bool {
    let lane = r.cx.scalar_type(ty);
    (lane.is_int() || lane.is_float())
        && r.cx.size_in_bits(lane).is_some_and(|bits| bits % 8 == 0 && bits.is_power_of_two())
}

/// The metadata that says where an access goes, not what its value is.
fn location_metadata(r: &Rewriter, n: &Node) -> llathe_ir::Attachments {
    let kinds = [Symbol::TBAA, Symbol::ALIAS_SCOPE, Symbol::NOALIAS];
    r.cx.map_attachments(r.attachments(n.inst), |kind, node| kinds.contains(&kind).then_some(node))
}

/// `bitcast(load p)` => a load of the new type
pub(super) fn load_as_cast_type(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let load = r.single_use(n.a).filter(|load| matches!(load.op, Op::Load(access) if access.is_plain()))?;
    require(n.op == Op::Cast(CastOp::BitCast) && is_byte_sized(r, load.ty) && is_byte_sized(r, n.ty))?;
    let metadata = location_metadata(r, &load);
    let new = r.before(load.inst).emit(load.op, n.ty, load.flags, &[load.a]);
    r.set_attachments(new, metadata);
    Some(new.into())
}

/// `store(bitcast x, p)` => `store(x, p)`
pub(super) fn store_of_cast(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let source =
        r.match_cast(n.a, CastOp::BitCast).filter(|_| matches!(n.op, Op::Store(access) if access.is_plain()))?;
    require(is_byte_sized(r, r.type_of(source)) && is_byte_sized(r, r.type_of(n.a)))?;
    Some(r.update(n.op, n.flags, &[source, n.b]))
}

/// A store of poison, or of what was just loaded from there => nothing
///
/// A store of `undef` stays, as what it overwrites may be poison. The code generator leaves it out.
pub(super) fn useless_store(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let is_plain = |op| matches!(op, Op::Load(access) | Op::Store(access) if access.is_plain());
    let reloads = || {
        r.prev_inst(n.inst).is_some_and(|load| n.a == load.into() && is_plain(r.op(load)) && r.operand(load, 0) == n.b)
    };
    (is_plain(n.op) && (r.cx.is_poison(n.a) || reloads())).then(|| r.remove())
}

fn bulk_operation(r: &Rewriter, n: &Node) -> Option<Intrinsic> {
    let id = n.intrinsic.filter(|id| id.is_transfer() || id.is_fill())?;
    (!r.call(n.inst)?.is_volatile()).then_some(id)
}

/// A copy or fill of no bytes, a copy onto itself, a fill with poison => nothing
pub(super) fn empty_bulk_operation(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let id = bulk_operation(r, n)?;
    (r.cx.is_zero(n.c) || n.a == n.b || id.is_fill() && r.cx.is_poison(n.b)).then(|| r.remove())
}

/// A copy of one byte => a load and a store; a copy or fill of 2, 4 or 8 constant bytes => a store
///
/// Other copies stay. They carry poison byte by byte, and an integer would spread it from one field to the next.
pub(super) fn small_bulk_operation(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let id = bulk_operation(r, n)?;
    let ty = Type::int(8 * r.cx.as_u64(n.c).filter(|len| matches!(len, 1 | 2 | 4 | 8))? as u32);
    let call = r.call(n.inst)?;
    let [to, from] = [0, 1].map(|index| r.cx.align_attr(call.arg_attrs(index)[0]).unwrap_or(Align::ONE));
    let metadata = location_metadata(r, n);
    let value = if id.is_fill() {
        r.int(ty, r.imm(n.b)? * (u128::MAX / 0xff))
    } else if ty == Type::I8 {
        r.before(n.inst).load(ty, n.b, from)
    } else {
        require(n.b.is_const())?;
        fold::load(r.cx, ty, n.b).filter(|&bytes| r.cx.as_int(bytes).is_some())?
    };
    let store = r.before(n.inst).store(value, n.a, to);
    for access in value.as_inst().into_iter().chain([store]) {
        r.set_attachments(access, metadata);
    }
    Some(r.remove())
}

/// `load(c ? p : q)` => `c ? load p : load q`, when both can be read and one is an alloca that `sroa` may then take
pub(super) fn load_of_select(r: &mut Rewriter, n: &Node) -> Option<Value> {
    let (Op::Load(access), Some(choice)) = (n.op, r.node(n.a).filter(|choice| choice.op == Op::Select)) else {
        return None;
    };
    let pointers = [choice.b, choice.c];
    let is_slot = |&pointer: &Value| matches!(r.def(pointer), Some((Op::Alloca { .. }, _)));
    require(access.is_plain() && n.ty.is_scalar() && pointers.iter().any(is_slot))?;
    require(pointers.iter().all(|&pointer| is_safe_to_load(r.view(), pointer, n.ty, access.align)))?;
    let [if_true, if_false] = pointers.map(|pointer| r.before(n.inst).load(n.ty, pointer, access.align));
    Some(r.select(choice.a, if_true, if_false))
}
