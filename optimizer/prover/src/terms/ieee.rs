//! IEEE 754 arithmetic on bit vectors, rounded to nearest with ties to even.

use llathe_ir::{ApInt, FloatKind};

use super::{Kind, Term, Terms, ordered};

/// The width in which exponents are computed. It holds that of any product or quotient, and of any integer.
const EXPONENT_BITS: u32 = 20;

/// A binary interchange format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Format {
    exponent: u8,
    fraction: u8,
}

/// An operation that rounds. Where its result is a NaN, that is the [canonical](Terms::canonical_nan) one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rounded {
    Add(Format),
    Mul(Format),
    Div(Format),
    Convert { from: Format, to: Format },
    FromInt { to: Format, signed: bool },
}

/// The number `significand * 2^exponent`.
#[derive(Clone, Copy)]
struct Unpacked {
    exponent: Term,
    significand: Term,
}

impl Format {
    pub fn of(kind: FloatKind) -> Option<Self> {
        let exponent = match kind {
            FloatKind::Half => 5,
            FloatKind::BFloat | FloatKind::Float => 8,
            FloatKind::Double => 11,
            FloatKind::Fp128 => 15,
            FloatKind::X86Fp80 | FloatKind::PpcFp128 => return None,
        };
        Some(Self { exponent, fraction: kind.bits() as u8 - 1 - exponent })
    }

    fn width(self) -> u32 {
        1 + u32::from(self.exponent) + self.fraction()
    }

    fn fraction(self) -> u32 {
        self.fraction.into()
    }

    fn bias(self) -> i64 {
        (1 << (self.exponent - 1)) - 1
    }

    /// The bits of infinity, without a sign.
    fn infinity(self) -> ApInt {
        ApInt::low_bits(self.width() - 1, self.exponent.into()).shl(self.fraction())
    }
}

impl Terms {
    pub fn magnitude(&mut self, a: Term) -> Term {
        self.extract(a, 0, self.width(a) - 1)
    }

    pub fn is_nan(&mut self, format: Format, a: Term) -> Term {
        let (infinity, magnitude) = (self.constant(format.infinity()), self.magnitude(a));
        self.ult(infinity, magnitude)
    }

    pub fn is_infinite(&mut self, format: Format, a: Term) -> Term {
        let (infinity, magnitude) = (self.constant(format.infinity()), self.magnitude(a));
        self.eq(infinity, magnitude)
    }

    pub fn is_float_zero(&mut self, a: Term) -> Term {
        let magnitude = self.magnitude(a);
        self.is(magnitude, 0)
    }

    pub fn is_signaling(&mut self, format: Format, a: Term) -> Term {
        let (is_nan, is_quiet) = (self.is_nan(format, a), self.bit(a, format.fraction() - 1));
        self.and_not(is_nan, is_quiet)
    }

    /// Whether it is subnormal or zero.
    pub fn is_tiny(&mut self, format: Format, a: Term) -> Term {
        let field = self.extract(a, format.fraction(), format.exponent.into());
        self.is(field, 0)
    }

    pub fn canonical_nan(&mut self, format: Format) -> Term {
        self.constant(
            &format.infinity().zext(format.width()) | &ApInt::single_bit(format.width(), format.fraction() - 1),
        )
    }

    /// A NaN with its sign, and the highest bits of its fraction. It is made quiet only if none of them is set.
    pub fn convert_nan(&mut self, from: Format, to: Format, a: Term) -> Term {
        if from == to {
            return a;
        }
        let kept = from.fraction().min(to.fraction());
        let fraction = self.extract(a, from.fraction() - kept, kept);
        let (is_empty, quiet) = (self.is(fraction, 0), self.constant(ApInt::signed_min(kept)));
        let pieces = [self.ite(is_empty, quiet, fraction), self.int(to.exponent.into(), -1), self.sign(a)];
        let high = self.concat(&pieces);
        let high = self.resize(high, to.width(), false);
        self.scale(high, &ApInt::single_bit(to.width(), to.fraction() - kept))
    }

    pub fn rounded(&mut self, operation: Rounded, args: &[Term]) -> Term {
        use Rounded::*;
        match operation {
            _ if args.iter().all(|&arg| self.value(arg).is_some()) => self.expand_float(operation, args),
            Add(to) | Mul(to) => self.node(Kind::Float(operation), to.width(), &ordered(args[0], args[1])),
            Div(to) | Convert { to, .. } | FromInt { to, .. } => self.node(Kind::Float(operation), to.width(), args),
        }
    }

    /// The integer part, and whether there is one that fits.
    pub fn float_to_int(&mut self, format: Format, a: Term, width: u32, signed: bool) -> (Term, Term) {
        let Unpacked { exponent, significand } = self.unpack(format, a);
        // There is room for any shift that leaves a number which could fit.
        let wide = (self.width(significand) + width + 1).max(EXPONENT_BITS);
        let significand = self.resize(significand, wide, false);
        let (is_fraction, amount) = (self.sign(exponent), self.abs(exponent));
        let (amount, limit) = (self.resize(amount, wide, false), self.int(wide, width.into()));
        let (down, up) = (self.shift(Kind::LShr, significand, amount), self.shift(Kind::Shl, significand, amount));
        let (whole, sign) = (self.ite(is_fraction, down, up), self.sign(a));
        let whole = self.negate_if(sign, whole);
        let is_near = self.ult(amount, limit);
        let special = [self.is_nan(format, a), self.is_infinite(format, a)];
        let is_special = self.any(special);
        let conditions = [self.or(is_fraction, is_near), self.not(is_special), self.fits(whole, width, signed)];
        (self.extract(whole, 0, width), self.all(conditions))
    }

    pub(super) fn expand_float(&mut self, operation: Rounded, args: &[Term]) -> Term {
        let a = args[0];
        match operation {
            Rounded::Add(format) => self.float_sum(format, a, args[1]),
            Rounded::Mul(format) => self.float_product(format, a, args[1], false),
            Rounded::Div(format) => self.float_product(format, a, args[1], true),
            Rounded::Convert { from, to } => {
                let number = self.unpack(from, a);
                let [sign, is_infinite, is_nan] = [self.sign(a), self.is_infinite(from, a), self.is_nan(from, a)];
                self.pack(to, sign, number, is_infinite, is_nan)
            }
            Rounded::FromInt { to, signed } => {
                let sign = if signed { self.sign(a) } else { Term::FALSE };
                let number = Unpacked { exponent: self.int(EXPONENT_BITS, 0), significand: self.negate_if(sign, a) };
                self.pack(to, sign, number, Term::FALSE, Term::FALSE)
            }
        }
    }

    fn float_sum(&mut self, format: Format, a: Term, b: Term) -> Term {
        let magnitudes = [self.magnitude(a), self.magnitude(b)];
        let swaps = self.ult(magnitudes[0], magnitudes[1]);
        let (large, small) = (self.ite(swaps, b, a), self.ite(swaps, a, b));
        let signs = [self.sign(a), self.sign(b)];
        let subtracts = self.xor(signs[0], signs[1]);
        let [first, second] = [large, small].map(|operand| self.unpack(format, operand));
        // Three more bits below keep what rounding needs, and one above takes the carry.
        let guard = self.int(3, 0);
        let [x, y] = [first, second].map(|it| self.concat(&[guard, it.significand, Term::FALSE]));
        let gap = self.sub(first.exponent, second.exponent);
        let y = self.shift_sticky(y, gap);
        let y = self.negate_if(subtracts, y);
        let sum = Unpacked { exponent: self.offset(first.exponent, -3), significand: self.add(x, y) };
        let (is_zero, both, sign) = (self.is(sum.significand, 0), self.all(signs), self.sign(large));
        let sign = self.ite(is_zero, both, sign);
        let cancels = self.is_infinite(format, small);
        let (is_nan, cancels) = (self.is_nan(format, large), self.and(cancels, subtracts));
        let (is_infinite, is_nan) = (self.is_infinite(format, large), self.or(is_nan, cancels));
        self.pack(format, sign, sum, is_infinite, is_nan)
    }

    fn float_product(&mut self, format: Format, a: Term, b: Term, divides: bool) -> Term {
        let [x, y] = [a, b].map(|operand| self.unpack(format, operand));
        let precision = format.fraction() + 1;
        let [zero_a, mut zero_b] = [a, b].map(|operand| self.is_float_zero(operand));
        let [infinite_a, mut infinite_b] = [a, b].map(|operand| self.is_infinite(format, operand));
        let mut number = if divides {
            // Dividing by zero acts as multiplying by infinity, and the other way round.
            (zero_b, infinite_b) = (infinite_b, zero_b);
            let ([x, y], room) = ([x, y].map(|it| self.normalize(it)), self.int(precision + 2, 0));
            let (dividend, divisor) = (self.concat(&[room, x.significand]), self.concat(&[y.significand, room]));
            let [quotient, rest] = [Kind::UDiv, Kind::URem].map(|kind| self.divide(kind, dividend, divisor));
            let pieces = [self.is_not(rest, 0), self.extract(quotient, 0, precision + 3)];
            let exponent = self.sub(x.exponent, y.exponent);
            Unpacked { exponent: self.offset(exponent, -i64::from(precision + 3)), significand: self.concat(&pieces) }
        } else {
            let factors = [x, y].map(|it| self.resize(it.significand, 2 * precision, false));
            Unpacked { exponent: self.add(x.exponent, y.exponent), significand: self.mul(factors[0], factors[1]) }
        };
        let zero = self.like(number.significand, 0);
        number.significand = self.ite(zero_b, zero, number.significand);
        let (is_infinite, is_zero) = (self.or(infinite_a, infinite_b), self.or(zero_a, zero_b));
        let invalid = [self.is_nan(format, a), self.is_nan(format, b), self.and(is_infinite, is_zero)];
        let (is_nan, signs) = (self.any(invalid), [self.sign(a), self.sign(b)]);
        let sign = self.xor(signs[0], signs[1]);
        self.pack(format, sign, number, is_infinite, is_nan)
    }

    fn unpack(&mut self, format: Format, a: Term) -> Unpacked {
        let (is_tiny, field) = (self.is_tiny(format, a), self.extract(a, format.fraction(), format.exponent.into()));
        let one = self.like(field, 1);
        let field = self.ite(is_tiny, one, field);
        let field = self.resize(field, EXPONENT_BITS, false);
        let pieces = [self.extract(a, 0, format.fraction()), self.not(is_tiny)];
        Unpacked {
            exponent: self.offset(field, -format.bias() - i64::from(format.fraction)),
            significand: self.concat(&pieces),
        }
    }

    /// The same number with the highest bit of its significand set, unless it is zero.
    fn normalize(&mut self, number: Unpacked) -> Unpacked {
        let zeros = self.leading_zeros(number.significand);
        let significand = self.shift(Kind::Shl, number.significand, zeros);
        let zeros = self.resize(zeros, EXPONENT_BITS, false);
        Unpacked { exponent: self.sub(number.exponent, zeros), significand }
    }

    /// A right shift whose lowest bit is set if any that was set has been lost.
    fn shift_sticky(&mut self, a: Term, amount: Term) -> Term {
        let most = self.like(amount, self.width(a).into());
        let is_less = self.ult(amount, most);
        let amount = self.ite(is_less, amount, most);
        let amount = self.resize(amount, self.width(a), false);
        let kept = self.shift(Kind::LShr, a, amount);
        let back = self.shift(Kind::Shl, kept, amount);
        let lost = self.ne(back, a);
        let lost = self.resize(lost, self.width(a), false);
        self.or(kept, lost)
    }

    fn pack(&mut self, format: Format, sign: Term, mut number: Unpacked, is_infinite: Term, is_nan: Term) -> Term {
        let (precision, bits) = (format.fraction() + 1, format.width() - 1);
        let width = self.width(number.significand).max(precision + 2);
        number.significand = self.resize(number.significand, width, false);
        let is_zero = self.is(number.significand, 0);
        let number = self.normalize(number);
        // One less than the exponent's field: adding the leading bit makes up for that, and a subnormal has none.
        let field = self.offset(number.exponent, i64::from(width) - 2 + format.bias());
        let (is_tiny, zero, largest) = (self.sign(field), self.like(field, 0), self.like(field, 2 * format.bias() - 1));
        let shortfall = self.sub(zero, field);
        let (shortfall, field) = (self.ite(is_tiny, shortfall, zero), self.ite(is_tiny, zero, field));
        let significand = self.shift_sticky(number.significand, shortfall);
        let dropped = width - precision;
        let (kept, rest) = (self.extract(significand, dropped, precision), self.extract(significand, 0, dropped - 1));
        let (is_half, is_odd, is_more) = (self.bit(significand, dropped - 1), self.bit(kept, 0), self.is_not(rest, 0));
        let rounds_up = self.or(is_odd, is_more);
        let rounds_up = self.and(is_half, rounds_up);
        let pieces = [self.int(format.fraction(), 0), self.extract(field, 0, format.exponent.into())];
        let addends = [kept, rounds_up].map(|addend| self.resize(addend, bits, false));
        let magnitude = addends.into_iter().fold(self.concat(&pieces), |sum, addend| self.add(sum, addend));
        let (overflows, zero, infinity) =
            (self.ult(largest, field), self.int(bits, 0), self.constant(format.infinity()));
        let cases = [(overflows, infinity), (is_zero, zero), (is_infinite, infinity)];
        let magnitude = cases.into_iter().fold(magnitude, |rest, (applies, value)| self.ite(applies, value, rest));
        let (nan, number) = (self.canonical_nan(format), self.concat(&[magnitude, sign]));
        self.ite(is_nan, nan, number)
    }
}
