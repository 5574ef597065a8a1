//! Runs one step on one function.

use std::sync::Arc;

use llathe_ir::{Body, Context, Editor, Function, Global, text, verify};

use super::checks::{self, Promises};
use super::{FunctionState, Log, Shared, ssa};
use crate::analysis::alias::GlobalAccesses;
use crate::manager::analyses::Version;
use crate::manager::bodies::BodyPass;
use crate::manager::context::Cache;
use crate::{Callees, Outcome, PassContext, PassKind, PassResult, RunError, Stage, Step, Violation};

/// A function whose body is out of the module while it is worked on.
pub(super) struct Job {
    pub id: Global,
    pub body: Box<Body>,
    pub state: FunctionState,
    pub global_accesses: Option<Arc<GlobalAccesses>>,
}

impl Shared<'_> {
    pub(super) fn body_stage(
        self,
        cx: &Context,
        job: &mut Job,
        (step, pass): (&Step, &dyn BodyPass),
        callees: Option<Callees<'_>>,
        log: &mut Log,
    ) -> Result<Outcome, RunError> {
        let Job { id, ref mut body, ref mut state, ref global_accesses } = *job;
        let last_run = state.settled.iter().position(|entry| entry.0 == step.twin);
        if last_run.is_some_and(|index| state.settled[index].1 == body.edit_count()) {
            return Ok(Outcome::Unchanged);
        }
        let before = Version::of(Function::new(cx, id, body));
        // An analysis pass is given no editor.
        let backup = (self.guards(step) && step.kind != PassKind::Analysis).then(|| Body::clone(body));
        let context = &mut self.context(step, Cache::One(id, &mut state.analyses), log);
        context.settled_at = last_run.map_or(0, |index| state.settled[index].1);
        context.global_accesses.clone_from(global_accesses);
        let original = backup.as_ref().map(|backup| Function::new(cx, id, backup));
        let outcome = match self.run_checked(&mut Editor::new(cx, id, body), original, pass, callees, context) {
            Ok(outcome) => outcome,
            Err(cause) => {
                backup.into_iter().for_each(|backup| **body = backup);
                // The edit counts have gone back, so what was stamped with later ones must not be found again.
                *state = FunctionState::default();
                return Err(self.error(step, Stage::Run, Some(cx.global_label(id).into_owned()), cause));
            }
        };
        log.changed |= outcome == Outcome::Changed;
        if !step.preserved.is_empty() {
            state.analyses.carry_over(
                |analysis| step.preserves(analysis),
                before,
                Version::of(Function::new(cx, id, body)),
            );
        }
        match last_run {
            Some(index) => state.settled[index].1 = body.edit_count(),
            None if step.info.idempotent => state.settled.push((step.twin, body.edit_count())),
            None => {}
        }
        Ok(outcome)
    }

    /// Runs the pass and checks its work. `original` is a copy of the function, if the step is guarded.
    fn run_checked(
        self,
        ed: &mut Editor<'_>,
        original: Option<Function<'_>>,
        pass: &dyn BodyPass,
        callees: Option<Callees<'_>>,
        context: &mut PassContext<'_>,
    ) -> PassResult {
        let (step, cx, id, edits) = (context.step, ed.cx, ed.id, ed.edit_count());
        let name = || Some(cx.global_label(id).into_owned());
        let promises = self.checks_promises(step).then(|| Promises::record(step, ed.view()));
        let claimed = self.call(context, Stage::Run, name, |context| {
            let claimed = pass.run(ed, callees, context)?;
            if !step.info.keeps_ssa {
                ssa::repair(ed, context);
            }
            Ok(claimed)
        })?;
        let (f, is_edited) = (ed.view(), ed.edit_count() != edits);
        if self.options.verify_each || original.is_some() && is_edited {
            let check = if self.options.enforce || self.options.verify_each { verify::audit } else { verify::function };
            check(f).map_err(Violation::InvalidIr)?;
        }
        if let Some(original) = original {
            // Edits that undo each other are no change.
            let differs = || is_edited && text::function_to_string(original) != text::function_to_string(f);
            checks::check_outcome(step, self.options, claimed, differs)?;
        }
        if let Some(promises) = promises.filter(|_| is_edited) {
            promises.check(step, f)?;
        }
        Ok(if is_edited { Outcome::Changed } else { claimed })
    }
}
