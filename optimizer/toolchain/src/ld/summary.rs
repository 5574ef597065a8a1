//! What the link needs to know of a module to plan its work. The cache keeps it, so that an unchanged module is not opened.

use llathe_ir::{
    AttrKind, Const, Context, Global, GlobalData, GlobalKind, Linkage, Module, Symbol, UnnamedAddr, Visibility,
};
use llathe_wasm::{is_found_from_outside, symbols_in_assembly};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::objects::linker_name;

/// How many bytes of a constant weigh as much as an instruction.
const BYTES_PER_INSTRUCTION: u64 = 4;

#[derive(Serialize, Deserialize)]
pub(super) struct Summary {
    /// By id.
    pub globals: Vec<Entry>,
    /// How many functions it defines, and how many of those have `optsize` and `minsize`.
    pub functions: [usize; 3],
    /// Whether its front end expected it to be optimized.
    pub has_lifetime_markers: bool,
    /// What its own assembly names, which may be defined in any module.
    pub in_assembly: Vec<String>,
}

/// How a global stands to the others of its name.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Binding {
    #[default]
    Declared,
    /// There are no others, or it is joined with them.
    Local,
    /// Another definition may mean something else.
    Plain,
    /// Every definition means the same.
    Odr,
    /// It only shows what another object defines.
    Copy,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Entry {
    /// Empty for a local one.
    pub name: Vec<u8>,
    pub binding: Binding,
    pub is_hidden: bool,
    /// Whether it stays, under its own name, although nothing refers to it.
    pub is_retained: bool,
    pub is_function: bool,
    pub is_alias: bool,
    /// Whether an alias stands for it, which a copy is not enough for.
    pub is_aliased: bool,
    /// Whether a copy can stand for it: it is a function or a constant that nothing can replace.
    pub is_copyable: bool,
    /// Whether it is a function that may be worth inlining.
    pub is_inlinable: bool,
    /// Absent until some link has reached it.
    pub contents: Option<Contents>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Contents {
    /// In instructions.
    pub size: u32,
    /// Not if it has the address of a block, or assembly, which names things as only its own module knows them.
    pub is_movable: bool,
    /// Ids in the same module, in order.
    pub references: Vec<u32>,
    /// What its inline assembly names.
    pub in_assembly: Vec<String>,
}

impl Summary {
    /// Reads no body.
    pub(super) fn new(module: &Module) -> Self {
        let cx = &module.cx;
        let mut globals: Vec<Entry> = std::iter::repeat_with(Entry::default).take(cx.global_id_bound()).collect();
        let (mut functions, mut has_lifetime_markers) = ([0; 3], false);
        for (id, data) in cx.globals() {
            globals[id.as_u32() as usize] = entry(cx, id, data);
            has_lifetime_markers |= cx.bytes(data.name()).starts_with(b"llvm.lifetime.");
            if data.as_function().is_some() && !data.is_declaration() {
                let counted =
                    [true, cx.function_has_attr(id, AttrKind::OptSize), cx.function_has_attr(id, AttrKind::MinSize)];
                functions = std::array::from_fn(|index| functions[index] + usize::from(counted[index]));
            }
        }
        for id in cx.find_global("llvm.used").into_iter().flat_map(|list| Contents::new(module, list).references) {
            globals[id as usize].is_retained = true;
        }
        let aliases = cx.globals().filter(|(_, data)| matches!(data.kind, GlobalKind::Alias(_)));
        for id in aliases.flat_map(|(alias, _)| Contents::new(module, alias).references) {
            globals[id as usize].is_aliased = true;
        }
        let in_assembly = module.assembly.iter().flat_map(|&line| names_in(cx, line)).collect();
        Self { globals, functions, has_lifetime_markers, in_assembly }
    }
}

fn names_in(cx: &Context, assembly: Symbol) -> Vec<String> {
    symbols_in_assembly(&cx.text(assembly)).map(str::to_owned).collect()
}

fn entry(cx: &Context, id: Global, data: &GlobalData) -> Entry {
    let binding = match data.linkage {
        _ if data.is_declaration() => Binding::Declared,
        Linkage::Private | Linkage::Internal | Linkage::Appending => Binding::Local,
        Linkage::LinkOnceOdr | Linkage::WeakOdr => Binding::Odr,
        Linkage::AvailableExternally => Binding::Copy,
        _ => Binding::Plain,
    };
    let has = |kind| cx.function_has_attr(id, kind);
    let is_exported = cx.string_attr(cx.function_attrs(cx.global_attrs(id)), cx.symbol("wasm-export-name")).is_some();
    let is_needed = || is_exported || data.linkage == Linkage::Appending || is_found_from_outside(cx, data);
    // Data in a named section is found through the section.
    let is_fixed =
        data.as_variable().map_or(data.as_function().is_some(), |info| info.is_constant && data.section.is_none());
    // Only the copy of a local function gets an address of its own.
    let is_duplicated = binding == Binding::Local && data.as_function().is_some();
    let keeps_identity = !is_duplicated || data.unnamed_addr == Some(UnnamedAddr::Global);
    Entry {
        name: if binding == Binding::Local { Vec::new() } else { linker_name(cx.bytes(data.name())).into() },
        binding,
        is_hidden: data.visibility == Visibility::Hidden,
        is_retained: binding != Binding::Declared && is_needed(),
        is_function: data.as_function().is_some(),
        is_alias: matches!(data.kind, GlobalKind::Alias(_)),
        is_aliased: false,
        is_copyable: is_fixed && keeps_identity && !data.is_interposable() && !is_exported,
        is_inlinable: data.as_function().is_some() && ![AttrKind::NoInline, AttrKind::Cold].into_iter().any(has),
        contents: None,
    }
}

impl Contents {
    /// A function's body must have been read.
    pub(super) fn new(module: &Module, id: Global) -> Self {
        let (cx, mut seen, mut found) = (&module.cx, FxHashSet::default(), Vec::new());
        cx.global(id).operands().for_each(|value| cx.globals_in(value, &mut seen, &mut found));
        let (mut is_movable, mut in_assembly) = (true, Vec::new());
        let size = match module.function(id) {
            Some(f) => {
                let mut is_bound = !f.labels().is_empty();
                for &value in f.insts().flat_map(|inst| f.operands(inst)).filter(|value| value.is_const()) {
                    cx.globals_in(value, &mut seen, &mut found);
                    if let Some(Const::Asm(asm)) = cx.constant(value) {
                        is_bound |= asm.template != Symbol::EMPTY;
                        in_assembly
                            .extend(seen.insert(value).then(|| names_in(cx, asm.template)).into_iter().flatten());
                    }
                }
                is_movable = !is_bound;
                f.inst_count() as u64
            }
            None => cx.alloc_size(cx.global(id).value_type).unwrap_or(0) / BYTES_PER_INSTRUCTION,
        };
        found.extend(in_assembly.iter().filter_map(|name| cx.find_global(name)));
        let mut references: Vec<u32> = found.into_iter().map(Global::as_u32).collect();
        references.sort_unstable();
        references.dedup();
        Self { size: u32::try_from(size).unwrap_or(u32::MAX), is_movable, references, in_assembly }
    }
}
