//! Underlying objects and capture tracking: what a base pointer points to, and whether a local's address escapes.

use llathe_ir::{AttrKind, CastOp, Function, Op, Use, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::analysis::address::Address;

/// An object with more uses than this counts as escaping.
const MAX_USES: usize = 512;
/// How many pointers are followed back from a phi or `select`.
const MAX_MERGED: usize = 16;

/// Where a base pointer comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Object {
    /// An object that only this pointer reaches at first: an alloca, a fresh allocation, a `noalias` or `byval`
    /// parameter.
    Local,
    /// A global variable or function.
    Global,
    /// Any other parameter. It existed before every local object.
    Argument,
    /// A loaded or returned pointer, which can only reach an object whose address has escaped.
    Fetched,
    /// A phi or `select` of pointers.
    Merged,
    /// Anything else, which may stand for any of the above.
    Unknown,
}

impl Object {
    pub(super) fn of(f: Function<'_>, base: Value) -> Self {
        let cx = f.cx;
        match base.kind() {
            ValueKind::Inst(inst) => match (f.op(inst), f.call(inst)) {
                (Op::Alloca { .. }, _) => Self::Local,
                (_, Some(call)) if call.result_has_attr(AttrKind::NoAlias) => Self::Local,
                // Making an integer of an address, or putting it in an aggregate, is an escape.
                (Op::Load(_) | Op::ExtractValue | Op::Cast(CastOp::IntToPtr), _) | (_, Some(_)) => Self::Fetched,
                (Op::Phi | Op::Select, _) => Self::Merged,
                _ => Self::Unknown,
            },
            ValueKind::Param(index) => {
                let has = |kind| cx.has_attr(f.param_attrs(index), kind);
                if has(AttrKind::NoAlias) || has(AttrKind::ByVal) { Self::Local } else { Self::Argument }
            }
            _ => match base.as_global().filter(|&id| !cx.is_section_bound(id)).map(|id| cx.global(id)) {
                Some(data) if data.as_variable().is_some() || data.as_function().is_some() => Self::Global,
                _ => Self::Unknown,
            },
        }
    }
}

type Objects = SmallVec<[(Value, Object); 2]>;

/// For each phi or `select` that was asked about, the bases that it may be computed from.
#[derive(Default)]
pub(super) struct Roots(FxHashMap<Value, Objects>);

impl Roots {
    pub(super) fn of(&mut self, f: Function<'_>, merged: Value) -> Objects {
        self.0.entry(merged).or_insert_with(|| roots(f, merged).unwrap_or(smallvec![(merged, Object::Unknown)])).clone()
    }
}

/// The bases that `pointer` may be computed from, as far as they can be followed.
pub(crate) fn underlying_objects(f: Function<'_>, pointer: Value) -> SmallVec<[Value; 2]> {
    let base = Address::of(f, pointer).base;
    let merged = (Object::of(f, base) == Object::Merged).then(|| roots(f, base)).flatten();
    merged.map_or(smallvec![base], |objects| objects.into_iter().map(|object| object.0).collect())
}

fn roots(f: Function<'_>, merged: Value) -> Option<Objects> {
    let mut seen: SmallVec<[Value; MAX_MERGED]> = smallvec![merged];
    let (mut found, mut next) = (Objects::new(), 0);
    while let Some(&pointer) = seen.get(next) {
        next += 1;
        let (choices, step) = match f.def(pointer) {
            Some((Op::Phi, operands)) if operands.len() <= 2 * MAX_MERGED => (operands, 2),
            Some((Op::Select, operands)) => (&operands[1..], 1),
            _ => {
                found.push((pointer, Object::of(f, pointer)));
                continue;
            }
        };
        for &choice in choices.iter().step_by(step) {
            let base = Address::of(f, choice).base;
            let is_nothing = base == Value::NULL && base == choice && !f.has_attr(AttrKind::NullPointerIsValid);
            if !is_nothing && !seen.contains(&base) {
                seen.push(base);
            }
        }
        if seen.len() > MAX_MERGED {
            return None;
        }
    }
    Some(found)
}

/// For each local object that was asked about, whether it is private.
#[derive(Default)]
pub(super) struct Escapes(FxHashMap<Value, bool>);

impl Escapes {
    /// Whether `base` is a local object that can only be reached through pointers visibly computed from it.
    pub(super) fn is_private(&mut self, f: Function<'_>, base: Value) -> bool {
        Object::of(f, base) == Object::Local && *self.0.entry(base).or_insert_with(|| !escapes(f, base))
    }
}

/// Whether a pointer based on `object` can get anywhere but into a `ret`.
pub(crate) fn escapes(f: Function<'_>, object: Value) -> bool {
    let (mut work, mut merges, mut budget) = (vec![object], FxHashSet::default(), MAX_USES);
    while let Some(pointer) = work.pop() {
        for Use { user, index } in f.uses(pointer) {
            let stays = match f.op(user) {
                Op::Load(access) => !access.volatile,
                Op::Store(access) => !access.volatile && index == 1,
                Op::ICmp(_) | Op::Ret => true,
                Op::Gep(_) | Op::Phi | Op::Select if f.result_type(user).is_ptr() => {
                    work.extend(merges.insert(user).then_some(Value::from(user)));
                    true
                }
                _ => f.call(user).is_some_and(|call| {
                    (1..=call.args.len()).contains(&index)
                        && call.arg_captures(index - 1).is_empty()
                        && !call.arg_has_attr(index - 1, AttrKind::Returned)
                }),
            };
            budget -= 1;
            if !stays || budget == 0 {
                return true;
            }
        }
    }
    false
}
