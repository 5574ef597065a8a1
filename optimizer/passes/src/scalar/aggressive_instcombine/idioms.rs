//! Bit tricks that one instruction does better.

use llathe_ir::{BinOp::*, Editor, Function, Inst, IntPredicate, Intrinsic, Value};
use smallvec::SmallVec;

use crate::analysis::known_bits::low_mask;
use crate::pattern::{Match, Node, require};

const MAX_TESTS: usize = 16;

/// The parallel count of set bits in Warren's "Hacker's Delight" => `ctpop(x)`
pub(super) fn population_count(ed: &mut Editor<'_>, inst: Inst) -> Option<()> {
    let x = counted_value(ed.view(), inst.into())?;
    let ty = ed.result_type(inst);
    let count = ed.before(inst).call(Intrinsic::CtPop, ty, &[x]);
    super::replace(ed, inst, count);
    Some(())
}

fn counted_value(f: Function<'_>, result: Value) -> Option<Value> {
    let width = f.width(result).filter(|width| width.is_multiple_of(8) && *width > 8)?;
    let with = |value, op, constant| f.with_imm(value, op).filter(|found| found.1 == constant).map(|found| found.0);
    let masked = |value, byte: u128| with(value, And, low_mask(width) / 0xff * byte);
    let terms = |value| f.binary_node(value, Add).map(|sum| sum.orders().into_iter());

    let bytes = masked(with(with(result, LShr, u128::from(width - 8))?, Mul, low_mask(width) / 0xff)?, 0x0f)?;
    let (nibbles, _) = terms(bytes)?.find(|&(low, high)| with(high, LShr, 4) == Some(low))?;
    let pairs = terms(nibbles)?.find_map(|(low, high)| {
        let pairs = masked(low, 0x33)?;
        (with(masked(high, 0x33)?, LShr, 2)? == pairs).then_some(pairs)
    })?;
    let difference = f.binary_node(pairs, Sub)?;
    (with(masked(difference.b, 0x55)?, LShr, 1)? == difference.a).then_some(difference.a)
}

/// `(x >> 3 | x >> 5) & 1` => `x & 40 != 0`; `x >> 3 & x >> 5 & 1` => `x & 40 == 40`
pub(super) fn bit_tests(ed: &mut Editor<'_>, inst: Inst) -> Option<()> {
    let (f, n) = (ed.view(), Node::new(ed, inst));
    require(f.imm(n.b)? == 1)?;
    let op = f.single_use(n.a)?.operator().filter(|op| matches!(op, And | Or))?;
    let (mut work, mut subject, mut mask): (SmallVec<[Value; 8]>, _, _) = (smallvec::smallvec![n.a], None, 0u128);
    for _ in 0..2 * MAX_TESTS {
        let Some(term) = work.pop() else { break };
        if let Some(inner) = f.single_use(term).filter(|inner| inner.is(op)) {
            work.extend([inner.a, inner.b]);
            continue;
        }
        let shifted = f.binary_node(term, LShr).and_then(|shift| Some((shift.a, f.shift_amount(shift.b)?)));
        let (x, bit) = shifted.unwrap_or((term, 0));
        require(*subject.get_or_insert(x) == x)?;
        mask |= 1 << bit;
    }
    let (x, mask) = (subject.filter(|_| work.is_empty())?, f.int(n.ty, mask));
    let (predicate, bound) = if op == And { (IntPredicate::Eq, mask) } else { (IntPredicate::Ne, f.cx.zero(n.ty)) };
    let mut b = ed.before(inst);
    let bits = b.and(x, mask);
    let holds = b.icmp(predicate, bits, bound);
    let result = b.resize(holds, n.ty, false);
    super::replace(ed, inst, result);
    Some(())
}
