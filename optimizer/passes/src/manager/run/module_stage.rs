//! Runs one stage that works on the whole module: a module or lowering pass, or the first or last stage of any pass.

use std::sync::Arc;

use cranelift_entity::EntitySet;
use llathe_ir::{AttrList, Global, Module, Serial, text, verify};

use super::checks::{self, Promises};
use super::{FunctionState, Run, forget_simplifications, ssa};
use crate::analysis::references::References;
use crate::manager::analyses::Version;
use crate::manager::context::Cache;
use crate::manager::pipeline::Scheduled;
use crate::{ModulePass, Outcome, PassKind, RunError, Stage, Step, Violation};

impl Run<'_> {
    pub(super) fn module_stage(
        &mut self,
        module: &mut Module,
        scheduled: &Scheduled,
        stage: Stage,
    ) -> Result<(), RunError> {
        let step = &scheduled.step;
        let Some(pass) = scheduled.pass.on_module(stage) else { return Ok(()) };
        if !self.announce(module, step, stage, None) {
            return Ok(());
        }
        self.states.resize_with(module.cx.global_id_bound(), FunctionState::default);
        let result = if step.kind == PassKind::Lowering && stage == Stage::Run {
            self.call_on_module(module, step, stage, pass)
        } else {
            self.transform(module, step, stage, pass)
        };
        self.conclude(module, step, stage, None, result)
    }

    fn call_on_module(
        &mut self,
        module: &mut Module,
        step: &Step,
        stage: Stage,
        pass: &dyn ModulePass,
    ) -> Result<Outcome, RunError> {
        let context = &mut self.shared.context(step, Cache::All(&mut self.states), &mut self.log);
        let result = self.shared.call(context, stage, Option::default, |context| {
            let claimed = pass.run(module, context)?;
            if !step.info.keeps_ssa {
                module.editors().for_each(|mut ed| ssa::repair(&mut ed, context));
            }
            Ok(claimed)
        });
        result.map_err(|cause| self.shared.error(step, stage, None, cause))
    }

    fn transform(
        &mut self,
        module: &mut Module,
        step: &Step,
        stage: Stage,
        pass: &dyn ModulePass,
    ) -> Result<Outcome, RunError> {
        let checkpoint = self.shared.guards(step).then(|| module.checkpoint());
        let preserving = module.definitions().take(if step.preserved.is_empty() { 0 } else { usize::MAX });
        let versions: Vec<_> = preserving.map(|f| (f.id, Version::of(f))).collect();
        let annotated = module.definitions().take(if step.only_annotates { usize::MAX } else { 0 });
        let attrs: Vec<_> = annotated.map(|f| (f.id, f.cx.global_attrs(f.id))).collect();
        let result = self.transform_checked(module, step, stage, pass);
        match result {
            Ok(Outcome::Changed) if step.only_annotates => {
                self.log.changed = true;
                self.revisit_calls(module, &attrs);
            }
            Ok(Outcome::Changed) => {
                self.log.changed = true;
                self.invalidate(module, step, &versions);
            }
            Ok(Outcome::Unchanged) => {}
            Err(_) => checkpoint.into_iter().for_each(|checkpoint| module.restore(checkpoint)),
        }
        result
    }

    fn transform_checked(
        &mut self,
        module: &mut Module,
        step: &Step,
        stage: Stage,
        pass: &dyn ModulePass,
    ) -> Result<Outcome, RunError> {
        let shared = self.shared;
        let (options, is_guarded) = (shared.options, shared.guards(step));
        let fail = |function, violation: Violation| shared.error(step, stage, function, violation.into());
        let text = (is_guarded && checks::needs_comparison(step, options)).then(|| text::print(module, &Serial));
        let promising = module.definitions().take(if shared.checks_promises(step) { usize::MAX } else { 0 });
        let promises: Vec<_> = promising.map(|f| (f.id, Promises::record(step, f))).collect();

        let claimed = self.call_on_module(module, step, stage, pass)?;

        if is_guarded || options.verify_each {
            let verdict = verify::module(module, shared.executor);
            verdict.map_err(|error| fail(error.function.clone(), Violation::InvalidIr(error)))?;
        }
        if let Some(before) = text {
            let differs = || before != text::print(module, &Serial);
            checks::check_outcome(step, options, claimed, differs).map_err(|violation| fail(None, violation))?;
        }
        for (id, promises) in promises {
            let verdict = module.function(id).map_or(Ok(()), |f| promises.check(step, f));
            verdict.map_err(|violation| fail(Some(module.cx.global_label(id).into_owned()), violation))?;
        }
        Ok(claimed)
    }

    /// Has passes look again at each function that no longer has these attributes, and its calls. All else that they
    /// have done still holds.
    fn revisit_calls(&mut self, module: &mut Module, attrs: &[(Global, AttrList)]) {
        let mut changed = EntitySet::new();
        changed.extend(attrs.iter().filter(|&&(id, old)| module.cx.global_attrs(id) != old).map(|entry| entry.0));
        for mut ed in module.editors() {
            let analyses = &mut self.states[ed.id.as_u32() as usize].analyses;
            let found = Arc::unwrap_or_clone(analyses.get::<References>(ed.view()));
            let calls = found.calls.iter().zip(&found.call_insts).filter(|(callee, _)| changed.contains(**callee));
            let own = changed.contains(ed.id).then(|| ed.terminator(ed.entry()));
            calls.map(|(_, &call)| call).chain(own).for_each(|inst| ed.mark_changed(inst));
            analyses.keep_graph_only();
            analyses.put(ed.view(), found);
        }
    }

    /// Forgets all but the preserved results: the pass may have changed what is known of callees and globals.
    /// `versions` are those of the functions before it.
    fn invalidate(&mut self, module: &mut Module, step: &Step, versions: &[(Global, Version)]) {
        if step.edits_in_place {
            let gone = (0..).zip(&mut self.states).filter(|(id, _)| !module.cx.has_global(Global::from_u32(*id)));
            return gone.for_each(|(_, state)| *state = FunctionState::default());
        }
        forget_simplifications(module);
        let mut old = std::mem::take(&mut self.states);
        self.states.resize_with(module.cx.global_id_bound(), FunctionState::default);
        for &(id, before) in versions {
            let Some(f) = module.function(id) else { continue };
            let mut analyses = std::mem::take(&mut old[id.as_u32() as usize].analyses);
            analyses.retain(|analysis| step.preserves(analysis));
            analyses.carry_over(|_| true, before, Version::of(f));
            self.states[id.as_u32() as usize].analyses = analyses;
        }
    }
}
