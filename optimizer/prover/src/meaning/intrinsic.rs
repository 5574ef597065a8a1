//! The intrinsics on integers. For the `with.overflow` family the result is the overflow bit.

use llathe_ir::{ApInt, BinOp, Flags, Intrinsic};

use super::integer::{binary, overflows};
use crate::terms::{Kind, Scalar, Term, Terms};

pub(super) fn integer(t: &mut Terms, id: Intrinsic, args: &[Term], result_width: u32) -> Option<Scalar> {
    use Intrinsic::*;
    let (a, b, width) = (args[0], args[args.len().min(2) - 1], t.width(args[0]));
    let signed = matches!(id, SMax | SMin | SCmp | SAddSat | SSubSat | SShlSat);
    let mut broken = Term::FALSE;
    let bits = match id {
        _ if let Some((op, signed)) = id.checked_operator() => overflows(t, op, signed, a, b),
        Expect | ExpectWithProbability => a,
        Abs => {
            let least = t.constant(ApInt::signed_min(width));
            let is_least = t.eq(a, least);
            broken = t.and(b, is_least);
            t.abs(a)
        }
        Ctlz | Cttz => {
            let (is_zero, a) = (t.is(a, 0), if id == Cttz { t.reverse(a, 1) } else { a });
            broken = t.and(b, is_zero);
            t.leading_zeros(a)
        }
        CtPop => {
            let count = count_ones(t, a);
            t.resize(count, width, false)
        }
        BSwap => t.reverse(a, 8),
        BitReverse => t.reverse(a, 1),
        SMax | UMax | SMin | UMin => {
            let (a, b) = (a.min(b), a.max(b));
            let is_less = t.less(a, b, signed);
            if matches!(id, SMin | UMin) { t.ite(is_less, a, b) } else { t.ite(is_less, b, a) }
        }
        SCmp | UCmp => {
            let (is_less, differ, minus_one) = (t.less(a, b, signed), t.ne(a, b), t.int(result_width, -1));
            let rest = t.resize(differ, result_width, false);
            t.ite(is_less, minus_one, rest)
        }
        SAddSat | UAddSat | SSubSat | USubSat | SShlSat | UShlSat => {
            let op = match id {
                SAddSat | UAddSat => BinOp::Add,
                SSubSat | USubSat => BinOp::Sub,
                _ => BinOp::Shl,
            };
            let (plain, wraps) = (binary(t, op, Flags::empty(), a, b)?, overflows(t, op, signed, a, b));
            let is_downward = if signed { t.sign(a) } else { (id == USubSat).into() };
            let [least, most] = [ApInt::min_value, ApInt::max_value].map(|end| t.constant(end(width, signed)));
            let limit = t.ite(is_downward, least, most);
            broken = plain.poison;
            t.ite(wraps, limit, plain.bits)
        }
        FShl | FShr if width == 1 => {
            if id == FShl {
                a
            } else {
                b
            }
        }
        FShl | FShr => {
            let size = t.like(a, width.into());
            let amount = t.divide(Kind::URem, args[2], size);
            let rest = t.sub(size, amount);
            let (left, right) = if id == FShl { (amount, rest) } else { (rest, amount) };
            let (high, low) = (t.shift(Kind::Shl, a, left), t.shift(Kind::LShr, b, right));
            t.or(high, low)
        }
        _ => return None,
    };
    Some(Scalar::new(bits, broken))
}

/// A tree of sums, each just wide enough.
fn count_ones(t: &mut Terms, a: Term) -> Term {
    let width = t.width(a);
    if width == 1 {
        return a;
    }
    let [low, high] = [(0, width / 2), (width / 2, width - width / 2)].map(|(start, len)| {
        let half = t.extract(a, start, len);
        let count = count_ones(t, half);
        t.resize(count, width.ilog2() + 1, false)
    });
    t.add(low, high)
}
