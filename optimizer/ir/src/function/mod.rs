//! Function bodies: flat arrays of instructions and blocks, a read-only view, and the one editor.

mod body;
mod builder;
mod changes;
mod compact;
mod control_edits;
mod debug_records;
mod editor;
mod names;
mod order;
mod queries;
mod relocate;
mod uses;

pub use body::Body;
pub use builder::Builder;
pub use debug_records::{DebugRecord, DebugRecordKind};
pub(crate) use relocate::Relocation;
pub use uses::Use;

use std::ops::Deref;

use crate::{Context, Global};

/// A body together with the context that its types and constants belong to. Use it as [`Function`] or [`Editor`].
/// It dereferences to the [`Body`], which has the queries that need no context.
#[derive(Clone, Copy)]
pub struct FunctionRef<'a, B> {
    /// The module's context.
    pub cx: &'a Context,
    /// The function that the body belongs to.
    pub id: Global,
    body: B,
}

/// A read-only view of a function.
pub type Function<'a> = FunctionRef<'a, &'a Body>;

/// The only way to change a body. It keeps use lists and change counters right, and asserts its preconditions.
pub type Editor<'a> = FunctionRef<'a, &'a mut Body>;

impl<'a, B: Deref<Target = Body>> FunctionRef<'a, B> {
    /// Joins a body with its function and context.
    pub fn new(cx: &'a Context, id: Global, body: B) -> Self {
        Self { cx, id, body }
    }

    /// A read-only view.
    #[inline]
    pub fn view(&self) -> Function<'_> {
        Function { cx: self.cx, id: self.id, body: &self.body }
    }
}

impl<'a> Function<'a> {
    /// The body, for as long as the view's borrow lasts.
    #[inline]
    pub fn body(self) -> &'a Body {
        self.body
    }
}

impl<B: Deref<Target = Body>> Deref for FunctionRef<'_, B> {
    type Target = Body;

    #[inline]
    fn deref(&self) -> &Body {
        &self.body
    }
}
