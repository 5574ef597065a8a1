//! Merges the states of the paths that meet at a block.

use std::rc::Rc;

use super::control::{Edge, STEPS_PER_INSTRUCTION};
use super::paths::Path;
use super::{Execution, Result, Scalars};
use crate::terms::Term;

impl Execution<'_, '_> {
    /// Merges edges, first those that forked last.
    pub(super) fn merge(&mut self, edges: Vec<Edge>) -> Result<Option<Edge>> {
        let mut stack = Vec::<(Edge, u32)>::new();
        for edge in edges.into_iter().map(Some).chain([None]) {
            let path = edge.as_ref().map_or(Path::ALWAYS, |edge| edge.state.path);
            if self.paths.condition(path) == Term::FALSE {
                continue;
            }
            let fork =
                stack.last().map_or(Path::ALWAYS, |top| self.paths.fork(&mut self.terms, top.0.state.path, path));
            let depth = self.paths.depth(fork);
            while stack.len() > 1
                && let Some((second, _)) = stack.pop_if(|top| top.1 >= depth)
            {
                let first = &mut stack.last_mut().expect("there were two").0;
                self.absorb(first, second)?;
            }
            stack.extend(edge.map(|edge| (edge, depth)));
        }
        Ok(stack.pop().map(|only| only.0))
    }

    fn absorb(&mut self, first: &mut Edge, second: Edge) -> Result<()> {
        let (path, selector) = self.paths.join(&mut self.terms, first.state.path, second.state.path);
        first.state.path = path;
        first.state.history = self.terms.ite(selector, first.state.history, second.state.history);
        first.state.memory = self.merge_memory(selector, first.state.memory, second.state.memory);
        if !Rc::ptr_eq(&first.state.outputs, &second.state.outputs) {
            let outputs = Rc::make_mut(&mut first.state.outputs);
            outputs.resize(outputs.len().max(second.state.outputs.len()), Scalars::new());
            self.terms.steps += outputs.len() as u64;
            for (ours, theirs) in outputs.iter_mut().zip(&*second.state.outputs).filter(|pair| !pair.1.is_empty()) {
                let merged = |(index, &no)| ours.get(index).map_or(no, |&yes| self.choose(selector, yes, no));
                *ours = theirs.iter().enumerate().map(merged).collect();
            }
        }
        self.merge_slots(selector, &mut first.state, &second.state);
        for (first, second) in first.values.iter_mut().zip(second.values) {
            *first = self.choose(selector, *first, second);
        }
        self.spend(STEPS_PER_INSTRUCTION)
    }

    /// Memory after a merge. Stores to one place on both paths become one, as they do when a pass sinks them.
    fn merge_memory(&mut self, selector: Term, mut yes: Term, mut no: Term) -> Term {
        let (t, mut common) = (&mut self.terms, Vec::new());
        while let Some((ours, theirs)) = t.last_write(yes).zip(t.last_write(no)).filter(|_| yes != no)
            && (ours.1, t.width(ours.2.bits)) == (theirs.1, t.width(theirs.2.bits))
        {
            common.push((ours.1, t.choose(selector, ours.2, theirs.2)));
            (yes, no) = (ours.0, theirs.0);
        }
        common.into_iter().rfold(t.ite(selector, yes, no), |array, (place, value)| t.write(array, place, value))
    }
}
