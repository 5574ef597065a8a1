//! Everything that the functions of a module share.
//!
//! Types, constants, attributes, symbols and metadata are interned through `&self`, from any thread. Their ids
//! depend on scheduling, so nothing may be ordered by them. Globals change only through `&mut self`.

mod attributes;
mod checkpoint;
mod constants;
mod data_layout;
mod globals;
mod interner;
mod memory_effects;
mod metadata;
mod sizes;
mod symbols;
mod types;

pub use attributes::{Attr, AttrKind, AttrList, AttrSet, AttrValue, Captures};
pub use checkpoint::Checkpoint;
pub use constants::{Const, ConstExpr, InlineAsm};
pub use data_layout::{Align, DataLayout, DataLayoutError};
pub use globals::*;
pub use memory_effects::{MemoryEffects, MemoryLocation, ModRef};
pub use metadata::{Attachments, DiKind, Location, Md, MdNode, MdOperand};
pub use sizes::{GepOffset, StructLayout};
pub use symbols::Symbol;
pub use types::{FunctionType, StructBody, StructType, TargetType, Type, TypeKind, VectorType};

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use crate::{CallInfo, Global, Value};
use interner::Interner;

/// The types, constants, attributes, metadata and globals of one module, and its target.
#[derive(Clone)]
pub struct Context {
    symbols: Interner<Box<[u8]>>,
    types: Interner<types::TypeData>,
    constants: Interner<constants::ConstData>,
    attr_sets: Interner<attributes::AttrSetData>,
    attr_lists: Interner<Box<[AttrSet]>>,
    metadata: Interner<std::sync::OnceLock<metadata::MdEntry>>,
    attachments: Interner<Box<[(Symbol, Md)]>>,
    pub(crate) call_infos: Interner<CallInfo>,
    globals: PrimaryMap<Global, Option<GlobalData>>,
    global_names: FxHashMap<Symbol, Global>,
    unnamed_numbers: FxHashMap<Global, u32>,
    data_layout: DataLayout,
    /// The `target triple`; empty if the module has none.
    pub triple: String,
    /// Whether the module has the flag `eh-asynch`, under which a hardware fault unwinds too.
    pub has_asynchronous_exceptions: bool,
}

impl Context {
    /// Makes the names, types, constants and attributes so far quicker to read. It changes nothing else.
    pub fn settle(&mut self) {
        self.symbols.settle();
        self.types.settle();
        self.constants.settle();
        self.attr_sets.settle();
        self.attr_lists.settle();
        self.attachments.settle();
        self.call_infos.settle();
    }
}

impl Default for Context {
    fn default() -> Self {
        let cx = Self {
            symbols: Interner::default(),
            types: Interner::default(),
            constants: Interner::default(),
            attr_sets: Interner::default(),
            attr_lists: Interner::default(),
            metadata: Interner::default(),
            attachments: Interner::default(),
            call_infos: Interner::default(),
            globals: PrimaryMap::new(),
            global_names: FxHashMap::default(),
            unnamed_numbers: FxHashMap::default(),
            data_layout: DataLayout::for_triple(""),
            triple: String::new(),
            has_asynchronous_exceptions: false,
        };
        cx.intern_known_symbols();
        assert_eq!(cx.zero(Type::PTR), Value::NULL);
        assert_eq!(cx.attr_set([]), AttrSet::EMPTY);
        assert_eq!(cx.attr_list(AttrSet::EMPTY, AttrSet::EMPTY, []), AttrList::EMPTY);
        assert_eq!(cx.intern_attachments(&[]), Attachments::NONE);
        cx
    }
}
