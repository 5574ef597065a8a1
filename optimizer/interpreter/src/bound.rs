//! What is known of a partly unknown value, beyond its settled bits.
//!
//! Only the run before a pass has bounds. They say which results the run after it may give.

use llathe_ir::eval::Float;
use llathe_ir::{ApInt, FloatKind};

use crate::value::{Provenance, Word};

/// The most values that are followed one by one.
pub(crate) const MAX_CASES: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Bound {
    /// A number that may be a little off.
    Near(Estimate),
    /// Any value but one. What `isdigit` gives for a digit, or `strcmp` for the greater string, is any but zero.
    Except(ApInt),
    /// One of a few values. Words with the same `choice` take the value at the same index, as they come from one
    /// `freeze`. Without one, each use takes its own.
    OneOf { values: Vec<ApInt>, choice: Option<u32> },
    /// A number plus a multiple of an address that is not settled.
    Relative(Relative),
}

/// A fixed number plus `times` the address of `object`, which makes `bits` with the address that this run uses.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Relative {
    pub object: Provenance,
    pub times: i64,
    pub bits: ApInt,
}

/// A finite number between two others. A zero among them has either sign.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub kind: FloatKind,
    pub low: f64,
    pub high: f64,
    /// How many roundings it took.
    pub roundings: u32,
    /// How far from zero the exponent of a partial result may be, in any order of the operations.
    pub reach: f64,
}

impl Bound {
    /// Whether it holds for these bits.
    pub fn admits(&self, bits: &ApInt) -> bool {
        match self {
            Self::Near(Estimate { kind, low, high, .. }) => {
                Float::new(*kind, bits.low_u128()).to_f64().is_ok_and(|number| (*low..=*high).contains(&number))
            }
            Self::Except(excluded) => bits != excluded,
            Self::OneOf { values, .. } => values.contains(bits),
            Self::Relative(_) => true,
        }
    }

    /// For people. `show` words one value.
    pub fn describe(&self, show: &dyn Fn(&ApInt) -> String) -> String {
        match self {
            Self::Near(Estimate { low, high, .. }) => format!("a number from {low:?} to {high:?}"),
            Self::Except(excluded) => format!("a value other than {}", show(excluded)),
            Self::Relative(_) => "a number that depends on an address".into(),
            Self::OneOf { values, .. } => {
                let firsts = values.iter().enumerate().filter(|&(index, value)| !values[..index].contains(value));
                firsts.map(|(_, value)| show(value)).collect::<Vec<_>>().join(" or ")
            }
        }
    }
}

impl Word {
    pub fn bound(&self) -> Option<&Bound> {
        Some(&self.unknown.as_ref()?.bound.as_ref()?.1)
    }

    /// A value that its bits allow and its bound does not.
    pub fn excluded(&self) -> Option<&ApInt> {
        if let Bound::Except(excluded) = self.bound()? { Some(excluded) } else { None }
    }

    /// Every value that it may have, if those are few.
    pub fn cases(&self) -> Option<Vec<ApInt>> {
        if let Some(Bound::OneOf { values, .. }) = self.bound() {
            return Some(values.clone());
        }
        let (mask, mut values) = (self.mask(), vec![self.bits.clone()]);
        if mask.count_ones() > MAX_CASES.ilog2() {
            return None;
        }
        for bit in (0..mask.active_bits()).filter(|&bit| mask.bit(bit)) {
            let bit = ApInt::single_bit(mask.width(), bit);
            values = values.iter().flat_map(|value| [value.clone(), value | &bit]).collect();
        }
        Some(values)
    }
}
