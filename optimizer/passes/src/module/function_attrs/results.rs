//! What every `ret` of a function gives: a parameter, a pointer that is not null, a fresh allocation, a defined value.

use llathe_ir::{Attr, AttrKind, AttrValue, Function, Global, Module, Op, Value};
use smallvec::SmallVec;

use crate::analysis::alias::escapes;
use crate::analysis::known_bits::{is_non_zero, is_well_defined};
use crate::analysis::value_ranges::{Point, ValueRanges};
use crate::module::edits::{function_mut, with_param_attrs};
use crate::pattern::Match;
use crate::{Analyses, PassContext, PassResult};

/// How many values are followed back from the `ret`s.
const MAX_VALUES: usize = 32;

pub(super) fn infer(module: &mut Module, id: Global) {
    let Some(f) = module.function(id) else { return };
    let (cx, mut list) = (f.cx, f.cx.global_attrs(id));
    let returns = f.blocks().map(|block| f.terminator(block)).filter(|&end| f.op(end) == Op::Ret);
    let values: SmallVec<[Value; 4]> = returns.flat_map(|end| f.body().operands(end)).copied().collect();
    let Some(&first) = values.first() else { return };
    if let Some(index) = first.as_param().filter(|_| values.iter().all(|&value| value == first))
        && !cx.all_param_attrs(list).iter().any(|&set| cx.has_attr(set, AttrKind::Returned))
        && [AttrKind::ByVal, AttrKind::InAlloca, AttrKind::Preallocated, AttrKind::Sret]
            .iter()
            .all(|&kind| !cx.has_attr(f.param_attrs(index), kind))
    {
        list = with_param_attrs(cx, list, index as usize, cx.with_attr(f.param_attrs(index), AttrKind::Returned));
    }
    let (mut result, is_pointer) = (cx.result_attrs(list), f.type_of(first).is_ptr());
    // These make a result poison that breaks them, which `noundef` would turn into undefined behaviour.
    let restricts = [AttrKind::NonNull, AttrKind::Align, AttrKind::Range, AttrKind::NoFpClass];
    if !restricts.iter().any(|&kind| cx.has_attr(result, kind)) && values.iter().all(|&it| is_well_defined(f, it)) {
        result = cx.with_attr(result, AttrKind::NoUndef);
    }
    if is_pointer && values.iter().all(|&value| is_non_zero(f, value)) {
        result = cx.with_attr(result, AttrKind::NonNull);
    }
    if is_pointer && are_fresh(f, &values) {
        result = cx.with_attr(result, AttrKind::NoAlias);
    }
    let list = cx.attr_list(cx.function_attrs(list), result, cx.all_param_attrs(list).iter().copied());
    function_mut(&mut module.cx, id).attrs = list;
}

/// Puts on each function's result the range of what it returns, or that it is not null.
pub(crate) fn state_ranges(module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
    let functions: Vec<_> = module.definitions().filter(|&f| super::is_believed(f)).collect();
    let found = context.executor().map(functions, |f| Some((f.id, range_attr(f)?)));
    let (cx, mut changed) = (&mut module.cx, false);
    for (id, attr) in found.into_iter().flatten() {
        let old = cx.global_attrs(id);
        let result = cx.with_attr(cx.result_attrs(old), attr);
        let new = cx.attr_list(cx.function_attrs(old), result, cx.all_param_attrs(old).iter().copied());
        function_mut(cx, id).attrs = new;
        changed |= new != old;
    }
    Ok(changed.into())
}

fn range_attr(f: Function<'_>) -> Option<Attr> {
    let ty = f.cx.signature(f.global().value_type).result;
    if !ty.is_int() && !ty.is_ptr() || f.cx.has_attr(f.cx.result_attrs(f.cx.global_attrs(f.id)), AttrKind::Range) {
        return None;
    }
    let ranges = Analyses::default().get::<ValueRanges>(f);
    let returns = f.blocks().map(|block| f.terminator(block)).filter(|&end| f.op(end) == Op::Ret);
    let mut each = returns.map(|end| ranges.range_at(f, f.operand(end, 0), Point::before(end)));
    let first = each.next()??;
    let range = each.try_fold(first, |all, range| Some(all.hull(range?))).filter(|range| !range.is_full())?;
    if ty.is_ptr() {
        return (range.first == 1).then_some(AttrKind::NonNull.into());
    }
    let bounds = AttrValue::Range(f.int(ty, range.first), f.int(ty, range.offset(1).last));
    (range.span() != 0).then_some(Attr::Keyword(AttrKind::Range, bounds))
}

/// Whether each value is null, or an allocation that gets out of the function in no other way.
fn are_fresh(f: Function<'_>, values: &[Value]) -> bool {
    let (mut seen, mut next) = (SmallVec::<[Value; 8]>::from(values), 0);
    while let Some(&value) = seen.get(next) {
        next += 1;
        let sources = match f.def(value) {
            Some((Op::Phi, entries)) if entries.len() <= 2 * MAX_VALUES => entries,
            Some((Op::Select, operands)) => &operands[1..],
            _ if value == Value::NULL || is_kept_allocation(f, value) => &[],
            _ => return false,
        };
        for &source in sources.iter().filter(|source| source.as_block().is_none()) {
            if !seen.contains(&source) {
                seen.push(source);
            }
        }
        if seen.len() > MAX_VALUES {
            return false;
        }
    }
    true
}

fn is_kept_allocation(f: Function<'_>, value: Value) -> bool {
    value.as_inst().and_then(|inst| f.call(inst)).is_some_and(|call| call.result_has_attr(AttrKind::NoAlias))
        && !escapes(f, value)
}
