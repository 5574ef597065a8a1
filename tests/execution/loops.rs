//! The loop passes and vectorizers. Every run is also checked against the interpreter, step by step.

use crate::support::Folder;

struct Output {
    ir: String,
    remarks: String,
}

impl Output {
    #[track_caller]
    fn counts(&self, part: &str, count: usize) -> &Self {
        assert_eq!(self.ir.matches(part).count(), count, "`{part}` in\n{}{}", self.ir, self.remarks);
        self
    }

    #[track_caller]
    fn has(&self, part: &str) -> &Self {
        assert!(self.ir.contains(part) || self.remarks.contains(part), "no `{part}` in\n{}{}", self.ir, self.remarks);
        self
    }
}

/// `passes` may be followed by options.
#[track_caller]
fn run(passes: &str, source: &str) -> Output {
    let head = "target triple = \"wasm32\"\ndeclare void @g()\nattributes #0 = { \"target-features\"=\"+simd128\" }\n";
    let folder = Folder::with(&[("in.ll", &format!("{head}{source}"))]);
    let checked = folder.llathe(&format!("check in.ll --inputs 150 --min-checked 100 -verify-each -passes={passes}"));
    assert_eq!(checked.code, Some(0), "{}{}", checked.out, checked.errors);
    let ended = folder.llathe(&format!("opt in.ll -pass-remarks=. -pass-remarks-missed=. -passes={passes}"));
    Output { ir: ended.out, remarks: ended.errors }
}

/// A loop that runs `%n` times, from zero on, with `%at` and `%from` at element `%i` of `%p` and `%q`. It returns the
/// last `%s`, to which `%t` is handed on.
fn counted(params: &str, body: &str) -> String {
    format!(
        "define i32 @f({params}, i8 noundef %rounds, i32 noundef %k) #0 {{
        entry:
          %n = zext i8 %rounds to i32
          br label %test
        test:
          %i = phi i32 [ 0, %entry ], [ %next, %step ]
          %s = phi i32 [ 0, %entry ], [ %t, %step ]
          %more = icmp slt i32 %i, %n
          br i1 %more, label %body, label %done
        body:
          %at = getelementptr inbounds i32, ptr %p, i32 %i
          %from = getelementptr inbounds i32, ptr %q, i32 %i
          {body}
          br label %step
        step:
          {}
          %next = add nsw i32 %i, 1
          br label %test
        done:
          ret i32 %s
        }}",
        if body.contains("%t =") { "" } else { "%t = add i32 0, 0" }
    )
}

const ANY: &str = "ptr noundef %p, ptr noundef %q";
const APART: &str = "ptr noalias noundef %p, ptr noalias noundef %q";
const COPY: &str = "%v = load i32, ptr %from\nstore i32 %v, ptr %at";
const DOUBLE: &str = "%v = load i32, ptr %from\n%w = mul i32 %v, %k\nstore i32 %w, ptr %at";
const SUM: &str = "%v = load i32, ptr %from\n%t = add i32 %s, %v";
const ROTATE: &str = "instcombine,simplifycfg,loop-rotate,simplifycfg";

fn rotated(passes: &str, params: &str, body: &str) -> Output {
    run(&format!("{ROTATE},{passes}"), &counted(params, body))
}

#[test]
fn loops_get_their_canonical_forms() {
    let source = "define i32 @f(i1 %c, i32 %x) {\nentry:\nbr i1 %c, label %a, label %out\na:\n%i = phi i32 [ 0, %entry ], [ %j, %a ], [ 9, %b ]
        %j = add i32 %i, 1\n%low = icmp ult i32 %j, 5\nbr i1 %low, label %a, label %b\nb:\n%is = icmp eq i32 %j, 5
        br i1 %is, label %a, label %end\nend:\nret i32 %j\nout:\nret i32 %x\n}";
    run("loop-simplify", source).counts("br label", 2);
    run("lcssa", source).counts("phi", 3);
    run("loop-rotate", &counted(ANY, SUM)).counts("icmp", 2).has("rotated the loop");
}

#[test]
fn only_what_is_certain_to_run_is_hoisted() {
    rotated("licm", ANY, "%v = load i32, ptr %q\n%t = add i32 %s, %v").has("hoisted a load");
    rotated("licm", ANY, "%v = load i32, ptr %q\n%w = add i32 %v, 1\nstore i32 %w, ptr %at")
        .has("may write what it reads");
    // Unrotated, the loop may run zero times.
    run("licm", &counted(ANY, "%v = load i32, ptr %q\n%d = udiv i32 %v, %k\n%t = add i32 %s, %d"))
        .has("only under a condition");
    rotated("licm", APART, "%v = load i32, ptr %p\n%w = add i32 %v, %i\nstore i32 %w, ptr %p").has("moved a store out");
    assert!(!rotated("licm", APART, "store volatile i32 %i, ptr %p").remarks.contains("moved a store"));
}

#[test]
fn invariant_tests_leave_the_loop() {
    let test = |target| format!("%c = icmp eq i32 %k, 3\nbr i1 %c, label %{target}, label %on\non:\n{DOUBLE}");
    rotated("licm,simple-loop-unswitch", ANY, &test("done")).has("moved a test out");
    rotated("licm,simple-loop-unswitch", ANY, &test("step")).counts("store", 1);
    rotated("licm,simple-loop-unswitch<nontrivial>", ANY, &test("step")).has("copied the loop");
}

#[test]
fn a_bounds_check_goes_only_if_the_loop_implies_it() {
    let checked = |bound| {
        format!(
            "%in = icmp ult i32 %i, {bound}\nbr i1 %in, label %on, label %panic\npanic:\ncall void @llvm.trap()\nunreachable\non:\n{SUM}"
        )
    };
    run("loop-rotate,indvars,simplifycfg", &counted(ANY, &checked("%n"))).counts("call void @llvm.trap", 0);
    rotated("indvars,simplifycfg", ANY, &checked("255")).counts("call void @llvm.trap", 0);
    rotated("indvars,simplifycfg", ANY, &checked("254")).counts("call void @llvm.trap", 1);
    rotated("indvars,simplifycfg", ANY, &checked("%k")).counts("call void @llvm.trap", 1);
}

/// A loop that adds 3 in each round, and whose counter may wrap.
fn stepping(step: i32, predicate: &str) -> String {
    format!(
        "define i16 @f(i5 noundef %first, i5 noundef %last) {{\nentry:\nbr label %a\na:\n%i = phi i5 [ %first, %entry ], [ %j, %a ]
        %s = phi i16 [ 0, %entry ], [ %t, %a ]\n%t = add i16 %s, 3\n%j = add i5 %i, {step}\n%c = icmp {predicate} i5 %j, %last
        br i1 %c, label %a, label %b\nb:\nret i16 %t\n}}"
    )
}

#[test]
fn counters_that_wrap_are_counted_right_or_not_at_all() {
    for (step, predicate) in [(1, "ne"), (-1, "ne"), (1, "ult"), (1, "slt"), (-1, "ugt"), (-1, "sgt")] {
        run("indvars,loop-deletion", &stepping(step, predicate)).counts("phi", 0);
        for flag in ["nuw", "nsw"] {
            run("indvars,loop-deletion", &stepping(3 * step, predicate).replace("add i5", &format!("add {flag} i5")));
        }
    }
    // These may never end.
    for (step, predicate) in [(2, "ne"), (1, "ule"), (3, "ult"), (-1, "sge")] {
        run("indvars,loop-deletion", &stepping(step, predicate).replace("ret i16 %t", "ret i16 0")).has("phi");
    }
    let endless = stepping(2, "ne").replace("ret i16 %t", "ret i16 0");
    run("loop-deletion", &endless.replace(") {", ") mustprogress {")).counts("phi", 0);
}

#[test]
fn fills_and_copies_become_bulk_operations() {
    rotated("loop-idiom", ANY, "store i32 -1, ptr %at").has("@llvm.memset").counts("store", 0);
    rotated("loop-idiom", ANY, "store i32 1, ptr %at").counts("store", 1);
    rotated("loop-idiom", APART, COPY).has("@llvm.memcpy");
    rotated("loop-idiom", ANY, COPY).counts("store", 1);
    let shifted =
        |by| format!("%near = getelementptr i32, ptr %at, i32 {by}\n%v = load i32, ptr %near\nstore i32 %v, ptr %at");
    rotated("loop-idiom", ANY, &shifted(1)).has("@llvm.memmove");
    rotated("loop-idiom", ANY, &shifted(-1)).counts("store", 1);
}

fn hinted(source: &str, hint: &str) -> String {
    let (before, after) = source.rsplit_once("br label %test").unwrap();
    format!("{before}br label %test, !llvm.loop !0{after}\n!0 = distinct !{{!0, !1}}\n!1 = !{{!\"llvm.loop.{hint}}}")
}

#[test]
fn loops_are_unrolled_fully_partly_and_as_hinted() {
    let passes = "loop-rotate,loop-unroll";
    for count in [1, 5] {
        run(passes, &counted(ANY, SUM).replace("%i, %n", &format!("%i, {count}")))
            .counts("load", count)
            .counts("phi i32 [ 0", 0);
    }
    run(passes, &counted(ANY, SUM)).counts("load", 5).has("unrolled the loop 4 times");
    run(&format!("{passes} --unroll-loops=false"), &counted(ANY, SUM)).counts("load", 1);
    run(passes, &hinted(&counted(ANY, SUM), "unroll.disable\"")).counts("load", 1);
    let leaving = format!("{SUM}\n%c = icmp eq i32 %v, %k\nbr i1 %c, label %done, label %on\non:");
    run(passes, &hinted(&counted(ANY, &leaving), "unroll.count\", i32 3")).counts("load", 3);
}

#[test]
fn inner_loops_are_fused_unless_rows_depend_on_each_other() {
    let nest = |params: &str| {
        format!(
            "define void @f({params}, i4 noundef %rows) {{\nentry:\n%n = zext i4 %rows to i32\nbr label %outer
            outer:\n%i = phi i32 [ 0, %entry ], [ %i1, %after ]\nbr label %inner
            inner:\n%j = phi i32 [ 0, %outer ], [ %j1, %inner ]\n%s = phi i32 [ %i, %outer ], [ %t, %inner ]
            %from = getelementptr i32, ptr %q, i32 %j\n%v = load i32, ptr %from\n%t = add i32 %s, %v
            %j1 = add i32 %j, 1\n%c = icmp ult i32 %j1, 6\nbr i1 %c, label %inner, label %after
            after:\n%at = getelementptr i32, ptr %p, i32 %i\nstore i32 %t, ptr %at\n%i1 = add i32 %i, 1
            %d = icmp ult i32 %i1, %n\nbr i1 %d, label %outer, label %done\ndone:\nret void\n}}"
        )
    };
    run("loop-unroll-and-jam", &nest(APART)).counts("br i1 false", 0).counts("load", 5);
    run("loop-unroll-and-jam", &nest(ANY)).counts("load", 1).has("may depend");
}

#[test]
fn what_unrolling_makes_invariant_leaves_the_outer_loop() {
    let taps = "br label %inner
        inner:\n%j = phi i32 [ 0, %body ], [ %j1, %inner ]\n%sum = phi i32 [ %i, %body ], [ %product, %inner ]
        %tap = getelementptr i32, ptr %q, i32 %j\n%v = load i32, ptr %tap\n%product = mul i32 %sum, %v
        %j1 = add i32 %j, 1\n%c = icmp ult i32 %j1, 3\nbr i1 %c, label %inner, label %after
        after:\nstore i32 %product, ptr %at";
    let output = run("default<O3> --vectorize-loops=false", &counted(APART, taps));
    let (ahead, _) = output.counts("load", 3).ir.split_once(" phi ").unwrap();
    assert_eq!(ahead.matches("load").count(), 3, "{}", output.ir);
}

#[test]
fn neighbours_share_a_pointer_that_steps() {
    let pair = "%second = getelementptr i32, ptr %from, i32 1\n%v = load i32, ptr %from\n%w = load i32, ptr %second\n%x = xor i32 %v, %w\n%t = add i32 %s, %x";
    rotated("loop-reduce", ANY, pair).counts("phi ptr", 1).has("getelementptr nuw i8").has(" ptr %").counts("%next", 0);
}

#[test]
fn arrays_that_may_overlap_are_tested_first() {
    rotated("loop-vectorize", APART, DOUBLE).has("mul <8 x i32>").counts("ptrtoint", 0);
    rotated("loop-vectorize", ANY, DOUBLE).has("mul <8 x i32>").has("ptrtoint");
    rotated("loop-vectorize --interleave-loops=false", ANY, DOUBLE).has("mul <4 x i32>");
    rotated("loop-vectorize --vectorize-loops=false", ANY, DOUBLE).counts(" x i32>", 0);
    let lagging = |by| {
        format!(
            "%near = getelementptr i32, ptr %at, i32 -{by}\n%v = load i32, ptr %near\n%w = mul i32 %v, %k\nstore i32 %w, ptr %at"
        )
    };
    rotated("loop-vectorize", ANY, &lagging(1)).has("the one before it has written");
    rotated("loop-vectorize", ANY, &lagging(4)).has("mul <4 x i32>");
}

#[test]
fn reductions_inductions_and_branches_are_vectorized() {
    let load = "%v = load i32, ptr %from";
    for (body, sign) in [
        (SUM.to_owned(), "reduce.add"),
        (format!("{load}\n%w = xor i32 %v, %i\n%t = call i32 @llvm.smax(i32 %s, i32 %w)"), "reduce.smax"),
        (format!("{load}\n%c = icmp eq i32 %v, %k\n%t = select i1 %c, i32 7, i32 %s"), "reduce.or"),
        ("%byte = getelementptr i8, ptr %q, i32 %i\n%b = load i8, ptr %byte\n%v = sext i8 %b to i32\nstore i32 %v, ptr %at".into(), "sext <"),
        (format!("%back = sub i32 %n, %i\n%end = getelementptr i32, ptr %p, i32 %back\n{load}\n%w = mul i32 %v, %k\nstore i32 %w, ptr %end"), "i32 3, i32 2"),
        ("%t = load i32, ptr %from\n%w = sub i32 %t, %s\nstore i32 %w, ptr %at".into(), "shufflevector"),
        (format!("%in = icmp ult i32 %i, %k\nbr i1 %in, label %on, label %done\non:\n{DOUBLE}"), "umin"),
    ] {
        rotated("loop-vectorize", APART, &body).has("vectorized the loop").has(sign);
    }
    let branching = format!("{load}\n%c = icmp sgt i32 %v, %k\nbr i1 %c, label %yes, label %join\nyes:\n%w = mul nsw i32 %v, %v\nbr label %join
        join:\n%r = phi i32 [ %w, %yes ], [ %k, %body ]\nstore i32 %r, ptr %at");
    run("loop-rotate,instsimplify,loop-vectorize", &counted(APART, &branching)).has("select <");
}

#[test]
fn a_loop_that_is_not_vectorized_says_why() {
    let under = |work| {
        format!("%v = load i32, ptr %from\n%c = icmp sgt i32 %v, %k\nbr i1 %c, label %yes, label %step\nyes:\n{work}")
    };
    for (body, why) in [
        (under("store i32 1, ptr %at"), "stores under a condition"),
        (under("%d = udiv i32 %k, %v\nstore i32 %d, ptr %at"), "may trap"),
        (DOUBLE.replace("load", "load volatile"), "volatile"),
        (format!("{DOUBLE}\ncall void @g()"), "a call"),
        (
            format!("{DOUBLE}\n%c = icmp eq i32 %v, 0\nbr i1 %c, label %done, label %on\non:"),
            "not known when it starts",
        ),
    ] {
        rotated("loop-vectorize", APART, &body).has(why).counts(" x i32>", 0);
    }
    let floats = |flags: &str| {
        let sum = counted(ANY, &format!("%v = load float, ptr %from\n%t = fadd {flags} float %s, %v"));
        sum.replace("define i32", "define float")
            .replace("%s = phi i32 [ 0", "%s = phi float [ 0.0")
            .replace("ret i32", "ret float")
    };
    run("loop-rotate,loop-vectorize", &floats("")).has("-ffast-math");
    run("loop-rotate,loop-vectorize", &floats("reassoc")).has("reduce.fadd");
    run("loop-rotate,loop-vectorize", &counted(ANY, SUM).replace("#0", "")).has("-msimd128");
    run("loop-rotate,loop-vectorize", &hinted(&counted(ANY, SUM), "vectorize.width\", i32 16")).has("<16 x i32>");
}

#[test]
fn a_loop_that_stays_scalar_is_interleaved_as_hinted() {
    let (passes, calling) = ("loop-rotate,loop-vectorize,loop-vectorize", format!("{SUM}\ncall void @g()"));
    let times = |body, count| hinted(&counted(ANY, body), &format!("interleave.count\", i32 {count}"));
    run(passes, &times(&calling, 4)).counts("load", 5).has("interleaved the loop 4 times");
    run(passes, &times(&calling, 3)).counts("load", 3);
    run(passes, &times(&calling, 1)).counts("load", 1);
    let scalar = times(SUM, 2).replace("!0, !1}", "!0, !1, !2}") + "\n!2 = !{!\"llvm.loop.vectorize.width\", i32 1}";
    run(passes, &scalar).counts("load", 3).counts(" x i32>", 0);
}

#[test]
fn like_statements_become_one_unless_they_may_overlap() {
    let lane = |at| {
        format!(
            "%f{at} = getelementptr i32, ptr %q, i32 {at}\n%v{at} = load i32, ptr %f{at}\n%w{at} = mul i32 %v{at}, %k
        %t{at} = getelementptr i32, ptr %p, i32 {at}\nstore i32 %w{at}, ptr %t{at}\n"
        )
    };
    let source = |params| {
        format!("define void @f({params}, i32 %k) #0 {{\n{}ret void\n}}", (0..4).map(lane).collect::<String>())
    };
    run("slp-vectorizer", &source(APART)).counts("mul", 1).has("store <4 x i32>");
    run("slp-vectorizer", &source(ANY)).counts("load i32", 4);
}

#[test]
fn counters_in_step_tell_addresses_apart() {
    let source = "define i32 @f(ptr %p) {\nentry:\nbr label %a\na:\n%i = phi i32 [ 0, %entry ], [ %i1, %a ]\n%j = phi i32 [ 1, %entry ], [ %j1, %a ]
        %x = getelementptr i32, ptr %p, i32 %i\n%y = getelementptr i32, ptr %p, i32 %j\nstore i32 %i, ptr %x\nstore i32 0, ptr %y
        %v = load i32, ptr %x\n%i1 = add i32 %i, 1\n%j1 = add i32 %j, 1\n%c = icmp ult i32 %i1, 9\nbr i1 %c, label %a, label %b\nb:\nret i32 %v\n}";
    run("gvn", source).counts("load", 1);
    run("scev-aa,gvn", source).counts("load", 0);
}

#[test]
fn reports_tell_counts_users_and_distances() {
    let lagging = "%near = getelementptr i32, ptr %at, i32 2\n%v = load i32, ptr %at\nstore i32 %v, ptr %near";
    let output = rotated("loop-simplify,print<scalar-evolution>,print<iv-users>,print<da>", ANY, lagging);
    output.has(": zext(%rounds) - 1").has("{%p + 8,+,4} in store").has("distance -2");
}

#[test]
fn copies_do_not_take_a_new_phi_for_its_first_value() {
    let body = "%odd = and i32 %s, 1\n%more.s = add i32 %s, 3\n%t = xor i32 %more.s, %odd";
    run("loop-rotate,loop-unroll", &counted(ANY, body)).has("unrolled the loop");
}

#[test]
fn poison_that_the_loop_never_used_stays_unused() {
    let choice = "%v = load i32, ptr %from\n%c = icmp ne i32 %v, %k\n%t = select i1 %c, i32 7, i32 %s";
    let source = counted("ptr noundef %p, ptr noundef %q, i32 %first", choice)
        .replace("%s = phi i32 [ 0", "%s = phi i32 [ %first");
    run("loop-rotate,loop-vectorize", &source).has("vectorized the loop");
    let stepped = stepping(1, "ne")
        .replace("%last) ", "%last, i16 %by) ")
        .replace("%s, 3", "%s, %by")
        .replace("ret i16 %t", "ret i16 %s");
    run("indvars", &stepped).has("freeze");
}

#[test]
fn a_value_that_steers_its_own_successor_is_not_a_previous_one() {
    let body =
        "%v = load i32, ptr %from\n%c = icmp sgt i32 %s, 5\nbr i1 %c, label %yes, label %join\nyes:\nbr label %join
        join:\n%t = phi i32 [ 1, %yes ], [ %v, %body ]\nstore i32 %t, ptr %at";
    run("loop-rotate,loop-vectorize", &counted(APART, body)).has("needs a result of the one before");
}

#[test]
fn a_loop_that_runs_never_or_once_is_no_loop() {
    let source = counted(ANY, DOUBLE);
    let never = source.replacen(
        "br label %test",
        "br i1 false, label %first, label %out\nout:\nret i32 1\nfirst:\nbr label %test",
        1,
    );
    run("loop-deletion", &never.replace("0, %entry", "0, %first")).counts("store", 0);
    run("loop-rotate,loop-deletion", &source.replace("%i, %n", "%i, 1")).has("runs only once").counts("store", 1);
}
