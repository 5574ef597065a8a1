//! Links one module into another that is in use, as LLVM's `Linker::linkInModule` does.

use rustc_hash::FxHashSet;

use super::resolve::is_public;
use super::{LinkError, modules};
use crate::Linkage::AvailableExternally;
use crate::{Global, GlobalData, Module};

/// Adds `input` to `module`. Both are verified. Of the declarations of `input`, and of its definitions that may be
/// discarded, only those come along that something needs. Linear in the size of both.
///
/// The globals, blocks and instructions of `module` keep their ids, but its types and constants do not.
///
/// # Errors
///
/// As for [`modules`]. `module` is then as it was.
pub fn absorb(module: &mut Module, mut input: Module) -> Result<(), LinkError> {
    drop_unneeded(&mut input, module);
    *module = modules(vec![module.clone(), input])?;
    module.apply_flags();
    Ok(())
}

fn drop_unneeded(input: &mut Module, module: &Module) {
    let cx = &input.cx;
    let namesake = |data: &GlobalData| {
        let found = module.cx.find_global(cx.bytes(data.name())).map(|id| module.cx.global(id));
        found.filter(|found| is_public(data) && is_public(found))
    };
    let is_root = |data: &GlobalData| match namesake(data) {
        _ if !data.is_declaration() && !data.linkage.is_discardable() => true,
        // Both have a say in what the name stands for. A copy of what `module` defines would only lose.
        Some(found) => data.is_declaration() || found.is_declaration() || found.linkage == AvailableExternally,
        None => false,
    };
    let mut comdats = cx.comdat_members();

    let mut work: Vec<Global> = cx.globals().filter(|(_, data)| is_root(data)).map(|entry| entry.0).collect();
    let (mut needed, mut seen, mut intrinsics) = (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());
    while let Some(id) = work.pop() {
        if !needed.insert(id) {
            continue;
        }
        let data = cx.global(id);
        work.extend(data.comdat.and_then(|comdat| comdats.remove(&comdat)).unwrap_or_default());
        data.operands().for_each(|value| cx.globals_in(value, &mut seen, &mut work));
        let Some(f) = input.function(id) else { continue };
        for inst in f.insts() {
            let constants = f.operands(inst).iter().filter(|value| value.is_const());
            constants.for_each(|&value| cx.globals_in(value, &mut seen, &mut work));
            // Calls name an intrinsic itself, not its declaration.
            let called = f.call(inst).and_then(|call| Some((call.intrinsic()?, call.info.function_type)));
            let new = called.filter(|&called| intrinsics.insert(called));
            work.extend(new.and_then(|(intrinsic, ty)| cx.find_global(intrinsic.mangled_name(cx, ty))));
        }
    }
    let unneeded: Vec<Global> = cx.globals().map(|entry| entry.0).filter(|id| !needed.contains(id)).collect();
    unneeded.into_iter().for_each(|id| input.remove_global(id));
    input.comdats.retain(|comdat| !comdats.contains_key(&comdat.name));
}
