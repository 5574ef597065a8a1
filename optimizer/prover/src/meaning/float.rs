//! Floating-point operations. Those that IEEE 754 defines exactly have their circuits, unless a fast-math flag lets
//! them be inexact. Any other is an unknown function.

use llathe_ir::eval::{self, Float, ScalarType};
use llathe_ir::{ApInt, BinOp, CastOp, Flags, FloatKind, FloatPredicate, Intrinsic, Op, Type};

use super::{Meaning, Operation};
use crate::terms::{Args, Format, Role, Rounded, Scalar, Term, Terms};

/// The flags that allow other values, where `nnan` and `ninf` allow poison.
const LOOSE: Flags = Flags::FAST.difference(Flags::NNAN).difference(Flags::NINF);

fn format(ty: Type) -> Option<Format> {
    Format::of(ty.float_kind()?)
}

impl Meaning<'_> {
    pub(super) fn float(&mut self, args: &[Term]) -> Option<Scalar> {
        // Only `nsz` touches what does not round, and not even that a comparison.
        let loose = match self.operation {
            Operation::Op(Op::FCmp(_)) | Operation::Intrinsic(Intrinsic::IsFpClass) => Flags::empty(),
            Operation::Op(Op::FNeg) | Operation::Intrinsic(Intrinsic::FAbs | Intrinsic::CopySign) => Flags::NSZ,
            _ => LOOSE,
        };
        let exact = (self.is_plain || !self.flags.intersects(loose)).then(|| self.exact(args)).flatten();
        let mut result = exact.or_else(|| self.folded(args)).or_else(|| {
            let width = self.ty.int_width().or(self.ty.float_kind().map(FloatKind::bits))?;
            let (t, name) = (&mut *self.terms, Role::Float.at(self.key).part(self.choice as usize));
            // Of a kind without a format, not even a conversion's range or the class of a value is known.
            let is_opaque = [self.ty, self.operand_type].iter().any(|&ty| ty.is_float() && format(ty).is_none());
            let may_fail = is_opaque
                && (!self.flags.is_empty()
                    || self.ty.is_int() && self.ty != Type::I1
                    || matches!(self.operation, Operation::Op(Op::Cast(CastOp::FpToSi | CastOp::FpToUi))));
            let poison = if may_fail { t.apply(name.poison(), 1, args) } else { Term::FALSE };
            Some(Scalar::new(t.apply(name, width, args), poison))
        })?;
        let floats = args.iter().take(self.float_operands(args.len())).map(|&arg| (self.operand_type, arg));
        for (ty, value) in floats.chain([(self.ty, result.bits)]) {
            let broken = format(ty).map_or(Term::FALSE, |format| breaks(self.terms, format, self.flags, value));
            result.poison = self.terms.or(result.poison, broken);
        }
        Some(result)
    }

    /// The evaluator's result on constants, which is one that the old version may pick.
    fn folded(&mut self, args: &[Term]) -> Option<Scalar> {
        let (kind, floats) =
            (self.operand_type.float_kind().filter(|_| self.is_plain)?, self.float_operands(args.len()));
        let operand = |(index, &arg)| {
            let bits = self.terms.value(arg)?;
            Some(if index < floats {
                eval::Scalar::Float(Float::new(kind, bits.low_u128()))
            } else {
                eval::Scalar::Int(bits.clone())
            })
        };
        let args: Vec<eval::Scalar> = args.iter().enumerate().map(operand).collect::<Option<_>>()?;
        let ty = self.ty.float_kind().map(ScalarType::Float).or(self.ty.int_width().map(ScalarType::Int))?;
        let result = match self.operation {
            Operation::Op(Op::Binary(op)) => eval::binary(op, Flags::empty(), &args[0], &args[1]),
            Operation::Intrinsic(id) => eval::intrinsic(id, Flags::empty(), &args, ty),
            Operation::Op(_) => return None,
        };
        let bits = match result.ok()? {
            eval::Scalar::Int(bits) => bits,
            eval::Scalar::Float(float) => ApInt::from_u128(float.kind.bits(), float.bits),
            eval::Scalar::Poison => return None,
        };
        Some(Scalar::defined(self.terms.constant(bits)))
    }

    /// How many of the operands have the type of the first.
    fn float_operands(&self, count: usize) -> usize {
        use Intrinsic::{IsFpClass, LdExp, PowI};
        if matches!(self.operation, Operation::Intrinsic(IsFpClass | LdExp | PowI)) { 1 } else { count }
    }

    fn exact(&mut self, args: &[Term]) -> Option<Scalar> {
        let (t, a, (to, from)) = (&mut *self.terms, args[0], (format(self.ty), format(self.operand_type)));
        let has_one_sign = self.ty.float_kind() != Some(FloatKind::PpcFp128);
        let bits = match self.operation {
            Operation::Op(Op::FNeg) if has_one_sign => negate(t, a),
            Operation::Intrinsic(Intrinsic::FAbs) if has_one_sign => with_sign(t, a, Term::FALSE),
            Operation::Intrinsic(Intrinsic::CopySign) if has_one_sign => {
                let sign = t.sign(args[1]);
                with_sign(t, a, sign)
            }
            Operation::Intrinsic(Intrinsic::ArithmeticFence) => a,
            Operation::Intrinsic(Intrinsic::IsFpClass) => has_class(t, from?, a, t.value(args[1])?.low_u128() as u32),
            Operation::Op(Op::FCmp(predicate)) => compare(t, from?, predicate, a, args[1]),
            Operation::Op(Op::Binary(op)) => {
                let (operation, b) = match op {
                    BinOp::FAdd => (Rounded::Add(to?), args[1]),
                    BinOp::FSub => (Rounded::Add(to?), negate(t, args[1])),
                    BinOp::FMul => (Rounded::Mul(to?), args[1]),
                    BinOp::FDiv => (Rounded::Div(to?), args[1]),
                    _ => return None,
                };
                let result = t.rounded(operation, &[a, b]);
                self.with_any_nan(result, args)?
            }
            Operation::Op(Op::Cast(CastOp::FpExt | CastOp::FpTrunc)) => {
                let result = t.rounded(Rounded::Convert { from: from?, to: to? }, &[a]);
                self.with_any_nan(result, args)?
            }
            Operation::Op(Op::Cast(op @ (CastOp::SiToFp | CastOp::UiToFp))) => {
                let is_negative = if self.flags.contains(Flags::NNEG) { t.sign(a) } else { Term::FALSE };
                let operation = Rounded::FromInt { to: to?, signed: op == CastOp::SiToFp };
                return Some(Scalar::new(t.rounded(operation, &[a]), is_negative));
            }
            Operation::Op(Op::Cast(op @ (CastOp::FpToSi | CastOp::FpToUi))) => {
                let (bits, fits) = t.float_to_int(from?, a, self.ty.int_width()?, op == CastOp::FpToSi);
                return Some(Scalar::new(bits, t.not(fits)));
            }
            _ => return None,
        };
        Some(Scalar::defined(bits))
    }

    /// Opens up the sign and payload of a NaN.
    fn with_any_nan(&mut self, result: Term, args: &[Term]) -> Option<Term> {
        let (t, to, from) = (&mut *self.terms, format(self.ty)?, format(self.operand_type)?);
        let pick = t.variable(Role::Nan.at(self.choice), t.width(result));
        // Only a signaling operand can give a signaling result.
        let signals: Args = args.iter().map(|&arg| t.is_signaling(from, arg)).collect();
        let (may_signal, does_signal) = (t.any(signals), t.is_signaling(to, pick));
        let conditions = [t.is_nan(to, pick), t.implies(does_signal, may_signal)];
        let (is_allowed, canonical) = (t.all(conditions), t.canonical_nan(to));
        let mut nan = t.ite(is_allowed, pick, canonical);
        for &arg in args.iter().filter(|_| self.is_plain) {
            let (is_nan, unchanged) = (t.is_nan(from, arg), t.convert_nan(from, to, arg));
            nan = t.ite(is_nan, unchanged, nan);
        }
        let is_nan = t.is_nan(to, result);
        Some(t.ite(is_nan, nan, result))
    }
}

/// What the fast-math flags of a `select`, phi or call make of the value that it passes on.
pub(crate) fn passed_float(t: &mut Terms, ty: Type, flags: Flags, choice: u32, mut value: Scalar) -> Option<Scalar> {
    let broken = breaks(t, format(ty)?, flags, value.bits);
    value.poison = t.or(value.poison, broken);
    if flags.contains(Flags::NSZ) {
        let (is_zero, own) = (t.is_float_zero(value.bits), t.sign(value.bits));
        let any = t.variable(Role::SignOfZero.at(choice), 1);
        let sign = t.ite(is_zero, any, own);
        value.bits = with_sign(t, value.bits, sign);
    }
    Some(value)
}

fn breaks(t: &mut Terms, format: Format, flags: Flags, a: Term) -> Term {
    let is_nan = if flags.contains(Flags::NNAN) { t.is_nan(format, a) } else { Term::FALSE };
    let is_infinite = if flags.contains(Flags::NINF) { t.is_infinite(format, a) } else { Term::FALSE };
    t.or(is_nan, is_infinite)
}

fn with_sign(t: &mut Terms, a: Term, sign: Term) -> Term {
    let magnitude = t.magnitude(a);
    t.concat(&[magnitude, sign])
}

fn negate(t: &mut Terms, a: Term) -> Term {
    let sign = t.sign(a);
    let opposite = t.not(sign);
    with_sign(t, a, opposite)
}

fn compare(t: &mut Terms, format: Format, predicate: FloatPredicate, a: Term, b: Term) -> Term {
    let (nans, zeros) = ([a, b].map(|it| t.is_nan(format, it)), [a, b].map(|it| t.is_float_zero(it)));
    let (is_unordered, are_zero, are_same) = (t.any(nans), t.all(zeros), t.eq(a, b));
    let is_equal = t.or(are_zero, are_same);
    // With the magnitudes of negative numbers inverted, the bits are in the order of the numbers.
    let [a, b] = [a, b].map(|it| {
        let (sign, magnitude) = (t.sign(it), t.magnitude(it));
        let inverted = t.not(magnitude);
        let pieces = [t.ite(sign, inverted, magnitude), t.not(sign)];
        t.concat(&pieces)
    });
    let holds = |relation: FloatPredicate| Term::from(predicate as u8 & relation as u8 != 0);
    let is_less = t.ult(a, b);
    let cases = [(is_less, FloatPredicate::Olt), (is_equal, FloatPredicate::Oeq), (is_unordered, FloatPredicate::Uno)];
    cases
        .into_iter()
        .fold(holds(FloatPredicate::Ogt), |rest, (applies, relation)| t.ite(applies, holds(relation), rest))
}

/// Whether `a` is in one of the classes of a mask as `llvm.is.fpclass` takes it.
pub(crate) fn has_class(t: &mut Terms, format: Format, a: Term, mask: u32) -> Term {
    let wanted = |bit: u32| Term::from(mask >> bit & 1 != 0);
    let (sign, signals) = (t.sign(a), t.is_signaling(format, a));
    // The classes of numbers are mirrored around the two zeros, which are bits 5 and 6.
    let [zero, subnormal, normal, infinite] = [0, 1, 2, 3].map(|step| t.ite(sign, wanted(5 - step), wanted(6 + step)));
    let cases = [
        (t.is_tiny(format, a), subnormal),
        (t.is_float_zero(a), zero),
        (t.is_infinite(format, a), infinite),
        (t.is_nan(format, a), t.ite(signals, wanted(0), wanted(1))),
    ];
    cases.into_iter().fold(normal, |rest, (applies, answer)| t.ite(applies, answer, rest))
}
