//! The names of parameters, blocks and instructions. They mean nothing and may repeat; the printer makes them unique.

use cranelift_entity::SecondaryMap;

use super::{Body, Editor};
use crate::{Block, Inst, Value, ValueKind};

/// The start and length of a name in the buffer.
type Span = (u32, u32);

#[derive(Clone, Default)]
pub(super) struct Names {
    buffer: Vec<u8>,
    insts: SecondaryMap<Inst, Span>,
    blocks: SecondaryMap<Block, Span>,
    pub(super) params: Vec<Span>,
}

impl Names {
    #[inline]
    pub(super) fn has_any(&self) -> bool {
        !self.buffer.is_empty()
    }

    #[inline]
    fn span(&self, value: Value) -> Span {
        match value.kind() {
            ValueKind::Inst(inst) => self.insts[inst],
            ValueKind::Block(block) => self.blocks[block],
            ValueKind::Param(index) => self.params.get(index as usize).copied().unwrap_or_default(),
            ValueKind::Const => (0, 0),
        }
    }

    fn set_span(&mut self, value: Value, span: Span) {
        match value.kind() {
            ValueKind::Inst(inst) => self.insts[inst] = span,
            ValueKind::Block(block) => self.blocks[block] = span,
            ValueKind::Param(index) => {
                self.params.resize(self.params.len().max(index as usize + 1), (0, 0));
                self.params[index as usize] = span;
            }
            ValueKind::Const => {}
        }
    }

    /// Keeps the names of these instructions only, numbered by their place in the list.
    pub(super) fn keep_insts(&mut self, kept: &[Inst]) {
        let old = std::mem::take(&mut self.insts);
        for (new, &inst) in (0..).zip(kept).filter(|&(_, &inst)| old[inst].1 != 0) {
            self.insts[Inst::from_u32(new)] = old[inst];
        }
    }
}

impl Body {
    /// The name of a parameter, block or instruction, without the `%`; empty if it has none.
    #[inline]
    pub fn name(&self, value: impl Into<Value>) -> &[u8] {
        let (start, len) = self.names.span(value.into());
        &self.names.buffer[start as usize..][..len as usize]
    }
}

impl Editor<'_> {
    /// Names a parameter, block or instruction. The empty name leaves it to be numbered.
    #[inline]
    pub fn set_name(&mut self, value: impl Into<Value>, name: &[u8]) {
        let value = value.into();
        // Empty slices dangle, and comparing those takes glibc's `memcmp` hundreds of cycles.
        let old = self.name(value);
        if name.len() != old.len() || !name.is_empty() && name != old {
            let names = &mut self.body.names;
            names.set_span(value, (names.buffer.len() as u32, name.len() as u32));
            names.buffer.extend_from_slice(name);
            self.body.edits += 1;
        }
    }

    /// Gives `to` the name of `from`, unless it has one.
    #[inline]
    pub fn inherit_name(&mut self, to: impl Into<Value>, from: impl Into<Value>) {
        let (to, span) = (to.into(), self.body.names.span(from.into()));
        if span.1 != 0 && self.name(to).is_empty() {
            self.body.names.set_span(to, span);
            self.body.edits += 1;
        }
    }
}
