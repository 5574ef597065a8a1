//! Carries out the reductions that act at single instructions.

use std::collections::BTreeMap;

use llathe_ir::graph::Cfg;
use llathe_ir::{Block, Editor, Function, Global, Inst, Module};

use super::{signatures, unwritten};
use crate::choice::Choice;
use crate::references::called_and_escaped;

/// What an edit changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Changes {
    /// Not what the function does, so one twin may have it without the other.
    Form,
    Meaning,
    /// Its meaning and its type, so nothing may use the function.
    Signature,
}

pub(crate) struct Edit {
    pub changes: Changes,
    /// The places at an instruction, such as the positions of some operands.
    pub places: fn(Function<'_>, Inst) -> Vec<usize>,
    /// Acts at one. Later places have been edited by then, so it may no longer apply.
    pub apply: fn(&mut Editor<'_>, Inst, usize),
}

/// The places of an edit that has at most one at an instruction.
pub(super) fn one_if(applies: bool) -> Vec<usize> {
    if applies { vec![0] } else { Vec::new() }
}

impl Edit {
    pub fn run(&self, module: &mut Module, choice: &mut Choice<'_>) {
        let mut edited = Vec::new();
        for (id, places) in self.choose(module, choice) {
            let f = module.function(id).expect("it has instructions");
            let mut body = Box::new(f.body().clone());
            let mut ed = Editor::new(f.cx, id, &mut *body);
            // Blocks that nothing reaches may be the very point of a test, so those of the input have their own edit.
            let cfg = Cfg::new(&ed);
            let roots: Vec<Block> = ed.blocks().filter(|&block| !cfg.is_reachable(block)).collect();
            for (inst, place) in places.into_iter().rev() {
                if ed.is_placed(inst) {
                    (self.apply)(&mut ed, inst, place);
                }
            }
            delete_unreached(&mut ed, roots);
            let is_harmless = self.changes == Changes::Form || !unwritten::has_grown([f, ed.view()]);
            edited.push((id, body, is_harmless));
        }
        let is_twin = |id: &Global| choice.twins().is_some_and(|twins| twins.functions.contains(id));
        let keeps_twins = edited.iter().all(|(id, _, is_harmless)| *is_harmless || !is_twin(id));
        for (id, body, _) in
            edited.into_iter().filter(|(id, _, is_harmless)| *is_harmless && (keeps_twins || !is_twin(id)))
        {
            module.set_body(id, body);
            if self.changes == Changes::Signature {
                signatures::follow_body(module, id);
            }
        }
    }

    fn choose(&self, module: &Module, choice: &mut Choice<'_>) -> BTreeMap<Global, Vec<(Inst, usize)>> {
        let used = (self.changes == Changes::Signature).then(|| called_and_escaped(module));
        let may_change = |f: &Function<'_>| used.iter().flatten().all(|set| !set.contains(&f.id));
        let twins = choice.twins().filter(|_| self.changes != Changes::Form);
        let mut chosen = BTreeMap::<_, Vec<_>>::new();
        for f in module.definitions().filter(|f| twins.is_none_or(|twins| !twins.is_one_sided(f.id))).filter(may_change)
        {
            for inst in f.insts() {
                for place in (self.places)(f, inst).into_iter().filter(|_| choice.take()) {
                    chosen.entry(f.id).or_default().push((inst, place));
                }
            }
        }
        if let Some(twins) = twins
            && let [Some(first), Some(second)] = twins.functions.map(|id| module.function(id).filter(may_change))
        {
            for &[one, other] in &twins.alike {
                let (ours, theirs) = ((self.places)(first, one), (self.places)(second, other));
                for place in ours.into_iter().filter(|place| theirs.contains(place) && choice.take()) {
                    chosen.entry(first.id).or_default().push((one, place));
                    chosen.entry(second.id).or_default().push((other, place));
                }
            }
        }
        chosen
    }
}

/// Deletes the blocks that neither the entry nor one of `roots` leads to.
pub(super) fn delete_unreached(ed: &mut Editor<'_>, mut roots: Vec<Block>) {
    roots.retain(|&block| ed.has_block(block));
    roots.push(ed.entry());
    let reached = unwritten::reached(ed.view(), roots, &|_| true);
    let unreached: Vec<Block> = ed.blocks().filter(|block| !reached.contains(block)).collect();
    ed.delete_blocks(&unreached);
}
