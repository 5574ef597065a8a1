//! Whether a loop's accesses may run lanes at a time, and the runtime checks for where that is not known beforehand.
//!
//! The vector loop does an access for all lanes before the next access. That is wrong only where the later access of an
//! early lane touches what the earlier access of a later lane does.

use llathe_ir::{Editor, Function, IntPredicate, Value};

use super::Refusal;
use super::exits::{Exits, room};
use super::interleaved::Group;
use crate::analysis::alias::Aliases;
use crate::analysis::dependence::{Dependence, MemRef};
use crate::analysis::scev::{AddRec, Expr, ScalarEvolution};
use crate::loops::memory::{LoopMemory, plain_access};
use crate::utils::speculate::is_safe_to_load;

const MAX_CHECKS: usize = 8;
const MAX_ACCESSES: usize = 48;
/// The greatest distance between accesses that are tested, or addressed, as one.
pub(super) const MAX_SPREAD: u64 = 1 << 16;

pub(super) struct Accesses {
    /// In the order of the loop's instructions.
    pub mem_refs: Vec<MemRef>,
    pub guards: Vec<Guard>,
    /// Which are part of a dependence on a store, and so keep their place.
    pub is_pinned: Vec<bool>,
    pub groups: Vec<Group>,
    pub most_lanes: u64,
    pub checks: Vec<RuntimeCheck>,
}

/// What keeps an access from doing harm in the lanes that do not run it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guard {
    /// There are none, or every iteration has an access like it.
    Always,
    /// It is a load within an object of known size. Its alignment may not hold.
    Speculated,
    /// It is a store to where every iteration stores, so those lanes can store what is there.
    Blended,
    Masked,
}

/// A way in which two arrays may be too close.
#[derive(PartialEq)]
pub(super) enum RuntimeCheck {
    /// Both move by `stride` bytes, and the later access is `lead` plus from `least` to `most` bytes ahead.
    Lead { lead: Expr, least: i64, most: i64, stride: u64 },
    /// Each has its addresses and the bytes behind one.
    Overlap([(AddRec, u64); 2]),
    /// The count is above this, so that the length of an array may wrap. The loop need not access all of that.
    Count(u64),
}

impl Accesses {
    pub(super) fn new(
        f: Function<'_>,
        scev: &mut ScalarEvolution<'_>,
        exits: &Exits,
        aliases: &mut Aliases,
    ) -> Result<Self, Refusal> {
        let target = scev.target;
        let too_many = ("TooManyAccesses", "it has too many accesses that may overlap; mark the pointers `restrict`");
        let memory =
            LoopMemory::of(f, target).filter(|memory| memory.accesses().count() <= MAX_ACCESSES).ok_or(too_many)?;
        let mem_refs: Vec<MemRef> =
            target.insts(f).filter_map(|inst| plain_access(f, inst)).map(|it| MemRef::of(f, scev, it)).collect();
        let guards = mem_refs.iter().map(|it| guard(f, scev, exits, it, &mem_refs)).collect::<Result<Vec<_>, _>>()?;

        let mut is_pinned = vec![false; mem_refs.len()];
        let (mut most_lanes, mut checks, limit) = (u64::MAX, Vec::new(), scev.max_backedge_taken_count(f));
        for (index, first) in mem_refs.iter().enumerate() {
            let later = mem_refs.iter().enumerate().skip(index + 1);
            for (other, second) in later.filter(|(_, second)| first.access.is_store || second.access.is_store) {
                let dependence = first.dependence(f, second, limit, &memory, aliases);
                if first.access.is_store && matches!(dependence, Dependence::Distance { .. }) {
                    (is_pinned[index], is_pinned[other]) = (true, true);
                }
                // A load that an exit is computed from goes ahead of all stores.
                let is_reordered = exits.early.contains(&second.access.inst);
                match dependence {
                    Dependence::Distance { .. } if is_reordered => most_lanes = 1,
                    Dependence::Distance { least, most: 1.. } => most_lanes = most_lanes.min(least.max(1) as u64),
                    Dependence::Unknown => add_check(&mut checks, check(scev, first, second, is_reordered)?),
                    _ => {}
                }
                if most_lanes < 2 {
                    return Err((
                        "Dependence",
                        "an iteration uses memory that the one before it has written, or the reverse",
                    ));
                } else if checks.len() > MAX_CHECKS {
                    return Err(too_many);
                }
            }
        }
        if !exits.tests.is_empty() || guards.iter().any(|&guard| guard != Guard::Always) {
            let arrays =
                checks.iter().flat_map(|it| if let RuntimeCheck::Overlap(both) = it { &both[..] } else { &[] });
            let most = arrays.map(|(it, _)| (1 << (it.step.width - 2)) / it.step.constant.unsigned_abs().max(1)).min();
            checks.extend(most.filter(|&most| most < exits.at_most(f, scev)).map(RuntimeCheck::Count));
        }
        Ok(Self { mem_refs, guards, is_pinned, groups: Vec::new(), most_lanes, checks })
    }

    /// Makes the condition, in the preheader, under which the vector loop would be wrong.
    pub(super) fn obstacle(
        &self,
        ed: &mut Editor<'_>,
        scev: &mut ScalarEvolution<'_>,
        count: &Expr,
        lanes: u32,
    ) -> Option<Value> {
        let point = scev.target.entry_point(ed.view());
        let mut any = None;
        for check in &self.checks {
            let is_below = |ed: &mut Editor<'_>, scev: &mut ScalarEvolution<'_>, a: &Expr, b: &Expr| {
                let (a, b) = (scev.expand(ed, a), scev.expand(ed, b));
                ed.before(point).icmp(IntPredicate::Ult, a, b)
            };
            let fails = match check {
                RuntimeCheck::Lead { lead, least, most, stride } => {
                    let window = Expr::constant(lead.width, (stride * u64::from(lanes)) as i64 - 1 + most - least);
                    is_below(ed, scev, &lead.offset(most - 1), &window)
                }
                RuntimeCheck::Overlap(arrays) => {
                    let [a, b] = [0, 1].map(|index| extent(scev, &arrays[index], count));
                    // The end of one is past the start of the other, and by less than their joint length.
                    let reach = a.1.minus(&b.0).offset(-1);
                    is_below(ed, scev, &reach, &reach.plus(&b.1.minus(&a.0)))
                }
                RuntimeCheck::Count(most) => is_below(ed, scev, &Expr::constant(count.width, *most as i64), count),
            };
            // An array that is never accessed may be at poison, which must not hide the other checks.
            let fails = ed.before(point).freeze(fails);
            any = Some(any.map_or(fails, |any| ed.before(point).or(any, fails)));
        }
        any
    }

    /// The group that an access is in.
    pub(super) fn group_of(&self, index: usize) -> Option<&Group> {
        self.groups.iter().find(|group| group.fields.contains(&Some(index)))
    }
}

fn guard(
    f: Function<'_>,
    scev: &mut ScalarEvolution<'_>,
    exits: &Exits,
    mem_ref @ MemRef { access, address }: &MemRef,
    all: &[MemRef],
) -> Result<Guard, Refusal> {
    let target = scev.target;
    let is_regular = |mem_ref: &MemRef| target.runs_every_iteration(f.block_of(mem_ref.access.inst));
    let covers = |other: &MemRef| {
        is_regular(other)
            && (other.access.pointer == access.pointer || address.is_some() && other.address == *address)
            && other.access.size >= access.size
            && other.access.align >= access.align
            && other.access.is_store >= access.is_store
    };
    let is_consecutive = mem_ref.stride() == Some(access.size as i64);
    if exits.speculates(access.inst) {
        Ok(Guard::Speculated)
    } else if is_regular(mem_ref) {
        Ok(Guard::Always)
    } else if access.is_store {
        let why = "it stores under a condition, and not to consecutive elements";
        let guard = if all.iter().any(covers) { Guard::Blended } else { Guard::Masked };
        is_consecutive.then_some(guard).ok_or(("ConditionalStore", why))
    } else if all.iter().any(covers)
        || mem_ref.stride() == Some(0) && is_safe_to_load(f, access.pointer, access.ty, access.align)
    {
        Ok(Guard::Always)
    } else if room(f, scev, mem_ref).and_then(|room| room.as_unsigned()) > Some(exits.at_most(f, scev)) {
        Ok(Guard::Speculated)
    } else {
        let why = "it loads under a condition, from where it may not be allowed to; load before the test";
        is_consecutive.then_some(Guard::Masked).ok_or(("ConditionalLoad", why))
    }
}

/// The first address of an array and the one after its last.
fn extent(scev: &mut ScalarEvolution<'_>, (address, size): &(AddRec, u64), count: &Expr) -> (Expr, Expr) {
    let last = scev.at(address, count);
    let (low, high) =
        if address.step.constant < 0 { (last, address.start.clone()) } else { (address.start.clone(), last) };
    (low, high.offset(*size as i64))
}

fn check(
    scev: &mut ScalarEvolution<'_>,
    first: &MemRef,
    second: &MemRef,
    is_reordered: bool,
) -> Result<RuntimeCheck, Refusal> {
    let mut numeric = |mem_ref: &MemRef| {
        let address = mem_ref.address.as_ref().filter(|_| mem_ref.stride().is_some())?;
        Some((
            AddRec { base: None, start: scev.first_address(address), step: address.step.clone() },
            mem_ref.access.size,
        ))
    };
    let unknown =
        ("UnknownOverlap", "it cannot be told whether two of its arrays overlap; mark the pointers `restrict`");
    let (a, b) =
        numeric(first).zip(numeric(second)).filter(|(a, b)| a.0.start.width == b.0.start.width).ok_or(unknown)?;
    let stride = a.0.step.constant;
    if is_reordered || a.0.step != b.0.step || a.1 != b.1 || stride.unsigned_abs() != a.1 {
        return Ok(RuntimeCheck::Overlap([a, b]));
    }
    let lead = b.0.start.minus(&a.0.start).scaled(stride.signum());
    let near = if lead.constant.unsigned_abs() < MAX_SPREAD { lead.constant } else { 0 };
    Ok(RuntimeCheck::Lead { lead: lead.offset(-near), least: near, most: near, stride: a.1 })
}

/// Widens a check that is there to cover the new one too, if there is one like it.
fn add_check(checks: &mut Vec<RuntimeCheck>, new: RuntimeCheck) {
    let joined = |(a, a_size): &(AddRec, u64), (b, b_size): &(AddRec, u64)| {
        let gap = a.distance_to(b).filter(|gap| gap.unsigned_abs() < MAX_SPREAD)?;
        let size = (*a_size as i64).max(gap + *b_size as i64) - gap.min(0);
        Some((if gap < 0 { b } else { a }.clone(), size as u64))
    };
    for known in checks.iter_mut() {
        match (known, &new) {
            (
                RuntimeCheck::Lead { lead, least, most, stride },
                RuntimeCheck::Lead { lead: other, least: near, stride: other_stride, .. },
            ) if lead == other && stride == other_stride => {
                return (*least, *most) = (*near.min(least), *near.max(most));
            }
            (RuntimeCheck::Overlap(arrays), RuntimeCheck::Overlap([a, b])) => {
                let pair = |a, b| Some([joined(&arrays[0], a)?, joined(&arrays[1], b)?]);
                if let Some(both) = pair(a, b).or_else(|| pair(b, a)) {
                    return *arrays = both;
                }
            }
            _ => {}
        }
    }
    checks.push(new);
}
