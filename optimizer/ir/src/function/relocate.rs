//! Moves a body to another context in place. Constants have no use lists, so only the handles change.

use super::Body;
use crate::{Attachments, Md, Op, SourcePos, Symbol, Type, Value};

/// What each handle of the old context becomes in the new one.
pub(crate) trait Relocation {
    fn symbol(&mut self, symbol: Symbol) -> Symbol;
    fn ty(&mut self, ty: Type) -> Type;
    /// Only called with constants.
    fn value(&mut self, value: Value) -> Value;
    fn op(&mut self, op: Op) -> Op;
    fn md(&mut self, node: Md) -> Md;
    fn attachments(&mut self, list: Attachments) -> Attachments;
    fn pos(&mut self, pos: SourcePos) -> SourcePos;
}

impl Body {
    /// Replaces every handle into the context. The caller takes the debug records out first.
    pub(crate) fn relocate(&mut self, map: &mut impl Relocation) {
        assert!(!self.has_debug_records(), "debug records are relocated by the caller");
        for param in &mut self.params {
            param.ty = map.ty(param.ty);
        }
        for label in &mut self.labels {
            label.0 = map.symbol(label.0);
        }
        for data in self.insts.values_mut() {
            (data.op, data.ty, data.pos) = (map.op(data.op), map.ty(data.ty), map.pos(data.pos));
            data.loc = data.loc.map(|loc| map.md(loc)).into();
            data.attachments = map.attachments(data.attachments);
            let operands = &mut self.operands[data.start as usize..][..data.len as usize];
            operands.iter_mut().filter(|value| value.is_const()).for_each(|value| *value = map.value(*value));
        }
        self.edits += 1;
    }
}
