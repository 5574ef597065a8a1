//! `"denormal-fp-math"` and `"denormal-fp-math-f32"`: whether subnormal operands and results count as zero.
//!
//! Where the mode says so, an operand must be taken as zero, while a result only may be.

use llathe_ir::{ApInt, DenormalMode, Flags, FloatKind, Intrinsic};
use llathe_libc::{Result, Stop};

use super::floats::{is_subnormal, only_moves_bits};
use super::scalars::Operation;
use super::{Machine, Mode};
use crate::value::{Class, Shape, Val, Word};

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
        } else if kept.unknown.is_none() {
            self.one_of(shape.class, vec![kept.bits.clone(), zero.bits], true, None).into()
        } else {
            self.either(&result, &zero.into(), true)
        })
    }

    /// The zero that a value turns into, if it does.
    fn flushed(&self, value: &Val, side: Side) -> Result<Option<Word>> {
        let Some(word) = value.as_word().filter(|word| is_subnormal(word)) else { return Ok(None) };
        let (Class::Float(kind), width) = (word.class, word.bits.width()) else { return Ok(None) };
        let kept = match self.denormal_mode(kind, side) {
            DenormalMode::Ieee | DenormalMode::Dynamic => return Ok(None),
            DenormalMode::PreserveSign => ApInt::signed_min(width),
            DenormalMode::PositiveZero => ApInt::zero(width),
            DenormalMode::Unknown(mode) => {
                return Err(Stop::unsupported(format!("the mode `{}` of `denormal-fp-math`", self.cx.text(mode))));
            }
        };
        Ok(Some(Word::new(word.class, &word.bits & &kept)))
    }

    /// A function whose mode is `dynamic` runs in that of its caller.
    fn denormal_mode(&self, kind: FloatKind, side: Side) -> DenormalMode {
        let cx = self.cx;
        let mut modes = self.frames.iter().rev().map(|frame| {
            let modes = cx.denormal_modes(cx.function_attrs(cx.global_attrs(frame.f.id)), kind);
            if side == Side::Result { modes.output } else { modes.input }
        });
        modes.find(|&mode| mode != DenormalMode::Dynamic).unwrap_or(self.world.denormals)
    }
}
