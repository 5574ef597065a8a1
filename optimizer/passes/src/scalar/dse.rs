//! Removes writes that nothing can read, and shortens a `memset` or `memcpy` whose ends are such.
//!
//! From each write it follows all paths, for a bounded number of steps, until the bytes are overwritten or their object
//! dies. It only starts where that can happen: in the frame, or where something else writes through the same base.
//! Keeps the CFG.

use cranelift_entity::SecondaryMap;
use llathe_ir::graph::Cfg;
use llathe_ir::{AttrKind, Block, Editor, Effects, Function, Inst, Intrinsic, Op, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::alias::{Aliases, Location};
use crate::analysis::known_bits::low_mask;
use crate::analysis::library::{Library, declared_name};
use crate::utils::mem_intrinsics;
use crate::utils::promote::Variables;
use crate::{PassContext, RemarkKind};

/// How many blocks and accesses are looked at after one write.
const BUDGET: usize = 96;
/// A shortened write keeps its ends at multiples of this, so that it still turns into whole words.
const GRAIN: u64 = 8;

pub(crate) fn run(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    remove_unread_allocas(ed, context);
    let cfg = context.analysis::<Cfg>(ed.view());
    let mut search = Search::new(ed.view(), &cfg, context.aliases(), context.library());
    let (mut orphans, variables, mut outdated) = (Vec::new(), Variables::collect(ed.view()), FxHashMap::default());
    for index in 0..search.events.len() {
        let (f, write) = (ed.view(), search.events[index].inst);
        let Some(bytes) = search.candidate(f, index) else { continue };
        let live = search.live_parts(f, index, &bytes);
        // A debugger would show what the memory held before.
        let declared =
            bytes.location.address.base.as_inst().filter(|&alloca| live != bytes.all() && variables.has(alloca));
        if let Some(alloca) = declared {
            variables.describe(ed, alloca, ed.cx.poison(Type::I1), write);
            outdated.insert(alloca, bytes.location.clone());
        }
        let f = ed.view();
        if live == 0 || search.repeats_a_fill(f, index, &bytes.location) {
            context.count("removed", 1);
            context.remark(RemarkKind::Passed, "DeadStore", f, write, || {
                if live == 0 { "write removed: nothing reads it" } else { "write removed: memory holds that already" }
                    .into()
            });
            orphans.extend(ed.operand_insts(write));
            ed.erase(write);
        } else if live != bytes.all() && shorten(ed, write, &bytes, live) {
            context.count("shortened", 1);
            search.events[index].written = Location::of_destination(ed.view(), write);
        }
    }
    // A function that is given the variable and may read it finds every byte as it should be.
    for &Event { inst, .. } in search.events.iter().filter(|_| !outdated.is_empty()) {
        let f = ed.view();
        let Some(call) = f.is_placed(inst).then(|| f.call(inst)).flatten().filter(|call| !call.is_intrinsic()) else {
            continue;
        };
        let is_read =
            |alloca: &Inst| outdated.get(alloca).is_some_and(|location| search.aliases.may_read(f, inst, location));
        let read: SmallVec<[Inst; 2]> = call.args.iter().filter_map(|arg| arg.as_inst()).filter(is_read).collect();
        read.into_iter().for_each(|alloca| variables.restore(ed, alloca, inst));
    }
    orphans.into_iter().for_each(|inst| ed.erase_if_dead(inst));
}

fn is_removable_write(f: Function<'_>, inst: Inst) -> bool {
    matches!(f.op(inst), Op::Store(access) if access.is_plain()) || mem_intrinsics::operation(f, inst).is_some()
}

/// Removes each alloca that is only written, with its writes.
fn remove_unread_allocas(ed: &mut Editor<'_>, context: &mut PassContext<'_>) {
    for alloca in super::mem2reg::static_allocas(ed.view()) {
        let (f, mut users, mut next) = (ed.view(), vec![alloca], 0);
        let is_unread = loop {
            let Some(&pointer) = users.get(next) else { break true };
            next += 1;
            let only_writes = |site: llathe_ir::Use| {
                users.push(site.user);
                matches!(f.op(site.user), Op::Gep(_)) && site.index == 0
                    || site.index == 1 && is_removable_write(f, site.user)
                    || f.intrinsic(site.user).is_some_and(Intrinsic::is_lifetime_marker)
            };
            if !f.uses(pointer).all(only_writes) {
                break false;
            }
        };
        if is_unread {
            context.count("allocas", 1);
            let inputs: Vec<Inst> = users.iter().flat_map(|&user| ed.operand_insts(user)).collect();
            users.into_iter().rev().for_each(|user| ed.erase(user));
            let computed = inputs.into_iter().filter(|&input| !matches!(ed.op(input), Op::Alloca { .. }));
            computed.collect::<Vec<_>>().into_iter().for_each(|input| ed.erase_if_dead(input));
        }
    }
}

/// An instruction that touches memory or may not continue.
struct Event {
    inst: Inst,
    effects: Effects,
    /// The bytes that it is sure to overwrite.
    written: Option<Location>,
    /// The object whose content it discards.
    discarded: Option<Value>,
}

/// The bytes of a write, as up to 128 parts of equal size.
struct Bytes {
    location: Location,
    part_size: u64,
    parts: u32,
    /// Whether they are gone when the function ends.
    is_in_frame: bool,
}

impl Bytes {
    fn all(&self) -> u128 {
        low_mask(self.parts)
    }

    /// The parts that lie inside `other`, or with `touched`, those that overlap it. `None` if that is not known.
    fn parts_in(&self, other: &Location, touched: bool) -> Option<u128> {
        let start = i128::from(self.location.address.distance_to(&other.address)?);
        let size = i128::from(self.location.size?);
        let [start, end] = [start, start + i128::from(other.size?)].map(|offset| offset.clamp(0, size) as u64);
        let part = |offset: u64, up| if up { offset.div_ceil(self.part_size) } else { offset / self.part_size } as u32;
        Some(low_mask(part(end, touched || i128::from(end) == size)) & !low_mask(part(start, !touched)))
    }
}

struct Search<'g> {
    cfg: &'g Cfg,
    aliases: Aliases,
    events: Vec<Event>,
    /// Where the events of each block start and end.
    spans: SecondaryMap<Block, (usize, usize)>,
    /// How many events overwrite or discard something through each base.
    killers: FxHashMap<Value, u32>,
}

impl<'g> Search<'g> {
    fn new(f: Function<'_>, cfg: &'g Cfg, aliases: Aliases, library: Library<'_>) -> Self {
        let mut search =
            Self { cfg, aliases, events: Vec::new(), spans: SecondaryMap::new(), killers: FxHashMap::default() };
        for &block in cfg.reverse_postorder() {
            let start = search.events.len();
            for inst in f.block_insts(block) {
                let effects = f.effects(inst);
                if !effects.intersects(Effects::READS | Effects::WRITES | Effects::MAY_NOT_CONTINUE) {
                    continue;
                }
                let written = is_removable_write(f, inst)
                    .then(|| Location::of_access(f, inst).or_else(|| Location::of_destination(f, inst)))
                    .flatten();
                let discards = |call: &llathe_ir::Call<'_>| {
                    call.intrinsic().is_some_and(Intrinsic::is_lifetime_marker)
                        || declared_name(f.cx, *call) == Some(b"free") && library.is_called(f, *call, "vp")
                };
                let discarded = f.call(inst).filter(discards).map(|call| call.args[0]);
                if let Some(base) = written.as_ref().map(|at| at.address.base).or(discarded) {
                    *search.killers.entry(base).or_default() += 1;
                }
                search.events.push(Event { inst, effects, written, discarded });
            }
            search.spans[block] = (start, search.events.len());
        }
        search
    }

    fn candidate(&self, f: Function<'_>, index: usize) -> Option<Bytes> {
        let written = self.events[index].written.as_ref()?;
        let base = written.address.base;
        let dies = |param| f.cx.has_attr(f.param_attrs(param), AttrKind::ByVal);
        let is_in_frame = matches!(f.def(base), Some((Op::Alloca { .. }, _))) || base.as_param().is_some_and(dies);
        if !is_in_frame && self.killers.get(&base).is_none_or(|&count| count < 2) {
            return None;
        }
        let size = written.size.unwrap_or(1).max(1);
        let part_size = size.div_ceil(128);
        // Scopes hold within one iteration only, and paths may take a backedge.
        let location = written.unscoped(f).filter(|_| is_in_frame).unwrap_or_else(|| written.clone());
        Some(Bytes { location, part_size, parts: size.div_ceil(part_size) as u32, is_in_frame })
    }

    /// The parts of what event `index` writes that may be read.
    fn live_parts(&mut self, f: Function<'_>, index: usize, bytes: &Bytes) -> u128 {
        let address = &bytes.location.address;
        // Across a backedge, only an address that is the same in every iteration can be compared with others.
        let is_fixed =
            address.offset.scaled.is_empty() && address.base.as_inst().is_none_or(|it| f.block_of(it) == f.entry());
        let mut work: SmallVec<[_; 8]> =
            smallvec::smallvec![(f.block_of(self.events[index].inst), index + 1, bytes.all())];
        let mut entered = SmallVec::<[(Block, u128); 16]>::new();
        let (mut live, mut budget) = (0, BUDGET);
        while let Some((block, start, mut pending)) = work.pop() {
            for next in start..self.spans[block].1 {
                let (read, killed) = self.effect_on(f, next, bytes);
                live |= pending & read;
                pending &= !killed & !live;
                budget = budget.saturating_sub(1);
                if pending == 0 || budget == 0 {
                    break;
                }
            }
            if pending != 0 {
                let end = f.op(f.terminator(block));
                let may_leave = !end.is_plain_branch() && !matches!(end, Op::Unreachable | Op::Invoke(_));
                if budget <= f.operands(f.terminator(block)).len() || may_leave && !bytes.is_in_frame {
                    live |= pending;
                }
            }
            for target in f.successors(block).take_while(|_| pending != 0).collect::<SmallVec<[Block; 4]>>() {
                let seen = entered.iter().filter(|entry| entry.0 == target).fold(live, |all, entry| all | entry.1);
                if self.cfg.is_retreating(block, target) && !(is_fixed && bytes.is_in_frame) {
                    live |= pending;
                } else if pending & !seen != 0 {
                    budget = budget.saturating_sub(1);
                    entered.push((target, pending));
                    work.push((target, self.spans[target].0, pending & !seen));
                }
            }
            if live == bytes.all() || live != 0 && matches!(f.op(self.events[index].inst), Op::Store(_)) {
                return bytes.all();
            }
        }
        live
    }

    /// The parts that event `index` may read, and those that are then sure to be gone.
    fn effect_on(&mut self, f: Function<'_>, index: usize, bytes: &Bytes) -> (u128, u128) {
        let Event { inst, effects, ref written, discarded } = self.events[index];
        if !f.is_placed(inst) {
            return (0, 0);
        } else if discarded == Some(bytes.location.address.base) {
            return (0, u128::MAX);
        }
        let read = if effects.contains(Effects::MAY_NOT_CONTINUE) && !bytes.is_in_frame {
            u128::MAX
        } else if effects.contains(Effects::READS) && self.aliases.may_read(f, inst, &bytes.location) {
            let is_simple = matches!(f.op(inst), Op::Load(access) if access.is_plain());
            let source = if is_simple { Location::of_access(f, inst) } else { Location::of_source(f, inst) };
            source.and_then(|source| bytes.parts_in(&source, true)).unwrap_or(u128::MAX)
        } else {
            0
        };
        (read, written.as_ref().and_then(|written| bytes.parts_in(written, false)).unwrap_or(0))
    }

    /// Whether event `index` writes what a `memset` earlier in its block left there.
    fn repeats_a_fill(&mut self, f: Function<'_>, index: usize, location: &Location) -> bool {
        let write = self.events[index].inst;
        let Some(byte) = mem_intrinsics::filled_byte(f, write) else { return false };
        let location = location.clone().untagged();
        for Event { inst, written, .. } in
            self.events[self.spans[f.block_of(write)].0..index].iter().rev().take(BUDGET / 4)
        {
            if f.is_placed(*inst) && self.aliases.may_write(f, *inst, &location) {
                return written.as_ref().is_some_and(|it| it.offset_of(&location).is_some())
                    && mem_intrinsics::filled_byte(f, *inst) == Some(byte);
            }
        }
        false
    }
}

/// Cuts the dead parts off both ends of a `memset` or `memcpy`.
fn shorten(ed: &mut Editor<'_>, write: Inst, bytes: &Bytes, live: u128) -> bool {
    let (Some(size), Some(id @ (Intrinsic::MemSet | Intrinsic::MemCpy))) = (bytes.location.size, ed.intrinsic(write))
    else {
        return false;
    };
    let start = u64::from(live.trailing_zeros()) * bytes.part_size / GRAIN * GRAIN;
    let end = u64::from(live.ilog2() + 1)
        .saturating_mul(bytes.part_size)
        .checked_next_multiple_of(GRAIN)
        .map_or(size, |end| end.min(size));
    if end - start == size {
        return false;
    }
    let [to, from] = [0, 1].map(|index| mem_intrinsics::Pointer::of(ed.view(), write, index));
    let to = to.advanced(ed, write, start);
    let from = if id.is_fill() { from } else { from.advanced(ed, write, start) };
    let len = ed.cx.int(ed.type_of(ed.operand(write, 3)), (end - start) as i64);
    mem_intrinsics::rewrite(ed, write, id, to, from, len);
    true
}
