// `<math.h>`, and the arithmetic of `long double`. In a line that starts with `~N`, a result may be N units in the last
// place away, as C does not say how the function rounds.
#include "support.h"
#include <math.h>

typedef struct { const char *name; int slack; double (*of_double)(double); float (*of_float)(float); } Unary;
typedef struct { const char *name; int slack; double (*of_double)(double, double); float (*of_float)(float, float); } Binary;

#define EXACT(name, single) {#name, 0, name, single}
#define WITHIN(slack, name, single) {#name, slack, name, single}

static const Unary unary[] = {
    EXACT(acos, acosf), EXACT(asin, asinf), EXACT(atan, atanf), EXACT(cos, cosf), EXACT(sin, sinf), EXACT(tan, tanf),
    WITHIN(2, cosh, coshf), WITHIN(2, sinh, sinhf), EXACT(tanh, tanhf), WITHIN(2, acosh, acoshf), WITHIN(2, asinh, asinhf), EXACT(atanh, atanhf),
    WITHIN(1, exp, expf), WITHIN(1, exp2, exp2f), WITHIN(2, exp10, exp10f), EXACT(expm1, expm1f), WITHIN(1, log, logf), WITHIN(1, log2, log2f),
    EXACT(log10, log10f), EXACT(log1p, log1pf), EXACT(sqrt, sqrtf), WITHIN(1, cbrt, cbrtf), WITHIN(1, erf, erff), WITHIN(4, erfc, erfcf),
    WITHIN(16, tgamma, tgammaf), WITHIN(16, lgamma, lgammaf), EXACT(fabs, fabsf), EXACT(ceil, ceilf), EXACT(floor, floorf),
    EXACT(trunc, truncf), EXACT(round, roundf), EXACT(rint, rintf), EXACT(nearbyint, nearbyintf), EXACT(logb, logbf),
};
static const Binary binary[] = {
    EXACT(atan2, atan2f), WITHIN(1, pow, powf), EXACT(fmod, fmodf), EXACT(hypot, hypotf), EXACT(fmin, fminf), EXACT(fmax, fmaxf),
    EXACT(fdim, fdimf), EXACT(copysign, copysignf), EXACT(remainder, remainderf), EXACT(nextafter, nextafterf),
};

static void with_other_types(double x, double y, double z) {
    int power = below(PICK(10, 2200)) * PICK(1, -1), exponent;
    double first, second;
    float first_f, second_f;
    switch (below(6)) {
    case 0:
        // wasi-libc loses the sign of a product that underflows.
        if (x * y != 0) printf(" fma"), show_double(z), show_double(fma(x, y, z)), show_double(fma(x, y, -x * y)), show_float(fmaf(x, y, z));
        break;
    case 1:
        printf(" ldexp %d", power), show_double(ldexp(x, power)), show_float(ldexpf(x, power));
        show_double(scalbn(x, power)), show_float(scalbnf(x, power));
        break;
    case 2:
        // The exponent of infinity is left open.
        printf(" frexp %d %d", ilogb(x), ilogbf(x));
        show_double(frexp(x, &exponent)), printf(" %d", isfinite(x) ? exponent : 0);
        show_float(frexpf(x, &exponent)), printf(" %d", isfinite((float)x) ? exponent : 0);
        break;
    case 3: printf(" modf"), show_double(modf(x, &first)), show_double(first), show_float(modff(x, &first_f)), show_float(first_f); break;
    case 4:
        sincos(x, &first, &second), sincosf(x, &first_f, &second_f);
        printf(" sincos"), show_double(first), show_double(second), show_float(first_f), show_float(second_f);
        break;
    default:
        if (fabs(x) < 2e9) printf(" %ld %ld %ld %ld", lround(x), lroundf(x), lrint(x), lrintf(x));
        if (fabs(x) < 9e18) printf(" %lld %lld %lld %lld", llround(x), llroundf(x), llrint(x), llrintf(x));
    }
}

static void with_long_double(long double x, long double y) {
    static long double (*const unary[])(long double) = {fabsl, floorl, ceill, truncl, roundl, rintl, nearbyintl, sqrtl};
    static long double (*const binary[])(long double, long double) = {copysignl, fminl, fmaxl, fmodl};
    int choice = below(18), power = below(PICK(10, 33000)) * PICK(1, -1), exponent;
    uint64_t whole = integer();
    printf("long double %d", choice), show_long_double(x), show_long_double(y);
    if (choice < 8) return show_long_double(unary[choice](x));
    if (choice < 12) return show_long_double(binary[choice - 8](x, y));
    switch (choice) {
    case 12: return show_long_double(fmal(x, y, 1.25));
    case 13: return printf(" %d", power), show_long_double(ldexpl(x, power)), show_long_double(scalbnl(x, power));
    case 14: return show_long_double(frexpl(x, &exponent)), (void)printf(" %d", isfinite(x) ? exponent : 0);
    case 15: return show_long_double(x + y), show_long_double(x - y), show_long_double(x * y), show_long_double(x / y);
    case 16:
        printf(" %d%d%d%d%d%d%d", x == y, x != y, x < y, x <= y, x > y, x >= y, isunordered(x, y));
        if (fabsl(x) < 2e9) printf(" %d %u", (int)x, (unsigned)fabsl(x));
        if (fabsl(x) < 9e18) printf(" %lld %llu", (long long)x, (unsigned long long)fabsl(x));
        return show_float(x), show_double(x), show_long_double((float)y);
    default: show_long_double((int)whole), show_long_double((unsigned)whole), show_long_double((int64_t)whole), show_long_double(whole);
    }
}

static void one_case(void) {
    double x = real(), y = real();
    int choice = below(8), is_single = one_in(2);
    if (choice < 4) {
        const Unary *f = &unary[below(COUNT(unary))];
        // Near its negative roots, `lgamma` has no bound in such units.
        if (f->of_double == lgamma && x > -20) x = fabs(x);
        printf("~%d %s", f->slack, f->name), show_double(x);
        is_single ? show_float(f->of_float(x)) : show_double(f->of_double(x));
    } else if (choice < 6) {
        const Binary *f = &binary[below(COUNT(binary))];
        printf("~%d %s", f->slack, f->name), show_double(x), show_double(y);
        is_single ? show_float(f->of_float(x, y)) : show_double(f->of_double(x, y));
    } else if (choice == 6) {
        show_double(x), show_double(y), with_other_types(x, y, real());
    } else {
        with_long_double(long_real(), long_real());
    }
    if (errno) printf(" errno %d", errno);
}
