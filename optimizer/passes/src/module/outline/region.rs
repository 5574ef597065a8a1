//! A set of blocks with a single entry, and the shape that it needs to become a function.

use llathe_ir::{AttrKind, Block, Editor, Function, Inst, Op, Type, Value};
use rustc_hash::FxHashSet;

use crate::module::edits::names_comdat_local;

pub(super) struct Region {
    /// The first is the one through which the region is entered.
    pub blocks: Vec<Block>,
    members: FxHashSet<Block>,
}

impl Region {
    /// `None` if the blocks cannot run in a frame of their own.
    pub(super) fn new(f: Function<'_>, blocks: Vec<Block>) -> Option<Self> {
        let region = Self { members: blocks.iter().copied().collect(), blocks };
        let header = region.blocks[0];
        let is_entered_rightly = |block| {
            let mut outside = f.predecessors(block).filter(|&pred| !region.contains(pred));
            outside.all(|pred| block == header && !matches!(f.op(f.terminator(pred)), Op::IndirectBr | Op::CallBr(_)))
        };
        let is_pad = |block| f.op(f.first_non_phi(block)).is_pad();
        let can_move = |&block: &Block| {
            is_entered_rightly(block)
                && !f.is_address_taken(block)
                && f.successors(block).all(|target| region.contains(target) || !is_pad(target))
                && f.block_insts(block).all(|inst| can_move(f, inst))
        };
        let is_barred = f.has_attr(AttrKind::Naked)
            || f.cx.string_attr(f.cx.function_attrs(f.cx.global_attrs(f.id)), f.cx.symbol("nooutline")).is_some();
        (!is_barred && header != f.entry() && !is_pad(header) && region.blocks.iter().all(can_move)).then_some(region)
    }

    pub(super) fn contains(&self, block: Block) -> bool {
        self.members.contains(&block)
    }

    /// Leaves one edge into the region, and gives the block that it comes from, which holds only phis.
    pub(super) fn add_entrance(&self, ed: &mut Editor<'_>) -> Block {
        let header = self.blocks[0];
        funnel(ed, header, &|pred| !self.contains(pred))
    }

    /// Leaves one edge from the region to each block after it, and gives the new blocks that those come from.
    pub(super) fn add_exits(&mut self, ed: &mut Editor<'_>) -> Vec<Block> {
        let mut seen = FxHashSet::default();
        let targets = self.blocks.iter().flat_map(|&block| ed.successors(block));
        let targets: Vec<Block> = targets.filter(|&target| !self.contains(target) && seen.insert(target)).collect();
        let exits: Vec<Block> =
            targets.into_iter().map(|target| funnel(ed, target, &|pred| self.contains(pred))).collect();
        self.members.extend(exits.iter().copied());
        self.blocks.extend(&exits);
        exits
    }
}

/// Sends the edges into `target` from the blocks that `picks` accepts through a new block.
fn funnel(ed: &mut Editor<'_>, target: Block, picks: &dyn Fn(Block) -> bool) -> Block {
    let middle = ed.add_block();
    ed.replace_uses_where(target.into(), middle.into(), |ed, edge| picks(ed.block_of(edge.user)));
    let first = ed.first_non_phi(target);
    ed.at_end(middle).like(first).br(target);
    ed.for_each_phi(target, |ed, phi| {
        let picked: Vec<(Value, Block)> = ed.incoming(phi).filter(|entry| picks(entry.1)).collect();
        let merged = match picked.first() {
            Some(first) if picked.iter().all(|entry| entry.0 == first.0) => first.0,
            None => ed.cx.poison(ed.result_type(phi)),
            _ => {
                let merged = ed.add_phi(middle, ed.result_type(phi));
                picked.into_iter().for_each(|(value, pred)| ed.add_incoming(merged, value, pred));
                merged.into()
            }
        };
        ed.add_incoming(phi, merged, middle);
    });
    ed.retain_incoming(target, |_, pred| pred == middle || !picks(pred));
    middle
}

fn can_move(f: Function<'_>, inst: Inst) -> bool {
    let is_bound = |&value: &Value| match f.def(value) {
        Some((Op::Alloca { swift_error, in_alloca, .. }, _)) => swift_error || in_alloca,
        _ if value.is_const() => names_comdat_local(f.cx, value),
        _ => {
            f.type_of(value) == Type::TOKEN
                || value.as_param().is_some_and(|index| f.cx.has_attr(f.param_attrs(index), AttrKind::SwiftError))
        }
    };
    let is_movable = match (f.op(inst), f.call(inst)) {
        (Op::Alloca { .. } | Op::Ret | Op::IndirectBr | Op::CallBr(_), _) => false,
        (Op::CatchPad | Op::CleanupPad | Op::CatchSwitch { .. } | Op::CatchRet | Op::CleanupRet, _) => false,
        (_, Some(call)) => !call.is_tied_to_caller() && !call.is_must_tail() && !call.has_attr(AttrKind::Convergent),
        _ => true,
    };
    is_movable && !is_bound(&inst.into()) && !f.operands(inst).iter().any(is_bound)
}
