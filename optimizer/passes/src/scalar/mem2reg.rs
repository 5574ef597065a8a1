//! Promotes the allocas of the entry block that are only loaded and stored as a whole to SSA values.
//!
//! Keeps the CFG. An alloca whose address was only stored in another is promoted once that one has been.

use llathe_ir::{Editor, Function, Inst};

use crate::PassContext;
use crate::utils::promote::{Promoter, promotable_type};

/// Each iteration resolves one more level of pointers to pointers, or of copies between allocas.
pub(super) const MAX_ITERATIONS: usize = 24;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let mut allocas = static_allocas(ed.view());
    let mut promoter = None;
    for _ in 0..MAX_ITERATIONS {
        let (before, mut promoted) = (allocas.len(), 0);
        allocas.retain(|&alloca| {
            let Some(ty) = promotable_type(ed.view(), alloca) else { return true };
            promoter.get_or_insert_with(|| Promoter::new(ed.view(), context)).promote(ed, alloca, ty);
            promoted += usize::from(!ed.is_placed(alloca));
            false
        });
        context.count("promoted", promoted);
        if allocas.len() == before {
            break;
        }
    }
    promoter.into_iter().for_each(|promoter| promoter.finish(ed));
}

pub(super) fn static_allocas(f: Function<'_>) -> Vec<Inst> {
    f.block_insts(f.entry()).filter(|&inst| f.is_static_alloca(inst)).collect()
}
