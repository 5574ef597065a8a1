//! What a finished module from rustc carries.

use crate::harness::{check, check_wasm, module};

const IDENT: &str = "!llvm.ident = !{!0}\n!0 = !{!\"rustc version 1.95.0\"}\n";
const NUMBERS: [f64; 12] = [0.0, -0.0, 0.3, -0.75, 1.0, 2.5, -7.25, 41.0, 1e22, 3e-310, f64::INFINITY, f64::NAN];

/// The cases for functions of one type, which take and give the bits of their numbers.
macro_rules! cases {
    ($float:ident, $ir:literal, $int:literal, $suffix:literal: $($name:ident($($param:ident)*))*) => {{
        let (mut ir, mut cases) = (String::from(IDENT), Vec::new());
        $(
            let (name, params) = (stringify!($name), [$(stringify!($param)),*]);
            let list = |form: &dyn Fn(&str) -> String, between| params.map(form).join(between);
            ir += &format!(
                "declare {0} @{name}({1})\n define {2} @bits_of_{name}({3}) {{\n {4}\n %r = call {0} @{name}({1})
                 %nan = fcmp uno {0} %r, 0.0\n %bits = bitcast {0} %r to {2}
                 %result = select i1 %nan, {2} -1, {2} %bits\n ret {2} %result }}\n",
                $ir,
                list(&|it| format!("{} %{it}", $ir), ", "),
                $int,
                list(&|it| format!("{} %{it}.bits", $int), ", "),
                list(&|it| format!("%{it} = bitcast {} %{it}.bits to {}", $int, $ir), "\n"),
            );
            for start in 0..NUMBERS.len() {
                let mut numbers = NUMBERS.iter().cycle().skip(start).step_by(5).map(|&number| number as $float);
                $(let $param = numbers.next().unwrap();)*
                let (result, args) = (libm::$name($($param),*), [$(format!("{}{}", $param.to_bits(), $suffix)),*]);
                let expected = if result.is_nan() { -1 } else { result.to_bits().cast_signed() };
                cases.push((format!("bits_of_{name}({})", args.join(", ")), expected.to_string()));
            }
        )*
        (ir, cases)
    }};
}

#[test]
fn mathematics_has_the_bits_of_the_libm_crate() {
    let doubles = cases!(f64, "double", "i64", "n":
        acos(x) acosh(x) asin(x) asinh(x) atan(x) atan2(y x) cbrt(x) cos(x) cosh(x) erf(x) erfc(x) exp(x) exp2(x)
        expm1(x) fdim(x y) fma(x y z) fmax(x y) fmin(x y) hypot(x y) log(x) log10(x) log1p(x) log2(x) pow(x y) round(x)
        sin(x) sinh(x) tan(x) tanh(x) tgamma(x));
    let floats = cases!(f32, "float", "i32", "":
        acosf(x) acoshf(x) asinf(x) asinhf(x) atanf(x) atan2f(y x) cbrtf(x) cosf(x) coshf(x) erff(x) erfcf(x) expf(x)
        exp2f(x) expm1f(x) fdimf(x y) fmaf(x y z) fmaxf(x y) fminf(x y) hypotf(x y) logf(x) log10f(x) log1pf(x) log2f(x)
        powf(x y) roundf(x) sinf(x) sinhf(x) tanf(x) tanhf(x) tgammaf(x));
    for (ir, mut cases) in [doubles, floats] {
        cases.push(("calls.length".into(), "0".into()));
        check_wasm(&module(&ir), &cases);
    }
}

#[test]
fn memory_is_copied_filled_and_compared_at_every_length() {
    let ir = "declare ptr @memmove(ptr, ptr, i32)\n declare ptr @memset(ptr, i32, i32)
        declare i32 @memcmp(ptr, ptr, i32)\n declare i32 @strlen(ptr)
        define void @move(ptr %a, ptr %b, i32 %n) { call ptr @memmove(ptr %a, ptr %b, i32 %n)\n ret void }
        define void @fill(ptr %a, i32 %b, i32 %n) { call ptr @memset(ptr %a, i32 %b, i32 %n)\n ret void }
        define i32 @compare(ptr %a, ptr %b, i32 %n) { %r = call i32 @memcmp(ptr %a, ptr %b, i32 %n)\n ret i32 %r }
        define i32 @measure(ptr %a) { %r = call i32 @strlen(ptr %a)\n ret i32 %r }\n";
    let holds = |body: &str| {
        let bytes = "const b = new Uint8Array(memory.buffer, 0, 96); b.forEach((_, i) => b[i] = i + 150)";
        format!("[...Array(30).keys()].every((n) => {{ {bytes}; const c = b.slice(); {body} }})")
    };
    let cases = [
        holds("move(35, 32, n); return `${b}` == c.copyWithin(35, 32, 32 + n)"),
        holds("move(32, 35, n); return `${b}` == c.copyWithin(32, 35, 35 + n)"),
        holds("fill(3, 0x1f7, n); return `${b}` == c.fill(0xf7, 3, 3 + n)"),
        holds("b.copyWithin(48, 0, 40)[48 + n] = 1; return compare(0, 48, n) == 0 && compare(0, 48, 40) > 0"),
        holds("b[5 + n] = 0; return measure(5) == n"),
    ];
    check(&[ir, IDENT].concat(), &cases.map(|case| (case, true)));
}
