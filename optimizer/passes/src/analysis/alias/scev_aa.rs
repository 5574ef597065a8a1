//! `scev-aa`: two addresses that different phis of one loop move by the same step stay as far apart as they started.

use llathe_ir::{BinOp, Block, Function, Op, Value};

use super::Location;
use crate::analysis::address::{Address, strip_constant_offsets};

pub(super) fn stay_apart(f: Function<'_>, first: &Location, second: &Location) -> Option<bool> {
    let ((a, a_motion), (b, b_motion)) = (on_entry(f, &first.address)?, on_entry(f, &second.address)?);
    let distance = a.distance_to(&b).filter(|distance| a_motion == b_motion && distance.unsigned_abs() < 1 << 14)?;
    Some(distance.unsigned_abs() >= if distance >= 0 { first.size? } else { second.size? })
}

/// The address in the first iteration, with the loop's header and the bytes of a step.
fn on_entry(f: Function<'_>, address: &Address) -> Option<(Address, (Block, i64))> {
    if let Some((header, first, step)) = induction(f, address.base) {
        let mut start = Address::of(f, first);
        start.offset.constant += address.offset.constant;
        start.offset.scaled.extend(address.offset.scaled.iter().copied());
        return Some((start, (header, step)));
    }
    let index_type = f.cx.index_type(f.type_of(address.base));
    let moving = |(at, &(index, _)): (usize, &(Value, u64))| {
        Some((at, induction(f, index).filter(|_| f.type_of(index) == index_type)?))
    };
    let (at, (header, first, step)) = address.offset.scaled.iter().enumerate().find_map(moving)?;
    let mut start = address.clone();
    let scale = i64::try_from(start.offset.scaled.remove(at).1).ok()?;
    let skipped = f.cx.as_i64(first)?.checked_mul(scale).and_then(|bytes| i32::try_from(bytes).ok())?;
    start.offset.constant += i64::from(skipped);
    Some((start, (header, step.checked_mul(scale)?)))
}

/// The block, first value and step of a phi that moves by a constant.
fn induction(f: Function<'_>, phi: Value) -> Option<(Block, Value, i64)> {
    let (Op::Phi, &[a, _, b, _]) = f.def(phi)? else { return None };
    let step = |next| match f.match_binary(next, BinOp::Add) {
        Some((from, by)) => f.cx.as_i64(by).filter(|_| from == phi),
        None => Some(strip_constant_offsets(f, next)).filter(|moved| moved.0 == phi).map(|moved| moved.1),
    };
    let (first, step) = step(b).map(|step| (a, step)).or_else(|| Some((b, step(a)?)))?;
    Some((f.block_of(phi.as_inst()?), first, step))
}
