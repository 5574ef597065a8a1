//! Putting passes in order. A [`PipelineBuilder`] can be edited; the [`Pipeline`] that it finalizes to can run.
//!
//! Every pipeline is built here. [`Pipeline::parse`] and `PassBuilder` only fill in the registry and the tuning.

use std::sync::Arc;

use super::pipeline::Scheduled;
use super::syntax::{self, Element};
use super::{Assumptions, Pass, PassInfo, PassKind, Pipeline, PipelineError, Registry, Step, Tuning, requirements};
use crate::presets::Preset;

/// A pipeline that is being put together. An edit that fails changes nothing.
pub struct PipelineBuilder<'r> {
    pub(super) registry: &'r Registry,
    pub(super) draft: Pipeline,
}

impl<'r> PipelineBuilder<'r> {
    /// An empty pipeline, whose passes come from `registry`.
    pub fn new(name: impl Into<String>, registry: &'r Registry, tuning: Tuning) -> Self {
        Self { registry, draft: Pipeline { name: name.into(), tuning, scheduled: Vec::new() } }
    }

    /// The finalized pipeline of `text` alone, which is also its name.
    pub(super) fn parse(text: &str, registry: &'r Registry, tuning: Tuning) -> Result<Pipeline, PipelineError> {
        let mut builder = Self::new(text, registry, tuning);
        builder.append(text)?;
        builder.finalize()
    }

    /// The steps so far. They get their positions when the pipeline is finalized.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.draft.steps()
    }

    /// Appends the passes of `text`, in LLVM's syntax. A pass named without its adaptor gets it.
    ///
    /// # Errors
    ///
    /// If the text is malformed, names an unknown pass or parameter, or nests a pass where it cannot run.
    pub fn append(&mut self, text: &str) -> Result<&mut Self, PipelineError> {
        let steps = self.expand(text)?;
        self.draft.scheduled.extend(steps);
        Ok(self)
    }

    /// Like [`append`](Self::append), with a description that events and failures quote.
    ///
    /// # Errors
    ///
    /// As for [`append`](Self::append).
    pub fn append_described(&mut self, text: &str, description: &str) -> Result<&mut Self, PipelineError> {
        let mut steps = self.expand(text)?;
        steps.iter_mut().for_each(|scheduled| scheduled.step.description = Some(description.into()));
        self.draft.scheduled.extend(steps);
        Ok(self)
    }

    /// Appends a pass that is in no registry.
    pub fn append_pass(&mut self, info: PassInfo, pass: Pass) -> &mut Self {
        let text = info.name.to_string();
        self.draft.scheduled.push(Scheduled::new(None, Arc::new(PassInfo { kind: pass.kind, ..info }), text, pass));
        self
    }

    /// Inserts the passes of `text` after the first step whose pass is named `anchor`. If that is inside `cgscc(…)`,
    /// they join its walk; a module pass cuts the walk in two.
    ///
    /// # Errors
    ///
    /// If no step has that name, and as for [`append`](Self::append).
    pub fn insert_after(&mut self, anchor: &str, text: &str) -> Result<&mut Self, PipelineError> {
        let found = self.draft.steps().enumerate().find(|(_, step)| step.name() == anchor);
        let (index, step) = found.ok_or_else(|| PipelineError::NotInPipeline(anchor.to_owned()))?;
        let mut steps = self.expand(text)?;
        steps.iter_mut().for_each(|scheduled| scheduled.join(step.walk));
        self.draft.scheduled.splice(index + 1..index + 1, steps);
        Ok(self)
    }

    /// Ends the editing. Before each pass it puts what the pass requires, and what that requires in turn, unless the
    /// result still holds from an earlier step.
    ///
    /// # Errors
    ///
    /// If requirements form a cycle, a pass requires or preserves an unknown one, or a pass follows a lowering pass.
    pub fn finalize(mut self) -> Result<Pipeline, PipelineError> {
        let given = std::mem::take(&mut self.draft.scheduled);
        let mut scheduled = requirements::resolve(given, &self)?;
        if let Some(early) = scheduled.iter().rev().skip(1).find(|it| it.step.kind == PassKind::Lowering) {
            return Err(PipelineError::PassAfterLowering(early.step.name().to_owned()));
        }
        let mut twins = rustc_hash::FxHashMap::default();
        let mut assumptions = Arc::new(Assumptions::from(&self.draft.tuning));
        for (position, Scheduled { step, pass }) in scheduled.iter_mut().enumerate() {
            if let Some(amend) = &pass.amend {
                amend(Arc::make_mut(&mut assumptions));
                // A pass that has settled may find more under other assumptions.
                twins.clear();
            }
            step.assumptions = assumptions.clone();
            step.position = position;
            let parameters = if pass.is_uniform { String::new() } else { step.text.clone() };
            step.twin = *twins.entry((Arc::as_ptr(&step.info), parameters)).or_insert(position);
            (step.edits_in_place, step.only_annotates) = (pass.edits_in_place, pass.only_annotates);
            // One that was required, or appended without text, walks by itself.
            if step.kind == PassKind::CallGraph {
                step.walk.get_or_insert(usize::MAX - position);
            }
            step.preserved.clear();
            for name in &step.info.preserves {
                let analysis = self.registry.analysis(self.registry.resolve(name)?);
                step.preserved.extend(analysis.map(|key| (name.to_string(), key)));
            }
        }
        Ok(Pipeline { scheduled, ..self.draft })
    }

    /// The steps that `text` stands for.
    pub(super) fn expand(&self, text: &str) -> Result<Vec<Scheduled>, PipelineError> {
        // There are never more walks than steps, so numbers from here up are unused.
        let next_walk = self.draft.scheduled.len();
        let mut expansion = Expansion { registry: self.registry, steps: Vec::new(), next_walk };
        expansion.elements(&syntax::parse(text)?, Nest::default(), &self.draft.tuning)?;
        Ok(expansion.steps)
    }
}

impl Scheduled {
    /// Makes the step part of a neighbour's bottom-up walk, if there is one and the step can be.
    pub(super) fn join(&mut self, walk: Option<usize>) {
        if walk.is_some() && !self.step.is_on_module() {
            self.step.walk = walk;
        }
    }
}

/// The adaptors around an element.
#[derive(Clone, Copy, Default)]
struct Nest {
    walk: Option<usize>,
    in_function: bool,
}

impl Nest {
    /// Refuses what needs more than this place offers.
    fn admit(self, name: &str, kind: PassKind) -> Result<(), PipelineError> {
        let adaptor = match kind {
            _ if kind.is_per_function() => return Ok(()),
            _ if self.in_function => "function",
            PassKind::Module | PassKind::Lowering if self.walk.is_some() => "cgscc",
            _ => return Ok(()),
        };
        Err(PipelineError::BadNesting { pass: name.to_owned(), adaptor })
    }
}

/// Flattens nested pipeline text to steps.
struct Expansion<'r> {
    registry: &'r Registry,
    steps: Vec<Scheduled>,
    next_walk: usize,
}

impl Expansion<'_> {
    fn new_walk(&self) -> usize {
        self.next_walk + self.steps.len()
    }

    fn elements(&mut self, elements: &[Element<'_>], nest: Nest, tuning: &Tuning) -> Result<(), PipelineError> {
        elements.iter().try_for_each(|element| self.element(element, nest, tuning))
    }

    fn element(&mut self, element: &Element<'_>, nest: Nest, tuning: &Tuning) -> Result<(), PipelineError> {
        // An adaptor's own parameters: LLVM's two only tune its caches, and no walk is repeated.
        let is_met = |parameter: &str| {
            matches!((element.name, parameter), (_, "") | ("function", "eager-inv" | "no-rerun") | ("devirt", "0"))
        };
        match (element.name, &element.nested) {
            ("module" | "cgscc" | "devirt" | "function" | "loop" | "loop-mssa", Some(_))
                if !element.parameters.split(';').all(is_met) =>
            {
                Err(bad_parameter(element))
            }
            ("module", Some(nested)) => {
                nest.admit("module", PassKind::Module)?;
                self.elements(nested, nest, tuning)
            }
            (name @ ("cgscc" | "devirt"), Some(nested)) => {
                nest.admit(name, PassKind::CallGraph)?;
                let walk = nest.walk.or(Some(self.new_walk()));
                self.elements(nested, Nest { walk, ..nest }, tuning)
            }
            ("function" | "loop" | "loop-mssa", Some(nested)) => {
                self.elements(nested, Nest { in_function: true, ..nest }, tuning)
            }
            (name, Some(_)) => Err(PipelineError::NotAnAdaptor(name.to_owned())),
            (name, None) => {
                if let Some(preset) = Preset::named(name) {
                    nest.admit(name, preset.kind)?;
                    let level = element.parameters.parse().map_err(|_| bad_parameter(element))?;
                    let tuning = Tuning { level, ..tuning.clone() };
                    return self.elements(&syntax::parse(&preset.text(&tuning))?, nest, &tuning);
                }
                let mut scheduled = self.pass(element, nest, tuning)?;
                let needs = if scheduled.pass.is_bottom_up { PassKind::CallGraph } else { scheduled.step.kind };
                nest.admit(name, needs)?;
                let own_walk = (scheduled.step.kind == PassKind::CallGraph).then_some(self.new_walk());
                scheduled.join(nest.walk.or(own_walk));
                self.steps.push(scheduled);
                Ok(())
            }
        }
    }

    fn pass(&self, element: &Element<'_>, nest: Nest, tuning: &Tuning) -> Result<Scheduled, PipelineError> {
        let (registry, text) = (self.registry, element.spelling());
        let analysis = || {
            let id = registry.resolve(element.parameters)?;
            registry.analysis(id).map(|key| (id, key)).ok_or_else(|| bad_parameter(element))
        };
        let (id, parameters) = match element.name {
            "require" if registry.find(element.parameters).is_some_and(|info| info.kind == PassKind::Analysis) => {
                (registry.resolve(element.parameters)?, "")
            }
            "require" => (analysis()?.0, ""),
            "invalidate" => {
                let key = if element.parameters == "all" { None } else { Some(analysis()?.1) };
                let info = PassInfo::new("invalidate", PassKind::Analysis, "Drops cached analyses").trusted();
                return Ok(Scheduled::new(None, Arc::new(info), text, Pass::invalidate(key)));
            }
            name => (registry.id(&text).map(|id| (id, "")))
                .or_else(|| Some((registry.id(name)?, element.parameters)))
                .ok_or_else(|| registry.unknown(&text))?,
        };
        let pass = registry.make(id, parameters, nest.in_function || nest.walk.is_some(), tuning)?;
        Ok(Scheduled::new(Some(id), registry.info(id).clone(), text, pass))
    }
}

fn bad_parameter(element: &Element<'_>) -> PipelineError {
    PipelineError::BadParameter { pass: element.name.into(), parameter: element.parameters.into() }
}
