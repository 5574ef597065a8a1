//! Moves the phis of pads from their unwind edges to the edges from handlers.

use llathe_ir::{Block, Editor, Inst, Value};
use rustc_hash::FxHashMap;

/// What the program's phis take on each unwind edge, by its origin.
#[derive(Default)]
pub(super) struct PhiInputs(FxHashMap<Block, Vec<(Inst, Value)>>);

impl PhiInputs {
    /// Leaves the phis of `pad` without entries.
    pub fn take(&mut self, ed: &mut Editor<'_>, pad: Block) {
        for phi in ed.phis(pad).collect::<Vec<_>>() {
            ed.incoming(phi).for_each(|(value, origin)| self.0.entry(origin).or_default().push((phi, value)));
            ed.truncate_operands(phi, 0);
        }
    }

    /// Whether a phi takes anything on the edge from `origin`.
    pub fn has_edge(&self, origin: Block) -> bool {
        self.0.contains_key(&origin)
    }

    /// Gives the phis their entries for an edge from `source`, which stands for the one from `origin`.
    pub fn restore(&self, ed: &mut Editor<'_>, origin: Block, source: Block) {
        for &(phi, value) in self.0.get(&origin).into_iter().flatten() {
            ed.add_incoming(phi, value, source);
        }
    }
}
