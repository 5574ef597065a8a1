//! The declarations of lifetime markers that take a size, as they did before LLVM 22.
//!
//! LLVM 22 turns such a declaration into an unused one that takes only the size, and declares the real one if a call is
//! left. Doing the same keeps our module equal to its own.

use rustc_hash::FxHashSet;

use super::intrinsics::{Callee, Change};
use crate::{Context, FunctionInfo, Global, GlobalData, GlobalKind, Intrinsic, Module, Type};

/// The declarations of lifetime markers that were upgraded.
#[derive(Default)]
pub(crate) struct OldMarkers(pub Vec<(Intrinsic, Global)>);

impl OldMarkers {
    /// Adds a global, which may be an `intrinsic` that was declared with some type. Gives the global that the
    /// declaration is to fill in, and the one that its name stands for.
    pub fn add_global(
        &mut self,
        cx: &mut Context,
        data: GlobalData,
        intrinsic: Option<(Callee, Type)>,
    ) -> (Option<Global>, Option<Global>) {
        match intrinsic {
            Some((Callee { known: Some(marker), change: Some(Change::DropSize), .. }, old_type)) => {
                declare_size_only(cx, marker, old_type);
                let id = cx.add_global(data).ok();
                self.0.extend(id.map(|id| (marker, id)));
                (id, None)
            }
            Some((Callee { debug: Some(_), .. }, _)) => (None, None),
            // Several old declarations may upgrade to one, which the first of them then stands for.
            _ => {
                let added = cx.add_global(data);
                (added.ok(), Some(added.unwrap_or_else(|existing| existing)))
            }
        }
    }

    /// Removes those that nothing calls.
    pub fn drop_uncalled(self, module: &mut Module) {
        if self.0.is_empty() {
            return;
        }
        let mut called = FxHashSet::default();
        for function in module.definitions() {
            let calls = function.insts().filter_map(|inst| function.call(inst));
            called.extend(calls.filter_map(|call| Some((call.intrinsic()?, call.info.function_type))));
        }
        for (marker, id) in self.0 {
            if !called.contains(&(marker, module.cx.global(id).value_type)) {
                module.remove_global(id);
            }
        }
    }
}

pub(crate) fn declare_size_only(cx: &mut Context, marker: Intrinsic, old_type: Type) -> Global {
    let size_only = cx.function_type(Type::VOID, &cx.signature(old_type).params[..1], false);
    let name = cx.symbol(marker.mangled_name(cx, size_only));
    let added = cx.add_global(GlobalData::new(name, size_only, GlobalKind::Function(FunctionInfo::default())));
    added.unwrap_or_else(|existing| existing)
}
