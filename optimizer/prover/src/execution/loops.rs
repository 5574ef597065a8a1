//! Loops, which are unrolled to the bound.

use llathe_ir::graph::Cfg;
use llathe_ir::{Block, Function};
use llathe_passes::analysis::{Loop, LoopForest};

use super::control::Frame;
use super::paths::Path;
use super::{Execution, Result, Side, Stop, unsupported};
use crate::solver::Answer;
use crate::terms::Term;

const MAX_LOOP_DEPTH: u32 = 8;
/// A loop that is certain to go on is followed past the bound, for up to so many iterations.
const MAX_CERTAIN_ITERATIONS: u32 = 64;
/// The part of the budget for finding out that the bound is never passed, or always. It is seldom either.
const BOUND_SHARE: u64 = 256;
/// What an instruction takes in both versions together, even in an easy proof.
const USUAL_STEPS_PER_INSTRUCTION: u64 = 200;

impl<'a> Execution<'a, '_> {
    /// Gives up at once on a function whose unrolled size alone would use up the budget.
    pub(super) fn refuse_if_hopeless(&mut self, f: Function<'_>, cfg: &Cfg, forest: &LoopForest) -> Result<()> {
        let runs = |block| u64::from(self.limits.iterations.min(2) + 1).saturating_pow(forest.depth(block));
        let size = |&block: &Block| runs(block).saturating_mul(f.block_insts(block).count() as u64);
        let total = cfg.reverse_postorder().iter().map(size).fold(0, u64::saturating_add);
        if total > self.limits.steps / USUAL_STEPS_PER_INSTRUCTION { Err(Stop::OutOfSteps) } else { Ok(()) }
    }

    pub(super) fn run_loop(&mut self, frame: &mut Frame<'a>, forest: &LoopForest, own: Loop<'_>) -> Result<()> {
        let header = own.header().as_u32() as usize;
        if own.depth() > MAX_LOOP_DEPTH {
            return unsupported("loops that are nested this deeply");
        }
        // Rotation may give the new version an iteration more.
        let bound = self.limits.iterations.saturating_add((self.side == Side::After).into());
        let mut previous = None::<Path>;
        for iteration in 0.. {
            let edges = std::mem::take(&mut frame.incoming[header]);
            let Some(edge) = self.merge(edges)? else { break };
            let path = edge.state.path;
            if iteration > bound && (previous != Some(path) || iteration > MAX_CERTAIN_ITERATIONS) {
                self.state = edge.state;
                return self.overrun();
            }
            // Unless it needs that iteration, it keeps to the terms of the old version.
            self.state.path = path;
            if self.side == Side::After && iteration == bound && self.is_evident(Term::FALSE) {
                break;
            }
            frame.incoming[header].push(edge);
            self.run_blocks(frame, forest, Some(own), own.blocks())?;
            previous = Some(path);
        }
        Ok(())
    }

    fn overrun(&mut self) -> Result<()> {
        if self.side == Side::After {
            return self.establish(Term::FALSE, "a loop may repeat more often than before");
        }
        self.overruns.push(self.guard());
        Ok(())
    }

    /// Leaves out the inputs on which the old version passes the bound, and tells whether there may be any.
    pub(super) fn assume_bound(&mut self) -> Result<bool> {
        let overruns = self.terms.any(std::mem::take(&mut self.overruns));
        let stays_within = self.terms.not(overruns);
        if overruns == Term::FALSE || self.glance(overruns, Term::TRUE, BOUND_SHARE) == Answer::Impossible {
            return Ok(false);
        } else if self.glance(stays_within, Term::TRUE, BOUND_SHARE) == Answer::Impossible {
            return Err(Stop::Vacuous);
        }
        self.solver.assume(stays_within);
        Ok(true)
    }
}
