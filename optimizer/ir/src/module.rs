//! A module: the shared context, the bodies of its functions and what stands outside both.

use crate::keyword::keywords;
use crate::{Body, Context, Editor, Function, Global, GlobalKind, Md, MdOperand, Symbol};

/// A place in the text or bitcode that a module was read from, as a byte offset. The inputs of a linked module count as
/// one, joined in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourcePos(u32);

impl SourcePos {
    /// The place of something that was not read.
    pub const NONE: Self = Self(0);

    /// The place at byte `offset`.
    pub fn at(offset: usize) -> Self {
        u32::try_from(offset + 1).map_or(Self::NONE, Self)
    }

    /// The byte offset, if there is one.
    pub fn offset(self) -> Option<usize> {
        (self.0 as usize).checked_sub(1)
    }
}

keywords! {
    /// How the linker picks among the groups of one name.
    pub enum ComdatSelection {
        Any = "any", ExactMatch = "exactmatch", Largest = "largest", NoDeduplicate = "nodeduplicate",
        SameSize = "samesize",
    }
}

/// A group of globals that the linker keeps or drops together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comdat {
    /// The name that the members refer to.
    pub name: Symbol,
    /// How the linker picks among duplicates.
    pub selection: ComdatSelection,
}

/// One unit of LLVM IR. Every id means the same in a clone.
#[derive(Clone, Default)]
pub struct Module {
    /// Types, constants, attributes, metadata and globals.
    pub cx: Context,
    /// The `source_filename`.
    pub source_filename: Option<Symbol>,
    /// The lines of `module asm`.
    pub assembly: Vec<Symbol>,
    /// The comdats, in order.
    pub comdats: Vec<Comdat>,
    /// Named metadata such as `!llvm.module.flags`, in order.
    pub named_metadata: Vec<(Symbol, Vec<Md>)>,
    /// The length in bytes of the input that [`SourcePos`]s point into.
    pub source_len: usize,
    bodies: Vec<Option<Box<Body>>>,
}

impl Module {
    /// The functions that have a body, in order.
    pub fn definitions(&self) -> impl DoubleEndedIterator<Item = Function<'_>> {
        (0..self.bodies.len()).filter_map(|index| self.function(Global::from_u32(index as u32)))
    }

    /// A view of the function `id`, if it has a body.
    pub fn function(&self, id: Global) -> Option<Function<'_>> {
        let body = self.bodies.get(id.as_u32() as usize)?.as_deref()?;
        Some(Function::new(&self.cx, id, body))
    }

    /// An editor for the function `id`, if it has a body.
    pub fn edit(&mut self, id: Global) -> Option<Editor<'_>> {
        let body = self.bodies.get_mut(id.as_u32() as usize)?.as_deref_mut()?;
        Some(Editor::new(&self.cx, id, body))
    }

    /// An editor for every function with a body, in order. They can be used on different threads.
    pub fn editors(&mut self) -> impl Iterator<Item = Editor<'_>> {
        let cx = &self.cx;
        let bodies = self.bodies.iter_mut().zip(0..);
        bodies.filter_map(move |(body, index)| Some(Editor::new(cx, Global::from_u32(index), body.as_deref_mut()?)))
    }

    /// Defines the function `id`.
    pub fn set_body(&mut self, id: Global, body: Box<Body>) {
        self.mark_defined(id, true);
        let index = id.as_u32() as usize;
        if self.bodies.len() <= index {
            self.bodies.resize_with(index + 1, || None);
        }
        self.bodies[index] = Some(body);
    }

    /// Takes a body out, to edit it while other bodies are read. The function still counts as defined, and
    /// [`set_body`](Self::set_body) puts the body back.
    pub fn take_body(&mut self, id: Global) -> Option<Box<Body>> {
        self.bodies.get_mut(id.as_u32() as usize)?.take()
    }

    /// Deletes a global that nothing refers to any more.
    pub fn remove_global(&mut self, id: Global) {
        self.take_body(id);
        self.cx.remove_global(id);
    }

    /// Tells the context what `!llvm.module.flags` says of its globals. Reading a module and running passes do this.
    pub fn apply_flags(&mut self) {
        let interposes = self.is_flag_set("SemanticInterposition");
        self.cx.has_asynchronous_exceptions = self.is_flag_set("eh-asynch");
        let cx = &mut self.cx;
        let stale = cx.globals().filter(|(_, data)| data.semantic_interposition != interposes);
        for id in stale.map(|entry| entry.0).collect::<Vec<_>>() {
            cx.global_mut(id).semantic_interposition = interposes;
        }
    }

    /// The nodes that `!name` lists, none if the module has no such list.
    pub fn named_nodes(&self, name: &str) -> impl Iterator<Item = Md> {
        let lists = self.named_metadata.iter().filter(move |entry| self.cx.bytes(entry.0) == name.as_bytes());
        lists.flat_map(|entry| &entry.1).copied()
    }

    /// Whether the module has this flag, with a number other than zero.
    pub fn is_flag_set(&self, wanted: &str) -> bool {
        let cx = &self.cx;
        self.named_nodes("llvm.module.flags").any(|flag| match *cx.md_tuple(flag) {
            [_, MdOperand::String(name), MdOperand::Value(value)] => {
                cx.bytes(name) == wanted.as_bytes() && !cx.is_zero(value)
            }
            _ => false,
        })
    }

    fn mark_defined(&mut self, id: Global, defined: bool) {
        match &mut self.cx.global_mut(id).kind {
            GlobalKind::Function(function) => function.has_body = defined,
            _ => panic!("{id} is not a function"),
        }
    }
}
