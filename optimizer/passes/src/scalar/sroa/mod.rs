//! Scalar replacement of aggregates: splits allocas into the parts that are accessed, and promotes those to SSA.
//!
//! An alloca qualifies if its address does not escape and every access has a constant offset. `slices` finds the
//! accesses, `partition` groups them by their bytes, and `rewrite` turns each access, `memcpy` and `memset` included,
//! into accesses of partitions. `expose` first takes apart aggregate loads and stores, and loads through a phi or
//! select. Keeps the CFG.

mod expose;
mod partition;
mod rewrite;
mod slices;

use llathe_ir::{Editor, Function, Inst, Intrinsic};

use super::mem2reg::{MAX_ITERATIONS, static_allocas};
use crate::utils::promote::{Promoter, promotable_type};
use crate::{Analyses, PassContext};
use slices::Obstacle;

/// The largest partition that is kept as plain bytes only for the sake of poison.
const MAX_COPIED_SLOT: u64 = 16;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let allocas = static_allocas(ed.view());
    let [promoted, split] = replace(ed, allocas, true, &mut |f| Promoter::new(f, context));
    context.count("promoted", promoted);
    context.count("split", split);
}

/// Turns the small allocas that `sroa` leaves, as bytes are copied through them, into values. That lets poison in one
/// byte reach the others, so it is only for a code generator, in whose output there is none.
pub fn promote_copied_bytes(ed: &mut Editor<'_>) {
    let f = ed.view();
    let is_copied = |&slot: &Inst| {
        f.alloca_size(slot).is_some_and(|size| size <= MAX_COPIED_SLOT)
            && f.users(slot).any(|user| f.intrinsic(user).is_some_and(Intrinsic::is_transfer))
    };
    let allocas = static_allocas(f).into_iter().filter(is_copied).collect();
    replace(ed, allocas, false, &mut |f| Promoter::with_analyses(f, &mut Analyses::default()));
}

type MakePromoter<'a> = &'a mut dyn FnMut(Function<'_>) -> Promoter;

/// Gives how many allocas were promoted, and how many split.
fn replace(ed: &mut Editor<'_>, mut allocas: Vec<Inst>, has_poison: bool, make: MakePromoter<'_>) -> [usize; 2] {
    let mut sroa = Sroa { has_poison, make, promoter: None, remaining: Vec::new(), promoted: 0 };
    let mut split = 0;
    for _ in 0..MAX_ITERATIONS {
        let before = ed.edit_count();
        // Whole variables first: they may hold the addresses of the others.
        allocas.retain(|&alloca| !sroa.promote_whole(ed, alloca));
        for alloca in allocas {
            if sroa.split(ed, alloca) {
                split += 1;
            } else {
                sroa.remaining.push(alloca);
            }
        }
        allocas = std::mem::take(&mut sroa.remaining);
        if ed.edit_count() == before {
            break;
        }
    }
    sroa.promoter.into_iter().for_each(|promoter| promoter.finish(ed));
    [sroa.promoted, split]
}

struct Sroa<'a> {
    has_poison: bool,
    make: MakePromoter<'a>,
    promoter: Option<Promoter>,
    /// The allocas that are still in memory after this iteration.
    remaining: Vec<Inst>,
    promoted: usize,
}

impl Sroa<'_> {
    fn promoter(&mut self, ed: &Editor<'_>) -> &mut Promoter {
        self.promoter.get_or_insert_with(|| (self.make)(ed.view()))
    }

    /// Hands `alloca` to the promoter if it is only accessed as a whole, and says whether it is.
    fn promote_whole(&mut self, ed: &mut Editor<'_>, alloca: Inst) -> bool {
        let Some(ty) = promotable_type(ed.view(), alloca).filter(|&ty| !expose::is_small_aggregate(ed.cx, ty)) else {
            return false;
        };
        self.promoter(ed).promote(ed, alloca, ty);
        self.promoted += usize::from(!ed.is_placed(alloca));
        true
    }

    /// Replaces `alloca` with its partitions, if it can.
    fn split(&mut self, ed: &mut Editor<'_>, alloca: Inst) -> bool {
        let mut uses = slices::collect(ed.view(), alloca);
        if let Err(Obstacle::Hidden(insts)) = uses {
            if !expose::all(ed, &insts) {
                return false;
            }
            uses = slices::collect(ed.view(), alloca);
        }
        let Ok(uses) = uses else { return false };
        let Some(mut partitions) = partition::cut(ed.view(), alloca, &uses, self.has_poison) else { return false };
        rewrite::make_allocas(ed, alloca, &mut partitions);
        for partition in &partitions {
            if let Some(part) = partition.value.or(partition.bytes) {
                self.promoter(ed).variables.split(ed, alloca, part, partition.start..partition.end);
            }
        }
        rewrite::redirect(ed, &uses, &partitions);
        self.promoter(ed);
        ed.erase(alloca);
        for part in partitions.iter().flat_map(|partition| [partition.value, partition.bytes]).flatten() {
            if !self.promote_whole(ed, part) {
                self.remaining.push(part);
            }
        }
        true
    }
}
