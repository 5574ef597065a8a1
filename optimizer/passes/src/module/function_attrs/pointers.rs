//! What a function does with each pointer parameter: whether it keeps it, and whether it reads or writes through it.

use llathe_ir::{Attr, AttrKind, AttrList, AttrSet, AttrValue, Captures, Function, ModRef, Op, Use, Value};
use rustc_hash::FxHashSet;

use crate::module::edits::with_param_attrs;

/// A pointer with more uses than this may have anything done to it.
const MAX_USES: usize = 512;

struct Usage {
    access: ModRef,
    kept: Captures,
    returned: Captures,
}

/// The attributes of `f` with what its body shows of its pointer parameters.
pub(super) fn infer(f: Function<'_>) -> AttrList {
    let mut list = f.cx.global_attrs(f.id);
    for (index, param) in f.params().enumerate().filter(|entry| f.type_of(entry.1).is_ptr()) {
        let old = f.param_attrs(index as u32);
        let is_in_frame = [AttrKind::InAlloca, AttrKind::Preallocated].iter().any(|&kind| f.cx.has_attr(old, kind));
        if let Some(usage) = usage(f, param).filter(|_| !is_in_frame) {
            list = with_param_attrs(f.cx, list, index, usage.stated_on(f, old));
        }
    }
    list
}

/// `None` if the pointer gets somewhere that is not followed.
fn usage(f: Function<'_>, param: Value) -> Option<Usage> {
    let mut found = Usage { access: ModRef::empty(), kept: Captures::empty(), returned: Captures::empty() };
    let (mut work, mut seen, mut budget) = (vec![param], FxHashSet::default(), MAX_USES);
    while let Some(pointer) = work.pop() {
        for Use { user, index, .. } in f.uses(pointer) {
            budget = budget.checked_sub(1)?;
            let mut follow = || work.extend(seen.insert(user).then_some(Value::from(user)));
            match f.op(user) {
                Op::Load(access) if access.is_plain() => found.access |= ModRef::READ,
                Op::Store(access) if access.is_plain() && index == 1 => found.access |= ModRef::WRITE,
                Op::Gep(_) | Op::Phi | Op::Select if f.result_type(user).is_ptr() => follow(),
                Op::ICmp(predicate) if predicate.is_equality() && f.operands(user) == [param, Value::NULL] => {
                    found.kept |= Captures::ADDRESS_IS_NULL;
                }
                Op::ICmp(_) => found.kept |= Captures::ADDRESS,
                Op::Ret => found.returned = Captures::all(),
                _ => {
                    let call = f.call(user).filter(|call| (1..=call.args.len()).contains(&index))?;
                    let position = index - 1;
                    // Handing it to the same parameter of the same function adds nothing, but through the result.
                    let is_itself = call.function() == Some(f.id) && Value::param(position as u32) == param;
                    if is_itself && call.by_value(position).is_none() && f.is_unused(user) {
                        found.kept |= if pointer == param { Captures::empty() } else { Captures::ADDRESS };
                        continue;
                    }
                    let captures = call.arg_captures(position);
                    if captures.intersects(Captures::PROVENANCE) || call.arg_has_attr(position, AttrKind::Returned) {
                        return None;
                    }
                    found.kept |= if captures.is_empty() || pointer == param { captures } else { Captures::ADDRESS };
                    found.access |= call.arg_access(position) & call.memory().overall();
                }
            }
        }
    }
    Some(found)
}

impl Usage {
    fn stated_on(&self, f: Function<'_>, old: AttrSet) -> AttrSet {
        let cx = f.cx;
        let (mut other, mut result) = (self.kept, self.kept | self.returned);
        if let Some(AttrValue::Captures { other: stated_other, result: stated_result }) =
            cx.attr(old, AttrKind::Captures)
        {
            (other, result) = (other & stated_other, result & stated_result);
        }
        let set = cx.with_attr(old, Attr::Keyword(AttrKind::Captures, AttrValue::Captures { other, result }));
        let kinds = [
            (AttrKind::ReadNone, ModRef::empty()),
            (AttrKind::ReadOnly, ModRef::READ),
            (AttrKind::WriteOnly, ModRef::WRITE),
        ];
        let access =
            kinds.iter().filter(|entry| cx.has_attr(old, entry.0)).fold(self.access, |all, entry| all & entry.1);
        let Some(&(kind, _)) = kinds.iter().find(|entry| entry.1 == access) else { return set };
        let set = cx.without_attrs(set, &kinds.map(|entry| entry.0));
        let stale: &[AttrKind] =
            if access == ModRef::WRITE { &[] } else { &[AttrKind::Writable, AttrKind::Initializes] };
        cx.with_attr(cx.without_attrs(set, stale), kind)
    }
}
