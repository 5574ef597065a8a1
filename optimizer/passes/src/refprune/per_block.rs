//! Pairs within one block, in one walk over its events.
//!
//! An incref pairs with a later decref unless the object could be freed and then used in between. So other decrefs may
//! come first, if nothing that uses an object follows them: the order within a run of decrefs does not matter.
//! A decref also pairs with a later incref. The object outlived that decref, and without the pair its count is higher.

use llathe_ir::graph::Cfg;
use llathe_ir::{Editor, Inst};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::events::{Event, Events, Kind, NULL, Object};

/// Each walk may remove a decref that kept an outer pair apart.
const MAX_WALKS: usize = 4;

/// The calls that wait for a partner.
#[derive(Default)]
struct Waiting(FxHashMap<Object, SmallVec<[Inst; 2]>>);

impl Waiting {
    fn add(&mut self, object: Object, call: Inst) {
        self.0.entry(object).or_default().push(call);
    }

    fn take(&mut self, object: Object) -> Option<Inst> {
        self.0.get_mut(&object)?.pop()
    }
}

/// Returns the number of calls removed.
pub(super) fn prune(ed: &mut Editor<'_>, cfg: &Cfg, events: &mut Events) -> u64 {
    let before = ed.inst_count();
    for &block in cfg.reverse_postorder() {
        let list = &mut events.blocks[block].list;
        for _ in 0..MAX_WALKS {
            let len = list.len();
            cancel_pairs(ed, list);
            list.retain(|event| ed.is_placed(event.inst));
            if list.len() == len {
                break;
            }
        }
    }
    (before - ed.inst_count()) as u64
}

fn cancel_pairs(ed: &mut Editor<'_>, list: &[Event]) {
    let (mut increfs, mut decrefs) = (Waiting::default(), Waiting::default());
    let mut may_be_freed = false;
    for &Event { inst, kind } in list {
        if matches!(kind, Kind::Use | Kind::Incref(_)) && std::mem::take(&mut may_be_freed) {
            increfs = Waiting::default();
        }
        match kind {
            Kind::Incref(NULL) | Kind::Decref(NULL) => ed.erase(inst),
            Kind::Incref(object) => match decrefs.take(object) {
                Some(decref) => [decref, inst].into_iter().for_each(|call| ed.erase(call)),
                None => increfs.add(object, inst),
            },
            Kind::Decref(object) => match increfs.take(object) {
                Some(incref) => [incref, inst].into_iter().for_each(|call| ed.erase(call)),
                None => {
                    decrefs.add(object, inst);
                    may_be_freed = true;
                }
            },
            Kind::Release => (increfs, decrefs) = Default::default(),
            Kind::Use => {}
        }
    }
}
