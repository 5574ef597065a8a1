//! A lowered module, and the ways to write one: as an object for a linker, finished, or for a dynamic loader.

mod dwarf;
mod emit;
mod finished;
mod linking;
mod memory;
mod object;
mod runs;
mod sections;
mod side;
mod source_map;
mod start;
mod validate;
mod variables;

use llathe_ir::Module;

pub(crate) use finished::{LINKER_SYMBOLS, write_module};
pub(crate) use object::write_object;
pub(crate) use runs::Runs;
pub(crate) use side::write_side_module;

pub use source_map::split_source_map;
#[cfg(test)]
pub(crate) use validate::feature;
pub(crate) use validate::validate;
pub(crate) use variables::{Variable, VariableKind};

use crate::code::{Body, Fixup, SymbolId};
use crate::debug::FunctionInfo;
use crate::{Features, Listing, Signature};

/// The module from which undefined functions are imported unless they say otherwise.
const DEFAULT_IMPORT_MODULE: &str = "env";

#[derive(Default)]
pub(crate) struct Lowered {
    pub symbols: Vec<Symbol>,
    /// The functions to run at start, with their priorities, in the order in which to run them.
    pub constructors: Vec<(u32, SymbolId)>,
    /// In a finished module, the functions that call all constructors and all destructors.
    pub call_ctors: Option<SymbolId>,
    pub call_dtors: Option<SymbolId>,
    pub comdats: Vec<String>,
    pub custom_sections: Vec<(String, Vec<u8>)>,
    pub features: Features,
    /// Whether atomic operations or thread-local variables have become ordinary ones.
    pub assumes_one_thread: bool,
    /// Such an object leaves the tags to others. Libraries that each had their own could not catch each other's exceptions.
    pub is_pic_object: bool,
    /// The module without its bodies, if its debug information is wanted.
    pub source: Option<Module>,
    pub listings: Vec<Listing>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binding {
    Local,
    Global,
    Weak,
}

pub(crate) struct Symbol {
    pub name: String,
    pub binding: Binding,
    pub hidden: bool,
    /// Whether its definition is in the same shared library, and nothing takes its place.
    pub is_dso_local: bool,
    /// Whether it stays even if nothing refers to it.
    pub retained: bool,
    /// Whether a finished module exports it when it is not told what to export.
    pub public: bool,
    /// Whether it is data of which each thread has a copy.
    pub per_thread: bool,
    /// An index into the module's comdats.
    pub comdat: Option<u32>,
    pub content: Content,
}

pub(crate) enum Content {
    Function(Box<Function>),
    /// Data, which another module defines if it is absent.
    Data(Option<Segment>),
    /// A global or a table.
    Variable(Box<Variable>),
    /// Another name for a place in a function or segment that this module defines.
    Alias {
        target: SymbolId,
        offset: u32,
    },
    /// A global of the IR that means nothing to WebAssembly.
    Absent,
}

#[derive(Default)]
pub(crate) struct Function {
    pub signature: Signature,
    pub body: Option<Body>,
    pub import_module: Option<String>,
    pub import_name: Option<String>,
    pub export_name: Option<String>,
}

pub(crate) struct Segment {
    /// The section, by which a linker groups segments.
    pub section: String,
    pub align_log2: u8,
    pub size: u32,
    /// The contents. All else is zero.
    pub runs: Runs,
    /// Each stands for four bytes of a run.
    pub fixups: Vec<Fixup>,
    /// Whether it is one string whose address does not matter, which may share its bytes with another.
    pub is_string: bool,
}

impl Segment {
    /// All its bytes, unless it holds an address.
    pub fn plain_bytes(&self) -> Option<Vec<u8>> {
        let mut bytes = self.fixups.is_empty().then(|| vec![0; self.size as usize])?;
        self.runs.0.iter().for_each(|(start, run)| bytes[*start as usize..][..run.len()].copy_from_slice(run));
        Some(bytes)
    }
}

impl Symbol {
    pub fn new(name: String, binding: Binding, content: Content) -> Self {
        Self {
            name,
            binding,
            hidden: false,
            is_dso_local: false,
            retained: false,
            public: false,
            per_thread: false,
            comdat: None,
            content,
        }
    }

    pub fn function(&self) -> Option<&Function> {
        match &self.content {
            Content::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn body(&self) -> Option<&Body> {
        self.function()?.body.as_ref()
    }

    fn debug(&self) -> Option<&FunctionInfo> {
        self.body()?.debug.as_deref()
    }

    pub fn segment(&self) -> Option<&Segment> {
        match &self.content {
            Content::Data(segment) => segment.as_ref(),
            _ => None,
        }
    }

    fn variable(&self) -> Option<&Variable> {
        match &self.content {
            Content::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    pub fn is_defined(&self) -> bool {
        match &self.content {
            Content::Function(function) => function.body.is_some(),
            Content::Data(segment) => segment.is_some(),
            Content::Variable(variable) => variable.is_defined,
            Content::Alias { .. } => true,
            Content::Absent => false,
        }
    }

    pub fn body_mut(&mut self) -> Option<&mut Body> {
        match &mut self.content {
            Content::Function(function) => function.body.as_mut(),
            _ => None,
        }
    }

    pub fn fixups_mut(&mut self) -> &mut [Fixup] {
        match &mut self.content {
            Content::Function(function) => function.body.as_mut().map_or(&mut [], |body| &mut body.fixups),
            Content::Data(Some(segment)) => &mut segment.fixups,
            _ => &mut [],
        }
    }

    pub fn fixups(&self) -> &[Fixup] {
        let in_code = self.body().map(|body| body.fixups.as_slice());
        in_code.or(self.segment().map(|segment| segment.fixups.as_slice())).unwrap_or_default()
    }

    /// The symbols that this one refers to.
    fn references(&self) -> impl Iterator<Item = SymbolId> {
        let aliased = if let Content::Alias { target, .. } = self.content { Some(target) } else { None };
        self.fixups().iter().filter(|fixup| fixup.kind.names_symbol()).map(|fixup| fixup.target).chain(aliased)
    }
}

impl Lowered {
    pub fn symbol(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id as usize]
    }

    pub fn add(&mut self, symbol: Symbol) -> SymbolId {
        self.symbols.push(symbol);
        self.symbols.len() as SymbolId - 1
    }

    /// The type of a function, or of an alias of one.
    pub fn signature(&self, id: SymbolId) -> &Signature {
        &self.symbol(self.resolve(id).0).function().expect("it is a function").signature
    }

    /// The symbol and offset that a symbol stands for, looking through an alias.
    fn resolve(&self, id: SymbolId) -> (SymbolId, u32) {
        match self.symbol(id).content {
            Content::Alias { target, offset } => (target, offset),
            _ => (id, 0),
        }
    }

    /// Whether any of `symbols` refers to `target`.
    fn refers_to(&self, symbols: &[SymbolId], target: SymbolId) -> bool {
        symbols.iter().any(|&id| self.symbol(id).references().any(|used| used == target))
    }

    /// The symbols that the roots, the constructors and whatever is exported by name lead to, in order.
    fn reachable(&self, is_root: impl Fn(SymbolId, &Symbol) -> bool) -> Vec<SymbolId> {
        let must_stay = |symbol: &Symbol| symbol.function().is_some_and(|f| f.export_name.is_some());
        let roots = (0..).zip(&self.symbols).filter(|&(id, symbol)| must_stay(symbol) || is_root(id, symbol));
        let mut work: Vec<SymbolId> =
            roots.map(|(id, _)| id).chain(self.constructors.iter().map(|&(_, id)| id)).collect();
        let mut reached = vec![false; self.symbols.len()];
        while let Some(id) = work.pop() {
            if !std::mem::replace(&mut reached[id as usize], true) {
                work.extend(self.symbol(id).references());
            }
        }
        let is_written = |&id: &SymbolId| reached[id as usize] && !matches!(self.symbol(id).content, Content::Absent);
        (0..self.symbols.len() as SymbolId).filter(is_written).collect()
    }
}
