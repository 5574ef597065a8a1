//! A guess at how often each block runs, from branch weights, cold calls, dead ends and cycles.

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::{Cfg, SccFinder};
use llathe_ir::{AttrKind, Block, Function, Inst, MdOperand, Op, Symbol};

/// An edge is unlikely if the branch's heaviest outweighs it this many times.
const ODDS: u64 = 50;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Heat {
    /// It handles an error.
    #[default]
    Cold,
    /// The program says that it is unlikely, which programs also say of the work that follows a quick rejection.
    Unlikely,
    Plain,
    /// It is on a cycle.
    Looping,
}

/// The heat of each block. One that cannot be reached is cold.
pub(crate) fn of_blocks(f: Function<'_>, cfg: &Cfg) -> SecondaryMap<Block, Heat> {
    let order = cfg.reverse_postorder();
    // First each block that is bound to reach something cold.
    let mut is_doomed = SecondaryMap::<Block, bool>::with_capacity(f.block_id_bound());
    for &block in order.iter().rev() {
        let end = f.terminator(block);
        is_doomed[block] = f.op(end) != Op::Ret && f.successors(block).all(|next| is_doomed[next])
            || f.op(f.first_non_phi(block)).is_pad()
            || f.block_insts(block).any(|inst| is_cold_call(f, inst));
    }
    let mut heat = SecondaryMap::with_capacity(f.block_id_bound());
    heat[f.entry()] = Heat::Plain;
    for &block in order {
        let mut unlikely = unlikely_edges(f, f.terminator(block));
        for next in f.successors(block) {
            let most = if unlikely.next() == Some(true) { Heat::Unlikely } else { Heat::Plain };
            // Where all paths end badly, as in a `main` that calls `exit`, none is the rarer one.
            if !is_doomed[next] || is_doomed[block] {
                heat[next] = most.min(heat[block]).max(heat[next]);
            }
        }
    }
    if cfg.has_cycle() {
        let successors = |block| f.successors(Block::from_u32(block)).map(Block::as_u32);
        SccFinder::new(f.block_id_bound()).search([f.entry().as_u32()], successors, |scc| {
            if scc.len() > 1 || successors(scc[0]).any(|next| next == scc[0]) {
                for block in scc.iter().copied().map(Block::from_u32) {
                    heat[block] = if heat[block] == Heat::Plain { Heat::Looping } else { heat[block] };
                }
            }
        });
    }
    heat
}

fn is_cold_call(f: Function<'_>, inst: Inst) -> bool {
    f.call(inst).is_some_and(|call| !call.is_intrinsic() && call.has_attr(AttrKind::Cold))
}

/// For each edge of a terminator with branch weights, whether it is unlikely. Without weights it is empty.
pub(crate) fn unlikely_edges<'a>(f: Function<'a>, terminator: Inst) -> impl Iterator<Item = bool> + use<'a> {
    let cx = f.cx;
    let entries = match f.attachment(terminator, Symbol::PROF).map(|node| cx.md_tuple(node)) {
        Some([MdOperand::String(kind), rest @ ..]) if cx.bytes(*kind) == b"branch_weights" => rest,
        _ => &[],
    };
    let weights = entries.iter().filter_map(|entry| cx.as_u64(entry.as_value()?));
    let heaviest = weights.clone().max().unwrap_or(0);
    weights.map(move |weight| weight.saturating_mul(ODDS) < heaviest)
}
