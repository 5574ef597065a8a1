//! Pointers taken apart into a base and an offset.

use llathe_ir::{BinOp, Function, GepOffset, Value};

/// How many `getelementptr`s are looked through.
const MAX_DEPTH: usize = 12;

/// The pointer that `pointer` is a constant number of bytes from, and that number.
#[inline]
pub(crate) fn strip_constant_offsets(f: Function<'_>, mut pointer: Value) -> (Value, i64) {
    let mut total = 0i64;
    for _ in 0..MAX_DEPTH {
        let Some((base, offset)) = f.match_gep(pointer).filter(|gep| gep.1.scaled.is_empty()) else { break };
        let Some(sum) = small_sum(f, base, total, offset.constant) else { break };
        (pointer, total) = (base, sum);
    }
    (pointer, total)
}

/// A sum of offsets, while it is so small that the distance between two such cannot wrap the address space.
#[inline]
fn small_sum(f: Function<'_>, pointer: Value, first: i64, second: i64) -> Option<i64> {
    let bits = f.cx.data_layout().index_bits(f.type_of(pointer).address_space()?);
    first.checked_add(second).filter(|sum| sum.unsigned_abs() < 1 << bits.saturating_sub(3))
}

/// A pointer as `base + offset`, with all its `getelementptr`s looked through.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    pub base: Value,
    pub offset: GepOffset,
}

impl Address {
    pub(crate) fn of(f: Function<'_>, pointer: Value) -> Self {
        let mut address = Self { base: pointer, offset: GepOffset::default() };
        for _ in 0..MAX_DEPTH {
            let Some((base, offset)) = f.match_gep(address.base) else { break };
            let Some(sum) = small_sum(f, base, address.offset.constant, offset.constant) else { break };
            (address.base, address.offset.constant) = (base, sum);
            for (index, scale) in offset.scaled {
                // An index as wide as the offset wraps as that does, so `p[i + 1]` is an element past `p[i]`.
                let sum = f.match_binary(index, BinOp::Add).and_then(|(rest, by)| {
                    let bytes = f.cx.as_i64(by)?.checked_mul(scale.try_into().ok()?)?;
                    (f.type_of(index) == f.cx.index_type(f.type_of(base))).then_some(())?;
                    Some((rest, small_sum(f, base, address.offset.constant, bytes)?))
                });
                let (index, constant) = sum.unwrap_or((index, address.offset.constant));
                address.offset.constant = constant;
                address.offset.scaled.push((index, scale));
            }
        }
        address
    }

    /// How many bytes `other` lies after this address, if that is a constant.
    pub(crate) fn distance_to(&self, other: &Self) -> Option<i64> {
        let comparable = self.base == other.base && self.offset.scaled == other.offset.scaled;
        comparable.then(|| other.offset.constant - self.offset.constant)
    }
}
