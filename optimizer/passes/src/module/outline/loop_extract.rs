//! Moves each outermost loop into a function of its own.
//!
//! A function that is nothing but a loop gives up its inner loops instead, so running the pass again ends.

use llathe_ir::{AttrKind, Block, Function, Module, Op};

use super::extract::extract;
use super::region::Region;
use crate::analysis::{Loop, LoopForest};
use crate::module::edits::definitions;
use crate::{ModulePass, PassContext, PassResult, RemarkKind};

pub(crate) struct LoopExtract {
    /// How many loops of the module are moved at most.
    pub limit: usize,
}

impl ModulePass for LoopExtract {
    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> PassResult {
        let mut count = 0;
        for id in definitions(module) {
            let Some(f) = module.function(id).filter(|f| !f.has_attr(AttrKind::OptNone)) else { continue };
            let forest = context.analysis::<LoopForest>(f);
            let mut loops: Vec<Loop<'_>> = forest.outermost().collect();
            if let [only] = loops[..]
                && is_whole_function(f, only)
            {
                loops = only.children().collect();
            }
            for target in loops {
                let f = module.function(id).expect("it has a body");
                let rest = target.blocks().iter().copied().filter(|&block| block != target.header());
                let blocks: Vec<Block> = [target.header()].into_iter().chain(rest).collect();
                let Some(region) = Region::new(f, blocks).filter(|_| count < self.limit) else { continue };
                context.remark(RemarkKind::Passed, "Extracted", f, f.terminator(target.header()), || {
                    format!("a loop of {} blocks moved to a new function", target.blocks().len())
                });
                extract(module, id, region, "loop");
                count += 1;
            }
        }
        context.count("extracted", count);
        Ok((count > 0).into())
    }
}

fn is_whole_function(f: Function<'_>, only: Loop<'_>) -> bool {
    f.successors(f.entry()).eq([only.header()]) && only.exit_blocks().all(|exit| f.op(f.terminator(exit)) == Op::Ret)
}
