//! The passes that reason about values: numbering, ranges, reassociation and larger patterns.

use crate::support::optimize;

#[test]
fn instsimplify_creates_nothing() {
    let text = "
        define i32 @f(i32 %x, i32 %y) {
          %sum = add i32 %x, %y
          %back = sub i32 %sum, %y
          %scaled = mul i32 %back, 8
          ret i32 %scaled
        }";
    optimize("instsimplify", text).has("mul i32 %x, 8").lacks("add").lacks("shl");
}

#[test]
fn early_cse_passes_other_writes_only_with_memssa() {
    let text = "
        define i32 @f(ptr noalias %p, ptr %q) {
          %a = load i32, ptr %p
          %b = load i32, ptr %p
          store i32 1, ptr %q
          store i32 2, ptr %q
          %c = load i32, ptr %p
          %ab = add i32 %a, %b
          %r = add i32 %ab, %c
          ret i32 %r
        }";
    optimize("early-cse", text).counts("load", 2).lacks("store i32 1");
    optimize("early-cse<memssa>", text).counts("load", 1);
    optimize("early-cse<memssa>", &text.replace("noalias", "")).counts("load", 2);
}

const TWIN_COUNTERS: &str = "
    define i32 @f(i32 %n) {
    entry:
      br label %loop
    loop:
      %i = phi i32 [0, %entry], [%i1, %loop]
      %j = phi i32 [0, %entry], [%j1, %loop]
      %i1 = add i32 %i, 1
      %j1 = add i32 %j, 1
      %more = icmp ult i32 %i1, %n
      br i1 %more, label %loop, label %done
    done:
      %r = sub i32 %i1, %j1
      ret i32 %r
    }";

#[test]
fn newgvn_finds_cyclic_congruences_that_gvn_misses() {
    optimize("gvn", TWIN_COUNTERS).counts("phi", 2);
    optimize("newgvn", TWIN_COUNTERS).counts("phi", 1).has("ret i32 0");
    optimize("newgvn", &TWIN_COUNTERS.replace("%j, 1", "%j, 2")).counts("phi", 2);
    optimize("newgvn", &TWIN_COUNTERS.replace("add i32 %i,", "add nsw i32 %i,")).has("add i32 %j, 1");
}

#[test]
fn ranges_decide_comparisons_and_signedness() {
    let text = "
        define i32 @f(i32 %x) {
          %small = icmp ult i32 %x, 10
          br i1 %small, label %inside, label %outside
        inside:
          %below = icmp slt i32 %x, 20
          %third = sdiv i32 %x, 3
          %r = select i1 %below, i32 %third, i32 -1
          ret i32 %r
        outside:
          %fifth = sdiv i32 %x, 5
          ret i32 %fifth
        }";
    optimize("correlated-propagation", text).has("udiv i32 %x, 3").has("sdiv i32 %x, 5").lacks("select");
}

#[test]
fn no_flag_is_proved_over_undef() {
    let text = "
        define i8 @f(i1 %c) {
        entry:
          br i1 %c, label %side, label %join
        side:
          br label %join
        join:
          %x = phi i8 [1, %entry], [undef, %side]
          %y = phi i8 [1, %entry], [2, %side]
          %a = add i8 %x, 100
          %b = add i8 %y, 100
          %r = xor i8 %a, %b
          ret i8 %r
        }";
    optimize("correlated-propagation", text).has("add i8 %x, 100").has("add nuw nsw i8 %y, 100");
}

#[test]
fn an_equal_pointer_does_not_replace_another() {
    let text = "
        define void @f(ptr %p, ptr %q) {
          %same = icmp eq ptr %p, %q
          br i1 %same, label %write, label %done
        write:
          store i8 1, ptr %p
          store i16 2, ptr %q
          br label %done
        done:
          ret void
        }";
    for pass in ["gvn", "newgvn", "early-cse", "correlated-propagation", "jump-threading", "instcombine"] {
        optimize(pass, text).has("store i8 1, ptr %p").has("store i16 2, ptr %q");
    }
}

#[test]
fn reassociation_cancels_and_folds() {
    let text = "
        define i32 @ints(i32 %x, i32 %y) {
          %a = add nsw i32 %x, 3
          %b = add nsw i32 %a, %y
          %c = sub i32 %b, %x
          %d = add nsw i32 %c, 4
          ret i32 %d
        }
        define float @floats(float %x) {
          %a = fadd float %x, 1.0
          %b = fadd float %a, 2.0
          ret float %b
        }";
    optimize("reassociate", text).has("add i32 %y, 7").lacks("sub").counts("fadd", 2);
    let relaxed = text.replace("fadd", "fadd reassoc nsz");
    optimize("reassociate", &relaxed).counts("fadd", 1);
}

const LAYOUT: &str = "target datalayout = \"e-p:32:32-n32:64\"\n";

#[test]
fn bytes_are_joined_into_one_access() {
    let text = "
        define i32 @load(ptr %p, ptr noalias %q) {
          %low = load i8, ptr %p
          store i8 0, ptr %q
          %next = getelementptr i8, ptr %p, i32 1
          %high = load i8, ptr %next
          %a = zext i8 %low to i32
          %b = zext i8 %high to i32
          %up = shl i32 %b, 8
          %r = or i32 %up, %a
          ret i32 %r
        }
        define void @store(ptr %p, ptr noalias %q, i32 %x) {
          %low = trunc i32 %x to i8
          store i8 %low, ptr %p
          %seen = load i8, ptr %q
          %down = lshr i32 %x, 8
          %high = trunc i32 %down to i8
          %next = getelementptr i8, ptr %p, i32 1
          store i8 %high, ptr %next
          ret void
        }";
    let run = |text: &str| optimize("aggressive-instcombine", &format!("{LAYOUT}{text}"));
    run(text).has("load i16, ptr %p").has("store i16");
    run(&text.replace("noalias", "")).lacks("i16");
    run(&text.replace(", 8", ", 9")).lacks("i16");
}

#[test]
fn a_loop_of_wide_values_is_narrowed() {
    let text = "
        define i32 @f(i32 %x, i1 %c) {
        entry:
          %wide = zext i32 %x to i64
          br label %loop
        loop:
          %v = phi i64 [%wide, %entry], [%next, %loop]
          %next = mul nuw i64 %v, 3
          br i1 %c, label %loop, label %done
        done:
          %r = trunc i64 %next to i32
          ret i32 %r
        }";
    let run = |text: &str| optimize("aggressive-instcombine", &format!("{LAYOUT}{text}"));
    run(text).has("mul i32").lacks("i64 %");
    run(&text.replace("mul nuw i64 %v, 3", "shl i64 %v, 40")).has("shl i64");
    run(&text.replace("zext", "sext").replace("mul nuw", "lshr")).has("lshr i64");
}

#[test]
fn bit_tricks_are_recognized() {
    let text = "
        define i16 @count(i16 %x) {
          %a = lshr i16 %x, 1
          %b = and i16 %a, 21845
          %pairs = sub i16 %x, %b
          %c = and i16 %pairs, 13107
          %d = lshr i16 %pairs, 2
          %e = and i16 %d, 13107
          %nibbles = add i16 %c, %e
          %f = lshr i16 %nibbles, 4
          %g = add i16 %f, %nibbles
          %bytes = and i16 %g, 3855
          %h = mul i16 %bytes, 257
          %r = lshr i16 %h, 8
          ret i16 %r
        }
        define i8 @any(i8 %x) {
          %a = lshr i8 %x, 3
          %b = lshr i8 %x, 5
          %c = or i8 %a, %b
          %r = and i8 %c, 1
          ret i8 %r
        }";
    optimize("aggressive-instcombine", text).has("ctpop.i16(i16 %x)").has("and i8 %x, 40");
    optimize("aggressive-instcombine", &text.replace("3855", "3854")).lacks("ctpop");
}

const LIBRARY_CALLS: &str = r#"
    @text = constant [6 x i8] c"hello\00"
    @short = constant [2 x i8] c"a\00"
    declare i32 @strlen(ptr)
    declare i32 @strcmp(ptr, ptr)
    declare double @sqrt(double)
    define i32 @length() ATTRIBUTES {
      %r = call i32 @strlen(ptr getelementptr (i8, ptr @text, i32 1)) SITE
      ret i32 %r
    }
    define i32 @compare(ptr %p) {
      %r = call i32 @strcmp(ptr %p, ptr @short)
      ret i32 %r
    }
    define double @roots() {
      %fine = call double @sqrt(double 4.0)
      %wrong = call double @sqrt(double -4.0)
      %r = fadd double %fine, %wrong
      ret double %r
    }"#;

#[test]
fn library_calls_fold_unless_forbidden() {
    let text = |attributes, site| LIBRARY_CALLS.replace("ATTRIBUTES", attributes).replace("SITE", site);
    optimize("instcombine", &text("", "")).has("ret i32 4").counts("call double @sqrt", 1);
    optimize("aggressive-instcombine", &text("", "")).function("compare").lacks("call").counts("load i8", 2);
    for (attributes, site) in [("", "nobuiltin"), ("\"no-builtins\"", ""), ("\"no-builtin-strlen\"", "")] {
        optimize("instcombine", &text(attributes, site)).has("call i32 @strlen");
    }
    optimize("target-library-info<triple=nvptx64>,instcombine", &text("", "")).has("call i32 @strlen");
}

#[test]
fn a_comparison_reaches_three_way_comparisons_through_a_phi() {
    let text = "
        define i1 @f(i1 %c, i32 %x, i32 %y) {
        entry:
          %first = call i8 @llvm.ucmp.i8.i32(i32 %x, i32 %y)
          br i1 %c, label %other, label %join
        other:
          %second = call i8 @llvm.scmp.i8.i32(i32 %x, i32 %y)
          br label %join
        join:
          %order = phi i8 [%first, %entry], [%second, %other]
          %less = icmp slt i8 %order, 0
          ret i1 %less
        }";
    optimize("instcombine", text).function("f").has("icmp ult i32 %x, %y").has("icmp slt i32 %x, %y").lacks("call");
}
