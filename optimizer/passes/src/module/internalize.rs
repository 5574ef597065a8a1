//! Gives internal linkage to every definition that is not on a list of public names.
//!
//! What `llvm.used` lists, what is exported from a DLL or by a Wasm attribute, and whatever shares a comdat with
//! a public global stays as it is.

use llathe_ir::{AttrSet, Context, DllStorage, Global, GlobalData, Linkage, Module, Symbol, Visibility};
use rustc_hash::FxHashSet;

use crate::{ModulePass, PassContext, PassResult};

/// Names that code generators refer to without the IR showing it.
const IMPLICITLY_USED: [&[u8]; 2] = [b"__stack_chk_fail", b"__stack_chk_guard"];

pub(crate) struct Internalize {
    names: FxHashSet<Vec<u8>>,
    patterns: Vec<String>,
}

impl Internalize {
    pub(crate) fn new(public: impl IntoIterator<Item = String>) -> Self {
        let (patterns, names): (Vec<_>, Vec<_>) = public.into_iter().partition(|name| name.contains('*'));
        Self { names: names.into_iter().map(String::into_bytes).collect(), patterns }
    }

    fn is_public(&self, cx: &Context, id: Global, data: &GlobalData) -> bool {
        let name = cx.bytes(data.name());
        is_always_public(cx, data)
            || self.names.contains(name)
            || self.patterns.iter().any(|pattern| matches_pattern(pattern, &cx.global_name(id)))
    }
}

/// Whether a global stays as it is, whatever the list of public names.
pub(super) fn is_always_public(cx: &Context, data: &GlobalData) -> bool {
    let name = cx.bytes(data.name());
    let attrs = data.as_function().map_or(AttrSet::EMPTY, |info| cx.function_attrs(info.attrs));
    data.is_declaration()
        || matches!(data.linkage, Linkage::AvailableExternally | Linkage::Appending)
        || data.dll_storage == Some(DllStorage::Export)
        || data.as_variable().is_some_and(|variable| variable.externally_initialized)
        || cx.string_attr(attrs, cx.symbol("wasm-export-name")).is_some()
        || name.starts_with(b"llvm.")
        || IMPLICITLY_USED.contains(&name)
}

impl ModulePass for Internalize {
    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
        let cx = &module.cx;
        let mut used = Vec::new();
        for list in cx.find_global("llvm.used").into_iter().flat_map(|id| cx.global(id).operands()) {
            cx.globals_in(list, &mut FxHashSet::default(), &mut used);
        }
        let used: FxHashSet<Global> = used.into_iter().collect();
        let (public, mut hidden): (Vec<_>, Vec<_>) = cx
            .globals()
            .filter(|(_, data)| !data.linkage.is_local())
            .partition(|&(id, data)| used.contains(&id) || self.is_public(cx, id, data));
        let public_comdats: FxHashSet<Symbol> = public.iter().filter_map(|(_, data)| data.comdat).collect();
        hidden.retain(|(_, data)| data.comdat.is_none_or(|comdat| !public_comdats.contains(&comdat)));
        // The linker must not drop an internal copy in favour of another module's group of the same name.
        let dissolved: FxHashSet<Symbol> = hidden.iter().filter_map(|(_, data)| data.comdat).collect();
        let members = cx.globals().filter(|(_, data)| data.comdat.is_some_and(|comdat| dissolved.contains(&comdat)));
        let members: Vec<Global> = members.map(|entry| entry.0).collect();
        let hidden: Vec<Global> = hidden.iter().map(|entry| entry.0).collect();
        for id in members {
            module.cx.global_mut(id).comdat = None;
        }
        module.comdats.retain(|comdat| !dissolved.contains(&comdat.name));
        for &id in &hidden {
            let data = module.cx.global_mut(id);
            (data.linkage, data.visibility, data.dso_local) = (Linkage::Internal, Visibility::Default, false);
        }
        context.count("internalized", hidden.len());
        Ok((!hidden.is_empty()).into())
    }
}

/// Whether `name` fits a pattern that has at least one `*`, which stands for any run of characters.
fn matches_pattern(pattern: &str, name: &str) -> bool {
    let mut parts = pattern.split('*');
    let (first, last) = (parts.next().unwrap_or_default(), parts.next_back().unwrap_or_default());
    let middle = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle.and_then(|middle| parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}
