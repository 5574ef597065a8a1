//! What a thread needs to read one item: a cursor, the module's names, and caches of its own.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::CallKey;
use super::cursor::Cursor;
use super::names::{Name, NameTable};
use super::skim::Item;
use super::{MAX_NESTING, Parsed, ReadOptions, error_at};
use crate::read::expressions::RETIRED;
use crate::read::intrinsics::Callee;
use crate::text::type_to_string;
use crate::{Attachments, AttrSet, CallInfoId, Context, Global, Md, Symbol, Type};

/// What a global's name stands for.
#[derive(Clone, Copy)]
pub(super) struct GlobalEntry {
    /// `None` for an old intrinsic whose declaration does not stay.
    pub id: Option<Global>,
    pub pointer_type: Type,
    /// How to call a function named `llvm.*`, and the type that it is declared with.
    pub intrinsic: Option<(Callee, Type)>,
}

/// The names that the top level defines.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub options: ReadOptions,
    pub types: NameTable<'a, Type>,
    pub globals: NameTable<'a, GlobalEntry>,
    pub comdats: FxHashSet<Symbol>,
    pub attribute_groups: FxHashMap<u32, AttrSet>,
    /// The index into `nodes` of each metadata number.
    pub node_indices: NameTable<'a, u32>,
    /// Each numbered node once it has been read; `None` for discarded debug information.
    pub nodes: Vec<OnceLock<Option<Md>>>,
}

/// Answers that the context's interners have given before; those take a lock. A slice is the text that was read.
#[derive(Default)]
pub(super) struct Caches<'a> {
    pub symbols: FxHashMap<&'a [u8], Symbol>,
    pub types: FxHashMap<&'a [u8], Type>,
    pub param_attrs: FxHashMap<&'a [u8], AttrSet>,
    pub attachments: FxHashMap<(Symbol, Md), Attachments>,
    /// The list that holds only the `!tbaa` node of this number.
    pub type_tags: FxHashMap<u32, Attachments>,
    /// The set that holds only `noundef`.
    pub noundef: Option<AttrSet>,
    pub calls: FxHashMap<CallKey, CallInfoId>,
}

/// A `blockaddress`, whose block can only be looked up when all bodies have been read.
pub(super) struct BlockReference<'a> {
    pub function: Global,
    pub block: Name<'a>,
    pub label: Symbol,
    pub at: usize,
}

pub(super) struct Parser<'a, 'm> {
    cursor: Cursor<'a>,
    pub cx: &'m Context,
    pub scope: &'m Scope<'a>,
    pub caches: Caches<'a>,
    pub block_references: Vec<BlockReference<'a>>,
    /// Whether globals and metadata are not known yet, and read as placeholders.
    pub is_probing: bool,
    /// Where the item has a constant expression that LLVM 22 can only state as an instruction.
    pub retired_expression: Option<usize>,
    depth: usize,
}

impl<'a> Deref for Parser<'a, '_> {
    type Target = Cursor<'a>;

    #[inline(always)]
    fn deref(&self) -> &Cursor<'a> {
        &self.cursor
    }
}

impl DerefMut for Parser<'_, '_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cursor
    }
}

impl<'a, 'm> Parser<'a, 'm> {
    pub fn new(source: &'a [u8], cx: &'m Context, scope: &'m Scope<'a>) -> Self {
        Self {
            cursor: Cursor { source, pos: 0 },
            cx,
            scope,
            caches: Caches::default(),
            block_references: Vec::new(),
            is_probing: false,
            retired_expression: None,
            depth: 0,
        }
    }

    /// Reads one whole item with `rule`.
    pub fn item<T>(&mut self, item: &Item, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        (self.cursor.pos, self.depth, self.retired_expression) = (item.start as usize, 0, None);
        let result = rule(self)?;
        self.refuse_retired_expression()?;
        if self.pos == item.end as usize { Ok(result) } else { self.expected_item() }
    }

    pub fn expected_item<T>(&self) -> Parsed<T> {
        self.expected("a function, global, type, attribute group or metadata definition")
    }

    pub fn refuse_retired_expression(&mut self) -> Parsed<()> {
        self.retired_expression.take().map_or(Ok(()), |at| error_at(at, RETIRED))
    }

    /// Applies a rule that may recurse.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_NESTING {
            return error_at(self.pos, format!("this is nested more than {MAX_NESTING} levels deep"));
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    /// The elements up to `close`, separated by commas.
    pub fn list<T>(&mut self, close: u8, mut element: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut elements = Vec::new();
        while self.list_continues(close, elements.is_empty())? {
            elements.push(element(self)?);
        }
        Ok(elements)
    }

    /// Interns a word that is likely to come again.
    pub fn symbol(&mut self, text: impl Into<Cow<'a, [u8]>>) -> Symbol {
        match text.into() {
            Cow::Borrowed(text) => *self.caches.symbols.entry(text).or_insert_with(|| self.cx.symbol(text)),
            Cow::Owned(text) => self.cx.symbol(text),
        }
    }

    pub fn string_symbol(&mut self) -> Parsed<Symbol> {
        Ok(self.cx.symbol(self.string()?))
    }

    /// The string after `keyword`, if that is next.
    pub fn string_after(&mut self, keyword: &str) -> Parsed<Option<Symbol>> {
        self.eat_word(keyword).then(|| self.string_symbol()).transpose()
    }

    /// Fails unless what was read at `at` has the type `wanted`.
    #[inline(always)]
    pub fn require_type(&self, at: usize, found: Type, wanted: Type) -> Parsed<()> {
        if found == wanted { Ok(()) } else { self.wrong_type(at, found, wanted) }
    }

    #[cold]
    fn wrong_type(&self, at: usize, found: Type, wanted: Type) -> Parsed<()> {
        self.unfit_type(at, found, &format!("`{}`", type_to_string(self.cx, wanted)))
    }

    /// Fails unless the type that was read at `at` `fits` the description `wanted`.
    #[inline(always)]
    pub fn require(&self, fits: bool, at: usize, found: Type, wanted: &str) -> Parsed<()> {
        if fits { Ok(()) } else { self.unfit_type(at, found, wanted) }
    }

    #[cold]
    pub fn unfit_type<T>(&self, at: usize, found: Type, wanted: &str) -> Parsed<T> {
        error_at(at, format!("expected {wanted} here, but the type is `{}`", type_to_string(self.cx, found)))
    }
}
