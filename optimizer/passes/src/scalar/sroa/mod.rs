//! Scalar replacement of aggregates: splits allocas into the parts that are accessed, and promotes those to SSA.
//!
//! An alloca qualifies if its address does not escape and every access has a constant offset. `slices` finds the
//! accesses, `partition` cuts the bytes into pieces, and `rewrite` turns each access, `memcpy` and `memset` included,
//! into accesses of pieces. `expose` first takes apart aggregate loads and stores, and loads through a phi or select.
//! Keeps the CFG.

mod expose;
mod partition;
mod rewrite;
mod slices;

use llathe_ir::{Editor, Inst};

use super::mem2reg::{MAX_ROUNDS, static_allocas};
use crate::PassContext;
use crate::utils::promote::{Promoter, promotable_type};
use slices::Obstacle;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let mut allocas = static_allocas(ed.view());
    let mut sroa = Sroa { context, promoter: None, remaining: Vec::new() };
    for _ in 0..MAX_ROUNDS {
        let before = ed.edit_count();
        // Whole variables first: they may hold the addresses of the others.
        allocas.retain(|&alloca| !sroa.promote_whole(ed, alloca));
        for alloca in allocas {
            if !sroa.split(ed, alloca) {
                sroa.remaining.push(alloca);
            }
        }
        allocas = std::mem::take(&mut sroa.remaining);
        if ed.edit_count() == before {
            break;
        }
    }
    sroa.promoter.into_iter().for_each(|promoter| promoter.finish(ed));
}

struct Sroa<'c, 'a> {
    context: &'c mut PassContext<'a>,
    promoter: Option<Promoter>,
    /// The allocas that are still in memory after this round.
    remaining: Vec<Inst>,
}

impl Sroa<'_, '_> {
    fn promoter(&mut self, ed: &Editor<'_>) -> &mut Promoter {
        self.promoter.get_or_insert_with(|| Promoter::new(ed.view(), self.context))
    }

    fn promote_whole(&mut self, ed: &mut Editor<'_>, alloca: Inst) -> bool {
        let Some(ty) = promotable_type(ed.view(), alloca).filter(|&ty| !expose::is_small_aggregate(ed.cx, ty)) else {
            return false;
        };
        self.promoter(ed).promote(ed, alloca, ty);
        self.context.count("promoted", 1);
        true
    }

    /// Replaces `alloca` with its pieces, if it can.
    fn split(&mut self, ed: &mut Editor<'_>, alloca: Inst) -> bool {
        let mut uses = slices::collect(ed.view(), alloca);
        if let Err(Obstacle::Hidden(insts)) = uses {
            if !expose::all(ed, &insts) {
                return false;
            }
            uses = slices::collect(ed.view(), alloca);
        }
        let Ok(uses) = uses else { return false };
        let Some(mut pieces) = partition::cut(ed.view(), alloca, &uses) else { return false };
        rewrite::make_allocas(ed, alloca, &mut pieces);
        for piece in &pieces {
            if let Some(part) = piece.alloca {
                self.promoter(ed).variables.split(ed, alloca, part, piece.start..piece.end);
            }
        }
        rewrite::redirect(ed, &uses, &pieces);
        self.promoter(ed);
        ed.erase(alloca);
        for part in pieces.iter().filter_map(|piece| piece.alloca) {
            if !self.promote_whole(ed, part) {
                self.remaining.push(part);
            }
        }
        self.context.count("split", 1);
        true
    }
}
