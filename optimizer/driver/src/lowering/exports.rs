//! Tells the optimizer that a finished module is the whole program: only its exports are seen from outside.

use std::collections::HashSet;

use llathe_ir::{Executor, Global, GlobalData, Linkage, Module};
use llathe_passes::{PipelineBuilder, Registry, RunOptions, Tuning};
use llathe_wasm::is_found_from_outside;

/// Gives internal linkage to all that the module will not export, so that what is unused can go and the rest can be
/// specialized. No linker comes after this, so a weak definition is also the final one.
pub(super) fn close_module(module: &mut Module, exports: &[String], executor: &dyn Executor) {
    let in_assembly: HashSet<Global> = llathe_wasm::named_by_assembly(module).into_iter().collect();
    let cx = &mut module.cx;
    let named: HashSet<Global> = exports.iter().filter_map(|name| cx.find_global(name)).collect();
    let is_exported = |id, data: &GlobalData| match exports {
        [] => data.as_variable().is_none() && !data.linkage.is_discardable(),
        _ => named.contains(&id),
    };
    let (mut exported, mut tuning) = (Vec::new(), Tuning::default());
    for (id, data) in cx.globals().filter(|(_, data)| is_final_definition(data)) {
        let name = cx.global_name(id);
        if is_exported(id, data) {
            exported.push(id);
        } else if !in_assembly.contains(&id) && !is_found_from_outside(cx, data) {
            continue;
        }
        // A name that is not UTF-8 can only be matched by a pattern.
        tuning.public_symbols.push(name.replace(char::REPLACEMENT_CHARACTER, "*"));
    }
    for id in exported {
        cx.global_mut(id).linkage = Linkage::External;
    }
    let registry = Registry::default();
    let mut builder = PipelineBuilder::new("internalize", &registry, tuning);
    builder.append("internalize").expect("the pass is built in");
    let pipeline = builder.finalize().expect("the pass requires no other");
    pipeline.run(module, &RunOptions::default(), executor).expect("the pass cannot fail");
}

fn is_final_definition(data: &GlobalData) -> bool {
    !data.is_declaration() && !matches!(data.linkage, Linkage::AvailableExternally | Linkage::Appending)
}
