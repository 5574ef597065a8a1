//! Removes what a module and its globals state of themselves.

use std::mem::{replace, take};

use llathe_ir::{CallingConvention, DataLayout, FunctionInfo, GlobalData, GlobalKind, Linkage, Module, Visibility};
use rustc_hash::FxHashSet;

use super::instructions::map_call_info;
use crate::choice::Choice;
use crate::references::called_and_escaped;

/// The file name, the triple, the data layout or a line of assembly.
pub(super) fn module_lines(module: &mut Module, choice: &mut Choice<'_>) {
    module.source_filename.take_if(|_| choice.take());
    if !module.cx.triple.is_empty() && choice.take() {
        module.cx.triple.clear();
    }
    if module.cx.data_layout().text().is_some() && choice.take() {
        module.cx.set_data_layout(DataLayout::for_triple(&module.cx.triple));
    }
    module.assembly.retain(|_| !choice.take());
}

/// Each resets one property, and says whether it was set.
const PROPERTIES: [fn(&mut GlobalData) -> bool; 14] = [
    |data| data.linkage != Linkage::Appending && replace(&mut data.linkage, Linkage::External) != Linkage::External,
    |data| replace(&mut data.visibility, Visibility::Default) != Visibility::Default,
    |data| take(&mut data.dso_local),
    |data| data.dll_storage.take().is_some(),
    |data| data.thread_local.take().is_some(),
    |data| data.unnamed_addr.take().is_some(),
    |data| data.section.take().is_some(),
    |data| data.partition.take().is_some(),
    |data| data.comdat.take().is_some(),
    |data| data.align.take().is_some(),
    |data| function(data).is_some_and(|info| info.personality.take().is_some()),
    |data| function(data).is_some_and(|info| info.gc.take().is_some()),
    |data| function(data).is_some_and(|info| info.prefix.take().or(info.prologue.take()).is_some()),
    |data| match &mut data.kind {
        GlobalKind::Variable(info) => {
            take(&mut info.externally_initialized)
                | info.code_model.take().is_some()
                | !take(&mut info.sanitizers).is_empty()
        }
        _ => false,
    },
];

fn function(data: &mut GlobalData) -> Option<&mut FunctionInfo> {
    if let GlobalKind::Function(info) = &mut data.kind { Some(info) } else { None }
}

pub(super) fn of_globals(module: &mut Module, choice: &mut Choice<'_>) {
    for group in choice.groups(module) {
        for reset in PROPERTIES {
            if group.iter().all(|&id| reset(&mut module.cx.global(id).clone())) && choice.take() {
                group.iter().for_each(|&id| _ = reset(module.cx.global_mut(id)));
            }
        }
    }
}

/// The calling convention of a function, with that of its calls, as the two have to agree.
pub(super) fn conventions(module: &mut Module, choice: &mut Choice<'_>) {
    let ([_, escaped], mut changed) = (called_and_escaped(module), FxHashSet::default());
    for id in module.cx.globals().map(|entry| entry.0).filter(|id| !escaped.contains(id)).collect::<Vec<_>>() {
        if let Some(info) = function(module.cx.global_mut(id))
            && info.convention != CallingConvention::C
            && choice.take()
        {
            info.convention = CallingConvention::C;
            changed.insert(id);
        }
    }
    for mut ed in module.editors() {
        for inst in ed.insts().collect::<Vec<_>>() {
            if ed.call(inst).and_then(|call| call.function()).is_some_and(|id| changed.contains(&id)) {
                ed.set_op(inst, map_call_info(ed.view(), ed.op(inst), |info| info.convention = CallingConvention::C));
            }
        }
    }
}
