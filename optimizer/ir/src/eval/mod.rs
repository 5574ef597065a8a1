//! What each operation on scalars means: the one definition behind constant folding and the tests of rewrites.
//!
//! An operation gives a value, poison or a [`Fault`]. The evaluator knows nothing of functions, memory, vectors or
//! `undef`. Where LangRef allows several results, such as the payload of a NaN, it picks the same one on every host.

mod cast;
pub mod elementary;
mod float;
mod integer;
mod intrinsic;
#[cfg(test)]
mod tests;

pub use cast::cast;
pub use float::Float;
pub use integer::int_compare;
pub use intrinsic::intrinsic;

use crate::{ApInt, BinOp, Flags, FloatKind, FloatPredicate, IntPredicate};

/// An operand or result.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// An integer.
    Int(ApInt),
    /// A floating-point number.
    Float(Float),
    /// The result of a broken promise. Most operations pass it on.
    Poison,
}

/// The type of a [`Scalar`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarType {
    /// An integer of this many bits.
    Int(u32),
    /// A floating-point number.
    Float(FloatKind),
}

/// Why an operation has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// Executing it is undefined behaviour, as for a division by zero.
    #[error("the operation has undefined behaviour")]
    Undefined,
    /// The evaluator does not define it, as for arithmetic on `ppc_fp128` or for operands of the wrong type.
    #[error("the operation cannot be evaluated")]
    Unsupported,
}

/// What an operation gives.
pub type Outcome = Result<Scalar, Fault>;

impl From<bool> for Scalar {
    fn from(value: bool) -> Self {
        Self::Int(ApInt::from_bool(value))
    }
}

impl Scalar {
    fn poison_if(self, broken: bool) -> Self {
        if broken { Self::Poison } else { self }
    }

    /// Whether this is a value that the fast-math flags promise not to meet.
    fn breaks(&self, flags: Flags) -> bool {
        let Self::Float(value) = self else { return false };
        flags.contains(Flags::NNAN) && value.is_nan() || flags.contains(Flags::NINF) && value.is_infinite()
    }

    /// This result of an operation on `operands`, or poison if either breaks the fast-math flags.
    fn checked<'a>(self, flags: Flags, operands: impl IntoIterator<Item = &'a Scalar>) -> Self {
        let broken = self.breaks(flags) || operands.into_iter().any(|operand| operand.breaks(flags));
        self.poison_if(broken)
    }
}

/// Evaluates a binary operator.
pub fn binary(op: BinOp, flags: Flags, lhs: &Scalar, rhs: &Scalar) -> Outcome {
    match (lhs, rhs) {
        (Scalar::Int(a), Scalar::Int(b)) if a.width() == b.width() => integer::binary(op, flags, a, b),
        (Scalar::Float(a), Scalar::Float(b)) => Ok(Scalar::Float(a.binary(op, *b)?).checked(flags, [lhs, rhs])),
        (_, Scalar::Poison) if op.is_division() => Err(Fault::Undefined),
        (Scalar::Poison, Scalar::Int(divisor)) if op.is_division() => {
            // A poison dividend might be the one that overflows.
            let may_overflow = matches!(op, BinOp::SDiv | BinOp::SRem) && divisor.is_all_ones();
            if divisor.is_zero() || may_overflow { Err(Fault::Undefined) } else { Ok(Scalar::Poison) }
        }
        (Scalar::Poison, _) | (_, Scalar::Poison) => Ok(Scalar::Poison),
        _ => Err(Fault::Unsupported),
    }
}

/// Evaluates `icmp` on integers.
pub fn icmp(predicate: IntPredicate, flags: Flags, lhs: &Scalar, rhs: &Scalar) -> Outcome {
    match (lhs, rhs) {
        (Scalar::Int(a), Scalar::Int(b)) if a.width() == b.width() => {
            let broken = flags.contains(Flags::SAMESIGN) && a.is_negative() != b.is_negative();
            Ok(Scalar::from(int_compare(predicate, a, b)).poison_if(broken))
        }
        (Scalar::Poison, _) | (_, Scalar::Poison) => Ok(Scalar::Poison),
        _ => Err(Fault::Unsupported),
    }
}

/// Evaluates `fcmp`.
pub fn fcmp(predicate: FloatPredicate, flags: Flags, lhs: &Scalar, rhs: &Scalar) -> Outcome {
    use std::cmp::Ordering::{Equal, Greater, Less};
    match (lhs, rhs) {
        (Scalar::Float(a), Scalar::Float(b)) => {
            let relation = match a.compare(*b)? {
                Some(Equal) => FloatPredicate::Oeq,
                Some(Greater) => FloatPredicate::Ogt,
                Some(Less) => FloatPredicate::Olt,
                None => FloatPredicate::Uno,
            };
            Ok(Scalar::from(predicate as u8 & relation as u8 != 0).checked(flags, [lhs, rhs]))
        }
        (Scalar::Poison, _) | (_, Scalar::Poison) => Ok(Scalar::Poison),
        _ => Err(Fault::Unsupported),
    }
}

/// Evaluates `fneg`.
pub fn fneg(flags: Flags, operand: &Scalar) -> Outcome {
    match operand {
        Scalar::Float(value) => Ok(Scalar::Float(value.negated()).checked(flags, [])),
        Scalar::Poison => Ok(Scalar::Poison),
        Scalar::Int(_) => Err(Fault::Unsupported),
    }
}

/// Evaluates `select`. Poison in the arm that is not chosen does not matter.
pub fn select(flags: Flags, condition: &Scalar, if_true: &Scalar, if_false: &Scalar) -> Outcome {
    match condition {
        Scalar::Int(bit) => Ok(if bit.is_zero() { if_false } else { if_true }.clone().checked(flags, [])),
        Scalar::Poison => Ok(Scalar::Poison),
        Scalar::Float(_) => Err(Fault::Unsupported),
    }
}
