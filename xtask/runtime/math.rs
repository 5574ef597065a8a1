//! Gives the functions of the `libm` crate their names in C.

#![no_std]

macro_rules! export {
    ($($ty:ty: $($name:ident $params:tt)*;)*) => { $($(export!(@one $ty, $name $params);)*)* };
    (@one $ty:ty, $name:ident ($($param:ident)*)) => {
        #[unsafe(no_mangle)]
        extern "C" fn $name($($param: $ty),*) -> $ty {
            libm::$name($($param),*)
        }
    };
}

export! {
    f64: acos(x) acosh(x) asin(x) asinh(x) atan(x) atan2(y x) cbrt(x) cos(x) cosh(x) erf(x) erfc(x) exp(x) exp2(x)
        expm1(x) fdim(x y) fma(x y z) fmax(x y) fmin(x y) hypot(x y) log(x) log10(x) log1p(x) log2(x) pow(x y) round(x)
        sin(x) sinh(x) tan(x) tanh(x) tgamma(x);
    f32: acosf(x) acoshf(x) asinf(x) asinhf(x) atanf(x) atan2f(y x) cbrtf(x) cosf(x) coshf(x) erff(x) erfcf(x) expf(x)
        exp2f(x) expm1f(x) fdimf(x y) fmaf(x y z) fmaxf(x y) fminf(x y) hypotf(x y) logf(x) log10f(x) log1pf(x) log2f(x)
        powf(x y) roundf(x) sinf(x) sinhf(x) tanf(x) tanhf(x) tgammaf(x);
}

#[unsafe(no_mangle)]
extern "C" fn ldexp(x: f64, exponent: i32) -> f64 {
    libm::ldexp(x, exponent)
}

#[unsafe(no_mangle)]
extern "C" fn ldexpf(x: f32, exponent: i32) -> f32 {
    libm::ldexpf(x, exponent)
}

#[unsafe(no_mangle)]
extern "C" fn lgamma_r(x: f64, sign: &mut i32) -> f64 {
    let result;
    (result, *sign) = libm::lgamma_r(x);
    result
}

#[unsafe(no_mangle)]
extern "C" fn lgammaf_r(x: f32, sign: &mut i32) -> f32 {
    let result;
    (result, *sign) = libm::lgammaf_r(x);
    result
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}
