//! `<math.h>`, with the results for `double` that the constant folder gets.

use llathe_ir::eval::elementary::{exp, log, pow};

use crate::stop::Result;
use crate::{Call, Datum, Errno, Row, ok};

macro_rules! routines {
    (unary: $($unary:ident $unary_f:ident)*; binary: $($binary:ident $binary_f:ident)*; $($row:expr,)*) => {
        &[
            $((stringify!($unary), "dd", |c| checked(c, libm::$unary(c.double(0)))),)*
            $((stringify!($unary_f), "ff", |c| checked(c, libm::$unary_f(c.float(0)).into())),)*
            $((stringify!($binary), "ddd", |c| checked(c, libm::$binary(c.double(0), c.double(1)))),)*
            $((stringify!($binary_f), "fff", |c| checked(c, libm::$binary_f(c.float(0), c.float(1)).into())),)*
            $($row,)*
        ]
    };
}

pub(super) const ROUTINES: &[Row] = routines! {
    unary: acos acosf asin asinf atan atanf cos cosf sin sinf tan tanf cosh coshf sinh sinhf tanh tanhf
        acosh acoshf asinh asinhf atanh atanhf exp2 exp2f exp10 exp10f expm1 expm1f
        log10 log10f log1p log1pf sqrt sqrtf cbrt cbrtf erf erff erfc erfcf tgamma tgammaf lgamma lgammaf
        fabs fabsf ceil ceilf floor floorf trunc truncf round roundf rint rintf roundeven roundevenf;
    binary: atan2 atan2f fmod fmodf hypot hypotf fdim fdimf copysign copysignf
        remainder remainderf nextafter nextafterf;
    ("exp", "dd", |c| checked(c, exp(c.double(0)))),
    ("log", "dd", |c| checked(c, log(c.double(0)))),
    ("log2", "dd", |c| checked(c, libm::log2(c.double(0)))),
    ("pow", "ddd", |c| checked(c, pow(c.double(0), c.double(1)))),
    // By way of a `double`, these are closer to the truth and to wasi-libc than `libm`'s own.
    ("expf", "ff", |c| checked(c, (libm::exp(c.double(0)) as f32).into())),
    ("logf", "ff", |c| checked(c, (libm::log(c.double(0)) as f32).into())),
    ("log2f", "ff", |c| checked(c, (libm::log2(c.double(0)) as f32).into())),
    ("powf", "fff", |c| checked(c, (libm::pow(c.double(0), c.double(1)) as f32).into())),
    ("nearbyint", "dd", |c| ok(libm::rint(c.double(0)))),
    ("nearbyintf", "ff", |c| ok(libm::rintf(c.float(0)))),
    // These put -0 below +0.
    ("fmin", "ddd", minimum),
    ("fminf", "fff", minimum),
    ("fmax", "ddd", maximum),
    ("fmaxf", "fff", maximum),
    ("fma", "dddd", |c| ok(libm::fma(c.double(0), c.double(1), c.double(2)))),
    ("fmaf", "ffff", |c| ok(libm::fmaf(c.float(0), c.float(1), c.float(2)))),
    ("ldexp", "ddi", ldexp),
    ("ldexpf", "ffi", ldexpf),
    ("scalbn", "ddi", ldexp),
    ("scalbnf", "ffi", ldexpf),
    ("ilogb", "id", |c| ok(libm::ilogb(c.double(0)))),
    ("ilogbf", "if", |c| ok(libm::ilogb(c.double(0)))),
    ("logb", "dd", logb),
    ("logbf", "ff", logb),
    ("sincos", "vdpp", |c| {
        let (sine, cosine) = libm::sincos(c.double(0));
        c.guest.write_int(c.pointer(1), 8, sine.to_bits().into())?;
        ok(c.guest.write_int(c.pointer(2), 8, cosine.to_bits().into())?)
    }),
    ("sincosf", "vfpp", |c| {
        let (sine, cosine) = libm::sincosf(c.float(0));
        c.guest.write_int(c.pointer(1), 4, sine.to_bits().into())?;
        ok(c.guest.write_int(c.pointer(2), 4, cosine.to_bits().into())?)
    }),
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
    ("imaxabs", "qq", abs),
};

/// Gives `result`, and sets `errno` on a target whose headers promise that. WASI's do not.
fn checked(c: &mut Call<'_>, result: f64) -> Result<Datum> {
    if result.is_normal() || !c.target().math_sets_errno {
        return ok(result);
    }
    let (x, y) = (c.double(0), if c.args.len() > 1 { c.double(1) } else { 0.0 });
    let name = c.routine.name();
    let may_underflow = ["exp", "pow", "ldexp", "scalbn", "erfc", "tgamma"].iter().any(|stem| name.starts_with(stem));
    if result.is_nan() && !x.is_nan() && !y.is_nan() {
        c.fail(Errno::DOM, result)
    } else if x.is_finite() && y.is_finite() && (result.is_infinite() || result == 0.0 && x != 0.0 && may_underflow) {
        c.fail(Errno::RANGE, result)
    } else {
        ok(result)
    }
}

fn minimum(c: &mut Call<'_>) -> Result<Datum> {
    ok(libm::fminimum_num(c.double(0), c.double(1)))
}

fn maximum(c: &mut Call<'_>) -> Result<Datum> {
    ok(libm::fmaximum_num(c.double(0), c.double(1)))
}

fn ldexp(c: &mut Call<'_>) -> Result<Datum> {
    checked(c, libm::ldexp(c.double(0), c.int(1)))
}

fn ldexpf(c: &mut Call<'_>) -> Result<Datum> {
    checked(c, libm::ldexpf(c.float(0), c.int(1)).into())
}

fn logb(c: &mut Call<'_>) -> Result<Datum> {
    ok(match c.double(0) {
        0.0 => f64::NEG_INFINITY,
        x if x.is_finite() => libm::ilogb(x).into(),
        x => x.abs(),
    })
}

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
