//! `exp`, `log` and `pow`, computed to about 70 bits, so that the result is nearly always the nearest `double`.
//!
//! So is that of today's C libraries, but `libm` misses it for one input in twenty, `exp(1)`
//! among them. Here `libm` settles the special cases, and the others are computed with pairs of doubles (Dekker, "A
//! floating-point technique for extending the available precision"). Only basic operations are used, so every host
//! gets the same bits.

use std::f64::consts::{LN_2, LOG2_E};

/// A number as the sum of a double and a much smaller one.
#[derive(Clone, Copy)]
struct Pair(f64, f64);

const LOG_OF_TWO: Pair = Pair(LN_2, 2.319_046_813_846_299_6e-17);

impl Pair {
    fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let part = high - a;
        Self(high, (a - (high - part)) + (b - part))
    }

    fn product(a: f64, b: f64) -> Self {
        // The halves have 26 bits, so their products are exact.
        let split = |x: f64| {
            let scaled = x * f64::from((1 << 27) + 1);
            let upper = scaled - (scaled - x);
            (upper, x - upper)
        };
        let ((a1, a2), (b1, b2)) = (split(a), split(b));
        Self(a * b, (a1 * b1 - a * b) + a1 * b2 + a2 * b1 + a2 * b2)
    }

    fn plus(self, other: Self) -> Self {
        let high = Self::sum(self.0, other.0);
        Self::sum(high.0, high.1 + (self.1 + other.1))
    }

    fn times(self, other: Self) -> Self {
        let high = Self::product(self.0, other.0);
        Self::sum(high.0, high.1 + (self.0 * other.1 + self.1 * other.0))
    }

    fn over(self, divisor: f64) -> Self {
        let back = Self::product(self.0 / divisor, divisor);
        Self::sum(self.0 / divisor, (self.0 - back.0 - back.1 + self.1) / divisor)
    }

    /// Writes e to this power as `(1 + m) * 2^k`, and gives `m` and `k`.
    fn split_exp(self) -> (Self, i32) {
        let k = libm::round(self.0 * LOG2_E);
        let r = self.plus(LOG_OF_TWO.times(Self(-k, 0.0)));
        // Taylor's series, times 6!. The terms after the sixth are small enough for one double.
        let tail = (7..=19).rev().fold(0.0, |rest, n| r.0 / f64::from(n) * (1.0 + rest));
        let step = |rest: Self, coefficient: f64| rest.plus(Self(coefficient, 0.0)).times(r);
        ([1.0, 6.0, 30.0, 120.0, 360.0, 720.0].into_iter().fold(Self(tail, 0.0), step).over(720.0), k as i32)
    }

    fn exp(self) -> f64 {
        let (m, k) = self.split_exp();
        libm::scalbn(m.plus(Self(1.0, 0.0)).0, k)
    }

    /// Corrects an estimate by the logarithm of `x / exp(estimate)`, which is close to 1.
    fn log(x: f64) -> Self {
        let distance = x - 1.0;
        // Just beside 1, the result lies too close to a tie for that.
        if distance.abs() < 1e-9 {
            return Self::sum(distance, distance * distance * (distance / 3.0 - 0.5));
        }
        let estimate = libm::log(x);
        let (m, k) = Self(-estimate, 0.0).split_exp();
        let scaled = libm::scalbn(x, k);
        let excess = m.times(Self(scaled, 0.0)).plus(Self(scaled - 1.0, 0.0)).0;
        Self::sum(estimate, excess - excess * excess / 2.0)
    }
}

/// e to the power `x`.
pub fn exp(x: f64) -> f64 {
    let estimate = libm::exp(x);
    if estimate.is_normal() { Pair(x, 0.0).exp() } else { estimate }
}

/// The natural logarithm.
pub fn log(x: f64) -> f64 {
    if x > 0.0 && x.is_finite() { Pair::log(x).0 } else { libm::log(x) }
}

/// `x` to the power `y`.
pub fn pow(x: f64, y: f64) -> f64 {
    let estimate = libm::pow(x, y);
    // The estimate is exact for the last three.
    if !estimate.is_normal() || y == 0.0 || y == 2.0 || x.abs() == 1.0 {
        return estimate;
    }
    Pair::log(x.abs()).times(Pair(y, 0.0)).exp().copysign(estimate)
}
