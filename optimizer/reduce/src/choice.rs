//! Tells a reduction at which of its places to act.

use std::ops::Range;

use llathe_ir::{Global, Module};

use crate::twins::Twins;

/// A reduction offers its places in an order that depends on the module alone. With none taken, it changes nothing.
pub(crate) struct Choice<'a> {
    chunk: Range<usize>,
    offered: usize,
    twins: Option<&'a Twins>,
}

impl<'a> Choice<'a> {
    pub fn new(chunk: Range<usize>, twins: Option<&'a Twins>) -> Self {
        Self { chunk, offered: 0, twins }
    }

    /// Offers the next place, and says whether to act there.
    pub fn take(&mut self) -> bool {
        self.offered += 1;
        self.chunk.contains(&(self.offered - 1))
    }

    pub fn offered(&self) -> usize {
        self.offered
    }

    pub fn twins(&self) -> Option<&'a Twins> {
        self.twins
    }

    /// The globals whose meaning may change, each alone but for the twins, which change together.
    pub fn groups(&self, module: &Module) -> Vec<Vec<Global>> {
        let alone = self.singles(module).into_iter().map(|id| vec![id]);
        alone.chain(self.twins.map(|twins| twins.functions.to_vec())).collect()
    }

    /// The globals whose meaning may change on its own.
    pub fn singles(&self, module: &Module) -> Vec<Global> {
        let all = module.cx.globals().map(|entry| entry.0);
        all.filter(|&id| self.twins.is_none_or(|twins| !twins.is_one_sided(id))).collect()
    }
}
