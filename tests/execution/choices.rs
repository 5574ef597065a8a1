//! `check` where the old version has several results, or the new one may have none: it allows those and no others.
//!
//! These cases are made from templates. Those that are written out are in `tests/ir/check`.

use crate::support::Folder;

const DECLARATIONS: &str = "declare float @sinf(float)
    declare i8 @pure(i8) memory(none) nounwind willreturn
    declare i8 @effect(i8)
    declare void @fill(ptr) memory(argmem: write) nounwind willreturn";

/// `head` is a function's first line with `@F` for its name, and `;` parts the lines of a body.
pub(super) fn pair(head: &str, source: &str, target: &str) -> String {
    let function =
        |name, body: &str| format!("define {head} {{\n{}\n}}\n", body.replace(';', "\n")).replace("@F", name);
    function("@src", source) + &function("@tgt", target) + DECLARATIONS
}

/// Each case is an old body, the right rewrites of it, and the wrong ones.
#[track_caller]
fn tells_apart(head: &str, cases: &[(&str, &[&str], &[&str])]) {
    for &case in cases {
        judge("check --min-checked 100", head, case);
    }
}

/// Like [`tells_apart`], where a right rewrite may be skipped.
#[track_caller]
fn never_confuses(head: &str, source: &str, right: &[&str], wrong: &[&str]) {
    judge("check --inputs 100", head, (source, right, wrong));
}

#[track_caller]
fn judge(command: &str, head: &str, (source, right, wrong): (&str, &[&str], &[&str])) {
    let folder = Folder::with(&[]);
    for (target, code) in right.iter().map(|it| (it, 0)).chain(wrong.iter().map(|it| (it, 3))) {
        let ended = folder.llathe_reading(command, pair(head, source, target));
        assert_eq!(ended.code, Some(code), "{source} => {target}\n{}{}", ended.out, ended.errors);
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

#[test]
fn a_frozen_value_is_one_value_in_all_calls() {
    let source = "%c = freeze i1 poison; %s = select i1 %c, i8 %x, i8 7; %t = select i1 %c, i8 7, i8 %x
        %a = call i8 @G(i8 %s); %b = call i8 @G(i8 %t); %r = sub i8 %a, %b; ret i8 %r";
    let calls = |a, b| format!("%a = call i8 @G(i8 {a}); %b = call i8 @G(i8 {b}); %r = sub i8 %a, %b; ret i8 %r");
    let bodies = [source.to_owned(), calls("%x", "7"), calls("7", "%x"), calls("7", "7")];
    for callee in ["@pure", "@effect"] {
        let [source, first, second, neither] = bodies.each_ref().map(|body| body.replace("@G", callee));
        never_confuses("i8 @F(i8 noundef %x)", &source, &[&first, &second, &source], &[&neither]);
    }
}

#[test]
fn a_branch_on_a_frozen_value_goes_each_way_and_no_other() {
    let arms = "a:; %u = call i8 @effect(i8 1); ret i8 %u; b:; ret i8 2; c:; ret i8 3";
    let call = |result| format!("%u = call i8 @effect(i8 1); ret i8 {result}");
    let branch = format!("%f = freeze i32 poison; %t = icmp ult i32 %f, 9; br i1 %t, label %a, label %b; {arms}");
    never_confuses("i8 @F()", &branch, &[&call("%u"), "ret i8 2", &branch], &[&call("2"), "ret i8 3"]);
    let switch = format!("%f = freeze i32 undef; switch i32 %f, label %a [i32 5, label %b i32 6, label %c]; {arms}");
    never_confuses("i8 @F()", &switch, &[&call("%u"), "ret i8 2", "ret i8 3"], &["ret i8 4", "unreachable"]);
    // One way that is undefined allows everything.
    never_confuses("i8 @F()", &switch.replace("ret i8 3", "unreachable"), &["ret i8 4"], &[]);
}

#[test]
fn slots_may_share_an_address_only_if_they_are_never_live_at_once() {
    let compare = |markers: &str| {
        let markers = markers.replace('+', "; call void @llvm.lifetime.start(ptr %");
        let markers = markers.replace('-', "; call void @llvm.lifetime.end(ptr %");
        format!("%p = alloca i8; %q = alloca i64 {markers}; %c = icmp eq ptr %p, %q; ret i1 %c")
    };
    let (in_turn, at_once) = (compare("+p) -p) +q) -q)"), compare("+p) +q)"));
    never_confuses("i1 @F()", "ret i1 false", &[&at_once], &[&in_turn]);
    let branch =
        |same| in_turn.replace("ret i1 %c", &format!("br i1 %c, label %a, label %b; a:; {same}; b:; ret i1 0"));
    never_confuses("i1 @F()", &branch("ret i1 1"), &[&in_turn, &branch("ret i1 0")], &[&branch("unreachable")]);
}

#[test]
fn a_slots_address_cancels_out_but_reaches_nothing_else() {
    let offset = "%a = alloca i64; %i = ptrtoint ptr %a to i64; %n = sub i64 %x, %i; %o = add i64 %n, 3";
    let plus = |number| format!("%r = add i64 %x, {number}; ret i64 %r");
    for sum in ["%r = add i64 %o, %i", "%q = getelementptr i8, ptr %a, i64 %o; %r = ptrtoint ptr %q to i64"] {
        let source = format!("{offset}; {sum}; ret i64 %r");
        // Pointers have 32 bits, so only the low ones pass through a `getelementptr`.
        let [source, right, wrong] = [source, plus(3), plus(4)]
            .map(|body| body.replace("ret i64 %r", "%low = trunc i64 %r to i32; ret i32 %low"));
        never_confuses("i32 @F(i64 noundef %x)", &source, &[&right, &source], &[&wrong]);
    }
    let other = format!("{offset}; %b = alloca i64; %j = ptrtoint ptr %b to i64; %r = add i64 %o, %j; ret i64 %r");
    never_confuses("i64 @F(i64 noundef %x)", &other, &[&plus(19), &other], &[]);
    let load = "%a = alloca i8; %i = ptrtoint ptr %a to i64; %j = ptrtoint ptr %p to i64; %o = sub i64 %j, %i
        %q = getelementptr i8, ptr %a, i64 %o; %r = load i8, ptr %q; ret i8 %r";
    never_confuses("i8 @F(ptr noundef %p)", load, &["unreachable", load], &[]);
}

#[test]
fn a_callee_writes_what_it_promises_to_initialize() {
    let fill = "call void @fill(ptr initializes((0, 16)) %p); %r = load i128, ptr %p, align 1";
    let branch = "%c = freeze i1 poison; br i1 %c, label %a, label %b; a:; ret i128 %r; b:; ret i128 %r";
    for end in ["ret i128 %r", branch] {
        let [source, wrong] = ["", "store i8 0, ptr %p"].map(|after| format!("{fill}; {after}; {end}"));
        let wrong: &[&str] = if end == branch { &[] } else { &[&wrong] };
        never_confuses("i128 @F(ptr %p)", &format!("store i128 -1, ptr %p, align 1; {source}"), &[&source], wrong);
    }
}
