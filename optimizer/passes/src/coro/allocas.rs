//! Moves to the frame the allocas whose contents may be needed after a suspension.
//!
//! One whose address goes nowhere is needed where a read may follow before it is overwritten. Any other is needed for
//! all its lifetime. The rest stay on the stack, and each of the three functions has its own. That matters for more
//! than size: the ramp reads its result after the frame may have been freed.

use cranelift_entity::{EntityRef, EntitySet};
use llathe_ir::graph::{Cfg, DomTree, SccFinder};
use llathe_ir::{Align, Block, Editor, Function, Inst, Intrinsic, Op, Sort, Type, Use, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::frame::{Frame, Slot};
use super::shape::Shape;
use super::spills::{MAX_RECOMPUTED, is_fixed_offset};
use super::{Result, debug_info, refuse};

/// How many blocks are searched for one alloca. Past that it counts as needed.
const MAX_SEARCH: usize = 4096;

/// Gives each `byval` parameter a copy that can move to the frame, and puts the fixed allocas first.
pub(super) fn prepare(ed: &mut Editor<'_>) {
    let cx = ed.cx;
    let Some(first) = ed.block_insts(ed.entry()).find(|&inst| !ed.is_static_alloca(inst)) else { return };
    let later = std::iter::successors(Some(first), |&inst| ed.next_inst(inst));
    let late: Vec<Inst> = later.filter(|&inst| ed.is_static_alloca(inst)).collect();
    late.into_iter().for_each(|alloca| ed.move_before(first, alloca));
    for (index, param) in (0..).zip(ed.params()) {
        let attrs = ed.param_attrs(index);
        let Some(ty) = cx.type_attr(attrs, llathe_ir::AttrKind::ByVal) else { continue };
        let Some(size) = cx.alloc_size(ty).filter(|_| !ed.is_unused(param) && ed.type_of(param) == Type::PTR) else {
            continue;
        };
        let align = cx.align_attr(attrs).unwrap_or_else(|| cx.abi_align(ty));
        let copy = ed.create(Op::alloca(ty, align), Type::PTR, &[cx.int(Type::I32, 1)]);
        ed.prepend(ed.entry(), copy);
        ed.replace_all_uses(param, copy);
        copy_bytes(ed, first, [copy.into(), param], size, align);
    }
}

fn copy_bytes(ed: &mut Editor<'_>, point: Inst, [to, from]: [Value; 2], size: u64, align: Align) {
    let size = ed.cx.int(ed.cx.index_type(Type::PTR), size as i64);
    ed.before(point).bulk_memory(Intrinsic::MemCpy, to, from, size, &[align; 2]);
}

pub(super) fn move_to_frame(ed: &mut Editor<'_>, shape: &Shape, tree: &DomTree, frame: &mut Frame) -> Result {
    let flow = Flow::new(ed.view(), shape);
    let (mut moved, mut markers) = (Vec::new(), Vec::new());
    for alloca in ed.insts().filter(|&inst| matches!(ed.op(inst), Op::Alloca { .. })) {
        let (f, accesses) = (ed.view(), Accesses::of(ed.view(), alloca));
        let is_moved = Some(alloca) == shape.promise || flow.is_needed(f, alloca, &accesses);
        if is_moved {
            let is_fixed = f.type_of(alloca) == Type::PTR && !flow.in_cycle.contains(f.block_of(alloca));
            let (Some(size), Op::Alloca { align, .. }, true) = (f.alloca_size(alloca), f.op(alloca), is_fixed) else {
                return refuse(f, alloca, "a dynamic `alloca` cannot live across a suspension");
            };
            moved.push((alloca, size, align));
        }
        // The start and the end of such a lifetime would be in different functions.
        if is_moved || flow.is_open_at_suspension(f, &accesses.markers) {
            markers.extend(accesses.markers.iter().map(|marker| marker.0));
        }
    }
    markers.into_iter().for_each(|marker| ed.erase(marker));
    moved.sort_on(|&(alloca, _, align)| (Some(alloca) != shape.promise, align));
    let point = ed.next_inst(shape.begin).expect("a call does not end a block");
    let (mut places, mut homes) = (FxHashMap::default(), Vec::new());
    for (alloca, size, align) in moved {
        let add = if Some(alloca) == shape.promise { Frame::add_promise } else { Frame::add_object };
        let slot: Slot = add(frame, size, align);
        let address = slot.address(&mut ed.before(point), shape.begin.into(), align);
        places.insert(alloca, if align <= slot.align { (shape.begin.into(), slot.offset) } else { (address, 0) });
        homes.push((alloca, address, size, align));
    }
    debug_info::move_variables(ed, &places, point);
    let mover = Mover { shape, tree, flow: &flow, point };
    for (alloca, address, size, align) in homes {
        ed.inherit_name(address, alloca);
        if mover.redirect(ed, alloca, address)? {
            copy_bytes(ed, point, [address, alloca.into()], size, align);
        } else {
            ed.replace(alloca, address);
        }
    }
    Ok(())
}

/// An instruction, and whether it opens a range or closes one.
type Event = (Inst, bool);

#[derive(Default)]
struct Accesses {
    /// Reads open a range backwards, and what overwrites the whole object closes it.
    reads: Vec<Event>,
    markers: Vec<Event>,
    /// After these, anything may access it.
    escapes: Vec<Inst>,
}

impl Accesses {
    fn of(f: Function<'_>, alloca: Inst) -> Self {
        let (mut found, mut work) = (Self::default(), vec![(alloca, 0)]);
        while let Some((pointer, depth)) = work.pop() {
            for Use { user, index } in f.uses(pointer) {
                let is_whole =
                    |ty| pointer == alloca && f.cx.store_size(ty) >= f.alloca_size(alloca).or(Some(u64::MAX));
                match (f.op(user), f.intrinsic(user)) {
                    (Op::Store(_), _) if index == 1 => {
                        found.reads.extend(is_whole(f.type_of(f.operand(user, 0))).then_some((user, false)));
                    }
                    (Op::Load(_), _) => found.reads.push((user, true)),
                    (_, Some(id)) if id.is_lifetime_marker() => {
                        found.markers.push((user, id == Intrinsic::LifetimeStart));
                        found.reads.push((user, false));
                    }
                    (_, Some(id)) if id.is_transfer() || id.is_fill() => {
                        found.reads.extend((index == 2).then_some((user, true)));
                    }
                    _ if is_fixed_offset(f, user) && depth < MAX_RECOMPUTED => work.push((user, depth + 1)),
                    _ => {
                        // A phi needs the address at the end of the block that it comes from.
                        let is_phi = f.op(user) == Op::Phi;
                        let place = if is_phi { f.terminator(f.use_block(Use { user, index })) } else { user };
                        found.escapes.push(place);
                        found.reads.push((place, true));
                    }
                }
            }
        }
        found
    }
}

/// Where the suspensions and ends lie in the graph.
struct Flow {
    cfg: Cfg,
    /// The blocks that end in `coro.suspend`, and in `coro.end`.
    suspending: EntitySet<Block>,
    ending: EntitySet<Block>,
    in_cycle: EntitySet<Block>,
    in_suspending_cycle: EntitySet<Block>,
    /// What follows a `coro.end` that does not unwind. Only the ramp has it.
    epilogue: EntitySet<Block>,
    after_begin: EntitySet<Block>,
    stack_restores: Vec<Event>,
}

impl Flow {
    fn new(f: Function<'_>, shape: &Shape) -> Self {
        let [mut suspending, mut ending, mut in_cycle, mut in_suspending_cycle] = <[EntitySet<Block>; 4]>::default();
        suspending.extend(shape.suspensions.iter().map(|it| f.block_of(it.suspend)));
        ending.extend(shape.ends.iter().map(|end| f.block_of(end.call)));
        let successors = |block| f.body().successors(Block::from_u32(block)).map(Block::as_u32);
        SccFinder::new(f.block_id_bound()).search([f.entry().as_u32()], successors, |members| {
            if members.len() > 1 || successors(members[0]).any(|target| target == members[0]) {
                let blocks = members.iter().copied().map(Block::from_u32);
                in_cycle.extend(blocks.clone());
                if blocks.clone().any(|block| suspending.contains(block)) {
                    in_suspending_cycle.extend(blocks);
                }
            }
        });
        let epilogue = reachable_after(f, shape.ends.iter().filter(|end| !end.unwinds).map(|end| end.call));
        let restores = f.insts().filter(|&inst| f.intrinsic(inst) == Some(Intrinsic::StackRestore));
        let stack_restores = restores.map(|inst| (inst, false)).collect();
        let (cfg, after_begin) = (Cfg::new(&f), reachable_after(f, [shape.begin].into_iter()));
        Self { cfg, suspending, ending, in_cycle, in_suspending_cycle, epilogue, after_begin, stack_restores }
    }

    fn is_needed(&self, f: Function<'_>, alloca: Inst, accesses: &Accesses) -> bool {
        if f.attachment(alloca, f.cx.symbol("coro.outside.frame")).is_some() {
            return false;
        }
        let is_in_epilogue = |&(inst, is_read): &Event| is_read && self.epilogue.contains(f.block_of(inst));
        if accesses.escapes.is_empty() || accesses.reads.iter().any(is_in_epilogue) {
            return self.is_read_after_suspension(f, &accesses.reads);
        }
        let mut events: Vec<Event> = accesses.escapes.iter().map(|&inst| (inst, true)).collect();
        events.extend(&accesses.markers);
        if !f.is_static_alloca(alloca) {
            events.extend(&self.stack_restores);
            return self.is_open_at_suspension(f, &events);
        }
        // An object has the same address in each of its lifetimes.
        let starts: Vec<Block> = accesses.markers.iter().filter(|it| it.1).map(|it| f.block_of(it.0)).collect();
        starts.len() > 1
            || starts.iter().any(|&block| self.in_suspending_cycle.contains(block))
            || self.is_open_at_suspension(f, &events)
    }

    fn is_open_at_suspension(&self, f: Function<'_>, events: &[Event]) -> bool {
        let (states, mut work) = outermost_events(f, events, |old, new| f.comes_before(old, new));
        let mut seen = FxHashSet::default();
        while let Some(block) = work.pop() {
            if self.suspending.contains(block) || seen.len() > MAX_SEARCH {
                return true;
            } else if !self.ending.contains(block) {
                work.extend(f.successors(block).filter(|next| !states.contains_key(next) && seen.insert(*next)));
            }
        }
        false
    }

    fn is_read_after_suspension(&self, f: Function<'_>, events: &[Event]) -> bool {
        let (states, mut work) = outermost_events(f, events, |old, new| f.comes_before(new, old));
        let mut seen = FxHashSet::default();
        while let Some(block) = work.pop() {
            for &previous in self.cfg.predecessors(block).iter().filter(|&&it| !self.ending.contains(it)) {
                if self.suspending.contains(previous) || seen.len() > MAX_SEARCH {
                    return true;
                } else if !states.contains_key(&previous) && seen.insert(previous) {
                    work.push(previous);
                }
            }
        }
        false
    }
}

/// For each block the event that no other `overrides`, and the blocks in which that opens a range.
fn outermost_events(
    f: Function<'_>,
    events: &[Event],
    overrides: impl Fn(Inst, Inst) -> bool,
) -> (FxHashMap<Block, Event>, Vec<Block>) {
    let mut states = FxHashMap::<Block, Event>::default();
    for &event in events {
        let state = states.entry(f.block_of(event.0)).or_insert(event);
        if state.0 != event.0 && overrides(state.0, event.0) {
            *state = event;
        }
    }
    let mut open: Vec<Block> = states.iter().filter(|(_, event)| event.1).map(|(&block, _)| block).collect();
    open.sort_on(|block| block.index());
    (states, open)
}

fn reachable_after(f: Function<'_>, insts: impl Iterator<Item = Inst>) -> EntitySet<Block> {
    let (mut found, mut work) = (EntitySet::new(), insts.map(|inst| f.block_of(inst)).collect::<Vec<_>>());
    while let Some(block) = work.pop() {
        work.extend(f.successors(block).filter(|&next| found.insert(next)));
    }
    found
}

struct Mover<'a> {
    shape: &'a Shape,
    tree: &'a DomTree,
    flow: &'a Flow,
    /// The first of the coroutine's own instructions that has a frame.
    point: Inst,
}

impl Mover<'_> {
    /// Makes the uses after `coro.begin` use `address`, and says whether there are others.
    fn redirect(&self, ed: &mut Editor<'_>, alloca: Inst, address: Value) -> Result<bool> {
        let (mut work, mut derived) = (vec![(alloca, address)], Vec::new());
        while let Some((old, new)) = work.pop() {
            for site in ed.uses(old).collect::<Vec<_>>() {
                let (f, user) = (ed.view(), site.user);
                let is_address = matches!(f.op(user), Op::Gep(_)) || is_fixed_offset(f, user);
                if self.tree.value_dominates_use(f, self.shape.begin.into(), site) {
                    ed.set_operand(user, site.index, new);
                } else if is_address && self.tree.value_dominates(f, user.into(), self.shape.begin) {
                    let copy = ed.duplicate(user);
                    ed.set_operand(copy, site.index, new);
                    ed.insert_before(self.point, copy);
                    work.push((user, copy.into()));
                    derived.extend([user, copy]);
                } else if self.flow.after_begin.contains(f.use_block(site)) {
                    return refuse(f, user, "this uses a variable of the frame, but may run without `coro.begin`");
                } else if matches!((f.op(user), site.index), (Op::Phi | Op::Select, _) | (Op::Store(_), 0)) {
                    return refuse(f, user, "this keeps the address that a variable has before `coro.begin` moves it");
                }
            }
        }
        for inst in derived.into_iter().rev() {
            if ed.is_unused(inst) {
                ed.erase(inst);
            }
        }
        Ok(!ed.is_unused(alloca))
    }
}
