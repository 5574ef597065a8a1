//! Puts before each step what it requires, unless the result still holds from an earlier step.

use std::sync::Arc;

use super::pipeline::Scheduled;
use super::{PassInfo, PipelineBuilder, PipelineError};

/// Bounds the recursion here.
const MAX_DEPTH: usize = 100;
/// Transforms that undo each other's work can need exponentially many steps.
const MAX_ADDED_FOR_ONE_STEP: usize = 10_000;

pub(super) fn resolve(given: Vec<Scheduled>, builder: &PipelineBuilder<'_>) -> Result<Vec<Scheduled>, PipelineError> {
    let mut resolver = Resolver { builder, placed: Vec::new(), holding: Vec::new(), path: Vec::new(), limit: 0 };
    for scheduled in given {
        resolver.limit = resolver.placed.len() + MAX_ADDED_FOR_ONE_STEP;
        resolver.place(scheduled)?;
    }
    Ok(resolver.placed)
}

struct Resolver<'b> {
    builder: &'b PipelineBuilder<'b>,
    placed: Vec<Scheduled>,
    /// The steps, by index in `placed`, whose results no later step has disturbed.
    holding: Vec<usize>,
    /// The passes that are waiting for their requirements, outermost first.
    path: Vec<Arc<PassInfo>>,
    limit: usize,
}

impl Resolver<'_> {
    fn place(&mut self, scheduled: Scheduled) -> Result<(), PipelineError> {
        let info = scheduled.step.info.clone();
        if let Some(start) = self.path.iter().position(|waiting| Arc::ptr_eq(waiting, &info)) {
            let cycle = self.path[start..].iter().chain([&info]);
            return Err(PipelineError::Cycle(cycle.map(|info| info.name.to_string()).collect()));
        }
        if self.path.len() > MAX_DEPTH || self.placed.len() > self.limit {
            return Err(PipelineError::TooManyRequirements(self.path[0].name.to_string()));
        }
        self.path.push(info.clone());
        for text in &info.requires {
            for mut required in self.builder.expand(text)? {
                if !self.holds(&required) {
                    required.step.walk = None;
                    required.join(scheduled.step.walk);
                    self.place(required)?;
                }
            }
        }
        self.path.pop();

        let placed = &self.placed;
        let survives = |name: &str| info.analysis_only || info.preserves.iter().any(|kept| kept == name);
        self.holding
            .retain(|&index| placed[index].step.text != scheduled.step.text && survives(placed[index].step.name()));
        self.holding.push(placed.len());
        self.placed.push(scheduled);
        Ok(())
    }

    /// A requirement without parameters is met by the pass with any.
    fn holds(&self, required: &Scheduled) -> bool {
        let text = &required.step.text;
        self.holding.iter().map(|&index| &self.placed[index].step).any(|step| step.text == *text || step.name() == text)
    }
}
