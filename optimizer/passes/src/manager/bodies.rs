//! Function, loop and call-graph passes behind one interface, as each edits one body at a time.

use llathe_ir::Editor;

use super::{CallGraphPass, Callees, FunctionPass, LoopPass, Outcome, PassContext, PassResult};
use crate::analysis::LoopForest;

pub(super) trait BodyPass {
    /// `callees` is given in a bottom-up walk.
    fn run(&self, ed: &mut Editor<'_>, callees: Option<Callees<'_>>, context: &mut PassContext<'_>) -> PassResult;
}

pub(super) struct EachFunction<P>(pub P);

impl<P: FunctionPass> BodyPass for EachFunction<P> {
    fn run(&self, ed: &mut Editor<'_>, _: Option<Callees<'_>>, context: &mut PassContext<'_>) -> PassResult {
        self.0.run(ed, context)
    }
}

pub(super) struct WithCallees<P>(pub P);

impl<P: CallGraphPass> BodyPass for WithCallees<P> {
    fn run(&self, ed: &mut Editor<'_>, callees: Option<Callees<'_>>, context: &mut PassContext<'_>) -> PassResult {
        self.0.run(ed, callees.expect("a call-graph pass is in a bottom-up walk"), context)
    }
}

pub(super) struct EachLoop<P>(pub P);

impl<P: LoopPass> BodyPass for EachLoop<P> {
    fn run(&self, ed: &mut Editor<'_>, _: Option<Callees<'_>>, context: &mut PassContext<'_>) -> PassResult {
        let original = context.analysis::<LoopForest>(ed.view());
        let mut changed = false;
        for header in original.inner_first().map(|target| target.header()) {
            let forest = context.analysis::<LoopForest>(ed.view());
            if let Some(target) = forest.headed_by(header) {
                changed |= self.0.run(ed, target, context)? == Outcome::Changed;
            }
            if context.log.completed_by.is_some() {
                break;
            }
        }
        Ok(changed.into())
    }
}
