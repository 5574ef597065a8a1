//! `"denormal-fp-math"` and `"denormal-fp-math-f32"`: whether subnormal operands and results count as zero.
//!
//! Where the mode says so, an operand must be taken as zero, while a result only may be.

use llathe_ir::{ApInt, Flags, FloatKind, Intrinsic};
use llathe_libc::{Result, Stop};

use super::floats::{is_subnormal, only_moves_bits};
use super::scalars::Operation;
use super::{Machine, Mode};
use crate::value::{Class, Shape, Val, Word};

/// What becomes of a subnormal number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Denormals {
    /// It stays.
    Ieee,
    /// The zero of its sign.
    PreserveSign,
    /// Positive zero.
    PositiveZero,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Operand,
    Result,
}

impl Machine<'_> {
    /// An operation on settled operands, in the mode of the running function.
    pub(super) fn settled(&mut self, operation: Operation, flags: Flags, shape: Shape, args: &[Val]) -> Result<Val> {
        let computes = || !only_moves_bits(operation) && operation != Operation::Intrinsic(Intrinsic::IsFpClass);
        let is_tiny = |value: &Val| value.as_word().is_some_and(is_subnormal) && computes();
        let result = if args.iter().any(is_tiny) {
            let flush = |arg: &Val| Ok(self.flushed(arg, Side::Operand)?.map_or_else(|| arg.clone(), Val::from));
            let args = args.iter().map(flush).collect::<Result<Vec<_>>>()?;
            self.rounded(operation, flags, shape, &args)?
        } else {
            self.rounded(operation, flags, shape, args)?
        };
        let zero = if is_tiny(&result) { self.flushed(&result, Side::Result)? } else { None };
        let (Some(zero), Val::Word(kept)) = (zero, &result) else { return Ok(result) };
        Ok(if self.mode != Mode::All || operation == Operation::Intrinsic(Intrinsic::Canonicalize) {
            zero.into()
        } else if kept.doubt.is_none() {
            self.one_of(shape.class, vec![kept.bits.clone(), zero.bits], true, None).into()
        } else {
            self.either(&result, &zero.into(), true)
        })
    }

    /// The zero that a value turns into, if it does.
    fn flushed(&self, value: &Val, side: Side) -> Result<Option<Word>> {
        let Some(word) = value.as_word().filter(|word| is_subnormal(word)) else { return Ok(None) };
        let width = word.bits.width();
        let kept = match self.denormals(word.class == Class::Float(FloatKind::Float), side)? {
            Denormals::Ieee => return Ok(None),
            Denormals::PreserveSign => ApInt::signed_min(width),
            Denormals::PositiveZero => ApInt::zero(width),
        };
        Ok(Some(Word::new(word.class, &word.bits & &kept)))
    }

    /// A function whose mode is `dynamic` runs in that of its caller.
    fn denormals(&self, is_f32: bool, side: Side) -> Result<Denormals> {
        let cx = self.cx;
        for frame in self.frames.iter().rev() {
            let attr = |key| cx.string_attr(cx.function_attrs(cx.global_attrs(frame.f.id)), cx.symbol(key));
            let modes = attr("denormal-fp-math-f32").filter(|_| is_f32).or_else(|| attr("denormal-fp-math"));
            let modes = modes.map(|modes| cx.text(modes)).unwrap_or_default();
            let (result, operand) = modes.split_once(',').unwrap_or((&modes, ""));
            return Ok(match if side == Side::Result || operand.is_empty() { result } else { operand } {
                "" | "ieee" => Denormals::Ieee,
                "preserve-sign" => Denormals::PreserveSign,
                "positive-zero" => Denormals::PositiveZero,
                "dynamic" => continue,
                other => return Err(Stop::unsupported(format!("the mode `{other}` of `denormal-fp-math`"))),
            });
        }
        Ok(self.world.denormals)
    }
}
