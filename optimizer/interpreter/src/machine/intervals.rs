//! How far off a result may be that LangRef does not define exactly: that of `pow`, or of an operation whose flags
//! allow another order, a reciprocal, fusing or approximation.
//!
//! This is interval arithmetic, with each result widened by what any order of the operations so far may lose in
//! rounding. That is relative to the operands and not to the result, so a sum that cancels is allowed to be far off.
//! Where another order might overflow or underflow there is no estimate.

use llathe_ir::eval::Float;
use llathe_ir::{ApInt, BinOp, CastOp, Flags, FloatKind, FloatPredicate, Intrinsic, Op};

use super::Machine;
use super::floats::{self, INEXACT, PROMISES};
use super::scalars::{Operation, evaluate};
use crate::bound::{Bound, Estimate};
use crate::value::{Class, Shape, Val, Word};

/// The units in the last place that one rounding or library function is allowed.
const ULPS: f64 = 4.0;
/// A value that is used twice has its roundings counted twice. No run is long enough to have many more than these.
const MAX_ROUNDINGS: u32 = 4096;

/// How an operation comes by its error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rounding {
    /// It does not round: it picks, compares, or gives a whole number.
    None,
    Sum,
    Product,
    ProductAndSum,
    Function,
}

/// The result of each of these has its extremes where each operand is at an end of its interval or at zero, apart from
/// what [`has_extremes_at_samples`] rules out and [`add_error`] adds for `sin` and `cos`.
pub(super) fn rounding(operation: Operation) -> Option<Rounding> {
    use Intrinsic::*;
    Some(match operation {
        Operation::Op(Op::Binary(BinOp::FAdd | BinOp::FSub)) => Rounding::Sum,
        Operation::Op(Op::Binary(BinOp::FMul | BinOp::FDiv) | Op::Cast(CastOp::FpTrunc)) => Rounding::Product,
        Operation::Op(Op::FNeg | Op::FCmp(_) | Op::Cast(CastOp::FpExt | CastOp::FpToSi | CastOp::FpToUi)) => {
            Rounding::None
        }
        Operation::Op(_) => return None,
        Operation::Intrinsic(id) => match id {
            Fma | FMulAdd => Rounding::ProductAndSum,
            FAbs | CopySign | ArithmeticFence | Canonicalize | IsFpClass | FpToSiSat | FpToUiSat => Rounding::None,
            Floor | Ceil | Trunc | Rint | NearbyInt | Round | RoundEven => Rounding::None,
            LRound | LLRound | LRint | LLRint => Rounding::None,
            MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum => Rounding::None,
            Sqrt | Pow | PowI | LdExp | Exp | Exp2 | Exp10 | Log | Log2 | Log10 => Rounding::Function,
            Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh => Rounding::Function,
            _ => return None,
        },
    })
}

struct Operand {
    /// The values at which the operation is evaluated.
    samples: Vec<Val>,
    range: Estimate,
}

impl Operand {
    fn new(word: &Word) -> Option<Self> {
        let Some(float) = word.as_float() else {
            let range = exactly(FloatKind::Double, word.bits.to_i64()? as f64);
            return word.unknown.is_none().then(|| Self { samples: vec![word.clone().into()], range });
        };
        let range = match word.bound() {
            Some(Bound::Near(range)) if range.kind == float.kind => *range,
            _ if word.unknown.is_none() => {
                let range = exactly(float.kind, float.to_f64().ok()?);
                let is_tiny = floats::is_subnormal(word) || range.low == 0.0 && !float.is_zero();
                return (!is_tiny).then(|| Self { samples: vec![word.clone().into()], range });
            }
            // A zero whose sign is open.
            _ if !word.is_undef() && word.possible().is_signed_min() => exactly(float.kind, 0.0),
            _ => return None,
        };
        let zeros = if range.holds_zero() { &[-0.0, 0.0][..] } else { &[] };
        let sample = |&number| Some(word_of(Float::from_f64(float.kind, number).ok()?).into());
        Some(Self { samples: [range.low, range.high].iter().chain(zeros).map(sample).collect::<Option<_>>()?, range })
    }

    fn is_settled(&self) -> bool {
        self.samples.len() == 1
    }
}

impl Estimate {
    fn holds_zero(&self) -> bool {
        self.low <= 0.0 && self.high >= 0.0
    }

    fn magnitude(&self) -> f64 {
        self.low.abs().max(self.high.abs())
    }
}

fn word_of(float: Float) -> Word {
    Word::new(Class::Float(float.kind), ApInt::from_u128(float.kind.bits(), float.bits))
}

fn exactly(kind: FloatKind, number: f64) -> Estimate {
    Estimate { kind, low: number, high: number, roundings: 0, reach: exponent_size(number) }
}

fn exponent_size(number: f64) -> f64 {
    if number == 0.0 { 0.0 } else { libm::log2(number.abs()).abs() }
}

/// The unit in the last place of 1, and how far below zero the exponent of a normal number may be. Bounds are `f64`,
/// so the wider kinds count as that.
fn precision(kind: FloatKind) -> (f64, f64) {
    match kind {
        FloatKind::Half => (1.0 / 1024.0, 14.0),
        FloatKind::BFloat => (1.0 / 128.0, 126.0),
        FloatKind::Float => (f32::EPSILON.into(), 126.0),
        _ => (f64::EPSILON, 1022.0),
    }
}

fn has_extremes_at_samples(operation: Operation, operands: &[Operand]) -> bool {
    use FloatPredicate::{Oeq, One, Ueq, Une};
    let [first, last] = [&operands[0], &operands[operands.len() - 1]];
    match operation {
        // A zero may count as the other one, which is on the far side of the cut.
        Operation::Intrinsic(Intrinsic::Atan2) => !first.range.holds_zero() && !last.range.holds_zero(),
        _ if operands.iter().all(Operand::is_settled) => true,
        Operation::Op(Op::FCmp(Oeq | One | Ueq | Une)) => {
            first.range.high < last.range.low || last.range.high < first.range.low
        }
        Operation::Intrinsic(Intrinsic::Tan) => false,
        Operation::Intrinsic(Intrinsic::Pow) => last.is_settled() || first.range.low > 0.0,
        Operation::Intrinsic(Intrinsic::IsFpClass) => !first.range.holds_zero(),
        _ => true,
    }
}

/// The results for every combination of the operands' samples, if none is poison.
fn sample(operation: Operation, flags: Flags, shape: Shape, operands: &[Operand]) -> Option<Vec<Word>> {
    let count = operands.iter().map(|operand| operand.samples.len()).product();
    let result = |mut case: usize| {
        let pick = |Operand { samples, .. }: &Operand| {
            let index = case % samples.len();
            case /= samples.len();
            samples[index].clone()
        };
        let args: Vec<Val> = operands.iter().map(pick).collect();
        evaluate(operation, flags & PROMISES, shape, &args).ok()?.as_word().cloned()
    };
    (0..count).map(result).collect()
}

/// Adds to `result`, which spans the samples' results, what an operation that rounds may lose.
fn add_error(operation: Operation, flags: Flags, operands: &[Operand], mut result: Estimate) -> Option<Estimate> {
    use Intrinsic::{Cos, Log, Log2, Log10, PowI, Sin};
    let (size, reach) = (|index: usize| operands[index].range.magnitude(), |index: usize| operands[index].range.reach);
    let (ulp, most_reach) = precision(result.kind);
    let id = if let Operation::Intrinsic(id) = operation { Some(id) } else { None };
    let own = if id == Some(PowI) { size(1).min(u32::MAX.into()) + 1.0 } else { 1.0 };
    let mut tolerance = ULPS * ulp * (f64::from(result.roundings) + own);
    let mut scale = result.magnitude();
    match rounding(operation)? {
        Rounding::None => return Some(result),
        Rounding::Sum => scale = size(0) + size(1),
        Rounding::Product => result.reach = (0..operands.len()).map(reach).sum(),
        Rounding::ProductAndSum => {
            (scale, result.reach) = (size(0) * size(1) + size(2), reach(2).max(reach(0) + reach(1)));
        }
        Rounding::Function => {
            // An approximate function, or an identity such as `exp(a) * exp(b) = exp(a + b)`, keeps half of the digits.
            if flags.intersects(INEXACT) {
                tolerance += ulp.sqrt();
                scale += f64::from(u8::from(matches!(id, Some(Sin | Cos | Log | Log2 | Log10))));
            }
            if matches!(id, Some(Sin | Cos)) {
                // Their slope is at most 1.
                let slack = operands[0].range.high - operands[0].range.low + ulp * size(0);
                (result.low, result.high) = (result.low - slack, result.high + slack);
            } else if scale == 0.0 && size(0) != 0.0 {
                // It may have underflowed.
                return None;
            }
        }
    }
    result.roundings = (result.roundings + 1).min(MAX_ROUNDINGS);
    result.reach = result.reach.max(exponent_size(scale));
    // A result that is subnormal may be flushed.
    let error = if scale == 0.0 { 0.0 } else { tolerance * scale + libm::exp2(-most_reach) };
    (result.low, result.high) = (result.low - error, result.high + error);
    let is_safe = scale.is_finite() && result.reach + exponent_size(result.roundings.into()) < most_reach - 1.0;
    // Beyond this, the estimate would not even tell a number from its double.
    (is_safe && tolerance < 0.25).then_some(result)
}

impl Machine<'_> {
    /// The result of a library function that has no intrinsic, where its call has flags that let it be approximate.
    pub(super) fn approximately(&mut self, flags: Flags, exact: &Word) -> Option<Val> {
        let exponent = Word::int(32, 0).into();
        // Scaling by 2 to the 0 is the function that changes nothing.
        self.estimate(Intrinsic::LdExp.into(), flags, exact.shape(), &[exact.clone().into(), exponent])
    }

    /// The result of an operation that is inexact or has an estimate among its operands, if it can be bounded.
    pub(super) fn estimate(&mut self, operation: Operation, flags: Flags, shape: Shape, args: &[Val]) -> Option<Val> {
        let result = self.enclose(operation, flags, shape, args);
        self.world.is_approximate = true;
        self.world.has_lost_bounds |= result.is_none();
        result
    }

    fn enclose(&mut self, operation: Operation, flags: Flags, shape: Shape, args: &[Val]) -> Option<Val> {
        let is_exact = rounding(operation)? == Rounding::None;
        let operands: Vec<Operand> = args.iter().map(|arg| Operand::new(arg.as_word()?)).collect::<Option<_>>()?;
        has_extremes_at_samples(operation, &operands).then_some(())?;
        let results = sample(operation, flags, shape, &operands)?;
        self.steps += results.len() as u64;
        let is_certain = is_exact && results.iter().all(|result| *result == results[0]);
        let Class::Float(kind) = shape.class else { return is_certain.then(|| results[0].clone().into()) };

        let ranges = || operands.iter().map(|operand| operand.range);
        let mut result = Estimate {
            kind,
            low: f64::INFINITY,
            high: f64::NEG_INFINITY,
            roundings: ranges().map(|range| range.roundings).sum::<u32>().min(MAX_ROUNDINGS),
            reach: ranges().map(|range| range.reach).fold(0.0, f64::max),
        };
        for word in &results {
            let number = word.as_float()?.to_f64().ok().filter(|number| number.is_finite())?;
            (result.low, result.high) = (result.low.min(number), result.high.max(number));
        }
        if ranges().any(|range| range.low.is_nan()) {
            return None;
        } else if is_certain && result.low != 0.0 {
            return Some(results[0].clone().into());
        } else if kind.bits() > 64 {
            (result.low, result.high) = (result.low.next_down(), result.high.next_up());
        }
        let result = add_error(operation, flags, &operands, result)?;
        Some(self.world.bind(Word::unknown(shape, true), Bound::Near(result)).into())
    }
}
