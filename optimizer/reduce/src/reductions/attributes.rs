//! Removes attributes, one by one.

use llathe_ir::{Attr, AttrList, Context, GlobalKind, Module};

use super::edit::{Changes, Edit};
use super::instructions::map_call_info;
use super::signatures::set_signature;
use crate::choice::Choice;

pub(super) const OF_CALLS: Edit = Edit {
    changes: Changes::Meaning,
    places: |f, inst| (0..f.call(inst).map_or(0, |call| listed(f.cx, call.info.attrs).len())).collect(),
    apply: |ed, inst, place| {
        let cx = ed.cx;
        let remove = |attrs| without(cx, attrs, listed(cx, attrs).get(place..=place).unwrap_or_default());
        ed.set_op(inst, map_call_info(ed.view(), ed.op(inst), |info| info.attrs = remove(info.attrs)));
    },
};

pub(super) fn of_globals(module: &mut Module, choice: &mut Choice<'_>) {
    for group in choice.groups(module) {
        let cx = &mut module.cx;
        let lists: Vec<_> = group.iter().map(|&id| listed(cx, cx.global_attrs(id))).collect();
        let shared = lists[0].iter().copied().filter(|attr| lists.iter().all(|list| list.contains(attr)));
        let gone: Vec<_> = shared.filter(|_| choice.take()).collect();
        for id in group {
            set_signature(cx, id, cx.global(id).value_type, without(cx, cx.global_attrs(id), &gone));
            if let GlobalKind::Variable(info) = &mut cx.global_mut(id).kind
                && info.attrs != Default::default()
                && choice.take()
            {
                info.attrs = Default::default();
            }
        }
    }
}

/// Each attribute with what it is on: 0 for the function, 1 for its result, and then the parameters.
fn listed(cx: &Context, list: AttrList) -> Vec<(usize, Attr)> {
    let own = [cx.function_attrs(list), cx.result_attrs(list)];
    let sets = own.iter().chain(cx.all_param_attrs(list)).enumerate();
    sets.flat_map(|(slot, &set)| cx.attrs(set).iter().map(move |&attr| (slot, attr))).collect()
}

fn without(cx: &Context, list: AttrList, gone: &[(usize, Attr)]) -> AttrList {
    let rest = |slot, set| cx.attr_set(cx.attrs(set).iter().copied().filter(|&attr| !gone.contains(&(slot, attr))));
    let params = cx.all_param_attrs(list).iter().zip(2..).map(|(&set, slot)| rest(slot, set));
    cx.attr_list(rest(0, cx.function_attrs(list)), rest(1, cx.result_attrs(list)), params)
}
