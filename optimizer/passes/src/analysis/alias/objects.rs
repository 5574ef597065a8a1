//! What a base pointer is known to point to, and whether the address of a local object gets out.

use llathe_ir::{AttrKind, Function, Op, Use, Value, ValueKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// An object with more uses than this counts as escaping.
const MAX_USES: usize = 512;

/// Where a base pointer comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Object {
    /// An object that only this pointer reaches at first: an alloca, a fresh allocation, a `noalias` or `byval` parameter.
    Local,
    /// A global variable or function.
    Global,
    /// Any other parameter. It existed before every local object.
    Argument,
    /// A loaded or returned pointer, which can only reach an object whose address has escaped.
    Fetched,
    /// A phi, a select or anything else that may stand for any of the above.
    Unknown,
}

impl Object {
    pub(super) fn of(f: Function<'_>, base: Value) -> Self {
        let cx = f.cx;
        match base.kind() {
            ValueKind::Inst(inst) => match (f.op(inst), f.call(inst)) {
                (Op::Alloca { .. }, _) => Self::Local,
                (_, Some(call)) if call.result_has_attr(AttrKind::NoAlias) => Self::Local,
                (Op::Load(_), _) | (_, Some(_)) => Self::Fetched,
                _ => Self::Unknown,
            },
            ValueKind::Param(index) => {
                let has = |kind| cx.has_attr(f.param_attrs(index), kind);
                if has(AttrKind::NoAlias) || has(AttrKind::ByVal) { Self::Local } else { Self::Argument }
            }
            _ => match base.as_global().map(|id| cx.global(id)) {
                Some(data) if data.as_variable().is_some() || data.as_function().is_some() => Self::Global,
                _ => Self::Unknown,
            },
        }
    }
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

fn escapes(f: Function<'_>, object: Value) -> bool {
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
