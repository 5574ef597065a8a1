//! `slp-vectorizer`: does like statements of one block at once (Larsen and Amarasinghe's superword-level parallelism).
//!
//! It starts from stores to consecutive addresses, or from the terms of a reduction. The vector code stands where the
//! last store or operation did, so the loads and the other stores have to be able to move there.

mod reductions;
mod tree;

use llathe_ir::{Block, Editor, Function, Inst, ModRef, Op, Sort};

use super::{costs, is_lane_type};
use crate::analysis::address::Address;
use crate::analysis::alias::Aliases;
use crate::loops::memory::{PlainAccess, plain_access};
use crate::{PassContext, RemarkKind};
use tree::Tree;

/// How many accesses are matched with each other.
const WINDOW: usize = 32;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    let Some(register) = costs::register_bits(ed.view()) else { return };
    let aliases = &mut context.aliases();
    for block in ed.blocks().collect::<Vec<Block>>() {
        let f = ed.view();
        let is_seed = |it: &PlainAccess| is_lane_type(it.ty) && it.ty != llathe_ir::Type::I1;
        let (mut stores, mut roots): (Vec<PlainAccess>, Vec<Inst>) = Default::default();
        for inst in f.block_insts(block) {
            match f.op(inst) {
                Op::Store(_) => stores.extend(plain_access(f, inst).filter(is_seed)),
                _ => roots.extend(reductions::is_root(f, inst).then_some(inst)),
            }
        }
        for run in stores
            .chunks(WINDOW)
            .filter(|window| window.len() > 1)
            .flat_map(|window| runs(f, window))
            .collect::<Vec<_>>()
        {
            let (mut rest, full) = (&run[..], (register / 8 / run[0].size as u32) as usize);
            while rest.len() > 1 {
                let widths = [full, full / 2].into_iter().filter(|&lanes| (2..=rest.len()).contains(&lanes));
                let done = widths.into_iter().find(|&lanes| try_stores(ed, context, aliases, &rest[..lanes], register));
                rest = &rest[done.unwrap_or(1)..];
            }
        }
        for root in roots {
            if ed.is_placed(root) {
                reductions::try_root(ed, context, aliases, root, register);
            }
        }
    }
}

/// The sequences of accesses of one type to consecutive addresses.
fn runs(f: Function<'_>, stores: &[PlainAccess]) -> Vec<Vec<PlainAccess>> {
    let addresses: Vec<Address> = stores.iter().map(|store| Address::of(f, store.pointer)).collect();
    let mut places: Vec<(usize, i64, PlainAccess)> = Vec::new();
    for (store, address) in stores.iter().zip(&addresses) {
        let relative = |index: usize| {
            Some((index, addresses[index].distance_to(address).filter(|_| stores[index].ty == store.ty)?))
        };
        places.extend((0..stores.len()).find_map(relative).map(|(leader, offset)| (leader, offset, *store)));
    }
    places.sort_on(|place| (place.0, place.1));
    let chunks = places.chunk_by(|a, b| a.0 == b.0 && a.1 + a.2.size as i64 == b.1).filter(|chunk| chunk.len() > 1);
    chunks.map(|chunk| chunk.iter().map(|place| place.2).collect()).collect()
}

fn try_stores(
    ed: &mut Editor<'_>,
    context: &mut PassContext<'_>,
    aliases: &mut Aliases,
    stores: &[PlainAccess],
    register: u32,
) -> bool {
    let f = ed.view();
    let last = stores
        .iter()
        .map(|it| it.inst)
        .reduce(|a, b| if f.comes_before(a, b) { b } else { a })
        .expect("there are stores");
    let mut tree = Tree::new(f, stores.iter().map(|store| f.operand(store.inst, 0)).collect(), stores, last, aliases);
    let gain = tree.gain(f, register, stores.iter().map(|store| store.inst).collect()) + stores.len() as i32 - 1;
    if gain <= 0 || !stores.iter().all(|store| tree.can_sink(f, store.inst, ModRef::all())) {
        return false;
    }
    context.remark(RemarkKind::Passed, "StoresVectorized", f, last, || {
        format!("vectorized {} stores, which saves about {gain} instructions", stores.len())
    });
    context.count("stores", stores.len());
    let vector = tree.emit(ed);
    ed.before(last).store(vector, stores[0].pointer, stores[0].align);
    stores.iter().for_each(|store| ed.erase(store.inst));
    tree.erase_scalars(ed);
    true
}
