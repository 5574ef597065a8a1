//! What every function needs to know about the rest of the module.

use llathe_ir::{Context, Global, GlobalData, GlobalKind, Module, Symbol, Type};
use rustc_hash::FxHashMap;

use super::data::Linear;
use super::storage::Storage;
use super::symbols::CUSTOM_SECTION;
use crate::code::SymbolId;
use crate::debug::Detail;

use crate::{Error, Features, Signature, legalize};

/// The most parameters that engines accept.
pub(crate) const MOST_PARAMETERS: usize = 1000;

/// What the address of a global is.
#[derive(Clone)]
pub(crate) enum Target {
    Function(Box<Signature>),
    Data,
    /// It has no address.
    Storage(Storage),
    /// Using it is an error, with this message.
    Unusable(String),
}

pub(crate) struct Declarations {
    pub features: Features,
    /// Whether the address of a global is only known once the module is loaded.
    pub is_position_independent: bool,
    /// Whether each thread has its own copy of the thread-local variables. If not, they are ordinary ones.
    pub has_threads: bool,
    pub detail: Detail,
    /// Whether a `longjmp` may pass through this module's functions.
    pub expects_jumps: bool,
    /// Whether even functions that are marked for size copy memory through the helper.
    pub copies_often: bool,
    /// The variable that the stack protector compares its canaries with, if a function asks for one.
    pub stack_guard: Option<Global>,
    /// The forms of `setjmp` that the module declares, if it has the exceptions to build them on.
    pub setjmps: Vec<Global>,
    /// A global's id is also its symbol.
    targets: Vec<Target>,
    /// For each alias, the function or variable that it leads to, and the offset into that.
    aliases: FxHashMap<Global, (Global, u32)>,
    labels: FxHashMap<(Global, Symbol), u32>,
}

impl Declarations {
    pub fn new(module: &Module, features: Features) -> Result<Self, Error> {
        let cx = &module.cx;
        let aliases = resolve_aliases(cx)?;
        let called_as = unprototyped_calls(module);
        let mut targets = vec![Target::Data; cx.global_id_bound()];
        for (id, global) in cx.globals() {
            let name = || cx.global_name(id);
            targets[id.as_u32() as usize] = match global.kind {
                _ if let Some(storage) = Storage::of(cx, id, features) => {
                    storage.map_or_else(Target::Unusable, Target::Storage)
                }
                GlobalKind::IFunc(_) => Target::Unusable(format!("WebAssembly has nothing like the ifunc @{}", name())),
                GlobalKind::Function(_) if is_reserved(cx, global) => {
                    Target::Unusable(format!("the intrinsic @{} cannot be compiled for wasm32", name()))
                }
                GlobalKind::Function(_) => {
                    let ty = called_as.get(&id).copied().unwrap_or(global.value_type);
                    match legalize::signature(cx, ty, legalize::features_for(cx, id.into(), features)) {
                        Ok(signature) if signature.params.len() <= MOST_PARAMETERS => {
                            Target::Function(Box::new(signature))
                        }
                        Ok(_) => Target::Unusable(format!("@{} has more than {MOST_PARAMETERS} parameters", name())),
                        Err(error) => Target::Unusable(format!("the type of @{}: {error}", name())),
                    }
                }
                _ if is_reserved(cx, global) => Target::Unusable(format!("@{} has no address", name())),
                _ => Target::Data,
            };
        }
        for (alias, (target, _)) in &aliases {
            targets[alias.as_u32() as usize] = targets[target.as_u32() as usize].clone();
        }
        let labels = module
            .definitions()
            .flat_map(|f| f.body().labels().iter().zip(1..).map(move |(&(label, _), number)| ((f.id, label), number)));
        Ok(Self {
            features,
            is_position_independent: false,
            has_threads: false,
            detail: Detail::Nothing,
            expects_jumps: false,
            copies_often: crate::select::copies_often(module),
            stack_guard: None,
            setjmps: Vec::new(),
            targets,
            aliases,
            labels: labels.collect(),
        })
    }

    pub fn target(&self, id: Global) -> &Target {
        &self.targets[id.as_u32() as usize]
    }

    pub fn is_per_thread(&self, cx: &Context, id: Global) -> bool {
        let global = cx.global(self.resolve(id).0);
        self.has_threads && global.thread_local.is_some() && !Storage::includes(global)
    }

    /// The function or variable that a global is or is an alias of, and the offset into it.
    pub fn resolve(&self, id: Global) -> (Global, u32) {
        self.aliases.get(&id).copied().unwrap_or((id, 0))
    }

    /// The number that stands for a `blockaddress`. It is never null.
    pub fn label(&self, function: Global, label: Symbol) -> u32 {
        self.labels.get(&(function, label)).copied().unwrap_or(u32::MAX)
    }

    /// The first symbol that is not a global.
    pub fn first_external(&self) -> SymbolId {
        self.targets.len() as SymbolId
    }
}

/// Whether the global only speaks to the compiler, or to readers of the module.
fn is_reserved(cx: &Context, global: &GlobalData) -> bool {
    let is_no_memory = |name: &[u8]| name == b"llvm.metadata" || name.starts_with(CUSTOM_SECTION.as_bytes());
    cx.bytes(global.name()).starts_with(b"llvm.") || global.section.is_some_and(|name| is_no_memory(cx.bytes(name)))
}

pub(super) fn check_target(module: &Module) -> Result<(), Error> {
    let cx = &module.cx;
    // The first definition gives the message a place.
    let placed = |message: String| match module.definitions().next() {
        Some(f) => Error::new(message).at(f.global().pos).in_function(cx.global_name(f.id)),
        None => Error::new(message),
    };
    if !matches!(cx.triple.split('-').next(), Some("" | "wasm32")) {
        let message =
            format!("the module is for `{}`; only IR for wasm32, x86-64 and AArch64 can be compiled", cx.triple);
        return Err(Error { is_about_triple: true, ..placed(message) });
    }
    let layout = cx.data_layout();
    if layout.pointer_bits(0) != 32 || layout.index_bits(0) != 32 || layout.big_endian {
        return Err(placed("the data layout is not wasm32's, which is little-endian with 32-bit pointers".into()));
    }

    Ok(())
}

fn resolve_aliases(cx: &Context) -> Result<FxHashMap<Global, (Global, u32)>, Error> {
    let mut resolved: FxHashMap<Global, (Global, u32)> = FxHashMap::default();
    let mut chain = Vec::new();
    for (id, global) in cx.globals() {
        let fail =
            || Error::new(format!("the alias @{} does not lead to a definition", cx.global_name(id))).at(global.pos);
        let mut next = id;
        while let GlobalKind::Alias(aliasee) = cx.global(next).kind
            && !resolved.contains_key(&next)
        {
            let (target, offset) = Linear::global_and_offset(cx, aliasee)
                .filter(|_| chain.len() < cx.global_id_bound())
                .ok_or_else(fail)?;
            chain.push((next, offset));
            next = target;
        }
        let (target, mut offset) = resolved.get(&next).copied().unwrap_or((next, 0));
        for (alias, step) in chain.drain(..).rev() {
            offset = offset.wrapping_add(step);
            if !super::symbols::is_emitted(cx.global(target))
                || [alias, target].iter().any(|&it| Storage::includes(cx.global(it)))
            {
                return Err(fail());
            }
            resolved.insert(alias, (target, offset));
        }
    }
    Ok(resolved)
}

/// For each function that C declared without its parameters, the type of the first call to it.
fn unprototyped_calls(module: &Module) -> FxHashMap<Global, Type> {
    let cx = &module.cx;
    let key = cx.symbol("no-prototype");
    let is_unprototyped = |id: Global| {
        cx.global(id).is_declaration() && cx.string_attr(cx.function_attrs(cx.global_attrs(id)), key).is_some()
    };
    let mut types = FxHashMap::default();
    let functions: Vec<Global> = cx.globals().map(|(id, _)| id).filter(|&id| is_unprototyped(id)).collect();
    if functions.is_empty() {
        return types;
    }
    for f in module.definitions() {
        for call in f.insts().filter_map(|inst| f.call(inst)) {
            if let Some(callee) = call.callee.as_global().filter(|callee| functions.binary_search(callee).is_ok()) {
                types.entry(callee).or_insert(call.info.function_type);
            }
        }
    }
    for id in functions {
        types.entry(id).or_insert_with(|| cx.function_type(cx.signature(cx.global(id).value_type).result, &[], false));
    }
    types
}
