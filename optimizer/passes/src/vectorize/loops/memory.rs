//! Whether a loop's accesses may run lanes at a time, and the tests for that where it is not known beforehand.
//!
//! The vector loop does an access for all lanes before the next access. That is wrong only where the later access of an
//! early lane touches what the earlier access of a later lane does.

use llathe_ir::{BinOp, Editor, Function, IntPredicate, Value};

use super::Refusal;
use crate::analysis::alias::Aliases;
use crate::analysis::dependence::{Dependence, Stream};
use crate::analysis::evolution::{Evolution, Expr, Recurrence};
use crate::loops::memory::{LoopMemory, plain_access};
use crate::utils::speculate::is_safe_to_load;

const MAX_CHECKS: usize = 8;
const MAX_ACCESSES: usize = 48;
/// The greatest distance between accesses that are tested, or addressed, as one.
pub(super) const MAX_SPREAD: u64 = 1 << 16;

pub(super) struct Accesses {
    /// In the order of the loop's instructions.
    pub streams: Vec<Stream>,
    pub most_lanes: u64,
    pub checks: Vec<Check>,
}

/// A way in which two arrays may be too close.
#[derive(PartialEq)]
pub(super) enum Check {
    /// Both move by `stride` bytes, and the later access is `lead` plus from `least` to `most` bytes ahead.
    Lead { lead: Expr, least: i64, most: i64, stride: u64 },
    /// Each has its addresses and the bytes behind one.
    Overlap([(Recurrence, u64); 2]),
}

impl Accesses {
    pub(super) fn new(f: Function<'_>, evolution: &mut Evolution<'_>, aliases: &mut Aliases) -> Result<Self, Refusal> {
        let target = evolution.target;
        let too_many = ("TooManyAccesses", "it has too many accesses that may overlap; mark the pointers `restrict`");
        let memory =
            LoopMemory::of(f, target).filter(|memory| memory.accesses().count() <= MAX_ACCESSES).ok_or(too_many)?;
        let streams: Vec<Stream> =
            target.insts(f).filter_map(|inst| plain_access(f, inst)).map(|it| Stream::of(f, evolution, it)).collect();
        let is_regular = |stream: &Stream| target.runs_every_iteration(f.block_of(stream.access.inst));
        for stream @ Stream { access, address } in streams.iter().filter(|stream| !is_regular(stream)) {
            let is_same = |other: &Stream| {
                other.access.pointer == access.pointer || address.is_some() && other.address == *address
            };
            let covers = |other: &Stream| {
                is_regular(other)
                    && is_same(other)
                    && other.access.size >= access.size
                    && other.access.align >= access.align
            };
            if access.is_store {
                return Err((
                    "ConditionalStore",
                    "it stores under a condition; store in every iteration, and choose the value",
                ));
            } else if !(streams.iter().any(covers)
                || stream.stride() == Some(0) && is_safe_to_load(f, access.pointer, access.ty, access.align))
            {
                return Err((
                    "ConditionalLoad",
                    "it loads under a condition, from where it may not be allowed to; load before the test",
                ));
            }
        }

        let (mut most_lanes, mut checks, limit) = (u64::MAX, Vec::new(), evolution.back_edge_limit(f));
        for (index, first) in streams.iter().enumerate() {
            for second in streams[index + 1..].iter().filter(|second| first.access.is_store || second.access.is_store) {
                match first.dependence(f, second, limit, &memory, aliases) {
                    Dependence::Distance { least, most: 1.. } => most_lanes = most_lanes.min(least.max(1) as u64),
                    Dependence::Unknown => add_check(&mut checks, check(evolution, first, second)?),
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
        Ok(Self { streams, most_lanes, checks })
    }

    /// Makes the condition, in the preheader, under which the vector loop would be wrong.
    pub(super) fn obstacle(
        &self,
        ed: &mut Editor<'_>,
        evolution: &mut Evolution<'_>,
        count: &Expr,
        lanes: u32,
    ) -> Option<Value> {
        let point = evolution.target.entry_point(ed.view());
        let mut any = None;
        for check in &self.checks {
            let is_below = |ed: &mut Editor<'_>, evolution: &mut Evolution<'_>, a: &Expr, b: &Expr| {
                let (a, b) = (evolution.expand(ed, a), evolution.expand(ed, b));
                ed.before(point).icmp(IntPredicate::Ult, a, b)
            };
            let fails = match check {
                Check::Lead { lead, least, most, stride } => {
                    let window = Expr::constant(lead.width, (stride * u64::from(lanes)) as i64 - 1 + most - least);
                    is_below(ed, evolution, &lead.offset(most - 1), &window)
                }
                Check::Overlap(arrays) => {
                    let [a, b] = [0, 1].map(|index| extent(evolution, &arrays[index], count));
                    let (first, second) = (is_below(ed, evolution, &a.0, &b.1), is_below(ed, evolution, &b.0, &a.1));
                    ed.before(point).binary(BinOp::And, first, second)
                }
            };
            any = Some(any.map_or(fails, |any| ed.before(point).or(any, fails)));
        }
        any.map(|any| ed.before(point).freeze(any))
    }
}

/// The first address of an array and the one after its last.
fn extent(evolution: &mut Evolution<'_>, (address, size): &(Recurrence, u64), count: &Expr) -> (Expr, Expr) {
    let last = evolution.at(address, count);
    let (low, high) =
        if address.step.constant < 0 { (last, address.start.clone()) } else { (address.start.clone(), last) };
    (low, high.offset(*size as i64))
}

fn check(evolution: &mut Evolution<'_>, first: &Stream, second: &Stream) -> Result<Check, Refusal> {
    let mut numeric = |stream: &Stream| {
        let address = stream.address.as_ref().filter(|_| stream.stride().is_some())?;
        Some((
            Recurrence { base: None, start: evolution.first_address(address), step: address.step.clone() },
            stream.access.size,
        ))
    };
    let unknown =
        ("UnknownOverlap", "it cannot be told whether two of its arrays overlap; mark the pointers `restrict`");
    let (a, b) =
        numeric(first).zip(numeric(second)).filter(|(a, b)| a.0.start.width == b.0.start.width).ok_or(unknown)?;
    let stride = a.0.step.constant;
    if a.0.step != b.0.step || a.1 != b.1 || stride.unsigned_abs() != a.1 {
        return Ok(Check::Overlap([a, b]));
    }
    let lead = b.0.start.minus(&a.0.start).scaled(stride.signum());
    let near = if lead.constant.unsigned_abs() < MAX_SPREAD { lead.constant } else { 0 };
    Ok(Check::Lead { lead: lead.offset(-near), least: near, most: near, stride: a.1 })
}

/// Widens a check that is there to cover the new one too, if there is one like it.
fn add_check(checks: &mut Vec<Check>, new: Check) {
    let joined = |(a, a_size): &(Recurrence, u64), (b, b_size): &(Recurrence, u64)| {
        let gap = a.distance_to(b).filter(|gap| gap.unsigned_abs() < MAX_SPREAD)?;
        let size = (*a_size as i64).max(gap + *b_size as i64) - gap.min(0);
        Some((if gap < 0 { b } else { a }.clone(), size as u64))
    };
    for known in checks.iter_mut() {
        match (known, &new) {
            (
                Check::Lead { lead, least, most, stride },
                Check::Lead { lead: other, least: near, stride: other_stride, .. },
            ) if lead == other && stride == other_stride => {
                return (*least, *most) = (*near.min(least), *near.max(most));
            }
            (Check::Overlap(arrays), Check::Overlap([a, b])) => {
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
