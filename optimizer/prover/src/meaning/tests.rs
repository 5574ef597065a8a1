//! Holds the meaning of each operation to [`eval`], on seeded edge and random values.

use llathe_ir::eval::{self, Fault, Float, Outcome, Scalar as Value, ScalarType};
use llathe_ir::{ApInt, BinOp, CastOp, Flags, FloatKind, FloatPredicate, IntPredicate, Intrinsic, Op, Random, Type};

use super::{Meaning, Operation};
use crate::terms::trial::{Trial, Way, edgy};
use crate::terms::{Format, Scalar, Term};

const WIDTHS: [u32; 7] = [1, 2, 3, 8, 33, 64, 128];
/// Each kind that has circuits, and the width of its exponent.
const KINDS: [(FloatKind, u32); 5] = [
    (FloatKind::Half, 5),
    (FloatKind::BFloat, 8),
    (FloatKind::Float, 8),
    (FloatKind::Double, 11),
    (FloatKind::Fp128, 15),
];
/// The fast-math flags that allow no other values.
const FINITE: Flags = Flags::NNAN.union(Flags::NINF);
/// How many sets of operands each case is tried on without the solver.
const ROUNDS: u32 = 40;

#[derive(Clone, Copy, Debug)]
struct Case<'a> {
    operation: Operation,
    flags: Flags,
    operands: &'a [Type],
    result: Type,
}

fn width(ty: Type) -> u32 {
    ty.int_width().or(ty.float_kind().map(FloatKind::bits)).unwrap()
}

/// Tries an operation with every subset of `flags`.
fn check(random: &mut Random, operation: Operation, flags: Flags, operands: &[Type], result: Type) {
    // The circuits of these grow with the square of the width.
    let is_large = match operation {
        Operation::Op(Op::Binary(op)) => op.is_division() || matches!(op, BinOp::Mul | BinOp::FMul | BinOp::FDiv),
        Operation::Intrinsic(id) => {
            matches!(id, Intrinsic::SMulWithOverflow | Intrinsic::UMulWithOverflow | Intrinsic::Ctlz | Intrinsic::Cttz)
        }
        Operation::Op(_) => false,
    };
    let size = width(operands[0]).max(width(result));
    let cost = size * if is_large { size / 4 } else { 1 } * if result.is_float() { 4 } else { 1 };
    // This leaves products and quotients of `fp128` to folding, which makes them of the same terms.
    let solved = if cost > 4096 { 0 } else { (128 / cost.max(16)).max(1) };
    let subsets =
        flags.iter().fold(vec![Flags::empty()], |all, flag| all.iter().flat_map(|&it| [it, it | flag]).collect());
    for subset in subsets {
        let case = Case { operation, flags: subset, operands, result };
        // With all flags, the circuit has every part that it has with some.
        let solved = if cost > 256 && subset != flags { 0 } else { solved };
        for (way, rounds) in [(Way::Folding, ROUNDS), (Way::Substitution, ROUNDS), (Way::Circuits, solved)] {
            (0..rounds).for_each(|_| case.try_once(random, way));
        }
    }
}

impl Case<'_> {
    fn try_once(self, random: &mut Random, way: Way) {
        let (mut trial, mut args, mut values) = (Trial::new(way), Vec::new(), Vec::new());
        // A constant operand gives other terms than an unknown one.
        let constant = match self.operation {
            Operation::Intrinsic(Intrinsic::IsFpClass) => 1,
            _ if self.operands.len() == 1 || way == Way::Circuits && width(self.result) > 8 => usize::MAX,
            _ => random.index(2 * self.operands.len()),
        };
        for (index, (&ty, bits)) in self.operands.iter().zip(self.operand_bits(random)).enumerate() {
            let is_poison = random.one_in(if way == Way::Circuits { 64 } else { 16 });
            let [term, poison] = [&bits, &ApInt::from_bool(is_poison)]
                .map(|value| if index == constant { trial.terms.constant(value.clone()) } else { trial.input(value) });
            args.push(Scalar::new(term, poison));
            values.push(match ty.float_kind() {
                _ if is_poison => Value::Poison,
                Some(kind) => Value::Float(Float::new(kind, bits.low_u128())),
                None => Value::Int(bits),
            });
        }
        let Self { operation, flags, result: ty, .. } = self;
        let (terms, operand_type, is_plain) = (&mut trial.terms, self.operands[0], random.one_in(2));
        let meaning = Meaning { terms, operation, flags, ty, operand_type, key: 0, choice: 0, is_plain };
        let (found, undefined) = meaning.apply(&args).unwrap_or_else(|| panic!("{self:?} has no meaning"));
        let wanted = self.evaluate(&values);
        let claim = self.agrees(&mut trial, found, undefined, &wanted);
        assert!(trial.holds(claim), "by {way:?}, {self:?} of {values:x?} is not {wanted:x?}");
    }

    fn agrees(self, trial: &mut Trial, found: Scalar, undefined: Term, wanted: &Outcome) -> Term {
        let only_moves_bits = matches!(self.operation, Operation::Op(Op::FNeg) | Operation::Intrinsic(_));
        let has_bits = match wanted {
            Err(Fault::Undefined) => return undefined,
            Err(fault) => panic!("{self:?}: {fault}"),
            Ok(Value::Poison) => return trial.terms.and_not(found.poison, undefined),
            Ok(Value::Int(bits)) => trial.has_value(found.bits, bits),
            Ok(Value::Float(it)) if it.is_nan() && !only_moves_bits => {
                trial.terms.is_nan(Format::of(it.kind).unwrap(), found.bits)
            }
            Ok(Value::Float(it)) => trial.has_value(found.bits, &ApInt::from_u128(it.kind.bits(), it.bits)),
        };
        let fails = trial.terms.or(found.poison, undefined);
        trial.terms.and_not(has_bits, fails)
    }

    fn evaluate(self, args: &[Value]) -> Outcome {
        let to = self.result.float_kind().map_or(ScalarType::Int(width(self.result)), ScalarType::Float);
        match self.operation {
            Operation::Op(Op::Binary(op)) => eval::binary(op, self.flags, &args[0], &args[1]),
            Operation::Op(Op::ICmp(predicate)) => eval::icmp(predicate, self.flags, &args[0], &args[1]),
            Operation::Op(Op::FCmp(predicate)) => eval::fcmp(predicate, self.flags, &args[0], &args[1]),
            Operation::Op(Op::Cast(op)) => eval::cast(op, self.flags, &args[0], to),
            Operation::Op(_) => eval::fneg(self.flags, &args[0]),
            Operation::Intrinsic(_) if args.contains(&Value::Poison) => Ok(Value::Poison),
            Operation::Intrinsic(id) => eval::intrinsic(id, self.flags, args, to),
        }
    }

    /// Operands at the edges, which at times are close to each other or to each other's negation.
    fn operand_bits(self, random: &mut Random) -> Vec<ApInt> {
        let draw = |&ty: &Type| match ty.float_kind() {
            Some(kind) => self.float_bits(random, kind),
            None => edgy(random, width(ty)),
        };
        let mut all: Vec<ApInt> = self.operands.iter().map(draw).collect();
        if let [a, b] = &mut all[..]
            && a.width() == b.width()
            && self.operation != Operation::Intrinsic(Intrinsic::IsFpClass)
            && random.one_in(4)
        {
            let choices = [a.clone(), -&*a, &*a ^ &ApInt::signed_min(a.width())];
            *b = random.pick(&choices).offset(random.pick(&[-1, 0, 1]));
        }
        all
    }

    fn float_bits(self, random: &mut Random, kind: FloatKind) -> ApInt {
        let exponent_bits = |kind| KINDS.iter().find(|it| it.0 == kind).unwrap().1;
        let bias = |kind| (1i64 << (exponent_bits(kind) - 1)) - 1;
        let (bits, fraction_bits) = (kind.bits(), kind.bits() - 1 - exponent_bits(kind));
        // The exponents at which the result starts to overflow, or to vanish.
        let (largest, least) = match self.result.float_kind() {
            Some(to) => (bias(to), -bias(to) - random.below((to.bits() - exponent_bits(to)).into()) as i64),
            None => (width(self.result).into(), 0),
        };
        let [near, anywhere] = [fraction_bits + 4, 1 << 16].map(|bound| random.below(bound.into()) as i64);
        let exponent = match random.below(4) {
            0 => random.pick(&[-bias(kind), bias(kind) + 1]),
            _ => random.pick(&[0, near, -near, largest, least, -bias(kind), anywhere]) + random.below(3) as i64 - 1,
        };
        let field = ApInt::from_i64(exponent_bits(kind), exponent + bias(kind)).zext(bits).shl(fraction_bits);
        let fraction = if random.one_in(4) { ApInt::zero(fraction_bits) } else { edgy(random, fraction_bits) };
        &(&field | &fraction.zext(bits)) | &random.int(bits).shl(bits - 1)
    }
}

#[test]
fn integer_operators() {
    use BinOp::*;
    let families: [(&[BinOp], Flags); 4] = [
        (&[Add, Sub, Mul, Shl], Flags::NUW | Flags::NSW),
        (&[UDiv, SDiv, LShr, AShr], Flags::EXACT),
        (&[Or], Flags::DISJOINT),
        (&[URem, SRem, And, Xor], Flags::empty()),
    ];
    let random = &mut Random::new(1);
    for ty in WIDTHS.map(Type::int) {
        for (ops, flags) in families {
            ops.iter().for_each(|&op| check(random, Operation::Op(Op::Binary(op)), flags, &[ty, ty], ty));
        }
    }
}

#[test]
fn integer_comparisons_and_casts() {
    let random = &mut Random::new(2);
    for ty in WIDTHS.map(Type::int) {
        for &predicate in IntPredicate::ALL {
            check(random, Operation::Op(Op::ICmp(predicate)), Flags::SAMESIGN, &[ty, ty], Type::I1);
        }
        for wide in WIDTHS.map(Type::int).into_iter().filter(|&wide| width(wide) > width(ty)) {
            check(random, Operation::Op(Op::Cast(CastOp::Trunc)), Flags::NUW | Flags::NSW, &[wide], ty);
            check(random, Operation::Op(Op::Cast(CastOp::ZExt)), Flags::NNEG, &[ty], wide);
            check(random, Operation::Op(Op::Cast(CastOp::SExt)), Flags::empty(), &[ty], wide);
        }
    }
}

#[test]
fn integer_intrinsics() {
    use Intrinsic::*;
    let random = &mut Random::new(3);
    let checked =
        [SAddWithOverflow, UAddWithOverflow, SSubWithOverflow, USubWithOverflow, SMulWithOverflow, UMulWithOverflow];
    for ty in WIDTHS.map(Type::int) {
        let families: [(&[Intrinsic], &[Type], Type); 8] = [
            (&[CtPop, BitReverse], &[ty], ty),
            (if width(ty).is_multiple_of(16) { &[BSwap] } else { &[] }, &[ty], ty),
            (&[Abs, Ctlz, Cttz], &[ty, Type::I1], ty),
            (&[Expect, SMax, UMax, SMin, UMin, SAddSat, UAddSat, SSubSat, USubSat, SShlSat, UShlSat], &[ty, ty], ty),
            (&[SCmp, UCmp], &[ty, ty], Type::int(2)),
            (&[SCmp, UCmp], &[ty, ty], Type::int(32)),
            (&checked, &[ty, ty], Type::I1),
            (&[FShl, FShr], &[ty, ty, ty], ty),
        ];
        for (ids, operands, result) in families {
            ids.iter().for_each(|&id| check(random, Operation::Intrinsic(id), Flags::empty(), operands, result));
        }
    }
}

#[test]
fn floating_point_arithmetic() {
    let random = &mut Random::new(4);
    for ty in KINDS.map(|(kind, _)| Type::float(kind)) {
        for op in [BinOp::FAdd, BinOp::FSub, BinOp::FMul, BinOp::FDiv] {
            check(random, Operation::Op(Op::Binary(op)), FINITE, &[ty, ty], ty);
        }
    }
}

#[test]
fn floating_point_signs_and_comparisons() {
    let random = &mut Random::new(5);
    for ty in KINDS.map(|(kind, _)| Type::float(kind)) {
        for &predicate in FloatPredicate::ALL {
            check(random, Operation::Op(Op::FCmp(predicate)), FINITE, &[ty, ty], Type::I1);
        }
        check(random, Operation::Op(Op::FNeg), FINITE, &[ty], ty);
        check(random, Operation::Intrinsic(Intrinsic::FAbs), FINITE, &[ty], ty);
        check(random, Operation::Intrinsic(Intrinsic::ArithmeticFence), FINITE, &[ty], ty);
        check(random, Operation::Intrinsic(Intrinsic::CopySign), FINITE, &[ty, ty], ty);
        check(random, Operation::Intrinsic(Intrinsic::IsFpClass), Flags::empty(), &[ty, Type::int(32)], Type::I1);
    }
}

#[test]
fn floating_point_conversions() {
    let (random, cast) = (&mut Random::new(6), |op| Operation::Op(Op::Cast(op)));
    let floats = KINDS.map(|(kind, _)| Type::float(kind));
    for ty in floats {
        for wide in floats.into_iter().filter(|&wide| width(wide) > width(ty)) {
            check(random, cast(CastOp::FpExt), FINITE, &[ty], wide);
            check(random, cast(CastOp::FpTrunc), FINITE, &[wide], ty);
        }
        for int in [1, 3, 8, 33, 64, 128].map(Type::int) {
            check(random, cast(CastOp::UiToFp), Flags::NNEG, &[int], ty);
            check(random, cast(CastOp::SiToFp), Flags::empty(), &[int], ty);
            check(random, cast(CastOp::FpToUi), Flags::empty(), &[ty], int);
            check(random, cast(CastOp::FpToSi), Flags::empty(), &[ty], int);
        }
    }
}
