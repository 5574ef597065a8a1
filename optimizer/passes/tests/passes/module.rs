//! Passes that change signatures, attributes and globals.

use crate::support::optimize;

#[test]
fn always_inline_takes_only_what_is_marked() {
    let text = "
        define internal i32 @marked(i32 %x) alwaysinline { %slot = alloca i32  store i32 %x, ptr %slot  ret i32 %x }
        define weak i32 @replaceable(i32 %x) alwaysinline { ret i32 %x }
        define internal i32 @plain(i32 %x) { ret i32 %x }
        define i32 @f(i32 %x) {
          %a = call i32 @marked(i32 %x)
          %b = call i32 @replaceable(i32 %a)
          %c = call i32 @plain(i32 %b)
          ret i32 %c
        }";
    optimize("always-inline", text)
        .lacks("@marked")
        .has("call i32 @replaceable")
        .has("call i32 @plain")
        .has("lifetime");
    optimize("always-inline<no-insert-lifetime>", text).lacks("lifetime");
}

#[test]
fn an_endless_loop_takes_mustprogress_from_its_callers() {
    let text = "
        define void @spin() { br label %again  again: br label %again }
        define void @f() mustprogress { call void @spin()  ret void }";
    optimize("inline", text).lacks("mustprogress").lacks("call void");
    optimize("inline", &text.replace("@spin() {", "@spin() noinline noduplicate {")).has("mustprogress");
}

#[test]
fn noalias_holds_within_one_inlined_call() {
    let callee = "
        define i32 @g(ptr noalias %p, ptr %q) { store i32 1, ptr %p  store i32 2, ptr %q  %x = load i32, ptr %p  ret i32 %x }";
    let once = "define i32 @f(ptr %p, ptr %q) { %x = call i32 @g(ptr %p, ptr %q)  ret i32 %x }";
    optimize("inline,function(gvn)", &format!("{callee}{once}")).function("f").has("ret i32 1");
    let twice = "
        define i32 @get(ptr noalias %p, ptr %q) { store i32 2, ptr %q  %x = load i32, ptr %p  ret i32 %x }
        define i32 @f(ptr %a, ptr %b, ptr %c) {
          %x = call i32 @get(ptr %a, ptr %b)
          %y = call i32 @get(ptr %b, ptr %c)
          %z = call i32 @get(ptr %a, ptr %b)
          %sum = sub i32 %x, %z
          ret i32 %sum
        }";
    optimize("inline,function(gvn)", twice).function("f").counts("load i32, ptr %a", 2);
}

const SCALED: &str = "
    define internal i32 @scale(i32 %x, i32 %by) {
      %is_zero = icmp eq i32 %by, 0
      br i1 %is_zero, label %again, label %done
    again:
      %inner = call i32 @scale(i32 %x, i32 7)
      ret i32 %inner
    done:
      ret i32 %by
    }
    define i32 @f(i32 %x) { %r = call i32 @scale(i32 %x, i32 3)  ret i32 %r }";

#[test]
fn ipsccp_follows_only_calls_that_can_run() {
    optimize("ipsccp", SCALED).function("f").has("ret i32 3");
    optimize("ipsccp", &SCALED.replace("internal", "")).function("f").has("ret i32 %r");
    optimize("ipsccp", &format!("@table = global ptr @scale {SCALED}")).function("f").has("ret i32 %r");
}

#[test]
fn ipsccp_believes_only_exact_definitions_and_no_copies() {
    let out = optimize(
        "ipsccp",
        "@g = global i32 0
        define linkonce_odr i32 @one() { ret i32 1 }
        define internal void @copy(ptr byval(i32) %p) { store i32 1, ptr %p  ret void }
        define internal void @set(ptr %p) memory(argmem: write) { store i32 2, ptr %p  ret void }
        define i32 @f() { call void @copy(ptr byval(i32) @g)  call void @set(ptr @g)  %r = call i32 @one()  ret i32 %r }",
    );
    out.has("ret i32 %r").has("store i32 1, ptr %p").has("store i32 2, ptr @g").lacks("memory(argmem: write)");
}

#[test]
fn deadargelim_drops_what_only_goes_round() {
    let text = "
        declare void @use(i32)
        define internal i32 @g(i32 noundef %idle, i32 %needed, ...) {
          call void @use(i32 %needed)
          %r = call i32 (i32, i32, ...) @g(i32 %idle, i32 1, i64 5)
          ret i32 %r
        }
        define void @f(i32 %x) { %r = call i32 (i32, i32, ...) @g(i32 %x, i32 2)  ret void }";
    optimize("deadargelim", text).has("define internal void @g(i32 %needed)").has("call void @g(i32 2)");
    optimize("deadargelim", &format!("@table = global ptr @g {text}")).has("define internal i32 @g(i32 noundef %idle");
}

#[test]
fn musttail_fixes_both_signatures() {
    let text = "
        define internal i32 @inner(ptr %p) { ret i32 0 }
        define internal i32 @outer(ptr %p) { %r = musttail call i32 @inner(ptr %p)  ret i32 %r }
        define void @f() { %r = call i32 @outer(ptr null)  ret void }";
    for pass in ["deadargelim", "argpromotion", "globalopt"] {
        optimize(pass, text).has("internal i32 @inner(ptr %p)").has("internal i32 @outer(ptr %p)");
    }
}

#[test]
fn deadargelim_passes_poison_to_a_public_function() {
    let text =
        "define void @g(i32 noundef %x) { ret void }  define void @f() { call void @g(i32 noundef 1)  ret void }";
    optimize("deadargelim", text).has("@g(i32 poison)").lacks("noundef");
    optimize("deadargelim", &text.replacen("define", "define weak_odr", 1)).has("@g(i32 noundef 1)");
}

fn is_promoted(body: &str, argument: &str) -> bool {
    let text = format!(
        "declare void @other()
        define internal i32 @g(ptr %p, i1 %c) {{ {body} }}
        define i32 @f(ptr %any, i1 %c) {{ %slot = alloca i64  %r = call i32 @g(ptr {argument}, i1 %c)  ret i32 %r }}"
    );
    optimize("cgscc(argpromotion)", &text).function("f").text().contains("load")
}

#[test]
fn argpromotion_moves_only_loads_that_are_safe_and_see_the_same() {
    let load = "%q = getelementptr i8, ptr %p, i32 4  %x = load i32, ptr %q  ret i32 %x";
    let guarded = format!("br i1 %c, label %yes, label %no  no: ret i32 0  yes: {load}");
    assert!(is_promoted(load, "%any"));
    assert!(is_promoted(&guarded, "%slot"));
    assert!(!is_promoted(&guarded, "%any"), "it may not be readable");
    assert!(!is_promoted(&format!("call void @other() {load}"), "%slot"), "the call may write it");
    assert!(!is_promoted(&load.replace("load", "load volatile"), "%slot"));
    let looped =
        "br label %l  l: %x = load i32, ptr %p  call void @other()  br i1 %c, label %l, label %e  e: ret i32 %x";
    assert!(!is_promoted(looped, "%slot"), "the second iteration may see a write");
}

#[test]
fn function_attrs_describe_memory_and_pointers() {
    let infer = |body: &str| optimize("cgscc(function-attrs)", &format!("@g = global ptr null  define {body}"));
    infer("i32 @f(ptr %p) { %x = load i32, ptr %p  ret i32 %x }")
        .has("memory(argmem: read)")
        .has("ptr readonly captures(none) %p")
        .has("nounwind")
        .has("willreturn")
        .has("norecurse");
    infer("void @f(ptr %p) { store ptr %p, ptr @g  ret void }").lacks("captures").lacks("readnone");
    infer("i32 @f(ptr %p) { %x = ptrtoint ptr %p to i32  ret i32 %x }").lacks("captures").has("memory(none)");
    infer("ptr @f(ptr %p) { ret ptr %p }").has("returned").lacks("captures(none)");
    infer("void @f() { br label %l  l: br label %l }").has("noreturn").lacks("willreturn");
    infer("void @f() { call void @f()  ret void }").has("memory(none)").lacks("willreturn").lacks("norecurse");
    infer("linkonce_odr void @f() { ret void }").lacks("memory").lacks("nounwind");
    infer("void @f(ptr %p) { store i8 0, ptr %p  call void @f(ptr @g)  ret void }").lacks("memory(argmem: write)");
}

#[test]
fn rpo_function_attrs_need_every_caller() {
    let text = "
        declare void @other()
        define internal void @g() { call void @other()  ret void }
        define void @main() norecurse { call void @g()  ret void }";
    optimize("rpo-function-attrs", text).has("@g() #0");
    optimize("rpo-function-attrs", &format!("{text} define void @h() {{ call void @g()  ret void }}")).has("@g() {");
}

#[test]
fn prune_eh_removes_handlers_that_nothing_reaches() {
    let text = "
        declare i32 @personality(...)
        declare void @throws()
        define void @g() { ret void }
        define void @f() personality ptr @personality {
          invoke void @g() to label %done unwind label %pad
        done:
          ret void
        pad:
          %e = landingpad { ptr, i32 } cleanup
          resume { ptr, i32 } %e
        }";
    optimize("prune-eh", text).lacks("landingpad").has("nounwind");
    optimize("prune-eh", &text.replace("{ ret void }", "{ call void @throws()  ret void }"))
        .has("invoke")
        .lacks("nounwind");
    optimize("prune-eh", &text.replace("define void @g", "define weak void @g")).has("invoke");
}

#[test]
fn globalopt_finds_unwritten_and_unread_variables() {
    let text = "
        @fixed = internal global i32 5
        @unread = internal global i32 0
        @counter = internal global i32 0
        @leaked = internal global i32 1
        declare void @use(i32)
        define i32 @f(i32 %x) {
          store i32 %x, ptr @unread
          store i32 %x, ptr @counter
          store i32 5, ptr @fixed
          call void @use(i32 ptrtoint (ptr @leaked to i32))
          %a = load i32, ptr @fixed
          %b = load i32, ptr @counter
          %c = load i32, ptr @leaked
          ret i32 %a
        }";
    let out = optimize("globalopt", text);
    out.has("ret i32 5").lacks("@fixed").lacks("@unread").has("store i32 %x, ptr @counter");
    out.has("@leaked = internal global i32 1");
}

#[test]
fn globalopt_runs_constructors_in_order() {
    let text = "
        @pair = global { i32, i32 } zeroinitializer
        @llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
          { i32, ptr, ptr } { i32 200, ptr @opaque, ptr null }, { i32, ptr, ptr } { i32 100, ptr @simple, ptr null }]
        declare void @opaque()
        define internal void @simple() { store i32 7, ptr getelementptr (i8, ptr @pair, i32 4)  ret void }";
    optimize("globalopt", text).has("{ i32 0, i32 7 }").lacks("@simple").has("ptr @opaque");
    optimize("globalopt", &text.replace("200", "50")).has("zeroinitializer").has("@simple");
}

#[test]
fn constmerge_needs_an_address_that_does_not_matter() {
    let text = "
        @a = private unnamed_addr constant i32 1, align 16
        @b = private unnamed_addr constant i32 1, align 4
        @table = global [2 x ptr] [ptr @a, ptr getelementptr (i8, ptr @b, i32 1)]";
    optimize("constmerge", text).lacks("@a").has("align 16");
    optimize("constmerge", &text.replace("unnamed_addr", "")).has("@a").has("@b");
    optimize("constmerge", &text.replace("constant", "global")).has("@a").has("@b");
}

#[test]
fn mergefunc_keeps_addresses_apart() {
    let twin =
        |head: &str| format!("define {head}(i32 %x) {{ %y = mul i32 %x, 3  %z = add i32 %y, %x  ret i32 %z }}\n");
    let merge = |second: &str, rest: &str| optimize("mergefunc", &(twin("i32 @a") + &twin(second) + rest));
    let caller = "define i32 @f() { %r = call i32 @b(i32 1)  ret i32 %r }";
    merge("internal i32 @b", caller).lacks("@b");
    merge("internal i32 @b", "@p = global ptr @b").has("ptr @b").counts("mul", 1).has("call i32 @a(i32 %x)");
    merge("weak i32 @b", caller).counts("mul", 2).has("call i32 @b");
    optimize("mergefunc", &(twin("i32 @a") + &twin("i32 @b").replace("mul", "mul nsw"))).counts("mul", 2);
}

const GUARDED: &str = "
    declare i32 @work(i32)
    define i32 @g(i32 %x) {
    entry:
      %is_easy = icmp eq i32 %x, 0
      br i1 %is_easy, label %done, label %hard
    hard:
      %i = phi i32 [%x, %entry], [%c, %hard]
      %a = call i32 @work(i32 %i)
      %c = call i32 @work(i32 %a)
      %more = icmp ne i32 %c, 0
      br i1 %more, label %hard, label %done
    done:
      %r = phi i32 [1, %entry], [%a, %hard]
      ret i32 %r
    }
    define i32 @f(i32 %x) { %r = call i32 @g(i32 %x)  ret i32 %r }";

#[test]
fn partial_inliner_copies_only_the_test() {
    let out = optimize("partial-inliner", GUARDED);
    out.function("f").has("icmp eq").has("@g.rest(").lacks("@work");
    out.counts("call i32 @work", 2);
    optimize("partial-inliner", &GUARDED.replace("define i32 @g", "define weak i32 @g")).lacks("@g.rest");
}

#[test]
fn loop_extract_moves_a_loop_once() {
    let out = optimize("loop-extract,loop-extract", GUARDED);
    out.counts("define internal", 1).function("g").has("@g.loop(").lacks("@work");
    optimize("loop-extract", &GUARDED.replace("%more =", "%slot = alloca i32  %more =")).lacks("@g.loop");
}

pub const DESCRIBED: &str = r#"
    @kept = global i32 0, !dbg !6
    @local = internal global i32 0
    declare void @unused()
    define i32 @inner(i1 %c) !dbg !10 {
      br i1 %c, label %yes, label %no, !dbg !11
    yes:
      ret i32 1, !dbg !11
    no:
      ret i32 2, !dbg !11
    }
    define i32 @f(i1 %c) !dbg !3 {
      %slot = alloca i32
        #dbg_declare(ptr %slot, !4, !DIExpression(), !5)
      %result = call i32 @inner(i1 %c), !dbg !5
        #dbg_value(i32 %result, !4, !DIExpression(), !5)
      ret i32 %result, !dbg !5
    }
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2}
    !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, globals: !{!6, !8})
    !1 = !DIFile(filename: "a.c", directory: "/")
    !2 = !{i32 2, !"Debug Info Version", i32 3}
    !3 = distinct !DISubprogram(name: "f", file: !1, line: 3, spFlags: DISPFlagDefinition, unit: !0)
    !4 = !DILocalVariable(name: "v", scope: !3)
    !5 = !DILocation(line: 4, scope: !3)
    !6 = !DIGlobalVariableExpression(var: !7, expr: !DIExpression())
    !7 = distinct !DIGlobalVariable(name: "kept", scope: !0, isLocal: false, isDefinition: true)
    !8 = !DIGlobalVariableExpression(var: !9, expr: !DIExpression())
    !9 = distinct !DIGlobalVariable(name: "gone", scope: !0, isLocal: true, isDefinition: true)
    !10 = distinct !DISubprogram(name: "inner", file: !1, spFlags: DISPFlagDefinition, unit: !0)
    !11 = !DILocation(line: 1, scope: !10)"#;

#[test]
fn a_record_follows_the_result_of_an_inlined_call() {
    optimize("inline", DESCRIBED).has("#dbg_value(i32 %result");
}

#[test]
fn a_record_outlives_the_global_that_it_names() {
    let text = DESCRIBED.replace("#dbg_value(i32 %result", "#dbg_value(ptr @local");
    optimize("globaldce", &text).has("#dbg_value(ptr poison");
}

#[test]
fn each_strip_pass_removes_its_own_part() {
    optimize("strip", DESCRIBED).lacks("!DI").lacks("%result").lacks("@local").has("@kept");
    optimize("strip<only-debug>", DESCRIBED).lacks("!DI").has("%result");
    optimize("strip-nondebug", DESCRIBED).has("#dbg_value").lacks("%result");
    optimize("strip-debug-declare", DESCRIBED).lacks("#dbg_declare").lacks("alloca").has("#dbg_value");
    optimize("strip-dead-debug-info", DESCRIBED).lacks("gone").has("name: \"kept\"");
    optimize("strip-dead-prototypes", DESCRIBED).lacks("@unused").has("@local");
}
