//! Notes where in the program's source each instruction comes from, for a source map.

use llathe_ir::{Context, Inst, Md, Op, Symbol};

use super::Selector;
use crate::code::SourceLocation;

/// Line 0 stands for code that belongs to no line.
fn source_location(cx: &Context, location: Md) -> Option<SourceLocation> {
    let location = cx.md_location(location).filter(|location| location.line != 0)?;
    let file = cx.md_field(location.scope, Symbol::FILE)?.as_node()?;
    Some(SourceLocation { file, line: location.line, column: location.column })
}

impl Selector<'_> {
    /// Gives the location of `inst` to all that has been selected since the instruction before it.
    pub(super) fn note_location(&mut self, inst: Inst) {
        let index = self.f.loc(inst).and_then(|node| source_location(self.cx, node)).map(|location| {
            if self.locations.last() != Some(&location) {
                self.locations.push(location);
            }
            self.locations.len() as u32 - 1
        });
        self.out.locations.resize(self.out.insts.len(), index);
        let op = self.f.op(inst);
        if op.is_terminator() {
            // A jump may turn into no code.
            self.out.exit_locations.push(index.filter(|_| matches!(op, Op::CondBr | Op::Switch | Op::Ret)));
        }
    }
}
