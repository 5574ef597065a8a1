//! `check` where the old version has several results, or the new one may have none: it allows those and no others.
//!
//! These cases are made from templates. Those that are written out are in `tests/ir/check`.

use crate::support::Folder;

const DECLARATIONS: &str = "declare float @sinf(float)";

/// `head` is a function's first line with `@F` for its name, and `;` parts the lines of a body.
fn pair(head: &str, source: &str, target: &str) -> String {
    let function =
        |name, body: &str| format!("define {head} {{\n{}\n}}\n", body.replace(';', "\n")).replace("@F", name);
    function("@src", source) + &function("@tgt", target) + DECLARATIONS
}

/// Each case is an old body, the right rewrites of it, and the wrong ones.
#[track_caller]
fn tells_apart(head: &str, cases: &[(&str, &[&str], &[&str])]) {
    let folder = Folder::with(&[]);
    for (source, right, wrong) in cases {
        for (target, code) in right.iter().map(|it| (it, 0)).chain(wrong.iter().map(|it| (it, 3))) {
            let ended = folder.llathe_reading("check --min-checked 100", pair(head, source, target));
            assert_eq!(ended.code, Some(code), "{source} => {target}\n{}{}", ended.out, ended.errors);
        }
    }
}

#[test]
fn fast_math_allows_another_order_but_not_another_sum() {
    for ty in ["float", "double"] {
        let cases: [(&str, &str, &str); 7] = [
            (
                "%s = fadd fast T %x, %y; %r = fadd fast T %s, %z",
                "%s = fadd T %z, %y; %r = fadd T %s, %x",
                "%r = fadd T %x, %y",
            ),
            ("%s = fadd fast T %x, %y; %r = fsub fast T %s, %y", "%r = fadd T %x, 0.0", "%r = fadd T %y, 0.0"),
            (
                "%s = fmul reassoc T %x, %y; %r = fmul reassoc T %s, %z",
                "%s = fmul T %z, %y; %r = fmul T %s, %x",
                "%r = fmul T %x, %y",
            ),
            (
                "%a = fmul fast T %x, %z; %b = fmul fast T %y, %z; %r = fadd fast T %a, %b",
                "%s = fadd T %x, %y; %r = fmul T %s, %z",
                "%s = fsub T %x, %y; %r = fmul T %s, %z",
            ),
            ("%r = fdiv arcp T %x, %y", "%i = fdiv T 1.0, %y; %r = fmul T %x, %i", "%r = fdiv T %y, %x"),
            (
                "%p = fmul contract T %x, %y; %r = fadd contract T %p, %z",
                "%r = call T @llvm.fma(T %x, T %y, T %z)",
                "%r = call T @llvm.fma(T %x, T %z, T %y)",
            ),
            (
                "%a = call fast T @llvm.exp(T %x); %b = call fast T @llvm.exp(T %y); %r = fmul fast T %a, %b",
                "%s = fadd T %x, %y; %r = call T @llvm.exp(T %s)",
                "%s = fmul T %x, %y; %r = call T @llvm.exp(T %s)",
            ),
        ];
        for (source, right, wrong) in cases {
            let [source, right, wrong] =
                [source, right, wrong].map(|body| format!("{body}; ret T %r").replace('T', ty));
            let head = "T @F(T noundef %x, T noundef %y, T noundef %z)".replace('T', ty);
            tells_apart(&head, &[(&source, &[&right], &[&wrong])]);
        }
    }
}

#[test]
fn an_inexact_result_keeps_its_bounds_through_memory_attributes_and_branches() {
    let sum = "%s = fadd fast float %x, 3.0";
    let slot = "%m = alloca float; store float %s, ptr %m; %i = load i32, ptr %m; store i32 %i, ptr %p; ret float 0.0";
    let test = "%c = fcmp olt float %s, 50.0; br i1 %c, label %a, label %b; a:; ret float 1.0; b:; ret float 2.0";
    let sine = "%r = call float @sinf(float %s); ret float %r";
    for rest in [slot, test, sine, "%r = freeze float %s; ret float %r"] {
        let [source, right, wrong] =
            [sum, "%s = fadd float 3.0, %x", "%s = fmul float 3.0, %x"].map(|first| format!("{first}; {rest}"));
        tells_apart(
            "noundef nofpclass(nan inf) float @F(float noundef %x, ptr %p)",
            &[(&source, &[&right], &[&wrong])],
        );
    }
}

#[test]
fn undef_may_not_be_read_twice() {
    let rewrites = [
        ("%r = mul i32 %x, 2", "%r = add i32 %y, %y"),
        ("%r = mul i32 %x, 3", "%d = shl i32 %y, 1; %r = add i32 %d, %y"),
        ("%r = urem i32 %x, 7", "%q = udiv i32 %y, 7; %p = mul i32 %q, 7; %r = sub i32 %y, %p"),
        ("%r = call i32 @llvm.umin(i32 %x, i32 5)", "%c = icmp ult i32 %y, 5; %r = select i1 %c, i32 %y, i32 5"),
        ("%f = freeze i32 %x; %r = sub i32 %f, %f", "%g = sub i32 %y, %y; %r = freeze i32 %g"),
    ];
    for (source, target) in rewrites {
        let [source, target] = [source, target].map(|body| format!("{body}; ret i32 %r"));
        let (frozen, plain) = (format!("%y = freeze i32 %x; {target}"), target.replace("%y", "%x"));
        tells_apart("i32 @F(i32 %x)", &[(&source, &[&frozen, &source], &[&plain])]);
        tells_apart("i32 @F(i32 noundef %x)", &[(&source, &[&plain], &[])]);
    }
}

#[test]
fn a_new_version_that_never_ends_is_a_counterexample() {
    let counting = |step: &str, test: &str| {
        format!(
            "e:; br label %l; l:; %i = phi i32 [0, %e], [%j, %l]; %j = {step}; %c = icmp {test}
            br i1 %c, label %l, label %out; out:; ret i32 %n"
        )
    };
    let in_memory =
        "%s = alloca i32; store i32 0, ptr %s; br label %l; l:; %i = load i32, ptr %s; %j = add nsw i32 %i, 1
        store i32 %j, ptr %s; %c = icmp eq i32 %n, 5; br i1 %c, label %l, label %out; out:; ret i32 %n";
    let no_exit = "e:; br label %l; l:; %i = phi i32 [0, %e], [%j, %l], [%j, %m]; %j = add i32 %i, 1
        %c = icmp ult i32 %j, %n; br i1 %c, label %l, label %m; m:; br label %l";
    let recursion = "%s = alloca i32; %m = add i32 %n, 1; store i32 %m, ptr %s; %r = call i32 @F(i32 %m); ret i32 %r";
    tells_apart(
        "i32 @F(i32 noundef %n)",
        &[(
            "ret i32 %n",
            &[&counting("add i32 %i, 1", "ult i32 %j, 9")],
            &[
                &counting("add i32 %i, 2", "ne i32 %j, 7"),
                &counting("add i32 %i, 1", "uge i32 %j, 0"),
                &counting("xor i32 %i, 3", "ne i32 %j, 1"),
                in_memory,
                no_exit,
                recursion,
            ],
        )],
    );
}

#[test]
fn denormals_count_as_the_function_says() {
    let head = |mode| format!("i1 @F(float noundef %x) {mode}");
    let is_zero = "%r = fcmp oeq float %x, 0.0; ret i1 %r";
    let class = |mask| format!("%r = call i1 @llvm.is.fpclass(float %x, i32 {mask}); ret i1 %r");
    let (zero, tiny) = (&*class(0x60), &*class(0xf0));
    for (mode, right, wrong) in [
        (r#""denormal-fp-math"="preserve-sign,ieee""#, &[zero][..], &[tiny][..]),
        (r#""denormal-fp-math"="preserve-sign""#, &[tiny], &[zero]),
        (r#""denormal-fp-math"="ieee" "denormal-fp-math-f32"="ieee,positive-zero""#, &[tiny], &[zero]),
        (r#""denormal-fp-math"="dynamic,dynamic""#, &[is_zero], &[zero, tiny]),
    ] {
        tells_apart(&head(mode), &[(is_zero, right, wrong)]);
    }
    // A result may be flushed, but need not be.
    tells_apart(
        r#"float @F() "denormal-fp-math"="preserve-sign,ieee""#,
        &[(
            "%r = fmul float 0xB810000000000000, 0.5; ret float %r",
            &["ret float -0.0", "ret float 0xB800000000000000"],
            &["ret float 0.0"],
        )],
    );
}
