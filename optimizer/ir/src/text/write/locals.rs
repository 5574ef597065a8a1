//! The names and numbers of one function's parameters, blocks and results.

use cranelift_entity::EntityRef;

use super::printer::Printer;
use crate::write::{Tag, tagged_locals};
use crate::{Function, Value, ValueKind};

/// The tag of a value that is not part of the function.
const ABSENT: Tag = Tag::MAX;

pub(super) struct Locals<'f> {
    function: Function<'f>,
    /// The tags of the parameters, then of the blocks, then of the instructions.
    tags: Vec<Tag>,
}

impl<'f> Locals<'f> {
    pub fn new(function: Function<'f>) -> Self {
        let len = function.param_count() + function.block_id_bound() + function.inst_id_bound();
        let mut locals = Self { function, tags: vec![ABSENT; len] };
        tagged_locals(function, &mut |value, tag| {
            let slot = locals.slot(value);
            locals.tags[slot] = tag;
        });
        locals
    }

    #[inline(always)]
    fn slot(&self, value: Value) -> usize {
        match value.kind() {
            ValueKind::Param(index) => index as usize,
            ValueKind::Block(block) => self.function.param_count() + block.index(),
            ValueKind::Inst(inst) => self.function.param_count() + self.function.block_id_bound() + inst.index(),
            ValueKind::Const => usize::MAX,
        }
    }

    /// The name or number of a value, without the `%`.
    #[inline]
    pub fn print(&self, printer: &mut Printer, value: Value) {
        match self.tags.get(self.slot(value)) {
            Some(&ABSENT) | None => printer.text("<deleted>"),
            Some(&tag) => printer.tagged_name(self.function.name(value), tag),
        };
    }
}
