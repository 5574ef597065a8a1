//! Notes where in the program's source each instruction comes from, for a source map.

use llathe_ir::{Context, Inst, Md, Op, Symbol};

use super::Selector;
use crate::code::Place;

/// Line 0 stands for code that belongs to no line.
fn place(cx: &Context, location: Md) -> Option<Place> {
    let location = cx.md_location(location).filter(|location| location.line != 0)?;
    let file = cx.md_field(location.scope, Symbol::FILE)?.as_node()?;
    Some(Place { file, line: location.line, column: location.column })
}

impl Selector<'_> {
    /// Gives the place of `inst` to all that has been selected since the instruction before it.
    pub(super) fn note_place(&mut self, inst: Inst) {
        let index = self.f.loc(inst).and_then(|location| place(self.cx, location)).map(|place| {
            if self.places.last() != Some(&place) {
                self.places.push(place);
            }
            self.places.len() as u32 - 1
        });
        self.out.places.resize(self.out.insts.len(), index);
        let op = self.f.op(inst);
        if op.is_terminator() {
            // A jump may turn into no code.
            self.out.exit_places.push(index.filter(|_| matches!(op, Op::CondBr | Op::Switch | Op::Ret)));
        }
    }
}
