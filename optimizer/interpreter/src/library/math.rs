//! `<math.h>`, with the results that the constant folder gets.

use super::{Call, Datum, Row, ok};
use crate::stop::Result;

macro_rules! routines {
    (unary: $($unary:ident $unary_f:ident)*; binary: $($binary:ident $binary_f:ident)*; $($row:expr,)*) => {
        &[
            $((stringify!($unary), "dd", |c| ok(libm::$unary(c.double(0)))),)*
            $((stringify!($unary_f), "ff", |c| ok(libm::$unary_f(c.float(0)))),)*
            $((stringify!($binary), "ddd", |c| ok(libm::$binary(c.double(0), c.double(1)))),)*
            $((stringify!($binary_f), "fff", |c| ok(libm::$binary_f(c.float(0), c.float(1)))),)*
            $($row,)*
        ]
    };
}

pub(super) const ROUTINES: &[Row] = routines! {
    unary: acos acosf asin asinf atan atanf cos cosf sin sinf tan tanf cosh coshf sinh sinhf tanh tanhf
        acosh acoshf asinh asinhf atanh atanhf exp expf exp2 exp2f exp10 exp10f expm1 expm1f log logf log2 log2f
        log10 log10f log1p log1pf sqrt sqrtf cbrt cbrtf erf erff erfc erfcf tgamma tgammaf lgamma lgammaf
        fabs fabsf ceil ceilf floor floorf trunc truncf round roundf rint rintf roundeven roundevenf;
    binary: atan2 atan2f pow powf fmod fmodf hypot hypotf fmin fminf fmax fmaxf fdim fdimf copysign copysignf
        remainder remainderf nextafter nextafterf;
    ("nearbyint", "dd", |c| ok(libm::rint(c.double(0)))),
    ("nearbyintf", "ff", |c| ok(libm::rintf(c.float(0)))),
    ("fma", "dddd", |c| ok(libm::fma(c.double(0), c.double(1), c.double(2)))),
    ("fmaf", "ffff", |c| ok(libm::fmaf(c.float(0), c.float(1), c.float(2)))),
    ("ldexp", "ddi", |c| ok(libm::ldexp(c.double(0), c.int(1)))),
    ("ldexpf", "ffi", |c| ok(libm::ldexpf(c.float(0), c.int(1)))),
    ("scalbn", "ddi", |c| ok(libm::ldexp(c.double(0), c.int(1)))),
    ("frexp", "ddp", frexp),
    ("frexpf", "ffp", frexp),
    ("modf", "ddp", |c| {
        let (fraction, whole) = libm::modf(c.double(0));
        c.guest.write_int(c.pointer(1), 8, whole.to_bits().into()).and(ok(fraction))
    }),
    ("modff", "ffp", |c| {
        let (fraction, whole) = libm::modff(c.float(0));
        c.guest.write_int(c.pointer(1), 4, whole.to_bits().into()).and(ok(fraction))
    }),
    ("lround", "zd", lround),
    ("lroundf", "zf", lround),
    ("llround", "qd", lround),
    ("llroundf", "qf", lround),
    ("lrint", "zd", lrint),
    ("lrintf", "zf", lrint),
    ("llrint", "qd", lrint),
    ("llrintf", "qf", lrint),
    ("ffs", "ii", first_set),
    ("ffsl", "iz", first_set),
    ("ffsll", "iq", first_set),
    ("abs", "ii", abs),
    ("labs", "zz", abs),
    ("llabs", "qq", abs),
};

fn frexp(c: &mut Call<'_>) -> Result<Datum> {
    let (fraction, exponent) = libm::frexp(c.double(0));
    c.guest.write_int(c.pointer(1), 4, exponent as u128).and(ok(fraction))
}

fn lround(c: &mut Call<'_>) -> Result<Datum> {
    ok(libm::round(c.double(0)) as i64)
}

fn lrint(c: &mut Call<'_>) -> Result<Datum> {
    ok(libm::rint(c.double(0)) as i64)
}

fn abs(c: &mut Call<'_>) -> Result<Datum> {
    ok(c.long(0).wrapping_abs())
}

fn first_set(c: &mut Call<'_>) -> Result<Datum> {
    ok(if c.long(0) == 0 { 0 } else { c.long(0).trailing_zeros() as i32 + 1 })
}
