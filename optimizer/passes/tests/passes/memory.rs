//! `dse`, `memcpyopt` and the alias analyses under them.

use llathe_ir::Serial;
use llathe_passes::{PipelineBuilder, Registry, RunOptions, Tuning};

use crate::support::{optimize, parse};

#[test]
fn a_store_goes_only_if_every_path_overwrites_it() {
    let text = "
        declare void @may_throw() memory(none)
        define void @f(ptr %p, i1 %c) {
          store i32 1, ptr %p
          br i1 %c, label %left, label %right
        left:
          store i32 2, ptr %p
          ret void
        right:
          BEFORE
          store i32 3, ptr %p
          ret void
        }";
    optimize("dse", &text.replace("BEFORE", "")).lacks("store i32 1");
    for before in ["%v = load i8, ptr %p", "call void @may_throw()", "fence release"] {
        optimize("dse", &text.replace("BEFORE", before)).has("store i32 1");
    }
    optimize("dse", &text.replace("BEFORE", "").replace("store i32 3", "store i16 3")).has("store i32 1");
}

#[test]
fn a_fill_is_cut_to_what_is_read() {
    let text = "
        define void @f(ptr %p) {
          call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 32, i1 false)
          store i128 5, ptr %p
          ret void
        }";
    optimize("dse", text).has("i8 0, i32 16, i1 false").has("getelementptr");
    optimize("dse", &text.replace("false", "true")).has("i8 0, i32 32");
}

#[test]
fn an_address_that_became_an_integer_has_escaped() {
    let text = "
        declare void @take(i32)
        define void @f() {
          %slot = alloca i32
          store i32 1, ptr %slot
          %address = ptrtoint ptr %slot to i32
          call void @take(i32 %address)
          store i32 2, ptr %slot
          ret void
        }
        define i32 @g(i32 %other) {
          %slot = alloca i32
          store i32 3, ptr %slot
          %address = ptrtoint ptr %slot to i32
          %same = xor i32 %address, %other
          %back = inttoptr i32 %same to ptr
          store i32 4, ptr %back
          %r = load i32, ptr %slot
          ret i32 %r
        }";
    optimize("dse", text).has("store i32 1").lacks("store i32 2");
    for pass in ["gvn", "newgvn", "early-cse<memssa>", "dse"] {
        optimize(pass, text).has("store i32 4").has("load i32, ptr %slot");
    }
}

#[test]
fn a_copy_of_a_copy_reads_the_original() {
    let text = "
        define void @f(ptr noalias %to, ptr %from, ptr %other) {
          %temporary = alloca [64 x i8]
          call void @llvm.memcpy.p0.p0.i32(ptr %temporary, ptr %from, i32 64, i1 false)
          BETWEEN
          call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %temporary, i32 64, i1 false)
          ret void
        }";
    optimize("memcpyopt,dse", &text.replace("BETWEEN", "")).lacks("%temporary").counts("call void", 1);
    optimize("memcpyopt,dse", &text.replace("BETWEEN", "store i8 0, ptr %other")).counts("call void", 2);
}

#[test]
fn a_call_writes_straight_to_a_private_destination() {
    let text = "
        declare void @make(ptr captures(none))
        define void @f(ptr noalias writable dead_on_unwind dereferenceable(64) %out) {
          %temporary = alloca [64 x i8], align 1
          call void @make(ptr %temporary)
          call void @llvm.memcpy.p0.p0.i32(ptr %out, ptr %temporary, i32 64, i1 false)
          ret void
        }";
    optimize("memcpyopt", text).has("@make(ptr %out)");
    for promise in ["dead_on_unwind", "noalias", "captures(none)"] {
        optimize("memcpyopt", &text.replace(promise, "")).has("@make(ptr %temporary)");
    }
}

#[test]
fn two_slots_are_shared_unless_both_are_needed() {
    let text = "
        declare void @change(ptr captures(none))
        define void @f() {
          %a = alloca [64 x i8]
          %b = alloca [64 x i8]
          call void @change(ptr %a)
          call void @change(ptr %a)
          call void @llvm.memcpy.p0.p0.i32(ptr %b, ptr %a, i32 64, i1 false)
          call void @change(ptr %b)
          AFTER
          ret void
        }";
    optimize("memcpyopt", &text.replace("AFTER", "")).counts("alloca", 1);
    optimize("memcpyopt", &text.replace("AFTER", "call void @change(ptr %a)")).counts("alloca", 2);
}

#[test]
fn neighbouring_zeros_become_a_fill() {
    let text = "
        define void @f(ptr %p) {
          store i64 0, ptr %p
          %q = getelementptr i8, ptr %p, i32 8
          store i64 0, ptr %q
          ret void
        }";
    optimize("memcpyopt", text).has("i8 0, i32 16").lacks("store");
    optimize("memcpyopt", &text.replace("i32 8", "i32 9")).counts("store", 2);
}

/// Each function reloads past a write that one analysis alone can rule out.
const RELOADS: &str = r#"
    @hidden = internal global i32 0
    define void @quiet(ptr %p) { store i32 0, ptr %p  ret void }
    define i32 @basic(ptr noalias %p, ptr %q) {
      store i32 1, ptr %p
      store i32 0, ptr %q
      %r = load i32, ptr %p
      ret i32 %r
    }
    define i32 @typed(ptr %p, ptr %q) {
      store i32 2, ptr %p, !tbaa !3
      store float 0.0, ptr %q, !tbaa !4
      %r = load i32, ptr %p, !tbaa !3
      ret i32 %r
    }
    define i32 @scoped(ptr %p, ptr %q) {
      store i32 3, ptr %p
      store i32 0, ptr %q, !noalias !7
      %r = load i32, ptr %p, !alias.scope !7
      ret i32 %r
    }
    define i32 @global(ptr %p) {
      store i32 4, ptr @hidden
      call void @quiet(ptr %p)
      %r = load i32, ptr @hidden
      ret i32 %r
    }
    !0 = !{!"root"}
    !1 = !{!"int", !0, i64 0}
    !2 = !{!"float", !0, i64 0}
    !3 = !{!1, !1, i64 0}
    !4 = !{!2, !2, i64 0}
    !5 = distinct !{!5}
    !6 = distinct !{!6, !5}
    !7 = !{!6}"#;

fn forwarded(analyses: &str, passes: &str, text: &str) -> Vec<u32> {
    let (mut module, mut tuning) = (parse(text), Tuning::default());
    tuning.alias_analyses = analyses.parse().unwrap();
    let registry = Registry::default();
    let mut builder = PipelineBuilder::new("test", &registry, tuning);
    builder.append(passes).unwrap();
    builder.finalize().unwrap().run(&mut module, &RunOptions::default(), &Serial).unwrap();
    (1..=4).filter(|value| module.to_string().contains(&format!("ret i32 {value}"))).collect()
}

#[test]
fn each_alias_analysis_can_be_chosen_alone() {
    assert_eq!(forwarded("", "gvn", RELOADS), []);
    assert_eq!(forwarded("default", "gvn", RELOADS), [1, 2, 3]);
    for (value, name) in (1..).zip(["basic-aa", "tbaa", "scoped-noalias-aa", "globals-aa"]) {
        assert_eq!(forwarded(name, "gvn", RELOADS), [value]);
        assert_eq!(forwarded("", &format!("{name},gvn"), RELOADS), [value]);
        assert_eq!(forwarded("", &format!("gvn,{name}"), RELOADS), []);
    }
    assert_eq!(forwarded("globals-aa", "gvn", &format!("@taken = global ptr @hidden\n{RELOADS}")), []);
}

#[test]
fn a_scope_that_is_declared_in_a_loop_says_nothing_across_its_unrolled_turns() {
    // Within a turn the two never meet, but the second turn reads what the first one wrote.
    let text = "
        define i32 @f(ptr %p, ptr %q) {
        entry:
          br label %loop
        loop:
          %i = phi i32 [0, %entry], [%next, %loop]
          %read = phi ptr [%p, %entry], [%written, %loop]
          %written = phi ptr [%q, %entry], [%read, %loop]
          call void @llvm.experimental.noalias.scope.decl(metadata !0)
          %v = load i32, ptr %read, !alias.scope !0
          store i32 %i, ptr %written, !noalias !0
          %next = add i32 %i, 1
          %more = icmp ult i32 %next, 2
          br i1 %more, label %loop, label %done
        done:
          ret i32 %v
        }
        !0 = !{!1}
        !1 = distinct !{!1, !2}
        !2 = distinct !{!2}";
    optimize("loop-unroll", text).counts(" = load ", 2).lacks("!alias.scope").lacks("!noalias");
}

#[test]
fn a_small_copy_does_not_spread_poison_to_the_next_field() {
    let text = "
        @pair = constant [2 x i16] [i16 1, i16 2]
        define i32 @f(ptr %out) {
          %slot = alloca [2 x i32]
          %second = getelementptr i8, ptr %slot, i32 4
          store i32 7, ptr %second
          %lost = shl i32 1, 32
          store i32 %lost, ptr %slot
          call void @llvm.memcpy.p0.p0.i32(ptr %out, ptr %slot, i32 8, i1 false)
          %copied = getelementptr i8, ptr %out, i32 4
          %kept = load i32, ptr %copied
          ret i32 %kept
        }
        define void @known(ptr %out) {
          call void @llvm.memcpy.p0.p0.i32(ptr %out, ptr @pair, i32 4, i1 false)
          ret void
        }";
    optimize("instcombine", text).lacks("load i64").function("known").has("store i32 131073, ptr %out");
    optimize("instcombine,sroa,gvn", text).has("ret i32 7");
}
