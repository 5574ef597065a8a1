//! Carries SSA values across suspensions.
//!
//! In `.resume` and `.destroy`, a use that its definition no longer dominates loads the value from a slot, and all
//! three functions store to that slot right after the definition. The ramp never loads, and nothing is stored as the
//! coroutine suspends, when another may have freed the frame already.

use llathe_ir::graph::{Cfg, DomTree};
use llathe_ir::{Block, CastOp, Editor, Function, Inst, Intrinsic, Op, Use, Value};
use rustc_hash::FxHashMap;

use super::frame::{Frame, Slot};
use super::{Result, refuse};

/// How many offsets in a row are computed again rather than kept.
pub(super) const MAX_RECOMPUTED: u32 = 8;

/// Whether `inst` is an address at a constant distance from its first operand.
pub(super) fn is_fixed_offset(f: Function<'_>, inst: Inst) -> bool {
    let is_fixed = match f.op(inst) {
        Op::Gep(_) => f.operands(inst)[1..].iter().all(|index| index.is_const()),
        op => op == Op::Cast(CastOp::BitCast),
    };
    is_fixed && f.result_type(inst).is_ptr()
}

/// The values that have a slot, in the order in which they got it.
#[derive(Default)]
pub(super) struct Spills {
    pub values: Vec<Value>,
    pub slots: FxHashMap<Value, Slot>,
}

/// Whether `value` is there at `site`, in a function that starts with just `frame`.
fn is_available(f: Function<'_>, tree: &DomTree, frame: Value, value: Value, site: Use) -> bool {
    match value.as_param() {
        Some(_) => value == frame || !tree.is_reachable(f.use_block(site)),
        None => !tree.is_reachable(f.use_block(site)) || tree.value_dominates_use(f, value, site),
    }
}

impl Spills {
    /// Mends each use of a value from before a suspension.
    pub(super) fn reload(&mut self, ed: &mut Editor<'_>, layout: &mut Frame, frame: Value) -> Result {
        let tree = DomTree::new(&Cfg::new(ed));
        let sites = |user| (0..ed.operands(user).len()).map(move |index| (Use { user, index }, 0));
        let mut work: Vec<(Use, u32)> = ed.insts().flat_map(sites).collect();
        work.reverse();
        // A phi has to take the same value on each edge from one block.
        let mut made = FxHashMap::<(Value, Inst), Value>::default();
        while let Some((site, depth)) = work.pop() {
            let (f, value) = (ed.view(), ed.operand(site.user, site.index));
            if value.is_const() || value.as_block().is_some() || is_available(f, &tree, frame, value, site) {
                continue;
            }
            let is_phi = f.op(site.user) == Op::Phi;
            let point = if is_phi { f.terminator(f.use_block(site)) } else { site.user };
            let new = match value.as_inst() {
                _ if let Some(&new) = made.get(&(value, point)) => new,
                _ if f.op(point).is_pad() && !is_phi => {
                    return refuse(f, point, "an exception pad cannot use a value from before a suspension");
                }
                // A block with a `catchswitch` has room for nothing but phis.
                _ if f.op(point).is_pad() => {
                    let user = add_copy(ed, ed.block_of(point), value);
                    work.extend((0..ed.operands(user).len()).step_by(2).map(|index| (Use { user, index }, depth)));
                    user.into()
                }
                Some(inst) if is_fixed_offset(f, inst) && depth < MAX_RECOMPUTED => {
                    let user = ed.duplicate(inst);
                    ed.insert_before(point, user);
                    ed.set_loc(user, ed.loc(point));
                    work.push((Use { user, index: 0 }, depth + 1));
                    user.into()
                }
                _ => {
                    let (slot, ty) = (self.slot(f, layout, value, point)?, f.type_of(value));
                    let loaded = slot.load(&mut ed.before(point), frame, ty);
                    ed.inherit_name(loaded, value);
                    loaded
                }
            };
            made.insert((value, point), new);
            ed.set_operand(site.user, site.index, new);
        }
        Ok(())
    }

    fn slot(&mut self, f: Function<'_>, layout: &mut Frame, value: Value, user: Inst) -> Result<Slot> {
        if let Some(&slot) = self.slots.get(&value) {
            return Ok(slot);
        }
        let is_on_stack =
            |&inst: &Inst| matches!(f.op(inst), Op::Alloca { .. }) || f.intrinsic(inst) == Some(Intrinsic::StackSave);
        if let Some(inst) = value.as_inst().filter(is_on_stack) {
            return refuse(f, inst, "a dynamic `alloca` cannot live across a suspension");
        }
        let Some(slot) = layout.add_value(f.cx, f.type_of(value)) else {
            return refuse(
                f,
                user,
                "this uses a value from before a suspension that memory cannot hold, such as a token",
            );
        };
        self.values.push(value);
        self.slots.insert(value, slot);
        Ok(slot)
    }

    /// Stores `value` where it is defined. `tree` is of the coroutine as a whole.
    pub(super) fn store(&self, ed: &mut Editor<'_>, tree: &DomTree, frame: Value, value: Inst) {
        let (slot, home) = (self.slots[&value.into()], ed.block_of(value));
        let point = match ed.op(value) {
            Op::Phi => ed.insertion_point(home),
            op if op.is_terminator() => {
                let normal = ed.operands(value).iter().position(|operand| operand.as_block().is_some());
                let middle = ed.split_edge(value, normal.expect("a call that ends a block has a target"));
                Some(ed.terminator(middle))
            }
            _ => ed.next_inst(value),
        };
        if let Some(point) = point {
            return slot.store(&mut ed.before(point), frame, value.into());
        }
        // The phi stands before a `catchswitch`, so it is stored wherever the exception lands.
        let mut work: Vec<Block> = ed.successors(home).collect();
        while let Some(block) = work.pop() {
            match ed.insertion_point(block) {
                _ if block == home || !tree.dominates(home, block) => {}
                None => work.extend(ed.successors(block)),
                Some(point) => {
                    let copy = add_copy(ed, block, value.into());
                    slot.store(&mut ed.before(point), frame, copy.into());
                }
            }
        }
    }
}

/// A phi of `value` on every edge, so that each edge can get it in its own way.
fn add_copy(ed: &mut Editor<'_>, block: Block, value: Value) -> Inst {
    let phi = ed.add_phi(block, ed.type_of(value));
    ed.predecessors(block).collect::<Vec<_>>().into_iter().for_each(|origin| ed.add_incoming(phi, value, origin));
    phi
}
